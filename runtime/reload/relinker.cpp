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

Result<Program> Relinker::link(const ProgramSource& source, const Reflection* previous) const {
    return guarded<Program>([&] {
        tools::SnapshotLinker linker(library_.searchFirst(source.input));
        return linkSource(device_, linker, source, previous);
    });
}

void Relinker::touch(Tracked& program) const {
    const Result<Program>& linked = program.linked.outcome();
    if (linked && !ir::isSame(*linked, program.latest.program())) {
        program.prepare(device_, *linked);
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
}

void Relinker::change(Tracked& program, ProgramSource source) {
    program.source = std::move(source);
    program.linked.replace(link(program.source, &program.latest.program().reflection()));
    program.hold.group = 0;
    touch(program);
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
