// Reads the packs that `spvmix build` makes: finished variants, and fragments to link new ones from.
#pragma once

#include <spvmix/c/mixer.h>

/// A memory-mapped pack. It never changes.
typedef struct spvmix_pack spvmix_pack;

/// One stage of one variant. It keeps what it points to alive. Functions take its pointer as it came, never a copy.
typedef struct spvmix_variant {
    const char* shader;
    const char* key;  ///< Its defines, sorted by name: "A=1 B=0".
    spvmix_stage stage;
    const void* code;  ///< SPIR-V, which may hold other stages too, or a target's text. 4-aligned; a zero follows it.
    size_t code_size;  ///< In bytes.
    const char* target_bindings;  ///< JSON, for a target that numbers bindings its own way.
} spvmix_variant;

/// Checks the whole file, and refuses one that is damaged, cut off or of another version.
SPVMIX_API spvmix_status spvmix_pack_open(const char* path, spvmix_pack** pack, spvmix_diagnostics** diagnostics);

/// The same for a copy of a pack in memory. `name` is for diagnostics, and may be null.
SPVMIX_API spvmix_status spvmix_pack_from_bytes(const void* bytes, size_t size, const char* name, spvmix_pack** pack,
                                                spvmix_diagnostics** diagnostics);

/// The same without a copy. The bytes must start at a multiple of 4, and must not change until the pack and all made
/// from it are destroyed. `release`, which may be null, is called then.
SPVMIX_API spvmix_status spvmix_pack_from_memory(const void* bytes, size_t size, const char* name,
                                                 spvmix_release release, void* context, spvmix_pack** pack,
                                                 spvmix_diagnostics** diagnostics);

/// Gives up the handle. Mixers and variants made from it stay usable.
SPVMIX_API void spvmix_pack_destroy(spvmix_pack* pack);

/// The language of its code, such as "spirv" or "hlsl". The pack owns the string.
SPVMIX_API const char* spvmix_pack_target(const spvmix_pack* pack);

/// A surface's passes, properties, keywords and fallback, as `spvmix pack describe` prints them, or SPVMIX_NOT_FOUND
/// without diagnostics. The variants of a pass have the shader name "SURFACE.SELECTOR".
SPVMIX_API spvmix_status spvmix_pack_describe(const spvmix_pack* pack, const char* surface, char** json,
                                              spvmix_diagnostics** diagnostics);

/// A mixer that links new compositions from the pack's fragments.
SPVMIX_API spvmix_status spvmix_pack_create_mixer(const spvmix_pack* pack, spvmix_mixer** mixer,
                                                  spvmix_diagnostics** diagnostics);

/// The variant with these defines, in any order, or SPVMIX_NOT_FOUND without diagnostics.
SPVMIX_API spvmix_status spvmix_pack_find(const spvmix_pack* pack, const char* shader, spvmix_stage stage,
                                          const spvmix_macro* defines, size_t define_count, spvmix_variant** variant,
                                          spvmix_diagnostics** diagnostics);

/// How many variants there are, counting each stage.
SPVMIX_API size_t spvmix_pack_variant_count(const spvmix_pack* pack);

/// The variant at `index`, in the order of shader, stage and key, or SPVMIX_NOT_FOUND past the last.
SPVMIX_API spvmix_status spvmix_pack_variant(const spvmix_pack* pack, size_t index, spvmix_variant** variant,
                                             spvmix_diagnostics** diagnostics);

/// Frees it.
SPVMIX_API void spvmix_variant_destroy(spvmix_variant* variant);

/// The variant as a program, for its reflection. It has no words unless the code is SPIR-V.
SPVMIX_API spvmix_status spvmix_variant_create_program(const spvmix_variant* variant, spvmix_program** program,
                                                       spvmix_diagnostics** diagnostics);
