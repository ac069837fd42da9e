// Values and resources, set by key: those of one live program, or of a scope that serves many.
#pragma once

#include <spvmix/c/vulkan/resources.h>

/// The values of a live program or a scope, which owns them. Each starts at its default, or zero.
typedef struct spvmix_parameters spvmix_parameters;

/// A key that has been looked up. It stays valid for the life of its parameters, whatever is swapped in.
typedef uint64_t spvmix_parameter_handle;

/// A scalar, a vector, a matrix, or the first elements of an array of those. This structure never grows.
typedef struct spvmix_value {
    const void* data;      ///< Packed scalars, matrices row by row. A bool is a `spvmix_bool`.
    size_t element_count;  ///< 0 unless it is an array.
    spvmix_scalar scalar;  ///< A 16-bit parameter is given as a 32-bit one.
    uint32_t rows;         ///< For each of these two, 0 means 1.
    uint32_t columns;
} spvmix_value;

/// Looks a key up, which may go on into arrays and structs: "Sun.Lights[1].Colour". The program need not have it yet.
/// After a failure it gives a handle that every function refuses.
SPVMIX_API spvmix_parameter_handle spvmix_parameters_find(spvmix_parameters* parameters, const char* key);

/// Copies the value. A type that does not fit is an error, and a key that the program lacks gets one warning.
SPVMIX_API spvmix_status spvmix_parameters_set_value(spvmix_parameters* parameters, spvmix_parameter_handle handle,
                                                     const spvmix_value* value, spvmix_diagnostics** diagnostics);

/// `element` is the index in an array of resources.
SPVMIX_API spvmix_status spvmix_parameters_set_texture(spvmix_parameters* parameters, spvmix_parameter_handle handle,
                                                       const spvmix_texture* texture, uint32_t element,
                                                       spvmix_diagnostics** diagnostics);

/// A buffer can also be set for the name of a `cbuffer`, and then stands for all its members.
SPVMIX_API spvmix_status spvmix_parameters_set_buffer(spvmix_parameters* parameters, spvmix_parameter_handle handle,
                                                      const spvmix_buffer* buffer, uint32_t element,
                                                      spvmix_diagnostics** diagnostics);

/// Every field of `sampler` counts, with Direct3D 11's numbers.
SPVMIX_API spvmix_status spvmix_parameters_set_sampler(spvmix_parameters* parameters, spvmix_parameter_handle handle,
                                                       const spvmix_sampler_state* sampler, uint32_t element,
                                                       spvmix_diagnostics** diagnostics);

/// Reads `text` as the key's type: `0.5`, `true`, `(1, 0, 0)`, `#FF8000FF` or `(Radius=2, Colour=(1, 1, 1))`.
SPVMIX_API spvmix_status spvmix_parameters_set_text(spvmix_parameters* parameters, const char* key, const char* text,
                                                    spvmix_diagnostics** diagnostics);

/// Parameters that are set once and serve every program, such as those of a view. See `spvmix_frame_use_scope`.
typedef struct spvmix_parameter_scope spvmix_parameter_scope;

/// For the `cbuffer` and `rgroup` of this name, which must have a descriptor set to themselves or be the push
/// constants.
SPVMIX_API spvmix_status spvmix_parameter_scope_create(const spvmix_device* device, const char* group,
                                                       spvmix_parameter_scope** scope,
                                                       spvmix_diagnostics** diagnostics);

/// For a whole descriptor set, whatever groups it holds.
SPVMIX_API spvmix_status spvmix_parameter_scope_create_for_set(const spvmix_device* device, uint32_t set,
                                                               spvmix_parameter_scope** scope,
                                                               spvmix_diagnostics** diagnostics);

/// Frees the handle.
SPVMIX_API void spvmix_parameter_scope_destroy(spvmix_parameter_scope* scope);

/// The scope owns the result.
SPVMIX_API spvmix_parameters* spvmix_parameter_scope_parameters(spvmix_parameter_scope* scope);
