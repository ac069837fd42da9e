// Text to syntax tree. Any number of threads may parse at once.
#pragma once

#include <memory>

#include "frontend/syntax/parse.h"

namespace spvmix::frontend {

/// Never returns null. The source's path decides its language.
std::shared_ptr<const Parse> parse(SourcePtr source, const ParseOptions& options = {});

}  // namespace spvmix::frontend
