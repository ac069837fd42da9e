#include "ir/types/layout.h"

#include <algorithm>
#include <bit>

namespace spvmix::ir {
namespace {

/// Sizes stop here, far above any device's limit, so that sums of them cannot wrap round.
constexpr uint64_t kHuge = 1U << 30;

uint32_t limited(uint64_t size) {
    return static_cast<uint32_t>(std::min(size, kHuge));
}

/// The alignment of an array, matrix or struct that holds `member`.
uint32_t enclosingAlignment(const Layout& member, LayoutRules rules) {
    uint32_t alignment = member.alignment;
    if (rules == LayoutRules::PackedVectors) return liesLikeVector(member) ? std::bit_ceil(member.size) : alignment;
    if (rules == LayoutRules::StorageBuffer || rules == LayoutRules::Scalar) return alignment;
    if (rules == LayoutRules::ExactDirect3D) return 16;
    if (member.type.is(TypeKind::Vector) && member.size > 16) alignment = 32;
    return std::max(alignment, 16U);
}

Layout layOutVector(Scalar scalar, uint32_t count, LayoutRules rules) {
    const uint32_t width = traitsOf(scalar).bytes;
    const bool isPacked = rules != LayoutRules::Std140 && rules != LayoutRules::StorageBuffer;
    const uint32_t alignedCount = isPacked ? 1 : (count == 3 ? 4 : count);
    return {.type = Type::vector(scalar == Scalar::Bool ? Scalar::UInt : scalar, count),
            .size = width * count,
            .extent = width * count,
            .alignment = width * alignedCount};
}

Layout layOutArray(const Layout& element, uint32_t count, LayoutRules rules) {
    const uint32_t alignment = enclosingAlignment(element, rules);
    const uint32_t stride = std::max(roundUp(element.extent, alignment), alignment);
    const uint32_t size = count == 0 ? 0 : limited(uint64_t{stride} * (count - 1) + element.size);
    return {.type = Type::array(element.type, count, stride),
            .size = size,
            .extent = rules == LayoutRules::ExactDirect3D ? size : limited(uint64_t{stride} * count),
            .alignment = alignment,
            .matrixStride = element.matrixStride};
}

Layout layOutMatrix(const Type& type, LayoutRules rules, bool rowMajor) {
    const Layout line = layOutVector(type.scalarKind(), rowMajor ? type.columns() : type.rows(), rules);
    Layout layout = layOutArray(line, rowMajor ? type.rows() : type.columns(), rules);
    layout.matrixStride = layout.type.stride();
    // Vulkan lets nothing into the padding of what SPIR-V calls a column-major matrix, but does so for an array.
    const bool sharesPadding = rules == LayoutRules::ExactDirect3D && rowMajor && line.size % 16 != 0;
    if (!type.isNativeMatrix() || sharesPadding) return layout;

    layout.type = type;
    // Vulkan's validator lets a member follow closely only a matrix that SPIR-V calls row-major.
    if (rules == LayoutRules::ConstantBuffer && !rowMajor) layout.extent = layout.size;
    return layout;
}

Layout layOutStruct(const Type& type, LayoutRules rules) {
    // A struct of 16-bit numbers alone is aligned like them.
    Layout layout{.alignment = enclosingAlignment({.alignment = type.count() == 0 ? 4U : 2U}, rules)};
    std::vector<Field> fields(type.fields().begin(), type.fields().end());
    for (Field& field : fields) {
        field.rowMajor = storesByRows(field.type, rules, field.rowMajor);
        const Layout member = layOut(field.type, rules, field.rowMajor);
        field.type = member.type;
        field.offset = field.requestedOffset.value_or(placeMember(layout.extent, member, rules));
        field.size = member.size;
        field.matrixStride = member.matrixStride;
        layout.size = limited(uint64_t{field.offset} + member.size);
        layout.extent = limited(uint64_t{field.offset} + member.extent);
        layout.alignment = std::max(layout.alignment, enclosingAlignment(member, rules));
    }
    if (rules != LayoutRules::ExactDirect3D) layout.extent = roundUp(layout.extent, layout.alignment);
    layout.type = Type::structure(type.structName(), std::move(fields), true);
    return layout;
}

}  // namespace

bool storesByRows(const Type& logical, LayoutRules rules, bool rowMajor) {
    if (rules != LayoutRules::PackedVectors && rules != LayoutRules::RelaxedStd140) return rowMajor;
    if (logical.is(TypeKind::Array)) return storesByRows(logical.element(), rules, rowMajor);
    const bool isOneLine = logical.is(TypeKind::Matrix) && (logical.rows() == 1 || logical.columns() == 1);
    if (!isOneLine) return rowMajor;
    // Adjacent scalars are an array of them in a storage buffer. In a constant buffer they must be one vector.
    return rules == LayoutRules::PackedVectors ? logical.columns() == 1 : logical.rows() == 1;
}

Layout layOut(const Type& logical, LayoutRules rules, bool rowMajor) {
    switch (logical.kind()) {
        case TypeKind::Scalar:
        case TypeKind::Vector: return layOutVector(logical.scalarKind(), logical.columns(), rules);
        case TypeKind::Matrix: return layOutMatrix(logical, rules, rowMajor);
        case TypeKind::Array: return layOutArray(layOut(logical.element(), rules, rowMajor), logical.count(), rules);
        case TypeKind::Struct: return layOutStruct(logical, rules);
        default: return {.type = logical};
    }
}

}  // namespace spvmix::ir
