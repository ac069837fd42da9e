// A pipeline with all that binding it needs. It is made in full off the render thread.
#pragma once

#include <spvmix/live_program.h>

#include "runtime/program/layout.h"

namespace spvmix::runtime {

struct PipelineObject {
    std::shared_ptr<DeviceState> device;
    Program program;
    bool hasImmutableSamplers = true;
    PipelineLayout layout;
    std::shared_ptr<Compilation> compilation;  ///< Shared by all pipelines that the driver would compile alike.
    BufferRef zeroAttributes;                  ///< Null unless the mesh lacks something.
    uint32_t zeroAttributeBinding = 0;

    VkPipelineBindPoint bindPoint() const { return layout.bindPoint(); }
};

struct StartOptions {
    const Pipeline* previous = nullptr;  ///< As in Pipeline::create.
    bool usesLibraries = false;
    /// Stands for the state's render pass. Its handle cannot, as the host may have destroyed another with the same one.
    /// If this is zero, a pipeline with a render pass shares no compilation.
    uint64_t renderPassIdentity = 0;
};

/// Does all but have the driver compile, which Pipeline::wait does.
Pipeline startPipeline(const Device& device, const Program& program, const PipelineState& state,
                       const StartOptions& options);

/// A pipeline with the compilation of `compiled`, for a program that differs from that one's in keys and defaults
/// alone.
Pipeline shareCompilation(const Pipeline& compiled, const Program& program, const PipelineState& state);

/// An identity for StartOptions, which stays the same for as long as someone holds it. Hold it while the host must keep
/// the render pass.
std::shared_ptr<const uint64_t> identifyRenderPass(const Device& device, const PipelineState& state);

/// The stages that were added, removed or changed, by their hashes.
StageMask changedStages(const Reflection& before, const Reflection& after);

/// Finds a stage's entry point. Returns null if the program lacks the stage.
const EntryPoint* findStage(const Reflection& reflection, Stage stage);

/// Visits each member of every constant buffer, and of the push constants.
template <class Visit>
void forEachMember(const Reflection& reflection, Visit visit) {
    for (const ConstantBuffer& buffer : reflection.constantBuffers) {
        for (const BufferMember& member : buffer.members) visit(member);
    }
    if (!reflection.pushConstants) return;
    for (const BufferMember& member : reflection.pushConstants->members) visit(member);
}

/// How many vertices make one of the primitives that the program takes by default.
uint32_t verticesPerPrimitive(const Reflection& reflection);

/// How many locations an attribute or target takes.
uint32_t locationCount(const ValueType& type);

}  // namespace spvmix::runtime
