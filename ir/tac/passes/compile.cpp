#include "ir/tac/passes/compile.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "ir/tac/dump.h"
#include "ir/tac/emit/emit.h"
#include "ir/tac/opcodes.h"
#include "ir/tac/passes/passes.h"
#include "ir/tac/structure.h"
#include "ir/tac/summarise.h"
#include "ir/tac/verify.h"

namespace spvmix::ir::tac {
namespace {

#ifdef NDEBUG
constexpr bool kVerifies = false;
#else
constexpr bool kVerifies = true;
#endif

/// A branch that goes can make the next one constant. Real shaders need two rounds at most.
constexpr int kMaxRounds = 4;

/// An assertion that says what is wrong.
void assertValid(const Function& function, const char* after) {
    if (!kVerifies) return;
    const std::string fault = verify(function);
    if (fault.empty()) return;
    std::fprintf(stderr, "after %s, %s\n%s", after, fault.c_str(), dump(function).c_str());
    std::abort();
}

void optimise(Function& function) {
    spreadPrecise(function);
    const bool mayLackOffsets = hasVaryingOffsets(function);
    foldFunction(function);
    std::optional<DeferredError> fault = mayLackOffsets ? settleOffsets(function) : std::nullopt;
    if (!fault) fault = resolveHandles(function);
    if (fault) abandon(function, std::move(*fault));
    if (function.debugLocals.empty()) {
        removeDeadValues(function);
    } else {
        removeDeadValuesButNamedLocals(function);
    }
    assertValid(function, "removeDeadValues");
    limitUnrolling(function);
    checkImageAtomics(function);
}

/// Counts the instructions whose effect outlasts the function, calls aside.
size_t countEffects(const Function& function) {
    return std::count_if(function.code.begin(), function.code.end(), [&](const Instruction& instruction) {
        if (instruction.isCore(spv::OpStore)) {
            const Operand pointer = function.operandsOf(instruction)[0];
            return !pointer.isValue() || function.code[pointer.index].storage != Storage::Function;
        }
        return instruction.op == Op::Discard || instruction.op == Op::StoreStreams ||
               (instruction.op == Op::Core && traitsOf(instruction).purity == Purity::Effects);
    });
}

void markEagerStatics(Fragment& fragment, std::span<const Function> functions) {
    const auto isCall = [](const Instruction& instruction) { return instruction.op == Op::Call; };
    for (Variable& variable : fragment.variables) {
        if (variable.initialiser == kNone) continue;
        const Function& initialiser = functions[variable.initialiser];
        // One of its effects is the store to the variable itself.
        const bool hasEffect = countEffects(initialiser) > 1;
        fragment.functions[variable.initialiser].hasEffect = hasEffect;
        variable.isEager = hasEffect || std::any_of(initialiser.code.begin(), initialiser.code.end(), isCall);
    }
}

}  // namespace

void foldFunction(Function& function) {
    for (int round = 0; round < kMaxRounds; ++round) {
        propagateValues(function);
        assertValid(function, "propagateValues");
        const bool hasChanged = simplifyBranches(function);
        assertValid(function, "simplifyBranches");
        if (!hasChanged) break;
    }
}

void abandon(Function& function, DeferredError fault) {
    std::erase_if(function.code, [](const Instruction& instruction) { return instruction.op != Op::Parameter; });
    function.faults.push_back(std::move(fault));
}

Fragment compile(Module module, const CompileOptions& options) {
    inlineCalls(module);
    Fragment fragment{std::move(module.declarations)};
    fragment.functions.reserve(module.functions.size());
    GlobalTable globals(fragment.globals);
    for (Function& function : module.functions) {
        assertValid(function, "lowering");
        ir::Function& out = fragment.functions.emplace_back();
        linkMarkers(function);
        summarise(function, out);
        optimise(function);
        out.faults = std::move(function.faults);
        out.hasEffect = countEffects(function) != 0;
        if (options.dump != nullptr) options.dump->append(options.dump->empty() ? "" : "\n").append(dump(function));
        emit(function, globals, options.sourceLines, out);
    }
    markEagerStatics(fragment, module.functions);
    fragment.index = indexDeclarations(fragment);
    return fragment;
}

}  // namespace spvmix::ir::tac
