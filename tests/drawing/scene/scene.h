// A scene of many materials and many more draws, sorted by material, which can be recorded in several ways.
#pragma once

#include <spvmix/parameter_scope.h>

#include "runtime/vulkan/render_target.h"

namespace spvmix::test {

enum class Way : uint8_t {
    ByHand,            ///< Vulkan alone, with pipelines of its own from the same modules.
    Programs,          ///< Each program has the camera and the world matrix among its own parameters.
    ProgramsSkipping,  ///< The same, with Frame::skipRepeatedBinds.
    Scopes,            ///< The camera and the world matrix are in scopes, and repeated binds are skipped.
};

class Scene {
public:
    Scene(const Device& device, size_t materialCount, size_t drawCount);
    ~Scene();
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;

    /// Records one frame, which must have begun. Each `time` has a camera of its own.
    void record(Way way, Frame& frame, float time);
    const runtime::RenderTarget& target() const { return target_; }
    /// Draws one frame and reads it back.
    std::vector<std::byte> picture(Way way, float time);

private:
    struct Material {
        LiveProgram program;
        ParameterHandle world;
        ParameterHandle viewProjection;
        Texture map;
        Float4 tint;
    };

    struct Draw {
        size_t material;
        Float4x4 world;
    };

    class HandWritten;

    void recordWithPrograms(Frame& frame, const Float4x4& camera);
    void recordWithScopes(Frame& frame, const Float4x4& camera);

    Device device_;
    const runtime::Gpu& gpu_;
    runtime::RenderTarget target_;
    Buffer vertices_;
    Buffer indices_;
    std::vector<Material> materials_;
    std::vector<Draw> draws_;
    ParameterScope view_;
    ParameterScope object_;
    std::unique_ptr<HandWritten> byHand_;
};

}  // namespace spvmix::test
