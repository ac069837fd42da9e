// Appends instructions to a function. Operations on constants are folded on the way, which also gives the front
// end its constant expressions.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.hpp>

#include <initializer_list>

#include "ir/tac/tac.h"
#include "support/hash_index.h"

namespace spvmix::ir::tac {

/// A span that also takes a braced list.
struct Operands : std::span<const Operand> {
    using std::span<const Operand>::span;
    Operands(std::initializer_list<Operand> list) : span(list.begin(), list.size()) {}
};

class Builder {
public:
    explicit Builder(Function& function);

    /// From now on it only folds: an operation that does not gives no constant, and adds nothing to the function.
    void foldOnly() { foldsOnly_ = true; }

    /// The settings below apply to the instructions added from now on.
    void setLocation(Location location) { location_ = location; }
    void setSpelling(std::string_view staticText) { spelling_ = staticText; }

    /// Equal constants, and symbols equal but for their location, give the same operand.
    Operand constant(Constant value);
    Operand symbol(Symbol symbol, std::span<const uint32_t> bufferArguments = {});

    /// A constant if the operation folds.
    Operand core(spv::Op opcode, const Type& type, Operands operands);
    Operand glsl(GLSLstd450 opcode, const Type& type, Operands operands);
    /// `OpAccessChain` or `OpImageTexelPointer`.
    Operand pointer(spv::Op opcode, Storage storage, const Type& pointee, Operands operands);
    Operand local(const Type& type);
    Operand resourceOf(Operand handle, Storage storage, const Type& resource);
    Operand parameter(const Type& type, Storage storage = Storage::None);
    /// Adds an instruction that has no helper of its own.
    Operand add(Op op, const Type& type = {}, Operands operands = {}, uint32_t code = 0);
    void note(Operand symbol, Access access);
    /// An error at the current location, for the link that reaches the function.
    void addFault(DeferredError fault) {
        fault.location = location_;
        function_.faults.push_back(std::move(fault));
    }
    /// Does nothing unless `value` is an instruction's.
    void hint(Operand value, uint8_t hints);
    /// Names a `Local`, or a `Parameter` that points to one, for debuggers. Does nothing for any other operand.
    void nameLocal(Operand pointer, std::string_view name, Location location, uint32_t lastLine = 0);

    /// The number of instructions so far, which is the index of the next.
    uint32_t position() const { return static_cast<uint32_t>(function_.code.size()); }

    /// Valid until the next constant is made.
    const Constant& constantOf(Operand operand) const { return function_.constants[operand.index]; }
    const Symbol& symbolOf(Operand operand) const { return function_.symbols[operand.index]; }
    const Type& typeOf(Operand operand) const { return function_.typeOf(operand); }

private:
    Operand foldOrAdd(Op op, uint32_t code, const Type& type, Operands operands);

    Function& function_;
    Location location_;
    std::string_view spelling_;
    HashIndex constants_;
    HashIndex symbols_;
    bool foldsOnly_ = false;
};

}  // namespace spvmix::ir::tac
