// The codes of the tools' diagnostics.
#pragma once

#include <string_view>

namespace spvmix::tools::codes {

// The server's socket cannot be made, or its path is taken.
inline constexpr std::string_view kCannotListen = "cannot-listen";
// A client asked for a path outside the server's search folders.
inline constexpr std::string_view kOutsideSearchFolders = "outside-search-folders";
// A client asked for a variant that is not in the server's build.
inline constexpr std::string_view kVariantNotBuilt = "variant-not-built";
// The client has no server that is ready, or lost it.
inline constexpr std::string_view kNoServer = "no-server";
// A client's request is malformed or too large.
inline constexpr std::string_view kRequestRefused = "request-refused";
// The client cannot make sense of the server's answer.
inline constexpr std::string_view kServerFault = "server-fault";
// The system refused to watch a folder, so edits there go unnoticed.
inline constexpr std::string_view kCannotWatch = "cannot-watch";
// A `// $variants` comment, or such a list in a manifest, is malformed.
inline constexpr std::string_view kBadVariants = "bad-variants";
// A comment is written almost as `// $variants`, and so has no effect (a warning).
inline constexpr std::string_view kIgnoredVariants = "ignored-variants";
// A manifest has an unknown key, or a value of the wrong kind.
inline constexpr std::string_view kBadManifest = "bad-manifest";
// A build has more than a million variants.
inline constexpr std::string_view kTooManyVariants = "too-many-variants";
// A folder given to a build holds no shader that asks to be built.
inline constexpr std::string_view kNothingToBuild = "nothing-to-build";
// A folder given to a build has a surface that is not the root of its file, and so is left out.
inline constexpr std::string_view kSurfaceNotBuilt = "surface-not-built";
// Two shaders of a build have one name, or a name cannot be stored.
inline constexpr std::string_view kShaderName = "shader-name";
// Some vertex variant would not fit some fragment variant.
inline constexpr std::string_view kStagesDoNotFit = "stages-do-not-fit";
// `spvmix.json` cannot be read, or has an unknown key or a wrong value. A warning for a folder that does not exist.
inline constexpr std::string_view kInvalidProject = "invalid-project";
// A shard's number is not below the number of shards.
inline constexpr std::string_view kBadShard = "bad-shard";
// The host cancelled the build.
inline constexpr std::string_view kCancelled = "cancelled";
// The pack or the depfile cannot be written.
inline constexpr std::string_view kCannotWrite = "cannot-write";
// A path has a character that make or Ninja would misread in a depfile.
inline constexpr std::string_view kDepfilePath = "depfile-path";
// The pack or the depfile would replace a source file, or each other.
inline constexpr std::string_view kOutputIsInput = "output-is-input";

}  // namespace spvmix::tools::codes
