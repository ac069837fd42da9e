#include "mixer/emit/ports.h"

#include "ir/fragment/plain_hlsl.h"
#include "ir/types/conversion_opcode.h"
#include "mixer/emit/thread_row.h"
#include "mixer/stages/declared_ports.h"
#include "mixer/stages/system_values.h"

namespace spvmix::mixer {

namespace {

using ir::Storage;
using ir::Type;

bool isDistance(const Port& port) {
    return port.builtIn == spv::BuiltInClipDistance || port.builtIn == spv::BuiltInCullDistance;
}

/// Such an input of the pixel stage is not interpolated, and has the value of each of a triangle's vertices.
bool isReadPerVertex(const StageEmitter& out, const Port& port, Storage storage) {
    return port.stream->isReadPerVertex && out.stage.stage == Stage::Fragment && storage == Storage::Input &&
           !port.isBuiltIn();
}

Type scalarOf(const Type& flat) {
    return flat.is(ir::TypeKind::Scalar) ? flat : flat.element();
}

uint32_t convertScalar(StageEmitter& out, uint32_t id, Scalar from, Scalar to) {
    if (from == to) return id;
    ir::ModuleWriter& writer = out.writer;
    const uint32_t type = writer.type(Type::scalar(to));
    const bool fromReal = traitsOf(from).isFloat;
    if (to == Scalar::Bool)
        return out.value(fromReal ? spv::OpFUnordNotEqual : spv::OpINotEqual, type, id, writer.scalarConstant(from, 0));
    if (from == Scalar::Bool) {
        const uint32_t one = writer.constant(ir::Constant::splat(Type::scalar(to), 1));
        return out.value(spv::OpSelect, type, id, one, writer.scalarConstant(to, 0));
    }
    const spv::Op opcode = ir::conversionOpcode(from, to);
    if (opcode != spv::OpUConvert) return out.value(opcode, type, id);
    const Scalar widened = ir::resized(from, traitsOf(to).bytes);
    return convertScalar(out, out.value(opcode, writer.type(Type::scalar(widened)), id), widened, to);
}

uint32_t component(StageEmitter& out, uint32_t id, const Type& flat, uint32_t index, Scalar to) {
    const Type scalar = scalarOf(flat);
    return convertScalar(out, flat.is(ir::TypeKind::Scalar) ? id : out.extract(id, scalar, index), scalar.scalarKind(),
                         to);
}

// Between a stream's type and its port's: components are dropped, or added as zeros.
uint32_t adapt(StageEmitter& out, uint32_t id, const Type& from, const Type& to) {
    if (from == to) return id;
    const Scalar scalar = scalarOf(to).scalarKind();
    const std::span<uint32_t> parts = out.link.arena.array<uint32_t>(to.scalarCount());
    for (uint32_t i = 0; i < parts.size(); ++i)
        parts[i] = i < from.scalarCount() ? component(out, id, from, i, scalar) : out.writer.scalarConstant(scalar, 0);
    return to.is(ir::TypeKind::Scalar) ? parts[0] : out.construct(out.writer.type(to), parts);
}

// All clip distances share one array, in the order of their semantics' indices; cull distances share another.
uint32_t distancesBefore(std::span<const Port> ports, spv::BuiltIn builtIn, uint32_t semanticIndex) {
    uint64_t count = 0;
    for (const Port& port : ports) {
        if (port.builtIn != builtIn || port.stream->semantic.index >= semanticIndex) continue;
        // A hull stage's two functions may each read it.
        const auto isSame = [&](const Port& other) {
            return other.holdsAllVertices && other.stream->semantic.identity == port.stream->semantic.identity;
        };
        if (std::none_of(ports.data(), &port, isSame)) count += port.valueType().scalarCount();
    }
    return static_cast<uint32_t>(count);
}

std::span<const Port> portsOf(const LinkedStage& stage, Storage storage) {
    return storage == Storage::Input ? stage.inputs : stage.outputs;
}

uint32_t vertexCount(const LinkedStage& stage, const Port& port, Storage storage) {
    if (storage == Storage::Input) return stage.shape.inputVertices;
    if (stage.stage != Stage::Mesh) return stage.shape.outputControlPoints;
    return port.isPerPrimitive ? stage.shape.maxPrimitiveCount : stage.shape.maxVertexCount;
}

void decorateInterpolation(StageEmitter& out, const Port& port, const Type& type, Storage storage) {
    const bool isPixelInput = out.stage.stage == Stage::Fragment && storage == Storage::Input;
    const bool feedsVarying =
        traitsOf(out.stage.stage).isBeforeRasteriser && storage == Storage::Output && !port.isBuiltIn();
    if (!isPixelInput && !feedsVarying) return;
    // Of the built-ins, only the position and the barycentrics can be taken at different places in the pixel.
    const uint8_t modes =
        !port.isBuiltIn() ? port.stream->interpolation
        : port.builtIn == spv::BuiltInFragCoord || port.stream->semantic.systemValue == ir::SystemValue::Barycentrics
            ? port.stream->interpolation & (ir::kPerSample | ir::kCentroid)
            : 0;
    const auto forbidsInterpolation = [&](const ir::ScalarTraits& traits) {
        return (traits.isInteger || traits.bytes == 8) && contains(type, traits.scalar);
    };
    if (modes & ir::kFlat || std::any_of(ir::kScalarTraits.begin(), ir::kScalarTraits.end(), forbidsInterpolation))
        return out.writer.decorate(port.id, spv::DecorationFlat);
    if (modes & ir::kNoPerspective) out.writer.decorate(port.id, spv::DecorationNoPerspective);
    if (modes & ir::kPerSample) {
        out.writer.features.add(spv::CapabilitySampleRateShading);
        out.writer.decorate(port.id, spv::DecorationSample);
    } else if (modes & ir::kCentroid) {
        out.writer.decorate(port.id, spv::DecorationCentroid);
    }
}

void requireBuiltIn(ir::ModuleWriter& writer, spv::BuiltIn builtIn, Stage stage) {
    switch (builtIn) {
        case spv::BuiltInViewIndex: return writer.requireCapability(spv::CapabilityMultiView);
        case spv::BuiltInBaseVertex:
        case spv::BuiltInBaseInstance:
        case spv::BuiltInDrawIndex: return writer.requireCapability(spv::CapabilityDrawParameters);
        case spv::BuiltInBaryCoordKHR:
        case spv::BuiltInBaryCoordNoPerspKHR:
            return writer.requireCapability(spv::CapabilityFragmentBarycentricKHR,
                                            "SPV_KHR_fragment_shader_barycentric");
        case spv::BuiltInShadingRateKHR:
        case spv::BuiltInPrimitiveShadingRateKHR:
            return writer.requireCapability(spv::CapabilityFragmentShadingRateKHR, "SPV_KHR_fragment_shading_rate");
        default: writer.features.add(capabilityFor(builtIn, stage));
    }
}

void declarePort(StageEmitter& out, Port& port, Storage storage) {
    ir::ModuleWriter& writer = out.writer;
    const Type type = typeOf(port);
    uint32_t typeId = writer.type(type);
    if (isDistance(port))
        typeId = writer.arrayType(typeId, distancesBefore(portsOf(out.stage, storage), port.builtIn, ir::kNone));
    if (port.isArrayed) typeId = writer.arrayType(typeId, vertexCount(out.stage, port, storage));
    if (isReadPerVertex(out, port, storage)) typeId = writer.arrayType(typeId, 3);
    port.id = out.interface.push(writer.variable(storage, typeId));
    if (port.isBuiltIn()) {
        requireBuiltIn(writer, port.builtIn, out.stage.stage);
        writer.decorate(port.id, spv::DecorationBuiltIn, port.builtIn);
    } else {
        writer.decorate(port.id, spv::DecorationLocation, port.location);
        if (const uint32_t index = port.stream->declaration->blendIndex) {
            writer.decorate(port.id, spv::DecorationIndex, index);
            out.addToHash(spv::DecorationIndex);
        }
        writer.name(port.id, port.stream->declaration->name.text);
    }
    // The passes of a surface must agree on depth, though each is compiled on its own.
    if (port.builtIn == spv::BuiltInPosition && (port.stream->isPrecise || out.link.policy.hasInvariantPosition)) {
        writer.decorate(port.id, spv::DecorationInvariant);
        out.addToHash(spv::DecorationInvariant);
    }
    if (port.isPatch) writer.decorate(port.id, spv::DecorationPatch);
    if (port.vertexStream != 0) writer.decorate(port.id, spv::DecorationStream, port.vertexStream);
    if (port.isPerPrimitive) {
        writer.requireCapability(spv::CapabilityMeshShadingEXT, "SPV_EXT_mesh_shader");
        writer.decorate(port.id, spv::DecorationPerPrimitiveEXT);
        out.addToHash(spv::DecorationPerPrimitiveEXT);
    }
    // A ray's invocation can move to another wave whenever it calls a shader.
    const bool isOfWave =
        port.builtIn == spv::BuiltInSubgroupLocalInvocationId || port.builtIn == spv::BuiltInSubgroupSize;
    if ((out.mask & ir::kRayStages) &&
        (isOfWave || (port.builtIn == spv::BuiltInRayTmaxKHR && out.stage.stage == Stage::Intersection)))
        writer.decorate(port.id, spv::DecorationVolatile);
    if (!isReadPerVertex(out, port, storage)) return decorateInterpolation(out, port, type, storage);
    requireBuiltIn(writer, spv::BuiltInBaryCoordKHR, out.stage.stage);
    writer.decorate(port.id, spv::DecorationPerVertexKHR);
}

void declareAll(StageEmitter& out, std::span<Port> ports, Storage storage) {
    for (Port& port : ports) {
        const auto isSame = [&](const Port& other) {
            return other.builtIn == port.builtIn && (port.isBuiltIn() || other.location == port.location);
        };
        const Port* first =
            port.isBuiltIn() || port.holdsAllVertices ? std::find_if(ports.data(), &port, isSame) : &port;
        if (first == &port) declarePort(out, port, storage);
        port.id = first->id;
        out.use(*port.stream);
        if (port.widerType) out.addToHash(port.widerType->hash());
        out.addToHash(ir::combine(port.stream->ordinal, uint64_t{port.builtIn} << 32 | port.location,
                                  port.stream->interpolation << 8 | static_cast<uint32_t>(storage)));
    }
}

/// The pointer to a port's value for one vertex, if it is arrayed, and to one of its distances, if it has them.
uint32_t pointerInto(StageEmitter& out, const Port& port, Storage storage, uint32_t vertex, uint32_t distance) {
    if (!port.isArrayed && !isDistance(port)) return port.id;
    const uint32_t pointer = out.writer.pointerType(storage, out.writer.type(typeOf(port)));
    if (!isDistance(port)) return out.value(spv::OpAccessChain, pointer, port.id, vertex);
    const uint32_t first = distancesBefore(portsOf(out.stage, storage), port.builtIn, port.stream->semantic.index);
    const uint32_t index = out.writer.intConstant(first + distance);
    return port.isArrayed ? out.value(spv::OpAccessChain, pointer, port.id, vertex, index)
                          : out.value(spv::OpAccessChain, pointer, port.id, index);
}

void writePort(StageEmitter& out, const Port& port, StreamValue source, uint32_t controlPoint) {
    const Type& streamType = port.stream->type();
    const uint32_t content = fieldOf(out, source, *port.stream);
    for (uint32_t i = 0; i < (isDistance(port) ? streamType.scalarCount() : 1); ++i) {
        const uint32_t id = isDistance(port) ? component(out, content, streamType, i, Scalar::Float)
                                             : adapt(out, content, streamType, typeOf(port));
        const uint32_t pointer = pointerInto(out, port, Storage::Output, controlPoint, i);
        out.writer.functions.add(spv::OpStore, pointer, id);
    }
}

/// The value of a pixel stage's clip or cull distances of one semantic.
uint32_t readDistances(StageEmitter& out, const Port& port) {
    const Type& wanted = port.stream->type();
    const Type type = typeOf(port);
    const std::span<uint32_t> parts = out.link.arena.array<uint32_t>(wanted.scalarCount());
    for (uint32_t i = 0; i < parts.size(); ++i) {
        const uint32_t pointer = pointerInto(out, port, Storage::Input, 0, i);
        parts[i] = adapt(out, out.value(spv::OpLoad, out.writer.type(type), pointer), type, scalarOf(wanted));
    }
    return wanted.is(ir::TypeKind::Scalar) ? parts[0] : out.construct(out.writer.type(wanted), parts);
}

/// Fills a stream that is an array with the port's value for each vertex.
void gatherVertices(StageEmitter& out, const Port& port, Storage storage, LinkedVariable& stream) {
    const Type wanted = stream.type().element();
    const Type type = typeOf(port);
    const std::span<uint32_t> vertices = out.link.arena.array<uint32_t>(stream.type().count());
    const std::span<uint32_t> parts = out.link.arena.array<uint32_t>(isDistance(port) ? wanted.scalarCount() : 1);
    for (uint32_t vertex = 0; vertex < vertices.size(); ++vertex) {
        for (uint32_t i = 0; i < parts.size(); ++i) {
            const uint32_t pointer = pointerInto(out, port, storage, out.writer.intConstant(vertex), i);
            const uint32_t id = out.value(spv::OpLoad, out.writer.type(type), pointer);
            parts[i] = adapt(out, id, type, isDistance(port) ? scalarOf(wanted) : wanted);
        }
        const bool isWhole = !isDistance(port) || wanted.is(ir::TypeKind::Scalar);
        vertices[vertex] = isWhole ? parts[0] : out.construct(out.writer.type(wanted), parts);
    }
    out.store(stream, out.construct(out.writer.type(stream.type()), vertices));
}

/// Stores each value in a struct into the next of `streams`, which are in the same order.
void scatter(StageEmitter& out, uint32_t id, const Type& type, std::span<LinkedVariable*>& streams) {
    if (type.is(ir::TypeKind::Struct)) {
        for (uint32_t i = 0; i < type.count(); ++i)
            scatter(out, out.extract(id, type.part(i), i), type.part(i), streams);
    } else if (!streams.empty()) {
        out.store(*streams.front(), id);
        streams = streams.subspan(1);
    }
}

}  // namespace

void declarePorts(StageEmitter& out) {
    declareAll(out, out.stage.inputs, Storage::Input);
    declareAll(out, out.stage.outputs, Storage::Output);
}

void readInputs(StageEmitter& out) {
    for (const Port& port : out.stage.inputs) {
        if (port.holdsAllVertices) gatherVertices(out, port, Storage::Input, *port.stream);
        if (port.isArrayed) continue;
        if (isDistance(port)) {
            out.store(*port.stream, readDistances(out, port));
            continue;
        }
        const Type type = typeOf(port);
        uint32_t pointer = port.id;
        // The first vertex is the one that a flat input has.
        if (isReadPerVertex(out, port, Storage::Input)) {
            pointer = out.value(spv::OpAccessChain, out.writer.pointerType(Storage::Input, out.writer.type(type)),
                                port.id, out.writer.intConstant(0));
        }
        uint32_t id = out.value(spv::OpLoad, out.writer.type(type), pointer);
        if (runsAsOneRow(out)) id = valueInGroup(out, port.builtIn, id);
        out.store(*port.stream, adapt(out, id, type, port.stream->type()));
    }
}

uint32_t readVertices(StageEmitter& out, const Type& array) {
    const ir::StreamsKind kind = array.element().streamsKind();
    const bool isOwnOutput = kind == ir::StreamsKind::Output && out.stage.stage == Stage::TessControl;
    const std::span<Port> ports = isOwnOutput ? out.stage.outputs : out.stage.inputs;
    const std::span<LinkedVariable*> fields = out.stage.fields[indexOf(kind)];
    const uint32_t count = array.count();

    const std::span<uint32_t> parts = out.link.arena.array<uint32_t>(count * fields.size());
    for (size_t field = 0; field < fields.size(); ++field) {
        LinkedVariable& stream = *fields[field];
        const auto port =
            std::find_if(ports.begin(), ports.end(), [&](const Port& p) { return p.stream == &stream && p.isArrayed; });
        const bool hasPort = port != ports.end();
        const Type type = hasPort ? typeOf(*port) : stream.type();
        const uint32_t all = hasPort
                                 ? out.value(spv::OpLoad, out.writer.arrayType(out.writer.type(type), count), port->id)
                                 : out.load(stream);
        for (uint32_t vertex = 0; vertex < count; ++vertex)
            parts[vertex * fields.size() + field] =
                hasPort ? adapt(out, out.extract(all, type, vertex), type, stream.type()) : all;
    }
    const std::span<uint32_t> vertices = out.link.arena.array<uint32_t>(count);
    for (uint32_t vertex = 0; vertex < count; ++vertex)
        vertices[vertex] =
            out.construct(out.writer.streamTypes[indexOf(kind)], parts.subspan(vertex * fields.size(), fields.size()));
    return out.construct(out.writer.type(array), vertices);
}

uint32_t interpolatedInput(const StageEmitter& out, const LinkedVariable& stream) {
    for (const Port& port : out.stage.inputs)
        if (port.stream == &stream && !port.isBuiltIn() && !port.isPerPrimitive && typeOf(port) == stream.type())
            return port.id;
    return 0;
}

uint32_t readIndex(StageEmitter& out, spv::BuiltIn builtIn) {
    const uint32_t type = out.writer.type(Type::scalar(Scalar::UInt));
    for (const Port& port : out.stage.inputs)
        if (port.builtIn == builtIn) return out.value(spv::OpLoad, type, port.id);
    const uint32_t variable = out.interface.push(out.writer.variable(Storage::Input, type));
    out.writer.decorate(variable, spv::DecorationBuiltIn, builtIn);
    return out.value(spv::OpLoad, type, variable);
}

void writeOutputs(StageEmitter& out, StreamValue source, uint32_t controlPoint) {
    for (const Port& port : out.stage.outputs)
        if (!port.isPatch) writePort(out, port, source, controlPoint);
}

void writeItem(StageEmitter& out, uint32_t item, const Type& type, ir::PortRate rate, uint32_t index) {
    StreamValue source;
    if (type.is(ir::TypeKind::Streams)) {
        source = {item, type.streamsKind()};
    } else {
        ir::ArenaVector<LinkedVariable*> leaves(out.link.arena);
        for (const ir::Parameter& parameter : out.stage.main.method->details().parameters) {
            if (parameter.direction != ir::Direction::Out || parameter.stream == ir::kNone) continue;
            LinkedVariable& stream = out.link.variable(*out.stage.main.method->entry, parameter.stream);
            if (ir::rateOfPort(stream.declaration->name.text) == rate) leaves.push(&stream);
        }
        std::span<LinkedVariable*> streams = leaves.span();
        scatter(out, item, type, streams);
    }
    for (const Port& port : out.stage.outputs) {
        if (port.isPerPrimitive == (rate == ir::PortRate::Primitive) && port.vertexStream == ir::vertexStreamOf(rate))
            writePort(out, port, source, index);
    }
}

void readOwnOutputs(StageEmitter& out) {
    for (const ir::Parameter& parameter : out.stage.patchConstants.method->details().parameters) {
        if (parameter.stream == ir::kNone) continue;
        LinkedVariable& stream = out.link.variable(*out.link.plainFile, parameter.stream);
        if (ir::rateOfPort(stream.declaration->name.text) == ir::PortRate::OutputVertices)
            gatherVertices(out, outputReadBackAs(out.stage, stream), Storage::Output, stream);
    }
}

void writePatchOutputs(StageEmitter& out) {
    for (const Port& port : out.stage.outputs)
        if (port.isPatch) writePort(out, port, {}, 0);
}

}  // namespace spvmix::mixer
