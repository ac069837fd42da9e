// Measures the device's time for recorded commands, and never waits for the answer.
#pragma once

#include <chrono>

#include "runtime/vulkan/device_state.h"

namespace spvmix::runtime {

class GpuTimer : public std::enable_shared_from_this<GpuTimer> {
public:
    explicit GpuTimer(GpuRef gpu);

    /// Times what `record` adds to the frame. The answer is read when the frame lets go of its objects, because only
    /// then are its commands known to have run. If this fails, `record` has not been called.
    void time(FrameState& frame, const std::function<void()>& record);

    std::chrono::duration<double, std::milli> last() const {
        return std::chrono::duration<double, std::nano>(lastNanoseconds_);
    }

private:
    struct Lap;

    Owned<VkQueryPool> takeQueries();
    void finish(Owned<VkQueryPool> queries);

    GpuRef gpu_;
    uint32_t timestampBits_ = 0;
    std::atomic<double> lastNanoseconds_ = 0;
    std::mutex mutex_;  ///< Frames may end on any thread.
    std::vector<Owned<VkQueryPool>> free_;
};

}  // namespace spvmix::runtime
