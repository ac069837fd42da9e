// Stream semantics, and which of them are system values.
#pragma once

#include <string>
#include <string_view>

#include "support/hash.h"

namespace spvmix::ir {

enum class SystemValue : uint8_t {
    None,     // A semantic of the user's.
    Unknown,  // Starts with `SV_`, but names nothing.
    Position,
    ClipDistance,
    CullDistance,
    RenderTargetArrayIndex,
    ViewportArrayIndex,
    Target,
    Depth,
    DepthGreater,
    DepthLess,
    StencilRef,
    Coverage,
    IsFrontFace,
    SampleIndex,
    VertexId,
    InstanceId,
    PrimitiveId,
    GsInstanceId,
    TessFactor,
    InsideTessFactor,
    DomainLocation,
    OutputControlPointId,
    GroupId,
    GroupThreadId,
    DispatchThreadId,
    GroupIndex,
    WaveLaneIndex,
    WaveLaneCount,
    PointSize,
    ViewId,
    Barycentrics,
    ShadingRate,
    CullPrimitive,
    // What the intrinsics of the ray-tracing stages read.
    DispatchRaysIndex,
    DispatchRaysDimensions,
    WorldRayOrigin,
    WorldRayDirection,
    ObjectRayOrigin,
    ObjectRayDirection,
    RayTMin,
    RayTCurrent,
    RayFlags,
    HitInstanceIndex,
    HitInstanceId,
    HitGeometryIndex,
    HitPrimitiveIndex,
    HitKind,
    ObjectToWorld,
    WorldToObject,
    // The arguments of the draw.
    StartVertexLocation,
    StartInstanceLocation,
    DrawIndex,
};

struct Semantic {
    SystemValue systemValue = SystemValue::None;
    uint32_t index = 0;  // The trailing digits.
    Hash identity = 0;   // Streams merge by this: the exact text, but any spelling of a system value. 0 for none.
};

Semantic parseSemantic(std::string_view text);

/// The semantic that stands for it.
std::string_view spellingOf(SystemValue value);

/// The system value that a misspelt one was probably meant to be, or nothing.
std::string closestSystemValue(std::string_view text);

}  // namespace spvmix::ir
