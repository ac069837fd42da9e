#include "cli/target_flags.h"

#include "cli/workspace.h"

namespace spvmix::cli {

std::vector<Option> TargetFlags::after(std::vector<Option> options) {
    std::vector<Option> own = {
        {"--target", &target_, "", "What to write (default: spirv)", false, {"spirv", "glsl", "essl", "hlsl", "msl"}},
        {"-O,--optimise", &forSpeed_, "", "Optimise for speed; the interface stays as it is"},
        {"--optimise-size", &forSize_, "", "Or -Os: optimise for size"},
        {"--validate", &options_.validate, "", "Run the SPIR-V validator"},
        {"--strip", &options_.strip, "", "Leave out names and debug information"},
        {"--split-stages", &options_.splitStages, "", "Make a module for each stage, as other targets always do"},
    };
    for (Option& option : own) {
        option.group = "Target";
        options.push_back(std::move(option));
    }
    return options;
}

std::optional<TargetOptions> TargetFlags::resolve(Workspace& workspace) const {
    if (forSpeed_ && forSize_) {
        Workspace::refuseUsage("give either -O or -Os, not both");
        return std::nullopt;
    }
    TargetOptions options = workspace.targetOptions();
    options.validate = options_.validate;
    options.strip |= options_.strip;
    options.splitStages = options_.splitStages;
    options.target = targetNamed(target_).value_or(Target::Spirv);
    if (forSpeed_) options.optimisation = Optimisation::Speed;
    if (forSize_) options.optimisation = Optimisation::Size;
    workspace.preferLayout(defaultLayout(options.target));
    return options;
}

}  // namespace spvmix::cli
