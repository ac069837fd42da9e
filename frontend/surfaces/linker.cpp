#include "frontend/surfaces/linker.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/dialects/blocks/codes.h"
#include "ir/fragment/plain_hlsl.h"
#include "support/diagnostics.h"

namespace spvmix::frontend::surfaces {

std::optional<Flow> PassLinker::link(const TemplatePass& pass, std::span<const BlockLink> links) {
    std::optional<Flow> flow = traceFlow(context_, pass, links);
    if (!flow) return flow;
    const size_t errorsBefore = context_.resolver.errorCount();
    markNeeded(*flow);
    checkInputs(*flow);
    checkVertexInputs(*flow);
    checkOutputs(*flow, pass);
    if (context_.resolver.errorCount() != errorsBefore) return std::nullopt;
    return flow;
}

void PassLinker::checkInputs(const Flow& flow) {
    for (const Flow::Step& step : flow.steps) {
        for (size_t i = 0; i < step.inputs.size(); ++i) {
            const TypedField* field = &step.block->fields[i];
            if (!field->isInput) continue;
            const Flow::Value& value = flow.values[step.inputs[i]];
            if (!value.isMissing) {
                provided_.insert(field);
            } else if (value.neededIn) {
                context_.resolver.report({describeMissing(flow, step, step.inputs[i])});
            } else {
                missing_.emplace_back(field, describeMissing(flow, step, step.inputs[i]));
            }
        }
    }
}

void PassLinker::reportInputsMissingEverywhere() {
    for (const auto& [field, error] : missing_) {
        if (provided_.insert(field).second) context_.resolver.report({error});
    }
}

Diagnostic PassLinker::describeMissing(const Flow& flow, const Flow::Step& step, uint32_t input) const {
    const Flow::Value& value = flow.values[input];
    std::vector<std::string> earlier;
    for (uint32_t i = 0; i < input; ++i) {
        if (!flow.values[i].isMissing) earlier.push_back(flow.values[i].name);
    }
    const std::string renamed = value.name == value.field->name ? "" : fmt::format(" for '{}'", value.field->name);
    Diagnostic error =
        makeError(codes::kUnprovidedInput,
                  fmt::format("nothing provides the input '{}'{} of {}", value.name, renamed, value.owner),
                  placeOf(value.field->origin));
    suggestClosest(error, value.name, earlier);
    error.notes.push_back(
        {fmt::format("in {}, no earlier block has such an output, and it has no semantic or default", step.whereabouts),
         placeOf(step.origin)});
    for (const auto& [point, fields] : context_.owner.points) {
        for (const TypedField& field : fields) {
            if (field.name == value.name && field.defaultValue.empty()) {
                error.notes.push_back(
                    {fmt::format("point '{}' has it, but gives it no default", point), placeOf(field.origin)});
            }
        }
    }
    return error;
}

void PassLinker::checkVertexInputs(const Flow& flow) {
    std::map<std::string, const Flow::Value*> bySemantic;
    for (const Flow::Value& value : flow.values) {
        if (value.source.empty() || !value.neededIn) continue;
        const Flow::Value& first = *bySemantic.emplace(ir::canonicalSemantic(value.source), &value).first->second;
        if (first.field->type == value.field->type) continue;
        context_.resolver.error(
            codes::kFieldMismatch, value.field->origin,
            fmt::format("type mismatch: '{}' has the type '{}' in {}, but '{}' in {}", value.source,
                        value.field->type.text(), value.owner, first.field->type.text(), first.owner),
            {{fmt::format("{} declares '{}' here", first.owner, first.field->name), placeOf(first.field->origin)}});
    }
}

void PassLinker::checkOutputs(const Flow& flow, const TemplatePass& pass) {
    // A block with an effect may write the position through a mixin's stream.
    const auto hasEffectIn = [&](Stage stage) {
        return std::any_of(flow.steps.begin(), flow.steps.end(),
                           [&](const Flow::Step& step) { return step.stage == stage && step.block->code.hasEffect; });
    };
    const bool hasOutput = std::any_of(flow.bySemantic.begin(), flow.bySemantic.end(),
                                       [](const auto& each) { return each.second.isSystemValue; });
    if (!pass.vertex.empty() && !flow.bySemantic.contains(ir::canonicalSemantic("SV_Position")) &&
        !hasEffectIn(Stage::Vertex)) {
        context_.resolver.error(codes::kEmptyPass, pass.origin,
                                fmt::format("no vertex block of pass '{}' writes 'SV_Position'", pass.name));
    } else if (!hasOutput && !hasEffectIn(Stage::Vertex) && !hasEffectIn(Stage::Fragment)) {
        context_.resolver.error(codes::kEmptyPass, pass.origin,
                                fmt::format("pass '{}' writes no system value, such as 'SV_Target0'", pass.name));
    }
}

}  // namespace spvmix::frontend::surfaces
