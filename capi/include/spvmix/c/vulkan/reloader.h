// Keeps live programs up to date with their sources. The library without the compiler lacks these functions.
#pragma once

#include <spvmix/c/library.h>
#include <spvmix/c/vulkan/pipeline.h>

/// Relinks live programs on a thread of its own. Any thread may add to it, but only the one that uses the programs may
/// update it or wait for it.
typedef struct spvmix_reloader spvmix_reloader;

/// What a live program is made from. Set one of `input` and `composition`.
typedef struct spvmix_program_source {
    size_t struct_size;
    const char* input;  ///< A shader, effect or surface name, a source file or a composition file.
    const spvmix_composition* composition;
    const spvmix_load_options* load_options;
    const spvmix_host_layout* host_layout;  ///< These three are as in `spvmix_link_options`.
    spvmix_bool set_per_group;
    spvmix_bool supply_vertex_stage;
} spvmix_program_source;

/// Unless it `watches_files`, only `spvmix_reloader_reload` and `spvmix_reloader_change` start a link.
SPVMIX_API spvmix_status spvmix_reloader_create(const spvmix_device* device, spvmix_library* library,
                                                spvmix_bool watches_files, spvmix_reloader** reloader,
                                                spvmix_diagnostics** diagnostics);

/// Frees it. Its programs keep their last code.
SPVMIX_API void spvmix_reloader_destroy(spvmix_reloader* reloader);

/// Links and compiles on this thread. The program is kept up to date until it is destroyed.
SPVMIX_API spvmix_status spvmix_reloader_add(spvmix_reloader* reloader, const spvmix_program_source* source,
                                             const spvmix_pipeline_state* state, spvmix_live_program** program,
                                             spvmix_diagnostics** diagnostics);

/// Starts to replace what one of its programs is made from.
SPVMIX_API spvmix_status spvmix_reloader_change(spvmix_reloader* reloader, const spvmix_live_program* program,
                                                const spvmix_program_source* source, spvmix_diagnostics** diagnostics);

/// Starts to link every program again. Call it after `spvmix_library_set_source`.
SPVMIX_API spvmix_status spvmix_reloader_reload(spvmix_reloader* reloader, spvmix_diagnostics** diagnostics);

/// Swaps in whatever is ready, and never waits. Call it between frames. An edit with errors gives SPVMIX_BAD_INPUT, and
/// its programs keep their last good code. `swap_count` may be null.
SPVMIX_API spvmix_status spvmix_reloader_update(spvmix_reloader* reloader, size_t* swap_count,
                                                spvmix_diagnostics** diagnostics);

/// For tools and tests: waits until an update has something to report, and says whether it has.
SPVMIX_API spvmix_bool spvmix_reloader_wait(spvmix_reloader* reloader, uint32_t milliseconds);
