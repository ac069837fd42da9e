#include "runtime/program/signature.h"

#include <algorithm>
#include <bit>

#include "support/hash.h"

namespace spvmix::runtime {
namespace {

// Keys go on into structs, so the names of fields count too.
uint64_t keyedHash(std::string_view key, const ValueType& type) {
    uint64_t hash = ir::combine(ir::hashBytes(key), layoutHash(type));
    for (const StructField& field : type.fields()) hash = ir::combine(hash, keyedHash(field.name, field.type));
    return hash;
}

uint64_t hashOfBuffer(const ConstantBuffer& buffer) {
    uint64_t hash = ir::combine(ir::hashBytes(buffer.name), buffer.size);
    for (const BufferMember& member : buffer.members) {
        hash = ir::combine(hash, keyedHash(member.key, member.type), member.offset);
        for (const double number : member.defaultValue) hash = ir::combine(hash, std::bit_cast<uint64_t>(number));
    }
    return hash;
}

uint64_t hashOfResource(const Resource& resource) {
    const std::string traits = keyOf(resource.kind, resource.shape, resource.isLayered, resource.isMultisampled,
                                     resource.isComparison, resource.samplerState != nullptr);
    return ir::combine(keyedHash(resource.key, resource.element), ir::hashBytes(traits), resource.format,
                       resource.stride, resource.count);
}

}  // namespace

uint64_t layoutHash(const ValueType& type) {
    uint64_t hash = ir::combine(0, type.dimensions.size(), type.fieldCount);
    for (const ArrayDimension& dimension : type.dimensions) hash = ir::combine(hash, dimension.count, dimension.stride);
    for (const StructField& field : type.fields()) hash = ir::combine(hash, field.offset, layoutHash(field.type));
    if (type.fieldCount != 0) return hash;
    return ir::combine(hash, static_cast<uint64_t>(type.scalar), type.rows, type.columns, type.rowMajor,
                       type.matrixStride);
}

void signParts(DeviceState& device, const Reflection& reflection, bool hasImmutableSamplers, PipelineLayout& layout) {
    // A sum, because the order of the reflection does not matter.
    std::vector<uint64_t> hashes(layout.sets.size());
    const auto add = [&](const DescriptorPlace& place, std::string_view group, uint64_t hash) {
        std::vector<std::string_view>& groups = layout.sets[place.set].groups;
        if (std::find(groups.begin(), groups.end(), group) == groups.end()) groups.push_back(group);
        hashes[place.set] += ir::combine(hash, place.first);
    };
    for (size_t i = 0; i < reflection.constantBuffers.size(); ++i) {
        const ConstantBuffer& buffer = reflection.constantBuffers[i];
        add(layout.constantBuffers[i], buffer.name, hashOfBuffer(buffer));
    }
    for (size_t i = 0; i < reflection.resources.size(); ++i)
        add(layout.resources[i], reflection.resources[i].group, hashOfResource(reflection.resources[i]));

    const auto sign = [&](LayoutPart& part, uint64_t hash) {
        if (part.groups.size() == 1) part.onlyGroup = ir::hashBytes(part.groups[0]);
        std::string key = keyOf(hash, part.handle, hasImmutableSamplers);
        for (const Descriptor& each : part.defaults)
            key += keyOf(each.buffer.get(), each.texture.get(), each.sampler.get());
        part.signature = device.signatures.get(key, [&] { return std::make_shared<uint64_t>(hash); });
    };
    for (size_t i = 0; i < layout.sets.size(); ++i) sign(layout.sets[i], hashes[i]);
    if (!reflection.pushConstants) return;
    layout.pushConstants.groups.push_back(reflection.pushConstants->name);
    sign(layout.pushConstants, hashOfBuffer(*reflection.pushConstants));
}

}  // namespace spvmix::runtime
