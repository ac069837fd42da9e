#include "mixer/stages/stream_output.h"

#include <algorithm>

#include "mixer/stages/system_values.h"
#include "mixer/state/report.h"

namespace spvmix::mixer {

namespace {

constexpr uint32_t kCapturedComponentBytes = 4;

/// Of streams whose semantics differ only in spelling, one that the geometry stage writes comes first.
LinkedVariable* findCaptured(Link& link, const ir::StreamOutputEntry& entry) {
    const std::string_view wanted = normaliseSemantic(entry.semantic, link.arena);
    LinkedVariable* found = nullptr;
    for (LinkedVariable* stream : link.streams) {
        if (stream->semanticName.empty() || normaliseSemantic(stream->semanticName, link.arena) != wanted) continue;
        if (!found || stream->flags[indexOf(Stage::Geometry)] & kWritten) found = stream;
    }
    return found;
}

/// Returns why the entry cannot be captured, or nothing.
std::string_view findCaptureFault(const LinkedVariable* stream, const ir::StreamOutputEntry& entry) {
    if (!stream) return "the program uses no stream with that semantic";
    const ir::SystemValue value = stream->semantic.systemValue;
    if (value != ir::SystemValue::None && value != ir::SystemValue::Position)
        return "the only system value that it can take is 'SV_Position'";
    const ir::Type& type = stream->type();
    if ((!type.is(ir::TypeKind::Scalar) && !type.is(ir::TypeKind::Vector)) ||
        traitsOf(type.scalarKind()).bytes != kCapturedComponentBytes || !stream->is(ir::VariableKind::Stream))
        return "its stream must be a scalar or vector of 32 bits, and no 'patchstream'";
    const bool fits = uint64_t{entry.firstComponent} + entry.componentCount <= type.columns();
    return fits ? "" : "its stream has fewer components";
}

}  // namespace

const Override* findStreamOutput(const LinkedStage& stage) {
    const Override* method = stage.stage == Stage::Geometry ? stage.main.method : nullptr;
    while (method && method->details().attributes.streamOutput.empty()) method = method->previous;
    return method;
}

const LinkedStage* requestStreamOutput(Link& link) {
    const Override* method = findStreamOutput(link.stage(Stage::Geometry));
    if (!method) return nullptr;
    ir::ArenaVector<Port> inputs(link.arena);
    for (const ir::StreamOutputEntry& entry : method->details().attributes.streamOutput) {
        if (entry.semantic.empty()) continue;
        LinkedVariable* stream = findCaptured(link, entry);
        if (const std::string_view fault = findCaptureFault(stream, entry); !fault.empty()) {
            reportError(
                link, codes::kBadVarying, EntryCall{method}.site(),
                fmt::format("'StreamOutput' names '{}', but {}", normaliseSemantic(entry.semantic, link.arena), fault));
            continue;
        }
        const auto isTaken = [&](const Port& port) { return port.stream == stream; };
        if (stream->semantic.systemValue != ir::SystemValue::None || std::any_of(inputs.begin(), inputs.end(), isTaken))
            continue;
        inputs.push({.stream = stream, .location = static_cast<uint32_t>(inputs.size())});
        // Direct3D matches the pixel stage's inputs by their places, so it must declare every output.
        if (link.has(Stage::Fragment)) stream->flags[indexOf(Stage::Fragment)] |= kRead;
    }
    if (link.has(Stage::Fragment)) return nullptr;
    return link.arena.make(LinkedStage{.stage = Stage::Fragment, .inputs = inputs.span()});
}

void describeStreamOutput(Link& link) {
    const LinkedStage& geometry = link.stage(Stage::Geometry);
    const Override* method = findStreamOutput(geometry);
    if (!method || link.errorCount) return;
    ir::ArenaVector<StreamOutput> outputs(link.arena);
    std::array<uint32_t, ir::kStreamOutputBuffers> ends{};
    for (const ir::StreamOutputEntry& entry : method->details().attributes.streamOutput) {
        // A fragment file can hold any number.
        const uint32_t buffer = std::min(entry.buffer, ir::kStreamOutputBuffers - 1);
        StreamOutput& output = outputs.push({.firstComponent = entry.firstComponent,
                                             .componentCount = entry.componentCount,
                                             .buffer = buffer,
                                             .offset = ends[buffer]});
        if (!entry.semantic.empty()) {
            const LinkedVariable* stream = findCaptured(link, entry);
            output.semantic = normaliseSemantic(entry.semantic, link.arena);
            if (output.componentCount == 0) output.componentCount = stream->type().columns();
            for (const Port& port : geometry.outputs)
                if (port.stream == stream && !port.isBuiltIn()) output.location = port.location;
        }
        ends[buffer] += output.componentCount * kCapturedComponentBytes;
    }
    for (StreamOutput& output : outputs) output.stride = ends[output.buffer];
    link.streamOutputs = outputs.span();
}

}  // namespace spvmix::mixer
