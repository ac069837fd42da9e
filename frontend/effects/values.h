// What the effect language does with values, apart from any statement.
#pragma once

#include <spvmix/effect_parameters.h>

#include <optional>

#include "frontend/syntax/ast.h"

namespace spvmix::frontend {

/// `Material.HasNormalMap` for `MaterialKeys.HasNormalMap`.
std::string canonicalKey(std::string_view key);

/// The default of a key that Stride's engine declares in C#, where it is not null. `key` is canonical.
EffectValue engineDefault(std::string_view key);

/// Such as "a list", for messages.
const char* kindOf(const EffectValue& value);

/// Null counts as 0, as a key that is not set may be of any type. Nothing for what is not a number or bool.
std::optional<double> numberOf(const EffectValue& value);
bool isTrue(const EffectValue& value);
bool isVector(const EffectValue& value);

/// How many components a type such as `float3` or `Vector2` has: 1 for a scalar, and 0 for any other type.
uint32_t componentsOf(std::string_view type);
/// `value` as a variable of that type holds it. Types other than numbers and bool take anything.
std::optional<EffectValue> converted(const EffectValue& value, std::string_view type);

/// Nothing if the operator does not apply, or the result is not defined.
std::optional<EffectValue> apply(ast::Op op, const EffectValue& left, const EffectValue& right);
std::optional<EffectValue> apply(ast::Op op, const EffectValue& operand);

/// Nothing for values that have no text.
std::optional<std::string> argumentText(const EffectValue& value);
std::optional<std::string> macroText(const EffectValue& value);

}  // namespace spvmix::frontend
