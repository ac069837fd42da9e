// The commands about a material. Each takes the URI of a file. None starts a program: for the viewer, the client is
// given the arguments.
#include <fmt/core.h>
#include <spvmix/shader_mixer.h>
#include <spvmix/target.h>
#include <spvmix/validate.h>

#include <algorithm>
#include <set>

#include "support/os/paths.h"
#include "tools/lsp/requests.h"

namespace spvmix::tools::lsp {
namespace {

/// Empty if there is no argument.
std::string argumentOf(const Request& request) {
    const std::span<const JsonValue> arguments = listOf(request.params, "arguments");
    if (arguments.empty() || arguments.front().kind == JsonValue::Kind::Null) return {};
    std::string path = request.workspace.pathOf(arguments.front().text);
    if (path.empty()) refuseParams("the argument must be the URI of a file");
    return path;
}

/// The file itself if it is a composition or there is no material, and otherwise the material.
std::string inputOf(const Request& request) {
    const std::string path = argumentOf(request);
    if (path.empty()) refuseParams("the command needs the URI of a file");
    const OpenProject& project = request.workspace.projectOf(path);
    return project.materialPath.empty() || project.sources->isComposition(path) ? path : project.materialPath;
}

template <class T>
T valueOrFail(Result<T> result) {
    if (result) return std::move(*result.value);
    std::erase_if(result.diagnostics, [](const Diagnostic& each) { return each.severity != Severity::Error; });
    result.diagnostics.resize(std::min<size_t>(result.diagnostics.size(), 1));
    throw Refusal{kRequestFailed, toText(result.diagnostics)};
}

/// Calls `show` with a mixer and the input's composition, and returns its text.
template <class Show>
Json showInput(const Request& request, Target target, const Show& show) {
    const std::string input = inputOf(request);
    const OpenProject& project = request.workspace.projectOf(input);
    const auto sources =
        request.workspace.makeSources(project, project.settings.layout.value_or(defaultLayout(target)));
    const LibrarySnapshot snapshot = sources->snapshotFor(input).searchingFirst(input);
    const Composition composition = valueOrFail(snapshot.load(input, project.loadOptions));
    return {{"uri", request.workspace.uriOf(input)}, {"text", show(ShaderMixer(snapshot), composition)}};
}

Json showSpirv(const Request& request) {
    return showInput(request, Target::Spirv, [](const ShaderMixer& mixer, const Composition& composition) {
        return disassemble(valueOrFail(mixer.link(composition)).words());
    });
}

Json showGlsl(const Request& request) {
    return showInput(request, Target::Glsl, [](const ShaderMixer& mixer, const Composition& composition) {
        std::string text;
        for (const TargetCode& code :
             valueOrFail(translate(valueOrFail(mixer.link(composition)), {.target = Target::Glsl}))) {
            text += fmt::format("// {}\n{}\n", code.entryPoint, code.bytes);
        }
        return text;
    });
}

Json showExplanation(const Request& request) {
    return showInput(request, Target::Spirv, [](const ShaderMixer& mixer, const Composition& composition) {
        return valueOrFail(mixer.explain(composition));
    });
}

Json viewerArguments(const Request& request) {
    const std::string input = inputOf(request);
    if (input.starts_with('<')) throw Refusal{kRequestFailed, "the viewer needs a saved file"};
    const OpenProject& project = request.workspace.projectOf(input);
    if (!project.file.empty()) return Json::array({"view", input, "--project", project.file});
    Json arguments = Json::array({"view", input, "--no-project"});
    for (const std::string& folder : project.settings.searchFolders) {
        arguments.push_back("-I");
        arguments.push_back(folder);
    }
    return arguments;
}

Json listMaterials(const Request& request) {
    std::set<std::string> paths;
    for (OpenProject* project : request.workspace.allProjects()) {
        for (std::string& path : project->sources->materials()) {
            if (request.workspace.isEditable(path)) paths.insert(std::move(path));
        }
    }
    Json list = Json::array();
    for (const std::string& path : paths) {
        list.push_back({{"uri", request.workspace.uriOf(path)},
                        {"isPicked", request.workspace.projectOf(path).materialPath == path}});
    }
    return list;
}

/// With no argument, no project has a material any more.
Json setMaterial(const Request& request) {
    const std::string path = argumentOf(request);
    for (OpenProject* project :
         path.empty() ? request.workspace.allProjects() : std::vector{&request.workspace.projectOf(path)}) {
        request.workspace.setMaterial(*project, path);
    }
    request.state.publisher.noteChange();
    return nullptr;
}

constexpr std::pair<std::string_view, Json (*)(const Request&)> kCommands[] = {
    {"spvmix.listMaterials", listMaterials},
    {"spvmix.setMaterial", setMaterial},
    {"spvmix.spirv", showSpirv},
    {"spvmix.glsl", showGlsl},
    {"spvmix.explain", showExplanation},
    {"spvmix.viewerArguments", viewerArguments},
};

Json executeCommand(const Request& request) {
    const std::string wanted = textOf(request.params, "command");
    for (const auto& [name, run] : kCommands) {
        if (name == wanted) return run(request);
    }
    refuseParams(fmt::format("there is no command '{}'", wanted));
}

}  // namespace

HandlerTable commandHandlers() {
    static constexpr std::pair<std::string_view, Handler> kHandlers[] = {
        {"workspace/executeCommand", asText<executeCommand>}};
    return kHandlers;
}

void describeCommands(Json& capabilities) {
    for (const auto& [name, run] : kCommands) capabilities["executeCommandProvider"]["commands"].push_back(name);
}

}  // namespace spvmix::tools::lsp
