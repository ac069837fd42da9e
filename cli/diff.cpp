// spvmix diff: the interface transition between two modules.
#include <spvmix/read_interface.h>

#include <fstream>

#include "cli/codes.h"
#include "cli/workspace.h"
#include "support/os/files.h"

namespace spvmix::cli {
namespace {

std::optional<ShaderInterface> readModule(Workspace& workspace, const std::string& path) {
    std::error_code error;
    const uintmax_t size = std::filesystem::file_size(toPath(path), error);
    std::vector<uint32_t> words(error ? 0 : size / sizeof(uint32_t));
    std::ifstream file(toPath(path), std::ios::binary);
    if (error || !file.read(reinterpret_cast<char*>(words.data()),
                            static_cast<std::streamsize>(std::span(words).size_bytes()))) {
        workspace.fail(path, codes::kNoInput, "the file cannot be read" + (error ? ": " + error.message() : ""));
        return std::nullopt;
    }
    workspace.markAsInput(path);
    return workspace.take(readInterface(words, path));
}

class DiffCommand final : public Command {
public:
    Usage usage() override {
        return {
            "diff",
            "Show how the bindings and stages of two SPIR-V modules differ, whichever compiler made them",
            {
                {"OLD", &oldPath_, "", "The module before", true},
                {"NEW", &newPath_, "", "The module after", true},
                {"--json", &asJson_, "", "As JSON, which also lists what is kept"},
            },
            {"spvmix diff pbr.spv blit.spv", "spvmix diff pbr.spv blit.spv --json"},
        };
    }

    ExitCode run(Workspace& workspace) override {
        const std::optional<ShaderInterface> before = readModule(workspace, oldPath_);
        const std::optional<ShaderInterface> after = readModule(workspace, newPath_);
        if (!before || !after) return ExitCode::BadInput;
        const Transition transition = compare(*before, *after);
        if (asJson_) return workspace.write("-", toJson(transition));
        std::string text = transition.summary.empty() ? "the interfaces are the same\n" : toText(transition);
        for (const auto& [name, reason] : transition.staleNames)
            text.append("stale name '").append(name).append("': ").append(reason).append("\n");
        return workspace.write("-", text);
    }

private:
    std::string oldPath_;
    std::string newPath_;
    bool asJson_ = false;
};

}  // namespace

std::unique_ptr<Command> makeDiffCommand() {
    return std::make_unique<DiffCommand>();
}

}  // namespace spvmix::cli
