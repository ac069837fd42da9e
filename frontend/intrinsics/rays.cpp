// Ray queries, and the intrinsics of the ray-tracing stages.
#include <fmt/format.h>

#include "frontend/intrinsics/families.h"
#include "frontend/types/ray_types.h"
#include "ir/fragment/semantic.h"

namespace spvmix::frontend::intrinsics {
namespace {

using ir::SystemValue;

template <Scalar scalar, uint32_t columns = 1, uint32_t rows = 1>
Type rayResult(Match&) {
    return rows == 1 ? Type::vector(scalar, columns) : Type::matrix(scalar, rows, columns);
}

/// SPIR-V's transforms are HLSL's `float4x3`.
RValue asWanted(Invocation& call, const RValue& value) {
    return value.type == call.result ? value : call.code.transpose(value);
}

Type spirvTypeOf(const Type& result) {
    return result.is(TypeKind::Matrix) ? Type::matrix(Scalar::Float, 4, 3) : result;
}

void takeScene(Match& match) {
    const Type scene = match.take(match.next().type, Passing::AsIs);
    if (!scene.is(TypeKind::Resource) || scene.traits().kind != ResourceKind::AccelerationStructure)
        match.reject(fmt::format("takes a 'RaytracingAccelerationStructure' first, not '{}'", scene.text()));
}

void takePayload(Match& match, Passing passing) {
    const Type payload = match.take(match.next().type, passing);
    if (!isData(payload)) match.reject(fmt::format("cannot pass a '{}' to another stage", payload.text()));
}

/// The origin, the least distance, the direction and the greatest distance.
std::array<Operand, 4> partsOfRay(Emitter& code, const RValue& ray) {
    return {code.part(ray, 0).id, code.part(ray, 1).id, code.part(ray, 2).id, code.part(ray, 3).id};
}

Type matchTraceRay(Match& match) {
    takeScene(match);
    match.takeEach(5, uintType());
    match.take(rayDescType());
    takePayload(match, Passing::InOut);
    return {};
}

RValue traceRay(Invocation& call) {
    emit::PlaceEmitter& code = call.code;
    const std::array<Operand, 4> ray = partsOfRay(code, call[6]);
    call.output(8, code.load(call.arguments[7]));
    code.perform(spv::OpTraceRayKHR,
                 {code.loadResource(call.arguments[0]).id, call[1].id, call[2].id, call[3].id, call[4].id, call[5].id,
                  ray[0], ray[1], ray[2], ray[3], code.pointerTo(call.arguments[8])});
    call.output(7, code.load(call.arguments[8]));
    return {};
}

Type matchCallShader(Match& match) {
    match.take(uintType());
    takePayload(match, Passing::InOut);
    return {};
}

RValue callShader(Invocation& call) {
    call.output(2, call.code.load(call.arguments[1]));
    call.code.perform(spv::OpExecuteCallableKHR, {call[0].id, call.code.pointerTo(call.arguments[2])});
    call.output(1, call.code.load(call.arguments[2]));
    return {};
}

Type matchReportHit(Match& match) {
    match.take(floatType());
    match.take(uintType());
    takePayload(match, Passing::In);
    return boolType();
}

// The stage reads `RayTCurrent` once, at its start, so an accepted hit updates that copy.
RValue reportHit(Invocation& call) {
    const RValue before = call.code.load(call.arguments[4]);
    call.output(3, call[2]);
    RValue isAccepted = call.code.op(spv::OpReportIntersectionKHR, boolType(), {call[0].id, call[1].id});
    call.output(4, call.code.select(isAccepted, call[0], before));
    return isAccepted;
}

RValue endHit(Invocation& call) {
    call.code.perform(static_cast<spv::Op>(call.intrinsic.codes.floating), {});
    return {};
}

RValue hiddenRayValue(Invocation& call) {
    return asWanted(call, call[0]);
}

constexpr Intrinsic rayValue(std::string_view name, Type (*match)(Match&), SystemValue value) {
    return {name,
            0,
            0,
            match,
            hiddenRayValue,
            Domain::Any,
            {static_cast<uint32_t>(value)},
            Effect::Some,
            HiddenArgument::RayValue};
}

constexpr auto kRayIntrinsics = std::to_array<Intrinsic>({
    {"TraceRay", 8, 8, matchTraceRay, traceRay, Domain::Any, {}, Effect::Some, HiddenArgument::RayPayload},
    {"CallShader", 2, 2, matchCallShader, callShader, Domain::Any, {}, Effect::Some, HiddenArgument::CallableData},
    {"ReportHit", 3, 3, matchReportHit, reportHit, Domain::Any, {}, Effect::Some, HiddenArgument::HitReport},
    {"IgnoreHit",
     0,
     0,
     noArguments,
     endHit,
     Domain::Any,
     {spv::OpIgnoreIntersectionKHR},
     Effect::Discards,
     HiddenArgument::EndOfHit},
    {"AcceptHitAndEndSearch",
     0,
     0,
     noArguments,
     endHit,
     Domain::Any,
     {spv::OpTerminateRayKHR},
     Effect::Discards,
     HiddenArgument::EndOfHit},
    rayValue("DispatchRaysIndex", rayResult<Scalar::UInt, 3>, SystemValue::DispatchRaysIndex),
    rayValue("DispatchRaysDimensions", rayResult<Scalar::UInt, 3>, SystemValue::DispatchRaysDimensions),
    rayValue("WorldRayOrigin", rayResult<Scalar::Float, 3>, SystemValue::WorldRayOrigin),
    rayValue("WorldRayDirection", rayResult<Scalar::Float, 3>, SystemValue::WorldRayDirection),
    rayValue("ObjectRayOrigin", rayResult<Scalar::Float, 3>, SystemValue::ObjectRayOrigin),
    rayValue("ObjectRayDirection", rayResult<Scalar::Float, 3>, SystemValue::ObjectRayDirection),
    rayValue("RayTMin", rayResult<Scalar::Float>, SystemValue::RayTMin),
    rayValue("RayTCurrent", rayResult<Scalar::Float>, SystemValue::RayTCurrent),
    rayValue("RayFlags", rayResult<Scalar::UInt>, SystemValue::RayFlags),
    rayValue("HitKind", rayResult<Scalar::UInt>, SystemValue::HitKind),
    rayValue("InstanceIndex", rayResult<Scalar::UInt>, SystemValue::HitInstanceIndex),
    rayValue("InstanceID", rayResult<Scalar::UInt>, SystemValue::HitInstanceId),
    rayValue("GeometryIndex", rayResult<Scalar::UInt>, SystemValue::HitGeometryIndex),
    rayValue("PrimitiveIndex", rayResult<Scalar::UInt>, SystemValue::HitPrimitiveIndex),
    rayValue("ObjectToWorld", rayResult<Scalar::Float, 4, 3>, SystemValue::ObjectToWorld),
    rayValue("ObjectToWorld3x4", rayResult<Scalar::Float, 4, 3>, SystemValue::ObjectToWorld),
    rayValue("ObjectToWorld4x3", rayResult<Scalar::Float, 3, 4>, SystemValue::ObjectToWorld),
    rayValue("WorldToObject", rayResult<Scalar::Float, 4, 3>, SystemValue::WorldToObject),
    rayValue("WorldToObject3x4", rayResult<Scalar::Float, 4, 3>, SystemValue::WorldToObject),
    rayValue("WorldToObject4x3", rayResult<Scalar::Float, 3, 4>, SystemValue::WorldToObject),
});

Type matchTraceInline(Match& match) {
    takeScene(match);
    match.takeEach(2, uintType());
    match.take(rayDescType());
    return {};
}

RValue traceInline(Invocation& call) {
    emit::PlaceEmitter& code = call.code;
    const RValue flags = code.binary(ast::Op::BitOr, call[1], code.number(uintType(), call.object.type().count()));
    const std::array<Operand, 4> ray = partsOfRay(code, call[3]);
    code.perform(spv::OpRayQueryInitializeKHR, {code.pointerTo(call.object), code.loadResource(call.arguments[0]).id,
                                                flags.id, call[2].id, ray[0], ray[1], ray[2], ray[3]});
    return {};
}

Type matchDistance(Match& match) {
    match.take(floatType());
    return {};
}

RValue queryOperation(Invocation& call) {
    std::vector<Operand> operands{call.code.pointerTo(call.object)};
    if (!call.arguments.empty()) operands.push_back(call[0].id);
    const auto opcode = static_cast<spv::Op>(call.intrinsic.codes.floating);
    if (!call.result.is(TypeKind::Void)) return call.code.op(opcode, call.result, operands);
    call.code.perform(opcode, operands);
    return {};
}

RValue isCandidateNonOpaque(Invocation& call) {
    return call.code.op(spv::OpLogicalNot, boolType(), {queryOperation(call).id});
}

RValue queryHit(Invocation& call) {
    const Operand which = call.code.word(call.intrinsic.name.starts_with("Committed") ? 1 : 0);
    return asWanted(call, call.code.op(call.intrinsic.codes.floating, spirvTypeOf(call.result),
                                       {call.code.pointerTo(call.object), which}));
}

constexpr Intrinsic ofQuery(std::string_view name, Type (*match)(Match&), spv::Op opcode,
                            RValue (*emit)(Invocation&) = queryOperation) {
    return {name, 0, 0, match, emit, Domain::Any, {opcode}, Effect::Some};
}

constexpr Intrinsic ofHit(std::string_view name, Type (*match)(Match&), spv::Op opcode) {
    return ofQuery(name, match, opcode, queryHit);
}

constexpr auto kRayQueryMethods = std::to_array<Intrinsic>({
    {"TraceRayInline", 4, 4, matchTraceInline, traceInline, Domain::Any, {}, Effect::Some},
    {"CommitProceduralPrimitiveHit",
     1,
     1,
     matchDistance,
     queryOperation,
     Domain::Any,
     {spv::OpRayQueryGenerateIntersectionKHR},
     Effect::Some},
    ofQuery("Proceed", rayResult<Scalar::Bool>, spv::OpRayQueryProceedKHR),
    ofQuery("Abort", noArguments, spv::OpRayQueryTerminateKHR),
    ofQuery("CommitNonOpaqueTriangleHit", noArguments, spv::OpRayQueryConfirmIntersectionKHR),
    ofQuery("RayFlags", rayResult<Scalar::UInt>, spv::OpRayQueryGetRayFlagsKHR),
    ofQuery("RayTMin", rayResult<Scalar::Float>, spv::OpRayQueryGetRayTMinKHR),
    ofQuery("WorldRayOrigin", rayResult<Scalar::Float, 3>, spv::OpRayQueryGetWorldRayOriginKHR),
    ofQuery("WorldRayDirection", rayResult<Scalar::Float, 3>, spv::OpRayQueryGetWorldRayDirectionKHR),
    ofQuery("CandidateProceduralPrimitiveNonOpaque", rayResult<Scalar::Bool>,
            spv::OpRayQueryGetIntersectionCandidateAABBOpaqueKHR, isCandidateNonOpaque),
    ofHit("CandidateType", rayResult<Scalar::UInt>, spv::OpRayQueryGetIntersectionTypeKHR),
    ofHit("CommittedStatus", rayResult<Scalar::UInt>, spv::OpRayQueryGetIntersectionTypeKHR),
    ofHit("CandidateTriangleRayT", rayResult<Scalar::Float>, spv::OpRayQueryGetIntersectionTKHR),
    ofHit("CommittedRayT", rayResult<Scalar::Float>, spv::OpRayQueryGetIntersectionTKHR),
    ofHit("CandidateInstanceIndex", rayResult<Scalar::UInt>, spv::OpRayQueryGetIntersectionInstanceIdKHR),
    ofHit("CandidateInstanceID", rayResult<Scalar::UInt>, spv::OpRayQueryGetIntersectionInstanceCustomIndexKHR),
    ofHit("CandidateInstanceContributionToHitGroupIndex", rayResult<Scalar::UInt>,
          spv::OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR),
    ofHit("CandidateGeometryIndex", rayResult<Scalar::UInt>, spv::OpRayQueryGetIntersectionGeometryIndexKHR),
    ofHit("CandidatePrimitiveIndex", rayResult<Scalar::UInt>, spv::OpRayQueryGetIntersectionPrimitiveIndexKHR),
    ofHit("CandidateObjectRayOrigin", rayResult<Scalar::Float, 3>, spv::OpRayQueryGetIntersectionObjectRayOriginKHR),
    ofHit("CandidateObjectRayDirection", rayResult<Scalar::Float, 3>,
          spv::OpRayQueryGetIntersectionObjectRayDirectionKHR),
    ofHit("CandidateTriangleBarycentrics", rayResult<Scalar::Float, 2>, spv::OpRayQueryGetIntersectionBarycentricsKHR),
    ofHit("CandidateTriangleFrontFace", rayResult<Scalar::Bool>, spv::OpRayQueryGetIntersectionFrontFaceKHR),
    ofHit("CandidateObjectToWorld3x4", rayResult<Scalar::Float, 4, 3>, spv::OpRayQueryGetIntersectionObjectToWorldKHR),
    ofHit("CandidateObjectToWorld4x3", rayResult<Scalar::Float, 3, 4>, spv::OpRayQueryGetIntersectionObjectToWorldKHR),
    ofHit("CandidateWorldToObject3x4", rayResult<Scalar::Float, 4, 3>, spv::OpRayQueryGetIntersectionWorldToObjectKHR),
    ofHit("CandidateWorldToObject4x3", rayResult<Scalar::Float, 3, 4>, spv::OpRayQueryGetIntersectionWorldToObjectKHR),
    ofHit("CommittedInstanceIndex", rayResult<Scalar::UInt>, spv::OpRayQueryGetIntersectionInstanceIdKHR),
    ofHit("CommittedInstanceID", rayResult<Scalar::UInt>, spv::OpRayQueryGetIntersectionInstanceCustomIndexKHR),
    ofHit("CommittedInstanceContributionToHitGroupIndex", rayResult<Scalar::UInt>,
          spv::OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR),
    ofHit("CommittedGeometryIndex", rayResult<Scalar::UInt>, spv::OpRayQueryGetIntersectionGeometryIndexKHR),
    ofHit("CommittedPrimitiveIndex", rayResult<Scalar::UInt>, spv::OpRayQueryGetIntersectionPrimitiveIndexKHR),
    ofHit("CommittedObjectRayOrigin", rayResult<Scalar::Float, 3>, spv::OpRayQueryGetIntersectionObjectRayOriginKHR),
    ofHit("CommittedObjectRayDirection", rayResult<Scalar::Float, 3>,
          spv::OpRayQueryGetIntersectionObjectRayDirectionKHR),
    ofHit("CommittedTriangleBarycentrics", rayResult<Scalar::Float, 2>, spv::OpRayQueryGetIntersectionBarycentricsKHR),
    ofHit("CommittedTriangleFrontFace", rayResult<Scalar::Bool>, spv::OpRayQueryGetIntersectionFrontFaceKHR),
    ofHit("CommittedObjectToWorld3x4", rayResult<Scalar::Float, 4, 3>, spv::OpRayQueryGetIntersectionObjectToWorldKHR),
    ofHit("CommittedObjectToWorld4x3", rayResult<Scalar::Float, 3, 4>, spv::OpRayQueryGetIntersectionObjectToWorldKHR),
    ofHit("CommittedWorldToObject3x4", rayResult<Scalar::Float, 4, 3>, spv::OpRayQueryGetIntersectionWorldToObjectKHR),
    ofHit("CommittedWorldToObject4x3", rayResult<Scalar::Float, 3, 4>, spv::OpRayQueryGetIntersectionWorldToObjectKHR),
});

}  // namespace

Family rayIntrinsics() {
    return kRayIntrinsics;
}

Family rayQueryMethods() {
    return kRayQueryMethods;
}

}  // namespace spvmix::frontend::intrinsics
