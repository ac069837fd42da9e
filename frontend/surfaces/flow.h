// One pass as a graph: each write of a field makes a new value, and each read picks one.
#pragma once

#include "frontend/surfaces/providers.h"

namespace spvmix::frontend::surfaces {

struct Flow {
    /// An output of a block, a constant, or what a semantic brings from outside the pass.
    struct Value {
        std::string name;
        const TypedField* field = nullptr;  // Whose type it has.
        std::string owner;                  // Of that field, as in "block 'Tint'".
        Stage stage = Stage::Vertex;
        std::string source;  // The semantic that brings it.
        std::string constant;
        bool isMissing = false;           // Nothing provides it.
        uint32_t passedFrom = ir::kNone;  // The input that an open point may hand on in its place.
        bool isReadByPoint = false;
        StageMask neededIn = 0;  // Set by `markNeeded`.
    };

    struct Step {
        const CompiledBlock* block = nullptr;
        Stage stage = Stage::Vertex;
        Origin origin;
        std::string whereabouts;  // Its pass, template and point, for messages.
        std::string point;        // The one that it is linked to; empty if it is the template's own.
        // Parallel to the block's fields: indices into `values`, or none.
        std::vector<uint32_t> inputs;
        std::vector<uint32_t> outputs;
        bool isNeeded = false;  // Set by `markNeeded`.
    };

    /// The latest value that a stage gave a semantic.
    struct Bound {
        std::string semantic;
        Stage stage = Stage::Vertex;
        uint32_t value = 0;
        bool isSystemValue = false;
    };

    struct Site {
        TemplateDescription::Site described;
        std::vector<uint32_t> outputs;
    };

    std::vector<Value> values;
    std::vector<Step> steps;
    std::map<std::string, Bound> bySemantic;  // By its canonical spelling.
    std::vector<Site> sites;                  // Of open points.
};

/// The inputs that all passes of one `use` share.
struct FlowContext {
    const ConfiguredTemplate& owner;
    SourcePart surface;
    BlockCache& blocks;
    SurfaceResolver& resolver;
    /// Every point then writes all its outputs, as if something were linked to it.
    bool arePointsOpen = false;
};

/// Builds the graph of a pass, or returns nothing after errors. An input that nothing provides is not an error yet, as
/// its block may be dropped.
std::optional<Flow> traceFlow(const FlowContext& context, const TemplatePass& pass, std::span<const BlockLink> links);

/// Marks from the system values and from the blocks that have an effect.
void markNeeded(Flow& flow);

/// The mixins of the needed steps, with each value as a stream of its own.
std::vector<Composition::Mixin> mixinsOf(const Flow& flow);

}  // namespace spvmix::frontend::surfaces
