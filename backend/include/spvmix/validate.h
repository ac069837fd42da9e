// Checks a module with SPIRV-Tools' validator.
#pragma once

#include <spvmix/diagnostic.h>
#include <spvmix/program.h>

#include <cstdint>
#include <span>
#include <string>

namespace spvmix {

/// Which rules a module is held to.
enum class ModuleKind : uint8_t {
    Program,              ///< Must be valid for Vulkan 1.2.
    ScalarLayoutProgram,  ///< The same, with `scalarBlockLayout`.
    Fragment,             ///< Must be valid SPIR-V 1.4; it may import and export.
};

/// Validates a module. Returns no diagnostics if it is valid, and otherwise an error with the validator's message.
Diagnostics validate(std::span<const uint32_t> words, ModuleKind kind = ModuleKind::Program);
/// Validates its module for the layout that it has.
Diagnostics validate(const Program& program);

/// The module as `spirv-dis` prints it, or an empty string if it cannot be read.
std::string disassemble(std::span<const uint32_t> words);

}  // namespace spvmix
