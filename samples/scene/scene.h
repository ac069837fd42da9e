// A shipped game's frame: 121 materials and three passes, from a pack of mixins and with no compiler.
#pragma once

#include <spvmix/host_layout.h>
#include <spvmix/parameter_scope.h>
#include <spvmix/pipeline_builder.h>
#include <spvmix/shader_mixer.h>

#include <vector>

#include "samples/scene/engine.h"

namespace spvmix::scene {

class Scene {
public:
    static constexpr uint32_t kWidth = 960;
    static constexpr uint32_t kHeight = 540;

    /// Links every program, and leaves their pipelines to other threads.
    Scene(const Device& device, const ShaderMixer& mixer, HostLayout layout);

    /// A game would show a loading screen meanwhile.
    void waitForPipelines() { builder_.wait(); }
    void record(Frame& frame);

    /// Eight bits of red, green, blue and alpha.
    const Texture& picture() const { return picture_; }
    /// One value here reaches every material.
    Parameters& view() const { return camera_.parameters(); }

private:
    struct Object {
        LiveProgram material;
        const Mesh* mesh;
        Float4x4 world;
    };

    Pipeline addPipeline(const Composition& composition, const PipelineState& state);
    void addObjects();
    void setViews();
    void draw(Frame& frame, const Commands& commands, LiveProgram& program, const Object& object);

    Device device_;
    const ShaderMixer& mixer_;
    HostLayout layout_;
    PipelineBuilder builder_{device_};

    Mesh sphere_ = makeSphere(device_);
    Mesh ground_ = makeGround(device_);
    Texture shadowMap_;
    Texture depth_;
    Texture light_;
    Texture picture_;

    ParameterScope camera_{device_, "PerView"};
    ParameterScope sun_{device_, "PerView"};
    ParameterScope perDraw_{device_, "PerDraw"};
    ParameterHandle world_ = perDraw_.parameters().handle("Transform.World");

    LiveProgram shadowCaster_;
    LiveProgram present_;
    std::vector<Object> objects_;  // Sorted by pipeline.
};

}  // namespace spvmix::scene
