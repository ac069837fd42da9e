// Decoding and preprocessing.
#include <map>

#include "frontend/preprocess/preprocessor.h"
#include "tests/frontend/parse_helpers.h"

using namespace spvmix;
using namespace spvmix::frontend;
using namespace spvmix::frontend::testing;

namespace {

std::string decoded(std::string_view bytes) {
    Result<SourcePtr> source = decodeSource("Test.sdsl", bytes);
    return source ? (*source)->text : source.diagnostics[0].code;
}

std::string utf16(std::u16string_view text, bool isBigEndian) {
    std::string bytes;
    for (char16_t unit : text) {
        bytes += char(isBigEndian ? unit >> 8 : unit & 0xFF);
        bytes += char(isBigEndian ? unit & 0xFF : unit >> 8);
    }
    return bytes;
}

/// The tokens with a space between each two, or the diagnostics if there are any.
std::string expanded(std::string text, const ParseOptions& options = {}, bool showsPlaces = false) {
    std::vector<SourcePtr> sources = {sourceOf(std::move(text), "shaders/Test.sdsl")};
    Diagnostics diagnostics;
    Reporter reporter(sources, diagnostics);
    Arena arena;
    MacroTable macros(options.macros, arena, reporter);
    Tokens tokens;
    try {
        preprocess(sources, macros, options.resolveInclude, arena, reporter, tokens);
    } catch (const ParseAborted&) {
        CHECK(reporter.hasErrors());
    }
    std::string result;
    for (const Token& token : tokens) {
        result.append(result.empty() ? "" : " ").append(token.text);
        if (showsPlaces)
            result += '@' + std::to_string(token.location.line) + ':' + std::to_string(token.location.column);
    }
    return diagnostics.empty() ? result : complaints(diagnostics);
}

bool holds(const std::string& condition) {
    std::string result = expanded("#define TWO 2\n#define EMPTY\n#if " + condition + "\nyes\n#else\nno\n#endif");
    REQUIRE_MESSAGE((result == "yes" || result == "no"), result);
    return result == "yes";
}

ParseOptions withFiles(const std::map<std::string, std::string>& files) {
    return {.resolveInclude = [files](std::string_view name, const SourceFile&) -> Result<SourcePtr> {
        auto found = files.find(std::string(name));
        return found == files.end() ? Result<SourcePtr>() : decodeSource(found->first, found->second);
    }};
}

}  // namespace

TEST_CASE("every encoding gives the same text") {
    const std::string text = "a // \xC3\xA9\xE2\x82\xAC\nb\n";
    CHECK(decoded(text) == text);
    CHECK(decoded("\xEF\xBB\xBF" + text) == text);
    CHECK(decoded("a // \xE9\x80\r\nb\r") == text);
    for (bool isBigEndian : {false, true}) {
        CHECK(decoded(utf16(u"\uFEFFa // \u00E9\u20AC\r\nb\n", isBigEndian)) == text);
        CHECK(decoded(utf16(u"a // \u00E9\u20AC\nb\n", isBigEndian)) == text);
        CHECK(decoded(utf16(u"\uFEFF\U0001F600", isBigEndian)) == "\xF0\x9F\x98\x80");
    }
    CHECK(decoded("").empty());
    CHECK(decoded("a\n\x1A") == "a\n");
}

TEST_CASE("half of a double-byte character is no backslash") {
    const auto tokensOf = [](const std::string& bytes) { return expanded(decoded(bytes)); };
    const std::string changeable = "\x95\xCF\x8D\x58\x89\xC2\x94\x5C";  // Four kanji in Shift-JIS.
    CHECK(tokensOf("a // " + changeable + "\r\nb") == "a b");
    CHECK(tokensOf("#define M a // " + changeable + " \nb M") == "b a");
    CHECK(tokensOf("\"" + changeable + "\" b").ends_with("\" b"));
    CHECK(tokensOf("a // \xD5\xE2\xCA\xC7\x95\x5C\nb") == "a b");  // GBK
    // A backslash after a whole character, or in a Western file, still joins lines.
    CHECK(tokensOf("a // " + changeable + "\\\nb") == "a");
    CHECK(tokensOf("a // \x95\xCF\x82\xA0\\\nb") == "a");
    CHECK(tokensOf("a // caf\xE9 \\\nb") == "a");
    // With nothing to tell the encoding by, a guess could lose a line.
    CHECK(decoded("a // \x94\x5C\nb") == "ambiguous-encoding");
    CHECK(decoded("a // \xA6\xA8\xA5\x5C\nb") == "ambiguous-encoding");  // Big5, or katakana and a backslash.
    CHECK(tokensOf("a // \x94\x5C\n// c\nb") == "a b");
}

TEST_CASE("binary data and huge files are refused") {
    CHECK(decoded(repeated(std::string("\0\1\2\3", 4), 100)) == "not-text");
    CHECK(decoded(std::string("\x03\x02\x23\x07\0\0\1\0", 8)) == "not-text");
    CHECK(decoded(std::string(100, '\0')) == "not-text");
    CHECK(decoded("\xFF\xFEodd") == "not-text");
    CHECK(decoded(std::string(kMaxFileBytes + 1, ' ')) == "file-too-large");
}

TEST_CASE("the lexer reads HLSL's tokens") {
    CHECK(expanded("1.0h 1.xx 0.5.rr 1e-3f 1.e2 .5 0xE+1 1.#INF") ==
          "1.0h 1 . xx 0.5 . rr 1e-3f 1.e2 .5 0xE + 1 1.#INF");
    CHECK(expanded("a+++b<<=c>>d") == "a ++ + b <<= c >> d");
    CHECK(expanded("a/* x\n*/b // c \\\n still c\nd \"//\\\"\"") == "a b d \"//\\\"\"");
    CHECK(expanded("flo\\\nat +\\\n= \"a\\\nb\" x", {}, true) == "float@1:1 +=@2:4 \"ab\"@3:3 x@4:4");
    CHECK(expanded("a\xC2\xA0"
                   "b") == "a b");
    CHECK(expanded("a\n /* b") == "2:2 unterminated: the comment has no '*/'");
}

TEST_CASE("macros expand by C's rules") {
    CHECK(expanded("#define A B + 1\n#define B A\nA B") == "A + 1 B + 1");
    CHECK(expanded("#define F(x) [x]\nF F(F(1)) F\n((a, b)) F()") == "F [ [ 1 ] ] [ ( a , b ) ] [ ]");
    CHECK(expanded("#define F (x) x\nF") == "( x ) x");
    CHECK(expanded("#define G F\n#define F(x) x x\nG(2)") == "2 2");
    CHECK(expanded("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)") == "2 * 9 * g");
    CHECK(expanded("#define ID(x) x\n#define A ID(A) 1\nA") == "A 1");
    CHECK(expanded("#define A 1\nA\n#undef A\nA\n#define A 2\nA") == "1 A 2");
    CHECK(expanded("#define F(x) x\nF(\n#if 0\na\n#else\nb\n#endif\n)") == "b");
    CHECK(expanded("#define NONE() 0\nNONE()") == "0");
}

TEST_CASE("# and ## see their arguments unexpanded") {
    const std::string macros =
        "#define N 4\n#define S(x) #x\n#define X(x) S(x)\n#define C(a, b) a##b\n"
        "#define D(a, b) C(a, b)\n#define T(a, b, c) a ## b ## c\n";
    CHECK(expanded(macros + "S(N) X(N) S( a  +b \"q\" )") == R"("N" "4" "a +b \"q\"")");
    CHECK(expanded(macros + "C(float, N) D(float, N) C(1.0, h) C(+, =) C(v., x)") == "floatN float4 1.0h += v . x");
    CHECK(expanded(macros + "T(1,2,3) T(,4,5) T(6,,7) T(8,9,) T(,,N) T(,,) z T(,,y)") == "123 45 67 89 4 z y");
}

TEST_CASE("variadic macros") {
    CHECK(expanded("#define F(a, ...) a(__VA_ARGS__)\nF(f, 1, 2) F(g)") == "f ( 1 , 2 ) g ( )");
    CHECK(expanded("#define F(a, rest...) f(a, ## rest)\nF(1) F(1, 2, 3)") == "f ( 1 ) f ( 1 , 2 , 3 )");
}

TEST_CASE("a macro's tokens stand at its use, and its arguments where they were written") {
    CHECK(expanded("#define M(x) (x)\n\ta M(\n  b) c", {}, true) == "a@2:2 (@2:4 b@3:3 )@2:4 c@3:6");
}

TEST_CASE("conditions are C's integer expressions") {
    for (const char* condition :
         {"1 + TWO * 3 == 7", "defined TWO && defined(EMPTY) && !defined(THREE)", "-1 < 0", "-1 > 0u", "-7 / 2 == -3",
          "-7 % 2 == -1", "-8 >> 1 == -4", "0x10 == 020", "1 || 1 / 0", "0 ? 1 / 0 : 2", "true", "True", "~0 == -1",
          "(1 | 2 ^ 3 & 6) == 1", "'a' == 97", "10 - 3 - 2 == 5", "(-9223372036854775807 - 1) / -1 != 0"}) {
        CHECK_MESSAGE(holds(condition), std::string(condition));
    }
    for (const char* condition : {"UNKNOWN", "False", "0 && 1 % 0", "TWO > 2", "1 ? 0 : 1"}) {
        CHECK_MESSAGE(!holds(condition), std::string(condition));
    }
}

TEST_CASE("inactive branches may hold anything") {
    CHECK(expanded("#if 0\nit's @ \"\n#version 450\n#if (\n#error no\n#else\na\n#endif\n  # elif 1\nb\n#elif 1/0\nc\n"
                   "#else\nd\n#endif junk") == "b");
    CHECK(expanded("#ifdef A\n/*\n#else\n*/\n#endif\n#ifndef A\nx\n#endif\n#\n#pragma warning(disable: 1)") == "x");
}

TEST_CASE("faulty directives are reported at their line") {
    CHECK(expanded("\n#error Too many samples") == "2:2 error-directive: #error Too many samples");
    CHECK(expanded("#if 1\n#if 1\n#endif") == "1:2 unterminated: the conditional has no '#endif'");
    CHECK(expanded("#endif") == "1:2 invalid-directive: '#endif' has no '#if'");
    CHECK(expanded("#if 1\n#else\n#elif 1\n#endif") == "3:2 invalid-directive: '#elif' follows '#else'");
    CHECK(expanded("#defin A") == "1:2 invalid-directive: unknown directive 'defin'");
    CHECK(expanded("#if 1.5\n#endif") == "1:5 invalid-condition: expected an integer in the condition, found '1.5'");
    CHECK(expanded("#if 1 / 0\n#endif") == "1:7 invalid-condition: the condition divides by zero");
    CHECK(expanded("#define F(a, b) a\n F(1)") == "2:2 macro-arguments: macro 'F' takes 2 arguments, not 1");
    CHECK(onlyCode("#define F(a) a\nF(1") == "macro-arguments");
    CHECK(onlyCode("#define A 1\n#define A 1\n#define A 2") == "macro-redefined");
    for (const char* text :
         {"#define", "#define F(a,) a", "#define F(a) #b", "#define A x ##", "#include", "#line x"}) {
        CHECK(onlyCode(text) == "invalid-directive");
    }
}

TEST_CASE("#line moves __LINE__ and __FILE__, but not diagnostics") {
    CHECK(expanded("__FILE__ __LINE__\n#line 50 \"B\"\n__FILE__ __LINE__") == "\"Test.sdsl\" 1 \"B\" 50");
    CHECK(expanded("#line 50\n#error here") == "2:2 error-directive: #error here");
}

TEST_CASE("includes") {
    ParseOptions options = withFiles({{"a.h", "#pragma once\na\n#include <sub/b.h>"},
                                      {"sub/b.h", "b"},
                                      {"c\\n.h", "c"},
                                      {"bad.h", "\nint x = ;"},
                                      {"open.h", "#if 1"},
                                      {"binary.h", std::string("abc\0def", 7)}});
    CHECK(expanded("#include \"a.h\"\n#include \"a.h\"\n#define B \"sub/b.h\"\n#include B\n#include \"c\\n.h\"",
                   options) == "a b b c");
    CHECK(expanded("#include \"x.h\"", options) == "1:10 include-not-found: cannot find the included file 'x.h'");
    CHECK(onlyCode("#include \"open.h\"\n#endif", options) == "unterminated");
    CHECK(onlyCode("#include \"binary.h\"", options) == "not-text");

    auto result = parsed("#include \"bad.h\"", options);
    REQUIRE(result->diagnostics.size() == 1);
    CHECK(result->sources.size() == 2);
    CHECK(result->diagnostics[0].location.file == "bad.h");
    CHECK(result->diagnostics[0].location.lineText == "int x = ;");
}

TEST_CASE("outside macros") {
    std::vector<Macro> macros = {{"A", "1"}, {"A", "x = 2;\ny = 3; // done"}, {"SQUARE(v)", "v * v"}};
    CHECK(expanded("A SQUARE(3)", {macros}) == "x = 2 ; y = 3 ; 3 * 3");
    CHECK(expanded("\n  SQUARE(3)", {macros}, true) == "3@2:10 *@2:3 3@2:10");
    CHECK(expanded("#define A 5\nA", {macros}) == "5");
}

TEST_CASE("a parse knows under which other macros it holds") {
    std::vector<Macro> macros = {{"SIZE", "4"}, {"UNUSED", "1"}};
    MacroUse use = parsed("#define OWN 1\n#ifdef FLAG\nHIDDEN\n#endif\nint a[SIZE + OWN];", {macros})->macros;
    auto holdsFor = [&](const std::vector<Macro>& others) { return use.holdsFor(others); };
    CHECK(holdsFor({{"SIZE", "4"}}));
    CHECK(holdsFor({{"SIZE", "5"}, {"SIZE", "4"}, {"HIDDEN", "1"}, {"OWN", "2"}}));
    CHECK(!holdsFor({}));
    CHECK(!holdsFor({{"SIZE", "5"}}));
    CHECK(!holdsFor({{"SIZE", "4"}, {"FLAG", ""}}));
    CHECK(!holdsFor({{"SIZE", "4"}, {"a", "b"}}));
}

TEST_CASE("preprocessing is bounded") {
    std::string doubling = "#define M0 1\n";
    std::map<std::string, std::string> files = {{"self", "#include \"self\""}, {"0", ""}};
    for (int i = 1; i <= 40; ++i) {
        std::string before = std::to_string(i - 1);
        doubling.append("#define M").append(std::to_string(i)).append(repeated(" M" + before, 2)).append("\n");
        files[std::to_string(i)] = repeated("#include \"" + before + "\"\n", 2);
    }
    CHECK(onlyCode(doubling + "M40") == "macro-limit");
    CHECK(onlyCode("#define F(x) x\n" + repeated("F(", 300) + repeated(")", 300)) == "macro-limit");
    CHECK(onlyCode("#define C(a) a##a\n#define D(a) C(a)\n" + repeated("D(", 40) + "x" + repeated(")", 40)) ==
          "macro-limit");
    CHECK(onlyCode("#if " + repeated("(", 10000) + "\n#endif") == "invalid-condition");
    CHECK(onlyCode("#include \"self\"", withFiles(files)) == "include-limit");
    CHECK(onlyCode("#include \"40\"", withFiles(files)) == "include-limit");
    CHECK(parsed(repeated("#bad\n", 1000))->diagnostics.size() == 20);
}
