// The functions and variables that a program reaches, with their symbols bound.
#pragma once

#include <spvmix/host_layout.h>

#include <array>

#include "mixer/state/tree.h"

namespace spvmix::mixer {

struct LinkedBuffer;

using ir::indexOf;
using ir::kStageCount;
using ir::traitsOf;

constexpr size_t indexOf(ir::StreamsKind kind) {
    return static_cast<size_t>(kind);
}

/// What one stage does with a stream.
enum StreamFlag : uint8_t {
    kRead = 1,  // Before any write, so its value has to come from outside.
    kWritten = 2,
    kReadAsOutput = 4,
    kTouched = 8,
    kInput = 16,
    kOutput = 32,
    kReplaced = 64,     // Written whole, on every path.
    kMayReadOld = 128,  // Read after a write, but before it was replaced.
};

/// A place in a mixin's source.
struct Site {
    const NodeMixin* entry = nullptr;
    ir::Location location;
};

struct Binding {
    uint32_t set = 0;
    uint32_t number = ir::kNone;
};

struct LinkedVariable {
    const ir::Variable* declaration = nullptr;
    NodeMixin* entry = nullptr;
    uint64_t order = 0;
    uint32_t id = 0;
    uint32_t ordinal = 0;     // Among the variables of the stage being emitted.
    StageMask usedIn = 0;     // By the summaries.
    StageMask emittedIn = 0;  // By the code that survived folding.
    bool isPrecise = false;
    LinkedFunction* initialiser = nullptr;

    // Uniforms and resources.
    std::string_view key;
    LinkedBuffer* buffer = nullptr;
    uint32_t member = 0;
    uint32_t offset = 0;
    Binding binding;
    bool compares = false;     // Of the sampler of a sampled texture, whose type does not say.
    uint32_t imageFormat = 0;  // The one that the link gave an image that has none of its own.

    // Streams.
    std::string_view semanticName;
    ir::Semantic semantic;
    uint8_t interpolation = 0;
    bool isReadPerVertex = false;  // By `GetAttributeAtVertex`.
    uint8_t fieldOf = 0;           // A bit for each `StreamsKind` that code reaches it through.
    std::array<uint8_t, kStageCount> flags{};
    std::array<uint32_t, 4> fieldIndex{ir::kNone, ir::kNone, ir::kNone, ir::kNone};  // In the stage being emitted.
    Site firstRead;

    const ir::Type& type() const { return declaration->type; }
    Site site() const { return {entry, declaration->location}; }
    bool is(ir::VariableKind kind) const { return declaration->kind == kind; }
    bool isStream() const { return is(ir::VariableKind::Stream) || is(ir::VariableKind::PatchStream); }
};

inline bool inMergedOrder(const LinkedVariable* a, const LinkedVariable* b) {
    return a->order < b->order;
}

/// All kept `cbuffer` blocks of one name.
struct LinkedBuffer {
    std::string_view name;
    bool isPushConstant = false;
    bool isShaderRecord = false;
    ir::RequestedBinding requested;
    std::span<LinkedVariable*> members;
    uint32_t size = 0;
    Binding binding;
    uint32_t id = 0;
    StageMask emittedIn = 0;
    const HostLayout::Group* hostGroup = nullptr;
};

/// What a symbol stands for; its kind says which.
union Target {
    LinkedFunction* function;
    LinkedVariable* variable;
    FilledSlot* slot;
};

struct Unrolled;

/// One copy of a region.
struct BoundRegion {
    Target* targets = nullptr;  // Parallel to the region's symbols.
    Unrolled* unrolled = nullptr;

    const Unrolled* loopOf(uint32_t region) const;
    std::span<const BoundRegion> copiesOf(uint32_t region) const;
};

/// The copies of one `foreach` body, in a list with those of its siblings.
struct Unrolled {
    uint32_t region = 0;
    std::span<BoundRegion> copies;
    Unrolled* next = nullptr;
    /// Parallel to `copies`, or null. A copy that has one runs only if this function returns true.
    LinkedFunction** guards = nullptr;
};

inline const Unrolled* BoundRegion::loopOf(uint32_t region) const {
    const Unrolled* loop = unrolled;
    while (loop && loop->region != region) loop = loop->next;
    return loop;
}

inline std::span<const BoundRegion> BoundRegion::copiesOf(uint32_t region) const {
    const Unrolled* loop = loopOf(region);
    return loop ? loop->copies : std::span<BoundRegion>();
}

/// A function of one entry, for one choice of storage-buffer arguments.
struct LinkedFunction {
    const ir::Function* code = nullptr;
    NodeMixin* entry = nullptr;
    std::span<LinkedVariable* const> buffers;
    LinkedFunction* forOtherBuffers = nullptr;
    const LinkedFunction* next = nullptr;  // In the order of binding, which later passes mostly follow.
    BoundRegion body;
    const CompiledMixin* block = nullptr;  // The block of a pass that it was bound in.
    bool dependsOnBlock = false;           // Another block may need another copy.
    bool isReached = false;
    bool isBeingBound = false;
    bool usesStreams = false;     // Its callees count too.
    StageMask barredFrom = 0;     // The stages that lack one of its operations, or of its callees'.
    bool hasEffect = false;       // Its callees count too.
    bool dependsOnStage = false;  // Its callees count too.
    StageMask analysedIn = 0;
    StageMask emittedIn = 0;
    uint32_t depth = 0;  // Of the calls below it, and the `foreach` bodies around them.
    uint32_t id = 0;
    ir::Hash hash = 0;  // For the stage being emitted.
};

}  // namespace spvmix::mixer
