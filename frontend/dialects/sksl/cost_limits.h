// Limits the cost of a program, so that none can hang a device: each loop's passes are counted, and loops and calls are
// multiplied out.
#pragma once

#include <deque>

#include "frontend/sema/names/shader_context.h"

namespace spvmix::frontend::sksl {

/// For one pixel, with one more for each loop that is entered. Lavapipe silently ends all loops after 65535.
inline constexpr uint64_t kMaxPasses = 65'000;
/// For one pixel.
inline constexpr uint64_t kMaxOperations = 4'000'000;
/// With every call inlined, as drivers do.
inline constexpr uint64_t kMaxInlinedOperations = 100'000;
/// A program with at most this many for one pixel is small enough for drivers to unroll its loops.
inline constexpr uint64_t kMaxUnrolledOperations = 5'000;
inline constexpr uint32_t kMaxCallDepth = 64;
/// Also through calls. Loops of one pass cost nothing to run, but nests of them take a driver very long to compile.
inline constexpr uint32_t kMaxLoopDepth = 16;
/// Among which an index that is not constant may choose, unless they are a uniform's. Lavapipe makes a branch for each,
/// and takes a time to compile them that grows with the cube of their number.
inline constexpr uint64_t kMaxIndexedElements = 512;

/// `for (T index = first; index comparison bound; index += step)`
struct CountedLoop {
    ir::Type type;
    double first = 0;
    ast::Op comparison = ast::Op::Less;
    double bound = 0;
    double step = 0;
};

/// Counts a loop's iterations in the arithmetic of its index's type. Returns nothing beyond kMaxPasses, or if the index
/// would stall or overflow.
std::optional<uint32_t> countPasses(const CountedLoop& loop);

struct Routine {
    ir::tac::Function function;
    std::vector<uint32_t> passes;  // Of each loop, in order.
};

/// Reports recursion anywhere, and too much work in the first routine and what it calls. Otherwise returns its
/// operations for one pixel.
std::optional<uint64_t> checkWork(const std::deque<Routine>& routines, sema::ShaderContext& scope);

/// Asks drivers to keep the loops that can end early, and in a small program to unroll the rest that have no hint yet.
void hintUnrolling(ir::tac::Function& function, bool isSmall);

}  // namespace spvmix::frontend::sksl
