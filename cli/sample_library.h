#pragma once

#include <filesystem>

namespace spvmix::cli {

/// The folder of sample mixins that was installed with this program, or an empty path if it is not installed.
std::filesystem::path findSampleLibrary();

}  // namespace spvmix::cli
