#include "tests/results/module_text.h"

#include <doctest/doctest.h>
#include <spvmix/shader_library.h>

#include <algorithm>
#include <spirv-tools/libspirv.hpp>
#include <vector>

#include "tests/support/support.h"

namespace spvmix::test {

Result<Program> linkText(std::string_view source, const LinkOptions& options) {
    if (source.find("shader Test") != std::string_view::npos) return tryLink(source, "Test", options);
    const TemporaryFolder folder;
    ShaderLibrary library;
    Result<Program> program =
        ShaderMixer(library).link(valueOf(library.load(folder.write("Test.hlsl", source))), options);
    if (program) checkValid(*program);
    return program;
}

std::string textOf(const Program& program) {
    std::string text;
    REQUIRE(
        spvtools::SpirvTools(SPV_ENV_VULKAN_1_2).Disassemble(program.words().data(), program.words().size(), &text));
    return text + toJson(program.reflection());
}

size_t countOf(std::string_view text, std::string_view part) {
    size_t count = 0;
    for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

std::string decoratedWith(const Program& program, std::string_view decoration) {
    const std::string text = textOf(program);
    const std::string ending = " " + std::string(decoration) + "\n";
    std::vector<std::string> opcodes;
    for (size_t end = text.find(ending); end != std::string::npos; end = text.find(ending, end + 1)) {
        const size_t id = text.rfind('%', end);
        const std::string definition = text.substr(id, end - id) + " = Op";
        const size_t opcode = text.find(definition) + definition.size();
        opcodes.push_back(text.substr(opcode, text.find(' ', opcode) - opcode));
    }
    std::sort(opcodes.begin(), opcodes.end());
    std::string list;
    for (const std::string& opcode : opcodes) list.append(list.empty() ? "" : " ").append(opcode);
    return list;
}

std::string requirementsOf(const Program& program) {
    std::string list;
    for (const auto names : {program.reflection().features, program.reflection().extensions})
        for (const std::string_view name : names) list.append(list.empty() ? "" : " ").append(name);
    return list;
}

}  // namespace spvmix::test
