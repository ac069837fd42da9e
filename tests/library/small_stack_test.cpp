// Input near the limits, on a thread with 256 KiB of stack. An overflow ends the whole suite.
#include <fmt/core.h>
#include <spvmix/effect_parameters.h>
#include <spvmix/target.h>
#include <spvmix/validate.h>

#include <functional>
#include <stdexcept>

#include "support/stack.h"
#include "tests/library/fixture.h"

namespace spvmix::test {
namespace {

void onSmallStack(std::function<void()> work) {
    ir::runOnThread(
        size_t{256} << 10, [](void* context) { (*static_cast<std::function<void()>*>(context))(); }, &work);
}

std::string repeated(std::string_view text, size_t count) {
    std::string all;
    for (size_t i = 0; i < count; ++i) all += text;
    return all;
}

std::string pixelShader(const std::string& body) {
    return "shader Deep { stream float4 C : SV_Target0; float U; void PSMain() { float x = U; " + body +
           " streams.C = x; } };";
}

/// Compiles, links cold and warm, explains, and links from stored fragments. Each module must be that of a large stack.
void checkOnSmallStack(const std::string& source, const Composition& composition) {
    const TemporaryFolder folder;
    Words words;
    onSmallStack([&] {
        ShaderLibrary library;
        addBasics(library);
        library.setSource("Deep.sdsl", source);
        const Composition expanded = valueOf(library.expandEffects(valueOf(parseComposition(toJson(composition)))));
        words = wordsOf(library, expanded);
        CHECK(wordsOf(library, expanded) == words);
        requireNoErrors(validate(words));
        CHECK(!valueOf(ShaderMixer(library).explain(expanded, ExplainFormat::Text)).empty());
        requireNoErrors(library.check("Deep.sdsl"));

        const FragmentRecorder recorder(library);
        wordsOf(recorder, expanded);
        CHECK(wordsOf(*storeAndLoad(recorder, folder), expanded) == words);
    });
    ShaderLibrary library;
    addBasics(library);
    library.setSource("Deep.sdsl", source);
    CHECK(wordsOf(library, composition) == words);
}

TEST_CASE("deep expressions and statements compile on a small stack") {
    checkOnSmallStack(pixelShader("x = x" + repeated(" + U", 1000) + ";"), "Deep");
    checkOnSmallStack(pixelShader("x = " + repeated("(", 250) + "U" + repeated(")", 250) + ";"), "Deep");
    checkOnSmallStack(pixelShader(repeated("if (x > U) { x *= U; ", 250) + repeated("}", 250)), "Deep");
}

TEST_CASE("long chains of bases and of calls link on a small stack") {
    std::string bases = adder("B0", "1");
    for (int i = 1; i < 510; ++i) bases += adder(fmt::format("B{}", i), "1", fmt::format("B{}", i - 1));
    checkOnSmallStack(bases, {"Sum", "B509"});

    std::string calls = "shader Deep : Term { float U; float f0() { return U; }\n";
    for (int i = 1; i < 2000; ++i) calls += fmt::format("float f{}() {{ return f{}() * U; }}\n", i, i - 1);
    checkOnSmallStack(calls + "override float Value() { return f1999(); } };", {"Sum", "Deep"});
}

TEST_CASE("deep slots and loops over them link on a small stack") {
    Composition nested("Deep");
    for (int i = 0; i < 254; ++i) nested = std::move(Composition("Deep").append("Inner", std::move(nested)));
    const std::string head = "shader Deep : Term { compose Term Inner[]; override float Value() { float s = 1; ";
    checkOnSmallStack(head + "foreach (var t in Inner) s += t.Value(); return s; } };",
                      Composition("Sum").append("Terms", nested));
    checkOnSmallStack(head + repeated("foreach (var t in Inner) ", 500) + "s += t.Value(); return s; } };",
                      Composition({"Sum", "Deep"}).append("Inner", "Term"));

    onSmallStack([&] {
        const EffectParameters parameters = valueOf(parseEffectParameters("{\"P.Source\": " + toJson(nested) + "}"));
        CHECK(parameters.find("P.Source") != nullptr);
    });
}

TEST_CASE("effects nest to their limit on a small stack") {
    std::string source = "effect E0 { if (1" + repeated(" + 1", 500) + " > 0) mixin Sum; }\n";
    for (int i = 1; i < 60; ++i) source += fmt::format("effect E{} {{ mixin E{}; }}\n", i, i - 1);
    onSmallStack([&] {
        ShaderLibrary library;
        addBasics(library);
        library.setSource("E.sdfx", source);
        CHECK(valueOf(library.load("E59")).mixins.at(0).name == "Sum");
    });
}

TEST_CASE("many branches in a row are optimised and translated on a small stack") {
    constexpr size_t kBranches = 2000;
    ShaderLibrary library;
    library.setSource("Deep.sdsl", pixelShader(repeated("if (x > U) x *= x;\n", kBranches)));
    const Program program = valueOf(ShaderMixer(library).link("Deep"));
    onSmallStack([&] {
        for (const Target target : {Target::Glsl, Target::Hlsl, Target::Msl}) {
            const std::string text = valueOf(translate(program, {.target = target})).at(0).bytes;
            CHECK(countOf(text, "if (") == kBranches);
        }
        CHECK(valueOf(translate(program, {.optimisation = Optimisation::Speed, .validate = true})).size() == 1);
    });
}

TEST_CASE("what is thrown on a new stack reaches the caller") {
    CHECK_THROWS_WITH(ir::onNewStack(1, [] { throw std::runtime_error("from below"); }), "from below");
}

}  // namespace
}  // namespace spvmix::test
