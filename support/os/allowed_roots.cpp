#include "support/os/allowed_roots.h"

#include <algorithm>

namespace spvmix {
namespace {

/// Both are free of links.
bool isWithin(const std::string& path, const std::string& folder) {
    return !folder.empty() && joinPath(path, "").starts_with(joinPath(folder, ""));
}

}  // namespace

AllowedRoots::AllowedRoots(const std::vector<std::filesystem::path>& folders) {
    std::vector<std::string> real = pathTexts(folders);
    for (std::string& folder : real) folder = joinPath(realPath(folder), "");
    for (size_t i = 0; i < folders.size(); ++i) {
        // A folder inside another adds nothing, and whoever can write to that one must not redirect a root.
        const auto holdsIt = [&](const std::string& other) { return other != real[i] && isWithin(real[i], other); };
        if (std::none_of(real.begin(), real.end(), holdsIt)) roots_.push_back(pathText(folders[i]));
    }
}

bool AllowedRoots::containsReal(const std::string& real) const {
    return std::any_of(roots_.begin(), roots_.end(),
                       [&](const std::string& root) { return isWithin(real, realPath(root)); });
}

bool AllowedRoots::contains(const std::string& path) const {
    return roots_.empty() || containsReal(realPath(path));
}

std::error_code AllowedRoots::read(const std::string& path, size_t limit, std::string& bytes) const {
    const std::error_code absent = std::make_error_code(std::errc::no_such_file_or_directory);
    if (!isFile(path)) return absent;
    if (roots_.empty()) return readFile(path, limit, bytes);
    const std::string real = realPath(path);
    // A link put in the way after this check must not be followed.
    return containsReal(real) ? readFileWithoutLinks(real, limit, bytes) : absent;
}

FolderListing AllowedRoots::list(const std::string& folder, bool withSubfolders) const {
    if (roots_.empty()) return listFolder(folder, withSubfolders);
    if (!contains(folder)) return {};
    return listFolder(folder, withSubfolders, [this](const std::string& link) { return contains(link); });
}

}  // namespace spvmix
