// A pair of timestamps for each frame in flight.
#include "runtime/textures/gpu_timer.h"

namespace spvmix::runtime {
namespace {

constexpr uint32_t kStamps = 2;

}  // namespace

struct GpuTimer::Lap {
    explicit Lap(std::shared_ptr<GpuTimer> owner) : watch(std::move(owner)), queries(watch->takeQueries()) {}
    Lap(const Lap&) = delete;
    Lap& operator=(const Lap&) = delete;
    ~Lap() { watch->finish(std::move(queries)); }

    std::shared_ptr<GpuTimer> watch;
    Owned<VkQueryPool> queries;
};

GpuTimer::GpuTimer(GpuRef gpu) : gpu_(std::move(gpu)) {
    const auto families =
        enumerate<VkQueueFamilyProperties>(gpu_->vkGetPhysicalDeviceQueueFamilyProperties, gpu_->physicalDevice);
    if (gpu_->queueFamily < families.size()) timestampBits_ = families[gpu_->queueFamily].timestampValidBits;
}

Owned<VkQueryPool> GpuTimer::takeQueries() {
    const std::lock_guard lock(mutex_);
    if (free_.empty()) {
        return make(gpu_, gpu_->vkCreateQueryPool, gpu_->vkDestroyQueryPool,
                    {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP, kStamps},
                    "create a query");
    }
    Owned<VkQueryPool> queries = std::move(free_.back());
    free_.pop_back();
    return queries;
}

void GpuTimer::finish(Owned<VkQueryPool> queries) {
    std::array<uint64_t, kStamps> stamps{};
    if (gpu_->vkGetQueryPoolResults(gpu_->device, queries, 0, kStamps, sizeof stamps, stamps.data(), sizeof stamps[0],
                                    VK_QUERY_RESULT_64_BIT) == VK_SUCCESS) {
        const uint64_t ticks = (stamps[1] - stamps[0]) & (UINT64_MAX >> (64 - timestampBits_));
        lastNanoseconds_ = static_cast<double>(ticks) * gpu_->properties.limits.timestampPeriod;
    }
    const std::lock_guard lock(mutex_);
    free_.push_back(std::move(queries));
}

void GpuTimer::time(FrameState& frame, const std::function<void()>& record) {
    if (timestampBits_ == 0) return record();
    const auto lap = std::make_shared<Lap>(shared_from_this());
    frame.kept.push_back(lap);
    // Each is written when all before it has finished, so the host's earlier commands are not counted.
    constexpr VkPipelineStageFlagBits kEnd = VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT;
    gpu_->vkCmdResetQueryPool(frame.commands, lap->queries, 0, kStamps);
    gpu_->vkCmdWriteTimestamp(frame.commands, kEnd, lap->queries, 0);
    record();
    gpu_->vkCmdWriteTimestamp(frame.commands, kEnd, lap->queries, 1);
}

}  // namespace spvmix::runtime
