#include <spvmix/source_paths.h>

#include "frontend/dialects/sksl/built_in_shaders.h"
#include "ir/fragment/plain_hlsl.h"
#include "support/os/files.h"

namespace spvmix {

bool isSourcePath(std::string_view path) {
    return hasExtension(path, ".sdsl") || hasExtension(path, ".sdfx") || frontend::sksl::isSkslPath(path);
}

bool isHlslPath(std::string_view path) {
    return ir::isPlainHlsl(path);
}

}  // namespace spvmix
