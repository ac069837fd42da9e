// The case runner must fail when it should, and say why. What passes is in tests/cases/runner.
#include <spvmix/shader_test.h>

#include "tests/runtime/host.h"

namespace spvmix::test {
namespace {

using Table = std::initializer_list<std::pair<const char*, const char*>>;

void checkFailures(const Program& program, Table table) {
    for (const auto& [parameters, message] : table) {
        const CaseResult result = runCase(device(), program, fmt::format("Case({})", parameters));
        const std::string label = parameters;
        CHECK_MESSAGE(!result.passed, label);
        CHECK(result.message == message);
    }
}

}  // namespace

TEST_CASE("a wrong pixel or a faulty header fails its case") {
    checkFailures(
        link(pixelShader("float Gain; float OtherGain; int Count; Texture2D Map;",
                         "float4(0.2, Gain + OtherGain, Count, 1) + Map.Load(0)")),
        {{"ExpectedResult=#340000FF", "SV_Target0: expected #340000FF, got #330000FF"},
         {"ExpectedResult=#360000FF, Tolerance=2", "SV_Target0: expected #360000FF, got #330000FF"},
         {"ExpectedValue=(0.2, _, 1)", "SV_Target0: expected (0.2, _, 1), got (0.2, 0, 0, 1)"},
         {"ExpectedValue=0.21, Epsilon=0.009", "SV_Target0: expected 0.21, got (0.2, 0, 0, 1)"},
         {"ExpectedValue=nan, Epsilon=1", "SV_Target0: expected nan, got (0.2, 0, 0, 1)"},
         {"ExpectedPrimitiveCount=2", "primitives: expected 2, got 1"},
         {"ExpectedDepth=0.25", "depth: expected 0.25, got 0.5"},
         {"uniform.Gain=1", "the case expects nothing"},
         {"ExpectedValue=_, Expected=1", "the parameter 'Expected' is unknown, or means nothing in this case"},
         {"ExpectedValue=_, ExpectedValue=_", "the parameter 'ExpectedValue' is given twice"},
         {"ExpectedResult=#12", "'#12' is not of the form #RRGGBBAA"},
         {"ExpectedValue=(1, 2", "the parentheses or quotes do not match"},
         {"ExpectedValue=(1, 2, 3, 4, 5)", "there are too many values for 'float4'"},
         {"ExpectedValue=_, pixel=(1, 0)", "the pixel is outside the target"},
         {"ExpectedValue=_, uniform.Count=1.5", "'1.5' is not a value of 'int'"},
         {"ExpectedValue=_, uniform.ain=1", "'ain' could be 'Test.Gain' or 'Test.OtherGain'"},
         {"ExpectedValue=_, cbuffer.Nope=(Gain=1)", "there is no constant buffer 'Nope'; the program has 'Globals'"},
         {"ExpectedValue=_, texture.Nope=#00000000", "there is no texture 'Nope'; the program has 'Test.Map'"},
         {"ExpectedValue=_, texture.Map=(size=(2, 2), mips=3)", "this texture cannot have 3 mips, only 1 to 2"},
         {"ExpectedValue=_, texture.Map=(size=3, texels=(#00000000, #00000000))",
          "the texture has 12 bytes, but 8 were given"}});
}

TEST_CASE("wrong content fails a compute case") {
    checkFailures(link(R"(shader Test {
        struct Item { int Id; float2 Place; };
        RWStructuredBuffer<Item> Items; RWTexture2D<uint> Image;
        [numthreads(1, 1, 1)] void CSMain() { Items[1].Place = 2; Image[int2(0, 0)] = 5; } };)"),
                  {{"expect.Items=((0, 0), (Place=(2, 3)))", "Test.Items[1].Place: expected (2, 3), got (2, 2)"},
                   {"expect.Image=4", "Test.Image[0]: expected 4, got 5"},
                   {"expect.Image=(5, 0)", "'Test.Image' has no element '[1]'"}});
}

TEST_CASE("an invalid module and a validation message each fail a case") {
    const Program good = link(pixelShader("Texture2D Map;", "Map.Load(0)"));
    const Program cut(good.words().first(good.words().size() - 1), good.reflection(), nullptr);
    CHECK(runCase(device(), cut, "Case(ExpectedValue=_)").message.find("not valid SPIR-V") != std::string::npos);

    Reflection unbound = good.reflection();
    unbound.vertexInputs = {};
    const CaseResult result = runCase(device(), Program(good.words(), unbound, nullptr), "Case(ExpectedValue=_)");
    CHECK(!result.passed);
    CHECK(result.message.starts_with("the validation layer says:"));
    checkCase(good, "ExpectedValue=(0, 0, 0, 0)");
}

TEST_CASE("every case of a file runs, wherever it stands, and must compare something") {
    const TemporaryFolder folder;
    const auto outcomes = [&](const std::string& source) {
        std::string marks;
        for (const CaseResult& result : testFile(device(), folder.write("Test.sdsl", source), {}, {})) {
            marks += result.passed ? '+' : '-';
        }
        return marks;
    };
    const std::string white = pixelShader("", "1");
    CHECK(outcomes(white) == "-");
    CHECK(outcomes("\xEF\xBB\xBF// A(ExpectedValue=1)\r\n// B(ExpectedValue=2)\r\n// Prose.\n// C(ExpectedValue=1)\n" +
                   white) == "+-+");
    CHECK(outcomes("/* Licence.\n// A(ExpectedValue=1)\n*/\n\n  /// B(ExpectedValue=1)\n// lerp(a, b, t=0) is a.\n" +
                   white + "// C(ExpectedValue=2)\n// D (ExpectedValue=1)\n// // E(ExpectedValue=2)") == "+--");
    for (const char* nothing : {"ExpectedValue=()", "ExpectedValue=_", "ExpectedValue=(_, _)", "ExpectedDepth=_",
                                "ExpectedResult=#00000000, Tolerance=255", "ExpectedValue=5, Epsilon=inf"}) {
        CHECK_MESSAGE(outcomes(fmt::format("// A({})\n", nothing) + white) == "-", std::string(nothing));
    }
    CHECK(
        outcomes("// A()\n// A(expect.Out=(_))\n// A(expect.Out=(_, 0))\n// A(ExpectedResult=#00000000)\n"
                 "shader Test { RWStructuredBuffer<int> Out; [numthreads(1, 1, 1)] void CSMain() { Out[0] = 1; } };") ==
        "--++");
    CHECK(outcomes("// A(ExpectedValue=1\n// Error(Line=3)\n" + white) == "--");
    CHECK(
        outcomes(
            "// Error(Line=9, Mentions=TYPO)\n// Error(Line=8, Mentions=Typo)\n// Error(Line=9, Mentions=Typo|other)\n"
            "// Warning(Line=9)\n// A(ExpectedValue=1)\n" +
            pixelShader("", "Typo")) == "+----");
    CHECK(testFile(device(), folder.path(), {}, {})[0].message == "the file cannot be read");
}

}  // namespace spvmix::test
