#include "capi/render_state.h"

namespace spvmix::capi {

constexpr int32_t kUnsaid = SPVMIX_UNSAID;

static spvmix_render_state convert(Mirror&, const RenderState& state) {
    const auto said = [](const auto& value) { return value ? static_cast<int32_t>(*value) : kUnsaid; };
    const auto part = [](const auto& whole, auto field) {
        return whole ? static_cast<int32_t>((*whole).*field) : kUnsaid;
    };
    const RenderState::DepthBias bias = state.depthBias.value_or(RenderState::DepthBias());
    return {.blend_source = part(state.blend, &RenderState::Blend::source),
            .blend_destination = part(state.blend, &RenderState::Blend::destination),
            .blend_source_alpha = part(state.blend, &RenderState::Blend::sourceAlpha),
            .blend_destination_alpha = part(state.blend, &RenderState::Blend::destinationAlpha),
            .blend_op = part(state.blendOps, &RenderState::BlendOps::colour),
            .blend_op_alpha = part(state.blendOps, &RenderState::BlendOps::alpha),
            .colour_mask = said(state.colourMask),
            .cull = said(state.cull),
            .depth_test = said(state.depthTest),
            .depth_write = said(state.depthWrite),
            .depth_bias = state.depthBias ? 1 : kUnsaid,
            .depth_bias_slope = bias.slope,
            .depth_bias_units = bias.units,
            .stencil_test = said(state.stencilTest),
            .stencil_reference = said(state.stencilReference),
            .stencil_read_mask = said(state.stencilReadMask),
            .stencil_write_mask = said(state.stencilWriteMask),
            .stencil_pass = said(state.stencilPass),
            .stencil_fail = said(state.stencilFail),
            .stencil_depth_fail = said(state.stencilDepthFail)};
}

static spvmix_tag convert(Mirror& mirror, const NamedText& tag) {
    return {.name = mirror.text(tag.name), .value = mirror.text(tag.value)};
}

spvmix_pass convert(Mirror& mirror, const PassInfo& pass) {
    return {.surface = mirror.text(pass.surface),
            .template_name = mirror.text(pass.templateName),
            .name = mirror.text(pass.name),
            .tags = mirror.list(pass.tags),
            .tag_count = pass.tags.size(),
            .state = mirror.one(pass.state)};
}

}  // namespace spvmix::capi
