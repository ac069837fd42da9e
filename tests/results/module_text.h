// Looks into linked modules, for what no device here can show by a value.
#pragma once

#include <spvmix/shader_mixer.h>

#include <string>
#include <string_view>

namespace spvmix::test {

/// Links a mixin `Test`, or a plain HLSL file if the source has no shader. A module that comes out is validated.
Result<Program> linkText(std::string_view source, const LinkOptions& options = {});

/// The disassembly, followed by the reflection as JSON.
std::string textOf(const Program& program);

size_t countOf(std::string_view text, std::string_view part);

/// The opcodes of the instructions that have a decoration, sorted, such as "FAdd FMul".
std::string decoratedWith(const Program& program, std::string_view decoration);

/// The features and then the extensions that it requires, separated by spaces.
std::string requirementsOf(const Program& program);

}  // namespace spvmix::test
