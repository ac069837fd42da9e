// Copies a stage's live functions out of their fragments, patching ids and expanding the few late steps.
#pragma once

#include "mixer/emit/stage_emitter.h"

namespace spvmix::mixer {

class FunctionCopier {
public:
    explicit FunctionCopier(StageEmitter& out) : out_(out) {}

    /// Emits the function after all that it calls. One that an earlier stage emitted is shared, if it can be.
    void include(LinkedFunction& function, Site caller);

private:
    struct Call {
        const LinkedFunction* callee;
        Site site;
    };

    ir::Hash includeTargets(const LinkedFunction& function, const ir::Region& region, const BoundRegion& bound,
                            ir::Hash hash);
    void copy(LinkedFunction& function);
    void copyRegion(const LinkedFunction& function, const ir::Region& region, const BoundRegion& bound);
    void mapSymbols(const ir::Function& code, const ir::Region& region, const BoundRegion& bound);
    void renumber(ir::Range locals);
    void relocate(const ir::Function& code, const ir::Step& step);
    void expand(const ir::Step& step);
    void decorateLocals(const ir::Function& code, const ir::Region& region);
    void reportWrongStage(Site site, std::string_view what, StageMask allowed);

    StageEmitter& out_;
    ir::ArenaVector<uint32_t> ids_{out_.link.arena, 1024};  // The id map of the function being copied.
    ir::ArenaVector<Call> calls_{out_.link.arena, 64};
};

}  // namespace spvmix::mixer
