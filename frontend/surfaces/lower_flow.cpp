// Turns a pass's graph into mixins. The mixer does the rest: a stream that crosses stages becomes a varying, and one
// that is read but never written becomes a vertex input.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "frontend/surfaces/flow.h"
#include "ir/fragment/plain_hlsl.h"

namespace spvmix::frontend::surfaces {
namespace {

/// The semantic of each value's stream. A made-up one has a dot, so it is none of the user's.
std::vector<std::string> nameStreams(const Flow& flow) {
    std::vector<std::string> streams;
    std::map<std::string, std::string> spellings;  // The mixer merges streams by their semantics' exact text.
    for (const Flow::Value& value : flow.values) {
        streams.push_back(value.source.empty()
                              ? fmt::format("{}.{}", value.name, streams.size())
                              : spellings.emplace(ir::canonicalSemantic(value.source), value.source).first->second);
    }
    return streams;
}

Stage firstStageOf(StageMask stages) {
    return stages & maskOf(Stage::Vertex) ? Stage::Vertex : Stage::Fragment;
}

Composition::Mixin callerOf(const Flow::Step& step, size_t number, const std::vector<std::string>& streams) {
    Composition::Mixin mixin{.name = step.block->mixin(nameOf(step.stage)), .origin = step.origin};
    bool writes = false;
    for (size_t i = 0; i < step.inputs.size(); ++i) {
        const TypedField& field = step.block->fields[i];
        if (field.isRead) mixin.arguments.push_back(streams[step.inputs[i]]);
        if (field.isWritten) mixin.arguments.push_back(streams[step.outputs[i]]);
        writes |= field.isWritten;
    }
    if (!writes) mixin.arguments.push_back(fmt::format("Step.{}", number));
    return mixin;
}

}  // namespace

void markNeeded(Flow& flow) {
    const auto need = [&](uint32_t value, Stage stage) {
        for (; value != ir::kNone; value = flow.values[value].passedFrom) flow.values[value].neededIn |= maskOf(stage);
    };
    for (const auto& [name, bound] : flow.bySemantic) {
        if (bound.isSystemValue) need(bound.value, bound.stage);
    }
    std::map<Stage, std::set<ir::Hash>> neededStatics;
    for (auto step = flow.steps.rbegin(); step != flow.steps.rend(); ++step) {
        const BlockCode& code = step->block->code;
        std::set<ir::Hash>& statics = neededStatics[step->stage];
        step->isNeeded = code.hasEffect || std::ranges::any_of(code.writtenStatics,
                                                               [&](ir::Hash each) { return statics.contains(each); });
        for (const uint32_t output : step->outputs)
            step->isNeeded |= output != ir::kNone && flow.values[output].neededIn;
        if (step->isNeeded) statics.insert(code.usedStatics.begin(), code.usedStatics.end());
        for (size_t i = 0; step->isNeeded && i < step->inputs.size(); ++i) {
            if (step->block->fields[i].isRead) need(step->inputs[i], step->stage);
        }
    }
}

std::vector<Composition::Mixin> mixinsOf(const Flow& flow) {
    std::vector<std::string> streams = nameStreams(flow);

    // A value is written straight to its system value, unless something else needs it to stay apart.
    std::vector<Composition::Mixin> copies;
    std::set<uint32_t> direct;
    for (const auto& [name, bound] : flow.bySemantic) {
        if (!bound.isSystemValue) continue;
        const Flow::Value& value = flow.values[bound.value];
        const bool isLocal =
            value.source.empty() && value.stage == bound.stage && value.neededIn == maskOf(bound.stage);
        if (isLocal && direct.insert(bound.value).second) {
            streams[bound.value] = bound.semantic;
        } else {
            copies.push_back(copyMixin(bound.stage, value.field->type.text(), streams[bound.value], bound.semantic));
        }
    }

    std::vector<Composition::Mixin> mixins;
    for (size_t i = 0; i < flow.values.size(); ++i) {
        const Flow::Value& value = flow.values[i];
        if (value.constant.empty() || !value.neededIn) continue;
        mixins.push_back(
            constantMixin(firstStageOf(value.neededIn), value.field->type.text(), value.constant, streams[i]));
    }
    for (size_t i = 0; i < flow.steps.size(); ++i) {
        if (flow.steps[i].isNeeded) mixins.push_back(callerOf(flow.steps[i], i, streams));
    }
    mixins.insert(mixins.end(), copies.begin(), copies.end());
    return mixins;
}

}  // namespace spvmix::frontend::surfaces
