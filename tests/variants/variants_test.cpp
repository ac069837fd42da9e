// Which variants a build makes, and what they draw.
#include <fmt/core.h>

#include <map>
#include <set>
#include <spirv-tools/linker.hpp>

#include "tests/variants/project.h"

namespace spvmix::test {
namespace {

using Values = std::vector<double>;

Program programOf(const Pack& pack, std::string_view shader, Stage stage, std::string_view key) {
    const std::optional<PackVariant> variant = pack.findByKey(shader, stage, key);
    REQUIRE_MESSAGE(variant, std::string(shader), " has no ", std::string(key));
    return valueOf(decodeProgram(variant->words(), variant->reflection));
}

double redOf(const Pack& pack, std::string_view shader, std::string_view key) {
    return draw(programOf(pack, shader, Stage::Fragment, key)).front();
}

std::string keysOf(const Pack& pack, Stage stage) {
    std::string keys;
    for (size_t i = 0; i < pack.variantCount(); ++i)
        if (pack.variant(i).stage == stage) keys += fmt::format("[{}]", pack.variant(i).key);
    return keys;
}

/// Draws with two separate modules, binding what either's reflection lists, as a host would.
Values drawPair(const Program& vertex, const Program& fragment, const std::string& parameters) {
    std::vector<uint32_t> words;
    const spvtools::Context context(SPV_ENV_VULKAN_1_2);
    const std::vector<std::vector<uint32_t>> modules{{vertex.words().begin(), vertex.words().end()},
                                                     {fragment.words().begin(), fragment.words().end()}};
    REQUIRE(spvtools::Link(context, modules, &words) == SPV_SUCCESS);

    std::map<uint32_t, ConstantBuffer> byBinding;
    std::map<uint32_t, std::vector<BufferMember>> members;
    std::vector<Resource> resources;
    std::vector<EntryPoint> entries;
    for (const Program* program : {&vertex, &fragment}) {
        const Reflection& own = program->reflection();
        REQUIRE(own.entryPoints.size() == 1);
        entries.push_back(own.entryPoints.front());
        resources.insert(resources.end(), own.resources.begin(), own.resources.end());
        for (const ConstantBuffer& buffer : own.constantBuffers) {
            ConstantBuffer& merged = byBinding.try_emplace(buffer.binding, buffer).first->second;
            merged.stages |= buffer.stages;
            merged.size = std::max(merged.size, buffer.size);
            std::vector<BufferMember>& list = members[buffer.binding];
            list.insert(list.end(), buffer.members.begin(), buffer.members.end());
            merged.members = list;
        }
    }
    std::vector<ConstantBuffer> buffers;
    buffers.reserve(byBinding.size());
    for (const auto& each : byBinding) buffers.push_back(each.second);
    const Reflection both{.entryPoints = entries,
                          .vertexInputs = vertex.reflection().vertexInputs,
                          .colourTargets = fragment.reflection().colourTargets,
                          .constantBuffers = buffers,
                          .resources = resources};
    return draw(Program(words, both, nullptr), parameters);
}

TEST_CASE_FIXTURE(Project, "each variant that is looked up draws its own value") {
    write("Glow.sdsl",
          "// $variants A, N = {1, 2,5} // why\n  //$variants B\n/*\n// $variants C\n*/\n"
          "// // $variants D\n// $Globals is prose\n"
          "#ifdef A\n#define X 10\n#else\n#define X 0\n#endif\n#if B\n#define Y 100\n#else\n#define Y 0\n#endif\n" +
              drawing("Glow", "X + Y + N"));
    options.load.macros = {{"A", "1"}, {"N", "9"}};
    const BuildResult result = build("Glow.sdsl");
    CHECK(result.variantCount == 12);
    const Pack pack = valueOf(Pack::open(at("out.pack")));
    CHECK(pack.variantCount() == 24);
    for (const int a : {0, 1}) {
        for (const int b : {0, 1}) {
            for (const int n : {1, 2, 5})
                CHECK(redOf(pack, "Glow", fmt::format("A={} B={} N={}", a, b, n)) == 10 * a + 100 * b + n);
        }
    }
}

TEST_CASE_FIXTURE(Project, "a malformed comment is an error at its place") {
    const std::tuple<const char*, uint32_t, const char*> cases[] = {
        {"// $variants 2D", 14, "name of a macro"}, {"// $variants A;", 15, "name of a macro"},
        {"// $variants A=3", 16, "braces"},         {"// $variants A={}", 17, "value of 'A'"},
        {"// $variants A={0,1", 20, "'}'"},         {"// $variants A={0,0}", 19, "twice"},
        {"// $variants A B A", 18, "twice"},        {"// $varaints A", 5, "did you mean 'variants'"},
        {"// $compute_variants A", 5, "unknown"},   {"// $with_debug_symbols A", 24, "nothing after"},
    };
    for (const auto& each : cases) {
        write("Glow.sdsl", std::string("\n") + std::get<0>(each) + "\n" + drawing("Glow", "1"));
        const Diagnostic error = refusal("Glow.sdsl");
        INFO(toText({&error, 1}));
        CHECK(error.code == "bad-variants");
        CHECK(error.location.line == 2);
        CHECK(error.location.column == std::get<1>(each));
        CHECK(has(error.message, std::get<2>(each)));
    }
}

TEST_CASE_FIXTURE(Project, "a comment that is almost a list of variants counts, or is warned of") {
    const auto outcomeOf = [&](const std::string& comment) {
        write("Glow.sdsl", comment + "\n" + drawing("Glow", "1"));
        const BuildResult result = build("Glow.sdsl");
        return std::to_string(result.variantCount) + (result.diagnostics.empty() ? "" : result.diagnostics[0].code);
    };
    for (const std::string comment : {"//\u00A0$variants A", "//$variants\u3000A"}) CHECK(outcomeOf(comment) == "2");
    for (const std::string comment :
         {"/// $variants A", "//! $vertex_variants A", "/* $variants A */", "// $ variants A",
          "/*\n * $variants A\n */", "// @variants A", "// variants: A B={0,1}"}) {
        CHECK_MESSAGE(outcomeOf(comment) == "1ignored-variants", comment);
    }
    for (const std::string comment : {"// // $variants A", "/* // $variants A */", "/*\n// $variants A\n*/",
                                      "// variants of Glow differ", "// `$variants` is not needed", "// $Id$"}) {
        CHECK_MESSAGE(outcomeOf(comment) == "1", comment);
    }
}

TEST_CASE_FIXTURE(Project, "a manifest's paths may have backslashes, and one in the wrong case is pointed out") {
    write("src/post/Glow.sdsl", drawing("Glow : Base", "1"));
    write("src/lib/Base.sdsl", "shader Base {};");
    write("m.json", R"({"searchPaths": ["src\\lib"], "shaders": ["src\\post\\Glow.sdsl"]})");
    CHECK(build("m.json").pack->find("Glow", Stage::Fragment));
    write("m.json", R"({"searchPaths": ["src/lib"], "shaders": ["src/Post/glow.sdsl"]})");
    if (kIsWindows) {
        CHECK(build("m.json").pack->find("Glow", Stage::Fragment));
    } else {
        CHECK(has(refusal("m.json").notes.at(0).message, "src/post/Glow.sdsl"));
    }
}

TEST_CASE_FIXTURE(Project, "more than a million variants are refused with their count") {
    const auto names = [](const char* prefix, int count) {
        std::string list;
        for (int i = 0; i < count; ++i) list += fmt::format(" {}{}", prefix, i);
        return list + "\n";
    };
    options.progress = [](size_t, size_t) { return false; };
    const auto outcome = [&](const std::string& comments) {
        write("Many.sdsl", comments + "never parsed");
        return refusal("Many.sdsl").message;
    };
    CHECK(has(outcome("// $variants" + names("A", 20)), "1048576"));
    CHECK(has(outcome("// $variants" + names("A", 64)), "1.84e+19"));
    CHECK(has(outcome("// $vertex_variants" + names("V", 12) + "// $fragment_variants" + names("F", 12)), "cancelled"));
    write("range.json", R"({"shaders": [{"effect": "E", "parameters": {"K.N": {"from": 0, "to": 1000000}}}]})");
    CHECK(has(refusal("range.json").message, "1000001"));
    CHECK(!std::filesystem::exists(at("out.pack")));
}

TEST_CASE_FIXTURE(Project, "in SDSL any vertex variant fits any fragment variant") {
    // Linked on their own, the variants would put varyings, uniforms and resources in each other's places.
    write("Fit.sdsl", R"(// $vertex_variants BOOST LIFT
        // $fragment_variants FIRST TINT
        shader Fit
        {
            float Boost;
            float Tint;
        #if LIFT
            Buffer<float> Lift;
        #endif
        #if FIRST
            Buffer<float> Extra;
        #endif
            stream float4 Position : SV_Position;
            stream float4 Corner : POSITION;
            stream nointerpolation float One;
            stream nointerpolation float Two;
            stream float4 Colour : SV_Target0;
            void VSMain()
            {
                streams.Position = streams.Corner;
                streams.One = 1;
                streams.Two = 2;
        #if BOOST
                streams.Two += Boost;
        #endif
        #if LIFT
                streams.Two += Lift[0];
        #endif
            }
            void PSMain()
            {
                streams.Colour = float4(streams.Two, 0, 0, 0);
        #if FIRST
                streams.Colour.y = streams.One + Extra[0];
        #endif
        #if TINT
                streams.Colour.z = Tint;
        #endif
            }
        };)");
    const BuildResult result = build("Fit.sdsl");
    CHECK(result.variantCount == 7);
    CHECK(keysOf(*result.pack, Stage::Vertex) == "[BOOST=0 LIFT=0][BOOST=0 LIFT=1][BOOST=1 LIFT=0][BOOST=1 LIFT=1]");
    CHECK(keysOf(*result.pack, Stage::Fragment) == "[FIRST=0 TINT=0][FIRST=0 TINT=1][FIRST=1 TINT=0][FIRST=1 TINT=1]");
    for (int pair = 0; pair < 16; ++pair) {
        const int boost = pair & 1, lift = pair >> 1 & 1, first = pair >> 2 & 1, tint = pair >> 3;
        const std::string inputs = std::string("defaults=true") + (boost ? ", uniform.Boost=10" : "") +
                                   (lift ? ", buffer.Lift=(100)" : "") + (first ? ", buffer.Extra=(4)" : "") +
                                   (tint ? ", uniform.Tint=7" : "");
        INFO(inputs);
        CHECK(drawPair(programOf(*result.pack, "Fit", Stage::Vertex, fmt::format("BOOST={} LIFT={}", boost, lift)),
                       programOf(*result.pack, "Fit", Stage::Fragment, fmt::format("FIRST={} TINT={}", first, tint)),
                       inputs) == Values{2.0 + 10 * boost + 100 * lift, 5.0 * first, 7.0 * tint, 0});
    }
}

TEST_CASE_FIXTURE(Project, "SDSL stages that cannot fit are refused") {
    const auto messageFor = [&](const std::string& members, const std::string& vertex, const std::string& pixel) {
        write("Bad.sdsl", "// $vertex_variants V={0,1}\n// $fragment_variants F={0,1}\nshader Bad {\n" + members +
                              "\nstream float4 Position : SV_Position; stream float4 Colour : SV_Target0;\nvoid "
                              "VSMain() { streams.Position = 1;\n" +
                              vertex + "\n} void PSMain() { streams.Colour = 1;\n" + pixel + "\n} };");
        const Diagnostic error = refusal("Bad.sdsl");
        CHECK(error.code == "stages-do-not-fit");
        CHECK(error.location.line <= 2);
        return error.message;
    };
    CHECK(has(messageFor("", "streams.Position = F;", ""), "fragment variant 'F=1' of 'Bad' changes"));
    CHECK(has(messageFor("", "", "streams.Colour = V;"), "vertex variant 'V=1' of 'Bad' changes"));
    CHECK(has(
        messageFor("#if F\nstream float Uv : TEXCOORD0;\n#endif", "", "#if F\nstreams.Colour = streams.Uv;\n#endif"),
        "vertex stage too"));
    CHECK(has(messageFor("cbuffer Both { float Pad;\n#if V\nfloat A;\n#endif\n#if F\nfloat B;\n#endif\n}",
                         "#if V\nstreams.Position = A;\n#endif", "#if F\nstreams.Colour = B;\n#endif"),
              "'float Bad.A' at offset 4"));

    write("Sum.sdsl", "// $fragment_variants F\nshader Sum { [numthreads(1, 1, 1)] void CSMain() {} };");
    CHECK(has(refusal("Sum.sdsl").message, "no fragment stage"));
}

TEST_CASE_FIXTURE(Project, "in HLSL a stage's variants do not multiply the other's, and must fit them") {
    const auto writeWith = [&](const std::string& uniforms, const std::string& varyings) {
        write("post/Blit.hlsl",
              "// $variants BOTH={1,2}\n// $vertex_variants V={0,1,2}\n// $fragment_variants F\n"
              "cbuffer Knobs : register(b0) { float Lift;\n" +
                  uniforms +
                  "\nfloat Gain; };\n"
                  "struct Varyings { float4 position : SV_Position;\n" +
                  varyings + R"(
            nointerpolation float level : LEVEL; };
            Varyings MainVS(float4 corner : POSITION) {
                Varyings result = (Varyings)0; result.position = corner; result.level = V + Lift; return result;
            }
            float4 MainPS(Varyings input) : SV_Target {
            #if F
                return float4(input.level, BOTH, Gain, 1);
            #else
                return float4(input.level, BOTH, Gain, 0);
            #endif
            })");
    };
    // This moves `Gain`, which only the fragment stage reads.
    writeWith("#if F\nfloat Unused;\n#endif", "");
    const Pack pack = *build("").pack;
    CHECK(keysOf(pack, Stage::Fragment) == "[BOTH=1 F=0][BOTH=1 F=1][BOTH=2 F=0][BOTH=2 F=1]");
    CHECK(pack.variantCount() == 4 + 6);
    for (const int v : {0, 1, 2}) {
        for (const int f : {0, 1}) {
            CHECK(drawPair(programOf(pack, "post/Blit", Stage::Vertex, fmt::format("BOTH=2 V={}", v)),
                           programOf(pack, "post/Blit", Stage::Fragment, fmt::format("BOTH=2 F={}", f)),
                           "uniform.Lift=10, uniform.Gain=5") == Values{10.0 + v, 2, 5, 1.0 * f});
        }
    }

    writeWith("", "#if V == 2\nfloat extra : EXTRA;\n#endif");
    CHECK(has(refusal("").message,
              "takes 'float LEVEL0' at location 0, which vertex variant 'BOTH=1 V=2' does not give"));
}

TEST_CASE_FIXTURE(Project, "GLSL stages that are built apart share no slot and no uniform") {
    const std::string uniforms = R"(
        cbuffer Frame { float Lift; }; cbuffer Skin { float Bone; }; cbuffer Paint { float Gain; };
        Texture2D Height; Texture2D Albedo; SamplerState Smooth; SamplerState Sharp;
        StructuredBuffer<float> Weights; StructuredBuffer<float> Lights;
        float4 place(float4 corner) {
        #if V
            corner += Bone + Height.SampleLevel(Sharp, 0, 0);
        #endif
            return corner + Lift + Weights[0] + Height.SampleLevel(Smooth, 0, 0);
        }
        float4 paint() {
            return Lift + Gain + Weights[0] + Lights[0] + Albedo.Sample(Smooth, 0) + Height.Sample(Smooth, 0);
        })";
    const std::string entries = R"(
        float4 MainVS(float4 corner : POSITION) : SV_Position { return place(corner); }
        float4 MainPS() : SV_Target { return paint(); })";
    write("src/Both.hlsl", "// $variants V\n" + uniforms + entries);
    write("src/Sides.hlsl", "// $vertex_variants V\n" + uniforms + entries);
    write("src/Mixin.sdsl", "// $vertex_variants V\nshader Mixin {" + uniforms + R"(
        stream float4 Position : SV_Position; stream float4 Corner : POSITION; stream float4 Colour : SV_Target0;
        void VSMain() { streams.Position = place(streams.Corner); }
        void PSMain() { streams.Colour = paint(); } };)");
    options.target.target = Target::Glsl;
    options.library.layout = BufferLayout::Std140;
    const Pack pack = *build("src").pack;

    for (const std::string shader : {"Both", "Sides", "Mixin"}) {
        for (const std::string_view key : {"V=0", "V=1"}) {
            const auto vertex = pack.findByKey(shader, Stage::Vertex, key);
            const auto fragment = pack.findByKey(shader, Stage::Fragment, shader == "Both" ? key : "");
            REQUIRE((vertex && fragment));
            CHECK(fragment->targetBindings.starts_with("{\n  \"target\": \"glsl\""));
            CHECK(has(std::string(fragment->targetBindings), "\"name\": \"Frame_frag\""));
            const std::string text = std::string(vertex->code).append(fragment->code);
            INFO(text);
            // Each reads like `layout(binding = 0, std140) uniform Frame`, where the layout tells the class.
            std::set<std::string> slots;
            std::set<std::string> names;
            for (size_t at = text.find("layout(binding"); at != std::string::npos;
                 at = text.find("layout(binding", at + 1)) {
                const std::string line = text.substr(at, text.find('\n', at) - at);
                CHECK(slots.insert(line.substr(0, line.find(')'))).second);
                CHECK(names.insert(line.substr(line.rfind(' '))).second);
            }
            CHECK(slots.size() == (key == "V=0" ? 3 : 5) + 6);
        }
    }
}

TEST_CASE_FIXTURE(Project, "debug symbols go to the files that ask for them") {
    write("With.sdsl", "// $with_debug_symbols\n" + drawing("With", "3"));
    write("Without.sdsl", "// $variants\n" + drawing("Without", "4"));
    write("Mixin.sdsl", "shader Mixin {};");
    const Pack pack = *build("").pack;
    CHECK(pack.variantCount() == 4);
    CHECK(has(std::string(pack.find("With", Stage::Fragment)->code), "streams.Colour = 3"));
    CHECK(!has(std::string(pack.find("Without", Stage::Fragment)->code), "streams.Colour"));
    CHECK(redOf(pack, "With", "") == 3);
}

TEST_CASE_FIXTURE(Project, "a manifest lists files, compositions and effects, and can store their fragments") {
    write("lib/Source.sdsl", "shader Source { float Get() { return 0; } };");
    write("lib/Level.sdsl", "shader Level<int N> : Source { override float Get() { return N; } };");
    write("lib/Slotted.sdsl", "shader Slotted { compose Source Input; };");
    write("lib/Flat.sdsl", "#ifndef GAIN\n#define GAIN 1\n#endif\n" + drawing("Flat : Slotted", "Input.Get() * GAIN"));
    write("lib/Look.sdfx", R"(effect Look { using params K; mixin Flat; mixin macro K.GAIN;
        if (K.Fixed) mixin compose Input = Level<7>; else mixin compose Input = K.Input; })");
    write("game.json", R"({"searchPaths": ["lib"], "fragments": true, "shaders": [
        "lib/Flat.sdsl",
        {"name": "three", "composition": {"mixins": ["Flat"], "compose": {"Input": "Level<3>"}}, "variants": "GAIN={2,4}"},
        {"name": "tenfold", "composition": {"mixins": ["Flat"], "compose": {"Input": "Level<3>"}}, "macros": {"GAIN": 10}},
        {"effect": "Look", "parameters": {"K.GAIN": {"from": 1, "to": 6, "step": 2}, "K.Fixed": [false, true],
            "K.Input": {"values": {"low": "Level<1>", "high": {"mixins": ["Level<9>"]}}}}}]})");
    const BuildResult result = build("game.json");
    const Pack& pack = *result.pack;
    CHECK(result.variantCount == 1 + 2 + 1 + 12);
    CHECK(redOf(pack, "Flat", "") == 0);
    CHECK(redOf(pack, "three", "GAIN=4") == 12);
    CHECK(redOf(pack, "tenfold", "") == 30);
    CHECK(redOf(pack, "Look", "K.Fixed=false K.GAIN=5 K.Input=high") == 45);
    CHECK(redOf(pack, "Look", "K.Fixed=false K.GAIN=3 K.Input=low") == 3);
    CHECK(redOf(pack, "Look", "K.Fixed=true K.GAIN=3 K.Input=low") == 21);

    // No entry has this pair.
    const std::unique_ptr<FragmentSource> fragments = valueOf(loadFragments(pack));
    const Composition fresh = Composition("Flat").compose("Input", "Level<9>").define("GAIN", "10");
    CHECK(draw(valueOf(ShaderMixer(*fragments).link(fresh))).front() == 90);

    write("lib/Level.sdsl", "shader Level<int N> : Source { override float Get() { return -N; } };");
    CHECK(build("game.json").compiledCount == 15);
    std::string manifest = read("game.json");
    write("game.json", manifest.replace(manifest.find("<9>"), 3, "<8>"));
    CHECK(build("game.json").compiledCount == 6);
    const std::string incremental = read("out.pack");
    options.force = true;
    CHECK(redOf(*build("game.json").pack, "Look", "K.Fixed=false K.GAIN=5 K.Input=high") == -40);
    CHECK((read("out.pack") == incremental));
}

TEST_CASE_FIXTURE(Project, "a faulty manifest is an error at its place") {
    write("A.sdsl", drawing("A", "1"));
    const std::pair<const char*, const char*> cases[] = {
        {R"(3)", "expected a file's path"},
        {R"({"file": "A.sdsl", "varaints": "X"})", "did you mean 'variants'"},
        {R"({"file": "A.sdsl", "effect": "A"})", "exactly one"},
        {R"({"composition": "A"})", "needs a 'name'"},
        {R"({"name": "a", "composition": {"mixins": 1}})", "must be an array"},
        {R"({"name": "a", "composition": "Nowhere"})", "cannot find shader"},
        {R"({"effect": "Nowhere"})", "cannot find shader"},
        {R"({"file": "A.sdsl", "variants": "X={"})", "value of 'X'"},
        {R"({"effect": "A", "parameters": {"K.N": []}})", "no values"},
        {R"({"effect": "A", "parameters": {"K.N": [1, 1]}})", "twice"},
        {R"({"effect": "A", "parameters": {"K.N": [[1, 2]]}})", "label"},
        {R"({"effect": "A", "parameters": {"K.N": {"from": 2, "to": 1}}})", "upwards"},
        {R"({"effect": "A", "parameters": {"K.N": {"from": 0.5, "to": 1}}})", "whole number"},
        {R"("A.sdsl", {"effect": "A"})", "two shaders would be named 'A'"},
    };
    for (const auto& each : cases) {
        write("game.json", std::string("{\"shaders\": [\n") + each.first + "\n]}");
        const Diagnostic error = refusal("game.json");
        INFO(toText({&error, 1}));
        CHECK(error.location.file == at("game.json"));
        CHECK(error.location.line == 2);
        CHECK(has(error.message, each.second));
    }
}

}  // namespace
}  // namespace spvmix::test
