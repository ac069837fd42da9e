// Semantics and attributes that are one slip from a known one get a warning, and users' own do not.
#include <utility>

#include "tests/frontend/parse_helpers.h"

namespace spvmix::frontend::testing {

TEST_CASE("a misspelt semantic is warned of, with the likely one") {
    const std::pair<std::string, std::string> slips[] = {
        {"TEXCORD0", "TEXCOORD0"},   {"TEXCOORDO", "TEXCOORD0"}, {"Postion", "POSITION"},
        {"NROMAL1", "NORMAL1"},      {"COLOUR", "COLOR"},        {"NORMALS", "NORMAL"},
        {"SVTarget1", "SV_Target1"}, {"S_Depth", "SV_Depth"},    {"VS_Target", "SV_Target"}};
    for (const auto& [given, likely] : slips) {
        std::string expected = "1:29 misspelt-semantic: '" + given;
        expected.append("' is no known semantic; did you mean '").append(likely).append("'?");
        CHECK(complaints("shader A { stream float a : " + given + "; };") == expected);
    }
    for (const std::string own : {"TEXCOORD7", "texcoord", "BINORMAL", "NORMALW", "WPOSITION", "COLOR_0", "POSITION_WS",
                                  "VS_POSITION", "SV_Target", "TINT", "CELL"}) {
        CHECK(complaints("shader A { stream float a : " + own + "; };") == "");
    }
    CHECK(complaints("shader A<Semantic Normals> { stream float a : Normals; };") == "");
}

TEST_CASE("a misspelt semantic is found wherever one can stand") {
    for (const char* source : {"struct V { float2 uv : TEXCORD0; };", "float4 f(float2 uv : TEXCORD0) { return 0; }",
                               "float4 f() : COLOUR { return 0; }", "shader A : B<My.Key, TEXCORD0> {};",
                               "block B { void Main(float2 UV : TEXCORD0) {} };",
                               "template T { customization P(in float2 UV : TEXCORD0); };"}) {
        CHECK_MESSAGE(onlyCode(source) == "misspelt-semantic", std::string(source));
    }
}

TEST_CASE("a misspelt attribute of a variable is warned of, once") {
    CHECK(complaints("shader A { [Colour] float3 a, b; };") ==
          "1:13 misspelt-attribute: 'Colour' is no known attribute; did you mean 'Color'?");
    for (const std::string slip : {"color", "Lnik(\"K\")", "Hiden", "Dispaly(\"A\")"}) {
        CHECK(onlyCode("shader A { cbuffer B { [" + slip + "] float3 a; } };") == "misspelt-attribute");
    }
    CHECK(complaints("shader A { [Color] [Range(0, 1)] [Cooler] float3 a; };") == "");
}

}  // namespace spvmix::frontend::testing
