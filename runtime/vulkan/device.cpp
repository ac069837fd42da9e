// Devices and submission.
#include "runtime/vulkan/device_state.h"

namespace spvmix::runtime {

DeviceState::DeviceState(GpuRef device, VkPipelineCache hostCache)
    : gpu(std::move(device)), pipelineCache(hostCache), slices(std::make_shared<SlicePool>(gpu)), ring(gpu) {
    if (hostCache) return;
    ownPipelineCache = make(gpu, gpu->vkCreatePipelineCache, gpu->vkDestroyPipelineCache,
                            {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO}, "create a pipeline cache");
    pipelineCache = ownPipelineCache;
}

void recordUploads(FrameState& frame) {
    DeviceState& device = *frame.device;
    const std::lock_guard lock(device.uploadMutex);
    for (const Upload& upload : device.uploads) {
        const TextureRef texture = upload.texture.lock();
        if (!texture) continue;
        recordUpload(*device.gpu, frame.commands, *texture, upload);
        frame.kept.insert(frame.kept.end(), {texture, upload.staging});
        frame.uploads.push_back(upload);
    }
    device.uploads.clear();
}

void recordBarrier(const Gpu& gpu, VkCommandBuffer commands) {
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                  VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    gpu.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                             VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                             nullptr, 0, nullptr);
}

Submission::Submission(const Device& device) : gpu_(device.state()->gpu), frame_(device) {
    if (!gpu_->queue) fail(codes::kNoDevice, "the host gave no queue to submit to");
    pool_ = make(gpu_, gpu_->vkCreateCommandPool, gpu_->vkDestroyCommandPool,
                 {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, gpu_->queueFamily}, "create a command pool");
    fence_ =
        make(gpu_, gpu_->vkCreateFence, gpu_->vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, "create a fence");
    const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_,
                                           VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    check(gpu_->vkAllocateCommandBuffers(gpu_->device, &info, &commands_), "allocate a command buffer");
}

Submission::~Submission() {
    if (isRunning_) gpu_->vkWaitForFences(gpu_->device, 1, fence_.address(), VK_TRUE, UINT64_MAX);
    returnUploads();
}

void Submission::returnUploads() {
    FrameState& frame = frame_.state();
    const std::lock_guard lock(frame.device->uploadMutex);
    for (Upload& upload : std::exchange(frame.uploads, {})) {
        if (const TextureRef texture = upload.texture.lock()) texture->awaitsUpload = true;
        frame.device->uploads.push_back(std::move(upload));
    }
}

Frame& Submission::begin() {
    wait();
    returnUploads();
    check(gpu_->vkResetCommandPool(gpu_->device, pool_, 0), "reset a command pool");
    const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                        VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(gpu_->vkBeginCommandBuffer(commands_, &info), "begin a command buffer");
    frame_.begin(commands_);
    return frame_;
}

void Submission::submit(VkSemaphore waitFor, VkSemaphore signal) {
    recordBarrier(*gpu_, commands_);
    check(gpu_->vkEndCommandBuffer(commands_), "end a command buffer");
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            nullptr,
                            waitFor ? 1U : 0U,
                            &waitFor,
                            &stages,
                            1,
                            &commands_,
                            signal ? 1U : 0U,
                            &signal};
    check(gpu_->vkQueueSubmit(gpu_->queue, 1, &info, fence_), "submit commands");
    isRunning_ = true;
    frame_.state().uploads.clear();
}

void Submission::wait() {
    if (!std::exchange(isRunning_, false)) return;
    check(gpu_->vkWaitForFences(gpu_->device, 1, fence_.address(), VK_TRUE, UINT64_MAX), "wait for the device");
    check(gpu_->vkResetFences(gpu_->device, 1, fence_.address()), "reset a fence");
}

}  // namespace spvmix::runtime

namespace spvmix {

using namespace runtime;

Result<Device> Device::create(const DeviceOptions& options) {
    return attemptResult([&] { return Device(std::make_shared<DeviceState>(createGpu(options))); });
}

Result<Device> Device::adopt(const DeviceHandles& handles, const VkDeviceCreateInfo* createdWith,
                             const HostServices& services) {
    return attemptResult([&] {
        return Device(
            std::make_shared<DeviceState>(adoptGpu(handles, createdWith, services.allocator), services.pipelineCache));
    });
}

const DeviceHandles& Device::handles() const {
    return *state_->gpu;
}

std::string Device::name() const {
    return state_->gpu->properties.deviceName;
}

bool Device::has(std::string_view feature) const {
    return state_->gpu->has(feature);
}

Diagnostics Device::submit(const std::function<void(Frame&)>& record) const {
    return attempt([&] {
        const std::lock_guard lock(state_->queueMutex);
        Submission submission(*this);
        record(submission.begin());
        submission.submit();
        submission.wait();
    });
}

std::vector<std::string> Device::takeMessages() const {
    return state_->gpu->messages->take();
}

size_t Device::objectCount() const {
    return state_->gpu->objectCount;
}

}  // namespace spvmix
