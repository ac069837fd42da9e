#include "ir/tac/summarise.h"

#include <algorithm>

#include "ir/tac/structure.h"

namespace spvmix::ir::tac {
namespace {

template <class Vector>
uint32_t sizeOf(const Vector& items) {
    return static_cast<uint32_t>(items.size());
}

class Summariser {
public:
    Summariser(Function& function, ir::Function& out)
        : function_(function), out_(out), states_(function.symbols.size()) {}

    void run() {
        markStreams();
        findCertainCode();
        symbols_.reserve(function_.symbols.size());
        out_.uses.reserve(function_.symbols.size());
        out_.regions.emplace_back();
        for (region_ = 0; region_ < out_.regions.size(); ++region_) {
            const uint32_t firstSymbol = sizeOf(symbols_);
            const uint32_t firstUse = sizeOf(out_.uses);
            for (uint32_t i = 0; region_ == 0 && i < function_.symbols.size(); ++i)
                if (function_.symbols[i].isInlined) copyOf(i);
            summariseRegion(region_ == 0 ? Range{0, sizeOf(function_.code)} : bodies_[region_ - 1]);
            out_.regions[region_].symbols = {firstSymbol, sizeOf(symbols_) - firstSymbol};
            out_.regions[region_].uses = {firstUse, sizeOf(out_.uses) - firstUse};
        }
        function_.symbols = std::move(symbols_);
        function_.symbolArguments = std::move(arguments_);
    }

private:
    /// What is known about one of the function's original symbols.
    struct State {
        uint32_t region = kNone;  // The one that the next two are about.
        uint32_t copy = 0;
        uint16_t accesses = 0;  // A bit for each `Access` recorded.
        bool isStream = false;
    };

    /// Marks the symbols that are streams. Only a symbol's notes tell a stream from any other variable.
    void markStreams() {
        for (const Instruction& instruction : function_.code) {
            if (instruction.op != Op::Note) continue;
            const auto operands = function_.operandsOf(instruction);
            if (static_cast<Access>(operands[1].index) > Access::Mention) states_[operands[0].index].isStream = true;
        }
    }

    /// Finds the code that always runs: it is in no branch or loop, and comes before any construct with a `return`.
    void findCertainCode() {
        // A loop over a primitive's vertices does run. Doubting it would make inputs of the streams that it writes,
        // which `streams = input[i]` then overwrites.
        const bool loopsRun = std::any_of(function_.code.begin(), function_.code.end(), [](const Instruction& one) {
            return one.op == Op::StoreStreams || one.op == Op::EmitVertex;
        });
        isCertain_.resize(function_.code.size());
        uint32_t depth = 0;
        uint32_t branchDepth = 0;
        uint32_t outermost = 0;
        for (uint32_t i = 0; i < function_.code.size(); ++i) {
            const Op op = function_.code[i].op;
            if (depth == 0) outermost = i;
            if (op == Op::Return) return std::fill(isCertain_.begin() + outermost, isCertain_.end(), false);
            const int step = opensConstruct(op) ? 1 : (closesConstruct(op) ? -1 : 0);
            depth += step;
            const bool isLoop = op == Op::Loop || op == Op::EndLoop;
            if (op != Op::Foreach && op != Op::EndForeach && !(isLoop && loopsRun)) branchDepth += step;
            isCertain_[i] = branchDepth == 0;
        }
    }

    void summariseRegion(Range body) {
        for (uint32_t i = body.first; i < body.end(); ++i) {
            Instruction& instruction = function_.code[i];
            const auto operands = instruction.operands.of(function_.operands);
            at_ = i;
            if (instruction.op == Op::Note) {
                use(operands[0].index, static_cast<Access>(operands[1].index));
                instruction.op = Op::Nop;
                continue;
            }
            for (Operand& operand : operands) {
                if (operand.kind != OperandKind::Symbol) continue;
                mention(operand.index);
                operand.index = copyOf(operand.index);
            }
            if (instruction.op == Op::Foreach) {
                instruction.code = sizeOf(out_.regions);
                out_.uses.push_back({Access::Foreach, instruction.code});
                out_.regions.push_back({.slot = operands[0].index});
                bodies_.push_back({i + 1, instruction.next - i - 1});
                i = instruction.next;
            }
        }
    }

    void mention(uint32_t original) {
        const Symbol& symbol = function_.symbols[original];
        if (symbol.kind <= SymbolKind::DirectCall) {
            for (const uint32_t argument : symbol.arguments.of(function_.symbolArguments)) mention(argument);
            use(original, Access::Call);
        } else if (symbol.kind == SymbolKind::Counter ||
                   (symbol.kind == SymbolKind::Variable && !states_[original].isStream)) {
            use(original, Access::Mention);
        }
    }

    void use(uint32_t original, Access access) {
        if (access == Access::Write && !isCertain_[at_]) access = Access::MayWrite;
        if (access == Access::Call && !isCertain_[at_]) access = Access::MayCall;
        const uint32_t copy = copyOf(original);
        const auto bit = static_cast<uint16_t>(1U << static_cast<unsigned>(access));
        if ((states_[original].accesses & bit) == 0) out_.uses.push_back({access, copy});
        states_[original].accesses |= bit;
    }

    uint32_t copyOf(uint32_t original) {
        State& state = states_[original];
        if (state.region == region_) return state.copy;

        Symbol symbol = function_.symbols[original];
        if (symbol.via != kNone) symbol.via = copyOf(symbol.via);
        const auto arguments = symbol.arguments.of(function_.symbolArguments);
        symbol.arguments.first = sizeOf(arguments_);
        arguments_.resize(symbol.arguments.end());
        for (size_t i = 0; i < arguments.size(); ++i) {
            const uint32_t argument = copyOf(arguments[i]);
            arguments_[symbol.arguments.first + i] = argument;
        }
        state = {.region = region_, .copy = sizeOf(symbols_), .isStream = state.isStream};
        symbols_.push_back(std::move(symbol));
        return state.copy;
    }

    Function& function_;
    ir::Function& out_;
    std::vector<State> states_;
    std::vector<Range> bodies_;  // The instructions of each region but the first.
    std::vector<Symbol> symbols_;
    std::vector<uint32_t> arguments_;
    std::vector<bool> isCertain_;  // For each instruction, whether every call of the function runs it.
    uint32_t region_ = 0;
    uint32_t at_ = 0;
};

}  // namespace

void summarise(Function& function, ir::Function& out) {
    Summariser(function, out).run();
}

}  // namespace spvmix::ir::tac
