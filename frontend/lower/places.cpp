// Reading and writing. This is where laid-out types meet logical ones, and where the use of a stream is noted.
#include <algorithm>

#include "frontend/lower/intrinsics.h"

namespace spvmix::frontend::sema {
namespace {

bool hasRepeats(std::span<const uint8_t> positions) {
    uint32_t seen = 0;
    for (const uint8_t position : positions) {
        if ((seen & (1U << position)) != 0) return true;
        seen |= 1U << position;
    }
    return false;
}

/// Whether other invocations see it, so that writing one part must leave the others alone.
bool isShared(const Value& place) {
    return place.storage == Storage::StorageBuffer || place.storage == Storage::Workgroup;
}

Value unswizzled(Value place) {
    if (place.pickCount != 0) place.term.type = place.whole;
    place.pickCount = 0;
    return place;
}

}  // namespace

Value Lowerer::descend(Value place, Operand index, uint32_t part) {
    if (place.type().is(TypeKind::Struct)) place.isRowMajor = place.type().fields()[part].rowMajor;
    place.indices.push_back(index);
    place.stored = place.stored.part(part);
    place.term.type = place.type().part(part);
    return place;
}

/// One scalar of a place that has no swizzle.
Value Lowerer::scalarPlace(Value place, uint32_t position) {
    const Type type = place.type();
    if (type.is(TypeKind::Matrix)) {
        const bool isByColumns = place.stored.is(TypeKind::Array) && !place.isRowMajor;
        const uint32_t row = position / type.columns();
        const uint32_t column = position % type.columns();
        place = descend(std::move(place), code_.integer(isByColumns ? column : row));
        position = isByColumns ? row : column;
    }
    if (place.stored.is(TypeKind::Vector)) place = descend(std::move(place), code_.integer(position));
    place.term.type = Type::scalar(type.scalarKind());
    return place;
}

Operand Lowerer::pointerTo(const Value& place) {
    if (place.pickCount == 1) return pointerTo(scalarPlace(unswizzled(place), place.picks[0]));
    if (place.indices.empty()) return place.term.id;
    std::vector<Operand> operands{place.term.id};
    operands.insert(operands.end(), place.indices.begin(), place.indices.end());
    return code_.pointer(spv::OpAccessChain, place.storage, place.stored, operands);
}

RValue Lowerer::loadWhole(const Value& place) {
    if (place.is(Category::Texel)) return readTexel(*this, place);
    return code_.relayOut(code_.op(spv::OpLoad, place.stored, {pointerTo(place)}), place.type(), place.isRowMajor);
}

void Lowerer::storeWhole(const Value& place, const RValue& value) {
    if (place.is(Category::Texel)) return writeTexel(*this, place, value);
    const RValue stored = code_.relayOut(value, place.stored, place.isRowMajor);
    code_.perform(spv::OpStore, {pointerTo(place), stored.id});
}

RValue Lowerer::load(const Value& value) {
    const auto notAValue = [&](std::string message) {
        return fail(codes::kNotAValue, value.location, std::move(message));
    };
    switch (value.category) {
        case Category::Error: return {};
        case Category::Computed: return value.term;
        case Category::Streams: return code_.late(Op::LoadStreams, value.type());
        case Category::Plane: return notAValue("'mips' and 'sample' take two indices");
        case Category::OutputStream: return notAValue("an output stream can only be appended to or passed on");
        case Category::Node:
            return notAValue(fmt::format("slot '{}' is not a value: use one of its members", value.variable));
        case Category::NodeArray:
            return notAValue(
                fmt::format("'{}' is an array of slots: use 'foreach' or a constant index", value.variable));
        case Category::Qualifier: return notAValue("a shader is not a value: use one of its members");
        case Category::ResourceStruct:
            return notAValue(fmt::format("a '{}' holds resources, so it can only be accessed, copied or passed on",
                                         value.type().text()));
        default: break;
    }
    if (value.isResource()) {
        return notAValue(
            fmt::format("a '{}' is not a value: it can only be accessed or passed on", value.type().text()));
    }
    if (value.stream) code_.note(*value.stream, value.readAccess);
    if (value.pickCount == 0) return loadWhole(value);

    // Loads of a whole variable are shared and forwarded, but with an access chain one more index costs nothing.
    const bool narrows =
        value.pickCount == 1 && value.is(Category::Place) && (!value.indices.empty() || isShared(value));
    if (narrows) return loadWhole(scalarPlace(unswizzled(value), value.picks[0]));
    return code_.pick(loadWhole(unswizzled(value)), value.swizzle());
}

bool Lowerer::checkWritable(const Value& target) {
    if (!target) return false;
    const char* reason = target.readOnlyBecause;
    const bool isTemporary = target.is(Category::Computed) || target.isCopy;
    if (reason == nullptr && isTemporary && !target.variable.empty()) {
        requireMemory(target.variable);
        return false;
    }
    if (reason == nullptr && isTemporary) reason = target.term.id.isConstant() ? "a constant" : "not a variable";
    if (target.isResource()) reason = "a resource";
    if (target.category > Category::Streams || target.is(Category::Plane)) reason = "not a variable";
    if (reason == nullptr && hasRepeats(target.swizzle())) reason = "a swizzle that repeats a component";
    if (reason == nullptr) return true;

    const std::string_view name = target.is(Category::Texel) ? "" : target.variable;
    fail(codes::kNotAssignable, target.location,
         fmt::format("{} cannot be assigned, as it is {}", name.empty() ? "this" : fmt::format("'{}'", name), reason));
    return false;
}

RValue Lowerer::store(const Value& target, const RValue& value) {
    if (!target || !value) return {};
    if (target.is(Category::Streams) && value.type.is(TypeKind::Streams) &&
        value.type.streamsKind() != ir::StreamsKind::Constants) {
        code_.mark(Op::StoreStreams, {value.id});
        return value;
    }
    RValue converted = convert(value, target.type(), target.location);
    if (!converted) return {};
    if (target.stream && target.pickCount > 1) code_.note(*target.stream, target.readAccess);
    if (target.pickCount == 0) {
        storeWhole(target, converted);
    } else {
        storeSwizzled(target, converted);
    }
    if (!target.stream) return converted;
    const bool isWhole = target.type() == code_.typeOf(*target.stream);
    code_.note(*target.stream, isWhole ? ir::Access::Write : ir::Access::MayWrite);
    return converted;
}

void Lowerer::storeSwizzled(const Value& place, const RValue& value) {
    const Value whole = unswizzled(place);
    const Type& type = whole.type();
    if (type.is(TypeKind::Scalar)) return storeWhole(whole, value);
    if (place.is(Category::Place) && (place.pickCount == 1 || type.is(TypeKind::Matrix) || isShared(place))) {
        for (uint32_t i = 0; i < place.pickCount; ++i)
            storeWhole(scalarPlace(whole, place.picks[i]), code_.part(value, i));
        return;
    }
    const RValue old = place.pickCount == type.count() ? value : loadWhole(whole);
    if (place.pickCount == 1) {
        return storeWhole(whole,
                          code_.op(spv::OpCompositeInsert, type, {value.id, old.id, Operand::literal(place.picks[0])}));
    }
    std::array<Operand, 6> operands{old.id, value.id};
    for (uint32_t i = 0; i < type.count(); ++i) operands[2 + i] = Operand::literal(i);
    for (uint32_t i = 0; i < place.pickCount; ++i) operands[2 + place.picks[i]] = Operand::literal(type.count() + i);
    storeWhole(whole, code_.op(spv::OpVectorShuffle, type, Operands(operands.data(), 2 + type.count())));
}

}  // namespace spvmix::frontend::sema
