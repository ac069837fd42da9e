#include "capi/call.h"
#include "capi/vulkan/handles.h"

namespace spvmix::capi {
namespace {

template <class T>
std::vector<T> copyOf(const T* items, size_t count, const char* name) {
    const std::span<const T> given = arrayOf(items, count, name);
    return {given.begin(), given.end()};
}

void addLists(const spvmix_pipeline_state& given, PipelineState& state) {
    state.vertexBindings = copyOf(given.vertex_bindings, given.vertex_binding_count, "vertex_bindings");
    state.dynamicStates = copyOf(given.dynamic_states, given.dynamic_state_count, "dynamic_states");
    for (const auto& each : arrayOf(given.vertex_attributes, given.vertex_attribute_count, "vertex_attributes"))
        state.vertexAttributes.push_back({textOf(each.semantic, "semantic"), each.format, each.offset, each.binding});
    for (const auto& each : arrayOf(given.colour_attachments, given.colour_attachment_count, "colour_attachments")) {
        state.colourTargets.push_back({each.format});
        if (each.blend) state.colourTargets.back().blend = *each.blend;
    }
    for (const auto& each : arrayOf(given.constants, given.constant_count, "constants"))
        state.constants[textOf(each.key, "key")] = each.value;
    for (const auto& each : arrayOf(given.host_sets, given.host_set_count, "host_sets"))
        state.hostSets.push_back({each.number, each.layout, copyOf(each.bindings, each.binding_count, "bindings")});
    const auto nameOrNone = [](const char* name) { return name ? name : ""; };
    for (const auto& each : arrayOf(given.hit_groups, given.hit_group_count, "hit_groups"))
        state.hitGroups.push_back(
            {nameOrNone(each.closest_hit), nameOrNone(each.any_hit), nameOrNone(each.intersection)});
}

}  // namespace

PipelineState pipelineStateOf(const spvmix_pipeline_state* state) {
    const spvmix_pipeline_state given = optionsOf(state);
    const std::shared_ptr<void> context = holdContext(given.context, given.release);
    PipelineState made;
    addLists(given, made);
    if (given.edit_create_info) {
        const auto edit = [function = given.edit_create_info, context](auto& info) {
            function(context.get(), reinterpret_cast<VkBaseOutStructure*>(&info));
        };
        made.hooks = std::make_shared<const CreateInfoHooks>(CreateInfoHooks{edit, edit, edit});
    }
    if (given.topology) made.topology = *given.topology;
    if (given.depth_compare) made.depthCompare = *given.depth_compare;
    if (const spvmix_depth_bias* bias = given.depth_bias) made.depthBias = {bias->constant, bias->slope, bias->clamp};
    if (given.unsized_array_length != 0) made.unsizedArrayLength = given.unsized_array_length;
    if (given.front_is_counter_clockwise != 0) made.frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE;
    made.renderPass = given.render_pass;
    made.subpass = given.subpass;
    made.viewMask = given.view_mask;
    made.samples = sampleCountOf(given.samples);
    made.depthFormat = given.depth_format;
    made.stencilFormat = given.stencil_format;
    made.cullMode = given.cull_mode;
    made.polygonMode = given.polygon_mode;
    made.depthWrite = given.no_depth_write == 0;
    made.depthClamp = given.depth_clamp != 0;
    made.alphaToCoverage = given.alpha_to_coverage != 0;
    made.primitiveRestart = given.primitive_restart != 0;
    made.zeroMissingAttributes = given.zero_missing_attributes != 0;
    made.immutableSamplers = given.mutable_samplers == 0;
    made.appliesPassState = given.ignore_pass_state == 0;
    return made;
}

}  // namespace spvmix::capi
