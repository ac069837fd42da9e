#include <spvmix/generate_shader.h>

#include "support/errors.h"

namespace spvmix {

Result<ShaderDescription> generateShader(ShaderLibrary& library, const std::string& surface, const LoadOptions& options,
                                         const LinkOptions& linkOptions) {
    Result<ShaderDescription> result = library.describe(surface, options);
    if (!result) return result;
    const ShaderMixer mixer(library);
    for (ShaderDescription::Pass& pass : result->passes) {
        Result<Program> linked = mixer.link(pass.composition, linkOptions);
        pass.program = std::move(linked.value);
        appendNew(result.diagnostics, linked.diagnostics);
    }
    if (hasErrors(result.diagnostics)) result.value.reset();
    return result;
}

}  // namespace spvmix
