// Connects Dear ImGui to a window: its input, and drawing with a program of our own.
#pragma once

#include <spvmix/live_program.h>

#include "runtime/preview/image.h"
#include "runtime/preview/window.h"
#include "runtime/vulkan/render_target.h"

namespace spvmix::viewer {

/// One at a time, since it owns ImGui's context.
class Gui {
public:
    explicit Gui(runtime::Window& window);
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;
    ~Gui();

    /// `elapsed` is the time since the last call.
    void beginFrame(const runtime::WindowInput& input, double elapsed);
    void setPicture(const runtime::Image& image);
    /// Puts the picture behind all windows, from `left` to the right edge. A chequerboard shows through its alpha.
    void addPicture(float left);
    /// Ends ImGui's frame and shows it.
    void present();

private:
    runtime::Window& window_;
    PipelineState state_;
    Pipeline pipeline_;
    LiveProgram widgets_;
    LiveProgram picture_;
    bool hasPicture_ = false;
    std::vector<int> heldKeys_;
    std::optional<runtime::RenderTarget> target_;
};

}  // namespace spvmix::viewer
