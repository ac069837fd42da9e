// Finds the selection of a composition with choices that is a given material.
#pragma once

#include <spvmix/choices.h>

#include <unordered_map>
#include <unordered_set>

#include "support/hash.h"

namespace spvmix::mixer {

/// A composition with choices, indexed for matching. It points into the composition.
class Pattern {
public:
    Pattern(const Composition& named, std::span<const Selector> selectors);

    /// The value of each selector, or an error that names what the material has and the pattern lacks.
    Result<std::vector<uint32_t>> match(const Composition& material) const;

    struct Part;

    /// A mixin or a choice.
    struct Item {
        const Composition::Mixin* mixin = nullptr;
        uint32_t selector = 0;
        std::vector<Part> alternatives;
        std::unordered_map<ir::Hash, std::vector<uint32_t>> byFirstMixin;
        std::vector<uint32_t> others;  // The alternatives that start with no mixin, or with a choice.
    };

    struct Slot {
        std::string_view name;
        std::vector<Part> elements;
    };

    /// A node or an alternative.
    struct Part {
        std::vector<Item> items;
        std::vector<Slot> slots;
        std::span<const Composition::Macro> macros;
    };

private:
    Part root_;
    size_t selectorCount_;
    std::unordered_set<ir::Hash> mixins_;
};

}  // namespace spvmix::mixer
