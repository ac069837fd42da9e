// Turns an input (a name, a source file or a composition file) into a composition.
#pragma once

#include <spvmix/surface.h>

#include "frontend/effects/effects.h"
#include "frontend/library/version.h"
#include "frontend/templates/registry.h"

namespace spvmix::frontend {

enum class InputKind : uint8_t { Name, SourceFile, HlslFile, CompositionFile };

InputKind classifyInput(const std::string& input, const Sources& sources);

Diagnostic missingFile(const std::string& path);

class Loader final : public EffectCatalog {
public:
    Loader(const Version& version, const std::vector<Macro>& macros)
        : version_(version), outliner_(version.scope(MacroList(macros)).outliner()) {}

    /// `pass` picks one of a surface's.
    Result<Composition> load(const std::string& input, InputKind kind, const EffectParameters& parameters,
                             const std::string& pass = {});
    /// Nothing if the input is no surface. Its properties are those of all its variants.
    std::optional<Result<ShaderDescription>> describe(const std::string& input, InputKind kind);
    /// Those that the file declares, under these macros.
    std::vector<templates::SourcePart> surfacesIn(const File& file);

    Definition find(ast::Kind kind, std::string_view name, Diagnostics& errors) override;
    bool hasShader(std::string_view name) override;
    std::string suggest(std::string_view name) override { return outliner_.sources().suggest(name); }

private:
    /// Null if the input is no surface.
    WiredSurface wire(const std::string& input, InputKind kind);
    std::optional<Result<ShaderDescription>> generateSurface(const std::string& input, InputKind kind);
    Result<Composition> loadMixins(const std::string& input, InputKind kind, const EffectParameters& parameters);
    Result<Composition> loadName(const std::string& name, const EffectParameters& parameters);
    Result<Composition> loadSource(const File& file, const EffectParameters& parameters);

    const Version& version_;
    Outliner& outliner_;
};

}  // namespace spvmix::frontend
