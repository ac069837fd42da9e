// Surfaces in packs.
#include <spvmix/render_state.h>
#include <spvmix/variant_build.h>

#include <nlohmann/json.hpp>

#include "tests/surface_tools/project.h"

namespace spvmix::test {
namespace {

struct BuiltProject : SurfaceProject {
    BuildResult build(const std::string& input = "shaders") {
        options.inputs = {at(input)};
        BuildResult result = buildVariants(options);
        requireNoErrors(result.diagnostics);
        return result;
    }

    BuildOptions options{.output = at("out.pack"), .target = {.validate = true}};
};

Program variantOf(const BuildResult& built, std::string_view shader, std::string_view key) {
    const std::optional<PackVariant> variant = built.pack->findByKey(shader, Stage::Fragment, key);
    REQUIRE_MESSAGE(variant, std::string(shader), " has no ", std::string(key));
    return valueOf(decodeProgram(variant->words(), variant->reflection));
}

}  // namespace

TEST_CASE_FIXTURE(BuiltProject, "a build has each pass of a surface with each value of its keywords") {
    saveSurface("use Simple as Second; fallback \"Plain\";");
    const BuildResult built = build();
    CHECK(built.variantCount == 6 * 4);
    CHECK(draw(variantOf(built, "Wall.Main", "BRIGHT=0 STEPS=2"))[0] == 0.125);
    CHECK(draw(variantOf(built, "Wall.Main", "BRIGHT=1 STEPS=1"))[0] == 0.5625);
    CHECK(draw(variantOf(built, "Wall.Negative", "BRIGHT=0 STEPS=1"))[0] == 0.9375);
    CHECK(draw(variantOf(built, "Wall.Second.Negative", "BRIGHT=0 STEPS=1"))[0] == 1);
    CHECK(built.pack->findByKey("Wall.Depth", Stage::Vertex, "BRIGHT=1 STEPS=2"));

    const Program negative = variantOf(built, "Wall.Negative", "BRIGHT=0 STEPS=1");
    CHECK(negative.reflection().pass->state.cull == CullMode::Off);
    CHECK(negative.reflection().pass->tags == std::vector<NamedText>{{"Queue", "Opaque"}});

    const auto description = nlohmann::json::parse(built.pack->description("Wall"));
    CHECK(description["fallback"] == "Plain");
    CHECK(description["passes"][4]["selector"] == "Second.Negative");
    CHECK(description["properties"][0]["displayName"] == "How red");
    CHECK(description["properties"][0]["default"][0] == 0.1);
    CHECK(description["keywords"].size() == 2);
    CHECK(built.pack->description("Wal").empty());
}

TEST_CASE_FIXTURE(BuiltProject, "a pack follows edits to a template's state and to a surface's description") {
    build();
    CHECK(build().compiledCount == 0);
    saveTemplate("Cull = Front;");
    CHECK(variantOf(build(), "Wall.Negative", "BRIGHT=0 STEPS=1").reflection().pass->state.cull == CullMode::Front);
    saveSurface("fallback \"Other\";");
    CHECK(has(build().pack->description("Wall"), "Other"));

    const std::string whole = readFile(at("out.pack"));
    options.output.clear();
    options.shardCount = 3;
    PackWriter merged;
    for (options.shardIndex = 0; options.shardIndex < 3; ++options.shardIndex) merged.merge(*build().pack);
    CHECK((valueOf(merged.finish()) == whole));
}

TEST_CASE_FIXTURE(BuiltProject, "a folder's build describes every variant's properties, and says what it leaves out") {
    save("Pond.sdsl", R"(block Rain { keyword WET;
        #if WET
        float Depth;
        #endif
        void Main() {} };
        surface Pond { use Simple { link Surface = Rain; } };
        surface Puddle { use Simple; };)");
    const BuildResult built = build();
    CHECK(has(built.pack->description("Pond"), "Rain.Depth"));
    REQUIRE(built.diagnostics.size() == 1);
    CHECK(built.diagnostics[0].code == "surface-not-built");
    CHECK(built.diagnostics[0].location.line == 7);
}

TEST_CASE_FIXTURE(BuiltProject, "a manifest names a surface, and narrows its keywords") {
    write("all.json", R"({"searchPaths": ["shaders"], "shaders": [
        {"effect": "Wall", "name": "wall", "variants": "STEPS={4}"}]})");
    const BuildResult built = build("all.json");
    CHECK(built.pack->findByKey("wall.Main", Stage::Fragment, "BRIGHT=1 STEPS=4"));
    CHECK(built.pack->findByKey("wall.Depth", Stage::Vertex, "BRIGHT=0 STEPS=4"));
    CHECK(!built.pack->findByKey("wall.Main", Stage::Fragment, "BRIGHT=1 STEPS=2"));
}

}  // namespace spvmix::test
