#include "runtime/program/compile_queue.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <thread>

namespace spvmix::runtime {

class CompileQueue::Jobs : public std::enable_shared_from_this<Jobs> {
public:
    using List = std::deque<std::weak_ptr<Compilation>>;

    explicit Jobs(BuilderOptions given) : options(std::move(given)) {}

    void add(List& list, const std::shared_ptr<Compilation>& compilation) {
        {
            const std::lock_guard lock(mutex);
            if (isClosed) return;
            list.push_back(compilation);
            const unsigned most =
                options.threads != 0 ? options.threads : std::max(std::thread::hardware_concurrency(), 1U);
            const size_t work = waiting.size() + unoptimised.size() + running;
            if (!options.runJob && threads.size() < std::min<size_t>(most, work))
                threads.emplace_back([this] { serve(); });
        }
        signal.notify_all();
        if (!options.runJob) return;
        options.runJob([self = shared_from_this()] {
            std::unique_lock lock(self->mutex);
            self->runNext(lock);
        });
    }

    /// Optimising waits until nothing is left to compile.
    void runNext(std::unique_lock<std::mutex>& lock) {
        const bool compiles = !waiting.empty();
        List& list = compiles ? waiting : unoptimised;
        if (list.empty()) return;
        std::shared_ptr<Compilation> compilation = list.front().lock();
        list.pop_front();
        if (!compilation) return signal.notify_all();
        ++running;
        compiling += compiles ? 1 : 0;
        lock.unlock();
        if (compiles) {
            compilation->finish();
            if (compilation->claimOptimising()) add(unoptimised, compilation);
        } else {
            compilation->optimise();
        }
        compilation.reset();
        lock.lock();
        --running;
        compiling -= compiles ? 1 : 0;
        signal.notify_all();
    }

    void serve() {
        std::unique_lock lock(mutex);
        for (;;) {
            signal.wait(lock, [&] { return isClosed || !waiting.empty() || !unoptimised.empty(); });
            if (isClosed) return;
            runNext(lock);
        }
    }

    const BuilderOptions options;
    std::mutex mutex;
    std::condition_variable signal;
    List waiting;
    List unoptimised;
    size_t running = 0;
    size_t compiling = 0;  // Of those that run.
    bool isClosed = false;
    std::vector<std::thread> threads;
    std::map<VkRenderPass, uint64_t> renderPasses;
};

CompileQueue::CompileQueue(BuilderOptions options) : jobs_(std::make_shared<Jobs>(std::move(options))) {}

CompileQueue::~CompileQueue() {
    wait();
    {
        std::unique_lock lock(jobs_->mutex);
        jobs_->isClosed = true;
        jobs_->unoptimised.clear();
        jobs_->signal.notify_all();
        jobs_->signal.wait(lock, [&] { return jobs_->running == 0; });
    }
    for (std::thread& thread : jobs_->threads) thread.join();
}

bool CompileQueue::usesLibraries() const {
    return jobs_->options.usesLibraries;
}

uint64_t CompileQueue::identify(const Device& device, const PipelineState& state) {
    const std::lock_guard lock(jobs_->mutex);
    const auto [entry, isNew] = jobs_->renderPasses.emplace(state.renderPass, 0);
    if (isNew && state.renderPass) entry->second = device.state()->newIdentity();
    return entry->second;
}

void CompileQueue::push(const std::shared_ptr<Compilation>& compilation) {
    if (!compilation->isFinished()) jobs_->add(jobs_->waiting, compilation);
}

size_t CompileQueue::pendingCount() const {
    const std::lock_guard lock(jobs_->mutex);
    const auto isPending = [](const std::weak_ptr<Compilation>& each) {
        const std::shared_ptr<Compilation> wanted = each.lock();
        return wanted && !wanted->isFinished();
    };
    return jobs_->compiling + std::ranges::count_if(jobs_->waiting, isPending);
}

void CompileQueue::wait() {
    std::unique_lock lock(jobs_->mutex);
    for (;;) {
        jobs_->signal.wait(lock, [&] { return !jobs_->waiting.empty() || jobs_->compiling == 0; });
        if (jobs_->waiting.empty()) return;
        jobs_->runNext(lock);
    }
}

}  // namespace spvmix::runtime
