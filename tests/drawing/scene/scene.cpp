#include "tests/drawing/scene/scene.h"

#include <spvmix/shader_library.h>
#include <spvmix/shader_mixer.h>

#include <cstring>

namespace spvmix::test {

using namespace runtime;

namespace {

constexpr uint32_t kSide = 100;  // Each draw has a cell of two by two pixels.
constexpr std::array<float, 6> kTriangle{0, 0, 2.0F / kSide, 0, 0, 2.0F / kSide};
constexpr std::array<uint16_t, 3> kCorners{0, 1, 2};

constexpr std::string_view kSceneSource = R"(
shader Lit<int Number> {
    cbuffer PerView { float4x4 ViewProjection; }
    cbuffer PerMaterial { float4 Tint; }
    rgroup PerMaterial { Texture2D Map; }
    cbuffer PerDraw { float4x4 World; }
    stream float2 Position : POSITION;
    stream float4 Clip : SV_Position;
    stream float4 Target : SV_Target0;
    stream float Height;
    void VSMain() {
        float4 world = mul(float4(streams.Position, 0, 1), World);
        streams.Height = world.z;
        streams.Clip = mul(world, ViewProjection);
    }
    void PSMain() { streams.Target = Map.Load(0) * Tint + float4(0, 0, streams.Height, Number / 255.0); }
};)";

PipelineState sceneState() {
    return {.vertexBindings = {{0, 8, VK_VERTEX_INPUT_RATE_VERTEX}},
            .vertexAttributes = {{"POSITION0", VK_FORMAT_R32G32_SFLOAT}},
            .colourTargets = {{}}};
}

Float4x4 translation(float x, float y, float z) {
    return {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {x, y, z, 1}}};
}

Float4x4 transposed(const Float4x4& matrix) {
    Float4x4 result{};
    for (size_t i = 0; i < 16; ++i) result[i / 4][i % 4] = matrix[i % 4][i / 4];
    return result;
}

}  // namespace

/// What an engine would write: a set for the view, one for each material, and one with a dynamic offset for the draws.
/// It has one frame in flight, and keeps its matrices as the shader wants them.
class Scene::HandWritten {
public:
    explicit HandWritten(const Scene& scene)
        : scene_(scene),
          gpu_(scene.device_.state()->gpu),
          stride_(std::max<uint32_t>(sizeof(Float4x4), gpu_->properties.limits.minUniformBufferOffsetAlignment)),
          uniforms_(createBuffer(gpu_, stride_ * (1 + scene.materials_.size() + scene.draws_.size()))) {
        createLayout();
        view_ = createSet(0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 0, sizeof(Float4x4));
        for (const Material& material : scene.materials_) {
            const size_t offset = stride_ * (1 + sets_.size());
            std::memcpy(&uniforms_->bytes[offset], &material.tint, sizeof material.tint);
            sets_.push_back(
                createSet(1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, offset, sizeof material.tint, material.map.view()));
            pipelines_.push_back(createPipeline(material.program.pipeline().program()));
        }
        object_ = createSet(2, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 0, sizeof(Float4x4));
        for (const Draw& draw : scene.draws_) draws_.push_back({draw.material, transposed(draw.world)});
    }

    void record(VkCommandBuffer commands, const Float4x4& camera) const {
        constexpr VkPipelineBindPoint kPoint = VK_PIPELINE_BIND_POINT_GRAPHICS;
        const Gpu& gpu = *gpu_;
        std::byte* const mapped = uniforms_->bytes.data();
        const Float4x4 stored = transposed(camera);
        std::memcpy(mapped, &stored, sizeof stored);
        gpu.vkCmdBindDescriptorSets(commands, kPoint, layout_, 0, 1, &view_, 0, nullptr);
        uint32_t offset = stride_ * (1 + countOf(sets_));
        size_t bound = SIZE_MAX;
        for (const Draw& draw : draws_) {
            if (std::exchange(bound, draw.material) != draw.material) {
                gpu.vkCmdBindPipeline(commands, kPoint, pipelines_[bound]);
                gpu.vkCmdBindDescriptorSets(commands, kPoint, layout_, 1, 1, &sets_[bound], 0, nullptr);
            }
            std::memcpy(mapped + offset, &draw.world, sizeof draw.world);
            gpu.vkCmdBindDescriptorSets(commands, kPoint, layout_, 2, 1, &object_, 1, &offset);
            gpu.vkCmdDrawIndexed(commands, kCorners.size(), 1, 0, 0, 0);
            offset += stride_;
        }
    }

private:
    void createLayout() {
        constexpr VkShaderStageFlags kAll = VK_SHADER_STAGE_ALL_GRAPHICS;
        const std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets{
            {{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, kAll}},
            {{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, kAll}, {1, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1, kAll}},
            {{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1, kAll}}};
        for (const auto& set : sets) {
            setLayouts_.push_back(
                make(gpu_, gpu_->vkCreateDescriptorSetLayout, gpu_->vkDestroyDescriptorSetLayout,
                     {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, countOf(set), set.data()},
                     "create a set layout"));
        }
        const std::vector<VkDescriptorSetLayout> handles(setLayouts_.begin(), setLayouts_.end());
        layout_ = make(gpu_, gpu_->vkCreatePipelineLayout, gpu_->vkDestroyPipelineLayout,
                       {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, countOf(handles), handles.data()},
                       "create a layout");
        const uint32_t count = countOf(scene_.materials_) + 2;
        const std::array<VkDescriptorPoolSize, 3> sizes{{{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, count},
                                                         {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, count},
                                                         {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1}}};
        pool_ = make(gpu_, gpu_->vkCreateDescriptorPool, gpu_->vkDestroyDescriptorPool,
                     {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, count, countOf(sizes), sizes.data()},
                     "create a pool");
    }

    VkDescriptorSet createSet(size_t number, VkDescriptorType type, size_t offset, size_t size,
                              VkImageView map = VK_NULL_HANDLE) {
        const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool_, 1,
                                               setLayouts_[number].address()};
        VkDescriptorSet set = VK_NULL_HANDLE;
        check(gpu_->vkAllocateDescriptorSets(gpu_->device, &info, &set), "allocate a set");
        const VkDescriptorBufferInfo buffer{uniforms_->buffer, offset, size};
        const VkDescriptorImageInfo image{VK_NULL_HANDLE, map, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
        const std::array<VkWriteDescriptorSet, 2> writes{
            {{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, 0, 0, 1, type, nullptr, &buffer},
             {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, 1, 0, 1, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
              &image}}};
        gpu_->vkUpdateDescriptorSets(gpu_->device, map ? 2 : 1, writes.data(), 0, nullptr);
        return set;
    }

    Owned<VkPipeline> createPipeline(const Program& program) const {
        const Owned<VkShaderModule> module = make(gpu_, gpu_->vkCreateShaderModule, gpu_->vkDestroyShaderModule,
                                                  {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                                   program.words().size_bytes(), program.words().data()},
                                                  "create a module");
        const std::string vertexName(program.reflection().entryPoints[0].name),
            pixelName(program.reflection().entryPoints[1].name);
        const PipelineState state = sceneState();
        const ColourTarget& target = state.colourTargets[0];
        // clang-format off
        constexpr VkStructureType kStage = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
        const std::array<VkPipelineShaderStageCreateInfo, 2> stages{{
            {kStage, nullptr, 0, VK_SHADER_STAGE_VERTEX_BIT, module, vertexName.c_str()},
            {kStage, nullptr, 0, VK_SHADER_STAGE_FRAGMENT_BIT, module, pixelName.c_str()}}};
        const VkVertexInputAttributeDescription position{0, 0, VK_FORMAT_R32G32_SFLOAT};
        const VkPipelineVertexInputStateCreateInfo vertices{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            nullptr, 0, 1, state.vertexBindings.data(), 1, &position};
        const VkPipelineInputAssemblyStateCreateInfo assembly{
            VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
        const VkPipelineViewportStateCreateInfo viewport{VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
            nullptr, 0, 1, nullptr, 1};
        const VkPipelineRasterizationStateCreateInfo raster{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
        const VkPipelineMultisampleStateCreateInfo samples{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            nullptr, 0, VK_SAMPLE_COUNT_1_BIT};
        const VkPipelineDepthStencilStateCreateInfo tests{VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
        const VkPipelineColorBlendStateCreateInfo blend{VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            nullptr, 0, VK_FALSE, VK_LOGIC_OP_CLEAR, 1, &target.blend};
        const std::array dynamicStates{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
        const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
            nullptr, 0, 2, dynamicStates.data()};
        const VkPipelineRenderingCreateInfo rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
            nullptr, 0, 1, &target.format};
        const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, &rendering, 0, 2,
            stages.data(), &vertices, &assembly, nullptr, &viewport, &raster, &samples, &tests, &blend, &dynamic, layout_};
        // clang-format on
        VkPipeline handle = VK_NULL_HANDLE;
        check(gpu_->vkCreateGraphicsPipelines(gpu_->device, VK_NULL_HANDLE, 1, &info, nullptr, &handle),
              "create a pipeline");
        return {gpu_, handle, gpu_->vkDestroyPipeline};
    }

    const Scene& scene_;
    GpuRef gpu_;
    uint32_t stride_;
    BufferRef uniforms_;
    std::vector<Owned<VkDescriptorSetLayout>> setLayouts_;
    Owned<VkPipelineLayout> layout_;
    Owned<VkDescriptorPool> pool_;
    VkDescriptorSet view_ = VK_NULL_HANDLE;
    VkDescriptorSet object_ = VK_NULL_HANDLE;
    std::vector<VkDescriptorSet> sets_;
    std::vector<Owned<VkPipeline>> pipelines_;
    std::vector<Draw> draws_;
};

Scene::Scene(const Device& device, size_t materialCount, size_t drawCount)
    : device_(device),
      gpu_(*device.state()->gpu),
      target_(device, sceneState(), {2 * kSide, 2 * kSide}),
      vertices_(require(Buffer::create(device, std::as_bytes(std::span(kTriangle))))),
      indices_(require(Buffer::create(device, std::as_bytes(std::span(kCorners))))),
      view_(device, "PerView"),
      object_(device, "PerDraw") {
    ShaderLibrary library;
    library.setSource("Lit.sdsl", std::string(kSceneSource));
    const ShaderMixer mixer(library);
    for (size_t i = 0; i < materialCount; ++i) {
        const Program linked = require(mixer.link(Composition(fmt::format("Lit<{}>", i)), {.setPerGroup = true}));
        LiveProgram program(require(Pipeline::create(device, linked, sceneState())));
        const std::array<uint8_t, 4> texel{static_cast<uint8_t>(255 - i), 255, 0, 0};
        const Texture map = require(Texture::create(device, {}, std::as_bytes(std::span(texel))));
        const Float4 tint{1, static_cast<float>(i + 1) / static_cast<float>(materialCount), 0, 0};
        Parameters& parameters = program.parameters();
        require(parameters.set("Lit.Map", map));
        require(parameters.set("Lit.Tint", tint));
        const ParameterHandle world = parameters.handle("Lit.World"), camera = parameters.handle("Lit.ViewProjection");
        materials_.push_back({std::move(program), world, camera, map, tint});
    }
    const auto coordinate = [](size_t cell) { return static_cast<float>(cell % kSide) * 2 / kSide - 1; };
    for (size_t i = 0; i < drawCount; ++i)
        draws_.push_back({i * materialCount / drawCount,
                          translation(coordinate(i), coordinate(i / kSide), static_cast<float>(i % 251) / 255)});
    byHand_ = std::make_unique<HandWritten>(*this);
    require(device.submit([](Frame&) {}));  // Uploads the textures.
}

Scene::~Scene() = default;

void Scene::recordWithPrograms(Frame& frame, const Float4x4& camera) {
    VkCommandBuffer commands = frame.commands();
    for (Material& material : materials_) require(material.program.parameters().set(material.viewProjection, camera));
    for (const Draw& draw : draws_) {
        Material& material = materials_[draw.material];
        if (!material.program.parameters().set(material.world, draw.world).empty() ||
            !material.program.bind(frame).empty())
            continue;
        gpu_.vkCmdDrawIndexed(commands, kCorners.size(), 1, 0, 0, 0);
    }
}

void Scene::recordWithScopes(Frame& frame, const Float4x4& camera) {
    VkCommandBuffer commands = frame.commands();
    require(view_.parameters().set("Lit.ViewProjection", camera));
    frame.use(view_);
    frame.use(object_);
    Parameters& object = object_.parameters();
    const ParameterHandle world = object.handle("Lit.World");
    for (const Draw& draw : draws_) {
        if (!object.set(world, draw.world).empty() || !materials_[draw.material].program.bind(frame).empty()) continue;
        gpu_.vkCmdDrawIndexed(commands, kCorners.size(), 1, 0, 0, 0);
    }
}

void Scene::record(Way way, Frame& frame, float time) {
    const Float4x4 camera = translation(time / kSide, 0, 0);
    VkBuffer vertices = vertices_.handle();
    const VkDeviceSize start = 0;
    gpu_.vkCmdBindVertexBuffers(frame.commands(), 0, 1, &vertices, &start);
    gpu_.vkCmdBindIndexBuffer(frame.commands(), indices_.handle(), 0, VK_INDEX_TYPE_UINT16);
    frame.skipRepeatedBinds(way == Way::ProgramsSkipping || way == Way::Scopes);
    if (way == Way::ByHand) {
        byHand_->record(frame.commands(), camera);
    } else if (way == Way::Scopes) {
        recordWithScopes(frame, camera);
    } else {
        recordWithPrograms(frame, camera);
    }
}

std::vector<std::byte> Scene::picture(Way way, float time) {
    require(device_.submit([&](Frame& frame) {
        target_.begin(frame, {});
        record(way, frame, time);
        target_.end(frame);
    }));
    return require(target_.colour(0).read(device_));
}

}  // namespace spvmix::test
