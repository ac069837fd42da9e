// Shows a program on a simple shape, in a picture or a window, with no engine around it.
#pragma once

#include <spvmix/live_program.h>

#include <filesystem>

namespace spvmix {

class TextureProgram;

namespace runtime {
struct PreviewState;
class WindowState;
}  // namespace runtime

/// An image with 8 bits a channel.
struct Picture {
    uint32_t width = 0;
    uint32_t height = 0;
    std::vector<uint8_t> pixels;  ///< RGBA, row by row from the top.
};

/// Reads a PNG, JPEG, TGA or HDR file, and converts it to RGBA with eight bits a channel.
Result<Picture> readPng(const std::filesystem::path& path);
/// The bytes of a PNG file.
std::string toPng(const Picture& picture);
/// A texture whose values are the picture's bytes over 255.
Result<Texture> toTexture(const Device& device, const Picture& picture, Mips mips = Mips::Srgb);
/// `Linear` for a key with a word that names data, such as "Normal" or "Roughness", and `Srgb` for any other.
Mips mipsFor(std::string_view key);

/// For tools: waits for the queue, and returns the bytes of a flat RGBA texture of eight bits a channel.
Result<Picture> toPicture(const Device& device, const Texture& texture);

/// The mesh that a preview draws.
enum class PreviewShape : uint8_t {
    Automatic,  ///< A sphere if the program has a camera matrix, and otherwise a quad, which then fills the view.
    Sphere,
    Cube,
    Quad
};

/// The shape, the size in pixels, the camera and the clock.
struct PreviewScene {
    PreviewShape shape = PreviewShape::Automatic;
    uint32_t width = 512;
    uint32_t height = 512;
    float yaw = 20;  ///< Of the camera around the shape, in degrees.
    float pitch = 15;
    float distance = 4.5F;  ///< The shapes have a radius of about 1.
    float time = 0;
    Float4 background{0.1F, 0.105F, 0.12F, 1};
};

/// Meshes, a camera and lights. It fills in the parameters whose names it knows, such as `World`, `ViewProjection`,
/// `Eye`, `Time` and `Lights`, unless they have a default or the host has set them.
class Preview {
public:
    /// Makes a preview. With `encodeSrgb`, programs write linear colours and the target encodes them for display.
    static Result<Preview> create(const Device& device, bool encodeSrgb = false);

    /// The state that programs must be made with.
    const PipelineState& pipelineState() const;

    /// Applies `KEY=VALUE`, where VALUE is as Parameters::setText reads it, or the path of a picture. With
    /// `encodeSrgb`, a picture whose key names no data is decoded when it is sampled.
    Diagnostics apply(std::string_view setting, Parameters& parameters) const;
    /// Applies a setting to a texture program.
    Diagnostics apply(std::string_view setting, TextureProgram& program) const;

    /// A program that shows `texture` unlit, over a chequerboard where it is transparent. Without a camera it fills
    /// the view.
    Result<LiveProgram> display(const Texture& texture, bool hasCamera) const;

    /// Draws one frame, and waits for it.
    Result<Picture> render(LiveProgram& program, const PreviewScene& scene) const;

    /// For spvmix's own use.
    const runtime::PreviewState& state() const { return *state_; }

private:
    explicit Preview(std::shared_ptr<const runtime::PreviewState> state) : state_(std::move(state)) {}
    std::shared_ptr<const runtime::PreviewState> state_;
};

/// A resizable GLFW window with a device of its own. One at a time, on the main thread.
class PreviewWindow {
public:
    /// Has the scene's size. `validation` is as in DeviceOptions.
    static Result<PreviewWindow> open(const std::string& title, const PreviewScene& scene, bool validation = false);

    /// The device on which the window's previews and programs must be made.
    const Device& device() const;

    /// Waits for the time of the next frame, and updates `scene`: dragging orbits, scrolling zooms, and the keys 1 to 3
    /// choose the shape. False once the window has been closed, or Escape pressed.
    bool poll(PreviewScene& scene);
    /// Draws one frame into the window.
    Diagnostics show(const Preview& preview, LiveProgram& program, const PreviewScene& scene);

private:
    explicit PreviewWindow(std::shared_ptr<runtime::WindowState> state) : state_(std::move(state)) {}
    std::shared_ptr<runtime::WindowState> state_;
};

}  // namespace spvmix
