// A graph as the compiler's input.
#pragma once

#include <spvmix/composition.h>

#include "tests/model/graph.h"

namespace model {

/// One file with every shader. The pixel holds the hashes of `VSMain` and `PSMain`.
std::string toSdsl(const Graph& graph);

spvmix::Composition toComposition(const Source& source);

}  // namespace model
