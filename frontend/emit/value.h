// What an expression stands for in code, before it is known whether it will be read, written or looked into.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "frontend/emit/emitter.h"

namespace spvmix::frontend::emit {

struct Value {
    enum class Form : uint8_t {
        Computed,  // `term`
        Place,     // Memory, or a resource: `term.id` is a pointer, which `indices` lead on from.
        Texel,     // Of the image that `term.id` points to. `indices` holds the coordinate, and any level or sample.
        Streams,   // `streams` itself.
        Leaves,    // A struct that holds resources: `leaves`.
    };

    Value() = default;
    Value(RValue computed) : term(std::move(computed)) {}

    static Value placeAt(Operand pointer, Storage storage, const Type& type) {
        Value place(RValue(type, pointer));
        place.form = Form::Place;
        place.storage = storage;
        place.stored = type;
        return place;
    }

    bool is(Form other) const { return form == other; }
    /// The logical type of what reading it gives.
    const Type& type() const { return term.type; }
    std::span<const uint8_t> swizzle() const { return std::span(picks).first(pickCount); }

    Form form = Form::Computed;
    RValue term;

    Storage storage = Storage::None;
    std::vector<Operand> indices;
    /// What the pointer points to after `indices`: laid out if in a buffer. Of a texel, the image.
    Type stored;
    bool isRowMajor = false;

    /// A swizzle: positions in the value of the logical type `whole`, counted row by row.
    std::array<uint8_t, 4> picks{};
    uint8_t pickCount = 0;
    Type whole;

    /// If set, it is only these bits of the place, whose own type is `whole`.
    const ir::BitField* bits = nullptr;

    /// The stream that it is, or is part of.
    std::optional<Operand> stream;
    ir::Access readAccess = ir::Access::Read;

    std::vector<Value> leaves;
};

}  // namespace spvmix::frontend::emit
