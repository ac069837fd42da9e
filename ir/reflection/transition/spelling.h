// The type texts of a ShaderInterface. Our own reflection and foreign modules must spell a type alike.
#pragma once

#include <spvmix/transition.h>

namespace spvmix::ir {

/// `float`, `float3` or `float3x4`, with a matrix's order and stride unless they are the usual ones.
std::string spellNumeric(std::string_view scalar, uint32_t rows, uint32_t columns, bool rowMajor,
                         uint32_t matrixStride);

/// Outermost first. A count of 0 is a length given at run time, and a stride of 0 is left out.
std::string spellDimensions(std::span<const ArrayDimension> dimensions);

/// Spells a struct's fields without the struct's name, which is no part of its layout.
std::string spellStruct(std::span<const ShaderInterface::Member> fields);

/// A texture, image or texel buffer, from the fields of `traits` that its SPIR-V type has.
std::string spellImage(const Resource& traits, std::string_view scalar);

/// What the one member of a structured buffer is called.
inline constexpr std::string_view kElementsName = "elements";

}  // namespace spvmix::ir
