// The rules that turn a source into nodes: slots, their defaults, and the hoisting of `stage` members.
#pragma once

#include "tests/model/inheritance.h"

namespace model {

struct Node {
    struct Slot {
        const Member* member = nullptr;
        std::vector<Node> elements;
    };

    struct Entry {
        Instance instance;
        bool stageOnly = false;  ///< Hoisted into the root without its other members.
        std::vector<Slot> slots;
    };

    std::string keySuffix;  ///< The slots that lead here, innermost first, each after a dot.
    std::vector<Entry> entries;

    const Entry* find(const Instance& instance) const;
};

struct Tree {
    Node root;
    /// False if a hoisted shader's own slots hoist more: the language does not say where in the list that lands.
    bool orderIsDefined = true;
};

Tree buildTree(const Graph& graph);

}  // namespace model
