// A surface is built as one subject for each pass, all with the surface's keywords as their axes.
#pragma once

#include <spvmix/surface.h>

#include "tools/variants/plan.h"

namespace spvmix::tools {

class SurfacePlanner {
public:
    SurfacePlanner(const BuildOptions& options, frontend::DiskSnapshot disk)
        : options_(options), disk_(std::move(disk)) {}

    /// Adds the passes and the description of the surface that `subject` names. False if it names none.
    bool add(const BuildTarget& subject, Plan& plan, Diagnostics& errors);
    /// Warns of each surface in the subject's file but its root.
    void noteOthers(const BuildTarget& subject, Diagnostics& warnings);

private:
    std::optional<Result<ShaderDescription>> describe(const BuildTarget& subject);

    const BuildOptions& options_;
    frontend::DiskSnapshot disk_;
    std::optional<frontend::BatchLibrary> library_;  // Made for the first surface. The others share its blocks.
};

}  // namespace spvmix::tools
