// Diagnostics as data: ranges, subjects and fixes.
#include "tests/library/fixture.h"

namespace spvmix::test {
namespace {

Diagnostics errorsOfLinking(const std::string& source) {
    ShaderLibrary library;
    library.setSource("A.sdsl", source);
    return linkFrom(library, "A").diagnostics;
}

}  // namespace

TEST_CASE("applying a diagnostic's fix mends the source") {
    const std::string start = "shader A { stream float4 C : SV_Target0; float Level;";
    for (std::string source :
         {start + " void PSMain() { streams.C = Levle; } };", start + " void PSMain() { streams.C = Level } };",
          start + " void PSMain() { flaot4 c = 1; streams.C = c; } };",
          start + " cbufer B { float4 D; } void PSMain() { streams.C = D; } };"}) {
        CAPTURE(source);
        const std::optional<Fix> fix = fixOf(onlyError(errorsOfLinking(source)));
        REQUIRE(fix.has_value());
        const Fix edit = fix.value_or(Fix());
        source.replace(edit.range.column - 1, edit.range.endColumn - edit.range.column, edit.replacement);
        CHECK(toText(errorsOfLinking(source)) == "");
    }
}

TEST_CASE("a name that comes from a macro has a suggestion but no fix") {
    const Diagnostic error =
        onlyError(errorsOfLinking("#define M Levle\nshader A { float Level; void PSMain() { float x = M; } };"));
    CHECK(error.subject == "Levle");
    CHECK(error.suggestion == "Level");
    CHECK_FALSE(fixOf(error).has_value());
}

TEST_CASE("a diagnostic's range is underlined round its location") {
    Diagnostic error{.message = "m", .location = {"f", 1, 9, 1, "x = (ab + c);"}, .range = {1, 6, 1, 12}};
    CHECK(toText({&error, 1}) == "f:1:9: error: m\nx = (ab + c);\n     ~~~^~~\n");
    error.range = {};
    CHECK(rangeOf(error) == SourceRange{1, 9, 1, 10});
}

}  // namespace spvmix::test
