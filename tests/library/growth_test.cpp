// A library that meets ever more macros and arguments stays the same size, and large inputs are not worked through
// twice.
#include <fmt/core.h>
#include <spvmix/time_trace.h>

#include <algorithm>

#include "tests/library/fixture.h"

namespace spvmix::test {
namespace {

constexpr size_t kVariantCount = 4000;

void addVaryingShaders(ShaderLibrary& library) {
    library.setSource("Flat.sdsl", "shader Flat { stream float4 C : SV_Target0; void PSMain() { streams.C = Q; } };");
    library.setSource("Level.sdsl",
                      "shader Level<int N> { stream float4 C : SV_Target0; void PSMain() { streams.C = N; } };");
}

Composition withMacro(size_t value) {
    return Composition("Flat").define("Q", std::to_string(value));
}

Composition withArgument(size_t value) {
    return fmt::format("Level<{}>", value);
}

TEST_CASE("variants that are not linked again are freed") {
    for (const auto variant : {withMacro, withArgument}) {
        ShaderLibrary library;
        addVaryingShaders(library);
        const ShaderMixer mixer(library);
        const Composition favourite = variant(kVariantCount);
        size_t peak = 0;
        size_t failures = 0;
        for (size_t i = 0; i < kVariantCount; ++i) {
            failures += mixer.link(variant(i)) && mixer.link(favourite) ? 0 : 1;
            peak = std::max({peak, library.statistics().liveFragments, library.statistics().liveParses});
        }
        CHECK(failures == 0);
        CHECK(peak < kVariantCount / 2);
        CHECK(library.statistics().compiles == kVariantCount + 1);
        CHECK(sumOf(library, variant(7)) == 7);
    }
}

TEST_CASE("a large set of variants that is linked again and again ends up compiled for good") {
    ShaderLibrary library;
    addVaryingShaders(library);
    const ShaderMixer mixer(library);
    const auto linkAll = [&] {
        const size_t before = library.statistics().compiles;
        for (size_t i = 0; i < 1500; ++i) valueOf(mixer.link(withMacro(i)));
        return library.statistics().compiles - before;
    };
    CHECK(linkAll() == 1500);
    linkAll();
    CHECK(linkAll() == 0);
}

TEST_CASE("a variant is found again among many, under macros that it does not read") {
    ShaderLibrary library;
    addVaryingShaders(library);
    for (size_t i = 0; i < 100; ++i) valueOf(linkFrom(library, withMacro(i)));
    for (size_t i = 0; i < 100; ++i) valueOf(linkFrom(library, withMacro(i).define("UNREAD")));
    CHECK(library.statistics().parses == 100);
    CHECK(library.statistics().compiles == 100);
}

TEST_CASE("of many macros with one name the last wins, over a parent's too") {
    ShaderLibrary library;
    addBasics(library);
    library.setSource("Add.sdsl", adder("Add", "M7 * 100 + M8"));
    Composition root("Sum");
    for (int i = 999; i >= 0; --i) root.define(fmt::format("M{}", i % 100), std::to_string(i / 100 + 2));
    root.append("Terms", Composition("Add").define("M8", "5").define("M8", "9"));
    CHECK(sumOf(library, root) == 1 + 1 + 209);
    CHECK(sumOf(library, valueOf(parseComposition(toJson(root)))) == 1 + 1 + 209);
}

TEST_CASE("check declares each shader of an overlong chain a few times at most, in either order") {
    constexpr size_t kLength = 1500;
    for (const bool basesFirst : {true, false}) {
        std::string source = "shader B0 {};\n";
        for (size_t i = 1; i < kLength; ++i) {
            const size_t number = basesFirst ? i : kLength - i;
            source += fmt::format("shader B{} : B{} {{}};\n", number, number - 1);
        }
        TimeTrace trace;
        ShaderLibrary library({.trace = &trace});
        library.setSource("Chain.sdsl", source);
        const Diagnostics errors = library.check("Chain.sdsl");
        CHECK(errors.size() == kLength - 512);
        CHECK(std::all_of(errors.begin(), errors.end(),
                          [](const Diagnostic& error) { return error.code == "inheritance-too-deep"; }));
        CHECK(library.statistics().compiles == 512);
        const size_t declarations = countOf(trace.toJson(), "\"declare\"");
        CHECK(declarations >= kLength);
        CHECK(declarations < 6 * kLength);
    }
}

TEST_CASE("check reports a cycle of bases once") {
    std::string source;
    for (int i = 0; i < 100; ++i) source += fmt::format("shader B{} : B{} {{}};\n", i, (i + 1) % 100);
    ShaderLibrary library;
    library.setSource("Cycle.sdsl", source);
    CHECK(onlyError(library.check("Cycle.sdsl")).code == "inheritance-cycle");
}

TEST_CASE("a missing base gets its suggestion among thousands of shaders") {
    std::string source = "shader Wanted {}; shader A : Wnated {}; shader B : Wantde {}; shader C : Xanted {};\n";
    for (int i = 0; i < 1500; ++i) source += fmt::format("shader Other{} {{}};\n", i);
    ShaderLibrary library;
    library.setSource("Many.sdsl", source);
    for (const char* name : {"A", "B", "C"})
        CHECK(mentions(onlyError(linkFrom(library, name).diagnostics), "did you mean 'Wanted'?"));
}

TEST_CASE("a shader is found by its file's name, whatever it calls itself") {
    const TemporaryFolder folder;
    writeBasics(folder);
    folder.write("Copy.sdsl",
                 "shader Original : Term { float Amount = 4; float Twice() { return 2 * Amount; }\n"
                 "override float Value() { return 4; } };");
    folder.write("Derived.sdsl", adder("Derived", "10", "Copy"));
    folder.write("Caller.sdsl", "shader Caller : Term { override float Value() { return Copy.Twice(); } };");
    folder.write("Holder.sdsl",
                 "shader Holder : Term { compose Copy Inner; override float Value() { return Inner.Value() + "
                 "Inner.Amount; } };");
    folder.write("Pair.sdsl", "shader First {}; shader Second {};");
    const ShaderLibrary library({.searchPaths = {folder.path()}});
    CHECK(sumOf(library, {"Sum", "Copy"}) == 4);
    CHECK(sumOf(library, {"Sum", "Derived"}) == 14);
    CHECK(draw(valueOf(linkFrom(library, {"Sum", "Holder"})), "uniform.Original.Amount.Inner=3").at(0) == 7);
    CHECK(draw(valueOf(linkFrom(library, {"Sum", "Caller"})), "uniform.Original.Amount=3").at(0) == 6);
    CHECK(onlyError(linkFrom(library, {"Sum", "Pair"}).diagnostics).code == "unknown-shader");

    const FragmentRecorder recorder(library);
    const Words words = wordsOf(recorder, {"Sum", "Copy"});
    CHECK(wordsOf(*storeAndLoad(recorder, folder), {"Sum", "Copy"}) == words);

    folder.write("Original.sdsl", adder("Original", "1"));
    const ShaderLibrary withBoth({.searchPaths = {folder.path()}});
    CHECK(sumOf(withBoth, {"Sum", "Copy"}) == 4);
    CHECK(wordsOf(withBoth, {"Sum", "Holder"}) == wordsOf(library, {"Sum", "Holder"}));
}

TEST_CASE("a slot that is filled with the wrong kind of shader is an error in the composition file") {
    ShaderLibrary library;
    addBasics(library);
    library.setSource("Light.sdsl", "shader Light { float Shine() { return 1; } };");
    const Composition root = valueOf(
        parseComposition("{ \"mixins\": [\"Sum\"],\n\"compose\": { \"Terms\": [\"Term\",\n\"Light\"] } }", "m.json"));
    const Diagnostic error = onlyError(linkFrom(library, root).diagnostics);
    CHECK(
        error.message ==
        "slot 'Terms[1]' needs a 'Term', but is filled with 'Light', which does not derive from it and has no 'Value'");
    CHECK(error.location.file == "m.json");
    CHECK(error.location.line == 3);
    CHECK(error.notes.at(0).location.file == "Sum.sdsl");
}

TEST_CASE("an override joins the chain of the base that is the latest once keys are known") {
    ShaderLibrary library;
    library.setSource("Keys.sdsl", R"(
        shader B<LinkType K> { float f() { return 1; } };
        shader C { float f() { return 2; } };
        shader Hidden<LinkType K> : B<K> { override float f() { return base.f() * 10 + 4; } float g() { return 0; } };
        shader D<LinkType K> : B<"A">, C, B<K> { override float f() { return base.f() * 10 + 3; } };
        shader Main { stream float4 Colour : SV_Target0; };
        shader E<LinkType K> : Main, D<K> {
            override float f() { return base.f() * 10 + 5 + Hidden<"Z">.g(); }
            void PSMain() { streams.Colour = f(); } };)");
    CHECK(sumOf(library, "E<Other>") == 135);
    CHECK(sumOf(library, "E<A>") == 235);

    const TemporaryFolder folder;
    const FragmentRecorder recorder(library);
    const Words words = wordsOf(recorder, "E<A>");
    CHECK(wordsOf(*storeAndLoad(recorder, folder), "E<A>") == words);
}

}  // namespace
}  // namespace spvmix::test
