// Finds shaders by name, and compiles each once. Not in libspvmix_lite.
#pragma once

#include <spvmix/c/effect_parameters.h>
#include <spvmix/c/mixer.h>

/// Sources, and what has been compiled of them. Every function but `_destroy` may be called from any thread at any
/// time.
typedef struct spvmix_library spvmix_library;

/// Where a `spvmix_source_callback` leaves its answer. It lasts as long as that call.
typedef struct spvmix_source_reply spvmix_source_reply;

/// Asked for one of the host's files: "NAME.sdsl" for a shader, "NAME.sdfx" for an effect, or an include's path. To
/// leave `reply` alone means that there is no such file. Several threads may call it at once. It may call only the two
/// functions below.
typedef void (*spvmix_source_callback)(void* context, const char* file_name, spvmix_source_reply* reply);

/// Answers with a copy of the file's bytes.
SPVMIX_API spvmix_status spvmix_source_reply_set(spvmix_source_reply* reply, const void* bytes, size_t size);

/// Answers that the file cannot be read. `reason` goes into the error of each call that needs the file.
SPVMIX_API spvmix_status spvmix_source_reply_fail(spvmix_source_reply* reply, const char* reason);

/// How a library finds and compiles shaders.
typedef struct spvmix_library_options {
    size_t struct_size;
    const char* const* search_paths;  ///< Searched in order, each with its subfolders. The first hit wins.
    size_t search_path_count;
    const char* const* confined_to;  ///< If there are any, no source outside these folders is read.
    size_t confined_to_count;
    const char* cache_folder;  ///< If not null, compiled mixins are kept there. Processes may share it.
    uint32_t cache_limit_mib;  ///< 0 is 256.
    uint32_t threads;          ///< How many compile one composition, the caller included. 0 is one for each core.
    spvmix_layout layout;
    spvmix_bool debug_info;              ///< Puts source text and line numbers into modules.
    const char* const* include_folders;  ///< Searched for includes only, before the others and without subfolders.
    size_t include_folder_count;
    /// If not null, it is asked for each file before the folders are searched, and then again only by a refresh.
    spvmix_source_callback read_source;
    void* context;           ///< For `read_source` and `release`.
    spvmix_release release;  ///< It may be null. Mixers and watchers keep the context too.
} spvmix_library_options;

/// How an input becomes a composition.
typedef struct spvmix_load_options {
    size_t struct_size;
    const spvmix_effect_parameters* parameters;  ///< What effects read. It may be null.
    const spvmix_macro* macros;                  ///< Files are read with these, and they override the root's.
    size_t macro_count;
    const char* const* hlsl_entries;  ///< The entry points of a plain HLSL file: "vs=NAME", "ps=NAME" or "cs=NAME".
    size_t hlsl_entry_count;
    const uint32_t* hlsl_shifts;   ///< Four numbers: the bindings of t0, s0, b0 and u0. Null is 0, 128, 256 and 384.
    const char* pass;              ///< Which pass of a surface: `Name` or `Template.Name`. Null is the first.
    uint32_t hlsl_version;         ///< 2016, 2017, 2018 or 2021, or 2029 for 202x. 0 is 2018. It holds for mixins too.
    spvmix_bool hlsl_16bit_types;  ///< `half` and the `min16` types have 16 bits, in mixins too.
    spvmix_bool hlsl_row_major;    ///< A matrix is row-major unless the source says otherwise, in mixins too.
    spvmix_bool hlsl_like_dxc;  ///< The input is plain HLSL whatever its extension, with only the entry points given.
    const char* hlsl_profile;   ///< Such as "ps_6_6" or "lib_6_3", or null. It sets DXC's macros.
    /// Three numbers for each: the class, as the letter 't', 's', 'b' or 'u'; the space; and the shift there.
    const uint32_t* hlsl_space_shifts;
    size_t hlsl_space_shift_count;
    /// Five numbers for each register: its class, number and space, and then its binding and set.
    const uint32_t* hlsl_registers;
    size_t hlsl_register_count;
    const uint32_t* hlsl_globals;         ///< The binding and set of `$Globals`, or null.
    const uint32_t* hlsl_resource_heap;   ///< Those of `ResourceDescriptorHeap`.
    const uint32_t* hlsl_sampler_heap;    ///< Those of `SamplerDescriptorHeap`.
    const uint32_t* hlsl_counter_heap;    ///< Those of the counters of the resource heap.
    uint32_t hlsl_default_set;            ///< The set of a resource that names none.
    spvmix_bool hlsl_shift_unregistered;  ///< The shifts also apply to resources without a register.
} spvmix_load_options;

/// A library. Nothing is compiled until a link needs it.
SPVMIX_API spvmix_status spvmix_library_create(const spvmix_library_options* options, spvmix_library** library,
                                               spvmix_diagnostics** diagnostics);

/// Gives up the handle. Mixers made from it go on working.
SPVMIX_API void spvmix_library_destroy(spvmix_library* library);

/// A mixer that links from the library, and sees its later edits.
SPVMIX_API spvmix_status spvmix_library_create_mixer(const spvmix_library* library, spvmix_mixer** mixer,
                                                     spvmix_diagnostics** diagnostics);

/// Adds or replaces a file held in memory, such as "Sun.sdsl". It is searched before the folders.
SPVMIX_API spvmix_status spvmix_library_set_source(spvmix_library* library, const char* file_name, const void* bytes,
                                                   size_t size, spvmix_diagnostics** diagnostics);

/// Forgets a file held in memory, if there is one of that name.
SPVMIX_API spvmix_status spvmix_library_remove_source(spvmix_library* library, const char* file_name,
                                                      spvmix_diagnostics** diagnostics);

/// Looks again at the file or folder at `path`, or at all of them if it is null. It may be a name that `read_source`
/// was asked for. `changed`, which may be null, is told whether a link or a load could now end differently.
SPVMIX_API spvmix_status spvmix_library_refresh(spvmix_library* library, const char* path, spvmix_bool* changed,
                                                spvmix_diagnostics** diagnostics);

/// A hash of a file's text as the library has it, to compare with a `spvmix_source`. 0 if there is no such file.
SPVMIX_API uint64_t spvmix_library_source_hash(const spvmix_library* library, const char* file);

/// The composition that `input` stands for: a shader, effect or surface name, a source file, or a composition file.
/// From then on a source file is searched first, and its folder next.
SPVMIX_API spvmix_status spvmix_library_load(spvmix_library* library, const char* input,
                                             const spvmix_load_options* options, spvmix_composition** composition,
                                             spvmix_diagnostics** diagnostics);

/// A copy of `original`, with each effect that it names replaced by what the effect mixes in.
SPVMIX_API spvmix_status spvmix_library_expand_effects(const spvmix_library* library,
                                                       const spvmix_composition* original,
                                                       const spvmix_load_options* options,
                                                       spvmix_composition** composition,
                                                       spvmix_diagnostics** diagnostics);

/// Compiles everything in a source file without linking. The options' effect parameters play no part.
SPVMIX_API spvmix_status spvmix_library_check(const spvmix_library* library, const char* file,
                                              const spvmix_load_options* options, spvmix_diagnostics** diagnostics);
