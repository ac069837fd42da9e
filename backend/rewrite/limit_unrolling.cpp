// The compiler refuses a huge `[unroll]` whose bounds it can see. Others become constant only through inlining, and
// SPIRV-Tools would unroll those until memory ran out.
#include <algorithm>
#include <cmath>
#include <spirv/unified1/spirv.hpp>
#include <vector>

#include "backend/rewrite/rewrite.h"

namespace spvmix::backend {
namespace {

constexpr double kMaxUnrolledSize = 200'000;

class UnrollLimiter {
public:
    explicit UnrollLimiter(const ParsedModule& module) : module_(module), definitions_(module.bound()) {
        for (const Instruction& instruction : module.instructions)
            if (instruction.result) definitions_[instruction.result] = &instruction;
    }

    Words run() {
        Words out(module_.header.begin(), module_.header.end());
        for (const Instruction& instruction : module_.instructions) {
            const std::span<const uint32_t> words = instruction.words;
            if (instruction.opcode == spv::OpLoopMerge) loops_.push_back({words[1], out.size() + 3});
            out.insert(out.end(), words.begin(), words.end());
            if (loops_.empty()) continue;
            OpenLoop& loop = loops_.back();
            ++loop.size;
            if (instruction.opcode == spv::OpBranchConditional && (words[2] == loop.merge || words[3] == loop.merge))
                loop.rounds = std::max(loop.rounds, roundsOf(*definitions_[words[1]]));
            if (instruction.opcode == spv::OpLabel && instruction.result == loop.merge) closeLoop(out);
        }
        return out;
    }

private:
    struct OpenLoop {
        uint32_t merge = 0;
        size_t control = 0;  // The position of its loop control.
        double size = 0;
        double rounds = 1;
    };

    /// The constant among an instruction's operands, or else null.
    const Instruction* constantOperand(const Instruction& instruction) const {
        return findOperand(instruction, [](uint32_t opcode) { return opcode == spv::OpConstant; });
    }

    template <class Predicate>
    const Instruction* findOperand(const Instruction& instruction, const Predicate& isWanted) const {
        for (const uint16_t place : module_.idsOf(instruction)) {
            const Instruction* operand = definitions_[instruction.words[place]];
            if (operand && operand != &instruction && isWanted(operand->opcode)) return operand;
        }
        return nullptr;
    }

    static double valueOf(const Instruction* constant) {
        return constant ? static_cast<int32_t>(constant->words[3]) : 0;
    }

    /// 1 unless the condition compares an integer counter with a constant.
    double roundsOf(const Instruction& condition) const {
        const auto isStep = [](uint32_t opcode) { return opcode == spv::OpIAdd || opcode == spv::OpISub; };
        const Instruction* counter = findOperand(condition, [](uint32_t opcode) { return opcode == spv::OpPhi; });
        const Instruction* step = counter ? findOperand(*counter, isStep) : nullptr;
        const Instruction* limit = constantOperand(condition);
        if (!step || !limit || valueOf(constantOperand(*step)) == 0) return 1;
        const bool isUnsigned = definitions_[limit->words[1]]->words.back() == 0;
        const double end = isUnsigned ? limit->words[3] : valueOf(limit);
        return std::abs((end - valueOf(constantOperand(*counter))) / valueOf(constantOperand(*step)));
    }

    void closeLoop(Words& out) {
        const OpenLoop loop = loops_.back();
        loops_.pop_back();
        uint32_t& control = out[loop.control];
        if (loop.size * loop.rounds > kMaxUnrolledSize) control &= ~uint32_t{spv::LoopControlUnrollMask};
        if (!loops_.empty()) loops_.back().size += loop.size * (control & spv::LoopControlUnrollMask ? loop.rounds : 1);
    }

    const ParsedModule& module_;
    std::vector<const Instruction*> definitions_;
    std::vector<OpenLoop> loops_;
};

}  // namespace

Words keepHugeLoopsRolled(const ParsedModule& module) {
    return UnrollLimiter(module).run();
}

}  // namespace spvmix::backend
