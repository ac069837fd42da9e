// A program, and its reflection as C structures.
#include <spvmix/c/program.h>

#include <algorithm>

#include "capi/call.h"
#include "capi/handles.h"
#include "capi/render_state.h"

namespace spvmix::capi {

// Types and fields hold each other.
static spvmix_type convert(Mirror& mirror, const ValueType& type);

static spvmix_dimension convert(Mirror&, const ArrayDimension& dimension) {
    return {.count = dimension.count, .stride = dimension.stride};
}

static spvmix_field convert(Mirror& mirror, const StructField& field) {
    return {
        .name = mirror.text(field.name), .offset = field.offset, .size = field.size, .type = mirror.one(field.type)};
}

static spvmix_type convert(Mirror& mirror, const ValueType& type) {
    return {.text = mirror.text(toText(type)),
            .scalar = numberOf(type.scalar),
            .rows = type.rows,
            .columns = type.columns,
            .row_major = type.rowMajor,
            .matrix_stride = type.matrixStride,
            .dimensions = mirror.list(type.dimensions),
            .dimension_count = type.dimensions.size(),
            .struct_name = mirror.text(type.structName),
            .fields = mirror.list(type.fields()),
            .field_count = type.fields().size()};
}

static spvmix_attribute convert(Mirror& mirror, const Attribute& attribute) {
    return {.name = mirror.text(attribute.name),
            .arguments = mirror.list(attribute.arguments),
            .argument_count = attribute.arguments.size()};
}

static spvmix_member convert(Mirror& mirror, const BufferMember& member) {
    return {.key = mirror.text(member.key),
            .name = mirror.text(member.name),
            .logical_group = mirror.text(member.logicalGroup),
            .offset = member.offset,
            .size = member.size,
            .type = mirror.one(member.type),
            .is_colour = member.isColour,
            .default_values = mirror.numbers(member.defaultValue),
            .default_value_count = member.defaultValue.size(),
            .attributes = mirror.list(member.attributes),
            .attribute_count = member.attributes.size()};
}

static spvmix_constant_buffer convert(Mirror& mirror, const ConstantBuffer& buffer) {
    return {.name = mirror.text(buffer.name),
            .set = buffer.set,
            .binding = buffer.binding,
            .size = buffer.size,
            .stages = buffer.stages,
            .members = mirror.list(buffer.members),
            .member_count = buffer.members.size()};
}

static spvmix_sampler_state convert(Mirror&, const SamplerState& state) {
    spvmix_sampler_state copy{.filter = state.filter,
                              .comparison = state.comparison,
                              .max_anisotropy = state.maxAnisotropy,
                              .mip_lod_bias = state.mipLodBias,
                              .min_lod = state.minLod,
                              .max_lod = state.maxLod};
    std::copy(state.address.begin(), state.address.end(), copy.address);
    std::copy(state.borderColour.begin(), state.borderColour.end(), copy.border_colour);
    return copy;
}

static spvmix_resource convert(Mirror& mirror, const Resource& resource) {
    return {.key = mirror.text(resource.key),
            .name = mirror.text(resource.name),
            .group = mirror.text(resource.group),
            .logical_group = mirror.text(resource.logicalGroup),
            .kind = numberOf(resource.kind),
            .shape = numberOf(resource.shape),
            .is_layered = resource.isLayered,
            .is_multisampled = resource.isMultisampled,
            .is_comparison = resource.isComparison,
            .is_writable = resource.isWritable,
            .element = mirror.one(resource.element),
            .format = resource.format,
            .stride = resource.stride,
            .set = resource.set,
            .binding = resource.binding,
            .count = resource.count,
            .stages = resource.stages,
            .sampler_state = mirror.maybe(resource.samplerState),
            .attributes = mirror.list(resource.attributes),
            .attribute_count = resource.attributes.size(),
            .attachment_index = resource.attachmentIndex,
            .buffer_kind = numberOf(resource.bufferKind)};
}

static spvmix_specialisation_constant convert(Mirror& mirror, const SpecialisationConstant& constant) {
    return {.key = mirror.text(constant.key),
            .name = mirror.text(constant.name),
            .id = constant.id,
            .scalar = numberOf(constant.scalar),
            .default_value = constant.defaultValue,
            .stages = constant.stages};
}

static spvmix_entry_point convert(Mirror& mirror, const EntryPoint& entry) {
    return {.hash = entry.hash,
            .name = mirror.text(entry.name),
            .stage = numberOf(entry.stage),
            .workgroup_size = {entry.workgroupSize[0], entry.workgroupSize[1], entry.workgroupSize[2]},
            .input_control_points = entry.inputControlPoints,
            .input_primitive = numberOf(entry.inputPrimitive)};
}

static spvmix_varying convert(Mirror& mirror, const Varying& varying) {
    return {.semantic = mirror.text(varying.semantic),
            .location = varying.location,
            .type = mirror.one(varying.type),
            .blend_index = varying.blendIndex};
}

static spvmix_stream_output convert(Mirror& mirror, const StreamOutput& output) {
    return {.semantic = mirror.text(output.semantic),
            .location = output.location,
            .first_component = output.firstComponent,
            .component_count = output.componentCount,
            .buffer = output.buffer,
            .offset = output.offset,
            .stride = output.stride};
}

static spvmix_source convert(Mirror& mirror, const UsedSource& source) {
    return {.shader = mirror.text(source.shader), .file = mirror.text(source.file), .hash = source.hash};
}

static spvmix_shader_info convert(Mirror& mirror, const ShaderInfo& shader) {
    return {.name = mirror.text(shader.name),
            .attributes = mirror.list(shader.attributes),
            .attribute_count = shader.attributes.size()};
}

static spvmix_reflection convert(Mirror& mirror, const Reflection& reflection) {
    return {.entry_points = mirror.list(reflection.entryPoints),
            .entry_point_count = reflection.entryPoints.size(),
            .vertex_inputs = mirror.list(reflection.vertexInputs),
            .vertex_input_count = reflection.vertexInputs.size(),
            .colour_targets = mirror.list(reflection.colourTargets),
            .colour_target_count = reflection.colourTargets.size(),
            .constant_buffers = mirror.list(reflection.constantBuffers),
            .constant_buffer_count = reflection.constantBuffers.size(),
            .push_constants = mirror.maybe(reflection.pushConstants),
            .resources = mirror.list(reflection.resources),
            .resource_count = reflection.resources.size(),
            .shaders = mirror.list(reflection.shaders),
            .shader_count = reflection.shaders.size(),
            .layout = numberOf(reflection.layout),
            .pass = mirror.maybe(reflection.pass),
            .features = mirror.list(reflection.features),
            .feature_count = reflection.features.size(),
            .extensions = mirror.list(reflection.extensions),
            .extension_count = reflection.extensions.size(),
            .specialisation_constants = mirror.list(reflection.specialisationConstants),
            .specialisation_constant_count = reflection.specialisationConstants.size(),
            .stream_outputs = mirror.list(reflection.streamOutputs),
            .stream_output_count = reflection.streamOutputs.size()};
}

}  // namespace spvmix::capi

using namespace spvmix;
using namespace spvmix::capi;

void spvmix_program_destroy(spvmix_program* program) {
    delete program;
}

const uint32_t* spvmix_program_words(const spvmix_program* program) {
    return program ? program->value.words().data() : nullptr;
}

size_t spvmix_program_word_count(const spvmix_program* program) {
    return program ? program->value.words().size() : 0;
}

const spvmix_reflection* spvmix_program_reflection(const spvmix_program* program) {
    const spvmix_reflection* result = nullptr;
    guard(nullptr, [&] {
        const std::lock_guard lock(required(program, "program").mutex);
        if (!program->reflection) program->reflection = program->mirror.one(program->value.reflection());
        result = program->reflection;
    });
    return result;
}

const spvmix_source* const* spvmix_program_sources(const spvmix_program* program) {
    const spvmix_source* const* result = nullptr;
    guard(nullptr, [&] {
        const std::lock_guard lock(required(program, "program").mutex);
        if (!program->sourceList) program->sourceList = program->mirror.list(program->sources);
        result = program->sourceList;
    });
    return result;
}

size_t spvmix_program_source_count(const spvmix_program* program) {
    return program ? program->sources.size() : 0;
}

spvmix_status spvmix_program_reflection_json(const spvmix_program* program, char** json,
                                             spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        auto& result = resultAt(json, "json");
        result = newText(toJson(required(program, "program").value.reflection()));
    });
}
