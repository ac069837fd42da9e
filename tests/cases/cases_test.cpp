// Runs the cases in the header of every shader file below this folder.
#include <doctest/doctest.h>

#include <filesystem>
#include <set>

#include "tests/support/support.h"

namespace spvmix::test {

TEST_CASE("every case file passes") {
    std::set<std::string> paths;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(SPVMIX_SOURCE_DIR "/tests/cases")) {
        const std::filesystem::path extension = entry.path().extension();
        if (extension == ".sdsl" || extension == ".hlsl" || extension == ".sksl") paths.insert(entry.path().string());
    }
    REQUIRE(!paths.empty());
    for (const std::string& path : paths) {
        SUBCASE(path.c_str()) {
            checkCaseFile(path);
        }
    }
}

}  // namespace spvmix::test
