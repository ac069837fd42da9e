// A fragment is one compiled mixin: its declarations, and its functions as finished SPIR-V words with the tables
// that let a link copy and patch them without decoding an instruction. It is immutable once made.
//
// An id in a function's words is an index into that function's id map, which the linker fills in:
//
//     [0, localCount)                         its own ids: 0 is the function, then parameters, labels and values
//     [localCount, + globals.size())          types and constants, through `Function::globals`
//     [localCount + globals.size(), ...)      `Function::symbols`
#pragma once

#include <array>
#include <memory>

#include "ir/fragment/debug_info.h"
#include "ir/fragment/features.h"
#include "ir/fragment/symbol.h"
#include "ir/types/stage_traits.h"

namespace spvmix::ir {

enum class GlobalKind : uint8_t { Type, Constant, GlslImport, SourceFile };

/// Something that a module declares once, however many fragments use it.
struct Global {
    Hash hash = 0;  // `spirvHash` or `hashConstant`; 0 for the other kinds.
    GlobalKind kind = GlobalKind::Type;
    uint32_t file = 0;  // The `OpString` of this entry of `Declarations::files`.
    Constant value;     // Of a type, only `value.type` counts.
};

enum class StepKind : uint8_t {
    Copy,     // `words`, with the ids at the positions in `relocations` looked up in the id map.
    Foreach,  // Region `a`, once for each element.

    // Expanded once the stage's streams are known. `result`, `a` and `b` index the id map.
    LoadStreams,     // result = the current streams, as `to`.
    StoreStreams,    // Sets the streams that `a`, of kind `from`, has.
    ConvertStreams,  // result = `a`, of kind `from`, as `to`. A field that `a` lacks takes the current stream.
    CombineStreams,  // result = `a` `opcode` `b`, field by field; each is of kind `to`, or a float if flagged.
    EmitVertex,      // Writes the stage's outputs from `a`, of kind `from`, and emits a vertex.
};

struct Step {
    StepKind kind = StepKind::Copy;
    StreamsKind from = StreamsKind::Streams;
    StreamsKind to = StreamsKind::Streams;
    bool isScalarA = false;
    bool isScalarB = false;
    uint16_t opcode = 0;  // OpFAdd, OpFSub, OpFMul or OpFDiv.
    Range words;
    Range relocations;
    uint32_t result = 0;
    uint32_t a = 0;
    uint32_t b = 0;
};

/// The function's body (region 0) or the body of one `foreach`. A `foreach` body starts and ends inside a block, and
/// no id that it defines is used outside it, so copies of it can simply follow each other.
struct Region {
    Range steps;            // Empty, and in no other region's steps, if folding removed it.
    Range symbols;          // Its own: `via`, `arguments` and its uses never reach outside this range.
    Range uses;             // In text order, from before folding. A symbol's first use of each kind is enough.
    Range locals;           // The ids that each copy needs anew. May include those of nested regions.
    uint32_t slot = kNone;  // The slot array that it runs over: a symbol of the enclosing region.
};

/// An operation that only some stages have.
struct StageRestriction {
    StageMask allowed = 0;
    std::string operation;  // As the source names it.
    Location location;
};

/// One function as SPIR-V words, with the tables that relocate it. The fields that a link reads most come first.
struct Function {
    Table<Region> regions;
    Table<Symbol> symbols;
    Table<uint32_t> words;  // From `OpFunction` to `OpFunctionEnd`.
    uint32_t localCount = 0;
    bool dependsOnStage = false;  // It has a late step, a `FieldIndex` or a type that does.
    bool hasEffect = false;       // It discards, or writes more than locals. An initialiser's own store does not count.
    bool hasDebugInfo = false;
    Hash hash = 0;      // Of its words, steps and globals.
    Features features;  // What its instructions need; types bring their own.
    Table<Use> uses;
    std::vector<StageRestriction> restrictions;
    std::vector<DeferredError> faults;

    Table<uint32_t> globals;  // Indices into `Fragment::globals`.
    Table<Step> steps;
    Table<uint32_t> relocations;  // Positions in `words`, rising.
    std::string name;             // `Shader.method`
    std::vector<uint32_t>
        nonUniformIds;                 // Locals that `NonUniformResourceIndex` gives. The link follows them forwards.
    std::vector<uint32_t> preciseIds;  // Locals that feed a `precise` value. The link follows them backwards.
    std::vector<uint32_t> relaxedIds;  // Locals that get `RelaxedPrecision`.
    Table<uint32_t> symbolArguments;
    FunctionDebugInfo debug;  // Empty without `hasDebugInfo`.

    uint32_t firstSymbolId() const { return localCount + static_cast<uint32_t>(globals.size()); }
};

/// Facts that follow from the declarations, worked out once so that a link need not search for them.
struct FragmentIndex {
    bool needsHoisting = false;  // It declares a stage member or a struct.
    bool hasCloneMethods = false;
    bool hasEntryMethod = false;
    std::array<uint32_t, kStageCount> entryMethods{};  // By `Stage`: the method of its entry point, or none.
    std::vector<uint32_t> semanticStreams;             // The variables that have a semantic.
    std::vector<uint32_t> eagerStatics;                // The variables that are `isEager`.
};

FragmentIndex indexDeclarations(const Declarations& declarations);

struct Fragment : Declarations {
    FragmentIndex index;
    Table<Global> globals;
    Table<Function> functions;
};

}  // namespace spvmix::ir
