// spvmix explain: why a program is what it is.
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
                {"INPUT", &input_, "", "A shader or effect name, a source file, or a composition file", true},
                {"-o,--output", &output_, "FILE", "Write here instead of to standard output"},
                {"--dot", &asDot_, "", "As a Graphviz picture"},
                {"--composition", &asComposition_, "", "Only print the composition that the input stands for"},
            },
            {
                "spvmix explain brick.json -I shaders",
                "spvmix explain brick.json -I shaders --dot | dot -Tsvg > brick.svg",
                "spvmix explain Water -I shaders --param Knobs.Fog=false --composition -o water.json",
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
        if (!text->ends_with('\n')) *text += '\n';
        return workspace.write(output_, *text);
    }

private:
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
