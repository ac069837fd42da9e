// The options that say what a command makes of a linked program: --target, -O, --strip and the like.
#pragma once

#include <spvmix/target.h>

#include "cli/command.h"

namespace spvmix::cli {

class TargetFlags {
public:
    /// `options`, followed by these. They point into this object.
    std::vector<Option> after(std::vector<Option> options);

    /// Call this before the workspace's library or its options are used: without --layout it chooses the target's.
    /// Nothing, after a message, if the flags are used wrongly.
    std::optional<TargetOptions> resolve(Workspace& workspace) const;

private:
    std::string target_ = "spirv";
    bool forSpeed_ = false;
    bool forSize_ = false;
    TargetOptions options_;
};

}  // namespace spvmix::cli
