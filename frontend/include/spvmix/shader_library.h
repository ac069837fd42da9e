// The compiler: sources in, compiled mixins out.
#pragma once

#include <spvmix/composition.h>
#include <spvmix/diagnostic.h>
#include <spvmix/effect_parameters.h>
#include <spvmix/fragment_source.h>
#include <spvmix/reflection.h>
#include <spvmix/render_state.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace spvmix {

class LibrarySnapshot;
class TimeTrace;
// See surface.h and surface_builder.h.
class TemplateLinker;
class TemplateProvider;
struct Block;
struct BlockDescription;
struct ShaderDescription;
struct Surface;
struct Template;
struct TemplateDescription;

/// Gives the bytes of one of the host's files: "NAME.sdsl" for a shader, "NAME.sdfx" for an effect, or an include's
/// path. No value means that there is no such file, unless there are errors too. Several threads may call it at once.
/// It must not call the library.
using SourceReader = std::function<Result<std::string>(const std::string& fileName)>;

/// Options that hold for the life of a library.
struct LibraryOptions {
    /// Searched in order, each with its subfolders. The first hit wins.
    std::vector<std::filesystem::path> searchPaths;
    /// Puts source text and line numbers into modules, for graphics debuggers.
    bool debugInfo = false;
    /// How constant buffers are packed. It is part of each compiled mixin, and a link cannot mix layouts.
    BufferLayout layout = BufferLayout::Direct3D;
    /// If not empty, compiled mixins are kept in this folder, which several processes may share.
    std::filesystem::path cacheFolder;
    /// The entries used longest ago are deleted when the folder outgrows this.
    uint64_t cacheLimitBytes = uint64_t{256} << 20;
    /// How many threads compile the mixins of one composition, the caller included. 0 means one for each core.
    uint32_t threads = 0;
    /// If set, receives the time of each phase. It must outlive the library.
    TimeTrace* trace = nullptr;
    /// If not empty, no source outside these folders is read: not by a path, an `#include` or a link.
    std::vector<std::filesystem::path> confinedTo;
    /// Searched for includes only, in order, before `searchPaths` and without their subfolders. They are never listed.
    std::vector<std::filesystem::path> includeFolders;
    /// If set, it is asked for each file before the folders are searched, and then again only by a refresh.
    SourceReader readSource;
};

/// Options that decide which composition an input stands for.
struct LoadOptions {
    /// What effects read.
    EffectParameters parameters;
    /// Files are read with these, and they override the macros of the root.
    std::vector<Composition::Macro> macros;
    /// Which pass of a surface: `Name` or `Template.Name`. Empty means the first.
    std::string pass;
};

/// Counts of work done, and of what is held.
struct LibraryStatistics {
    size_t parses = 0;         ///< So far.
    size_t compiles = 0;       ///< So far.
    size_t cacheHits = 0;      ///< Mixins taken from the cache folder instead, so far.
    size_t liveParses = 0;     ///< In memory now.
    size_t liveFragments = 0;  ///< In memory now.
};

/// Finds shaders by name, and compiles each once. Every member may be called from any thread at any time.
/// A file on disk is read once; `refresh` and `invalidate` tell the library to look again. A compiled
/// mixin is freed when an edit replaces it, or when no link has used it through 256 rounds of edits or while some
/// hundreds of new variants were compiled. Memory therefore stays flat, however many macros and arguments are tried.
class ShaderLibrary final : public FragmentSource {
public:
    /// Reads nothing until it is asked for a shader.
    explicit ShaderLibrary(const LibraryOptions& options = {});
    ~ShaderLibrary() override;

    /// A library that starts as this one is now, and shares what is compiled. Afterwards neither sees the other's
    /// loads, edits or refreshes, but files first read by the fork count among this one's too. It is cheap.
    std::unique_ptr<ShaderLibrary> fork() const;

    /// Adds or replaces a file held in memory, such as "Sun.sdsl". It is searched before the folders.
    void setSource(const std::string& fileName, std::string_view bytes);
    /// Forgets a file that `setSource` added.
    void removeSource(const std::string& fileName);

    /// Lists the folders and reads the files in use again. Says whether a link or a load could now end differently.
    bool refresh();
    /// Refreshes more quickly than `refresh`, when only the file or folder at `path` was changed, made or deleted.
    bool invalidate(const std::filesystem::path& path);
    /// Every folder in which a change can matter, subfolders included. It can grow with each load, link and refresh.
    std::vector<std::filesystem::path> foldersToWatch() const;
    /// Those folders as they were named, and the files that are links. Replacing a folder or link on the way to one is
    /// a change too.
    std::vector<std::filesystem::path> pathsToWatch() const;
    /// Every file read from disk and still in use: sources, includes and compositions, faulty ones too.
    std::vector<std::filesystem::path> filesRead() const;
    /// A hash of a file's text as the library has it, to compare with a `UsedSource`. 0 if there is no such file.
    uint64_t hashOf(const std::string& file) const;

    /// If `input` is a source file, searches it first from now on, and its folder next. Returns the sources as they
    /// then are; see library_snapshot.h.
    LibrarySnapshot searchFirst(const std::string& input);
    /// The composition that `input` stands for: a shader, effect or surface name, a source file, or a composition file.
    /// From then on a source file is searched first, and its folder next.
    Result<Composition> load(const std::string& input, const LoadOptions& options = {});
    /// `composition`, with each effect that it names replaced by what the effect mixes in.
    Result<Composition> expandEffects(const Composition& composition, const LoadOptions& options = {}) const;

    /// The passes, properties and keywords of a surface, given by its name or its file. It compiles the blocks.
    Result<ShaderDescription> describe(const std::string& surface, const LoadOptions& options = {});
    /// A template's settings, and its passes and points under the `settings` given.
    Result<TemplateDescription> describeTemplate(const std::string& name, const std::vector<NamedText>& settings = {},
                                                 const std::vector<Composition::Macro>& macros = {}) const;
    /// A block's fields, properties and keywords.
    Result<BlockDescription> describeBlock(const std::string& name,
                                           const std::vector<Composition::Macro>& macros = {}) const;
    /// Lists the name of every block in the sources, with its namespace, sorted.
    std::vector<std::string> blockNames() const;

    /// Adds a block, template or surface, or replaces the one of its name. This is an edit, like `setSource`.
    void add(const std::shared_ptr<const Block>& block);
    void add(const std::shared_ptr<const Template>& fixedTemplate);
    void add(const std::shared_ptr<const Surface>& surface);
    /// `use name(...)` then asks `provider`, not a template in source. Null undoes that.
    void setProvider(const std::string& name, std::shared_ptr<const TemplateProvider> provider);
    /// `linker` then links the passes of the template, which is named with its namespace. Null undoes that.
    void setLinker(const std::string& templateName, std::shared_ptr<const TemplateLinker> linker);

    /// Compiles everything in a source file without linking, generic shaders with stand-in arguments. The file is
    /// searched first, and its folder next, for this call only.
    Diagnostics check(const std::filesystem::path& file, const std::vector<Composition::Macro>& macros = {}) const;
    /// The fragment of one mixin, as a SPIR-V module with imports and exports.
    Result<std::vector<uint32_t>> compile(const Composition::Mixin& mixin,
                                          const std::vector<Composition::Macro>& macros = {}) const;
    /// The text of a source file with its includes and macros expanded.
    Result<std::string> preprocess(const std::filesystem::path& file,
                                   const std::vector<Composition::Macro>& macros = {}) const;
    /// The three-address code of one mixin, as text.
    Result<std::string> dumpCode(const Composition::Mixin& mixin,
                                 const std::vector<Composition::Macro>& macros = {}) const;

    /// The counts as they are now.
    LibraryStatistics statistics() const;

    /// For spvmix's own use.
    std::shared_ptr<const ir::FragmentSnapshot> snapshot() const override;

private:
    friend class LibrarySnapshot;
    class State;
    explicit ShaderLibrary(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace spvmix
