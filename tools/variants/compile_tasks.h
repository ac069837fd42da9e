// Compiles variants on all threads, into a pack.
#pragma once

#include "tools/variants/reuse.h"

namespace spvmix::tools {

/// `tasks` are sorted, and `settings` has a hash for each subject. After an error `writer` is of no use.
Diagnostics compileTasks(const BuildOptions& options, const Plan& plan, std::span<const ir::Hash> settings,
                         std::span<const Task> tasks, const frontend::DiskSnapshot& disk, PackWriter& writer);

}  // namespace spvmix::tools
