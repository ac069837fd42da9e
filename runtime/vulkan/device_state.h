// The state that the programs on one device share.
#pragma once

#include <shared_mutex>

#include "runtime/vulkan/frame_state.h"
#include "runtime/vulkan/weak_cache.h"

namespace spvmix::runtime {

class Compilation;
struct LayoutObject;
struct PipelineLibrary;

struct DeviceState {
    /// Makes a pipeline cache if the host has none to lend.
    explicit DeviceState(GpuRef device, VkPipelineCache hostCache = VK_NULL_HANDLE);

    /// A number, not zero, that no other call gives.
    uint64_t newIdentity() { return ++lastIdentity; }

    GpuRef gpu;
    Owned<VkPipelineCache> ownPipelineCache;
    VkPipelineCache pipelineCache;
    std::shared_mutex pipelineCacheMutex;  ///< Shared by all uses but a merge into it.
    std::shared_ptr<SlicePool> slices;
    UniformRing ring;
    std::atomic<uint64_t> lastIdentity = 0;

    WeakCache<const SamplerObject> samplers;
    WeakCache<SetLayout> setLayouts;
    WeakCache<const LayoutObject> pipelineLayouts;
    WeakCache<const uint64_t> signatures;
    WeakCache<const uint64_t> renderPassIdentities;
    WeakCache<Compilation> compilations;
    WeakCache<PipelineLibrary> libraries;
    WeakCache<const TextureObject> placeholderTextures;
    WeakCache<const BufferObject> placeholderBuffers;

    std::mutex uploadMutex;
    std::vector<Upload> uploads;
    std::mutex queueMutex;  ///< Held for every use of the queue.

    /// Of texture programs, made on first use. It is here because a reloader may compile for it after they are gone.
    Owned<VkRenderPass> canvasPass;
    std::mutex canvasPassMutex;
};

/// `state.comparison` counts only if `isComparison`, which the shader's type of sampler decides.
SamplerRef getSampler(DeviceState& device, const SamplerState& state, bool isComparison);

/// Records the uploads that are waiting. The frame must be outside a render pass.
void recordUploads(FrameState& frame);

/// Orders everything before against everything after, the host's reads included.
void recordBarrier(const Gpu& gpu, VkCommandBuffer commands);

/// A command buffer of our own with its frame, for tools that have no host to lend one.
class Submission {
public:
    explicit Submission(const Device& device);
    Submission(const Submission&) = delete;
    Submission& operator=(const Submission&) = delete;
    ~Submission();

    /// Waits for the previous use to finish.
    Frame& begin();
    void submit(VkSemaphore waitFor = VK_NULL_HANDLE, VkSemaphore signal = VK_NULL_HANDLE);
    void wait();

private:
    /// Leaves to the next frame those that were recorded but never submitted.
    void returnUploads();

    GpuRef gpu_;
    Owned<VkCommandPool> pool_;
    Owned<VkFence> fence_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    Frame frame_;
    bool isRunning_ = false;
};

}  // namespace spvmix::runtime
