// One program for many materials. Choices are written in a composition's JSON: see docs/families.md.
#pragma once

#include <spvmix/c/mixer.h>

/// A linked composition with choices, which can say how it draws a material.
typedef struct spvmix_family spvmix_family;

/// What one selector is set to.
typedef struct spvmix_selector_value {
    const char* key;
    uint32_t value;
} spvmix_selector_value;

/// A key that the family's program spells differently than the material's own.
typedef struct spvmix_key_mapping {
    const char* own;
    const char* in_family;
} spvmix_key_mapping;

/// What makes a family's program draw one material. It owns everything that it points to.
typedef struct spvmix_selection {
    const spvmix_selector_value* const* values;
    size_t value_count;
    const spvmix_key_mapping* const* keys;
    size_t key_count;
} spvmix_selection;

/// Links a composition with choices, such as `spvmix family` writes, or a pack has as a description.
SPVMIX_API spvmix_status spvmix_mixer_link_family(const spvmix_mixer* mixer, const spvmix_composition* composition,
                                                  const spvmix_link_options* options, spvmix_family** family,
                                                  spvmix_diagnostics** diagnostics);

/// Makes the family that covers all the materials, and every recombination of their parts. Each material that cannot
/// share a program with the others gets an error. `from` is the source of every selector; null makes them uniforms.
SPVMIX_API spvmix_status spvmix_mixer_make_family(const spvmix_mixer* mixer, const spvmix_composition* const* materials,
                                                  size_t material_count, const char* from,
                                                  const spvmix_link_options* options, spvmix_family** family,
                                                  spvmix_diagnostics** diagnostics);

/// Sorts materials into few families. `family_numbers` has room for a number for each material; they count from 0.
SPVMIX_API spvmix_status spvmix_mixer_sort_into_families(const spvmix_mixer* mixer,
                                                         const spvmix_composition* const* materials,
                                                         size_t material_count, const spvmix_link_options* options,
                                                         uint32_t* family_numbers, spvmix_diagnostics** diagnostics);

/// Frees it. Its programs and selections stay usable.
SPVMIX_API void spvmix_family_destroy(spvmix_family* family);

/// A copy of what was linked, with a key on each choice.
SPVMIX_API spvmix_status spvmix_family_composition(const spvmix_family* family, spvmix_composition** composition,
                                                   spvmix_diagnostics** diagnostics);

/// The program that draws all its materials. With `list_sources`, it lists those of every alternative.
SPVMIX_API spvmix_status spvmix_family_program(const spvmix_family* family, spvmix_program** program,
                                               spvmix_diagnostics** diagnostics);

/// Fails with SPVMIX_BAD_INPUT, and names the part that the family lacks, if it does not cover the material.
SPVMIX_API spvmix_status spvmix_family_select(const spvmix_family* family, const spvmix_composition* material,
                                              spvmix_selection** selection, spvmix_diagnostics** diagnostics);

/// Frees it.
SPVMIX_API void spvmix_selection_destroy(spvmix_selection* selection);
