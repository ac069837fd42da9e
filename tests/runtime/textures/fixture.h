// Makes texture programs, and reads their pictures.
#pragma once

#include <spvmix/preview.h>
#include <spvmix/texture_program.h>

#include "tests/runtime/host.h"

namespace spvmix::test {

using Bytes = std::array<int, 4>;

inline Picture pictureOf(const Texture& texture) {
    return valueOf(toPicture(device(), texture));
}

inline Bytes pixelOf(const Picture& picture, uint32_t x = 0, uint32_t y = 0) {
    const uint8_t* first = &picture.pixels.at((size_t{y} * picture.width + x) * 4);
    return {first[0], first[1], first[2], first[3]};
}

inline Bytes pixelOf(const TextureProgram& program, uint32_t x = 0, uint32_t y = 0) {
    return pixelOf(pictureOf(program.texture()), x, y);
}

inline int largestDifference(const Picture& a, const Picture& b) {
    REQUIRE(a.pixels.size() == b.pixels.size());
    int largest = 0;
    for (size_t i = 0; i < a.pixels.size(); ++i) largest = std::max(largest, std::abs(a.pixels[i] - b.pixels[i]));
    return largest;
}

/// An opaque program whose red, green and blue bytes are the three numbers of `bytes`.
inline std::string sksl(std::string_view uniforms, std::string_view bytes) {
    return fmt::format("{}\nhalf4 main(float2 frag) {{ return half4(half3({}) / 255.0, 1); }}\n", uniforms, bytes);
}

inline std::string clockProgram() {
    return sksl("uniform float uTime; uniform float uLevel;", "uTime * 10.0, uLevel, 0");
}

/// One more red than its input has.
inline std::string brightener() {
    return sksl("uniform shader image;", "image.eval(frag).rgb * 255.0 + float3(1, 0, 0)");
}

struct Textures {
    Textures() = default;
    Textures(const Textures&) = delete;
    Textures& operator=(const Textures&) = delete;
    ~Textures() { checkNoMessages(); }

    TextureProgram add(const std::string& text, const TextureOptions& options = {.width = 1, .height = 1}) {
        TextureProgram program = valueOf(scheduler.add({.text = text}, options));
        requireNoErrors(program.diagnostics());
        return program;
    }

    void tick(double seconds = 0) { requireNoErrors(scheduler.tick(seconds)); }

    Bytes evaluate(const TextureProgram& program) {
        tick();
        return pixelOf(program);
    }

    TextureScheduler scheduler{device()};
};

}  // namespace spvmix::test

template <>
struct doctest::StringMaker<spvmix::test::Bytes> {
    static String convert(const spvmix::test::Bytes& b) {
        return fmt::format("({}, {}, {}, {})", b[0], b[1], b[2], b[3]).c_str();
    }
};
