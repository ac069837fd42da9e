// Libraries, effects and packs through the C API, checked by what the programs draw.
#include <spvmix/pack.h>
#include <spvmix/variant_build.h>

#include <cstring>
#include <thread>

#include "tests/capi/handle.h"
#include "tests/support/support.h"

namespace spvmix::test {
namespace {

constexpr std::string_view kSum = R"(
    shader Term { float Value() { return 0; } }
    shader Number<float N> : Term { override float Value() { return N; } }
    shader Scaled : Term { override float Value() { return base.Value() * SCALE; } }
    shader Sum { compose Term First; compose Term Rest[]; stream float4 Colour : SV_Target0;
        void PSMain() { float rest = 0; foreach (var term in Rest) rest += term.Value();
                        streams.Colour = float4(First.Value(), rest, 0, 1); } }
    effect Knobbed { using params Knobs; mixin Sum;
        mixin compose First = Knobs.First;
        foreach (var term in Knobs.Rest) mixin compose Rest += (term);
        mixin compose Rest += Number<Knobs.Count>;
        mixin compose Rest += Number<Knobs.Gain>;
        if (Knobs.Extra) mixin compose Rest += Knobs.Named;
        if (Knobs.Size.y == 2) mixin compose Rest += Number<1000>; })";

/// Draws a program that has no inputs and no parameters.
void checkDraws(const spvmix_program* program, std::string_view value) {
    static const Program kLikeIt = link(kSum, "Sum");
    const Program copy(wordsOf(program), kLikeIt.reflection(), nullptr);
    checkValid(copy);
    checkCase(copy, "ExpectedValue=" + std::string(value));
}

std::string constantShader(std::string_view value) {
    return "shader Test { stream float4 Colour : SV_Target0; void PSMain() { streams.Colour = " + std::string(value) +
           "; } }";
}

TEST_CASE("a composition is built by calls, copied, and written as JSON") {
    const CLibrary library = libraryWith(kSum);
    const CComposition first = compositionOf("Number<2>");
    ok(spvmix_composition_mix, first, "Scaled");
    ok(spvmix_composition_define, first, "SCALE", "3");
    const CComposition sum = compositionOf(nullptr);
    ok(spvmix_composition_mix, sum, "Sum");
    ok(spvmix_composition_compose, sum, "First", first);
    ok(spvmix_composition_append, sum, "Rest", compositionOf("Number<10>"));
    CComposition more;
    ok(spvmix_composition_clone, sum, more.out());
    ok(spvmix_composition_append, more, "Rest", first);
    checkDraws(linkWith(library, sum), "(6, 10, 0, 1)");

    CText text;
    ok(spvmix_composition_to_json, more, text.out());
    ok(spvmix_composition_parse, text, nullptr, more.out());
    checkDraws(linkWith(library, more), "(6, 16, 0, 1)");

    CMixer mixer;
    ok(spvmix_library_create_mixer, library, mixer.out());
    ok(spvmix_mixer_explain, mixer, more, text.out());
    CHECK(std::string(text).find("Number<10") != std::string::npos);
}

TEST_CASE("an effect reads every kind of parameter") {
    const CLibrary library = libraryWith(kSum);
    CParameters parameters;
    ok(spvmix_effect_parameters_parse, R"({"Knobs.Count": 9, "Knobs.Named": "Number<100>"})", "knobs.json",
       parameters.out());
    const CComposition one = compositionOf("Number<1>");
    const CComposition two = compositionOf("Number<2>");
    const spvmix_composition* rest[] = {one, two};
    ok(spvmix_effect_parameters_set_composition, parameters, "Knobs.First", two);
    ok(spvmix_effect_parameters_set_compositions, parameters, "Knobs.Rest", rest, 2);
    ok(spvmix_effect_parameters_set_int, parameters, "Knobs.Count", 20);
    ok(spvmix_effect_parameters_set_float, parameters, "Knobs.Gain", 0.5);
    ok(spvmix_effect_parameters_set_bool, parameters, "Knobs.Extra", 256);
    ok(spvmix_effect_parameters_set_parsed, parameters, "Knobs.Size", "float2(1, 2)");
    const spvmix_load_options options{.struct_size = sizeof options, .parameters = parameters};
    CComposition root;
    ok(spvmix_library_load, library, "Knobbed", &options, root.out());
    checkDraws(linkWith(library, root), "(2, 1123.5, 0, 1)");

    ok(spvmix_effect_parameters_set_string, parameters, "Knobs.Named", "Number<200>");
    ok(spvmix_library_expand_effects, library, compositionOf("Knobbed"), &options, root.out());
    checkDraws(linkWith(library, root), "(2, 1223.5, 0, 1)");
}

TEST_CASE("a mixer sees edits on disk and in memory, and outlives its library") {
    const TemporaryFolder folder;
    const std::string file = folder.write("sub/Test.sdsl", constantShader("1"));
    const char* paths[] = {folder.path().c_str()};
    const spvmix_library_options options{.struct_size = sizeof options, .search_paths = paths, .search_path_count = 1};
    CLibrary library = libraryWith(constantShader("2"), "Test.sdsl", &options);
    CMixer mixer;
    ok(spvmix_library_create_mixer, library, mixer.out());
    const auto draws = [&](std::string_view value) {
        CProgram program;
        ok(spvmix_mixer_link, mixer, compositionOf("Test"), &kDrawable, program.out());
        checkDraws(program, value);
    };
    draws("(2, 2)");
    ok(spvmix_library_remove_source, library, "Test.sdsl");
    draws("(1, 1)");

    spvmix_bool changed = 1;
    ok(spvmix_library_refresh, library, nullptr, &changed);
    CHECK(changed == 0);
    folder.write("sub/Test.sdsl", constantShader("30"));
    ok(spvmix_library_refresh, library, file.c_str(), &changed);
    CHECK(changed == 1);
    library.out();
    draws("(30, 30)");
}

TEST_CASE("plain HLSL takes its entry points, shifts and macros") {
    const CLibrary library =
        libraryWith("Texture2D NAME : register(t1); float4 Shade() : SV_Target { return NAME.Load(0); }", "Blit.hlsl");
    const char* entries[] = {"ps=Shade"};
    const uint32_t shifts[] = {40, 50, 60, 70};
    const spvmix_macro macro{"NAME", "Picture"};
    const spvmix_load_options options{.struct_size = sizeof options,
                                      .macros = &macro,
                                      .macro_count = 1,
                                      .hlsl_entries = entries,
                                      .hlsl_entry_count = 1,
                                      .hlsl_shifts = shifts};
    CComposition root;
    ok(spvmix_library_load, library, "Blit.hlsl", &options, root.out());
    const CProgram program = linkWith(library, root);
    const spvmix_resource* picture = spvmix_program_reflection(program)->resources[0];
    CHECK(std::string(picture->key) == "Picture");
    CHECK(picture->binding == 41);
}

TEST_CASE("a surface is described, and loaded pass by pass") {
    const CLibrary library = libraryWith(R"(
        vertex block Place { void Main(in float4 At : POSITION, out float4 Clip : SV_Position) { Clip = At; } };
        fragment block Fill { keyword STEPS = 2, 4; [Color] [Display("Wet paint")] [Range(0, 3)] float4 Paint = 0.5;
            void Main(out float4 Colour : SV_Target0) { Colour = Paint * STEPS; } };
        template Flat { pass Forward { vertex { Place; } fragment { Fill; } } pass Depth { vertex { Place; } } };
        surface Plain { use Flat; };
        surface Test { use Flat; fallback Plain; };)");
    CSurface surface;
    ok(spvmix_library_describe, library, "Test", nullptr, surface.out());
    CHECK(std::string(surface->fallback) == "Plain");
    REQUIRE(surface->property_count == 1);
    const spvmix_property& paint = *surface->properties[0];
    CHECK(std::string(paint.key) + ", " + paint.display_name + ", " + paint.type == "Fill.Paint, Wet paint, float4");
    CHECK(paint.is_colour == 1);
    CHECK(std::vector(paint.default_values, paint.default_values + paint.default_value_count) == std::vector(4, 0.5));
    CHECK(std::string(paint.attributes[paint.attribute_count - 1]->arguments[1]) == "3");
    REQUIRE(surface->keyword_count == 1);
    CHECK(std::string(surface->keywords[0]->values[1]) == "4");

    REQUIRE(surface->pass_count == 2);
    const std::string pass = std::string(surface->passes[1]->template_name) + "." + surface->passes[1]->name;
    const spvmix_load_options options{.struct_size = sizeof options, .pass = pass.c_str()};
    CComposition root;
    ok(spvmix_library_load, library, "Test", &options, root.out());
    const CProgram depth = linkWith(library, root);
    CHECK(std::string(spvmix_program_reflection(depth)->pass->name) == "Depth");
    CHECK(spvmix_program_reflection(depth)->entry_point_count == 1);
}

TEST_CASE("a pack gives variants and a mixer, which outlive it") {
    const TemporaryFolder folder;
    const std::string source = folder.write("Test.sdsl", "// $variants A={1,2} B={10,20}\n" + constantShader("A + B"));
    const std::string path = folder.path() + "/game.pack";
    requireNoErrors(buildVariants({.inputs = {source}, .output = path, .storeFragments = true}).diagnostics);
    CPack pack;
    ok(spvmix_pack_open, path.c_str(), pack.out());
    CHECK(std::string(spvmix_pack_target(pack)) == "spirv");
    REQUIRE(spvmix_pack_variant_count(pack) == 4);

    const spvmix_macro defines[] = {{"B", "20"}, {"A", nullptr}};
    CVariant variant;
    CHECK(spvmix_pack_find(pack, "Test", SPVMIX_STAGE_FRAGMENT, defines, 1, variant.out(), nullptr) ==
          SPVMIX_NOT_FOUND);
    CHECK(spvmix_pack_variant(pack, 4, variant.out(), nullptr) == SPVMIX_NOT_FOUND);
    ok(spvmix_pack_variant, pack, 3, variant.out());
    CHECK(std::string(variant->key) == "A=2 B=20");

    const std::string bytes = readFile(path);
    ok(spvmix_pack_from_bytes, bytes.data(), bytes.size(), nullptr, pack.out());
    ok(spvmix_pack_find, pack, "Test", SPVMIX_STAGE_FRAGMENT, defines, 2, variant.out());
    CMixer mixer;
    ok(spvmix_pack_create_mixer, pack, mixer.out());
    pack.out();
    CHECK(std::string(variant->key) == "A=1 B=20");
    CProgram program;
    ok(spvmix_variant_create_program, variant, program.out());
    REQUIRE(wordsOf(program).size_bytes() == variant->code_size);
    CHECK(std::memcmp(spvmix_program_words(program), variant->code, variant->code_size) == 0);
    CHECK(spvmix_program_reflection(program)->colour_target_count == 1);

    const CComposition root = compositionOf("Test");
    ok(spvmix_composition_define, root, "A", "2");
    ok(spvmix_composition_define, root, "B", "10");
    ok(spvmix_mixer_link, mixer, root, &kDrawable, program.out());
    checkDraws(program, "(12, 12)");
    ok(spvmix_mixer_open, path.c_str(), mixer.out());
    ok(spvmix_mixer_link, mixer, root, &kDrawable, program.out());
    checkDraws(program, "(12, 12)");
}

TEST_CASE("a pack describes its surfaces, and so names their variants") {
    const TemporaryFolder folder;
    const std::string path = folder.path() + "/game.pack";
    requireNoErrors(buildVariants({.inputs = {SPVMIX_SOURCE_DIR "/samples/surfaces/Poster.sdsl"},
                                   .output = path,
                                   .library = {.searchPaths = {SPVMIX_SOURCE_DIR "/samples/shaders"}}})
                        .diagnostics);
    CPack pack;
    ok(spvmix_pack_open, path.c_str(), pack.out());
    CText json;
    ok(spvmix_pack_describe, pack, "Poster", json.out());
    CHECK(std::string(json).find(R"("selector": "Forward")") != std::string::npos);
    CVariant variant;
    ok(spvmix_pack_find, pack, "Poster.Forward", SPVMIX_STAGE_FRAGMENT, nullptr, 0, variant.out());
    CHECK(spvmix_pack_describe(pack, "Poster.Forward", json.out(), nullptr) == SPVMIX_NOT_FOUND);
    CHECK(!json);
}

TEST_CASE("threads share one reflection of a program") {
    const CProgram program = linkWith(libraryWith(kSum), compositionOf("Sum"));
    std::vector<const spvmix_reflection*> seen(4);
    std::vector<std::thread> threads;
    threads.reserve(seen.size());
    for (auto& place : seen) threads.emplace_back([&] { place = spvmix_program_reflection(program); });
    for (std::thread& thread : threads) thread.join();
    REQUIRE(seen[0]);
    CHECK(seen == std::vector(seen.size(), seen[0]));
}

}  // namespace
}  // namespace spvmix::test
