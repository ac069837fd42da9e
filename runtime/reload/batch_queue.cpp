#include "runtime/reload/batch_queue.h"

#include "runtime/program/pipeline.h"
#include "runtime/reload/rehearsal.h"

namespace spvmix::runtime {
namespace {

using SwapClock = std::chrono::steady_clock;

ReloadReport swapIn(Batch& batch) {
    const SwapClock::time_point start = SwapClock::now();
    ReloadReport report = std::move(batch.report);
    for (Batch::Entry& entry : batch.entries) {
        const std::shared_ptr<LiveProgram> live = entry.live.lock();
        if (!live) continue;
        for (Diagnostic& warning : live->swap(entry.pipeline)) report.diagnostics.push_back(std::move(warning));
        const PipelineObject& pipeline = *entry.pipeline.state();
        report.swaps.push_back({live, std::move(entry.transition), pipeline.changedStages, pipeline.changedState});
    }
    report.swapTime += SwapClock::now() - start;
    return report;
}

}  // namespace

BatchQueue::BatchQueue(Device device)
    : device_(std::move(device)), rehearses_(gainsByRehearsal(*device_.state()->gpu)) {}

void BatchQueue::push(Batch batch) {
    const std::lock_guard lock(mutex_);
    pushed_.push_back(std::move(batch));
    signal_.notify_all();
}

void BatchQueue::startRehearsal(Batch& batch) {
    const SwapClock::time_point start = SwapClock::now();
    std::vector<Rehearsal> rehearsals;
    for (const Batch::Entry& entry : batch.entries) {
        const std::shared_ptr<LiveProgram> live = entry.live.lock();
        if (live && !entry.pipeline.state()->compiledAs)
            rehearsals.push_back(planRehearsal(*live, entry.pipeline, entry.state));
    }
    if (rehearsals.empty()) return;
    rehearsal_ = std::async(std::launch::async, [gpu = device_.state()->gpu, rehearsals = std::move(rehearsals)] {
        const SwapClock::time_point begun = SwapClock::now();
        return Rehearsed{rehearse(*gpu, rehearsals), SwapClock::now() - begun};
    });
    batch.report.swapTime += SwapClock::now() - start;
}

void BatchQueue::advance() {
    {
        const std::lock_guard lock(mutex_);
        for (Batch& batch : std::exchange(pushed_, {})) waiting_.push_back(std::move(batch));
    }
    for (; !waiting_.empty(); waiting_.pop_front()) {
        Batch& batch = waiting_.front();
        if (rehearses_ && !rehearsal_.valid()) startRehearsal(batch);
        if (rehearsal_.valid()) {
            if (rehearsal_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
            Rehearsed rehearsed = rehearsal_.get();
            for (Diagnostic& warning : rehearsed.warnings) batch.report.diagnostics.push_back(std::move(warning));
            batch.report.rehearsalTime = rehearsed.time;
        }
        ready_.push_back(std::move(batch));
    }
}

std::vector<ReloadReport> BatchQueue::update() {
    advance();
    std::vector<ReloadReport> reports;
    for (Batch& batch : std::exchange(ready_, {})) reports.push_back(swapIn(batch));
    return reports;
}

bool BatchQueue::waitForReport(std::chrono::milliseconds timeout) {
    const SwapClock::time_point deadline = SwapClock::now() + timeout;
    for (advance(); ready_.empty(); advance()) {
        if (rehearsal_.valid()) {
            if (rehearsal_.wait_until(deadline) != std::future_status::ready) return false;
        } else {
            std::unique_lock lock(mutex_);
            if (!signal_.wait_until(lock, deadline, [&] { return !pushed_.empty(); })) return false;
        }
    }
    return true;
}

}  // namespace spvmix::runtime
