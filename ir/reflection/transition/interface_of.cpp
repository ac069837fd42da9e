#include <fmt/core.h>
#include <spvmix/transition.h>

#include "ir/reflection/transition/spelling.h"

namespace spvmix {

namespace {

using Member = ShaderInterface::Member;

std::string scalarName(Scalar scalar) {
    return toText(ValueType{.scalar = scalar});
}

std::string spellElement(const ValueType& type);

std::string spell(const ValueType& type) {
    return spellElement(type) + ir::spellDimensions(type.dimensions);
}

std::string spellElement(const ValueType& type) {
    if (type.structName.empty())
        return ir::spellNumeric(scalarName(type.scalar), type.rows, type.columns, type.rowMajor, type.matrixStride);
    std::vector<Member> fields;
    for (const StructField& field : type.fields())
        fields.push_back({std::string(field.name), field.offset, spell(field.type)});
    return ir::spellStruct(fields);
}

// An inline state makes the sampler immutable, and so a part of the pipeline's layout.
std::string spellSampler(const Resource& sampler) {
    std::string name = sampler.isComparison ? "SamplerComparisonState" : "SamplerState";
    if (!sampler.samplerState) return name;
    const SamplerState& state = *sampler.samplerState;
    const SamplerState usual;
    name += fmt::format(" {{ filter {}; address {} {} {};", state.filter, state.address[0], state.address[1],
                        state.address[2]);
    if (state.comparison != usual.comparison) name += fmt::format(" comparison {};", state.comparison);
    if (state.maxAnisotropy != usual.maxAnisotropy) name += fmt::format(" anisotropy {};", state.maxAnisotropy);
    if (state.mipLodBias != usual.mipLodBias) name += fmt::format(" bias {};", state.mipLodBias);
    if (state.minLod != usual.minLod || state.maxLod != usual.maxLod)
        name += fmt::format(" levels {} to {};", state.minLod, state.maxLod);
    const auto& border = state.borderColour;
    if (border != usual.borderColour)
        name += fmt::format(" border {} {} {} {};", border[0], border[1], border[2], border[3]);
    return name + " }";
}

ShaderInterface::Binding describe(const Resource& resource) {
    ShaderInterface::Binding binding{.name = std::string(resource.key), .set = resource.set, .slot = resource.binding};
    switch (resource.kind) {
        case ResourceKind::Sampler:
            binding.kind = BindingKind::Sampler;
            binding.type = spellSampler(resource);
            break;
        case ResourceKind::Texture:
        case ResourceKind::TexelBuffer:
            binding.kind = BindingKind::Texture;
            binding.type = ir::spellImage(resource, scalarName(resource.element.scalar));
            break;
        case ResourceKind::Image:
        case ResourceKind::StorageTexelBuffer:
            binding.kind = BindingKind::Image;
            binding.type = ir::spellImage(resource, scalarName(resource.element.scalar));
            break;
        case ResourceKind::StorageBuffer: {
            const ArrayDimension elements{0, resource.stride};
            binding.kind = BindingKind::StorageBuffer;
            binding.members.push_back({std::string(ir::kElementsName), 0,
                                       spellElement(resource.element) + ir::spellDimensions({&elements, 1}) +
                                           ir::spellDimensions(resource.element.dimensions)});
            break;
        }
        case ResourceKind::ConstantBuffer:
            binding.kind = BindingKind::UniformBlock;
            binding.size = resource.stride;
            for (const StructField& field : resource.element.fields())
                binding.members.push_back({std::string(field.name), field.offset, spell(field.type)});
            break;
        case ResourceKind::InputAttachment:
            binding.kind = BindingKind::Texture;
            binding.type = fmt::format("SubpassInput{}<{}> {}", resource.isMultisampled ? "MS" : "",
                                       scalarName(resource.element.scalar), resource.attachmentIndex);
            break;
        case ResourceKind::AccelerationStructure:
            binding.kind = BindingKind::AccelerationStructure;
            binding.type = "RaytracingAccelerationStructure";
            break;
    }
    if (resource.count != 1) binding.type += resource.count == 0 ? "[]" : fmt::format("[{}]", resource.count);
    return binding;
}

}  // namespace

ShaderInterface interfaceOf(const Reflection& reflection) {
    ShaderInterface described;
    for (const EntryPoint& entry : reflection.entryPoints) described.stages.emplace_back(nameOf(entry.stage));
    for (const ConstantBuffer& buffer : reflection.constantBuffers) {
        ShaderInterface::Binding block{
            BindingKind::UniformBlock, std::string(buffer.name), buffer.set, buffer.binding, "", buffer.size};
        for (const BufferMember& member : buffer.members)
            block.members.push_back({std::string(member.key), member.offset, spell(member.type)});
        described.bindings.push_back(std::move(block));
    }
    for (const Resource& resource : reflection.resources) described.bindings.push_back(describe(resource));
    if (reflection.pushConstants)
        for (const BufferMember& member : reflection.pushConstants->members)
            described.bindings.push_back(
                {BindingKind::PushConstant, std::string(member.key), 0, member.offset, spell(member.type)});
    return described;
}

}  // namespace spvmix
