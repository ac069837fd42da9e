// Turns an input (a name, a source file or a composition file) into a composition.
#pragma once

#include "frontend/effects/effects.h"
#include "frontend/library/outliner.h"

namespace spvmix::frontend {

enum class InputKind : uint8_t { Name, SourceFile, HlslFile, CompositionFile };

InputKind classifyInput(const std::string& input, const Sources& sources);

Diagnostic missingFile(const std::string& path);

class Loader final : public EffectCatalog {
public:
    explicit Loader(Outliner& outliner) : outliner_(outliner) {}

    Result<Composition> load(const std::string& input, InputKind kind, const EffectParameters& parameters);

    Definition find(ast::Kind kind, std::string_view name, Diagnostics& errors) override;
    bool hasShader(std::string_view name) override;
    std::string suggest(std::string_view name) override { return outliner_.sources().suggest(name); }

private:
    Result<Composition> loadName(const std::string& name, const EffectParameters& parameters);
    Result<Composition> loadSource(const File& file, const EffectParameters& parameters);

    Outliner& outliner_;
};

}  // namespace spvmix::frontend
