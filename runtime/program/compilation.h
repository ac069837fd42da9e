// The driver's work on one pipeline, which whichever thread comes first does.
#pragma once

#include "runtime/program/recipe.h"

namespace spvmix::runtime {

/// Half of a graphics pipeline, which all that have the same half share.
struct PipelineLibrary {
    std::shared_ptr<const LayoutObject> layout;
    std::mutex mutex;
    Owned<VkPipeline> handle;
};

/// Any thread may call any member.
class Compilation {
public:
    explicit Compilation(Recipe recipe);

    /// Null until it is finished, and for ever if that failed.
    VkPipeline handle() const { return handle_.load(std::memory_order_acquire); }
    bool isFinished() const { return isFinished_; }
    /// Compiles, or waits for the thread that does. Returns the driver's errors.
    const Diagnostics& finish();

    /// Whether it was finished from libraries, and `optimise` would give faster code. Only the first call says so.
    bool claimOptimising() { return wantsOptimising_.exchange(false); }
    /// Changes the handle. The old one stays valid, as frames may have recorded it.
    void optimise();

private:
    void compile(const Recipe& recipe);
    Owned<VkPipeline> link(bool optimises) const;

    std::shared_ptr<DeviceState> device_;
    /// The cache's key has the addresses of these two. Before Vulkan 1.3, a pipeline also needs its layout.
    std::shared_ptr<const LayoutObject> layout_;
    std::shared_ptr<const CreateInfoHooks> hooks_;

    std::mutex mutex_;
    std::unique_ptr<Recipe> recipe_;
    Diagnostics errors_;
    std::vector<std::shared_ptr<PipelineLibrary>> libraries_;
    Owned<VkPipeline> first_;
    Owned<VkPipeline> optimised_;
    std::atomic<VkPipeline> handle_{VK_NULL_HANDLE};
    std::atomic<bool> isFinished_ = false;
    std::atomic<bool> wantsOptimising_ = false;
};

}  // namespace spvmix::runtime
