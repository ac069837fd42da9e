// Tells source files from others by their extensions, in any case.
#pragma once

#include <string_view>

namespace spvmix {

/// Whether a library looks for shaders in such a file: it ends in `.sdsl`, `.sdfx` or `.sksl`.
bool isSourcePath(std::string_view path);

/// Whether a library compiles such a file as plain HLSL.
bool isHlslPath(std::string_view path);

}  // namespace spvmix
