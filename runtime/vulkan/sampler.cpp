// Direct3D 11's sampler states as Vulkan samplers.
#include <algorithm>

#include "runtime/vulkan/device_state.h"

namespace spvmix::runtime {
namespace {

// The bits of a D3D11_FILTER.
constexpr uint32_t kLinearMip = 0x01;
constexpr uint32_t kLinearMagnification = 0x04;
constexpr uint32_t kLinearMinification = 0x10;
constexpr uint32_t kAnisotropic = 0x40;

// Direct3D's address modes and comparisons are Vulkan's, counted from 1.
uint32_t fromDirect3D(uint32_t value, uint32_t count) {
    return std::clamp(value, 1U, count) - 1;
}

// Other colours need an extension, so the nearest built-in one stands in.
VkBorderColor borderOf(const std::array<float, 4>& colour) {
    if (colour[0] + colour[1] + colour[2] >= 1.5F) return VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE;
    return colour[3] >= 0.5F ? VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK : VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK;
}

VkSamplerCreateInfo describe(const Gpu& gpu, const SamplerState& state, bool isComparison) {
    const VkPhysicalDeviceLimits& limits = gpu.properties.limits;
    const auto has = [&](uint32_t bit) { return (state.filter & bit) != 0; };
    const auto address = [&](size_t axis) { return VkSamplerAddressMode(fromDirect3D(state.address[axis], 5)); };
    const float minLod = std::clamp(state.minLod, 0.0F, VK_LOD_CLAMP_NONE);
    return {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
            .magFilter = has(kLinearMagnification) ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
            .minFilter = has(kLinearMinification) ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
            .mipmapMode = has(kLinearMip) ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
            .addressModeU = address(0),
            .addressModeV = address(1),
            .addressModeW = address(2),
            .mipLodBias = std::clamp(state.mipLodBias, -limits.maxSamplerLodBias, limits.maxSamplerLodBias),
            .anisotropyEnable = has(kAnisotropic) && gpu.has("samplerAnisotropy"),
            .maxAnisotropy = std::clamp(static_cast<float>(state.maxAnisotropy), 1.0F, limits.maxSamplerAnisotropy),
            .compareEnable = isComparison,
            .compareOp = VkCompareOp(fromDirect3D(state.comparison, 8)),
            .minLod = minLod,
            .maxLod = std::clamp(state.maxLod, minLod, VK_LOD_CLAMP_NONE),
            .borderColor = borderOf(state.borderColour)};
}

void checkSamplerFeatures(const Gpu& gpu, const VkSamplerCreateInfo& info) {
    for (const VkSamplerAddressMode mode : {info.addressModeU, info.addressModeV, info.addressModeW}) {
        if (mode == VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE)
            gpu.need("samplerMirrorClampToEdge", "the address mode 'MirrorOnce'");
    }
    if (info.mipLodBias != 0) gpu.needInFull("samplerMipLodBias", "a sampler's 'MipLODBias'");
}

}  // namespace

SamplerRef getSampler(DeviceState& device, const SamplerState& state, bool isComparison) {
    return device.samplers.get(keyOf(state, isComparison), [&] {
        const GpuRef& gpu = device.gpu;
        const VkSamplerCreateInfo info = describe(*gpu, state, isComparison);
        checkSamplerFeatures(*gpu, info);
        return std::make_shared<SamplerObject>(
            SamplerObject{make(gpu, gpu->vkCreateSampler, gpu->vkDestroySampler, info, "create a sampler"), state});
    });
}

}  // namespace spvmix::runtime
