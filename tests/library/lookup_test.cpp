// Which file a name means, what is said when there is none, and how changes on disk are noticed.
#include <fmt/core.h>

#include <algorithm>

#include "tests/library/fixture.h"
#include "tests/support/system.h"

namespace spvmix::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("the first hit wins: given file, memory, its folder, search folders") {
    const TemporaryFolder folder;
    writeBasics(folder, "second/deep/er");
    folder.write("second/Add.sdsl", adder("Add", "10"));
    const Composition sum{"Sum", "Add"};
    const LibraryOptions options{.searchPaths = {folder.path() + "/first", folder.path() + "/second"}};
    CHECK(sumOf(ShaderLibrary(options), sum) == 11);

    folder.write("first/b/Add.sdsl", adder("Add", "20"));
    folder.write("first/a/z/Add.SDSL", adder("Add", "30"));
    ShaderLibrary library(options);
    CHECK(sumOf(library, sum) == 31);

    folder.write("own/Add.sdsl", adder("Add", "40"));
    folder.write("own/below/Term.sdsl", "not searched");
    CHECK(sumOf(library, valueOf(library.load(folder.write("own/Main.sdsl", "shader Main : Sum, Add {};")))) == 41);

    library.setSource("Add.sdsl", adder("Add", "50"));
    CHECK(sumOf(library, sum) == 51);
    valueOf(library.load(folder.write("own/Other.sdsl", adder("Add", "60") + "shader Other {};")));
    CHECK(sumOf(library, sum) == 61);
}

TEST_CASE("a bool of an effect or of a C# host is a bool in #if, and an effect's is one in code too") {
    ShaderLibrary library;
    addBasics(library);
    library.setSource("Add.sdsl", "#if FOG && !RAIN\n" + adder("Add", "(WIND ? 10 : 20)") + "#endif\n");
    library.setSource("Look.sdfx",
                      "effect Look { mixin macro FOG = true; mixin macro RAIN = false; "
                      "mixin macro WIND = 1 < 2; mixin Sum; mixin Add; };");
    Composition look = valueOf(library.load("Look"));
    CHECK(sumOf(library, look) == 11);
    look.define("FOG", "True");
    look.define("RAIN", "False");
    CHECK(sumOf(library, look) == 11);
}

TEST_CASE("an include may be spelled in another case, but the exact name comes first") {
    const TemporaryFolder folder;
    writeBasics(folder);
    folder.write("Add.sdsl", "#include \"Shared\\Amount.HLSLI\"\n" + adder("Add", "AMOUNT"));
    ShaderLibrary library({.searchPaths = {folder.path()}});
    CHECK(onlyError(linkFrom(library, {"Sum", "Add"}).diagnostics).code == "include-not-found");
    folder.write("deep/shared/amount.hlsli", "#define AMOUNT 10");
    CHECK(library.refresh());
    CHECK(sumOf(library, {"Sum", "Add"}) == 11);
    CHECK(library.invalidate(folder.write("deep/shared/amount.hlsli", "#define AMOUNT 20")));
    CHECK(sumOf(library, {"Sum", "Add"}) == 21);
    CHECK(library.invalidate(folder.write("deep/Shared/Amount.HLSLI", "#define AMOUNT 30")));
    CHECK(sumOf(library, {"Sum", "Add"}) == 31);
}

// Symbolic links need a privilege on Windows.
TEST_CASE("link loops, dangling links and missing folders do no harm" * doctest::skip(kIsWindows)) {
    const TemporaryFolder folder;
    writeBasics(folder, "a");
    fs::create_directory_symlink(folder.path(), folder.path() + "/a/loop");
    fs::create_symlink("nowhere", folder.path() + "/Sum.sdsl");
    const ShaderLibrary library({.searchPaths = {folder.path() + "/missing", folder.path()}});
    CHECK(sumOf(library, "Sum") == 1);
    CHECK(library.foldersToWatch().size() == 2);
}

TEST_CASE("a shader in a file of another name is found, and its own file's shaders come first") {
    const TemporaryFolder folder;
    writeBasics(folder);
    folder.write("A.sdsl", adder("Helper", "10") + adder("Lone", "5") + "shader A : Helper {};");
    folder.write("B.sdsl", adder("Helper", "20") + "shader B : Helper {};");
    const ShaderLibrary library({.searchPaths = {folder.path()}});
    CHECK(sumOf(library, {"Sum", "Lone"}) == 6);
    CHECK(sumOf(library, {"Sum", "B"}) == 21);
    CHECK(sumOf(library, {"Sum", "A"}) == 11);
    CHECK(onlyError(linkFrom(library, {"Sum", "Helper"}).diagnostics).code == "ambiguous-shader");
}

TEST_CASE("a slot's type may be declared in a file of another name") {
    const TemporaryFolder folder;
    writeBasics(folder);
    folder.write("Several.sdsl",
                 "shader Fixed<int N> { float Get() { return N; } }; shader Four { float Get() { return 4; } };");
    folder.write("User.sdsl",
                 "shader User { compose Fixed<9> a; compose Four b; stream float4 Colour : SV_Target0;\n"
                 "void PSMain() { streams.Colour = a.Get() + b.Get(); } };");
    CHECK(sumOf(ShaderLibrary({.searchPaths = {folder.path()}}), "User") == 13);
}

TEST_CASE("a wrong request is an error that says what is right") {
    ShaderLibrary library;
    addBasics(library);
    library.setSource("Scale.sdsl", "shader Scale<int N> {};");
    library.setSource("Twice.sdsl", "shader Twice {};\nshader Twice {};");
    const auto errorOf = [&](const char* mixin) { return onlyError(linkFrom(library, {"Sum", mixin}).diagnostics); };
    CHECK(mentions(errorOf("Scael<1>"), "did you mean 'Scale'"));
    CHECK(errorOf("Scale").code == "generic-argument-count");
    CHECK(errorOf("Scale<rgb>").code == "bad-generic-argument");
    CHECK(errorOf("Twice").location.line == 2);
    valueOf(linkFrom(library, {"Sum", "Scale<1>"}));
    CHECK(errorOf("Scale<1, 2>").code == "generic-argument-count");
}

TEST_CASE("a cycle is reported whole at the first base list met, whatever was linked before") {
    ShaderLibrary library;
    addBasics(library);
    library.setSource("Top.sdsl", "shader Top : Sum, A {};");
    library.setSource("A.sdsl", "shader A : Term,\n B {};");
    library.setSource("B.sdsl", "shader B : C {};");
    library.setSource("C.sdsl", "shader C {};");
    valueOf(linkFrom(library, "Top"));
    library.setSource("C.sdsl", "shader C : Term, A {};");
    for (const auto& [root, file] : {std::pair("Top", "A.sdsl"), {"B", "B.sdsl"}, {"Top", "A.sdsl"}}) {
        const Diagnostic error = onlyError(linkFrom(library, root).diagnostics);
        CHECK(error.code == "inheritance-cycle");
        CHECK(error.location.file == file);
        CHECK(error.location.line == (error.location.file == "A.sdsl" ? 2 : 1));
        CHECK((mentions(error, "'A'") && mentions(error, "'B'") && mentions(error, "'C'") && !mentions(error, "Top")));
    }
}

TEST_CASE("inheritance is bounded") {
    ShaderLibrary library;
    addBasics(library);
    const auto errorOf = [&](const char* mixin) { return onlyError(linkFrom(library, {"Sum", mixin}).diagnostics); };
    SUBCASE("in depth") {
        for (int i = 1; i <= 600; ++i) {
            const std::string name = "Chain" + std::to_string(i);
            library.setSource(name + ".sdsl", adder(name, "1", i == 1 ? "Term" : "Chain" + std::to_string(i - 1)));
        }
        const Diagnostic cold = errorOf("Chain600");
        CHECK(cold.code == "inheritance-too-deep");
        CHECK(sumOf(library, {"Sum", "Chain200"}) == 201);
        CHECK(toText({&cold, 1}) == toText(linkFrom(library, {"Sum", "Chain600"}).diagnostics));
    }
    SUBCASE("in instantiations of one shader") {
        library.setSource("G.sdsl", "shader G<int N> : G<N * 2>, G<N * 2 + 1> {};");
        CHECK(errorOf("G<1>").code == "too-many-instantiations");
    }
    SUBCASE("in instantiations of many") {
        std::string source = "shader G24<int N> {};\n";
        for (int i = 23; i >= 0; --i) {
            source += fmt::format("shader G{0}<int N> : G{1}<N * 2>, G{1}<N * 2 + 1> {{}};\n", i, i + 1);
        }
        library.setSource("G0.sdsl", source);
        CHECK(errorOf("G0<1>").code == "too-many-instantiations");
    }
}

TEST_CASE("the Vulkan macros are predefined, and can be overridden") {
    ShaderLibrary library;
    addBasics(library);
    library.setSource("Add.sdsl", adder("Add", "(STRIDE_GRAPHICS_PROFILE >= GRAPHICS_PROFILE_LEVEL_11_0)"));
    CHECK(sumOf(library, {"Sum", "Add"}) == 2);
    CHECK(sumOf(library, Composition{"Sum", "Add"}.define("STRIDE_GRAPHICS_PROFILE", "0xA000")) == 1);
}

TEST_CASE("load takes names, source files and composition files, and its macros override the root's") {
    const TemporaryFolder folder;
    writeBasics(folder);
    folder.write("Add.sdsl", adder("Add", "AMOUNT"));
    const std::string file = folder.write("sum.JSON", R"({"mixins": ["Sum", "Add"], "macros": {"AMOUNT": "2"}})");
    ShaderLibrary library({.searchPaths = {folder.path()}});
    CHECK(sumOf(library, valueOf(library.load("Sum"))) == 1);
    CHECK(sumOf(library, valueOf(library.load(file))) == 3);
    CHECK(sumOf(library, valueOf(library.load(file, {.macros = {{"AMOUNT", "5"}}}))) == 6);
    CHECK(sumOf(library, valueOf(library.load(folder.write("copy of.sdsl", "shader Only : Sum {};")))) == 1);
    CHECK(onlyError(library.load(folder.write("Two.sdsl", "shader A {}; shader B {};")).diagnostics).code == "no-root");
    CHECK(onlyError(library.load(folder.path() + "/Gone.sdsl").diagnostics).code == "cannot-read");
}

TEST_CASE("check reports the errors of every shader in a file, generic ones too, and leaves no trace") {
    const TemporaryFolder folder;
    writeBasics(folder);
    const ShaderLibrary library;
    const Diagnostics errors =
        library.check(folder.write("Many.sdsl", R"(shader A : Term { float f() { return nope; } };
        shader B<int N> { float a[N]; Missing m; float f() { return neither; } };
        shader C<MemberName M> { float f() { return M; } };)"));
    INFO(toText(errors));
    REQUIRE(errors.size() == 3);
    CHECK((mentions(errors[0], "nope") && mentions(errors[1], "Missing") && mentions(errors[2], "neither")));
    CHECK(!linkFrom(library, "Sum"));
}

TEST_CASE("a change on disk shows after a refresh, which says whether anything changed") {
    const TemporaryFolder folder;
    writeBasics(folder, "base");
    ShaderLibrary library({.searchPaths = {folder.path() + "/new", folder.path() + "/base"}});
    const Composition sum{"Sum", "Add"};
    CHECK(!linkFrom(library, sum));
    const std::vector<fs::path> watched = library.foldersToWatch();
    CHECK(std::count(watched.begin(), watched.end(), fs::canonical(folder.path())) == 1);
    CHECK(!library.refresh());

    const std::string add =
        folder.write("new/Add.sdsl", "#include \"..\\lib\\amount.hlsli\"\n" + adder("Add", "AMOUNT"));
    CHECK(library.invalidate(add));
    CHECK(!linkFrom(library, sum));
    const std::string include = folder.write("lib/amount.hlsli", "#define AMOUNT 2\n");
    CHECK(library.refresh());
    CHECK(sumOf(library, sum) == 3);

    folder.write("lib/amount.hlsli", "#define AMOUNT 3\n");
    CHECK(sumOf(library, Composition(sum).define("UNRELATED")) == 3);
    CHECK(library.invalidate(folder.path() + "/new/../lib/amount.hlsli"));
    CHECK(sumOf(library, sum) == 4);

    folder.write("lib/amount.hlsli", "#define AMOUNT 3\n");
    folder.write("base/notes.txt", "no source");
    CHECK(!library.invalidate(include));
    CHECK(!library.refresh());

    fs::remove(add);
    CHECK(library.invalidate(add));
    CHECK(onlyError(linkFrom(library, sum).diagnostics).code == "unknown-shader");
}

}  // namespace
}  // namespace spvmix::test
