#include <fmt/core.h>

#include "mixer/explain/explain.h"
#include "mixer/explain/facts.h"
#include "mixer/state/names.h"

namespace spvmix::mixer {

namespace {

std::string escaped(std::string_view text) {
    std::string html;
    for (const char c : text) {
        const bool isSpecial = c == '<' || c == '>' || c == '&' || c == '"';
        html += isSpecial ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
    }
    return html;
}

// The overriding or overridden methods that run, by the position of their mixin; those that win are bold.
std::vector<std::string> methodsByEntry(Link& link, Node& node) {
    std::vector<std::string> methods(node.entries.size());
    for (const Chain* chain : chainsOf(link, node)) {
        for (const Override* method = chain->last; method && chain->last->previous; method = method->previous) {
            if (!isReached(*method)) continue;
            std::string& cell = methods[method->entry->position];
            const std::string name = escaped(method->details().name.text);
            cell += (method == chain->last ? "<b>" + name + "</b>" : name) + "<br align=\"left\"/>";
        }
    }
    return methods;
}

std::string boxOf(Link& link, Node& node) {
    std::string box = fmt::format(
        "  n{} [label=<<table border=\"0\" cellborder=\"1\" cellspacing=\"0\">\n"
        "    <tr><td port=\"top\" colspan=\"2\" bgcolor=\"lightsteelblue\"><b>{}</b></td></tr>\n",
        node.number, node.isRoot() ? "root" : escaped(stepOf(node)) + (node.source ? "" : " (not filled)"));
    const std::vector<std::string> methods = methodsByEntry(link, node);
    for (const NodeMixin* entry : node.entries) {
        if (isGenerated(*entry->instance)) continue;
        box += fmt::format(
            "    <tr><td align=\"left\" bgcolor=\"{}\">{}</td><td port=\"e{}\" align=\"left\">{}</td></tr>\n",
            entry->hoistedFrom ? "lightyellow" : "white", escaped(authorNameOf(*entry->instance)), entry->position,
            methods[entry->position]);
    }
    return box + "  </table>>];\n";
}

}  // namespace

std::string explainAsDot(Link& link) {
    std::string dot =
        "digraph composition {\n"
        "  graph [rankdir=LR, fontname=Helvetica, label=\"Mixins in order; yellow ones are hoisted from slots. "
        "Beside each, its overrides that run; bold ones win.\"];\n"
        "  node [shape=plain, fontname=Helvetica, fontsize=10];\n";
    for (Node* node : allNodes(link)) {
        dot += boxOf(link, *node);
        for (const Child& child : childrenOf(*node))
            if (child.node)
                dot += fmt::format("  n{}:e{} -> n{}:top;\n", node->number, child.holder->position, child.node->number);
    }
    return dot + "}\n";
}

}  // namespace spvmix::mixer
