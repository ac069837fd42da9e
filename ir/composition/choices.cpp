#include <spvmix/choices.h>

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "support/stack.h"

namespace spvmix {
namespace {

/// Visits each choice before those in its alternatives, and those of a node before those in its slots.
template <class Visit>
void forEachChoice(const Composition& node, ir::StackGuard& stack, const Visit& visit) {
    if (stack.isLow()) return stack.extend([&] { forEachChoice(node, stack, visit); });
    for (const Composition::Mixin& mixin : node.mixins) {
        if (!mixin.choice) continue;
        visit(*mixin.choice);
        for (const Composition& alternative : mixin.choice->alternatives) forEachChoice(alternative, stack, visit);
    }
    for (const Composition::Slot& slot : node.slots)
        for (const Composition& element : slot.elements) forEachChoice(element, stack, visit);
}

class ChoiceNamer {
public:
    explicit ChoiceNamer(const Composition& root) {
        forEachChoice(root, stack_, [&](const Choice& choice) { taken_.insert(choice.key); });
    }

    Composition copy(const Composition& node, const std::string& path) {
        if (stack_.isLow()) return stack_.extend([&] { return copy(node, path); });
        Composition named;
        named.mixins = node.mixins;
        named.macros = node.macros;
        named.pass = node.pass;
        for (Composition::Mixin& mixin : named.mixins) {
            if (!mixin.choice) continue;
            Choice choice{{}, mixin.choice->key.empty() ? newKey(path) : mixin.choice->key, mixin.choice->from};
            for (const Composition& alternative : mixin.choice->alternatives)
                choice.alternatives.push_back(copy(alternative, path));
            mixin.choice = std::make_shared<const Choice>(std::move(choice));
        }
        for (const Composition::Slot& slot : node.slots) {
            named.slots.push_back({slot.name, {}, slot.isArray, slot.origin});
            for (size_t i = 0; i < slot.elements.size(); ++i) {
                std::string inner = "." + slot.name;
                if (slot.isArray) inner.append("[").append(std::to_string(i)).append("]");
                named.slots.back().elements.push_back(copy(slot.elements[i], inner.append(path)));
            }
        }
        return named;
    }

private:
    std::string newKey(const std::string& path) {
        for (uint32_t& count = counts_[path];;) {
            std::string key = "Choice";
            if (++count > 1) key += std::to_string(count);
            if (taken_.insert(key.append(path)).second) return key;
        }
    }

    ir::StackGuard stack_;
    std::unordered_set<std::string> taken_;
    std::unordered_map<std::string, uint32_t> counts_;
};

class ChoiceResolver {
public:
    explicit ChoiceResolver(std::span<const SelectorValue> values) {
        for (const SelectorValue& given : values) values_[given.key] = given.value;
    }

    /// Nothing if the node is left out.
    std::optional<Composition> resolve(const Composition& node, bool isRoot) {
        if (stack_.isLow()) return stack_.extend([&] { return resolve(node, isRoot); });
        Composition resolved;
        resolved.pass = node.pass;
        std::vector<const Composition::Slot*> slots;
        merge(node, resolved, slots);
        if (resolved.mixins.empty() && !node.mixins.empty() && !isRoot) return std::nullopt;

        std::unordered_map<std::string_view, const Composition::Slot*> latest;
        for (const Composition::Slot* slot : slots) latest[slot->name] = slot;
        for (const Composition::Slot* slot : slots) {
            if (latest[slot->name] != slot) continue;
            Composition::Slot filled{slot->name, {}, slot->isArray, slot->origin};
            for (const Composition& element : slot->elements)
                if (std::optional<Composition> kept = resolve(element, false))
                    filled.elements.push_back(std::move(*kept));
            if (!filled.elements.empty()) resolved.slots.push_back(std::move(filled));
        }
        return resolved;
    }

private:
    void merge(const Composition& part, Composition& into, std::vector<const Composition::Slot*>& slots) {
        if (stack_.isLow()) return stack_.extend([&] { merge(part, into, slots); });
        into.macros.insert(into.macros.end(), part.macros.begin(), part.macros.end());
        for (const Composition::Slot& slot : part.slots) slots.push_back(&slot);
        for (const Composition::Mixin& mixin : part.mixins) {
            if (!mixin.choice) {
                into.mixins.push_back(mixin);
            } else if (const auto& alternatives = mixin.choice->alternatives; !alternatives.empty()) {
                const size_t picked = std::min<size_t>(values_[mixin.choice->key], alternatives.size() - 1);
                merge(alternatives[picked], into, slots);
            }
        }
    }

    ir::StackGuard stack_;
    std::unordered_map<std::string_view, uint32_t> values_;
};

}  // namespace

Composition oneOf(Choice choice) {
    Composition node;
    node.mixins.push_back({.choice = std::make_shared<const Choice>(std::move(choice))});
    return node;
}

bool hasChoices(const Composition& composition) {
    std::vector<const Composition*> pending{&composition};
    while (!pending.empty()) {
        const Composition& node = *pending.back();
        pending.pop_back();
        for (const Composition::Mixin& mixin : node.mixins)
            if (mixin.choice) return true;
        for (const Composition::Slot& slot : node.slots)
            for (const Composition& element : slot.elements) pending.push_back(&element);
    }
    return false;
}

Composition nameChoices(const Composition& composition) {
    return ChoiceNamer(composition).copy(composition, "");
}

std::vector<Selector> selectorsOf(const Composition& composition) {
    std::vector<Selector> selectors;
    std::unordered_set<std::string> seen;
    std::unordered_map<std::string, uint32_t> numbers;
    ir::StackGuard stack;
    forEachChoice(nameChoices(composition), stack, [&](const Choice& choice) {
        if (seen.insert(choice.key).second)
            selectors.push_back(
                {choice.key, choice.from, static_cast<uint32_t>(choice.alternatives.size()), numbers[choice.from]++});
    });
    return selectors;
}

Composition resolveChoices(const Composition& composition, std::span<const SelectorValue> values) {
    const Composition named = nameChoices(composition);
    return ChoiceResolver(values).resolve(named, true).value_or(Composition());
}

}  // namespace spvmix
