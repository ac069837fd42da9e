// The helpers that compile and link.
#include <spvmix/shader_library.h>

#include "tests/support/support.h"

namespace spvmix::test {

Result<Program> tryLink(std::string_view source, const std::optional<Composition>& root, const LinkOptions& options) {
    ShaderLibrary library;
    library.setSource("Test.sdsl", std::string(source));
    Result<Composition> expanded = library.expandEffects(root.value_or("Test"));
    if (!expanded) return {.diagnostics = std::move(expanded.diagnostics)};
    Result<Program> linked = ShaderMixer(library).link(*expanded, options);
    if (linked) checkValid(*linked);
    return linked;
}

Program link(std::string_view source, const std::optional<Composition>& root, const LinkOptions& options) {
    return valueOf(tryLink(source, root, options));
}

}  // namespace spvmix::test
