// The offsets, sizes and strides of values in buffers.
#pragma once

#include <optional>

#include "ir/types/type.h"

namespace spvmix::ir {

enum class LayoutRules : uint8_t {
    ConstantBuffer,  // Direct3D's packing, except that nothing moves into the padding of an array or struct.
    Std140,
    Scalar,
    StorageBuffer,  // std430
    PackedVectors,  // DXC's default: std430, but a vector is aligned like its scalar unless it would cross 16 bytes.
    RelaxedStd140,  // The same change to std140.
    ExactDirect3D,  // Of a constant buffer. A member moves into the padding of whatever is before it.
};

/// Of the elements of a storage buffer.
constexpr LayoutRules rulesOf(const ResourceTraits& buffer) {
    if (buffer.packsScalars) return LayoutRules::Scalar;
    return buffer.packsVectors ? LayoutRules::PackedVectors : LayoutRules::StorageBuffer;
}

/// Of constant buffers.
constexpr LayoutRules rulesOf(BufferLayout layout) {
    switch (layout) {
        case BufferLayout::Direct3D: return LayoutRules::ConstantBuffer;
        case BufferLayout::Dxc: return LayoutRules::RelaxedStd140;
        case BufferLayout::DxcDirect3D: return LayoutRules::ExactDirect3D;
        case BufferLayout::Std140:
        case BufferLayout::DxcOpenGl: return LayoutRules::Std140;
        default: return LayoutRules::Scalar;
    }
}

/// Of structured buffers and push constants. Nothing if the former are std430 and the latter lie like constant buffers.
constexpr std::optional<LayoutRules> storageRulesOf(BufferLayout layout, bool isPlainHlsl) {
    switch (layout) {
        case BufferLayout::Direct3D: return isPlainHlsl ? std::optional(LayoutRules::PackedVectors) : std::nullopt;
        case BufferLayout::Dxc: return LayoutRules::PackedVectors;
        case BufferLayout::DxcOpenGl: return LayoutRules::StorageBuffer;
        case BufferLayout::DxcDirect3D:
        case BufferLayout::DxcScalar: return LayoutRules::Scalar;
        default: return std::nullopt;
    }
}

/// A logical type as it lies in a buffer. A matrix that is not native becomes an array of its columns, or of its
/// rows if row-major; it still has a `matrixStride`, which SPIR-V must not be told.
struct Layout {
    Type type;                  // Arrays have strides, structs have offsets, and a bool is a uint.
    uint32_t size = 0;          // Without trailing padding.
    uint32_t extent = 0;        // The next member starts no earlier than this far after the start.
    uint32_t alignment = 4;     // Unless the rules are std140 or std430, a vector has its scalar's.
    uint32_t matrixStride = 0;  // If it is a matrix or an array of them.
};

Layout layOut(const Type& logical, LayoutRules rules, bool rowMajor = false);

/// The order in which a member's matrices are stored. To DXC, a matrix of one row or one column is a vector.
bool storesByRows(const Type& logical, LayoutRules rules, bool rowMajor);

/// Whether it is a vector, or a matrix that is stored as adjacent scalars.
inline bool liesLikeVector(const Layout& layout) {
    return layout.type.is(TypeKind::Vector) ||
           (layout.matrixStride == layout.alignment && layout.type.is(TypeKind::Array) &&
            layout.type.element().is(TypeKind::Scalar));
}

constexpr uint32_t roundUp(uint32_t value, uint32_t powerOfTwo) {
    return (value + powerOfTwo - 1) & ~(powerOfTwo - 1);
}

/// The offset of a member when `end` is the first free byte. A packed vector must not cross 16 bytes.
inline uint32_t placeMember(uint32_t end, const Layout& member, LayoutRules rules) {
    const uint32_t offset = roundUp(end, member.alignment);
    if (rules == LayoutRules::Std140 || rules == LayoutRules::Scalar || rules == LayoutRules::StorageBuffer)
        return offset;
    return offset % 16 + member.size > 16 && liesLikeVector(member) ? roundUp(offset, 16) : offset;
}

}  // namespace spvmix::ir
