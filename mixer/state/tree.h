// The nodes of a composition, and the mixins in each.
#pragma once

#include "ir/fragment/snapshot.h"

namespace spvmix::mixer {

struct NodeMixin;
struct CompiledMixin;
struct LinkedFunction;
struct LinkedVariable;
struct Node;

/// A `LinkType` or `Semantic` argument.
struct LinkArgument {
    std::string_view text;
    ir::Hash hash = 0;
};

/// A shader with all of its arguments. Macros are no part of its identity, so it owns one set of `stage` members.
struct MixinIdentity {
    ir::Hash identity = 0;
    const ir::Fragment* firstFragment = nullptr;
    NodeMixin* rootEntry = nullptr;
    CompiledMixin* inRootList = nullptr;  // Set if the root's own mixins include it.
    const Node* listedIn = nullptr;       // The latest node whose linearisation reached it.
    bool needsFullImport = false;
};

/// A class as compiled under one set of macros.
struct CompiledMixin {
    MixinIdentity* shader = nullptr;
    const ir::ResolvedFragment* resolved = nullptr;
    const ir::Fragment* fragment = nullptr;
    const LinkArgument* arguments = nullptr;  // By generic parameter; only those bound at link time are set.
    std::span<CompiledMixin*> bases;

    LinkArgument resolve(const ir::LinkName& name) const {
        if (name.parameter != ir::kNone) return arguments[name.parameter];
        return {name.literal.text, name.literal.hash};
    }

    /// The identity of one of the shaders that the fragment names.
    ir::Hash identityOf(ir::ClassIndex index) const {
        if (index == ir::kOwnClass) return shader->identity;
        const ir::ShaderRef& named = fragment->classes[index];
        ir::Hash identity = named.compileKey;
        for (const uint32_t at : named.linkArguments)
            identity = ir::combine(identity, resolve(named.arguments[at]).hash);
        return identity;
    }
};

struct FilledSlot {
    std::span<Node*> elements;
};

/// One method in a chain.
struct Override {
    NodeMixin* entry = nullptr;
    uint32_t method = 0;
    bool isPresent = false;  // Whether its entry has it.
    Override* previous = nullptr;
    const ir::Function* code = nullptr;  // Null if abstract.

    const ir::Method& declaration() const;
    const ir::MethodDetails& details() const;
};

/// The methods of one node that override each other.
struct Chain {
    ir::Hash owner = 0;  // The identity of the class that started it.
    Override* last = nullptr;
    Chain* next = nullptr;  // A later one with the same signature.
};

/// One mixin's place in one node.
struct NodeMixin {
    CompiledMixin* instance = nullptr;
    const ir::Fragment* fragment = nullptr;
    Node* node = nullptr;
    Node* hoistedFrom = nullptr;
    uint32_t position = ir::kNone;  // In its node.
    uint32_t order = 0;             // Among all entries: the merged order.
    bool hasStageMembers = false;
    bool hasOwnMembers = false;  // Those that are not `stage`.
    bool isClone = false;        // A repeat in the root, with only the `clone` methods.
    bool usesParameters = false;

    // Parallel to the fragment's lists, and null until needed.
    FilledSlot* slots = nullptr;
    Override* overrides = nullptr;
    LinkedVariable** variables = nullptr;
    LinkedFunction** functions = nullptr;
    bool* usedBlocks = nullptr;

    bool has(bool isStageMember) const { return isStageMember ? hasStageMembers : hasOwnMembers; }
    bool has(const ir::Method& method) const {
        return isClone ? method.isStage && method.isClone : has(method.isStage);
    }
};

struct Node {
    uint32_t number = 0;
    uint32_t depth = 0;
    const Composition* source = nullptr;  // Null for the default of an unfilled slot.
    ir::MacroSet macros;
    std::span<CompiledMixin*> mixins;  // Those that the source lists.
    std::span<NodeMixin*> entries;
    bool isIndexed = false;  // Whether its chains and members can be looked up yet.

    // Where it hangs; unset for the root.
    const NodeMixin* holder = nullptr;
    const ir::Slot* slot = nullptr;
    uint32_t element = 0;
    std::string_view path;  // Made on demand by `pathOf`.

    bool isRoot() const { return holder == nullptr; }
};

inline const ir::Method& Override::declaration() const {
    return entry->fragment->methods[method];
}

inline const ir::MethodDetails& Override::details() const {
    return entry->fragment->methodDetails[method];
}

}  // namespace spvmix::mixer
