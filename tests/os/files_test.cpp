// What must hold on every system for paths and files, and what Windows adds.
#include "support/os/files.h"

#include <doctest/doctest.h>
#include <spvmix/library_watcher.h>
#include <spvmix/shader_library.h>

#include <atomic>
#include <cstdio>
#include <future>
#include <thread>

#include "support/os/allowed_roots.h"
#include "support/os/mapped_file.h"
#include "tests/support/support.h"

namespace spvmix::test {
namespace {

using Names = std::vector<std::string>;

class Folder : public TemporaryFolder {
public:
    std::string at(std::string_view name) const { return joinPath(path(), name); }
    size_t entryCount() const { return std::distance(std::filesystem::directory_iterator(toPath(path())), {}); }
};

template <class File>
std::error_code finish(File& file, const std::error_code& written) {
    return written ? written : file.commit();
}

std::error_code replace(const std::string& path, std::string_view bytes, bool takesTurns) {
    if (takesTurns) {
        Replacement file(path);
        return finish(file, file.write(bytes));
    }
    PendingFile file;
    return finish(file, file.write(path, bytes));
}

std::vector<uint32_t> linkFile(const std::string& input, const std::string& searchPath) {
    ShaderLibrary library({.searchPaths = {toPath(searchPath)}, .debugInfo = true});
    const Program program = valueOf(ShaderMixer(library).link(valueOf(library.load(input))));
    checkValid(program);
    return {program.words().begin(), program.words().end()};
}

/// A file with two shaders, so that only its name tells which is meant.
void writeShaders(const TemporaryFolder& folder, const std::string& place) {
    folder.write(place + "/Inc/Level.h", "#pragma once\nshader Level { float Get() { return 1; } };\n");
    folder.write(place + "/Bases/Base.sdsl", "shader Base { stream float4 Colour : SV_Target0; };");
    folder.write(place + "/Flat.sdsl",
                 "#include \"Inc/Level.h\"\n#include \"inc\\LEVEL.H\"\n"
                 "shader Flat : Base, Level { void PSMain() { streams.Colour = Get(); } };");
}

TEST_CASE("paths are split and joined") {
    CHECK((folderOf("a/b/c.x") == "a/b" && folderOf("/c") == "/" && folderOf("c").empty()));
    CHECK((fileNameOf("a/b.c.x") == "b.c.x" && stemOf("a.d/b.c.x") == "b.c"));
    CHECK((joinPath("a", "b") == "a/b" && joinPath("a/", "b") == "a/b" && joinPath("a", "/b") == "/b"));
    CHECK((normalPath("/a/./b/../../../c") == "/c" && normalPath("a/../../b") == "../b"));
    CHECK(pathText(toPath("é/漢字/🎨.sdsl")) == "é/漢字/🎨.sdsl");
    CHECK(toPath("é").u8string().size() == 2);
    CHECK(fileNameOf("a\\b") == (kIsWindows ? "b" : "a\\b"));
}

TEST_CASE("Windows: drives, shares and backslashes" * doctest::skip(!kIsWindows)) {
    CHECK((folderOf("C:\\a") == "C:\\" && folderOf("C:a") == "C:" && fileNameOf("C:a") == "a"));
    CHECK((folderOf("//host/share/a") == "//host/share/" && folderOf("//host/share") == "//host/share"));
    CHECK((joinPath("a", "D:/b") == "D:/b" && joinPath("D:", "b") == "D:b" && joinPath("a\\", "b") == "a\\b"));
    CHECK(normalPath("\\\\host\\share\\a\\..\\..\\b") == "//host/share/b");
    CHECK(normalPath("C:\\a\\..\\..\\b") == "C:/b");
    CHECK((isDevice("NUL") && !isFile("nul") && !isDevice("null")));
}

TEST_CASE_FIXTURE(Folder, "names in any script, and paths of over 260 characters, are written, listed and read") {
    const std::string deep = at("mes shaders é/漢字🎨/" + std::string(150, 'a') + "/" + std::string(150, 'b'));
    const std::string file = deep + "/Ünï.sdsl";
    makeFolders(deep);
    for (const bool takesTurns : {false, true}) {
        REQUIRE(!replace(file, takesTurns ? "a\r\n\x1A\n" : "first", takesTurns));
    }
    CHECK(listFolder(path(), true).files == Names{file});
    std::string bytes;
    CHECK(!AllowedRoots({toPath(at("mes shaders é"))}).read(write("mes shaders é/Ü.h", "short"), 100, bytes));
    CHECK(bytes == "short");
    CHECK(!spvmix::readFile(file, 100, bytes));
    CHECK(bytes == "a\r\n\x1A\n");
    CHECK(spvmix::readFile(file, 3, bytes) == std::errc::file_too_large);
    CHECK(spvmix::readFile(deep, 1 << 20, bytes) == std::errc::is_a_directory);
    CHECK(spvmix::readFile(deep + "/none/x", 100, bytes) == std::errc::no_such_file_or_directory);
    CHECK(!AllowedRoots({toPath(at("mes shaders"))}).contains(file));
    CHECK(!AllowedRoots({toPath(deep)}).contains(deep + "/../x"));
    CHECK(realPath(deep + "/../new/x") == std::string(folderOf(deep)) + "/new/x");
    CHECK((isSameFile(file, deep + "/./Ünï.sdsl") && !isSameFile(file, deep)));
}

TEST_CASE_FIXTURE(Folder, "a mapped file is replaced, keeps its bytes, and leaves nothing behind") {
    for (const bool takesTurns : {false, true}) {
        const std::string file = write("game.pack", "old");
        {
            ir::MappedFile mapped;
            REQUIRE(!mapped.open(file));
            for (const char* content : {"new", "newer"}) {
                CHECK(replace(file, content, takesTurns).message() == std::error_code().message());
                CHECK(test::readFile(file) == content);
            }
            CHECK(mapped.bytes() == "old");
        }
        CHECK(entryCount() == 1);
    }
}

TEST_CASE_FIXTURE(Folder, "a file that another has open is replaced, or on Windows kept with the reason") {
    for (const bool takesTurns : {false, true}) {
        const std::string file = write("a.spv", "old");
        std::FILE* held = openFile(file, "rb");
        REQUIRE(held);
        const std::error_code error = replace(file, "new", takesTurns);
        std::fclose(held);
        CHECK(error.message().starts_with("another program has the file open") == kIsWindows);
        CHECK(test::readFile(file) == (kIsWindows ? "old" : "new"));
        CHECK(entryCount() == 1);
    }
}

TEST_CASE_FIXTURE(Folder, "writers of one file take turns") {
    const auto writeOften = [&](char letter) {
        std::string errors;
        for (int round = 0; round < 20; ++round) {
            if (const std::error_code error = replace(at("a.pack"), std::string(100'000 + letter, letter), true))
                errors += error.message();
        }
        return errors;
    };
    std::future<std::string> other = std::async(std::launch::async, writeOften, 'a');
    CHECK(writeOften('b') == "");
    CHECK(other.get() == "");
    const std::string bytes = test::readFile(at("a.pack"));
    CHECK((bytes == std::string(100'000 + bytes.at(0), bytes.at(0))));
    CHECK(entryCount() == 1);
}

TEST_CASE_FIXTURE(Folder, "every spelling of a path gives the same module, also in its debug information") {
    writeShaders(*this, "Mes Shaders é");
    const std::vector<uint32_t> module = linkFile(at("Mes Shaders é/Flat.sdsl"), at("Mes Shaders é"));
    CHECK(linkFile("Flat", at("Mes Shaders é")) == module);
    if (kIsWindows) CHECK(linkFile(path() + "\\MES SHADERS É\\flat.SDSL", path() + "\\mes shaders é") == module);
}

TEST_CASE_FIXTURE(Folder, "the watcher follows a folder whose name is not ASCII, however it is spelled") {
    writeShaders(*this, "Mes Shaders é");
    ShaderLibrary library({.searchPaths = {toPath(kIsWindows ? path() + "\\MES SHADERS É" : at("Mes Shaders é"))}});
    REQUIRE(ShaderMixer(library).link(Composition("Flat")));
    std::atomic<int> changes = 0;
    const LibraryWatcher watcher(library, [&](const WatchEvent& event) { changes += event.hasChanged ? 1 : 0; });
    // The first edit may come before the watches are in place, and be found without them.
    for (const bool isSound : {false, true, false}) {
        const int before = changes;
        const std::string source = isSound ? "shader Base { stream float4 Colour : SV_Target0; };" : "shader Base {};";
        REQUIRE(!replace(at("Mes Shaders é/Bases/Base.sdsl"), source, false));
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
        while (changes == before || static_cast<bool>(ShaderMixer(library).link(Composition("Flat"))) != isSound) {
            REQUIRE(std::chrono::steady_clock::now() < deadline);
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
    }
}

}  // namespace
}  // namespace spvmix::test
