#include "frontend/editor/index/intrinsic_help.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "frontend/intrinsics/intrinsics.h"

namespace spvmix::frontend::editor {
namespace {

struct IntrinsicText {
    std::string_view call;
    std::string_view purpose;
};

constexpr IntrinsicText kIntrinsicTexts[] = {
    {"abs(x)", "The absolute value."},
    {"acos(x)", "The angle whose cosine is `x`, in radians."},
    {"all(x)", "Whether no component is zero."},
    {"any(x)", "Whether some component is not zero."},
    {"asfloat(bits)", "The same bits as a `float`."},
    {"asin(x)", "The angle whose sine is `x`, in radians."},
    {"asint(bits)", "The same bits as an `int`."},
    {"asuint(bits)", "The same bits as a `uint`."},
    {"atan(x)", "The angle whose tangent is `x`, in radians."},
    {"atan2(y, x)", "The angle of the point (x, y), from -pi to pi."},
    {"ceil(x)", "Rounds up."},
    {"clamp(x, low, high)", "Keeps `x` between the two limits."},
    {"clip(x)", "Discards the pixel if any component is negative."},
    {"cos(radians)", "The cosine."},
    {"countbits(x)", "How many bits are set."},
    {"cross(a, b)", "The cross product."},
    {"ddx(x)", "How much `x` changes to the next pixel across."},
    {"ddy(x)", "How much `x` changes to the next pixel down."},
    {"degrees(radians)", "The angle in degrees."},
    {"determinant(matrix)", "The determinant of a square matrix."},
    {"distance(a, b)", "The distance between two points."},
    {"dot(a, b)", "The dot product."},
    {"exp(x)", "e to the power of `x`."},
    {"exp2(x)", "2 to the power of `x`."},
    {"f16tof32(bits)", "Reads the low 16 bits as a half."},
    {"f32tof16(x)", "The bits of the nearest half."},
    {"faceforward(normal, incident, reference)", "`normal`, turned over if `incident` runs along `reference`."},
    {"floor(x)", "Rounds down."},
    {"fmod(x, y)", "The remainder of `x / y`, with the sign of `x`."},
    {"frac(x)", "`x - floor(x)`."},
    {"fract(x)", "`x - floor(x)`."},
    {"fwidth(x)", "`abs(ddx(x)) + abs(ddy(x))`."},
    {"ldexp(x, exponent)", "`x * exp2(exponent)`."},
    {"length(x)", "The length of a vector."},
    {"lerp(a, b, t)", "`a` where `t` is 0, and `b` where it is 1."},
    {"log(x)", "The natural logarithm."},
    {"log2(x)", "The logarithm to base 2."},
    {"mad(a, b, c)", "`a * b + c`."},
    {"max(a, b)", "The greater of the two."},
    {"min(a, b)", "The lesser of the two."},
    {"mix(a, b, t)", "`a` where `t` is 0, and `b` where it is 1."},
    {"mod(x, y)", "The remainder of `x / y`, with the sign of `y`."},
    {"modf(x, out whole)", "Returns the fraction, and writes the whole part."},
    {"mul(a, b)", "The matrix product. A vector is a row on the left, and a column on the right."},
    {"normalize(x)", "The vector with a length of 1."},
    {"pow(x, exponent)", "`x` to a power. It is undefined for a negative `x`."},
    {"radians(degrees)", "The angle in radians."},
    {"rcp(x)", "`1 / x`."},
    {"reflect(incident, normal)", "The direction after a mirror. `normal` must have a length of 1."},
    {"refract(incident, normal, ratio)", "The direction through a surface, given the ratio of refractive indices."},
    {"round(x)", "The nearest whole number."},
    {"rsqrt(x)", "`1 / sqrt(x)`."},
    {"saturate(x)", "Keeps `x` between 0 and 1."},
    {"select(condition, whenTrue, whenFalse)", "Chooses for each component."},
    {"sign(x)", "-1, 0 or 1."},
    {"sin(radians)", "The sine."},
    {"sincos(radians, out sine, out cosine)", "Writes the sine and the cosine."},
    {"smoothstep(low, high, x)", "Rises smoothly from 0 at `low` to 1 at `high`."},
    {"sqrt(x)", "The square root."},
    {"step(edge, x)", "1 if `x >= edge`, and otherwise 0."},
    {"tan(radians)", "The tangent."},
    {"transpose(matrix)", "Swaps rows and columns."},
    {"trunc(x)", "Rounds towards zero."},
    {"InterlockedAdd(destination, value, [out original])", "Adds atomically."},
    {"InterlockedCompareExchange(destination, expected, value, out original)", "Stores atomically, if it is equal."},
    {"InterlockedExchange(destination, value, out original)", "Stores atomically."},
    {"Append(value)", "Adds a vertex to a stream, or an element to a buffer."},
    {"Gather(sampler, coordinate, [offset])", "The red of the four texels that a linear filter would read."},
    {"GetDimensions([level], out width, [out height], [out depth], [out levels])", "Writes the resource's size."},
    {"Load(location, [offset])", "Reads without a sampler. For a texture, the last coordinate is the mip level."},
    {"Sample(sampler, coordinate, [offset])", "Filters the texture, at the mip level that derivatives give."},
    {"SampleBias(sampler, coordinate, bias, [offset])", "Filters the texture, with `bias` added to the mip level."},
    {"SampleCmp(sampler, coordinate, reference, [offset])", "Compares texels with `reference`, and filters that."},
    {"SampleCmpLevelZero(sampler, coordinate, reference, [offset])", "`SampleCmp` at mip level 0."},
    {"SampleGrad(sampler, coordinate, ddx, ddy, [offset])", "Filters the texture, with these derivatives."},
    {"SampleLevel(sampler, coordinate, level, [offset])", "Filters the texture at this mip level."},
    {"Store(address, value)", "Writes at an address in bytes."},
    {"eval(coordinate)", "The child's colour at a point."},
};

std::string numberedCall(std::string_view name) {
    const intrinsics::Intrinsic* intrinsic = intrinsics::findIntrinsic(name);
    std::string list = intrinsic ? "" : "...";
    for (int i = 1; intrinsic && i <= std::min<int>(intrinsic->maxArguments, 12); ++i) {
        list += (i == 1 ? "" : ", ") + (i > intrinsic->minArguments ? fmt::format("[x{}]", i) : fmt::format("x{}", i));
    }
    return fmt::format("{}({})", name, list);
}

}  // namespace

Signature describeIntrinsic(std::string_view name) {
    static const auto byName = [] {
        std::unordered_map<std::string_view, IntrinsicText> made;
        for (const IntrinsicText& text : kIntrinsicTexts) made[text.call.substr(0, text.call.find('('))] = text;
        return made;
    }();
    const auto found = byName.find(name);
    Signature signature = found == byName.end()
                              ? Signature{numberedCall(name)}
                              : Signature{std::string(found->second.call), {}, std::string(found->second.purpose)};
    for (size_t first = name.size() + 1; first + 1 < signature.label.size();) {
        const size_t end = signature.label.find_first_of(",)", first);
        signature.parameters.emplace_back(first, end);
        first = end + 2;
    }
    return signature;
}

}  // namespace spvmix::frontend::editor
