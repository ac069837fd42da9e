#include "ir/tac/dump.h"

#include <fmt/core.h>

#include "ir/tac/opcodes.h"
#include "ir/tac/structure.h"

namespace spvmix::ir::tac {
namespace {

std::string symbolText(const Function& function, uint32_t index) {
    if (index >= function.symbols.size()) return "?";
    const Symbol& symbol = function.symbols[index];
    const std::string via = symbol.via < index ? symbolText(function, symbol.via) : "";
    switch (symbol.kind) {
        case SymbolKind::BaseCall: return "base." + symbol.name;
        case SymbolKind::MemberIndex: return fmt::format("member({})", via);
        case SymbolKind::FieldIndex: return fmt::format("field({})", via);
        case SymbolKind::InputPort: return fmt::format("input({})", via);
        case SymbolKind::Counter: return fmt::format("counter({})", via);
        case SymbolKind::SlotElement: return fmt::format("{}[{}]", via, symbol.index);
        case SymbolKind::ForeachElement: return fmt::format("element{}", symbol.index);
        default: return via.empty() ? symbol.name : fmt::format("{}.{}", via, symbol.name);
    }
}

/// A suffix tells the types of scalars apart.
std::string constantText(const Constant& constant) {
    constexpr std::array<const char*, 5> kSuffixes{"", "", "u", "f", "d"};
    const bool isScalar = constant.type.is(TypeKind::Scalar);
    return constant.text() + (isScalar ? kSuffixes[static_cast<size_t>(constant.type.scalarKind())] : "");
}

class Dumper {
public:
    explicit Dumper(const Function& function) : function_(function), numbers_(function.code.size(), kNone) {}

    std::string run() {
        text_ = fmt::format("function {} -> {}\n", function_.name, function_.result.text());
        size_t depth = 1;
        for (uint32_t i = 0; i < function_.code.size(); ++i) {
            const Op op = function_.code[i].op;
            if (op == Op::Nop) continue;
            if (depth > 1 && (dividesConstruct(op) || closesConstruct(op))) --depth;
            text_.append(2 * depth, ' ');
            addInstruction(i);
            if (dividesConstruct(op) || opensConstruct(op)) ++depth;
        }
        return std::move(text_);
    }

private:
    void addInstruction(uint32_t index) {
        const Instruction& instruction = function_.code[index];
        if (!instruction.type.is(TypeKind::Void)) {
            numbers_[index] = valueCount_++;
            text_ += fmt::format("%{}: {}{} = ", numbers_[index], instruction.type.text(),
                                 instruction.storage == Storage::None ? "" : "*");
        }
        const std::string_view name = traitsOf(instruction).name;
        text_ += name.empty() ? fmt::format("Op{}", instruction.code) : std::string(name);
        if (instruction.op == Op::CombineStreams) {
            text_.append(".").append(traitsOf({.op = Op::Core, .code = instruction.code}).name);
        }

        const char* separator = " ";
        for (const Operand operand : function_.operandsOf(instruction)) {
            text_.append(std::exchange(separator, ", ")).append(operandText(operand));
        }
        constexpr std::array kHintNames{"unroll",     "loop",    "flatten", "branch",
                                        "nonuniform", "precise", "relaxed", "other-format"};
        for (size_t bit = 0; bit < kHintNames.size(); ++bit) {
            if ((instruction.hints >> bit & 1) != 0) text_ += fmt::format(" [{}]", kHintNames[bit]);
        }
        text_ += '\n';
    }

    std::string operandText(Operand operand) const {
        switch (operand.kind) {
            case OperandKind::Value:
                if (operand.index >= numbers_.size() || numbers_[operand.index] == kNone) return "%?";
                return fmt::format("%{}", numbers_[operand.index]);
            case OperandKind::Constant:
                return operand.index < function_.constants.size() ? constantText(function_.constants[operand.index])
                                                                  : "?";
            case OperandKind::Symbol: return fmt::format("@{}", symbolText(function_, operand.index));
            case OperandKind::Literal: break;
        }
        return fmt::format("#{}", operand.index);
    }

    const Function& function_;
    std::vector<uint32_t> numbers_;
    uint32_t valueCount_ = 0;
    std::string text_;
};

}  // namespace

std::string dump(const Function& function) {
    return Dumper(function).run();
}

}  // namespace spvmix::ir::tac
