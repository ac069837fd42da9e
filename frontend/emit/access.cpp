// Fields, swizzles and indices.
#include "frontend/emit/place_emitter.h"

namespace spvmix::frontend::emit {
namespace {

/// Whether the place is a matrix that lies in a buffer as an array of its columns.
bool isStoredByColumns(const Value& place) {
    return place.is(Value::Form::Place) && place.type().is(TypeKind::Matrix) && place.stored.is(TypeKind::Array) &&
           !place.isRowMajor;
}

}  // namespace

Value PlaceEmitter::descend(Value place, Operand index, uint32_t part) {
    if (place.type().is(TypeKind::Struct)) place.isRowMajor = place.stored.fields()[part].rowMajor;
    place.indices.push_back(index);
    place.stored = place.stored.part(part);
    place.term.type = place.type().part(part);
    return place;
}

Value PlaceEmitter::withSwizzle(Value object, std::span<const uint8_t> positions) {
    if (object.is(Value::Form::Computed)) return pick(object.term, positions);
    std::array<uint8_t, 4> picks{};
    for (size_t i = 0; i < positions.size(); ++i) {
        picks[i] = object.pickCount == 0 ? positions[i] : object.picks[positions[i]];
    }
    if (object.pickCount == 0) object.whole = object.type();
    object.picks = picks;
    object.pickCount = static_cast<uint8_t>(positions.size());
    object.term.type = Type::vector(object.whole.scalarKind(), object.pickCount);
    return object;
}

Value PlaceEmitter::withBits(Value word, const ir::BitField& bits) {
    if (word.is(Value::Form::Computed)) return extractBits(word.term, bits);
    word.whole = word.type();
    word.term.type = bits.type;
    word.bits = &bits;
    return word;
}

Value PlaceEmitter::indexAt(Value object, uint32_t position) {
    const Type type = object.type();
    if (object.is(Value::Form::Computed)) return part(object.term, position);
    if (object.is(Value::Form::Leaves)) {
        const Type field = type.part(position);
        const auto first = object.leaves.begin() + firstLeafOf(type, position);
        if (!holdsResources(field)) return *first;
        object.leaves = std::vector(first, first + std::ssize(leavesOf(field)));
        object.term.type = field;
        return object;
    }
    if (type.is(TypeKind::Scalar) || type.is(TypeKind::Vector)) {
        return withSwizzle(std::move(object), std::array{static_cast<uint8_t>(position)});
    }
    if (!isStoredByColumns(object)) return descend(std::move(object), integer(position), position);
    std::array<uint8_t, 4> row{};
    for (uint32_t i = 0; i < type.columns(); ++i) row[i] = static_cast<uint8_t>(position * type.columns() + i);
    return withSwizzle(std::move(object), std::span(row).first(type.columns()));
}

Value PlaceEmitter::indexAtRunTime(Value object, const RValue& position) {
    const Type type = object.type();
    const bool isPlace = object.is(Value::Form::Place);
    if (type.is(TypeKind::Scalar)) return object;
    if (isPlace && object.pickCount == 0 && !isStoredByColumns(object)) {
        return descend(std::move(object), position.id);
    }
    if (isPlace && object.pickCount != 0 && object.whole.is(TypeKind::Vector)) {
        // `v.zyx[i]` is `v[int3(2, 1, 0)[i]]`, which can also be written.
        const RValue picks = term(Constant::fromLanes(intType(object.pickCount),
                                                      {object.picks.begin(), object.picks.begin() + object.pickCount}));
        object.pickCount = 0;
        object.term.type = object.whole;
        return descend(std::move(object), op(spv::OpVectorExtractDynamic, intType(), {picks.id, position.id}).id);
    }
    const RValue whole = load(object);
    if (!type.is(TypeKind::Vector)) return descend(inMemory(whole), position.id);
    return op(spv::OpVectorExtractDynamic, type.element(), {whole.id, position.id});
}

Value PlaceEmitter::inMemory(const Value& value) {
    if (value.is(Value::Form::Place)) return value;
    if (value.term.id.isConstant()) return Value::placeAt(localWith(value.term), Storage::Function, value.type());
    Value copy = newLocal(value.type());
    storeWhole(copy, value.term);
    return copy;
}

}  // namespace spvmix::frontend::emit
