// spvmix lsp: the language server, on standard input and output.
#include <spvmix/internal/language_server.h>

#include <cstdio>

#include "cli/workspace.h"
#include "support/os/files.h"

namespace spvmix::cli {
namespace {

class LspCommand final : public Command {
public:
    Usage usage() override { return {"lsp", "Serve an editor over the Language Server Protocol", {}, {"spvmix lsp"}}; }

    /// Each file has its own.
    bool readsProjectFile() const override { return false; }

    ExitCode run(Workspace& workspace) override {
        tools::LanguageServerOptions options{.macros = workspace.loadOptions().macros};
        for (const std::string& folder : pathTexts(workspace.libraryOptions().searchPaths)) {
            options.searchFolders.push_back(normalPath(absolutePath(folder)));
        }
        return tools::serveLanguage(stdin, stdout, options) ? ExitCode::Success : ExitCode::BadInput;
    }
};

}  // namespace

std::unique_ptr<Command> makeLspCommand() {
    return std::make_unique<LspCommand>();
}

}  // namespace spvmix::cli
