// Types, layouts, semantics, literals, diagnostics, composition files and reflection as JSON.
#include <doctest/doctest.h>
#include <spvmix/composition.h>

#include <array>

#include "ir/composition/literal.h"
#include "support/suggest.h"

namespace spvmix::ir {
namespace {

const Type kFloat = Type::scalar(Scalar::Float);

Type floats(uint32_t count) {
    return Type::vector(Scalar::Float, count);
}

Type structOf(std::initializer_list<Type> types) {
    std::vector<Field> fields;
    for (const Type& type : types) fields.push_back({std::to_string(fields.size()), type});
    return Type::structure("S", std::move(fields));
}

/// `offset+size` of each field.
std::string placesIn(const Type& type, LayoutRules rules) {
    const Layout layout = layOut(type, rules);
    std::string text;
    for (const Field& field : layout.type.fields())
        text += std::to_string(field.offset) + '+' + std::to_string(field.size) + ' ';
    return text;
}

TEST_CASE("types that SPIR-V declares once share a hash, and stay different types") {
    const ResourceTraits plane{.shape = TextureShape::Plane};
    const Type narrow = Type::resource(plane, kFloat);
    const Type wide = Type::resource(plane, floats(4));
    const auto functionOf = [](const Type& type) {
        return Type::function({}, {Type::pointer(Storage::UniformConstant, type)});
    };
    CHECK(narrow != wide);
    CHECK(functionOf(narrow) != functionOf(wide));
    CHECK(functionOf(narrow).spirvHash() == functionOf(wide).spirvHash());
    CHECK(narrow.spirvHash() != Type::resource(plane, Type::scalar(Scalar::Int)).spirvHash());
    CHECK(Type::array(kFloat, 2).spirvHash() != Type::array(kFloat, 2, 16).spirvHash());
    CHECK(Type::array(Type::array(wide, 3), 2).text() == "Texture2D<float4>[2][3]");
    CHECK(Type::function({}, {Type::array(Type::streams(StreamsKind::Input), 3)}).dependsOnStage());
}

TEST_CASE("a constant's hash ignores how its zeros are stored") {
    using Lanes = std::vector<uint64_t>;
    CHECK(hashConstant(floats(2), {}) == hashConstant(floats(2), Lanes{0, 0}));
    CHECK(hashConstant(floats(2), Lanes{1, 0}) != hashConstant(floats(2), Lanes{0, 1}));
    CHECK(hashConstant(floats(2), {}) != hashConstant(floats(3), {}));
}

TEST_CASE("constant buffers pack as Direct3D does, but not into padding") {
    constexpr LayoutRules kRules = LayoutRules::ConstantBuffer;
    CHECK(placesIn(structOf({kFloat, floats(3), floats(3), floats(2)}), kRules) == "0+4 4+12 16+12 32+8 ");
    CHECK(placesIn(structOf({kFloat, Type::array(floats(2), 3), kFloat}), kRules) == "0+4 16+40 64+4 ");
    CHECK(placesIn(structOf({structOf({floats(2)}), kFloat}), kRules) == "0+8 16+4 ");
    CHECK(placesIn(structOf({Type::matrix(Scalar::Float, 2, 3), floats(2)}), kRules) == "0+40 40+8 ");
    CHECK(layOut(Type::matrix(Scalar::Float, 2, 3), kRules, true).size == 28);
    CHECK(layOut(Type::matrix(Scalar::Bool, 2, 3), kRules).type == Type::array(Type::vector(Scalar::UInt, 2), 3, 16));
}

TEST_CASE("storage buffers follow std430") {
    const Type element =
        structOf({kFloat, floats(3), kFloat, Type::array(kFloat, 3), Type::matrix(Scalar::Float, 2, 2)});
    CHECK(placesIn(element, LayoutRules::StorageBuffer) == "0+4 16+12 28+4 32+12 48+16 ");
    CHECK(Type::resource({.kind = ResourceKind::StorageBuffer}, floats(3)).stride() == 16);
}

TEST_CASE("only system values have several spellings") {
    const auto identity = [](const char* text) { return parseSemantic(text).identity; };
    CHECK(identity("SV_Target") == identity("sv_TARGET0"));
    CHECK(identity("SV_Target") != identity("SV_Target1"));
    CHECK(identity("VFACE") == identity("SV_IsFrontFace"));
    CHECK(identity("TEXCOORD") != identity("TEXCOORD0"));
    CHECK(identity("texcoord0") != identity("TEXCOORD0"));
    CHECK(parseSemantic("TEXCOORD12").index == 12);
    CHECK(parseSemantic("SV_Nothing").systemValue == SystemValue::Unknown);
}

TEST_CASE("generic arguments have one spelling") {
    const auto canonical = [](const std::string& text, const Type& type) {
        const GenericParameter parameter{.type = type};
        std::string once = canonicalArgument(text, parameter).value_or("refused");
        CHECK(canonicalArgument(once, parameter).value_or("refused") == once);
        return once;
    };
    const Type integer = Type::scalar(Scalar::Int);
    CHECK(canonical(" 2.0f ", kFloat) == "2");
    CHECK(canonical("7 / 2", kFloat) == "3");
    CHECK(canonical("7 / 2.", kFloat) == "3.5");
    CHECK(canonical("-0.0", kFloat) == "0");
    CHECK(canonical("1e20", kFloat) == "1e+20");
    CHECK(canonical("2 + 3 * (1 - 5)", integer) == "-10");
    CHECK(canonical("0xFFFFFFFF", integer) == "-1");
    CHECK(canonical("0b101u", integer) == "5");
    CHECK(canonical("-2147483648", integer) == "-2147483648");
    CHECK(canonical("-1", Type::scalar(Scalar::UInt)) == "4294967295");
    CHECK(canonical("True", Type::scalar(Scalar::Bool)) == "true");
    CHECK(canonical("float3(int2(1.9,2),.1)", floats(3)) == "float3(1, 2, 0.1)");
    CHECK(canonical("4", floats(2)) == "float2(4, 4)");
    for (const char* bad : {"", "x", "1 2", "1/0", "(1", "1q", "1e99", "float2(1, 2)", "float3(1, 2)"}) {
        CHECK(canonical(bad, floats(3)) == "refused");
    }
    CHECK(canonical(std::string(100000, '(') + "1", integer) == "refused");
    CHECK(canonicalArgument(" \"rgb\" ", {.kind = GenericKind::MemberName}) == "rgb");
}

TEST_CASE("a suggestion is close, and does not depend on the order") {
    constexpr std::array<std::string_view, 4> kNames{"Tint", "Hint", "Roughness", "uv"};
    CHECK(closestName("Rougnhess", kNames) == "Roughness");
    CHECK(closestName("UV", kNames) == "uv");
    CHECK(closestName("Mint", kNames) == "Hint");
    CHECK(closestName("Metal", kNames).empty());
}

TEST_CASE("the caret stands under its place after tabs and accents") {
    const Diagnostics diagnostics{
        {Severity::Error, "some-code", "wrong", {"A.sdsl", 3, 11, 3, "\t/* é */ abc;"}, {{"a fact"}}}};
    CHECK(toText(diagnostics) ==
          "A.sdsl:3:11: error: wrong [some-code]\n"
          "    /* é */ abc;\n"
          "            ^~~\n"
          "note: a fact\n");
    CHECK(toText(diagnostics, true).find("\x1b[1;31merror: ") != std::string::npos);
    CHECK(toJson(diagnostics).find("\"column\": 11") != std::string::npos);
}

TEST_CASE("a long line is cut around the caret") {
    const std::string line = std::string(5000, 'a') + "X" + std::string(5000, 'b');
    const std::string text = toText(Diagnostics{{Severity::Warning, "c", "m", {"f", 1, 5001, 1, line}}});
    CHECK(text == "f:1:5001: warning: m [c]\n..." + line.substr(4940, 160) + "...\n" + std::string(63, ' ') + "^\n");
}

TEST_CASE("a class splits at its outer commas") {
    const auto mixin = Composition::Mixin::parse(" Tint < float2(1, 2),\"a,b\" , X<1,2> >");
    CHECK(mixin.name == "Tint");
    CHECK(mixin.arguments == std::vector<std::string>{"float2(1, 2)", "\"a,b\"", "X<1,2>"});
    CHECK(Composition::Mixin::parse("Tint<(1>").name == "Tint<(1>");
}

TEST_CASE("a composition file keeps its order and its places") {
    const Result<Composition> read = parseComposition(
        "\xEF\xBB\xBF{ // A material.\r\n"
        "  \"macros\": {\"N\": 4, \"F\": 1.50, \"B\": true},\r\n"
        "  \"mixins\": [\"A\", /* \"no\" */ \"B<1,2>\"],\r\n"
        "  \"compose\": {\"z\": \"Z\", \"a\": [{\"mixins\": [\"X\", \"Y\"]}, \"W\"], \"none\": []} }",
        "m.json");
    REQUIRE(read);
    Composition expected{"A", "B<1, 2>"};
    expected.define("N", "4")
        .define("F", "1.50")
        .define("B")
        .compose("z", "Z")
        .append("a", {"X", "Y"})
        .append("a", "W");
    expected.slots.push_back({.name = "none", .isArray = true});
    CHECK(toJson(*read) == toJson(expected));
    CHECK(toJson(*parseComposition(toJson(expected))) == toJson(expected));

    const SourceLocation& place = *read->mixins[1].origin;
    CHECK(place.file == "m.json");
    CHECK(place.line == 3);
    CHECK(place.lineText.substr(place.column - 1, place.length) == "\"B<1,2>\"");
    CHECK(read->slots[1].origin->column == 25);
    CHECK(parseComposition(std::string("\xFF\xFE\"\0A\0\"\0", 8))->mixins[0].name == "A");
}

TEST_CASE("faults in a composition file are located") {
    const auto firstLine = [](const std::string& json) {
        const std::string text = toText(parseComposition(json, "m").diagnostics);
        return text.substr(0, text.find('\n'));
    };
    CHECK(firstLine("{\n \"mixin\": []}") ==
          "m:2:2: error: unknown key 'mixin'; did you mean 'mixins'? [invalid-composition]");
    CHECK(firstLine(R"({"mixins": ["A", 12]})") ==
          "m:1:18: error: expected a shader's name in quotes [invalid-composition]");
    CHECK(firstLine(R"({"compose": {"a": "A", "a": "B"}})") ==
          "m:1:24: error: 'a' is given twice [invalid-composition]");
    CHECK(
        firstLine(R"({"mixins": ["A" "B"]})").starts_with("m:1:17: error: this is not valid JSON: unexpected string"));
    CHECK(firstLine("").starts_with("m:1:1: error: this is not valid JSON"));

    const auto nested = [](size_t depth) {
        std::string json;
        for (size_t i = 0; i < depth; ++i) json += R"({"compose": {"a": [)";
        json += R"({"mixins": ["A"]})";
        for (size_t i = 0; i < depth; ++i) json += "]}}";
        return json;
    };
    CHECK(firstLine(nested(256)).empty());
    CHECK(firstLine(nested(257)).ends_with("[composition-too-deep]"));
    CHECK(firstLine(std::string(1000000, '[')).ends_with("[composition-too-deep]"));
}

TEST_CASE("reflection as JSON leaves out what says nothing") {
    const std::array defaults{double{0.1F}, 2.0};
    const std::array members{BufferMember{
        .key = "A.b", .name = "b", .offset = 4, .size = 8, .type = {.columns = 2}, .defaultValue = defaults}};
    const std::array buffers{
        ConstantBuffer{.name = "Globals", .size = 16, .stages = maskOf(Stage::TessEval), .members = members}};
    std::string json = toJson(Reflection{.constantBuffers = buffers});
    std::erase_if(json, [](char c) { return c == ' ' || c == '\n'; });
    CHECK(json == R"({"entryPoints":[],"vertexInputs":[],"colourTargets":[],"layout":"d3d",)"
                  R"("constantBuffers":[{"name":"Globals",)"
                  R"("set":0,"binding":0,"size":16,"stages":["tess_eval"],"members":[{"key":"A.b","name":"b",)"
                  R"("offset":4,"size":8,"type":"float2","default":[0.1,2]}]}],"resources":[],"shaders":[]})");
}

}  // namespace
}  // namespace spvmix::ir
