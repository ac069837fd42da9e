// The helpers that need no compiler.
#include <doctest/doctest.h>
#include <spvmix/shader_test.h>
#include <spvmix/validate.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "runtime/vulkan/device_state.h"
#include "tests/support/support.h"

namespace spvmix::test {

const Device& device() {
    // Never destroyed: at exit the layer's own static objects may be gone already.
    static const Device* const shared = new Device(valueOf(Device::create({.validation = true})));
    return *shared;
}

bool isNewLavapipe() {
    const VkPhysicalDeviceProperties& properties = device().state()->gpu->properties;
    return properties.vendorID == VK_VENDOR_ID_MESA && properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU &&
           VK_VERSION_MAJOR(properties.driverVersion) > 22;
}

void checkNoMessages() {
    for (const std::string& message : device().takeMessages()) FAIL_CHECK(message);
}

void checkValid(const Program& program) {
    const Diagnostics errors = validate(program);
    if (!errors.empty()) FAIL_CHECK(toText(errors));
}

void checkCase(const Program& program, std::string_view parameters) {
    const std::string header = "Case(" + std::string(parameters) + ")";
    const CaseResult result = runCase(device(), program, header);
    CHECK_MESSAGE(result.passed, header, ": ", result.message);
}

std::vector<double> draw(const Program& program, std::string_view parameters) {
    const CaseResult result = runCase(device(), program, "Draw(ExpectedValue=_, " + std::string(parameters) + ")");
    REQUIRE_MESSAGE(result.passed, result.message);
    return result.pixel;
}

void requireNoErrors(const Diagnostics& diagnostics) {
    if (hasErrors(diagnostics)) FAIL(toText(diagnostics));
}

std::string readFile(const std::string& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) FAIL("cannot read ", path);
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

TemporaryFolder::TemporaryFolder() : path_((std::filesystem::temp_directory_path() / "spvmix-XXXXXX").string()) {
    if (!mkdtemp(path_.data())) FAIL("cannot make ", path_);
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string TemporaryFolder::write(std::string_view name, std::string_view content) const {
    const std::filesystem::path file = std::filesystem::path(path_) / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << content;
    return file.string();
}

}  // namespace spvmix::test
