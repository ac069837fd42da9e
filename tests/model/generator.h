#pragma once

#include <random>

#include "tests/model/graph.h"

namespace model {

/// Shaders that compile, and a composition of them that may or may not link. The same on every platform.
Graph generate(std::mt19937& random);

}  // namespace model
