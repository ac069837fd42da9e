// The mixer as a whole: emitted decorations, limits, notes and explanations.
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <spvmix/internal/outline.h>
#include <spvmix/shader_library.h>
#include <spvmix/validate.h>

#include "tests/support/support.h"

namespace spvmix {
namespace {

constexpr std::string_view kTerms = R"(shader Term { float Value() { return 1; } }
shader Plus : Term { float Step; override float Value() { return base.Value() + Step; } }
shader Fixed : Term { override float Value() { return 5; } }
shader Wrap : Term { compose Term Inner; override float Value() { return Inner.Value() + 1; } }
shader Test : Term {
    stream float4 Colour : SV_Target0; stream float2 Uv : TEXCOORD0; compose Term Terms[];
    void PSMain() { float sum = Value(); foreach (var term in Terms) sum += term.Value(); streams.Colour = float4(sum, streams.Uv, 0); } }
)";

bool mentions(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
}

Composition nested(int depth) {
    Composition inner("Term");
    for (int i = 0; i < depth; ++i) inner = std::move(Composition("Wrap").compose("Inner", std::move(inner)));
    return std::move(Composition("Test").append("Terms", std::move(inner)));
}

TEST_CASE("wide and deep compositions give the right sum") {
    Composition wide("Test");
    for (int i = 0; i < 300; ++i) wide.append("Terms", "Fixed");
    CHECK(test::draw(test::link(kTerms, wide))[0] == 1501);
    CHECK(test::draw(test::link(kTerms, nested(255)))[0] == 257);
}

TEST_CASE("runaway compositions are refused") {
    const auto codeOf = [](const Result<Program>& result) { return result ? "" : result.diagnostics.at(0).code; };
    CHECK(codeOf(test::tryLink(kTerms, nested(256))) == "link-limit");

    std::string doubling = "shader Level0 {}\n";
    for (int i = 1; i <= 40; ++i)
        doubling += fmt::format("shader Level{} {{ compose Level{} A; compose Level{} B; }}\n", i, i - 1, i - 1);
    CHECK(codeOf(test::tryLink(doubling, Composition("Level40"))) == "link-limit");

    std::string loops;
    for (int i = 0; i < 8; ++i) loops += fmt::format("foreach (var t{} in Terms) ", i);
    Composition unrolled("Loops");
    for (int i = 0; i < 30; ++i) unrolled.append("Terms", "Term");
    CHECK(
        codeOf(test::tryLink(
            fmt::format(
                "{} shader Loops : Test {{ override void PSMain() {{ streams.Colour = 0; {} streams.Colour += 1; }} }}",
                kTerms, loops),
            unrolled)) == "link-limit");
}

TEST_CASE("the limit on call depth holds for the longest way to a function, and counts loops") {
    const auto codeOf = [](int length, int loops, std::string_view before) {
        std::string source = fmt::format(
            "{} shader Chain : Test {{ override void PSMain() {{ {} f0(); streams.Colour = 1; }} void f{}() {{}}\n",
            kTerms, before, length);
        std::string heads;
        for (int i = 0; i < loops; ++i) heads += "foreach (var term in Terms) ";
        for (int i = 0; i < length; ++i) source += fmt::format("void f{}() {{ {} f{}(); }}\n", i, heads, i + 1);
        const Result<Program> linked = test::tryLink(source + "}", Composition("Chain").append("Terms", "Term"));
        return linked ? "" : linked.diagnostics.at(0).code;
    };
    CHECK(codeOf(2046, 0, "f1000();") == "");
    CHECK(codeOf(2047, 0, "f1000();") == "link-limit");
    CHECK(codeOf(40, 50, "") == "");
    CHECK(codeOf(41, 50, "") == "link-limit");
}

TEST_CASE("an error in a nested mixin has notes for the inheritance and the slots that lead to it") {
    const std::string source = std::string(kTerms) + R"(
        shader Hollow : Term { abstract float Core(); override float Value() { return Core(); } }
        shader Shell : Hollow {})";
    const Result<Program> result =
        test::tryLink(source, Composition("Test").append("Terms", Composition("Wrap").compose("Inner", "Shell")));
    REQUIRE(!result);
    const std::string text = toText(result.diagnostics);
    CAPTURE(text);
    CHECK(mentions(text, "Test.sdsl:9:"));
    CHECK(mentions(text, "'Hollow' is inherited through Shell : Hollow"));
    CHECK(mentions(text, "in slot 'Inner' of 'Wrap'"));
    CHECK(mentions(text, "in slot 'Terms[0]' of 'Test'"));
}

TEST_CASE("dead methods and variables are left out, and a method that two stages share is emitted once") {
    const std::string text = disassemble(test::link(R"(shader Test {
        stream float4 Position : POSITION; stream float4 Clip : SV_Position; stream float4 Colour : SV_Target0;
        Texture2D Unseen;
        float4 Shared(float4 v) { return v * 2; }
        float4 Dead() { return Unseen.Load(0); }
        void VSMain() { streams.Clip = Shared(streams.Position); }
        void PSMain() { streams.Colour = Shared(streams.Clip); if (false) streams.Colour = Dead(); } })")
                                             .words());
    CHECK(!mentions(text, "Dead"));
    CHECK(!mentions(text, "Unseen"));
    CHECK(mentions(text, "\"Test.Shared\""));
    CHECK(text.find("\"Test.Shared\"") == text.rfind("\"Test.Shared\""));
}

TEST_CASE("interpolation modifiers become decorations") {
    for (const auto& [modifier, decoration] : {std::pair{"nointerpolation", " Flat"},
                                               {"noperspective", " NoPerspective"},
                                               {"centroid", " Centroid"},
                                               {"sample", " Sample\n"}}) {
        const auto module = [](std::string_view prefix) {
            return disassemble(
                test::link(
                    fmt::format("shader Test {{ {} stream float2 Uv : TEXCOORD0; stream float4 Colour : SV_Target0;"
                                " void PSMain() {{ streams.Colour = streams.Uv.x; }} }}",
                                prefix))
                    .words());
        };
        const std::string name = modifier;
        CAPTURE(name);
        CHECK(mentions(module(modifier), decoration));
        CHECK(!mentions(module(""), decoration));
    }
}

TEST_CASE("a stream that the pixel stage replaces is no varying, but one that it writes in part is") {
    const auto isVarying = [](std::string_view write) {
        const Program program = test::link(fmt::format(
            "shader Test {{ stream float4 Clip : SV_Position; stream int2 Pair; stream float4 Colour : SV_Target0;"
            " void VSMain() {{ streams.Clip = 1; streams.Pair = 1; }} void Write() {{ {}; }}"
            " void PSMain() {{ Write(); streams.Colour = streams.Pair.y; }} }}",
            write));
        return mentions(disassemble(program.words()), " Flat");
    };
    CHECK(!isVarying("streams.Pair = 2"));
    CHECK(isVarying("streams.Pair.x = 2"));
}

TEST_CASE("a program outlives its library and mixer") {
    const Program program = test::link(kTerms, Composition{"Test", "Plus"});
    test::link(kTerms, nested(20));
    CHECK(program.reflection().constantBuffers[0].members[0].key == "Plus.Step");
    CHECK(test::draw(program, "uniform.Step=2")[0] == 3);
}

TEST_CASE("explain answers for one name, and says why it is not in the program") {
    ShaderLibrary library;
    library.setSource("Test.sdsl", R"(shader Base { float Hidden; float Lonely; stream float Inner;
        float Get() { return Hidden + Helper(); }
        float Helper() { return 1; } };
        shader Test : Base { float Gain; stream float4 Target : SV_Target0; compose Base spare;
        override float Get() { streams.Inner = Gain; return 2; }
        void PSMain() { Get(); streams.Target = streams.Inner; } };)");
    const auto about = [&](const char* name) { return test::valueOf(mixer::explainName(library, "Test", name)); };
    CHECK(mentions(about("Inner"), "pixel    written by Test.Get at Test.sdsl:5\n    pixel    read by Test.PSMain"));
    CHECK(mentions(about("Test.Gain"), "in the program, with the key Test.Gain\n  used by Test.Get at Test.sdsl:5"));
    CHECK(mentions(about("Hidden"), "used by Base.Get at Test.sdsl:2, which Test overrides without calling base"));
    CHECK(mentions(about("Lonely"), "not in the program, since no running code uses it\n  used by no code"));
    CHECK(mentions(about("Helper"), "not in the program, since no running code calls it\n  called by Base.Get"));
    CHECK(mentions(about("spare"), "not filled"));
    CHECK(mentions(toText(mixer::explainName(library, "Test", "Gian").diagnostics), "did you mean 'Gain'"));
}

TEST_CASE("explain says which override won, and where streams and parameters come from") {
    ShaderLibrary library;
    library.setSource("Terms.sdsl", kTerms);
    const ShaderMixer mixer(library);
    const Composition composition = Composition{"Test", "Fixed", "Plus"}.append("Terms", "Wrap");
    const std::string text = test::valueOf(mixer.explain(composition));
    CAPTURE(text);
    CHECK(mentions(text, "    Terms[0]: Wrap\n      Inner: Term (not filled)\n"));
    CHECK(mentions(text,
                   "Value()\n      wins        Plus at Terms.sdsl:2\n      via base    Fixed at Terms.sdsl:3\n"
                   "      overridden  Term at Terms.sdsl:1\n"));
    CHECK(mentions(text,
                   "float2 Uv : TEXCOORD0, declared by Test at Terms.sdsl:6\n    pixel    input, location 0\n"
                   "    pixel    read by Test.PSMain at Terms.sdsl:7\n"));
    CHECK(mentions(text, "Plus.Step: float Step of Plus at Terms.sdsl:2"));

    const std::string dot = test::valueOf(mixer.explain(composition, ExplainFormat::Dot));
    CAPTURE(dot);
    CHECK(mentions(dot, "n0:e1 -> n1:top"));
    CHECK(mentions(dot, ">Plus</td><td port=\"e3\" align=\"left\"><b>Value</b>"));
}

TEST_CASE("two shaders of one name are refused, but one that two files include is not") {
    const auto codeOf = [](const std::string& left, const std::string& right) {
        ShaderLibrary library;
        library.setSource("shared.hlsli", "shader Part { float Value() { return 1; } }");
        library.setSource("Left.sdsl", left);
        library.setSource("Right.sdsl", right);
        library.setSource("Top.sdsl", "shader Top : Left, Right { void PSMain() {} }");
        const Result<Program> program = ShaderMixer(library).link(Composition("Top"));
        return program ? std::string() : program.diagnostics.at(0).code;
    };
    const std::string one = "shader Part { float Value() { return 1; } }\n";
    const std::string two = "shader Part { float Value() { return 2; } }\n";
    const std::string included = "#include \"shared.hlsli\"\n";
    CHECK(codeOf(one + "shader Left : Part {}", two + "shader Right : Part {}") == "name-clash");
    CHECK(codeOf(one + "shader Left {}", two + "shader Right { compose Part Slot; }") == "ambiguous-shader");
    CHECK(codeOf(one + "shader Left {}", two + "shader Right : Part {}").empty());
    CHECK(codeOf(included + "shader Left : Part {}", included + "shader Right : Part {}").empty());
}

}  // namespace
}  // namespace spvmix
