// What a build compiles again, and what becomes of the pack.
#include <fmt/core.h>

#include <csignal>
#include <set>

#include "tests/support/system.h"
#include "tests/variants/project.h"

#ifndef _WIN32
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace spvmix::test {
namespace {

namespace fs = std::filesystem;

/// `Top` has eight variants. All derive from `Base`, and four include "extra.h", which includes "deep.h".
class Layered : public Project {
public:
    Layered() {
        write("src/Top.sdsl",
              "// $variants A EXTRA N={1,2}\n#if EXTRA\n#include \"extra.h\"\n#else\n#define MORE 0\n#endif\n" +
                  drawing("Top : Base", "Get() + MORE + N"));
        write("far/Base.sdsl", "shader Base { float Get() { return 1; } };");
        write("far/Unused.sdsl", "shader Unused {};");
        write("far/extra.h", "#include \"deep.h\"\n");
        write("far/deep.h", "#define MORE 10\n");
        fs::create_directory(at("near"));
        options.library.searchPaths = {at("near"), at("far")};
    }

    /// How many variants an incremental build compiles. Its pack must equal that of a full one.
    size_t rebuilt() {
        const size_t count = build("src").compiledCount;
        const BuildOptions before = options;
        options.force = true;
        options.output = "full.pack";
        build("src");
        options = before;
        CHECK((read("out.pack") == read("full.pack")));
        return count;
    }

    /// The exit code of a shell script, which knows `$spvmix` and leaves what it prints in "log".
    int run(const std::string& script) const {
        return runShell(path(), "spvmix='" SPVMIX_PROGRAM "'; (" + script + ") >log 2>&1");
    }

    void succeed(const std::string& script) const {
        const int code = run(script);
        REQUIRE_MESSAGE(code == 0, script, "\n", read("log"));
    }

    std::set<std::string> filesIn(const std::string& folder) const {
        std::set<std::string> names;
        for (const fs::directory_entry& entry : fs::directory_iterator(at(folder)))
            names.insert(pathText(entry.path().filename()));
        return names;
    }
};

TEST_CASE_FIXTURE(Layered, "only what is out of date by content is compiled") {
    CHECK(rebuilt() == 8);
    const fs::file_time_type written = fs::last_write_time(at("out.pack"));
    write("far/Base.sdsl", read("far/Base.sdsl"));
    write("far/Unused.sdsl", "shader Unused { float x; };");
    CHECK(rebuilt() == 0);
    CHECK((fs::last_write_time(at("out.pack")) == written));

    const fs::file_time_type edited = fs::last_write_time(at("far/deep.h"));
    write("far/deep.h", "#define MORE 20\n");
    fs::last_write_time(at("far/deep.h"), edited);
    CHECK(rebuilt() == 4);
    write("far/Base.sdsl", "shader Base { float Get() { return 2; } };");
    CHECK(rebuilt() == 8);
    write("src/Other.sdsl", "// $variants X\n" + drawing("Other", "1"));
    CHECK(rebuilt() == 2);
    fs::remove(at("src/Other.sdsl"));
    CHECK(rebuilt() == 0);

    write("out.pack", read("out.pack").substr(0, 200));
    CHECK(rebuilt() == 8);
}

TEST_CASE_FIXTURE(Layered, "a file that newly hides another is noticed, and so is its removal") {
    build("src");
    write("near/Base.sdsl", "shader Base { float Get() { return 5; } };");
    CHECK(rebuilt() == 8);
    write("near/extra.h", "#define MORE 7\n");
    CHECK(rebuilt() == 4);
    // The same text in another folder includes another file.
    write("near/extra.h", read("far/extra.h"));
    CHECK(rebuilt() == 4);
    write("near/deep.h", "#define MORE 30\n");
    CHECK(rebuilt() == 4);
    fs::remove(at("near/Base.sdsl"));
    CHECK(rebuilt() == 8);
}

TEST_CASE_FIXTURE(Layered, "each option that changes the code outdates the pack") {
    const std::function<void()> changes[] = {
        [&] {
            options.load.macros = {{"OTHER", "1"}};
        },
        [&] { options.load.parameters.set("K.X", 1); },
        [&] { options.library.debugInfo = true; },
        [&] { options.library.layout = BufferLayout::Std140; },
        [&] { options.setPerGroup = true; },
        [&] { options.storeFragments = true; },
        [&] { options.target.strip = true; },
        [&] { options.target.splitStages = true; },
        [&] { options.target.optimisation = Optimisation::Size; },
        [&] { options.target.target = Target::Glsl; },
    };
    build("src");
    for (const auto& change : changes) {
        change();
        CHECK(build("src").compiledCount == 8);
        CHECK(build("src").compiledCount == 0);
    }
}

TEST_CASE_FIXTURE(Layered, "in memory, a build says which variants changed") {
    options.output.clear();
    const BuildResult first = build("src");
    CHECK(first.changes.size() == 16);
    options.previous = &*first.pack;
    CHECK(build("src").changes.empty());

    write("far/deep.h", "#define MORE 10 // The same.\n");
    const BuildResult alike = build("src");
    CHECK(alike.compiledCount == 4);
    CHECK(alike.changes.empty());

    write("far/deep.h", "#define MORE 11\n");
    std::string source = read("src/Top.sdsl");
    write("src/Top.sdsl", source.replace(source.find("{1,2}"), 5, "{2,3}"));
    const BuildResult second = build("src");
    CHECK(second.changes.size() == 8 + 4 + 8);
    for (const VariantChange& change : second.changes) {
        using Kind = VariantChange::Kind;
        CHECK(change.kind == (has(change.key, "N=1")   ? Kind::Removed
                              : has(change.key, "N=3") ? Kind::Added
                                                       : Kind::Changed));
        CHECK((change.kind != Kind::Changed || has(change.key, "EXTRA=1")));
    }
    CHECK(filesIn("") == std::set<std::string>{"far", "near", "src"});
}

TEST_CASE_FIXTURE(Layered, "if a variant fails the old pack stays, and each error is given once") {
    build("src");
    const std::string old = read("out.pack");
    write("far/deep.h", "#define MORE oops\n");
    write("src/Other.sdsl", "// $variants X\n" + drawing("Other", "X"));
    const BuildResult result = tryBuild("src");
    const std::string text = toText(result.diagnostics);
    INFO(text);
    CHECK(!result.pack);
    CHECK(result.diagnostics.size() == 2);
    CHECK(has(text, "in variant 'X=0' of 'Other'\n"));
    CHECK(has(text, "write 'X={0,1}'"));
    CHECK(has(text, "in variant 'A=0 EXTRA=1 N=1' of 'Top', and in 3 more"));
    CHECK(std::count(result.files.begin(), result.files.end(), at("far/deep.h")) == 1);
    CHECK((read("out.pack") == old));
}

TEST_CASE_FIXTURE(Layered, "packs are the same bytes whatever the threads, folder, cache and shards") {
    write("src/Sides.sdsl", R"(// $variants C
        // $vertex_variants V={0,1,2}
        // $fragment_variants F G
        // $with_debug_symbols
        shader Sides : Base {
            float Gain; stream float Level; stream float4 Position : SV_Position; stream float4 Colour : SV_Target0;
            void VSMain() { streams.Position = V; streams.Level = Get(); }
            void PSMain() { streams.Colour = 1;
        #if F && G
        #include "extra.h"
                streams.Colour = streams.Level * Gain * MORE;
        #endif
            } };)");
    write("src/Plain.hlsl",
          "// $with_debug_symbols\n// $vertex_variants V={0,1}\n// $fragment_variants F={0,1,2}\n#include \"extra.h\"\n"
          "struct S { float a; }; cbuffer C { S s; }; float Loose;\n"
          "float4 MainVS() : SV_Position { return V; } float4 MainPS() : SV_Target { return F + MORE + s.a + Loose; }");
    const std::string command = "$spvmix build src -I far --store-fragments ";
    succeed(command + "-j 1 -o whole.pack");
    const std::string whole = read("whole.pack");
    CHECK(!has(whole, "far/"));
    succeed(
        "mkdir -p moved/away && cp -r src far moved/away && cd moved && "
        "$spvmix build $PWD/away/src/ -I ./away/far --store-fragments -j 8 -o ../moved.pack");
    CHECK((read("moved.pack") == whole));
    for (int round = 0; round < 2; ++round) {
        succeed(command + "--force --cache cache -o cached.pack");
        CHECK((read("cached.pack") == whole));
    }

    size_t stages = 0;
    for (int shard = 0; shard < 5; ++shard) {
        succeed(command + fmt::format("--shard {0}/5 -o {0}.pack", shard));
        stages += valueOf(Pack::open(at(fmt::format("{}.pack", shard)))).variantCount();
    }
    CHECK(stages == valueOf(Pack::open(at("whole.pack"))).variantCount());
    for (const std::string order : {"[0-4].pack", "3.pack 0.pack 4.pack 2.pack 1.pack"}) {
        succeed("$spvmix pack merge " + order + " -o merged.pack");
        CHECK((read("merged.pack") == whole));
    }
    succeed(command + "-o merged.pack");
    CHECK(has(read("log"), " 0 compiled"));
}

TEST_CASE("the sample materials give the same pack on one thread as in shards") {
    BuildOptions options{.library = {.searchPaths = {SPVMIX_SOURCE_DIR "/samples/shaders"}, .threads = 1},
                         .storeFragments = true};
    for (const std::string name : {"lambert", "marble", "pbr"})
        options.inputs.emplace_back(SPVMIX_SOURCE_DIR "/samples/materials/" + name + ".json");
    // Alone, a shard compiles the mixins that the whole build takes over from an earlier material.
    const auto bytesOf = [&](uint32_t shards) {
        PackWriter writer;
        options.shardCount = shards;
        for (options.shardIndex = 0; options.shardIndex < shards; ++options.shardIndex) {
            const BuildResult result = buildVariants(options);
            requireNoErrors(result.diagnostics);
            CHECK(result.variantCount == 3 / shards);
            writer.merge(*result.pack);
        }
        return valueOf(writer.finish());
    };
    CHECK((bytesOf(1) == bytesOf(3)));
}

#ifdef __GLIBC__
TEST_CASE_FIXTURE(Project, "memory does not grow with the variants' fragments") {
    // Each variant compiles a large function, and links almost nothing.
    std::string body;
    for (int i = 0; i < 40; ++i) body += "x = sin(x) * N + x;";
    std::string values = "0";
    for (int i = 1; i < 200; ++i) values += fmt::format(",{}", i);
    write("Big.sdsl", "// $variants N={" + values + "}\nshader Big { float Unused(float x) {" + body +
                          "return x; } [numthreads(1, 1, 1)] void CSMain() {} };");
    std::vector<double> inUse;
    options.library.threads = 1;
    options.progress = [&](size_t, size_t) {
        inUse.push_back(static_cast<double>(mallinfo2().uordblks));
        return true;
    };
    build("Big.sdsl");
    REQUIRE(inUse.size() == 201);
    CHECK((inUse[192] - inUse[32]) / 160 < 1024);
}
#endif

TEST_CASE_FIXTURE(Layered, "a build that is killed leaves a whole pack, and the next one leaves no litter") {
    const std::string command = "$spvmix build src -I far -o out/game.pack --depfile out/game.d";
    succeed("mkdir out && " + command + " -D NEW && cp out/game.pack new.pack && " + command +
            " && cp out/game.pack old.pack");
    for (int milliseconds = 1; milliseconds < 200; milliseconds += 1 + milliseconds / 4) {
        run(fmt::format("cp old.pack out/game.pack; timeout -s KILL {}e-3 {} -D NEW; true", milliseconds, command));
        const std::string now = read("out/game.pack");
        CHECK((now == read("old.pack") || now == read("new.pack")));
    }
    // The last of those may have been killed while it wrote the depfile.
    succeed(command);
    CHECK(filesIn("out").size() == 2);

#ifndef _WIN32
    // The moment that matters most is too short to hit by chance: the system kills this one halfway through writing.
    for (const std::string next : {"", " -D NEW"}) {
        succeed("cp old.pack out/game.pack");
        const pid_t child = fork();
        if (child == 0) {
            const rlimit noCore{0, 0}, small{1000, 1000};
            setrlimit(RLIMIT_CORE, &noCore);
            setrlimit(RLIMIT_FSIZE, &small);
            std::signal(SIGXFSZ, SIG_DFL);
            options.output = "out/game.pack";
            options.library.threads = 1;
            options.force = true;
            tryBuild("src");
            _exit(0);
        }
        int status = 0;
        waitpid(child, &status, 0);
        CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ));
        CHECK(filesIn("out").size() == 3);
        CHECK((read("out/game.pack") == read("old.pack")));
        succeed(command + next);
        CHECK(filesIn("out") == std::set<std::string>{"game.d", "game.pack"});
        CHECK((read("out/game.pack") == read(next.empty() ? "old.pack" : "new.pack")));
    }
#endif
}

// Windows has no limit on file sizes, and no device that is always full.
TEST_CASE_FIXTURE(Layered, "a full disk is an error that leaves the old pack" * doctest::skip(kIsWindows)) {
    succeed("mkdir out && $spvmix build src -I far -o out/game.pack");
    const std::string old = read("out/game.pack");
    CHECK(run("ulimit -f 2; $spvmix build src -I far -D NEW -o out/game.pack") == 1);
    CHECK(has(read("log"), "out/game.pack: error: cannot write"));
    CHECK(run("$spvmix build src -I far -D NEW -o out/game.pack --depfile /dev/full") == 1);
    CHECK((read("out/game.pack") == old));
    CHECK(filesIn("out") == std::set<std::string>{"game.pack"});
    CHECK(run("$spvmix build src -I far -o /dev/full") == 1);
    CHECK(has(read("log"), "No space left"));
}

// Windows allows few of these names.
TEST_CASE_FIXTURE(Layered,
                  "make and Ninja follow a depfile whatever its inputs are called" * doctest::skip(kIsWindows)) {
    const std::string names[] = {"q=high", "a;b", "a|b",  "old (2)", "R&D",   "it's",
                                 "5%",     "[x]", "a\\b", "$#: x",   "*?\"<^"};
    const std::string command =
        SPVMIX_PROGRAM " build odd -q -o out/o.pack --depfile out/o.d && touch out/o.pack && echo >>out/runs";
    write("Makefile", "out/o.pack:\n\t" + command + "\n-include out/o.d\n");
    write("build.ninja",
          "builddir = out\nrule r\n  command = " + command + "\n  depfile = out/o.d\nbuild out/o.pack: r\n");
    for (const std::string tool : {"make", "ninja"}) {
        INFO(tool);
        fs::remove_all(at("out"));
        write("out/runs", "");
        for (const std::string& name : names)
            write("odd/" + name + "/A.hlsl", "float4 MainPS() : SV_Target { return 1; }");
        const auto runs = [&] {
            const size_t before = read("out/runs").size();
            succeed(tool);
            return read("out/runs").size() != before;
        };
        CHECK(runs());
        for (const std::string& name : names) {
            INFO(name);
            CHECK(!runs());
            const std::string file = at("odd/" + name + "/A.hlsl");
            const fs::file_time_type written = fs::last_write_time(file);
            fs::last_write_time(file, written + std::chrono::hours(1));
            CHECK(runs());
            fs::last_write_time(file, written);
            succeed(tool);  // Ninja notes the newest time that it has seen.
        }
        fs::remove_all(at("odd/a;b"));
        CHECK(runs());
    }
    CHECK(run("$spvmix build odd -o 'a;b.pack' --depfile o.d") == 1);
    CHECK(has(read("log"), "[depfile-path]"));
}

TEST_CASE_FIXTURE(Layered, "the command: depfile, progress bar and refusals") {
    succeed("mv far 'f r' && $spvmix build src -I 'f r' -o a.pack --depfile a.d");
    CHECK(read("log") == "a.pack: 8 variants, 8 compiled, 0 up to date\n");
    const std::string depfile = read("a.d");
    CHECK(
        depfile.starts_with("a.pack: \\\n  f\\ r/Base.sdsl \\\n  f\\ r/deep.h \\\n  f\\ r/extra.h \\\n  src/Top.sdsl "
                            "\\\n  f\\ r \\\n  src\n"));
    succeed("rm a.d && $spvmix build src -I 'f r' -o a.pack --depfile a.d -q && mv 'f r' far");
    CHECK(read("log").empty());
    CHECK(read("a.d") == depfile);

    if (!kIsWindows) {
        succeed("script -qec \"$spvmix build src -I far -o a.pack --force\" /dev/null </dev/null");
        CHECK(has(read("log"), "######] 8/8 variants"));
    }

    const std::pair<const char*, int> cases[] = {
        {"src -o b.pack --shard 2/2", 2},
        {"src -o b.pack --shard 1", 2},
        {"src", 2},
        {"near -o b.pack", 1},
        {"gone.hlsl -o b.pack", 1},
        {"src -o nowhere/b.pack", 1},
        {"src -o far/deep.h", 1},
        {"src -o b.pack --depfile b.pack", 1},
        {"src -o near", 1},
    };
    for (const auto& each : cases)
        CHECK_MESSAGE(run(std::string("$spvmix build -I far ") + each.first) == each.second, std::string(each.first));
    CHECK(!fs::exists(at("b.pack")));
    CHECK(read("far/deep.h") == "#define MORE 10\n");
}

}  // namespace
}  // namespace spvmix::test
