// spvmix explain: why a program is what it is.
#include <spvmix/describe.h>
#include <spvmix/shader_mixer.h>

#include "cli/workspace.h"

namespace spvmix::cli {
namespace {

class ExplainCommand final : public Command {
public:
    Usage usage() override {
        return {
            "explain",
            "Show a program's nodes, mixin order, override chains, streams and parameters",
            {
                {"INPUT", &input_, "", "A shader, effect or surface name, or a source or composition file", true},
                {"-o,--output", &output_, "FILE", "Write here instead of to standard output"},
                {"--dot", &asDot_, "", "As a Graphviz picture"},
                {"--composition", &asComposition_, "", "Only print the composition that the input stands for"},
            },
            {
                "spvmix explain samples/materials/pbr.json -I samples/shaders",
                "spvmix explain samples/materials/pbr.json -I samples/shaders --dot -o pbr.dot",
                "spvmix explain Water -I samples --param Knobs.Gloss=false --composition -o water.json",
            },
        };
    }

    ExitCode run(Workspace& workspace) override {
        if (asDot_ && asComposition_) return Workspace::refuseUsage("--dot and --composition exclude each other");
        const std::optional<Composition> composition = workspace.load(input_);
        if (!composition) return ExitCode::BadInput;
        const ExplainFormat format = asDot_ ? ExplainFormat::Dot : ExplainFormat::Text;
        std::optional<std::string> text =
            asComposition_ ? toJson(*composition)
                           : workspace.take(ShaderMixer(workspace.library()).explain(*composition, format));
        if (!text) return ExitCode::BadInput;
        if (composition->pass && !asDot_ && !asComposition_) text->insert(0, explainPass(workspace, *composition));
        if (!text->ends_with('\n')) *text += '\n';
        return workspace.write(output_, *text);
    }

private:
    /// A composition file may be a pass too, but does not know its blocks.
    std::string explainPass(Workspace& workspace, const Composition& composition) const {
        const PassInfo& info = *composition.pass;
        const std::optional<ShaderDescription> surface = workspace.findSurface(input_);
        const ShaderDescription::Pass* pass =
            surface ? surface->findPass(info.templateName + "." + info.name) : nullptr;
        return toText(pass ? *pass : ShaderDescription::Pass{composition.pass}) + "\n";
    }

    std::string input_;
    std::string output_ = "-";
    bool asDot_ = false;
    bool asComposition_ = false;
};

}  // namespace

std::unique_ptr<Command> makeExplainCommand() {
    return std::make_unique<ExplainCommand>();
}

}  // namespace spvmix::cli
