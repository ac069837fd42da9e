// How one program's interface differs from another's: what a host must do to swap one for the other.
#pragma once

#include <spvmix/c/program.h>

/// Texel buffers count as textures, and as images if writable.
typedef uint32_t spvmix_binding_kind;
enum {
    SPVMIX_BINDING_UNIFORM_BLOCK = 0,
    SPVMIX_BINDING_STORAGE_BUFFER = 1,
    SPVMIX_BINDING_TEXTURE = 2,
    SPVMIX_BINDING_IMAGE = 3,
    SPVMIX_BINDING_SAMPLER = 4,
    SPVMIX_BINDING_ACCELERATION_STRUCTURE = 5,
    SPVMIX_BINDING_PUSH_CONSTANT = 6,
};

/// What became of a binding or a member.
typedef uint32_t spvmix_change;
enum {
    SPVMIX_CHANGE_KEPT = 0,
    SPVMIX_CHANGE_ADDED = 1,
    SPVMIX_CHANGE_REMOVED = 2,
    SPVMIX_CHANGE_RENAMED = 3,  ///< The same kind, slot and layout under a new name.
    SPVMIX_CHANGE_RESIZED = 4,  ///< A block whose size differs.
    SPVMIX_CHANGE_RETYPED = 5,  ///< Any other difference in type, layout or slot.
};

/// A member of a block. Two types are interchangeable exactly when their texts are equal.
typedef struct spvmix_binding_member {
    const char* name;
    const char* type;
    uint32_t offset;
} spvmix_binding_member;

/// A descriptor, or one member of the push constants.
typedef struct spvmix_binding {
    const char* name;
    const char* type;  ///< For a block, only the dimensions of an array of them.
    spvmix_binding_kind kind;
    uint32_t set;
    uint32_t slot;  ///< The binding number; for a push constant, its offset.
    uint32_t size;  ///< Of a block, without any array of run-time length.
    const spvmix_binding_member* const* members;
    size_t member_count;
} spvmix_binding;

/// A member of a block that was added, removed or retyped. One that only moved counts as retyped.
typedef struct spvmix_member_change {
    const char* name;
    spvmix_change change;
    const spvmix_binding_member* before;  ///< Null if added.
    const spvmix_binding_member* after;   ///< Null if removed.
} spvmix_member_change;

/// One binding of either program.
typedef struct spvmix_binding_change {
    const char* name;      ///< A name that repeats is numbered from its second use: "Map#2".
    const char* old_name;  ///< The same, unless renamed.
    spvmix_binding_kind kind;
    spvmix_change change;
    const spvmix_binding* before;  ///< Null if added.
    const spvmix_binding* after;   ///< Null if removed.
    const spvmix_member_change* const* members;
    size_t member_count;
} spvmix_binding_change;

/// A name that a host may have used and that no longer means what it did.
typedef struct spvmix_stale_name {
    const char* name;
    const char* reason;
} spvmix_stale_name;

/// The difference between two interfaces. It owns everything that it points to.
typedef struct spvmix_transition {
    const spvmix_binding_change* const* bindings;  ///< By kind.
    size_t binding_count;
    const char* const* stages_added;
    size_t stage_added_count;
    const char* const* stages_removed;
    size_t stage_removed_count;
    const spvmix_stale_name* const* stale_names;
    size_t stale_name_count;
    const char* summary;  ///< One line; empty if nothing changed.
    const char* text;     ///< As `spvmix diff` prints it.
    const char* json;     ///< As `spvmix diff --json` prints it.
} spvmix_transition;

/// Compares two programs. Bindings and members are named by their keys.
SPVMIX_API spvmix_status spvmix_transition_create(const spvmix_program* before, const spvmix_program* after,
                                                  spvmix_transition** transition, spvmix_diagnostics** diagnostics);

/// Frees it.
SPVMIX_API void spvmix_transition_destroy(spvmix_transition* transition);
