// spvmix view: shows a program in a window, and swaps in each edit to its sources.
#include <fmt/core.h>
#include <spvmix/reloader.h>

#include "cli/preview_textures.h"

namespace spvmix::cli {
namespace {

class ViewCommand final : public Command {
public:
    Usage usage() override {
        std::vector<Option> options = options_.options();
        options.push_back({"--frames", &frames_, "N", "Close after this many frames"});
        return {"view",
                "Show a program in a window that follows edits to its files",
                std::move(options),
                {"spvmix view samples/materials/marble.json -I samples/shaders"}};
    }

    ExitCode run(Workspace& workspace) override {
        std::optional<PreviewScene> scene = options_.scene();
        if (!scene) return ExitCode::BadUsage;
        // Before the window opens, so that a wrong name does not flash one.
        if (!workspace.load(options_.input)) return ExitCode::BadInput;
        auto window = workspace.take(PreviewWindow::open(options_.input + " - spvmix", *scene, options_.validates));
        return window && show(workspace, *window, *scene) ? ExitCode::Success : ExitCode::BadInput;
    }

private:
    bool show(Workspace& workspace, PreviewWindow& window, PreviewScene& scene) const {
        const auto preview = workspace.take(Preview::create(window.device(), options_.encodesSrgb));
        if (!preview) return false;
        Reloader reloader(window.device(), workspace.library());
        PreviewTextures textures(window.device(), *preview, options_, workspace, &reloader);
        std::optional<TextureProgram> picture;
        std::shared_ptr<LiveProgram> material;
        if (isTextureProgram(options_.input)) {
            picture = textures.addInput(scene);
            if (!picture) return false;
        } else {
            const ProgramSource source{
                .input = options_.input, .loadOptions = workspace.loadOptions(), .supplyVertexStage = true};
            material = workspace.take(reloader.add(source, preview->pipelineState())).value_or(nullptr);
            if (!material || !textures.applySettings(material->parameters())) return false;
            warnIfColourless(material->pipeline().program(), workspace);
        }
        say(fmt::format("showing '{}' on {}; drag to orbit, scroll to zoom, 1 to 3 for the shape, Escape to close",
                        options_.input, window.device().name()));

        bool isValid = true;
        for (uint32_t frame = 0; (frames_ == 0 || frame < frames_) && window.poll(scene); ++frame) {
            for (const ReloadReport& report : reloader.update()) {
                workspace.reportAnew(report.diagnostics);
                say(toText(report));
            }
            if (picture && scene.width != 0 && scene.height != 0) {
                workspace.report(picture->setSize(scene.width, scene.height));
            }
            textures.tick(scene);
            LiveProgram* program = picture ? textures.display(*picture, scene) : material.get();
            if (!program) return false;
            const Diagnostics faults = window.show(*preview, *program, scene);
            // An edit may turn the program into one that cannot be drawn, and the next may turn it back.
            if (!workspace.report(faults) && (frame == 0 || faults[0].code != "pipeline-mismatch")) return false;
            isValid &= reportValidation(window.device(), workspace);
        }
        return isValid;
    }

    static void say(const std::string& line) {
        fmt::print("{}\n", line);
        std::fflush(stdout);
    }

    PreviewOptions options_;
    uint32_t frames_ = 0;
};

}  // namespace

std::unique_ptr<Command> makeViewCommand() {
    return std::make_unique<ViewCommand>();
}

}  // namespace spvmix::cli
