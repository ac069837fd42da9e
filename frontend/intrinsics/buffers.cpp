// The methods of storage buffers and of a geometry stage's output stream.
#include <fmt/format.h>

#include "frontend/intrinsics/families.h"
#include "frontend/intrinsics/typed_bytes.h"

namespace spvmix::frontend::intrinsics {
namespace {

using ir::BufferFlavour;

RValue elementCount(Invocation& call) {
    return call.code.op(spv::OpArrayLength, uintType(), {call.code.pointerTo(call.object), Operand::literal(0)});
}

Type matchBufferSizes(Match& match) {
    while (match.remaining() != 0) match.takeOutput(uintType());
    return {};
}

RValue structuredDimensions(Invocation& call) {
    call.output(0, elementCount(call));
    call.output(1, call.code.number(uintType(), call.object.type().stride()));
    return {};
}

Type matchLoadElement(Match& match) {
    match.take(intType());
    return match.object.type.element();
}

RValue loadElement(Invocation& call) {
    return call.code.load(call.code.bufferElement(call.object, call[0].id));
}

/// Gives the index of the element that was added or removed.
template <bool adds>
RValue moveCounter(Invocation& call) {
    emit::PlaceEmitter& code = call.code;
    const Value counter = code.counterOf(call.object);
    const RValue one = code.number(uintType(), 1);
    const RValue before = code.op(
        adds ? spv::OpAtomicIAdd : spv::OpAtomicISub, uintType(),
        {code.pointerTo(counter), code.word(spv::ScopeDevice), code.word(spv::MemorySemanticsMaskNone), one.id});
    return adds ? before : code.subtract(before, one);
}

Type matchAppend(Match& match) {
    match.take(match.object.type.element());
    return {};
}

RValue append(Invocation& call) {
    call.code.store(call.code.bufferElement(call.object, moveCounter<true>(call).id), call[0]);
    return {};
}

Type matchConsume(Match& match) {
    return match.object.type.element();
}

RValue consume(Invocation& call) {
    return call.code.load(call.code.bufferElement(call.object, moveCounter<false>(call).id));
}

RValue byteSize(Invocation& call) {
    call.output(0, call.code.multiply(elementCount(call), call.code.number(uintType(), 4)));
    return {};
}

/// The words from the address in the first argument on.
std::vector<Value> wordsAt(Invocation& call, uint32_t count) {
    emit::PlaceEmitter& code = call.code;
    const RValue first = code.binary(ast::Op::ShiftRight, call[0], code.number(uintType(), 2));
    std::vector<Value> words;
    for (uint32_t i = 0; i < count; ++i) {
        const RValue index = i == 0 ? first : code.add(first, code.number(uintType(), i));
        words.push_back(code.bufferElement(call.object, index.id));
    }
    return words;
}

template <uint32_t count>
Type matchLoadWords(Match& match) {
    match.take(uintType());
    return uintType(count);
}

RValue loadWords(Invocation& call) {
    std::vector<RValue> values;
    values.reserve(call.result.count());
    for (const Value& word : wordsAt(call, call.result.count())) values.push_back(call.code.load(word));
    return call.code.construct(call.result, values);
}

template <uint32_t count>
Type matchStoreWords(Match& match) {
    match.take(uintType());
    match.take(uintType(count));
    return {};
}

RValue storeWords(Invocation& call) {
    const std::vector<Value> words = wordsAt(call, call[1].type.count());
    for (uint32_t i = 0; i < words.size(); ++i) call.code.store(words[i], call.code.part(call[1], i));
    return {};
}

/// Keeps one call from becoming millions of instructions.
constexpr uint64_t kMaxTypedScalars = 16'384;

Type storable(Match& match, const Type& type) {
    if (!isData(type) || type.scalarCount() > kMaxTypedScalars)
        match.reject(fmt::format("takes a type of at most {} numbers, not '{}'", kMaxTypedScalars, type.text()));
    return type;
}

Type matchLoadTyped(Match& match) {
    match.take(uintType());
    return storable(match, match.object.typeArgument.value_or(uintType()));
}

RValue loadAnyType(Invocation& call) {
    return call.result == uintType() ? loadWords(call) : loadTyped(call.code, call.object, call[0], call.result);
}

/// Without a stated type, DXC stores the value as it is. Direct3D 11's compiler converts a number to `uint`.
Type matchStoreTyped(Match& match) {
    match.take(uintType());
    const ArgumentFacts& value = match.next();
    const bool keepsType = !value.type.isNumeric() || match.object.followsDxc;
    match.take(storable(match, match.object.typeArgument.value_or(keepsType ? value.type : uintType())));
    return {};
}

RValue storeAnyType(Invocation& call) {
    if (call[1].type == uintType()) return storeWords(call);
    storeTyped(call.code, call.object, call[0], call[1]);
    return {};
}

/// The words of a byte-address buffer have no sign of their own, so the value's counts.
template <size_t values>
Type matchInterlockedWord(Match& match) {
    match.take(uintType());
    const bool isSigned = match.next().type == intType() && !match.next().isNonNegativeLiteral;
    return takeAtomicValues(match, isSigned ? intType() : uintType(), values);
}

RValue interlockedWord(Invocation& call) {
    return atomicOperation(call, wordsAt(call, 1)[0]);
}

template <size_t values>
Type matchInterlockedFloat(Match& match) {
    match.take(uintType());
    return takeAtomicValues(match, floatType(), values);
}

/// Exchanges or compares the bits of floats, with the operation on words.
RValue interlockedFloat(Invocation& call) {
    emit::PlaceEmitter& code = call.code;
    const size_t values = call.intrinsic.codes.unsignedInteger == spv::OpAtomicCompareExchange ? 2 : 1;
    std::vector<Value> words{call.arguments[0]};
    for (size_t i = 1; i <= values; ++i) words.emplace_back(code.op(spv::OpBitcast, uintType(), {call[i].id}));
    words.push_back(code.newLocal(uintType()));
    Invocation onWords{code, call.intrinsic, call.object, words, call.result};
    interlockedWord(onWords);
    if (call.optional(values + 1) != nullptr)
        call.output(values + 1, code.op(spv::OpBitcast, floatType(), {code.load(words.back()).id}));
    return {};
}

template <size_t values>
constexpr Intrinsic floatAtomic(std::string_view name, uint8_t count, spv::Op opcode) {
    return {name,        count,          count,       matchInterlockedFloat<values>, interlockedFloat,
            Domain::Any, {0, 0, opcode}, Effect::Some};
}

Type matchVertex(Match& match) {
    if (!match.object.type.is(TypeKind::Void)) {
        match.take(match.object.type);
        return {};
    }
    const Type type = match.take(match.next().type);
    if (!canConvert(type, Type::streams(ir::StreamsKind::Output))) {
        match.reject(fmt::format("takes 'streams' or an 'Output', not '{}'", type.text()));
    }
    return {};
}

RValue emitVertex(Invocation& call) {
    RValue vertex = call[0];
    // Plain HLSL's vertex is a struct, which the link takes apart.
    uint32_t stream = 0;
    if (call.arguments.size() > 1) {
        call.output(1, vertex);
        vertex = call.code.late(ir::tac::Op::LoadStreams, Type::streams(ir::StreamsKind::Output));
        stream = static_cast<uint32_t>(call.code.constantOf(call[2].id).lane(0));
    }
    call.code.late(ir::tac::Op::EmitVertex, {}, {vertex.id}, stream);
    return {};
}

RValue restartStrip(Invocation& call) {
    call.code.perform(spv::OpEndPrimitive, {});
    return {};
}

constexpr Intrinsic kDimensions{"GetDimensions", 2, 2, matchBufferSizes, structuredDimensions};

// In the next two tables, the methods that only read come first.
constexpr size_t kStructuredReaders = 2;
constexpr auto kStructured = std::to_array<Intrinsic>({
    kDimensions,
    {"Load", 1, 1, matchLoadElement, loadElement},
    {"IncrementCounter", 0, 0, noArgumentsGiving<Scalar::UInt>, moveCounter<true>},
    {"DecrementCounter", 0, 0, noArgumentsGiving<Scalar::UInt>, moveCounter<false>},
});

constexpr size_t kByteAddressReaders = 5;
constexpr auto kPlainByteAddress = std::to_array<Intrinsic>({
    {"GetDimensions", 1, 1, matchBufferSizes, byteSize},
    {.name = "Load",
     .minArguments = 1,
     .maxArguments = 1,
     .match = matchLoadTyped,
     .emit = loadAnyType,
     .takesTypeArgument = true},
    {"Load2", 1, 1, matchLoadWords<2>, loadWords},
    {"Load3", 1, 1, matchLoadWords<3>, loadWords},
    {"Load4", 1, 1, matchLoadWords<4>, loadWords},
    {.name = "Store",
     .minArguments = 2,
     .maxArguments = 2,
     .match = matchStoreTyped,
     .emit = storeAnyType,
     .takesTypeArgument = true},
    {"Store2", 2, 2, matchStoreWords<2>, storeWords},
    {"Store3", 2, 2, matchStoreWords<3>, storeWords},
    {"Store4", 2, 2, matchStoreWords<4>, storeWords},
    floatAtomic<1>("InterlockedExchangeFloat", 3, spv::OpAtomicExchange),
    floatAtomic<2>("InterlockedCompareStoreFloatBitwise", 3, spv::OpAtomicCompareExchange),
    floatAtomic<2>("InterlockedCompareExchangeFloatBitwise", 4, spv::OpAtomicCompareExchange),
});
constexpr auto kByteAddress =
    withAtomics(kPlainByteAddress, matchInterlockedWord<1>, matchInterlockedWord<2>, interlockedWord);

constexpr auto kAppend = std::to_array<Intrinsic>({kDimensions, {"Append", 1, 1, matchAppend, append}});
constexpr auto kConsume = std::to_array<Intrinsic>({kDimensions, {"Consume", 0, 0, matchConsume, consume}});
constexpr auto kOutputStream = std::to_array<Intrinsic>({
    {"Append", 1, 1, matchVertex, emitVertex, Domain::Any, {}, Effect::Some, HiddenArgument::Vertex},
    {"RestartStrip", 0, 0, noArguments, restartStrip},
});

}  // namespace

Family bufferMethods(const ir::ResourceTraits& traits) {
    switch (traits.flavour) {
        case BufferFlavour::Append: return kAppend;
        case BufferFlavour::Consume: return kConsume;
        case BufferFlavour::ByteAddress:
            return Family(kByteAddress).first(traits.isWritable ? kByteAddress.size() : kByteAddressReaders);
        default: return Family(kStructured).first(traits.isWritable ? kStructured.size() : kStructuredReaders);
    }
}

Family outputStreamMethods() {
    return kOutputStream;
}

}  // namespace spvmix::frontend::intrinsics
