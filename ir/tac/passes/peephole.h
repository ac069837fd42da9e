#pragma once

#include <optional>

#include "ir/tac/builder.h"

namespace spvmix::ir::tac {

/// A pure core operation that is about to be added.
struct Operation {
    uint32_t code;
    const Type& type;
    std::vector<Operand>& operands;
};

/// Gives a value that the operation is sure to equal; or else nothing, perhaps after making the operation shorter.
std::optional<Operand> simplify(const Function& function, Builder& builder, Operation& operation);

}  // namespace spvmix::ir::tac
