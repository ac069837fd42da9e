// Ranges, Error nodes, and the search for the node at a position.
#include "frontend/syntax/queries.h"
#include "tests/frontend/parse_helpers.h"

namespace recovery {
namespace {

using namespace spvmix;
using namespace spvmix::frontend;
using namespace spvmix::frontend::testing;

/// The tree of a function's body, which must have this many errors.
std::string body(const std::string& text, size_t errors = 1) {
    const auto result = parsed("void f() {" + text + "}");
    CHECK_MESSAGE(result->diagnostics.size() == errors, complaints(result->diagnostics));
    return ast::dump(ast::Function{*result->file.declarations.at(0)}.body()->children());
}

/// The names of a shader's members, with '?' before each that is an Error.
std::string memberNames(const std::string& text) {
    const auto result = parsed(text);
    CHECK_MESSAGE(result->diagnostics.size() == 1, complaints(result->diagnostics));
    CHECK(result->isCheckable);
    std::string names;
    for (const ast::Shader& shader : result->file.shaders) {
        names.append(shader.name()).append(":");
        for (const ast::Node* member : shader.members())
            names.append(member->is(ast::Kind::Error) ? "?" : "").append(member->text).append(" ");
    }
    return names;
}

/// The text of the innermost node at the '|' of a one-line source.
std::string textAt(std::string text) {
    const size_t cursor = text.find('|');
    text.erase(cursor, 1);
    const auto result = parsed(text);
    const ast::Node* node = ast::findNodeAt(result->file, {1, static_cast<uint32_t>(cursor + 1)});
    return node ? text.substr(node->range().column - 1, node->range().endColumn - node->range().column) : "none";
}

void checkNested(const ast::Node& node) {
    const SourceRange outer = node.range();
    for (const ast::Node* child : node.children()) {
        if (child == nullptr || child->range().line == 0) continue;
        const SourceRange inner = child->range();
        CHECK(std::pair(outer.line, outer.column) <= std::pair(inner.line, inner.column));
        CHECK(std::pair(inner.endLine, inner.endColumn) <= std::pair(outer.endLine, outer.endColumn));
        checkNested(*child);
    }
}

constexpr std::string_view kWhole = R"(#define TWICE(x) ((x) * 2)
shader S<int N> : Base<N + 1> {
    cbuffer PerView { stage float4 Tint[2] : packoffset(c0) = { 1, 2 }; }
    SamplerState s { Filter = Point; }
    struct P { float a; };
    [numthreads(1, 1, 1)] float f(inout Buffer<vector<float, 2>> b, int c) {
        [unroll] for (int i = 0; i < N; ++i) if (i) continue; else b[i].x = (float)TWICE(i) ? Other<N>.x : -1;
        switch (N) { case 1: do { } while (false); default: foreach (var e in all) e.g(); }
    }
};
effect E { using params K; if (K.a != null) mixin compose c += X<K.b>; }
surface U { use T(A = 1) { link P = B(x = y); } })";

}  // namespace

TEST_CASE("a node's range runs from its first token to its last") {
    CHECK(textAt("int x = (a |+ b) * c;") == "a + b");
    CHECK(textAt("int x = |(a + b) * c;") == "(a + b)");
    CHECK(textAt("int x = (a + b) |* c[1];") == "(a + b) * c[1]");
    CHECK(textAt("int x = a.b|(1, 2) + 3;") == "a.b(1, 2)");
    CHECK(textAt("int x = a.|b(1);") == "a.b");
    CHECK(textAt("int x = |(int)y++;") == "(int)y++");
    CHECK(textAt("Buffer|<float4> b;") == "Buffer<float4>");
    CHECK(textAt("[A] static int |x[2] = {1, 2}, y;") == "[A] static int x[2] = {1, 2}");
    CHECK(textAt("void f(in float |a : A, int b);") == "in float a : A");
    CHECK(textAt("void f() { |if (a) return; else { b; } }") == "if (a) return; else { b; }");
    CHECK(textAt("void f() { |do a; while (b); c; }") == "do a; while (b);");
    CHECK(textAt("shader S { [A] void |f() { } int y; };") == "[A] void f() { }");
    CHECK(textAt("int x; |shader S { } int y;") == "shader S { }");
    CHECK(textAt("int x; | int y;") == "none");

    const auto whole = parsed(std::string(kWhole));
    REQUIRE(complaints(whole->diagnostics) == "");
    CHECK(whole->file.shaders[0].node->range() == SourceRange{2, 1, 10, 2});
    checkNested(*whole->file.shaders[0].node);
}

TEST_CASE("an error stands for as little as it can") {
    CHECK(body("return a + ;") == "[(Return (+ a (Error)))]");
    CHECK(body("g(a b, c);") == "[(Expression (Call g (Error) c))]");
    CHECK(body("g(h(a;") == "[(Expression (Call g (Call h a (Error)) (Error)))]");
    CHECK(body("if (a b) c;") == "[(If (Error) (Expression c) _)]");
    CHECK(body("if (a { c; }") == "[(If a (Block (Expression c)) _)]");
    CHECK(body("for (int i = 0, i < 2; ++i) c;") == "[(For (Declaration (Error i) (Error i)) _ _ (Expression c))]");
    CHECK(body("a = 1\n int b;") == "[(Expression (Assign a 1)) (Declaration (Variable b [] int [] [] _))]");
    CHECK(body("int a = 1 2, b; c;") == "[(Declaration (Error a) (Error b)) (Expression c)]");
    CHECK(body("else a; b;") == "[(Error) (Expression b)]");
    CHECK(body("a = 09;") == "[(Expression (Assign a (Error)))]");
    CHECK(body("@;\n@;\nb;", 2) == "[(Error) (Error) (Expression b)]");
    CHECK(body("if (a +) { b = ; }", 2) == "[(If (+ a (Error)) (Block (Expression (Assign b (Error)))) _)]");
}

TEST_CASE("a broken declaration keeps its name and spares its neighbours") {
    CHECK(memberNames("shader S { int a = 1 2; int b; }") == "S:?a b ");
    CHECK(memberNames("shader S { int a\n stage int b; }") == "S:a b ");
    CHECK(memberNames("shader S { 12; int b; }") == "S:? b ");
    CHECK(memberNames("shader S { float a { return 1; } int b; }") == "S:?a b ");
    CHECK(memberNames("shader S { void a(int x float y) {} int b; }") == "S:a b ");
    CHECK(memberNames("shader S { [x y] void a() {} int b; }") == "S:a b ");
    CHECK(memberNames("shader S { void a() X {} int b; }") == "S:a b ");
    CHECK(memberNames("shader S { void a() { if (x) { y; }\n void b() {} } shader T { int c; }") == "S:a b T:c ");
    CHECK(memberNames("shader S { int a; shader T { int c; }") == "S:a T:c ");
    CHECK(memberNames("shader S { int a[] = {1, 2; int b; }") == "S:a b ");
    CHECK(memberNames("shader S : A B { int a; }") == "S:a ");
    CHECK(memberNames("sahder S { int a; }") == "S:a ");
    CHECK(memberNames("shader S { int a = " + repeated("(", 300) + "1" + repeated(")", 300) + "; int b; }") ==
          "S:a b ");
}

TEST_CASE("text that is being typed has a node at the cursor") {
    const auto result = parsed("shader S { void f() { g(streams.");
    CHECK(result->diagnostics.size() == 1);
    const ast::Node* node = ast::findNodeAt(result->file, {1, 33});
    REQUIRE(node != nullptr);
    CHECK(ast::dump(*node) == "(Error streams)");
}

TEST_CASE("every prefix of a file gives a tree and at most two errors") {
    for (size_t length = kWhole.find("Base<"); length < kWhole.size(); ++length) {
        const std::string text(kWhole.substr(0, length));
        CAPTURE(text);
        const auto result = parsed(text);
        CHECK_MESSAGE(result->diagnostics.size() <= 2, complaints(result->diagnostics));
        CHECK(result->file.shaders.size() + result->file.declarations.size() > 0);
        if (length > kWhole.find("cbuffer")) CHECK(result->file.findShader("S") != nullptr);
    }
}

TEST_CASE("a tree that would echo its errors is not checked") {
    for (const char* text :
         {"shader S { void f() { } } }", "#include \"Absent.h\"\nshader S { }", "#error\nshader S { 1 }"}) {
        const auto result = parsed(text);
        CHECK(result->diagnostics.size() == 1);
        CHECK_FALSE(result->isCheckable);
    }
}

}  // namespace recovery
