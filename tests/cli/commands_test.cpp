// Runs the real command, as a script would.
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <spvmix/preview.h>

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "tests/support/support.h"
#include "tests/support/system.h"

namespace spvmix::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

struct Outcome {
    int code = -1;
    std::string output;
    std::string errors;
};

bool has(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

/// A working folder with a few shaders.
class Project : public TemporaryFolder {
public:
    Project() {
        write("shaders/Tint.sdsl",
              "shader Tint<int N> { cbuffer PerDraw { float Gain[N]; }; float Get() { return Gain[0]; } };");
        write("shaders/Flat.sdsl", R"(#ifndef LEVEL
            #define LEVEL 1
            #endif
            shader Flat : Tint<2> { stream float4 Colour : SV_Target0; void PSMain() { streams.Colour = Get() * LEVEL; } };)");
        write("shaders/Look.sdfx", "effect Look { using params K; mixin Flat; mixin macro K.LEVEL; }");
        write("flat.json", R"({"mixins": ["Flat"], "macros": {"LEVEL": "2"}})");
        write("Broken.sdsl", "shader Broken\n{\n    float f() { return oops; }\n};\n");
    }

    /// `script` is run by the shell, which knows `spvmix`.
    Outcome run(const std::string& script) const {
        const std::string line = "spvmix() { '" SPVMIX_PROGRAM "' \"$@\"; }; (" + script + ") >.out 2>.err";
        return {runShell(path(), line), read(".out"), read(".err")};
    }

    std::string succeed(const std::string& script) const {
        const Outcome outcome = run(script);
        INFO(script, "\n", outcome.errors);
        REQUIRE(outcome.code == 0);
        return outcome.output;
    }

    std::string read(const std::string& name) const { return readFile(path() + "/" + name); }
    bool exists(const std::string& name) const { return fs::exists(path() + "/" + name); }
};

TEST_CASE_FIXTURE(Project, "family and select: a family is made, explained, packed and selected from") {
    const std::string materials = "'" SPVMIX_SOURCE_DIR "/samples/materials/";
    const std::string lit = materials + "pbr.json' " + materials + "marble.json' ";
    const std::string shaders = " -I '" SPVMIX_SOURCE_DIR "/samples/shaders'";
    succeed("spvmix family " + lit + "-o lit.json" + shaders);
    const Json selection = Json::parse(succeed("spvmix select lit.json " + materials + "marble.json'" + shaders));
    CHECK(selection.at("values").at("Choice.layers[0]") == 1);
    const Outcome stranger = run("spvmix select lit.json " + materials + "unlit.json'" + shaders);
    CHECK(stranger.code == 1);
    CHECK(has(stranger.errors, "unlit.json:2:14: error: the family lacks 'Unlit'"));
    CHECK(has(succeed("spvmix explain lit.json" + shaders), "Choice.layers[0] (a uniform), in layers[0]"));

    succeed("spvmix build lit.json -o game.pack" + shaders +
            " && spvmix pack describe game.pack --shader lit -o kept.json");
    succeed("spvmix link lit.json -o a.spv" + shaders + " && spvmix link kept.json --fragments game.pack -o b.spv");
    CHECK(read("a.spv") == read("b.spv"));
    succeed("spvmix link " + materials + "marble.json' --fragments game.pack -o marble.spv");

    write("Work.sdsl", "shader Work { [numthreads(1, 1, 1)] void CSMain() {} };");
    CHECK(has(run("spvmix family " + lit + "Work.sdsl -o all.json" + shaders).errors, "'Work.sdsl' cannot share"));
    CHECK(!exists("all.json"));
    CHECK(has(succeed("spvmix family " + lit + "Work.sdsl --split -o all.json" + shaders), "all.1.json\tWork.sdsl\n"));
    CHECK(exists("all.0.json"));
}

TEST_CASE_FIXTURE(Project, "exit codes: 0 for success, 1 for bad input, 2 for wrong usage") {
    const std::pair<const char*, int> cases[] = {
        {"--version", 0},
        {"check shaders", 0},
        {"check Broken.sdsl shaders", 1},
        {"check nowhere", 1},
        {"link Nothing -o a.spv", 1},
        {"link gone.json -o a.spv", 1},
        {"link shaders/Flat.sdsl -o nowhere/a.spv", 1},
        {"link shaders/Flat.sdsl -o shaders", 1},
        {"link Flat --fragments nowhere -o a.spv", 1},
        {"link Look -I shaders --params gone.json -o a.spv", 1},
        {"", 2},
        {"lnik", 2},
        {"link shaders/Flat.sdsl", 2},
        {"link Flat Look -o a.spv", 2},
        {"link Flat -o a.spv --frobnicate", 2},
        {"link Flat -o a.spv -D 1=2", 2},
        {"link Flat -o a.spv --param K.LEVEL", 2},
        {"link Flat -o a.spv --diagnostics xml", 2},
        {"link Flat -o a.spv -O -Os", 2},
        {"link Flat -o a.spv --target wgsl", 2},
        {"compile Flat --all --emit tac -o a", 2},
    };
    for (const auto& each : cases) {
        const Outcome outcome = run(std::string("spvmix ") + each.first);
        INFO(std::string(each.first), "\n", outcome.errors);
        CHECK(outcome.code == each.second);
        CHECK(outcome.errors.empty() == (each.second == 0));
    }
    CHECK(!exists("a.spv"));
    for (const std::string command : {"link", "compile", "check", "explain", "bench"}) {
        CHECK(has(succeed("spvmix " + command + " --help"), "Examples:\n  spvmix " + command));
    }
}

TEST_CASE_FIXTURE(Project, "every way to say the same input gives the same module") {
    const std::string module = succeed("spvmix link flat.json -I shaders -o -");
    write("level.json", R"({"K.LEVEL": 2})");
    write("other.json", R"({"K.LEVEL": 9})");
    for (const std::string input :
         {"shaders/Flat.sdsl -DLEVEL=2", "-I shaders Flat -D LEVEL=2 -j 1", "Look -Ishaders --params level.json",
          "shaders/Look.sdfx --params other.json --param K.LEVEL=2"}) {
        INFO(input);
        CHECK(succeed("spvmix link " + input + " -o /dev/stdout") == module);
    }
    const std::string plain = succeed("spvmix link shaders/Flat.sdsl -o -");
    CHECK(plain != module);
    CHECK(succeed("spvmix link flat.json -I shaders -D LEVEL -o -") == plain);
    succeed("spvmix explain Look -I shaders --param K.LEVEL=2 --composition -o look.json");
    CHECK(succeed("spvmix link look.json -I shaders -o -") == module);
}

TEST_CASE_FIXTURE(Project, "an output is replaced whole or not at all, and is never an input") {
    write("a.spv", "old");
    CHECK(run("spvmix link Broken.sdsl -o a.spv").code == 1);
    CHECK(run("spvmix link shaders/Flat.sdsl -o a.spv --reflect nowhere/a.json").code == 1);
    CHECK(run("spvmix link shaders/Flat.sdsl -o a.spv --reflect ./a.spv").code == 1);
    if (kIsWindows) CHECK(run("spvmix link shaders/Flat.sdsl -o new.spv --reflect NEW.SPV").code == 1);
    if (!kIsWindows) CHECK(run("ulimit -f 0; spvmix link shaders/Flat.sdsl -o a.spv").code == 1);
    CHECK(read("a.spv") == "old");
    CHECK(succeed("find . -name '*.tmp'").empty());

    const std::string before = read("flat.json") + read("shaders/Tint.sdsl");
    succeed("ln -s flat.json alias");
    for (const std::string output : {"-o alias", "-o shaders/Tint.sdsl", "-o b.spv --reflect ./flat.json"}) {
        CHECK(has(run("spvmix link flat.json -I shaders " + output).errors, "[output-is-input]"));
    }
    CHECK(read("flat.json") + read("shaders/Tint.sdsl") == before);
    // Under Wine a link whose file has gone cannot be deleted.
    succeed("rm alias");

    if (!kIsWindows)
        succeed(
            "ln -s a.spv link.spv && spvmix link shaders/Flat.sdsl -o link.spv && spirv-val a.spv && test -L link.spv");
    const Json reflection = Json::parse(succeed("spvmix link shaders/Flat.sdsl -o /dev/null --reflect -"));
    CHECK(reflection["constantBuffers"][0]["members"][0]["key"] == "Tint.Gain");
}

TEST_CASE_FIXTURE(Project, "diagnostics as text, in colour and as JSON, and never a flood") {
    const std::string text = run("spvmix check Broken.sdsl").errors;
    CHECK(text.starts_with("Broken.sdsl:3:24: error: "));
    CHECK(!has(text, "\x1b["));
    CHECK(has(run("spvmix check Broken.sdsl --color always").errors, "\x1b["));
    CHECK(Json::parse(run("spvmix check Broken.sdsl ./Broken.sdsl --diagnostics json").errors).size() == 2);
    CHECK(Json::parse(run("spvmix check shaders --diagnostics json").errors).empty());

    for (int i = 0; i < 300; ++i) write("many/S" + std::to_string(i) + ".sdsl", read("Broken.sdsl"));
    const Outcome many = run("spvmix check many");
    CHECK(many.output == "300 files checked, 300 with errors\n");
    CHECK((many.errors.size() < 20'000 && has(many.errors, "more errors")));
    CHECK(has(run("spvmix check many --all-diagnostics").errors, "S99.sdsl"));
}

TEST_CASE_FIXTURE(Project, "compile gives one fragment, or its code") {
    succeed("spvmix compile 'Tint<3>' -I shaders -o tint.spv && spirv-val tint.spv");
    CHECK(has(succeed("spirv-dis tint.spv"), "Tint.Get"));
    CHECK(has(succeed("spvmix compile shaders/Flat.sdsl --emit tac"), "Flat.PSMain"));
    CHECK(succeed("spvmix compile 'Tint<3>' -I shaders --all -o part && ls part").starts_with("Tint-"));
    CHECK(has(run("spvmix compile shaders/Tint.sdsl -o tint.spv").errors, "[generic-argument-count]"));
}

TEST_CASE_FIXTURE(Project, "the sample materials link from their fragments alone, to the same bytes") {
    fs::copy(SPVMIX_SOURCE_DIR "/samples/shaders", path() + "/samples", fs::copy_options::recursive);
    std::map<std::string, std::string> modules;
    for (const fs::directory_entry& material : fs::directory_iterator(SPVMIX_SOURCE_DIR "/samples/materials")) {
        const std::string input = "'" + material.path().string() + "'";
        modules[input] = succeed("spvmix link " + input + " -I samples -o - --reflect -");
        succeed("spvmix compile " + input + " -I samples --all -o fragments");
    }
    REQUIRE(modules.size() >= 3);
    fs::remove_all(path() + "/samples");
    for (const auto& [input, module] : modules) {
        CHECK(succeed("spvmix link " + input + " --fragments fragments -o - --reflect -") == module);
    }

    for (const fs::directory_entry& file : fs::directory_iterator(path() + "/fragments")) {
        const std::string name = pathText(file.path().filename());
        INFO(name);
        const std::string text = succeed(fmt::format("spirv-val fragments/{0} && spirv-dis fragments/{0}", name));
        const std::string shader = name.substr(0, name.find_first_of("-."));
        CHECK(has(text, has(text, "OpLabel") ? "%" + shader + "_" : shader));
    }
}

TEST_CASE_FIXTURE(Project, "fragments serve only the macros that they were compiled with") {
    const std::string plain = succeed("spvmix link Flat -I shaders -o -");
    const std::string doubled = succeed("spvmix link flat.json -I shaders -o -");
    succeed("spvmix compile Flat -I shaders --all -o out && spvmix compile flat.json -I shaders --all -o out");
    succeed("rm -r shaders");
    CHECK(succeed("spvmix link Flat --fragments out -D UNREAD -o -") == plain);
    CHECK(succeed("spvmix link shaders/Flat.sdsl --fragments out -o -") == plain);
    CHECK(succeed("spvmix link flat.json --fragments out -o -") == doubled);
    CHECK(run("spvmix link Flat --fragments out -D LEVEL=3 -o -").code == 1);
}

TEST_CASE_FIXTURE(Project, "several processes share a cache, and a trace shows what it spares") {
    const std::string link = "spvmix link flat.json -I shaders --cache cache ";
    succeed("for i in 1 2 3 4; do " + link + "-o $i.spv & done; wait");
    const std::string module = succeed("spvmix link flat.json -I shaders -o - --time-trace cold.json");
    for (const std::string name : {"1", "2", "3", "4"}) CHECK(read(name + ".spv") == module);
    CHECK(succeed(link + "-o - --time-trace warm.json") == module);

    const auto count = [&](const std::string& file, const std::string& phase) {
        const Json events = Json::parse(read(file))["traceEvents"];
        return std::count_if(events.begin(), events.end(), [&](const Json& event) { return event["name"] == phase; });
    };
    CHECK((count("cold.json", "lower") == 2 && count("cold.json", "link") == 1));
    CHECK((count("warm.json", "lower") == 0 && count("warm.json", "preprocess+parse") == 0));
}

TEST_CASE_FIXTURE(Project, "a target gets a file for each stage, and a layout that it can take") {
    const std::string link = "spvmix link Flat -I shaders ";
    succeed(link + "--target glsl -Os --validate -o flat.glsl --reflect glsl.json");
    CHECK(read("flat.frag.glsl").starts_with("#version 450"));
    const Json reflection = Json::parse(read("glsl.json"));
    CHECK(reflection["layout"] == "std140");
    CHECK(reflection["code"].back()["bindings"][0]["key"] == "PerDraw");
    CHECK(has(run(link + "--target glsl --layout scalar -o flat.glsl").errors, "[target-layout]"));

    succeed(link + "--split-stages --strip -o flat.spv");
    CHECK(!has(read("flat.frag.spv"), "PerDraw"));

    succeed("spvmix compile Flat -I shaders --all --layout scalar -o saved");
    CHECK(succeed("spvmix link Flat --fragments saved -o -") == succeed(link + "--layout scalar -o -"));
    CHECK(has(run("spvmix link Flat --fragments saved --layout d3d -o -").errors, "[mixed-layouts]"));
}

TEST_CASE_FIXTURE(Project, "render takes SkSL as the picture, as its input, and as a material's map") {
    write("Level.sksl",
          "uniform float uTime; uniform float uGain;\n"
          "half4 main(float2 frag) { return half4(uTime * uGain, 0, 0, 0.4); }");
    write("Fixed.sksl", "half4 main(float2 frag) { return half4(0.2, 0.4, 0.6, 1); }");
    write("Copy.sksl", "uniform shader image; half4 main(float2 frag) { return image.eval(frag); }");
    write("Show.sdsl",
          "shader Show { Texture2D Map; stream float4 C : SV_Target0;"
          "void PSMain() { streams.C = Map.Load(0); } };");
    const auto pixel = [&](const std::string& arguments, size_t index = 0) {
        succeed("spvmix render --validation --size 5x3 -o out.png " + arguments);
        const Picture picture = valueOf(readPng(path() + "/out.png"));
        REQUIRE(picture.pixels.size() == 5 * 3 * 4);
        return std::vector<int>(&picture.pixels[index * 4], &picture.pixels[index * 4 + 4]);
    };
    const std::vector fixed{51, 102, 153, 255};
    CHECK(pixel("Level.sksl --time 2 --set uGain=0.04") == std::vector{51, 0, 0, 102});
    CHECK(pixel("Copy.sksl --set image=Fixed.sksl") == fixed);
    CHECK(pixel("Show.sdsl --set Show.Map=Fixed.sksl") == fixed);
    CHECK(pixel("Fixed.sksl --shape sphere --srgb", 7) == fixed);
    CHECK(run("spvmix render Copy.sksl --set image=Gone.sksl -o gone.png").code == 1);
    CHECK(run("spvmix render Copy.sksl --set image=Fixed.sksl -o Fixed.sksl").code == 2);
    CHECK(run("spvmix render Copy.sksl --set image=out.png -o out.png").code == 1);
    CHECK(has(run("spvmix render Level.sksl -o out.png").errors, "note: parameters that are zero: uGain\n"));
}

TEST_CASE_FIXTURE(Project, "explain and bench") {
    CHECK(has(succeed("spvmix explain flat.json -I shaders"), "Tint<2>"));
    CHECK(has(succeed("spvmix explain flat.json -I shaders --dot"), "digraph"));
    const Json figures = Json::parse(succeed("spvmix bench flat.json -I shaders --seconds 0"));
    CHECK((figures["linkMicroseconds"] > 0 && figures["firstLinkMilliseconds"] > 0));
}

TEST_CASE_FIXTURE(Project, "the commands take a surface") {
    const std::string samples =
        " -I '" SPVMIX_SOURCE_DIR "/samples/shaders' -I '" SPVMIX_SOURCE_DIR "/samples/surfaces'";
    succeed("spvmix link Basket --pass Lit.ShadowCaster -o source.spv --reflect r.json" + samples);
    CHECK(Json::parse(read("r.json"))["pass"]["tags"]["LightMode"] == "ShadowCaster");
    CHECK(has(run("spvmix link Basket --pass Shadow -o a.spv" + samples).errors, "ShadowCaster"));
    CHECK(run("spvmix link flat.json -I shaders --pass Forward -o a.spv").code == 1);

    // The fragments serve every pass, not only the first.
    succeed("spvmix compile Basket --all -o fragments" + samples);
    succeed("spvmix explain Basket --pass ShadowCaster --composition -o shadow.json" + samples);
    succeed("spvmix link shadow.json --fragments fragments -o shipped.spv --reflect shipped.json");
    CHECK((read("shipped.spv") == read("source.spv")));
    CHECK(read("shipped.json") == read("r.json"));

    const std::string explained = succeed("spvmix explain Rust --pass DepthOnly" + samples);
    CHECK(has(explained, "ColorMask = 0"));
    const std::string forward = succeed("spvmix explain Rust" + samples);
    CHECK(has(forward, "float Roughness\n    pixel    written by Corrode at Rust.sdsl:7\n"));
    for (const char* generated : {"@", "__", "Albedo."}) CHECK(!has(forward, generated));
    CHECK(has(succeed("spvmix explain Rust Age --pass DepthOnly" + samples), "drops the block Corrode"));
    CHECK(has(explained.substr(explained.find("drops")), "Corrode"));
    CHECK(Json::parse(succeed("spvmix bench Rust --seconds 0" + samples))["linkMicroseconds"] > 0);

    const Json shader = Json::parse(succeed("spvmix describe Basket" + samples));
    CHECK(shader["passes"][1]["reflection"]["vertexInputs"].size() == 2);
    const Json lit = Json::parse(succeed("spvmix describe --template Lit --setting AlphaClipping=true" + samples));
    CHECK(lit["points"][1]["sites"][1]["pass"] == "DepthOnly");
    CHECK(lit["points"][1]["sites"][1]["wanted"][0]["name"] == "Alpha");
    CHECK(Json::parse(succeed("spvmix describe --block Wobble" + samples))["stages"] == Json::array({"vertex"}));
    CHECK(run("spvmix describe flat.json").code == 1);

    succeed("spvmix build '" SPVMIX_SOURCE_DIR "/samples/surfaces/Ghost.sdsl' -o a.pack" + samples);
    const Json packed = Json::parse(succeed("spvmix pack describe a.pack --shader Ghost"));
    CHECK(packed["passes"][0]["state"]["ZWrite"] == "Off");
}

}  // namespace
// A software driver crashes on this store. On another driver the value is merely wrong.
TEST_CASE_FIXTURE(Project, "a case that crashes the driver fails, and the others still run") {
    write("t/A.hlsl", R"(// CS(expect.Out=1, uniform.At=0)
// CS(expect.Out=5, uniform.At=200000000)
// CS(expect.Out=1, uniform.At=0)
        RWStructuredBuffer<float> Out; groupshared float Tile[8]; uint At;
        [numthreads(1, 1, 1)] void MainCS() { Tile[At] = 1; GroupMemoryBarrierWithGroupSync(); Out[0] = Tile[0]; })");
    write("t/B.hlsl", "// PS(ExpectedValue=1)\nfloat4 MainPS() : SV_Target { return 1; }");
    const Outcome outcome = run("ulimit -c 0; spvmix test t");
    CHECK(outcome.code == 1);
    CHECK(outcome.output.starts_with("t/A.hlsl:2: FAILED"));
    CHECK(outcome.output.ends_with("\n3 passed, 1 failed\n"));
}

}  // namespace spvmix::test
