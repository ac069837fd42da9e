// spvmix view: shows any input in a window with a panel, and follows each edit to its files.
#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

#include "cli/preview_options.h"
#include "support/os/files.h"

namespace spvmix::cli {
namespace {

class ViewCommand final : public Command {
public:
    Usage usage() override {
        std::vector<Option> options = options_.options();
        options.push_back({"--frames", &frames_, "N", "Close after this many frames"});
        return {"view",
                "Show a shader in a window that has its controls and follows edits to its files",
                std::move(options),
                {"spvmix view samples/materials/marble.json -I samples/shaders"}};
    }

    ExitCode run(Workspace& workspace) override {
        viewer::Settings settings;
        if (const ExitCode code = options_.read(workspace, settings); code != ExitCode::Success) return code;
        // A broken file can be mended while the window is open, but a wrong name cannot.
        const Result<Composition> root = workspace.library().load(settings.input, settings.load);
        if (!root && !isFile(settings.input) && root.diagnostics.front().location.line == 0) {
            workspace.report(root.diagnostics);
            return ExitCode::BadInput;
        }
        const auto say = [](const std::string& line) {
            fmt::print("{}\n", line);
            std::fflush(stdout);
        };
        const auto report = [&](const Diagnostics& diagnostics) { workspace.reportAnew(diagnostics); };
        const viewer::WindowOutcome outcome = viewer::view(
            workspace.library(), settings, {options_.valuesFile, frames_, options_.validates, report, say});
        const ExitCode code = outcome.isSuccess ? ExitCode::Success : ExitCode::BadInput;
        if (outcome.isDriverBusy) std::_Exit(static_cast<int>(code));
        return code;
    }

private:
    PreviewOptions options_;
    uint32_t frames_ = 0;
};

}  // namespace

std::unique_ptr<Command> makeViewCommand() {
    return std::make_unique<ViewCommand>();
}

}  // namespace spvmix::cli
