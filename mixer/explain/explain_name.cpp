// Explains one name: what the program does with each declaration of it, or why it does nothing.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "mixer/explain/explain.h"
#include "mixer/explain/facts.h"
#include "mixer/explain/stream_report.h"
#include "mixer/state/codes.h"
#include "mixer/state/names.h"
#include "support/diagnostics.h"

namespace spvmix::mixer {

namespace {

class NameExplainer {
public:
    NameExplainer(Link& link, std::string_view name) : link_(link), name_(name) {}

    Result<std::string> explain() {
        for (Node* node : allNodes(link_)) {
            for (const Chain* chain : chainsOf(link_, *node)) {
                for (const Override* method = chain->last; method; method = method->previous) {
                    const uint32_t function = method->declaration().function;
                    if (function != ir::kNone) methodOf_[{method->entry, function}] = {chain, method};
                }
                chains_.push_back({node, chain});
            }
        }
        for (NodeMixin* entry : link_.entries) {
            if (isGenerated(*entry->instance)) continue;
            explainMixin(*entry);
            for (uint32_t i = 0; i < entry->fragment->variables.size(); ++i) explainVariable(*entry, i);
            for (size_t i = 0; i < entry->fragment->slots.size(); ++i) explainSlot(*entry, i);
        }
        for (const auto& [node, chain] : chains_) explainChain(*node, *chain);
        const std::string streams = describeStreams(link_, [&](const LinkedVariable& stream) {
            return streams_.contains(&stream) || matches(authorNameOf(stream)) || matches(stream.semanticName);
        });
        if (!streams.empty()) text_ += "Streams\n" + streams;
        if (!text_.empty()) return {std::move(text_)};

        Diagnostic error = makeError(codes::kUnknownName, fmt::format("no mixin of the program declares '{}'", name_));
        suggestClosest(error, name_, std::vector<std::string>(known_.begin(), known_.end()));
        return {.diagnostics = {std::move(error)}};
    }

private:
    /// A function whose text names a declaration.
    struct Mention {
        const NodeMixin* entry;
        uint32_t function;
        const ir::Symbol* symbol;

        bool isReached() const { return entry->functions && entry->functions[function]; }
    };

    bool matches(std::string_view name) {
        if (!name.empty()) known_.emplace(name);
        return !name.empty() && name == name_;
    }

    bool matches(const NodeMixin& owner, const std::string& member) {
        const std::string_view mixin = ir::declaredName(owner.fragment->self().name.text);
        return matches(member) || matches(fmt::format("{}.{}", mixin, member));
    }

    std::string inNode(Node& node) const { return node.isRoot() ? "" : ", in the slot " + labelOf(link_, node); }

    /// Symbols are matched by name, in the functions that can see a member of `owner`.
    template <class IsMatch>
    std::vector<Mention> findMentions(const NodeMixin& owner, bool isStage, IsMatch isMatch) const {
        std::vector<Mention> mentions;
        for (const NodeMixin* entry : link_.entries) {
            const ir::Fragment& fragment = *entry->fragment;
            for (uint32_t function = 0; function < fragment.functions.size(); ++function) {
                // A mixin has an entry for its `stage` members and one for the others; only one has each method.
                const auto isThis = [&](const ir::Method& method) { return method.function == function; };
                const auto method = std::find_if(fragment.methods.begin(), fragment.methods.end(), isThis);
                if (method != fragment.methods.end() && !entry->has(*method)) continue;
                for (const ir::Symbol& symbol : fragment.functions[function].symbols) {
                    const bool isThroughSlot =
                        symbol.via != ir::kNone && !owner.node->isRoot() && owner.node->holder->node == entry->node;
                    const bool isVisible = isStage || isThroughSlot || entry->node == owner.node;
                    if (!isVisible || !isMatch(*entry, symbol)) continue;
                    mentions.push_back({entry, function, &symbol});
                    break;
                }
            }
        }
        return mentions;
    }

    std::string whyIdle(const Mention& mention) const {
        const auto found = methodOf_.find({mention.entry, mention.function});
        if (found == methodOf_.end() || found->second.first->last == found->second.second)
            return "which no running code calls";
        // The nearest later override that runs is the one that does not call `base`.
        const Override* blocker = nullptr;
        for (const Override* later = found->second.first->last; later != found->second.second; later = later->previous)
            if (isReached(*later)) blocker = later;
        if (!blocker) return "which no running code calls";
        return fmt::format("which {} overrides without calling base", authorNameOf(*blocker->entry->instance));
    }

    /// Lists the mentions that run, or else why none does.
    void listMentions(const std::vector<Mention>& mentions, bool isInProgram, std::string_view verb) {
        std::set<std::string> said;
        for (const Mention& mention : mentions) {
            if (mention.isReached() != isInProgram || isBuiltIn(*mention.entry->instance)) continue;
            const std::string line = fmt::format(
                "  {} {} at {}{}\n", verb,
                authorNameOf(*mention.entry, mention.entry->fragment->functions[mention.function]),
                placeOf({mention.entry, mention.symbol->location}), isInProgram ? "" : ", " + whyIdle(mention));
            if (said.insert(line).second) text_ += line;
        }
        if (said.empty() && !isInProgram) text_ += fmt::format("  {} no code\n", verb);
    }

    void explainMixin(NodeMixin& entry) {
        const std::string& full = entry.fragment->self().name.text;
        if (!matches(ir::declaredName(full)) && !matches(authorNameOf(*entry.instance))) return;
        const std::string remark = remarkOn(link_, entry);
        text_ += fmt::format("{} {} at {}{}{}\n", entry.fragment->kind == ir::ShaderKind::Block ? "Block" : "Mixin",
                             authorNameOf(*entry.instance), placeOf({&entry, entry.fragment->location}),
                             inNode(*entry.node), remark.empty() ? "" : " (" + remark + ")");
    }

    void explainVariable(NodeMixin& entry, uint32_t index) {
        const ir::Variable& declared = entry.fragment->variables[index];
        if (!entry.has(declared.isStage)) return;
        const LinkedVariable& linked = link_.variable(entry, index);
        const std::string key = std::string(entry.instance->resolve(declared.key).text);
        if (!matches(entry, declared.name.text) && !matches(key) && !matches(linked.key)) return;
        if (linked.isStream() && std::any_of(linked.flags.begin(), linked.flags.end(), std::identity())) {
            streams_.insert(&linked);
            return;
        }
        const bool isParameter = linked.is(ir::VariableKind::Uniform) || linked.is(ir::VariableKind::Resource) ||
                                 linked.is(ir::VariableKind::SpecialisationConstant);
        const std::string_view kind = linked.isStream() ? "Stream" : isParameter ? "Parameter" : "Variable";
        text_ += fmt::format("{} {} {} of {} at {}{}\n", kind, declared.type.text(), declared.name.text,
                             authorNameOf(*entry.instance), placeOf({&entry, declared.location}), inNode(*entry.node));
        const bool isUsed = linked.usedIn != 0;
        if (isUsed) {
            text_ +=
                isParameter ? fmt::format("  in the program, with the key {}\n", linked.key) : "  in the program\n";
        } else {
            text_ += linked.key.empty() ? "  not in the program, since no running code uses it\n"
                                        : "  without effect: it is kept with its block, but no running code uses it\n";
        }
        const auto isMatch = [&](const NodeMixin& user, const ir::Symbol& symbol) {
            return symbol.kind == ir::SymbolKind::Variable && symbol.member == declared.name.hash &&
                   user.instance->identityOf(symbol.owner) == entry.instance->shader->identity;
        };
        listMentions(findMentions(entry, declared.isStage, isMatch), isUsed, "used by");
    }

    void explainSlot(NodeMixin& entry, size_t index) {
        const ir::Slot& slot = entry.fragment->slots[index];
        if (!entry.has(slot.isStage) || !matches(entry, slot.name.text)) return;
        text_ += fmt::format("Slot {} of {} at {}{}\n", slot.name.text, authorNameOf(*entry.instance),
                             placeOf({&entry, slot.location}), inNode(*entry.node));
        if (entry.slots[index].elements.empty()) text_ += "  no elements\n";
        for (const Node* child : entry.slots[index].elements) {
            std::string mixins;
            for (const CompiledMixin* mixin : child->mixins) mixins += (mixins.empty() ? "" : ", ") + textOf(*mixin);
            text_ += child->isRoot() ? "  the root\n"
                     : child->source ? "  filled with " + mixins + "\n"
                                     : "  not filled, so it has the methods of " + mixins + "\n";
        }
    }

    void explainChain(Node& node, const Chain& chain) {
        const Override& winner = *chain.last;
        if (isGenerated(*winner.entry->instance)) return;
        bool isNamed = false, runs = false;
        for (const Override* method = &winner; method; method = method->previous) {
            isNamed = matches(*method->entry, method->details().name.text) || isNamed;
            runs = runs || isReached(*method);
        }
        if (!isNamed) return;
        text_ += fmt::format("Method {}{}\n", signatureOf(winner), inNode(node));
        for (const Override* method = &winner; method; method = method->previous)
            text_ += "  " + describeOverride(*method, winner) + '\n';
        const auto isMatch = [&](const NodeMixin&, const ir::Symbol& symbol) {
            return symbol.kind == ir::SymbolKind::Call && symbol.member == winner.declaration().signature;
        };
        const std::vector<Mention> calls = findMentions(*winner.entry, winner.declaration().isStage, isMatch);
        const auto isCopy = [](const Mention& call) { return call.isReached() && call.symbol->isInlined; };
        const bool isInlined = !runs && std::any_of(calls.begin(), calls.end(), isCopy);
        if (isInlined) text_ += "  its code was copied into its callers\n";
        if (!runs && !isInlined) text_ += "  not in the program, since no running code calls it\n";
        listMentions(calls, runs || isInlined, "called by");
    }

    Link& link_;
    std::string_view name_;
    std::vector<std::pair<Node*, const Chain*>> chains_;
    std::map<std::pair<const NodeMixin*, uint32_t>, std::pair<const Chain*, const Override*>> methodOf_;
    std::set<const LinkedVariable*> streams_;
    std::set<std::string, std::less<>> known_;
    std::string text_;
};

}  // namespace

Result<std::string> explainOneName(Link& link, std::string_view name) {
    return NameExplainer(link, name).explain();
}

}  // namespace spvmix::mixer
