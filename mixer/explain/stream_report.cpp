#include "mixer/explain/stream_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "mixer/explain/facts.h"

namespace spvmix::mixer {

namespace {

class StreamReport {
public:
    explicit StreamReport(const Link& link) : link_(link) {
        // A pass has a stream for each time that a block writes a name. Its author knows them as one.
        std::map<std::string, const LinkedVariable*> byName;
        for (const LinkedVariable* stream : link.streams) {
            const LinkedVariable* first = stream;
            if (isWiring(*stream)) first = byName.emplace(authorNameOf(*stream), stream).first->second;
            firstVersion_[stream] = first;
        }
        for (const LinkedStage& stage : link.stages) {
            addPorts(stage, stage.inputs, "input");
            seen_.clear();
            for (const EntryCall* call : {&stage.main, &stage.patchConstants})
                if (call->function) findAccesses(stage.stage, *call->function, call->function->body, 0);
            addPorts(stage, stage.outputs, "output");
        }
    }

    std::string describe(const std::function<bool(const LinkedVariable&)>& isWanted) {
        std::string text;
        for (const LinkedVariable* stream : link_.streams) {
            if (firstVersion_[stream] != stream || !isWanted(*stream)) continue;
            text += fmt::format("  {} {}", stream->type().text(), authorNameOf(*stream));
            if (!stream->semanticName.empty() && !isWiring(*stream)) text.append(" : ").append(stream->semanticName);
            if (!isBuiltIn(*stream->entry->instance) && !isWiring(*stream)) {
                text += fmt::format(", declared by {} at {}", authorNameOf(*stream->entry->instance),
                                    placeOf(stream->site()));
            }
            text += '\n';
            for (const std::string& event : events_[stream]) text += "    " + event + '\n';
        }
        return text;
    }

private:
    void add(const LinkedVariable* stream, Stage stage, std::string_view what) {
        std::vector<std::string>& known = events_[firstVersion_[stream]];
        std::string event = fmt::format("{:<8} {}", traitsOf(stage).title, what);
        if (std::find(known.begin(), known.end(), event) == known.end()) known.push_back(std::move(event));
    }

    void addPorts(const LinkedStage& stage, std::span<const Port> ports, std::string_view direction) {
        for (const Port& port : ports) {
            add(port.stream, stage.stage,
                fmt::format("{}, {}", direction,
                            port.isBuiltIn() ? "built in" : fmt::format("location {}", port.location)));
        }
    }

    static std::string describeAccess(const LinkedFunction& function, const ir::Use& use) {
        const CompiledMixin& mixin = *function.entry->instance;
        const std::string_view verb = ir::isWrite(use.access) ? "written" : "read";
        if (isBuiltIn(mixin)) {
            const bool isDefault = mixin.fragment->self().name.text == "__Constant";
            return isDefault ? "given its default" : fmt::format("{} to be handed on", verb);
        }
        return fmt::format("{} by {} at {}", verb, authorNameOf(*function.entry, *function.code),
                           placeOf({function.entry, function.code->symbols[use.target].location}));
    }

    void findAccesses(Stage stage, const LinkedFunction& function, const BoundRegion& bound, uint32_t regionIndex) {
        if (regionIndex == 0 && !seen_.insert(&function).second) return;
        const ir::Function& code = *function.code;
        const ir::Region& region = code.regions[regionIndex];
        for (const ir::Use& use : region.uses.of(code.uses)) {
            if (use.access == ir::Access::Foreach) {
                for (const BoundRegion& copy : bound.copiesOf(use.target))
                    findAccesses(stage, function, copy, use.target);
                continue;
            }
            const Target target = bound.targets[use.target - region.symbols.first];
            if (ir::isCall(use.access)) {
                findAccesses(stage, *target.function, target.function->body, 0);
            } else if (use.access != ir::Access::Mention) {
                add(target.variable, stage, describeAccess(function, use));
            }
        }
    }

    const Link& link_;
    std::map<const LinkedVariable*, const LinkedVariable*> firstVersion_;
    std::map<const LinkedVariable*, std::vector<std::string>> events_;
    std::set<const LinkedFunction*> seen_;
};

}  // namespace

std::string describeStreams(const Link& link, const std::function<bool(const LinkedVariable&)>& isWanted) {
    return StreamReport(link).describe(isWanted);
}

}  // namespace spvmix::mixer
