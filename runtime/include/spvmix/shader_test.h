// Unit tests for shaders: cases stated in a file's comments, run on Vulkan.
#pragma once

#include <spvmix/device.h>
#include <spvmix/program.h>

#include <filesystem>
#include <functional>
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
    size_t valuesCompared = 0;  ///< Of pixels and buffers. A `_` does not count.
    bool isSkipped = false;  ///< The module is valid, but the device lacks a stage that it needs. `passed` is set too.
};

/// Follows the cases of a file as they run.
struct CaseListener {
    /// If it is set, it is given each case's line first, and returns whether to run the case.
    std::function<bool(uint32_t line)> starting;
    std::function<void(const CaseResult&)> finished;
};

/// Runs one case, such as `PSMain(ExpectedResult=#FF0000FF)`, on a linked program. With `ExpectedValue=_` it only
/// draws, for a caller that checks the pixel itself; in a file, such a case fails.
CaseResult runCase(const Device& device, const Program& program, std::string_view header);

/// Runs each case in a source file's header, in a library of its own. A file with no case gives one failure.
std::vector<CaseResult> testFile(const Device& device, const std::filesystem::path& path,
                                 const LibraryOptions& libraryOptions, const LoadOptions& loadOptions);
/// The same, but `listener` gets each result as soon as it is known.
void testFile(const Device& device, const std::filesystem::path& path, const LibraryOptions& libraryOptions,
              const LoadOptions& loadOptions, const CaseListener& listener);

}  // namespace spvmix
