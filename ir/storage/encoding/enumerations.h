// The last value of each stored enumeration. A file holds an enumerator's number, so new ones go at the end, and a
// reader takes a higher number as the work of a newer spvmix.
#pragma once

#include "ir/fragment/fragment.h"

namespace spvmix::ir::storage {

// clang-format off
constexpr auto lastOf(Stage) { return Stage::Callable; }
constexpr auto lastOf(Scalar) { return Scalar::UInt64; }
constexpr auto lastOf(BufferLayout) { return BufferLayout::DxcScalar; }
constexpr auto lastOf(ResourceKind) { return ResourceKind::InputAttachment; }
constexpr auto lastOf(BufferKind) { return BufferKind::Counter; }
constexpr auto lastOf(TextureShape) { return TextureShape::Cube; }
constexpr auto lastOf(Primitive) { return Primitive::TrianglesWithAdjacency; }
constexpr auto lastOf(Severity) { return Severity::Warning; }
constexpr auto lastOf(TypeKind) { return TypeKind::RayQuery; }
constexpr auto lastOf(StreamsKind) { return StreamsKind::Constants; }
constexpr auto lastOf(Storage) { return Storage::ShaderRecord; }
constexpr auto lastOf(BufferFlavour) { return BufferFlavour::Consume; }
constexpr auto lastOf(SystemValue) { return SystemValue::DrawIndex; }
constexpr auto lastOf(ShaderKind) { return ShaderKind::Pass; }
constexpr auto lastOf(GenericKind) { return GenericKind::Type; }
constexpr auto lastOf(VariableKind) { return VariableKind::HitAttribute; }
constexpr auto lastOf(Heap) { return Heap::Counters; }
constexpr auto lastOf(Direction) { return Direction::InOut; }
constexpr auto lastOf(ParameterRole) { return ParameterRole::HitAttributes; }
constexpr auto lastOf(SymbolKind) { return SymbolKind::ForeachElement; }
constexpr auto lastOf(Access) { return Access::MayCall; }
constexpr auto lastOf(GlobalKind) { return GlobalKind::SourceFile; }
constexpr auto lastOf(StepKind) { return StepKind::EmitVertex; }
// clang-format on

}  // namespace spvmix::ir::storage
