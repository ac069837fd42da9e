// The parser: the shape of its trees, its errors and its limits.
#include <cmath>
#include <random>
#include <thread>

#include "tests/frontend/parse_helpers.h"

using namespace spvmix;
using namespace spvmix::frontend;
using namespace spvmix::frontend::testing;

namespace {

std::string dumped(ast::Nodes nodes) {
    std::string text;
    for (const ast::Node* node : nodes) text.append(text.empty() ? "" : " ").append(ast::dump(*node));
    return text;
}

std::shared_ptr<const Parse> parsedValue(std::string_view text) {
    return parsed("int value = " + std::string(text) + ";");
}

const ast::Node& valueIn(const Parse& parse) {
    REQUIRE(complaints(parse.diagnostics) == "");
    return *ast::Variable{*parse.file.declarations.at(0)}.initialiser();
}

std::string expression(std::string_view text) {
    return ast::dump(valueIn(*parsedValue(text)));
}

std::string members(const std::string& text, const ParseOptions& options = {}) {
    auto result = parsed("shader S {" + text + "}", options);
    return result->diagnostics.empty() ? dumped(result->file.shaders[0].members()) : complaints(result->diagnostics);
}

std::string statements(const std::string& text) {
    auto result = parsed("void f() {" + text + "}");
    if (!result->diagnostics.empty()) return complaints(result->diagnostics);
    return dumped(ast::Function{*result->file.declarations[0]}.body()->children());
}

std::string effect(const std::string& text) {
    auto result = parsed("partial effect E {" + text + "};");
    return result->diagnostics.empty() ? dumped(result->file.effects[0]->children()) : complaints(result->diagnostics);
}

/// With `T` as the only type.
std::string settled(std::string_view text) {
    auto result = parsedValue(text);
    REQUIRE(valueIn(*result).has(ast::kMayHideCast));
    Arena arena;
    return ast::dump(ast::settleCasts(
        valueIn(*result), [](const ast::Node& name) { return name.text == "T"; }, arena));
}

ast::Node literal(std::string_view text) {
    return valueIn(*parsedValue(text));
}

uint32_t modifiers(const std::string& text) {
    auto result = parsed(text);
    REQUIRE(complaints(result->diagnostics) == "");
    return result->file.declarations.back()->modifiers;
}

constexpr std::string_view kSample = R"(
#define TWICE(x) ((x) * 2)
namespace A.B { [Summary("x")] shader S<int N> : Base<N + 1> {
    cbuffer PerView.Light { stage float4 Tint[2] : packoffset(c0) = { 1, 2 }; }
    SamplerState s { Filter = Point; }
    struct P { float a; }
    float f(inout Buffer<vector<float, 2>> b) {
        [unroll] for (int i = 0; i < N; ++i) if (i) continue; else b[i].x = (float)TWICE(i) ? Other<N>.x : -1;
        switch (N) { case 1: do { } while (false); default: foreach (var e in all) e.g(); }
    } }; }
effect E { using params K; if (K.a != null) mixin compose c += X<K.b>; mixin macro K.m; }
)";

}  // namespace

TEST_CASE("operators group as in C") {
    CHECK(expression("a - b - c * d / e") == "(- (- a b) (/ (* c d) e))");
    CHECK(expression("a || b && c | d ^ e & f == g < h << i + j % k") ==
          "(|| a (&& b (| c (^ d (& e (== f (< g (<< h (+ i (% j k))))))))))");
    CHECK(expression("a >> b >= c != d") == "(!= (>= (>> a b) c) d)");
    CHECK(expression("a = b <<= c + 1") == "(Assign a (Assign << b (+ c 1)))");
    CHECK(expression("a || b ? c, d : e ? f : g = h") ==
          "(Conditional (|| a b) (Comma c d) (Conditional e f (Assign g h)))");
    CHECK(expression("-!a.b[1](2)++") == "(- (! (post ++ (Call (Index (Member b a) 1) 2))))");
    CHECK(expression("1.xx + 2.5.rr") == "(+ (Member xx 1) (Member rr 2.5))");
}

TEST_CASE("casts are told from parentheses") {
    CHECK(expression("( int ) - 2 * 3") == "(* (Cast int [] (- 2)) 3)");
    CHECK(expression("(S)0") == "(Cast S [] 0)");
    CHECK(expression("(a)(b)") == "(Cast a [] (Paren b))");
    CHECK(expression("(const float[2][N])x.y") == "(Cast float [2 N] (Member y x))");
    CHECK(expression("(unsigned int)++i") == "(Cast uint [] (++ i))");
    CHECK(expression("(vector<int, 2>)-x") == "(Cast (Name vector int 2) [] (- x))");
    CHECK(expression("(a[1]) - (b)++ * (c)") == "(- (Paren (Index a 1)) (* (post ++ (Paren b)) (Paren c)))");
    CHECK(settled("(a) - b * c") == "(- (Paren a) (* b c))");
    CHECK(settled("(T) - b * c") == "(* (Cast T [] (- b)) c)");
    CHECK(settled("x * -(T) + (T) - b < c") == "(< (* x (- (Cast T [] (+ (Cast T [] (- b)))))) c)");
    CHECK(statements("if (a) (b)++; while (c) -d;") ==
          "(If a (Expression (post ++ (Paren b))) _) (While c (Expression (- d)))");
}

TEST_CASE("angle brackets are told from comparisons") {
    CHECK(expression("f(a < b, c > (d))") == "(Call f (< a b) (> c (Paren d)))");
    CHECK(expression("Other<N * 2, -1>.x < 3") == "(< (Member x (Name Other (* N 2) (- 1))) 3)");
    CHECK(expression("matrix<float, 2, 2>(v)") == "(Call (Name matrix float 2 2) v)");
    CHECK(expression("matrix < 1 && vector > 2") == "(&& (< matrix 1) (> vector 2))");
    CHECK(members("Buffer<vector<float, (8 >> 1)>> b;") ==
          "(Variable b [] (Name Buffer (Name vector float (Paren (>> 8 1)))) [] [] _)");
    CHECK(statements("bool2 v = { a < b, c > d };") ==
          "(Declaration (Variable v [] bool2 [] [] (Braces (< a b) (> c d))))");
}

TEST_CASE("literals") {
    CHECK(literal("0xFFu").integer == 255);
    CHECK(literal("0xFFu").suffix == ast::Suffix::Unsigned);
    CHECK(literal("017").integer == 15);
    CHECK(literal("18446744073709551615UL").integer == UINT64_MAX);
    CHECK(literal("'A'").integer == 65);
    CHECK(literal("1.5e2H").real == 150);
    CHECK(literal("1.5e2H").suffix == ast::Suffix::Half);
    CHECK(literal("2.L").suffix == ast::Suffix::Double);
    CHECK(literal("3f").real == 3);
    CHECK(literal("1e-999").real == 0);
    CHECK(std::isinf(literal("1.#INF").real));
    CHECK(expression(R"("a\"b" "\\c\d")") == R"((String a"b\c\d))");
    for (const char* text : {"09", "1x", "0x", "1.0u", "18446744073709551616", "'ab'"}) {
        CHECK(parsedValue(text)->diagnostics.at(0).code == "invalid-literal");
    }
}

TEST_CASE("contextual words stay usable as names") {
    for (std::string word :
         {"sample", "point",   "line",   "triangle", "linear",   "stream", "stage",  "compose",  "buffer",
          "input",  "Texture", "matrix", "vector",   "params",   "effect", "mixin",  "child",    "clone",
          "macro",  "remove",  "shader", "rgroup",   "override", "using",  "shared", "technique"}) {
        CAPTURE(word);
        std::vector<Macro> macros = {{"W", word}};
        CHECK(complaints("shader S { float W; float W(in float W, sample float2 b : W) { float W = (W) * W.W, c[W];"
                         "W = W < 1 ? W : W(W); W++; W[0] = (int)W; foreach (var W in W) return W; } }",
                         {macros}) == "");
    }
    CHECK(statements("point p; line = 1;") ==
          "(Declaration (Variable p [] point [] [] _)) (Expression (Assign line 1))");
    CHECK(modifiers("stage override clone inline float f();") == (ast::kStage | ast::kOverride | ast::kClone));
    CHECK(modifiers("static float const x = 1;") == (ast::kStatic | ast::kConst));
}

TEST_CASE("declarations") {
    CHECK(members("[Color][Link(\"K\"), A()] float3 a[2][] : X : register(c0, space1), b = 1;") ==
          "(Variable a [(Attribute Color) (Attribute Link (String K)) (Attribute A)] float3 [2 _] "
          "[(Semantic X) (Register c0 space1)] _) "
          "(Variable b [(Attribute Color) (Attribute Link (String K)) (Attribute A)] float3 [] [] 1)");
    CHECK(
        members("[[vk::push_constant]] cbuffer A.B : register(b0) { int i : packoffset(c1.y); } rgroup G {};") ==
        "(CBuffer A.B [(Attribute vk::push_constant)] [(Register b0)] [(Variable i [] int [] [(PackOffset c1.y)] _)]) "
        "(RGroup G [] [] [])");
    CHECK(members("float x < string ui = \"X\"; int n = 2; > = 1; int y;") ==
          "(Variable x [(Attribute ui (String X)) (Attribute n 2)] float [] [] 1) (Variable y [] int [] [] _)");
    CHECK(members("SamplerState s { AddressU = Wrap; } sampler t = sampler_state { Texture = <T>; };") ==
          "(Variable s [] SamplerState [] [] (StateBlock (StateField AddressU Wrap))) "
          "(Variable t [] sampler [] [] (StateBlock (StateField Texture T)))");
    CHECK(members("struct A { int f() { return 1; } } A a; struct B {} b;") ==
          "(Struct A [] [] [(Function f [] int [] [] (Block (Return 1)))]) (Variable a [] A [] [] _) "
          "(Struct B [] [] []) (Variable b [] B [] [] _)");
    CHECK(members("typedef unsigned int2 Pair[2]; compose Root r = stage;") ==
          "(Typedef Pair [] uint2 [2] [] _) (Variable r [] Root [] [] (StageAlias))");
    CHECK(members("abstract void f(void); float g(float, int n = 2) : SV_Depth {};") ==
          "(Function f [] void [] [] _) (Function g [] float [(Variable [] float [] [] _) (Variable n [] int [] [] 2)] "
          "[(Semantic SV_Depth)] (Block))");
    CHECK(members("int a[] = { {1, 2}, {}, };") == "(Variable a [] int [_] [] (Braces (Braces 1 2) (Braces)))");
    CHECK(parsed("RWTexture2D<unorm float4> t;")->file.declarations[0]->child(1)->child(0)->has(ast::kUnorm));
}

TEST_CASE("#pragma pack_matrix sets the order of the matrices below it") {
    CHECK(modifiers("#pragma pack_matrix(row_major)\nfloat3x4 m;") == ast::kRowMajor);
    CHECK(modifiers("#pragma pack_matrix(row_major)\ncolumn_major matrix m;") == ast::kColumnMajor);
    CHECK(modifiers("#pragma pack_matrix(row_major)\nfloat4 v;") == 0);
    CHECK(modifiers("#pragma pack_matrix(row_major)\n#pragma pack_matrix(column_major)\nfloat3x4 m;") == 0);
}

TEST_CASE("statements") {
    CHECK(statements("if (a) if (b) c; else ; ;") == "(If a (If b (Expression c) (Block)) _)");
    CHECK(statements("[loop][fastopt] for (T i = 0, j; ; i++, j--) break;") ==
          "(Attributed [(Attribute loop) (Attribute fastopt)] (For (Declaration (Variable i [] T [] [] 0) "
          "(Variable j [] T [] [] _)) _ (Comma (post ++ i) (post -- j)) (Break)))");
    CHECK(statements("switch (a) { case 1: case 2: T x; default: discard; }") ==
          "(Switch a (Case 1) (Case 2 (Declaration (Variable x [] T [] [] _))) (Case _ (Discard)))");
    CHECK(statements("do a; while (b); foreach (var e in c) return;") ==
          "(DoWhile b (Expression a)) (Foreach e var c (Return _))");
}

TEST_CASE("effects") {
    CHECK(effect("using params A.P; mixin X<P.n, 2>; mixin P.k; mixin (e); mixin child;") ==
          "(UsingParams P) (Mixin (Name X (Member n P) 2)) (Mixin (Member k P)) (Mixin (Paren e)) (Mixin child)");
    CHECK(effect("mixin compose s = X; mixin compose t += (x); mixin remove X; mixin clone;") ==
          "(MixinCompose s X) (MixinCompose + t (Paren x)) (MixinRemove X) (MixinClone _)");
    CHECK(effect("mixin macro M = 1 + 2; mixin macro P.k; mixin child X; mixin child C = X<1>;") ==
          "(MixinMacro M (+ 1 2)) (MixinMacro k (Member k P)) (MixinChild X X) (MixinChild C (Name X 1))");
    CHECK(effect("List<Source> l = new Make(1);") ==
          "(Declaration (Variable l [] (Name List Source) [] [] (Call Make 1)))");
}

TEST_CASE("a file's items") {
    auto result = parsed(
        "using A.B; namespace N; static const int k = 1; technique11 T { pass P { Set(1); } }"
        "internal class A<int N, MemberName M> : B<P.q, \"r\">, C {}; params P { int n = 2; }"
        "int f() { return N::k; } shader B {}");
    REQUIRE(complaints(result->diagnostics) == "");
    const ast::Shader& first = *result->file.findShader("A");
    CHECK(dumped(first.parameters()) == "(Variable N [] int [] [] _) (Variable M [] MemberName [] [] _)");
    CHECK(ast::dottedName(*first.bases()[0]->child(0)) == "P.q");
    CHECK(ast::dottedName(*first.bases()[0]->child(1)) == "r");
    CHECK(first.declarationsAbove == 1);
    CHECK(result->file.findShader("B")->declarationsAbove == 2);
    CHECK(ast::dump(*result->file.declarations[1]) == "(Function f [] int [] [] (Block (Return k)))");
    CHECK(result->file.params.size() == 1);
}

TEST_CASE("MemberName arguments replace tokens in one shader") {
    std::vector<Substitution> substitutions = {{"M", "View.Light"}};
    auto result = parsed(
        "shader A<MemberName M> { int M; } shader B<MemberName M> : A<M> { cbuffer M {} int x = v.M; }"
        "shader C { int M; }",
        {.substitutedShader = "B", .substitutions = substitutions});
    REQUIRE(complaints(result->diagnostics) == "");
    const ast::Shader& shader = result->file.shaders[1];
    CHECK(shader.parameters()[0]->text == "M");
    CHECK(dumped(shader.bases()) == "(Name A (Member Light View))");
    CHECK(dumped(shader.members()) ==
          "(CBuffer View.Light [] [] []) (Variable x [] int [] [] (Member Light (Member View v)))");
}

TEST_CASE("a shader's hash covers its own text and the declarations above it") {
    auto hash = [](const std::string& text) { return parsed(text)->file.findShader("A")->hash; };
    ir::Hash original = hash("int k;\nshader A { int a; }\nshader B {}");
    CHECK(hash("int k; // note\nshader A { int a; }\nshader B { int b; } int later;") == original);
    CHECK(hash("int k;\nshader A { int b; }\nshader B {}") != original);
    CHECK(hash("int k;\n\nshader A { int a; }\nshader B {}") != original);
    CHECK(hash("int j;\nshader A { int a; }\nshader B {}") != original);
}

TEST_CASE("syntax errors say what was expected, and where") {
    CHECK(statements("\nint a = b\nint c;") == "2:10 syntax: expected ';', found 'int'");
    CHECK(statements("\nreturn a }") ==
          "2:9 syntax: expected ';', found '}'\n2:11 syntax: expected a declaration, found '}'");
    CHECK(statements("\nf(a b);") == "2:5 syntax: expected ')', found 'b'");
    CHECK(statements("\na = 1 + ;") == "2:9 syntax: expected an expression, found ';'");
    CHECK(statements("\na = b ? c;") == "2:10 syntax: expected ':', found ';'");
    CHECK(statements("\nelse a;") == "2:1 syntax: expected a statement, found 'else'");
    CHECK(statements("\na = @;") == "2:5 syntax: expected an expression, found '@'");
    CHECK(members("\nfloat 2x;") == "2:7 syntax: expected a name, found '2x'");
    CHECK(members("\nint a[] = {1, , 2};") == "2:15 syntax: expected an expression, found ','");
    CHECK(complaints("shader S : A B {}") == "1:14 syntax: expected '{', found 'B'");
    CHECK(complaints("sahder S {}") ==
          "1:1 syntax: expected 'shader', 'effect', 'params' or 'struct' to start a block, found 'sahder'; did you "
          "mean 'shader'?");
    CHECK(complaints("shader S {\nvoid f() {}\n") == "2:12 syntax: expected '}', found the end of the text");
}

TEST_CASE("parsing goes on after an error, with one report for each") {
    auto result = parsed(
        "shader A {\n"
        "  void f() { for (int i = ; i < 2; i++) { a; } b = ; }\n"
        "  void g(int a,) { c; }\n"
        "  void h() { if (a +) { b; } else { c; } int d[] = { 1 2 }; }\n"
        "  int fine;\n"
        "}\n"
        "effect E { mixin ; }");
    std::vector<uint32_t> lines;
    for (const Diagnostic& diagnostic : result->diagnostics) lines.push_back(diagnostic.location.line);
    CHECK_MESSAGE((lines == std::vector<uint32_t>{2, 2, 3, 4, 4, 7}), complaints(result->diagnostics));
    CHECK(result->file.findShader("A"));
    CHECK(result->file.effects.size() == 1);
    CHECK(parsed("void f() {" + repeated("a = ;\n", 1000) + "}")->diagnostics.size() == 20);
}

TEST_CASE("nesting is bounded, above what people write") {
    auto inBody = [](const std::string& text) { return onlyCode("void f() {" + text + "}"); };
    CHECK(inBody(repeated("f(", 255) + repeated(")", 255) + ";") == "");
    CHECK(inBody(repeated("(", 256) + "1" + repeated(")", 256) + ";") == "nesting-limit");
    CHECK(inBody(repeated("if (a) {", 250) + repeated("}", 250)) == "");
    for (const char* link : {"1 + ", "- ", "(int)", "a = ", "a ? b : ", "a.", "if (a) b; else ", "while (a) "}) {
        CAPTURE(std::string(link));
        CHECK(inBody(repeated(link, 1000) + "x;") == "");
        CHECK(inBody(repeated(link, 5000) + "x;") == "nesting-limit");
    }
    CHECK(inBody(repeated("a ? ", 5000)) == "nesting-limit");
}

TEST_CASE("text that multiplies is bounded") {
    CHECK(onlyCode(repeated("[A]", 1000) + "int a" + repeated(", a", 1000) + ';') == "file-too-large");
    std::vector<Substitution> substitutions = {{"M", repeated(";", 2000)}};
    CHECK(onlyCode("shader S {" + repeated("M ", 2000) + '}',
                   {.substitutedShader = "S", .substitutions = substitutions}) == "file-too-large");
}

TEST_CASE("damaged text gives a tree or a located error") {
    REQUIRE(complaints(std::string(kSample)) == "");
    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < 2000; ++round) {
        std::string text(kSample);
        for (uint32_t edits = 1 + random() % 3; edits > 0; --edits) {
            size_t at = random() % text.size(), removed = random() % 8, from = random() % kSample.size();
            text.replace(at, removed, kSample.substr(from, random() % 8));
        }
        CAPTURE(text);
        auto result = parsed(text);
        refused += hasErrors(result->diagnostics) ? 1 : 0;
        // However damaged, the text gives a tree.
        if (text.find("effect E {") != std::string::npos && text.find("/*") == std::string::npos) {
            CHECK(result->file.shaders.size() + result->file.effects.size() + result->errorNodes.size() > 0);
        }
        for (const Diagnostic& diagnostic : result->diagnostics) {
            CHECK(diagnostic.location.line > 0);
            CHECK(diagnostic.message.find("something else") == std::string::npos);
        }
    }
    CHECK(refused > 1000);
}

TEST_CASE("threads parse at once") {
    auto tree = [] { return ast::dump(*parsed(std::string(kSample))->file.shaders[0].node); };
    std::vector<std::string> trees(4);
    std::vector<std::thread> threads;
    threads.reserve(trees.size());
    for (std::string& result : trees) threads.emplace_back([&result, &tree] { result = tree(); });
    for (std::thread& thread : threads) thread.join();
    for (const std::string& result : trees) CHECK(result == tree());
}
