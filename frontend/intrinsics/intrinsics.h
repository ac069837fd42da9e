// HLSL's intrinsic functions and the methods of its resources. Each is a row in the table of its family, with two
// functions: `match`, which the checker calls with the arguments' types, and `emit`, which makes the code and, for
// constant arguments, the value.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "frontend/emit/place_emitter.h"
#include "frontend/intrinsics/match.h"

namespace spvmix::frontend::intrinsics {

using emit::Emitter;
using emit::Opcodes;
using emit::RValue;
using emit::Value;
using ir::tac::Operand;
using ir::tac::Operands;
using Rows = std::span<const RValue>;

struct Invocation;

enum class Effect : uint8_t {
    None,      // The result follows from the arguments, so it can be folded.
    Some,      // It writes, synchronises, or depends on which lanes take part.
    Discards,  // It can end the invocation.
};

/// An argument that the source does not spell out. The checker adds it after the others.
enum class HiddenArgument : uint8_t {
    None,
    LaneIndex,
    LaneCount,
    Partitioning,
    StorageRules,
    // The rest are the stage's: see ir/fragment/stage_variables.h.
    RayValue,  // The system value in `codes`.
    RayPayload,
    CallableData,
    HitReport,  // The attributes, and the ray's current length.
    MeshCounts,
    TaskLaunch,  // The payload, and the counts.
    Vertex,      // Only in plain HLSL.
    EndOfHit,    // Nothing is added, but the caller must be one that can end there.
};

struct Intrinsic {
    std::string_view name;
    uint8_t minArguments = 0;
    uint8_t maxArguments = 0;
    /// Says how each argument is taken, and returns the type of the result.
    Type (*match)(Match&) = nullptr;
    RValue (*emit)(Invocation&) = nullptr;
    Domain domain = Domain::Any;
    Opcodes codes;  // Whatever `emit` needs to know.
    Effect effect = Effect::None;
    HiddenArgument hidden = HiddenArgument::None;
    bool takesTypeArgument = false;
    bool takesPixelInput = false;  // Its first argument stands for the input itself, not for a value.
};

/// One call, whose arguments are as `match` asked for them.
struct Invocation {
    emit::PlaceEmitter& code;
    const Intrinsic& intrinsic;
    const Value& object;  // Of a method.
    std::span<const Value> arguments;
    const Type& result;

    const RValue& operator[](size_t index) const { return arguments[index].term; }
    std::vector<RValue> operands() const;
    /// The argument at `index`, if the call has that many.
    const Value* optional(size_t index) const { return index < arguments.size() ? &arguments[index] : nullptr; }
    /// Writes an `out` argument.
    void output(size_t index, const RValue& value) const { code.store(arguments[index], value); }
};

const Intrinsic* findIntrinsic(std::string_view name);
const Intrinsic* findMethod(const Argument& object, std::string_view name);
/// Empty unless the name is one of HLSL's that spvmix leaves out.
std::string_view whyUnsupported(std::string_view name);
void collectIntrinsicNames(std::vector<std::string_view>& names);
void collectMethodNames(const Argument& object, std::vector<std::string_view>& names);

/// Matches the arguments of a call. The result has a `problem` if they do not fit.
Signature signatureOf(const Intrinsic& intrinsic, const ArgumentFacts& object,
                      std::span<const ArgumentFacts> arguments);

}  // namespace spvmix::frontend::intrinsics
