#include "mixer/family/match.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "mixer/family/merge.h"
#include "mixer/state/codes.h"
#include "support/diagnostics.h"
#include "support/range.h"
#include "support/stack.h"

namespace spvmix::mixer {

namespace {

using Part = Pattern::Part;

ir::Hash hashOfMixin(const Composition::Mixin& mixin) {
    ir::Hash hash = ir::hashBytes(mixin.name);
    for (const std::string& argument : mixin.arguments) hash = ir::combine(hash, ir::hashBytes(argument));
    return hash;
}

struct PatternBuilder {
    std::unordered_set<ir::Hash>& mixins;
    std::unordered_map<std::string_view, uint32_t> selectors;
    ir::StackGuard stack;

    Part build(const Composition& node) {
        if (stack.isLow()) return stack.extend([&] { return build(node); });
        Part part{.macros = node.macros};
        for (const Composition::Mixin& mixin : node.mixins) {
            Pattern::Item& item = part.items.emplace_back(Pattern::Item{&mixin});
            if (!mixin.choice) {
                mixins.insert(hashOfMixin(mixin));
                continue;
            }
            item.selector = selectors[mixin.choice->key];
            for (const Composition& alternative : mixin.choice->alternatives) {
                const bool isKnown = !alternative.mixins.empty() && !alternative.mixins[0].choice;
                (isKnown ? item.byFirstMixin[hashOfMixin(alternative.mixins[0])] : item.others)
                    .push_back(static_cast<uint32_t>(item.alternatives.size()));
                item.alternatives.push_back(build(alternative));
            }
        }
        for (const Composition::Slot& slot : node.slots) {
            part.slots.push_back({slot.name});
            for (const Composition& element : slot.elements) part.slots.back().elements.push_back(build(element));
        }
        return part;
    }
};

/// Sorts by name, and of those with one name keeps the last.
template <class Slot>
void keepLatest(std::vector<const Slot*>& slots) {
    if (slots.size() < 2) return;
    std::reverse(slots.begin(), slots.end());
    std::stable_sort(slots.begin(), slots.end(), [](auto* a, auto* b) { return a->name < b->name; });
    slots.erase(std::unique(slots.begin(), slots.end(), [](auto* a, auto* b) { return a->name == b->name; }),
                slots.end());
}

/// Tries the alternatives in turn, and takes back the picks of a failed attempt.
class Matcher {
public:
    /// Where the attempt that got furthest failed.
    struct Failure {
        enum class Kind : uint8_t { Mixins, Macros, Slot };

        size_t progress = 0;
        Kind kind = Kind::Mixins;
        const Composition* node = nullptr;
        std::string_view slot;
    };

    /// Returns the selectors, with `kNone` for those that do not matter. Each choice picks by itself. Where those that
    /// share a selector disagree, the match is repeated with that selector fixed at each of its values.
    std::optional<std::vector<uint32_t>> match(const Part& root, const Composition& material, size_t selectorCount) {
        std::vector<std::vector<uint32_t>> untried;
        for (values_.assign(selectorCount, ir::kNone);; untried.pop_back()) {
            backTo({0, 0});
            if (matchNode(root, &material)) {
                std::vector<uint32_t> picked = values_;
                const auto disputed = std::ranges::find_if(trail_, [&](const Pick& pick) {
                    const uint32_t earlier = std::exchange(picked[pick.item->selector], pick.value);
                    return earlier != ir::kNone && earlier != pick.value;
                });
                if (disputed == trail_.end()) return picked;
                for (size_t value = disputed->item->alternatives.size(); value > 0 && steps_ <= kMaxSteps; --value) {
                    untried.emplace_back(values_)[disputed->item->selector] = static_cast<uint32_t>(value - 1);
                    steps_ += selectorCount;
                }
                failure = {};
            }
            if (untried.empty()) return std::nullopt;
            values_ = std::move(untried.back());
        }
    }

    Failure failure;

private:
    /// A null `material` asks for the node to be left out.
    bool matchNode(const Part& pattern, const Composition* material) {
        if (!material && pattern.items.empty()) return false;
        if (material && material->mixins.empty() && !pattern.items.empty()) return false;
        const size_t first = parts_.size();
        parts_.push_back(&pattern);
        const bool matches = matchItems({&pattern, 0, nullptr}, {material, first}, 0);
        parts_.resize(first);
        return matches;
    }

    struct Pick {
        const Pattern::Item* item;
        uint32_t value;
    };

    /// The items that are still to match: the rest of a part, and then the rest of those around it.
    struct Rest {
        const Part* part;
        size_t item;
        const Rest* outer;
    };

    struct Goal {
        const Composition* material;
        size_t firstPart;  // In `parts_`.
    };

    struct Mark {
        size_t trail;
        size_t progress;
    };

    bool fail(Failure::Kind kind, const Composition* node, std::string_view slot = {}) {
        if (node && (!failure.node || progress_ > failure.progress)) failure = {progress_, kind, node, slot};
        return false;
    }

    Mark mark() const { return {trail_.size(), progress_}; }

    void backTo(Mark mark) {
        trail_.resize(mark.trail);
        progress_ = mark.progress;
    }

    bool matchItems(Rest rest, Goal goal, size_t at) {
        if (stack_.isLow()) return stack_.extend([&] { return matchItems(rest, goal, at); });
        const auto mixins = goal.material ? std::span(goal.material->mixins) : std::span<const Composition::Mixin>();
        while (++steps_ <= kMaxSteps) {
            if (rest.item == rest.part->items.size()) {
                if (!rest.outer && at == mixins.size()) return !goal.material || matchContents(goal);
                if (!rest.outer) break;
                rest = *rest.outer;
                continue;
            }
            const Pattern::Item& item = rest.part->items[rest.item++];
            if (item.mixin->choice) {
                const auto known =
                    at < mixins.size() ? item.byFirstMixin.find(hashOfMixin(mixins[at])) : item.byFirstMixin.end();
                const auto fits = [&](uint32_t value) { return matchAlternative(item, value, rest, goal, at); };
                if (known != item.byFirstMixin.end() && std::ranges::any_of(known->second, fits)) return true;
                if (std::ranges::any_of(item.others, fits)) return true;
                break;
            }
            if (at == mixins.size() || mixins[at].name != item.mixin->name ||
                mixins[at].arguments != item.mixin->arguments)
                break;
            ++at;
            ++progress_;
        }
        return fail(Failure::Kind::Mixins, goal.material);
    }

    bool matchAlternative(const Pattern::Item& item, uint32_t value, const Rest& rest, Goal goal, size_t at) {
        if (values_[item.selector] != ir::kNone && values_[item.selector] != value) return false;
        const Mark before = mark();
        trail_.push_back({&item, value});
        parts_.push_back(&item.alternatives[value]);
        if (matchItems({parts_.back(), 0, &rest}, goal, at)) return true;
        parts_.pop_back();
        backTo(before);
        return false;
    }

    bool matchContents(Goal goal) {
        const Composition& material = *goal.material;
        std::vector<const Composition::Macro*> macros, wantedMacros;
        std::vector<const Pattern::Slot*> slots;
        for (const Part* part : std::span(parts_).subspan(goal.firstPart)) {
            for (const Composition::Macro& macro : part->macros) macros.push_back(&macro);
            for (const Pattern::Slot& slot : part->slots) slots.push_back(&slot);
        }
        for (const Composition::Macro& macro : material.macros) wantedMacros.push_back(&macro);
        const auto areSame = [](auto* a, auto* b) { return a->name == b->name && a->value == b->value; };
        if (!std::ranges::equal(macros, wantedMacros, areSame) &&
            !std::ranges::equal(effectiveMacros(macros), effectiveMacros(wantedMacros), areSame))
            return fail(Failure::Kind::Macros, &material);

        std::vector<const Composition::Slot*> wanted;
        wanted.reserve(material.slots.size());
        for (const Composition::Slot& slot : material.slots) wanted.push_back(&slot);
        keepLatest(slots);
        keepLatest(wanted);
        for (size_t i = 0, w = 0; i < slots.size() || w < wanted.size();) {
            const int order = i == slots.size() ? 1 : w == wanted.size() ? -1 : slots[i]->name.compare(wanted[w]->name);
            const std::string_view name = order <= 0 ? slots[i]->name : wanted[w]->name;
            Array array;
            if (order <= 0) array.patterns = slots[i++]->elements;
            if (order >= 0) array.wanted = wanted[w++]->elements;
            if (!matchElements(array, 0, 0)) return fail(Failure::Kind::Slot, &material, name);
        }
        return true;
    }

    struct Array {
        std::span<const Part> patterns;
        std::span<const Composition> wanted;
        std::unordered_set<size_t> failed;  // By both positions.
    };

    bool matchElements(Array& array, size_t pattern, size_t at) {
        if (stack_.isLow()) return stack_.extend([&] { return matchElements(array, pattern, at); });
        if (pattern == array.patterns.size()) return at == array.wanted.size();
        const size_t key = pattern * (array.wanted.size() + 1) + at;
        if (array.failed.contains(key)) return false;
        const Mark before = mark();
        if (at < array.wanted.size() && matchNode(array.patterns[pattern], &array.wanted[at]) &&
            matchElements(array, pattern + 1, at + 1))
            return true;
        backTo(before);
        if (matchNode(array.patterns[pattern], nullptr) && matchElements(array, pattern + 1, at)) return true;
        backTo(before);
        array.failed.insert(key);
        return false;
    }

    static constexpr size_t kMaxSteps = 20'000'000;

    ir::StackGuard stack_;
    std::vector<const Part*> parts_;  // Of the nodes that are being matched: each, and its picked alternatives.
    std::vector<uint32_t> values_;    // Of the selectors that are fixed.
    std::vector<Pick> trail_;
    size_t progress_ = 0;  // How many of the material's mixins have been matched.
    size_t steps_ = 0;
};

/// A node of a material, and where it is.
struct PlacedNode {
    const Composition* node;
    std::string path;

    std::string place() const { return path.empty() ? "in the root" : "in '" + path.substr(1) + "'"; }
};

std::vector<PlacedNode> nodesOf(const Composition& material) {
    std::vector<PlacedNode> nodes{{&material, ""}};
    for (size_t at = 0; at < nodes.size(); ++at) {
        for (const Composition::Slot& slot : nodes[at].node->slots) {
            for (size_t i = 0; i < slot.elements.size(); ++i) {
                const std::string index = slot.isArray ? fmt::format("[{}]", i) : "";
                nodes.push_back({&slot.elements[i], fmt::format(".{}{}{}", slot.name, index, nodes[at].path)});
            }
        }
    }
    return nodes;
}

Diagnostic describeLack(const Composition& material, const std::unordered_set<ir::Hash>& known,
                        const Matcher::Failure& failure) {
    const auto errorAt = [](const Composition::Origin& origin, std::string message) {
        return makeError(codes::kNotInFamily, std::move(message), origin ? *origin : SourceLocation{});
    };
    const std::vector<PlacedNode> nodes = nodesOf(material);
    for (const PlacedNode& placed : nodes) {
        for (const Composition::Mixin& mixin : placed.node->mixins) {
            if (mixin.choice) return errorAt(mixin.origin, "only a material without choices can be selected");
            if (!known.contains(hashOfMixin(mixin)))
                return errorAt(mixin.origin,
                               fmt::format("the family lacks '{}', which is {}", mixin.text(), placed.place()));
        }
    }
    const PlacedNode& placed = *std::ranges::find(nodes, failure.node ? failure.node : &material, &PlacedNode::node);
    const std::vector<Composition::Mixin>& mixins = placed.node->mixins;
    std::string list;
    for (const Composition::Mixin& mixin : mixins)
        list += fmt::format("{}'{}'", list.empty() ? "" : ", ", mixin.text());
    if (list.empty()) list = "a node without mixins";
    const std::string lack = failure.kind == Matcher::Failure::Kind::Macros ? "these macros for " + list
                             : failure.kind == Matcher::Failure::Kind::Slot
                                 ? fmt::format("this content of slot '{}' for {}", failure.slot, list)
                                 : list;
    return errorAt(mixins.empty() ? nullptr : mixins[0].origin,
                   fmt::format("the family lacks {} {}", lack, placed.place()));
}

}  // namespace

Pattern::Pattern(const Composition& named, std::span<const Selector> selectors) : selectorCount_(selectors.size()) {
    PatternBuilder builder{mixins_};
    for (uint32_t i = 0; i < selectors.size(); ++i) builder.selectors[selectors[i].key] = i;
    root_ = builder.build(named);
}

Result<std::vector<uint32_t>> Pattern::match(const Composition& material) const {
    Matcher matcher;
    std::optional<std::vector<uint32_t>> values = matcher.match(root_, material, selectorCount_);
    if (!values) return {.diagnostics = {describeLack(material, mixins_, matcher.failure)}};
    std::replace(values->begin(), values->end(), ir::kNone, 0U);
    return {std::move(*values)};
}

}  // namespace spvmix::mixer
