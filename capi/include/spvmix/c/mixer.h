// Links compositions.
#pragma once

#include <spvmix/c/composition.h>
#include <spvmix/c/host_layout.h>
#include <spvmix/c/program.h>

/// A linker with its source of compiled mixins. `spvmix_library_create_mixer` and `spvmix_pack_create_mixer` make one
/// too.
typedef struct spvmix_mixer spvmix_mixer;

/// How to link.
typedef struct spvmix_link_options {
    size_t struct_size;
    /// If not null, bindings and vertex locations that survive from this earlier link keep their numbers.
    const spvmix_program* previous;
    /// Gives each resource group (`PerView`, `PerDraw`, ...) a descriptor set of its own, instead of set 0.
    spvmix_bool set_per_group;
    /// Gives a program that has only `PSMain` a vertex stage, which feeds it from the attributes.
    spvmix_bool supply_vertex_stage;
    /// For a device without `shaderDemoteToHelperInvocation`: `discard` and `clip` always end the pixel at once, which
    /// leaves the derivatives of its neighbours undefined from there on.
    spvmix_bool no_demote;
    /// For a device that cannot read or write an image without a format: each
    /// `RWTexture` and `RWBuffer` that has no format gets that of its element type, such as `rgba32f` for `float4`.
    spvmix_bool fixed_image_formats;
    /// If not null, where the host wants parameters. A program that does not fit is an error.
    const spvmix_host_layout* host_layout;
    /// If not 0, `1 << stage`: links just that stage of a plain HLSL file, with the locations and bindings that it has
    /// among the others. For one stage of mixins, translate with `split_stages`.
    uint32_t only_stage;
    /// Notes what `spvmix_program_sources` gives.
    spvmix_bool list_sources;
    /// For a device without `VK_KHR_shader_non_semantic_info`: of the mixins' debug information, the module gets only
    /// the source text and `OpLine`.
    spvmix_bool debug_lines_only;
    uint32_t reserved;
} spvmix_link_options;

/// A mixer that links from a pack file, or from a folder that `spvmix compile --all` wrote.
SPVMIX_API spvmix_status spvmix_mixer_open(const char* path, spvmix_mixer** mixer, spvmix_diagnostics** diagnostics);

/// Frees it. The programs that it linked stay usable.
SPVMIX_API void spvmix_mixer_destroy(spvmix_mixer* mixer);

/// One SPIR-V 1.4 module for Vulkan 1.2. The same input always gives the same bytes.
SPVMIX_API spvmix_status spvmix_mixer_link(const spvmix_mixer* mixer, const spvmix_composition* composition,
                                           const spvmix_link_options* options, spvmix_program** program,
                                           spvmix_diagnostics** diagnostics);

/// The stages that it has entry points for, as bits. This compiles it, but does not link it.
SPVMIX_API spvmix_status spvmix_mixer_stages(const spvmix_mixer* mixer, const spvmix_composition* composition,
                                             uint32_t* stages, spvmix_diagnostics** diagnostics);

/// Why the program is what it is: its nodes, mixin order, override chains, streams and parameters.
SPVMIX_API spvmix_status spvmix_mixer_explain(const spvmix_mixer* mixer, const spvmix_composition* composition,
                                              char** text, spvmix_diagnostics** diagnostics);
