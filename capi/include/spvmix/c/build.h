// Builds every variant of a set of shaders into one pack, as `spvmix build` does. Not in libspvmix_lite.
#pragma once

#include <spvmix/c/library.h>
#include <spvmix/c/pack.h>
#include <spvmix/c/target.h>

/// Called as variants are compiled, from one thread at a time. Returning 0 cancels the build.
typedef spvmix_bool (*spvmix_progress_callback)(void* context, size_t done, size_t total);

/// What to build, for which target, and where to. Each pointer but `inputs` may be null.
typedef struct spvmix_build_options {
    size_t struct_size;
    const char* const* inputs;  ///< Source files, compositions, manifests, and folders of source files.
    size_t input_count;
    const char* output;                     ///< The pack to bring up to date. Without one, the pack is made in memory.
    const char* depfile;                    ///< Receives a Makefile rule for `output`.
    const spvmix_pack* previous;            ///< What to reuse, instead of the pack at `output`.
    const spvmix_library_options* library;  ///< Its `threads` is how many variants are compiled at once.
    const spvmix_load_options* load;        ///< For every variant. A variant's own macros and parameters win.
    const spvmix_link_options* link;        ///< It may set only `set_per_group`, `no_demote` and `fixed_image_formats`.
    const spvmix_target_options* target;
    const char* host_layout_file;  ///< Every variant must fit it, unless a manifest names another.
    spvmix_progress_callback progress;
    void* context;                ///< For `progress`.
    spvmix_bool store_fragments;  ///< Also stores the fragments that the SDSL variants are linked from.
    spvmix_bool force;            ///< Compiles even what is up to date.
    uint32_t shard_index;         ///< Builds one of `shard_count` disjoint parts, counted from 0.
    uint32_t shard_count;         ///< 0 is 1.
} spvmix_build_options;

/// Compiles what is out of date, and replaces `output` whole or not at all. A build that is cancelled gives
/// SPVMIX_BAD_INPUT.
SPVMIX_API spvmix_status spvmix_pack_build(const spvmix_build_options* options, spvmix_pack** pack,
                                           spvmix_diagnostics** diagnostics);
