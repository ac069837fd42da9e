#include <spvmix/library_snapshot.h>

#include <optional>
#include <utility>

#include "frontend/dialects/blocks/codes.h"
#include "frontend/library/loader.h"
#include "frontend/source/hlsl_settings.h"
#include "support/errors.h"

namespace spvmix {

using namespace frontend;

LibrarySnapshot LibrarySnapshot::searchingFirst(const std::string& given) const {
    const std::string input = spellInput(given);
    if (classifyInput(input, state_->sources()) != InputKind::SourceFile) return *this;
    SourceSettings settings = state_->sources().settings();
    return settings.give(input) ? LibrarySnapshot(state_->withSettings(std::move(settings))) : *this;
}

Result<Composition> LibrarySnapshot::load(const std::string& given, const LoadOptions& options) const {
    return guarded<Composition>([&] {
        const std::string input = spellInput(given);
        const bool isLikeDxc = hlsl::optionsFrom(options.macros).likeDxc;
        return loadInput(*state_, input, isLikeDxc ? InputKind::HlslFile : classifyInput(input, state_->sources()),
                         options);
    });
}

Result<Composition> LibrarySnapshot::expandEffects(const Composition& composition, const LoadOptions& options) const {
    return guarded<Composition>([&] {
        Loader loader(*state_, options.macros);
        Result<Composition> result = frontend::expandEffects(composition, options.parameters, loader);
        if (result) appendMacros(*result, options.macros);
        return result;
    });
}

Result<ShaderDescription> LibrarySnapshot::describe(const std::string& given, const LoadOptions& options) const {
    return guarded<ShaderDescription>([&]() -> Result<ShaderDescription> {
        const std::string surface = spellInput(given);
        const InputKind kind = classifyInput(surface, state_->sources());
        Loader loader(*state_, options.macros);
        std::optional<Result<ShaderDescription>> result = loader.describe(surface, kind);
        if (!result) {
            Diagnostics errors = loader.load(surface, kind, options.parameters).diagnostics;
            if (!hasErrors(errors))
                errors = {makeError(surfaces::codes::kUnknownPart, "'" + surface + "' is no surface")};
            return {.diagnostics = std::move(errors)};
        }
        if (*result) {
            for (ShaderDescription::Pass& pass : (*result)->passes) appendMacros(pass.composition, options.macros);
        }
        return std::move(*result);
    });
}

bool LibrarySnapshot::hasSameSources(const LibrarySnapshot& other) const {
    return state_->hasSameSources(*other.state_);
}

std::shared_ptr<const ir::FragmentSnapshot> LibrarySnapshot::snapshot() const {
    return state_;
}

}  // namespace spvmix
