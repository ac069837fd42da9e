// Preprocessed tokens as text that a compiler can read again.
#pragma once

#include <span>
#include <string>

#include "frontend/preprocess/token.h"
#include "frontend/source/source_file.h"

namespace spvmix::frontend {

/// Each token keeps its line, with `#line` where the lines jump. `packsRows` is how matrices are packed at the start.
std::string expandedText(const Tokens& tokens, std::span<const SourcePtr> sources, bool packsRows);

}  // namespace spvmix::frontend
