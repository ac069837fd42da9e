// Reads, writes and looks into values that may lie in memory or in an image. This is where laid-out types meet logical
// ones, and where the use of a stream is noted. Nothing here fails: the caller has checked the types.
#pragma once

#include "frontend/emit/value.h"

namespace spvmix::frontend::emit {

class PlaceEmitter : public Emitter {
public:
    using Emitter::Emitter;

    // memory.cpp

    Value newLocal(const Type& type);
    RValue load(const Value& value);
    /// Converts the value to the target's type, and returns that.
    RValue store(const Value& target, const RValue& value);
    /// The pointer to a place, with its swizzle if that is of one scalar.
    Operand pointerTo(const Value& place);

    // access.cpp

    Value withSwizzle(Value object, std::span<const uint8_t> positions);
    Value withBits(Value word, const ir::BitField& bits);
    /// One field, element, row or component.
    Value indexAt(Value object, uint32_t position);
    Value indexAtRunTime(Value object, const RValue& position);
    /// The value itself if it is a place, and otherwise a copy that must not be written.
    Value inMemory(const Value& value);

    // resources.cpp

    /// A texel of the image, still without its coordinate.
    Value texelOf(const Value& image);
    /// The image or sampler itself, as SPIR-V's instructions take it.
    RValue loadResource(const Value& resource);
    /// One of SPIR-V's image reads. With a `status`, its sparse twin, whose residency code is stored there.
    RValue imageRead(spv::Op opcode, const Type& type, Operands operands, const Value* status);
    RValue readTexel(const Value& texel, const Value* status = nullptr);
    Value bufferElement(Value buffer, Operand index);
    /// The struct in a constant buffer.
    Value bufferContent(Value buffer);

    Value counterOf(const Value& buffer);

private:
    /// One step further into a place. `part` is that step's number if it selects a field.
    static Value descend(Value place, Operand index, uint32_t part = 0);
    Value scalarPlace(Value place, uint32_t position);
    RValue loadWhole(const Value& place);
    void storeWhole(const Value& place, const RValue& value);
    void storeSwizzled(const Value& place, const RValue& value);
    RValue loadImage(const Value& texel);
    void writeTexel(const Value& texel, const RValue& value);
};

}  // namespace spvmix::frontend::emit
