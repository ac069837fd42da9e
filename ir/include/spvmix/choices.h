// Compositions that leave some of their parts open until a program runs. See docs/families.md.
#pragma once

#include <spvmix/composition.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spvmix {

/// Stands among a node's mixins for one of several alternatives, which a selector picks by its index.
///
/// The mixins of the picked alternative take the choice's place, and its slots and macros replace the node's of the
/// same names. A node that has a choice and ends up with no mixins is left out: its slot is not filled, or its array
/// is one element shorter.
struct Choice {
    std::vector<Composition> alternatives;
    /// The selector's key, which choices may share. By default it is "Choice" and the node's path.
    std::string key;
    /// Where the selector comes from: empty for a uniform, `kFromConstant` for a specialisation constant, or else the
    /// name of a `uint` stream of the root, or of a method `uint Name()` or `uint Name(uint number)`.
    std::string from;

    static constexpr std::string_view kFromConstant = "constant";
};

/// Makes a node of just this choice. Append its mixin to another node's to choose among those.
Composition oneOf(Choice choice);

/// A number that picks an alternative.
struct Selector {
    std::string key;
    std::string from;     ///< As in `Choice`.
    uint32_t count = 0;   ///< Of the alternatives.
    uint32_t number = 0;  ///< Among the selectors with the same `from`: the argument of their method.
};

/// What one selector is set to.
struct SelectorValue {
    std::string_view key;
    uint32_t value = 0;
};

/// A key that a family's program spells differently, because an array has elements that the material leaves out.
struct KeyMapping {
    std::string own;
    std::string_view inFamily;
};

/// What makes a family's program draw one material. Cheap to move, and independent of the family that gave it.
struct Selection {
    std::vector<SelectorValue> values;  ///< One for each selector, in the order of `selectorsOf`.
    std::vector<KeyMapping> keys;
    std::shared_ptr<const void> storage;  ///< Owns the texts that the views point to.
};

/// Writes a selection as `spvmix select` does.
std::string toJson(const Selection& selection);

/// Whether any node has a choice.
bool hasChoices(const Composition& composition);

/// Copies a composition, and gives each choice that has no key its default one.
Composition nameChoices(const Composition& composition);

/// The selectors, in the order of their first choices.
std::vector<Selector> selectorsOf(const Composition& composition);

/// The composition, without choices, that these values pick. A selector that is not given is 0, and one that is too
/// large picks the last alternative.
Composition resolveChoices(const Composition& composition, std::span<const SelectorValue> values);

}  // namespace spvmix
