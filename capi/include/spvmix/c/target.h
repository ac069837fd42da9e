// Turns a program into optimised or stripped SPIR-V, GLSL, HLSL or MSL. Not in libspvmix_lite.
#pragma once

#include <spvmix/c/program.h>

/// The language of the result.
typedef uint32_t spvmix_target;
enum {
    SPVMIX_TARGET_SPIRV = 0,
    SPVMIX_TARGET_GLSL = 1,
    SPVMIX_TARGET_ESSL = 2,
    SPVMIX_TARGET_HLSL = 3,
    SPVMIX_TARGET_MSL = 4,
};

/// What to optimise for. Bindings, inputs and outputs stay as they are, used or not.
typedef uint32_t spvmix_optimisation;
enum { SPVMIX_OPTIMISATION_NONE = 0, SPVMIX_OPTIMISATION_SPEED = 1, SPVMIX_OPTIMISATION_SIZE = 2 };

/// How to translate.
typedef struct spvmix_target_options {
    size_t struct_size;
    spvmix_target target;
    spvmix_optimisation optimisation;
    spvmix_bool validate;             ///< Runs the SPIR-V validator on each module that is returned or translated.
    spvmix_bool strip;                ///< Drops names, lines and source text from SPIR-V.
    spvmix_bool split_stages;         ///< One module for each stage. Targets other than SPIR-V always split.
    uint32_t reserved;                ///< Zero.
    spvmix_bool invert_y;             ///< Negates the y of the position that goes to the rasteriser.
    spvmix_bool dx_position_w;        ///< A pixel stage reads the position's w, not its reciprocal.
    spvmix_bool zero_based_instance;  ///< `SV_InstanceID` does not count a draw's base.
    spvmix_bool zero_based_vertex;    ///< Nor does `SV_VertexID`.
    spvmix_bool strict_floats;        ///< SPIR-V only, as are all below. Keeps NaNs, and fuses no operations.
    spvmix_bool hlsl_decorations;     ///< Tells a reflection library the HLSL semantics and types.
    uint32_t spirv_version;  ///< The latest that the device takes, as in a module's header: 0x10300 is 1.3. 0 is 1.4.
    uint32_t extension_count;
    const char* const* extensions;  ///< If there are any, needing another is an error. "KHR" allows all of that kind.
    const char* entry_point_name;   ///< If not null, the name of every entry point.
} spvmix_target_options;

/// A series of numbers that a target counts bindings in.
typedef uint32_t spvmix_slot_class;
enum {
    SPVMIX_SLOT_DESCRIPTOR = 0,        ///< Vulkan: a binding of the set `space`.
    SPVMIX_SLOT_UNIFORM_BUFFER = 1,    ///< A GL uniform-buffer binding, or an HLSL `b` register.
    SPVMIX_SLOT_STORAGE_BUFFER = 2,    ///< A GL shader-storage binding.
    SPVMIX_SLOT_TEXTURE = 3,           ///< A GL texture unit, an HLSL `t` register, or an MSL `[[texture]]`.
    SPVMIX_SLOT_IMAGE = 4,             ///< A GL image unit.
    SPVMIX_SLOT_SAMPLER = 5,           ///< An HLSL `s` register, or an MSL `[[sampler]]`.
    SPVMIX_SLOT_UNORDERED_ACCESS = 6,  ///< An HLSL `u` register.
    SPVMIX_SLOT_BUFFER = 7,            ///< An MSL `[[buffer]]`.
};

/// Where a host binds one constant buffer or resource of the program's reflection.
typedef struct spvmix_target_binding {
    const char* key;          ///< A resource's key, or a constant buffer's name.
    const char* sampler_key;  ///< GLSL and ESSL: the sampler combined with this texture; empty if it is only fetched.
    const char* name;         ///< In the generated text; empty for SPIR-V.
    spvmix_slot_class slot_class;
    uint32_t space;
    uint32_t slot;
    uint32_t count;  ///< The elements of an array. Outside Vulkan each takes a slot.
} spvmix_target_binding;

/// One module or source file.
typedef struct spvmix_target_code {
    uint32_t stages;
    const char* entry_point;  ///< Empty if there are several stages.
    const void* code;         ///< SPIR-V or text. It is 4-aligned, and a zero follows it.
    size_t code_size;         ///< In bytes.
    const spvmix_target_binding* const* bindings;
    size_t binding_count;
} spvmix_target_code;

/// A program's code in pipeline order: one part, or one for each stage. It owns everything that it points to.
typedef struct spvmix_translation {
    const spvmix_target_code* const* parts;
    size_t part_count;
} spvmix_translation;

/// The layout to give a library whose programs are meant for this target.
SPVMIX_API spvmix_layout spvmix_target_layout(spvmix_target target);

/// Translates a program. The same input gives the same bytes.
SPVMIX_API spvmix_status spvmix_translation_create(const spvmix_program* program, const spvmix_target_options* options,
                                                   spvmix_translation** translation, spvmix_diagnostics** diagnostics);

/// Frees it.
SPVMIX_API void spvmix_translation_destroy(spvmix_translation* translation);
