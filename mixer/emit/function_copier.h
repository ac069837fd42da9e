// Copies a stage's live functions out of their fragments, patching ids and expanding the few late steps.
#pragma once

#include "mixer/bind/call_stack.h"
#include "mixer/emit/stage_emitter.h"

namespace spvmix::mixer {

class FunctionCopier {
public:
    explicit FunctionCopier(StageEmitter& out) : out_(out) {}

    /// Emits the function after all that it calls. One that an earlier stage emitted is shared, if it can be.
    void include(LinkedFunction& function, Site caller);

private:
    void includeNew(LinkedFunction& function, const ir::Symbol* call);
    ir::Hash includeTargets(const LinkedFunction& function, const ir::Region& region, const BoundRegion& bound,
                            ir::Hash hash);
    [[gnu::noinline]] ir::Hash includeLoops(const LinkedFunction& function, const BoundRegion& bound, ir::Hash hash);
    /// Returns what the stage's hash should know of it.
    [[gnu::noinline]] uint32_t includeVariable(const LinkedFunction& user, const ir::Symbol& symbol,
                                               LinkedVariable& variable);
    [[gnu::noinline]] void checkFitsStage(const LinkedFunction& function);
    /// Lets a compute stage take derivatives, between the threads that Shader Model 6.6 makes a quad.
    void groupInQuads(Site site, std::string_view derivative);
    [[gnu::noinline]] void checkHitEnding(const LinkedFunction& function, const ir::Symbol& call);
    [[gnu::noinline]] void checkPayloadCopies(const LinkedFunction& function, const ir::Region& region,
                                              const BoundRegion& bound);
    [[gnu::noinline]] void checkRecord(Site site, const LinkedBuffer& record);
    [[gnu::noinline]] void copy(LinkedFunction& function);
    void copyRegion(const LinkedFunction& function, const ir::Region& region, const BoundRegion& bound);
    void copyLoop(const LinkedFunction& function, const Unrolled& loop);
    void mapSymbols(const ir::Function& code, const ir::Region& region, const BoundRegion& bound);
    void renumber(ir::Range locals);
    void relocate(const ir::Function& code, const ir::Step& step);
    void expand(const ir::Step& step);
    void noteMarkedLocals(const ir::Function& code, const ir::Region& region);
    [[gnu::noinline]] void checkInputPort(const LinkedFunction& user, const ir::Symbol& port,
                                          const LinkedVariable& stream);
    [[gnu::noinline]] void reportWrongStage(Site site, std::string_view what, StageMask allowed);

    StageEmitter& out_;
    ir::ArenaVector<uint32_t> ids_{out_.link.arena, 1024};  // The id map of the function being copied.
    CallStack calls_{out_.link.arena};
    const LinkedBuffer* record_ = nullptr;
};

}  // namespace spvmix::mixer
