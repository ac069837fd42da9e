#include <fmt/core.h>

#include <map>
#include <set>

#include "mixer/explain/explain.h"
#include "mixer/explain/explain_choices.h"
#include "mixer/explain/facts.h"
#include "mixer/state/names.h"

namespace spvmix::mixer {

namespace {

std::string placeOf(Site site) {
    const auto& files = site.entry->fragment->files;
    const std::string_view path =
        site.location.file < files.size() ? std::string_view(files[site.location.file].path) : "";
    return fmt::format("{}:{}", path.substr(path.find_last_of("/\\") + 1), site.location.line);
}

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
        line(0, "\nStreams that cross a stage's boundary");
        describeStreams();
        line(0, "\nParameters");
        for (const Descriptor& descriptor : link_.descriptors) describe(descriptor);
        if (link_.pushConstants) describe(*link_.pushConstants, "push constants");
        return std::move(text_);
    }

private:
    void line(size_t depth, std::string_view content) { text_.append(2 * depth, ' ').append(content).append("\n"); }

    void describeNode(const Node& node, std::string_view label, size_t depth) {
        std::string mixins;
        for (const CompiledMixin* mixin : node.mixins) mixins += (mixins.empty() ? "" : ", ") + textOf(*mixin);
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
        for (const NodeMixin* entry : node.entries) {
            const std::string remark = remarkOn(link_, *entry);
            line(2, fmt::format("{:>2}. {}{}", entry->position + 1, textOf(*entry->instance),
                                remark.empty() ? "" : " (" + remark + ")"));
        }
    }

    void describeChains(Node& node) {
        const std::vector<const Chain*> chains = chainsOf(link_, node);
        if (!chains.empty()) line(1, labelOf(link_, node));
        for (const Chain* chain : chains) {
            const Override& winner = *chain->last;
            if (!winner.previous && !isReached(winner)) continue;
            line(2, signatureOf(winner));
            for (const Override* method = &winner; method; method = method->previous) {
                line(3, fmt::format("{:<11} {} at {}", verdictOn(*method, winner), textOf(*method->entry->instance),
                                    placeOf({method->entry, method->details().location})));
            }
        }
    }

    static std::string_view verdictOn(const Override& method, const Override& winner) {
        if (method.declaration().function == ir::kNone) return "abstract";
        if (&method == &winner) return isReached(method) ? "wins" : "wins, idle";
        return isReached(method) ? "via base" : "overridden";
    }

    void describeStreams() {
        for (const LinkedStage& stage : link_.stages) {
            std::set<const LinkedFunction*> seen;
            for (const EntryCall* call : {&stage.main, &stage.patchConstants})
                if (call->function) findAccesses(stage.stage, *call->function, call->function->body, 0, seen);
        }
        for (const LinkedVariable* stream : link_.streams) {
            const auto crosses = [](uint8_t flags) { return flags & (kInput | kOutput); };
            if (std::none_of(stream->flags.begin(), stream->flags.end(), crosses)) continue;
            line(1, fmt::format("{} {}{}{}, declared by {} at {}", stream->type().text(),
                                stream->declaration->name.text, stream->semanticName.empty() ? "" : " : ",
                                stream->semanticName, textOf(*stream->entry->instance), placeOf(stream->site())));
            for (const LinkedStage& stage : link_.stages) describeStream(*stream, stage);
        }
    }

    void describeStream(const LinkedVariable& stream, const LinkedStage& stage) {
        const std::string_view name = traitsOf(stage.stage).title;
        const auto describePorts = [&](std::span<const Port> ports, std::string_view direction) {
            for (const Port& port : ports)
                if (port.stream == &stream)
                    line(2, fmt::format("{:<8} {}, {}", name, direction,
                                        port.isBuiltIn() ? "built in" : fmt::format("location {}", port.location)));
        };
        describePorts(stage.inputs, "input");
        for (const std::string& access : accesses_[{&stream, stage.stage}])
            line(2, fmt::format("{:<8} {}", name, access));
        describePorts(stage.outputs, "output");
    }

    void findAccesses(Stage stage, const LinkedFunction& function, const BoundRegion& bound, uint32_t regionIndex,
                      std::set<const LinkedFunction*>& seen) {
        if (regionIndex == 0 && !seen.insert(&function).second) return;
        const ir::Function& code = *function.code;
        const ir::Region& region = code.regions[regionIndex];
        for (const ir::Use& use : region.uses.of(code.uses)) {
            if (use.access == ir::Access::Foreach) {
                for (const BoundRegion& copy : bound.copiesOf(use.target))
                    findAccesses(stage, function, copy, use.target, seen);
                continue;
            }
            const Target target = bound.targets[use.target - region.symbols.first];
            if (ir::isCall(use.access)) {
                findAccesses(stage, *target.function, target.function->body, 0, seen);
            } else if (use.access != ir::Access::Mention) {
                std::vector<std::string>& known = accesses_[{target.variable, stage}];
                std::string access =
                    fmt::format("{} by {} at {}", ir::isWrite(use.access) ? "written" : "read", code.name,
                                placeOf({function.entry, code.symbols[use.target].location}));
                if (std::find(known.begin(), known.end(), access) == known.end()) known.push_back(std::move(access));
            }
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
                           parameter.declaration->name.text, textOf(*parameter.entry->instance),
                           placeOf(parameter.site()), parameter.usedIn ? "" : " (unused, kept with its block)");
    }

    Link& link_;
    std::vector<Node*> nodes_ = allNodes(link_);
    std::map<std::pair<const LinkedVariable*, Stage>, std::vector<std::string>> accesses_;
    std::string text_;
};

}  // namespace

std::string explainAsText(Link& link) {
    return TextExplainer(link).explain();
}

}  // namespace spvmix::mixer
