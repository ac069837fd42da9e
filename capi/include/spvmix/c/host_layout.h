// Where the host wants parameters: which group is which descriptor set, what a shared buffer or set holds, and which
// group is push constants.
#pragma once

#include <spvmix/c/base.h>

/// A layout, for the `host_layout` of `spvmix_link_options`.
typedef struct spvmix_host_layout spvmix_host_layout;

/// Reads a layout file's text. `file_name` is for diagnostics, and may be null.
SPVMIX_API spvmix_status spvmix_host_layout_parse(const char* json, const char* file_name, spvmix_host_layout** layout,
                                                  spvmix_diagnostics** diagnostics);

/// Frees it.
SPVMIX_API void spvmix_host_layout_destroy(spvmix_host_layout* layout);
