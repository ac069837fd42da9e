#include "cli/sample_library.h"
#include "support/os/files.h"

#include <uv.h>

#include <array>

namespace spvmix::cli {

std::filesystem::path findSampleLibrary() {
    std::array<char, 4096> program{};
    size_t size = program.size();
    if (uv_exepath(program.data(), &size) != 0) return {};
    // Found from the program's own place, so that an installation can be moved.
    const std::string folder = normalPath(joinPath(folderOf(program.data()), SPVMIX_PROGRAM_TO_SAMPLES));
    return isFolder(folder) ? toPath(folder) : std::filesystem::path();
}

}  // namespace spvmix::cli
