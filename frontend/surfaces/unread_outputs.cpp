#include "frontend/surfaces/unread_outputs.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/dialects/blocks/codes.h"
#include "support/diagnostics.h"

namespace spvmix::frontend::surfaces {
namespace {

/// By value. A point reads its outputs, whether or not this pass has a use for them.
std::vector<bool> findReadValues(const Flow& flow) {
    std::vector<bool> isRead(flow.values.size());
    for (size_t i = 0; i < isRead.size(); ++i) isRead[i] = flow.values[i].isReadByPoint || flow.values[i].neededIn;
    for (const Flow::Step& step : flow.steps) {
        for (const uint32_t input : step.inputs) {
            if (input != ir::kNone) isRead[input] = true;
        }
    }
    return isRead;
}

bool hasOutput(const std::vector<TypedField>& point, const std::string& name) {
    return std::any_of(point.begin(), point.end(),
                       [&](const TypedField& field) { return field.isOutput && field.name == name; });
}

/// The end of the warning: what is likely to be wrong.
void addLikelyCause(Diagnostic& warning, const Flow& flow, const Flow::Step& step, const std::string& name,
                    const ConfiguredTemplate& owner) {
    std::vector<std::string> wanted;
    for (const Flow::Step* later = &step + 1; later != flow.steps.data() + flow.steps.size(); ++later) {
        for (size_t i = 0; i < later->outputs.size(); ++i) {
            if (later->outputs[i] != ir::kNone && flow.values[later->outputs[i]].name == name) {
                warning.message += fmt::format(", as block '{}' overwrites it", later->block->name());
                return;
            }
            if (later->block->fields[i].isInput) wanted.push_back(flow.values[later->inputs[i]].name);
        }
    }
    for (const auto& [point, fields] : owner.points) {
        if (point == step.point || !hasOutput(fields, name)) continue;
        warning.message += fmt::format(" at point '{}'; did you mean to link it to '{}'?", step.point, point);
        return;
    }
    for (const auto& [point, fields] : owner.points) {
        for (const TypedField& field : fields) {
            if (field.isOutput) wanted.push_back(field.name);
        }
    }
    suggestClosest(warning, name, wanted);
}

Diagnostic describeUnread(const Flow& flow, const Flow::Step& step, const Flow::Value& value,
                          const ConfiguredTemplate& owner) {
    const std::string renamed = value.name == value.field->name ? "" : fmt::format(" for '{}'", value.field->name);
    std::string outputs;
    for (const TypedField& field : owner.points.at(step.point)) {
        if (field.isOutput) outputs += fmt::format("{}'{}'", outputs.empty() ? "" : ", ", field.name);
    }
    Diagnostic warning = makeWarning(
        codes::kUnreadOutput, fmt::format("nothing reads the output '{}'{} of {}", value.name, renamed, value.owner),
        placeOf(renamed.empty() ? value.field->origin : step.origin),
        {{fmt::format("it is linked to point '{}' of template '{}', which takes {}", step.point, owner.name,
                      outputs.empty() ? "no output" : outputs),
          placeOf(step.origin)}});
    addLikelyCause(warning, flow, step, value.name, owner);
    return warning;
}

}  // namespace

void UnreadOutputs::addPass(const Flow& flow, const ConfiguredTemplate& owner) {
    const std::vector<bool> isRead = findReadValues(flow);
    for (const Flow::Step& step : flow.steps) {
        for (size_t i = 0; !step.point.empty() && i < step.outputs.size(); ++i) {
            const TypedField& field = step.block->fields[i];
            // An `inout` field may be there only to be read.
            if (step.outputs[i] == ir::kNone || (field.isInput && !field.isAssigned)) continue;
            const Flow::Value& value = flow.values[step.outputs[i]];
            Output output{&field, value.name, step.point};
            if (isRead[step.outputs[i]] || isReadUnderOtherSettings(value.name, owner)) {
                read_.insert(std::move(output));
            } else {
                unread_.emplace_back(std::move(output), describeUnread(flow, step, value, owner));
            }
        }
    }
}

/// The blocks that the settings leave out are not compiled, so this goes by the names of their parameters.
bool UnreadOutputs::isReadUnderOtherSettings(const std::string& name, const ConfiguredTemplate& owner) {
    const auto isOutputOfPoint = [&](const auto& point) { return hasOutput(point.second, name); };
    if (std::any_of(owner.points.begin(), owner.points.end(), isOutputOfPoint)) return false;
    SurfaceResolver quiet = resolver_;  // What is wrong with such a block is no error of this surface.
    for (const PassStep& step : owner.omittedSteps) {
        if (step.isPoint) continue;
        const auto renames = [&](const PassStep::Rename& rename) { return rename.name == name; };
        if (std::any_of(step.renames.begin(), step.renames.end(), renames)) return true;
        const SourcePart block = quiet.tryFind(NameKind::Block, step.name, owner.source, step.origin);
        const ast::Node* method = block ? findEntryMethod(*block.part) : nullptr;
        for (const ast::Node* field : method ? ast::Function{*method}.parameters() : ast::Nodes()) {
            if (field->text == name && (field->has(ast::kIn) || !field->has(ast::kOut))) return true;
        }
    }
    return false;
}

void UnreadOutputs::report() {
    for (const auto& [output, warning] : unread_) {
        if (read_.insert(output).second) resolver_.report({warning});
    }
}

}  // namespace spvmix::frontend::surfaces
