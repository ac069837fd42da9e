// Turns the commands' option descriptions into a CLI11 parser, and runs the chosen command.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/command.h"
#include "cli/workspace.h"

namespace spvmix::cli {
namespace {

CLI::Option* addTarget(CLI::App& parser, const Option& option) {
    if (const auto* flag = std::get_if<bool*>(&option.target)) {
        return parser.add_flag(option.names, **flag, option.help);
    }
    if (const auto* list = std::get_if<std::vector<std::string>*>(&option.target)) {
        const bool isPositional = option.names.front() != '-';
        // CLI11's own conversion would split a value in square brackets.
        const CLI::callback_t store = [values = *list](const CLI::results_t& results) {
            *values = results;
            return true;
        };
        return parser.add_option(option.names, store, option.help)
            ->expected(1, isPositional ? -1 : 1)
            ->allow_extra_args(isPositional)
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
    if (const auto* text = std::get_if<std::string*>(&option.target)) {
        return parser.add_option(option.names, **text, option.help);
    }
    if (const auto* count = std::get_if<uint32_t*>(&option.target)) {
        return parser.add_option(option.names, **count, option.help);
    }
    return parser.add_option(option.names, *std::get<double*>(option.target), option.help);
}

CLI::Option* addOption(CLI::App& parser, const Option& option) {
    CLI::Option* added = addTarget(parser, option);
    added->required(option.isRequired)->type_name(option.valueName);
    if (!option.group.empty()) added->group(option.group);
    if (option.choices.empty()) return added;
    const std::string list = CLI::detail::join(option.choices, "|");
    added->type_name(list)->check([choices = option.choices, list](const std::string& value) {
        const bool isKnown = std::find(choices.begin(), choices.end(), value) != choices.end();
        return isKnown ? std::string() : "'" + value + "' is not one of " + list;
    });
    return added;
}

CLI::App* addCommand(CLI::App& program, Command& command, Workspace& workspace, bool listsAll) {
    const Usage usage = command.usage();
    CLI::App* parser = program.add_subcommand(usage.name, usage.summary);
    for (const Option& option : usage.options) addOption(*parser, option);
    parser->get_help_ptr()->group("");
    // Described in full, the options of every command would push the command's own off the screen.
    constexpr size_t kLineLength = 100;
    std::string names, line;
    for (const Option& option : workspace.options()) {
        CLI::Option* added = addOption(*parser, option);
        if (listsAll) continue;
        added->group("");
        if (line.size() + option.names.size() > kLineLength) names += std::exchange(line, "") + "\n";
        line += "  " + option.names;
    }
    parser->footer("Examples:\n  " + CLI::detail::join(usage.examples, "\n  ") +
                   (listsAll ? "" : "\n\nOptions of every command, which --help-all describes:\n" + names + line));
    return parser;
}

ExitCode refuse(const CLI::App& program, const CLI::ParseError& error, const std::string& firstArgument) {
    const std::vector<CLI::App*> chosen = program.get_subcommands();
    const std::string help = "; see 'spvmix " + (chosen.empty() ? "" : chosen[0]->get_name() + " ") + "--help'";
    if (chosen.empty()) return Workspace::refuseUsage("'" + firstArgument + "' is not a command" + help);
    return Workspace::refuseUsage(error.what() + help);
}

}  // namespace

ExitCode runCommandLine(const Commands& commands, int argumentCount, const char* const* arguments) {
    Workspace workspace;
    CLI::App program("Compiles SDSL mixins and links them into SPIR-V.", "spvmix");
    // On Windows too, an argument that starts with a slash is a path.
    program.allow_windows_style_options(false);
    program.set_version_flag("--version", "spvmix " SPVMIX_VERSION);
    program.require_subcommand(1);
    program.get_formatter()->column_width(34);
    std::vector<CLI::App*> parsers;
    const bool listsAll = std::count(arguments, arguments + argumentCount, std::string_view("--help-all")) != 0;
    for (const auto& command : commands) parsers.push_back(addCommand(program, *command, workspace, listsAll));
    program.footer(
        "An INPUT is a shader or effect name, a source file, or a composition file (.json).\n"
        "'spvmix dxc' takes the arguments of DXC; 'spvmix dxc -help' lists them.\n"
        "'spvmix COMMAND --help' lists a command's options, with examples.\n"
        "The exit code is 0 on success, 1 for errors in the input or failed tests, and 2 for wrong usage.");
    if (argumentCount < 2) {
        std::cerr << program.help();
        return ExitCode::BadUsage;
    }

    // CLI11 would read -Os as -O -s.
    std::vector<const char*> words(arguments, arguments + argumentCount);
    for (const char*& word : words) {
        if (std::string_view(word) == "-Os") word = "--optimise-size";
        if (std::string_view(word) == "--help-all") word = "--help";
    }
    try {
        program.parse(argumentCount, words.data());
    } catch (const CLI::ParseError& error) {
        if (error.get_exit_code() != 0) return refuse(program, error, arguments[1]);
        program.exit(error);
        return ExitCode::Success;
    }
    size_t chosen = 0;
    while (!parsers[chosen]->parsed()) ++chosen;
    return workspace.run(*commands[chosen]);
}

}  // namespace spvmix::cli
