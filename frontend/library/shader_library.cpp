// The public library: a series of immutable versions of the sources, over one store of what has been compiled.
#include <spvmix/library_snapshot.h>
#include <spvmix/shader_library.h>
#include <spvmix/surface_builder.h>

#include <set>

#include "frontend/cache/source_snapshot.h"
#include "frontend/library/loader.h"
#include "frontend/source/hlsl_settings.h"
#include "frontend/surfaces/generator.h"
#include "ir/storage/fragment_file/fragment_file.h"
#include "support/errors.h"

namespace spvmix {

using namespace frontend;
namespace fs = std::filesystem;

namespace {

/// What no link has used for this many versions is freed: arguments and macro values that were tried and left.
constexpr uint64_t kVersionsKept = 256;
constexpr uint64_t kVersionsBetweenSweeps = 16;

std::string spellingOf(const fs::path& path) {
    return storedSpelling(pathText(path));
}

bool declaresOnlyItsNamesake(const File& file) {
    for (const NameKind kind :
         {NameKind::Effect, NameKind::Params, NameKind::Block, NameKind::Template, NameKind::Surface}) {
        if (!file.names(kind).empty()) return false;
    }
    const std::vector<std::string_view>& shaders = file.names(NameKind::Shader);
    return shaders.size() == 1 && shaders[0] == stemOf(file.path());
}

/// Instantiates a mixin and finds its bases. Returns null after errors.
ShaderInstantiation* summarised(CompileSession& scope, const Composition::Mixin& mixin, Diagnostics& errors) {
    ShaderInstantiation* instance = scope.instantiate(mixin.name, mixin.arguments, nullptr, errors);
    if (instance && scope.summarise(*instance)) return instance;
    if (instance) scope.reportFaults(*instance, errors);
    for (Diagnostic& error : errors) {
        if (error.location.file.empty() && mixin.origin) error.location = *mixin.origin;
    }
    return nullptr;
}

}  // namespace

frontend::CompileCache::CompileCache(const LibraryOptions& options)
    : debugInfo(options.debugInfo),
      layout(options.layout),
      threads(options.threads),
      trace(options.trace),
      cache(options.cacheFolder.empty() ? nullptr : std::make_unique<DiskCache>(options)) {}

class ShaderLibrary::State {
public:
    explicit State(const LibraryOptions& options) : store(std::make_shared<CompileCache>(options)) {
        for (const fs::path& folder : options.searchPaths) settings_.searchPaths.push_back(spellingOf(folder));
        for (const fs::path& folder : options.includeFolders) settings_.includeFolders.push_back(spellingOf(folder));
        settings_.disk =
            std::make_shared<DiskView>(options.trace, AllowedRoots(options.confinedTo), options.readSource);
    }

    explicit State(const std::shared_ptr<const SourceSnapshot>& version, std::shared_ptr<CompileCache> shared)
        : store(std::move(shared)),
          settings_(version->sources().settings()),
          versionNumber_(version->number()),
          isFork_(true) {
        current_.store(version);
    }

    /// Returns the current snapshot. It is made when first asked for, so that a burst of edits makes one version.
    std::shared_ptr<const SourceSnapshot> version() {
        const auto isFresh = [&](const std::shared_ptr<const SourceSnapshot>& current) {
            return current && !store->variants.isSpent() && current->period() == store->variants.period();
        };
        if (std::shared_ptr<const SourceSnapshot> current = current_.load(); isFresh(current)) return current;
        const std::lock_guard lock(mutex_);
        if (store->variants.tryStartPeriod()) {
            const uint64_t ended = store->variants.period() - 1;
            store->forEachCache([&](auto& results) { results.dropUnusedSince(0, ended); });
        }
        if (std::shared_ptr<const SourceSnapshot> current = current_.load()) {
            if (current->period() == store->variants.period()) return current;
            current = current->renewed();
            current_.store(current);
            checked_ = {};
            return current;
        }
        // Forks do not age what they share.
        if (!isFork_ && ++versionNumber_ > kVersionsKept && versionNumber_ % kVersionsBetweenSweeps == 0) {
            store->forEachCache([&](auto& results) { results.dropUnusedSince(versionNumber_ - kVersionsKept); });
        }
        auto next = std::make_shared<const SourceSnapshot>(store, settings_, versionNumber_);
        current_.store(next);
        return next;
    }

    /// `change` says whether it changed the settings.
    template <class Change>
    bool edit(const Change& change) {
        const std::lock_guard lock(mutex_);
        if (!change(settings_)) return false;
        current_.store(nullptr);
        checked_ = {};
        return true;
    }

    bool refresh(std::string_view hint) {
        return edit([&](SourceSettings& settings) {
            std::vector<std::string> removed;
            std::shared_ptr<DiskView> next = settings.disk->refreshed(hint, removed);
            if (!next) return false;
            settings.disk = std::move(next);
            for (const std::string& path : removed) dropFile(path);
            return true;
        });
    }

    /// Searches a source file first from now on, and returns sources in which it is, whatever other threads load.
    LibrarySnapshot admit(const std::string& input) {
        const InputKind kind = classifyInput(input, version()->sources());
        if (kind == InputKind::SourceFile) edit([&](SourceSettings& settings) { return settings.give(input); });
        return LibrarySnapshot(version()).searchingFirst(input);
    }

    /// The current sources, with `path` searched first and its folder next. Files of one folder share the result if
    /// being first changes nothing for them, so that checking them all finds and declares each base once.
    std::shared_ptr<const SourceSnapshot> versionToCheck(const std::string& path) {
        const std::shared_ptr<const SourceSnapshot> current = version();
        const File* file = current->sources().open(path);
        const bool canShare = file && declaresOnlyItsNamesake(*file) &&
                              current->sources().settings().givenFiles.empty() &&
                              current->sources().settings().memoryFiles.empty();
        if (canShare) {
            const std::lock_guard lock(mutex_);
            if (checked_.base == current && checked_.folder == folderOf(path) &&
                checked_.version->sources().likelyFile(stemOf(path)) == file)
                return checked_.version;
        }
        SourceSettings settings = current->sources().settings();
        settings.give(path);
        auto made = std::make_shared<const SourceSnapshot>(store, std::move(settings), current->number());
        const std::lock_guard lock(mutex_);
        if (canShare) checked_ = {current, std::string(folderOf(path)), made};
        return made;
    }

    /// Adds or replaces one of the host's surfaces, providers or linkers. A null `part` removes the entry.
    template <class Part>
    void setHostPart(std::map<std::string, Part> surfaces::HostParts::*list, const std::string& name, Part part) {
        edit([&](SourceSettings& settings) {
            auto parts =
                std::make_shared<surfaces::HostParts>(settings.hostParts ? *settings.hostParts : surfaces::HostParts());
            ((*parts).*list).erase(name);
            if (part) ((*parts).*list).emplace(name, part);
            settings.hostParts = std::move(parts);
            return true;
        });
    }

    /// Calls `work` with a SurfaceResolver over the current sources.
    template <class T, class Work>
    Result<T> withResolver(const std::vector<Macro>& macros, const Work& work) {
        return guarded<T>([&] {
            const std::shared_ptr<const SourceSnapshot> current = version();
            surfaces::SurfaceResolver resolver(*current, current->scope(MacroList(macros)).shaderIndex());
            return work(resolver);
        });
    }

    void dropFile(const std::string& path) const {
        store->forEachCache([&](auto& results) { results.dropFile(path); });
    }

    const std::shared_ptr<CompileCache> store;

private:
    struct CheckedFolder {
        std::shared_ptr<const SourceSnapshot> base;
        std::string folder;
        std::shared_ptr<const SourceSnapshot> version;
    };

    CheckedFolder checked_;
    std::mutex mutex_;
    SourceSettings settings_;
    uint64_t versionNumber_ = 0;
    bool isFork_ = false;
    ir::PublishedPointer<SourceSnapshot> current_;
};

ShaderLibrary::ShaderLibrary(const LibraryOptions& options) : state_(std::make_unique<State>(options)) {}

ShaderLibrary::ShaderLibrary(std::unique_ptr<State> state) : state_(std::move(state)) {}

ShaderLibrary::~ShaderLibrary() = default;

std::unique_ptr<ShaderLibrary> ShaderLibrary::fork() const {
    return std::unique_ptr<ShaderLibrary>(new ShaderLibrary(std::make_unique<State>(state_->version(), state_->store)));
}

void ShaderLibrary::setSource(const std::string& name, std::string_view bytes) {
    const std::string fileName = storedSpelling(name);
    FilePtr file = std::make_shared<File>(fileName, bytes);
    state_->edit([&](SourceSettings& settings) {
        FilePtr& held = settings.memoryFiles[fileName];
        if (held && held->hash() == file->hash()) return false;
        held.swap(file);
        return true;
    });
}

void ShaderLibrary::removeSource(const std::string& name) {
    const std::string fileName = storedSpelling(name);
    state_->edit([&](SourceSettings& settings) {
        if (settings.memoryFiles.erase(fileName) == 0) return false;
        std::erase(settings.givenFiles, fileName);
        state_->dropFile(fileName);
        return true;
    });
}

bool ShaderLibrary::refresh() {
    return state_->refresh({});
}

bool ShaderLibrary::invalidate(const fs::path& path) {
    return state_->refresh(spellingOf(path));
}

std::vector<fs::path> ShaderLibrary::pathsToWatch() const {
    const std::shared_ptr<const SourceSnapshot> version = state_->version();
    DiskView& disk = *version->sources().settings().disk;
    for (const std::string& folder : version->sources().settings().searchPaths) disk.index(folder, true);

    std::vector<fs::path> paths = toPaths(disk.folders());
    for (const std::string& file : disk.files()) {
        if (std::error_code ignored; fs::is_symlink(toPath(file), ignored)) paths.push_back(toPath(file));
    }
    return paths;
}

std::vector<fs::path> ShaderLibrary::foldersToWatch() const {
    std::set<fs::path> folders;
    for (const fs::path& path : pathsToWatch()) {
        // What does not exist yet will appear in its nearest parent that does.
        std::string folder = realPath(pathText(path));
        while (!isFolder(folder) && folder != rootOf(folder)) folder.resize(folderOf(folder).size());
        if (!folder.empty()) folders.insert(toPath(folder));
    }
    return {folders.begin(), folders.end()};
}

std::vector<fs::path> ShaderLibrary::filesRead() const {
    return toPaths(state_->version()->sources().settings().disk->files());
}

uint64_t ShaderLibrary::hashOf(const std::string& file) const {
    const std::shared_ptr<const SourceSnapshot> version = state_->version();
    const File* found = version->sources().open(file);
    return found ? found->textHash() : 0;
}

LibrarySnapshot::LibrarySnapshot(const ShaderLibrary& library) : state_(library.state_->version()) {}

LibrarySnapshot ShaderLibrary::searchFirst(const std::string& input) {
    return state_->admit(spellInput(input));
}

Result<Composition> ShaderLibrary::load(const std::string& input, const LoadOptions& options) {
    return guarded<Composition>([&] {
        // As with dxc, the input's folder does not join the search paths.
        const bool isLikeDxc = hlsl::optionsFrom(options.macros).likeDxc;
        return (isLikeDxc ? LibrarySnapshot(*this) : searchFirst(input)).load(input, options);
    });
}

Result<Composition> ShaderLibrary::expandEffects(const Composition& composition, const LoadOptions& options) const {
    return guarded<Composition>([&] { return LibrarySnapshot(*this).expandEffects(composition, options); });
}

Result<ShaderDescription> ShaderLibrary::describe(const std::string& surface, const LoadOptions& options) {
    return guarded<ShaderDescription>([&] { return searchFirst(surface).describe(surface, options); });
}

Result<TemplateDescription> ShaderLibrary::describeTemplate(const std::string& name,
                                                            const std::vector<NamedText>& settings,
                                                            const std::vector<Macro>& macros) const {
    return state_->withResolver<TemplateDescription>(macros, [&](surfaces::SurfaceResolver& resolver) {
        return surfaces::describeTemplate(name, settings, resolver);
    });
}

Result<BlockDescription> ShaderLibrary::describeBlock(const std::string& name, const std::vector<Macro>& macros) const {
    return state_->withResolver<BlockDescription>(
        macros, [&](surfaces::SurfaceResolver& resolver) { return surfaces::describeBlock(name, resolver); });
}

std::vector<std::string> ShaderLibrary::blockNames() const {
    using Names = std::vector<std::string>;
    const auto list = [](surfaces::SurfaceResolver& resolver) {
        return Result<Names>{resolver.namesOf(NameKind::Block)};
    };
    return state_->withResolver<Names>({}, list).value.value_or(Names());
}

void ShaderLibrary::add(const std::shared_ptr<const Block>& block) {
    if (!block) return;
    state_->edit([&](SourceSettings& settings) {
        for (const NamedText& file : block->files)
            settings.memoryFiles[file.name] = std::make_shared<File>(file.name, file.value);
        return true;
    });
}

void ShaderLibrary::add(const std::shared_ptr<const Template>& fixedTemplate) {
    if (fixedTemplate) setProvider(fixedTemplate->name, surfaces::providerOf(fixedTemplate));
}

void ShaderLibrary::add(const std::shared_ptr<const Surface>& surface) {
    if (surface) state_->setHostPart(&surfaces::HostParts::surfaces, surface->name, surface);
}

void ShaderLibrary::setProvider(const std::string& name, std::shared_ptr<const TemplateProvider> provider) {
    state_->setHostPart(&surfaces::HostParts::providers, name, std::move(provider));
}

void ShaderLibrary::setLinker(const std::string& templateName, std::shared_ptr<const TemplateLinker> linker) {
    state_->setHostPart(&surfaces::HostParts::linkers, templateName, std::move(linker));
}

Diagnostics ShaderLibrary::check(const fs::path& path, const std::vector<Macro>& macros) const {
    const std::string file = spellingOf(path);
    Diagnostics diagnostics;
    guard(diagnostics, [&] { checkFile(*state_->versionToCheck(file), file, macros, diagnostics); });
    return diagnostics;
}

Result<std::vector<uint32_t>> ShaderLibrary::compile(const Composition::Mixin& mixin,
                                                     const std::vector<Macro>& macros) const {
    return guarded<std::vector<uint32_t>>([&]() -> Result<std::vector<uint32_t>> {
        const std::shared_ptr<const SourceSnapshot> version = state_->version();
        CompileSession& scope = version->scope(MacroList(macros));
        Diagnostics errors;
        ShaderInstantiation* instance = summarised(scope, mixin, errors);
        if (!instance) return {.diagnostics = std::move(errors)};
        scope.compile(*instance);
        const ir::Fragment* fragment = instance->resolved.fragment.get();
        if (!fragment) return {.diagnostics = instance->compileErrors};
        return {ir::writeFragment(*fragment), fragment->warnings};
    });
}

Result<std::string> ShaderLibrary::preprocess(const fs::path& path, const std::vector<Macro>& macros) const {
    const std::string file = spellingOf(path);
    return guarded<std::string>([&]() -> Result<std::string> {
        const std::shared_ptr<const SourceSnapshot> version = state_->version();
        const File* source = version->sources().open(file);
        if (!source) return {.diagnostics = {missingFile(file)}};
        if (!source->content()) return {.diagnostics = source->content().diagnostics};
        return version->scope(MacroList(macros)).shaderIndex().preprocess(*source);
    });
}

Result<std::string> ShaderLibrary::dumpCode(const Composition::Mixin& mixin, const std::vector<Macro>& macros) const {
    return guarded<std::string>([&]() -> Result<std::string> {
        const std::shared_ptr<const SourceSnapshot> version = state_->version();
        CompileSession& scope = version->scope(MacroList(macros));
        Diagnostics errors;
        ShaderInstantiation* instance = summarised(scope, mixin, errors);
        if (!instance) return {.diagnostics = std::move(errors)};
        return scope.dumpCode(*instance);
    });
}

LibraryStatistics ShaderLibrary::statistics() const {
    const CompileCache& store = *state_->store;
    return {.parses = store.parses,
            .compiles = store.compiles,
            .cacheHits = store.cacheHits,
            .liveParses = store.liveParses.count(),
            .liveFragments = store.liveFragments.count()};
}

std::shared_ptr<const ir::FragmentSnapshot> ShaderLibrary::snapshot() const {
    return state_->version();
}

}  // namespace spvmix
