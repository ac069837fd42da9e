// What a linked block writes and nothing reads gets one warning, at the user's own line.
#include "tests/surfaces/fixture.h"

namespace spvmix::test {
namespace {

constexpr const char* kTwoPoints = R"(
block Shade { void Main(in float Rim, inout float3 Albedo) { Albedo *= Rim; } };
template Two {
    setting bool HasRim = false;
    customization Vertex(inout float4 Position : POSITION);
    customization Surface(in float4 Position, out float3 Albedo = 1, out float Alpha = 1);
    pass Forward { vertex { customize Vertex; Place; } fragment { customize Surface; if (HasRim) Shade; Write; } }
    pass Depth { vertex { customize Vertex; Place; } fragment { customize Surface; } }
};)";

struct Warned : Surfaces {
    /// Each warning as "line: message". The blocks start on line 1, and the links are on line 2.
    std::string warningsOf(const std::string& blocks, const std::string& links) {
        library.setSource("Two.sdsl", kTwoPoints);
        library.setSource("Test.sdsl", blocks + "\nsurface Test { use Two { " + links + " } };");
        const Result<Composition> loaded = library.load("Test");
        requireNoErrors(loaded.diagnostics);
        std::string text;
        for (const Diagnostic& warning : loaded.diagnostics) {
            CHECK(warning.code == "unread-output");
            text += std::to_string(warning.location.line) + ": " + warning.message;
        }
        return text;
    }
};

}  // namespace

TEST_CASE_FIXTURE(Warned, "an output that nothing reads is warned of, with its likely cause") {
    CHECK(warningsOf("block A { void Main(out float3 Albdeo) { Albdeo = 1; } };", "link Surface = A;") ==
          "1: nothing reads the output 'Albdeo' of block 'A'; did you mean 'Albedo'?");
    CHECK(warningsOf("", "link Surface = Paint(Painted = Albdo);") ==
          "2: nothing reads the output 'Albdo' for 'Painted' of block 'Paint'; did you mean 'Albedo'?");
    CHECK(
        warningsOf("block A { void Main(float3 Albedo) { Albedo.r = 0; } };", "link Surface = A;") ==
        "1: nothing reads what block 'A' assigns to its input 'Albedo'; did you mean to declare it 'out' or 'inout'?");
    CHECK(warningsOf("block A { void Main(out float3 Albedo) { Albedo = 0; } };", "link Vertex = A;") ==
          "1: nothing reads the output 'Albedo' of block 'A' at point 'Vertex'; did you mean to link it to 'Surface'?");
    CHECK(
        warningsOf("block A { void Main(inout float4 Position) { Position.y += 1; } };", "link Surface = A;") ==
        "1: nothing reads the output 'Position' of block 'A' at point 'Surface'; did you mean to link it to 'Vertex'?");
    CHECK(warningsOf("block A { void Main(out float3 Albedo) { Albedo = 0; } };",
                     "link Surface = A, Paint(Painted = Albedo);") ==
          "1: nothing reads the output 'Albedo' of block 'A', as block 'Paint' overwrites it");
}

TEST_CASE_FIXTURE(Warned, "an output that a point, a block, one pass or another setting reads is not warned of") {
    CHECK(warningsOf("block A { void Main(out float Alpha, out float Rim) { Alpha = Rim = 0; } };",
                     "link Surface = A;") == "");
    CHECK(warningsOf("block A { void Main(out float Wind) { Wind = 0; } }; "
                     "block B { void Main(float Wind, out float3 Albedo) { Wind *= 2; Albedo = Wind; } };",
                     "link Vertex = A; link Surface = B in Forward;") == "");
    CHECK(warningsOf("block A { void Main(inout float4 Position, out float3 Albedo) { Albedo = Position.x; } };",
                     "link Surface = A;") == "");
    CHECK(warningsOf("block A { void Main(float4 Position, out float Alpha) { Alpha = 0; "
                     "for (int i = 0; i < 3; i++) { Alpha += Position.x; Position *= 2; } } };",
                     "link Surface = A;") == "");
}

}  // namespace spvmix::test
