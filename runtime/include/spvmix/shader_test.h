// Unit tests for shaders: cases stated in a file's first comment lines, run on Vulkan.
#pragma once

#include <spvmix/device.h>
#include <spvmix/program.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace spvmix {

struct LibraryOptions;
struct LoadOptions;

/// The verdict on one case.
struct CaseResult {
    uint32_t line = 0;  ///< Of the case's header.
    bool passed = false;
    std::string message;        ///< Why it failed, with the expected and the actual value; or a remark on a pass.
    std::vector<double> pixel;  ///< What was drawn to the first target: bytes, unless the case has `ExpectedValue`.
};

/// Runs one case, such as `PSMain(ExpectedResult=#FF0000FF)`, on a linked program.
CaseResult runCase(const Device& device, const Program& program, std::string_view header);

/// Runs each case in a source file's header, in a library of its own. A file with no case gives one failure.
std::vector<CaseResult> testFile(const Device& device, const std::filesystem::path& path,
                                 const LibraryOptions& libraryOptions, const LoadOptions& loadOptions);

}  // namespace spvmix
