#include "tools/server/served_sources.h"

#include "tools/codes.h"
#include "tools/protocol/values.h"

namespace spvmix::tools {

ServedSources::ServedSources(const LibraryOptions& options)
    : searchFolders_(options.searchPaths), allowedRoots_(options.confinedTo), library_(options) {}

Result<std::string> ServedSources::locate(const std::string& path) const {
    for (const std::filesystem::path& folder : searchFolders_) {
        std::string candidate = joinPath(pathText(folder), path);
        if (allowedRoots_.contains(candidate) && isFile(candidate)) return {std::move(candidate)};
    }
    if (allowedRoots_.contains(path) && isFile(path)) return {path};
    // Missing: name it where it would be found. The answer must not depend on what exists outside.
    std::string first = joinPath(pathText(searchFolders_.front()), path);
    if (allowedRoots_.contains(first)) return {std::move(first)};
    return {.diagnostics = {
                makeError(codes::kOutsideSearchFolders, "this is outside the server's search folders", {path})}};
}

Result<Program> ServedSources::link(SnapshotLinker& linker, const LinkRequest& request,
                                    const Reflection* previous) const {
    std::string input = request.input;
    if (!input.empty()) {
        const Result<std::string> path = locate(input);
        const bool isPath = input.substr(0, input.find('<')).find_first_of(kFolderSeparators) != std::string::npos;
        if (!path && isPath) return {.diagnostics = path.diagnostics};
        // A name with a dot may be a file or an effect's child, and one without is never a file.
        if (path && (isPath || (input.find('.') != std::string::npos && isFile(*path)))) input = *path;
    }
    LinkOptions options = request.link;
    options.previous = previous;
    if (request.hostLayout) options.hostLayout = &*request.hostLayout;
    Result<Program> linked =
        linker.link(input, request.composition, request.load,
                    [&](const ShaderMixer& mixer, const Composition& root) { return mixer.link(root, options); });
    explainMissingIncludes(linked.diagnostics);
    return linked;
}

Result<Program> ServedSources::link(const LinkRequest& request) const {
    SnapshotLinker linker{LibrarySnapshot(library_)};
    return link(linker, request, nullptr);
}

Result<std::vector<uint32_t>> ServedSources::compile(const CompileRequest& request) const {
    Result<std::vector<uint32_t>> result;
    if (request.file.empty()) {
        result = library_.compile(Composition::Mixin::parse(request.shader), request.macros);
    } else {
        const Result<std::string> path = locate(request.file);
        result.diagnostics = path ? library_.check(toPath(*path), request.macros) : path.diagnostics;
        if (!hasErrors(result.diagnostics)) result.value.emplace();
    }
    explainMissingIncludes(result.diagnostics);
    return result;
}

void explainMissingIncludes(Diagnostics& diagnostics) {
    for (Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.code != "include-not-found") continue;
        diagnostic.notes.push_back({"the server reads only inside its search folders"});
    }
}

}  // namespace spvmix::tools
