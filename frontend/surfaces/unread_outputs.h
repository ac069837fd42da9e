// Warns of what a surface's linked blocks write and nothing reads. Such a block is dropped, or has less effect than
// its author thinks.
#pragma once

#include <set>
#include <tuple>
#include <vector>

#include "frontend/surfaces/flow.h"

namespace spvmix::frontend::surfaces {

class UnreadOutputs {
public:
    explicit UnreadOutputs(SurfaceResolver& resolver) : resolver_(resolver) {}

    void addPass(const Flow& flow, const ConfiguredTemplate& owner);
    /// Call this after the last pass, as an output may serve only some passes or one template.
    void report();

private:
    /// A field, with the name that it goes by and its point: a block can be linked more than once.
    using Output = std::tuple<const TypedField*, std::string, std::string>;

    bool isReadUnderOtherSettings(const std::string& name, const ConfiguredTemplate& owner);

    SurfaceResolver& resolver_;
    std::set<Output> read_;
    std::vector<std::pair<Output, Diagnostic>> unread_;
};

}  // namespace spvmix::frontend::surfaces
