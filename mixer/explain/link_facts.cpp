#include "mixer/explain/link_facts.h"

#include <set>
#include <unordered_map>

#include "mixer/explain/facts.h"
#include "mixer/state/names.h"

namespace spvmix::mixer {
namespace {

class FactReader {
public:
    explicit FactReader(Link& link) : link_(link) {}

    LinkFacts read() {
        for (Node* node : allNodes(link_)) readMethods(*node);
        for (const LinkedStage& stage : link_.stages) readStage(stage);
        for (const Descriptor& descriptor : link_.descriptors) {
            if (descriptor.buffer) readBuffer(*descriptor.buffer);
            if (descriptor.resource)
                parameters_[descriptor.resource] = parameterFact(*descriptor.resource, descriptor.binding());
        }
        if (link_.pushConstants) readBuffer(*link_.pushConstants);
        for (const NodeMixin* entry : link_.entries) readDeclarations(*entry);
        return std::move(facts_);
    }

private:
    static SourceLocation sourceOf(const NodeMixin& entry, ir::Location location) {
        const auto& files = entry.fragment->files;
        return {location.file < files.size() ? files[location.file].path : "", location.line, location.column,
                location.length};
    }

    void readMethods(Node& node) {
        const std::string label = labelOf(link_, node);
        for (const Chain* chain : chainsOf(link_, node)) {
            const Override* later = nullptr;
            for (const Override* method = chain->last; method; later = method, method = method->previous) {
                facts_.methods.push_back({sourceOf(*method->entry, method->details().location),
                                          std::string(method->details().name.text), label,
                                          method->declaration().function == ir::kNone, isReached(*method),
                                          method->previous ? textOf(*method->previous->entry->instance) : "",
                                          later ? textOf(*later->entry->instance) : ""});
            }
        }
    }

    void readStage(const LinkedStage& stage) {
        const std::string_view name = traitsOf(stage.stage).title;
        for (const bool isOutput : {false, true}) {
            for (const Port& port : isOutput ? stage.outputs : stage.inputs) {
                streams_[port.stream].ports.push_back(
                    {name, isOutput, port.isBuiltIn() ? std::nullopt : std::optional(port.location)});
            }
        }
        std::set<const LinkedFunction*> seen;
        for (const EntryCall* call : {&stage.main, &stage.patchConstants}) {
            if (call->function) readAccesses(name, *call->function, call->function->body, 0, seen);
        }
    }

    void readAccesses(std::string_view stage, const LinkedFunction& function, const BoundRegion& bound,
                      uint32_t regionIndex, std::set<const LinkedFunction*>& seen) {
        if (regionIndex == 0 && !seen.insert(&function).second) return;
        const ir::Function& code = *function.code;
        const ir::Region& region = code.regions[regionIndex];
        for (const ir::Use& use : region.uses.of(code.uses)) {
            if (use.access == ir::Access::Foreach) {
                for (const BoundRegion& copy : bound.copiesOf(use.target))
                    readAccesses(stage, function, copy, use.target, seen);
                continue;
            }
            const Target target = bound.targets[use.target - region.symbols.first];
            if (ir::isCall(use.access)) {
                readAccesses(stage, *target.function, target.function->body, 0, seen);
            } else if (use.access != ir::Access::Mention && target.variable->isStream()) {
                const bool isWrite = ir::isWrite(use.access);
                if (!accesses_.emplace(target.variable, &code, stage, isWrite).second) continue;
                streams_[target.variable].accesses.push_back(
                    {stage, isWrite, std::string(code.name),
                     sourceOf(*function.entry, code.symbols[use.target].location)});
            }
        }
    }

    static ParameterFact parameterFact(const LinkedVariable& variable, Binding binding) {
        return {.key = std::string(variable.key),
                .isUsed = variable.usedIn != 0,
                .offset = variable.offset,
                .hasBinding = binding.number != ir::kNone,
                .set = binding.set,
                .binding = binding.number};
    }

    void readBuffer(const LinkedBuffer& buffer) {
        for (const LinkedVariable* member : buffer.members) {
            (parameters_[member] = parameterFact(*member, buffer.isPushConstant ? Binding() : buffer.binding)).buffer =
                buffer.name;
        }
    }

    void readDeclarations(const NodeMixin& entry) {
        facts_.mixins.push_back(sourceOf(entry, entry.fragment->location));
        for (size_t i = 0; i < entry.fragment->variables.size() && !entry.isClone; ++i) {
            const ir::Variable& declared = entry.fragment->variables[i];
            if (!entry.has(declared.isStage)) continue;
            const LinkedVariable* linked = entry.variables ? entry.variables[i] : nullptr;
            if (declared.kind == ir::VariableKind::Stream || declared.kind == ir::VariableKind::PatchStream) {
                facts_.streams.emplace_back(streams_[linked]).place = sourceOf(entry, declared.location);
            } else if (declared.kind == ir::VariableKind::Uniform || declared.kind == ir::VariableKind::Resource) {
                facts_.parameters.emplace_back(parameters_[linked]).place = sourceOf(entry, declared.location);
            }
        }
    }

    Link& link_;
    LinkFacts facts_;
    std::unordered_map<const LinkedVariable*, StreamFact> streams_;
    std::unordered_map<const LinkedVariable*, ParameterFact> parameters_;
    std::set<std::tuple<const LinkedVariable*, const ir::Function*, std::string_view, bool>> accesses_;
};

}  // namespace

LinkFacts factsOf(Link& link) {
    return FactReader(link).read();
}

}  // namespace spvmix::mixer
