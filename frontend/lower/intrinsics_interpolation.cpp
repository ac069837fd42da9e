// The intrinsics that interpolate an input of the pixel stage again, at another place in the pixel.
#include "frontend/lower/intrinsics.h"

namespace spvmix::frontend::sema {
namespace {

/// The sample's index, or the offset, which HLSL gives in sixteenths of a pixel, as four signed bits.
RValue placeInPixel(Invocation& call) {
    if (call.intrinsic.codes.floating == GLSLstd450InterpolateAtSample) return call.argument(1, intType());
    const RValue offset = call.argument(1, intType(2));
    if (!offset) return {};
    Emitter& code = call.code;
    const RValue unusedBits = code.number(intType(2), 28);
    const RValue kept =
        code.binary(ast::Op::ShiftRight, code.binary(ast::Op::ShiftLeft, offset, unusedBits), unusedBits);
    return code.scale(code.withScalar(kept, Scalar::Float), code.number(floatType(), 1.0 / 16));
}

RValue evaluateAttribute(Invocation& call) {
    const Value& source = call.arguments[0];
    const Type& type = source.pickCount != 0 ? source.whole : source.type();
    const bool isStream = source.is(Category::Place) && source.stream && source.indices.empty();
    if (!isStream || !type.isNumeric() || type.is(TypeKind::Matrix) || type.scalarKind() != Scalar::Float) {
        return call.reject("takes a 'float' scalar or vector of 'streams', or a swizzle of one");
    }
    call.code.note(*source.stream, ir::Access::Read);
    std::vector<Operand> operands{call.code.symbol({.kind = ir::SymbolKind::InputPort,
                                                    .via = source.stream->index,
                                                    .type = type,
                                                    .name = std::string(source.variable),
                                                    .location = source.location})};
    if (call.arguments.size() == 2) {
        const RValue place = placeInPixel(call);
        if (!place) return {};
        operands.push_back(place.id);
    }
    const RValue whole = call.code.extended(call.intrinsic.codes.floating, type, operands);
    return source.pickCount != 0 ? call.code.pick(whole, source.swizzle()) : whole;
}

/// The first argument must arrive as a place, like an `out` argument, though it is never written.
constexpr uint8_t kInPlace = 1;

constexpr auto kInterpolationIntrinsics = std::to_array<Intrinsic>({
    {"EvaluateAttributeCentroid", 1, 1, evaluateAttribute, Domain::Float, {GLSLstd450InterpolateAtCentroid}, kInPlace},
    {"EvaluateAttributeAtSample", 2, 2, evaluateAttribute, Domain::Float, {GLSLstd450InterpolateAtSample}, kInPlace},
    {"EvaluateAttributeSnapped", 2, 2, evaluateAttribute, Domain::Float, {GLSLstd450InterpolateAtOffset}, kInPlace},
});

}  // namespace

Intrinsics interpolationIntrinsics() {
    return kInterpolationIntrinsics;
}

}  // namespace spvmix::frontend::sema
