// Gives a plan's programs their values, textures and buffers.
#pragma once

#include <spvmix/texture_program.h>

#include "runtime/viewer/assets.h"
#include "runtime/viewer/parameter_list.h"

namespace spvmix::viewer {

/// The SkSL files that fill textures. They are compiled once for each version of the sources.
class TextureMaps {
public:
    TextureMaps(const Device& device, ShaderLibrary& library) : scheduler_(device, library) {}

    Texture get(const std::string& file, const runtime::TextureForm& form);
    void tick(float time);
    bool isEmpty() const { return programs_.empty(); }

private:
    TextureScheduler scheduler_;
    std::map<std::pair<std::string, Mips>, TextureProgram> programs_;
};

/// Whether `Settings::environment` is for this texture.
bool isEnvironment(const Resource& resource);

/// What all bindings of one renderer share.
struct Supplies {
    const Device& device;
    Assets& assets;
    TextureMaps& maps;
    const runtime::PreviewDefaults& defaults;
};

/// The programs with everything set, for one version of the settings. Only the camera and the clock can change.
class Bindings {
public:
    /// What cannot be set is left out, and added to `diagnostics`.
    Bindings(const Supplies& supplies, const Plan& plan, std::span<const Pipeline> pipelines, const Settings& settings,
             Diagnostics& diagnostics);

    /// Sets the camera, the clock and the lights.
    void follow(const PreviewScene& scene);

    std::span<LiveProgram> programs() { return programs_; }
    const ParameterList& parameters() const { return parameters_; }
    /// The first flat image that the programs write.
    const std::optional<Texture>& output() const { return output_; }
    /// Clears the images that the programs write, so that one frame does not build on the last.
    void renewImages();
    bool followsClock() const { return followsClock_; }
    /// Whether a loop was cut short since the last call.
    bool takeLoopFlag();

private:
    void bindResources(const Supplies& supplies, const Plan& plan, const Settings& settings, LiveProgram& program,
                       Diagnostics& diagnostics);
    void supply(std::string_view key, const Value& value);
    void supplyMember(const BufferMember& member, const Reflection& reflection, const PreviewScene& scene);

    Device device_;
    Technique technique_;
    bool isSolidImage_;
    VkExtent2D size_;
    ParameterList parameters_;
    std::vector<LiveProgram> programs_;
    std::map<std::string, VkExtent3D, std::less<>> textureSizes_;
    std::optional<Texture> output_;
    Buffer loopFlag_;
    bool followsClock_ = false;
};

}  // namespace spvmix::viewer
