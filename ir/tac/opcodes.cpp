// Names and capabilities come from SPIR-V's grammar. What it does not say is here: each operation's purity and stages.
#include "ir/tac/opcodes.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <array>
#include <initializer_list>
#include <span>

namespace spvmix::ir::tac {
namespace {

using enum Purity;

constexpr StageMask kFragment = maskOf(Stage::Fragment);
// The link rewrites a `discard` for these.
constexpr StageMask kHits = maskOfAll(Stage::AnyHit, Stage::ClosestHit);
constexpr StageMask kGeometry = maskOf(Stage::Geometry);
constexpr StageMask kComputeOrHull = maskOf(Stage::Compute) | maskOf(Stage::TessControl);

struct GrammarEntry {
    uint32_t code;
    const char* name;
    spv::Capability capability;
};

#include "spvmix_opcode_tables.h"

constexpr uint32_t kCodeLimit = 1U << 13;

/// The operations of one instruction set that we use. Adding a code that the grammar lacks does not compile.
class OpcodeTable {
public:
    constexpr explicit OpcodeTable(std::span<const GrammarEntry> grammar = {}) : grammar_(grammar) {}

    constexpr void add(const OpcodeTraits& traits) {
        rowOfCode_.at(traits.code) = count_;
        rows_.at(count_++) = traits;
    }

    constexpr void add(std::initializer_list<uint32_t> codes, Purity purity, StageMask stages = kAllStages) {
        for (const uint32_t code : codes) {
            const GrammarEntry* entry = grammar_.data();
            while (entry->code != code) ++entry;
            add({code, entry->name, purity, entry->capability, stages});
        }
    }

    const OpcodeTraits& operator[](uint32_t code) const { return rows_[code < kCodeLimit ? rowOfCode_[code] : 0]; }

private:
    std::span<const GrammarEntry> grammar_;
    std::array<OpcodeTraits, UINT8_MAX> rows_{};  // The first is for every code that was not added.
    std::array<uint8_t, kCodeLimit> rowOfCode_{};
    uint8_t count_ = 1;
};

// clang-format off
constexpr OpcodeTable kCore = [] {
    using namespace spv;
    OpcodeTable table(kCoreGrammar);
    table.add({OpLoad, OpSampledImage, OpImage, OpImageRead, OpGroupNonUniformElect, OpGroupNonUniformAll,
               OpGroupNonUniformAny, OpGroupNonUniformAllEqual, OpGroupNonUniformBroadcast,
               OpGroupNonUniformBroadcastFirst, OpGroupNonUniformBallot, OpGroupNonUniformInverseBallot,
               OpGroupNonUniformBallotBitExtract, OpGroupNonUniformBallotBitCount, OpGroupNonUniformBallotFindLSB,
               OpGroupNonUniformBallotFindMSB, OpGroupNonUniformShuffle, OpGroupNonUniformShuffleXor,
               OpGroupNonUniformIAdd, OpGroupNonUniformFAdd, OpGroupNonUniformIMul, OpGroupNonUniformFMul,
               OpGroupNonUniformSMin, OpGroupNonUniformUMin, OpGroupNonUniformFMin, OpGroupNonUniformSMax,
               OpGroupNonUniformUMax, OpGroupNonUniformFMax, OpGroupNonUniformBitwiseAnd, OpGroupNonUniformBitwiseOr,
               OpGroupNonUniformBitwiseXor, OpGroupNonUniformLogicalAnd, OpGroupNonUniformLogicalOr,
               OpGroupNonUniformLogicalXor, OpGroupNonUniformQuadBroadcast, OpGroupNonUniformQuadSwap}, Reads);
    table.add({OpStore, OpCopyMemory, OpImageWrite, OpMemoryBarrier, OpAtomicLoad, OpAtomicStore, OpAtomicExchange,
               OpAtomicCompareExchange, OpAtomicIIncrement, OpAtomicIDecrement, OpAtomicIAdd, OpAtomicISub,
               OpAtomicSMin, OpAtomicUMin, OpAtomicSMax, OpAtomicUMax, OpAtomicAnd, OpAtomicOr, OpAtomicXor}, Effects);
    table.add({OpAccessChain, OpImageTexelPointer, OpArrayLength, OpVectorExtractDynamic, OpVectorInsertDynamic,
               OpVectorShuffle, OpCompositeConstruct, OpCompositeExtract, OpCompositeInsert, OpCopyObject,
               OpCopyLogical, OpTranspose, OpConvertFToU, OpConvertFToS, OpConvertSToF, OpConvertUToF, OpFConvert,
               OpSConvert, OpUConvert,
               OpQuantizeToF16, OpBitcast, OpSNegate, OpFNegate, OpIAdd, OpFAdd, OpISub, OpFSub, OpIMul, OpFMul, OpUDiv,
               OpSDiv, OpFDiv, OpUMod, OpSRem, OpSMod, OpFRem, OpFMod, OpVectorTimesScalar, OpMatrixTimesScalar,
               OpVectorTimesMatrix, OpMatrixTimesVector, OpMatrixTimesMatrix, OpOuterProduct, OpDot, OpIAddCarry,
               OpISubBorrow, OpUMulExtended, OpSMulExtended, OpAny, OpAll, OpIsNan, OpIsInf, OpLogicalEqual,
               OpLogicalNotEqual, OpLogicalOr, OpLogicalAnd, OpLogicalNot, OpSelect, OpIEqual, OpINotEqual,
               OpUGreaterThan, OpSGreaterThan, OpUGreaterThanEqual, OpSGreaterThanEqual, OpULessThan, OpSLessThan,
               OpULessThanEqual, OpSLessThanEqual, OpFOrdEqual, OpFUnordEqual, OpFOrdNotEqual, OpFUnordNotEqual,
               OpFOrdLessThan, OpFUnordLessThan, OpFOrdGreaterThan, OpFUnordGreaterThan, OpFOrdLessThanEqual,
               OpFUnordLessThanEqual, OpFOrdGreaterThanEqual, OpFUnordGreaterThanEqual, OpShiftRightLogical,
               OpShiftRightArithmetic, OpShiftLeftLogical, OpBitwiseOr, OpBitwiseXor, OpBitwiseAnd, OpNot,
               OpBitFieldInsert, OpBitFieldSExtract, OpBitFieldUExtract, OpBitReverse, OpBitCount,
               OpImageSampleExplicitLod, OpImageSampleDrefExplicitLod, OpImageSampleProjExplicitLod, OpImageFetch,
               OpImageGather, OpImageDrefGather, OpImageQuerySizeLod, OpImageQuerySize, OpImageQueryLevels,
               OpImageQuerySamples, OpConvertUToPtr, OpImageSparseSampleExplicitLod, OpImageSparseSampleDrefExplicitLod,
               OpImageSparseFetch, OpImageSparseGather, OpImageSparseDrefGather, OpImageSparseTexelsResident}, Pure);
    table.add({OpImageSparseRead}, Reads);
    table.add(OpcodeTraits{OpIsHelperInvocationEXT, "IsHelperInvocationEXT", Reads,
                           CapabilityDemoteToHelperInvocationEXT, kFragment});
    table.add({OpImageSampleImplicitLod, OpImageSampleDrefImplicitLod, OpImageSampleProjImplicitLod, OpDPdx, OpDPdy,
               OpFwidth, OpImageQueryLod, OpDPdxFine, OpDPdyFine, OpFwidthFine, OpDPdxCoarse, OpDPdyCoarse,
               OpFwidthCoarse, OpImageSparseSampleImplicitLod, OpImageSparseSampleDrefImplicitLod}, Reads,
              kDerivativeStages);
    table.add({OpEmitVertex, OpEndPrimitive}, Effects, kGeometry);
    table.add({OpControlBarrier}, Effects, kComputeOrHull);
    table.add({OpRayQueryInitializeKHR, OpRayQueryTerminateKHR, OpRayQueryGenerateIntersectionKHR,
               OpRayQueryConfirmIntersectionKHR, OpRayQueryProceedKHR}, Effects);
    table.add({OpRayQueryGetIntersectionTypeKHR, OpRayQueryGetRayTMinKHR, OpRayQueryGetRayFlagsKHR,
               OpRayQueryGetIntersectionTKHR, OpRayQueryGetIntersectionInstanceCustomIndexKHR,
               OpRayQueryGetIntersectionInstanceIdKHR,
               OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
               OpRayQueryGetIntersectionGeometryIndexKHR, OpRayQueryGetIntersectionPrimitiveIndexKHR,
               OpRayQueryGetIntersectionBarycentricsKHR, OpRayQueryGetIntersectionFrontFaceKHR,
               OpRayQueryGetIntersectionCandidateAABBOpaqueKHR,
               OpRayQueryGetIntersectionObjectRayDirectionKHR, OpRayQueryGetIntersectionObjectRayOriginKHR,
               OpRayQueryGetWorldRayDirectionKHR, OpRayQueryGetWorldRayOriginKHR,
               OpRayQueryGetIntersectionObjectToWorldKHR, OpRayQueryGetIntersectionWorldToObjectKHR}, Reads);
    constexpr StageMask kTracing = maskOfAll(Stage::RayGeneration, Stage::ClosestHit, Stage::Miss);
    table.add({OpTraceRayKHR}, Effects, kTracing);
    table.add({OpExecuteCallableKHR}, Effects, kTracing | maskOf(Stage::Callable));
    table.add({OpIgnoreIntersectionKHR, OpTerminateRayKHR}, Effects, maskOf(Stage::AnyHit));
    // The grammar lists this one under NVIDIA's capability.
    table.add(OpcodeTraits{OpReportIntersectionKHR, "ReportIntersectionKHR", Effects, CapabilityRayTracingKHR,
                           maskOf(Stage::Intersection)});
    return table;
}();

constexpr OpcodeTable kGlsl = [] {
    OpcodeTable table(kGlslGrammar);
    table.add({GLSLstd450Round, GLSLstd450RoundEven, GLSLstd450Trunc, GLSLstd450FAbs, GLSLstd450SAbs, GLSLstd450FSign,
               GLSLstd450SSign, GLSLstd450Floor, GLSLstd450Ceil, GLSLstd450Fract, GLSLstd450Radians, GLSLstd450Degrees,
               GLSLstd450Sin, GLSLstd450Cos, GLSLstd450Tan, GLSLstd450Asin, GLSLstd450Acos, GLSLstd450Atan,
               GLSLstd450Sinh, GLSLstd450Cosh, GLSLstd450Tanh, GLSLstd450Asinh, GLSLstd450Acosh, GLSLstd450Atanh,
               GLSLstd450Atan2, GLSLstd450Pow, GLSLstd450Exp, GLSLstd450Log, GLSLstd450Exp2, GLSLstd450Log2,
               GLSLstd450Sqrt, GLSLstd450InverseSqrt, GLSLstd450Determinant, GLSLstd450MatrixInverse,
               GLSLstd450ModfStruct, GLSLstd450FMin, GLSLstd450UMin, GLSLstd450SMin, GLSLstd450FMax, GLSLstd450UMax,
               GLSLstd450SMax, GLSLstd450FClamp, GLSLstd450UClamp, GLSLstd450SClamp, GLSLstd450FMix, GLSLstd450Step,
               GLSLstd450SmoothStep, GLSLstd450Fma, GLSLstd450FrexpStruct, GLSLstd450Ldexp, GLSLstd450PackSnorm4x8,
               GLSLstd450PackUnorm4x8, GLSLstd450PackHalf2x16, GLSLstd450PackDouble2x32, GLSLstd450UnpackHalf2x16,
               GLSLstd450UnpackSnorm4x8, GLSLstd450UnpackUnorm4x8, GLSLstd450UnpackDouble2x32, GLSLstd450Length,
               GLSLstd450Distance, GLSLstd450Cross, GLSLstd450Normalize, GLSLstd450FaceForward, GLSLstd450Reflect,
               GLSLstd450Refract, GLSLstd450FindILsb, GLSLstd450FindSMsb, GLSLstd450FindUMsb, GLSLstd450NMin,
               GLSLstd450NMax, GLSLstd450NClamp, GLSLstd450PackSnorm2x16, GLSLstd450PackUnorm2x16,
               GLSLstd450UnpackSnorm2x16, GLSLstd450UnpackUnorm2x16}, Pure);
    table.add({GLSLstd450Modf, GLSLstd450Frexp}, Effects);
    table.add({GLSLstd450InterpolateAtCentroid, GLSLstd450InterpolateAtSample, GLSLstd450InterpolateAtOffset}, Reads,
               kFragment);
    return table;
}();

#define OWN(name, ...) {static_cast<uint32_t>(Op::name), #name, __VA_ARGS__}

constexpr auto kOwnOperations = std::to_array<OpcodeTraits>({
    OWN(Nop, Reads), OWN(Local, Reads), OWN(Note, Reads), OWN(LoadStreams, Reads), OWN(ConvertStreams, Reads),
    OWN(CombineStreams, Reads), OWN(HandleOf, Reads), OWN(ResourceOf, Reads),
    OWN(Parameter, Effects), OWN(Call, Effects), OWN(If, Effects), OWN(Else, Effects), OWN(EndIf, Effects),
    OWN(Loop, Effects), OWN(While, Effects), OWN(Continuing, Effects), OWN(EndLoop, Effects), OWN(Switch, Effects),
    OWN(Case, Effects), OWN(Default, Effects), OWN(EndSwitch, Effects), OWN(Foreach, Effects), OWN(EndForeach, Effects),
    OWN(Break, Effects), OWN(Continue, Effects), OWN(Return, Effects), OWN(StoreStreams, Effects),
    OWN(Discard, Effects, spv::CapabilityDemoteToHelperInvocationEXT, kFragment | kHits),
    OWN(EmitVertex, Effects, spv::CapabilityGeometry, kGeometry),
});
// clang-format on

constexpr OpcodeTable kOwn = [] {
    OpcodeTable table;
    for (const OpcodeTraits& traits : kOwnOperations) table.add(traits);
    return table;
}();

}  // namespace

const OpcodeTraits& traitsOf(const Instruction& instruction) {
    if (instruction.op == Op::Core) return kCore[instruction.code];
    return instruction.op == Op::Glsl ? kGlsl[instruction.code] : kOwn[static_cast<uint32_t>(instruction.op)];
}

}  // namespace spvmix::ir::tac
