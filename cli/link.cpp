// spvmix link: one module with every stage.
#include <spvmix/shader_mixer.h>

#include "cli/workspace.h"
#include "frontend/library/disk.h"

namespace spvmix::cli {
namespace {

class LinkCommand final : public Command {
public:
    Usage usage() override {
        return {
            "link",
            "Link a shader, effect or composition into one SPIR-V module",
            {
                {"INPUT", &input_, "", "A shader or effect name, a source file, or a composition file", true},
                {"-o,--output", &output_, "FILE", "Where to write the module; - is standard output", true},
                {"--reflect", &reflectionFile_, "FILE", "Also write its reflection, as JSON"},
                {"--set-per-group", &options_.setPerGroup, "", "Give each resource group its own descriptor set"},
                {"--stage", &stage_, "", "Link just this stage of a plain HLSL file", false, {"vs", "ps", "cs"}},
                {"--fragments", &fragmentPath_, "PATH",
                 "Link from a pack or from what 'compile --all' wrote, not from source"},
            },
            {
                "spvmix link Sky.sdsl -o sky.spv",
                "spvmix link brick.json -I shaders -o brick.spv --reflect brick.reflection.json",
                "spvmix link Water.ShadowCaster -I shaders --param Knobs.Taps=4 -o water.spv",
            },
        };
    }

    ExitCode run(Workspace& workspace) override {
        if (!stage_.empty()) {
            options_.onlyStage = stage_ == "vs" ? Stage::Vertex : stage_ == "ps" ? Stage::Fragment : Stage::Compute;
        }
        if (fragmentPath_.empty()) {
            const std::optional<Composition> composition = workspace.load(input_);
            return composition ? link(workspace, workspace.library(), *composition) : ExitCode::BadInput;
        }
        const auto fragments = workspace.take(loadFragments(fragmentPath_));
        if (!fragments) return ExitCode::BadInput;
        workspace.markAsInput(fragmentPath_);
        for (const std::string& file : frontend::listFolder(fragmentPath_, false).files) {
            if (frontend::hasExtension(file, ".spv")) workspace.markAsInput(file);
        }
        const std::optional<Composition> composition = loadWithoutSources(workspace);
        return composition ? link(workspace, **fragments, *composition) : ExitCode::BadInput;
    }

private:
    /// A composition file or an effect at hand is still read. Anything else names a shader among the fragments.
    std::optional<Composition> loadWithoutSources(Workspace& workspace) const {
        const bool isSource = frontend::hasExtension(input_, ".sdsl");
        if (!isSource || frontend::isFile(input_)) return workspace.load(input_);
        return workspace.load(std::string(frontend::stemOf(input_)));
    }

    ExitCode link(Workspace& workspace, const FragmentSource& source, const Composition& composition) const {
        std::optional<Program> program;
        {
            const TimeTrace::Span span(workspace.trace(), "link", input_);
            program = workspace.take(ShaderMixer(source).link(composition, options_));
        }
        if (!program) return ExitCode::BadInput;
        if (reflectionFile_.empty()) return workspace.write(output_, asBytes(program->words()));
        const std::string reflection = toJson(program->reflection());
        return workspace.write({{output_, asBytes(program->words())}, {reflectionFile_, reflection}});
    }

    std::string input_;
    std::string output_;
    std::string reflectionFile_;
    std::string fragmentPath_;
    std::string stage_;
    LinkOptions options_;
};

}  // namespace

std::unique_ptr<Command> makeLinkCommand() {
    return std::make_unique<LinkCommand>();
}

}  // namespace spvmix::cli
