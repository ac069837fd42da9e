// One sphere in a window, whose material changes every second while it is drawn. Edits to samples/shaders show too.
// An argument ends the program after that many changes.
#include <spvmix/reloader.h>

#include "samples/material_system.h"

int main(int argumentCount, char** arguments) {
    using namespace spvmix;
    using sample::check;
    const size_t lastChange = argumentCount > 1 ? std::strtoul(arguments[1], nullptr, 10) : SIZE_MAX;
    const std::vector<sample::Material> materials = sample::gallery();

    PreviewScene scene;
    PreviewWindow window = check(PreviewWindow::open("Switching materials", scene));
    const Preview preview = check(Preview::create(window.device()));
    ShaderLibrary library({.searchPaths = {SPVMIX_SAMPLE_SHADERS}});
    Reloader reloader(window.device(), library);
    const auto program = check(reloader.add({.composition = compose(materials[0])}, preview.pipelineState()));
    // A value waits until a composition has its key, so all can be set now.
    for (const sample::Material& material : materials) apply(material, window.device(), program->parameters());

    size_t requested = 0, reported = 0;
    while (reported < lastChange && window.poll(scene)) {
        if (scene.time > static_cast<float>(requested + 1)) {
            const sample::Material& next = materials[++requested % materials.size()];
            std::printf("switching to %s\n", next.name.c_str());
            reloader.change(*program, {.composition = compose(next)});
        }
        for (const ReloadReport& report : reloader.update()) {
            std::printf("%s    %s\n", toText(report.diagnostics).c_str(), toText(report).c_str());
            ++reported;
        }
        check(window.show(preview, *program, scene));
    }
}
