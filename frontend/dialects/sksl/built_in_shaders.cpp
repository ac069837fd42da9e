#include "frontend/dialects/sksl/built_in_shaders.h"

#include <array>

#include "support/os/files.h"

namespace spvmix::frontend::sksl {
namespace {

constexpr std::string_view kBaseText = R"(shader SkslProgram
{
    [Link("uSize")] float2 uSize = float2(256, 256);
    [Link("uTime")] stage float uTime;

    // The premultiplied colour at a point, in pixels.
    abstract float4 Shade(float2 frag);

    // The straight colour that a texture would hold.
    float4 ColourAtPixel(float2 frag)
    {
        float4 colour = saturate(Shade(frag));
        return float4(colour.a > 0 ? saturate(colour.rgb / colour.a) : 0, colour.a);
    }

    float4 ColourAt(float2 uv) { return ColourAtPixel(uv * uSize); }

    float3 ToLinearSrgb(float3 colour)
    {
        float3 size = abs(colour);
        return sign(colour) * (size <= 0.04045 ? size / 12.92 : pow((size + 0.055) / 1.055, 2.4));
    }

    float3 FromLinearSrgb(float3 colour)
    {
        float3 size = abs(colour);
        return sign(colour) * (size <= 0.0031308 ? size * 12.92 : 1.055 * pow(size, 1 / 2.4) - 0.055);
    }

    float4 PremultipliedTexel(Texture2D image, float2 texel, float2 size)
    {
        float4 colour = image[clamp(int2(texel), 0, int2(size) - 1)];
        return float4(colour.rgb * colour.a, colour.a);
    }

    // A sampler would filter straight colours, and so let the colour of transparent texels show.
    float4 EvaluateImage(Texture2D image, float2 frag)
    {
        float2 size;
        image.GetDimensions(size.x, size.y);
        float2 at = clamp(frag * (size / uSize) - 0.5, 0, size - 1);
        float2 first = floor(at), weight = at - first;
        float4 upper = lerp(PremultipliedTexel(image, first, size),
                            PremultipliedTexel(image, first + float2(1, 0), size), weight.x);
        float4 lower = lerp(PremultipliedTexel(image, first + float2(0, 1), size),
                            PremultipliedTexel(image, first + 1, size), weight.x);
        return lerp(upper, lower, weight.y);
    }

    // The input is rounded to 1/4096, so that a difference in its last bits between drivers rarely matters.
    uint HashBits(float x, uint seed)
    {
        uint bits = asuint(round(x * 4096));
        bits = (bits == 0x80000000u ? 0u : bits) + seed;
        bits = (bits ^ (bits >> 16)) * 0x7FEB352Du;
        bits = (bits ^ (bits >> 15)) * 0x846CA68Bu;
        return bits ^ (bits >> 16);
    }

    uint HashBits(float2 p) { return HashBits(p.y, HashBits(p.x, 0x85EBCA6Bu)); }

    float mixHash(float x) { return (HashBits(x, 0x9E3779B9u) >> 8) * (1.0 / 16777216); }

    float mixHash2(float2 p) { return (HashBits(p) >> 8) * (1.0 / 16777216); }

    // In fixed point: weights of 15 bits, between corners of 16.
    float mixNoise(float2 p)
    {
        float2 cell = floor(p);
        uint2 t = uint2((p - cell) * 32768);
        uint2 w = (((t * t) >> 15) * (98304u - 2u * t)) >> 15;
        uint2 left = uint2(HashBits(cell), HashBits(cell + float2(0, 1))) >> 16;
        uint2 right = uint2(HashBits(cell + float2(1, 0)), HashBits(cell + 1)) >> 16;
        uint2 rows = (left * (32768u - w.x) + right * w.x) >> 15;
        return ((rows.x * (32768u - w.y) + rows.y * w.y) >> 7) * (1.0 / 16777216);
    }
};
)";

constexpr std::string_view kPassText = R"(shader SkslPass : SkslProgram
{
    stage stream float4 ShadingPosition : SV_Position;
    stage stream float4 ColorTarget : SV_Target0;

    void PSMain() { streams.ColorTarget = ColourAtPixel(streams.ShadingPosition.xy); }
};
)";

constexpr std::array<BuiltInShader, 2> kBuiltInShaders{{{kBaseShader, kBaseText}, {kPassShader, kPassText}}};

}  // namespace

std::span<const BuiltInShader> builtInShaders() {
    return kBuiltInShaders;
}

bool isSkslPath(std::string_view path) {
    return hasExtension(path, ".sksl");
}

}  // namespace spvmix::frontend::sksl
