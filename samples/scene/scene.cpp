#include "samples/scene/scene.h"

#include <spvmix/device_link.h>

#include <array>
#include <cmath>

namespace spvmix::scene {
namespace {

constexpr VkFormat kDepthFormat = VK_FORMAT_D32_SFLOAT;
constexpr VkFormat kLightFormat = VK_FORMAT_R16G16B16A16_SFLOAT;
constexpr VkFormat kPictureFormat = VK_FORMAT_R8G8B8A8_UNORM;
constexpr uint32_t kShadowSize = 2048;
constexpr int kInstances = 10;

Texture makeTarget(const Device& device, VkFormat format, uint32_t width, uint32_t height) {
    const VkImageUsageFlags drawn =
        format == kDepthFormat ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    return require(Texture::create(
        device, {.format = format, .size = {width, height, 1}, .usage = drawn | VK_IMAGE_USAGE_SAMPLED_BIT}));
}

PipelineState shadowState() {
    PipelineState state = meshState();
    state.depthFormat = kDepthFormat;
    state.depthBias = {.constant = 4, .slope = 3};
    return state;
}

PipelineState litState() {
    PipelineState state = meshState();
    state.colourTargets = {{kLightFormat}};
    state.depthFormat = kDepthFormat;
    return state;
}

/// The pack holds only mixins. It has seen none of these arrangements, nor their keys.
Composition material(const Composition& pattern, std::initializer_list<const char*> reflectors) {
    Composition colour("Multiply");
    colour.append("factors", "Parameter<Paint.Colour>").append("factors", pattern);
    Composition root{"ForwardShading", "StudioSky"};
    root.append("layers", Composition("AlbedoLayer").compose("source", colour))
        .append("layers", Composition("RoughnessLayer").compose("source", "Parameter<Paint.Roughness>"))
        .append("lights", "Sun");
    for (const char* reflector : reflectors) root.append("reflectors", reflector);
    return root;
}

std::vector<Composition> materials() {
    const std::array<Composition, 4> patterns{Composition("Source"), Composition{"Checker<12, 6>", "Remap<0.15, 1>"},
                                              Composition("Veins<5, 9>"), Composition("Noise<4, 3>")};
    std::vector<Composition> all;
    for (const Composition& pattern : patterns) {
        all.push_back(material(pattern, {"Lambert"}));
        all.push_back(material(pattern, {"Lambert", "Ggx"}));
        all.push_back(material(pattern, {"Toon<3>"}));
    }
    return all;
}

Float4 rainbow(float turn) {
    const auto channel = [&](float phase) { return 0.45F + 0.42F * std::cos(6.283F * (turn - phase)); };
    return {channel(0), channel(0.333F), channel(0.667F), 1};
}

}  // namespace

Scene::Scene(const Device& device, const ShaderMixer& mixer, HostLayout layout)
    : device_(device),
      mixer_(mixer),
      layout_(std::move(layout)),
      shadowMap_(makeTarget(device, kDepthFormat, kShadowSize, kShadowSize)),
      depth_(makeTarget(device, kDepthFormat, kWidth, kHeight)),
      light_(makeTarget(device, kLightFormat, kWidth, kHeight)),
      picture_(makeTarget(device, kPictureFormat, kWidth, kHeight)),
      shadowCaster_(addPipeline("Transform", shadowState())),
      present_(addPipeline({"Present", "ToneMap"}, {.colourTargets = {{kPictureFormat}}})) {
    require(present_.parameters().set("Present.Picture", light_));
    addObjects();
    setViews();
}

Pipeline Scene::addPipeline(const Composition& composition, const PipelineState& state) {
    const Program program = require(linkFor(device_, mixer_, composition, {.hostLayout = &layout_}));
    return require(builder_.add(program, state));
}

void Scene::addObjects() {
    const auto add = [&](const Pipeline& pipeline, const Mesh& mesh, const Float4x4& world, const Float4& colour,
                         float roughness) {
        objects_.push_back({LiveProgram(pipeline), &mesh, world});
        Parameters& parameters = objects_.back().material.parameters();
        require(parameters.set("Paint.Colour", colour));
        require(parameters.set("Paint.Roughness", Float4{roughness}));
    };
    float x = -5.5F;
    for (const Composition& composition : materials()) {
        const Pipeline pipeline = addPipeline(composition, litState());
        if (objects_.empty()) add(pipeline, ground_, placement({}, 7), {0.5F, 0.5F, 0.5F, 1}, 1);
        for (int i = 0; i < kInstances; ++i) {
            const float share = static_cast<float>(i) / kInstances;
            add(pipeline, sphere_, placement({x, 0.38F, 10 * share - 4.5F}, 0.38F), rainbow(share), 0.7F - share / 2);
        }
        x += 1;
    }
}

void Scene::setViews() {
    const Float3 toSun = normalised({-0.6F, 0.7F, 0.4F});
    const Float4x4 sunProjection = parallelFrom(toSun, 10);
    require(sun_.parameters().set("Viewer.ViewProjection", sunProjection));

    const Float3 eye{0, 10, 13};
    require(view().set("Viewer.ViewProjection", perspectiveFrom(eye, 3.3F, static_cast<float>(kWidth) / kHeight)));
    require(view().set("Viewer.Eye", Float4{eye[0], eye[1], eye[2], 1}));
    require(view().set("StudioSky.SkyBrightness", 0.3F));
    require(view().set("Sun.ToSun", toSun));
    require(view().set("Sun.Colour", Float3{2.2F, 2.0F, 1.7F}));
    require(view().set("Sun.Projection", sunProjection));
    require(view().set("Sun.ShadowMap", shadowMap_));
}

void Scene::draw(Frame& frame, const Commands& commands, LiveProgram& program, const Object& object) {
    require(perDraw_.parameters().set(world_, object.world));
    require(program.bind(frame));
    commands.draw(*object.mesh);
}

void Scene::record(Frame& frame) {
    const Commands commands(device_, frame.commands());
    frame.skipRepeatedBinds();
    frame.use(perDraw_);

    frame.use(sun_);
    commands.beginPass(nullptr, &shadowMap_);
    for (const Object& object : objects_) draw(frame, commands, shadowCaster_, object);
    commands.endPass();

    frame.use(camera_);
    commands.beginPass(&light_, &depth_, {0.1F, 0.14F, 0.22F, 1});
    for (Object& object : objects_) draw(frame, commands, object.material, object);
    commands.endPass();

    commands.beginPass(&picture_, nullptr);
    require(present_.bind(frame));
    commands.drawTriangle();
    commands.endPass();
}

}  // namespace spvmix::scene
