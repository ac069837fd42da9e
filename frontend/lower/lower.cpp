#include "frontend/lower/lower.h"

#include "frontend/lower/lowerer.h"

namespace spvmix::frontend {

namespace {

void shiftFiles(ir::tac::Function& function, uint16_t first) {
    function.location.file += first;
    for (ir::tac::Instruction& instruction : function.code) instruction.location.file += first;
    for (ir::DebugLocal& local : function.debugLocals) local.location.file += first;
    for (ir::Symbol& symbol : function.symbols) symbol.location.file += first;
    for (ir::DeferredError& error : function.faults) error.location.file += first;
}

}  // namespace

ir::tac::Module lower(sema::CheckedShader& shader, bool namesLocals) {
    ir::tac::Module module{.declarations = std::move(shader.declarations)};
    for (ir::Variable& variable : module.declarations.variables)
        if (variable.kind == ir::VariableKind::Static) variable.type = withHandles(variable.type);
    module.functions.reserve(shader.functions.size());
    for (sema::CheckedFunction& checked : shader.functions) {
        ir::tac::Function& function = module.functions.emplace_back();
        function.name = std::move(checked.name);
        function.location = checked.location;
        function.faults = std::move(checked.errors);
        if (checked.callable != nullptr) function.result = withHandles(checked.callable->result);
        lowering::Lowerer(shader.tree, checked, function, namesLocals).run();
        if (checked.firstFile != 0) shiftFiles(function, checked.firstFile);
    }
    return module;
}

}  // namespace spvmix::frontend
