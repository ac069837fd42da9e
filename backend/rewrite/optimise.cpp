// Runs SPIRV-Tools' optimiser. Its own recipes drop unused inputs and buffer members, so the passes are listed here.
#include <spirv-tools/optimizer.hpp>
#include <spirv/unified1/spirv.hpp>

#include "backend/codes.h"
#include "backend/rewrite/rewrite.h"
#include "backend/stack_need.h"
#include "support/diagnostics.h"

namespace spvmix::backend {
namespace {

using spvtools::Optimizer;

void addInlining(Optimizer& passes) {
    passes.RegisterPass(spvtools::CreateWrapOpKillPass())
        .RegisterPass(spvtools::CreateDeadBranchElimPass())
        .RegisterPass(spvtools::CreateMergeReturnPass())
        .RegisterPass(spvtools::CreateInlineExhaustivePass())
        .RegisterPass(spvtools::CreateEliminateDeadFunctionsPass());
}

Optimizer::PassToken removeDeadCode() {
    return spvtools::CreateAggressiveDCEPass(/*preserve_interface=*/true);
}

void addPropagation(Optimizer& passes) {
    passes.RegisterPass(spvtools::CreateScalarReplacementPass())
        .RegisterPass(spvtools::CreateLocalAccessChainConvertPass())
        .RegisterPass(spvtools::CreateLocalSingleBlockLoadStoreElimPass())
        .RegisterPass(spvtools::CreateLocalSingleStoreElimPass())
        .RegisterPass(spvtools::CreateLocalMultiStoreElimPass())
        .RegisterPass(removeDeadCode())
        .RegisterPass(spvtools::CreateCCPPass())
        .RegisterPass(removeDeadCode());
}

void addSimplification(Optimizer& passes, Optimisation goal) {
    if (goal == Optimisation::Speed) passes.RegisterPass(spvtools::CreateLoopUnrollPass(/*fully_unroll=*/true));
    passes.RegisterPass(spvtools::CreateDeadBranchElimPass()).RegisterPass(spvtools::CreateSimplificationPass());
    addPropagation(passes);
    passes.RegisterPass(spvtools::CreateVectorDCEPass())
        .RegisterPass(spvtools::CreateDeadInsertElimPass())
        .RegisterPass(spvtools::CreateDeadBranchElimPass())
        .RegisterPass(spvtools::CreateIfConversionPass())
        .RegisterPass(spvtools::CreateBlockMergePass())
        .RegisterPass(spvtools::CreateSimplificationPass())
        .RegisterPass(spvtools::CreateRedundancyEliminationPass())
        .RegisterPass(removeDeadCode())
        .RegisterPass(spvtools::CreateCFGCleanupPass());
}

/// Gives each entry point its own copy of the private variables that no other kind of function uses. Stages share
/// their streams' variables, and the optimiser can turn only those of a single function into values.
class PrivateSeparator {
public:
    explicit PrivateSeparator(const ParsedModule& module)
        : module_(module), entryNumbers_(module.bound()), firstCopies_(module.bound()), bound_(module.bound()) {
        for (const Instruction& instruction : module.instructions) survey(instruction);
    }

    Words separate() {
        Words out(module_.header.begin(), module_.header.end());
        out[kBoundWord] = bound_;
        for (const Instruction& instruction : module_.instructions) {
            const bool isEntry = instruction.opcode == spv::OpEntryPoint;
            copy(instruction, entryNumbers_[isEntry ? instruction.words[2] : instruction.function], out);
            if (!firstCopies_[instruction.result]) continue;
            for (uint32_t entry = 1; entry <= entryCount_; ++entry) copy(instruction, entry, out);
        }
        return out;
    }

private:
    void survey(const Instruction& instruction) {
        if (instruction.opcode == spv::OpEntryPoint) entryNumbers_[instruction.words[2]] = ++entryCount_;
        if (instruction.opcode == spv::OpVariable && instruction.words[3] == spv::StorageClassPrivate) {
            firstCopies_[instruction.result] = bound_;
            bound_ += entryCount_;
        }
        if (!instruction.function || entryNumbers_[instruction.function]) return;
        for (const uint16_t place : module_.idsOf(instruction)) firstCopies_[instruction.words[place]] = 0;
    }

    void copy(const Instruction& instruction, uint32_t entry, Words& out) const {
        const size_t start = out.size();
        out.insert(out.end(), instruction.words.begin(), instruction.words.end());
        for (const uint16_t place : module_.idsOf(instruction)) {
            const uint32_t firstCopy = firstCopies_[instruction.words[place]];
            if (entry && firstCopy) out[start + place] = firstCopy + entry - 1;
        }
    }

    const ParsedModule& module_;
    Words entryNumbers_;  // By function, from 1.
    Words firstCopies_;   // By variable.
    uint32_t entryCount_ = 0;
    uint32_t bound_;
};

Words separatePrivates(const ParsedModule& module) {
    return PrivateSeparator(module).separate();
}

Words dropUnreached(const ParsedModule& module) {
    return extractStages(module, ~StageMask{0});
}

}  // namespace

Result<Words> optimise(std::span<const uint32_t> words, Optimisation goal) {
    Diagnostic error = makeError(codes::kOptimiserFailed, "the optimiser failed on this program");
    Optimizer inlining(SPV_ENV_VULKAN_1_2);
    Optimizer propagation(SPV_ENV_VULKAN_1_2);
    Optimizer simplification(SPV_ENV_VULKAN_1_2);
    addInlining(inlining);
    if (goal != Optimisation::None) {
        addPropagation(propagation.RegisterPass(spvtools::CreatePrivateToLocalPass()));
        addSimplification(simplification, goal);
    }
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    options.set_preserve_bindings(true);

    Words current(words.begin(), words.end());
    const auto run = [&](Optimizer& passes, Words (*then)(const ParsedModule&)) {
        passes.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
            error.notes.push_back({.message = message});
        });
        Words made;
        const auto runPasses = [&] { return passes.Run(current.data(), current.size(), &made, options); };
        if (!ir::withStack(toolsStackBytes(current), runPasses)) return false;
        const std::optional<ParsedModule> module = ParsedModule::parse(made);
        if (module) current = then(*module);
        return module.has_value();
    };
    if (run(inlining, separatePrivates) && run(propagation, keepHugeLoopsRolled) && run(simplification, dropUnreached))
        return {std::move(current)};
    return {.diagnostics = {error}};
}

}  // namespace spvmix::backend
