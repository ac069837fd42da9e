#include <fmt/core.h>
#include <spvmix/internal/batch_library.h>

#include <algorithm>
#include <utility>

#include "frontend/library/loader.h"
#include "support/errors.h"

namespace spvmix::frontend {

DiskSnapshot::DiskSnapshot(const LibraryOptions& options)
    : view_(std::make_shared<DiskView>(options.trace, AllowedRoots(options.confinedTo), options.readSource)) {}

Result<std::string_view> DiskSnapshot::read(const std::string& path) const {
    if (const File* file = view_->open(path)) {
        if (!file->content()) return {.diagnostics = file->content().diagnostics};
        return {(*file->content())->text};
    }
    Diagnostic error = missingFile(path);
    if (const File* other = view_->openIgnoringCase(path))
        error.notes.push_back({fmt::format("did you mean '{}'? Their case differs", other->path())});
    return {.diagnostics = {std::move(error)}};
}

size_t DiskSnapshot::countSurfaces(const std::string& path) const {
    const File* file = view_->open(path);
    return file ? file->names(NameKind::Surface).size() : 0;
}

std::vector<std::string> DiskSnapshot::files() const {
    return view_->files();
}

std::vector<std::string> DiskSnapshot::folders() const {
    return view_->folders();
}

uint64_t DiskSnapshot::hash() const {
    ir::Hash hash = 0;
    for (const std::string& path : view_->files()) hash = ir::combine(hash, view_->open(path)->hash());
    return hash;
}

bool DiskSnapshot::isOutOfDate() const {
    std::vector<std::string> removed;
    return view_->refreshed({}, removed) != nullptr;
}

InputSources::InputSources(LibrarySnapshot snapshot, std::string file, std::string name)
    : snapshot_(std::move(snapshot)), file_(std::move(file)), name_(std::move(name)) {}

Result<Composition> InputSources::load(const LoadOptions& options) const {
    if (!file_.empty()) return snapshot_.load(file_, options);
    return guarded<Composition>([&] { return loadInput(snapshot_.state(), name_, InputKind::Name, options); });
}

std::optional<Result<ShaderDescription>> InputSources::describeSurface(const std::vector<Macro>& macros) const {
    Loader loader(snapshot_.state(), macros);
    if (file_.empty()) return loader.describe(name_, InputKind::Name);
    return loader.describe(file_, classifyInput(file_, snapshot_.state().sources()));
}

std::vector<DeclaredSurface> InputSources::surfaces(const std::vector<Macro>& macros) const {
    std::vector<DeclaredSurface> declared;
    const File* file = snapshot_.state().sources().open(file_);
    if (!file) return declared;
    for (const surfaces::SourcePart& surface : Loader(snapshot_.state(), macros).surfacesIn(*file)) {
        declared.push_back({std::string(surface.part->name()), std::string(surface.part->fullName()),
                            *surface.originOf(*surface.part->node)});
    }
    return declared;
}

Result<std::vector<Composition::Mixin>> InputSources::mixinsIn(const std::string& path,
                                                               const std::vector<Macro>& macros) const {
    const File* file = snapshot_.state().sources().open(path);
    if (!file) return {.diagnostics = {missingFile(path)}};
    const FileSummary& outline = snapshot_.state().scope(MacroList(macros)).shaderIndex().outlineOf(*file);
    if (hasErrors(outline.diagnostics)) return {.diagnostics = outline.diagnostics};
    std::vector<Composition::Mixin> mixins;
    for (const ShaderOutline& shader : outline.shaders) {
        if (hasErrors(shader.errors)) return {.diagnostics = shader.errors};
        const bool isPartOfBlock = shader.name.find('@') != std::string::npos;
        const auto isBoundAtLink = [](const ir::GenericParameter& generic) { return generic.isBoundAtLink(); };
        if (isPartOfBlock || !std::all_of(shader.generics.begin(), shader.generics.end(), isBoundAtLink)) continue;
        Composition::Mixin& mixin = mixins.emplace_back(Composition::Mixin{shader.name});
        for (const ir::GenericParameter& generic : shader.generics) mixin.arguments.push_back(generic.name);
    }
    return {std::move(mixins)};
}

BatchLibrary::BatchLibrary(const LibraryOptions& options, DiskSnapshot disk, uint64_t inputsKept)
    : disk_(std::move(disk)), cache_(std::make_shared<CompileCache>(options)), inputsKept_(inputsKept) {}

InputSources BatchLibrary::open(BatchInput input, SearchLogging logging) {
    ++inputCount_;
    if (inputsKept_ != 0 && inputCount_ % inputsKept_ == 0)
        cache_->forEachCache([&](auto& results) { results.dropUnusedSince(inputCount_ - inputsKept_); });

    SourceSettings settings{.searchPaths = std::move(input.searchPaths), .disk = disk_.view_};
    if (!input.file.empty() && classifyInput(input.file, Sources(settings)) == InputKind::SourceFile)
        settings.give(input.file);
    if (logging == SearchLogging::On) settings.log = std::make_shared<SearchLog>();
    return {LibrarySnapshot(std::make_shared<const SourceSnapshot>(cache_, std::move(settings), inputCount_)),
            std::move(input.file), std::move(input.name)};
}

}  // namespace spvmix::frontend
