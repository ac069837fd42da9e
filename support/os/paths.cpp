#include "support/os/paths.h"

#include <algorithm>

#include "support/ascii.h"

namespace spvmix {
namespace {

bool isSeparatorAt(std::string_view path, size_t place) {
    return place < path.size() && kFolderSeparators.find(path[place]) != std::string_view::npos;
}

}  // namespace

std::vector<std::filesystem::path> toPaths(std::span<const std::string> texts) {
    std::vector<std::filesystem::path> paths(texts.size());
    std::transform(texts.begin(), texts.end(), paths.begin(), toPath);
    return paths;
}

std::vector<std::string> pathTexts(std::span<const std::filesystem::path> paths) {
    std::vector<std::string> texts(paths.size());
    std::transform(paths.begin(), paths.end(), texts.begin(), pathText);
    return texts;
}

bool hasExtension(std::string_view path, std::string_view extension) {
    return path.size() >= extension.size() &&
           std::equal(extension.rbegin(), extension.rend(), path.rbegin(),
                      [](char wanted, char given) { return wanted == lowerCase(given); });
}

std::string_view rootOf(std::string_view path) {
    if (kIsWindows && path.size() > 1 && path[1] == ':') return path.substr(0, isSeparatorAt(path, 2) ? 3 : 2);
    if (kIsWindows && isSeparatorAt(path, 0) && isSeparatorAt(path, 1)) {
        const size_t afterServer = std::min(path.find_first_of(kFolderSeparators, 2), path.size());
        return path.substr(0, std::min(path.find_first_of(kFolderSeparators, afterServer + 1), path.size()) + 1);
    }
    return path.substr(0, isSeparatorAt(path, 0) ? 1 : 0);
}

std::string_view folderOf(std::string_view path) {
    const size_t slash = kIsWindows ? path.find_last_of(kFolderSeparators) : path.rfind('/');
    return path.substr(0, std::max(slash == std::string_view::npos ? 0 : slash, rootOf(path).size()));
}

std::string_view fileNameOf(std::string_view path) {
    if (!kIsWindows) return path.substr(path.rfind('/') + 1);
    return path.substr(std::max(path.find_last_of(kFolderSeparators) + 1, rootOf(path).size()));
}

std::string_view stemOf(std::string_view path) {
    const std::string_view name = fileNameOf(path);
    return name.substr(0, name.rfind('.'));
}

std::string joinPath(std::string_view folder, std::string_view name) {
    if (folder.empty() || !rootOf(name).empty()) return std::string(name);
    std::string path(folder);
    // `C:` is the working folder of a drive, and `C:/` its top.
    if (!isSeparatorAt(path, path.size() - 1) && !(kIsWindows && path.back() == ':')) path += '/';
    return path.append(name);
}

std::string normalPath(std::string_view path) {
    // GCC's library does not know shares, and would make one slash of their two.
    size_t kept = rootOf(path).size();
    if (kept > 0 && isSeparatorAt(path, kept - 1)) --kept;
    return pathText(toPath(path.substr(0, kept))) + pathText(toPath(path.substr(kept)).lexically_normal());
}

}  // namespace spvmix
