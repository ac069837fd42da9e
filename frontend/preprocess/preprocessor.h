// A C preprocessor whose tokens keep the line and column at which the user wrote them.
#pragma once

#include <spvmix/hlsl.h>

#include "frontend/preprocess/environment.h"
#include "frontend/preprocess/macro_table.h"

namespace spvmix::frontend {

/// Appends the tokens of `sources[0]` to `output`, without an End, and each file that it includes to `sources`.
/// Throws Abandoned when it cannot go on; the output then holds what was read until there.
void preprocess(std::vector<SourcePtr>& sources, MacroTable& macros, const IncludeResolver& resolveInclude,
                Arena& arena, Reporter& reporter, Tokens& output, const HlslOptions& settings = {},
                std::vector<SkippedLines>* skipped = nullptr);

}  // namespace spvmix::frontend
