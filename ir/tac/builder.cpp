#include "ir/tac/builder.h"

#include "ir/tac/fold.h"

namespace spvmix::ir::tac {
namespace {

Hash identityOf(const Constant& constant) {
    return combine(hashConstant(constant.type, constant.lanes), constant.type.hash());
}

Hash identityOf(const Symbol& symbol, std::span<const uint32_t> arguments) {
    Hash hash = combine(symbol.member, static_cast<uint64_t>(symbol.kind), symbol.isStage, symbol.via, symbol.owner,
                        symbol.index, symbol.type.hash(), symbol.isInlined);
    for (const uint32_t argument : arguments) hash = combine(hash, argument);
    return hash;
}

}  // namespace

Builder::Builder(Function& function) : function_(function) {
    for (uint32_t i = 0; i < function.constants.size(); ++i) constants_[identityOf(function.constants[i])] = i;
}

Operand Builder::constant(Constant value) {
    uint32_t& index = constants_[identityOf(value)];
    if (index == kNone) {
        index = static_cast<uint32_t>(function_.constants.size());
        function_.constants.push_back(Constant::fromLanes(std::move(value.type), std::move(value.lanes)));
    }
    return {OperandKind::Constant, index};
}

Operand Builder::symbol(Symbol symbol, std::span<const uint32_t> bufferArguments) {
    uint32_t& index = symbols_[identityOf(symbol, bufferArguments)];
    if (index == kNone) {
        index = static_cast<uint32_t>(function_.symbols.size());
        std::vector<uint32_t>& arguments = function_.symbolArguments;
        symbol.arguments = {static_cast<uint32_t>(arguments.size()), static_cast<uint32_t>(bufferArguments.size())};
        arguments.insert(arguments.end(), bufferArguments.begin(), bufferArguments.end());
        if (symbol.location.line == 0) symbol.location = location_;
        if (symbol.kind == SymbolKind::MemberIndex || symbol.kind == SymbolKind::FieldIndex) {
            symbol.type = Type::scalar(Scalar::Int);
        }
        function_.symbols.push_back(std::move(symbol));
    }
    return {OperandKind::Symbol, index};
}

Operand Builder::foldOrAdd(Op op, uint32_t code, const Type& type, Operands operands) {
    if (std::optional<Constant> folded = fold(function_, op, code, type, operands)) return constant(std::move(*folded));
    if (op != Op::Core || code != spv::OpSRem) return add(op, type, operands, code);

    // Vulkan leaves `OpSRem` undefined for negative operands, but not `OpSDiv`.
    const Operand quotient = core(spv::OpSDiv, type, operands);
    return core(spv::OpISub, type, {operands[0], core(spv::OpIMul, type, {quotient, operands[1]})});
}

Operand Builder::core(spv::Op opcode, const Type& type, Operands operands) {
    return foldOrAdd(Op::Core, opcode, type, operands);
}

Operand Builder::glsl(GLSLstd450 opcode, const Type& type, Operands operands) {
    return foldOrAdd(Op::Glsl, opcode, type, operands);
}

Operand Builder::pointer(spv::Op opcode, Storage storage, const Type& pointee, Operands operands) {
    const Operand result = add(Op::Core, pointee, operands, opcode);
    function_.code.back().storage = storage;
    return result;
}

Operand Builder::local(const Type& type) {
    return add(Op::Local, type);
}

Operand Builder::resourceOf(Operand handle, Storage storage, const Type& resource) {
    const Operand result = add(Op::ResourceOf, resource, {handle});
    function_.code.back().storage = storage;
    return result;
}

Operand Builder::parameter(const Type& type, Storage storage) {
    const Operand result = add(Op::Parameter, type);
    function_.code.back().storage = storage;
    return result;
}

Operand Builder::add(Op op, const Type& type, Operands operands, uint32_t code) {
    if (foldsOnly_) return {};
    const Range range{static_cast<uint32_t>(function_.operands.size()), static_cast<uint32_t>(operands.size())};
    function_.operands.insert(function_.operands.end(), operands.begin(), operands.end());
    function_.code.push_back({.op = op,
                              .storage = op == Op::Local ? Storage::Function : Storage::None,
                              .code = code,
                              .type = type,
                              .operands = range,
                              .location = location_,
                              .spelling = spelling_});
    return Operand::value(static_cast<uint32_t>(function_.code.size() - 1));
}

void Builder::note(Operand symbol, Access access) {
    add(Op::Note, {}, {symbol, Operand::literal(static_cast<uint32_t>(access))});
}

void Builder::nameLocal(Operand pointer, std::string_view name, Location location, uint32_t lastLine) {
    if (!pointer.isValue()) return;
    Instruction& variable = function_.code[pointer.index];
    if ((variable.op != Op::Local && variable.op != Op::Parameter) || variable.storage != Storage::Function) return;
    function_.debugLocals.push_back({std::string(name), variable.type, location, lastLine});
    variable.code = static_cast<uint32_t>(function_.debugLocals.size());
}

void Builder::hint(Operand value, uint8_t hints) {
    if (value.isValue()) function_.code[value.index].hints |= hints;
}

}  // namespace spvmix::ir::tac
