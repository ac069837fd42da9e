// spvmix render: draws any input to a picture file.
#include "cli/codes.h"
#include "cli/preview_options.h"

namespace spvmix::cli {
namespace {

class RenderCommand final : public Command {
public:
    Usage usage() override {
        std::vector<Option> options = options_.options();
        options.insert(options.begin() + 1,
                       {"-o,--output", &output_, "FILE", "The PNG, JPEG, TGA or HDR file to write", true});
        return {"render",
                "Draw a material, an image effect or any other shader to a picture",
                std::move(options),
                {"spvmix render samples/materials/marble.json -I samples/shaders -o marble.png",
                 "spvmix render samples/textures/Screen.sksl --time 2 --set uChannel=3 -o screen.jpg",
                 "spvmix render Poster -I samples --shape cube --set Map=docs/images/wall.jpg -o poster.png"}};
    }

    ExitCode run(Workspace& workspace) override {
        viewer::Settings settings;
        if (const ExitCode code = options_.read(workspace, settings); code != ExitCode::Success) return code;
        if (!viewer::isPicturePath(output_))
            return Workspace::refuseUsage("the name of the output must end in .png, .jpg, .jpeg, .tga or .hdr");
        const std::optional<viewer::Rendered> rendered =
            workspace.take(viewer::render(workspace.library(), settings, output_, options_.validates));
        if (!rendered) return ExitCode::BadInput;
        for (const std::string& file : rendered->files) workspace.markAsInput(toPath(file));
        if (!rendered->remark.empty()) workspace.remark(codes::kUnsetInputs, rendered->remark);
        return workspace.write(output_, rendered->bytes);
    }

private:
    PreviewOptions options_;
    std::string output_;
};

}  // namespace

std::unique_ptr<Command> makeRenderCommand() {
    return std::make_unique<RenderCommand>();
}

}  // namespace spvmix::cli
