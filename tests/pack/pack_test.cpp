// The pack format, 'spvmix pack', and a game that has only a pack and the mixer.
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <spvmix/fragment_recorder.h>
#include <spvmix/pack.h>
#include <spvmix/shader_library.h>
#include <spvmix/validate.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

#include "ir/storage/pack/format.h"
#include "tests/support/support.h"
#include "tests/support/system.h"

namespace spvmix {
namespace {

using test::valueOf;
using Defines = std::vector<Composition::Macro>;

std::string_view bytesOf(std::span<const uint32_t> words) {
    return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

/// Variant `number` of "Water": ten share each code.
void addNumbered(PackWriter& writer, int number) {
    const Defines defines{{"WAVES", std::to_string(number)}, {"FOAM", "1"}};
    writer.add({"Water", Stage::Fragment, variantKey(defines), std::string(1000, 'x') + std::to_string(number / 10)});
    writer.addRecord({"source", std::to_string(number % 3)});
}

std::string numberedPack(const std::vector<int>& numbers) {
    PackWriter writer;
    for (const int number : numbers) addNumbered(writer, number);
    return valueOf(writer.finish());
}

Program richProgram() {
    return test::link(R"([Summary("All of it")] shader Test {
        struct Spot { float3 At; row_major float2x3 Basis[2]; };
        cbuffer Look.Lighting { [Color] [Range(0, 4)] float3 Tint = float3(1, 2, 3); Spot Spots[2]; }
        [[vk::push_constant]] cbuffer Push { float Fade; }
        SamplerState Point { Filter = MIN_MAG_MIP_POINT; MipLODBias = 0.5; };
        Texture2DArray Maps[2]; StructuredBuffer<Spot> More;
        stream float2 Uv : TEXCOORD0; stream float4 Colour : SV_Target0;
        void PSMain() { streams.Colour = Tint.y + Fade + Maps[1].Sample(Point, streams.Uv.xyy).x + More[0].At.x; } })");
}

TEST_CASE("a variant is found whatever the order of its defines, and equal code is stored once") {
    std::vector<int> numbers(500);
    std::iota(numbers.begin(), numbers.end(), 0);
    const std::string bytes = numberedPack(numbers);
    CHECK(bytes.size() < 500 * 1000 / 4);
    const Pack pack = valueOf(Pack::fromBytes(bytes));
    CHECK(pack.variantCount() == 500);
    CHECK(pack.records().size() == 3);
    for (const int number : numbers) {
        const auto found = pack.find("Water", Stage::Fragment,
                                     Defines{{"FOAM", "0"}, {"WAVES", std::to_string(number)}, {"FOAM", "1"}});
        REQUIRE(found);
        CHECK(found->code.substr(1000) == std::to_string(number / 10));
    }
    CHECK(pack.findByKey("Water", Stage::Fragment, "FOAM=1 WAVES=7"));
    CHECK(!pack.findByKey("Water", Stage::Vertex, "FOAM=1 WAVES=7"));
    CHECK(!pack.findByKey("Lava", Stage::Fragment, "FOAM=1 WAVES=7"));
    CHECK(!pack.findByKey("Water", Stage::Fragment, "FOAM=1 WAVES=500"));
    CHECK(!valueOf(Pack::fromBytes(numberedPack({}))).find("Water", Stage::Fragment));
}

TEST_CASE("the bytes depend on neither the order of adding nor on how the work was split") {
    std::vector<int> numbers(60);
    std::iota(numbers.begin(), numbers.end(), 0);
    const std::string whole = numberedPack(numbers);
    std::mt19937 random(7);
    for (int round = 0; round < 10; ++round) {
        std::shuffle(numbers.begin(), numbers.end(), random);
        const auto cut = numbers.begin() + 1 + static_cast<int>(random() % 58);
        PackWriter merged;
        merged.merge(valueOf(Pack::fromBytes(numberedPack({cut - 1, numbers.end()}))));
        merged.merge(valueOf(Pack::fromBytes(numberedPack({numbers.begin(), cut}))));
        CHECK(valueOf(merged.finish()) == whole);
    }
}

TEST_CASE("what disagrees is not merged") {
    const Pack pack = valueOf(Pack::fromBytes(numberedPack({1}), "water.pack"));
    PackWriter changed;
    changed.merge(pack);
    changed.add({"Water", Stage::Fragment, "FOAM=1 WAVES=1", "other code"});
    CHECK(toText(changed.finish().diagnostics).find("'Water' with FOAM=1 WAVES=1 is given twice") != std::string::npos);

    PackWriter forHlsl("hlsl");
    forHlsl.merge(pack);
    CHECK(forHlsl.finish().diagnostics.at(0).location.file == "water.pack");

    PackWriter fragments;
    fragments.addFragment({"Sun.spv", "one"});
    fragments.addFragment({"Sun.spv", "two"});
    CHECK(!fragments.finish());
}

TEST_CASE("a pack with any byte changed, or cut off anywhere, is refused by name") {
    const std::string sound = numberedPack({1, 2});
    const auto isRefused = [](std::string bytes) {
        const Result<Pack> pack = Pack::fromBytes(std::move(bytes), "game.pack");
        return !pack && pack.diagnostics.at(0).location.file == "game.pack";
    };
    REQUIRE(!isRefused(sound));
    CHECK(isRefused(sound + "more"));
    for (size_t at = 0; at < sound.size(); ++at) {
        std::string damaged = sound;
        damaged[at] ^= 0x10;
        CAPTURE(at);
        REQUIRE(isRefused(damaged));
        REQUIRE(isRefused(sound.substr(0, at)));
    }
    std::string newer = sound;
    ++newer[offsetof(ir::pack::Header, version)];
    CHECK(Pack::fromBytes(newer).diagnostics.at(0).code == "pack-version");

    std::string astray = sound;
    astray[sizeof(ir::pack::Header) + 5] = 1;
    const ir::Hash checksum = ir::pack::checksumOf(astray);
    std::memcpy(&astray[offsetof(ir::pack::Header, checksum)], &checksum, sizeof(checksum));
    CHECK(isRefused(astray));
}

TEST_CASE("a newer pack's longer header and rows are skipped, and its required features are refused") {
    using namespace ir::pack;
    const std::string sound = numberedPack({1});
    Header header;
    std::memcpy(&header, sound.data(), sizeof(Header));
    const auto opened = [](std::string file, Header changed) {
        changed.fileSize = file.size();
        std::memcpy(file.data(), &changed, sizeof(Header));
        changed.checksum = checksumOf(file);
        std::memcpy(file.data(), &changed, sizeof(Header));
        return Pack::fromBytes(std::move(file));
    };

    std::string longer = sound;
    for (size_t i = 0; i < header.blobCount; ++i) {
        Blob blob;
        std::memcpy(&blob, &longer[sizeof(Header) + i * sizeof(Blob)], sizeof(Blob));
        blob.offset += 12;
        std::memcpy(&longer[sizeof(Header) + i * sizeof(Blob)], &blob, sizeof(Blob));
    }
    longer.insert(sizeof(Header) + header.blobCount * sizeof(Blob) + sizeof(Variant), "more");
    longer.insert(sizeof(Header), "and more");
    Header grown = header;
    grown.headerSize += 8;
    grown.variantSize += 4;
    PackWriter writer;
    writer.merge(valueOf(opened(longer, grown)));
    CHECK(valueOf(writer.finish()) == sound);

    header.featureCount = 1;
    header.firstFeature = 1;
    const Diagnostic error = opened(sound, header).diagnostics.at(0);
    CHECK(error.code == "pack-version");
    CHECK(error.message.ends_with("needs its feature 'Water'"));
}

TEST_CASE("a reflection's record may be longer or shorter, and its required features are refused") {
    using namespace std::string_literals;
    const Program program = richProgram();
    const std::string sound = encodeReflection(program.reflection());
    constexpr size_t kRecord = 12;  // After the version, the count of features and the record's length.
    const auto withRecord = [&](const std::string& record) {
        const auto length = static_cast<uint32_t>(record.size());
        const std::string bytes = sound.substr(0, 8) + std::string(bytesOf({&length, 1})) + record;
        return encodeReflection(valueOf(decodeProgram({}, bytes)).reflection());
    };
    CHECK(withRecord(sound.substr(kRecord) + "later") == sound);
    CHECK(withRecord(sound.substr(kRecord, sound.size() - kRecord - 4)) == sound);

    const std::string newer = sound.substr(0, 4) + "\1\0\0\0\4\0\0\0mesh"s + sound.substr(8);
    CHECK(decodeProgram({}, newer).diagnostics.at(0).message.ends_with("needs its feature 'mesh'"));
}

TEST_CASE("a program comes back whole from a mapped pack, and draws") {
    const Program linked = richProgram();
    const std::string reflection = encodeReflection(linked.reflection());
    PackWriter writer;
    writer.add({"Test", Stage::Fragment, "", bytesOf(linked.words()), reflection});
    const test::TemporaryFolder folder;
    const Pack pack = valueOf(Pack::open(folder.write("test.pack", valueOf(writer.finish()))));
    const std::optional<PackVariant> variant = pack.find("Test", Stage::Fragment);
    REQUIRE(variant);
    const Program loaded = valueOf(decodeProgram(variant->words(), variant->reflection));
    CHECK(toJson(loaded.reflection()) == toJson(linked.reflection()));
    CHECK(test::draw(loaded, "defaults=true, uniform.Fade=5")[0] == 7);
    for (size_t length = 0; length < reflection.size(); ++length)
        REQUIRE(!decodeProgram({}, reflection.substr(0, length)));
}

TEST_CASE("a stored reflection keeps the device's features, also without its code") {
    const Program linked = test::link(R"(shader Test { stream float4 At : SV_Position; stream float4 C : SV_Target;
        void PSMain() { clip(streams.At.x); streams.C = ddx(streams.At); } })");
    REQUIRE(!linked.reflection().features.empty());
    CHECK(toJson(valueOf(decodeProgram({}, encodeReflection(linked.reflection()))).reflection()) ==
          toJson(linked.reflection()));
}

TEST_CASE("NVRHI blobs have the stated bytes, and come back as they went") {
    PackWriter writer;
    writer.add({"Sky", Stage::Vertex, "A=1 B=0", "one"});
    writer.add({"Sky", Stage::Vertex, "", "plain"});
    const std::string bytes = valueOf(writer.finish());
    const std::string blob = exportNvrhiBlob(valueOf(Pack::fromBytes(bytes)), "Sky", Stage::Vertex);
    using namespace std::string_literals;
    CHECK(blob == "NVSP\0\0\0\0\5\0\0\0plain\7\0\0\0\3\0\0\0A=1 B=0one"s);

    PackWriter imported;
    CHECK(importNvrhiBlob("NVSP\7\0\0\0\3\0\0\0B=0 A=1one\0\0\0\0\5\0\0\0plain"s, "Sky", Stage::Vertex, imported)
              .empty());
    CHECK(hasErrors(importNvrhiBlob(blob.substr(0, blob.size() - 1), "Cut", Stage::Vertex, imported)));
    CHECK(hasErrors(importNvrhiBlob("DXBC", "Other", Stage::Vertex, imported)));
    CHECK(valueOf(imported.finish()) == bytes);
}

class Shell : public test::TemporaryFolder {
public:
    /// Standard output and error, after the exit code if that is not 0.
    std::string run(std::string_view script) const {
        const std::string line = fmt::format("spvmix() {{ '{}' \"$@\"; }}; ({}) >.out 2>&1", SPVMIX_PROGRAM, script);
        const int status = test::runShell(path(), line);
        return (status ? fmt::format("exit {}: ", status) : "") + read(".out");
    }
    std::string read(std::string_view name) const { return test::readFile(fmt::format("{}/{}", path(), name)); }
};

TEST_CASE("the pack command lists, merges, verifies, extracts and converts") {
    const Shell shell;
    shell.write("a.pack", numberedPack({1}));
    shell.write("b.pack", numberedPack({20}));
    CHECK(shell.run("spvmix pack merge b.pack a.pack -o all.pack && spvmix pack list all.pack") ==
          "Water\tfragment\t1001\tFOAM=1 WAVES=1\nWater\tfragment\t1001\tFOAM=1 WAVES=20\n");
    CHECK(shell.read("all.pack") == numberedPack({1, 20}));
    CHECK(shell.run("spvmix pack extract all.pack -D WAVES=20 -o out && ls out") ==
          "Water.fragment.FOAM=1+WAVES=20.spv\n");
    CHECK(shell.run("spvmix pack export all.pack -o blobs && spvmix pack import blobs/* -o again.pack && spvmix pack "
                    "list again.pack") == shell.run("spvmix pack list all.pack"));
    CHECK(shell.run("head -c 200 a.pack >cut.pack; spvmix pack merge cut.pack -o all.pack")
              .starts_with("exit 1: cut.pack: error: the pack is cut off"));
    CHECK(shell.run("spvmix pack merge a.pack").starts_with("exit 2"));

    const Program program = richProgram();
    PackWriter writer;
    writer.add({"../Escape", Stage::Fragment, "", bytesOf(program.words()), encodeReflection(program.reflection())});
    shell.write("good.pack", valueOf(writer.finish()));
    CHECK(shell.run("spvmix pack verify good.pack") == "good.pack: sound, with 1 variants for spirv and 0 fragments\n");
    CHECK(shell.run("spvmix pack extract good.pack -o inner && cat inner/..%2FEscape*.json") ==
          toJson(program.reflection()));
    CHECK(shell.run("spvmix pack export good.pack -o odd && spvmix pack import odd/.*.bin -o odd.pack && spvmix pack "
                    "list odd.pack") == shell.run("spvmix pack list good.pack"));
    shell.write("Bare.bin", bytesOf(program.words()));
    CHECK(shell.run("spvmix pack import Bare.bin --stage fragment -o bare.pack && spvmix pack list bare.pack") ==
          fmt::format("Bare\tfragment\t{}\t\n", program.words().size_bytes()));
    CHECK(shell.run("head -c 42 Bare.bin >Cut.vertex.bin; spvmix pack import Cut.vertex.bin -o bare.pack")
              .starts_with("exit 1: Cut.vertex.bin: error: the SPIR-V module is cut off"));

    PackWriter named;
    for (const char* ending : {"a", "b"}) named.add({std::string(300, '/') + ending, Stage::Vertex, "", ending});
    shell.write("long.pack", valueOf(named.finish()));
    CHECK(shell.run("spvmix pack export long.pack -o long && spvmix pack import long/* -o back.pack").empty());
    CHECK(shell.read("back.pack") == shell.read("long.pack"));
    CHECK(shell.run("rm long/.*.name; spvmix pack import long/* -o back.pack").find("name was cut") !=
          std::string::npos);

    shell.write("Blit.hlsl", "// Precious.");
    CHECK(shell.run("spvmix pack merge good.pack -o Blit.hlsl").starts_with("exit 1: Blit.hlsl: error"));
    writer.add({"Short", Stage::Fragment, "", bytesOf(program.words().first(40))});
    shell.write("bad.pack", valueOf(writer.finish()));
    CHECK(shell.run("spvmix pack verify bad.pack").starts_with("exit 1: bad.pack: error"));
}

TEST_CASE("a game with only the mixer composes a new material from a pack") {
    ShaderLibrary library({.searchPaths = {SPVMIX_SOURCE_DIR "/samples/shaders"}});
    const Composition known = valueOf(library.load(SPVMIX_SOURCE_DIR "/samples/materials/pbr.json"));
    const FragmentRecorder recorder(library);
    const Program fromSource = valueOf(ShaderMixer(recorder).link(known));
    PackWriter writer;
    for (const FragmentFile& file : recorder.files()) writer.addFragment({file.name, bytesOf(file.words)});
    const Shell shell;
    shell.write("game.pack", valueOf(writer.finish()));

    CHECK(shell.run("spvmix link '" SPVMIX_SOURCE_DIR "/samples/materials/pbr.json' --fragments game.pack -o pbr.spv")
              .empty());
    CHECK(shell.read("pbr.spv") == bytesOf(fromSource.words()));
    shell.write("more.json", R"({"mixins": ["ForwardShading"], "compose": {"lights": ["PointLights<9>"]}})");
    CHECK(shell.run("spvmix link more.json --fragments game.pack -o more.spv").find("PointLights<9>") !=
          std::string::npos);

    CHECK(shell.run("'" SPVMIX_GAME "' game.pack stone.spv").find("Moss.Colour") != std::string::npos);
    const std::string module = shell.read("stone.spv");
    CHECK(validate(PackVariant{.code = module}.words()).empty());

    const auto countSymbols = [&](std::string_view program) {
        return shell.run(fmt::format("'{}' -C '{}' | grep -c -E 'antlr4|spvtools|spirv_cross|spvmix::frontend' || true",
                                     NM_PROGRAM, program));
    };
    CHECK(countSymbols(GAME_FILE) == "0\n");
    CHECK(countSymbols(PROGRAM_FILE) != "0\n");
}

}  // namespace
}  // namespace spvmix
