#include "cli/dxc.h"

#include <fmt/core.h>
#include <spvmix/shader_mixer.h>
#include <spvmix/validate.h>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstring>
#include <deque>
#include <utility>

#include "cli/dxc/arguments.h"
#include "cli/dxc/warnings.h"
#include "cli/outputs.h"
#include "cli/reporter.h"
#include "support/os/files.h"

namespace spvmix::cli::dxc {
namespace {

constexpr int kWrongUsage = 1;
/// The low byte of E_FAIL, which DXC returns from `main`.
constexpr int kCompileFailed = 5;

std::string listingOf(const std::string& module) {
    std::vector<uint32_t> words(module.size() / sizeof(uint32_t));
    std::memcpy(words.data(), module.data(), module.size());
    return disassemble(words);
}

std::string headerOf(const std::string& module, const std::string& variable) {
    const auto isLetter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    if (!std::all_of(variable.begin(), variable.end(), isLetter)) {
        throw UsageError(fmt::format("'{}' cannot name an array; give a name with -Vn", variable));
    }
    std::string text = fmt::format("const unsigned char {}[] = {{", variable);
    for (size_t i = 0; i < module.size(); ++i) {
        text += fmt::format("{}{}0x{:02x}", i == 0 ? "" : ",", i % 12 == 0 ? "\n  " : " ", uint8_t(module[i]));
    }
    return text + "\n};\n";
}

std::string forMakefile(const std::string& path) {
    if (path.find_first_of("\n\r\t;=|") != std::string::npos) {
        throw UsageError(fmt::format("a Makefile rule cannot name the file '{}'", path));
    }
    std::string text;
    for (const char letter : path) {
        if (letter == ' ' || letter == '#' || letter == ':') text += '\\';
        if (letter == '$') text += '$';
        text += letter;
    }
    return text;
}

class Job {
public:
    explicit Job(Arguments arguments) : arguments_(std::move(arguments)), library_(arguments_.library) {
        macros_ = arguments_.hlsl.toMacros();
        macros_.insert(macros_.end(), arguments_.macros.begin(), arguments_.macros.end());
    }

    int run() {
        if (!isFile(arguments_.input)) {
            throw UsageError(fmt::format("there is no file '{}'", arguments_.input));
        }
        if (const std::optional<Composition> file = take(library_.load(arguments_.input, {.macros = macros_}))) {
            if (arguments_.onlyPreprocesses || arguments_.onlyListsIncludes) {
                preprocess(file->mixins.front().name);
            } else {
                compile(*file);
            }
        }
        applyWarningFlags(arguments_.warningFlags, diagnostics_);
        const bool hasFailed = hasErrors(diagnostics_);
        if (hasFailed) {
            outputs_.clear();
        } else {
            addDependencies();
        }
        if (!arguments_.messageFile.empty()) add(arguments_.messageFile, toText(std::exchange(diagnostics_, {})));

        const Diagnostics faults = writeOutputs(outputs_, library_.filesRead());
        Reporter reporter;
        reporter.report(diagnostics_);
        reporter.report(faults);
        reporter.finish();
        return hasFailed ? kCompileFailed : faults.empty() ? 0 : kWrongUsage;
    }

private:
    template <class T>
    std::optional<T> take(Result<T> result) {
        diagnostics_.insert(diagnostics_.end(), result.diagnostics.begin(), result.diagnostics.end());
        return std::move(result.value);
    }

    void add(const std::string& path, std::string bytes) {
        outputs_.push_back({path, contents_.emplace_back(std::move(bytes))});
    }

    std::string besideInput(const char* extension) const {
        return pathText(toPath(arguments_.input).replace_extension(extension));
    }

    void preprocess(const std::string& file) {
        std::optional<std::string> text = take(library_.preprocess(toPath(file), macros_));
        if (!text || !arguments_.onlyPreprocesses) return;
        add(arguments_.preprocessedFile.empty() ? besideInput(".i") : arguments_.preprocessedFile, std::move(*text));
    }

    void compile(const Composition& file) {
        // As in DXC, `discard` demotes a pixel only where the target is known to have that.
        const TargetOptions& target = arguments_.target;
        const bool canDemote =
            target.spirvMinorVersion >= 6 ||
            std::count(target.extensions.begin(), target.extensions.end(), "SPV_EXT_demote_to_helper_invocation") != 0;
        const std::optional<Program> program = take(ShaderMixer(library_).link(
            file,
            {.noDemote = !canDemote, .builtInDistances = true, .debugLinesOnly = !arguments_.asksForDebugVariables}));
        if (!program) return;
        Result<std::vector<TargetCode>> translated = translate(*program, target);
        for (Diagnostic& error : translated.diagnostics) error.location.file = arguments_.input;
        const std::optional<std::vector<TargetCode>> code = take(std::move(translated));
        if (!code) return;

        const std::string& module = code->front().bytes;
        if (!arguments_.moduleFile.empty()) add(arguments_.moduleFile, module);
        if (!arguments_.headerFile.empty()) {
            const std::string& variable = arguments_.headerVariable;
            add(arguments_.headerFile, headerOf(module, variable.empty() ? "g_" + arguments_.entry : variable));
        }
        if (!arguments_.listingFile.empty()) add(arguments_.listingFile, listingOf(module));
        if (outputs_.empty()) add("-", listingOf(module));
    }

    void addDependencies() {
        const bool isToFile = arguments_.writesDepfile || !arguments_.depfile.empty();
        if (!isToFile && !arguments_.onlyListsIncludes) return;
        const std::string& product = arguments_.moduleFile.empty() ? arguments_.headerFile : arguments_.moduleFile;
        std::string rule = forMakefile(pathText(toPath(product.empty() ? arguments_.input : product))) + ':';
        const char* separator = " ";
        for (const std::filesystem::path& file : library_.filesRead()) {
            rule += std::exchange(separator, " \\\n ") + forMakefile(pathText(file));
        }
        add(!isToFile ? "-" : arguments_.depfile.empty() ? besideInput(".d") : arguments_.depfile, rule + '\n');
    }

    Arguments arguments_;
    ShaderLibrary library_;
    std::vector<Composition::Macro> macros_;
    Diagnostics diagnostics_;
    std::vector<Output> outputs_;
    std::deque<std::string> contents_;  // What `outputs_` points into.
};

}  // namespace

int run(std::span<char* const> words) {
    try {
        Arguments arguments = readArguments(std::vector<std::string>(words.begin(), words.end()));
        if (arguments.showsVersion) {
            fmt::print("spvmix-dxc {}\n", SPVMIX_VERSION);
        } else if (arguments.showsHelp) {
            fmt::print(
                "Compiles HLSL to SPIR-V, with DXC's arguments.\nUsage: spvmix-dxc -spirv -T PROFILE [FLAGS] "
                "FILE\n\n{}\n"
                "-WX, -Wno-NAME and @FILE work as in DXC. Flags that cannot affect SPIR-V are accepted.\n"
                "The exit code is 0 on success, 5 for errors in the source, and 1 for any other failure.\n",
                describeFlags());
        } else {
            // The process ends next, so the job is not taken apart.
            static Job* job = nullptr;
            job = new Job(std::move(arguments));
            return job->run();
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "spvmix-dxc: error: %s\n", error.what());
        return kWrongUsage;
    }
}

}  // namespace spvmix::cli::dxc
