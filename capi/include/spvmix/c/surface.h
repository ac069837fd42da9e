// What a material editor shows of a surface. Not in libspvmix_lite.
#pragma once

#include <spvmix/c/library.h>

/// Who sets a property.
typedef uint32_t spvmix_scope;
enum {
    SPVMIX_SCOPE_MATERIAL = 0,  ///< The artist.
    SPVMIX_SCOPE_HIDDEN = 1,    ///< The material holds it, but an editor does not show it.
    SPVMIX_SCOPE_GLOBAL = 2,    ///< The engine, for all materials.
};

/// A uniform or resource of a block.
typedef struct spvmix_property {
    const char* key;
    const char* display_name;
    const char* type;  ///< As HLSL spells it.
    spvmix_scope scope;
    spvmix_bool is_resource;
    spvmix_bool is_colour;
    const double* default_values;  ///< Every scalar in source order.
    size_t default_value_count;
    const spvmix_attribute* const* attributes;
    size_t attribute_count;
} spvmix_property;

/// A macro that blocks are compiled with, in one variant for each value.
typedef struct spvmix_keyword {
    const char* name;
    const char* const* values;  ///< The first is the default. With none, it is undefined or 1.
    size_t value_count;
} spvmix_keyword;

/// A surface with all its templates. It owns everything that it points to.
typedef struct spvmix_surface {
    const char* name;
    const spvmix_pass* const* passes;  ///< To link one, load the surface with the pass "TEMPLATE_NAME.NAME".
    size_t pass_count;
    const spvmix_property* const* properties;  ///< Of all passes, each key once.
    size_t property_count;
    const spvmix_keyword* const* keywords;
    size_t keyword_count;
    const char* fallback;  ///< The shader to use where this one cannot run, or empty.
} spvmix_surface;

/// Describes a surface, given by its name or its file. It compiles the blocks.
SPVMIX_API spvmix_status spvmix_library_describe(spvmix_library* library, const char* input,
                                                 const spvmix_load_options* options, spvmix_surface** surface,
                                                 spvmix_diagnostics** diagnostics);

/// Frees it.
SPVMIX_API void spvmix_surface_destroy(spvmix_surface* surface);
