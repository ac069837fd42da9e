#include <fmt/core.h>

#include "mixer/explain/explain.h"
#include "mixer/explain/explain_choices.h"
#include "mixer/explain/facts.h"
#include "mixer/explain/stream_report.h"
#include "mixer/state/names.h"

namespace spvmix::mixer {

namespace {

class TextExplainer {
public:
    explicit TextExplainer(Link& link) : link_(link) {}

    std::string explain() {
        line(0, "Composition");
        describeNode(*link_.root, "root", 1);
        text_ += explainChoices(link_);
        line(0, "\nMixin order");
        for (Node* node : nodes_) describeOrder(*node);
        line(0, "\nMethods: each chain from the override that wins back to the first declaration");
        for (Node* node : nodes_) describeChains(*node);
        line(0, "\nStreams");
        text_ += describeStreams(link_, [](const LinkedVariable&) { return true; });
        line(0, "\nParameters");
        for (const Descriptor& descriptor : link_.descriptors) describe(descriptor);
        if (link_.pushConstants) describe(*link_.pushConstants, "push constants");
        return std::move(text_);
    }

private:
    void line(size_t depth, std::string_view content) { text_.append(2 * depth, ' ').append(content).append("\n"); }

    void describeNode(const Node& node, std::string_view label, size_t depth) {
        std::string mixins;
        for (const CompiledMixin* mixin : node.mixins)
            if (!isBuiltIn(*mixin)) mixins += (mixins.empty() ? "" : ", ") + authorNameOf(*mixin);
        line(depth,
             fmt::format("{}: {}{}", label, mixins.empty() ? "no mixins" : mixins, node.source ? "" : " (not filled)"));
        if (node.source)
            for (const Composition::Macro& macro : node.source->macros)
                line(depth + 1,
                     fmt::format("#define {} {}", macro.name, macro.value.substr(0, macro.value.find('\n'))));
        for (const Child& child : childrenOf(node)) {
            if (!child.node) {
                line(depth + 1, child.slot->name.text + "[]: no elements");
            } else if (child.node->isRoot()) {
                line(depth + 1, child.slot->name.text + ": the root");
            } else {
                describeNode(*child.node, stepOf(*child.node), depth + 1);
            }
        }
    }

    void describeOrder(Node& node) {
        line(1, labelOf(link_, node));
        size_t position = 0;
        for (const NodeMixin* entry : node.entries) {
            if (isGenerated(*entry->instance)) continue;
            const std::string remark = remarkOn(link_, *entry);
            line(2, fmt::format("{:>2}. {}{}", ++position, authorNameOf(*entry->instance),
                                remark.empty() ? "" : " (" + remark + ")"));
        }
    }

    void describeChains(Node& node) {
        const std::vector<const Chain*> chains = chainsOf(link_, node);
        if (!chains.empty()) line(1, labelOf(link_, node));
        for (const Chain* chain : chains) {
            const Override& winner = *chain->last;
            if ((!winner.previous && !isReached(winner)) || isGenerated(*winner.entry->instance)) continue;
            line(2, signatureOf(winner));
            for (const Override* method = &winner; method; method = method->previous)
                line(3, describeOverride(*method, winner));
        }
    }

    void describe(const Descriptor& descriptor) {
        const std::string where =
            fmt::format("set {}, binding {}", descriptor.binding().set, descriptor.binding().number);
        if (descriptor.buffer) return describe(*descriptor.buffer, where);
        line(1, fmt::format("{}; {}", originOf(*descriptor.resource), where));
    }

    void describe(const LinkedBuffer& buffer, std::string_view where) {
        line(1, fmt::format("cbuffer {}, {} bytes; {}", buffer.name, buffer.size, where));
        for (const LinkedVariable* member : buffer.members)
            line(2, fmt::format("{:>4}  {}", member->offset, originOf(*member)));
    }

    std::string originOf(const LinkedVariable& parameter) const {
        return fmt::format("{}: {} {} of {} at {}{}", parameter.key, parameter.type().text(),
                           parameter.declaration->name.text, authorNameOf(*parameter.entry->instance),
                           placeOf(parameter.site()), parameter.usedIn ? "" : " (unused, kept with its block)");
    }

    Link& link_;
    std::vector<Node*> nodes_ = allNodes(link_);
    std::string text_;
};

}  // namespace

std::string explainAsText(Link& link) {
    return TextExplainer(link).explain();
}

}  // namespace spvmix::mixer
