#include "frontend/editor/index/source_versions.h"

#include <algorithm>
#include <set>

#include "support/os/files.h"

namespace spvmix::frontend::editor {
namespace {

/// Starting afresh costs one slower keystroke, where a sweep of the caches would cost more the more files there are.
constexpr uint64_t kVersionsPerCache = 512;

/// These hold many JSON files, and none is a composition that someone wrote.
bool isInBuildFolder(std::string_view path) {
    constexpr std::array<std::string_view, 3> kFolders{"/node_modules/", "/obj/", "/bin/"};
    return std::any_of(kFolders.begin(), kFolders.end(),
                       [&](std::string_view folder) { return path.find(folder) != std::string_view::npos; });
}

}  // namespace

SourceVersions::SourceVersions(SourceOptions options)
    : options_{.layout = options.layout, .threads = 1}, store_(std::make_shared<CompileCache>(options_)) {
    settings_.searchPaths = std::move(options.searchFolders);
    settings_.includeFolders = std::move(options.includeFolders);
    settings_.disk = std::make_shared<DiskView>(nullptr, AllowedRoots(options_.confinedTo));
}

void SourceVersions::startVersion() {
    current_ = nullptr;
    ownSnapshots_.clear();
    if (++number_ % kVersionsPerCache == 0) store_ = std::make_shared<CompileCache>(options_);
}

void SourceVersions::setText(const std::string& path, std::string_view text) {
    texts_[path] = std::make_shared<File>(path, text);
    startVersion();
}

void SourceVersions::close(const std::string& path) {
    texts_.erase(path);
    startVersion();
}

bool SourceVersions::refresh(const std::string& path) {
    std::vector<std::string> removed;
    std::shared_ptr<DiskView> next = settings_.disk->refreshed(path, removed);
    // The view lists only source files, so it does not notice a new file of another kind.
    listed_.reset();
    if (!next) return false;
    settings_.disk = std::move(next);
    firstFolders_.clear();
    startVersion();
    return true;
}

const SnapshotPtr& SourceVersions::current() {
    if (current_) return current_;
    SourceSettings settings = settings_;
    for (const auto& [path, file] : texts_) {
        const bool keepsOrder = path != searchedFirst_ && (path.starts_with('<') || settings.disk->open(path));
        (keepsOrder ? settings.unsavedFiles : settings.memoryFiles)[path] = file;
    }
    current_ = std::make_shared<const SourceSnapshot>(store_, std::move(settings), number_);
    return current_;
}

/// Whether the search folders lead to each of the folder's shaders anyway.
bool SourceVersions::isSearchedFirst(const std::string& folder) {
    const auto [known, isNew] = firstFolders_.try_emplace(folder);
    if (!isNew) return known->second;
    const auto isFirstHit = [&](const auto& shader) {
        for (const std::string& searched : settings_.searchPaths) {
            const auto& files = settings_.disk->index(searched, true).shaderFiles;
            if (const auto hit = files.find(shader.first); hit != files.end()) return *hit->second == *shader.second;
        }
        return false;
    };
    const auto& shaders = settings_.disk->index(folder, false).shaderFiles;
    return known->second = std::all_of(shaders.begin(), shaders.end(), isFirstHit);
}

const SnapshotPtr& SourceVersions::forFile(const std::string& path) {
    if (!isSourcePath(path) || path.starts_with('<') || isSearchedFirst(std::string(folderOf(path)))) return current();
    SnapshotPtr& own = ownSnapshots_[path];
    if (own) return own;
    SourceSettings settings = current()->sources().settings();
    settings.give(path);
    return own = current()->withSettings(std::move(settings));
}

std::vector<std::string> SourceVersions::paths() {
    if (!listed_) {
        std::set<std::string> found;
        for (const std::string& folder : settings_.searchPaths) {
            for (const std::string& path : listFolder(folder, true).files) {
                const bool isJson = hasExtension(path, ".json") && !isInBuildFolder(path.substr(folder.size()));
                if (isJson || isSourcePath(path) || isHlslPath(path)) found.insert(path);
            }
        }
        listed_.emplace(found.begin(), found.end());
    }
    std::vector<std::string> all = *listed_;
    for (const auto& [path, file] : texts_) {
        if (!std::binary_search(listed_->begin(), listed_->end(), path)) all.push_back(path);
    }
    return all;
}

}  // namespace spvmix::frontend::editor
