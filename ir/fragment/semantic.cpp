#include "ir/fragment/semantic.h"

#include <algorithm>
#include <array>

#include "support/suggest.h"

namespace spvmix::ir {
namespace {

struct Spelling {
    std::string_view name;
    SystemValue value;
};

constexpr auto kSpellings = std::to_array<Spelling>({
    {"SV_Position", SystemValue::Position},
    {"SV_Target", SystemValue::Target},
    {"SV_Depth", SystemValue::Depth},
    {"SV_DepthGreater", SystemValue::DepthGreater},
    {"SV_DepthGreaterEqual", SystemValue::DepthGreater},
    {"SV_DepthLess", SystemValue::DepthLess},
    {"SV_DepthLessEqual", SystemValue::DepthLess},
    {"SV_ClipDistance", SystemValue::ClipDistance},
    {"SV_CullDistance", SystemValue::CullDistance},
    {"SV_RenderTargetArrayIndex", SystemValue::RenderTargetArrayIndex},
    {"SV_ViewportArrayIndex", SystemValue::ViewportArrayIndex},
    {"SV_StencilRef", SystemValue::StencilRef},
    {"SV_Coverage", SystemValue::Coverage},
    {"SV_IsFrontFace", SystemValue::IsFrontFace},
    {"SV_SampleIndex", SystemValue::SampleIndex},
    {"SV_VertexID", SystemValue::VertexId},
    {"SV_InstanceID", SystemValue::InstanceId},
    {"SV_PrimitiveID", SystemValue::PrimitiveId},
    {"SV_GSInstanceID", SystemValue::GsInstanceId},
    {"SV_TessFactor", SystemValue::TessFactor},
    {"SV_InsideTessFactor", SystemValue::InsideTessFactor},
    {"SV_DomainLocation", SystemValue::DomainLocation},
    {"SV_OutputControlPointID", SystemValue::OutputControlPointId},
    {"SV_GroupID", SystemValue::GroupId},
    {"SV_GroupThreadID", SystemValue::GroupThreadId},
    {"SV_DispatchThreadID", SystemValue::DispatchThreadId},
    {"SV_GroupIndex", SystemValue::GroupIndex},
    {"SV_WaveLaneIndex", SystemValue::WaveLaneIndex},
    {"SV_WaveLaneCount", SystemValue::WaveLaneCount},
    {"SV_PointSize", SystemValue::PointSize},
    {"SV_ViewID", SystemValue::ViewId},
    {"SV_Barycentrics", SystemValue::Barycentrics},
    {"SV_ShadingRate", SystemValue::ShadingRate},
    {"SV_CullPrimitive", SystemValue::CullPrimitive},
    {"SV_DispatchRaysIndex", SystemValue::DispatchRaysIndex},
    {"SV_DispatchRaysDimensions", SystemValue::DispatchRaysDimensions},
    {"SV_WorldRayOrigin", SystemValue::WorldRayOrigin},
    {"SV_WorldRayDirection", SystemValue::WorldRayDirection},
    {"SV_ObjectRayOrigin", SystemValue::ObjectRayOrigin},
    {"SV_ObjectRayDirection", SystemValue::ObjectRayDirection},
    {"SV_RayTMin", SystemValue::RayTMin},
    {"SV_RayTCurrent", SystemValue::RayTCurrent},
    {"SV_RayFlags", SystemValue::RayFlags},
    {"SV_HitInstanceIndex", SystemValue::HitInstanceIndex},
    {"SV_HitInstanceId", SystemValue::HitInstanceId},
    {"SV_HitGeometryIndex", SystemValue::HitGeometryIndex},
    {"SV_HitPrimitiveIndex", SystemValue::HitPrimitiveIndex},
    {"SV_HitKind", SystemValue::HitKind},
    {"SV_ObjectToWorld", SystemValue::ObjectToWorld},
    {"SV_WorldToObject", SystemValue::WorldToObject},
    {"SV_StartVertexLocation", SystemValue::StartVertexLocation},
    {"SV_StartInstanceLocation", SystemValue::StartInstanceLocation},
    {"SV_DrawIndex", SystemValue::DrawIndex},
});

bool matches(std::string_view text, std::string_view name) {
    const auto lowered = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    return std::equal(text.begin(), text.end(), name.begin(), name.end(),
                      [&](char a, char b) { return lowered(a) == lowered(b); });
}

SystemValue systemValueOf(std::string_view stem) {
    if (!matches(stem.substr(0, 3), "sv_"))
        return matches(stem, "vface") ? SystemValue::IsFrontFace : SystemValue::None;
    for (const Spelling& spelling : kSpellings) {
        if (matches(stem, spelling.name)) return spelling.value;
    }
    return SystemValue::Unknown;
}

}  // namespace

std::string_view spellingOf(SystemValue value) {
    for (const Spelling& spelling : kSpellings) {
        if (spelling.value == value) return spelling.name;
    }
    return {};
}

std::string closestSystemValue(std::string_view text) {
    std::array<std::string_view, kSpellings.size()> names;
    std::transform(kSpellings.begin(), kSpellings.end(), names.begin(), [](const Spelling& each) { return each.name; });
    return closestName(text.substr(0, text.find_last_not_of("0123456789") + 1), names);
}

Semantic parseSemantic(std::string_view text) {
    if (text.empty()) return {};
    size_t stemLength = text.size();
    while (stemLength > 0 && text[stemLength - 1] >= '0' && text[stemLength - 1] <= '9') --stemLength;

    Semantic semantic{.systemValue = systemValueOf(text.substr(0, stemLength))};
    for (const char digit : text.substr(stemLength)) {
        semantic.index = std::min(semantic.index, 100'000'000U) * 10 + (digit - '0');
    }
    const bool isKnown = semantic.systemValue > SystemValue::Unknown;
    semantic.identity = isKnown ? combine(static_cast<Hash>(semantic.systemValue), semantic.index) : hashBytes(text);
    return semantic;
}

}  // namespace spvmix::ir
