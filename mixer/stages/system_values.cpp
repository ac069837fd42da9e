#include "mixer/stages/system_values.h"

#include <fmt/core.h>

namespace spvmix::mixer {

using ir::TypeKind;

SystemValueRule ruleFor(ir::SystemValue value) {
    using enum ir::SystemValue;
    constexpr StageMask kVertex = maskOf(Stage::Vertex), kHull = maskOf(Stage::TessControl);
    constexpr StageMask kDomain = maskOf(Stage::TessEval), kGeometry = maskOf(Stage::Geometry);
    constexpr StageMask kPixel = maskOf(Stage::Fragment), kCompute = ir::stagesWith(&ir::StageTraits::hasSharedMemory),
                        kAll = ir::kAllStages;
    constexpr StageMask kHit = ir::maskOfAll(Stage::AnyHit, Stage::ClosestHit),
                        kAtObject = kHit | maskOf(Stage::Intersection);
    constexpr StageMask kOnRay = kAtObject | maskOf(Stage::Miss);
    constexpr spv::BuiltIn kNo = spv::BuiltInMax;
    constexpr Producer kLast = Producer::LastBeforeRasteriser;
    const auto given = [](StageMask stages, spv::BuiltIn input, uint8_t components = 1, Scalar scalar = Scalar::UInt) {
        return SystemValueRule{.givenTo = stages, .input = input, .scalar = scalar, .components = components};
    };
    const auto tessLevels = [](spv::BuiltIn builtIn, uint8_t count) {
        return SystemValueRule{kDomain, builtIn, Producer::Hull, builtIn, Scalar::Float, 1, count};
    };
    switch (value) {
        case None:
        case Unknown: break;
        case Position: return {kPixel, spv::BuiltInFragCoord, kLast, spv::BuiltInPosition, Scalar::Float, 4};
        case ClipDistance: return {0, kNo, kLast, spv::BuiltInClipDistance, Scalar::Float};
        case CullDistance: return {0, kNo, kLast, spv::BuiltInCullDistance, Scalar::Float};
        case PointSize: return {0, kNo, kLast, spv::BuiltInPointSize, Scalar::Float};
        case RenderTargetArrayIndex: return {kPixel, spv::BuiltInLayer, kLast, spv::BuiltInLayer, Scalar::Int};
        case ViewportArrayIndex:
            return {kPixel, spv::BuiltInViewportIndex, kLast, spv::BuiltInViewportIndex, Scalar::Int};
        case Target: return {0, kNo, Producer::Pixel};
        case Depth:
        case DepthGreater:
        case DepthLess: return {0, kNo, Producer::Pixel, spv::BuiltInFragDepth, Scalar::Float};
        case StencilRef: return {0, kNo, Producer::Pixel, spv::BuiltInFragStencilRefEXT, Scalar::Int};
        case Coverage:
            return {kPixel, spv::BuiltInSampleMask, Producer::Pixel, spv::BuiltInSampleMask, Scalar::Int, 1, 1};
        case IsFrontFace: return given(kPixel, spv::BuiltInFrontFacing, 1, Scalar::Bool);
        case SampleIndex: return given(kPixel, spv::BuiltInSampleId);
        case VertexId: return given(kVertex, spv::BuiltInVertexIndex);
        case InstanceId: return given(kVertex, spv::BuiltInInstanceIndex);
        case StartVertexLocation: return given(kVertex, spv::BuiltInBaseVertex, 1, Scalar::Int);
        case StartInstanceLocation: return given(kVertex, spv::BuiltInBaseInstance);
        case DrawIndex: return given(kVertex | ir::kMeshStages, spv::BuiltInDrawIndex);
        case PrimitiveId:
            return {kHull | kDomain | kGeometry | kPixel, spv::BuiltInPrimitiveId, Producer::Geometry,
                    spv::BuiltInPrimitiveId, Scalar::Int};
        case GsInstanceId: return given(kGeometry, spv::BuiltInInvocationId);
        case TessFactor: return tessLevels(spv::BuiltInTessLevelOuter, 4);
        case InsideTessFactor: return tessLevels(spv::BuiltInTessLevelInner, 2);
        case DomainLocation: return given(kDomain, spv::BuiltInTessCoord, 3, Scalar::Float);
        case OutputControlPointId: return given(kHull, spv::BuiltInInvocationId);
        case GroupId: return given(kCompute, spv::BuiltInWorkgroupId, 3);
        case GroupThreadId: return given(kCompute, spv::BuiltInLocalInvocationId, 3);
        case DispatchThreadId: return given(kCompute, spv::BuiltInGlobalInvocationId, 3);
        case GroupIndex: return given(kCompute, spv::BuiltInLocalInvocationIndex);
        case WaveLaneIndex: return given(kAll, spv::BuiltInSubgroupLocalInvocationId);
        case WaveLaneCount: return given(kAll, spv::BuiltInSubgroupSize);
        case ViewId:
            return given(kVertex | kHull | kDomain | kGeometry | kPixel | maskOf(Stage::Mesh), spv::BuiltInViewIndex);
        case Barycentrics: return given(kPixel, spv::BuiltInBaryCoordKHR, 3, Scalar::Float);
        case ShadingRate:
            return {kPixel, spv::BuiltInShadingRateKHR, kLast, spv::BuiltInPrimitiveShadingRateKHR, Scalar::Int};
        case CullPrimitive: return {0, kNo, Producer::Nobody, spv::BuiltInCullPrimitiveEXT, Scalar::Bool};
        case DispatchRaysIndex: return given(ir::kRayStages, spv::BuiltInLaunchIdKHR, 3);
        case DispatchRaysDimensions: return given(ir::kRayStages, spv::BuiltInLaunchSizeKHR, 3);
        case WorldRayOrigin: return given(kOnRay, spv::BuiltInWorldRayOriginKHR, 3, Scalar::Float);
        case WorldRayDirection: return given(kOnRay, spv::BuiltInWorldRayDirectionKHR, 3, Scalar::Float);
        case ObjectRayOrigin: return given(kAtObject, spv::BuiltInObjectRayOriginKHR, 3, Scalar::Float);
        case ObjectRayDirection: return given(kAtObject, spv::BuiltInObjectRayDirectionKHR, 3, Scalar::Float);
        case RayTMin: return given(kOnRay, spv::BuiltInRayTminKHR, 1, Scalar::Float);
        case RayTCurrent: return given(kOnRay, spv::BuiltInRayTmaxKHR, 1, Scalar::Float);
        case RayFlags: return given(kOnRay, spv::BuiltInIncomingRayFlagsKHR);
        case HitInstanceIndex: return given(kAtObject, spv::BuiltInInstanceId);
        case HitInstanceId: return given(kAtObject, spv::BuiltInInstanceCustomIndexKHR);
        case HitGeometryIndex: return given(kAtObject, spv::BuiltInRayGeometryIndexKHR);
        case HitPrimitiveIndex: return given(kAtObject, spv::BuiltInPrimitiveId);
        case HitKind: return given(kHit, spv::BuiltInHitKindKHR);
        case ObjectToWorld:
            return {kAtObject, spv::BuiltInObjectToWorldKHR, Producer::Nobody, kNo, Scalar::Float, 3, 0, 4};
        case WorldToObject:
            return {kAtObject, spv::BuiltInWorldToObjectKHR, Producer::Nobody, kNo, Scalar::Float, 3, 0, 4};
    }
    return {};
}

ir::Type typeOf(const Port& port) {
    if (port.isBuiltIn()) {
        const SystemValueRule rule = ruleFor(port.stream->semantic.systemValue);
        if (rule.rows > 1) return ir::Type::matrix(rule.scalar, rule.rows, rule.components);
        const ir::Type value = ir::Type::vector(rule.scalar, rule.components);
        return rule.elements ? ir::Type::array(value, rule.elements) : value;
    }
    ir::Type type = port.widerType ? *port.widerType : port.valueType();
    if (!contains(type, Scalar::Bool)) return type;
    return type.isNumeric() ? type.withScalar(Scalar::UInt)
                            : ir::Type::array(ir::Type::scalar(Scalar::UInt), type.count());
}

spv::BuiltIn inputBuiltIn(const LinkedVariable& stream) {
    const spv::BuiltIn builtIn = ruleFor(stream.semantic.systemValue).input;
    return builtIn == spv::BuiltInBaryCoordKHR && (stream.interpolation & ir::kNoPerspective)
               ? spv::BuiltInBaryCoordNoPerspKHR
               : builtIn;
}

spv::Capability capabilityFor(spv::BuiltIn builtIn, Stage stage) {
    // Their own capability brings all of their built-ins but the distances.
    const bool isDistance = builtIn == spv::BuiltInClipDistance || builtIn == spv::BuiltInCullDistance;
    const bool isOfWave = builtIn == spv::BuiltInSubgroupLocalInvocationId || builtIn == spv::BuiltInSubgroupSize;
    if ((maskOf(stage) & (ir::kMeshStages | ir::kRayStages)) && !isDistance && !isOfWave) return spv::CapabilityShader;
    const bool isEarly = traitsOf(Stage::Geometry).earlier & maskOf(stage);
    switch (builtIn) {
        case spv::BuiltInClipDistance: return spv::CapabilityClipDistance;
        case spv::BuiltInCullDistance: return spv::CapabilityCullDistance;
        case spv::BuiltInPointSize:
            if (stage == Stage::Vertex) return spv::CapabilityShader;
            return stage == Stage::Geometry ? spv::CapabilityGeometryPointSize : spv::CapabilityTessellationPointSize;
        case spv::BuiltInLayer: return isEarly ? spv::CapabilityShaderViewportIndexLayerEXT : spv::CapabilityGeometry;
        case spv::BuiltInViewportIndex:
            return isEarly ? spv::CapabilityShaderViewportIndexLayerEXT : spv::CapabilityMultiViewport;
        case spv::BuiltInPrimitiveId: return isEarly ? spv::CapabilityTessellation : spv::CapabilityGeometry;
        case spv::BuiltInSampleId: return spv::CapabilitySampleRateShading;
        case spv::BuiltInFragStencilRefEXT: return spv::CapabilityStencilExportEXT;
        case spv::BuiltInSubgroupLocalInvocationId:
        case spv::BuiltInSubgroupSize: return spv::CapabilityGroupNonUniform;
        default: return spv::CapabilityShader;
    }
}

bool isFlat(const ir::Type& type) {
    return type.is(TypeKind::Scalar) || type.is(TypeKind::Vector) ||
           (type.is(TypeKind::Array) && type.element().is(TypeKind::Scalar));
}

bool contains(const ir::Type& type, Scalar scalar) {
    if (type.isNumeric()) return type.scalarKind() == scalar;
    if (type.is(TypeKind::Array)) return contains(type.element(), scalar);
    const auto fields = type.fields();
    return std::any_of(fields.begin(), fields.end(),
                       [&](const ir::Field& field) { return contains(field.type, scalar); });
}

uint64_t locationsOf(const ir::Type& type) {
    if (type.isNumeric())
        return uint64_t{type.rows()} * (traitsOf(type.scalarKind()).bytes == 8 && type.columns() > 2 ? 2 : 1);
    if (type.is(TypeKind::Array)) return type.count() * locationsOf(type.element());
    uint64_t count = 0;
    for (const ir::Field& field : type.fields()) count += locationsOf(field.type);
    return count;
}

std::string describeUnknown(std::string_view semantic) {
    const std::string meant = ir::closestSystemValue(semantic);
    return fmt::format("'{}' is not a system value{}", semantic,
                       meant.empty() ? "" : fmt::format("; did you mean '{}'?", meant));
}

std::string_view normaliseSemantic(std::string_view semantic, ir::Arena& arena) {
    char* const start = arena.uninitialised<char>(semantic.size() + 2);
    char* end = std::transform(semantic.begin(), semantic.end(), start,
                               [](char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; });
    if (semantic.empty() || semantic.back() < '0' || semantic.back() > '9') *end++ = '0';
    *end = 0;
    return {start, end};
}

}  // namespace spvmix::mixer
