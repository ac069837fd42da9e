// Helpers for every suite: link from source text, validate, and run on Vulkan. They report through doctest.
#pragma once

#include <spvmix/composition.h>
#include <spvmix/diagnostic.h>
#include <spvmix/program.h>
#include <spvmix/shader_mixer.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spvmix {
class Device;
}

namespace spvmix::test {

/// The suite's one device, under the validation layer.
const Device& device();

/// Whether that device is a lavapipe later than Debian 12's, which has faults of its own.
bool isNewLavapipe();

/// Fails the test if the validation layer has said anything since the last call.
void checkNoMessages();

/// Fails the test unless the module is valid for Vulkan.
void checkValid(const Program& program);

/// Compiles `source` as the file "Test.sdsl", and links `root`: by default its effect or shader `Test`.
/// A module that comes out is validated.
Result<Program> tryLink(std::string_view source, const std::optional<Composition>& root = {},
                        const LinkOptions& options = {.supplyVertexStage = true});

/// The same, but an error ends the test.
Program link(std::string_view source, const std::optional<Composition>& root = {},
             const LinkOptions& options = {.supplyVertexStage = true});

/// Fails the test unless the case passes. `parameters` is what a header has between its parentheses.
void checkCase(const Program& program, std::string_view parameters);

/// Fails the test unless each case of the file passes, or fails by a fault of the driver that is named in linking.cpp.
void checkCaseFile(const std::string& path);

/// The 32-bit values that the program draws to its first target, given a header's input parameters.
std::vector<double> draw(const Program& program, std::string_view parameters = {});

/// Ends the test, showing the diagnostics, if one is an error.
void requireNoErrors(const Diagnostics& diagnostics);

template <class T>
T valueOf(Result<T> result) {
    requireNoErrors(result.diagnostics);
    return std::move(*result);
}

std::string readFile(const std::string& path);

/// A new folder that is removed with everything in it.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    const std::string& path() const { return path_; }
    /// Writes a file, making its folders, and returns its path.
    std::string write(std::string_view name, std::string_view content) const;

private:
    std::string path_;
};

}  // namespace spvmix::test
