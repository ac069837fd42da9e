// A field that the schemas lack shows here, as soon as one of the case files depends on it.
#include <doctest/doctest.h>
#include <spvmix/fragment_recorder.h>
#include <spvmix/pack.h>
#include <spvmix/shader_library.h>

#include <algorithm>
#include <filesystem>

#include "tests/support/support.h"

namespace spvmix::ir {
namespace {

std::unique_ptr<FragmentSource> throughPack(const std::vector<FragmentFile>& files) {
    PackWriter writer;
    for (const FragmentFile& file : files)
        writer.addFragment({file.name, {reinterpret_cast<const char*>(file.words.data()), file.words.size() * 4}});
    return test::valueOf(loadFragments(test::valueOf(Pack::fromBytes(test::valueOf(writer.finish())))));
}

/// Fragments hold no source text, so a link from them shows no line.
std::string withoutLines(Diagnostics diagnostics) {
    for (Diagnostic& diagnostic : diagnostics) {
        diagnostic.location.lineText.clear();
        for (Note& note : diagnostic.notes) note.location.lineText.clear();
    }
    return toJson(diagnostics);
}

TEST_CASE("every case file links alike from source, from stored fragments and from the disk cache") {
    const LinkOptions linkOptions{.supplyVertexStage = true};
    size_t compared = 0;
    for (const auto& file : std::filesystem::recursive_directory_iterator(SPVMIX_SOURCE_DIR "/tests/cases")) {
        const std::string path = file.path().string();
        if (!path.ends_with(".sdsl") && !path.ends_with(".hlsl") && !path.ends_with(".sksl")) continue;
        CAPTURE(path);
        const test::TemporaryFolder cache;
        LibraryOptions options;
        options.cacheFolder = cache.path();
        ShaderLibrary library(options);
        const Result<Composition> root = library.load(path);
        if (!root) continue;
        const FragmentRecorder recorder(library);
        const Result<Program> wanted = ShaderMixer(recorder).link(*root, linkOptions);
        if (!wanted) continue;

        ShaderLibrary later(options);
        const Composition again = test::valueOf(later.load(path));
        const auto stored = throughPack(recorder.files());
        for (const Result<Program>& found :
             {ShaderMixer(*stored).link(*root, linkOptions), ShaderMixer(later).link(again, linkOptions)}) {
            REQUIRE(withoutLines(found.diagnostics) == withoutLines(wanted.diagnostics));
            CHECK(std::ranges::equal(found->words(), wanted->words()));
            const Program decoded = test::valueOf(decodeProgram({}, encodeReflection(found->reflection())));
            CHECK(toJson(decoded.reflection()) == toJson(wanted->reflection()));
        }
        ++compared;
    }
    CHECK(compared > 60);
}

}  // namespace
}  // namespace spvmix::ir
