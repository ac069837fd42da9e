// What 'spvmix render' and 'spvmix view' do: show any input, with whatever it needs supplied. It is not installed.
#pragma once

#include <spvmix/preview.h>
#include <spvmix/shader_library.h>

#include <functional>
#include <string>
#include <vector>

namespace spvmix::viewer {

/// All that decides a picture.
struct Settings {
    std::string input;
    LoadOptions load;
    std::vector<NamedText> values;  ///< Of parameters. A later one wins.
    std::vector<NamedText> slots;   ///< By path: mixins, numbers, or nothing.
    std::string mesh;               ///< A file. It is drawn while the scene's shape is `Automatic`.
    std::string environment;        ///< A picture, for each cube map that is not set.
    std::string method;             ///< The one that gives the colour, in place of the entry point.
    std::string stream;             ///< The one to show as the colour.
    uint32_t vertexCount = 3;       ///< For a program that reads no mesh.
    bool isLinear = false;          ///< The program reads and writes light, which is encoded for display.
    PreviewScene scene;
};

/// Applies a file that the panel has saved, on top of `settings`.
Diagnostics readValuesFile(const std::string& path, Settings& settings);

struct Rendered {
    std::string bytes;
    std::string remark;              ///< What the picture was drawn without, or nothing.
    std::vector<std::string> files;  ///< The pictures and meshes that were read.
};

/// Whether `render` knows the format of the path's extension. A path without one gets PNG.
bool isPicturePath(std::string_view path);
/// Draws one picture, in the format of `outputPath`.
Result<Rendered> render(ShaderLibrary& library, const Settings& settings, std::string_view outputPath, bool validation);

struct WindowOptions {
    std::string valuesFile;  ///< Where the panel saves. By default it picks a new name.
    uint32_t frames = 0;     ///< Close after this many. 0 is never.
    bool validation = false;
    std::function<void(const Diagnostics&)> report;
    std::function<void(const std::string&)> say;
};

struct WindowOutcome {
    bool isSuccess = false;
    /// A thread is still inside the driver, and uses the library. The process must end without destroying anything.
    bool isDriverBusy = false;
};

/// Shows a window until it is closed. Call it on the main thread, which is also where the options' functions run.
WindowOutcome view(ShaderLibrary& library, const Settings& settings, const WindowOptions& options);

}  // namespace spvmix::viewer
