// The two SDSL shaders that every library has, for SkSL programs to stand on.
#pragma once

#include <span>
#include <string_view>

namespace spvmix::frontend::sksl {

/// The base of every program. It has the size, the clock and the helper functions.
inline constexpr std::string_view kBaseShader = "SkslProgram";
/// The pixel stage that draws a program as a picture.
inline constexpr std::string_view kPassShader = "SkslPass";

struct BuiltInShader {
    std::string_view name;
    std::string_view text;
};

std::span<const BuiltInShader> builtInShaders();

/// Whether the path ends in .sksl, in any case.
bool isSkslPath(std::string_view path);

}  // namespace spvmix::frontend::sksl
