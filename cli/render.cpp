// spvmix render: draws a program on a shape, to a PNG file.
#include <spvmix/device_link.h>
#include <spvmix/shader_mixer.h>

#include "cli/preview_textures.h"

namespace spvmix::cli {
namespace {

class RenderCommand final : public Command {
public:
    Usage usage() override {
        std::vector<Option> options = options_.options();
        options.insert(options.begin() + 1, {"-o,--output", &output_, "FILE", "The PNG file to write", true});
        return {"render",
                "Draw a program on a sphere, a cube or a quad",
                std::move(options),
                {"spvmix render samples/materials/marble.json -I samples/shaders -o marble.png",
                 "spvmix render samples/textures/Screen.sksl --time 2 --set uChannel=3 -o screen.png",
                 "spvmix render Poster -I samples --shape cube --set Print.Map=docs/images/rust.png -o poster.png"}};
    }

    ExitCode run(Workspace& workspace) override {
        const std::optional<PreviewScene> scene = options_.scene();
        if (!scene) return ExitCode::BadUsage;
        const std::optional<Picture> picture = draw(workspace, *scene);
        return picture ? workspace.write(output_, toPng(*picture)) : ExitCode::BadInput;
    }

private:
    std::optional<Picture> draw(Workspace& workspace, const PreviewScene& scene) const {
        const auto root = workspace.load(options_.input);
        if (!root) return std::nullopt;
        const auto device = workspace.take(Device::create({.validation = options_.validates}));
        if (!device) return std::nullopt;
        const auto linked =
            workspace.take(linkFor(*device, ShaderMixer(workspace.library()), *root, {.supplyVertexStage = true}));
        if (!linked) return std::nullopt;
        const auto preview = workspace.take(Preview::create(*device, options_.encodesSrgb));
        if (!preview) return std::nullopt;
        PreviewTextures textures(*device, *preview, options_, workspace);
        std::optional<Picture> picture;
        if (isTextureProgram(options_.input)) {
            const std::optional<TextureProgram> program = textures.addInput(scene);
            if (!program || !textures.tick(scene)) return std::nullopt;
            if (scene.shape == PreviewShape::Automatic) {
                picture = workspace.take(toPicture(*device, program->texture()));
            } else if (LiveProgram* display = textures.display(*program, scene)) {
                picture = workspace.take(preview->render(*display, scene));
            }
        } else if (const auto pipeline = workspace.take(Pipeline::create(*device, *linked, preview->pipelineState()))) {
            warnIfColourless(*linked, workspace);
            LiveProgram material(*pipeline);
            if (!textures.applySettings(material.parameters()) || !textures.tick(scene)) return std::nullopt;
            picture = workspace.take(preview->render(material, scene));
        }
        return reportValidation(*device, workspace) ? picture : std::nullopt;
    }

    PreviewOptions options_;
    std::string output_;
};

}  // namespace

std::unique_ptr<Command> makeRenderCommand() {
    return std::make_unique<RenderCommand>();
}

}  // namespace spvmix::cli
