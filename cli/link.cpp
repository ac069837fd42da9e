// spvmix link: one module with every stage, or a file for each stage.
#include <spvmix/shader_mixer.h>

#include <bit>

#include "cli/target_flags.h"
#include "cli/workspace.h"
#include "support/os/files.h"
#include "support/os/process/process.h"

namespace spvmix::cli {
namespace {

/// "out/sky.glsl" gives "out/sky.frag.glsl". Standard output and devices take all stages in turn.
std::string pathFor(const std::string& output, StageMask stage) {
    constexpr std::array kSuffixes{".vert", ".tesc", ".tese", ".geom", ".frag", ".comp"};
    if (isStandardOutput(output) || isNullDevice(output)) return output;
    const size_t extension = pathText(toPath(output).extension()).size();
    return std::string(output).insert(output.size() - extension, kSuffixes[std::countr_zero(stage)]);
}

class LinkCommand final : public Command {
public:
    Usage usage() override {
        return {
            "link",
            "Link a shader, effect, surface or composition into SPIR-V, GLSL, HLSL or MSL",
            targetFlags_.after({
                {"INPUT", &input_, "", "A shader, effect or surface name, or a source or composition file", true},
                {"-o,--output", &output_, "FILE", "Where to write the module; - is standard output", true},
                {"--reflect", &reflectionFile_, "FILE", "Also write its reflection, as JSON"},
                {"--set-per-group", &options_.setPerGroup, "", "Give each resource group its own descriptor set"},
                {"--host-layout", &hostLayoutFile_, "FILE",
                 "The sets, offsets and push constants that the host has chosen"},
                {"--no-demote", &options_.noDemote, "", "Make 'discard' end the pixel, even before a derivative"},
                {"--fixed-image-formats", &options_.fixedImageFormats, "",
                 "Give each image the format of its element type"},
                {"--stage",
                 &stage_,
                 "",
                 "Link just this stage of a plain HLSL file",
                 false,
                 {"vs", "hs", "ds", "gs", "ps", "cs", "as", "ms"}},
                {"--fragments", &fragmentPath_, "PATH",
                 "Link from a pack or from what 'compile --all' wrote, not from source"},
            }),
            {
                "spvmix link samples/hlsl/Blit.hlsl -o blit.spv",
                "spvmix link samples/materials/pbr.json -I samples/shaders -o pbr.spv --reflect pbr.json",
                "spvmix link Water -I samples --param Knobs.Lamps=8 -o water.spv",
                "spvmix link samples/surfaces/Rust.sdsl -I samples/shaders --pass ShadowCaster -o shadow.spv",
                "spvmix link samples/materials/pbr.json -I samples/shaders --target glsl -O -o pbr.glsl",
            },
        };
    }

    ExitCode run(Workspace& workspace) override {
        if (!stage_.empty()) {
            constexpr std::string_view kInOrderOfStage = "vs hs ds gs ps cs as ms";
            options_.onlyStage = static_cast<Stage>(kInOrderOfStage.find(stage_) / 3);
        }
        const std::optional<TargetOptions> target = targetFlags_.resolve(workspace);
        if (!target) return ExitCode::BadUsage;
        target_ = *target;
        options_.debugLinesOnly = !target_.keepsDebugVariables();
        if (!workspace.readHostLayout(hostLayoutFile_, options_)) return ExitCode::BadInput;
        if (fragmentPath_.empty()) {
            const std::optional<Composition> composition = workspace.load(input_);
            return composition ? link(workspace, workspace.library(), *composition) : ExitCode::BadInput;
        }
        const auto fragments = workspace.take(loadFragments(fragmentPath_));
        if (!fragments) return ExitCode::BadInput;
        workspace.markAsInput(fragmentPath_);
        for (const std::string& file : listFolder(fragmentPath_, false).files) {
            if (hasExtension(file, ".spv")) workspace.markAsInput(file);
        }
        const std::optional<Composition> composition = loadWithoutSources(workspace);
        return composition ? link(workspace, **fragments, *composition) : ExitCode::BadInput;
    }

private:
    /// A composition file or an effect at hand is still read. Anything else names a shader among the fragments.
    std::optional<Composition> loadWithoutSources(Workspace& workspace) const {
        const bool isSource = hasExtension(input_, ".sdsl");
        if (!isSource || isFile(input_)) return workspace.load(input_);
        return workspace.load(std::string(stemOf(input_)));
    }

    ExitCode link(Workspace& workspace, const FragmentSource& source, const Composition& composition) const {
        std::optional<Program> program;
        {
            const TimeTrace::Span span(workspace.trace(), "link", input_);
            program = workspace.take(ShaderMixer(source).link(composition, options_));
        }
        if (!program) return ExitCode::BadInput;
        if (const BufferLayout layout = program->reflection().layout;
            workspace.isLayoutGiven() && layout != workspace.libraryOptions().layout) {
            return workspace.fail(
                fragmentPath_, "mixed-layouts",
                "these fragments were compiled with the layout '" + std::string(nameOf(layout)) + "'");
        }
        return write(workspace, *program);
    }

    std::optional<std::vector<TargetCode>> makeCode(Workspace& workspace, const Program& program) const {
        const TimeTrace::Span span(workspace.trace(), "translate", input_);
        Result<std::vector<TargetCode>> code = translate(program, target_);
        for (Diagnostic& error : code.diagnostics) error.location.file = input_;
        return workspace.take(std::move(code));
    }

    ExitCode write(Workspace& workspace, const Program& program) const {
        const std::optional<std::vector<TargetCode>> code = makeCode(workspace, program);
        if (!code) return ExitCode::BadInput;
        const bool isSplit = target_.splitStages || target_.target != Target::Spirv;
        std::vector<Workspace::Output> outputs;
        for (const TargetCode& part : *code) {
            outputs.push_back({isSplit ? pathFor(output_, part.stages) : output_, part.bytes});
        }
        if (reflectionFile_.empty()) return workspace.write(outputs);
        const std::string reflection =
            isSplit ? toJson(program.reflection(), target_.target, *code) : toJson(program.reflection());
        outputs.push_back({reflectionFile_, reflection});
        return workspace.write(outputs);
    }

    std::string input_;
    std::string output_;
    std::string reflectionFile_;
    std::string fragmentPath_;
    std::string stage_;
    std::string hostLayoutFile_;
    LinkOptions options_;
    TargetFlags targetFlags_;
    TargetOptions target_;
};

}  // namespace

std::unique_ptr<Command> makeLinkCommand() {
    return std::make_unique<LinkCommand>();
}

}  // namespace spvmix::cli
