// The codes of the back end's diagnostics.
#pragma once

#include <string_view>

namespace spvmix::backend::codes {

// A module is not valid SPIR-V.
inline constexpr std::string_view kInvalidModule = "invalid-module";
// The program has a stage that the target lacks.
inline constexpr std::string_view kTargetStage = "target-stage";
// A stage uses a type, intrinsic or resource that the target lacks.
inline constexpr std::string_view kTargetFeature = "target-feature";
// The target cannot express where a buffer's members lie.
inline constexpr std::string_view kTargetLayout = "target-layout";
// An option of the target cannot be carried out.
inline constexpr std::string_view kTargetOption = "target-option";
// SPIRV-Tools' optimiser gave up.
inline constexpr std::string_view kOptimiserFailed = "optimiser-failed";

}  // namespace spvmix::backend::codes
