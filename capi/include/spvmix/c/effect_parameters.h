// What an effect reads to decide on a composition. Not in libspvmix_lite.
#pragma once

#include <spvmix/c/composition.h>

/// Values by key. `MaterialKeys.HasNormalMap` and `Material.HasNormalMap` are the same key.
typedef struct spvmix_effect_parameters spvmix_effect_parameters;

/// An empty set.
SPVMIX_API spvmix_status spvmix_effect_parameters_create(spvmix_effect_parameters** parameters,
                                                         spvmix_diagnostics** diagnostics);

/// Reads a JSON object of keys and values. `file_name` is for diagnostics, and may be null.
SPVMIX_API spvmix_status spvmix_effect_parameters_parse(const char* json, const char* file_name,
                                                        spvmix_effect_parameters** parameters,
                                                        spvmix_diagnostics** diagnostics);

/// Frees it.
SPVMIX_API void spvmix_effect_parameters_destroy(spvmix_effect_parameters* parameters);

/// Sets a flag. Each of these functions replaces what the key held.
SPVMIX_API spvmix_status spvmix_effect_parameters_set_bool(spvmix_effect_parameters* parameters, const char* key,
                                                           spvmix_bool value, spvmix_diagnostics** diagnostics);

/// Sets a whole number.
SPVMIX_API spvmix_status spvmix_effect_parameters_set_int(spvmix_effect_parameters* parameters, const char* key,
                                                          int64_t value, spvmix_diagnostics** diagnostics);

/// Sets a real number.
SPVMIX_API spvmix_status spvmix_effect_parameters_set_float(spvmix_effect_parameters* parameters, const char* key,
                                                            double value, spvmix_diagnostics** diagnostics);

/// Sets a string, which can name a shader or an effect.
SPVMIX_API spvmix_status spvmix_effect_parameters_set_string(spvmix_effect_parameters* parameters, const char* key,
                                                             const char* value, spvmix_diagnostics** diagnostics);

/// Sets a composition.
SPVMIX_API spvmix_status spvmix_effect_parameters_set_composition(spvmix_effect_parameters* parameters, const char* key,
                                                                  const spvmix_composition* value,
                                                                  spvmix_diagnostics** diagnostics);

/// Sets a list of compositions, as for a slot array.
SPVMIX_API spvmix_status spvmix_effect_parameters_set_compositions(spvmix_effect_parameters* parameters,
                                                                   const char* key,
                                                                   const spvmix_composition* const* values,
                                                                   size_t count, spvmix_diagnostics** diagnostics);

/// Sets any other value, written as for `--param`: a vector such as `float2(1, 2)`, or JSON for lists and inner sets.
SPVMIX_API spvmix_status spvmix_effect_parameters_set_parsed(spvmix_effect_parameters* parameters, const char* key,
                                                             const char* text, spvmix_diagnostics** diagnostics);
