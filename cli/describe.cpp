// spvmix describe: a surface, a template or a block, as JSON.
#include <fmt/core.h>
#include <spvmix/describe.h>
#include <spvmix/generate_shader.h>

#include "cli/workspace.h"

namespace spvmix::cli {
namespace {

class DescribeCommand final : public Command {
public:
    Usage usage() override {
        return {
            "describe",
            "Print a surface's passes and properties, a template's points or a block's fields, as JSON",
            {
                {"INPUT", &input_, "", "A surface's name or file, or the file to find the template or block in"},
                {"-o,--output", &output_, "FILE", "Write here instead of to standard output"},
                {"--template", &template_, "NAME", "Describe this template"},
                {"--setting", &settings_, "NAME=VALUE", "A setting of that template"},
                {"--block", &block_, "NAME", "Describe this block"},
                {"--set-per-group", &options_.setPerGroup, "", "Give each resource group its own descriptor set"},
                {"--host-layout", &hostLayoutFile_, "FILE",
                 "The sets, offsets and push constants that the host has chosen"},
            },
            {
                "spvmix describe samples/surfaces/Rust.sdsl -I samples/shaders",
                "spvmix describe --template Lit --setting AlphaClipping=true -I samples/shaders",
                "spvmix describe samples/surfaces/Rust.sdsl --block Corrode -I samples/shaders",
            },
        };
    }

    ExitCode run(Workspace& workspace) override {
        if (!template_.empty() && !block_.empty())
            return Workspace::refuseUsage("--template and --block exclude each other");
        if (template_.empty() && !settings_.empty()) return Workspace::refuseUsage("--setting needs --template");
        if (template_.empty() && block_.empty()) {
            if (input_.empty()) return Workspace::refuseUsage("give a surface, --template or --block");
            if (!workspace.readHostLayout(hostLayoutFile_, options_)) return ExitCode::BadInput;
            return print(workspace, generateShader(workspace.library(), input_, workspace.loadOptions(), options_));
        }
        std::vector<NamedText> settings;
        for (const std::string& text : settings_) {
            const size_t equals = text.find('=');
            if (equals == 0 || equals == std::string::npos)
                return Workspace::refuseUsage(fmt::format("--setting takes NAME=VALUE, not '{}'", text));
            settings.push_back({text.substr(0, equals), text.substr(equals + 1)});
        }
        if (!input_.empty()) {
            if (!workspace.findFiles({input_}, {".sdsl"})) return ExitCode::BadInput;
            // This puts the file first in the search. It need have no root, and its faults are met again below.
            (void)workspace.library().load(input_, workspace.loadOptions());
        }
        const std::vector<Composition::Macro>& macros = workspace.loadOptions().macros;
        if (template_.empty()) return print(workspace, workspace.library().describeBlock(block_, macros));
        return print(workspace, workspace.library().describeTemplate(template_, settings, macros));
    }

private:
    template <class Description>
    ExitCode print(Workspace& workspace, Result<Description> result) const {
        const std::optional<Description> description = workspace.take(std::move(result));
        return description ? workspace.write(output_, toJson(*description)) : ExitCode::BadInput;
    }

    std::string input_;
    std::string output_ = "-";
    std::string template_;
    std::string block_;
    std::vector<std::string> settings_;
    std::string hostLayoutFile_;
    LinkOptions options_;
};

}  // namespace

std::unique_ptr<Command> makeDescribeCommand() {
    return std::make_unique<DescribeCommand>();
}

}  // namespace spvmix::cli
