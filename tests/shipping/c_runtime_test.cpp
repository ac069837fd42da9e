// The Vulkan runtime through the C API. A kernel writes its parameters to a buffer, where the test reads them.
#include <doctest/doctest.h>
#include <spvmix/device.h>
#include <spvmix/spvmix_vulkan.h>

#include <array>
#include <cstring>
#include <functional>
#include <vector>

#include "tests/capi/handle.h"
#include "tests/support/support.h"

namespace spvmix::test {
namespace {

using CBuffer = Handle<spvmix_buffer, spvmix_buffer_destroy>;
using CBuilder = Handle<spvmix_pipeline_builder, spvmix_pipeline_builder_destroy>;
using CBytes = Handle<spvmix_bytes, spvmix_bytes_destroy>;
using CDevice = Handle<spvmix_device, spvmix_device_destroy>;
using CFrame = Handle<spvmix_frame, spvmix_frame_destroy>;
using CLive = Handle<spvmix_live_program, spvmix_live_program_destroy>;
using CPipeline = Handle<spvmix_pipeline, spvmix_pipeline_destroy>;
using CReloader = Handle<spvmix_reloader, spvmix_reloader_destroy>;
using CScope = Handle<spvmix_parameter_scope, spvmix_parameter_scope_destroy>;
using CTexture = Handle<spvmix_texture, spvmix_texture_destroy>;
using Four = std::array<float, 4>;

std::string kernel(const std::string& result) {
    return R"(shader Test {
        cbuffer PerView { float2x2 Turn; };
        cbuffer PerMaterial { bool Flags[2]; float Gain = 1; };
        rgroup PerMaterial { Texture2D Map; SamplerState Wrapping; RWStructuredBuffer<float4> Out; };
        [[vk::constant_id(0)]] const int Bias = 0;
        [numthreads(1, 1, 1)] void CSMain() { Out[0] = )" +
           result + "; } };";
}

#define HOST_CALL(name) \
    reinterpret_cast<PFN_##name>(device().handles().getInstanceProcAddr(device().handles().instance, #name))

/// The test's device, as a host would lend it.
struct CHost {
    explicit CHost(const spvmix_adopt_options* options = nullptr) {
        const DeviceHandles& own = device().handles();
        const spvmix_device_handles handles{
            own.getInstanceProcAddr, own.instance, own.physicalDevice, own.device, own.queue, own.queueFamily};
        ok(spvmix_device_adopt, &handles, options, lent.out());
        const Four zeros{};
        ok(spvmix_buffer_create, lent, zeros.data(), sizeof zeros, VK_FORMAT_UNDEFINED, out.out());
    }

    CProgram link(const std::string& source) const {
        CMixer mixer;
        ok(spvmix_library_create_mixer, libraryWith(source), mixer.out());
        const spvmix_link_options options{.struct_size = sizeof options, .set_per_group = 1};
        CProgram program;
        ok(spvmix_device_link, lent, mixer, compositionOf("Test"), &options, program.out());
        return program;
    }

    void submit(std::function<void(spvmix_frame*, VkCommandBuffer)> record) const {
        const auto forward = [](void* context, spvmix_frame* frame, VkCommandBuffer commands) {
            (*static_cast<decltype(record)*>(context))(frame, commands);
        };
        ok(spvmix_device_submit, lent, forward, &record);
    }

    Four run(spvmix_live_program* program, const spvmix_parameter_scope* scope = nullptr) const {
        spvmix_parameters* parameters = spvmix_live_program_parameters(program);
        ok(spvmix_parameters_set_buffer, parameters, spvmix_parameters_find(parameters, "Test.Out"), out, 0);
        submit([&](spvmix_frame* frame, VkCommandBuffer commands) {
            if (scope) ok(spvmix_frame_use_scope, frame, scope);
            ok(spvmix_frame_bind, frame, program);
            HOST_CALL(vkCmdDispatch)(commands, 1, 1, 1);
        });
        Four result{};
        std::memcpy(result.data(), spvmix_buffer_bytes(out), sizeof result);
        return result;
    }

    CDevice lent;
    CBuffer out;
};

void setValue(spvmix_parameters* parameters, const char* key, const spvmix_value& value) {
    ok(spvmix_parameters_set_value, parameters, spvmix_parameters_find(parameters, key), &value);
}

}  // namespace

TEST_CASE("C runtime: values, textures, samplers, constants and a scope reach two instances of one pipeline") {
    {
        const CHost host;
        const spvmix_constant_value bias{"Test.Bias", 100};
        const spvmix_pipeline_state state{.struct_size = sizeof state, .constants = &bias, .constant_count = 1};
        CPipeline pipeline;
        ok(spvmix_pipeline_create, host.lent,
           host.link(kernel("float4(Turn[0][1], Flags[1] ? Gain : 0, Map.SampleLevel(Wrapping, 1.25, 0).x, Bias)")),
           &state, pipeline.out());
        CHECK(spvmix_pipeline_layout_stages(pipeline) == VK_SHADER_STAGE_COMPUTE_BIT);
        CLive first, second;
        ok(spvmix_live_program_create, pipeline, first.out());
        ok(spvmix_live_program_create, pipeline, second.out());

        CScope view;
        ok(spvmix_parameter_scope_create, host.lent, "PerView", view.out());
        setValue(spvmix_parameter_scope_parameters(view), "Test.Turn",
                 {Four{1, 2, 3, 4}.data(), 0, SPVMIX_SCALAR_FLOAT, 2, 2});

        spvmix_parameters* parameters = spvmix_live_program_parameters(first);
        const spvmix_bool flags[] = {0, 256};
        setValue(parameters, "Test.Flags", {flags, 2, SPVMIX_SCALAR_BOOL});
        ok(spvmix_parameters_set_text, parameters, "Test.Gain", "7");
        const float texels[] = {30, 40};
        const spvmix_texture_description row{.struct_size = sizeof row, .format = VK_FORMAT_R32_SFLOAT, .width = 2};
        CTexture map;
        ok(spvmix_texture_create, host.lent, &row, texels, sizeof texels, map.out());
        ok(spvmix_parameters_set_texture, parameters, spvmix_parameters_find(parameters, "Test.Map"), map, 0);
        const spvmix_sampler_state wrapping{.address = {1, 1, 1}, .comparison = 1, .max_anisotropy = 1};
        ok(spvmix_parameters_set_sampler, parameters, spvmix_parameters_find(parameters, "Test.Wrapping"), &wrapping,
           0);

        CHECK(host.run(first, view) == Four{2, 7, 30, 100});
        CHECK(host.run(second, view) == Four{2, 0, 1, 100});
        CBytes read;
        ok(spvmix_texture_read, map, host.lent, read.out());
        std::vector<float> stored(read->size / sizeof(float));
        std::memcpy(stored.data(), read->data, read->size);
        CHECK(stored == std::vector<float>{30, 40});
    }
    checkNoMessages();
}

TEST_CASE("C runtime: it draws with the host's mesh, blending and target") {
    {
        const CHost host;
        const CProgram program = host.link(R"(shader Test {
            stream float2 Corner : POSITION; stream float4 Position : SV_Position; stream float4 Colour : SV_Target0;
            void VSMain() { streams.Position = float4(streams.Corner, 0, 1); }
            void PSMain() { streams.Colour = 1; } };)");
        const VkVertexInputBindingDescription binding{0, 8, VK_VERTEX_INPUT_RATE_VERTEX};
        const spvmix_vertex_attribute attribute{"POSITION0", VK_FORMAT_R32G32_SFLOAT};
        const VkPipelineColorBlendAttachmentState onlyGreen{.colorWriteMask = VK_COLOR_COMPONENT_G_BIT};
        const spvmix_colour_attachment attachment{VK_FORMAT_R8G8B8A8_UNORM, &onlyGreen};
        const spvmix_pipeline_state state{.struct_size = sizeof state,
                                          .vertex_bindings = &binding,
                                          .vertex_binding_count = 1,
                                          .vertex_attributes = &attribute,
                                          .vertex_attribute_count = 1,
                                          .colour_attachments = &attachment,
                                          .colour_attachment_count = 1,
                                          .cull_mode = VK_CULL_MODE_BACK_BIT};
        CPipeline pipeline;
        ok(spvmix_pipeline_create, host.lent, program, &state, pipeline.out());
        CLive live;
        ok(spvmix_live_program_create, pipeline, live.out());
        const float clockwise[] = {-1, -1, 3, -1, -1, 3};
        CBuffer mesh;
        ok(spvmix_buffer_create, host.lent, clockwise, sizeof clockwise, VK_FORMAT_UNDEFINED, mesh.out());
        const spvmix_texture_description drawn{.struct_size = sizeof drawn,
                                               .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
        CTexture target;
        ok(spvmix_texture_create, host.lent, &drawn, nullptr, 0, target.out());

        CFrame own;
        ok(spvmix_frame_create, host.lent, own.out());
        CHECK(spvmix_frame_bind(own, live, nullptr) == SPVMIX_INVALID_ARGUMENT);
        host.submit([&](spvmix_frame*, VkCommandBuffer commands) {
            const VkRenderingAttachmentInfo colour{VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, nullptr,
                                                   spvmix_texture_view(target), VK_IMAGE_LAYOUT_GENERAL};
            const VkRenderingInfo pass{VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, {{}, {1, 1}}, 1, 0, 1, &colour};
            const VkViewport viewport{0, 0, 1, 1, 0, 1};
            VkBuffer vertices = spvmix_buffer_handle(mesh);
            const VkDeviceSize offset = 0;
            HOST_CALL(vkCmdBeginRendering)(commands, &pass);
            HOST_CALL(vkCmdSetViewport)(commands, 0, 1, &viewport);
            HOST_CALL(vkCmdSetScissor)(commands, 0, 1, &pass.renderArea);
            HOST_CALL(vkCmdBindVertexBuffers)(commands, 0, 1, &vertices, &offset);
            ok(spvmix_frame_begin_secondary, own, commands);
            ok(spvmix_frame_bind, own, live);
            HOST_CALL(vkCmdDraw)(commands, 3, 1, 0, 0);
            HOST_CALL(vkCmdEndRendering)(commands);
        });
        CBytes pixel;
        ok(spvmix_texture_read, target, host.lent, pixel.out());
        CHECK(std::vector<int>(pixel->data, pixel->data + pixel->size) == std::vector<int>{0, 255, 0, 0});
    }
    checkNoMessages();
}

TEST_CASE("C runtime: the host's jobs, hook and allocator are used, and each context is released") {
    struct Seen {
        std::vector<std::function<void()>> jobs;
        int edits = 0, allocations = 0, frees = 0, releases = 0;
    } seen;
    static constexpr auto of = [](void* context) -> Seen& { return *static_cast<Seen*>(context); };
    const spvmix_release release = [](void* context) { ++of(context).releases; };
    {
        const spvmix_adopt_options services{
            .struct_size = sizeof services,
            .allocate =
                [](void* context, const spvmix_memory_request* request, spvmix_memory_range* range) {
                    ++of(context).allocations;
                    VkPhysicalDeviceMemoryProperties types;
                    HOST_CALL(vkGetPhysicalDeviceMemoryProperties)(device().handles().physicalDevice, &types);
                    const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                                          VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
                    VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                              request->needs_device_address ? &flags : nullptr,
                                              request->requirements.size};
                    while (!(request->requirements.memoryTypeBits >> info.memoryTypeIndex & 1) ||
                           (request->properties & ~types.memoryTypes[info.memoryTypeIndex].propertyFlags))
                        ++info.memoryTypeIndex;
                    VkDevice owner = device().handles().device;
                    const VkResult result = HOST_CALL(vkAllocateMemory)(owner, &info, nullptr, &range->memory);
                    if (result != VK_SUCCESS || !(request->properties & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT))
                        return result;
                    return HOST_CALL(vkMapMemory)(owner, range->memory, 0, VK_WHOLE_SIZE, 0, &range->mapped);
                },
            .deallocate =
                [](void* context, const spvmix_memory_range* range) {
                    ++of(context).frees;
                    HOST_CALL(vkFreeMemory)(device().handles().device, range->memory, nullptr);
                },
            .context = &seen,
            .release = release};
        const CHost host(&services);
        const spvmix_pipeline_builder_options options{
            .struct_size = sizeof options,
            .run_job = [](void* context, void (*run)(void*),
                          void* job) { of(context).jobs.emplace_back([=] { run(job); }); },
            .context = &seen,
            .release = release};
        CBuilder builder;
        ok(spvmix_pipeline_builder_create, host.lent, &options, builder.out());
        const spvmix_pipeline_state state{
            .struct_size = sizeof state,
            .edit_create_info =
                [](void* context, VkBaseOutStructure* info) {
                    of(context).edits += info->sType == VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO ? 1 : 0;
                },
            .context = &seen,
            .release = release};
        CPipeline pipeline;
        ok(spvmix_pipeline_builder_add, builder, host.link(kernel("Gain * 5")), &state, pipeline.out());
        CHECK(spvmix_pipeline_builder_pending_count(builder) == 1);
        CHECK(!spvmix_pipeline_is_ready(pipeline));
        for (const auto& job : std::exchange(seen.jobs, {})) job();
        CHECK(spvmix_pipeline_is_ready(pipeline));
        CLive live;
        ok(spvmix_live_program_create, pipeline, live.out());
        CHECK(host.run(live) == Four{5, 5, 5, 5});

        CBytes cache;
        ok(spvmix_device_save_pipeline_cache, host.lent, cache.out());
        CHECK(spvmix_device_load_pipeline_cache(host.lent, cache->data, cache->size));
        CHECK(!spvmix_device_load_pipeline_cache(host.lent, cache->data, cache->size - 1));
    }
    CHECK(seen.edits == 1);
    CHECK(seen.allocations > 0);
    CHECK(seen.frees == seen.allocations);
    CHECK(seen.releases == 3);
    checkNoMessages();
}

TEST_CASE("C runtime: a reloader swaps an edit in, keeps the values, and reports a bad edit") {
    {
        const CHost host;
        const CLibrary library = libraryWith(kernel("Gain"));
        CReloader reloader;
        ok(spvmix_reloader_create, host.lent, library, 0, reloader.out());
        const spvmix_program_source source{.struct_size = sizeof source, .input = "Test"};
        CLive live;
        ok(spvmix_reloader_add, reloader, &source, nullptr, live.out());
        ok(spvmix_parameters_set_text, spvmix_live_program_parameters(live), "Test.Gain", "3");

        size_t swaps = 0;
        const auto edit = [&](const std::string& text) {
            ok(spvmix_library_set_source, library, "Test.sdsl", text.data(), text.size());
            ok(spvmix_reloader_reload, reloader);
            REQUIRE(spvmix_reloader_wait(reloader, 120'000));
            return spvmix_reloader_update(reloader, &swaps, nullptr);
        };
        CHECK(edit(kernel("Gain * 2")) == SPVMIX_OK);
        CHECK(swaps == 1);
        CHECK(edit(kernel("nothing")) == SPVMIX_BAD_INPUT);
        CHECK(swaps == 0);
        CHECK(host.run(live) == Four{6, 6, 6, 6});
    }
    checkNoMessages();
}

TEST_CASE("C runtime: wrong arguments are refused") {
    const CHost host;
    CPipeline pipeline;
    CHECK(spvmix_pipeline_create(host.lent, nullptr, nullptr, pipeline.out(), nullptr) == SPVMIX_INVALID_ARGUMENT);
    const CProgram program = host.link(kernel("Gain"));
    const spvmix_pipeline_state odd{.struct_size = sizeof odd, .samples = 3};
    CHECK(spvmix_pipeline_create(host.lent, program, &odd, pipeline.out(), nullptr) == SPVMIX_INVALID_ARGUMENT);
    ok(spvmix_pipeline_create, host.lent, program, nullptr, pipeline.out());
    CLive live;
    ok(spvmix_live_program_create, pipeline, live.out());
    spvmix_parameters* parameters = spvmix_live_program_parameters(live);
    const auto set = [&](const char* key, const spvmix_value& value) {
        return spvmix_parameters_set_value(parameters, spvmix_parameters_find(parameters, key), &value, nullptr);
    };
    const Four four{};
    CHECK(set("Test.Gain", {four.data(), 0, SPVMIX_SCALAR_FLOAT}) == SPVMIX_OK);
    CHECK(set("Test.Gain", {four.data(), 0, SPVMIX_SCALAR_INT}) == SPVMIX_BAD_INPUT);
    CHECK(set(nullptr, {four.data(), 0, SPVMIX_SCALAR_FLOAT}) == SPVMIX_BAD_INPUT);
    CHECK(set("Test.Gain", {nullptr, 0, SPVMIX_SCALAR_FLOAT}) == SPVMIX_INVALID_ARGUMENT);
    CHECK(set("Test.Gain", {four.data(), 0, SPVMIX_SCALAR_FLOAT, 257}) == SPVMIX_INVALID_ARGUMENT);
    CHECK(set("Test.Gain", {four.data(), 0, 99}) == SPVMIX_INVALID_ARGUMENT);
    CDevice none;
    const spvmix_device_handles empty{};
    CHECK(spvmix_device_adopt(&empty, nullptr, none.out(), nullptr) == SPVMIX_INVALID_ARGUMENT);
}

}  // namespace spvmix::test
