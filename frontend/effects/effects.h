// Effects are small programs that turn parameters into a composition. They are interpreted from their syntax trees.
#pragma once

#include <spvmix/effect_parameters.h>

#include "frontend/syntax/parse.h"

namespace spvmix::frontend {

/// How deeply effects may mix each other in.
inline constexpr uint32_t kMaxEffectDepth = 64;
/// How many statements and expressions one evaluation may run.
inline constexpr uint32_t kMaxEffectSteps = 1'000'000;

/// An `effect` or `params` block.
struct Definition {
    const Parse* parse = nullptr;
    const ast::Node* node = nullptr;

    explicit operator bool() const { return node != nullptr; }
};

/// The last of that name, since a second definition replaces the first.
Definition findDefinition(const Parse& parse, ast::Kind kind, std::string_view name);

/// The other files. What it returns lives as long as it does.
class EffectCatalog {
public:
    virtual ~EffectCatalog() = default;

    /// `kind` is Effect or Params. Adds the errors of a faulty file that seems to hold it.
    virtual Definition find(ast::Kind kind, std::string_view name, Diagnostics& errors) = 0;
    virtual bool hasShader(std::string_view name) = 0;
    virtual std::string suggest(std::string_view name) = 0;
};

/// `child` is the `Sub` of a request for `Main.Sub`, or empty.
Result<Composition> runEffect(const Definition& effect, std::string_view child, const EffectParameters& parameters,
                              EffectCatalog& catalog);

/// Replaces each effect that a composition names by what the effect mixes in. In a composition, unlike in an effect, a
/// name means a shader wherever there is one.
Result<Composition> expandEffects(const Composition& composition, const EffectParameters& parameters,
                                  EffectCatalog& catalog);

/// Checks every branch of a file's effects, as far as that is possible without parameters.
Diagnostics checkEffects(const Parse& parse, EffectCatalog& catalog);

}  // namespace spvmix::frontend
