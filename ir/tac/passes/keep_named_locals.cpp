// Dead code that stays for a debugger's sake must not keep a program from linking, or from running on a device.
#include <tuple>

#include "ir/tac/emit/emit.h"
#include "ir/tac/passes/passes.h"

namespace spvmix::ir::tac {
namespace {

/// The capabilities, the stages that it can run in, and its kinds of number that do not have 32 bits.
std::tuple<uint64_t, StageMask, uint32_t> demandsOf(const Function& function) {
    ir::Function probe;
    uint32_t scalars = 0;
    for (const Instruction& instruction : function.code) {
        if (instruction.op == Op::Nop) continue;
        addRequirements(function, instruction, probe);
        const Scalar scalar = instruction.type.scalarKind();
        if (instruction.type.isNumeric() && ir::traitsOf(scalar).bytes != 4)
            scalars |= 1U << static_cast<uint32_t>(scalar);
    }
    StageMask stages = kAllStages;
    for (const StageRestriction& restriction : probe.restrictions) stages &= restriction.allowed;
    return {probe.features.bits, stages, scalars};
}

}  // namespace

void removeDeadValuesButNamedLocals(Function& function) {
    Function named = function;
    removeDeadValues(named);
    function.debugLocals.clear();
    removeDeadValues(function);
    if (demandsOf(named) == demandsOf(function)) function = std::move(named);
}

}  // namespace spvmix::ir::tac
