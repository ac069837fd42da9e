// Keeps a ShaderLibrary in step with the files on disk.
#pragma once

#include <spvmix/diagnostic.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>

namespace spvmix {

class ShaderLibrary;

/// One burst of changes to files.
struct WatchEvent {
    /// Whether a link or a load could now end differently.
    bool hasChanged = false;
    std::chrono::steady_clock::time_point firstSeen;  ///< When the first change of the burst was noticed.
    std::chrono::steady_clock::time_point settled;    ///< When the library was told.
    Diagnostics diagnostics;                          ///< A warning for each folder that cannot be watched.
    /// After `watchAlso`: each path that may have changed, whether or not the library cares.
    std::vector<std::filesystem::path> paths;
};

/// Watches whole folders, so it also sees files that do not exist yet, and saves that replace a file by renaming.
/// It follows a link that is retargeted, and a folder that is replaced, anywhere on the way to them.
class LibraryWatcher {
public:
    /// Once the files have been quiet for `debounce`, the watcher's own thread tells `library` what changed. If that
    /// matters, it then calls `listener`. `library` must outlive the watcher.
    LibraryWatcher(ShaderLibrary& library, std::function<void(const WatchEvent&)> listener,
                   std::chrono::milliseconds debounce = std::chrono::milliseconds(20));
    ~LibraryWatcher();
    LibraryWatcher(const LibraryWatcher&) = delete;
    LibraryWatcher& operator=(const LibraryWatcher&) = delete;

    /// Call this after loading or linking, which can bring in more folders. It does not wait, and no edit is missed
    /// meanwhile. Any thread may call it.
    void update();
    /// Adds folders, or links to files, that something other than the library reads. From then on the listener hears of
    /// every change. A folder is itself reported when it is added, as an edit may have come first. Any thread may call
    /// it.
    void watchAlso(const std::vector<std::filesystem::path>& folders);

private:
    class Loop;
    std::unique_ptr<Loop> loop_;
};

}  // namespace spvmix
