// spvmix check: compiles files without linking.
#include <fmt/core.h>

#include "cli/workspace.h"
#include "support/os/files.h"

namespace spvmix::cli {
namespace {

class CheckCommand final : public Command {
public:
    Usage usage() override {
        return {
            "check",
            "Compile everything in source files, without linking",
            {{"PATH", &paths_, "", "Source files, or folders to look through", true}},
            {"spvmix check samples/surfaces/Rust.sdsl -I samples/shaders",
             "spvmix check samples/shaders --diagnostics json"},
        };
    }

    ExitCode run(Workspace& workspace) override {
        const auto files = workspace.findFiles(paths_, {".sdsl", ".sdfx", ".hlsl", ".sksl"});
        if (!files) return ExitCode::BadInput;
        // The shaders of a folder use each other, from whichever subfolder.
        LibraryOptions options = workspace.libraryOptions();
        std::vector<std::filesystem::path> folders;
        for (const std::string& path : paths_) {
            if (isFolder(path)) folders.push_back(toPath(path));
        }
        options.searchPaths.insert(options.searchPaths.begin(), folders.begin(), folders.end());
        const ShaderLibrary library(options);

        size_t failed = 0;
        for (const std::filesystem::path& file : *files) {
            if (!workspace.report(library.check(file, workspace.loadOptions().macros))) ++failed;
        }
        if (files->size() > 1) fmt::print("{} files checked, {} with errors\n", files->size(), failed);
        return failed == 0 ? ExitCode::Success : ExitCode::BadInput;
    }

private:
    std::vector<std::string> paths_;
};

}  // namespace

std::unique_ptr<Command> makeCheckCommand() {
    return std::make_unique<CheckCommand>();
}

}  // namespace spvmix::cli
