// A wall of twenty screens, all from samples/textures/Screen.sksl. It runs in a window, where edits to that file show;
// or, given a file name, it draws one picture.
#include <spvmix/reloader.h>
#include <spvmix/texture_program.h>

#include <fstream>

#include "samples/material_system.h"

namespace {

using namespace spvmix;
using sample::check;

constexpr int kScreens = 20;
constexpr int kChannels = 5;

std::string keyOf(int screen) {
    return "Wall.Screen" + std::to_string(screen);
}

struct Room {
    explicit Room(const Device& device)
        : preview(check(Preview::create(device, true))),
          reloader(device, library),
          scheduler(device, library, &reloader) {
        Composition wall("Wall<5, 4>");
        for (int i = 0; i < kScreens; ++i) wall.append("monitors", "MappedMonitor<" + keyOf(i) + ">");
        material = check(reloader.add({.composition = wall, .supplyVertexStage = true}, preview.pipelineState()));
        for (int i = 0; i < kScreens; ++i) addScreen(i);
    }

    void addScreen(int index) {
        constexpr std::array kHues{0.4F, 0.09F, 0.54F, 0.47F, 0.93F, 0.6F, 0.12F};
        TextureProgram& screen =
            screens.emplace_back(check(scheduler.add({.file = SPVMIX_SAMPLE_TEXTURES "/Screen.sksl"},
                                                     {.width = 256, .height = 192, .rate = 15, .mips = Mips::Srgb})));
        check(screen.diagnostics());
        check(screen.set("uChannel", (index + index / kChannels * 2) % kChannels));
        check(screen.set("uSeed", static_cast<float>(index)));
        check(screen.set("uHue", kHues[index % kHues.size()]));
        check(material->parameters().set(keyOf(index), screen.srgbTexture()));
    }

    ShaderLibrary library{{.searchPaths = {SPVMIX_SAMPLE_TEXTURES}}};
    Preview preview;
    Reloader reloader;
    TextureScheduler scheduler;
    std::shared_ptr<LiveProgram> material;
    std::vector<TextureProgram> screens;
};

void show(PreviewScene scene) {
    PreviewWindow window = check(PreviewWindow::open("A wall of screens", scene));
    Room room(window.device());
    while (window.poll(scene)) {
        for (const ReloadReport& report : room.reloader.update()) {
            std::printf("%s%s\n", toText(report.diagnostics).c_str(), toText(report).c_str());
        }
        check(room.scheduler.tick(scene.time));
        check(window.show(room.preview, *room.material, scene));
    }
}

}  // namespace

int main(int argumentCount, char** arguments) {
    const PreviewScene scene{.width = 960, .height = 640};
    if (argumentCount < 2) {
        show(scene);
        return EXIT_SUCCESS;
    }
    Room room(check(Device::create()));
    check(room.scheduler.tick(scene.time));
    const Picture picture = check(room.preview.render(*room.material, scene));
    if (std::ofstream(arguments[1], std::ios::binary) << toPng(picture) << std::flush) return EXIT_SUCCESS;
    std::fprintf(stderr, "cannot write %s\n", arguments[1]);
    return EXIT_FAILURE;
}
