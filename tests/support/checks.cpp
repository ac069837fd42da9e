// The helpers that need no compiler.
#include <doctest/doctest.h>
#include <spvmix/shader_test.h>
#include <spvmix/validate.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include "runtime/vulkan/device_state.h"
#include "support/os/files.h"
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
    const std::ifstream file(toPath(path), std::ios::binary);
    if (!file) FAIL("cannot read ", path);
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

TemporaryFolder::TemporaryFolder() {
    const std::string parent = realPath(pathText(std::filesystem::temp_directory_path()));
    std::random_device random;
    do {
        path_ = joinPath(parent, "spvmix-" + std::to_string(random()));
    } while (!std::filesystem::create_directory(toPath(path_)));
    std::filesystem::permissions(toPath(path_), std::filesystem::perms::owner_all);
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(toPath(path_), ignored);
}

std::string TemporaryFolder::write(std::string_view name, std::string_view content) const {
    const std::filesystem::path file = toPath(joinPath(path_, name));
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << content;
    return pathText(file);
}

}  // namespace spvmix::test
