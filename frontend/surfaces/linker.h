// Links the passes of one `use`.
#pragma once

#include <set>

#include "frontend/surfaces/flow.h"

namespace spvmix::frontend::surfaces {

class PassLinker {
public:
    explicit PassLinker(const FlowContext& context) : context_(context) {}

    /// Links the blocks of one pass. Returns nothing after errors.
    std::optional<Flow> link(const TemplatePass& pass, std::span<const BlockLink> links);
    /// A dropped block may lack an input in some passes, but not in all. Call this after the last.
    void reportInputsMissingEverywhere();

private:
    void checkInputs(const Flow& flow);
    void checkVertexInputs(const Flow& flow);
    void checkOutputs(const Flow& flow, const TemplatePass& pass);
    Diagnostic describeMissing(const Flow& flow, const Flow::Step& step, uint32_t input) const;

    FlowContext context_;
    std::set<const TypedField*> provided_;
    std::vector<std::pair<const TypedField*, Diagnostic>> missing_;
};

}  // namespace spvmix::frontend::surfaces
