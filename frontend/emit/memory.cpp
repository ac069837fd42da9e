// Loads and stores.
#include "frontend/emit/place_emitter.h"

namespace spvmix::frontend::emit {
namespace {

using Form = Value::Form;

/// Whether other invocations see the place, so that writing one part must leave the others alone.
bool isShared(const Value& place) {
    return place.storage == Storage::StorageBuffer || place.storage == Storage::Workgroup;
}

Value wholeWord(Value place) {
    place.term.type = place.whole;
    place.bits = nullptr;
    return place;
}

Value unswizzled(Value place) {
    if (place.pickCount != 0) place.term.type = place.whole;
    place.pickCount = 0;
    return place;
}

}  // namespace

Value PlaceEmitter::newLocal(const Type& type) {
    return Value::placeAt(local(type), Storage::Function, type);
}

/// One scalar of a place that has no swizzle.
Value PlaceEmitter::scalarPlace(Value place, uint32_t position) {
    const Type type = place.type();
    if (type.is(TypeKind::Matrix)) {
        const bool isByColumns = place.stored.is(TypeKind::Array) && !place.isRowMajor;
        const uint32_t row = position / type.columns();
        const uint32_t column = position % type.columns();
        place = descend(std::move(place), integer(isByColumns ? column : row));
        position = isByColumns ? row : column;
    }
    if (place.stored.is(TypeKind::Vector)) place = descend(std::move(place), integer(position));
    place.term.type = Type::scalar(type.scalarKind());
    return place;
}

Operand PlaceEmitter::pointerTo(const Value& place) {
    if (place.pickCount == 1) return pointerTo(scalarPlace(unswizzled(place), place.picks[0]));
    if (place.indices.empty()) return place.term.id;
    std::vector<Operand> operands{place.term.id};
    operands.insert(operands.end(), place.indices.begin(), place.indices.end());
    return pointer(spv::OpAccessChain, place.storage, place.stored, operands);
}

RValue PlaceEmitter::loadWhole(const Value& place) {
    if (place.is(Form::Texel)) return readTexel(place);
    return relayOut(op(spv::OpLoad, place.stored, {pointerTo(place)}), place.type(), place.isRowMajor);
}

void PlaceEmitter::storeWhole(const Value& place, const RValue& value) {
    if (place.is(Form::Texel)) return writeTexel(place, value);
    const RValue stored = relayOut(value, place.stored, place.isRowMajor);
    perform(spv::OpStore, {pointerTo(place), stored.id});
}

RValue PlaceEmitter::load(const Value& value) {
    if (value.is(Form::Computed)) return value.term;
    if (value.is(Form::Streams)) return late(Op::LoadStreams, value.type());
    if (value.bits != nullptr) return extractBits(load(wholeWord(value)), *value.bits);
    if (value.stream) note(*value.stream, value.readAccess);
    if (value.pickCount == 0) return loadWhole(value);
    // Loads of a whole variable are shared and forwarded, but with an access chain one more index costs nothing.
    const bool narrows = value.pickCount == 1 && value.is(Form::Place) && (!value.indices.empty() || isShared(value));
    if (narrows) return loadWhole(scalarPlace(unswizzled(value), value.picks[0]));
    return pick(loadWhole(unswizzled(value)), value.swizzle());
}

RValue PlaceEmitter::store(const Value& target, const RValue& value) {
    if (target.is(Form::Streams)) {
        mark(Op::StoreStreams, {value.id});
        return value;
    }
    if (isDerivedFrom(target.type(), value.type)) {
        // What comes back from a parameter of a base's type leaves the other fields alone.
        for (uint32_t i = 0; i < value.type.count(); ++i) store(indexAt(target, i), part(value, i));
        return value;
    }
    RValue converted = convert(value, target.type());
    if (target.bits != nullptr) {
        const Value word = wholeWord(target);
        return extractBits(store(word, insertBits(load(word), *target.bits, converted)), *target.bits);
    }
    if (target.stream && target.pickCount > 1) note(*target.stream, target.readAccess);
    if (target.pickCount == 0) {
        storeWhole(target, converted);
    } else {
        storeSwizzled(target, converted);
    }
    if (!target.stream) return converted;
    const bool isWhole = target.type() == typeOf(*target.stream);
    note(*target.stream, isWhole ? ir::Access::Write : ir::Access::MayWrite);
    return converted;
}

void PlaceEmitter::storeSwizzled(const Value& place, const RValue& value) {
    const Value whole = unswizzled(place);
    const Type& type = whole.type();
    if (type.is(TypeKind::Scalar)) return storeWhole(whole, value);
    if (place.is(Form::Place) && (place.pickCount == 1 || type.is(TypeKind::Matrix) || isShared(place))) {
        for (uint32_t i = 0; i < place.pickCount; ++i) {
            const RValue scalar = part(value, i);
            storeWhole(scalarPlace(whole, place.picks[i]), scalar);
        }
        return;
    }
    const RValue old = place.pickCount == type.count() ? value : loadWhole(whole);
    if (place.pickCount == 1) {
        return storeWhole(whole,
                          op(spv::OpCompositeInsert, type, {value.id, old.id, Operand::literal(place.picks[0])}));
    }
    std::array<Operand, 6> operands{old.id, value.id};
    for (uint32_t i = 0; i < type.count(); ++i) operands[2 + i] = Operand::literal(i);
    for (uint32_t i = 0; i < place.pickCount; ++i) operands[2 + place.picks[i]] = Operand::literal(type.count() + i);
    storeWhole(whole, op(spv::OpVectorShuffle, type, Operands(operands.data(), 2 + type.count())));
}

}  // namespace spvmix::frontend::emit
