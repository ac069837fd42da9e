// The codes of the tools' diagnostics.
#pragma once

#include <string_view>

namespace spvmix::tools::codes {

// The system refused to watch a folder, so edits there go unnoticed.
inline constexpr std::string_view kCannotWatch = "cannot-watch";
// A `// $variants` comment, or such a list in a manifest, is malformed.
inline constexpr std::string_view kBadVariants = "bad-variants";
// A manifest has an unknown key, or a value of the wrong kind.
inline constexpr std::string_view kBadManifest = "bad-manifest";
// A build has more than a million variants.
inline constexpr std::string_view kTooManyVariants = "too-many-variants";
// A folder given to a build holds no shader that asks to be built.
inline constexpr std::string_view kNothingToBuild = "nothing-to-build";
// Two shaders of a build have one name, or a name cannot be stored.
inline constexpr std::string_view kShaderName = "shader-name";
// Some vertex variant would not fit some fragment variant.
inline constexpr std::string_view kStagesDoNotFit = "stages-do-not-fit";
// A shard's number is not below the number of shards.
inline constexpr std::string_view kBadShard = "bad-shard";
// The host cancelled the build.
inline constexpr std::string_view kCancelled = "cancelled";
// The pack or the depfile cannot be written.
inline constexpr std::string_view kCannotWrite = "cannot-write";
// The pack or the depfile would replace a source file, or each other.
inline constexpr std::string_view kOutputIsInput = "output-is-input";

}  // namespace spvmix::tools::codes
