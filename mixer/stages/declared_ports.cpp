#include "mixer/stages/declared_ports.h"

#include "ir/fragment/plain_hlsl.h"
#include "mixer/stages/system_values.h"
#include "mixer/state/limits.h"
#include "mixer/state/report.h"
#include "support/diagnostics.h"

namespace spvmix::mixer {

namespace {

using ir::Direction;
using ir::SystemValue;

/// Finds the adapter of a stage's entry point. Returns null only if the file has none, whether or not that stage is
/// being linked.
const ir::MethodDetails* adapterOf(const Link& link, Stage stage) {
    const ir::Fragment& fragment = *link.plainFile->fragment;
    const uint32_t method = fragment.index.entryMethods[indexOf(stage)];
    return method == ir::kNone ? nullptr : &fragment.methodDetails[method];
}

std::span<LinkedVariable*> streamsOf(Link& link, Stage stage, Direction direction) {
    ir::ArenaVector<LinkedVariable*> streams(link.arena);
    if (const ir::MethodDetails* adapter = adapterOf(link, stage)) {
        for (const ir::Parameter& parameter : adapter->parameters)
            if (parameter.direction == direction && parameter.stream != ir::kNone)
                streams.push(&link.variable(*link.plainFile, parameter.stream));
    }
    return streams.span();
}

/// Whether it is a system value that the pixel stage can read only as a varying.
bool isRepeatedAsVarying(const LinkedVariable& stream) {
    const SystemValue value = stream.semantic.systemValue;
    return value == SystemValue::ClipDistance || value == SystemValue::CullDistance || value == SystemValue::PointSize;
}

bool isVarying(const LinkedVariable& stream) {
    return stream.semantic.systemValue == SystemValue::None || stream.semantic.systemValue == SystemValue::InstanceId;
}

uint32_t explicitLocation(const LinkedVariable& stream) {
    return stream.declaration->requested.binding;
}

/// Gives each port a location: its `[[vk::location]]`, or else the next free one.
void numberInOrder(Link& link, std::span<Port> ports) {
    std::array<bool, kMaxLocations> taken{};
    const auto claim = [&](Port& port, uint64_t first) {
        const uint64_t end = first + locationsOf(port.stream->type());
        if (end > kMaxLocations || std::count(taken.begin() + first, taken.begin() + end, true) != 0) return false;
        std::fill(taken.begin() + first, taken.begin() + end, true);
        port.location = static_cast<uint32_t>(first);
        return true;
    };
    for (Port& port : ports) {
        const uint32_t location = explicitLocation(*port.stream);
        if (location == ir::kNone || claim(port, location)) continue;
        reportError(link, codes::kBadVarying, port.stream->site(),
                    fmt::format("at location {}, '{}' overlaps another value or passes the limit of {}", location,
                                port.stream->semanticName, kMaxLocations));
    }
    uint32_t next = 0;
    for (Port& port : ports) {
        if (port.location != ir::kNone) continue;
        while (next < kMaxLocations && !claim(port, next)) ++next;
        if (next < kMaxLocations) continue;
        return reportError(link, codes::kLinkLimit, port.stream->site(),
                           fmt::format("the inputs or outputs need more than {} locations", kMaxLocations));
    }
}

/// What passes from the vertex to the pixel stage. System values come last, and so move nothing else.
std::span<Port> varyingsAmong(Link& link, std::span<LinkedVariable*> streams) {
    ir::ArenaVector<Port> ports(link.arena);
    for (const auto isWanted : {isVarying, isRepeatedAsVarying})
        for (LinkedVariable* stream : streams)
            if (isWanted(*stream)) ports.push({stream});
    numberInOrder(link, ports.span());
    return ports.span();
}

// A stream is named `in.` or `out.`, and then its canonical semantic.
bool haveOneSemantic(const LinkedVariable& output, const LinkedVariable& input) {
    return std::string_view(output.declaration->name.text).substr(4) ==
           std::string_view(input.declaration->name.text).substr(3);
}

bool canFeed(const ir::Type& output, const ir::Type& input) {
    return output == input || (output.is(ir::TypeKind::Vector) && input.isNumeric() && isFlat(input) &&
                               input.scalarKind() == output.scalarKind() && input.scalarCount() < output.count());
}

/// Says why the output cannot feed the input. Returns an empty text if it can.
std::string describeMismatch(const Port* output, const LinkedVariable& input, std::string_view vertexEntry) {
    if (!output) return fmt::format("'{}' has no output '{}' for the pixel stage", vertexEntry, input.semanticName);
    if (!canFeed(output->stream->type(), input.type())) {
        return fmt::format("pixel input '{}' is a '{}', but '{}' writes a '{}'", input.semanticName,
                           input.type().text(), vertexEntry, output->stream->type().text());
    }
    if (explicitLocation(input) == ir::kNone || explicitLocation(input) == output->location) return {};
    return fmt::format("pixel input '{}' asks for location {}, but '{}' writes it to {}", input.semanticName,
                       explicitLocation(input), vertexEntry, output->location);
}

/// Moves each input to where the file's vertex stage writes its semantic. A pixel stage that is linked alone may be
/// meant for another file's vertex stage, so a mismatch only leaves it in declaration order.
void followVertexStage(Link& link, std::span<Port> inputs) {
    const ir::MethodDetails* vertex = adapterOf(link, Stage::Vertex);
    if (!vertex) return;
    const std::span<Port> outputs = varyingsAmong(link, streamsOf(link, Stage::Vertex, Direction::Out));
    ir::ArenaVector<Port> moved(link.arena, inputs.size());
    for (const Port& input : inputs) {
        const auto found = std::find_if(outputs.begin(), outputs.end(),
                                        [&](const Port& port) { return haveOneSemantic(*port.stream, *input.stream); });
        const Port* output = found == outputs.end() ? nullptr : &*found;
        std::string fault =
            describeMismatch(output, *input.stream, link.plainFile->fragment->entryPoint(Stage::Vertex)->name);
        if (output && fault.empty()) {
            moved.push({.stream = input.stream, .location = output->location, .widerType = &output->stream->type()});
            continue;
        }
        const Site other = output ? output->stream->site() : Site{link.plainFile, vertex->location};
        std::vector<Note> notes{{"the vertex stage's side is here", locate(link, other)}};
        if (link.stage(Stage::Vertex).main.method) {
            reportError(link, codes::kStageMismatch, input.stream->site(), std::move(fault), std::move(notes));
        } else {
            report(link, makeWarning(codes::kStageMismatch, std::move(fault), locate(link, input.stream->site()),
                                     std::move(notes)));
        }
    }
    if (moved.size() == inputs.size()) std::copy(moved.begin(), moved.end(), inputs.begin());
}

void refuse(Link& link, const LinkedVariable& stream, Stage stage, std::string_view role) {
    if (stream.semantic.systemValue == SystemValue::Unknown) {
        return reportError(link, codes::kBadVarying, stream.site(), describeUnknown(stream.semanticName));
    }
    const bool wantsTarget = stage == Stage::Fragment && role == "output";
    reportError(link, codes::kWrongStage, stream.site(),
                fmt::format("'{}' cannot be an {} of the {} stage{}", stream.semanticName, role, traitsOf(stage).title,
                            wantsTarget ? "; a colour is 'SV_Target'" : ""));
}

void addVertexOutputs(Link& link, ir::ArenaVector<Port>& ports) {
    const std::span<LinkedVariable*> streams = streamsOf(link, Stage::Vertex, Direction::Out);
    ports.append(varyingsAmong(link, streams));
    // As in Direct3D, the pixel stage decides how a value is interpolated.
    for (const LinkedVariable* input : streamsOf(link, Stage::Fragment, Direction::In))
        for (const Port& port : ports)
            if (haveOneSemantic(*port.stream, *input)) port.stream->interpolation = input->interpolation;

    bool hasPosition = false;
    for (LinkedVariable* stream : streams) {
        const SystemValueRule rule = ruleFor(stream->semantic.systemValue);
        hasPosition |= rule.output == spv::BuiltInPosition;
        if (rule.producer == Producer::LastBeforeRasteriser) {
            ports.push({stream, rule.output, 0});
        } else if (!isVarying(*stream)) {
            refuse(link, *stream, Stage::Vertex, "output");
        }
    }
    if (hasPosition || !link.has(Stage::Fragment)) return;
    const LinkedStage& vertex = link.stage(Stage::Vertex);
    reportError(link, codes::kEntrySignature, vertex.main.site(),
                fmt::format("'{}' needs an output 'SV_Position'", vertex.name));
}

}  // namespace

std::span<Port> declaredInputs(Link& link, Stage stage) {
    const std::span<LinkedVariable*> streams = streamsOf(link, stage, Direction::In);
    ir::ArenaVector<Port> ports(link.arena);
    ir::ArenaVector<Port> builtIns(link.arena);
    for (LinkedVariable* stream : streams) {
        const SystemValue value = stream->semantic.systemValue;
        const SystemValueRule rule = ruleFor(value);
        if (rule.givenTo & maskOf(stage)) {
            builtIns.push({stream, rule.input});
        } else if (stage == Stage::Vertex && (value == SystemValue::None || value == SystemValue::Position)) {
            ports.push({stream});
        } else if (stage != Stage::Fragment || !(isVarying(*stream) || isRepeatedAsVarying(*stream))) {
            refuse(link, *stream, stage, "input");
        }
    }
    numberInOrder(link, ports.span());
    if (stage == Stage::Fragment) {
        ports.append(varyingsAmong(link, streams));
        followVertexStage(link, ports.span());
    }
    ports.append(builtIns.span());
    // Intrinsics such as `WaveGetLaneIndex` read streams that are no parameters.
    for (LinkedVariable* stream : link.streams)
        if (!stream->declaration->isParameter && stream->flags[indexOf(stage)] & kRead &&
            ruleFor(stream->semantic.systemValue).givenTo & maskOf(stage))
            ports.push({stream, ruleFor(stream->semantic.systemValue).input});
    return ports.span();
}

std::span<Port> declaredOutputs(Link& link, Stage stage) {
    ir::ArenaVector<Port> ports(link.arena);
    if (stage == Stage::Vertex) {
        addVertexOutputs(link, ports);
        return ports.span();
    }
    for (LinkedVariable* stream : streamsOf(link, stage, Direction::Out)) {
        const SystemValueRule rule = ruleFor(stream->semantic.systemValue);
        if (stage != Stage::Fragment || rule.producer != Producer::Pixel) {
            refuse(link, *stream, stage, "output");
        } else if (rule.output != spv::BuiltInMax) {
            ports.push({stream, rule.output, 0});
        } else {
            const uint32_t location = explicitLocation(*stream);
            ports.push({.stream = stream, .location = location == ir::kNone ? stream->semantic.index : location});
        }
    }
    return ports.span();
}

}  // namespace spvmix::mixer
