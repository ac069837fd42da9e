// Runs the fuzz targets without a fuzzer: on what they once found, and on their seeds.
#include <doctest/doctest.h>

#include <algorithm>

#include "tests/fuzz/targets/promises.h"
#include "tests/fuzz/targets/seeds.h"
#include "tests/fuzz/targets/target.h"

namespace spvmix::fuzz {

TEST_CASE("no finding comes back") {
    const std::vector<std::filesystem::path> findings = filesBelow("tests/fuzz/findings");
    REQUIRE(!findings.empty());
    for (const std::filesystem::path& path : findings) {
        INFO(path.string());
        const Target* target = findTarget(path.parent_path().filename().string());
        REQUIRE(target);
        CHECK_NOTHROW(target->run(readBytes(path)));
    }
}

TEST_CASE("an invalid module, or a failure without an error, is a finding") {
    const uint32_t headerOnly[] = {0x07230203, 0x00010400, 0, 1, 0};
    CHECK_THROWS_AS(isValidProgram({Program(headerOnly, {}, nullptr)}), BrokenPromise);
    CHECK_THROWS_AS(isValidProgram({}), BrokenPromise);
}

// A target that refused everything at the door, as after a change of format, would find nothing and look healthy.
TEST_CASE("each target accepts some of its seeds, and keeps its promises on all") {
    for (const Target& target : allTargets()) {
        INFO(target.name);
        const Inputs seeds = target.seeds();
        CHECK(std::count_if(seeds.begin(), seeds.end(), target.run) >= 3);
    }
}

}  // namespace spvmix::fuzz
