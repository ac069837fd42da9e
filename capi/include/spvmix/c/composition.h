// What to link: a tree of mixins, slots and macros.
#pragma once

#include <spvmix/c/base.h>

/// One node of a program, with the nodes that fill its slots.
typedef struct spvmix_composition spvmix_composition;

/// A macro, or one define of a variant's key. This structure never grows.
typedef struct spvmix_macro {
    const char* name;
    const char* value;  ///< Null is "1".
} spvmix_macro;

/// A composition of one mixin, `Name` or `Name<arguments>`, or an empty one if `mixin` is null.
SPVMIX_API spvmix_status spvmix_composition_create(const char* mixin, spvmix_composition** composition,
                                                   spvmix_diagnostics** diagnostics);

/// Reads a composition file's text. `file_name` is for diagnostics, and may be null.
SPVMIX_API spvmix_status spvmix_composition_parse(const char* json, const char* file_name,
                                                  spvmix_composition** composition, spvmix_diagnostics** diagnostics);

/// A copy that can be changed on its own.
SPVMIX_API spvmix_status spvmix_composition_clone(const spvmix_composition* original, spvmix_composition** composition,
                                                  spvmix_diagnostics** diagnostics);

/// Frees it.
SPVMIX_API void spvmix_composition_destroy(spvmix_composition* composition);

/// Appends `Name` or `Name<arguments>` to the mixins.
SPVMIX_API spvmix_status spvmix_composition_mix(spvmix_composition* composition, const char* mixin,
                                                spvmix_diagnostics** diagnostics);

/// Fills a slot with a copy of `content`, replacing what it held.
SPVMIX_API spvmix_status spvmix_composition_compose(spvmix_composition* composition, const char* slot,
                                                    const spvmix_composition* content,
                                                    spvmix_diagnostics** diagnostics);

/// Adds a copy of `element` to a slot array.
SPVMIX_API spvmix_status spvmix_composition_append(spvmix_composition* composition, const char* slot,
                                                   const spvmix_composition* element, spvmix_diagnostics** diagnostics);

/// Defines a macro for this node and those below it. A null `value` is "1".
SPVMIX_API spvmix_status spvmix_composition_define(spvmix_composition* composition, const char* macro,
                                                   const char* value, spvmix_diagnostics** diagnostics);

/// Makes a macro undefined for this node and those below it, even if it is predefined.
SPVMIX_API spvmix_status spvmix_composition_undefine(spvmix_composition* composition, const char* macro,
                                                     spvmix_diagnostics** diagnostics);

/// The text of a composition file.
SPVMIX_API spvmix_status spvmix_composition_to_json(const spvmix_composition* composition, char** json,
                                                    spvmix_diagnostics** diagnostics);
