#include "ir/fragment/semantic.h"

#include <algorithm>
#include <array>

namespace spvmix::ir {
namespace {

struct Spelling {
    std::string_view name;  // In lower case, without `SV_`.
    SystemValue value;
};

constexpr auto kSpellings = std::to_array<Spelling>({
    {"position", SystemValue::Position},
    {"target", SystemValue::Target},
    {"depth", SystemValue::Depth},
    {"depthgreater", SystemValue::DepthGreater},
    {"depthgreaterequal", SystemValue::DepthGreater},
    {"depthless", SystemValue::DepthLess},
    {"depthlessequal", SystemValue::DepthLess},
    {"clipdistance", SystemValue::ClipDistance},
    {"culldistance", SystemValue::CullDistance},
    {"rendertargetarrayindex", SystemValue::RenderTargetArrayIndex},
    {"viewportarrayindex", SystemValue::ViewportArrayIndex},
    {"stencilref", SystemValue::StencilRef},
    {"coverage", SystemValue::Coverage},
    {"isfrontface", SystemValue::IsFrontFace},
    {"sampleindex", SystemValue::SampleIndex},
    {"vertexid", SystemValue::VertexId},
    {"instanceid", SystemValue::InstanceId},
    {"primitiveid", SystemValue::PrimitiveId},
    {"gsinstanceid", SystemValue::GsInstanceId},
    {"tessfactor", SystemValue::TessFactor},
    {"insidetessfactor", SystemValue::InsideTessFactor},
    {"domainlocation", SystemValue::DomainLocation},
    {"outputcontrolpointid", SystemValue::OutputControlPointId},
    {"groupid", SystemValue::GroupId},
    {"groupthreadid", SystemValue::GroupThreadId},
    {"dispatchthreadid", SystemValue::DispatchThreadId},
    {"groupindex", SystemValue::GroupIndex},
    {"wavelaneindex", SystemValue::WaveLaneIndex},
    {"wavelanecount", SystemValue::WaveLaneCount},
    {"pointsize", SystemValue::PointSize},
});

bool matches(std::string_view text, std::string_view lowerCase) {
    return std::equal(text.begin(), text.end(), lowerCase.begin(), lowerCase.end(),
                      [](char a, char b) { return (a >= 'A' && a <= 'Z' ? a - 'A' + 'a' : a) == b; });
}

SystemValue systemValueOf(std::string_view stem) {
    if (!matches(stem.substr(0, 3), "sv_"))
        return matches(stem, "vface") ? SystemValue::IsFrontFace : SystemValue::None;
    for (const Spelling& spelling : kSpellings) {
        if (matches(stem.substr(3), spelling.name)) return spelling.value;
    }
    return SystemValue::Unknown;
}

}  // namespace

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
