#include "cli/workspace.h"

#include <fmt/core.h>
#include <spvmix/internal/project.h>

#include <algorithm>
#include <cstdio>
#include <tuple>

#include "cli/codes.h"
#include "cli/dxc/arguments.h"
#include "cli/sample_library.h"
#include "support/diagnostics.h"
#include "support/os/files.h"

namespace spvmix::cli {
namespace {

constexpr size_t kLargestParameterFile = size_t{16} << 20;

bool isMacroName(std::string_view name) {
    const auto isLetter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    return !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 &&
           std::all_of(name.begin(), name.end(), isLetter);
}

bool hasTarget(Command& command) {
    const std::vector<Option> options = command.usage().options;
    return std::any_of(options.begin(), options.end(), [](const Option& option) { return option.names == "--target"; });
}

bool changesCode(const tools::Project& project) {
    const auto settingsOf = [](const HlslOptions& hlsl) {
        return std::tuple(hlsl.version, hlsl.has16BitTypes, hlsl.packsRows, hlsl.shiftT, hlsl.shiftS, hlsl.shiftB,
                          hlsl.shiftU);
    };
    return !project.macros.empty() || project.layout.has_value() || settingsOf(project.hlsl) != settingsOf({});
}

}  // namespace

std::vector<Option> Workspace::options() {
    std::vector<Option> options = {
        {"-I,--include", &arguments_.searchPaths, "DIR", "Search this folder and its subfolders; the first hit wins"},
        {"--project", &arguments_.projectFile, "FILE", "Take defaults from this file, not the nearest spvmix.json"},
        {"--no-project", &arguments_.skipsProject, "", "Read no spvmix.json"},
        {"--no-samples", &arguments_.skipsSamples, "", "Do not search the installed sample mixins after those"},
        {"-D,--define", &arguments_.macros, "NAME[=VALUE]", "Define a macro, overriding the root composition's"},
        {"--param", &arguments_.parameters, "KEY=VALUE", "Set an effect parameter: a number, true, a shader, JSON"},
        {"--params", &arguments_.parameterFile, "FILE", "Read effect parameters from a JSON file; --param wins"},
        {"--pass", &loadOptions_.pass, "[TEMPLATE.]NAME", "The pass of a surface (default: its first)"},
        {"--entry", &arguments_.hlsl.entries, "[vs=|ps=|cs=]NAME", "An entry point of a plain HLSL file"},
        {"--shift-t", &arguments_.hlsl.shiftT, "N", "In plain HLSL, the binding of register t0 (default: 0)"},
        {"--shift-s", &arguments_.hlsl.shiftS, "N", "That of s0 (default: 128)"},
        {"--shift-b", &arguments_.hlsl.shiftB, "N", "That of b0 (default: 256)"},
        {"--shift-u", &arguments_.hlsl.shiftU, "N", "That of u0 (default: 384)"},
        {"--hlsl-version",
         &arguments_.hlslVersion,
         "",
         "The version of the language (default: 2018)",
         false,
         {"2016", "2017", "2018", "2021", "202x"}},
        {"--enable-16bit-types", &arguments_.hlsl.has16BitTypes, "", "Give half and the min16 types 16 bits"},
        {"--row-major", &arguments_.hlsl.packsRows, "", "Pack matrices by row, unless the source says otherwise"},
        {"-g,--debug-info", &libraryOptions_.debugInfo, "", "Put source text, lines and variables into the module"},
        {"--layout",
         &arguments_.layout,
         "",
         "How to pack buffers",
         false,
         {"d3d", "std140", "scalar", "dxc", "dxc-dx", "dxc-gl", "dxc-scalar"}},
        {"--dxc", &arguments_.dxcFlags, "'FLAGS'", "Options as DXC spells them; see 'spvmix dxc -help'"},
        {"-j,--jobs", &libraryOptions_.threads, "N", "Compile on at most N threads (default: one for each core)"},
        {"--cache", &arguments_.cacheFolder, "DIR", "Keep compiled mixins in this folder"},
        {"--cache-limit", &arguments_.cacheMebibytes, "MIB", "The size that the cache may grow to (default: 256)"},
        {"--time-trace", &arguments_.traceFile, "FILE", "Write the time of each phase, in Chrome's trace format"},
        {"--diagnostics", &reporter_.settings.format, "", "The format of errors and warnings", false, {"text", "json"}},
        {"--all-diagnostics", &reporter_.settings.showsAll, "", "Do not stop after a few screens of them"},
        {"--color,--colour", &reporter_.settings.colour, "", "Colour them", false, {"auto", "always", "never"}},
    };
    for (Option& option : options) option.group = "Options of every command";
    return options;
}

ExitCode Workspace::run(Command& command) {
    const bool namesProject = !arguments_.projectFile.empty();
    const size_t givenFolders = arguments_.searchPaths.size();
    ExitCode code = readProject(command);
    // A server's clients can read all that it searches, so a file found above the working folder must not add to that.
    if (!namesProject && projectFile().starts_with("../") && arguments_.searchPaths.size() > givenFolders &&
        command.usage().name == "serve") {
        arguments_.searchPaths.resize(givenFolders);
        if (reporter_.settings.format != "json")
            remark({}, fmt::format("the folders of {0} are served only with --project {0}", projectFile()));
    }
    if (code == ExitCode::Success) code = prepare();
    if (code == ExitCode::Success && targetOptions_ != TargetOptions() && !hasTarget(command)) {
        code = refuseUsage("--dxc: this command makes no target code, so it cannot take a flag that changes it");
    }
    if (code == ExitCode::Success) code = command.run(*this);
    if (code == ExitCode::BadUsage) return code;
    if (trace()) code = std::max(code, write(arguments_.traceFile, trace_.toJson()));
    reporter_.finish();
    return code;
}

/// Fills in what the options leave unsaid.
ExitCode Workspace::readProject(const Command& command) {
    std::string& file = arguments_.projectFile;
    if (!file.empty() && arguments_.skipsProject) return refuseUsage("--project and --no-project exclude each other");
    if (!file.empty() && !command.readsProjectFile()) return refuseUsage("this command takes no --project");
    const bool searches = file.empty() && !arguments_.skipsProject && command.readsProjectFile();
    if (searches) {
        // A relative path keeps this machine's folders out of messages and debug information.
        const std::string here = absolutePath({});
        file = pathText(toPath(tools::findProjectFile(here)).lexically_relative(toPath(here)));
    }
    Result<tools::Project> read =
        file.empty() ? Result<tools::Project>{tools::Project(), {}} : tools::readProject(file);
    if (searches && !read && !read.diagnostics.empty())
        read.diagnostics.back().notes.push_back({"this is read as the project file, unless you give --no-project", {}});
    const std::optional<tools::Project> project = take(std::move(read));
    if (!project) return ExitCode::BadInput;
    if (!file.empty()) markAsInput(toPath(file));

    // The user may not know of a file above the working folder.
    if (searches && file.starts_with("../") && changesCode(*project) && reporter_.settings.format != "json")
        remark({}, fmt::format("taking settings from {}; --no-project leaves them out", file));

    for (const std::string& folder : project->searchFolders) {
        if (isFolder(folder)) arguments_.searchPaths.push_back(folder);
    }
    projectMacros_ = project->macros;
    if (arguments_.layout.empty() && project->layout) arguments_.layout = nameOf(*project->layout);
    HlslOptions& hlsl = arguments_.hlsl;
    hlsl.version = project->hlsl.version;
    hlsl.has16BitTypes = hlsl.has16BitTypes || project->hlsl.has16BitTypes;
    hlsl.packsRows = hlsl.packsRows || project->hlsl.packsRows;
    for (const auto shift : {&HlslOptions::shiftT, &HlslOptions::shiftS, &HlslOptions::shiftB, &HlslOptions::shiftU}) {
        if (hlsl.*shift == kNoShift) hlsl.*shift = project->hlsl.*shift;
    }
    return ExitCode::Success;
}

ExitCode Workspace::prepare() {
    for (const std::string& folder : arguments_.searchPaths) {
        if (!isFolder(folder)) {
            report({makeWarning(codes::kNoInput, "there is no such search folder", {folder})});
        }
        libraryOptions_.searchPaths.push_back(toPath(folder));
    }
    if (const std::filesystem::path samples = findSampleLibrary(); !samples.empty() && !arguments_.skipsSamples) {
        libraryOptions_.searchPaths.push_back(samples);
    }
    if (const std::string& folder = arguments_.cacheFolder; !folder.empty()) {
        makeFolders(folder);
        if (!isFolder(folder) || !isWritable(folder)) {
            report({makeWarning(codes::kCannotWrite, "cannot write to the cache folder", {folder})});
        }
    }
    for (auto layout = BufferLayout::Direct3D; layout <= BufferLayout::DxcScalar;
         layout = BufferLayout(int(layout) + 1)) {
        if (arguments_.layout == nameOf(layout)) libraryOptions_.layout = layout;
    }
    libraryOptions_.cacheFolder = toPath(arguments_.cacheFolder);
    libraryOptions_.cacheLimitBytes = uint64_t{arguments_.cacheMebibytes} << 20;
    if (!arguments_.traceFile.empty()) libraryOptions_.trace = &trace_;
    const ExitCode code = readMacros();
    return code == ExitCode::Success ? readParameters() : code;
}

ExitCode Workspace::readDxcFlags() {
    dxc::Arguments given{.hlsl = arguments_.hlsl, .library = libraryOptions_};
    try {
        std::string text;
        for (const std::string& flags : arguments_.dxcFlags) text += flags + '\n';
        dxc::readCompileFlags(text, given);
    } catch (const dxc::UsageError& error) {
        return refuseUsage(fmt::format("--dxc: {}", error.what()));
    }
    if (given.library.layout != libraryOptions_.layout) arguments_.layout = nameOf(given.library.layout);
    libraryOptions_ = given.library;
    targetOptions_ = given.target;
    loadOptions_.macros = given.hlsl.toMacros();
    loadOptions_.macros.insert(loadOptions_.macros.end(), projectMacros_.begin(), projectMacros_.end());
    loadOptions_.macros.insert(loadOptions_.macros.end(), given.macros.begin(), given.macros.end());
    return ExitCode::Success;
}

ExitCode Workspace::readMacros() {
    if (const std::string& version = arguments_.hlslVersion; !version.empty()) {
        arguments_.hlsl.version = version == "202x" ? 2029 : static_cast<uint32_t>(std::stoul(version));
    }
    if (const ExitCode code = readDxcFlags(); code != ExitCode::Success) return code;
    for (const std::string& text : arguments_.macros) {
        const size_t equals = text.find('=');
        const std::string name = text.substr(0, equals);
        if (!isMacroName(name.substr(0, name.find('('))))
            return refuseUsage(fmt::format("-D takes NAME or NAME=VALUE, not '{}'", text));
        loadOptions_.macros.push_back({name, equals == std::string::npos ? "1" : text.substr(equals + 1)});
    }
    return ExitCode::Success;
}

ExitCode Workspace::readParameters() {
    if (const std::string& path = arguments_.parameterFile; !path.empty()) {
        std::string bytes;
        if (const std::error_code error = readFile(path, kLargestParameterFile, bytes)) {
            return fail(path, codes::kNoInput, "cannot read the parameters: " + error.message());
        }
        markAsInput(path);
        std::optional<EffectParameters> parameters = take(parseEffectParameters(bytes, path));
        if (!parameters) return ExitCode::BadInput;
        loadOptions_.parameters = std::move(*parameters);
    }
    for (const std::string& text : arguments_.parameters) {
        const size_t equals = text.find('=');
        if (equals == 0 || equals == std::string::npos) {
            return refuseUsage(fmt::format("--param takes KEY=VALUE, not '{}'", text));
        }
        const std::string key = text.substr(0, equals);
        Result<EffectValue> value = EffectValue::parse(text.substr(equals + 1));
        if (!value) return refuseUsage(fmt::format("--param {}: {}", key, value.diagnostics.front().message));
        loadOptions_.parameters.set(key, std::move(*value));
    }
    return ExitCode::Success;
}

bool Workspace::readHostLayout(const std::string& path, LinkOptions& options) {
    if (path.empty()) return true;
    std::string bytes;
    if (const std::error_code error = readFile(path, kLargestParameterFile, bytes)) {
        fail(path, codes::kNoInput, "cannot read the host's layout: " + error.message());
        return false;
    }
    markAsInput(path);
    hostLayout_ = take(parseHostLayout(bytes, path));
    if (hostLayout_) options.hostLayout = &*hostLayout_;
    return hostLayout_.has_value();
}

ShaderLibrary& Workspace::library() {
    if (!library_) library_ = std::make_unique<ShaderLibrary>(libraryOptions_);
    return *library_;
}

std::optional<Composition> Workspace::load(const std::string& input) {
    return take(library().load(input, loadOptions_));
}

std::optional<ShaderDescription> Workspace::findSurface(const std::string& input) {
    return library().describe(input, loadOptions_).value;
}

ExitCode Workspace::write(const std::vector<Output>& outputs) {
    std::vector<std::filesystem::path> inputs = library_ ? library_->filesRead() : std::vector<std::filesystem::path>();
    inputs.insert(inputs.end(), inputs_.begin(), inputs_.end());
    return report(writeOutputs(outputs, inputs)) ? ExitCode::Success : ExitCode::BadInput;
}

ExitCode Workspace::fail(const std::string& file, std::string_view code, std::string message) {
    report({makeError(code, std::move(message), {file})});
    return ExitCode::BadInput;
}

void Workspace::remark(std::string_view code, const std::string& text) {
    if (reporter_.settings.format == "json") {
        report({makeWarning(code, text)});
    } else {
        std::fprintf(stderr, "spvmix: note: %s\n", text.c_str());
    }
}

ExitCode Workspace::refuseUsage(const std::string& message) {
    std::fprintf(stderr, "spvmix: error: %s\n", message.c_str());
    return ExitCode::BadUsage;
}

std::optional<std::vector<std::filesystem::path>> Workspace::findFiles(const std::vector<std::string>& paths,
                                                                       const std::vector<std::string>& extensions) {
    std::vector<std::filesystem::path> files;
    bool isComplete = true;
    for (const std::string& path : paths) {
        const size_t countBefore = files.size();
        const bool isFolder = spvmix::isFolder(path);
        if (isFile(path)) files.push_back(toPath(path));
        if (isFolder) {
            for (const std::string& file : listFolder(path, true).files) {
                const auto matches = [&](const std::string& ending) { return hasExtension(file, ending); };
                if (std::any_of(extensions.begin(), extensions.end(), matches)) files.push_back(toPath(file));
            }
        }
        if (files.size() > countBefore) continue;
        fail(path, codes::kNoInput, isFolder ? "this folder holds no source files" : "there is no such file or folder");
        isComplete = false;
    }
    if (!isComplete) return std::nullopt;
    inputs_.insert(inputs_.end(), files.begin(), files.end());
    return files;
}

}  // namespace spvmix::cli
