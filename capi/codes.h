// The codes of the errors that only the C API gives.
#pragma once

#include <string_view>

namespace spvmix::capi::codes {

// An argument of a C function is null, is out of range, or has a field that this version does not know.
inline constexpr std::string_view kInvalidArgument = "invalid-argument";
// A host's callback could not read a source file.
inline constexpr std::string_view kSourceCallback = "source-callback";
// A C function met a fault in spvmix, or a refusal by the system.
inline constexpr std::string_view kCallFailed = "call-failed";

}  // namespace spvmix::capi::codes
