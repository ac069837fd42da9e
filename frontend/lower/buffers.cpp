// The methods of storage buffers and of a geometry stage's output stream.
#include "frontend/lower/atomics.h"
#include "frontend/lower/intrinsics.h"
#include "frontend/sema/builtin_types.h"

namespace spvmix::frontend::sema {
namespace {

using ir::BufferFlavour;

RValue elementCount(Invocation& call) {
    return call.code.op(spv::OpArrayLength, uintType(), {call.lowerer.pointerTo(call.object), Operand::literal(0)});
}

RValue structuredDimensions(Invocation& call) {
    const bool wroteCount = call.output(0, elementCount(call));
    return Invocation::nothing(call.output(1, call.code.number(uintType(), call.object.type().stride())) && wroteCount);
}

RValue loadElement(Invocation& call) {
    const RValue index = call.argument(0, intType());
    return index ? call.lowerer.load(bufferElement(call.lowerer, call.object, index.id)) : index;
}

/// Gives the index of the element that was added or removed.
template <bool adds>
RValue moveCounter(Invocation& call) {
    Emitter& code = call.code;
    const Value counter = call.lowerer.counterOf(call.object);
    if (!counter) return {};
    const RValue one = code.number(uintType(), 1);
    const RValue before = code.op(adds ? spv::OpAtomicIAdd : spv::OpAtomicISub, uintType(),
                                  {call.lowerer.pointerTo(counter), code.word(spv::ScopeDevice),
                                   code.word(spv::MemorySemanticsMaskNone), one.id});
    return adds ? before : code.subtract(before, one);
}

RValue append(Invocation& call) {
    const RValue value = call.argument(0, call.object.type().element());
    const RValue index = moveCounter<true>(call);
    return Invocation::nothing(index && call.lowerer.store(bufferElement(call.lowerer, call.object, index.id), value));
}

RValue consume(Invocation& call) {
    const RValue index = moveCounter<false>(call);
    return index ? call.lowerer.load(bufferElement(call.lowerer, call.object, index.id)) : index;
}

RValue byteSize(Invocation& call) {
    return Invocation::nothing(call.output(0, call.code.multiply(elementCount(call), call.code.number(uintType(), 4))));
}

/// The words from the address in the first argument on. Empty after an error.
std::vector<Value> wordsAt(Invocation& call, uint32_t count) {
    Emitter& code = call.code;
    const RValue address = call.argument(0, uintType());
    if (!address) return {};
    const RValue first = code.binary(ast::Op::ShiftRight, address, code.number(uintType(), 2));
    std::vector<Value> words;
    for (uint32_t i = 0; i < count; ++i) {
        const RValue index = i == 0 ? first : code.add(first, code.number(uintType(), i));
        words.push_back(bufferElement(call.lowerer, call.object, index.id));
    }
    return words;
}

template <uint32_t count>
RValue loadWords(Invocation& call) {
    std::vector<RValue> values;
    for (const Value& word : wordsAt(call, count)) values.push_back(call.lowerer.load(word));
    return values.empty() ? RValue() : call.code.construct(uintType(count), values);
}

template <uint32_t count>
RValue storeWords(Invocation& call) {
    const std::vector<Value> words = wordsAt(call, count);
    const RValue value = call.argument(1, uintType(count));
    if (words.empty() || !value) return {};
    for (uint32_t i = 0; i < count; ++i) call.lowerer.store(words[i], call.code.part(value, i));
    return Invocation::nothing();
}

RValue interlockedWord(Invocation& call) {
    const std::vector<Value> words = wordsAt(call, 1);
    return words.empty() ? RValue() : atomicOperation(call, words[0], 1);
}

RValue emitVertex(Invocation& call) {
    const RValue vertex = call.lowerer.load(call.arguments[0]);
    if (!vertex) return {};
    if (!conversionCost(vertex.type, Type::streams(ir::StreamsKind::Output))) {
        return call.reject(fmt::format("takes 'streams' or an 'Output', not '{}'", vertex.type.text()));
    }
    call.code.mark(Op::EmitVertex, {vertex.id});
    return Invocation::nothing();
}

RValue restartStrip(Invocation& call) {
    call.code.perform(spv::OpEndPrimitive, {});
    return Invocation::nothing();
}

constexpr Intrinsic kDimensions{"GetDimensions", 2, 2, structuredDimensions, Domain::Any, {}, 0b11};

// In these two, the methods that only read come first.
constexpr size_t kStructuredReaders = 2;
constexpr auto kStructured = std::to_array<Intrinsic>({
    kDimensions,
    {"Load", 1, 1, loadElement},
    {"IncrementCounter", 0, 0, moveCounter<true>},
    {"DecrementCounter", 0, 0, moveCounter<false>},
});

constexpr size_t kByteAddressReaders = 5;
constexpr auto kPlainByteAddress = std::to_array<Intrinsic>({
    {"GetDimensions", 1, 1, byteSize, Domain::Any, {}, 0b1},
    {"Load", 1, 1, loadWords<1>},
    {"Load2", 1, 1, loadWords<2>},
    {"Load3", 1, 1, loadWords<3>},
    {"Load4", 1, 1, loadWords<4>},
    {"Store", 2, 2, storeWords<1>},
    {"Store2", 2, 2, storeWords<2>},
    {"Store3", 2, 2, storeWords<3>},
    {"Store4", 2, 2, storeWords<4>},
});
constexpr auto kByteAddress = withAtomics(kPlainByteAddress, interlockedWord, 0);

constexpr auto kAppend = std::to_array<Intrinsic>({kDimensions, {"Append", 1, 1, append}});
constexpr auto kConsume = std::to_array<Intrinsic>({kDimensions, {"Consume", 0, 0, consume}});
constexpr auto kOutputStream =
    std::to_array<Intrinsic>({{"Append", 1, 1, emitVertex}, {"RestartStrip", 0, 0, restartStrip}});

}  // namespace

Intrinsics bufferMethods(const ir::ResourceTraits& traits) {
    switch (traits.flavour) {
        case BufferFlavour::Append: return kAppend;
        case BufferFlavour::Consume: return kConsume;
        case BufferFlavour::ByteAddress:
            return Intrinsics(kByteAddress).first(traits.isWritable ? kByteAddress.size() : kByteAddressReaders);
        default: return Intrinsics(kStructured).first(traits.isWritable ? kStructured.size() : kStructuredReaders);
    }
}

Intrinsics outputStreamMethods() {
    return kOutputStream;
}

Value bufferElement(Lowerer& lowerer, Value buffer, Operand index) {
    const Type type = buffer.type();
    buffer.indices.insert(buffer.indices.end(), {lowerer.code().integer(0), index});
    buffer.stored = type.bufferElement();
    buffer.term.type = type.element();
    buffer.readOnlyBecause = type.traits().isWritable ? nullptr : "part of a buffer that is not 'RW'";
    return buffer;
}

bool hasCounter(const Type& resource) {
    return isStorageBuffer(resource) && resource.traits().isWritable &&
           resource.traits().flavour != BufferFlavour::ByteAddress;
}

Type counterType() {
    return resourceType({.kind = ResourceKind::StorageBuffer, .isWritable = true}, uintType());
}

}  // namespace spvmix::frontend::sema
