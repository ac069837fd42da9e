#include "frontend/cache/disk_view.h"

#include <spvmix/time_trace.h>

#include <algorithm>
#include <unordered_set>

#include "support/ascii.h"

namespace spvmix::frontend {
namespace {

bool hasSameName(std::string_view first, std::string_view second) {
    return kIsWindows ? lowerCase(fileNameOf(first)) == lowerCase(fileNameOf(second))
                      : fileNameOf(first) == fileNameOf(second);
}

}  // namespace

const File* DiskView::open(const std::string& path) {
    const std::lock_guard lock(mutex_);
    auto found = files_.find(path);
    if (found == files_.end()) found = files_.emplace(path, read(path)).first;
    return found->second.get();
}

const File* DiskView::openFromHost(const std::string& name) {
    if (!hasHost()) return nullptr;
    const std::lock_guard lock(mutex_);
    auto found = hostFiles_.find(name);
    if (found == hostFiles_.end()) found = hostFiles_.emplace(name, askHost(name)).first;
    return found->second.get();
}

const File* DiskView::openIgnoringCase(const std::string& path) {
    std::unique_lock lock(mutex_);
    auto found = spellings_.find(path);
    if (found == spellings_.end()) found = spellings_.emplace(path, findIgnoringCase(path)).first;
    const std::string spelling = found->second;
    lock.unlock();
    return spelling.empty() ? nullptr : open(spelling);
}

const FolderIndex& DiskView::index(const std::string& folder, bool withSubfolders) {
    const std::lock_guard lock(mutex_);
    auto found = indices_.find({folder, withSubfolders});
    if (found == indices_.end()) {
        found = indices_.emplace(std::pair(folder, withSubfolders), list(folder, withSubfolders)).first;
    }
    return *found->second;
}

std::shared_ptr<const NameCatalog> DiskView::catalog(const std::vector<const FolderIndex*>& folders,
                                                     std::set<std::string> hidden) {
    constexpr size_t kMaxCatalogs = 8;
    auto key = std::pair(folders, std::move(hidden));
    const std::lock_guard lock(catalogsMutex_);
    if (const auto found = catalogs_.find(key); found != catalogs_.end()) return found->second;

    // A file hides those of its name further on, and so also itself when two folders overlap.
    std::unordered_set<std::string_view> fileNames(key.second.begin(), key.second.end());
    std::vector<const File*> files;
    for (const FolderIndex* folder : folders) {
        for (const std::string& path : folder->listing.files) {
            if (!fileNames.insert(fileNameOf(path)).second) continue;
            if (const File* file = open(path)) files.push_back(file);
        }
    }
    if (catalogs_.size() == kMaxCatalogs) catalogs_.clear();
    return catalogs_[std::move(key)] = std::make_shared<const NameCatalog>(std::move(files));
}

FilePtr DiskView::read(const std::string& path) const {
    const TimeTrace::Span span(trace_, "read", path);
    std::string bytes;
    const std::error_code error = allowedRoots_.read(path, kMaxFileBytes, bytes);
    if (error == std::errc::no_such_file_or_directory) return nullptr;
    return error ? std::make_shared<File>(path, error) : std::make_shared<File>(path, bytes);
}

FilePtr DiskView::askHost(const std::string& name) const {
    const TimeTrace::Span span(trace_, "read", name);
    Result<std::string> bytes = readFromHost_(name);
    if (bytes) return std::make_shared<File>(name, *bytes);
    return hasErrors(bytes.diagnostics) ? std::make_shared<File>(name, std::move(bytes.diagnostics)) : nullptr;
}

std::shared_ptr<const FolderIndex> DiskView::list(const std::string& folder, bool withSubfolders) const {
    const TimeTrace::Span span(trace_, "read", folder);
    auto index = std::make_shared<FolderIndex>();
    index->listing = allowedRoots_.list(folder, withSubfolders);
    std::erase_if(index->listing.files, [](const std::string& path) { return !isSourcePath(path); });
    index->shaderFiles.reserve(index->listing.files.size());
    for (const std::string& path : index->listing.files) {
        if (hasExtension(path, ".sdsl") || hasExtension(path, ".sksl")) index->shaderFiles.emplace(stemOf(path), &path);
    }
    return index;
}

std::shared_ptr<DiskView> DiskView::copy() const {
    auto view = std::make_shared<DiskView>(trace_, allowedRoots_, readFromHost_);
    const std::lock_guard lock(mutex_);
    view->files_ = files_;
    view->hostFiles_ = hostFiles_;
    view->spellings_ = spellings_;
    view->indices_ = indices_;
    return view;
}

std::shared_ptr<DiskView> DiskView::refreshed(std::string_view hint, std::vector<std::string>& removed) {
    std::shared_ptr<DiskView> next = copy();
    bool hasChanged = false;
    const auto replace = [&](const std::string& path, FilePtr& file, FilePtr now) {
        if ((now ? now->hash() : 0) == (file ? file->hash() : 0)) return;
        if (!now) removed.push_back(path);
        file = std::move(now);
        hasChanged = true;
    };
    const auto readAgain = [&](const std::string& path, FilePtr& file) { replace(path, file, read(path)); };

    // The hint may spell the path differently, so every file of its name is read.
    bool isPlainEdit = false;
    const std::string hinted(hint);
    if (const auto named = next->hostFiles_.find(hinted); named != next->hostFiles_.end()) {
        isPlainEdit = named->second != nullptr;
        replace(hinted, named->second, askHost(hinted));
    }
    for (auto& [path, file] : next->files_) {
        if (hint.empty() || !hasSameName(path, hint)) continue;
        isPlainEdit |= file && isSameFile(path, hinted);
        readAgain(path, file);
    }
    if (isPlainEdit && removed.empty()) return hasChanged ? next : nullptr;

    for (auto& [path, file] : next->files_) readAgain(path, file);
    for (auto& [name, file] : next->hostFiles_) replace(name, file, askHost(name));
    for (auto& [path, spelling] : next->spellings_) {
        std::string now = findIgnoringCase(path);
        hasChanged |= now != spelling;
        spelling = std::move(now);
    }
    for (auto& [key, index] : next->indices_) {
        std::shared_ptr<const FolderIndex> now = list(key.first, key.second);
        if (now->listing.files == index->listing.files && now->listing.folders == index->listing.folders) continue;
        index = std::move(now);
        hasChanged = true;
    }
    return hasChanged ? next : nullptr;
}

std::vector<std::string> DiskView::files() const {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> paths;
    for (const auto& [path, file] : files_) {
        if (file) paths.push_back(path);
    }
    std::sort(paths.begin(), paths.end());
    return paths;
}

std::vector<std::string> DiskView::folders() const {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> paths;
    for (const auto& [path, file] : files_) paths.emplace_back(folderOf(path));
    for (const auto& [key, index] : indices_) {
        paths.push_back(key.first);
        paths.insert(paths.end(), index->listing.folders.begin(), index->listing.folders.end());
    }
    std::sort(paths.begin(), paths.end());
    paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
    std::erase_if(paths, [&](const std::string& path) { return !allowedRoots_.contains(path); });
    return paths;
}

}  // namespace spvmix::frontend
