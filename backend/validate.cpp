// Validation and disassembly, through SPIRV-Tools.
#include <spvmix/validate.h>

#include <spirv-tools/libspirv.hpp>

#include "backend/codes.h"
#include "backend/stack_need.h"
#include "support/diagnostics.h"

namespace spvmix {

Diagnostics validate(std::span<const uint32_t> words, ModuleKind kind) {
    Diagnostic error = makeError(backend::codes::kInvalidModule, "the module is not valid SPIR-V");
    spvtools::SpirvTools tools(kind == ModuleKind::Fragment ? SPV_ENV_UNIVERSAL_1_4 : SPV_ENV_VULKAN_1_2);
    tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
        error.notes.push_back({.message = message});
    });
    spvtools::ValidatorOptions options;
    options.SetScalarBlockLayout(kind == ModuleKind::ScalarLayoutProgram);
    const auto run = [&] { return tools.Validate(words.data(), words.size(), options); };
    if (ir::withStack(backend::toolsStackBytes(words), run)) return {};
    return {error};
}

Diagnostics validate(const Program& program) {
    const bool isScalar = needsScalarBlockLayout(program.reflection().layout);
    return validate(program.words(), isScalar ? ModuleKind::ScalarLayoutProgram : ModuleKind::Program);
}

std::string disassemble(std::span<const uint32_t> words) {
    std::string text;
    spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
        .Disassemble(words.data(), words.size(), &text,
                     SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT);
    return text;
}

}  // namespace spvmix
