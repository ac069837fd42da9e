// The thread that turns edits into announcements: all of a change, or its diagnostics.
#pragma once

#include <spvmix/library_watcher.h>

#include <condition_variable>
#include <thread>

#include "tools/server/served_build.h"
#include "tools/server/served_sources.h"
#include "tools/server/subscribers.h"

namespace spvmix::tools {

class Updater {
public:
    /// Starts the first build. All three must outlive the updater.
    Updater(const ServerOptions& options, ServedSources& sources, Subscribers& subscribers);
    ~Updater();

    /// Has it look at the sources again. It never waits, and any thread may call it.
    void wake();
    /// Call this after a link, which can bring in more folders.
    void updateWatches() { watcher_.update(); }

private:
    struct Attempt {
        LibrarySnapshot sources;
        Subscriptions subscriptions;
        std::vector<Result<Program>> programs;  // One for each subscription.
        Built build;
    };

    void onEdit(const WatchEvent& event);
    void run();
    void becomeReady();
    void update();
    Built build();
    Attempt attempt();
    std::vector<PendingChange*> review(const Attempt& attempt, Notification& notification);
    void reviewBuild(const Built& result);
    size_t addPrograms(const Attempt& attempt, Notification& notification) const;
    void publish(Notification notification, const std::string& logLine);

    const ServerOptions& options_;
    ServedSources& sources_;
    Subscribers& subscribers_;
    std::atomic<bool> isStopping_ = false;
    ServedBuild build_;
    std::optional<LibrarySnapshot> lastSources_;
    PendingChange buildHold_;
    ChangeTracker tracker_;
    std::optional<Pack> lastPack_;  // These two are what the build gave when last tried.
    std::string lastBuildFailure_;

    std::mutex mutex_;
    std::condition_variable signal_;
    bool isDue_ = false;

    LibraryWatcher watcher_;
    std::thread thread_;
};

}  // namespace spvmix::tools
