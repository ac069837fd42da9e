// What the writer and the reader of fragment files agree on, besides the order of the tables.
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
    Shader = 1,
    Class,
    Block,
    Variable,
    Slot,
    Method,
    Global,
    Function,
    Symbol,
    Placement,
    Foreach,
    EndForeach,
    Requirements,
    Type,
};

/// The digits that belong at `position`: a hash of every other word.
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
