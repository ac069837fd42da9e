// The expressions that compute a value from values alone. Folding and lowering both come here, so a constant is always
// what the code would have computed.
#pragma once

#include "frontend/sema/tree/checked_tree.h"

namespace spvmix::frontend::sema {

/// Whether `applyOperation` takes expressions of that kind.
bool isOperation(ExprKind kind);
emit::RValue applyOperation(emit::Emitter& code, const Expression& expression, std::span<const emit::RValue> operands);

/// The nearest index that the type has. One outside it is legal where it is never reached.
uint32_t clampedIndex(const Constant& index, const Type& type);

/// `term`, which holds the expression's constant, with the digits that a literal keeps.
emit::RValue withDigits(emit::RValue term, const Expression& expression);

/// Works out the values of expressions whose operands are constants.
class ConstantFolder {
public:
    ConstantFolder() { code_.foldOnly(); }

    /// Nothing if an operand that matters is not known, or if the result is left to the device.
    std::optional<Constant> fold(const CheckedTree& tree, const Expression& expression);

private:
    std::optional<Constant> foldComputation(const CheckedTree& tree, const Expression& expression);

    ir::tac::Function constants_;  // Has no code.
    emit::PlaceEmitter code_{constants_};
};

}  // namespace spvmix::frontend::sema
