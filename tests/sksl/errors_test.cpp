// What SkSL refuses, the limits on work, and text that is no program at all.
#include <random>

#include "tests/sksl/programs.h"

namespace spvmix::test {
namespace {

constexpr std::string_view kMain = "half4 main(float2 p) { return half4(1); }";

/// The first error must be on that line, and have those words in its text.
void checkRefused(const std::string& source, uint32_t line, std::string_view words) {
    const Result<Program> result = tryLinkSksl(source);
    INFO(source.substr(0, 400), "\n", toText(result.diagnostics));
    REQUIRE(!result);
    if (line != 0) CHECK(result.diagnostics[0].location.line == line);
    std::string text = result.diagnostics[0].message;
    for (const Note& note : result.diagnostics[0].notes) text += note.message;
    CHECK(text.find(words) != std::string::npos);
}

using Mistakes = std::initializer_list<std::pair<std::string_view, std::string_view>>;

TEST_CASE("mistakes in SkSL statements") {
    for (const auto& [statement, words] : Mistakes{
             {"float f = i;", "expected 'float', but found 'int'"},
             {"int j = 1.0;", "expected 'int', but found 'float'"},
             {"half3 c = 1;", "expected 'half3', but found 'int'"},
             {"half3 c = h;", "expected 'half3', but found 'half4'"},
             {"if (i) {}", "expected 'bool', but found 'int'"},
             {"p * i;", "'*' cannot operate on 'float2' and 'int'"},
             {"h + p;", "'+' cannot operate on 'half4' and 'float2'"},
             {"p < p;", "'<' cannot operate"},
             {"p == 1;", "'==' cannot operate"},
             {"p.x % 2;", "use 'mod'"},
             {"mat3(1) * p;", "'float3x3' and 'float2'"},
             {"p.x *= p;", "expected 'float', but found 'float2'"},
             {"true + true;", "'+' cannot operate on 'bool'"},
             {"!i;", "'!' cannot operate on 'int'"},
             {"i / 0;", "division by zero"},
             {"i > 0 ? p : 1;", "'float2' and 'int'"},
             {"float3(h);", "use a swizzle"},
             {"float3(p);", "is made of 3 scalars, not 2"},
             {"float[2](1);", "takes 2 arguments, not 1"},
             {"float a[2] = {1, 2};", "use a constructor"},
             {"float a[2][2];", "an array of arrays"},
             {"float a[i];", "must be a constant integer"},
             {"float a[2000000000];", "at most 16000 numbers"},
             {"float a[513]; a[i];", "at most 512 elements, not 513"},
             {"struct S { int a[30]; } s[20]; s[i].a[i] = 1;", "at most 512 elements, not 600"},
             {"short2 s = p;", "expected 'short2', but found 'float2'"},
             {"mediump vec2 v = h;", "expected 'half2', but found 'half4'"},
             {"p[2];", "out of range for 'float2'"},
             {"p.xz;", "no swizzle of a 'float2'"},
             {"p.xg;", "no swizzle"},
             {"p.01;", "no swizzle"},
             {"p.xx = p;", "repeats a component"},
             {"u = 1;", "it is a uniform"},
             {"const int k = 1; k++;", "it is 'const'"},
             {"modf(u, u);", "it is a uniform"},
             {"int i;", "'i' is already declared"},
             {"image;", "call 'image.eval(p)'"},
             {"image.eval(h);", "expected 'float2'"},
             {"image.sample(p);", "no method 'sample'"},
             {"lerp(p, p, p);", "SkSL has 'mix'"},
             {"pow(p, 2);", "no overload of 'pow' takes the arguments (float2, int)"},
             {"sin(i);", "no overload of 'sin'"},
             {"uTime;", "declare 'uniform float uTime;'"},
             {"double d;", "no type named 'double'"},
             {"4294967296;", "too large"},
             {"(float)i;", "expected ';'"},
             {"discard;", "cannot 'discard'"},
             {"break;", "not inside a loop"},
             {"switch (i) { case 1: case 1: break; }", "already has a case 1"},
             {"return;", "must return a 'half4'"},
             {"while (i < 3) ++i;", "a 'while' loop has no known bound"},
             {"do {} while (false);", "loop has no known bound"},
             {"for (;;) {}", "loop has no known bound"},
             {"for (i = 0; i < 3; ++i) {}", "declaring one index"},
             {"for (int j = 0; j < i; ++j) {}", "its limit is not a constant"},
             {"for (float f = u; f < 1; ++f) {}", "its first value is not a constant"},
             {"for (int j = 0; j < 3; j += i) {}", "its step is not a constant"},
             {"for (int j = 1; j < 9; j *= 2) {}", "its step must be"},
             {"for (int j = 0; i < 3; ++j) {}", "must compare 'j'"},
             {"for (int j = 0; j < 3; ++j) j = 0;", "the index of a loop"},
             {"for (float f = 0; f < 3; ++f) modf(u, f);", "the index of a loop"},
             {"for (int j = 0; j < 3; --j) {}", "does not end"},
             {"for (int j = 0; j != 3; j += 2) {}", "does not end"},
             {"for (int j = 2147483640; j <= 2147483647; ++j) {}", "does not end"},
             {"for (uint j = 3; j >= 0; --j) {}", "does not end"},
             {"for (float f = 1e8; f < 1e8 + 64; ++f) {}", "does not end"},
             {"for (float f = 0; f < 1e-37; f += 1e-39) {}", "does not end"},
             {"for (int j = 0; j < 300; ++j) for (int k = 0; k < 300; ++k) ++i;", "65000 passes"},
         }) {
        checkRefused(
            fmt::format(
                "uniform float u; uniform shader image;\nhalf4 main(float2 p) {{ int i; half4 h;\n{}\nreturn h; }}",
                statement),
            3, words);
    }
}

TEST_CASE("mistakes in SkSL declarations") {
    for (const auto& [declaration, words] : Mistakes{
             {"#define A 1", "no preprocessor"},
             {"uniform bool b;", "cannot be a 'bool'"},
             {"uniform float f = 1;", "cannot have an initial value"},
             {"uniform float3 uSize;", "filled in as a 'float2'"},
             {"uniform shader s[2];", "array of shaders"},
             {"uniform colorFilter c;", "not supported"},
             {"shader s;", "only a global 'uniform'"},
             {"layout(color) uniform float2 c;", "3 or 4"},
             {"layout(binding = 1) uniform float c;", "the only layout"},
             {"in float2 v;", "cannot be 'in'"},
             {"const float c;", "needs a value"},
             {"float vec2;", "the name of a type"},
             {"float v : COLOR;", "no semantics"},
             {"struct S {};", "needs a field"},
             {"struct S { int a; float a; };", "already declared"},
             {"struct S { int a; }; float f(S s) { return s.b; }", "'S' has no field 'b'"},
             {"float[2] f() { return float[2](1, 2); }", "cannot return an array"},
             {"float f(float a = 1) { return a; }", "default value"},
             {"float f(bool b) { if (b) return 1; }", "without returning"},
             {"float f() { for (int i = 0; i < 0; ++i) return 1; }", "without returning"},
             {"void f() {} void f() {}", "already defined"},
             {"void f(); int f() { return 1; }", "another result"},
             {"void f(out half h) {} void g() { f(1); }", "not a variable"},
             {"void f(half h) {} void g() { f(true); }", "there is 'f(half)'"},
             {"void g() { f(); } void f() {}", "not declared above"},
             {"void f(); void g() { f(); }", "never defined"},
             {"void f() { f(); }", "recursion"},
             {"void f(); void g() { f(); } void f() { if (false) g(); }", "recursion"},
         }) {
        checkRefused(fmt::format("// A comment.\n{}\n{}", declaration, kMain), 2, words);
    }
    checkRefused("", 1, "has no 'half4 main(float2 frag)'");
    checkRefused("\nhalf3 main(float2 p) { return half3(1); }", 2, "'main' must be");
    checkRefused("\n\nhalf4 main() { return half4(1); }", 3, "'main' must be");
}

/// Each of `levels` functions does `body` with the one before as `g`.
std::string callTree(int levels, std::string_view body) {
    std::string source = "float f0(float x) { return sin(x); }\n";
    for (int i = 1; i <= levels; ++i) {
        source += fmt::format("float f{}(float x) {{ {} }}\n", i,
                              fmt::format(fmt::runtime(body), fmt::arg("g", fmt::format("f{}", i - 1))));
    }
    return source + fmt::format("half4 main(float2 p) {{ return half4(f{}(p.x)); }}", levels);
}

TEST_CASE("loops and calls are multiplied out") {
    checkRefused(callTree(60, "return {g}({g}(x));"), 0, "once its calls are inlined");
    checkRefused(callTree(5, "for (int i = 0; i < 10; ++i) x = {g}(x); return x;"), 6, "65000 passes");
    checkRefused(callTree(17, "for (int i = 0; i < 1; ++i) x = {g}(x); return x;"), 18, "16 loops inside");
    checkRefused(callTree(70, "return {g}(x);"), 0, "nest more than 64 deep");
    checkRefused(
        "half4 main(float2 p) { float a[9000], b[9000];\nfor (int i = 0; i < 9000; ++i) a = b;\nreturn half4(a[0]); }",
        2, "operations for one pixel");
    CHECK(tryLinkSksl(callTree(4, "for (int i = 0; i < 10; ++i) x = {g}(x); return x;")));
    CHECK(tryLinkSksl(callTree(60, "return {g}(x);")));
}

TEST_CASE("the limit on indexed elements spares uniforms and constant indices") {
    CHECK(tryLinkSksl(R"(uniform float table[600];
                         half4 main(float2 p) {
                             float large[600], small[512];
                             return half4(table[int(p.x)], large[599], small[int(p.y)], 1);
                         })"));
}

TEST_CASE("a program at the limit of passes runs them all") {
    checkResults(R"(uniform float one;
                    float4 main(float2 p) {
                        float sum = 0;
                        for (int i = 0; i < 250; ++i) for (int j = 0; j < 257; ++j) sum += one;
                        return float4(sum);
                    })",
                 {{64250, 64250, 64250, 64250}}, "uniform.one=1");
}

TEST_CASE("a damaged SkSL program gives an error or a valid module") {
    std::mt19937 random(8);
    size_t linked = 0;
    for (const char* name : {"Aggregates", "Calls", "Control", "Uniforms"}) {
        const std::string source = readFile(fmt::format("{}/tests/cases/sksl/{}.sksl", SPVMIX_SOURCE_DIR, name));
        std::vector<std::string> words(1);
        for (const char letter : source.substr(source.find("\n\n"))) {
            if (!words.back().empty() && (std::isalnum(letter) == 0 || std::isalnum(words.back().back()) == 0))
                words.emplace_back();
            words.back() += letter;
        }
        for (int round = 0; round < 150; ++round) {
            std::vector<std::string> damaged = words;
            const size_t at = random() % words.size();
            size_t from = random() % words.size();
            // A word for a word gets past the parser.
            while ((std::isalnum(words[from][0]) == 0) != (std::isalnum(words[at][0]) == 0))
                from = random() % words.size();
            damaged[at] = words[from];
            const std::string text = fmt::format("{}", fmt::join(damaged, ""));
            INFO(text);
            const Result<Program> result = tryLinkSksl(text);
            linked += result ? 1 : 0;
            if (!result) CHECK(result.diagnostics.at(0).location.line != 0);
        }
    }
    CHECK(linked > 0);
}

}  // namespace
}  // namespace spvmix::test
