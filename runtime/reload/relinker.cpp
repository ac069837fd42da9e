// A link costs microseconds, so an edit links every program, and it touches those that come out differently. That is
// exact for bases, includes, effects and missing files alike, with no second dependency graph to keep right.
#include "runtime/reload/relinker.h"

#include <algorithm>
#include <map>
#include <set>

#include "runtime/program/pipeline.h"
#include "runtime/reload/same_program.h"

namespace spvmix::runtime {
namespace {

// Sources that never stop changing must still get a result.
constexpr int kMostAttempts = 4;

bool isSameOutcome(const Result<Program>& a, const Result<Program>& b) {
    if (a && b) return isSame(*a, *b);
    return !a && !b && toText(a.diagnostics) == toText(b.diagnostics);
}

// Programs that share a mixin share its faults.
void addOnce(Diagnostics& all, const Diagnostics& more) {
    for (const Diagnostic& next : more) {
        const auto isEqual = [&](const Diagnostic& known) {
            return known.message == next.message && known.location.file == next.location.file &&
                   known.location.line == next.location.line && known.location.column == next.location.column;
        };
        if (std::none_of(all.begin(), all.end(), isEqual)) all.push_back(next);
    }
}

}  // namespace

Result<Program> Relinker::link(const ProgramSource& source, const Reflection* previous) const {
    Result<Composition> root = source.input.empty() ? library_.expandEffects(source.composition, source.loadOptions)
                                                    : library_.load(source.input, source.loadOptions);
    if (!root) return {.diagnostics = std::move(root.diagnostics)};
    Result<Program> linked = mixer_.link(
        *root,
        {.setPerGroup = source.setPerGroup, .supplyVertexStage = source.supplyVertexStage, .previous = previous});
    linked.diagnostics.insert(linked.diagnostics.begin(), root.diagnostics.begin(), root.diagnostics.end());
    return linked;
}

// An edit that arrives midway would otherwise reach only some of the programs.
std::vector<Result<Program>> Relinker::linkTogether(const TrackedList& programs) const {
    std::vector<Result<Program>> results;
    for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
        const auto version = library_.snapshot();
        results.clear();
        for (const auto& program : programs) {
            results.push_back(link(program->source, &program->latest.program().reflection()));
        }
        if (programs.size() == 1 || library_.snapshot() == version) break;
    }
    return results;
}

std::optional<Batch> Relinker::relink(const TrackedList& programs) {
    std::vector<Result<Program>> results = linkTogether(programs);
    std::vector<bool> isTouched(programs.size());
    std::set<uint64_t> holds;
    for (size_t i = 0; i < programs.size(); ++i) {
        isTouched[i] = !isSameOutcome(results[i], programs[i]->linked);
        programs[i]->linked = std::move(results[i]);
        if (isTouched[i] && programs[i]->heldWith != 0) holds.insert(programs[i]->heldWith);
    }
    TrackedList group;
    for (size_t i = 0; i < programs.size(); ++i) {
        if (isTouched[i] || holds.contains(programs[i]->heldWith)) group.push_back(programs[i]);
    }
    return group.empty() ? std::nullopt : std::optional(build(group));
}

Batch Relinker::change(const std::shared_ptr<Tracked>& program, ProgramSource source) {
    program->source = std::move(source);
    program->linked = link(program->source, &program->latest.program().reflection());
    return build({program});
}

std::vector<Batch> Relinker::release(const TrackedList& programs) {
    std::map<uint64_t, TrackedList> holds;
    for (const auto& program : programs) {
        if (program->heldWith != 0) holds[program->heldWith].push_back(program);
    }
    std::vector<Batch> batches;
    for (const auto& [hold, group] : holds) {
        const auto isAtFault = [](const auto& program) { return program->isAtFault; };
        if (std::none_of(group.begin(), group.end(), isAtFault)) batches.push_back(build(group));
    }
    return batches;
}

void Relinker::createPipelines(const TrackedList& group, Batch& batch) const {
    for (const auto& program : group) {
        const Program& before = program->latest.program();
        if (isSame(*program->linked, before)) continue;
        const Result<Pipeline> pipeline = Pipeline::create(device_, *program->linked, program->state, &program->latest);
        addOnce(batch.report.diagnostics, pipeline.diagnostics);
        program->isAtFault = !pipeline;
        if (!pipeline) return;
        batch.report.driverTime += pipeline->state()->driverTime;
        batch.entries.push_back({program, *pipeline, compare(before.reflection(), program->linked->reflection())});
    }
}

Batch Relinker::build(const TrackedList& group) {
    Batch batch;
    for (const auto& program : group) {
        addOnce(batch.report.diagnostics, program->linked.diagnostics);
        program->isAtFault = hasErrors(program->linked.diagnostics);
    }
    if (!hasErrors(batch.report.diagnostics)) createPipelines(group, batch);
    const uint64_t hold = hasErrors(batch.report.diagnostics) ? nextHold_++ : 0;
    if (hold != 0) batch.entries.clear();
    for (const auto& program : group) program->heldWith = hold;
    for (const Batch::Entry& entry : batch.entries) entry.program->latest = entry.pipeline;
    return batch;
}

}  // namespace spvmix::runtime
