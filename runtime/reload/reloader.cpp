// The reloader's thread and queues. Its mutex is held only to hand things over, so `update` never waits for work.
#include <fmt/core.h>
#include <spvmix/library_watcher.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <thread>

#include "ir/types/stage_traits.h"
#include "runtime/reload/batch_queue.h"
#include "runtime/reload/relinker.h"

namespace spvmix {

using namespace runtime;
using Clock = std::chrono::steady_clock;

class Reloader::Worker {
public:
    Worker(const Device& device, ShaderLibrary& library, const ReloaderOptions& options)
        : device_(device), library_(library), relinker_(device, library, options.builder), ready_(device) {
        if (options.watchFiles) {
            watcher_.emplace(
                library, [this](const WatchEvent& event) { onEdit(event); }, options.debounce);
        }
        thread_ = std::thread([this] { run(); });
    }

    ~Worker() {
        post([&] { isStopping_ = true; });
        thread_.join();
        watcher_.reset();
    }

    Result<std::shared_ptr<LiveProgram>> add(const ProgramSource& source, const PipelineState& state, bool waits) {
        catchUpWithFiles();
        const LibrarySnapshot before(library_);
        const std::shared_ptr<const uint64_t> renderPass = identifyRenderPass(device_, state);
        const std::string instanceKey = instanceKeyOf(source, state, *renderPass);
        const Result<Program> linked = relinker_.link(source, instanceKey, nullptr);
        if (watcher_) watcher_->update();
        if (!linked) return {.diagnostics = linked.diagnostics};
        const Result<Pipeline> pipeline = relinker_.createPipeline(*linked, state, instanceKey, *renderPass, waits);
        if (!pipeline) return {.diagnostics = pipeline.diagnostics};
        // It may outlive us, or end under our lock, so it only leaves a mark for the next `add` or `update`.
        const std::shared_ptr<LiveProgram> live =
            createLiveProgram(*pipeline, renderPass, [hasDrops = hasDrops_] { *hasDrops = true; });
        post([&] {
            programs_.push_back(std::make_shared<Tracked>(
                Tracked{{live, state, *renderPass, *pipeline}, source, instanceKey, tools::LatestLink(linked)}));
            // An edit meanwhile was handled without this program.
            if (!before.hasSameSources(LibrarySnapshot(library_))) requestEdit(Clock::now(), Clock::now());
        });
        return {live, linked.diagnostics};
    }

    void change(const LiveProgram& live, const ProgramSource& source) {
        post([&] {
            for (const auto& program : programs_) {
                if (program->live.lock().get() != &live) continue;
                std::erase_if(changes_, [&](const Change& waiting) { return waiting.program == program; });
                changes_.push_back({program, source});
            }
        });
    }

    void onEdit(const WatchEvent& event) {
        if (!event.diagnostics.empty()) ready_.push({{.diagnostics = event.diagnostics}});
        if (event.hasChanged) post([&] { requestEdit(event.firstSeen, event.settled); });
    }

    std::vector<ReloadReport> update() {
        if (*hasDrops_) post([] {});
        return ready_.update();
    }

    bool waitForReport(std::chrono::milliseconds timeout) { return ready_.waitForReport(timeout); }

private:
    struct Change {
        std::shared_ptr<Tracked> program;
        ProgramSource source;
    };

    struct Edit {
        Clock::time_point firstSeen;
        Clock::time_point settled;
    };

    template <class Action>
    void post(Action&& action) {
        {
            const std::lock_guard lock(mutex_);
            action();
        }
        signal_.notify_all();
    }

    void requestEdit(Clock::time_point firstSeen, Clock::time_point settled) {
        edit_ = Edit{edit_ ? edit_->firstSeen : firstSeen, settled};
    }

    /// Reads files that the host wrote a moment ago, which the watcher has yet to report. The watcher then finds
    /// nothing new, so the other programs must hear of the edit from here.
    void catchUpWithFiles() {
        if (watcher_ && library_.refresh()) post([&] { requestEdit(Clock::now(), Clock::now()); });
    }

    void run() {
        for (;;) {
            std::unique_lock lock(mutex_);
            signal_.wait(lock, [&] { return isStopping_ || edit_ || !changes_.empty() || *hasDrops_; });
            if (isStopping_) return;
            *hasDrops_ = false;
            const std::optional<Edit> edit = std::exchange(edit_, std::nullopt);
            std::vector<Change> changes = std::exchange(changes_, {});
            // The copy also keeps what is dropped here from being destroyed under the lock.
            TrackedList programs = programs_;
            std::erase_if(programs_, isDropped);
            lock.unlock();

            std::erase_if(programs, isDropped);
            const Clock::time_point start = Clock::now();
            if (edit) relinker_.relink(programs);
            // Without an edit, this lets go of what a dropped program held back.
            publish(programs, edit.value_or(Edit{start, start}));
            for (Change& change : changes) {
                const Clock::time_point changeStart = Clock::now();
                relinker_.change(*change.program, change.source);
                // The watcher will mend a link of old files, but an error that is not real must not be reported.
                if (!change.program->linked.outcome() && watcher_) {
                    catchUpWithFiles();
                    relinker_.change(*change.program, std::move(change.source));
                }
                publish(programs, {changeStart, changeStart});
            }
            if (watcher_ && (edit || !changes.empty())) watcher_->update();
        }
    }

    static bool isDropped(const std::shared_ptr<Tracked>& program) { return program->live.expired(); }

    void publish(const TrackedList& programs, const Edit& edit) {
        for (Batch& batch : relinker_.settle(programs)) {
            batch.report.debounce = edit.settled - edit.firstSeen;
            batch.report.ourTime = Clock::now() - edit.settled - batch.report.driverTime;
            ready_.push(std::move(batch));
        }
    }

    Device device_;
    ShaderLibrary& library_;
    Relinker relinker_;
    BatchQueue ready_;

    std::mutex mutex_;
    std::condition_variable signal_;
    TrackedList programs_;
    std::optional<Edit> edit_;
    std::vector<Change> changes_;
    bool isStopping_ = false;
    const std::shared_ptr<std::atomic<bool>> hasDrops_ = std::make_shared<std::atomic<bool>>(false);

    std::optional<LibraryWatcher> watcher_;
    std::thread thread_;
};

Reloader::Reloader(const Device& device, ShaderLibrary& library, const ReloaderOptions& options)
    : worker_(std::make_unique<Worker>(device, library, options)) {}

Reloader::~Reloader() = default;

Result<std::shared_ptr<LiveProgram>> Reloader::add(const ProgramSource& source, const PipelineState& state) {
    return worker_->add(source, state, /*waits=*/true);
}

Result<std::shared_ptr<LiveProgram>> Reloader::addInBackground(const ProgramSource& source,
                                                               const PipelineState& state) {
    return worker_->add(source, state, /*waits=*/false);
}

void Reloader::change(const LiveProgram& program, const ProgramSource& source) {
    worker_->change(program, source);
}

void Reloader::reload() {
    const Clock::time_point now = Clock::now();
    worker_->onEdit({true, now, now});
}

std::vector<ReloadReport> Reloader::update() {
    return worker_->update();
}

bool Reloader::waitForReport(std::chrono::milliseconds timeout) {
    return worker_->waitForReport(timeout);
}

std::string toText(const ReloadReport& report) {
    if (hasErrors(report.diagnostics)) return "not reloaded: the last good code keeps drawing";
    if (report.swaps.empty()) return "the code in use is up to date";
    std::string text = report.swaps.size() > 1 ? fmt::format("{} programs: ", report.swaps.size()) : "";
    StageMask stages = 0;
    for (const ReloadReport::Swap& swap : report.swaps) {
        stages |= swap.changedStages;
        const std::string& summary = swap.transition.summary;
        if (!summary.empty() && text.find(summary) == std::string::npos) text += summary + "; ";
    }
    const auto changedState = [](const ReloadReport::Swap& swap) { return swap.changedState; };
    if (std::any_of(report.swaps.begin(), report.swaps.end(), changedState)) text += "render state changed; ";
    std::string names;
    for (const ir::StageTraits& traits : ir::kStages) {
        if ((stages & maskOf(traits.stage)) != 0) names += fmt::format("{}{}", names.empty() ? "" : ", ", traits.name);
    }
    return fmt::format("{}{} code changed ({:.2f} ms ours, {:.2f} ms driver)", text, names.empty() ? "no" : names,
                       (report.ourTime + report.swapTime).count(), (report.driverTime + report.rehearsalTime).count());
}

}  // namespace spvmix
