// The interface of a subcommand. A command describes its options as plain data, so that only command_line.cpp needs
// CLI11.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace spvmix::cli {

enum class ExitCode : uint8_t { Success = 0, BadInput = 1, BadUsage = 2 };

struct Option {
    /// "-o,--output", or a bare "INPUT" for a positional argument.
    std::string names;
    /// A bool is a flag. A vector takes one value each time it is given, or all that remain if positional.
    std::variant<bool*, std::string*, uint32_t*, double*, std::vector<std::string>*> target;
    std::string valueName;
    std::string help;
    bool isRequired = false;
    std::vector<std::string> choices;
    /// The heading in the help text, if not the usual one.
    std::string group;
};

struct Usage {
    std::string name;
    std::string summary;
    std::vector<Option> options;
    std::vector<std::string> examples;
};

class Workspace;

class Command {
public:
    virtual ~Command() = default;

    /// Describes the command's own options, which point into the command. Those of a Workspace are added to every
    /// command.
    virtual Usage usage() = 0;
    virtual ExitCode run(Workspace& workspace) = 0;
    /// Whether the nearest `spvmix.json` gives it defaults.
    virtual bool readsProjectFile() const { return true; }
};

using Commands = std::vector<std::unique_ptr<Command>>;

/// Parses the arguments and runs the command that they name.
ExitCode runCommandLine(const Commands& commands, int argumentCount, const char* const* arguments);

std::unique_ptr<Command> makeLinkCommand();
std::unique_ptr<Command> makeCompileCommand();
std::unique_ptr<Command> makeCheckCommand();
std::unique_ptr<Command> makeBuildCommand();
std::unique_ptr<Command> makeTestCommand();
std::unique_ptr<Command> makeRenderCommand();
std::unique_ptr<Command> makeViewCommand();
std::unique_ptr<Command> makeServeCommand();
std::unique_ptr<Command> makeLspCommand();
std::unique_ptr<Command> makeExplainCommand();
std::unique_ptr<Command> makeFamilyCommand();
std::unique_ptr<Command> makeSelectCommand();
std::unique_ptr<Command> makeDescribeCommand();
std::unique_ptr<Command> makeBenchCommand();
std::unique_ptr<Command> makeDiffCommand();
std::unique_ptr<Command> makePackCommand();

}  // namespace spvmix::cli
