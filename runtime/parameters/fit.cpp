// The type checks of parameters.
#include "runtime/parameters/fit.h"

#include <algorithm>

#include "ir/types/scalar_traits.h"
#include "runtime/parameters/packing.h"
#include "runtime/program/signature.h"
#include "runtime/vulkan/formats.h"
#include "support/hash.h"

namespace spvmix::runtime {
namespace {

bool formatFits(VkFormat given, const Resource& resource) {
    if (resource.format != 0) return given == formatFor(resource).vulkan;
    const Format* format = findFormat(given);
    return !format || format->scalar() == wideFormat(resource.element.scalar).scalar();
}

bool textureFits(const TextureDescription& texture, const Resource& resource) {
    if (resource.kind != ResourceKind::Texture && resource.kind != ResourceKind::Image &&
        resource.kind != ResourceKind::InputAttachment)
        return false;
    const TextureDescription needed = describeFor(resource, texture.format);
    return texture.shape == needed.shape && texture.isLayered == needed.isLayered &&
           (texture.samples > 1) == resource.isMultisampled && (texture.usage & needed.usage) != 0 &&
           formatFits(texture.format, resource);
}

bool bufferFits(const BufferObject& buffer, uint64_t elementLayout, const Resource& resource) {
    if (resource.kind == ResourceKind::AccelerationStructure) return buffer.scene != VK_NULL_HANDLE;
    if (holdsBytes(resource)) {
        return buffer.range.buffer && (elementLayout == 0 || elementLayout == elementLayoutOf(resource));
    }
    const bool hasTexels =
        resource.kind == ResourceKind::TexelBuffer || resource.kind == ResourceKind::StorageTexelBuffer;
    return hasTexels && buffer.view && formatFits(buffer.texelFormat, resource);
}

std::string textureName(TextureShape shape, bool isMultisampled, bool isLayered) {
    constexpr std::array<std::string_view, 5> kShapes{"", "1D", "2D", "3D", "Cube"};
    return fmt::format("Texture{}{}{}", kShapes[static_cast<size_t>(shape)], isMultisampled ? "MS" : "",
                       isLayered ? "Array" : "");
}

std::string formatName(VkFormat vulkan) {
    const Format* format = findFormat(vulkan);
    if (format && !format->name.empty()) return std::string(format->name);
    return fmt::format("VkFormat {}", static_cast<int>(vulkan));
}

}  // namespace

bool fits(const ValueShape& value, const ValueType& type) {
    // C++ has no 16-bit float, so each 16-bit type is set from its 32-bit kin.
    const Scalar wanted = ir::traitsOf(type.scalar).bytes == 2 ? ir::resized(type.scalar, 4) : type.scalar;
    return type.fieldCount == 0 && (value.scalar == type.scalar || value.scalar == wanted) && value.rows == type.rows &&
           value.columns == type.columns && value.isArray == !type.dimensions.empty();
}

bool fits(const GivenResource& given, const Resource& resource) {
    if (const auto* texture = std::get_if<TextureRef>(&given.object)) {
        return textureFits((*texture)->description, resource);
    }
    if (const auto* buffer = std::get_if<BufferRef>(&given.object)) {
        return bufferFits(**buffer, given.elementLayout, resource);
    }
    return resource.kind == ResourceKind::Sampler;
}

uint64_t elementLayoutOf(const Resource& resource) {
    return holdsBytes(resource) ? ir::combine(layoutHash(resource.element), resource.stride) : 0;
}

void KnownMembers::add(const ConstantBuffer& buffer, const BufferObject& given, const Gpu& gpu) {
    if (!given.range.buffer)
        fail(codes::kParameterType, "'{}' is a 'cbuffer', but was given no range of a buffer", buffer.name);
    if (given.range.range < buffer.size)
        fail(codes::kParameterType, "'{}' has {} bytes, but was given a buffer of {}", buffer.name, buffer.size,
             given.range.range);
    const VkDeviceSize alignment = gpu.properties.limits.minUniformBufferOffsetAlignment;
    if (given.range.offset % alignment != 0)
        fail(codes::kParameterType, "the buffer for '{}' must start at a multiple of {} bytes", buffer.name, alignment);
    const size_t known = members_.size();
    for (const BufferMember& each : buffer.members) {
        const Member member{ir::hashBytes(each.key), layoutHash(each.type), each.offset, each.size};
        const auto earlier = std::span(members_).first(known);
        const auto isSame = [&](const Member& old) {
            return old.layout == member.layout && old.offset == member.offset && old.key == member.key;
        };
        const auto conflicts = [&](const Member& old) {
            return old.key == member.key ||
                   (old.offset < member.offset + member.size && member.offset < old.offset + old.size);
        };
        if (std::ranges::any_of(earlier, isSame)) continue;
        if (std::ranges::any_of(earlier, conflicts)) {
            members_.resize(known);
            fail(codes::kParameterType, "the host's buffer for '{}' was set for a layout without '{}' at offset {}",
                 buffer.name, each.key, each.offset);
        }
        members_.push_back(member);
    }
}

std::string describe(const ValueShape& value) {
    const std::string element = toText(ValueType{value.scalar, value.rows, value.columns});
    return value.isArray ? fmt::format("{}[{}]", element, value.count) : element;
}

std::string describe(const GivenResource& given) {
    if (const auto* reference = std::get_if<TextureRef>(&given.object)) {
        const TextureDescription& texture = (*reference)->description;
        return fmt::format("{}{}<{}>", (texture.usage & VK_IMAGE_USAGE_STORAGE_BIT) != 0 ? "RW" : "",
                           textureName(texture.shape, texture.samples > 1, texture.isLayered),
                           formatName(texture.format));
    }
    if (const auto* buffer = std::get_if<BufferRef>(&given.object)) {
        if ((*buffer)->scene) return "RaytracingAccelerationStructure";
        if ((*buffer)->view) return fmt::format("Buffer<{}>", formatName((*buffer)->texelFormat));
        return given.elementLayout == 0 ? "StructuredBuffer" : "StructuredBuffer of an earlier layout";
    }
    return "SamplerState";
}

std::string describe(const Resource& resource) {
    const std::string element = resource.format != 0 ? std::string(formatFor(resource).name) : toText(resource.element);
    const std::string texture = textureName(resource.shape, resource.isMultisampled, resource.isLayered);
    switch (resource.kind) {
        case ResourceKind::Sampler: return resource.isComparison ? "SamplerComparisonState" : "SamplerState";
        case ResourceKind::AccelerationStructure: return "RaytracingAccelerationStructure";
        case ResourceKind::Texture: return fmt::format("{}<{}>", texture, element);
        case ResourceKind::InputAttachment:
            return fmt::format("SubpassInput{}<{}>", resource.isMultisampled ? "MS" : "", element);
        case ResourceKind::Image: return fmt::format("RW{}<{}>", texture, element);
        case ResourceKind::ConstantBuffer: return fmt::format("ConstantBuffer<{}>", element);
        case ResourceKind::TexelBuffer: return fmt::format("Buffer<{}>", element);
        case ResourceKind::StorageTexelBuffer: return fmt::format("RWBuffer<{}>", element);
        default: return fmt::format("{}StructuredBuffer<{}>", resource.isWritable ? "RW" : "", element);
    }
}

}  // namespace spvmix::runtime
