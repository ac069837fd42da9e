#include "runtime/reload/batch_queue.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "runtime/program/pipeline.h"
#include "runtime/rehearsal/warm_up_draw.h"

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
        report.swaps.emplace_back(std::move(entry.swap)).program = live;
    }
    report.swapTime += SwapClock::now() - start;
    return report;
}

/// Plans a warm-up draw for the last pipeline of each program, as no earlier one will ever be drawn.
std::vector<WarmUpDraw> planRehearsals(const std::vector<Batch>& batches) {
    std::map<std::shared_ptr<LiveProgram>, const Batch::Entry*> lastEntries;
    for (const Batch& batch : batches) {
        for (const Batch::Entry& entry : batch.entries) {
            const std::shared_ptr<LiveProgram> live = entry.live.lock();
            if (live) lastEntries[live] = &entry;
        }
    }
    std::vector<WarmUpDraw> rehearsals;
    std::map<const PipelineObject*, size_t> places;  // Instances of one pipeline share a rehearsal.
    for (const auto& [live, entry] : lastEntries) {
        if (entry->pipeline.state()->compilation == live->pipeline().state()->compilation) continue;
        WarmUpDraw planned = planRehearsal(*live, entry->pipeline, entry->state);
        const auto [place, isNew] = places.emplace(entry->pipeline.state().get(), rehearsals.size());
        if (isNew) {
            rehearsals.push_back(std::move(planned));
        } else {
            std::ranges::move(planned.draws, std::back_inserter(rehearsals[place->second].draws));
        }
    }
    return rehearsals;
}

/// The one that answers for a rehearsal of them all.
ReloadReport& lastWithSwaps(std::vector<Batch>& batches) {
    return std::find_if(batches.rbegin(), batches.rend(), [](const Batch& batch) { return !batch.entries.empty(); })
        ->report;
}

}  // namespace

BatchQueue::BatchQueue(Device device)
    : device_(std::move(device)), rehearses_(gainsByRehearsal(*device_.state()->gpu)) {}

void BatchQueue::push(Batch batch) {
    const std::lock_guard lock(mutex_);
    pushed_.push_back(std::move(batch));
    signal_.notify_all();
}

void BatchQueue::startRehearsal() {
    const SwapClock::time_point start = SwapClock::now();
    std::vector<WarmUpDraw> rehearsals = planRehearsals(waiting_);
    if (rehearsals.empty()) return;
    rehearsal_ = std::async(std::launch::async, [gpu = device_.state()->gpu, rehearsals = std::move(rehearsals)] {
        const SwapClock::time_point begun = SwapClock::now();
        return Rehearsed{rehearse(*gpu, rehearsals), SwapClock::now() - begun};
    });
    lastWithSwaps(waiting_).swapTime += SwapClock::now() - start;
}

void BatchQueue::advance() {
    if (!rehearsal_.valid()) {
        {
            const std::lock_guard lock(mutex_);
            waiting_.swap(pushed_);
        }
        if (rehearses_) startRehearsal();
    }
    if (rehearsal_.valid()) {
        if (rehearsal_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
        Rehearsed rehearsed = rehearsal_.get();
        ReloadReport& report = lastWithSwaps(waiting_);
        for (Diagnostic& warning : rehearsed.warnings) report.diagnostics.push_back(std::move(warning));
        report.rehearsalTime = rehearsed.time;
    }
    for (Batch& batch : std::exchange(waiting_, {})) ready_.push_back(std::move(batch));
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
