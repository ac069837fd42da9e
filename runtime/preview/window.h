// A GLFW window with a device of its own, and what the user does in it.
#pragma once

#include <spvmix/preview.h>

#include <functional>

namespace spvmix::runtime {

/// The window at one frame. Positions and sizes are in pixels.
struct WindowInput {
    uint32_t width = 0;  ///< Zero while the window is minimised.
    uint32_t height = 0;
    double elapsed = 0;  ///< Seconds since the frame before.
    Float2 cursor{};
    bool isButtonDown = false;
    float scrolled = 0;
    std::vector<int> pressedKeys;  ///< GLFW's codes of the keys that went down or repeated since the frame before.
    std::vector<uint32_t> typed;   ///< Unicode.
    bool hasControl = false;
    bool hasShift = false;
    bool isClosing = false;
};

/// Moves the camera by dragging and scrolling, and chooses the shape by the keys 1 to 3.
class CameraControl {
public:
    void follow(const WindowInput& input, PreviewScene& scene);

private:
    Float2 cursor_{};
    bool wasDown_ = false;
};

class Window {
public:
    Window(const std::string& title, uint32_t width, uint32_t height, bool validation);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    const Device& device() const;
    /// By how much the desktop enlarges text.
    float contentScale() const;
    const char* clipboard() const;
    void setClipboard(const char* text);

    /// Waits for the time of the next frame.
    WindowInput poll();
    /// `draw` records a frame and returns the texture to show; it must not submit.
    void present(VkExtent2D size, bool isSrgb, const std::function<const Texture&(Frame&)>& draw);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace spvmix::runtime
