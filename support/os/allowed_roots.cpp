#include "support/os/allowed_roots.h"

#include <algorithm>

namespace spvmix {
namespace {

namespace fs = std::filesystem;

/// Resolves the links in a path. Returns an empty path if that fails.
fs::path realPathOf(const fs::path& path) {
    std::error_code error;
    const fs::path absolute = fs::absolute(path.empty() ? "." : path, error);
    return error ? fs::path() : fs::weakly_canonical(absolute, error);
}

/// Both are free of links.
bool isWithin(const fs::path& path, const fs::path& folder) {
    return !folder.empty() && (path / "").native().starts_with((folder / "").native());
}

}  // namespace

AllowedRoots::AllowedRoots(const std::vector<fs::path>& folders) {
    std::vector<fs::path> real(folders.size());
    std::transform(folders.begin(), folders.end(), real.begin(),
                   [](const fs::path& it) { return realPathOf(it) / ""; });
    for (size_t i = 0; i < folders.size(); ++i) {
        // A folder inside another adds nothing, and whoever can write to that one must not redirect a root.
        const auto holdsIt = [&](const fs::path& other) { return other != real[i] && isWithin(real[i], other); };
        if (std::none_of(real.begin(), real.end(), holdsIt)) roots_.push_back(folders[i]);
    }
}

bool AllowedRoots::containsReal(const fs::path& real) const {
    return std::any_of(roots_.begin(), roots_.end(),
                       [&](const fs::path& root) { return isWithin(real, realPathOf(root)); });
}

bool AllowedRoots::contains(const std::string& path) const {
    return roots_.empty() || containsReal(realPathOf(path));
}

std::error_code AllowedRoots::read(const std::string& path, size_t limit, std::string& bytes) const {
    const std::error_code absent = std::make_error_code(std::errc::no_such_file_or_directory);
    if (!isFile(path)) return absent;
    if (roots_.empty()) return readFile(path, limit, bytes);
    const fs::path real = realPathOf(path);
    // A link put in the way after this check must not be followed.
    return containsReal(real) ? readFileWithoutLinks(real, limit, bytes) : absent;
}

FolderListing AllowedRoots::list(const std::string& folder, bool withSubfolders) const {
    if (roots_.empty()) return listFolder(folder, withSubfolders);
    if (!contains(folder)) return {};
    return listFolder(folder, withSubfolders, [this](const std::string& link) { return contains(link); });
}

}  // namespace spvmix
