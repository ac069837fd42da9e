// The values of expressions, both as the compiler folds them and as the device computes them.
#include <cmath>

#include "tests/sksl/programs.h"

namespace spvmix::test {
namespace {

struct Example {
    std::string_view arguments;  // Of a `float4`. `x` is 1, `n` is the integer 1, and `yes` is true.
    Four expected;
};

void checkExamples(std::initializer_list<Example> examples) {
    std::string cases;
    std::vector<Four> expected;
    for (const Example& example : examples) {
        cases += fmt::format("case {}: return float4({});\n", expected.size(), example.arguments);
        expected.push_back(example.expected);
    }
    for (const std::string_view first : {"const float x = 1; const int n = 1; const bool yes = true;",
                                         "float x = one; int n = int(one); bool yes = one > 0;"}) {
        INFO(first, "\n", cases);
        checkResults(
            fmt::format(
                "uniform float one; float4 main(float2 p) {{ {} switch (int(p.x)) {{ {} }} return float4(-99); }}",
                first, cases),
            expected, "uniform.one=1, Epsilon=5e-4");
    }
}

TEST_CASE("SkSL's operators") {
    checkExamples({
        {"7 * n / 2, -7 * n / 2, 7 / 2, 7 * x / 2", {3, -3, 3, 3.5}},
        {"int2(7, -9) / (2 * n), 10 / int2(3, 4 * n)", {3, -4, 3, 2}},
        {"7 * n % 4, (n << 4) | 3, ~n & 7, (-16 * n) >> 2", {3, 19, 6, -4}},
        {"0xFFFFFFFF / uint(n * 65536), 010, 5u * uint(n), -2147483648 / (n * 65536)", {65535, 8, 5, -32768}},
        {"yes ^^ yes, yes ^^ !yes, yes ^^ yes && !yes, yes || yes ^^ yes", {0, 1, 1, 1}},
        {"float2(x, 2) == float2(1, 2), float2(x, 2) != float2(1, 3), float2(x) == float2(1, 2), bool2(yes) != "
         "bool2(true)",
         {1, 1, 0, 0}},
        {"mat2(x) == mat2(1, 0, 0, 1), mat2(x) != mat2(1, 0, 2, 1), int[2](n, 2) == int[2](1, 2), int[2](n, 2) == "
         "int[2](1, 3)",
         {1, 1, 1, 0}},
        {"yes ? 1 : 2.5, !yes ? 1 : 2.5, (yes ? 3 : 4) / 2, (yes ? 3 : 4) * 0.5", {1, 2.5, 1, 1.5}},
        {"!yes ? x : yes ? 2 * x : 3, (x, 5), - -x, +x", {2, 5, 1, 1}},
        {"1 - float2(x, 3), 6 / half2(2 * x, 3)", {0, -2, 3, 2}},
    });
}

TEST_CASE("SkSL's constructors and swizzles") {
    checkExamples({
        {"int(-2.7 * x), int(2.7 * x), bool(0.2 * x), float(yes)", {-2, 2, 1, 1}},
        {"ivec3(1.9 * x, true, -1.9), bvec2(0, n).y", {1, 1, -1, 1}},
        {"float4(x, 2, 3, 4).qpts", {4, 3, 2, 1}},
        {"float4(x, 2, 3, 4).RBLT", {3, 4, 1, 2}},
        {"float2(3 * x, 2).y0x1", {2, 0, 3, 1}},
        {"half3(3 * x, 2, 5).1b0g", {1, 5, 0, 2}},
        {"(2 * x).xx, (5 * n).0r", {2, 2, 0, 5}},
        {"float4(x, 2, 3, 4).wzy.yx, float4(5, 6, 7, 8).wzy[n], float[3](4, 5, 6)[n + 1]", {3, 4, 7, 6}},
    });
}

TEST_CASE("SkSL's matrices are made of columns") {
    checkExamples({
        {"mat2(x, 2, 3, 4)[1], mat2(x, 2, 3, 4)[0][1], mat2(float4(x, 2, 3, 4))[n].x", {3, 4, 2, 3}},
        {"mat2(x, 2, 3, 4) * vec2(10, 1), vec2(10, 1) * mat2(x, 2, 3, 4)", {13, 24, 12, 34}},
        {"mat2(x, 2, 3, 4) * mat2(5, 6, 7, 8)", {23, 34, 31, 46}},
        {"matrixCompMult(mat2(x, 2, 3, 4), mat2(5, 6, 7, 8))", {5, 12, 21, 32}},
        {"mat2(3 * n)", {3, 0, 0, 3}},
        {"mat2(x) + 1", {2, 1, 1, 2}},
        {"12 / mat2(x, 2, 3, 4) - mat2(1)", {11, 6, 4, 2}},
        {"-mat2(x, 2, 3, 4) * 2 / mat2(1, 1, 2, 4)", {-2, -4, -3, -2}},
        {"mat2(mat3(x, 2, 3, 4, 5, 6, 7, 8, 9))", {1, 2, 4, 5}},
        {"mat4(mat2(x, 2, 3, 4)) * vec4(0, 1, 7, 9)", {3, 4, 7, 9}},
        {"half3x3(half2(x, 2), 3, 4, half3(5, 6, 7), 8, 9)[2], 0", {7, 8, 9, 0}},
        {"inverse(mat2(x, 2, 3, 4))", {-2, 1, 1.5, -0.5}},
        {"inverse(mat3(2, 0, 0, 0, 4 * x, 0, 6, 8, 1)) * vec3(8, 12, 1), determinant(mat2(x, 2, 3, 4))", {1, 1, 1, -2}},
        {"inverse(mat4(2 * x))[3]", {0, 0, 0, 0.5}},
        {"float2x3(x, 2, 3, 4, 5, 6) * float2(1, 10), transpose(mat2x3(x, 2, 3, 4, 5, 6))[2].y", {41, 52, 63, 6}},
        {"float3x2(x, 2, 3, 4, 5, 6) * float2x3(1, 0, 0, 0, 1, 1)", {1, 2, 8, 10}},
        {"float2(1, 10) * float3x2(x, 2, 3, 4, 5, 6), outerProduct(vec3(x, 2, 3), vec2(4, 5))[1].z", {21, 43, 65, 15}},
    });
}

TEST_CASE("SkSL's intrinsics") {
    using std::cos, std::sin;
    checkExamples({
        {"radians(90 * x), degrees(x), sin(x), cos(x)", {1.570796F, 57.29578F, sin(1.0F), cos(1.0F)}},
        {"tan(x), asin(x / 2), acos(x / 2), atan(x)", {1.557408F, 0.523599F, 1.047198F, 0.785398F}},
        {"atan(float2(x, -x), float2(-1, 2)), sinh(x), cosh(x)", {2.356194F, -0.463648F, 1.175201F, 1.543081F}},
        {"tanh(x), asinh(x), acosh(2 * x), atanh(x / 2)", {0.761594F, 0.881374F, 1.316958F, 0.549306F}},
        {"pow(2 * x, 3), exp(x), log(2 * x), exp2(3 * x)", {8, 2.718282F, 0.693147F, 8}},
        {"log2(8 * x), sqrt(9 * x), inversesqrt(4 * x), sign(-3 * x) / 2", {3, 3, 0.5, -0.5}},
        {"floor(-1.25 * x), ceil(-1.25 * x), fract(-1.25 * x), trunc(-1.75 * x)", {-2, -1, 0.75, -1}},
        {"round(1.6 * x), roundEven(2.5 * x), abs(-3 * n) / 2, max(1, 2) / 4", {2, 2, 1, 0.5}},
        {"mod(float2(-x, 7), 3), mod(float2(x, -4), float2(-3, -3))", {2, 1, -2, -1}},
        {"mod(6 * x, 3 * x), mod(21 * x, 7 * x), mod(41 * x, 41 * x), mod(-10 * x, 5 * x)", {0, 0, 0, 0}},
        {"min(float2(x, 5), 3), max(int2(n, 5), 3)", {1, 3, 3, 5}},
        {"clamp(float2(-x, 9), 0, 2), clamp(x, 3, 2), saturate(2 * x)", {0, 2, 2, 1}},
        {"mix(float2(0, 10), float2(4, 20), x / 4), mix(float2(1, 2), float2(3, 4), bool2(yes, false))",
         {1, 12.5, 3, 2}},
        {"step(x, float2(1, 0.5)), smoothstep(0, 4, x), smoothstep(4, 0, x)", {1, 0, 0.15625, 0.84375}},
        {"smoothstep(1, 1, float3(0, 1, 2) * x), smoothstep(x, x, 0.5)", {0, 0, 1, 0}},
        {"atan(float2(-0.0), -float2(x, 2)), atan(-(x - 1), -x), atan(-x, -x)",
         {3.141593F, 3.141593F, 3.141593F, -2.356194F}},
        {"length(float2(3 * x, 4)), distance(x, 4), dot(float2(x, 2), float2(3, 4)), dot(2 * x, 3)", {5, 3, 11, 6}},
        {"cross(float3(x, 0, 0), float3(0, 2, 0)), normalize(-3 * x)", {0, 0, 2, -1}},
        {"reflect(float2(x, -1), float2(0, 1)), faceforward(float2(x, 2), float2(1, 0), float2(1, 0))", {1, 1, -1, -2}},
        {"refract(float2(0.6 * x, -0.8), float2(0, 1), 0.5), refract(float2(0.6 * x, -0.8), float2(0, 1), 2)",
         {0.3F, -0.953939F, 0, 0}},
        {"lessThan(float2(x, 0), float2(1)), lessThanEqual(int2(n, 2), int2(1))", {0, 1, 1, 0}},
        {"greaterThan(float2(x, 2), float2(1)), greaterThanEqual(int2(n, -1), int2(1))", {0, 1, 1, 0}},
        {"equal(bool2(yes, false), bool2(true)), notEqual(half2(x, 2), half2(1))", {1, 0, 0, 1}},
        {"any(bool2(yes, false)), all(bool2(yes, false)), not(bool2(yes, false))", {1, 0, 0, 1}},
        {"unpremul(half4(0.1, 0.2, 0.4, x / 2))", {0.2F, 0.4F, 0.8F, 0.5}},
        {"unpremul(float4(x - 1))", {0, 0, 0, 0}},
        {"toLinearSrgb(half3(0.02, x / 2, -0.5)), 0", {0.001548F, 0.214041F, -0.214041F, 0}},
        {"fromLinearSrgb(half3(0.001, 0.214041 * x, 1)), 0", {0.01292F, 0.5, 1, 0}},
        {"floatBitsToInt(x) >> 23, uintBitsToFloat(floatBitsToUint(x) + 0x800000), intBitsToFloat(0x40400000), "
         "isnan(x) || isinf(x)",
         {127, 2, 3, 0}},
        {"unpackHalf2x16(packHalf2x16(float2(x, -2))), unpackUnorm2x16(packUnorm2x16(float2(x / 2, 2)))",
         {1, -2, 0.5, 1}},
        {"unpackSnorm2x16(packSnorm2x16(float2(x / 2, -2))), 0, 0", {0.5, -1, 0, 0}},
    });
}

}  // namespace
}  // namespace spvmix::test
