// The codes of the errors in composition files, fragment files and packs.
#pragma once

#include <string_view>

namespace spvmix::ir::codes {

// A composition file is not JSON.
inline constexpr std::string_view kInvalidJson = "invalid-json";
// A composition file has an unknown or repeated key, or a value of the wrong kind.
inline constexpr std::string_view kInvalidComposition = "invalid-composition";
// Compositions are nested more than 256 deep.
inline constexpr std::string_view kCompositionTooDeep = "composition-too-deep";
// A composition or layout file is larger than 16 MiB.
inline constexpr std::string_view kFileTooLarge = "file-too-large";
// A host's layout is not JSON, has an unknown key or a wrong value, or contradicts itself.
inline constexpr std::string_view kInvalidHostLayout = "invalid-host-layout";
// A fragment file is damaged, cut off or not a fragment.
inline constexpr std::string_view kInvalidFragment = "invalid-fragment";
// A fragment file was written in another version of the format.
inline constexpr std::string_view kFragmentVersion = "fragment-version";
// A folder of fragments cannot be read, or holds none.
inline constexpr std::string_view kUnreadableFragments = "unreadable-fragments";
// A folder of fragments lacks a shader, or lacks it for these arguments and macros.
inline constexpr std::string_view kMissingFragment = "missing-fragment";
// A pack or NVRHI blob cannot be read, is damaged or cut off, or is something else.
inline constexpr std::string_view kInvalidPack = "invalid-pack";
// A pack was written in another version of the format.
inline constexpr std::string_view kPackVersion = "pack-version";
// What is put into one pack disagrees: one variant or fragment with two contents, or two targets.
inline constexpr std::string_view kPackConflict = "pack-conflict";
// A texel offset is not a constant within its limits, even after inlining and unrolling.
inline constexpr std::string_view kInvalidOffset = "invalid-offset";
// The compiler cannot tell which resources a variable, result or argument may be.
inline constexpr std::string_view kUnknownResource = "unknown-resource";
// Inlining, or choosing among resources, makes a function too large.
inline constexpr std::string_view kInlineLimit = "inline-limit";
// A loop that is marked `[unroll]` has too many rounds for its size.
inline constexpr std::string_view kUnrollLimit = "unroll-limit";

}  // namespace spvmix::ir::codes
