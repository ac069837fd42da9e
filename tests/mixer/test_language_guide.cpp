// Runs the examples of the language guide as that page says to.
#include <doctest/doctest.h>

#include <sstream>

#include "tests/support/pages.h"
#include "tests/support/support.h"

namespace spvmix {
namespace {

TEST_CASE("the examples of the language guide give the colours that it states") {
    constexpr std::string_view kCaseStart = "// PSMain(root=";
    std::string source;
    for (const std::string& block : test::codeBlocksOf("language.md", "hlsl")) source += block;
    std::vector<std::string> cases;
    std::istringstream lines(source);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with(kCaseStart)) cases.push_back(line.substr(kCaseStart.size()));
    }
    REQUIRE(cases.size() >= 8);
    for (const std::string& text : cases) {
        CAPTURE(text);
        const size_t comma = text.find(',');
        const Program program = test::link(source + "effect Test { mixin " + text.substr(0, comma) + "; }");
        test::checkCase(program, text.substr(comma + 2, text.size() - comma - 3));
    }
}

}  // namespace
}  // namespace spvmix
