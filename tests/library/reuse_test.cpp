// What is compiled again and what is not, in memory and through the disk cache, and that the bytes never show it.
#include <spvmix/library_snapshot.h>
#include <spvmix/time_trace.h>

#include <algorithm>
#include <atomic>
#include <random>
#include <thread>
#include <utility>

#include "support/os/paths.h"
#include "tests/library/fixture.h"

namespace spvmix::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kKeyed = R"(shader Keyed<LinkType Key, Semantic Uv, MemberName Part, float Scale> : Term {
    [Link("Key")] float2 Weight;
    stream float2 Coordinate : Uv;
    override float Value() { return (Weight * streams.Coordinate).Part * Scale; }
};)";

/// How many mixins linking `composition` compiles.
size_t compilesFor(const ShaderLibrary& library, const Composition& composition) {
    const size_t before = library.statistics().compiles;
    valueOf(linkFrom(library, composition));
    return library.statistics().compiles - before;
}

void addMaterialShaders(ShaderLibrary& library) {
    addBasics(library);
    library.setSource("Keyed.sdsl", kKeyed);
    library.setSource("Add.sdsl", "#ifndef AMOUNT\n#define AMOUNT 1\n#endif\n" + adder("Add", "AMOUNT"));
    library.setSource("More.sdsl", adder("More", "100", "Add"));
}

std::vector<Composition> materials() {
    std::vector<Composition> all;
    for (int i = 0; i < 6; ++i) {
        const std::string number = std::to_string(i);
        Composition material{"Sum", i % 2 == 0 ? "Add" : "More"};
        material.append("Terms", "Keyed<Key" + number + ", TEXCOORD0, " + (i < 3 ? "x" : "y") + ", 2>");
        material.append("Terms", Composition("More").define("AMOUNT", number));
        all.push_back(material);
    }
    return all;
}

TEST_CASE("other keys, semantics and spellings compile nothing; other values and members compile one mixin") {
    ShaderLibrary library;
    addMaterialShaders(library);
    CHECK(compilesFor(library, {"Sum", "Keyed<Brick.Weight, TEXCOORD0, x, 2>"}) == 3);
    const Composition other{"Sum", "Keyed<Moss.Weight, TEXCOORD1, \"x\", 2.0f>"};
    CHECK(compilesFor(library, other) == 0);
    const Program program = valueOf(linkFrom(library, other));
    CHECK(program.reflection().constantBuffers[0].members[0].key == "Moss.Weight");
    CHECK(compilesFor(library, {"Sum", "Keyed<Moss.Weight, TEXCOORD1, y, 2>"}) == 1);
    CHECK(compilesFor(library, {"Sum", "Keyed<Moss.Weight, TEXCOORD1, y, 3>"}) == 1);
}

TEST_CASE("a macro parses and compiles only the files that read it") {
    ShaderLibrary library;
    addMaterialShaders(library);
    CHECK(compilesFor(library, {"Sum", "More"}) == 4);
    CHECK(compilesFor(library, Composition{"Sum", "More"}.define("UNREAD")) == 0);
    CHECK(library.statistics().parses == 4);
    CHECK(compilesFor(library, Composition{"Sum", "More"}.define("AMOUNT", "7")) == 1);
    CHECK(library.statistics().parses == 5);
    CHECK(sumOf(library, Composition{"Sum", "More"}.define("AMOUNT", "7")) == 108);
    CHECK(sumOf(library, {"Sum", "More"}) == 102);
}

TEST_CASE("an edit recompiles what it can change, and no more") {
    ShaderLibrary library;
    addBasics(library);
    const auto term = [](const std::string& step, const std::string& value) {
        return "shader Term { static const float Step = " + step + "; float Value() { return " + value + "; } };";
    };
    library.setSource("Term.sdsl", term("10", "1"));
    library.setSource("Pair.sdsl", adder("First", "Step") + adder("Second", "100"));
    const Composition sum{"Sum", "First", "Second"};
    CHECK(sumOf(library, sum) == 111);

    library.setSource("Term.sdsl", "// Moved down.\n\n" + term("10", "sqrt(4)"));
    CHECK(compilesFor(library, sum) == 1);
    CHECK(sumOf(library, sum) == 112);

    library.setSource("Pair.sdsl", adder("First", "Step") + adder("Second", "200"));
    CHECK(compilesFor(library, sum) == 1);
    CHECK(sumOf(library, sum) == 212);

    library.setSource("Term.sdsl", term("20", "2"));
    CHECK(compilesFor(library, sum) == 4);
    CHECK(sumOf(library, sum) == 222);

    library.setSource("Term.sdsl", term("20", "2 oops"));
    CHECK(mentions(onlyError(linkFrom(library, sum).diagnostics), "oops"));
    library.setSource("Term.sdsl", term("20", "2"));
    CHECK(compilesFor(library, sum) == 0);
}

TEST_CASE("a user of a slot follows its type's interface, and a user of a name follows its existence") {
    ShaderLibrary library;
    addBasics(library);
    library.setSource("Part.sdsl", "shader Part { int Get() { return 7; } };");
    library.setSource("Host.sdsl",
                      "shader Host : Sum { compose Part p; override float Value() { return p.Get() / 2; } };");
    CHECK(sumOf(library, "Host") == 3);
    library.setSource("Part.sdsl", "shader Part { float Get() { return 7; } };");
    CHECK(sumOf(library, "Host") == 3.5);

    library.setSource("Add.sdsl", adder("Add", "Part.Get()"));
    CHECK(sumOf(library, {"Sum", "Add"}) == 8);
    library.removeSource("Part.sdsl");
    CHECK(!linkFrom(library, {"Sum", "Add"}));
}

TEST_CASE("a snapshot stays as it was, and outlives its library") {
    auto library = std::make_unique<ShaderLibrary>();
    addMaterialShaders(*library);
    const LibrarySnapshot before(*library);
    library->setSource("Add.sdsl", adder("Add", "5"));
    library->removeSource("More.sdsl");
    CHECK(sumOf(*library, {"Sum", "Add"}) == 6);
    library.reset();
    CHECK(sumOf(before, {"Sum", "More"}) == 102);
}

TEST_CASE("editing does not grow memory") {
    ShaderLibrary library;
    addMaterialShaders(library);
    library.setSource("Times.sdsl", "shader Times<int N> : Term { override float Value() { return N; } };");
    const auto afterEdits = [&](int from, int to, bool changesArgument) {
        for (int i = from; i < to; ++i) {
            const std::string number = std::to_string(i);
            library.setSource("Add.sdsl", adder("Add", number, changesArgument ? "Times<" + number + ">" : "Term"));
            valueOf(linkFrom(library, {"Sum", "More"}));
        }
        return library.statistics();
    };
    const LibraryStatistics early = afterEdits(0, 5, false);
    const LibraryStatistics late = afterEdits(5, 60, false);
    CHECK(late.liveFragments == 4);
    CHECK(late.liveParses == early.liveParses);

    // Instantiations that are no longer named go after some time.
    CHECK(afterEdits(0, 300, true).liveFragments < 280);
    CHECK(afterEdits(0, 300, false).liveFragments == 4);
    library.removeSource("More.sdsl");
    CHECK(library.statistics().liveFragments == 3);
}

TEST_CASE("the bytes do not depend on threads, the cache or earlier links") {
    const std::vector<Composition> all = materials();
    std::vector<Words> expected;
    for (const Composition& material : all) {
        ShaderLibrary fresh({.threads = 1});
        addMaterialShaders(fresh);
        expected.push_back(wordsOf(fresh, material));
    }
    const TemporaryFolder cache;
    std::mt19937 random(7);
    std::vector<size_t> order{0, 1, 2, 3, 4, 5};
    for (uint32_t round = 0; round < 6; ++round) {
        ShaderLibrary library({.cacheFolder = round < 3 ? "" : cache.path(), .threads = round % 3});
        addMaterialShaders(library);
        std::shuffle(order.begin(), order.end(), random);
        for (const size_t i : order) CHECK(wordsOf(library, all[i]) == expected[i]);
        CHECK((library.statistics().compiles == 0) == (round > 3));
    }
}

TEST_CASE("a fault in a slot that does not exist is not reported") {
    ShaderLibrary library;
    addBasics(library);
    library.setSource("Broken.sdsl", adder("Broken", "oops"));
    const Result<Program> program = linkFrom(library, Composition("Sum").compose("Absent", {"Broken", "Unknown"}));
    CHECK(program);
    CHECK(!hasErrors(program.diagnostics));
}

TEST_CASE("threads: many that ask at once compile each mixin once") {
    const std::vector<Composition> all = materials();
    ShaderLibrary alone({.threads = 1});
    addMaterialShaders(alone);
    for (const Composition& material : all) valueOf(linkFrom(alone, material));

    ShaderLibrary shared;
    addMaterialShaders(shared);
    std::atomic<size_t> linked = 0;
    std::vector<std::thread> threads;
    for (size_t t = 0; t < all.size(); ++t) {
        threads.emplace_back([&, t] {
            for (size_t i = 0; i < all.size(); ++i) linked += linkFrom(shared, all[(t + i) % all.size()]) ? 1 : 0;
        });
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(linked == all.size() * all.size());
    CHECK(shared.statistics().compiles == alone.statistics().compiles);
}

TEST_CASE("threads: a link amid edits sees one version") {
    // Both shaders of each pair of sources carry the pair's number, so a mixture gives bytes that no version has.
    const TemporaryFolder folder;
    writeBasics(folder);
    const auto inMemory = [](int i) { return adder("A", std::to_string(i)) + adder("B", std::to_string(i) + ".5"); };
    const auto onDisk = [](int i) { return adder("C", std::to_string(i) + ".25"); };
    const Composition sum = Composition{"Sum", "A"}.append("Terms", Composition{"B", "C"}.define("UNREAD"));
    const auto replaceOnDisk = [&](int i) { fs::rename(folder.write("next", onDisk(i)), folder.path() + "/C.sdsl"); };

    ShaderLibrary library({.searchPaths = {folder.path()}, .cacheFolder = folder.path() + "/.cache"});
    std::vector<Words> versions;
    for (int i = 0; i < 9; ++i) {
        replaceOnDisk(i / 3);
        library.refresh();
        library.setSource("Pair.sdsl", inMemory(i % 3));
        versions.push_back(wordsOf(library, sum));
    }

    const ShaderMixer mixer(library);
    std::atomic<bool> isEditing = true;
    std::atomic<int> links = 0;
    std::atomic<int> wrong = 0;
    const auto keepLinking = [&] {
        for (; isEditing; ++links) {
            const Result<Program> program = mixer.link(sum, {.supplyVertexStage = true});
            const Words words = program ? Words(program->words().begin(), program->words().end()) : Words();
            if (std::find(versions.begin(), versions.end(), words) == versions.end()) ++wrong;
        }
    };
    std::thread linkers[] = {std::thread(keepLinking), std::thread(keepLinking), std::thread(keepLinking)};
    for (int i = 0; i < 300; ++i) {
        const int before = links;
        library.setSource("Pair.sdsl", inMemory(i % 3));
        if (i % 2 == 0) library.setSource("Spare.sdsl", "shader Spare {};");
        if (i % 2 == 1) library.removeSource("Spare.sdsl");
        if (i % 5 == 4) replaceOnDisk(i % 3);
        if (i % 5 == 4) library.refresh();
        while (i % 4 != 0 && links == before) std::this_thread::yield();
    }
    isEditing = false;
    for (std::thread& linker : linkers) linker.join();
    CHECK(wrong == 0);
    CHECK(wordsOf(library, sum) == versions.back());
}

TEST_CASE("the disk cache") {
    const TemporaryFolder cache;
    const Composition material = materials()[1];
    LibraryOptions options{.cacheFolder = cache.path()};
    Words words;
    const auto linkAnew = [&](const std::string& term = kTerm) {
        ShaderLibrary library(options);
        addMaterialShaders(library);
        library.setSource("Term.sdsl", term);
        words = wordsOf(library, material);
        return library.statistics();
    };
    const size_t everything = linkAnew().compiles;
    const Words expected = words;
    const std::vector<fs::path> entries{fs::directory_iterator(cache.path()), fs::directory_iterator()};

    SUBCASE("spares parsing and compiling") {
        const LibraryStatistics warm = linkAnew();
        CHECK((warm.parses == 0 && warm.compiles == 0 && warm.cacheHits > 0));
        CHECK(words == expected);
    }
    SUBCASE("follows edits") {
        CHECK(linkAnew("shader Term { float Value() { return 2; } };").compiles == 1);
        CHECK(words != expected);
        CHECK(linkAnew("shader Term { float Extra; float Value() { return 1; } };").compiles == everything);
        CHECK(linkAnew().compiles == 0);
        CHECK(words == expected);
    }
    SUBCASE("keeps debug information apart") {
        options.debugInfo = true;
        CHECK(linkAnew().compiles == everything);
        const Words withLines = std::exchange(words, {});
        CHECK(linkAnew().compiles == 0);
        CHECK((words == withLines && words != expected));
    }
    SUBCASE("rebuilds entries that are damaged, cut off, empty or another's") {
        const std::string first = readFile(pathText(entries[0]));
        for (size_t i = 0; i < entries.size(); ++i) {
            std::string bytes = readFile(pathText(entries[i]));
            if (i % 4 == 0) bytes[bytes.size() / 2] ^= 1;
            if (i % 4 == 1) bytes.resize(bytes.size() - 3);
            if (i % 4 == 2) bytes.clear();
            cache.write(entries[i].filename().string(), i % 4 == 3 ? first : bytes);
        }
        CHECK(linkAnew().compiles == everything);
        CHECK(words == expected);
        CHECK(linkAnew().compiles == 0);
    }
    SUBCASE("stays under its limit, and deletes only its own files") {
        const auto size = [&] {
            uintmax_t total = 0;
            for (const auto& entry : fs::directory_iterator(cache.path())) total += entry.file_size();
            return total;
        };
        const std::string foreign = cache.write("notes.txt", "");
        options.cacheLimitBytes = size() * 3 / 2;
        for (int i = 0; i < 6; ++i) {
            linkAnew("shader Term { float Extra" + std::to_string(i) + "; float Value() { return 1; } };");
            CHECK(size() <= options.cacheLimitBytes);
        }
        CHECK(fs::exists(foreign));
    }
}

TEST_CASE("a time trace has every phase") {
    const TemporaryFolder folder;
    writeBasics(folder);
    TimeTrace trace;
    valueOf(linkFrom(ShaderLibrary({.searchPaths = {folder.path()}, .trace = &trace}), "Sum"));
    std::string phases;
    for (const auto& [phase, milliseconds] : trace.millisecondsByPhase()) phases += milliseconds > 0 ? phase + " " : "";
    CHECK(phases == "declare lower passes+emit preprocess+parse read ");
}

}  // namespace
}  // namespace spvmix::test
