// Which real folders must be watched to see every change to some paths.
#pragma once

#include <filesystem>
#include <map>
#include <set>

namespace spvmix::tools {

/// What matters in one folder.
struct WatchedEntries {
    bool isEverything = false;
    /// Folders and links on the way to a path. If one is replaced, the path leads elsewhere.
    std::set<std::filesystem::path> names;

    bool operator==(const WatchedEntries&) const = default;
};

/// By folder, each free of links.
using WatchPlan = std::map<std::filesystem::path, WatchedEntries>;

/// Adds the way to `path`, and the whole of the last folder on that way: the one that it names, the one that holds the
/// file that it names, or the one in which it would first appear.
void addToPlan(const std::filesystem::path& path, WatchPlan& plan);

}  // namespace spvmix::tools
