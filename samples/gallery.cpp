// The demo's materials, with maps that are computed so that the repository needs no image files.
#include <algorithm>
#include <cmath>

#include "samples/material_system.h"

namespace sample {
namespace {

using spvmix::Composition;
using spvmix::Float3;
using spvmix::Picture;

// A sphere's coordinates go twice as far across as down.
constexpr uint32_t kMapWidth = 1024, kMapHeight = 512;

template <class Texel>
Picture paint(Texel texelAt) {
    Picture picture{kMapWidth, kMapHeight};
    for (uint32_t y = 0; y < kMapHeight; ++y) {
        for (uint32_t x = 0; x < kMapWidth; ++x) {
            const Float3 colour = texelAt(static_cast<float>(x) / kMapWidth, static_cast<float>(y) / kMapHeight);
            for (const float channel : {colour[0], colour[1], colour[2], 1.0F}) {
                picture.pixels.push_back(static_cast<uint8_t>(std::lround(std::clamp(channel, 0.0F, 1.0F) * 255)));
            }
        }
    }
    return picture;
}

Picture normalsOf(float (*heightAt)(float, float), float steepness) {
    return paint([&](float u, float v) {
        const float x = (heightAt(u - 1.0F / kMapWidth, v) - heightAt(u + 1.0F / kMapWidth, v)) * steepness;
        const float y = (heightAt(u, v + 1.0F / kMapHeight) - heightAt(u, v - 1.0F / kMapHeight)) * steepness;
        const float twice = 2 * std::hypot(x, y, 1.0F);
        return Float3{0.5F + x / twice, 0.5F + y / twice, 0.5F + 1 / twice};
    });
}

/// A place in rows of cells, every other row shifted by half a cell.
struct Cell {
    Cell(float u, float v, float columns, float rows) {
        const float row = std::floor(v * rows), across = u * columns + row / 2, column = std::floor(across);
        x = across - column - 0.5F;
        y = v * rows - row - 0.5F;
        shade = std::abs(std::sin(column * 12.9F + row * 71.3F));
    }
    float x, y;   ///< From the centre.
    float shade;  ///< Differs from cell to cell.
};

float brickHeight(float u, float v) {
    const Cell cell(u, v, 14, 16);
    return std::clamp(std::min((0.5F - std::abs(cell.x)) * 2.3F, 0.5F - std::abs(cell.y)) * 9 - 0.5F, 0.0F, 1.0F);
}

Float3 brickColour(float u, float v) {
    const float shade = Cell(u, v, 14, 16).shade;
    if (brickHeight(u, v) == 0) return {0.62F, 0.6F, 0.55F};
    return {0.5F + 0.2F * shade, 0.22F + 0.13F * shade, 0.16F + 0.08F * shade};
}

float dimpleHeight(float u, float v) {
    const Cell cell(u, v, 30, 17);
    return std::min((cell.x * cell.x + cell.y * cell.y) * 5, 1.0F);
}

Composition blend(const Composition& under, const Composition& over, const Composition& mask) {
    return Composition("Blend").compose("under", under).compose("over", over).compose("mask", mask);
}

}  // namespace

std::vector<Material> gallery() {
    const Composition rust{"Noise<2.6, 5>", "Threshold<0.46, 0.56>"};
    const Composition cracks{"Veins<2, 16>", "Threshold<0, 0.4>"};
    const Composition inlay{"Veins<2.5, 9>", "Threshold<0.12, 0.17>"};
    const Composition gold = "Colour<1, 0.6, 0.16>";
    return {
        {.name = "plastic",
         .albedo = "Parameter<Plastic.Colour>",
         .roughness = "Level<0.25>",
         .values = {{"Plastic.Colour", {0.6F, 0.02F, 0.015F, 1}}}},
        {.name = "gold", .albedo = gold, .roughness = "Level<0.22>", .metalness = "Level<1>"},
        {.name = "marble",
         .albedo = blend("Colour<0.06, 0.08, 0.11>", "Colour<0.85, 0.82, 0.76>", {"Veins<3, 11>", "Threshold<0, 0.6>"}),
         .roughness = "Level<0.15>"},
        {.name = "brick",
         .albedo = Composition("Multiply")
                       .append("factors", {"SampleTexture<Brick.Map, TEXCOORD0>", "DecodeGamma"})
                       .append("factors", {"Noise<14, 3>", "Remap<0.5, 1.4>"}),
         .normalMap = "SampleTexture<Brick.NormalMap, TEXCOORD0>",
         .maps = {{"Brick.Map", paint(brickColour)}, {"Brick.NormalMap", normalsOf(brickHeight, 1.6F)}}},
        {.name = "car paint",
         .albedo = blend("Colour<0.25, 0.02, 0.5>", "Colour<0.02, 0.25, 0.8>", "Facing"),
         .roughness = "Level<0.45>",
         .metalness = "Level<0.9>",
         .isVarnished = true},
        {.name = "rusty steel",
         .albedo = blend("Colour<0.6, 0.62, 0.65>",
                         blend("Colour<0.06, 0.015, 0.005>", "Colour<0.42, 0.13, 0.03>", "Noise<18, 3>"), rust),
         .roughness = Composition(rust).mix("Remap<0.25, 0.9>"),
         .metalness = Composition(rust).mix("Remap<1, 0>"),
         .height = Composition("Multiply").append("factors", rust).append("factors", "Noise<20, 2>")},
        {.name = "velvet", .albedo = "Colour<0.1, 0.004, 0.06>", .sheen = "Colour<0.8, 0.2, 0.5>"},
        {.name = "lava",
         .albedo = "Level<0.025>",
         .roughness = "Level<0.55>",
         .emission = blend("Colour<4, 0.4, 0.02>", "Level<0>", cracks),
         .height = cracks},
        {.name = "jade and gold",
         .albedo = blend(gold, blend("Colour<0, 0.05, 0.03>", "Colour<0.02, 0.36, 0.2>", "Noise<4, 4>"), inlay),
         .roughness = Composition(inlay).mix("Remap<0.45, 0.1>"),
         .metalness = Composition(inlay).mix("Remap<1, 0>")},
        {.name = "golf ball",
         .albedo = "Level<0.8>",
         .roughness = "Level<0.3>",
         .normalMap = "SampleTexture<Dimples.NormalMap, TEXCOORD0>",
         .maps = {{"Dimples.NormalMap", normalsOf(dimpleHeight, 2)}}},
        {.name = "wood",
         .albedo = blend("Colour<0.09, 0.025, 0.008>", "Colour<0.42, 0.18, 0.05>", "Veins<20, 9>"),
         .isVarnished = true},
        {.name = "chrome", .albedo = "Level<0.85>", .roughness = "Level<0.05>", .metalness = "Level<1>"},
        {.name = "cartoon", .albedo = "Colour<0.03, 0.42, 0.55>", .isCartoon = true},
        {.name = "checker",
         .albedo = blend("Level<0.015>", "Colour<0.9, 0.6, 0.05>", "Checker<16, 8>"),
         .roughness = {"Checker<16, 8>", "Remap<0.1, 0.6>"}},
        {.name = "hammered copper",
         .albedo = "Colour<0.95, 0.42, 0.24>",
         .roughness = "Level<0.3>",
         .metalness = "Level<1>",
         .height = "Noise<9, 1>"},
    };
}

}  // namespace sample
