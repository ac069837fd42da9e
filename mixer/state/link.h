// The state of one link, which the passes fill in turn. All of it but the diagnostics lives in a scratch arena.
#pragma once

#include <spvmix/internal/shared_interface.h>
#include <spvmix/shader_mixer.h>

#include "ir/fragment/blocks.h"
#include "mixer/state/stage.h"
#include "support/arena.h"
#include "support/stack.h"

namespace spvmix::mixer {

struct Choices;
class HostPlaces;

/// One binding, in merged order. Exactly one of the two is set.
struct Descriptor {
    LinkedBuffer* buffer = nullptr;
    LinkedVariable* resource = nullptr;

    Binding& binding() const { return buffer ? buffer->binding : resource->binding; }
};

/// A function of the module, and what it was copied from.
struct CopiedFunction {
    const ir::Function* code = nullptr;
    const ir::Fragment* fragment = nullptr;
    uint32_t id = 0;
};

/// The rules that differ with the kind of program. As constructed, they are those of a composition of mixins.
struct LinkPolicy {
    bool isolatesBlocks = false;        // A call runs the method that its block inherits: see block_dispatch.h.
    bool keepsMaterialBuffers = false;  // Whole, so that all passes of a surface can share them.
    bool hasInvariantPosition = false;  // So that the depth and colour passes of a surface agree.
    StageMask sufficientStages = ir::maskOfAll(Stage::Fragment, Stage::Compute);  // A program needs one of these.
};

struct Link {
    Link(ir::Arena& scratch, const ir::FragmentSnapshot& fragments, const Composition& whole,
         const LinkOptions& linkOptions)
        : arena(scratch), snapshot(fragments), composition(whole), options(linkOptions) {
        for (const ir::StageTraits& traits : ir::kStages) stage(traits.stage) = {traits.stage, traits.entryMethod};
    }

    ir::Arena& arena;
    const ir::FragmentSnapshot& snapshot;
    const Composition& composition;
    const LinkOptions& options;
    Diagnostics diagnostics;
    uint32_t errorCount = 0;
    ir::StackGuard stack;
    bool isCold = false;  // Other work has probably pushed the fragments out of the caches since the last link.
    bool* needsCompiler = nullptr;  // See `FragmentRequest`.

    Node* root = nullptr;
    ir::HashTable<MixinIdentity*> classes{arena, 512};
    ir::ArenaVector<NodeMixin*> entries{arena, 512};  // In merged order.

    ir::HashTable<Chain*> chains{arena, 1024};         // By node and signature.
    ir::HashTable<NodeMixin*> ownEntries{arena, 256};  // By node and class; not for the root.
    ir::HashTable<ir::Hash> chainOwners{arena, 2};     // By mixin and signature, where the link decides them.
    bool copiesWholeStreams = false;                   // Whether any `Streams` value is used other than field by field.

    std::array<LinkedStage, kStageCount> stages;
    ir::ArenaVector<LinkedVariable*> streams{arena, 128};  // Those that any stage touches, in merged order.

    /// The statics whose initialisers run in every stage that can, for their effects, whether or not anything reads
    /// them.
    ir::ArenaVector<LinkedVariable*> eagerStatics{arena, 0};

    // Ids of the module, from which `markPrecise` and `markNonUniform` start.
    ir::ArenaVector<uint32_t> preciseIds{arena, 0};
    ir::ArenaVector<uint32_t> nonUniformIds{arena, 0};

    /// The hidden variables of the mesh and ray-tracing stages, by name. Each mixin declares those that it uses.
    ir::HashTable<LinkedVariable*> stageVariables{arena, 2};
    ir::ArenaVector<CopiedFunction> debugFunctions{arena, 0};  // Those with debug information, in the module's order.

    LinkPolicy policy;
    std::shared_ptr<Choices> choices;  // Set if the composition has any: see mixer/choices/.
    NodeMixin* plainFile = nullptr;    // Set if the program is a plain HLSL file.

    LinkedVariable* position = nullptr;  // The first `SV_Position` stream, touched or not.

    ir::ArenaVector<Descriptor> descriptors{arena, 64};
    ir::ArenaVector<LinkedVariable*> specialisationConstants{arena, 0};  // Each has its id in `binding.number`.
    LinkedBuffer* pushConstants = nullptr;
    std::span<const StreamOutput> streamOutputs;
    const HostPlaces* host = nullptr;              // Only with `LinkOptions::hostLayout`.
    BufferLayout layout = BufferLayout::Direct3D;  // That of every fragment.

    LinkedStage& stage(Stage which) { return stages[indexOf(which)]; }
    /// Whether the stage runs the initialiser of one of `eagerStatics`.
    static bool runsInitialiser(const LinkedStage& stage, const LinkedVariable& variable) {
        return stage.main.method && ir::allows(~variable.initialiser->barredFrom, stage.stage);
    }
    bool has(Stage which) const { return stages[indexOf(which)].exists; }

    /// Variable number `index` of the entry's fragment. Streams with one semantic give the same.
    LinkedVariable& variable(NodeMixin& entry, uint32_t index) {
        LinkedVariable*& linked = variableCell(entry, index);
        if (!linked) {
            linked = new (arena.uninitialised<LinkedVariable>(1))
                LinkedVariable{.declaration = &entry.fragment->variables[index],
                               .entry = &entry,
                               .order = uint64_t{entry.order} << 32 | index};
            linked->interpolation = linked->declaration->interpolation;
            linked->isPrecise = linked->declaration->isPrecise;
        }
        return *linked;
    }

    LinkedVariable*& variableCell(NodeMixin& entry, uint32_t index) {
        if (!entry.variables) entry.variables = arena.array<LinkedVariable*>(entry.fragment->variables.size()).data();
        return entry.variables[index];
    }
};

}  // namespace spvmix::mixer
