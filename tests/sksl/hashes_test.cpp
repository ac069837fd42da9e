// The hash and noise functions against the same integer arithmetic in C++, bit for bit.
#include <bit>
#include <cmath>
#include <random>

#include "tests/sksl/programs.h"

namespace spvmix::test {
namespace {

uint32_t hashBits(float x, uint32_t seed) {
    const float steps = std::nearbyint(x * 4096);
    uint32_t bits = (steps == 0 ? 0 : std::bit_cast<uint32_t>(steps)) + seed;
    bits = (bits ^ (bits >> 16)) * 0x7FEB352DU;
    bits = (bits ^ (bits >> 15)) * 0x846CA68BU;
    return bits ^ (bits >> 16);
}

uint32_t pointBits(float x, float y) {
    return hashBits(y, hashBits(x, 0x85EBCA6BU));
}

float fraction(uint64_t bits24) {
    return std::ldexp(static_cast<float>(bits24), -24);
}

float noise(float x, float y) {
    const auto weightOf = [](float coordinate) {
        const auto t = static_cast<uint64_t>((coordinate - std::floor(coordinate)) * 32768);
        return ((t * t >> 15) * (98304 - 2 * t)) >> 15;
    };
    const auto blend = [](uint64_t a, uint64_t b, uint64_t weight) { return a * (32768 - weight) + b * weight; };
    const auto row = [&](float at) {
        return blend(pointBits(std::floor(x), at) >> 16, pointBits(std::floor(x) + 1, at) >> 16, weightOf(x)) >> 15;
    };
    return fraction(blend(row(std::floor(y)), row(std::floor(y) + 1), weightOf(y)) >> 7);
}

Four helpersAt(float x, float y) {
    return {fraction(hashBits(x, 0x9E3779B9U) >> 8), fraction(pointBits(x, y) >> 8), noise(x, y), 0};
}

TEST_CASE("the hashes and the noise equal a C++ evaluation bit for bit") {
    std::vector<std::pair<float, float>> points{{0, 0},  {-0.0F, -1e-9F},   {1e-40F, -1e-40F},
                                                {1, -1}, {16777216, -3e9F}, {0.5F / 4096, 1.5F / 4096}};
    std::mt19937 random(8);
    while (points.size() < 256) {
        const float range = std::ldexp(1.0F, static_cast<int>(points.size() % 22) - 4);
        std::uniform_real_distribution<float> within(-range, range);
        const float x = within(random);
        points.emplace_back(x, within(random));
    }
    std::string inputs;
    std::vector<Four> expected;
    for (const auto& [x, y] : points) {
        inputs += fmt::format("{}({}, {})", inputs.empty() ? "" : ", ", x, y);
        expected.push_back(helpersAt(x, y));
    }
    for (const std::string_view prefix : {"mix", "ava3d"}) {
        checkResults(fmt::format(R"(uniform float2 points[256];
                                    float4 main(float2 frag) {{
                                        float2 p = points[int(frag.x)];
                                        return float4({0}Hash(p.x), {0}Hash2(p), {0}Noise(p), 0);
                                    }})",
                                 prefix),
                     expected, fmt::format("uniform.points=({})", inputs));
    }
}

TEST_CASE("the hashes are spread evenly, and the noise is continuous") {
    constexpr int kSide = 100;
    std::array<std::array<int, 10>, 2> tenths{};
    float largestJump = 0;
    for (int i = 0; i < kSide * kSide; ++i) {
        const int row = i / kSide;
        ++tenths[0].at(static_cast<size_t>(helpersAt(static_cast<float>(i), 0)[0] * 10));
        ++tenths[1].at(static_cast<size_t>(helpersAt(static_cast<float>(i % kSide), static_cast<float>(row))[1] * 10));
        const float at = static_cast<float>(i) / 1000 - 5;
        largestJump = std::max(largestJump, std::abs(noise(at, at / 2) - noise(at + 0.001F, (at + 0.001F) / 2)));
    }
    for (const auto& counts : tenths) {
        for (const int count : counts) CHECK(std::abs(count - 1000) < 120);
    }
    CHECK(largestJump < 0.003F);
}

}  // namespace
}  // namespace spvmix::test
