#include "mixer/stages/declared_ports.h"

#include <algorithm>

#include "ir/fragment/plain_hlsl.h"
#include "mixer/stages/system_values.h"
#include "mixer/state/limits.h"
#include "mixer/state/report.h"
#include "support/diagnostics.h"

namespace spvmix::mixer {

namespace {

using ir::Direction;
using ir::PortRate;
using ir::SystemValue;

/// Finds the adapter of a stage's entry point. Returns null only if the file has none, whether or not that stage is
/// being linked.
const ir::MethodDetails* adapterOf(const Link& link, Stage stage) {
    const ir::Fragment& fragment = *link.plainFile->fragment;
    const uint32_t method = fragment.index.entryMethods[indexOf(stage)];
    return method == ir::kNone ? nullptr : &fragment.methodDetails[method];
}

const ir::MethodDetails* patchAdapterOf(const Link& link) {
    const ir::MethodDetails* hull = adapterOf(link, Stage::TessControl);
    if (!hull) return nullptr;
    const std::string name = ir::patchAdapterName(hull->attributes.patchConstantFunction.text);
    for (const ir::MethodDetails& method : link.plainFile->fragment->methodDetails)
        if (method.name.text == name) return &method;
    return nullptr;
}

/// One for each parameter of the stage's adapters, still without a built-in or a location.
std::span<Port> bareParameterPorts(Link& link, Stage stage, Direction direction) {
    ir::ArenaVector<Port> ports(link.arena);
    const bool isOutput = direction == Direction::Out;
    const ir::MethodDetails* patch = stage == Stage::TessControl ? patchAdapterOf(link) : nullptr;
    for (const ir::MethodDetails* adapter : {adapterOf(link, stage), patch}) {
        if (!adapter) continue;
        for (const ir::Parameter& parameter : adapter->parameters) {
            if (parameter.direction != direction || parameter.stream == ir::kNone) continue;
            Port& port = ports.push({&link.variable(*link.plainFile, parameter.stream)});
            const PortRate rate = ir::rateOfPort(port.stream->declaration->name.text);
            port.holdsAllVertices = rate == PortRate::InputVertices || rate == PortRate::OutputVertices;
            port.isPerPrimitive = rate == PortRate::Primitive;
            port.vertexStream = ir::vertexStreamOf(rate);
            port.isPatch = isOutput ? adapter == patch : stage == Stage::TessEval && !port.holdsAllVertices;
            port.isArrayed = isOutput ? stage == Stage::Mesh || (stage == Stage::TessControl && !port.isPatch)
                                      : port.holdsAllVertices;
        }
    }
    return ports.span();
}

/// Whether it is a system value that the pixel stage can read only as a varying.
bool isRepeatedAsVarying(const Port& port) {
    const SystemValue value = port.stream->semantic.systemValue;
    return value == SystemValue::ClipDistance || value == SystemValue::CullDistance || value == SystemValue::PointSize;
}

bool isVertexBuiltIn(const Port& port) {
    return port.stream->semantic.systemValue == SystemValue::Position || isRepeatedAsVarying(port);
}

bool isVarying(const Port& port, Stage stage, Direction direction) {
    const SystemValue value = port.stream->semantic.systemValue;
    if (value == SystemValue::None || value == SystemValue::InstanceId) return true;
    // A stage has each built-in once, and that belongs to the stream that is rasterised.
    if (port.vertexStream != 0) return value != SystemValue::Unknown;
    // As in DXC, these mean nothing to Vulkan on the control points of a patch or the corners of a primitive.
    const bool isInArray =
        direction == Direction::In ? port.holdsAllVertices : stage == Stage::TessControl && port.isArrayed;
    return isInArray && (value == SystemValue::RenderTargetArrayIndex || value == SystemValue::ViewportArrayIndex ||
                         value == SystemValue::ShadingRate);
}

uint32_t explicitLocation(const LinkedVariable& stream) {
    return stream.declaration->requested.binding;
}

/// Gives each port a location: its `[[vk::location]]`, or else the next free one.
void numberInOrder(Link& link, std::span<Port> ports) {
    std::array<bool, kMaxLocations> taken{};
    const auto claim = [&](Port& port, uint64_t first) {
        const uint64_t end = first + locationsOf(port.valueType());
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

// A stream's name ends with its canonical semantic.
std::string_view semanticInName(const Port& port) {
    const std::string_view name = port.stream->declaration->name.text;
    return name.substr(name.rfind('.') + 1);
}

bool haveOneSemantic(const Port& a, const Port& b) {
    return a.isPatch == b.isPatch && a.vertexStream == b.vertexStream && semanticInName(a) == semanticInName(b);
}

const Port* findSemantic(std::span<const Port> ports, const Port& like) {
    const auto found =
        std::find_if(ports.begin(), ports.end(), [&](const Port& port) { return haveOneSemantic(port, like); });
    return found == ports.end() ? nullptr : &*found;
}

/// The first of these that the file has feeds the stage.
std::optional<Stage> feederOf(const Link& link, Stage stage) {
    if (stage == Stage::Fragment && adapterOf(link, Stage::Mesh)) return Stage::Mesh;
    for (const Stage other : {Stage::Geometry, Stage::TessEval, Stage::TessControl, Stage::Vertex}) {
        if (!(traitsOf(stage).earlier & maskOf(other)) || !adapterOf(link, other)) continue;
        // A hull stage feeds nothing but a domain stage, and nothing else feeds that.
        return (other == Stage::TessControl) == (stage == Stage::TessEval) ? std::optional(other) : std::nullopt;
    }
    return std::nullopt;
}

/// Gives locations to those that pass between stages. System values come last, and so move nothing else.
std::span<Port> varyingsAmong(Link& link, std::span<const Port> all, Stage stage, Direction direction) {
    ir::ArenaVector<Port> ports(link.arena);
    for (const Port& port : all)
        if (isVarying(port, stage, direction) && !findSemantic(ports.span(), port)) ports.push(port);
    // These two stages declare their vertices and their patch constants in any order, so DXC sorts them.
    if (stage == (direction == Direction::Out ? Stage::TessControl : Stage::TessEval)) {
        std::stable_sort(ports.begin(), ports.end(),
                         [](const Port& a, const Port& b) { return a.stream->semanticName < b.stream->semanticName; });
    }
    if (!link.options.builtInDistances &&
        (direction == Direction::Out ? stage != Stage::TessControl : stage == Stage::Fragment)) {
        for (const Port& port : all)
            if (isRepeatedAsVarying(port) && port.vertexStream == 0) ports.push(port);
    }
    numberInOrder(link, ports.span());
    return ports.span();
}

bool canFeed(const ir::Type& output, const ir::Type& input) {
    return output == input || (output.is(ir::TypeKind::Vector) && input.isNumeric() && isFlat(input) &&
                               input.scalarKind() == output.scalarKind() && input.scalarCount() < output.count());
}

/// Says why the output cannot feed the input. Returns an empty text if it can.
std::string describeMismatch(const Port* output, const Port& port, Stage stage, std::string_view feeder) {
    const LinkedVariable& input = *port.stream;
    const std::string_view title = traitsOf(stage).title;
    if (!output) return fmt::format("'{}' has no output '{}' for the {} stage", feeder, input.semanticName, title);
    if (!canFeed(output->valueType(), port.valueType())) {
        return fmt::format("{} input '{}' is a '{}', but '{}' writes a '{}'", title, input.semanticName,
                           port.valueType().text(), feeder, output->valueType().text());
    }
    if (explicitLocation(input) == ir::kNone || explicitLocation(input) == output->location) return {};
    return fmt::format("{} input '{}' asks for location {}, but '{}' writes it to {}", title, input.semanticName,
                       explicitLocation(input), feeder, output->location);
}

/// Moves each input to where the file's stage before writes its semantic. A stage that is linked alone may be meant
/// for another file's, so a mismatch only leaves it in declaration order.
void followFeeder(Link& link, Stage stage, std::span<Port> inputs) {
    const std::optional<Stage> feeder = feederOf(link, stage);
    if (!feeder) return;
    const std::span<Port> outputs =
        varyingsAmong(link, bareParameterPorts(link, *feeder, Direction::Out), *feeder, Direction::Out);
    ir::ArenaVector<Port> moved(link.arena, inputs.size());
    for (const Port& input : inputs) {
        const Port* output = findSemantic(outputs, input);
        std::string fault = describeMismatch(output, input, stage, link.plainFile->fragment->entryPoint(*feeder)->name);
        if (output && fault.empty()) {
            Port& port = moved.push(input);
            port.location = output->location;
            port.widerType = &output->stream->type();
            port.isPerPrimitive = output->isPerPrimitive;
            continue;
        }
        const Site other = output ? output->stream->site() : Site{link.plainFile, adapterOf(link, *feeder)->location};
        std::vector<Note> notes{
            {fmt::format("the {} stage's side is here", traitsOf(*feeder).title), locate(link, other)}};
        if (link.stage(*feeder).main.method) {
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

void requireTwin(Link& link, const Port* twin, const Port& port) {
    if (twin && twin->valueType() == port.valueType()) return;
    reportError(link, codes::kStageMismatch, port.stream->site(),
                fmt::format("the hull stage's own patch has no '{}' of type '{}'", port.stream->semanticName,
                            port.valueType().text()));
}

bool isOwnOutput(const Port& port) {
    return ir::rateOfPort(port.stream->declaration->name.text) == PortRate::OutputVertices;
}

/// Intrinsics such as `WaveGetLaneIndex` read streams that are no parameters.
void addIntrinsicInputs(Link& link, Stage stage, ir::ArenaVector<Port>& ports) {
    for (LinkedVariable* stream : link.streams) {
        if (stream->declaration->isParameter || !(stream->flags[indexOf(stage)] & kRead)) continue;
        if (ruleFor(stream->semantic.systemValue).givenTo & maskOf(stage)) {
            ports.push({stream, inputBuiltIn(*stream)});
        } else {
            reportError(link, codes::kWrongStage, stream->firstRead,
                        fmt::format("the {} stage does not have '{}'", traitsOf(stage).title, stream->semanticName));
        }
    }
}

bool isBuiltInOutput(const Port& port, Stage stage) {
    const SystemValueRule rule = ruleFor(port.stream->semantic.systemValue);
    if (port.vertexStream != 0) return false;
    if (port.isPatch) return rule.producer == Producer::Hull;
    if (stage == Stage::TessControl || (stage == Stage::Mesh && !port.isPerPrimitive)) return isVertexBuiltIn(port);
    if (port.isPerPrimitive && isVertexBuiltIn(port)) return false;
    return rule.producer == Producer::LastBeforeRasteriser ||
           (rule.producer == Producer::Geometry && (stage == Stage::Geometry || stage == Stage::Mesh)) ||
           (rule.output == spv::BuiltInCullPrimitiveEXT && stage == Stage::Mesh);
}

void addVertexOutputs(Link& link, Stage stage, ir::ArenaVector<Port>& ports) {
    const std::span<Port> all = bareParameterPorts(link, stage, Direction::Out);
    ports.append(varyingsAmong(link, all, stage, Direction::Out));
    const bool feedsPixels = feederOf(link, Stage::Fragment) == stage;
    // As in Direct3D, the pixel stage decides how a value is interpolated.
    for (const Port& input : feedsPixels ? bareParameterPorts(link, Stage::Fragment, Direction::In) : std::span<Port>())
        if (const Port* port = findSemantic(ports.span(), input))
            port->stream->interpolation = input.stream->interpolation;

    bool hasPosition = false;
    for (Port port : all) {
        if (isBuiltInOutput(port, stage)) {
            port.builtIn = ruleFor(port.stream->semantic.systemValue).output;
            port.location = 0;
            hasPosition |= ports.push(port).builtIn == spv::BuiltInPosition;
        } else if (!isVarying(port, stage, Direction::Out)) {
            refuse(link, *port.stream, stage, "output");
        }
    }
    for (const Port& port :
         stage == Stage::TessControl ? bareParameterPorts(link, stage, Direction::In) : std::span<Port>())
        if (isOwnOutput(port)) requireTwin(link, findSemantic(ports.span(), port), port);
    if (hasPosition || !feedsPixels || !link.has(Stage::Fragment)) return;
    const LinkedStage& last = link.stage(stage);
    reportError(link, codes::kEntrySignature, last.main.site(),
                fmt::format("'{}' needs an output 'SV_Position'", last.name));
}

}  // namespace

std::span<Port> declaredInputs(Link& link, Stage stage) {
    ir::ArenaVector<Port> ports(link.arena);
    ir::ArenaVector<Port> varyings(link.arena);
    ir::ArenaVector<Port> builtIns(link.arena);
    for (Port port : bareParameterPorts(link, stage, Direction::In)) {
        if (isOwnOutput(port)) continue;
        const SystemValue value = port.stream->semantic.systemValue;
        const SystemValueRule rule = ruleFor(value);
        if (port.holdsAllVertices ? isVertexBuiltIn(port) : (rule.givenTo & maskOf(stage)) != 0) {
            port.builtIn = port.holdsAllVertices ? rule.output : inputBuiltIn(*port.stream);
            port.isPatch = port.isPatch && rule.producer == Producer::Hull;
            builtIns.push(port);
        } else if (stage == Stage::Fragment && link.options.builtInDistances && isRepeatedAsVarying(port)) {
            if (value == SystemValue::PointSize) refuse(link, *port.stream, stage, "input");
            port.builtIn = rule.output;
            builtIns.push(port);
        } else if (stage == Stage::Vertex && (value == SystemValue::None || value == SystemValue::Position)) {
            ports.push(port);
        } else if ((stage == Stage::Fragment || port.holdsAllVertices || port.isPatch) &&
                   (isVarying(port, stage, Direction::In) || (stage == Stage::Fragment && isRepeatedAsVarying(port)))) {
            varyings.push(port);
        } else {
            refuse(link, *port.stream, stage, "input");
        }
    }
    numberInOrder(link, ports.span());
    const std::span<Port> numbered = varyingsAmong(link, varyings.span(), stage, Direction::In);
    followFeeder(link, stage, numbered);
    ports.append(numbered);
    // The patch-constant function reads the same variables as the hull stage's entry point.
    for (const Port& port : varyings) {
        const Port* twin = findSemantic(numbered, port);
        if (!twin || twin->stream == port.stream) continue;
        requireTwin(link, twin, port);
        ports.push(*twin).stream = port.stream;
    }
    ports.append(builtIns.span());
    addIntrinsicInputs(link, stage, ports);
    return ports.span();
}

std::span<Port> declaredOutputs(Link& link, Stage stage) {
    ir::ArenaVector<Port> ports(link.arena);
    if (traitsOf(stage).isBeforeRasteriser) {
        addVertexOutputs(link, stage, ports);
        return ports.span();
    }
    for (const Port& port : bareParameterPorts(link, stage, Direction::Out)) {
        LinkedVariable* stream = port.stream;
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

const Port& outputReadBackAs(const LinkedStage& hull, LinkedVariable& stream) {
    return *findSemantic(hull.outputs, {&stream});
}

}  // namespace spvmix::mixer
