// Plans the storing of whole libraries. No file is parsed for it, so a build that is up to date stays quick.
#include <spvmix/source_paths.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "support/diagnostics.h"
#include "support/errors.h"
#include "support/os/files.h"
#include "tools/codes.h"
#include "tools/variants/plan.h"

namespace spvmix::tools {
namespace {

/// Mixins are found by name, as a link finds them, so that a pack never holds one that another hides. A library may
/// derive from the others, and one that is a search folder already keeps its place among those.
void searchLibrariesFirst(std::span<const BuildTarget> libraries, BuildTarget& subject) {
    std::vector<std::string> folders;
    for (const BuildTarget& library : libraries) {
        const std::string& folder = library.mixins->path;
        const auto isSame = [&](const std::string& other) { return isSameFile(folder, other); };
        if (!folder.empty() && std::none_of(subject.searchPaths.begin(), subject.searchPaths.end(), isSame))
            folders.push_back(folder);
    }
    subject.searchPaths.insert(subject.searchPaths.begin(), folders.begin(), folders.end());
}

bool isExcluded(std::string_view path, size_t rootLength, std::span<const std::string> excluded) {
    for (; path.size() > rootLength; path = folderOf(path)) {
        const auto isSame = [&](const std::string& other) { return isSameFile(std::string(path), other); };
        if (std::any_of(excluded.begin(), excluded.end(), isSame)) return true;
    }
    return false;
}

void addLibraryFiles(const BuildTarget& library, const AllowedRoots& roots, const frontend::DiskSnapshot& disk,
                     Plan& plan, Diagnostics& errors) {
    const std::string& folder = library.mixins->path;
    const FolderListing listing = roots.list(folder, true);
    plan.folders.insert(plan.folders.end(), listing.folders.begin(), listing.folders.end());
    if (std::none_of(listing.files.begin(), listing.files.end(), isSourcePath)) {
        const char* fault = isFolder(folder) ? "this library holds no source file" : "there is no such folder";
        errors.push_back(makeError(codes::kNothingToBuild, fault, library.place));
    }
    for (const std::string& path : listing.files) {
        if (!isSourcePath(path) || isExcluded(path, folder.size(), library.mixins->excluded)) continue;
        const Result<std::string_view> text = disk.read(path);
        appendNew(errors, text.diagnostics);
        if (!text) continue;
        BuildTarget& subject = plan.subjects.emplace_back(library);
        subject.name += ":" + path.substr(path.find_first_not_of('/', folder.size()));
        subject.place = {path};
        subject.mixins = {.path = path, .fileHash = ir::hashBytes(*text)};
    }
}

}  // namespace

void planLibraries(Plan& plan, const AllowedRoots& roots, const frontend::DiskSnapshot& disk, Diagnostics& errors) {
    const auto first = std::stable_partition(plan.subjects.begin(), plan.subjects.end(),
                                             [](const BuildTarget& subject) { return !subject.mixins; });
    std::vector<BuildTarget> libraries(std::make_move_iterator(first), std::make_move_iterator(plan.subjects.end()));
    plan.subjects.erase(first, plan.subjects.end());
    // Programs too, or their fragments could be others than the libraries' of the same names.
    for (BuildTarget& program : plan.subjects) searchLibrariesFirst(libraries, program);
    for (BuildTarget& library : libraries) {
        searchLibrariesFirst(libraries, library);
        const std::vector<Composition::Mixin> instantiations = std::exchange(library.mixins->instantiations, {});
        if (!library.mixins->path.empty()) addLibraryFiles(library, roots, disk, plan, errors);
        std::set<std::string> listed;
        for (const Composition::Mixin& mixin : instantiations) {
            if (!listed.insert(mixin.text()).second) continue;
            BuildTarget& subject = plan.subjects.emplace_back(library);
            subject.name += ":" + mixin.text();
            if (mixin.origin) subject.place = *mixin.origin;
            subject.mixins = {.instantiations = {mixin}};
        }
    }
}

}  // namespace spvmix::tools
