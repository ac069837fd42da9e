// What a debugger is told about a function. Only a mixin that was compiled with debug information has any of it.
#pragma once

#include <string>
#include <vector>

#include "ir/types/type.h"
#include "support/location.h"

namespace spvmix::ir {

/// A parameter or local variable of the source.
struct DebugLocal {
    std::string name;
    Type type;
    Location location;
    uint32_t lastLine = 0;  // Of its scope. 0 if that is the whole function.
    uint32_t id = 0;        // In a fragment: the local that points to its value.
};

struct FunctionDebugInfo {
    Location location;
    Type type;  // As SPIR-V has it.
    std::vector<DebugLocal> locals;
};

}  // namespace spvmix::ir
