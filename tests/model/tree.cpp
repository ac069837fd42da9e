#include "tests/model/tree.h"

#include <algorithm>

namespace model {
namespace {

class TreeBuilder {
public:
    explicit TreeBuilder(const Graph& graph) : graph_(graph), ownList_(linearise(graph, graph.root.mixins)) {}

    Tree build() && {
        for (const Instance& instance : ownList_) {
            if (tree_.root.find(instance)) continue;
            opened_.push_back(instance);
            std::vector<Node::Slot> slots = fillSlots(instance, graph_.root, "", true, true);
            rootEntry(instance).slots = std::move(slots);
        }
        return std::move(tree_);
    }

private:
    Node::Entry& rootEntry(const Instance& instance) {
        for (Node::Entry& entry : tree_.root.entries)
            if (entry.instance == instance) return entry;
        return tree_.root.entries.emplace_back(Node::Entry{.instance = instance});
    }

    std::vector<Node::Slot> fillSlots(const Instance& instance, const Source& source, const std::string& suffix,
                                      bool stageSlots, bool otherSlots) {
        std::vector<Node::Slot> slots;
        for (const Member& member : graph_.shaders[instance.shader].members) {
            if (!member.isSlot() || !(member.isStage ? stageSlots : otherSlots)) continue;
            const bool isArray = member.kind() == Kind::SlotArray;
            std::vector<Source> sources;
            if (!isArray) sources.push_back({.mixins = {{.shader = member.slotType}}});
            for (const Source::Filling& filling : source.fillings)
                if (filling.slot == member.name) sources = filling.elements;

            Node::Slot& slot = slots.emplace_back(Node::Slot{.member = &member});
            for (size_t i = 0; i < sources.size(); ++i) {
                std::string path = "." + member.name;
                if (isArray) path += "[" + std::to_string(i) + "]";
                slot.elements.push_back(compose(sources[i], path + suffix));
            }
        }
        return slots;
    }

    Node compose(const Source& source, const std::string& suffix) {
        Node node{.keySuffix = suffix};
        const List list = linearise(graph_, source.mixins);
        const List needed = fullImports(list);
        for (const Instance& instance : list) {
            node.entries.push_back({.instance = instance, .slots = fillSlots(instance, source, suffix, false, true)});
            const std::vector<Member>& members = graph_.shaders[instance.shader].members;
            const bool hasStage = std::any_of(members.begin(), members.end(), [](auto& one) { return one.isStage; });
            if (contains(needed, instance) || (hasStage && contains(ownList_, instance))) {
                for (const Instance& base : linearise(graph_, {instance})) hoist(base, false);
            } else if (hasStage) {
                hoist(instance, true);
            }
        }
        return node;
    }

    /// A stage method runs in the root, so what it uses of the non-stage members must be there too.
    List fullImports(const List& list) const {
        List needed;
        for (const Instance& instance : list) {
            for (const Member& method : graph_.shaders[instance.shader].members) {
                if (!method.isStage) continue;
                for (const Statement& statement : method.body) {
                    const std::optional<Declaration> used = headOf(graph_, instance, statement);
                    if (used && !used->member->isStage) needed.push_back(used->owner);
                }
            }
        }
        return needed;
    }

    void hoist(const Instance& instance, bool stageOnly) {
        const Node::Entry* before = tree_.root.find(instance);
        if (before && (stageOnly || !before->stageOnly)) return;
        const bool isNew = !before;
        rootEntry(instance).stageOnly = stageOnly;
        if (contains(opened_, instance)) return;

        const size_t length = tree_.root.entries.size();
        std::vector<Node::Slot> slots = fillSlots(instance, graph_.root, "", isNew, !stageOnly);
        if (tree_.root.entries.size() != length) tree_.orderIsDefined = false;
        std::vector<Node::Slot>& all = rootEntry(instance).slots;
        for (Node::Slot& slot : slots) all.push_back(std::move(slot));
        std::sort(all.begin(), all.end(), [](auto& a, auto& b) { return a.member < b.member; });
    }

    const Graph& graph_;
    const List ownList_;
    List opened_;  ///< Shaders of the root's own list whose slots `build` fills.
    Tree tree_;
};

}  // namespace

const Node::Entry* Node::find(const Instance& instance) const {
    for (const Entry& entry : entries)
        if (entry.instance == instance) return &entry;
    return nullptr;
}

Tree buildTree(const Graph& graph) {
    return TreeBuilder(graph).build();
}

}  // namespace model
