// The spvmix command.
#include <cstdio>
#include <exception>
#include <string_view>

#include "cli/command.h"
#include "cli/dxc.h"
#include "support/os/process/process.h"

int main(int argumentCount, char** arguments) {
    using namespace spvmix::cli;
    spvmix::prepareProcess();
    if (argumentCount > 1 && std::string_view(arguments[1]) == "dxc") {
        return dxc::run({arguments + 2, arguments + argumentCount});
    }
    try {
        Commands commands;
        commands.push_back(makeLinkCommand());
        commands.push_back(makeCompileCommand());
        commands.push_back(makeCheckCommand());
        commands.push_back(makeBuildCommand());
#if SPVMIX_VULKAN
        commands.push_back(makeTestCommand());
        commands.push_back(makeRenderCommand());
        commands.push_back(makeViewCommand());
#endif
        commands.push_back(makeServeCommand());
        commands.push_back(makeLspCommand());
        commands.push_back(makeExplainCommand());
        commands.push_back(makeFamilyCommand());
        commands.push_back(makeSelectCommand());
        commands.push_back(makeDescribeCommand());
        commands.push_back(makeDiffCommand());
        commands.push_back(makePackCommand());
        commands.push_back(makeBenchCommand());
        return static_cast<int>(runCommandLine(commands, argumentCount, arguments));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "spvmix: error: %s\n", error.what());
        return static_cast<int>(ExitCode::BadInput);
    }
}
