// The diagnostic codes that only SkSL programs give.
#pragma once

#include <string_view>

namespace spvmix::frontend::sksl_codes {

// An SkSL program uses something that runtime shaders lack, or that spvmix leaves out of them.
inline constexpr std::string_view kNotSksl = "not-sksl";
// An SkSL program has no `half4 main(float2)`.
inline constexpr std::string_view kInvalidMain = "invalid-main";
// How often a loop of an SkSL program runs cannot be told when it is compiled, or it never ends.
inline constexpr std::string_view kUnboundedLoop = "unbounded-loop";
// A function of an SkSL program calls itself, directly or through others.
inline constexpr std::string_view kRecursiveFunction = "recursive-function";
// The loops and calls of an SkSL program come to more work for one pixel than the stated limits.
inline constexpr std::string_view kTooMuchWork = "too-much-work";

}  // namespace spvmix::frontend::sksl_codes
