// spvmix explain: why a program is what it is.
#include <spvmix/describe.h>
#include <spvmix/internal/outline.h>
#include <spvmix/shader_mixer.h>

#include <algorithm>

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
                {"NAME", &name_, "", "Explain only this stream, parameter, method, slot or mixin"},
                {"-o,--output", &output_, "FILE", "Write here instead of to standard output"},
                {"--dot", &asDot_, "", "As a Graphviz picture"},
                {"--composition", &asComposition_, "", "Only print the composition that the input stands for"},
            },
            {
                "spvmix explain samples/materials/pbr.json -I samples/shaders",
                "spvmix explain samples/surfaces/Rust.sdsl Albedo -I samples/shaders",
                "spvmix explain samples/materials/pbr.json -I samples/shaders --dot -o pbr.dot",
                "spvmix explain Water -I samples --param Knobs.Gloss=false --composition -o water.json",
            },
        };
    }

    ExitCode run(Workspace& workspace) override {
        if (asDot_ && asComposition_) return Workspace::refuseUsage("--dot and --composition exclude each other");
        if (!name_.empty() && (asDot_ || asComposition_))
            return Workspace::refuseUsage("a NAME is explained as text, without --dot or --composition");
        const std::optional<Composition> composition = workspace.load(input_);
        if (!composition) return ExitCode::BadInput;
        if (!name_.empty()) return explainName(workspace, *composition);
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
    ExitCode explainName(Workspace& workspace, const Composition& composition) const {
        Result<std::string> text = mixer::explainName(workspace.library(), composition, name_);
        const std::string dropped = explainDropped(workspace, composition);
        if (!text && (dropped.empty() || text.diagnostics.front().code != "unknown-name")) {
            workspace.report(text.diagnostics);
            return ExitCode::BadInput;
        }
        return workspace.write(output_, text.value.value_or("") + dropped);
    }

    /// A block that a pass drops is no part of its composition, so the mixer knows nothing of it.
    std::string explainDropped(Workspace& workspace, const Composition& composition) const {
        const std::optional<ShaderDescription> surface =
            composition.pass ? workspace.findSurface(input_) : std::nullopt;
        const ShaderDescription::Pass* pass =
            surface ? surface->findPass(composition.pass->templateName + "." + composition.pass->name) : nullptr;
        if (!pass) return {};
        std::string text;
        for (const std::string& name : pass->droppedBlocks) {
            const Result<BlockDescription> block =
                workspace.library().describeBlock(name, workspace.loadOptions().macros);
            if (!block) continue;
            const auto isNamed = [&](const std::string& full) { return full == name_ || full.ends_with("." + name_); };
            const bool declares =
                std::ranges::any_of(block->properties, [&](const Property& each) { return isNamed(each.key); }) ||
                std::ranges::any_of(block->fields, [&](const BlockField& each) { return each.name == name_; });
            if (!declares && !isNamed(name)) continue;
            text += "The pass " + pass->info->name + " drops the block " + name +
                    (declares ? ", which declares " + name_ + "," : ",") + " since it needs none of its outputs\n";
        }
        return text;
    }

    /// A composition file may be a pass too, but does not know its blocks.
    std::string explainPass(Workspace& workspace, const Composition& composition) const {
        const PassInfo& info = *composition.pass;
        const std::optional<ShaderDescription> surface = workspace.findSurface(input_);
        const ShaderDescription::Pass* pass =
            surface ? surface->findPass(info.templateName + "." + info.name) : nullptr;
        return toText(pass ? *pass : ShaderDescription::Pass{composition.pass}) + "\n";
    }

    std::string input_;
    std::string name_;
    std::string output_ = "-";
    bool asDot_ = false;
    bool asComposition_ = false;
};

}  // namespace

std::unique_ptr<Command> makeExplainCommand() {
    return std::make_unique<ExplainCommand>();
}

}  // namespace spvmix::cli
