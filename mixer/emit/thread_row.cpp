#include "mixer/emit/thread_row.h"

#include <array>

namespace spvmix::mixer {

namespace {

class ThreadRow {
public:
    explicit ThreadRow(StageEmitter& out)
        : out_(out), size_(out.stage.shape.threads), word_(ir::Type::scalar(Scalar::UInt)) {}

    uint32_t groupIndex(uint32_t inRow) {
        const std::array<uint32_t, 3> place = placeOf(inRow);
        return plus(place[0], apply(spv::OpIMul, plus(place[1], apply(spv::OpIMul, place[2], size_[1])), size_[0]));
    }

    uint32_t groupThreadId(uint32_t given) { return vectorOf(placeOf(out_.extract(given, word_, 0))); }

    uint32_t dispatchThreadId(uint32_t given) {
        const uint32_t count = size_[0] * size_[1] * size_[2];
        const uint32_t along = out_.extract(given, word_, 0);
        std::array<uint32_t, 3> place = placeOf(apply(spv::OpUMod, along, count));
        for (uint32_t axis = 0; axis < 3; ++axis) {
            const uint32_t group = axis == 0 ? apply(spv::OpUDiv, along, count) : out_.extract(given, word_, axis);
            place[axis] = plus(place[axis], apply(spv::OpIMul, group, size_[axis]));
        }
        return vectorOf(place);
    }

private:
    uint32_t apply(spv::Op opcode, uint32_t id, uint32_t number) {
        return out_.value(opcode, out_.writer.type(word_), id, out_.writer.scalarConstant(Scalar::UInt, number));
    }
    uint32_t plus(uint32_t a, uint32_t b) { return out_.value(spv::OpIAdd, out_.writer.type(word_), a, b); }
    uint32_t vectorOf(const std::array<uint32_t, 3>& parts) {
        return out_.construct(out_.writer.type(ir::Type::vector(Scalar::UInt, 3)), parts);
    }

    /// The row goes through the group tile by tile. A tile is a square quad, or else a single thread.
    std::array<uint32_t, 3> placeOf(uint32_t inRow) {
        const uint32_t side = out_.stage.shape.hasSquareQuads && size_[0] % 2 == 0 && size_[1] % 2 == 0 ? 2 : 1;
        uint32_t tile = apply(spv::OpUDiv, inRow, side * side);
        uint32_t inTile = inRow;
        std::array<uint32_t, 3> place{};
        for (uint32_t axis = 0; axis < 2; ++axis) {
            const uint32_t corner = apply(spv::OpIMul, apply(spv::OpUMod, tile, size_[axis] / side), side);
            place[axis] = plus(corner, apply(spv::OpUMod, inTile, side));
            tile = apply(spv::OpUDiv, tile, size_[axis] / side);
            inTile = apply(spv::OpUDiv, inTile, side);
        }
        place[2] = tile;
        return place;
    }

    StageEmitter& out_;
    const std::array<uint32_t, 3>& size_;
    ir::Type word_;
};

}  // namespace

bool runsAsOneRow(const StageEmitter& out) {
    const std::array<uint32_t, 3>& threads = out.stage.shape.threads;
    return traitsOf(out.stage.stage).hasSharedMemory && threads[1] * threads[2] > 1 && threads[0] != 0 &&
           out.derivativeGroups == 0 && out.writer.features.has(spv::CapabilityGroupNonUniformQuad);
}

uint32_t valueInGroup(StageEmitter& out, spv::BuiltIn builtIn, uint32_t id) {
    switch (builtIn) {
        case spv::BuiltInLocalInvocationIndex: return ThreadRow(out).groupIndex(id);
        case spv::BuiltInLocalInvocationId: return ThreadRow(out).groupThreadId(id);
        case spv::BuiltInGlobalInvocationId: return ThreadRow(out).dispatchThreadId(id);
        default: return id;
    }
}

}  // namespace spvmix::mixer
