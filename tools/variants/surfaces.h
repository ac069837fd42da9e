// A surface is built as one subject for each pass, all with the surface's keywords as their axes.
#pragma once

#include <spvmix/surface.h>

#include "tools/variants/plan.h"

namespace spvmix::frontend {
struct Store;
}

namespace spvmix::tools {

class SurfacePlanner {
public:
    SurfacePlanner(const BuildOptions& options, std::shared_ptr<frontend::DiskView> disk)
        : options_(options), disk_(std::move(disk)) {}

    /// Adds the passes and the description of the surface that `subject` names. False if it names none.
    bool add(const Subject& subject, Plan& plan, Diagnostics& errors);
    /// Warns of each surface in the subject's file but its root.
    void noteOthers(const Subject& subject, Diagnostics& warnings);

private:
    std::optional<Result<ShaderDescription>> describe(const Subject& subject);

    const BuildOptions& options_;
    std::shared_ptr<frontend::DiskView> disk_;
    std::shared_ptr<frontend::Store> store_;  // Made for the first surface. The others share its templates' blocks.
    uint64_t versionCount_ = 0;
};

}  // namespace spvmix::tools
