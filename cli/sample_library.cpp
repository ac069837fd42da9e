#include "cli/sample_library.h"

#include <uv.h>

#include <array>

namespace spvmix::cli {

std::filesystem::path findSampleLibrary() {
    std::array<char, 4096> program{};
    size_t size = program.size();
    if (uv_exepath(program.data(), &size) != 0) return {};
    // Found from the program's own place, so that an installation can be moved.
    const std::filesystem::path folder =
        (std::filesystem::path(program.data()).parent_path() / SPVMIX_PROGRAM_TO_SAMPLES).lexically_normal();
    std::error_code ignored;
    return std::filesystem::is_directory(folder, ignored) ? folder : std::filesystem::path();
}

}  // namespace spvmix::cli
