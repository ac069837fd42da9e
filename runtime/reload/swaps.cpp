#include "runtime/reload/swaps.h"

#include <utility>

#include "runtime/program/pipeline.h"

namespace spvmix::runtime {

void Swappable::prepare(const Device& device, const Program& program) {
    made = Pipeline::create(device, program, state, &latest);
    hold.isTouched = true;
    hold.isAtFault = !made;
}

ReloadReport::Milliseconds Swappable::driverTime() const {
    return hold.isTouched && made ? made->state()->driverTime : ReloadReport::Milliseconds();
}

void Swappable::handOver(Batch& batch) {
    hold.isTouched = false;
    if (!made || hold.group != 0) return;
    batch.entries.push_back({live, *made, compare(latest.program().reflection(), made->program().reflection())});
    latest = *std::exchange(made, {});
}

void BatchQueue::push(Batch batch) {
    const std::lock_guard lock(mutex_);
    batches_.push_back(std::move(batch));
    signal_.notify_all();
}

std::vector<ReloadReport> BatchQueue::apply() {
    std::unique_lock lock(mutex_);
    std::vector<Batch> batches = std::exchange(batches_, {});
    lock.unlock();
    std::vector<ReloadReport> reports;
    for (Batch& batch : batches) {
        const auto start = std::chrono::steady_clock::now();
        ReloadReport& report = reports.emplace_back(std::move(batch.report));
        for (Batch::Entry& entry : batch.entries) {
            const std::shared_ptr<LiveProgram> live = entry.live.lock();
            if (!live) continue;
            for (Diagnostic& warning : live->swap(entry.pipeline)) report.diagnostics.push_back(std::move(warning));
            report.swaps.push_back({live, std::move(entry.transition), entry.pipeline.state()->changedStages,
                                    entry.pipeline.state()->changedState});
        }
        report.swapTime = std::chrono::steady_clock::now() - start;
    }
    return reports;
}

bool BatchQueue::waitForBatch(std::chrono::milliseconds timeout) {
    std::unique_lock lock(mutex_);
    return signal_.wait_for(lock, timeout, [&] { return !batches_.empty(); });
}

}  // namespace spvmix::runtime
