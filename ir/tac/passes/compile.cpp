#include "ir/tac/passes/compile.h"

#include <cstdio>
#include <cstdlib>

#include "ir/tac/dump.h"
#include "ir/tac/emit/emit.h"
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
    for (int round = 0; round < kMaxRounds; ++round) {
        propagateValues(function);
        assertValid(function, "propagateValues");
        const bool hasChanged = simplifyBranches(function);
        assertValid(function, "simplifyBranches");
        if (!hasChanged) break;
    }
    removeDeadValues(function);
    assertValid(function, "removeDeadValues");
}

}  // namespace

Fragment compile(Module module, const CompileOptions& options) {
    Fragment fragment{std::move(module.declarations)};
    fragment.index = indexDeclarations(fragment);
    fragment.functions.reserve(module.functions.size());
    GlobalTable globals(fragment.globals);
    for (Function& function : module.functions) {
        assertValid(function, "lowering");
        ir::Function& out = fragment.functions.emplace_back();
        out.faults = std::move(function.faults);
        linkMarkers(function);
        summarise(function, out);
        optimise(function);
        if (options.dump != nullptr) options.dump->append(options.dump->empty() ? "" : "\n").append(dump(function));
        emit(function, globals, options.sourceLines, out);
    }
    return fragment;
}

}  // namespace spvmix::ir::tac
