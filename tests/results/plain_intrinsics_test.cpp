// Runs the value tests of tests/cases/intrinsics again, rewritten as plain HLSL.
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <spvmix/shader_library.h>
#include <spvmix/shader_test.h>

#include <filesystem>
#include <regex>
#include <set>

#include "tests/support/support.h"

namespace spvmix::test {
namespace {

/// Each stream becomes a `static` and a parameter of a new entry point, which calls the old one.
std::string asPlainHlsl(std::string source) {
    source = std::regex_replace(source, std::regex(R"(\nshader \w+\n\{|\n\};?\n$|streams\.)"), " ");
    const std::regex stream(R"(stream (\w+) (\w+) : (\w+);)");
    std::string parameters, before, after;
    for (std::sregex_iterator each(source.begin(), source.end(), stream); each != std::sregex_iterator(); ++each) {
        const std::string name = each->str(2);
        const bool isOutput = each->str(3).starts_with("SV_Target");
        parameters += fmt::format("{}{} {} the{} : {}", parameters.empty() ? "" : ", ", isOutput ? "out" : "in",
                                  each->str(1), name, each->str(3));
        (isOutput ? after : before) +=
            isOutput ? fmt::format("the{0} = {0};", name) : fmt::format("{0} = the{0};", name);
    }
    std::smatch threads;
    const bool isCompute = std::regex_search(source, threads, std::regex(R"(\[numthreads.*?\])"));
    return fmt::format("{0}\n{1} void Main{2}({3}) {{ {4} {2}Main(); {5} }}\n",
                       std::regex_replace(source, stream, "static $1 $2;"), threads.str(), isCompute ? "CS" : "PS",
                       parameters, before, after);
}

TEST_CASE("each intrinsic gives the same values in plain HLSL") {
    std::set<std::filesystem::path> paths;
    for (const auto& entry : std::filesystem::directory_iterator(SPVMIX_SOURCE_DIR "/tests/cases/intrinsics")) {
        // A plain file has no hull stage, and cannot interpolate an input again.
        if (entry.path().stem() != "TessellationFactors" && entry.path().stem() != "Evaluate")
            paths.insert(entry.path());
    }
    REQUIRE(paths.size() > 20);
    const TemporaryFolder folder;
    for (const std::filesystem::path& path : paths) {
        const std::string plain = folder.write(path.stem().string() + ".hlsl", asPlainHlsl(readFile(path.string())));
        checkCaseFile(plain);
    }
}

}  // namespace
}  // namespace spvmix::test
