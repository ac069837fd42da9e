// Turns settings into pictures. It keeps what is slow to make, and the last programs that were good.
#pragma once

#include <spvmix/reloader.h>

#include "runtime/viewer/bindings.h"

namespace spvmix::viewer {

/// For one thread. Each member throws `runtime::Failure` for what it cannot do at all.
class Renderer {
public:
    /// With `keepsFloats`, pictures have floats that are neither clamped nor encoded.
    Renderer(const Device& device, ShaderLibrary& library, bool keepsFloats);

    /// Links and compiles. `beforeDriver` is called when only the driver's work is left. Call `apply` next.
    ReloadReport build(const Settings& settings, const std::function<void()>& beforeDriver = {});
    /// Sets the values, the textures, the mesh and the size. Returns what it had to leave out.
    Diagnostics apply(const Settings& settings);
    /// Takes the camera and the clock from `scene`.
    runtime::Image draw(const PreviewScene& scene);

    bool isBuilt() const { return !pipelines_.empty(); }
    const Plan& plan() const { return plan_; }
    /// Null before the first `apply`.
    const Bindings* bindings() const { return bindings_.get(); }
    const Assets& assets() const { return assets_; }
    /// One line on what the picture is drawn without, or nothing.
    std::string remark() const;

private:
    PipelineState stateFor(Technique technique, bool isLinear) const;
    runtime::Image drawPrograms(std::span<LiveProgram> programs, const PipelineState& state, const Float4& background,
                                const std::function<void(Frame&, const Reflection&)>& drawOne);
    runtime::Image dispatch(Bindings& bindings);
    runtime::Image showOnMesh(runtime::Image image, const PreviewScene& scene);

    Device device_;
    ShaderLibrary& library_;
    bool keepsFloats_;
    Assets assets_;
    runtime::PreviewDefaults defaults_;
    std::unique_ptr<TextureMaps> maps_;
    Plan plan_;
    PipelineState state_;
    bool isLinear_ = false;
    std::vector<Pipeline> pipelines_;
    std::optional<Pipeline> display_;

    Settings settings_;
    std::unique_ptr<Bindings> bindings_;
    std::optional<runtime::DeviceMesh> mesh_;
    std::optional<runtime::DeviceMesh> quad_;
    std::map<std::pair<VkFormat, VkSampleCountFlagBits>, runtime::RenderTarget> targets_;
};

/// The messages of the validation layer since the last call, as errors.
Diagnostics takeValidationErrors(const Device& device);

}  // namespace spvmix::viewer
