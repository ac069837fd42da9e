// A generic argument has two readers: the checker for source, and a small one for compositions. They must agree.
#include <fmt/core.h>

#include <random>

#include "tests/library/fixture.h"

namespace spvmix::test {
namespace {

std::string shaderTaking(const std::string& type) {
    return fmt::format("shader G<{} N> {{ stream float4 C : SV_Target0; void PSMain() {{ streams.C = N; }} }};", type);
}

/// Equal values give equal modules.
void checkReadAlike(const std::string& type, const std::string& argument) {
    INFO(type, " ", argument);
    ShaderLibrary library;
    library.setSource("G.sdsl", shaderTaking(type));
    library.setSource("User.sdsl", "shader User : G<" + argument + "> {};");
    const bool areAlike = wordsOf(library, "G<" + argument + ">") == wordsOf(library, "User");
    CHECK(areAlike);
}

/// An expression whose value is defined: it never divides by zero, and converts no float to an integer.
std::string randomInteger(std::mt19937& random, int depth) {
    const auto pick = [&](std::initializer_list<const char*> choices) {
        return choices.begin()[random() % choices.size()];
    };
    if (depth == 0) return pick({"0", "1", "7", "010", "33", "0x10", "5u", "2147483647", "0xFFFFFFF0", "true"});
    const std::string left = randomInteger(random, depth - 1);
    const std::string right = randomInteger(random, depth - 1);
    switch (random() % 6) {
        case 0: return fmt::format("({}{})", pick({"-", "~", "!", "(int)", "(uint)", "(bool)"}), left);
        case 1: return fmt::format("({} {} 3)", left, pick({"/", "%"}));
        case 2: return fmt::format("({} ? {} : 2)", left, right);
        default: break;
    }
    const char* operation = pick({"+", "-", "*", "<<", ">>", "&", "|", "^", "<", ">=", "==", "!=", "&&", "||"});
    return fmt::format("({} {} {})", left, operation, right);
}

}  // namespace

TEST_CASE("a generic argument in a composition has HLSL's value") {
    ShaderLibrary library;
    library.setSource("G.sdsl", shaderTaking("int"));
    for (const char* argument :
         {"010", "(1 << 3)", "1 << 3", "0x8", "~-9", "(2 > 1 ? 8 : 9)", "(int)8.9", "2 + 3 * 2"}) {
        CAPTURE(std::string(argument));
        CHECK(sumOf(library, fmt::format("G<{}>", argument)) == 8);
    }
    CHECK(onlyError(linkFrom(library, "G<08>").diagnostics).code == "bad-generic-argument");
}

TEST_CASE("source and compositions read a generic argument alike") {
    for (const char* argument : {"010",
                                 "-0x10",
                                 "7 / 2",
                                 "-7 % 3",
                                 "7 / 2.",
                                 "1e3",
                                 "3f",
                                 "1.5h",
                                 "0.1f + 0.2f",
                                 "-3000000000",
                                 "1.0 / 3",
                                 "16777217.0 - 16777216.0",
                                 "16777217.0f - 16777216.0f",
                                 "-1u",

                                 "2147483647 + 1",
                                 "1 - 2u",
                                 "min16float(2)",
                                 "(dword)-1",
                                 "5.5 % 2",
                                 "true + true"}) {
        checkReadAlike("float", argument);
    }
    for (const char* argument : {"0xFFFFFFFF", "-2147483648", "2.9", "-2.9", "(1 << 33)", "(-8 >> 1)", "(-8u >> 1)"}) {
        checkReadAlike("int", argument);
    }
    for (const char* argument : {"2", "float4(010, int2(1.9, 2), .5)", "(float4)1 / 4", "uint4(1, 2, 3, 4) - 2"}) {
        checkReadAlike("float4", argument);
    }
    std::mt19937 random(1);
    for (int round = 0; round < 150; ++round) checkReadAlike("float", randomInteger(random, 1 + round % 3));
}

}  // namespace spvmix::test
