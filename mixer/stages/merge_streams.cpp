#include "mixer/state/passes.h"
#include "mixer/state/report.h"

namespace spvmix::mixer {

namespace {

// Streams spelled alike must agree in type. Two spellings of a system value need not, nor need an entry method's
// parameter: they stay apart, and each is converted from the built-in.
bool mustAgree(const LinkedVariable& first, const ir::Variable& second, std::string_view secondName) {
    return !first.declaration->isParameter && !second.isParameter && first.semanticName == secondName;
}

void mergeStream(Link& link, ir::HashTable<LinkedVariable*>& bySemantic, NodeMixin& entry, uint32_t index) {
    const ir::Variable& declared = entry.fragment->variables[index];
    const std::string_view name = entry.instance->resolve(declared.semanticName).text;
    const bool isForwarded = declared.semanticName.parameter != ir::kNone;
    const ir::Semantic semantic = isForwarded ? ir::parseSemantic(name) : declared.semantic;
    if (!semantic.identity) return;

    // In plain HLSL a semantic means something else on each side of each stage.
    if (link.plainFile) {
        LinkedVariable& stream = link.variable(entry, index);
        stream.semanticName = name;
        stream.semantic = semantic;
        return;
    }
    LinkedVariable*& first = bySemantic[semantic.identity];
    if (first && first->type() == declared.type) {
        first->interpolation |= declared.interpolation;
        first->isPrecise |= declared.isPrecise;
        link.variableCell(entry, index) = first;
        return;
    }
    LinkedVariable& stream = link.variable(entry, index);
    stream.semanticName = name;
    stream.semantic = semantic;
    if (first && mustAgree(*first, declared, name)) {
        reportError(
            link, codes::kSemanticConflict, stream.site(),
            fmt::format("semantic '{}' has type '{}' here, but '{}' elsewhere", name, declared.type.text(),
                        first->type().text()),
            {{fmt::format("stream '{}' has it first", first->declaration->name.text), locate(link, first->site())}});
    }
    if (!first || (first->declaration->isParameter && !declared.isParameter)) first = &stream;
    if (semantic.systemValue == ir::SystemValue::Position && !link.position) link.position = &stream;
}

}  // namespace

void mergeStreams(Link& link) {
    ir::HashTable<LinkedVariable*> bySemantic(link.arena, 64);
    for (NodeMixin* entry : link.entries)
        for (const uint32_t index : entry->fragment->index.semanticStreams)
            if (entry->has(entry->fragment->variables[index].isStage)) mergeStream(link, bySemantic, *entry, index);
}

}  // namespace spvmix::mixer
