// What the passes, the emitter and the dump know about each operation.
#pragma once

#include <spirv/unified1/spirv.hpp>

#include "ir/tac/tac.h"
#include "ir/types/stage_traits.h"

namespace spvmix::ir::tac {

enum class Purity : uint8_t {
    Pure,     // Equal operands give an equal result.
    Reads,    // The result depends on memory, on other invocations or on its place, but it may go if unused.
    Effects,  // It must stay, and may change any memory.
};

struct OpcodeTraits {
    uint32_t code = 0;
    std::string_view name;  // Empty for an opcode that the table lacks.
    Purity purity = Purity::Effects;
    spv::Capability capability = spv::CapabilityShader;
    StageMask stages = kAllStages;
};

const OpcodeTraits& traitsOf(const Instruction& instruction);

}  // namespace spvmix::ir::tac
