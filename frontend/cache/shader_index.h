// Finds shaders in one snapshot of the sources under one set of macros, and parses only what was never parsed before.
#pragma once

#include "frontend/cache/compile_cache.h"
#include "frontend/cache/sources.h"

namespace spvmix::frontend {

/// Where a shader is declared.
struct ShaderSite {
    const File* file = nullptr;
    const FileSummary* outline = nullptr;
    const ShaderOutline* shader = nullptr;
};

/// The macros of a node: sorted by name, each name once.
struct MacroList {
    std::vector<Macro> macros;
    ir::Hash hash = 0;

    /// Sorts the macros. Of two with one name, the later wins.
    explicit MacroList(std::vector<Macro> given = {});
    bool has(std::string_view name) const;
};

/// Maps the names of shaders to their declarations. Results live as long as the index does. Any number of threads may
/// use it.
class ShaderIndex {
public:
    ShaderIndex(CompileCache& store, const Sources& sources, uint64_t version, MacroList macros);

    const Sources& sources() const { return sources_; }
    /// The caller's macros, without the predefined ones.
    const MacroList& givenMacros() const { return given_; }

    CacheUser cacheUser() const { return {given_.hash, version_, store_.variants.period()}; }

    const FileSummary& outlineOf(const File& file);
    /// Returns a file's summary if it is in memory, or null if it would take parsing or the disk cache.
    const FileSummary* outlineAtHand(const File& file);
    /// Parses a file, or reuses its parse. Returns null if the file could not be read.
    const std::shared_ptr<const Parse>& parseOf(const File& file);
    std::shared_ptr<const Parse> parseSubstituted(const ShaderSite& site, std::span<const Substitution> substitutions);
    /// The file must have been read.
    Result<std::string> preprocess(const File& file);

    /// Whether a shader of that name can be found. The shaders in the file of `asker`, which may be null, come first.
    bool exists(std::string_view shader, const ShaderSite* asker) const;
    /// Finds a shader's declaration. After an error the result's `shader` is null; an unknown name is an error without
    /// a file.
    ShaderSite locate(std::string_view shader, const ShaderSite* asker, Diagnostics& errors);

private:
    ir::Hash tagOf(const File& file, const MacroUse& use) const;
    bool isCurrent(const FileSummary& outline, const File& file) const;
    const FileSummary& remember(const File& file, const std::shared_ptr<const FileSummary>& outline);
    std::shared_ptr<const FileSummary> makeOutline(const File& file);
    std::shared_ptr<const Parse> runParser(const File& file, ParseOptions options, std::vector<Inclusion>& inclusions);
    ShaderSite locateByScan(std::string_view shader, const File* namesake, Diagnostics& errors);

    CompileCache& store_;
    const Sources& sources_;
    uint64_t version_;
    MacroList given_;
    std::vector<Macro> macros_;  // The predefined ones, then those given.
    bool isLikeDxc_;
    std::mutex mutex_;
    std::unordered_map<const File*, std::shared_ptr<const FileSummary>> outlines_;
};

}  // namespace spvmix::frontend
