#include "tools/lsp/workspace.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/os/files.h"

namespace spvmix::tools::lsp {

bool isInFolders(const std::string& path, std::span<const std::string> folders) {
    return std::any_of(folders.begin(), folders.end(),
                       [&](const std::string& folder) { return path.starts_with(joinPath(folder, "")); });
}

bool isProjectPath(const std::string& path) {
    return fileNameOf(path) == kProjectFileName || fileNameOf(path) == "project.assets.json" ||
           hasExtension(path, ".csproj");
}

void Workspace::setFolders(std::vector<std::string> folders) {
    folders_ = std::move(folders);
    reload();
}

void Workspace::reload() {
    projects_.clear();
    projectFiles_.clear();
    hasListedProjects_ = false;
}

bool Workspace::refresh(const std::string& path) {
    bool hasChanged = false;
    for (auto& [file, project] : projects_) {
        if (!project.sources->refresh(path)) continue;
        project.material = nullptr;
        hasChanged = true;
    }
    return hasChanged;
}

std::string Workspace::open(const std::string& uri, std::string_view language, Json version, std::string text) {
    std::string path = pathOf(uri);
    if (path.empty()) {
        const std::string_view name = fileNameOf(std::string_view(uri).substr(0, uri.find('?')));
        const std::string_view extension = language == "hlsl" || language == "sksl" ? language
                                           : language.starts_with("json")           ? "json"
                                                                                    : "sdsl";
        path = fmt::format("<unsaved {}>/{}.{}", ++untitledCount_, stemOf(name.substr(name.rfind(':') + 1)), extension);
    }
    documents_.insert_or_assign(path, Document{uri, std::move(version), {std::move(text), encoding_}});
    commit(path);
    return path;
}

void Workspace::commit(const std::string& path) {
    for (auto& [file, project] : projects_) {
        project.sources->setText(path, documents_.at(path).text.text());
        project.material = nullptr;
    }
}

void Workspace::close(const std::string& path) {
    documents_.erase(path);
    for (auto& [file, project] : projects_) {
        project.sources->close(path);
        project.material = nullptr;
    }
    refresh(path);
}

Document* Workspace::find(const std::string& path) {
    const auto found = documents_.find(path);
    return found == documents_.end() ? nullptr : &found->second;
}

std::string Workspace::pathOf(const std::string& uri) const {
    for (const auto& [path, document] : documents_) {
        if (document.uri == uri) return path;
    }
    const std::string path = pathOfUri(uri);
    return path.empty() ? path : storedSpelling(path);
}

std::string Workspace::uriOf(const std::string& path) const {
    const auto found = documents_.find(path);
    return found != documents_.end() ? found->second.uri : uriOfPath(path);
}

std::unique_ptr<editor::EditedSources> Workspace::makeSources(const OpenProject& project, BufferLayout layout) const {
    editor::SourceOptions options{.searchFolders = project.settings.searchFolders, .layout = layout};
    options.searchFolders.insert(options.searchFolders.end(), options_.searchFolders.begin(),
                                 options_.searchFolders.end());
    auto sources =
        std::make_unique<editor::EditedSources>(std::move(options), project.loadOptions.macros, interruption_);
    for (const auto& [path, document] : documents_) sources->setText(path, document.text.text());
    return sources;
}

OpenProject& Workspace::load(const std::string& file) {
    const auto [entry, isNew] = projects_.try_emplace(file);
    OpenProject& project = entry->second;
    if (!isNew) return project;
    project.file = file;
    Result<Project> read = file.empty() ? Result<Project>() : readProject(file);
    project.problems = std::move(read.diagnostics);
    if (read) {
        project.settings = std::move(*read);
    } else {
        const std::vector<std::string> own = file.empty() ? folders_ : std::vector{std::string(folderOf(file))};
        project.settings = {own, own.size()};
        for (const std::string& folder : own) {
            for (std::string& package : findPackageFolders(folder))
                project.settings.searchFolders.push_back(std::move(package));
        }
    }
    std::vector<Composition::Macro>& macros = project.loadOptions.macros = project.settings.hlsl.toMacros();
    macros.insert(macros.end(), project.settings.macros.begin(), project.settings.macros.end());
    macros.insert(macros.end(), options_.macros.begin(), options_.macros.end());
    project.sources = makeSources(project, project.settings.layout.value_or(BufferLayout::Direct3D));
    const auto picked = pickedMaterials_.find(file);
    project.materialPath = picked != pickedMaterials_.end() ? picked->second : project.settings.material;
    return project;
}

OpenProject& Workspace::projectOf(const std::string& path) {
    const auto projectFileFor = [&](const std::string& folder) -> const std::string& {
        const auto [known, isNew] = projectFiles_.try_emplace(folder);
        if (isNew) known->second = findProjectFile(folder);
        return known->second;
    };
    if (const std::string& file = projectFileFor(std::string(folderOf(path))); !file.empty()) return load(file);
    // A library outside a project's folder is read as that project reads it.
    for (const std::string& folder : folders_) {
        if (!projectFileFor(folder).empty()) load(projectFileFor(folder));
    }
    for (auto& [file, project] : projects_) {
        if (!file.empty() && isInFolders(path, project.settings.searchFolders)) return project;
    }
    return load({});
}

editor::EditedSources& Workspace::sourcesOf(OpenProject& project) {
    materialOf(project);
    return *project.sources;
}

std::vector<OpenProject*> Workspace::allProjects() {
    for (const std::string& folder : std::exchange(hasListedProjects_, true) ? std::vector<std::string>() : folders_) {
        projectOf(joinPath(folder, kProjectFileName));
        for (const std::string& path : listFolder(folder, true).files) {
            if (fileNameOf(path) == kProjectFileName) load(path);
        }
    }
    return openProjects();
}

std::vector<OpenProject*> Workspace::openProjects() {
    std::vector<OpenProject*> all;
    all.reserve(projects_.size());
    for (auto& [file, project] : projects_) all.push_back(&project);
    return all;
}

bool Workspace::isEditable(const std::string& path) {
    const Project& settings = projectOf(path).settings;
    const std::span<const std::string> searched = settings.searchFolders;
    if (isInFolders(path, searched.subspan(settings.ownFolderCount))) return false;
    if (isInFolders(path, folders_) || isInFolders(path, searched.first(settings.ownFolderCount))) return true;
    return !isInFolders(path, options_.searchFolders);
}

void Workspace::setMaterial(OpenProject& project, std::string path) {
    pickedMaterials_[project.file] = project.materialPath = std::move(path);
    project.material = nullptr;
    project.sources->setMacros(project.loadOptions.macros);
}

const Material* Workspace::materialOf(OpenProject& project) {
    if (project.material || project.materialPath.empty()) return project.material.get();
    project.material = std::make_unique<Material>(*project.sources, project.materialPath, project.loadOptions);
    // While it does not load, the last macros stay, so that regions do not flicker.
    if (const auto& macros = project.material->macros()) project.sources->setMacros(*macros);
    return project.material.get();
}

const DocumentText& Workspace::textOf(const std::string& path) {
    if (const Document* document = find(path)) return document->text;
    auto known = closedTexts_.find(path);
    if (known == closedTexts_.end()) {
        known = closedTexts_.try_emplace(path, std::string(projectOf(path).sources->textOf(path)), encoding_).first;
    }
    return known->second;
}

Json Workspace::rangeOf(const std::string& path, const SourceRange& range) {
    const DocumentText& text = textOf(path);
    const auto convert = [&](editor::Position position) {
        const ClientPosition converted = text.toClient(position);
        return Json{{"line", converted.line}, {"character", converted.character}};
    };
    const editor::Position start{range.line, range.column};
    return {{"start", convert(start)}, {"end", convert(std::max(start, {range.endLine, range.endColumn}))}};
}

Json Workspace::locationOf(const editor::Place& place) {
    if (place.file.empty() || (place.file.starts_with('<') && !find(place.file))) return nullptr;
    return {{"uri", uriOf(place.file)}, {"range", rangeOf(place.file, place.range())}};
}

}  // namespace spvmix::tools::lsp
