// What the writer and the reader of fragment files agree on, besides the order of the tables, which is in schema.h.
//
// The code. There is no second copy of it. A method or an initialiser is a function, exported as `Shader.method`, and
// everything that only a link can settle is an import:
//
//   A call                                  A function: `Shader.method`, `base.method`, `Shader.slot.method` or
//                                           `element0.method`.
//   A stream, static, groupshared variable  A variable.
//   or resource
//   A uniform                               A struct with that one member. The constant `Shader.name.member` stands for
//                                           its index in the linked block.
//   A structured-buffer parameter, counter  A storage buffer.
//   `Streams`, `Input`, `Output` and        Structs of the fields that the fragment mentions, indexed by constants
//   named `Constants`                             `Shader.stream.field`. Copies of those, arithmetic, `Append`   The
//   functions `spvmix.loadStreams`, `storeStreams`, `convertStreams`,
//                                           `combineStreams.opN`, where N is the opcode, and `emitVertex`.
//
// The tables. They are `OpExtInst`s, each of which starts a `Record`. Their operands, joined in order, are one sequence
// of values: the required features, the types, the shader, and the ids of its functions.
//
//   A number, flag, enumeration or float    An `OpConstant` of `uint`. 64 bits take two, the low half first.
//   A text                                  An `OpString`. One that is too long for that, or has zero bytes, is its
//                                           length and then its pieces.
//   A list                                  Its length, then its items.
//   An optional value                       0, or 1 and the value.
//   A type                                  Its number among the types.
//   A record                                How many operands follow, then its fields.
//
// Versions. ir/storage/v1 holds the schema of release 1.0, which never changes. Neither may any hash that a file
// stores: those of names, types, constants, signatures and interfaces. A new property counts in them only where it is
// set. tests/compatibility checks both promises.
#pragma once

#include "ir/storage/encoding/table_input.h"

namespace spvmix::ir::fragment_file {

using storage::kMaxParts;
using storage::Placement;

/// The version that is written. schema.h says which changes need a new one.
inline constexpr uint32_t kVersion = 2;

/// The extended instruction set of our tables is named this, followed by the version.
inline constexpr std::string_view kSetPrefix = "NonSemantic.Spvmix.Fragment.";

/// The module's first `OpString` is this, followed by 16 hexadecimal digits. Its length is whole words.
inline constexpr std::string_view kChecksumPrefix = "checksum";
inline constexpr size_t kChecksumWords = 4;

/// The instructions of that set.
enum class Record : uint8_t {
    Shader = 1,  // Its kind, entry points, generics, bases, layout, signatures, attributes, files and macros.
    Class,       // A shader that it mentions, with its arguments. The first is the shader itself.
    Block,       // A `cbuffer` or `rgroup`.
    Variable,
    Slot,
    Method,
    Global,     // A type or constant that the code uses.
    Function,   // Its summary, copy steps, regions, stage restrictions, and a bit for each word that is an id.
    Symbol,     // Of that function.
    Placement,  // The module's ids for one function's locals, types, constants and symbols.
    Foreach,    // These two enclose a `foreach` body in the code. Their operand is the region's number.
    EndForeach,
    Requirements,  // The names of the features that a reader must have, and the number of types.
    Type,          // Each comes after its parts.
};

/// The digits that belong at `position`: from XXH3 hashes of the words before and after them.
std::string checksumOf(std::span<const uint32_t> words, size_t position);

/// Whether every index and range in the fragment is in bounds. The ids in its words are not looked at.
bool isConsistent(const Fragment& fragment);
/// Of a consistent fragment: whether each thing is of the kind that a link takes it for.
bool hasRightKinds(const Fragment& fragment);

constexpr bool hasResult(const Step& late) {
    return late.kind != StepKind::StoreStreams && late.kind != StepKind::EmitVertex;
}

/// Visits steps in text order, and a `Foreach` once more after its body, with `isEnd` set.
template <class Steps, class Visit>
void walkSteps(Steps& steps, std::span<const Region> regions, uint32_t region, Visit& visit) {
    for (auto& step : regions[region].steps.of(steps)) {
        visit(step, false);
        if (step.kind != StepKind::Foreach) continue;
        walkSteps(steps, regions, step.a, visit);
        visit(step, true);
    }
}

}  // namespace spvmix::ir::fragment_file
