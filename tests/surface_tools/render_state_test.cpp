// Render state as text, and on its way through files. tests/cases/templates/PassState.sdsl checks what it draws.
#include <doctest/doctest.h>
#include <spvmix/live_program.h>
#include <spvmix/pack.h>
#include <spvmix/render_state.h>
#include <spvmix/shader_test.h>

#include "tests/support/support.h"

namespace spvmix::test {
namespace {

Composition passWith(const std::vector<NamedText>& entries) {
    PassInfo pass{"Wall", "Lit", "Forward", {{"Queue", "a \"b\""}}};
    for (const NamedText& entry : entries) REQUIRE(pass.state.set(entry.name, entry.value) == "");
    Composition composition("Test");
    composition.pass = std::make_shared<PassInfo>(pass);
    return composition;
}

constexpr std::string_view kWhite = "shader Test { stream float4 C : SV_Target0; void PSMain() { streams.C = 1; } };";

}  // namespace

TEST_CASE("render state survives a composition file and a stored reflection") {
    const std::vector<NamedText> entries{{"Blend", "SrcAlphaSaturate OneMinusDstColor, Zero One"},
                                         {"BlendOp", "RevSub, Min"},
                                         {"ColorMask", "GA"},
                                         {"Cull", "Front"},
                                         {"ZTest", "GEqual"},
                                         {"ZWrite", "Off"},
                                         {"Offset", "-1.5, 2"},
                                         {"StencilComp", "NotEqual"},
                                         {"StencilRef", "255"},
                                         {"StencilReadMask", "1"},
                                         {"StencilWriteMask", "0"},
                                         {"StencilPass", "DecrWrap"},
                                         {"StencilFail", "Invert"},
                                         {"StencilZFail", "Replace"}};
    const Composition composition = passWith(entries);
    CHECK(composition.pass->state.entries() == entries);
    const Program linked = link(kWhite, valueOf(parseComposition(toJson(composition))));
    const Program stored = valueOf(decodeProgram({}, encodeReflection(linked.reflection())));
    REQUIRE(stored.reflection().pass);
    CHECK(*stored.reflection().pass == *composition.pass);
}

TEST_CASE("a faulty entry of render state says what it takes, and changes nothing") {
    const std::array<std::array<std::string, 3>, 10> cases{{{"Cul", "Off", "did you mean 'Cull'"},
                                                            {"Cull", "Both", "Off, Front or Back"},
                                                            {"Cull", "", "Off, Front or Back"},
                                                            {"Cull", "Off Off", "Off, Front or Back"},
                                                            {"Blend", "One", "two factors"},
                                                            {"Blend", "One One One", "two factors"},
                                                            {"ColorMask", "RR", "RGBA"},
                                                            {"StencilRef", "256", "0 to 255"},
                                                            {"StencilRef", "-1", "0 to 255"},
                                                            {"Offset", "inf, 1", "two numbers"}}};
    for (const auto& [name, value, message] : cases) {
        RenderState state;
        const std::string fault = state.set(name, value);
        CHECK_MESSAGE(fault.find(message) != std::string::npos, fault);
        CHECK(state == RenderState());
    }
}

TEST_CASE("state that the targets cannot have is an error, unless the host sets the state aside") {
    const Program stencilled = link(kWhite, passWith({{"StencilRef", "1"}}));
    PipelineState state{.zeroMissingAttributes = true, .colourTargets = {{}}};
    const Result<Pipeline> refused = Pipeline::create(device(), stencilled, state);
    REQUIRE(!refused);
    CHECK(refused.diagnostics[0].code == "pipeline-mismatch");
    state.appliesPassState = false;
    CHECK(Pipeline::create(device(), stencilled, state));

    const Program blended = link("shader Test { stream int4 C : SV_Target0; void PSMain() { streams.C = 1; } };",
                                 passWith({{"Blend", "One One"}}));
    CHECK(runCase(device(), blended, "Case(ExpectedValue=1)").message.find("blended") != std::string::npos);
    checkNoMessages();
}

}  // namespace spvmix::test
