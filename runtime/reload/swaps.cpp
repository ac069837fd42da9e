#include "runtime/reload/swaps.h"

#include <utility>

#include "runtime/program/pipeline.h"

namespace spvmix::runtime {

void Swappable::prepare(const Device& device, const Program& program) {
    made = Pipeline::create(device, program, state, &latest);
    hold.isTouched = true;
    hold.isAtFault = !made;
}

ReloadReport::Milliseconds Swappable::driverTime() const {
    return hold.isTouched && made ? made->state()->driverTime : ReloadReport::Milliseconds();
}

void Swappable::handOver(Batch& batch) {
    hold.isTouched = false;
    if (!made || hold.isHeld()) return;
    batch.entries.push_back({live, *made, state, compare(latest.program().reflection(), made->program().reflection())});
    latest = *std::exchange(made, {});
}

}  // namespace spvmix::runtime
