// Draws small pictures as 'spvmix render' does, on the suite's device.
#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "runtime/preview/image_file.h"
#include "runtime/viewer/renderer.h"
#include "support/os/paths.h"
#include "tests/support/support.h"

namespace spvmix::test {

using runtime::Image;

inline bool has(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
}

inline std::string hexAt(const Image& image, uint32_t x, uint32_t y) {
    const Picture picture = toPicture(image);
    const uint8_t* pixel = &picture.pixels.at(4 * (y * picture.width + x));
    return fmt::format("{:02X}{:02X}{:02X}", pixel[0], pixel[1], pixel[2]);
}

inline Image filled(uint32_t width, uint32_t height, const Float4& colour,
                    runtime::Depth depth = runtime::Depth::Byte) {
    Image image(width, height, depth);
    for (size_t i = 0; i < image.count(); ++i) image.put(i, colour);
    return image;
}

/// The picture is 17 pixels square, on black, seen from the front.
struct Easel : TemporaryFolder {
    /// Makes a file the input.
    void show(const std::string& name, std::string_view source) { settings.input = write(name, source); }
    void showPixels(std::string_view members, std::string_view colour) {
        show("Test.sdsl",
             fmt::format("shader Test {{ {} stream float2 Uv : TEXCOORD0; stream float4 Target : SV_Target0;"
                         "void PSMain() {{ streams.Target = {}; }} }};",
                         members, colour));
    }
    std::string save(const std::string& name, const Image& image) const {
        return write(name, encodeImage(image, runtime::imageFormatOf(name).value()));
    }

    Result<Image> tryDraw(bool keepsFloats = false) {
        ShaderLibrary library({.searchPaths = {toPath(path()), SPVMIX_SOURCE_DIR "/samples/shaders"}});
        viewer::Renderer renderer(device(), library, keepsFloats);
        Result<Image> image = runtime::attemptResult([&] {
            warnings = toText(renderer.build(settings).diagnostics);
            const Diagnostics faults = renderer.apply(settings);
            runtime::require(faults);
            warnings += toText(faults);
            for (const Program& program : renderer.plan().programs) checkValid(program);
            return renderer.draw(settings.scene);
        });
        remark = renderer.remark();
        checkNoMessages();
        return image;
    }
    Image draw(bool keepsFloats = false) { return valueOf(tryDraw(keepsFloats)); }
    std::string centre() { return hexAt(draw(), 8, 8); }
    std::string errors() { return toText(tryDraw().diagnostics); }

    viewer::Settings settings{.scene = {.width = 17, .height = 17, .yaw = 0, .pitch = 0, .background = {0, 0, 0, 1}}};
    std::string warnings;
    std::string remark;
};

}  // namespace spvmix::test
