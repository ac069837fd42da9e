#include "mixer/emit/stream_values.h"

#include "mixer/stages/system_values.h"

namespace spvmix::mixer {

namespace {

constexpr std::array<std::string_view, 4> kTypeNames{"Streams", "Input", "Output", "Constants"};

/// One side of an arithmetic operation.
struct Side {
    uint32_t id = 0;
    bool isScalar = false;
};

uint32_t widen(StageEmitter& out, Side side, const ir::Type& type) {
    if (!side.isScalar || type.is(ir::TypeKind::Scalar)) return side.id;
    const std::array parts{side.id, side.id, side.id, side.id};
    return out.construct(out.writer.type(type), std::span(parts).first(type.columns()));
}

uint32_t combine(StageEmitter& out, spv::Op opcode, const ir::Type& type, Side a, Side b);

uint32_t combinePart(StageEmitter& out, spv::Op opcode, const ir::Type& type, uint32_t index, Side a, Side b) {
    const auto partOf = [&](Side side) { return side.isScalar ? side : Side{out.extract(side.id, type, index)}; };
    if (!contains(type, Scalar::Float) && !contains(type, Scalar::Half)) return partOf(a.isScalar ? b : a).id;
    const Side first = partOf(a);
    return combine(out, opcode, type, first, partOf(b));
}

uint32_t combine(StageEmitter& out, spv::Op opcode, const ir::Type& type, Side a, Side b) {
    const uint32_t typeId = out.writer.type(type);
    if (type.isNumeric() && !type.is(ir::TypeKind::Matrix) && type.scalarKind() == Scalar::Half) {
        for (Side* side : {&a, &b}) {
            if (side->isScalar)
                side->id = out.value(spv::OpFConvert, out.writer.type(ir::Type::scalar(Scalar::Half)), side->id);
        }
    }
    if (type.is(ir::TypeKind::Vector) && opcode == spv::OpFMul && a.isScalar != b.isScalar)
        return out.value(spv::OpVectorTimesScalar, typeId, a.isScalar ? b.id : a.id, a.isScalar ? a.id : b.id);
    if (type.kind() <= ir::TypeKind::Vector) {
        const uint32_t first = widen(out, a, type);
        return out.value(opcode, typeId, first, widen(out, b, type));
    }
    const std::span<uint32_t> parts = out.link.arena.array<uint32_t>(type.count());
    for (uint32_t i = 0; i < parts.size(); ++i) parts[i] = combinePart(out, opcode, type.part(i), i, a, b);
    return out.construct(typeId, parts);
}

}  // namespace

void declareStreamTypes(StageEmitter& out) {
    if (std::exchange(out.hasStreamTypes, true)) return;
    for (LinkedVariable* stream : out.link.streams) stream->fieldIndex.fill(ir::kNone);
    for (size_t kind = 0; kind < kTypeNames.size(); ++kind) {
        const std::span<LinkedVariable*> fields = out.stage.fields[kind];
        const std::span<uint32_t> types = out.link.arena.array<uint32_t>(fields.size());
        const uint32_t id = out.writer.streamTypes[kind] = out.writer.newId();
        out.writer.name(id, kTypeNames[kind]);
        for (uint32_t i = 0; i < fields.size(); ++i) {
            fields[i]->fieldIndex[kind] = i;
            types[i] = out.writer.type(fields[i]->type());
            out.writer.memberName(id, i, fields[i]->declaration->name.text);
            out.addToHash(ir::combine(fields[i]->declaration->name.hash, kind));
        }
        if (types.empty()) {
            // A struct without members is valid, but Mesa can fail to make a pipeline that passes one.
            const uint32_t filler = out.writer.type(ir::Type::scalar(Scalar::Float));
            out.writer.declarations.add(spv::OpTypeStruct, id, filler);
        } else {
            out.writer.declarations.addWithList(spv::OpTypeStruct, {id}, types);
        }
    }
}

uint32_t fieldOf(StageEmitter& out, StreamValue value, LinkedVariable& stream) {
    const uint32_t index = value.id ? stream.fieldIndex[indexOf(value.kind)] : ir::kNone;
    return index == ir::kNone ? out.load(stream) : out.extract(value.id, stream.type(), index);
}

uint32_t convertStreams(StageEmitter& out, StreamValue from, ir::StreamsKind to, uint32_t result) {
    ir::ArenaVector<uint32_t> parts(out.link.arena, out.stage.fields[indexOf(to)].size());
    for (LinkedVariable* stream : out.stage.fields[indexOf(to)]) parts.push(fieldOf(out, from, *stream));
    return out.construct(out.writer.streamTypes[indexOf(to)], parts.span(), result);
}

void storeStreams(StageEmitter& out, StreamValue value) {
    for (LinkedVariable* stream : out.stage.fields[indexOf(value.kind)])
        out.store(*stream, fieldOf(out, value, *stream));
}

void combineStreams(StageEmitter& out, const ir::Step& step, uint32_t a, uint32_t b, uint32_t result) {
    const std::span<LinkedVariable*> fields = out.stage.fields[indexOf(step.to)];
    const std::span<uint32_t> parts = out.link.arena.array<uint32_t>(fields.size());
    for (uint32_t i = 0; i < parts.size(); ++i)
        parts[i] = combinePart(out, static_cast<spv::Op>(step.opcode), fields[i]->type(), i, {a, step.isScalarA},
                               {b, step.isScalarB});
    out.construct(out.writer.streamTypes[indexOf(step.to)], parts, result);
}

}  // namespace spvmix::mixer
