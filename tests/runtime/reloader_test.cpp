// Edits to real files, saved in every way, and the promises of the swap.
#include <cstdlib>
#include <fstream>
#include <thread>

#include "tests/runtime/host.h"
#include "tests/support/system.h"

namespace spvmix::test {
namespace {

namespace fs = std::filesystem;

std::string base(std::string_view value, std::string_view name = "Base") {
    return fmt::format("shader {} {{ float Level() {{ return {}; }} }};\n", name, value);
}

struct Project {
    std::shared_ptr<LiveProgram> add(const std::string& input) {
        return valueOf(reloader.add({.input = input, .supplyVertexStage = true}, Host::state()));
    }

    /// Saves by renaming, which no reader can see half done.
    ReloadReport save(const std::string& name, const std::string& content) {
        test::renameOver(folder.write(name + ".new", content), path(name));
        return nextReport(reloader);
    }

    /// A save in several steps may be reported at each.
    void awaitPixel(LiveProgram& program, float value) {
        while (host.draw(program) != all(value)) nextReport(reloader);
    }

    std::string path(const std::string& name) const { return folder.path() + "/" + name; }

    Host host;
    TemporaryFolder folder;
    ShaderLibrary library{{.searchPaths = {folder.path()}}};
    Reloader reloader{device(), library, {.debounce = std::chrono::milliseconds(2)}};
};

}  // namespace

TEST_CASE_FIXTURE(Project, "each way of saving ends on the last content") {
    folder.write("lib/Base.sdsl", base("1"));
    folder.write("Test.sdsl", pixelShader("", "Level()", "Test : Base"));
    const auto program = add("Test");
    const std::string file = path("lib/Base.sdsl");

    folder.write("lib/Base.sdsl", base("2"));
    awaitPixel(*program, 2);

    fs::rename(file, file + "~");
    fs::rename(folder.write("lib/.Base.swap", base("3")), file);
    awaitPixel(*program, 3);

    std::ofstream truncated(file);
    CHECK(hasErrors(nextReport(reloader).diagnostics));
    CHECK(host.draw(*program) == all(3));
    truncated << base("4") << std::flush;
    awaitPixel(*program, 4);
    truncated.close();

    fs::remove(file);
    folder.write("lib/Base.sdsl", base("5"));
    awaitPixel(*program, 5);

    for (int value = 100; value <= 300; ++value) folder.write("lib/Base.sdsl", base(std::to_string(value)));
    awaitPixel(*program, 300);

    // As a version control system may: the whole folder goes and comes back, and must be watched again.
    fs::remove_all(path("lib"));
    folder.write("lib/Base.sdsl", base("6"));
    awaitPixel(*program, 6);
    folder.write("lib/Base.sdsl", base("7"));
    awaitPixel(*program, 7);
}

TEST_CASE_FIXTURE(Project, "an edit to anything that a program depends on is seen") {
    const TemporaryFolder outside;
    const std::string include = outside.write("level.hlsli", "#define LEVEL 1\n");
    folder.write("Base.sdsl", fmt::format("#include \"{}\"\n", include) + base("LEVEL"));
    folder.write("Root.sdsl", pixelShader("", "Level()", "Root : Base"));
    folder.write("Plus.sdsl", "shader Plus<int N> : Base { override float Level() { return base.Level() + N; } };");
    folder.write("Look.sdfx", "effect Look { mixin Root; mixin Plus<10>; };");
    const auto program = add(folder.write("material.json", R"({"mixins": ["Look"]})"));
    CHECK(host.draw(*program) == all(11));

    outside.write("level.hlsli", "#define LEVEL 2\n");
    awaitPixel(*program, 12);
    folder.write("Look.sdfx", "effect Look { mixin Root; mixin Plus<20>; };");
    awaitPixel(*program, 22);
    folder.write("material.json", R"({"mixins": ["Look", "Plus<100>"]})");
    awaitPixel(*program, 122);

    // A file that does not exist yet, in a folder that does not either; at first it does not compile.
    CHECK(hasErrors(save("material.json", R"({"mixins": ["Look", "Twice"]})").diagnostics));
    CHECK(hasErrors(save("new/deep/Twice.sdsl", "shader Twice : Base { oops };").diagnostics));
    CHECK(host.draw(*program) == all(122));
    folder.write("new/deep/Twice.sdsl", "shader Twice : Base { override float Level() { return base.Level() * 2; } };");
    awaitPixel(*program, 44);
}

TEST_CASE_FIXTURE(Project, "an edit reaches all the programs that it touches, or none") {
    const auto shared = [](const char* level, const char* more) {
        return fmt::format("shader Base {{ float Level() {{ return {}; }} {} }};", level, more);
    };
    folder.write("Base.sdsl", shared("1", "float Extra() { return 10; }"));
    folder.write("Plain.sdsl", pixelShader("", "Level()", "Plain : Base"));
    folder.write("Fussy.sdsl", pixelShader("", "Level() + Extra()", "Fussy : Base"));
    folder.write("Apart.sdsl", pixelShader("", "5", "Apart"));
    const auto plain = add("Plain"), fussy = add("Fussy"), apart = add("Apart");

    const ReloadReport broken = save("Base.sdsl", shared("2", ""));
    REQUIRE(broken.diagnostics.size() == 1);
    CHECK(broken.diagnostics[0].location.file.ends_with("Fussy.sdsl"));
    CHECK(broken.swaps.empty());

    const ReloadReport unrelated = save("Apart.sdsl", pixelShader("", "6", "Apart"));
    CHECK(unrelated.diagnostics.empty());
    CHECK(host.draw(*apart) == all(6));
    CHECK(host.draw(*plain) == all(1));
    CHECK(host.draw(*fussy) == all(11));

    const ReloadReport repaired = save("Fussy.sdsl", pixelShader("", "Level() + 20", "Fussy : Base"));
    CHECK(repaired.swaps.size() == 2);
    CHECK(repaired.driverTime.count() > 0);
    CHECK(host.draw(*plain) == all(2));
    CHECK(host.draw(*fussy) == all(22));

    // A fault that only making the pipeline finds.
    save("Fussy.sdsl", pixelShader("", "Extra()", "Fussy : Base"));
    const ReloadReport unfit =
        save("Base.sdsl", shared("3", "stream float C : COLOR; float Extra() { return streams.C; }"));
    CHECK(messageOf(unfit.diagnostics) == "the program reads 'COLOR0', which the mesh does not have");
    CHECK(host.draw(*plain) == all(2));
}

TEST_CASE_FIXTURE(Project, "an edit that one program held back lands when that program goes or changes") {
    folder.write("Base.sdsl", "shader Base { float Level() { return 1; } float Extra() { return 10; } };");
    folder.write("Plain.sdsl", pixelShader("", "Level()", "Plain : Base"));
    folder.write("Fussy.sdsl", pixelShader("", "Extra()", "Fussy : Base"));
    const auto plain = add("Plain");
    auto fussy = add("Fussy");
    CHECK(hasErrors(save("Base.sdsl", base("2")).diagnostics));
    CHECK(host.draw(*plain) == all(1));
    SUBCASE("dropped") {
        fussy.reset();
        reloader.update();
    }
    SUBCASE("changed") {
        reloader.change(*fussy, {.input = "Plain", .supplyVertexStage = true});
    }
    awaitPixel(*plain, 2);
}

TEST_CASE_FIXTURE(Project, "a program that the host drops is freed without any edit") {
    folder.write("Test.sdsl", pixelShader("", "1"));
    const std::weak_ptr pipeline = add("Test")->pipeline().state();
    for (int frame = 0; frame < 6000 && !pipeline.expired(); ++frame) {
        reloader.update();
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    CHECK(pipeline.expired());
}

TEST_CASE_FIXTURE(Project, "undoing a broken edit is reported, and swaps nothing") {
    folder.write("Test.sdsl", pixelShader("", "1"));
    const auto program = add("Test");
    CHECK(toText(save("Test.sdsl", pixelShader("", "Typo"))) == "not reloaded: the last good code keeps drawing");
    CHECK(toText(save("Test.sdsl", pixelShader("", "1"))) == "the code in use is up to date");
}

TEST_CASE_FIXTURE(Project, "an edit to a default or a key takes effect, and the driver compiles nothing") {
    folder.write("Test.sdsl", pixelShader("float Gain = 1;", "Gain"));
    const auto program = add("Test");
    requireNoErrors(program->parameters().set("Shared.Gain", 3.0F));
    CHECK(save("Test.sdsl", pixelShader("float Gain = 2;", "Gain")).driverTime.count() == 0);
    CHECK(host.draw(*program) == all(2));
    CHECK(save("Test.sdsl", pixelShader("[Link(\"Shared.Gain\")] float Gain = 2;", "Gain")).swaps.size() == 1);
    CHECK(host.draw(*program) == all(3));
}

TEST_CASE("sources in memory are reloaded on request, and nothing changes before 'update'") {
    Host host;
    ShaderLibrary library;
    library.setSource("Test.sdsl", pixelShader("", "1"));
    Reloader reloader(device(), library, {.watchFiles = false});
    const auto program = valueOf(reloader.add({.input = "Test", .supplyVertexStage = true}, Host::state()));
    auto dropped = valueOf(reloader.add({.input = "Test", .supplyVertexStage = true}, Host::state()));
    dropped.reset();
    library.setSource("Test.sdsl", pixelShader("", "2"));
    reloader.reload();
    awaitReport(reloader);
    CHECK(host.draw(*program) == all(1));
    CHECK(nextReport(reloader).swaps.size() == 1);
    CHECK(host.draw(*program) == all(2));
}

TEST_CASE("files written before 'add' or 'change' are used, though the watcher has not reported them") {
    Host host;
    const TemporaryFolder folder;
    ShaderLibrary library({.searchPaths = {folder.path()}});
    Reloader reloader(device(), library, {.debounce = std::chrono::hours(1)});
    const auto add = [&] { return valueOf(reloader.add({.input = "Test", .supplyVertexStage = true}, Host::state())); };
    for (const float value : {1.0F, 2.0F, 3.0F}) {
        folder.write("Test.sdsl", pixelShader("", std::to_string(value)));
        CHECK(host.draw(*add()) == all(value));
    }
    const auto program = add();
    folder.write("Other.sdsl", pixelShader("", "4", "Other"));
    reloader.change(*program, {.input = "Other", .supplyVertexStage = true});
    while (host.draw(*program) != all(4)) {
        awaitReport(reloader);
        for (const ReloadReport& report : reloader.update()) requireNoErrors(report.diagnostics);
    }
}

}  // namespace spvmix::test
