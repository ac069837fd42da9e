#pragma once

#include <cstdint>

namespace spvmix::ir {

/// A compact SourceLocation. `file` indexes the list of files that one parse read, which a fragment keeps.
struct Location {
    uint32_t line = 0;
    uint32_t column = 0;
    uint16_t length = 0;
    uint16_t file = 0;
};

}  // namespace spvmix::ir
