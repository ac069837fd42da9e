#include "runtime/reload/relinker.h"

#include <spvmix/device_link.h>

#include "ir/reflection/same_program.h"
#include "support/errors.h"

namespace spvmix::runtime {
namespace {

Result<Program> linkSource(const Device& device, tools::SnapshotLinker& linker, const ProgramSource& source,
                           const Reflection* previous) {
    const LinkOptions options{.setPerGroup = source.setPerGroup,
                              .supplyVertexStage = source.supplyVertexStage,
                              .previous = previous,
                              .hostLayout = source.hostLayout.get()};
    return linker.link(
        source.input, source.composition, source.loadOptions,
        [&](const ShaderMixer& mixer, const Composition& root) { return linkFor(device, mixer, root, options); });
}

}  // namespace

Result<Program> Relinker::link(const ProgramSource& source, const std::string& instanceKey,
                               const Reflection* previous) const {
    const std::optional<Pipeline> instance = newest_.find(instanceKey);
    if (instance) previous = &instance->program().reflection();
    return guarded<Program>([&] {
        tools::SnapshotLinker linker(library_.searchFirst(source.input));
        return linkSource(device_, linker, source, previous);
    });
}

Pipeline Relinker::findOrStart(const Program& program, const PipelineState& state, const std::string& instanceKey,
                               const StartOptions& options) {
    std::optional<Pipeline> instance = newest_.find(instanceKey);
    if (instance && ir::isSame(instance->program(), program)) return std::move(*instance);
    Pipeline started = startPipeline(device_, program, state, options);
    newest_.note(instanceKey, started);
    return started;
}

Result<Pipeline> Relinker::createPipeline(const Program& program, const PipelineState& state,
                                          const std::string& instanceKey, uint64_t renderPassIdentity, bool waits) {
    return attemptResult([&] {
        Pipeline pipeline =
            findOrStart(program, state, instanceKey,
                        {.usesLibraries = !waits && queue_.usesLibraries(), .renderPassIdentity = renderPassIdentity});
        if (waits) require(pipeline.wait());
        queue_.push(pipeline.state()->compilation);
        return pipeline;
    });
}

void Relinker::touch(Tracked& program) {
    const Result<Program>& linked = program.linked.outcome();
    if (linked && !ir::isSame(*linked, program.latest.program())) {
        const StartOptions options{.previous = &program.latest, .renderPassIdentity = program.renderPassIdentity};
        program.prepare(
            attemptResult([&] { return findOrStart(*linked, program.state, program.instanceKey, options); }));
    } else {
        program.made = {};
        program.hold.isTouched = true;
        program.hold.isAtFault = !linked;
    }
}

void Relinker::relink(const TrackedList& programs) {
    tools::SnapshotLinker linker{LibrarySnapshot(library_)};
    for (const auto& program : programs) {
        const Reflection& previous = program->latest.program().reflection();
        if (program->linked.replace(linkSource(device_, linker, program->source, &previous))) touch(*program);
    }
    // This thread compiles the first, and whichever of the others the queue has not come to.
    const Compilation* first = nullptr;
    for (const auto& program : programs) {
        if (!program->made || program->made->isReady()) continue;
        const std::shared_ptr<Compilation>& compilation = program->made->state()->compilation;
        if (!first) first = compilation.get();
        if (compilation.get() != first) queue_.push(compilation);
    }
    for (const auto& program : programs) program->finish();
}

void Relinker::change(Tracked& program, ProgramSource source) {
    program.source = std::move(source);
    program.instanceKey = instanceKeyOf(program.source, program.state, program.renderPassIdentity);
    program.linked.replace(link(program.source, program.instanceKey, &program.latest.program().reflection()));
    program.hold.group = 0;
    touch(program);
    program.finish();
}

std::vector<Batch> Relinker::settle(const TrackedList& programs) {
    TrackedList pending;
    std::vector<tools::PendingChange*> holds;
    for (const auto& program : programs) {
        if (!program->hold.isTouched && !program->hold.isHeld()) continue;
        pending.push_back(program);
        holds.push_back(&program->hold);
    }
    tracker_.settle(holds);

    std::vector<Batch> batches;
    for (const bool isHeld : {false, true}) {
        std::optional<Batch> batch;
        for (const auto& program : pending) {
            if (isHeld ? !tracker_.isNewlyHeld(program->hold) : program->hold.isHeld()) continue;
            if (!batch) batch.emplace();
            // Programs that share a mixin share its faults.
            appendNew(batch->report.diagnostics, program->linked.outcome().diagnostics);
            appendNew(batch->report.diagnostics, program->made.diagnostics);
            batch->report.driverTime += program->driverTime();
            program->handOver(*batch);
        }
        if (batch) batches.push_back(std::move(*batch));
    }
    return batches;
}

}  // namespace spvmix::runtime
