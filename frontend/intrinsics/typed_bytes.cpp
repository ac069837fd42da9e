#include "frontend/intrinsics/typed_bytes.h"

#include <vector>

#include "ir/types/layout.h"

namespace spvmix::frontend::intrinsics {
namespace {

/// A part of the value: where it starts, and how it lies there.
struct StoredPart {
    uint32_t offset = 0;
    Type laidOut;
    bool isRowMajor = false;

    /// An element or a field.
    StoredPart inner(uint32_t index) const {
        if (laidOut.is(TypeKind::Array)) return {offset + index * laidOut.stride(), laidOut.element(), isRowMajor};
        const ir::Field& field = laidOut.fields()[index];
        return {offset + field.offset, field.type, field.rowMajor};
    }

    /// Of a scalar of a numeric type, counted row by row.
    uint32_t offsetOf(const Type& type, uint32_t position) const {
        const uint32_t byColumns = position % type.columns() * type.rows() + position / type.columns();
        return offset + (isRowMajor ? position : byColumns) * ir::traitsOf(type.scalarKind()).bytes;
    }
};

StoredPart wholeOf(const Type& type) {
    return {.laidOut = ir::layOut(type, ir::LayoutRules::Scalar).type};
}

class TypedAccess {
public:
    TypedAccess(emit::PlaceEmitter& code, const Value& buffer, const RValue& address)
        : code_(code), buffer_(buffer), address_(address) {}

    RValue load(const Type& type, const StoredPart& stored) {
        const auto count = static_cast<uint32_t>(type.isNumeric() ? type.scalarCount() : type.count());
        std::vector<RValue> parts;
        parts.reserve(count);
        for (uint32_t i = 0; i < count; ++i) {
            parts.push_back(type.isNumeric() ? loadScalar(type.scalarKind(), stored.offsetOf(type, i))
                                             : load(type.part(i), stored.inner(i)));
        }
        return type.isNumeric() ? code_.assemble(type, parts) : code_.construct(type, parts);
    }

    void store(const RValue& value, const StoredPart& stored) {
        const Type& type = value.type;
        for (uint32_t i = 0; i < (type.isNumeric() ? type.scalarCount() : type.count()); ++i) {
            if (type.isNumeric()) {
                storeScalar(code_.scalarAt(value, i), stored.offsetOf(type, i));
            } else {
                store(code_.part(value, i), stored.inner(i));
            }
        }
    }

private:
    RValue with(ast::Op operation, const RValue& word, uint32_t number) {
        return code_.binary(operation, word, code_.number(uintType(), number));
    }

    Value wordAt(uint32_t offset) {
        return code_.bufferElement(buffer_, with(ast::Op::ShiftRight, with(ast::Op::Add, address_, offset), 2).id);
    }

    /// How many bits of its word lie below a 16-bit scalar.
    RValue shiftAt(uint32_t offset) {
        return with(ast::Op::ShiftLeft, with(ast::Op::BitAnd, with(ast::Op::Add, address_, offset), 2), 3);
    }

    RValue sameBits(const RValue& value, const Type& type) {
        return value.type == type ? value : code_.op(spv::OpBitcast, type, {value.id});
    }

    RValue loadScalar(Scalar scalar, uint32_t offset) {
        RValue bits = code_.load(wordAt(offset));
        if (scalar == Scalar::Bool) return code_.withScalar(bits, scalar);
        if (ir::traitsOf(scalar).bytes == 8)
            bits = code_.construct(uintType(2), {bits, code_.load(wordAt(offset + 4))});
        if (ir::traitsOf(scalar).bytes == 2)
            bits = code_.withScalar(code_.binary(ast::Op::ShiftRight, bits, shiftAt(offset)), Scalar::UInt16);
        return sameBits(bits, Type::scalar(scalar));
    }

    void storeScalar(const RValue& value, uint32_t offset) {
        const Scalar scalar = value.type.scalarKind();
        if (ir::traitsOf(scalar).bytes == 2) return storeHalfWord(value, offset);
        const uint32_t count = ir::traitsOf(scalar).bytes / 4;
        const RValue words =
            scalar == Scalar::Bool ? code_.withScalar(value, Scalar::UInt) : sameBits(value, uintType(count));
        for (uint32_t i = 0; i < count; ++i) {
            const RValue word = code_.part(words, i);
            code_.store(wordAt(offset + 4 * i), word);
        }
    }

    /// Another invocation may be writing the other half of the word, so the change is made by atomics.
    void storeHalfWord(const RValue& value, uint32_t offset) {
        const RValue shift = shiftAt(offset);
        const RValue bits = code_.withScalar(sameBits(value, Type::scalar(Scalar::UInt16)), Scalar::UInt);
        const RValue mask = code_.binary(ast::Op::ShiftLeft, code_.number(uintType(), 0xFFFF), shift);
        const Operand pointer = code_.pointerTo(wordAt(offset));
        const auto change = [&](spv::Op opcode, const RValue& operand) {
            code_.op(opcode, uintType(),
                     {pointer, code_.word(spv::ScopeDevice), code_.word(spv::MemorySemanticsMaskNone), operand.id});
        };
        change(spv::OpAtomicAnd, code_.unaryOperator(ast::Op::BitNot, mask));
        change(spv::OpAtomicOr, code_.binary(ast::Op::ShiftLeft, bits, shift));
    }

    emit::PlaceEmitter& code_;
    const Value& buffer_;
    const RValue& address_;
};

}  // namespace

RValue loadTyped(emit::PlaceEmitter& code, const Value& buffer, const RValue& address, const Type& type) {
    return TypedAccess(code, buffer, address).load(type, wholeOf(type));
}

void storeTyped(emit::PlaceEmitter& code, const Value& buffer, const RValue& address, const RValue& value) {
    TypedAccess(code, buffer, address).store(value, wholeOf(value.type));
}

}  // namespace spvmix::frontend::intrinsics
