#include "runtime/program/fixed_functions.h"

#include <algorithm>
#include <cstring>

#include "runtime/vulkan/formats.h"

namespace spvmix::runtime {
namespace {

static_assert(int{VK_CULL_MODE_BACK_BIT} == static_cast<int>(CullMode::Back));
static_assert(int{VK_COMPARE_OP_ALWAYS} == static_cast<int>(CompareOp::Always));
static_assert(int{VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA} == static_cast<int>(BlendFactor::OneMinusDstAlpha));
static_assert(int{VK_BLEND_FACTOR_SRC_ALPHA_SATURATE} == static_cast<int>(BlendFactor::SrcAlphaSaturate));
static_assert(int{VK_BLEND_OP_MAX} == static_cast<int>(BlendOp::Max));
static_assert(int{VK_STENCIL_OP_DECREMENT_AND_WRAP} == static_cast<int>(StencilOp::DecrementWrap));

template <class Vulkan, class Ours>
Vulkan saidOr(const std::optional<Ours>& said, Vulkan otherwise) {
    return said ? static_cast<Vulkan>(*said) : otherwise;
}

VkPipelineColorBlendAttachmentState blendWith(VkPipelineColorBlendAttachmentState blend, const RenderState& pass) {
    if (pass.blend || (pass.blendOps && !blend.blendEnable)) {
        const RenderState::Blend factors = pass.blend.value_or(RenderState::Blend());
        blend = {factors != RenderState::Blend(),
                 static_cast<VkBlendFactor>(factors.source),
                 static_cast<VkBlendFactor>(factors.destination),
                 VK_BLEND_OP_ADD,
                 static_cast<VkBlendFactor>(factors.sourceAlpha),
                 static_cast<VkBlendFactor>(factors.destinationAlpha),
                 VK_BLEND_OP_ADD,
                 blend.colorWriteMask};
        // `Min` and `Max` need no factors, so an operation alone turns blending on.
        if (!pass.blend && pass.blendOps != RenderState::BlendOps()) blend.blendEnable = VK_TRUE;
    }
    if (pass.blendOps) {
        blend.colorBlendOp = static_cast<VkBlendOp>(pass.blendOps->colour);
        blend.alphaBlendOp = static_cast<VkBlendOp>(pass.blendOps->alpha);
    }
    // A channel that the host protects stays protected.
    if (pass.colourMask) blend.colorWriteMask &= *pass.colourMask;
    return blend;
}

bool canBlend(const Gpu& gpu, VkFormat format) {
    VkFormatProperties properties{};
    gpu.vkGetPhysicalDeviceFormatProperties(gpu.physicalDevice, format, &properties);
    return (properties.optimalTilingFeatures & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT) != 0;
}

void checkBlendFeatures(const Gpu& gpu, const std::vector<VkPipelineColorBlendAttachmentState>& blends) {
    for (const VkPipelineColorBlendAttachmentState& blend : blends) {
        if (std::memcmp(&blend, blends.data(), sizeof blend) != 0)
            gpu.need("independentBlend", "blending or writing the targets in different ways");
        if (std::max({blend.srcColorBlendFactor, blend.dstColorBlendFactor, blend.srcAlphaBlendFactor,
                      blend.dstAlphaBlendFactor}) >= VK_BLEND_FACTOR_SRC1_COLOR)
            gpu.need("dualSrcBlend", "a blend factor from a second source");
    }
}

// A target that the program does not write is left as it is.
std::vector<VkPipelineColorBlendAttachmentState> matchTargets(const Gpu& gpu, const Reflection& reflection,
                                                              const PipelineState& state, const RenderState& pass) {
    std::vector<VkPipelineColorBlendAttachmentState> blends(state.colourTargets.size());
    for (const Varying& output : reflection.colourTargets) {
        if (output.location >= blends.size()) continue;
        const ColourTarget& target = state.colourTargets[output.location];
        if (target.format == VK_FORMAT_UNDEFINED) continue;
        const Format* format = findFormat(target.format);
        if (format && format->scalar() != wideFormat(output.type.scalar).scalar()) {
            fail(codes::kPipelineMismatch, "the program writes '{}' as '{}', but that target holds '{}'",
                 output.semantic, toText(output.type), toText(ValueType{.scalar = format->scalar()}));
        }
        blends[output.location] = blendWith(target.blend, pass);
        if (blends[output.location].blendEnable && !canBlend(gpu, target.format)) {
            fail(codes::kPipelineMismatch, "'{}' is to be blended, but its target's format cannot be", output.semantic);
        }
    }
    checkBlendFeatures(gpu, blends);
    return blends;
}

VkPipelineDepthStencilStateCreateInfo depthAndStencil(const PipelineState& state, const RenderState& pass) {
    if (usesStencil(pass) && state.stencilFormat == VK_FORMAT_UNDEFINED) {
        fail(codes::kPipelineMismatch, "the pass has stencil state, but the pipeline state has no 'stencilFormat'");
    }
    const bool hasDepth = state.depthFormat != VK_FORMAT_UNDEFINED;
    const VkStencilOpState stencil{saidOr(pass.stencilFail, VK_STENCIL_OP_KEEP),
                                   saidOr(pass.stencilPass, VK_STENCIL_OP_KEEP),
                                   saidOr(pass.stencilDepthFail, VK_STENCIL_OP_KEEP),
                                   saidOr(pass.stencilTest, VK_COMPARE_OP_ALWAYS),
                                   saidOr(pass.stencilReadMask, 0xFFU),
                                   saidOr(pass.stencilWriteMask, 0xFFU),
                                   saidOr(pass.stencilReference, 0U)};
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
            .depthTestEnable = hasDepth,
            .depthWriteEnable = hasDepth && pass.depthWrite.value_or(state.depthWrite),
            .depthCompareOp = saidOr(pass.depthTest, state.depthCompare),
            .stencilTestEnable = usesStencil(pass),
            .front = stencil,
            .back = stencil};
}

}  // namespace

RenderState passStateOf(const Reflection& reflection, const PipelineState& state) {
    return reflection.pass && state.appliesPassState ? reflection.pass->state : RenderState();
}

bool isDynamic(const PipelineState& state, VkDynamicState which) {
    return std::find(state.dynamicStates.begin(), state.dynamicStates.end(), which) != state.dynamicStates.end();
}

bool usesStencil(const RenderState& pass) {
    return pass.stencilTest || pass.stencilReference || pass.stencilReadMask || pass.stencilWriteMask ||
           pass.stencilPass || pass.stencilFail || pass.stencilDepthFail;
}

FixedFunctions chooseFixedFunctions(const Gpu& gpu, const Reflection& reflection, const PipelineState& state) {
    const RenderState pass = passStateOf(reflection, state);
    DepthBias bias = state.depthBias.value_or(DepthBias());
    if (pass.depthBias) bias = {pass.depthBias->units, pass.depthBias->slope, bias.clamp};
    if (bias.clamp != 0) gpu.need("depthBiasClamp", "a clamp on the depth bias");
    if (state.depthClamp) gpu.need("depthClamp", "clamping depth");
    if (state.polygonMode != VK_POLYGON_MODE_FILL) gpu.need("fillModeNonSolid", "drawing polygons as lines or points");
    return {{.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
             .depthClampEnable = state.depthClamp,
             .polygonMode = state.polygonMode,
             .cullMode = saidOr(pass.cull, state.cullMode),
             .frontFace = state.frontFace,
             .depthBiasEnable = pass.depthBias || state.depthBias || isDynamic(state, VK_DYNAMIC_STATE_DEPTH_BIAS),
             .depthBiasConstantFactor = bias.constant,
             .depthBiasClamp = bias.clamp,
             .depthBiasSlopeFactor = bias.slope,
             .lineWidth = 1},
            depthAndStencil(state, pass),
            matchTargets(gpu, reflection, state, pass)};
}

}  // namespace spvmix::runtime
