// Finds the shaders of NuGet packages. Stride's packages keep theirs in a folder `stride`.
#include <spvmix/internal/project.h>
#include <spvmix/source_paths.h>
#include <uv.h>

#include <algorithm>
#include <array>

#include "support/ascii.h"
#include "support/os/files.h"
#include "support/text.h"
#include "tools/protocol/json.h"

namespace spvmix::tools {
namespace {

constexpr size_t kMaxPackageListBytes = size_t{64} << 20;
constexpr int kMaxProjectFolderDepth = 2;

using Folders = std::vector<std::string>;

std::string readText(const std::string& path) {
    std::string bytes;
    return readFile(path, kMaxPackageListBytes, bytes) ? "" : ir::decodeText(bytes).value_or(ir::DecodedText()).text;
}

std::string forwardSlashed(std::string path) {
    std::replace(path.begin(), path.end(), '\\', '/');
    return path;
}

bool addFolder(const std::string& path, Folders& found) {
    const std::string folder = storedSpelling(normalPath(path));
    if (!isFolder(folder)) return false;
    if (std::find(found.begin(), found.end(), folder) == found.end()) found.push_back(folder);
    return true;
}

/// A restore lists every package that the project needs, with its files. False if there has been none.
bool addRestored(const std::string& projectFolder, Folders& found) {
    JsonValue assets;
    if (ir::parseJson(readText(joinPath(projectFolder, "obj/project.assets.json")), kMaxJsonDepth, assets))
        return false;
    const JsonValue& caches = memberOf(assets, "packageFolders");
    for (const JsonValue& library : memberOf(assets, "libraries").items) {
        const std::span<const JsonValue> files = listOf(library, "files");
        const auto shader =
            std::find_if(files.begin(), files.end(), [](const JsonValue& file) { return isSourcePath(file.text); });
        if (shader == files.end()) continue;
        const size_t slash = shader->text.find('/');
        const std::string inCache =
            joinPath(textOf(library, "path"), shader->text.substr(0, slash == std::string::npos ? 0 : slash));
        for (size_t i = 0; i < caches.items.size(); i += 2) {
            if (addFolder(joinPath(forwardSlashed(caches.items[i].text), inCache), found)) break;
        }
    }
    return true;
}

std::string packageCache() {
    std::array<char, 4096> text{};
    size_t size = text.size();
    if (uv_os_getenv("NUGET_PACKAGES", text.data(), &size) == 0 && size > 0) return forwardSlashed(text.data());
    size = text.size();
    return uv_os_homedir(text.data(), &size) == 0 ? joinPath(forwardSlashed(text.data()), ".nuget/packages") : "";
}

std::string attributeOf(std::string_view element, const std::string& name) {
    const size_t start = element.find(name + "=\"");
    if (start == std::string_view::npos) return {};
    element.remove_prefix(start + name.size() + 2);
    return lowerCase(element.substr(0, element.find('"')));
}

/// Before a restore only the direct references are known. All of Stride's packages have one version, so a reference to
/// any of them stands for the rest.
void addReferenced(const std::string& projectFile, Folders& found) {
    const std::string text = readText(projectFile);
    const std::string cache = packageCache();
    for (size_t at = 0; !cache.empty() && (at = text.find("<PackageReference", at)) != std::string::npos;) {
        const size_t end = text.find('>', at);
        const std::string_view element = std::string_view(text).substr(at, end - at);
        at = end;
        const std::string name = attributeOf(element, "Include");
        const std::string version = attributeOf(element, "Version");
        if (name.empty() || version.empty()) continue;
        Folders packages{joinPath(cache, name)};
        if (name.starts_with("stride.")) {
            std::error_code error;
            for (std::filesystem::directory_iterator entry(toPath(cache), error), last; !error && entry != last;
                 entry.increment(error)) {
                if (pathText(entry->path().filename()).starts_with("stride."))
                    packages.push_back(pathText(entry->path()));
            }
            std::sort(packages.begin() + 1, packages.end());
        }
        for (const std::string& package : packages) addFolder(joinPath(joinPath(package, version), "stride"), found);
    }
}

void addProjectsIn(const std::string& folder, int depth, Folders& found) {
    std::vector<std::pair<std::string, bool>> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(toPath(folder), error), last; !error && entry != last;
         entry.increment(error)) {
        std::error_code ignored;
        entries.emplace_back(pathText(entry->path()), entry->is_directory(ignored));
    }
    std::sort(entries.begin(), entries.end());
    for (const auto& [path, isSubfolder] : entries) {
        if (!isSubfolder && hasExtension(path, ".csproj") && !addRestored(folder, found)) addReferenced(path, found);
        if (isSubfolder && depth < kMaxProjectFolderDepth && !fileNameOf(path).starts_with('.'))
            addProjectsIn(path, depth + 1, found);
    }
}

}  // namespace

std::vector<std::string> findPackageFolders(const std::string& folder) {
    Folders found;
    addProjectsIn(folder, 0, found);
    return found;
}

}  // namespace spvmix::tools
