// Runs the code of docs/templates.md, and the rest of the builders.
#include "templates_guide.inc"
#include "tests/surfaces/fixture.h"

namespace spvmix::test {

TEST_CASE_FIXTURE(Surfaces, "the reference page's code runs") {
    const ShaderDescription wall = valueOf(generateWall(library));
    checkCase(*wall.passes.at(0).program, "defaults=true, ExpectedValue=(1, 0.5, 0, 1)");
    std::string mixins;
    for (const Composition::Mixin& mixin : wall.passes[0].composition.mixins) mixins += mixin.text() + " ";
    CHECK(mixins ==
          "__Pass Paint@Wall Place@Wall.vertex<POSITION, SV_Position> Paint@Wall.fragment<Albedo.3> "
          "Write@Wall.fragment<Albedo.3, SV_Target0> ");

    addGraph(library);
    const Program awning = *generate("Awning").passes.at(0).program;
    checkCase(awning, "uniform.Stripes.Count=3, stream.TEXCOORD0=(0.25, 0), ExpectedValue=(1, 1, 1, 1)");
    checkCase(awning, "uniform.Stripes.Count=1, stream.TEXCOORD0=(0.25, 0), ExpectedValue=(0, 0, 0, 1)");

    install(library);
    checkCase(*generate("Wall").passes.at(0).program, "ExpectedValue=(1, 1, 1, 1)");
    library.setLinker("Flat", nullptr);
    CHECK(generate("Wall").passes.at(0).blocks == Strings{"Place", "Paint", "Write"});

    CHECK(generateTest("surface Test { use Pipeline; };").passes.size() == 2);
    const ShaderDescription single = generateTest(
        "surface Test { use Pipeline(DepthPass = false) { link Surface = Paint(Painted = Albedo) in Depth; } };");
    REQUIRE(single.passes.size() == 1);
    CHECK(single.passes[0].info->tags == std::vector<NamedText>{{"LightMode", "Forward"}});
    checkCase(*single.passes[0].program, "ExpectedValue=(0.5, 0.5, 0.5, 1)");

    library.setSource("Test.sdsl", "surface Test { use Pipeline(\nDepth = false); };");
    CHECK(library.load("Test").diagnostics.at(0).location.line == 2);
}

TEST_CASE_FIXTURE(Surfaces, "a whole shader is built without source") {
    library.setSource("Gain.sdsl", "shader Gain<int N> { float Amplify(float x) { return x * N; } };");
    library.setSource("Offset.hlsli", "static const float Offset = BIAS;");
    BlockBuilder builder("Mix");
    builder.require(Stage::Fragment)
        .inherit("Gain<3>")
        .define("BIAS", "0.5")
        .include("Offset.hlsli")
        .keyword({"LEVEL", {"1", "2"}})
        .property("float", "Time", {}, PropertyScope::Global, "[Display(\"Clock\")]")
        .field({"float", "Seed", "", "7", true, false})
        .output("float4", "Target", "SV_Target0")
        .body("Target = float4(Amplify(Seed), Offset, LEVEL, Time);");
    const std::shared_ptr<const Block> block = builder.build();
    builder.body("Target = 0;\nTarget = Wrong;");
    library.add(block);
    library.add(TemplateBuilder("Screen")
                    .state({.cull = CullMode::Off})
                    .point("Colour", {})
                    .pass("Only", {useBlock("Place")}, {customize("Colour")})
                    .build());
    library.add(SurfaceBuilder("Built").use("Screen").link("Colour", useBlock("Mix")).fallback("Pink").build());

    const ShaderDescription shader = generate("Built", {.macros = {{"LEVEL", "2"}}});
    checkCase(*shader.passes.at(0).program, "cbuffer.PerFrame=(Time=4), ExpectedValue=(21, 0.5, 2, 4)");
    CHECK(shader.passes[0].info->state.cull == CullMode::Off);
    CHECK(shader.properties.at(0).displayName == "Clock");
    CHECK(shader.fallback == "Pink");

    library.add(builder.build());
    const SourceLocation place = library.load("Built").diagnostics.at(0).location;
    CHECK(place.file == "Mix.body");
    CHECK(place.line == 2);
}

}  // namespace spvmix::test
