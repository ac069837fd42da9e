// Checks nesting, where values are used, and the types that the passes rely on. The rest is for spirv-val.
#include "ir/tac/verify.h"

#include <fmt/core.h>

#include <algorithm>

#include "ir/tac/opcodes.h"
#include "ir/tac/structure.h"

namespace spvmix::ir::tac {
namespace {

using Fault = std::string_view;

bool areAlike(const Type& a, const Type& b) {
    return a.spirvHash() == b.spirvHash();
}

class Verifier {
public:
    explicit Verifier(const Function& function) : function_(function) {}

    std::string run() {
        for (uint32_t i = 0; i < function_.symbols.size(); ++i) {
            const Symbol& symbol = function_.symbols[i];
            if (symbol.via != kNone && symbol.via >= i) return fmt::format("symbol {} comes before its 'via'", i);
        }
        for (const Instruction& instruction : function_.code) {
            const Fault fault = check(instruction);
            if (!fault.empty()) {
                return fmt::format("instruction {} ({}, line {}) {}", scopeOf_.size(), traitsOf(instruction).name,
                                   instruction.location.line, fault);
            }
            scopes_.pass(instruction.op);
            scopeOf_.push_back(instruction.op == Op::Local ? 0 : scopes_.current());
        }
        return open_.empty() ? "" : "a construct is not closed";
    }

private:
    Fault check(const Instruction& instruction) {
        if (instruction.op == Op::Nop) return {};
        if (instruction.operands.end() > function_.operands.size()) return "has operands beyond the list";
        if (instruction.op == Op::Parameter && isPastParameters_) return "comes too late";
        isPastParameters_ = instruction.op != Op::Parameter;
        for (const Operand operand : function_.operandsOf(instruction)) {
            if (!isAvailable(operand)) return "uses something that is not available there";
        }
        if (!nests(instruction.op)) return "is out of place";
        return hasRightOperands(instruction) ? "" : "has operands of the wrong number or type";
    }

    bool isAvailable(Operand operand) const {
        switch (operand.kind) {
            case OperandKind::Constant: return operand.index < function_.constants.size();
            case OperandKind::Symbol: return operand.index < function_.symbols.size();
            case OperandKind::Literal: return true;
            case OperandKind::Value: break;
        }
        if (operand.index >= scopeOf_.size() || !scopes_.isOpen(scopeOf_[operand.index])) return false;
        const Instruction& source = function_.code[operand.index];
        return source.op != Op::Nop && !source.type.is(TypeKind::Void);
    }

    bool isInside(std::initializer_list<Op> markers) const {
        return std::find_first_of(open_.begin(), open_.end(), markers.begin(), markers.end()) != open_.end();
    }

    bool follows(Op marker) const { return !open_.empty() && open_.back() == marker; }

    bool isInPlace(Op op) const {
        switch (op) {
            case Op::Else: return follows(Op::If);
            case Op::EndIf: return follows(Op::If) || follows(Op::Else);
            case Op::While:
            case Op::Continuing: return follows(Op::Loop);
            case Op::EndLoop: return follows(Op::Continuing);
            case Op::Case:
            case Op::Default:
            case Op::EndSwitch: return follows(Op::Switch) || follows(Op::Case) || follows(Op::Default);
            case Op::EndForeach: return follows(Op::Foreach);
            case Op::Break: return isInside({Op::Loop, Op::Switch, Op::Case, Op::Default});
            case Op::Continue: return isInside({Op::Loop});
            default: return true;
        }
    }

    bool nests(Op op) {
        if (!isInPlace(op)) return false;
        if (dividesConstruct(op) || closesConstruct(op)) open_.pop_back();
        if (dividesConstruct(op) || opensConstruct(op)) open_.push_back(op);
        return true;
    }

    bool hasType(Operand operand, const Type& type) const {
        return operand.kind != OperandKind::Literal && areAlike(function_.typeOf(operand), type);
    }

    bool isPointer(Operand operand) const {
        return operand.isValue() ? function_.code[operand.index].storage != Storage::None
                                 : operand.kind == OperandKind::Symbol;
    }

    bool hasRightOperands(const Instruction& instruction) const {
        const auto operands = function_.operandsOf(instruction);
        const auto isOne = [&](const Type& type) { return operands.size() == 1 && hasType(operands[0], type); };
        const bool startsWithSymbol = !operands.empty() && operands[0].kind == OperandKind::Symbol;
        switch (instruction.op) {
            case Op::Core: return hasRightCoreOperands(instruction, operands);
            case Op::Local: return operands.empty() || (isOne(instruction.type) && operands[0].isConstant());
            case Op::Call:
            case Op::Foreach: return startsWithSymbol;
            case Op::Note: return startsWithSymbol && operands.size() == 2;
            case Op::If:
            case Op::While: return isOne(Type::scalar(Scalar::Bool));
            case Op::EndLoop: return operands.empty() || isOne(Type::scalar(Scalar::Bool));
            case Op::Switch: return isOne(Type::scalar(Scalar::Int)) || isOne(Type::scalar(Scalar::UInt));
            case Op::Return: return operands.empty() || isOne(function_.result);
            case Op::StoreStreams:
            case Op::ConvertStreams:
            case Op::EmitVertex: return operands.size() == 1 && function_.typeOf(operands[0]).is(TypeKind::Streams);
            case Op::CombineStreams: return operands.size() == 2;
            default: return true;
        }
    }

    bool hasRightCoreOperands(const Instruction& instruction, std::span<const Operand> operands) const {
        const Type& type = instruction.type;
        switch (instruction.code) {
            case spv::OpLoad: return !operands.empty() && isPointer(operands[0]) && hasType(operands[0], type);
            case spv::OpStore:
                return operands.size() >= 2 && isPointer(operands[0]) &&
                       hasType(operands[1], function_.typeOf(operands[0]));
            case spv::OpAccessChain:
                return !operands.empty() && isPointer(operands[0]) && instruction.storage != Storage::None;
            case spv::OpFAdd:
            case spv::OpFSub:
            case spv::OpFMul:
            case spv::OpFDiv: return operands.size() == 2 && hasType(operands[0], type) && hasType(operands[1], type);
            case spv::OpSelect: return operands.size() == 3 && hasType(operands[1], type) && hasType(operands[2], type);
            case spv::OpVectorShuffle: return operands.size() == 2 + type.count();
            case spv::OpCompositeExtract: return operands.size() >= 2 && operands[1].kind == OperandKind::Literal;
            case spv::OpCompositeInsert: return operands.size() >= 3 && hasType(operands[1], type);
            default: return true;
        }
    }

    const Function& function_;
    Scopes scopes_;
    std::vector<uint32_t> scopeOf_;
    std::vector<Op> open_;  // The latest marker of each open construct.
    bool isPastParameters_ = false;
};

}  // namespace

std::string verify(const Function& function) {
    return Verifier(function).run();
}

}  // namespace spvmix::ir::tac
