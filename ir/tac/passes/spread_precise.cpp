// Follows `precise` backwards through one function, whatever the order of its stores. The link does so across calls.
#include <algorithm>
#include <vector>

#include "ir/tac/passes/passes.h"
#include "ir/tac/structure.h"

namespace spvmix::ir::tac {
namespace {

bool leadsThroughPreciseField(const Function& function, const Instruction& chain) {
    auto steps = function.operandsOf(chain);
    Type type = function.typeOf(steps[0]);
    for (steps = steps.subspan(1); !steps.empty(); steps = steps.subspan(1)) {
        if (type.is(TypeKind::Resource)) {
            type = Type::array(type.element(), 1);
        } else if (type.is(TypeKind::Struct) && steps[0].isConstant()) {
            const Field& field = type.fields()[function.constants[steps[0].index].lane(0)];
            if (field.isPrecise) return true;
            type = Type(field.type);
        } else {
            type = type.element();
        }
    }
    return false;
}

/// The hinted values, and those that go into a `precise` field.
std::vector<Operand> findPreciseValues(const Function& function) {
    std::vector<Operand> values;
    for (uint32_t i = 0; i < function.code.size(); ++i) {
        const Instruction& instruction = function.code[i];
        const auto operands = function.operandsOf(instruction);
        if ((instruction.hints & kPrecise) != 0) values.push_back(Operand::value(i));
        if (instruction.isCore(spv::OpCompositeConstruct)) {
            const auto fields = instruction.type.fields();
            for (size_t field = 0; field < fields.size(); ++field)
                if (fields[field].isPrecise) values.push_back(operands[field]);
        }
        if (!instruction.isCore(spv::OpStore) || !operands[0].isValue()) continue;
        const Instruction& pointer = function.code[operands[0].index];
        if (pointer.isCore(spv::OpAccessChain) && leadsThroughPreciseField(function, pointer))
            values.push_back(operands[1]);
    }
    return values;
}

/// By the instruction that makes a pointer: the values that are stored through it.
std::vector<std::vector<Operand>> findStoredValues(const Function& function) {
    std::vector<std::vector<Operand>> stored(function.code.size());
    for (const Instruction& instruction : function.code) {
        if (!instruction.isCore(spv::OpStore)) continue;
        const auto operands = function.operandsOf(instruction);
        Operand base = operands[0];
        while (base.isValue() && function.code[base.index].isCore(spv::OpAccessChain))
            base = function.operandsOf(function.code[base.index])[0];
        if (base.isValue()) stored[base.index].push_back(operands[1]);
    }
    return stored;
}

}  // namespace

void spreadPrecise(Function& function) {
    std::vector<Operand> pending = findPreciseValues(function);
    if (pending.empty()) return;
    const std::vector<std::vector<Operand>> stored = findStoredValues(function);
    std::vector<bool> isSeen(function.code.size());
    while (!pending.empty()) {
        const Operand value = pending.back();
        pending.pop_back();
        if (!value.isValue() || isSeen[value.index]) continue;
        isSeen[value.index] = true;
        Instruction& instruction = function.code[value.index];
        // A hint would keep an access chain from being joined with another.
        if (!instruction.isCore(spv::OpAccessChain)) instruction.hints |= kPrecise;
        const auto operands = function.operandsOf(instruction);
        pending.insert(pending.end(), operands.begin(), operands.end());
        pending.insert(pending.end(), stored[value.index].begin(), stored[value.index].end());
    }
}

}  // namespace spvmix::ir::tac
