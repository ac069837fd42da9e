#include "frontend/cache/sources.h"

#include <algorithm>

#include "ir/fragment/plain_hlsl.h"
#include "support/ascii.h"
#include "support/suggest.h"

namespace spvmix::frontend {
namespace {

std::string withSlashes(std::string_view name) {
    std::string text(name);
    std::replace(text.begin(), text.end(), '\\', '/');
    return text;
}

}  // namespace

bool SourceSettings::give(const std::string& path) {
    if (!givenFiles.empty() && givenFiles.front() == path) return false;
    std::erase(givenFiles, path);
    givenFiles.insert(givenFiles.begin(), path);
    return true;
}

Sources::Sources(SourceSettings settings) : settings_(std::move(settings)) {
    const auto addDeclared = [&](const File& file) {
        nearFiles_.push_back(&file);
        for (const std::string_view name : file.names(NameKind::Shader)) nearShaders_.emplace(name, &file);
    };
    const auto addFileName = [&](const File& file) {
        if (hasExtension(file.path(), ".sdsl")) nearShaders_.emplace(stemOf(file.path()), &file);
    };
    for (const std::string& path : settings_.givenFiles) {
        if (const File* file = open(path)) {
            addFileName(*file);
            addDeclared(*file);
        }
    }
    for (const auto& [path, file] : settings_.memoryFiles) addFileName(*file);
    for (const auto& [path, file] : settings_.memoryFiles) {
        if (isSourcePath(path)) addDeclared(*file);
    }
}

const File* Sources::open(const std::string& path) const {
    if (path.starts_with(kBuiltInFolder)) return builtInFile(stemOf(path));
    for (const auto* held : {&settings_.memoryFiles, &settings_.unsavedFiles}) {
        if (const auto found = held->find(path); found != held->end()) return found->second.get();
    }
    const File* hosted = settings_.disk->openFromHost(path);
    return hosted ? hosted : settings_.disk->open(path);
}

const File* Sources::hostFile(std::string_view name, std::string_view extension) const {
    if (!settings_.disk->hasHost()) return nullptr;
    const std::string fileName = std::string(name).append(extension);
    return settings_.memoryFiles.contains(fileName) ? nullptr : settings_.disk->openFromHost(fileName);
}

void Sources::note(Search::Kind kind, std::string_view name, std::string_view includer) const {
    if (settings_.log) settings_.log->push_back({kind, std::string(name), std::string(includer)});
}

const File* Sources::openFrom(std::string_view folder, std::string_view name, bool ignoresCase) const {
    const std::string joined = joinPath(folder, withSlashes(name));
    const std::string normal = normalPath(joined);
    if (ignoresCase) {
        const File* file = settings_.disk->openIgnoringCase(normal);
        return file ? open(file->path()) : nullptr;
    }
    if (kIsWindows) {
        // Any case opens the file, but `#pragma once` and debug information need one spelling.
        const File* file = open(normal);
        const File* stored = file && !settings_.memoryFiles.contains(normal) ? openFrom(folder, name, true) : nullptr;
        return stored ? stored : file;
    }
    if (("/" + joined + "/").find("/../") == std::string::npos) return open(normal);

    // After a symbolic link, `..` leads to the parent of the link's target.
    const std::string parent(folderOf(joined));
    const bool isDiverted = isFolder(parent) && !isSameFile(parent, joinPath(".", folderOf(normal)));
    const File* file = isDiverted ? open(joinPath(realPath(parent), fileNameOf(joined))) : nullptr;
    return file ? file : open(normal);
}

const File* Sources::findBeside(std::string_view name, std::string_view includer) const {
    return openFrom(folderOf(includer), name, false);
}

const File* Sources::findInclude(std::string_view name, std::string_view includer) const {
    note(Search::Kind::Include, name, includer);
    if (const File* beside = findBeside(name, includer)) return beside;
    const auto inMemory = settings_.memoryFiles.find(normalPath(withSlashes(name)));
    if (inMemory != settings_.memoryFiles.end()) return inMemory->second.get();
    if (const File* hosted = hostFile(withSlashes(name), "")) return hosted;
    // Sources that were written on Windows often spell a name in another case than its file has.
    for (const bool ignoresCase : {false, true}) {
        if (const File* beside = ignoresCase ? openFrom(folderOf(includer), name, true) : nullptr) return beside;
        for (const std::string& folder : settings_.includeFolders) {
            if (const File* file = openFrom(folder, name, ignoresCase)) return file;
        }
        for (const FolderIndex* index : folders()) {
            for (const std::string& folder : index->listing.folders) {
                if (const File* file = openFrom(folder, name, ignoresCase)) return file;
            }
        }
    }
    return nullptr;
}

const File* Sources::likelyFile(std::string_view shader) const {
    note(Search::Kind::File, shader);
    if (ir::isFileName(shader)) return open(std::string(shader));
    if (const File* builtIn = builtInFile(shader)) return builtIn;
    if (const auto near = nearShaders_.find(shader); near != nearShaders_.end()) return near->second;
    if (const File* hosted = hostFile(shader, ".sdsl")) return hosted;
    const std::string* path = pathOnDisk(shader);
    return path ? open(*path) : nullptr;
}

bool Sources::hasLikelyFile(std::string_view shader) const {
    note(Search::Kind::HasFile, shader);
    if (ir::isFileName(shader)) return open(std::string(shader)) != nullptr;
    return builtInFile(shader) != nullptr || nearShaders_.contains(shader) || hostFile(shader, ".sdsl") != nullptr ||
           pathOnDisk(shader) != nullptr;
}

const std::string* Sources::pathOnDisk(std::string_view shader) const {
    for (const FolderIndex* index : folders()) {
        if (const auto found = index->shaderFiles.find(shader); found != index->shaderFiles.end()) return found->second;
    }
    return nullptr;
}

std::vector<const File*> Sources::filesDeclaring(NameKind kind, std::string_view name) const {
    constexpr std::array kSearches{Search::Kind::Shaders, Search::Kind::Effects,   Search::Kind::Params,
                                   Search::Kind::Blocks,  Search::Kind::Templates, Search::Kind::Surfaces};
    note(kSearches[static_cast<size_t>(kind)], name);
    std::vector<const File*> files;
    for (const File* file : nearFiles_) {
        if (file->mayDeclare(kind, name) && (files.empty() || files.back() != file)) files.push_back(file);
    }
    std::map<size_t, const File*> further;
    for (const size_t position : catalog().declarersOf(kind, name)) {
        const File* file = catalog().files()[position];
        if (!settings_.unsavedFiles.contains(file->path())) further[position] = file;
    }
    for (const auto& [path, file] : settings_.unsavedFiles) {
        if (!file->mayDeclare(kind, name)) continue;
        if (const std::optional<size_t> position = catalog().positionOf(path)) further[*position] = file.get();
    }
    // The host's files cannot be listed, so only those that have the name are looked at. They hide those in folders.
    for (const std::string_view extension : {".sdsl", ".sdfx"}) {
        const File* hosted = hostFile(name, extension);
        if (!hosted || !hosted->mayDeclare(kind, name) || std::count(files.begin(), files.end(), hosted) > 0) continue;
        files.push_back(hosted);
        std::erase_if(further, [&](const auto& other) { return fileNameOf(other.second->path()) == hosted->path(); });
    }
    for (const auto& [position, file] : further) files.push_back(file);
    return files;
}

std::vector<std::string_view> Sources::namesStartingWith(NameKind kind, std::string_view start, size_t limit) const {
    std::vector<std::string_view> names = catalog().namesStartingWith(kind, start, limit);
    for (const auto* held : {&settings_.memoryFiles, &settings_.unsavedFiles}) {
        for (const auto& [path, file] : *held) {
            if (!isSourcePath(path)) continue;
            for (const std::string_view name : file->names(kind)) {
                if (lowerCase(name).starts_with(lowerCase(start))) names.push_back(name);
            }
        }
    }
    return names;
}

std::string Sources::suggest(std::string_view name) const {
    const std::string onDisk = catalog().closestTo(name);
    std::vector<std::string_view> names;
    if (!onDisk.empty()) names.push_back(onDisk);
    for (const File* file : nearFiles_) collectInputNames(*file, names);
    return ir::closestName(name, names);
}

const NameCatalog& Sources::catalog() const {
    std::call_once(catalogRead_, [this] {
        std::set<std::string> hidden;
        for (const File* file : nearFiles_) hidden.emplace(fileNameOf(file->path()));
        catalog_ = settings_.disk->catalog(folders(), std::move(hidden));
    });
    return *catalog_;
}

const std::vector<const FolderIndex*>& Sources::folders() const {
    std::call_once(foldersListed_, [this] {
        const auto add = [&](const std::string& folder, bool withSubfolders) {
            const FolderIndex* index = &settings_.disk->index(folder, withSubfolders);
            if (std::find(folders_.begin(), folders_.end(), index) == folders_.end()) folders_.push_back(index);
        };
        for (const std::string& path : settings_.givenFiles) {
            if (!settings_.memoryFiles.contains(path)) add(std::string(folderOf(path)), false);
        }
        for (const std::string& folder : settings_.searchPaths) add(folder, true);
    });
    return folders_;
}

const std::vector<const File*>& Sources::allFiles() const {
    std::call_once(allFilesRead_, [this] {
        allFiles_ = nearFiles_;
        for (const File* file : catalog().files()) {
            const auto unsaved = settings_.unsavedFiles.find(file->path());
            allFiles_.push_back(unsaved == settings_.unsavedFiles.end() ? file : unsaved->second.get());
        }
    });
    return allFiles_;
}

}  // namespace spvmix::frontend
