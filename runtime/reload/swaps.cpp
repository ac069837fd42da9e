#include "runtime/reload/swaps.h"

#include <utility>

#include "runtime/program/fixed_functions.h"
#include "runtime/program/pipeline.h"

namespace spvmix::runtime {

void Swappable::prepare(Result<Pipeline> started) {
    made = std::move(started);
    waited = {};
    hold.isTouched = true;
    hold.isAtFault = !made;
}

void Swappable::finish() {
    if (!made) return;
    const auto start = std::chrono::steady_clock::now();
    const bool wasReady = made->isReady();
    Diagnostics errors = made->wait();
    if (!wasReady) waited = std::chrono::steady_clock::now() - start;
    if (!errors.empty()) prepare({.diagnostics = std::move(errors)});
}

ReloadReport::Milliseconds Swappable::driverTime() const {
    return hold.isTouched && made ? waited : ReloadReport::Milliseconds();
}

void Swappable::handOver(Batch& batch) {
    hold.isTouched = false;
    if (!made || hold.isHeld()) return;
    const Reflection& before = latest.program().reflection();
    const Reflection& after = made->program().reflection();
    batch.entries.push_back({live,
                             *made,
                             state,
                             {nullptr, compare(before, after), changedStages(before, after),
                              passStateOf(before, state) != passStateOf(after, state)}});
    latest = *std::exchange(made, {});
}

std::shared_ptr<LiveProgram> createLiveProgram(const Pipeline& pipeline,
                                               std::shared_ptr<const uint64_t> renderPassIdentity,
                                               std::function<void()> onDrop) {
    // Weak references keep the deleter, so it lets go of the identity by itself.
    return {new LiveProgram(pipeline),
            [identity = std::move(renderPassIdentity), onDrop = std::move(onDrop)](LiveProgram* program) mutable {
                delete program;
                identity.reset();
                onDrop();
            }};
}

}  // namespace spvmix::runtime
