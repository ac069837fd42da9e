// Turns the options of 'render' and 'view' into a scene and parameters.
#include "cli/preview_options.h"

#include <charconv>

#include "cli/codes.h"
#include "support/diagnostics.h"

namespace spvmix::cli {
namespace {

constexpr uint32_t kLargestSide = 8192;

uint32_t readSide(std::string_view text) {
    uint32_t side = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), side).ptr;
    return end == text.data() + text.size() && side <= kLargestSide ? side : 0;
}

}  // namespace

std::vector<Option> PreviewOptions::options() {
    return {{"INPUT", &input, "", "A shader, effect or surface name, or a source or composition file", true},
            {"--set", &settings, "KEY=VALUE", "Set a parameter to 0.5, 1,0,0, #FF8000, a PNG or an SkSL file"},
            {"--shape",
             &shape_,
             "SHAPE",
             "By default a sphere, or a quad if there is no camera matrix",
             false,
             {"sphere", "cube", "quad"}},
            {"--size", &size_, "WxH", "In pixels; the default is 512x512"},
            {"--yaw", &yaw_, "DEGREES", "Turn the camera around the shape"},
            {"--pitch", &pitch_, "DEGREES", "Raise the camera"},
            {"--time", &time_, "SECONDS", "The value of 'Time' and 'uTime'"},
            {"--srgb", &encodesSrgb, "", "Encode for display, for shaders that write linear colours as Stride's do"},
            {"--validation", &validates, "", "Run under Vulkan's validation layer"}};
}

std::optional<PreviewScene> PreviewOptions::scene() const {
    const size_t cross = size_.find('x');
    PreviewScene scene{.width = readSide(size_.substr(0, cross)),
                       .height = readSide(cross == std::string::npos ? size_ : size_.substr(cross + 1)),
                       .yaw = static_cast<float>(yaw_),
                       .pitch = static_cast<float>(pitch_),
                       .time = static_cast<float>(time_)};
    if (shape_ == "sphere") scene.shape = PreviewShape::Sphere;
    if (shape_ == "cube") scene.shape = PreviewShape::Cube;
    if (shape_ == "quad") scene.shape = PreviewShape::Quad;
    if (scene.width != 0 && scene.height != 0) return scene;
    Workspace::refuseUsage("--size takes WxH, each from 1 to " + std::to_string(kLargestSide));
    return std::nullopt;
}

void warnIfColourless(const Program& program, Workspace& workspace) {
    const PassInfo* pass = program.reflection().pass;
    if (!pass || (!program.reflection().colourTargets.empty() && pass->state.colourMask != 0)) return;
    workspace.report({makeWarning(codes::kNoColour,
                                  "the pass '" + pass->name + "' writes no colour, so only the background shows")});
}

bool reportValidation(const Device& device, Workspace& workspace) {
    const std::vector<std::string> messages = device.takeMessages();
    for (const std::string& message : messages) workspace.fail({}, codes::kValidationMessage, message);
    return messages.empty();
}

}  // namespace spvmix::cli
