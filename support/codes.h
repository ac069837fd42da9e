// The diagnostic codes that any part may report.
#pragma once

namespace spvmix::support_codes {

// Memory ran out, or the compiler has a fault.
inline constexpr const char* kCompilerFailure = "compiler-failure";

}  // namespace spvmix::support_codes
