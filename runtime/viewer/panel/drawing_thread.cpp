#include "runtime/viewer/panel/drawing_thread.h"

#include <spvmix/library_watcher.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>

#include "runtime/viewer/renderer.h"
#include "support/errors.h"

namespace spvmix::viewer {

class DrawingThread::Worker {
public:
    Worker(ShaderLibrary& library, Settings settings, bool validation)
        : library_(library), validates_(validation), requested_(std::move(settings)) {}

    template <class Action>
    void update(Action action) {
        {
            const std::lock_guard lock(mutex_);
            action();
        }
        signal_.notify_all();
    }

    void request(const Settings& settings, Work work) {
        update([&] {
            requested_ = settings;
            work_ = std::max(work_, work);
            if (work > Work::Draw) progress_.controls.reset();
        });
    }

    Progress takeProgress() {
        const std::lock_guard lock(mutex_);
        return std::exchange(progress_, {.errors = progress_.errors, .activity = progress_.activity});
    }

    void askToStop() {
        update([&] { isStopping_ = true; });
    }

    bool waitUntilDone(std::chrono::milliseconds timeout) {
        std::unique_lock lock(mutex_);
        return signal_.wait_for(lock, timeout, [&] { return isDone_; });
    }

    void run() {
        const Diagnostics fatal = attempt([&] {
            const Device device = runtime::require(Device::create({.validation = validates_}));
            Renderer renderer(device, library_, false);
            LibraryWatcher watcher(library_, [this](const WatchEvent& event) { onEdit(event); });
            Settings settings;
            for (Work work = Work::None; (work = waitForWork(renderer, settings)) != Work::None;) {
                if (work == Work::Build) build(renderer, settings);
                if (work == Work::Build) watcher.update();
                if (renderer.isBuilt()) draw(renderer, settings, work);
                publish(takeValidationErrors(device));
            }
        });
        buildErrors_ = fatal;
        publish(fatal);
        update([&] { isDone_ = true; });
    }

private:
    /// An exception that left the thread would end the process.
    template <class Action>
    static Diagnostics attempt(Action action) {
        Result<Diagnostics> result =
            guarded<Diagnostics>([&] { return Result<Diagnostics>{runtime::attempt(action)}; });
        return result ? std::move(*result) : std::move(result.diagnostics);
    }

    void onEdit(const WatchEvent& event) {
        update([&] {
            if (!event.diagnostics.empty()) progress_.reports.emplace_back(event.diagnostics, "");
            if (event.hasChanged) work_ = Work::Build;
        });
    }

    /// Returns `None` when it is time to stop.
    Work waitForWork(const Renderer& renderer, Settings& settings) {
        // Pictures and meshes are few and may lie anywhere, so they are looked at rather than watched.
        constexpr std::chrono::milliseconds kFilePeriod(200);
        for (;;) {
            const auto now = std::chrono::steady_clock::now();
            const bool isDue = now - lastLook_ >= kFilePeriod;
            if (isDue) lastLook_ = now;
            const bool hasChangedFile = isDue && renderer.assets().hasChangedFile();
            std::unique_lock lock(mutex_);
            if (hasChangedFile) work_ = std::max(work_, Work::Apply);
            if (!signal_.wait_for(lock, kFilePeriod, [&] { return isStopping_ || work_ != Work::None; })) continue;
            settings = requested_;
            return isStopping_ ? Work::None : std::exchange(work_, Work::None);
        }
    }

    void build(Renderer& renderer, const Settings& settings) {
        const bool wasBuilt = renderer.isBuilt();
        update([&] { progress_.activity = "Linking..."; });
        ReloadReport report;
        const auto beforeDriver = [&] {
            update([&] {
                progress_.activity = "The driver is compiling...";
                progress_.errors.clear();
            });
        };
        buildErrors_ = attempt([&] { report = renderer.build(settings, beforeDriver); });
        if (!buildErrors_.empty()) report.diagnostics = buildErrors_;
        update([&] { progress_.reports.emplace_back(report.diagnostics, wasBuilt ? toText(report) : ""); });
    }

    void draw(Renderer& renderer, const Settings& settings, Work work) {
        if (work >= Work::Apply) {
            Diagnostics left;
            const Diagnostics errors = attempt([&] { left = renderer.apply(settings); });
            replace(applyDiagnostics_, errors.empty() ? left : errors);
        }
        if (!renderer.bindings()) return;
        std::optional<runtime::Image> picture;
        replace(drawErrors_, attempt([&] { picture = renderer.draw(settings.scene); }));
        std::optional<Controls> controls;
        if (work >= Work::Apply) {
            const Plan& plan = renderer.plan();
            controls =
                Controls{renderer.bindings()->parameters(),  plan.slots, plan.streams, plan.keywords, renderer.remark(),
                         renderer.bindings()->followsClock()};
        }
        update([&] {
            if (picture) progress_.picture = std::move(picture);
            if (!controls) return;
            if (std::exchange(remark_, controls->remark) != controls->remark && !remark_.empty())
                progress_.reports.emplace_back(Diagnostics(), remark_);
            if (work_ <= Work::Draw) progress_.controls = std::move(controls);
        });
    }

    /// What stays wrong from frame to frame is reported once.
    void replace(Diagnostics& known, Diagnostics latest) {
        if (!latest.empty() && toText(latest) != toText(known))
            update([&] { progress_.reports.emplace_back(latest, ""); });
        known = std::move(latest);
    }

    void publish(const Diagnostics& more) {
        update([&] {
            if (!more.empty()) progress_.reports.emplace_back(more, "");
            progress_.activity = {};
            progress_.errors.clear();
            for (const Diagnostics* list : {&buildErrors_, &applyDiagnostics_, &drawErrors_}) {
                std::ranges::copy_if(*list, std::back_inserter(progress_.errors),
                                     [](const Diagnostic& each) { return each.severity == Severity::Error; });
            }
        });
    }

    ShaderLibrary& library_;
    bool validates_;
    Diagnostics buildErrors_, applyDiagnostics_, drawErrors_;
    std::string remark_;
    std::chrono::steady_clock::time_point lastLook_;

    std::mutex mutex_;  ///< Guards the rest.
    std::condition_variable signal_;
    Settings requested_;
    Work work_ = Work::Build;
    Progress progress_{.activity = "Starting the driver..."};
    bool isStopping_ = false;
    bool isDone_ = false;
};

DrawingThread::DrawingThread(ShaderLibrary& library, const Settings& settings, bool validation)
    : worker_(std::make_shared<Worker>(library, settings, validation)),
      thread_([worker = worker_] { worker->run(); }) {}

DrawingThread::~DrawingThread() {
    worker_->askToStop();
    if (thread_.joinable()) thread_.join();
}

void DrawingThread::request(const Settings& settings, Work work) {
    worker_->request(settings, work);
}

Progress DrawingThread::takeProgress() {
    return worker_->takeProgress();
}

bool DrawingThread::stop() {
    worker_->askToStop();
    const bool isDone = worker_->waitUntilDone(std::chrono::milliseconds(500));
    isDone ? thread_.join() : thread_.detach();
    return isDone;
}

}  // namespace spvmix::viewer
