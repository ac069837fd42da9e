// Three-address code: typed, structured, and close enough to SPIR-V that emitting it decides nothing.
//
// A function is a flat list of instructions. Each defines at most one value, named by its index, and may use only
// earlier values of its own or an enclosing construct. There are no phis: what crosses control flow goes through a
// `Local`. Constructs are bracketed by marker instructions.
#pragma once

#include "ir/fragment/debug_info.h"
#include "ir/fragment/symbol.h"

namespace spvmix::ir::tac {

enum class Op : uint8_t {
    Nop,   // What a pass leaves of an instruction that it removes.
    Core,  // The spv::Op `code`, with SPIR-V's operands less the result and its type. Never control flow or a call.
    Glsl,  // The GLSL.std.450 instruction `code`.

    Parameter,  // They come first, in order.
    Local,      // A pointer to a function variable, which starts at zero or at its constant operand. It may
                // be used anywhere after this instruction.
    Call,       // symbol, arguments..., then `code` pointers to storage buffers, if the symbol cannot list them
    Note,       // symbol, literal `Access`: an event for the summary. Stream accesses are stated only this way.

    // See handles.h. Neither outlasts the passes.
    HandleOf,    // pointer to a resource
    ResourceOf,  // handle: a pointer to the resource

    If,  // condition
    Else,
    EndIf,
    Loop,
    While,       // condition: leaves the loop if false. Directly inside a loop, before `Continuing`.
    Continuing,  // Where `Continue` goes. Every loop has one.
    EndLoop,     // [condition]: goes round again, if true.
    Switch,      // selector
    Case,        // literals...: falls into the next case unless it ends in a jump.
    Default,     // literals...: labels that share the default's code.
    EndSwitch,
    Foreach,  // symbol of a slot array. Not a loop for `Break` and `Continue`.
    EndForeach,
    Break,
    Continue,
    Return,   // [value]
    Discard,  // The pixel goes on as a helper, so this is no jump.

    // As the `StepKind`s of these names. The kinds come from the types of the result and operands.
    LoadStreams,
    StoreStreams,    // value
    ConvertStreams,  // value
    CombineStreams,  // a, b, with `code` the spv::Op
    EmitVertex,      // value
};

/// `kNonUniform` marks the copy that `NonUniformResourceIndex` makes. `kPrecise` marks a value, or a local or parameter
/// that holds one, and `spreadPrecise` passes it on to whatever feeds that. `kRelaxed` marks arithmetic
/// on `min16` types, and `kOtherFormat` a call that passes an image to a parameter of another format.
enum Hint : uint8_t {
    kUnroll = 1,
    kDontUnroll = 2,
    kFlatten = 4,
    kBranch = 8,
    kNonUniform = 16,
    kPrecise = 32,
    kRelaxed = 64,
    kOtherFormat = 128
};

enum class OperandKind : uint8_t { Value, Constant, Symbol, Literal };

struct Operand {
    OperandKind kind = OperandKind::Literal;
    uint32_t index = 0;  // Into the function's `code`, `constants` or `symbols`; or the literal itself.

    static Operand literal(uint32_t word) { return {OperandKind::Literal, word}; }
    static Operand value(uint32_t instruction) { return {OperandKind::Value, instruction}; }
    bool isValue() const { return kind == OperandKind::Value; }
    bool isConstant() const { return kind == OperandKind::Constant; }
    bool operator==(const Operand&) const = default;
};

struct Instruction {
    Op op = Op::Nop;
    Storage storage = Storage::None;  // Unless `None`, the result is a pointer to `type`.
    uint8_t hints = 0;
    /// Besides the uses above, `compile` keeps the region's number in that of a `Foreach`, and `kNeverReached` in that
    /// of an `EndIf`, `EndLoop` or `EndSwitch`. That of a `Local` or `Parameter` may count from 1 in `debugLocals`.
    uint32_t code = 0;
    uint32_t next = 0;  // Of a marker: the next marker of its construct. Set by `linkMarkers`.
    Type type;          // Void if it has no result.
    Range operands;
    Location location;
    /// What the source called: names the operation if a stage lacks it. Points to static text.
    std::string_view spelling;

    bool isCore(uint32_t opcode) const { return op == Op::Core && code == opcode; }
};

inline constexpr uint32_t kNeverReached = 1;

struct Function {
    std::string name;
    Type result;
    std::vector<Instruction> code;
    std::vector<Operand> operands;
    std::vector<Constant> constants;
    /// As an operand, a variable's symbol is a pointer to it. That of a uniform may only be the base of an
    /// `OpAccessChain` whose first index is its `MemberIndex`.
    std::vector<Symbol> symbols;
    std::vector<uint32_t> symbolArguments;
    std::vector<DeferredError> faults;
    std::vector<DebugLocal> debugLocals;
    Location location;

    /// Null unless it is a `Local` or `Parameter` that has a name for debuggers.
    const DebugLocal* debugLocalOf(const Instruction& instruction) const {
        const bool isVariable = instruction.op == Op::Local || instruction.op == Op::Parameter;
        return isVariable && instruction.code - 1 < debugLocals.size() ? &debugLocals[instruction.code - 1] : nullptr;
    }
    std::span<const Operand> operandsOf(const Instruction& instruction) const {
        return instruction.operands.of(operands);
    }
    /// Gives an operand's type; for a pointer, the type that it points to. The operand must not be a literal.
    const Type& typeOf(Operand operand) const {
        if (operand.kind == OperandKind::Value) return code[operand.index].type;
        return operand.isConstant() ? constants[operand.index].type : symbols[operand.index].type;
    }
};

/// One mixin, checked and lowered.
struct Module {
    Declarations declarations;
    std::vector<Function> functions;
};

}  // namespace spvmix::ir::tac
