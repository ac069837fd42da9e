// Turns an input (a name, a source file or a composition file) into a composition.
#pragma once

#include <spvmix/shader_library.h>
#include <spvmix/surface.h>

#include "frontend/cache/source_snapshot.h"
#include "frontend/effects/effects.h"
#include "frontend/surfaces/surface_resolver.h"

namespace spvmix::frontend {

enum class InputKind : uint8_t { Name, SourceFile, HlslFile, CompositionFile };

/// Gives a path the one spelling that it has on Windows, and leaves a name alone.
std::string spellInput(const std::string& input);

InputKind classifyInput(const std::string& input, const Sources& sources);

Diagnostic missingFile(const std::string& path);

/// Appends the caller's macros to a composition's, so that they override those.
void appendMacros(Composition& composition, const std::vector<Macro>& macros);

/// Returns the composition that `input` stands for, with the macros of `options` appended.
Result<Composition> loadInput(const SourceSnapshot& snapshot, const std::string& input, InputKind kind,
                              const LoadOptions& options);

/// Compiles everything in a file without linking.
void checkFile(const SourceSnapshot& snapshot, const std::string& path, const std::vector<Macro>& macros,
               Diagnostics& diagnostics);

class Loader final : public EffectCatalog {
public:
    Loader(const SourceSnapshot& version, const std::vector<Macro>& macros)
        : version_(version), shaderIndex_(version.scope(MacroList(macros)).shaderIndex()) {}

    /// `pass` picks one of a surface's.
    Result<Composition> load(const std::string& input, InputKind kind, const EffectParameters& parameters,
                             const std::string& pass = {});
    /// Describes a surface, with the properties of all its variants. Returns nothing if the input is no surface.
    std::optional<Result<ShaderDescription>> describe(const std::string& input, InputKind kind);
    /// Lists the surfaces that the file declares under the loader's macros.
    std::vector<surfaces::SourcePart> surfacesIn(const File& file);

    Definition find(ast::Kind kind, std::string_view name, Diagnostics& errors) override;
    bool hasShader(std::string_view name) override;
    std::string suggest(std::string_view name) override { return shaderIndex_.sources().suggest(name); }

private:
    /// Connects a surface's blocks into passes, or reuses an earlier result. Returns null if the input is no surface.
    WiredSurface wire(const std::string& input, InputKind kind);
    std::optional<Result<ShaderDescription>> generateSurface(const std::string& input, InputKind kind);
    Result<Composition> loadMixins(const std::string& input, InputKind kind, const EffectParameters& parameters);
    Result<Composition> loadName(const std::string& name, const EffectParameters& parameters);
    Result<Composition> loadSource(const File& file, const EffectParameters& parameters);

    const SourceSnapshot& version_;
    ShaderIndex& shaderIndex_;
};

}  // namespace spvmix::frontend
