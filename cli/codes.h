// The diagnostic codes of the command itself.
#pragma once

#include <string_view>

namespace spvmix::cli::codes {

// An output file could not be made or written.
inline constexpr std::string_view kCannotWrite = "cannot-write";
// An output would replace one of the inputs, or another output.
inline constexpr std::string_view kOutputIsInput = "output-is-input";
// A path does not exist, cannot be read, or holds nothing that the command takes.
inline constexpr std::string_view kNoInput = "no-input";
// 'compile' without '--all' was given something other than one shader.
inline constexpr std::string_view kNotOneShader = "not-one-shader";
// What a picture was drawn without: parameters that are zero, empty slots and missing attributes.
inline constexpr std::string_view kUnsetInputs = "unset-inputs";

}  // namespace spvmix::cli::codes
