// Keeps reading inside some folders. What lies outside, by '..' or by a link, looks like what does not exist.
#pragma once

#include <filesystem>

#include "support/os/files.h"

namespace spvmix {

class AllowedRoots {
public:
    /// Allows reading inside `folders`. An empty list allows every path.
    explicit AllowedRoots(const std::vector<std::filesystem::path>& folders = {});

    /// Whether `path` leads inside an allowed folder, or would if it existed.
    bool contains(const std::string& path) const;

    /// Reads a regular file inside an allowed folder. Any other path fails with `no_such_file_or_directory`.
    std::error_code read(const std::string& path, size_t limit, std::string& bytes) const;
    FolderListing list(const std::string& folder, bool withSubfolders) const;

private:
    bool containsReal(const std::string& real) const;

    std::vector<std::string> roots_;  // Resolved at each use, as a link on the way to one may be retargeted.
};

}  // namespace spvmix
