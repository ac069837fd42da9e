#include "frontend/lower/lower.h"

#include "frontend/lower/lowerer.h"

namespace spvmix::frontend {

ir::tac::Module lower(sema::CheckedShader& shader) {
    ir::tac::Module module{.declarations = std::move(shader.declarations)};
    module.functions.reserve(shader.functions.size());
    for (sema::CheckedFunction& checked : shader.functions) {
        ir::tac::Function& function = module.functions.emplace_back();
        function.name = std::move(checked.name);
        function.location = checked.location;
        function.faults = std::move(checked.errors);
        if (checked.callable != nullptr) function.result = checked.callable->result;
        lowering::Lowerer(shader.tree, checked, function).run();
    }
    return module;
}

}  // namespace spvmix::frontend
