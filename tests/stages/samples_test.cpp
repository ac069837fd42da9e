// The pictures of the two samples with bindless materials.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string>

#include "samples/bindless_materials.h"
#include "tests/support/support.h"

namespace spvmix::test {
namespace {

bool canRun(std::initializer_list<const char*> features) {
    const auto* const missing =
        std::find_if(features.begin(), features.end(), [](const char* name) { return !device().has(name); });
    if (missing != features.end()) MESSAGE("skipped, as the device lacks '", std::string(*missing), "'");
    return missing == features.end();
}

/// How many pixels have much more of one channel than of the others, and where their middle lies from 0 to 1.
struct Coloured {
    double share = 0;
    double x = 0;
};

Coloured findColoured(const Picture& picture, size_t channel) {
    double count = 0, sum = 0;
    for (size_t pixel = 0; pixel < picture.pixels.size() / 4; ++pixel) {
        const auto at = [&](size_t offset) { return int{picture.pixels[pixel * 4 + (channel + offset) % 3]}; };
        if (at(0) < std::max(at(1), at(2)) + 50) continue;
        count += 1;
        sum += static_cast<double>(pixel % picture.width) / picture.width;
    }
    return {count / picture.width / picture.height, sum / std::max(count, 1.0)};
}

TEST_CASE("one draw shows the red, the green and the blue material of the table") {
    if (!canRun({"runtimeDescriptorArray"})) return;
    const Picture picture = sample::drawBindless(device(), 96);
    for (size_t channel = 0; channel < 3; ++channel) {
        CAPTURE(channel);
        CHECK(findColoured(picture, channel).share > 0.015);
    }
    checkNoMessages();
}

TEST_CASE("rays find the red ball on the left, the blue one in the middle and the green one on the right") {
    if (!canRun({"runtimeDescriptorArray", "rayTracingPipeline"})) return;
    const Picture picture = sample::traceBindless(device(), 80, 36);
    constexpr std::array kPlaces{0.16, 0.84, 0.5};
    for (size_t channel = 0; channel < 3; ++channel) {
        CAPTURE(channel);
        const Coloured ball = findColoured(picture, channel);
        CHECK(ball.share > 0.015);
        CHECK(ball.x > kPlaces[channel] - 0.06);
        CHECK(ball.x < kPlaces[channel] + 0.06);
    }
    checkNoMessages();
}

}  // namespace
}  // namespace spvmix::test
