// Each fault is reported once, at the user's own line, by loading and by checking.
#include "tests/surfaces/fixture.h"

namespace spvmix::test {
namespace {

struct Fault {
    const char* code;
    const char* mentions;
    const char* source;  // The error is on its second line.
};

constexpr Fault kFaults[] = {
    {"unprovided-input", "did you mean 'UV'",
     "block A { void Main(out float3 Albedo,\n float2 Uv) { Albedo = Uv.x; } };\n"
     "surface Test { use Flat { link Surface = A; } };"},
    {"unprovided-input", "'Wind'",
     "block A { void Main(out float Unwanted,\n float Wind) { Unwanted = Wind; } };\n"
     "surface Test { use Flat { link Surface = A; } };"},
    {"field-mismatch", "'float3' in block 'A', but 'float2' in point 'Surface'",
     "block A { void Main(out float3 Albedo,\n float3 UV) { Albedo = UV; } };\n"
     "surface Test { use Flat { link Surface = A; } };"},
    {"field-mismatch", "'Alpha'",
     "block A { void Main(\n out float2 Alpha) { Alpha = 1; } };\n surface Test { use Flat { link Surface = A; } };"},
    {"field-mismatch", "'POSITION'",
     "block A { void Main(out float3 Albedo,\n float3 P : POSITION) { Albedo = P; } };\n"
     "surface Test { use Flat { link Surface = A; } };"},
    {"unknown-point", "did you mean 'Surface'", "surface Test { use Flat {\n link Surfce = Paint; } };"},
    {"unknown-point", "'Nowhere'",
     "template T { pass P { fragment { Paint; if (false)\n customize Nowhere; } } };\n surface Test { use T; };"},
    {"unknown-pass", "'Shadow'", "surface Test { use Flat {\n link Surface = Paint in Depth, Shadow; } };"},
    {"unknown-setting", "did you mean 'AlphaClipping'", "surface Test { use Flat(\nAlphaCliping = true); };"},
    {"unknown-setting", "'Fog'", "template T { if (false &&\n Fog) pass P {} };\n surface Test { use T; };"},
    {"bad-setting", "'bool'", "surface Test { use Flat(\nAlphaClipping = maybe); };"},
    {"unknown-field", "'Paintd'", "surface Test { use Flat { link Surface = Paint(\nPaintd = Albedo); } };"},
    {"unknown-part", "block 'Pant'", "surface Test { use Flat { link Surface =\n Pant; } };"},
    {"unknown-part", "template 'Flot'", "surface Test {\n use Flot; };"},
    {"unknown-part", "surface 'Gone'", "surface Test { use Flat;\n fallback Gone; };"},
    {"ambiguous-part", "'A'",
     "namespace X { block A { void Main() {} }; } namespace Y { block A { void Main() {} }; }\n"
     "surface Test { use Flat { link Surface = A; } };"},
    {"block-stage", "vertex stage",
     "template T { pass P { vertex { Place;\n Cutout; } } };\n surface Test { use T; };"},
    {"block-stage", "vertex stage",
     "block A { void Main() { discard; } }; template T { pass P { vertex { Place;\n A; } } };\n surface Test { use T; "
     "};"},
    {"block-stage", "fragment stage", "surface Test { use Flat { link Surface =\n Place; } };"},
    {"block-conflict", "property 'Shared'",
     "block A { [Link(\"Shared\")] float X; void Main() {} };\n block B { [Link(\"Shared\")] int X; void Main() {} };\n"
     "surface Test { use Flat { link Surface = A in Forward; link Surface = B in Depth; } };"},
    {"block-conflict", "type 'S'",
     "block A { struct S { float x; }; void Main() {} };\n block B { struct S { int x; }; void Main() {} };\n"
     "surface Test { use Flat { link Surface = A, B; } };"},
    {"block-conflict", "keyword 'K'",
     "block A { keyword K; void Main() {} };\n block B { keyword K = 1, 2; void Main() {} };\n"
     "surface Test { use Flat { link Surface = A, B; } };"},
    {"block-conflict", "property 'K' differs between blocks 'B' and 'A'",
     "block A { float K; void Main() {} };\n block B { float3 K; void Main() {} };\n"
     "surface Test { use Flat { link Surface = A, B; } };"},
    {"field-mismatch", "'float2' in block 'A', but 'float3' in point 'Surface'",
     "block A { void Main(\n out float2 Albedo) { Albedo = 1; } };\n surface Test { use Flat { link Surface = A; } };"},
    {"undeclared-name", "'Nothing'",
     "block A { void Main(out float Alpha) {\n Alpha = Nothing; } };\n surface Test { use Flat { link Surface = A; } "
     "};"},
    {"invalid-block", "no method 'Main'", "\nblock A {};\n surface Test { use Flat; };"},
    {"invalid-field", "resource", "block A { void Main(\nTexture2D T) {} };\n surface Test { use Flat; };"},
    {"invalid-clause", "a pass holds", "template T { pass P {\n Place; } };\n surface Test { use T; };"},
    {"invalid-clause", "Sideways", "template T { state {\n Cull = Sideways; } };\n surface Test { use T; };"},
    {"invalid-clause", "used twice", "surface Test { use Flat;\n use Flat; };"},
    {"empty-pass", "SV_Position", "template T {\n pass P { vertex { Paint; } } };\n surface Test { use T; };"},
    {"empty-pass", "no pass", "\nsurface Test {};"},
    {"syntax", "expected", "surface Test { use Flat {\n link Surface Paint; } };"},
};

void checkReported(const Diagnostics& diagnostics, const Fault& fault) {
    INFO(toText(diagnostics));
    REQUIRE(diagnostics.size() == 1);
    CHECK(diagnostics[0].code == fault.code);
    CHECK(diagnostics[0].message.find(fault.mentions) != std::string::npos);
    CHECK(diagnostics[0].location.file == "Test.sdsl");
    CHECK(diagnostics[0].location.line == 2);
}

}  // namespace

TEST_CASE_FIXTURE(Surfaces, "faults are located") {
    for (const Fault& fault : kFaults) {
        INFO(std::string(fault.source));
        library.setSource("Test.sdsl", fault.source);
        const Result<Composition> loaded = library.load("Test.sdsl");
        CHECK(!loaded);
        checkReported(loaded.diagnostics, fault);
        checkReported(library.check("Test.sdsl"), fault);
    }
}

TEST_CASE_FIXTURE(Surfaces, "a pass must exist") {
    CHECK(library.check("Wall.sdsl").empty());
    CHECK(valueOf(library.load("Wall")).pass->name == "Forward");
    CHECK(valueOf(library.load("Wall", {.pass = "Flat.Depth"})).pass->name == "Depth");
    CHECK(library.load("Wall", {.pass = "epth"}).diagnostics.at(0).code == "unknown-pass");
    library.setSource("Plain.sdsl", "shader Plain {};");
    CHECK(library.load("Plain", {.pass = "Depth"}).diagnostics.at(0).code == "unknown-pass");
    CHECK(library.describe("Plain").diagnostics.at(0).code == "unknown-part");
}

TEST_CASE_FIXTURE(Surfaces, "a surface that lacks a word gives a result or an error of its own") {
    const std::string whole = referenceSource();
    for (size_t start = whole.find("template"); start < whole.size();) {
        const size_t end = std::min(whole.find_first_of(" \n(;", start + 1), whole.size());
        const std::string source = whole.substr(0, start) + whole.substr(end);
        const bool isBlank = whole.find_first_not_of(" \n", start) >= end;
        start = end;
        if (isBlank) continue;
        library.setSource("Wall.sdsl", source);
        const Result<ShaderDescription> result = generateShader(library, "Wall.sdsl");
        INFO(source, toText(result.diagnostics));
        CHECK(static_cast<bool>(result) != hasErrors(result.diagnostics));
        for (const Diagnostic& diagnostic : result.diagnostics) CHECK(diagnostic.location.file == "Wall.sdsl");
    }
}

}  // namespace spvmix::test
