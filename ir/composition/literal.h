// Generic arguments as text. An instantiation is identified by its arguments' values, not by their spelling.
#pragma once

#include <optional>

#include "ir/fragment/declarations.h"

namespace spvmix::ir {

/// Evaluates numbers, `true` and `false`, HLSL's operators, casts, and vector and matrix constructors, and converts
/// the result to the numeric `type`. Nothing if the text is anything else, or its value is not finite.
std::optional<Constant> parseLiteral(std::string_view text, const Type& type);

/// The one spelling of an argument that keys fragments: `2` for `2.0f`, `rgb` for `"rgb"`. Nothing if it is no value
/// of the parameter's type. Canonical text is its own canonical form.
std::optional<std::string> canonicalArgument(std::string_view text, const GenericParameter& parameter);

/// `canonicalArgument` for a parameter that is not a value: trimmed and without quotes. It does not allocate.
std::string_view unquoted(std::string_view text);

}  // namespace spvmix::ir
