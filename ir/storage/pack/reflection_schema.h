// The order of every value in a stored reflection. One `transfer` serves both directions.
//
// Each struct is a record with a length, so a new field is one line at the end of its `transfer`: `a(v.hint)`, or
// `a.required("name", v.field)` if a host that does not see it would go wrong. Any other change needs a new version.
#pragma once

#include "ir/storage/encoding/byte_input.h"

namespace spvmix::ir::pack {

inline constexpr uint32_t kReflectionVersion = 3;

void transfer(auto& a, ArrayDimension& v) {
    a(v.count, v.stride);
}
void transfer(auto& a, StructField& v) {
    a(v.name, v.offset, v.size, v.type);
}
void transfer(auto& a, Attribute& v) {
    a(v.name, v.arguments);
}
void transfer(auto& a, Varying& v) {
    a(v.semantic, v.location, v.type);
    a.required("blend-index", v.blendIndex);
}
void transfer(auto& a, ShaderInfo& v) {
    a(v.name, v.attributes);
}
void transfer(auto& a, ConstantBuffer& v) {
    a(v.name, v.set, v.binding, v.size, v.stages, v.members);
}

void transfer(auto& a, ValueType& v) {
    std::span<const StructField> fields = v.fields();
    a(v.scalar, v.rows, v.columns, v.rowMajor, v.matrixStride, v.dimensions, v.structName, fields);
    v.firstField = fields.data();
    v.fieldCount = static_cast<uint32_t>(fields.size());
}

void transfer(auto& a, BufferMember& v) {
    a(v.key, v.name, v.logicalGroup, v.offset, v.size, v.type, v.isColour, v.defaultValue, v.attributes);
}

void transfer(auto& a, SamplerState& v) {
    a(v.filter, v.address, v.comparison, v.maxAnisotropy, v.mipLodBias, v.minLod, v.maxLod, v.borderColour);
}

void transfer(auto& a, Resource& v) {
    a(v.key, v.name, v.group, v.logicalGroup, v.kind, v.shape, v.isLayered, v.isMultisampled, v.isComparison,
      v.isWritable, v.format, v.element, v.stride, v.set, v.binding, v.count, v.stages, v.samplerState, v.attributes);
    a(v.attachmentIndex);
    a(v.bufferKind);
}

void transfer(auto& a, SpecialisationConstant& v) {
    a(v.key, v.name, v.id, v.scalar, v.defaultValue, v.stages);
}

void transfer(auto& a, StreamOutput& v) {
    a(v.semantic, v.location, v.firstComponent, v.componentCount, v.buffer, v.offset, v.stride);
}

void transfer(auto& a, EntryPoint& v) {
    a(v.stage, v.name, v.hash, v.workgroupSize, v.inputControlPoints, v.inputPrimitive);
}

void transfer(auto& a, Reflection& v) {
    a(v.entryPoints, v.vertexInputs, v.colourTargets, v.constantBuffers, v.pushConstants, v.resources, v.shaders,
      v.layout);
    a(v.features, v.extensions);
    a(v.specialisationConstants);
    a.required("stream-output", v.streamOutputs);
}

void transfer(auto& a, storage::StoredText& v) {
    a(v.name, v.value);
}
void transfer(auto& a, storage::StoredPass& v) {
    a(v.surface, v.templateName, v.name, v.tags, v.state);
}

void transfer(auto& a, storage::StoredReflection& v) {
    a(v.reflection, v.pass);
}

}  // namespace spvmix::ir::pack
