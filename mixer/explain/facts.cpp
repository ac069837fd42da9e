#include "mixer/explain/facts.h"

#include <fmt/core.h>

#include <unordered_set>

#include "mixer/bind/dispatch.h"
#include "mixer/state/names.h"

namespace spvmix::mixer {

std::vector<Child> childrenOf(const Node& node) {
    std::vector<Child> children;
    for (const NodeMixin* entry : node.entries) {
        for (size_t i = 0; i < entry->fragment->slots.size(); ++i) {
            const ir::Slot& slot = entry->fragment->slots[i];
            if (!entry->has(slot.isStage)) continue;
            if (entry->slots[i].elements.empty()) children.push_back({entry, &slot, nullptr});
            for (Node* child : entry->slots[i].elements) children.push_back({entry, &slot, child});
        }
    }
    return children;
}

std::vector<Node*> allNodes(const Link& link) {
    std::vector<Node*> nodes;
    std::vector<Node*> pending{link.root};
    while (!pending.empty()) {
        nodes.push_back(pending.back());
        pending.pop_back();
        const std::vector<Child> children = childrenOf(*nodes.back());
        for (auto child = children.rbegin(); child != children.rend(); ++child)
            if (child->node && !child->node->isRoot()) pending.push_back(child->node);
    }
    return nodes;
}

std::vector<const Chain*> chainsOf(Link& link, Node& node) {
    std::vector<const Chain*> chains;
    std::unordered_set<ir::Hash> seen;
    for (const NodeMixin* entry : node.entries)
        for (const ir::Method& method : entry->fragment->methods)
            if (seen.insert(method.signature).second)
                for (const Chain* chain = findChains(link, node, method.signature); chain; chain = chain->next)
                    chains.push_back(chain);
    return chains;
}

bool isReached(const Override& method) {
    const uint32_t function = method.declaration().function;
    return function != ir::kNone && method.entry->functions && method.entry->functions[function];
}

std::string labelOf(const Link& link, Node& node) {
    return node.isRoot() ? "root" : std::string(pathOf(node, link.arena).substr(1));
}

std::string remarkOn(const Link& link, const NodeMixin& entry) {
    if (!entry.hoistedFrom) {
        const auto mixins = entry.node->mixins;
        return std::find(mixins.begin(), mixins.end(), entry.instance) == mixins.end() ? "" : "listed";
    }
    const std::string_view what = entry.isClone         ? "clone methods"
                                  : entry.hasOwnMembers ? "all members"
                                                        : "stage members";
    return std::string(what) + ", hoisted from " + labelOf(link, *entry.hoistedFrom);
}

std::string signatureOf(const Override& method) {
    std::string text = method.details().name.text + "(";
    for (const ir::Parameter& parameter : method.details().parameters) {
        if (text.back() != '(') text += ", ";
        text += parameter.role == ir::ParameterRole::OutputStream ? "stream" : parameter.type.text();
    }
    return text + ")";
}

std::string describeOverride(const Override& method, const Override& winner) {
    const std::string_view verdict = method.declaration().function == ir::kNone ? "abstract"
                                     : &method == &winner ? (isReached(method) ? "wins" : "wins, idle")
                                                          : (isReached(method) ? "via base" : "overridden");
    return fmt::format("{:<11} {} at {}", verdict, authorNameOf(*method.entry->instance),
                       placeOf({method.entry, method.details().location}));
}

std::string placeOf(Site site) {
    const auto& files = site.entry->fragment->files;
    const std::string_view path =
        site.location.file < files.size() ? std::string_view(files[site.location.file].path) : "";
    return fmt::format("{}:{}", path.substr(path.find_last_of("/\\") + 1), site.location.line);
}

bool isBuiltIn(const CompiledMixin& mixin) {
    const std::string& name = mixin.fragment->self().name.text;
    return name == ir::kPassMixin || name == "__Vertex" || name == "__Fragment" || name == "__Constant" ||
           name == "__Copy";
}

bool isGenerated(const CompiledMixin& mixin) {
    return isBuiltIn(mixin) || mixin.fragment->kind == ir::ShaderKind::BlockCaller;
}

bool isWiring(const LinkedVariable& stream) {
    return isGenerated(*stream.entry->instance) && stream.semanticName.find('.') != std::string_view::npos;
}

std::string authorNameOf(const CompiledMixin& mixin) {
    const std::string& name = mixin.fragment->self().name.text;
    return ir::declaredName(name) == name ? textOf(mixin) : name.substr(0, name.find('@'));
}

std::string authorNameOf(const LinkedVariable& stream) {
    if (isWiring(stream)) return std::string(stream.semanticName.substr(0, stream.semanticName.rfind('.')));
    if (isBuiltIn(*stream.entry->instance)) return std::string(stream.semanticName);
    const std::string& name = stream.declaration->name.text;
    return isGenerated(*stream.entry->instance) ? name.substr(name.find('.') + 1) : name;
}

std::string authorNameOf(const NodeMixin& entry, const ir::Function& function) {
    const std::string& mixin = entry.fragment->self().name.text;
    if (ir::declaredName(mixin) == mixin) return function.name;
    const std::string block = authorNameOf(*entry.instance);
    return isGenerated(*entry.instance) ? block : block + "." + function.name.substr(function.name.rfind('.') + 1);
}

}  // namespace spvmix::mixer
