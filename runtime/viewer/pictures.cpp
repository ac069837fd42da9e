#include "runtime/viewer/pictures.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include "runtime/failure.h"

namespace spvmix::viewer {
namespace {

using runtime::Depth;
using runtime::Image;

constexpr float kPi = std::numbers::pi_v<float>;
constexpr size_t kFaces = 6;

Float4 blend(const Float4& a, const Float4& b, float part) {
    Float4 colour{};
    for (size_t i = 0; i < colour.size(); ++i) colour[i] = a[i] + (b[i] - a[i]) * part;
    return colour;
}

Float4 hueAt(float turns) {
    const auto channel = [&](float phase) {
        return std::clamp(std::abs(std::fmod(turns * 6 + phase, 6.0F) - 3) - 1, 0.0F, 1.0F);
    };
    return {channel(0), channel(4), channel(2), 1};
}

Float4 greyOf(float level) {
    return {level, level, level, 1};
}

bool isOdd(float a, float b) {
    return (static_cast<int>(std::floor(a)) + static_cast<int>(std::floor(b))) % 2 != 0;
}

// A sun over hills, above a row of hues, a grey ramp, and a chequerboard that gets finer to the right.
Float4 landscapeAt(float u, float v) {
    if (v > 0.88F) return greyOf(isOdd(u * u * 48, v * 25) ? 1.0F : 0.0F);
    if (v > 0.8F) return greyOf(u);
    if (v > 0.68F) return hueAt(std::floor(u * 12) / 12);
    if (v > 0.56F + 0.05F * std::sin(u * 9 + 1)) return blend({0.1F, 0.55F, 0.15F, 1}, {0.02F, 0.2F, 0.08F, 1}, u);
    if (v > 0.28F + 0.5F * std::abs(std::fmod(u + 0.05F, 0.6F) - 0.3F))
        return blend({0.8F, 0.78F, 0.85F, 1}, {0.25F, 0.2F, 0.35F, 1}, std::min(v * 1.2F + u * 0.4F, 1.0F));
    if (std::hypot(u - 0.62F, v - 0.2F) < 0.1F) return {1, 0.97F, 0.8F, 1};
    return blend({0.08F, 0.25F, 0.7F, 1}, {1, 0.6F, 0.35F, 1}, std::min(v * 2, 1.0F));
}

Float4 wheelAt(float u, float v) {
    const float radius = std::hypot(u - 0.5F, v - 0.5F);
    if (radius > 0.42F) return greyOf(isOdd((u + v) * 6, 0) ? 0.7F : 0.15F);
    return blend(greyOf(isOdd(radius * 16, 0) ? 1.0F : 0.3F), hueAt(std::atan2(v - 0.5F, u - 0.5F) / (2 * kPi) + 0.5F),
                 radius / 0.42F);
}

Float4 panoramaAt(float u, float v) {
    if (v > 0.5F) return blend(greyOf(isOdd(u * 24, v * 12) ? 0.45F : 0.25F), hueAt(u), 0.15F);
    if (std::hypot((u - 0.9F) * 2, v - 0.27F) < 0.06F) return {1, 0.97F, 0.85F, 1};
    return blend({0.15F, 0.35F, 0.8F, 1}, {0.9F, 0.88F, 0.85F, 1}, v * v * 4);
}

template <class ColourAt>
Image paint(uint32_t width, uint32_t height, Depth depth, ColourAt colourAt) {
    Image image(width, height, depth);
    for (uint32_t y = 0; y < height; ++y) {
        for (uint32_t x = 0; x < width; ++x) {
            image.put(size_t{y} * width + x, colourAt((static_cast<float>(x) + 0.5F) / static_cast<float>(width),
                                                      (static_cast<float>(y) + 0.5F) / static_cast<float>(height)));
        }
    }
    return image;
}

// The middle of a panorama lies along -Z, where the camera looks.
Float4 samplePanorama(const Image& image, const Float3& direction) {
    const float u = 0.5F + std::atan2(direction[0], -direction[2]) / (2 * kPi);
    const float v = std::atan2(std::hypot(direction[0], direction[2]), direction[1]) / kPi;
    const auto width = static_cast<int>(image.width), height = static_cast<int>(image.height);
    const float x = u * static_cast<float>(width) - 0.5F, y = v * static_cast<float>(height) - 0.5F;
    const auto left = static_cast<int>(std::floor(x)), top = static_cast<int>(std::floor(y));
    const auto row = [&](int line) {
        const size_t start = static_cast<size_t>(std::clamp(line, 0, height - 1)) * image.width;
        return blend(image.at(start + static_cast<size_t>((left + width) % width)),
                     image.at(start + static_cast<size_t>((left + 1) % width)), x - std::floor(x));
    };
    return blend(row(top), row(top + 1), y - std::floor(y));
}

Image faceOfPanorama(const Image& image, size_t face) {
    const uint32_t side = std::max(image.width / 4, 1U);
    return paint(side, side, image.depth, [&](float u, float v) {
        const float s = 2 * u - 1, t = 2 * v - 1;
        const std::array<Float3, kFaces> directions{
            {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}};
        return samplePanorama(image, directions[face]);
    });
}

Image squareOf(const Image& image, uint32_t side, size_t column, size_t row) {
    Image square(side, side, image.depth);
    const size_t size = image.texelSize();
    for (size_t y = 0; y < side; ++y)
        std::memcpy(&square.texels[y * side * size],
                    &image.texels[((row * side + y) * image.width + column * side) * size], side * size);
    return square;
}

}  // namespace

Image makeTestPicture(uint32_t width, uint32_t height, size_t variant) {
    return paint(width, height, Depth::Byte, variant % 2 == 0 ? landscapeAt : wheelAt);
}

Image makeTestPanorama() {
    return paint(512, 256, Depth::Byte, panoramaAt);
}

std::vector<Image> cubeFacesOf(const Image& image, std::string_view name) {
    constexpr std::array<std::array<size_t, 2>, kFaces> kCross{{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}}};
    const uint32_t width = image.width, height = image.height;
    std::vector<Image> faces;
    for (size_t face = 0; face < kFaces; ++face) {
        if (width == 2 * height) {
            faces.push_back(faceOfPanorama(image, face));
        } else if (width == kFaces * height) {
            faces.push_back(squareOf(image, height, face, 0));
        } else if (height == kFaces * width) {
            faces.push_back(squareOf(image, width, 0, face));
        } else if (width * 3 == height * 4) {
            faces.push_back(squareOf(image, width / 4, kCross[face][0], kCross[face][1]));
        } else if (width == height) {
            faces.push_back(image);
        } else {
            runtime::fail(runtime::codes::kImageFile,
                          "'{}' has {}x{} pixels, but a cube map is a 2:1 panorama, a 6:1 or 1:6 strip, a 4:3 cross, "
                          "or six squares",
                          name, width, height);
        }
    }
    return faces;
}

}  // namespace spvmix::viewer
