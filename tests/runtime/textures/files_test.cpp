// Texture programs in files: their test headers, and edits to them.
#include <spvmix/shader_test.h>

#include <thread>

#include "runtime/textures/program_state.h"
#include "tests/runtime/textures/fixture.h"
#include "tests/support/system.h"

namespace spvmix::test {

TEST_CASE("an edit reaches every program of a file, with its values kept") {
    const TemporaryFolder folder;
    const std::string file = folder.write("Sign.sksl", sksl("uniform float level;", "level, 0, 0"));
    ShaderLibrary library;
    Reloader reloader(device(), library);
    TextureScheduler scheduler(device(), library, &reloader);
    TextureProgram one = valueOf(scheduler.add({.file = file}, {1, 1}));
    TextureProgram other = valueOf(scheduler.add({.file = file}, {1, 1}));
    CHECK(one.set("level", 10.0F).empty());
    CHECK(other.set("level", 20.0F).empty());
    CHECK(one.set("added", 3).size() == 1);
    CHECK(scheduler.tick(0).empty());
    const auto save = [&](const std::string& text) {
        // By renaming: a file that is written in place can be reported twice, first as empty.
        test::renameOver(folder.write("Sign.new", text), file);
        return nextReport(reloader);
    };

    CHECK(save(sksl("uniform int added; uniform float uTime; uniform float level;", "added, level, uTime"))
              .swaps.size() == 1);
    CHECK(scheduler.tick(1).empty());
    CHECK(pixelOf(one) == Bytes{3, 10, 1, 255});
    CHECK(pixelOf(other) == Bytes{0, 20, 1, 255});
    CHECK(one.state()->inputs.pipeline()->handle() == other.state()->inputs.pipeline()->handle());

    CHECK(hasErrors(save(sksl("", "missing")).diagnostics));
    CHECK(scheduler.tick(2).empty());
    CHECK(pixelOf(one) == Bytes{3, 10, 2, 255});

    save(sksl("uniform int added; uniform float2 level;", "added, level"));
    const Diagnostics warnings = scheduler.tick(3);
    REQUIRE(warnings.size() == 2);
    CHECK(warnings[0].message == "'level' is a 'float2', but was given a 'float', which is set aside");
    CHECK(pixelOf(one) == Bytes{3, 0, 0, 255});
    checkNoMessages();
}

TEST_CASE("a file that had an error from the start comes alive when it is repaired") {
    const TemporaryFolder folder;
    ShaderLibrary library;
    Reloader reloader(device(), library);
    TextureScheduler scheduler(device(), library, &reloader);
    TextureProgram program = valueOf(scheduler.add({.file = folder.write("Sign.sksl", sksl("", "missing"))}, {1, 1}));
    CHECK(hasErrors(program.diagnostics()));
    CHECK(program.set("level", 9.0F).empty());
    CHECK(scheduler.tick(0).empty());

    folder.write("Sign.sksl", sksl("uniform float level;", "level"));
    for (int wait = 0; wait < 6000 && program.evaluations() == 0; ++wait) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        scheduler.tick(0);
    }
    CHECK(program.diagnostics().empty());
    CHECK(pixelOf(program) == Bytes{9, 9, 9, 255});
    checkNoMessages();
}

TEST_CASE_FIXTURE(Textures, "a program gets its file as it is now, whatever others are named alike") {
    const TemporaryFolder folder;
    const auto addFile = [&](const char* name, const char* bytes) {
        return valueOf(scheduler.add({.file = folder.write(name, sksl("", bytes))}, {1, 1}));
    };
    const TextureProgram first = addFile("a/Sign.sksl", "1"), elsewhere = addFile("b/Sign.sksl", "2");
    const TextureProgram edited = addFile("a/Sign.sksl", "30"), same = addFile("b/Sign.sksl", "2");
    CHECK(evaluate(first)[0] == 1);
    CHECK(pixelOf(elsewhere)[0] == 2);
    CHECK(pixelOf(edited)[0] == 30);
    CHECK(same.state()->code == elsewhere.state()->code);
}

TEST_CASE("a 'main' case compares one pixel of the texture") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"main(ExpectedResult=#01000000, size=(9,5), time=1.5)", "expected #01000000, got #010300FF"},
        {"main(ExpectedResult=#070300FF, size=(9,5), pixel=(3,4), time=1.5)", ""},
        {"main(ExpectedResult=#01002DFF, uniform.n=(0,5), uniform.m=(0,0,10,0), uniform.a=(0,0,0,30))", ""},
        {"main(ExpectedResult=#010040FF, texture.image=#400000FF)", ""},
        {"main(ExpectedResult=#030000FF, Tolerance=2)", ""},
        {"main(ExpectedResult=#010000FF, uniform.other=1)", "there is no uniform 'other'"},
        {"main(ExpectedResult=#010000FF, texture.other=1)", "there is no texture 'other'"},
        {"main(ExpectedResult=#010000FF, uniform.n=(0.5,1))", "cannot set 'n'"},
        {"main(ExpectedResult=#010000FF, pixel=(1,0))", "outside"},
        {"main(ExpectedResult=#010000FF, speed=2)", "'speed' is unknown"},
        {"main(time=1)", "expects nothing"},
        {"Error(Line=1)", "expected an error"}};
    std::string text;
    for (const auto& [header, message] : cases) text += "// " + header + "\n";
    text += sksl("uniform float uTime; uniform int2 n; uniform mat2 m; uniform float2 a[2]; uniform shader image;",
                 "frag.x * 2.0, uTime * 2.0, float(n.y) + m[1][0] + a[1].y + image.eval(frag).r * 255.0");
    const TemporaryFolder folder;
    const std::vector<CaseResult> results = testFile(device(), folder.write("Test.sksl", text), {}, {});
    REQUIRE(results.size() == cases.size());
    for (size_t i = 0; i < cases.size(); ++i) {
        INFO(cases[i].first, ": ", results[i].message);
        CHECK(results[i].passed == cases[i].second.empty());
        CHECK(results[i].message.find(cases[i].second) != std::string::npos);
    }
}

}  // namespace spvmix::test
