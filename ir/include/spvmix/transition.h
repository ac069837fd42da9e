// How one program's interface differs from another's: what a host must do to swap one for the other.
#pragma once

#include <spvmix/reflection.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace spvmix {

/// Texel buffers count as textures, and as images if writable.
enum class BindingKind : uint8_t {
    UniformBlock,
    StorageBuffer,
    Texture,
    Image,
    Sampler,
    AccelerationStructure,
    PushConstant
};

/// "uniform block", "storage buffer", ...
std::string_view nameOf(BindingKind kind);

/// What a module expects its host to bind, whichever compiler made it. Types are text, spelled as in HLSL with every
/// offset and stride, so two are interchangeable exactly when their texts are equal.
struct ShaderInterface {
    /// A member of a block.
    struct Member {
        std::string name;
        uint32_t offset = 0;
        std::string type;

        bool operator==(const Member&) const = default;
    };

    /// A descriptor, or one member of the push constants.
    struct Binding {
        BindingKind kind = BindingKind::UniformBlock;
        std::string name;
        uint32_t set = 0;
        uint32_t slot = 0;            ///< The binding number; for a push constant, its offset.
        std::string type;             ///< For a block, only the dimensions of an array of them.
        uint32_t size = 0;            ///< Of a block, without any array of run-time length.
        std::vector<Member> members;  ///< Of a block.
    };

    std::vector<std::string> stages;  ///< Named as by `nameOf(Stage)`, or such as "closest_hit".
    /// One that stands here several times, as each stage lists it, counts once.
    std::vector<Binding> bindings;
};

/// Bindings and members are named by their keys.
ShaderInterface interfaceOf(const Reflection& reflection);

/// What became of a binding or member.
enum class Change : uint8_t {
    Kept,
    Added,
    Removed,
    Renamed,  ///< The same kind, slot and layout under a new name.
    Resized,  ///< A block whose size differs.
    Retyped,  ///< Any other difference in type, layout or slot.
};

/// "kept", "added", ...
std::string_view nameOf(Change change);

/// A member of a block that was added, removed or retyped. One that only moved counts as retyped.
struct MemberChange {
    std::string name;
    Change change = Change::Retyped;
    std::optional<ShaderInterface::Member> before;
    std::optional<ShaderInterface::Member> after;
};

/// One binding of either interface. `before` or `after` is empty if it was added or removed.
struct BindingChange {
    BindingKind kind = BindingKind::UniformBlock;
    Change change = Change::Kept;
    std::string name;     ///< A name that repeats is numbered from its second use: "Map#2".
    std::string oldName;  ///< The same, unless renamed.
    std::optional<ShaderInterface::Binding> before;
    std::optional<ShaderInterface::Binding> after;
    std::vector<MemberChange> members;
};

/// Every difference between two interfaces. A plain value.
struct Transition {
    /// Every binding of either interface, by kind.
    std::vector<BindingChange> bindings;
    /// A stage that repeats is numbered from its second use: "closest_hit#2".
    std::vector<std::string> stagesAdded;
    std::vector<std::string> stagesRemoved;
    /// The names that a host may have used and that no longer mean what they did, each with the reason.
    std::map<std::string, std::string> staleNames;
    /// One line; empty if nothing changed.
    std::string summary;
};

/// Finds what changes when `after` takes the place of `before`.
Transition compare(const ShaderInterface& before, const ShaderInterface& after);
/// Compares two of our own programs, through `interfaceOf`.
Transition compare(const Reflection& before, const Reflection& after);

/// A line for each change, with the members that changed below it.
std::string toText(const Transition& transition);
/// Writes a transition as `spvmix diff --json` prints it.
std::string toJson(const Transition& transition);

}  // namespace spvmix
