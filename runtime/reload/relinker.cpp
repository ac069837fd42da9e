// A link costs microseconds, so an edit links every program, and it touches those that come out differently. That is
// exact for bases, includes, effects and missing files alike, with no second dependency graph to keep right.
#include "runtime/reload/relinker.h"

#include <spvmix/device_link.h>

#include "ir/reflection/same_program.h"
#include "support/errors.h"

namespace spvmix::runtime {
namespace {

// Sources that never stop changing must still get a result.
constexpr int kMaxAttempts = 4;

bool isSameOutcome(const Result<Program>& a, const Result<Program>& b) {
    if (a && b) return ir::isSame(*a, *b);
    return !a && !b && toText(a.diagnostics) == toText(b.diagnostics);
}

}  // namespace

Result<Program> Relinker::link(const ProgramSource& source, const Reflection* previous) const {
    Result<Composition> root = source.input.empty() ? library_.expandEffects(source.composition, source.loadOptions)
                                                    : library_.load(source.input, source.loadOptions);
    if (!root) return {.diagnostics = std::move(root.diagnostics)};
    Result<Program> linked = linkFor(
        device_, mixer_, *root,
        {.setPerGroup = source.setPerGroup, .supplyVertexStage = source.supplyVertexStage, .previous = previous});
    linked.diagnostics.insert(linked.diagnostics.begin(), root.diagnostics.begin(), root.diagnostics.end());
    return linked;
}

// An edit that arrives midway would otherwise reach only some of the programs.
std::vector<Result<Program>> Relinker::linkTogether(const TrackedList& programs) const {
    std::vector<Result<Program>> results;
    for (int attempt = 0; attempt < kMaxAttempts; ++attempt) {
        const auto version = library_.snapshot();
        results.clear();
        for (const auto& program : programs) {
            results.push_back(link(program->source, &program->latest.program().reflection()));
        }
        if (programs.size() == 1 || library_.snapshot() == version) break;
    }
    return results;
}

void Relinker::touch(Tracked& program) const {
    if (program.linked && !ir::isSame(*program.linked, program.latest.program())) {
        program.prepare(device_, *program.linked);
    } else {
        program.made = {};
        program.hold.isTouched = true;
        program.hold.isAtFault = !program.linked;
    }
}

void Relinker::relink(const TrackedList& programs) {
    std::vector<Result<Program>> results = linkTogether(programs);
    for (size_t i = 0; i < programs.size(); ++i) {
        const bool differs = !isSameOutcome(results[i], programs[i]->linked);
        programs[i]->linked = std::move(results[i]);
        if (differs) touch(*programs[i]);
    }
}

void Relinker::change(Tracked& program, ProgramSource source) {
    program.source = std::move(source);
    program.linked = link(program.source, &program.latest.program().reflection());
    program.hold.group = 0;
    touch(program);
}

std::vector<Batch> Relinker::settle(const TrackedList& programs) {
    TrackedList pending;
    std::vector<tools::PendingChange*> holds;
    for (const auto& program : programs) {
        if (!program->hold.isTouched && program->hold.group == 0) continue;
        pending.push_back(program);
        holds.push_back(&program->hold);
    }
    tools::groupPendingChanges(holds, ++lastGroup_);

    std::vector<Batch> batches;
    for (const uint64_t group : {uint64_t{0}, lastGroup_}) {
        std::optional<Batch> batch;
        for (const auto& program : pending) {
            if (program->hold.group != group) continue;
            if (!batch) batch.emplace();
            // Programs that share a mixin share its faults.
            frontend::appendNew(batch->report.diagnostics, program->linked.diagnostics);
            frontend::appendNew(batch->report.diagnostics, program->made.diagnostics);
            batch->report.driverTime += program->driverTime();
            program->handOver(*batch);
        }
        if (batch) batches.push_back(std::move(*batch));
    }
    return batches;
}

}  // namespace spvmix::runtime
