// What a link gives.
#pragma once

#include <spvmix/c/reflection.h>

/// A module with its reflection. It never changes.
typedef struct spvmix_program spvmix_program;

/// A shader or an included file that a program was made from.
typedef struct spvmix_source {
    const char* shader;  ///< Empty for an included file.
    const char* file;
    uint64_t hash;  ///< Of the file's text, as `spvmix_library_source_hash` gives it. 0 for stored fragments.
} spvmix_source;

/// Frees it, with its words and its reflection.
SPVMIX_API void spvmix_program_destroy(spvmix_program* program);

/// SPIR-V, with an entry point for each stage. The program owns it.
SPVMIX_API const uint32_t* spvmix_program_words(const spvmix_program* program);

/// How many 32-bit words there are.
SPVMIX_API size_t spvmix_program_word_count(const spvmix_program* program);

/// What a host must know to use the module. The program owns it. The first call makes it, and gives null if memory runs
/// out.
SPVMIX_API const spvmix_reflection* spvmix_program_reflection(const spvmix_program* program);

/// All that a link with `list_sources` depended on, sorted by file and shader. The program owns the list. The first
/// call makes it, and gives null if memory runs out.
SPVMIX_API const spvmix_source* const* spvmix_program_sources(const spvmix_program* program);

/// How many of those there are.
SPVMIX_API size_t spvmix_program_source_count(const spvmix_program* program);

/// The reflection as `spvmix link --reflect` writes it.
SPVMIX_API spvmix_status spvmix_program_reflection_json(const spvmix_program* program, char** json,
                                                        spvmix_diagnostics** diagnostics);
