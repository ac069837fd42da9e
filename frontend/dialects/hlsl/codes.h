// The codes of the diagnostics that only plain HLSL files get.
#pragma once

#include <string_view>

namespace spvmix::frontend::hlsl_codes {

// A plain HLSL file holds a declaration that only SDSL has, or one that is not supported.
inline constexpr std::string_view kNotPlainHlsl = "not-plain-hlsl";
// An entry point that was asked for does not exist, is overloaded, or does not show its stage.
inline constexpr std::string_view kInvalidEntry = "invalid-entry";
// An input or output of an entry point has no semantic, repeats one, or cannot be passed.
inline constexpr std::string_view kInvalidSemantic = "invalid-semantic";

}  // namespace spvmix::frontend::hlsl_codes
