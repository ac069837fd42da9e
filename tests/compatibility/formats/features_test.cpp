// Release 1.0's files for each stage and each kind of shader: they hold what they held, and link with today's.
#include <doctest/doctest.h>
#include <spvmix/fragment_recorder.h>
#include <spvmix/pack.h>
#include <spvmix/shader_library.h>

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "ir/storage/fragment_file/fragment_file.h"
#include "tests/support/support.h"

namespace spvmix::test {
namespace {

struct Sample {
    std::string name;        // Of its composition.
    std::string parameters;  // Empty if it draws no colour.
};

const Sample kSamples[] = {
    {"geometry", "ExpectedValue=(6, 5, 0, 1), stream.TINT=(3 0 0 0), Epsilon=0.0001"},
    {"tessellation", "ExpectedValue=(3, 6, 0, 1), stream.TINT=(3 0 0 0), Epsilon=0.0001"},
    {"compute",
     "buffer.In=(1, 2, 3, 4), buffer.Items=((Turn=(0, 0, 10, 0))), expect.Out=(14, 13, 12, 11), "
     "expect.Log=(7, 7, 7, 7), expect.Raw=(10), expect.Hits=(4)"},
    // The overloads 1 and 2; 3 + 3.75 + 100 + 7; -(30 + 1.5); 11 * 2 + the push constant.
    {"members", "ExpectedValue=(12, 113.75, -31.5, 27), defaults=true, uniform.Fade=5"},
    {"sksl", "ExpectedValue=(0.5, 0.25, 0, 1), uniform.tint=(1, 0.5, 0, 1)"},
    {"hlsl", "expect.Out=(40, 41)"},
    {"forward", "ExpectedValue=(4, 8, 12, 0.5), defaults=true"},
    {"depth", ""},
};

std::string featureFile(const std::string& path) {
    return SPVMIX_SOURCE_DIR "/tests/compatibility/1.0/features/" + path;
}

Composition compositionOf(const Sample& sample) {
    return valueOf(parseComposition(readFile(featureFile("sources/" + sample.name + ".json"))));
}

void checkDraws(const Sample& sample, const Program& program) {
    checkValid(program);
    if (!sample.parameters.empty()) checkCase(program, sample.parameters);
}

Program linkSample(const Sample& sample, const FragmentSource& source) {
    return valueOf(ShaderMixer(source).link(compositionOf(sample), {.supplyVertexStage = sample.name == "sksl"}));
}

/// Today's JSON may have more keys. A stage's hash changes with its code.
void checkKeepsReflection(const Sample& sample, const Program& program, bool hasSameCode) {
    const auto old = nlohmann::json::parse(readFile(featureFile("reflections/" + sample.name + ".json")));
    for (const auto& change : nlohmann::json::diff(old, nlohmann::json::parse(toJson(program.reflection())))) {
        const auto path = change["path"].get<std::string>();
        const bool isNewKey = change["op"] == "add" && !path.ends_with("/-");
        CHECK_MESSAGE((isNewKey || (!hasSameCode && path.ends_with("/hash"))), change.dump());
    }
}

using Files = std::map<std::string, std::string>;

/// The fragments that today's compiler makes for a sample, by their files' names.
Files compileToday(const Sample& sample) {
    ShaderLibrary library;
    for (const auto& source : std::filesystem::directory_iterator(featureFile("sources"))) {
        if (source.path().extension() != ".json")
            library.setSource(source.path().filename().string(), readFile(source.path().string()));
    }
    const FragmentRecorder recorder(library);
    checkDraws(sample, linkSample(sample, recorder));
    Files files;
    for (const FragmentFile& file : recorder.files())
        files[file.name].assign(reinterpret_cast<const char*>(file.words.data()), file.words.size() * sizeof(uint32_t));
    return files;
}

ir::Fragment fragmentOf(const std::string& bytes) {
    return valueOf(ir::readFragment(PackVariant{.code = bytes}.words()));
}

TEST_CASE("1.0: every kind of fragment links, draws and reflects as it did") {
    const auto fragments = valueOf(loadFragments(featureFile("fragments")));
    for (const Sample& sample : kSamples) {
        CAPTURE(sample.name);
        checkDraws(sample, linkSample(sample, *fragments));
        checkKeepsReflection(sample, valueOf(ShaderMixer(*fragments).link(compositionOf(sample))), false);
    }
}

TEST_CASE("1.0: every kind of variant comes whole out of its pack, also after a merge into today's format") {
    const Pack old = valueOf(Pack::open(featureFile("features.pack")));
    PackWriter writer;
    writer.merge(old);
    for (const Pack& pack : {old, valueOf(Pack::fromBytes(valueOf(writer.finish())))}) {
        for (const Sample& sample : kSamples) {
            CAPTURE(sample.name);
            std::optional<PackVariant> variant;
            for (const Stage stage : {Stage::Vertex, Stage::Fragment, Stage::Compute})
                variant = variant ? variant : pack.find(sample.name, stage);
            REQUIRE(variant);
            const Program program = valueOf(decodeProgram(variant->words(), variant->reflection));
            checkKeepsReflection(sample, program, true);
            checkKeepsReflection(sample, valueOf(decodeProgram({}, encodeReflection(program.reflection()))), true);
            // That one has no vertex stage to draw with.
            if (sample.name != "sksl") checkDraws(sample, program);
        }
        CHECK(nlohmann::json::parse(pack.description("Wall")).at("passes").size() == 2);
        CHECK(pack.description("Floor").empty());
    }
}

TEST_CASE("1.0: today's compiler gives a fragment the name, kind and hashes that it had") {
    for (const Sample& sample : kSamples) {
        for (const auto& [name, bytes] : compileToday(sample)) {
            const std::string file = name;
            CAPTURE(file);
            const ir::Fragment old = fragmentOf(readFile(featureFile("fragments/" + name)));
            const ir::Fragment today = fragmentOf(bytes);
            CHECK(today.self().compileKey == old.self().compileKey);
            CHECK(today.interfaceHash == old.interfaceHash);
            CHECK(today.kind == old.kind);
            CHECK(today.index.entryMethods == old.index.entryMethods);
            REQUIRE(today.methods.size() == old.methods.size());
            for (size_t i = 0; i < old.methods.size(); ++i)
                CHECK(today.methods[i].signature == old.methods[i].signature);
        }
    }
}

TEST_CASE("1.0: each old fragment links among new ones, and each new one among old ones") {
    for (const Sample& sample : kSamples) {
        const Files today = compileToday(sample);
        for (const auto& odd : today) {
            for (const bool oddIsOld : {true, false}) {
                INFO(sample.name, ": only ", odd.first, " is ", std::string(oddIsOld ? "old" : "new"));
                const TemporaryFolder folder;
                for (const auto& [name, bytes] : today)
                    folder.write(name,
                                 (name == odd.first) == oddIsOld ? readFile(featureFile("fragments/" + name)) : bytes);
                checkDraws(sample, linkSample(sample, *valueOf(loadFragments(folder.path()))));
            }
        }
    }
}

}  // namespace
}  // namespace spvmix::test
