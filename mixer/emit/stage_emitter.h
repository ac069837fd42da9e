// The state shared by the code that emits one stage.
#pragma once

#include "ir/spirv/module_writer.h"
#include "mixer/state/link.h"

namespace spvmix::mixer {

class StageEmitter {
public:
    StageEmitter(Link& program, ir::ModuleWriter& module, LinkedStage& emitted)
        : link(program), writer(module), stage(emitted), mask(maskOf(emitted.stage)) {}

    /// The id of a variable, or of a uniform's buffer. Declares it and lists it in the entry point, if need be.
    uint32_t use(LinkedVariable& variable) {
        if (!(variable.emittedIn & mask)) introduce(variable);
        return variable.id;
    }

    /// Appends an instruction that has a result to the function being written.
    template <class... Words>
    uint32_t value(spv::Op opcode, uint32_t type, Words... operands) {
        const uint32_t id = writer.newId();
        writer.functions.add(opcode, type, id, operands...);
        return id;
    }
    uint32_t construct(uint32_t type, std::span<const uint32_t> parts, uint32_t result = 0);
    uint32_t extract(uint32_t composite, const ir::Type& partType, uint32_t index) {
        return value(spv::OpCompositeExtract, writer.type(partType), composite, index);
    }
    uint32_t load(LinkedVariable& stream) { return value(spv::OpLoad, writer.type(stream.type()), use(stream)); }
    void store(LinkedVariable& stream, uint32_t id) { writer.functions.add(spv::OpStore, use(stream), id); }

    bool listsContents() const { return (mask & (ir::kRayStages | maskOf(Stage::Task))) != 0; }

    void addToHash(ir::Hash part) { stage.hash = ir::combine(stage.hash, part); }

    Link& link;
    ir::ModuleWriter& writer;
    LinkedStage& stage;
    const StageMask mask;
    ir::ArenaVector<uint32_t> interface { link.arena, 128 };
    ir::ArenaVector<LinkedVariable*> initialised{link.arena};  // The statics in use that have an initialiser.
    // Listed only in the amplification and ray-tracing stages.
    ir::ArenaVector<LinkedVariable*> introduced{link.arena, 0};
    ir::ArenaVector<LinkedFunction*> included{link.arena, 0};
    bool hasStreamTypes = false;
    uint32_t derivativeGroups = 0;  // Of a compute stage that takes derivatives: the mode that makes its quads.

private:
    void introduce(LinkedVariable& variable);
    uint32_t declare(const LinkedVariable& variable);
    uint32_t declare(const LinkedBuffer& buffer);
    void bind(uint32_t id, Binding binding);

    uint32_t variableCount_ = 0;
};

}  // namespace spvmix::mixer
