// Operators and conversions on the values of the effect language.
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

/// Converts a number or bool to a double, and returns nothing for other values. Null counts as 0, as a key that is not
/// set may be of any type.
std::optional<double> numberOf(const EffectValue& value);
bool isTrue(const EffectValue& value);
bool isVector(const EffectValue& value);

/// Counts the components of a type such as `float3` or `Vector2`: 1 for a scalar, and 0 for any other type.
uint32_t componentsOf(std::string_view type);
/// `value` as a variable of that type holds it. Types other than numbers and bool take anything.
std::optional<EffectValue> converted(const EffectValue& value, std::string_view type);

/// Applies a binary operator. Returns nothing if the operator does not apply, or the result is not defined.
std::optional<EffectValue> apply(ast::Op op, const EffectValue& left, const EffectValue& right);
std::optional<EffectValue> apply(ast::Op op, const EffectValue& operand);

/// Spells a value as a generic argument. Returns nothing for values that have no text.
std::optional<std::string> argumentText(const EffectValue& value);
std::optional<std::string> macroText(const EffectValue& value);

}  // namespace spvmix::frontend
