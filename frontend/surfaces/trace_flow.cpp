// Goes through a pass in order, and settles which value each input takes.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "frontend/dialects/blocks/codes.h"
#include "frontend/surfaces/flow.h"
#include "ir/fragment/plain_hlsl.h"

namespace spvmix::frontend::surfaces {
namespace {

using ir::kNone;

bool isSystemValue(const std::string& semantic) {
    return ir::parseSemantic(semantic).systemValue != ir::SystemValue::None;
}

class FlowTracer {
public:
    FlowTracer(const FlowContext& context, const TemplatePass& pass, std::span<const BlockLink> links)
        : context_(context), resolver_(context.resolver), pass_(pass), links_(links) {}

    std::optional<Flow> run() {
        const size_t errorsBefore = resolver_.errorCount();
        for (const Stage stage : {Stage::Vertex, Stage::Fragment}) {
            stage_ = stage;
            for (const PassStep& step : stage == Stage::Vertex ? pass_.vertex : pass_.fragment) {
                if (step.isPoint) {
                    addPoint(step);
                } else {
                    addBlock(step, context_.owner.source);
                }
            }
        }
        return isSound_ && resolver_.errorCount() == errorsBefore ? std::optional(std::move(flow_)) : std::nullopt;
    }

private:
    /// The latest value of a name.
    struct Named {
        uint32_t value = 0;
        std::string semantic;    // Canonical. The name's next value gets it too.
        bool isOffered = false;  // It is the input of a point, and no block's output.
    };

    /// A field under the name that it goes by.
    struct Port {
        const TypedField& field;
        std::string name;
        std::string owner;
        Origin step;
    };

    uint32_t addValue(const Port& port, Flow::Value value = {}) {
        value.name = port.name;
        value.field = &port.field;
        value.owner = port.owner;
        value.stage = stage_;
        flow_.values.push_back(std::move(value));
        return static_cast<uint32_t>(flow_.values.size() - 1);
    }

    uint32_t addDefault(const Port& port) {
        return port.field.defaultValue.empty() ? kNone : addValue(port, {.constant = port.field.defaultValue});
    }

    static Port portOf(const Flow::Value& value) { return {*value.field, value.name, value.owner}; }

    std::string whereabouts() const {
        return fmt::format("pass '{}' of template '{}'{}", pass_.name, context_.owner.name,
                           point_ ? ", at " + pointName_ : "");
    }

    /// The error is at `port`.
    void requireSameType(const Port& port, const Port& other) {
        const std::string type = port.field.type.text();
        const std::string otherType = other.field.type.text();
        if (port.field.type == other.field.type) return;
        std::vector<Note> notes{
            {fmt::format("{} declares '{}' here", other.owner, other.field.name), placeOf(other.field.origin)}};
        if (port.step) notes.push_back({fmt::format("it is used here, in {}", whereabouts()), *port.step});
        resolver_.error(codes::kFieldMismatch, port.field.origin,
                        fmt::format("type mismatch: '{}' has the type '{}' in {}, but {}'{}' in {}", port.name, type,
                                    port.owner, type == otherType ? "another " : "", otherType, other.owner),
                        std::move(notes));
    }

    uint32_t findBySemantic(const Port& port) {
        const std::string& semantic = port.field.semantic;
        if (semantic.empty()) return kNone;
        const auto bound = flow_.bySemantic.find(ir::canonicalSemantic(semantic));
        const bool isWritten =
            bound != flow_.bySemantic.end() && (!bound->second.isSystemValue || bound->second.stage == stage_);
        return isWritten ? bound->second.value : addValue(port, {.source = semantic});
    }

    uint32_t findByName(const Port& port) {
        const auto named = names_.find(port.name);
        if (named == names_.end()) return kNone;
        const std::string& semantic = port.field.semantic;
        if (semantic.empty() || port.name != port.field.name) return named->second.value;
        // A system value of the fragment stage is not what the vertex stage wrote.
        const bool isFromRasteriser = isSystemValue(semantic) && flow_.values[named->second.value].stage != stage_;
        return named->second.isOffered || isFromRasteriser ? kNone : named->second.value;
    }

    uint32_t findPointDefault(const Port& port) {
        if (!point_) return kNone;
        for (const TypedField& field : *point_) {
            if (field.isOutput && field.name == port.name) return addDefault({field, field.name, pointName_});
        }
        return kNone;
    }

    /// Finds the value that an input reads, or none if nothing provides it.
    uint32_t read(const Port& port) {
        uint32_t value = findByName(port);
        if (value == kNone) value = findBySemantic(port);
        if (value == kNone) value = findPointDefault(port);
        if (value == kNone) value = addDefault(port);
        if (value != kNone) requireSameType(port, portOf(flow_.values[value]));
        return value;
    }

    /// Finds the value of an output where its block does not write it: what it would be without the block, or else
    /// zero.
    uint32_t findStart(const Port& port) {
        if (!port.field.isRead || !port.field.defaultValue.empty()) return addDefault(port);
        uint32_t value = passesThrough(port.name) || isWrittenAtPoint(port.name) ? kNone : findPointDefault(port);
        if (value == kNone) value = findByName(port);
        if (value == kNone) value = findPointDefault(port);
        const bool fits = value != kNone && flow_.values[value].field->type == port.field.type;
        return fits ? value : addValue(port, {.constant = "0"});
    }

    bool passesThrough(const std::string& name) const {
        return point_ && names_.contains(name) && std::ranges::any_of(*point_, [&](const TypedField& field) {
                   return field.isInput && field.name == name;
               });
    }

    bool isWrittenAtPoint(const std::string& name) const {
        const auto now = names_.find(name);
        const auto before = namesBeforePoint_.find(name);
        return now != names_.end() && (before == namesBeforePoint_.end() || before->second.value != now->second.value);
    }

    void write(const Port& port, uint32_t value) {
        Named& named = names_[port.name];
        std::string semantic = port.field.semantic;
        const auto bound = flow_.bySemantic.find(named.semantic);
        if (semantic.empty() && bound != flow_.bySemantic.end() && bound->second.value == named.value) {
            const Flow::Value& before = flow_.values[named.value];
            const bool isKept =
                bound->second.isSystemValue ? bound->second.stage == stage_ : before.field->type == port.field.type;
            if (isKept) semantic = bound->second.semantic;
            if (isKept) requireSameType(port, portOf(before));
        }
        named = {value};
        if (semantic.empty()) return;
        // A system value that a stage is given and hands on unchanged is no output of it.
        if (isSystemValue(semantic) && flow_.values[value].source == semantic) return;
        named.semantic = ir::canonicalSemantic(semantic);
        flow_.bySemantic[named.semantic] = {semantic, stage_, value, isSystemValue(semantic)};
    }

    std::vector<Port> portsOf(const CompiledBlock& block, const PassStep& step) {
        std::vector<Port> ports;
        std::vector<std::string> names;
        for (const TypedField& field : block.fields) {
            ports.push_back({field, field.name, fmt::format("block '{}'", block.name()), step.origin});
            names.push_back(field.name);
        }
        std::set<std::string> renamed;
        for (const PassStep::Rename& rename : step.renames) {
            const size_t at = std::find(names.begin(), names.end(), rename.field) - names.begin();
            if (at == names.size()) {
                resolver_.unknownName(codes::kUnknownField, rename.origin,
                                      fmt::format("block '{}' has no field '{}'", block.name(), rename.field),
                                      rename.field, names);
            } else if (!renamed.insert(rename.field).second) {
                resolver_.error(codes::kInvalidClause, rename.origin,
                                fmt::format("field '{}' is renamed twice", rename.field));
            } else {
                ports[at].name = rename.name;
            }
        }
        std::set<std::string> outputs;
        for (const Port& port : ports) {
            if (!port.field.isOutput || outputs.insert(port.name).second) continue;
            resolver_.error(codes::kInvalidClause, step.origin,
                            fmt::format("two outputs of {} go by the name '{}'", port.owner, port.name));
        }
        return ports;
    }

    void addBlock(const PassStep& given, const SourcePart& asker, const std::string& point = {}) {
        const CompiledBlock* block = context_.blocks.find(given, asker);
        isSound_ &= block != nullptr;
        if (!block) return;
        if (const std::optional<Note> obstacle = findStageObstacle(*block, stage_, resolver_)) {
            resolver_.error(codes::kBlockStage, given.origin,
                            fmt::format("block '{}' cannot run in the {} stage", block->name(), nameOf(stage_)),
                            {*obstacle, {"it is used here, in " + whereabouts(), placeOf(given.origin)}});
        }
        const std::vector<Port> ports = portsOf(*block, given);
        Flow::Step step{block, stage_, given.origin, whereabouts(), point};
        for (const Port& port : ports) {
            const uint32_t value = port.field.isInput ? read(port) : findStart(port);
            step.inputs.push_back(value == kNone && port.field.isInput ? addValue(port, {.isMissing = true}) : value);
        }
        for (size_t i = 0; i < ports.size(); ++i) {
            const TypedField& field = ports[i].field;
            step.outputs.push_back(field.isWritten ? addValue(ports[i]) : kNone);
            const uint32_t value = field.isWritten ? step.outputs[i] : step.inputs[i];
            if (field.isOutput && value != kNone && !flow_.values[value].isMissing) write(ports[i], value);
        }
        flow_.steps.push_back(std::move(step));
    }

    void offerInputs() {
        for (const TypedField& field : *point_) {
            if (!field.isInput) continue;
            const Port port{field, field.name, pointName_};
            const uint32_t value = read(port);
            if (value == kNone) continue;
            flow_.values[value].isReadByPoint = true;
            if (field.isOutput) {
                write(port, value);
            } else if (const auto named = names_.find(field.name);
                       named == names_.end() || named->second.value != value) {
                names_[field.name] = {.value = value, .isOffered = true};
            }
        }
    }

    void settleOutputs() {
        for (const TypedField& field : *point_) {
            if (!field.isOutput) continue;
            const Port port{field, field.name, pointName_};
            const auto named = names_.find(field.name);
            uint32_t value = named == names_.end() ? kNone : named->second.value;
            if (!isWrittenAtPoint(field.name) && !passesThrough(field.name) && !field.defaultValue.empty())
                value = addDefault(port);
            if (value == kNone) continue;
            flow_.values[value].isReadByPoint = true;
            Port writer = portOf(flow_.values[value]);
            for (const Flow::Step& step : flow_.steps) {
                if (std::find(step.outputs.begin(), step.outputs.end(), value) != step.outputs.end())
                    writer.step = step.origin;
            }
            requireSameType(writer, port);
            // After a mismatch the point's type holds, so that its readers report nothing more.
            write(port, writer.field.type == field.type ? value : addValue(port));
        }
    }

    void openPoint(const std::string& point) {
        Flow::Site site{{point, pass_.name, stage_}};
        for (const auto& [name, named] : names_) {
            const Flow::Value& value = flow_.values[named.value];
            site.described.available.push_back({value.field->type.text(), name, value.source, {}, true, false});
        }
        for (const TypedField& field : *point_) {
            if (!field.isOutput) continue;
            const Port port{field, field.name, pointName_};
            const auto before = field.isInput ? names_.find(field.name) : names_.end();
            site.outputs.push_back(
                addValue(port, {.passedFrom = before == names_.end() ? kNone : before->second.value}));
            write(port, site.outputs.back());
        }
        flow_.sites.push_back(std::move(site));
    }

    void addPoint(const PassStep& step) {
        const auto point = context_.owner.points.find(step.name);
        if (!context_.owner.requirePoint(step.name, step.origin, resolver_) || point == context_.owner.points.end())
            return;
        point_ = &point->second;
        pointName_ = fmt::format("point '{}'", step.name);
        offerInputs();
        if (context_.arePointsOpen) {
            openPoint(step.name);
        } else {
            namesBeforePoint_ = names_;
            for (const BlockLink& link : links_) {
                if (link.point == step.name) addBlock(link.block, context_.surface, step.name);
            }
            settleOutputs();
        }
        point_ = nullptr;
    }

    const FlowContext& context_;
    SurfaceResolver& resolver_;
    const TemplatePass& pass_;
    std::span<const BlockLink> links_;
    Flow flow_;
    bool isSound_ = true;
    Stage stage_ = Stage::Vertex;
    std::map<std::string, Named> names_;
    const std::vector<TypedField>* point_ = nullptr;  // The one that is being filled.
    std::string pointName_;
    std::map<std::string, Named> namesBeforePoint_;  // As they were when its linked blocks started.
};

}  // namespace

std::optional<Flow> traceFlow(const FlowContext& context, const TemplatePass& pass, std::span<const BlockLink> links) {
    return FlowTracer(context, pass, links).run();
}

}  // namespace spvmix::frontend::surfaces
