// Builds every variant of a set of shaders into one pack.
#pragma once

#include <spvmix/pack.h>
#include <spvmix/shader_library.h>
#include <spvmix/target.h>

#include <functional>

namespace spvmix {

/// A build of more variants than this is refused before anything is compiled.
inline constexpr uint64_t kMaxVariants = 1'000'000;

/// What to build, for which target, and where to.
struct BuildOptions {
    /// Source files, compositions, manifests, and folders of source files.
    std::vector<std::filesystem::path> inputs;
    /// The pack to bring up to date. If empty, the pack is made in memory.
    std::filesystem::path output;
    /// If not empty, receives a Makefile rule for `output`.
    std::filesystem::path depfile;
    /// What to reuse and compare with. If null, the pack at `output`, if there is a sound one.
    const Pack* previous = nullptr;

    /// `threads` is how many variants are compiled at once.
    LibraryOptions library;
    /// For every variant. A variant's own macros and parameters win.
    LoadOptions load;
    /// Stages are split, whatever this says, in plain HLSL and where a stage has variants of its own.
    TargetOptions target;
    bool setPerGroup = false;
    /// Also stores the fragments that the SDSL variants are linked from, unless a manifest says otherwise.
    bool storeFragments = false;

    /// Compiles even what is up to date.
    bool force = false;
    /// Builds one of `shardCount` disjoint parts. Merged, they are the bytes of the whole.
    uint32_t shardIndex = 0;
    uint32_t shardCount = 1;

    /// Called as variants are compiled, from one thread at a time. Returning false cancels the build.
    std::function<bool(size_t done, size_t total)> progress;

    bool noDemote = false;  ///< These two are as in LinkOptions.
    bool fixedImageFormats = false;
    /// If not empty, the file of a HostLayout that every variant must fit, unless a manifest names another.
    std::filesystem::path hostLayoutFile;
    /// If not empty, the file that these options were read from. The depfile lists it.
    std::filesystem::path projectFile;
    /// Folders whose mixins are all stored as fragments, so that a game can compose them freely.
    std::vector<std::filesystem::path> libraries;
    /// Stored likewise, such as "PointLights<4>". A mixin whose arguments change its code is stored only if it is
    /// listed.
    std::vector<std::string> instantiations;
};

/// What a build made, and what it read.
struct BuildResult {
    /// Empty if the build failed, which leaves `output` as it was.
    std::optional<Pack> pack;
    /// Each distinct one once, with a note that names the first variant that has it.
    Diagnostics diagnostics;

    size_t variantCount = 0;   ///< In this shard.
    size_t compiledCount = 0;  ///< The others were up to date.
    /// Sorted by shader, stage and key.
    std::vector<VariantChange> changes;

    /// Every file that was read, and every folder in which a new file could matter. Also filled after a failure.
    std::vector<std::filesystem::path> files;
    std::vector<std::filesystem::path> folders;
};

/// Compiles what is out of date, and replaces the pack whole or not at all. It keeps no state between calls: a pack
/// records what its variants were made from, so a server passes the last good pack as `previous`.
BuildResult buildVariants(const BuildOptions& options);

}  // namespace spvmix
