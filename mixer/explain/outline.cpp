#include <algorithm>
#include <set>

#include "mixer/explain/explain.h"
#include "mixer/explain/facts.h"
#include "mixer/state/names.h"

namespace spvmix::mixer {

namespace {

uint32_t widthOf(const ir::Type& type) {
    return type.is(ir::TypeKind::Scalar) || type.is(ir::TypeKind::Vector) ? type.columns() : 0;
}

std::vector<Outline::Method> outlineMethods(Link& link, Node& node) {
    std::vector<const Chain*> chains = chainsOf(link, node);
    std::stable_sort(chains.begin(), chains.end(),
                     [](const Chain* a, const Chain* b) { return a->last->entry->order < b->last->entry->order; });
    std::vector<Outline::Method> methods;
    for (const Chain* chain : chains) {
        const Override* first = chain->last;
        while (first->previous) first = first->previous;
        const ir::MethodDetails& details = first->details();
        Outline::Method& method = methods.emplace_back(Outline::Method{
            details.name.text, textOf(*first->entry->instance), details.result.text(), widthOf(details.result)});
        for (const ir::Parameter& parameter : details.parameters) {
            method.parameters.push_back(parameter.type.text());
            method.hasOutputs = method.hasOutputs || parameter.direction != ir::Direction::In;
        }
    }
    return methods;
}

std::string outerPathOf(const Node& node) {
    std::string path;
    for (const Node* at = &node; !at->isRoot(); at = at->holder->node) path.insert(0, stepOf(*at) + ".");
    return path;
}

std::string typeOfSlot(const NodeMixin& holder, const ir::Slot& slot) {
    const ir::ShaderRef& type = holder.fragment->classes[slot.type];
    std::string text = type.name.text;
    for (size_t i = 0; i < type.arguments.size(); ++i)
        text.append(i == 0 ? "<" : ", ").append(holder.instance->resolve(type.arguments[i]).text);
    return type.arguments.empty() ? text : text + ">";
}

void outlineSlots(Link& link, const Node& node, std::vector<Outline::Slot>& slots);

void outlineSlot(Link& link, const NodeMixin& holder, size_t index, std::vector<Outline::Slot>& slots) {
    const ir::Slot& declared = holder.fragment->slots[index];
    Outline::Slot slot{.path = outerPathOf(*holder.node) + declared.name.text,
                       .name = declared.name.text,
                       .owner = textOf(*holder.instance),
                       .type = typeOfSlot(holder, declared),
                       .isElement = declared.isArray};
    for (const ir::UserAttribute& attribute : declared.attributes)
        slot.attributes.push_back({attribute.name, attribute.arguments});
    const std::span<Node*> elements = holder.slots[index].elements;
    for (size_t i = 0; i < elements.size() + (declared.isArray ? 1 : 0); ++i) {
        Outline::Slot& added = slots.emplace_back(slot);
        if (declared.isArray) added.path += "[" + std::to_string(i) + "]";
        if (i == elements.size()) break;
        if (!elements[i]->source) {
            added.methods = outlineMethods(link, *elements[i]);
            continue;
        }
        for (const CompiledMixin* mixin : elements[i]->mixins)
            added.content += (added.content.empty() ? "" : ", ") + textOf(*mixin);
        outlineSlots(link, *elements[i], slots);
    }
}

void outlineSlots(Link& link, const Node& node, std::vector<Outline::Slot>& slots) {
    for (const NodeMixin* entry : node.entries) {
        for (size_t i = 0; i < entry->fragment->slots.size(); ++i) {
            const ir::Slot& slot = entry->fragment->slots[i];
            if (entry->has(slot.isStage) && !slot.isRootAlias) outlineSlot(link, *entry, i, slots);
        }
    }
}

void outlineVariables(const NodeMixin& entry, std::set<const LinkedVariable*>& seen, Outline& outline) {
    for (size_t i = 0; i < entry.fragment->variables.size(); ++i) {
        const ir::Variable& declared = entry.fragment->variables[i];
        if (!entry.has(declared.isStage)) continue;
        const LinkedVariable* linked = entry.variables ? entry.variables[i] : nullptr;
        if (linked && !linked->key.empty() && linked->usedIn)
            outline.usedKeys[std::string(linked->key)] |= linked->usedIn;
        if (declared.kind != ir::VariableKind::Stream || (linked && !seen.insert(linked).second)) continue;
        Outline::Stream& stream = outline.streams.emplace_back(
            Outline::Stream{linked ? authorNameOf(*linked) : declared.name.text, textOf(*entry.instance),
                            declared.type.text(), std::string(entry.instance->resolve(declared.semanticName).text),
                            widthOf(declared.type), entry.node->isRoot()});
        for (size_t stage = 0; linked && stage < kStageCount; ++stage)
            if (linked->flags[stage]) stream.stages |= maskOf(static_cast<Stage>(stage));
    }
}

}  // namespace

Outline makeOutline(Link& link) {
    Outline outline{.isPlainHlsl = link.plainFile != nullptr, .methods = outlineMethods(link, *link.root)};
    for (const LinkedStage& stage : link.stages)
        if (stage.exists) outline.stages |= maskOf(stage.stage);
    std::set<const LinkedVariable*> seen;
    for (const NodeMixin* entry : link.entries) outlineVariables(*entry, seen, outline);
    outlineSlots(link, *link.root, outline.slots);
    return outline;
}

}  // namespace spvmix::mixer
