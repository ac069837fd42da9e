// spvmix compile: the fragment of one shader, or all that an input needs.
#include <fmt/core.h>
#include <spvmix/fragment_recorder.h>
#include <spvmix/shader_mixer.h>

#include "cli/codes.h"
#include "cli/workspace.h"
#include "support/os/files.h"

namespace spvmix::cli {
namespace {

class CompileCommand final : public Command {
public:
    Usage usage() override {
        return {
            "compile",
            "Compile one shader to a fragment, or with --all every shader that an input needs",
            {
                {"INPUT", &input_, "", "A source file or Name<arguments>; with --all, any INPUT", true},
                {"-o,--output", &output_, "PATH", "The file to write; with --all, the folder"},
                {"--all", &all_, "", "Write every fragment that linking the input needs"},
                {"--emit", &format_, "", "A fragment, or the three-address code as text", false, {"spirv", "tac"}},
            },
            {
                "spvmix compile samples/shaders/lights/Sky.sdsl -o Sky.spv",
                "spvmix compile 'Checker<16, 8>' -I samples/shaders --emit tac",
                "spvmix compile samples/materials/pbr.json -I samples/shaders --all -o fragments",
            },
        };
    }

    ExitCode run(Workspace& workspace) override {
        if (all_ && format_ == "tac") return Workspace::refuseUsage("--emit tac takes one shader, not --all");
        if (output_.empty() && format_ != "tac") return Workspace::refuseUsage("--output is required");
        const std::optional<Composition> composition = workspace.load(input_);
        if (!composition) return ExitCode::BadInput;
        return all_ ? compileAll(workspace, *composition) : compileOne(workspace, *composition);
    }

private:
    ExitCode compileOne(Workspace& workspace, const Composition& composition) const {
        // An SkSL file loads with the pixel stage that draws it.
        const bool isSksl = hasExtension(input_, ".sksl");
        if (!isSksl && (composition.mixins.size() != 1 || !composition.slots.empty() || composition.pass)) {
            return workspace.fail({}, codes::kNotOneShader,
                                  fmt::format("'{}' is not one shader; --all compiles all that it needs", input_));
        }
        const Composition::Mixin& mixin = composition.mixins.back();
        if (format_ == "tac") {
            const auto text = workspace.take(workspace.library().dumpCode(mixin, composition.macros));
            return text ? workspace.write(output_.empty() ? "-" : output_, *text) : ExitCode::BadInput;
        }
        const auto words = workspace.take(workspace.library().compile(mixin, composition.macros));
        return words ? workspace.write(output_, asBytes(*words)) : ExitCode::BadInput;
    }

    static bool record(Workspace& workspace, const FragmentRecorder& recorder, const Composition& composition) {
        Diagnostics diagnostics = ShaderMixer(recorder).link(composition).diagnostics;
        // A part of a program, such as what fills a slot, needs fragments too.
        if (!composition.mixins.empty()) {
            std::erase_if(diagnostics, [](const Diagnostic& it) { return it.code == "entry-points"; });
        }
        return workspace.report(diagnostics);
    }

    ExitCode compileAll(Workspace& workspace, const Composition& composition) const {
        const bool takesAllPasses = composition.pass && workspace.loadOptions().pass.empty();
        const std::optional<ShaderDescription> surface = takesAllPasses ? workspace.findSurface(input_) : std::nullopt;
        const FragmentRecorder recorder(workspace.library());
        bool isSound = record(workspace, recorder, composition);
        for (size_t i = 1; surface && i < surface->passes.size(); ++i) {
            isSound &= record(workspace, recorder, surface->passes[i].composition);
        }
        if (!isSound) return ExitCode::BadInput;

        std::error_code error;
        std::filesystem::create_directories(toPath(output_), error);
        if (error) return workspace.fail(output_, codes::kCannotWrite, "cannot make the folder: " + error.message());
        const std::vector<FragmentFile> files = recorder.files();
        std::vector<Workspace::Output> outputs;
        outputs.reserve(files.size());
        for (const FragmentFile& file : files) {
            outputs.push_back({joinPath(output_, file.name), asBytes(file.words)});
        }
        return workspace.write(outputs);
    }

    std::string input_;
    std::string output_;
    std::string format_ = "spirv";
    bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> makeCompileCommand() {
    return std::make_unique<CompileCommand>();
}

}  // namespace spvmix::cli
