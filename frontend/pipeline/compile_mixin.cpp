#include "frontend/pipeline/compile_mixin.h"

#include "frontend/dialects/sksl/sksl.h"
#include "frontend/lower/lower.h"

namespace spvmix::frontend {

Result<ir::tac::Module> compileMixin(const Interface& interface, Resolver& resolver, bool namesLocals) {
    if (interface.declarations.kind == ir::ShaderKind::Sksl)
        return sksl::lowerProgram(interface, resolver, namesLocals);
    const std::unique_ptr<sema::CheckedShader> checked = sema::check(interface, resolver);
    if (checked->hasErrors) return {std::nullopt, std::move(checked->errors)};
    return {lower(*checked, namesLocals), {}};
}

}  // namespace spvmix::frontend
