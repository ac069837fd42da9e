// What a surface comes to, and what it costs to compile.
#include <spvmix/fragment_recorder.h>

#include <algorithm>

#include <spirv/unified1/spirv.hpp>

#include "tests/surfaces/fixture.h"

namespace spvmix::test {
namespace {

constexpr const char* kTextured = R"(
block Textured
{
    Texture2D Map;
    SamplerState Sampler;
    void Main(float2 UV, float3 Unread : NORMAL, out float3 Albedo, out float Alpha)
    {
        float4 texel = Map.Sample(Sampler, UV);
        Albedo = texel.rgb;
        Alpha = texel.a;
    }
};
block Peek { RWStructuredBuffer<float> Log; void Main(out float Seen) { Seen = Log[0]; } };
surface Test
{
    use Flat { link Surface = Textured, Peek; }
    use Flat(AlphaClipping = true) as Clipped { link Surface = Textured; }
};)";

bool haveSameWords(const Program& a, const Program& b) {
    return std::ranges::equal(a.words(), b.words());
}

}  // namespace

TEST_CASE_FIXTURE(Surfaces, "a pass has only what it needs") {
    const ShaderDescription shader = generateTest(kTextured);
    const ShaderDescription::Pass& opaque = *shader.findPass("Depth");
    CHECK(opaque.blocks == Strings{"Place"});
    CHECK(opaque.droppedBlocks == Strings{"Textured", "Peek"});
    CHECK(opaque.program->reflection().entryPoints.size() == 1);
    CHECK(opaque.program->reflection().resources.empty());
    CHECK(namesIn(opaque.program->reflection().vertexInputs, &Varying::semantic) == Strings{"POSITION0"});

    const Reflection& clipped = shader.findPass("Clipped.Depth")->program->reflection();
    CHECK(namesIn(clipped.resources, &Resource::key) == Strings{"Textured.Map", "Textured.Sampler"});
    CHECK(namesIn(clipped.vertexInputs, &Varying::semantic) == Strings{"POSITION0", "TEXCOORD0"});
}

TEST_CASE_FIXTURE(Surfaces, "the position is invariant in every pass") {
    const ShaderDescription shader = generateTest(kTextured);
    REQUIRE(shader.passes.size() > 1);
    for (const ShaderDescription::Pass& pass : shader.passes) {
        const std::span<const uint32_t> words = pass.program->words();
        size_t count = 0;
        for (size_t at = 5; at < words.size(); at += words[at] >> spv::WordCountShift)
            count += (words[at] & spv::OpCodeMask) == spv::OpDecorate && words[at + 2] == spv::DecorationInvariant;
        CHECK(count == 1);
    }
}

TEST_CASE_FIXTURE(Surfaces, "a material's buffers have one layout in all passes of all templates") {
    const ShaderDescription shader = generateTest(R"(
        shader Base { float Inherited; };
        block A { float3 First; cbuffer PerMaterial { float One; } void Main(out float3 Albedo) { Albedo = First + One; } };
        block B : Base
        {
            float2 Unused;
            [Global] float Time;
            cbuffer PerMaterial { float Two; }
            void Main(out float Alpha) { Alpha = Inherited + Time + Two; }
        };
        surface Test
        {
            use Flat { link Surface = A; }
            use Flat(AlphaClipping = true) as Clipped { link Surface = B, A; }
        };)");
    for (const char* pass : {"Flat.Forward", "Clipped.Forward", "Clipped.Depth"}) {
        Strings members;
        for (const ConstantBuffer& buffer : shader.findPass(pass)->program->reflection().constantBuffers) {
            for (const BufferMember& member : buffer.members) {
                if (buffer.name != "PerFrame")
                    members.push_back(std::string(member.key) + "@" + std::to_string(member.offset));
            }
        }
        std::ranges::sort(members);
        CHECK(members == Strings{"A.First@0", "A.One@0", "B.Two@4", "B.Unused@16", "Base.Inherited@12"});
    }
    CHECK(shader.findPass("Flat.Depth")->program->reflection().constantBuffers.empty());
}

TEST_CASE_FIXTURE(Surfaces, "properties, keywords, tags and state are merged") {
    library.setSource("Paints.sdsl", R"(
        namespace Studio.Paints;
        block Grime
        {
            keyword WET;
            keyword STEPS = 4, 8;
            [Range(0, 1)] float Amount = 0.5;
            [Hidden] float Seed;
            [Global] float Time;
            Texture2D Mask;
            void Main(inout float3 Albedo) { Albedo *= Amount; }
        };)");
    const ShaderDescription shader = generateTest(R"(
        template Glass
        {
            setting string Side = "Back";
            customization Surface(out float3 Albedo = 1);
            tags { Queue = "Late"; LightMode = "None"; }
            state { Cull = Off; ZWrite = Off; }
            pass Glow
            {
                tags { LightMode = "Glow"; }
                state { Cull = Side; Blend = One One, Zero One; Offset = -1, -1.5; }
                vertex { Place; }
                fragment { customize Surface; Write; }
            }
        };
        block Rain { keyword WET; void Main() {} };
        surface Test
        {
            use Flat { link Surface = Paint(Painted = Albedo), Grime, Rain; }
            use Glass(Side = Front) { link Surface = Paints.Grime; }
            fallback Wall;
        };)");
    CHECK(shader.fallback == "Wall");
    CHECK(namesIn(shader.properties, &Property::key) ==
          Strings{"Paint.Colour", "Grime.Amount", "Grime.Seed", "Grime.Time", "Grime.Mask"});
    CHECK(shader.properties[0].displayName == "Paint colour");
    CHECK(shader.properties[0].isColour);
    CHECK(shader.properties[0].defaultValue == std::vector<double>{1, 0.5, 0});
    CHECK(shader.properties[1].attributes.at(0).arguments == Strings{"0", "1"});
    CHECK(shader.properties[1].scope == PropertyScope::Material);
    CHECK(shader.properties[2].scope == PropertyScope::Hidden);
    CHECK(shader.properties[3].scope == PropertyScope::Global);
    CHECK(shader.properties[4].isResource);
    CHECK(namesIn(shader.keywords, &Keyword::name) == Strings{"WET", "STEPS"});
    CHECK(shader.keywords[1].values == Strings{"4", "8"});

    const PassInfo& glow = *shader.passes.at(2).program->reflection().pass;
    CHECK(glow.templateName == "Glass");
    CHECK(glow.tags == std::vector<NamedText>{{"Queue", "Late"}, {"LightMode", "Glow"}});
    CHECK(glow.state.cull == CullMode::Front);
    CHECK(glow.state.depthWrite == false);
    CHECK(glow.state.depthBias == RenderState::DepthBias{-1, -1.5});
    CHECK(library.blockNames() == Strings{"Cutout", "Paint", "Place", "Rain", "Studio.Paints.Grime", "Write"});
}

TEST_CASE_FIXTURE(Surfaces, "the properties are those of all variants") {
    for (const std::string more : {"", "keyword A = 1, 2, 3, 4; keyword B = 1, 2, 3, 4;"}) {
        library.setSource("Test.sdsl", "block Rain {" + more + R"(
            keyword WET;
            keyword LAYERS = 1, 2, 3;
            #if !WET
            float Dust;
            #elif LAYERS == 3
            Texture2D Puddles;
            #endif
            #if LAYERS == 2
            float Blend;
            #endif
            void Main() {}
        };
        surface Test { use Flat { link Surface = Rain; } };)");
        for (const LoadOptions& options : {LoadOptions{}, LoadOptions{.macros = {{"WET", "1"}}}}) {
            Strings keys = namesIn(generate("Test", options).properties, &Property::key);
            std::ranges::sort(keys);
            CHECK(keys == Strings{"Rain.Blend", "Rain.Dust", "Rain.Puddles"});
        }
    }
}

TEST_CASE_FIXTURE(Surfaces, "a block is dropped only if a later one is sure to replace its output") {
    const auto keepsPaint = [&](const std::string& body) {
        const ShaderDescription shader =
            generateTest("block Over { float K; void Main(out float3 Albedo) {" + body +
                         "} }; surface Test { use Flat { link Surface = Paint(Painted = Albedo), Over; } };");
        return shader.passes[0].droppedBlocks.empty();
    };
    CHECK(!keepsPaint("Albedo = K; if (K > 1) return; Albedo *= 2;"));
    CHECK(!keepsPaint("Albedo.rg = 1; [branch] if (K > 0) Albedo.z = 1; else { Albedo = 2; }"));
    CHECK(keepsPaint("if (K > 0) Albedo = 1;"));
    CHECK(keepsPaint("if (K > 0) return; Albedo = 1;"));
    CHECK(keepsPaint("for (int i = 0; i < K; ++i) Albedo = 1;"));
    CHECK(keepsPaint("Albedo.xy = 1;"));
    CHECK(keepsPaint("{ float3 Albedo; Albedo = 1; }"));
}

TEST_CASE_FIXTURE(Surfaces, "tools can list points and fields") {
    const TemplateDescription flat = valueOf(library.describeTemplate("Flat", {{"AlphaClipping", "true"}}));
    CHECK(namesIn(flat.settings, &TemplateSetting::name) == Strings{"AlphaClipping"});
    CHECK(flat.configured->points.at(0).fields.at(1).defaultValue == "float3(1, 1, 1)");
    REQUIRE(namesIn(flat.sites, &TemplateDescription::Site::pass) == Strings{"Forward", "Depth"});
    CHECK(namesIn(flat.sites[0].available, &BlockField::name) == Strings{"Clip", "UV"});
    CHECK(namesIn(flat.sites[0].wanted, &BlockField::name) == Strings{"Albedo", "Alpha"});
    CHECK(namesIn(flat.sites[1].wanted, &BlockField::name) == Strings{"Alpha"});
    CHECK(valueOf(library.describeTemplate("Flat")).sites.at(1).wanted.empty());

    library.setSource("Relay.sdsl", R"(template Relay
    {
        customization Early(out float3 Albedo = 1, out float Spare = 0);
        customization Late(inout float3 Albedo);
        pass Only { fragment { customize Early; customize Late; Write; } }
    };)");
    CHECK(namesIn(valueOf(library.describeTemplate("Relay")).sites.at(0).wanted, &BlockField::name) ==
          Strings{"Albedo"});

    const BlockDescription cutout = valueOf(library.describeBlock("Cutout"));
    CHECK(cutout.stages == maskOf(Stage::Fragment));
    CHECK(cutout.isAlwaysKept);
    CHECK(cutout.fields.at(0).type == "float");
}

TEST_CASE_FIXTURE(Surfaces, "blocks are compiled once, and again only when edited") {
    const auto paint = [&](const std::string& value) {
        library.setSource("Dim.sdsl", "block Dim { void Main(inout float3 Colour) { Colour *= " + value + "; } };");
    };
    paint("0.5");
    generateTest("surface Test { use Flat { link Surface = Paint(Painted = Albedo), Dim(Colour = Albedo); } };");
    const size_t compiles = library.statistics().compiles;

    const auto forward = [&] {
        return *generateTest(R"(surface Test { use Flat {
            link Surface = Paint(Painted = Wet), Dim(Colour = Wet), Paint(Painted = Albedo), Dim(Colour = Albedo), Dim(Colour = Albedo);
        } };)")
                    .passes[0]
                    .program;
    };
    checkCase(forward(), "defaults=true, ExpectedValue=(0.25, 0.125, 0, 1)");
    CHECK(library.statistics().compiles == compiles);

    paint("2");
    checkCase(forward(), "defaults=true, ExpectedValue=(4, 2, 0, 1)");
    CHECK(library.statistics().compiles == compiles + 2);  // The block, and its caller.
}

TEST_CASE("the cache, fragments and a composition file give the same module") {
    const TemporaryFolder folder;
    folder.write("sources/Wall.sdsl", referenceSource());
    folder.write("sources/deep/Two words.sdsl", "block Half { void Main(inout float3 Albedo) { Albedo /= 2; } };");
    folder.write("sources/Test.sdsl", "surface Test { use Flat(AlphaClipping = true) { link Surface = Half; } };");
    const LibraryOptions options{.searchPaths = {folder.path() + "/sources"}, .cacheFolder = folder.path() + "/cache"};
    ShaderLibrary library(options);
    Composition pass = valueOf(library.load("Test"));
    const FragmentRecorder recorder(library);
    const Program program = valueOf(ShaderMixer(recorder).link(pass));
    checkCase(program, "ExpectedValue=(0.5, 0.5, 0.5, 1)");

    ShaderLibrary cached(options);
    const Composition again = valueOf(cached.load("Test"));
    CHECK(haveSameWords(valueOf(ShaderMixer(cached).link(again)), program));
    CHECK(cached.statistics().compiles == 0);

    for (const FragmentFile& file : recorder.files()) {
        folder.write("fragments/" + file.name,
                     {reinterpret_cast<const char*>(file.words.data()), file.words.size() * 4});
    }
    const auto fragments = valueOf(loadFragments(folder.path() + "/fragments"));
    CHECK(haveSameWords(valueOf(ShaderMixer(*fragments).link(pass)), program));

    pass = valueOf(library.load(folder.write("pass.json", toJson(pass))));
    CHECK(haveSameWords(valueOf(ShaderMixer(library).link(pass)), program));
}

}  // namespace spvmix::test
