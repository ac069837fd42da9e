// Symbols: the references in a function that only a link can resolve.
#pragma once

#include "ir/fragment/declarations.h"

namespace spvmix::ir {

enum class SymbolKind : uint8_t {
    // Functions. `arguments` lists the symbols of the storage buffers passed.
    Call,        // The last override of `member`, a signature: in the node of `via`, or the root's if `isStage`.
    BaseCall,    // The override of `member` before the calling mixin's place.
    DirectCall,  // This fragment's function number `index`: one from file level.

    // Variables.
    Variable,         // `member`, a name's hash, of `owner`. For a uniform the id is its block's variable.
    MemberIndex,      // An `int` constant: where the uniform `via` is in its block.
    FieldIndex,       // An `int` constant: where the stream `via` is in the struct of `StreamsKind` `index`.
    BufferParameter,  // The variable passed as storage-buffer parameter number `index`, counting only those.
    Counter,          // The counter of the buffer `via`.
    InputPort,        // The pixel stage's input variable for the stream `via`.

    // Nodes. They have no id, and serve as the `via` of calls, variables and slots.
    Slot,            // `member`, a name's hash, of `owner`. Unless an array, it stands for its node.
    SlotElement,     // Element `index` of the slot array `via`.
    ForeachElement,  // The current element of the enclosing `foreach` at depth `index`; the outermost is 0.
};

struct Symbol {
    SymbolKind kind = SymbolKind::Call;
    bool isStage = false;
    bool isInCode = false;  // In a fragment: whether the words still mention it, after folding.
    uint32_t via = kNone;   // An earlier symbol. Where a node is expected, none means the function's own.
    ClassIndex owner = kOwnClass;
    /// For `Variable` and `Slot`, the index in the owner's list: a hint, as macros can move it. For `Call` and
    /// `BaseCall`, the index of this mixin's own method of that signature, or none.
    uint32_t index = kNone;
    Hash member = 0;
    Range arguments;  // In the function's `symbolArguments`.
    /// For `Variable` and `BufferParameter` the logical type; for calls the function type, as SPIR-V has it.
    Type type;
    std::string name;  // For diagnostics and `OpName`.
    Location location;
    /// Of a `Call`: the mixin's own method was copied into the caller, so the link only checks that nothing overrides
    /// it.
    bool isInlined = false;
};

/// One event of a function's summary.
enum class Access : uint8_t {
    Call,
    Mention,     // Of anything but a stream.
    Read,        // Of a stream, also as a field of `Streams` or `Constants`.
    Write,       // Likewise, and as a field of `Output`.
    ReadInput,   // Of a field of `Input`.
    ReadOutput,  // Of a field of `Output`.
    Foreach,     // `target` is a region, not a symbol.
    MayWrite,    // A `Write` to a part of the stream, or on some paths only.
    MayCall,     // A `Call` on some paths only.
};

constexpr bool isCall(Access access) {
    return access == Access::Call || access == Access::MayCall;
}

constexpr bool isWrite(Access access) {
    return access == Access::Write || access == Access::MayWrite;
}

/// An error in a function that counts only if a link reaches the function.
struct DeferredError {
    std::string code;
    std::string message;
    Location location;
};

struct Use {
    Access access = Access::Call;
    uint32_t target = 0;
};

}  // namespace spvmix::ir
