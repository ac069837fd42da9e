#include "mixer/stages/system_values.h"

#include <fmt/core.h>

namespace spvmix::mixer {

using ir::TypeKind;

SystemValueRule ruleFor(ir::SystemValue value) {
    using enum ir::SystemValue;
    constexpr StageMask kVertex = maskOf(Stage::Vertex), kHull = maskOf(Stage::TessControl);
    constexpr StageMask kDomain = maskOf(Stage::TessEval), kGeometry = maskOf(Stage::Geometry);
    constexpr StageMask kPixel = maskOf(Stage::Fragment), kCompute = maskOf(Stage::Compute), kAll = ir::kAllStages;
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
    }
    return {};
}

ir::Type typeOf(const Port& port) {
    if (port.isBuiltIn()) {
        const SystemValueRule rule = ruleFor(port.stream->semantic.systemValue);
        const ir::Type value = ir::Type::vector(rule.scalar, rule.components);
        return rule.elements ? ir::Type::array(value, rule.elements) : value;
    }
    const ir::Type& type = port.widerType ? *port.widerType : port.stream->type();
    if (!contains(type, Scalar::Bool)) return type;
    return type.isNumeric() ? type.withScalar(Scalar::UInt)
                            : ir::Type::array(ir::Type::scalar(Scalar::UInt), type.count());
}

spv::Capability capabilityFor(spv::BuiltIn builtIn, Stage stage) {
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
