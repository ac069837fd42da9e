// The intrinsics that read an input of the pixel stage again: at another place in the pixel, or at a vertex.
#include "frontend/intrinsics/families.h"

namespace spvmix::frontend::intrinsics {
namespace {

/// `placeSize` is the number of integers that say where in the pixel.
template <uint32_t placeSize>
Type matchEvaluate(Match& match) {
    const Type& stream = match.next().stream;
    if (!stream.isNumeric() || stream.is(TypeKind::Matrix) || stream.scalarKind() != Scalar::Float) {
        match.reject("takes a 'float' scalar or vector of 'streams', or a swizzle of one");
    }
    Type type = match.take(match.next().type, Passing::AsIs);
    if (placeSize != 0) match.take(intType(placeSize));
    return type;
}

/// The sample's index, or the offset, which HLSL gives in sixteenths of a pixel, as four signed bits.
RValue placeInPixel(Invocation& call) {
    if (call.intrinsic.codes.floating == GLSLstd450InterpolateAtSample) return call[1];
    Emitter& code = call.code;
    const RValue unusedBits = code.number(intType(2), 28);
    const RValue kept =
        code.binary(ast::Op::ShiftRight, code.binary(ast::Op::ShiftLeft, call[1], unusedBits), unusedBits);
    return code.scale(code.withScalar(kept, Scalar::Float), code.number(floatType(), 1.0 / 16));
}

const Type& streamTypeOf(const Value& source) {
    return source.pickCount != 0 ? source.whole : source.type();
}

/// The input variable behind the first argument.
Operand inputPort(Invocation& call, const Type& type) {
    const Operand stream = call.arguments[0].stream.value();
    call.code.note(stream, ir::Access::Read);
    const ir::Symbol& symbol = call.code.symbolOf(stream);
    return call.code.symbol(
        {.kind = ir::SymbolKind::InputPort, .via = stream.index, .type = type, .name = symbol.name});
}

RValue evaluateAttribute(Invocation& call) {
    const Value& source = call.arguments[0];
    std::vector<Operand> operands{inputPort(call, streamTypeOf(source))};
    if (call.arguments.size() == 2) operands.push_back(placeInPixel(call).id);
    const RValue whole = call.code.extended(call.intrinsic.codes.floating, streamTypeOf(source), operands);
    return source.pickCount != 0 ? call.code.pick(whole, source.swizzle()) : whole;
}

Type matchAtVertex(Match& match) {
    const Type& stream = match.next().stream;
    if (!stream.isNumeric() || stream.is(TypeKind::Matrix) || stream.scalarKind() == Scalar::Bool)
        match.reject("takes a number or a vector of numbers of 'streams', or a swizzle of one");
    Type type = match.take(match.next().type, Passing::AsIs);
    match.take(uintType());
    return type;
}

RValue attributeAtVertex(Invocation& call) {
    const Value& source = call.arguments[0];
    const Type corners = Type::array(streamTypeOf(source), 3);
    const Value port = Value::placeAt(inputPort(call, corners), ir::Storage::Input, corners);
    const RValue whole = call.code.load(call.code.indexAtRunTime(port, call[1]));
    return source.pickCount != 0 ? call.code.pick(whole, source.swizzle()) : whole;
}

template <uint32_t placeSize>
constexpr Intrinsic evaluator(std::string_view name, GLSLstd450 operation) {
    constexpr uint8_t kCount = placeSize == 0 ? 1 : 2;
    Intrinsic row{name,          kCount,      kCount,      matchEvaluate<placeSize>, evaluateAttribute,
                  Domain::Float, {operation}, Effect::Some};
    row.takesPixelInput = true;
    return row;
}

constexpr auto kInterpolationIntrinsics = std::to_array<Intrinsic>({
    evaluator<0>("EvaluateAttributeCentroid", GLSLstd450InterpolateAtCentroid),
    evaluator<1>("EvaluateAttributeAtSample", GLSLstd450InterpolateAtSample),
    evaluator<2>("EvaluateAttributeSnapped", GLSLstd450InterpolateAtOffset),
    {.name = "GetAttributeAtVertex",
     .minArguments = 2,
     .maxArguments = 2,
     .match = matchAtVertex,
     .emit = attributeAtVertex,
     .effect = Effect::Some,
     .takesPixelInput = true},
});

}  // namespace

Family interpolationIntrinsics() {
    return kInterpolationIntrinsics;
}

}  // namespace spvmix::frontend::intrinsics
