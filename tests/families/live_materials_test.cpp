#include <spvmix/live_materials.h>
#include <spvmix/parameter_scope.h>
#include <spvmix/preview.h>
#include <spvmix/shader_library.h>

#include "tests/runtime/host.h"

namespace spvmix::test {
namespace {

constexpr const char* kTerms = R"(
shader Term { float Value() { return 0; } };
shader Own : Term { float Amount = 1; override float Value() { return Amount; } };
shader Lamp : Term { cbuffer PerView { float Power = 2; }; override float Value() { return Power; } };
shader Mapped : Term { Texture2D Map; override float Value() { return Map.Load(int3(0, 0, 0)).r; } };
shader Coloured : Term { stream float Tone : COLOR0; override float Value() { return streams.Tone; } };
shader Five : Term { override float Value() { return 5; } };
shader Digits
{
    compose Term terms[];
    stream float4 Target : SV_Target0;
    void PSMain() { float sum = 0; foreach (var term in terms) sum = sum * 10 + term.Value(); streams.Target = sum; }
};
)";

/// The test decides when the background compiles.
struct LiveFamily {
    LiveFamily() {
        library.setSource("Terms.sdsl", kTerms);
        Composition family("Digits");
        for (const char* term : {"Coloured", "Own", "Own", "Lamp", "Lamp", "Mapped"})
            family.append("terms", oneOf({{term, Composition()}}));
        code = valueOf(materials.addFamily(family))->pipeline().handle();
    }

    static Composition digits(std::initializer_list<const char*> terms) {
        Composition root("Digits");
        for (const char* term : terms) root.append("terms", term);
        return root;
    }

    ShaderLibrary library;
    std::vector<std::function<void()>> jobs;
    LiveMaterials materials{
        device(),
        library,
        Host::state(),
        {.link = {.setPerGroup = true, .supplyVertexStage = true},
         .builder = {.runJob = [this](std::function<void()> job) { jobs.push_back(std::move(job)); }}}};
    VkPipeline code = VK_NULL_HANDLE;
    Host host;
};

TEST_CASE_FIXTURE(LiveFamily,
                  "a material draws at once with its family, and keeps its values when its own pipeline comes") {
    const auto program = valueOf(materials.add(digits({"Own", "Mapped"})));
    Parameters& parameters = program->parameters();
    CHECK(program->pipeline().handle() == code);
    const ParameterHandle amount = parameters.handle("Own.Amount.terms[0]");
    CHECK(parameters.set(amount, 3.0F).empty());
    CHECK(parameters.set("Mapped.Map.terms[1]", solid(all(4))).empty());
    // The family has this key for the material's first term.
    CHECK(messageOf(parameters.set("Own.Amount.terms[1]", 9.0F)) ==
          "the program has no parameter 'Own.Amount.terms[1]'");
    CHECK(materials.update().empty());
    CHECK(materials.pendingCount() == 1);
    CHECK(host.draw(*program) == all(34));

    CHECK(materials.wait().empty());
    CHECK(materials.pendingCount() == 0);
    CHECK(program->pipeline().handle() != code);
    CHECK(host.draw(*program) == all(34));
    CHECK(parameters.set(amount, 7.0F).empty());
    CHECK(host.draw(*program) == all(74));
    CHECK(valueOf(materials.add(digits({"Own", "Mapped"})))->pipeline().handle() == program->pipeline().handle());

    CHECK(materials.change(program, digits({"Own", "Own", "Lamp"})).empty());
    CHECK(program->pipeline().handle() == code);
    CHECK(host.draw(*program) == all(792));
}

TEST_CASE("a family of surfaces draws each as its own pass does") {
    ShaderLibrary library({.searchPaths = {SPVMIX_SOURCE_DIR "/samples/shaders"}});
    const std::vector surfaces{valueOf(library.load(SPVMIX_SOURCE_DIR "/samples/surfaces/Rust.sdsl")),
                               valueOf(library.load(SPVMIX_SOURCE_DIR "/samples/surfaces/Poster.sdsl"))};
    const Preview preview = valueOf(Preview::create(device()));
    LiveMaterials materials(device(), library, preview.pipelineState());
    VkPipeline code =
        valueOf(materials.addFamily(valueOf(makeFamily(library, surfaces)).composition()))->pipeline().handle();
    for (const Composition& surface : surfaces) {
        const auto program = valueOf(materials.add(surface));
        CHECK(program->pipeline().handle() == code);
        LiveProgram own(
            valueOf(Pipeline::create(device(), valueOf(ShaderMixer(library).link(surface)), preview.pipelineState())));
        const PreviewScene scene{.shape = PreviewShape::Cube, .width = 16, .height = 16};
        const Picture drawn = valueOf(preview.render(*program, scene)), wanted = valueOf(preview.render(own, scene));
        CHECK(std::ranges::equal(drawn.pixels, wanted.pixels, [](int a, int b) { return std::abs(a - b) <= 1; }));
    }
}

TEST_CASE("families.md draws a material at once") {
    const ShaderLibrary source({.searchPaths = {SPVMIX_SOURCE_DIR "/samples/shaders"}});
    const auto load = [](const char* path) { return valueOf(parseComposition(readFile(path))); };
    const Composition family = load(SPVMIX_SOURCE_DIR "/samples/families/painted.json");
    const Composition brickComposition = load(SPVMIX_SOURCE_DIR "/samples/materials/lambert.json");
    const Device& device = test::device();
    PipelineState state = Host::state();
    state.zeroMissingAttributes = true;
#include "families_guide.inc"
    CHECK(valueOf(example)->parameters().has("ToneMapped"));
    CHECK(brick.diagnostics.empty());
    CHECK(valueOf(brick)->pipeline().isReady());
}

TEST_CASE_FIXTURE(LiveFamily, "a scope gives a family its values by the material's own keys") {
    ParameterScope view(device(), "PerView");
    requireNoErrors(view.parameters().set("Lamp.Power.terms[0]", 6.0F));
    requireNoErrors(view.parameters().set("Lamp.Power.terms[1]", 8.0F));
    const auto drawWithScope = [&](LiveProgram& program) {
        return host.draw([](Frame& frame, VkCommandBuffer commands) { frame.begin(commands); },
                         [&](Frame& frame) {
                             frame.use(view);
                             requireNoErrors(program.bind(frame));
                         });
    };
    const auto first = valueOf(materials.add(digits({"Lamp"}))),
               second = valueOf(materials.add(digits({"Own", "Lamp"})));
    CHECK(drawWithScope(*first) == all(6));
    CHECK(drawWithScope(*second) == all(18));
}

TEST_CASE_FIXTURE(LiveFamily, "a material that no family covers waits for its own pipeline") {
    const auto program = valueOf(materials.add(digits({"Own"})));
    CHECK(messageOf(materials.change(program, digits({"Five"}))) == "the family lacks 'Five', which is in 'terms[0]'");
    CHECK(host.draw(*program) == all(1));
    const auto added = valueOf(materials.add(digits({"Five", "Five"})));
    CHECK(!added->pipeline().isReady());
    CHECK(materials.wait().empty());
    CHECK(host.draw(*program) == all(5));
    CHECK(host.draw(*added) == all(55));

    // The mesh has no colours, which only a material that reads them minds.
    CHECK(hasErrors(materials.change(program, digits({"Coloured"}))));
    CHECK(host.draw(*program) == all(5));
    CHECK(!materials.addFamily(digits({}).append("terms", oneOf({{"Own", "Five"}, "", "constant"}))));
}

}  // namespace
}  // namespace spvmix::test
