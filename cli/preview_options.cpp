// Turns the options of 'render' and 'view' into the viewer's settings.
#include "cli/preview_options.h"

#include <charconv>

namespace spvmix::cli {
namespace {

constexpr uint32_t kLargestSide = 8192;

uint32_t readSide(std::string_view text) {
    uint32_t side = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), side).ptr;
    return end == text.data() + text.size() && side <= kLargestSide ? side : 0;
}

bool addAssignments(const std::vector<std::string>& texts, std::vector<NamedText>& assignments) {
    for (const std::string& text : texts) {
        const size_t equals = text.find('=');
        if (equals == 0 || equals == std::string::npos) {
            Workspace::refuseUsage("'" + text + "' is not of the form NAME=VALUE");
            return false;
        }
        assignments.push_back({text.substr(0, equals), text.substr(equals + 1)});
    }
    return true;
}

}  // namespace

std::vector<Option> PreviewOptions::options() {
    return {
        {"INPUT", &given_.input, "", "A shader, effect or surface name, or a source or composition file", true},
        {"--set", &values_, "NAME=VALUE", "Set a parameter to 0.5, 1,0,0, #FF8000, a picture or an SkSL file"},
        {"--slot", &slots_, "PATH=MIXINS", "Fill a slot, such as layers[0].source, with mixins or numbers"},
        {"--values", &valuesFile, "FILE", "Start from the values that the panel of 'view' has saved"},
        {"--mesh", &given_.mesh, "FILE", "Draw an OBJ or glTF mesh, framed to fit"},
        {"--shape",
         &shape_,
         "SHAPE",
         "By default a sphere, or a quad if there is no camera matrix",
         false,
         {"sphere", "cube", "quad"}},
        {"--environment", &given_.environment, "FILE", "A panorama for each cube map that is not set"},
        {"--srgb", &given_.isLinear, "", "For shaders that work on linear light: decode colours, encode the result"},
        {"--stream", &given_.stream, "NAME", "Show this stream as the colour"},
        {"--method", &given_.method, "NAME", "Show what this method returns"},
        {"--vertices", &given_.vertexCount, "N", "For a shader that reads no mesh (default: 3)"},
        {"--size", &size_, "WxH", "In pixels; the default is 512x512"},
        {"--yaw", &yaw_, "DEGREES", "Turn the camera around the shape"},
        {"--pitch", &pitch_, "DEGREES", "Raise the camera"},
        {"--distance", &distance_, "RADII", "From the camera to the middle of the shape (default: 4.5)"},
        {"--time", &time_, "SECONDS", "The value of 'Time', 'uTime' and 'iTime'"},
        {"--validation", &validates, "", "Run under Vulkan's validation layer"}};
}

ExitCode PreviewOptions::read(Workspace& workspace, viewer::Settings& settings) const {
    settings = {.input = given_.input, .load = workspace.loadOptions(), .vertexCount = given_.vertexCount};
    settings.load.macros.clear();
    if (!valuesFile.empty()) {
        workspace.markAsInput(toPath(valuesFile));
        if (!workspace.report(viewer::readValuesFile(valuesFile, settings))) return ExitCode::BadInput;
    }
    const std::vector<Composition::Macro>& macros = workspace.loadOptions().macros;
    settings.load.macros.insert(settings.load.macros.end(), macros.begin(), macros.end());
    if (!addAssignments(values_, settings.values) || !addAssignments(slots_, settings.slots)) return ExitCode::BadUsage;
    for (const auto field : {&viewer::Settings::mesh, &viewer::Settings::environment, &viewer::Settings::method,
                             &viewer::Settings::stream})
        if (!(given_.*field).empty()) settings.*field = given_.*field;
    settings.isLinear = settings.isLinear || given_.isLinear;

    PreviewScene& scene = settings.scene;
    for (const auto& [given, number] :
         {std::pair(yaw_, &scene.yaw), {pitch_, &scene.pitch}, {distance_, &scene.distance}, {time_, &scene.time}})
        if (!std::isnan(given)) *number = static_cast<float>(given);
    if (!given_.mesh.empty() && !shape_.empty()) return Workspace::refuseUsage("--mesh and --shape exclude each other");
    if (!given_.mesh.empty()) scene.shape = PreviewShape::Automatic;
    if (shape_ == "sphere") scene.shape = PreviewShape::Sphere;
    if (shape_ == "cube") scene.shape = PreviewShape::Cube;
    if (shape_ == "quad") scene.shape = PreviewShape::Quad;
    const size_t cross = size_.find('x');
    scene.width = readSide(size_.substr(0, cross));
    scene.height = readSide(cross == std::string::npos ? size_ : size_.substr(cross + 1));
    if (scene.width != 0 && scene.height != 0) return ExitCode::Success;
    return Workspace::refuseUsage("--size takes WxH, each from 1 to " + std::to_string(kLargestSide));
}

}  // namespace spvmix::cli
