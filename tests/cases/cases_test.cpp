// Runs the cases in the header of every shader file below this folder.
#include <doctest/doctest.h>
#include <spvmix/shader_library.h>
#include <spvmix/shader_test.h>

#include <set>

#include "tests/support/support.h"

namespace spvmix::test {
namespace {

/// Mesa 26's lavapipe gets `sign(i) == -1` wrong. Only that very result is excused.
bool isDriversFault(const std::string& path, const CaseResult& result) {
    return isNewLavapipe() && path.ends_with("/IntegerMath.sdsl") &&
           result.message == "SV_Target0: expected (-1, 0, 1, -1), got (12345, 0, 1, 12345)";
}

}  // namespace

TEST_CASE("every case file passes") {
    std::set<std::string> paths;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(SPVMIX_SOURCE_DIR "/tests/cases")) {
        const std::filesystem::path extension = entry.path().extension();
        if (extension == ".sdsl" || extension == ".hlsl" || extension == ".sksl") paths.insert(entry.path().string());
    }
    REQUIRE(!paths.empty());
    for (const std::string& path : paths) {
        SUBCASE(path.c_str()) {
            for (const CaseResult& result : testFile(device(), path, {}, {})) {
                if (isDriversFault(path, result)) {
                    MESSAGE(path, ":", result.line, ": this lavapipe gets 'sign(i) == -1' wrong");
                    continue;
                }
                CHECK_MESSAGE(result.passed, path, ":", result.line, ": ", result.message);
            }
        }
    }
}

}  // namespace spvmix::test
