// spvmix family and spvmix select: one program for many materials, and how it draws each.
#include <spvmix/family.h>

#include "cli/workspace.h"
#include "support/os/files.h"

namespace spvmix::cli {
namespace {

class FamilyCommand final : public Command {
public:
    Usage usage() override {
        return {
            "family",
            "Make one composition, with choices, that covers several materials and every mix of their parts",
            {
                {"INPUT", &inputs_, "", "Shader, effect or surface names, or source or composition files", true},
                {"-o,--output", &output_, "FILE", "Where to write the composition; - is standard output", true},
                {"--from", &options_.from, "SOURCE",
                 "Where selectors come from: uniform (the default), constant, or a stream's or method's name"},
                {"--split", &splits_, "",
                 "Make as many families as needed, as NAME.0.json and so on, and print each input's"},
            },
            {
                "spvmix family samples/materials/pbr.json samples/materials/marble.json -I samples/shaders -o lit.json",
            },
        };
    }

    ExitCode run(Workspace& workspace) override {
        if (splits_ && !hasExtension(output_, ".json"))
            return Workspace::refuseUsage("--split needs an output that ends with .json");
        std::vector<Composition> materials;
        for (const std::string& input : inputs_)
            if (std::optional<Composition> material = workspace.load(input)) materials.push_back(std::move(*material));
        if (materials.size() != inputs_.size()) return ExitCode::BadInput;
        if (options_.from == "uniform") options_.from.clear();
        options_.names = inputs_;
        if (splits_) return split(workspace, materials);
        const std::optional<Family> family = workspace.take(makeFamily(workspace.library(), materials, options_));
        return family ? workspace.write(output_, toJson(family->composition())) : ExitCode::BadInput;
    }

private:
    ExitCode split(Workspace& workspace, const std::vector<Composition>& materials) const {
        const auto families = workspace.take(sortIntoFamilies(workspace.library(), materials, options_));
        if (!families) return ExitCode::BadInput;
        std::vector<std::string> texts(families->size());
        std::vector<Workspace::Output> outputs;
        std::string list;
        for (size_t i = 0; i < texts.size(); ++i) {
            texts[i] = toJson((*families)[i].family.composition());
            outputs.push_back({std::string(output_).insert(output_.rfind('.'), "." + std::to_string(i)), texts[i]});
            for (const size_t material : (*families)[i].materials)
                list.append(outputs.back().path).append("\t").append(inputs_[material]).append("\n");
        }
        outputs.push_back({"-", list});
        return workspace.write(outputs);
    }

    std::vector<std::string> inputs_;
    std::string output_;
    FamilyOptions options_;
    bool splits_ = false;
};

class SelectCommand final : public Command {
public:
    Usage usage() override {
        return {
            "select",
            "Print the selectors and keys with which a family draws a material",
            {
                {"FAMILY", &family_, "", "A composition with choices", true},
                {"INPUT", &input_, "", "A shader, effect or surface name, or a source or composition file", true},
                {"-o,--output", &output_, "FILE", "Write here instead of to standard output"},
            },
            {
                "spvmix select samples/families/painted.json samples/materials/lambert.json -I samples/shaders",
            },
        };
    }

    ExitCode run(Workspace& workspace) override {
        const std::optional<Composition> composition = workspace.load(family_);
        const std::optional<Composition> material = workspace.load(input_);
        if (!composition || !material) return ExitCode::BadInput;
        const std::optional<Family> family = workspace.take(Family::link(workspace.library(), *composition));
        if (!family) return ExitCode::BadInput;
        Result<Selection> selection = family->select(*material);
        for (Diagnostic& error : selection.diagnostics)
            if (error.location.file.empty()) error.location.file = input_;
        workspace.report(selection.diagnostics);
        return selection ? workspace.write(output_, toJson(*selection)) : ExitCode::BadInput;
    }

private:
    std::string family_;
    std::string input_;
    std::string output_ = "-";
};

}  // namespace

std::unique_ptr<Command> makeFamilyCommand() {
    return std::make_unique<FamilyCommand>();
}

std::unique_ptr<Command> makeSelectCommand() {
    return std::make_unique<SelectCommand>();
}

}  // namespace spvmix::cli
