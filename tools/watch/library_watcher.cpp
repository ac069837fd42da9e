// A libuv loop on a thread of its own, with a watch on each of a library's folders and on the way to them, and a
// timer that ends bursts.
#include <fmt/core.h>
#include <spvmix/library_watcher.h>
#include <spvmix/shader_library.h>
#include <uv.h>

#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "support/diagnostics.h"
#include "support/os/files.h"
#include "tools/codes.h"
#include "tools/watch/watch_plan.h"

namespace spvmix {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

// A file that is written without pause, such as a log, must not hold back the others.
constexpr auto kMaxBurstLength = std::chrono::milliseconds(500);
// Beyond this many paths, one look at everything is quicker than a look at each.
constexpr size_t kMaxSinglePaths = 32;

Diagnostic cannotWatch(const fs::path& folder, int error) {
    return makeWarning(tools::codes::kCannotWatch, fmt::format("edits will go unnoticed: {}", uv_strerror(error)),
                       {pathText(folder)});
}

}  // namespace

class LibraryWatcher::Loop {
public:
    Loop(ShaderLibrary& library, std::function<void(const WatchEvent&)> listener, std::chrono::milliseconds debounce)
        : library_(library), listener_(std::move(listener)), debounce_(debounce) {
        int error = uv_loop_init(&loop_);
        if (error == 0) {
            error = uv_async_init(&loop_, &wake_, [](uv_async_t* wake) { of(wake).onWake(); });
            if (error != 0) uv_loop_close(&loop_);
        }
        if (error != 0) {
            listener_({.diagnostics = {cannotWatch({}, error)}});
            return;
        }
        loop_.data = this;
        uv_timer_init(&loop_, &timer_);
        thread_ = std::thread([this] { uv_run(&loop_, UV_RUN_DEFAULT); });
        wake();
    }

    ~Loop() {
        if (!thread_.joinable()) return;
        isStopping_ = true;
        wake();
        thread_.join();
        // Closed here, where no thread can still be sending to the wake-up handle.
        watches_.clear();
        uv_close(reinterpret_cast<uv_handle_t*>(&wake_), nullptr);
        uv_close(reinterpret_cast<uv_handle_t*>(&timer_), nullptr);
        while (uv_run(&loop_, UV_RUN_DEFAULT) != 0) {
        }
        uv_loop_close(&loop_);
    }

    void wake() {
        if (loop_.data) uv_async_send(&wake_);
    }

    void watchAlso(const std::vector<fs::path>& folders) {
        const std::lock_guard lock(mutex_);
        for (const fs::path& folder : folders) {
            const fs::path absolute = toPath(absolutePath(pathText(folder)));
            if (!absolute.empty() && otherFolders_.insert(absolute).second) newOtherFolders_.push_back(absolute);
        }
        if (!newOtherFolders_.empty()) wake();
    }

private:
    struct Watch {
        uv_fs_event_t handle{};
        fs::path folder;
        uint64_t number = 0;
        tools::WatchedEntries entries;
        bool mayBeGone = false;
    };

    struct CloseWatch {
        void operator()(Watch* watch) const {
            uv_close(reinterpret_cast<uv_handle_t*>(&watch->handle),
                     [](uv_handle_t* handle) { delete static_cast<Watch*>(handle->data); });
        }
    };

    template <class Handle>
    static Loop& of(Handle* handle) {
        return *static_cast<Loop*>(handle->loop->data);
    }

    void onWake() {
        if (isStopping_) {
            uv_stop(&loop_);
        } else if (changed_.empty()) {  // Otherwise the timer will do this.
            firstSeen_ = Clock::now();
            settle();
        }
    }

    void onChange(Watch& watch, const char* text) {
        const fs::path name = toPath(text ? text : "");
        if (text && !watch.entries.isEverything && !watch.entries.names.contains(name)) return;
        if (changed_.empty()) firstSeen_ = Clock::now();
        changed_.insert(text ? watch.folder / name : watch.folder);
        // A folder's own removal comes under its own name, and a new one in its place may have the same number.
        if (!text || (watch.folder / "").parent_path().filename() == name) {
            watch.mayBeGone = true;
            changed_.insert(watch.folder);
        }
        if (Clock::now() - firstSeen_ > kMaxBurstLength && uv_is_active(reinterpret_cast<uv_handle_t*>(&timer_)))
            return;
        uv_update_time(&loop_);
        uv_timer_start(
            &timer_, [](uv_timer_t* timer) { of(timer).settle(); }, static_cast<uint64_t>(debounce_.count()), 0);
    }

    void settle() {
        WatchEvent event{.firstSeen = firstSeen_, .settled = Clock::now()};
        const std::set<fs::path> paths = std::exchange(changed_, {});
        if (paths.size() > kMaxSinglePaths) {
            event.hasChanged = library_.refresh();
        } else {
            for (const fs::path& path : paths) event.hasChanged |= library_.invalidate(path);
        }
        std::unique_lock lock(mutex_);
        const std::set<fs::path> others = otherFolders_;
        event.paths = std::exchange(newOtherFolders_, {});
        lock.unlock();
        if (!others.empty()) event.paths.insert(event.paths.end(), paths.begin(), paths.end());
        // Files may have changed between being read and being watched.
        while (watchFolders(others, event.diagnostics)) event.hasChanged |= library_.refresh();
        if (event.hasChanged || !event.diagnostics.empty() || !event.paths.empty()) listener_(event);
    }

    /// Returns whether it began to watch anything.
    bool watchFolders(const std::set<fs::path>& others, Diagnostics& warnings) {
        tools::WatchPlan plan;
        for (const fs::path& path : others) tools::addToPlan(path, plan);
        for (const fs::path& path : library_.pathsToWatch()) tools::addToPlan(path, plan);
        std::erase_if(watches_, [&](const auto& entry) {
            const Watch& watch = *entry.second;
            return watch.mayBeGone || !plan.contains(watch.folder) ||
                   folderNumber(pathText(watch.folder)) != watch.number;
        });
        bool hasStarted = false;
        for (const auto& [folder, entries] : plan) {
            const int error = watches_.contains(folder) ? 0 : start(folder);
            if (error == 0) hasStarted |= std::exchange(watches_.at(folder)->entries, entries) != entries;
            // A user may pass through folders that they cannot read, such as another's home.
            if (error == 0 || error == UV_ENOENT || (error == UV_EACCES && !entries.isEverything)) continue;
            if (refused_.insert(folder).second) warnings.push_back(cannotWatch(folder, error));
        }
        return hasStarted;
    }

    int start(const fs::path& folder) {
        std::unique_ptr<Watch, CloseWatch> watch(new Watch{.folder = folder, .number = folderNumber(pathText(folder))});
        uv_fs_event_init(&loop_, &watch->handle);
        watch->handle.data = watch.get();
        const auto onEvent = [](uv_fs_event_t* handle, const char* name, int, int) {
            of(handle).onChange(*static_cast<Watch*>(handle->data), name);
        };
        const int error = uv_fs_event_start(&watch->handle, onEvent, pathText(folder).c_str(), 0);
        if (error == 0) watches_.emplace(folder, std::move(watch));
        return error;
    }

    ShaderLibrary& library_;
    std::function<void(const WatchEvent&)> listener_;
    std::chrono::milliseconds debounce_;

    uv_loop_t loop_{};
    uv_async_t wake_{};
    uv_timer_t timer_{};
    std::map<fs::path, std::unique_ptr<Watch, CloseWatch>> watches_;
    std::set<fs::path> refused_;
    std::set<fs::path> changed_;
    Clock::time_point firstSeen_;
    std::atomic<bool> isStopping_ = false;
    std::mutex mutex_;  // For the next two.
    std::set<fs::path> otherFolders_;
    std::vector<fs::path> newOtherFolders_;
    std::thread thread_;
};

LibraryWatcher::LibraryWatcher(ShaderLibrary& library, std::function<void(const WatchEvent&)> listener,
                               std::chrono::milliseconds debounce)
    : loop_(std::make_unique<Loop>(library, std::move(listener), debounce)) {}

LibraryWatcher::~LibraryWatcher() = default;

void LibraryWatcher::update() {
    loop_->wake();
}

void LibraryWatcher::watchAlso(const std::vector<fs::path>& folders) {
    loop_->watchAlso(folders);
}

}  // namespace spvmix
