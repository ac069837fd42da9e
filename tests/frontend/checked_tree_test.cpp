// What the checked tree says about each expression, also in code that does not parse.
#include <doctest/doctest.h>

#include "frontend/pipeline/parse_file.h"
#include "frontend/sema/check/check.h"

namespace spvmix::frontend {
namespace {

class NoOtherShaders : public Resolver {
    bool exists(std::string_view) override { return false; }
    std::span<const ir::GenericParameter> parametersOf(std::string_view) override { return {}; }
    InterfacePtr find(std::string_view, std::span<const std::string>, Diagnostics&) override { return nullptr; }
};

/// The checked first shader of a source of one line.
class CheckedLine {
public:
    explicit CheckedLine(std::string text) : text_(std::move(text)) {
        const std::shared_ptr<const Parse> parsed = parse(*decodeSource("Line.sdsl", text_));
        REQUIRE(!parsed->file.shaders.empty());
        interface_ = declare({parsed, &parsed->file.shaders.front()}, resolver_).interface;
        REQUIRE(interface_);
        shader = sema::check(*interface_, resolver_);
    }

    uint32_t columnOf(std::string_view text) const {
        REQUIRE(text_.find(text) != std::string::npos);
        return static_cast<uint32_t>(text_.find(text)) + 1;
    }

    /// The expression at the first character of that text.
    const sema::Expression& at(std::string_view text) const {
        const sema::Expression* found = sema::expressionAt(shader->tree, {.line = 1, .column = columnOf(text)});
        REQUIRE(found != nullptr);
        return *found;
    }

private:
    std::string text_;
    NoOtherShaders resolver_;
    InterfacePtr interface_;

public:
    std::unique_ptr<sema::CheckedShader> shader;
};

TEST_CASE("checked tree: an expression has its type, value, declaration and range") {
    const CheckedLine line(
        "shader S { static const int Count = 3; struct P { half2 uv; }; float Twice(float x) { return x; } "
        "float F(P p) { float local = p.uv.y; return Twice(local) + (Count*2); } }");
    REQUIRE_FALSE(line.shader->hasErrors);

    CHECK(line.at("uv.y").type.text() == "float2");
    CHECK(line.at("uv.y").type.isLowPrecision());
    CHECK(line.at("uv.y").declaration.node->location.column == line.columnOf("uv; }"));
    CHECK(line.at("local)").declaration.node->location.column == line.columnOf("local ="));
    CHECK(line.at("Twice(local").declaration.node->location.column == line.columnOf("Twice(float"));
    CHECK(line.at("Count*").declaration.node->location.column == line.columnOf("Count ="));
    CHECK(line.at("Twice(local").constant == nullptr);

    const sema::Expression& product = line.at("*2");
    REQUIRE(product.constant != nullptr);
    CHECK(product.constant->text() == "6");
    CHECK(product.syntax->range().column == line.columnOf("Count*"));
    CHECK(product.syntax->range().endColumn == line.columnOf("); } }"));

    // The conversion of the product to `float` is a node of its own.
    const sema::Expression& converted = line.shader->tree[line.shader->tree.operand(line.at("+ ("), 1)];
    CHECK(converted.is(sema::ExprKind::Convert));
    CHECK(converted.type.text() == "float");
}

TEST_CASE("checked tree: half-typed code can be asked what is at a position") {
    const CheckedLine line(
        "shader S { float3 Normal; float F() { float a = Missing + ; Normal. } int G() { return 4; } }");
    CHECK(line.shader->hasErrors);
    CHECK(line.at("Missing").is(sema::Category::Error));
    CHECK(line.at("Normal. ").type.text() == "float3");
    CHECK(line.at("4;").constant->text() == "4");
}

}  // namespace
}  // namespace spvmix::frontend
