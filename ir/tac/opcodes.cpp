#include "ir/tac/opcodes.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace spvmix::ir::tac {
namespace {

using enum Purity;

constexpr StageMask kFragment = maskOf(Stage::Fragment);
constexpr StageMask kGeometry = maskOf(Stage::Geometry);
constexpr StageMask kComputeOrHull = maskOf(Stage::Compute) | maskOf(Stage::TessControl);

// clang-format off
#define CORE(name, ...) {spv::Op##name, #name, __VA_ARGS__}
#define GLSL(name, ...) {GLSLstd450##name, #name, __VA_ARGS__}
#define OWN(name, ...) {static_cast<uint32_t>(Op::name), #name, __VA_ARGS__}

constexpr auto kCore = std::to_array<OpcodeTraits>({
    CORE(Load, Reads),
    CORE(Store, Effects), CORE(CopyMemory, Effects),
    CORE(AccessChain, Pure), CORE(ImageTexelPointer, Pure), CORE(ArrayLength, Pure), CORE(VectorExtractDynamic, Pure),
    CORE(VectorInsertDynamic, Pure), CORE(VectorShuffle, Pure), CORE(CompositeConstruct, Pure),
    CORE(CompositeExtract, Pure), CORE(CompositeInsert, Pure), CORE(CopyObject, Pure), CORE(CopyLogical, Pure),
    CORE(Transpose, Pure), CORE(ConvertFToU, Pure), CORE(ConvertFToS, Pure), CORE(ConvertSToF, Pure),
    CORE(ConvertUToF, Pure), CORE(FConvert, Pure), CORE(QuantizeToF16, Pure), CORE(Bitcast, Pure), CORE(SNegate, Pure),
    CORE(FNegate, Pure), CORE(IAdd, Pure), CORE(FAdd, Pure), CORE(ISub, Pure), CORE(FSub, Pure), CORE(IMul, Pure),
    CORE(FMul, Pure), CORE(UDiv, Pure), CORE(SDiv, Pure), CORE(FDiv, Pure), CORE(UMod, Pure), CORE(SRem, Pure),
    CORE(SMod, Pure), CORE(FRem, Pure), CORE(FMod, Pure), CORE(VectorTimesScalar, Pure), CORE(MatrixTimesScalar, Pure),
    CORE(VectorTimesMatrix, Pure), CORE(MatrixTimesVector, Pure), CORE(MatrixTimesMatrix, Pure),
    CORE(OuterProduct, Pure), CORE(Dot, Pure), CORE(IAddCarry, Pure), CORE(ISubBorrow, Pure), CORE(UMulExtended, Pure),
    CORE(SMulExtended, Pure), CORE(Any, Pure), CORE(All, Pure), CORE(IsNan, Pure), CORE(IsInf, Pure),
    CORE(LogicalEqual, Pure), CORE(LogicalNotEqual, Pure), CORE(LogicalOr, Pure), CORE(LogicalAnd, Pure),
    CORE(LogicalNot, Pure), CORE(Select, Pure), CORE(IEqual, Pure), CORE(INotEqual, Pure), CORE(UGreaterThan, Pure),
    CORE(SGreaterThan, Pure), CORE(UGreaterThanEqual, Pure), CORE(SGreaterThanEqual, Pure), CORE(ULessThan, Pure),
    CORE(SLessThan, Pure), CORE(ULessThanEqual, Pure), CORE(SLessThanEqual, Pure), CORE(FOrdEqual, Pure),
    CORE(FUnordEqual, Pure), CORE(FOrdNotEqual, Pure), CORE(FUnordNotEqual, Pure), CORE(FOrdLessThan, Pure),
    CORE(FUnordLessThan, Pure), CORE(FOrdGreaterThan, Pure), CORE(FUnordGreaterThan, Pure),
    CORE(FOrdLessThanEqual, Pure), CORE(FUnordLessThanEqual, Pure), CORE(FOrdGreaterThanEqual, Pure),
    CORE(FUnordGreaterThanEqual, Pure), CORE(ShiftRightLogical, Pure), CORE(ShiftRightArithmetic, Pure),
    CORE(ShiftLeftLogical, Pure), CORE(BitwiseOr, Pure), CORE(BitwiseXor, Pure), CORE(BitwiseAnd, Pure),
    CORE(Not, Pure), CORE(BitFieldInsert, Pure), CORE(BitFieldSExtract, Pure), CORE(BitFieldUExtract, Pure),
    CORE(BitReverse, Pure), CORE(BitCount, Pure),

    CORE(SampledImage, Reads), CORE(Image, Reads), CORE(ImageRead, Reads),
    CORE(ImageWrite, Effects),
    CORE(ImageSampleExplicitLod, Pure), CORE(ImageSampleDrefExplicitLod, Pure), CORE(ImageSampleProjExplicitLod, Pure),
    CORE(ImageFetch, Pure), CORE(ImageGather, Pure), CORE(ImageDrefGather, Pure),
    CORE(ImageSampleImplicitLod, Reads, spv::CapabilityShader, kFragment),
    CORE(ImageSampleDrefImplicitLod, Reads, spv::CapabilityShader, kFragment),
    CORE(ImageSampleProjImplicitLod, Reads, spv::CapabilityShader, kFragment),
    CORE(DPdx, Reads, spv::CapabilityShader, kFragment), CORE(DPdy, Reads, spv::CapabilityShader, kFragment),
    CORE(Fwidth, Reads, spv::CapabilityShader, kFragment),
    CORE(ImageQuerySizeLod, Pure, spv::CapabilityImageQuery), CORE(ImageQuerySize, Pure, spv::CapabilityImageQuery),
    CORE(ImageQueryLevels, Pure, spv::CapabilityImageQuery), CORE(ImageQuerySamples, Pure, spv::CapabilityImageQuery),
    CORE(ImageQueryLod, Reads, spv::CapabilityImageQuery, kFragment),
    CORE(DPdxFine, Reads, spv::CapabilityDerivativeControl, kFragment),
    CORE(DPdyFine, Reads, spv::CapabilityDerivativeControl, kFragment),
    CORE(FwidthFine, Reads, spv::CapabilityDerivativeControl, kFragment),
    CORE(DPdxCoarse, Reads, spv::CapabilityDerivativeControl, kFragment),
    CORE(DPdyCoarse, Reads, spv::CapabilityDerivativeControl, kFragment),
    CORE(FwidthCoarse, Reads, spv::CapabilityDerivativeControl, kFragment),

    CORE(EmitVertex, Effects, spv::CapabilityGeometry, kGeometry),
    CORE(EndPrimitive, Effects, spv::CapabilityGeometry, kGeometry),
    CORE(ControlBarrier, Effects, spv::CapabilityShader, kComputeOrHull),
    CORE(MemoryBarrier, Effects), CORE(AtomicLoad, Effects), CORE(AtomicStore, Effects), CORE(AtomicExchange, Effects),
    CORE(AtomicCompareExchange, Effects), CORE(AtomicIIncrement, Effects), CORE(AtomicIDecrement, Effects),
    CORE(AtomicIAdd, Effects), CORE(AtomicISub, Effects), CORE(AtomicSMin, Effects), CORE(AtomicUMin, Effects),
    CORE(AtomicSMax, Effects), CORE(AtomicUMax, Effects), CORE(AtomicAnd, Effects), CORE(AtomicOr, Effects),
    CORE(AtomicXor, Effects),

    CORE(GroupNonUniformElect, Reads, spv::CapabilityGroupNonUniform),
    CORE(GroupNonUniformAll, Reads, spv::CapabilityGroupNonUniformVote),
    CORE(GroupNonUniformAny, Reads, spv::CapabilityGroupNonUniformVote),
    CORE(GroupNonUniformAllEqual, Reads, spv::CapabilityGroupNonUniformVote),
    CORE(GroupNonUniformBroadcast, Reads, spv::CapabilityGroupNonUniformBallot),
    CORE(GroupNonUniformBroadcastFirst, Reads, spv::CapabilityGroupNonUniformBallot),
    CORE(GroupNonUniformBallot, Reads, spv::CapabilityGroupNonUniformBallot),
    CORE(GroupNonUniformInverseBallot, Reads, spv::CapabilityGroupNonUniformBallot),
    CORE(GroupNonUniformBallotBitExtract, Reads, spv::CapabilityGroupNonUniformBallot),
    CORE(GroupNonUniformBallotBitCount, Reads, spv::CapabilityGroupNonUniformBallot),
    CORE(GroupNonUniformBallotFindLSB, Reads, spv::CapabilityGroupNonUniformBallot),
    CORE(GroupNonUniformBallotFindMSB, Reads, spv::CapabilityGroupNonUniformBallot),
    CORE(GroupNonUniformShuffle, Reads, spv::CapabilityGroupNonUniformShuffle),
    CORE(GroupNonUniformShuffleXor, Reads, spv::CapabilityGroupNonUniformShuffle),
    CORE(GroupNonUniformIAdd, Reads, spv::CapabilityGroupNonUniformArithmetic),
    CORE(GroupNonUniformFAdd, Reads, spv::CapabilityGroupNonUniformArithmetic),
    CORE(GroupNonUniformIMul, Reads, spv::CapabilityGroupNonUniformArithmetic),
    CORE(GroupNonUniformFMul, Reads, spv::CapabilityGroupNonUniformArithmetic),
    CORE(GroupNonUniformSMin, Reads, spv::CapabilityGroupNonUniformArithmetic),
    CORE(GroupNonUniformUMin, Reads, spv::CapabilityGroupNonUniformArithmetic),
    CORE(GroupNonUniformFMin, Reads, spv::CapabilityGroupNonUniformArithmetic),
    CORE(GroupNonUniformSMax, Reads, spv::CapabilityGroupNonUniformArithmetic),
    CORE(GroupNonUniformUMax, Reads, spv::CapabilityGroupNonUniformArithmetic),
    CORE(GroupNonUniformFMax, Reads, spv::CapabilityGroupNonUniformArithmetic),
    CORE(GroupNonUniformBitwiseAnd, Reads, spv::CapabilityGroupNonUniformArithmetic),
    CORE(GroupNonUniformBitwiseOr, Reads, spv::CapabilityGroupNonUniformArithmetic),
    CORE(GroupNonUniformBitwiseXor, Reads, spv::CapabilityGroupNonUniformArithmetic),
    CORE(GroupNonUniformLogicalAnd, Reads, spv::CapabilityGroupNonUniformArithmetic),
    CORE(GroupNonUniformLogicalOr, Reads, spv::CapabilityGroupNonUniformArithmetic),
    CORE(GroupNonUniformLogicalXor, Reads, spv::CapabilityGroupNonUniformArithmetic),
    CORE(GroupNonUniformQuadBroadcast, Reads, spv::CapabilityGroupNonUniformQuad),
    CORE(GroupNonUniformQuadSwap, Reads, spv::CapabilityGroupNonUniformQuad),
});

constexpr auto kGlsl = std::to_array<OpcodeTraits>({
    GLSL(Round, Pure), GLSL(RoundEven, Pure), GLSL(Trunc, Pure), GLSL(FAbs, Pure), GLSL(SAbs, Pure), GLSL(FSign, Pure),
    GLSL(SSign, Pure), GLSL(Floor, Pure), GLSL(Ceil, Pure), GLSL(Fract, Pure), GLSL(Radians, Pure), GLSL(Degrees, Pure),
    GLSL(Sin, Pure), GLSL(Cos, Pure), GLSL(Tan, Pure), GLSL(Asin, Pure), GLSL(Acos, Pure), GLSL(Atan, Pure),
    GLSL(Sinh, Pure), GLSL(Cosh, Pure), GLSL(Tanh, Pure), GLSL(Asinh, Pure), GLSL(Acosh, Pure), GLSL(Atanh, Pure),
    GLSL(Atan2, Pure), GLSL(Pow, Pure), GLSL(Exp, Pure), GLSL(Log, Pure), GLSL(Exp2, Pure), GLSL(Log2, Pure),
    GLSL(Sqrt, Pure), GLSL(InverseSqrt, Pure), GLSL(Determinant, Pure), GLSL(MatrixInverse, Pure),
    GLSL(ModfStruct, Pure), GLSL(FMin, Pure), GLSL(UMin, Pure), GLSL(SMin, Pure), GLSL(FMax, Pure), GLSL(UMax, Pure),
    GLSL(SMax, Pure), GLSL(FClamp, Pure), GLSL(UClamp, Pure), GLSL(SClamp, Pure), GLSL(FMix, Pure), GLSL(Step, Pure),
    GLSL(SmoothStep, Pure), GLSL(Fma, Pure), GLSL(FrexpStruct, Pure), GLSL(Ldexp, Pure), GLSL(PackSnorm4x8, Pure),
    GLSL(PackUnorm4x8, Pure), GLSL(PackHalf2x16, Pure), GLSL(PackDouble2x32, Pure), GLSL(UnpackHalf2x16, Pure),
    GLSL(UnpackSnorm4x8, Pure), GLSL(UnpackUnorm4x8, Pure), GLSL(UnpackDouble2x32, Pure), GLSL(Length, Pure),
    GLSL(Distance, Pure), GLSL(Cross, Pure), GLSL(Normalize, Pure), GLSL(FaceForward, Pure), GLSL(Reflect, Pure),
    GLSL(Refract, Pure), GLSL(FindILsb, Pure), GLSL(FindSMsb, Pure), GLSL(FindUMsb, Pure), GLSL(NMin, Pure),
    GLSL(NMax, Pure), GLSL(NClamp, Pure), GLSL(PackSnorm2x16, Pure), GLSL(PackUnorm2x16, Pure),
    GLSL(UnpackSnorm2x16, Pure), GLSL(UnpackUnorm2x16, Pure),
    GLSL(Modf, Effects), GLSL(Frexp, Effects),
    GLSL(InterpolateAtCentroid, Reads, spv::CapabilityInterpolationFunction, kFragment),
    GLSL(InterpolateAtSample, Reads, spv::CapabilityInterpolationFunction, kFragment),
    GLSL(InterpolateAtOffset, Reads, spv::CapabilityInterpolationFunction, kFragment),
});

constexpr auto kOwn = std::to_array<OpcodeTraits>({
    OWN(Nop, Reads), OWN(Local, Reads), OWN(Note, Reads), OWN(LoadStreams, Reads), OWN(ConvertStreams, Reads),
    OWN(CombineStreams, Reads),
    OWN(Parameter, Effects), OWN(Call, Effects), OWN(If, Effects), OWN(Else, Effects), OWN(EndIf, Effects),
    OWN(Loop, Effects), OWN(While, Effects), OWN(Continuing, Effects), OWN(EndLoop, Effects), OWN(Switch, Effects),
    OWN(Case, Effects), OWN(Default, Effects), OWN(EndSwitch, Effects), OWN(Foreach, Effects), OWN(EndForeach, Effects),
    OWN(Break, Effects), OWN(Continue, Effects), OWN(Return, Effects), OWN(StoreStreams, Effects),
    OWN(Discard, Effects, spv::CapabilityDemoteToHelperInvocationEXT, kFragment),
    OWN(EmitVertex, Effects, spv::CapabilityGeometry, kGeometry),
});
// clang-format on

constexpr OpcodeTraits kUnknown;

template <const auto& kTable>
const OpcodeTraits& find(uint32_t code) {
    static constexpr auto kPositions = [] {
        std::array<uint8_t, spv::OpCopyLogical + 1> positions{};
        positions.fill(UINT8_MAX);
        for (size_t i = 0; i < kTable.size(); ++i) positions[kTable[i].code] = static_cast<uint8_t>(i);
        return positions;
    }();
    static_assert(kTable.size() < UINT8_MAX);
    return code < kPositions.size() && kPositions[code] != UINT8_MAX ? kTable[kPositions[code]] : kUnknown;
}

}  // namespace

const OpcodeTraits& traitsOf(const Instruction& instruction) {
    if (instruction.op == Op::Core) return find<kCore>(instruction.code);
    if (instruction.op == Op::Glsl) return find<kGlsl>(instruction.code);
    return find<kOwn>(static_cast<uint32_t>(instruction.op));
}

}  // namespace spvmix::ir::tac
