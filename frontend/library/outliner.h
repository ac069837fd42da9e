// Finds shaders in one version of the sources under one set of macros, and parses only what was never parsed before.
#pragma once

#include "frontend/library/sources.h"
#include "frontend/library/store.h"

namespace spvmix::frontend {

/// Where a shader is declared.
struct ShaderSite {
    const File* file = nullptr;
    const Outline* outline = nullptr;
    const ShaderOutline* shader = nullptr;
};

/// The macros of a node: sorted by name, each name once.
struct MacroList {
    std::vector<Macro> macros;
    ir::Hash hash = 0;

    /// Of two with one name the later wins.
    explicit MacroList(std::vector<Macro> given = {});
    bool has(std::string_view name) const;
};

/// What it returns lives as long as it does. Any number of threads may use it.
class Outliner {
public:
    Outliner(Store& store, const Sources& sources, uint64_t version, MacroList macros);

    const Sources& sources() const { return sources_; }
    /// Without the predefined ones.
    const MacroList& givenMacros() const { return given_; }

    const Outline& outlineOf(const File& file);
    /// Null if it would take parsing or the disk cache.
    const Outline* outlineAtHand(const File& file);
    /// Null if the file could not be read.
    const std::shared_ptr<const Parse>& parseOf(const File& file);
    std::shared_ptr<const Parse> parseSubstituted(const ShaderSite& site, std::span<const Substitution> substitutions);

    /// The shaders in the file of `asker`, which may be null, come first.
    bool exists(std::string_view shader, const ShaderSite* asker) const;
    /// Its `shader` is null after an error. That the name is unknown is an error without a file.
    ShaderSite locate(std::string_view shader, const ShaderSite* asker, Diagnostics& errors);

private:
    bool isCurrent(const Outline& outline, const File& file) const;
    const Outline& remember(const File& file, const std::shared_ptr<const Outline>& outline);
    std::shared_ptr<const Outline> makeOutline(const File& file);
    std::shared_ptr<const Parse> runParser(const File& file, ParseOptions options, std::vector<Inclusion>& inclusions);
    ShaderSite locateByScan(std::string_view shader, const File* namesake, Diagnostics& errors);

    Store& store_;
    const Sources& sources_;
    uint64_t version_;
    MacroList given_;
    std::vector<Macro> macros_;  // The predefined ones, then those given.
    std::mutex mutex_;
    std::unordered_map<const File*, std::shared_ptr<const Outline>> outlines_;
};

}  // namespace spvmix::frontend
