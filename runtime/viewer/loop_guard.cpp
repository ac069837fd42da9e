#include "runtime/viewer/loop_guard.h"

#include <algorithm>
#include <spirv/unified1/spirv.hpp>

namespace spvmix::viewer {
namespace {

using Instruction = std::span<const uint32_t>;

constexpr size_t kHeaderWords = 5, kBoundWord = 3;
// More than two, as the driver may move a pass or a step of the count out of the loop.
constexpr uint32_t kPasses = 5;

spv::Op opcodeOf(Instruction instruction) {
    return static_cast<spv::Op>(instruction[0] & spv::OpCodeMask);
}

class GuardWriter {
public:
    GuardWriter(std::span<const uint32_t> module, uint32_t binding)
        : words_(module.begin(), module.begin() + kHeaderWords), binding_(binding) {
        for (size_t at = kHeaderWords; at < module.size(); at += instructions_.back().size())
            instructions_.push_back(module.subspan(at, module[at] >> spv::WordCountShift));
    }

    bool hasLoop() const {
        return std::ranges::any_of(instructions_, [](Instruction each) { return opcodeOf(each) == spv::OpLoopMerge; });
    }

    std::vector<uint32_t> write() {
        std::vector<uint32_t> entries;
        bool isDecorated = false, isDeclared = false, isInEntry = false;
        for (const Instruction instruction : instructions_) {
            const spv::Op opcode = opcodeOf(instruction);
            const bool isType = opcode >= spv::OpTypeVoid && opcode <= spv::OpTypeForwardPointer;
            if (isType && !std::exchange(isDecorated, true)) decorate();
            if (opcode == spv::OpFunction && !std::exchange(isDeclared, true)) declare();
            if (opcode == spv::OpFunction) isInEntry = std::ranges::count(entries, instruction[2]) != 0;
            if ((opcode == spv::OpReturn && isInEntry) || opcode == spv::OpKill ||
                opcode == spv::OpTerminateInvocation || opcode == spv::OpDemoteToHelperInvocationEXT) {
                add(spv::OpFunctionCall, {void_, newId(), function_});
            }
            const size_t start = words_.size();
            words_.insert(words_.end(), instruction.begin(), instruction.end());
            if (opcode != spv::OpEntryPoint) continue;
            entries.push_back(instruction[2]);
            words_[start] += 1U << spv::WordCountShift;
            words_.push_back(buffer_);
        }
        defineFunction();
        return std::move(words_);
    }

private:
    uint32_t newId() { return words_[kBoundWord]++; }

    void add(spv::Op opcode, const std::vector<uint32_t>& operands) {
        words_.push_back(static_cast<uint32_t>(operands.size() + 1) << spv::WordCountShift | opcode);
        words_.insert(words_.end(), operands.begin(), operands.end());
    }

    uint32_t value(spv::Op opcode, uint32_t type, std::vector<uint32_t> operands) {
        const uint32_t id = newId();
        operands.insert(operands.begin(), {type, id});
        add(opcode, operands);
        return id;
    }

    /// A module may declare such a type only once.
    uint32_t type(spv::Op opcode, std::vector<uint32_t> operands = {}) {
        for (const Instruction each : instructions_)
            if (opcodeOf(each) == opcode && std::ranges::equal(each.subspan(2), operands)) return each[1];
        operands.insert(operands.begin(), newId());
        add(opcode, operands);
        return operands[0];
    }

    void decorate() {
        add(spv::OpDecorate, {block_, spv::DecorationBlock});
        add(spv::OpMemberDecorate, {block_, 0, spv::DecorationOffset, 0});
        add(spv::OpMemberDecorate, {block_, 1, spv::DecorationOffset, 4});
        add(spv::OpDecorate, {buffer_, spv::DecorationDescriptorSet, 0});
        add(spv::OpDecorate, {buffer_, spv::DecorationBinding, binding_});
    }

    void declare() {
        void_ = type(spv::OpTypeVoid);
        bool_ = type(spv::OpTypeBool);
        word_ = type(spv::OpTypeInt, {32, 0});
        signature_ = type(spv::OpTypeFunction, {void_});
        wordPointer_ = type(spv::OpTypePointer, {spv::StorageClassStorageBuffer, word_});
        add(spv::OpTypeStruct, {block_, word_, word_});
        add(spv::OpVariable, {type(spv::OpTypePointer, {spv::StorageClassStorageBuffer, block_}), buffer_,
                              spv::StorageClassStorageBuffer});
        zero_ = value(spv::OpConstant, word_, {0});
        one_ = value(spv::OpConstant, word_, {1});
        passes_ = value(spv::OpConstant, word_, {kPasses});
    }

    // The count comes from the buffer, so that the driver cannot unroll the loop.
    void defineFunction() {
        const uint32_t start = newId(), header = newId(), body = newId(), next = newId(), after = newId();
        const uint32_t flagged = newId(), end = newId(), counted = newId();
        add(spv::OpFunction, {void_, function_, spv::FunctionControlMaskNone, signature_});
        add(spv::OpLabel, {start});
        const uint32_t zero = value(spv::OpLoad, word_, {value(spv::OpAccessChain, wordPointer_, {buffer_, one_})});
        const uint32_t wanted = value(spv::OpIAdd, word_, {zero, passes_});
        add(spv::OpBranch, {header});
        add(spv::OpLabel, {header});
        const uint32_t passes = value(spv::OpPhi, word_, {zero_, start, counted, next});
        add(spv::OpLoopMerge, {after, next, spv::LoopControlDontUnrollMask});
        add(spv::OpBranch, {body});
        add(spv::OpLabel, {body});
        add(spv::OpIAdd, {word_, counted, passes, one_});
        add(spv::OpBranchConditional, {value(spv::OpUGreaterThanEqual, bool_, {counted, wanted}), after, next});
        add(spv::OpLabel, {next});
        add(spv::OpBranch, {header});
        add(spv::OpLabel, {after});
        const uint32_t isCut = value(spv::OpINotEqual, bool_, {counted, passes_});
        add(spv::OpSelectionMerge, {end, spv::SelectionControlMaskNone});
        add(spv::OpBranchConditional, {isCut, flagged, end});
        add(spv::OpLabel, {flagged});
        add(spv::OpStore, {value(spv::OpAccessChain, wordPointer_, {buffer_, zero_}), one_});
        add(spv::OpBranch, {end});
        add(spv::OpLabel, {end});
        add(spv::OpReturn, {});
        add(spv::OpFunctionEnd, {});
    }

    std::vector<uint32_t> words_;
    std::vector<Instruction> instructions_;
    uint32_t binding_;
    uint32_t block_ = newId(), buffer_ = newId(), function_ = newId();
    uint32_t void_ = 0, bool_ = 0, word_ = 0, signature_ = 0, wordPointer_ = 0;
    uint32_t zero_ = 0, one_ = 0, passes_ = 0;
};

struct GuardedProgram {
    Program original;
    std::vector<uint32_t> words;
    std::vector<Resource> resources;
};

}  // namespace

Program guardLoops(const Device& device, const Program& program) {
    Reflection reflection = program.reflection();
    Resource flag{.key = kLoopFlagKey,
                  .name = kLoopFlagKey,
                  .kind = ResourceKind::StorageBuffer,
                  .isWritable = true,
                  .element = {.scalar = Scalar::UInt},
                  .stride = sizeof(uint32_t)};
    for (const EntryPoint& entry : reflection.entryPoints) flag.stages |= maskOf(entry.stage);
    const auto placeAfter = [&](const auto& descriptors) {
        for (const auto& each : descriptors)
            if (each.set == 0) flag.binding = std::max(flag.binding, each.binding + 1);
    };
    placeAfter(reflection.constantBuffers);
    placeAfter(reflection.resources);
    GuardWriter writer(program.words(), flag.binding);
    if (!device.name().starts_with("llvmpipe") || !writer.hasLoop()) return program;

    const auto storage = std::make_shared<GuardedProgram>(
        GuardedProgram{program, writer.write(), {reflection.resources.begin(), reflection.resources.end()}});
    storage->resources.push_back(flag);
    reflection.resources = storage->resources;
    return {storage->words, reflection, storage};
}

}  // namespace spvmix::viewer
