// Names for streams and uniforms that are the same in every link, so that one link can keep what another needs.
#include <fmt/core.h>

#include "mixer/stages/system_values.h"
#include "mixer/state/names.h"
#include "mixer/state/passes.h"

namespace spvmix::mixer {

namespace {

std::string memberName(Link& link, const LinkedVariable& variable) {
    if (variable.semantic.identity) return std::string(normaliseSemantic(variable.semanticName, link.arena));
    return fmt::format("{}.{}{}", textOf(*variable.entry->instance), variable.declaration->name.text,
                       pathOf(*variable.entry->node, link.arena));
}

std::vector<std::string> describeVaryings(Link& link, std::span<const Port> ports) {
    std::vector<std::string> varyings;
    for (const Port& port : ports) {
        if (port.isBuiltIn()) continue;
        varyings.push_back(
            fmt::format("'{} {}' at location {}", typeOf(port).text(), memberName(link, *port.stream), port.location));
    }
    return varyings;
}

SharedInterface::Use useOf(Link& link, const LinkedVariable& variable, Binding binding) {
    return {.identity = memberName(link, variable),
            .key = std::string(variable.key),
            .type = (variable.declaration->rowMajor ? "row_major " : "") + variable.type().text(),
            .set = binding.set,
            .binding = binding.number,
            .stages = variable.emittedIn};
}

void addMembers(Link& link, const LinkedBuffer& buffer, SharedInterface& shared) {
    for (const LinkedVariable* member : buffer.members) {
        shared.members.push_back(memberName(link, *member));
        // One member that a host lists stands for every uniform with its key.
        const bool isListed = buffer.hostGroup && !buffer.hostGroup->members.empty();
        const StageMask stages = isListed ? buffer.emittedIn : member->emittedIn;
        if (!stages) continue;
        SharedInterface::Use use =
            useOf(link, *member, buffer.isPushConstant ? Binding{UINT32_MAX, 0} : buffer.binding);
        use.stages = stages;
        use.buffer = buffer.name;
        use.offset = member->offset;
        use.size = member->declaration->layout.size;
        shared.uses.push_back(std::move(use));
    }
}

}  // namespace

std::vector<LinkedVariable*> findKept(Link& link) {
    const std::span<const std::string> names = link.options.pairing->keep;
    std::vector<LinkedVariable*> kept;
    for (NodeMixin* entry : link.entries) {
        for (uint32_t index = 0; index < entry->fragment->variables.size(); ++index) {
            const ir::Variable& declared = entry->fragment->variables[index];
            const bool isShared =
                declared.kind == ir::VariableKind::Stream || declared.kind == ir::VariableKind::Uniform;
            if (!isShared || !entry->has(declared.isStage)) continue;
            LinkedVariable& variable = link.variable(*entry, index);
            if (std::binary_search(names.begin(), names.end(), memberName(link, variable))) kept.push_back(&variable);
        }
    }
    return kept;
}

SharedInterface describeSharedInterface(Link& link) {
    const std::span<const Port> pixelInputs = link.stage(Stage::Fragment).inputs;
    SharedInterface shared{.vertexOutputs = describeVaryings(link, link.stage(Stage::Vertex).outputs),
                           .pixelInputs = describeVaryings(link, pixelInputs)};
    for (const Port& port : pixelInputs)
        if (!port.isBuiltIn()) shared.members.push_back(memberName(link, *port.stream));
    for (const Descriptor& descriptor : link.descriptors) {
        if (descriptor.buffer) addMembers(link, *descriptor.buffer, shared);
        if (descriptor.resource && descriptor.resource->emittedIn)
            shared.uses.push_back(useOf(link, *descriptor.resource, descriptor.binding()));
    }
    if (link.pushConstants) addMembers(link, *link.pushConstants, shared);
    return shared;
}

}  // namespace spvmix::mixer
