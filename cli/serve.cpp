// spvmix serve: runs the compile server until a signal ends it.
#include <fmt/core.h>
#include <spvmix/compile_server.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>

#include "cli/codes.h"
#include "cli/target_flags.h"
#include "cli/workspace.h"
#include "support/os/files.h"
#include "support/os/process/process.h"

namespace spvmix::cli {
namespace {

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

/// A log that can no longer be written is no reason to stop serving.
void append(std::FILE* file, const std::string& text) {
    std::fwrite(text.data(), 1, text.size(), file);
    std::fflush(file);
}

std::string timeStamp() {
    const std::tm local = localTime();
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M:%S", &local)};
}

class ServeCommand final : public Command {
public:
    Usage usage() override {
        return {
            "serve",
            "Keep shaders built, and tell editors and games when they change",
            targetFlags_.after({
                {"PATH", &paths_, "", "What to keep built: source files, compositions, manifests or folders"},
                {"--socket", &socket_, "PATH", "The local socket to make; only its owner can open it", true},
                {"-o,--output", &output_, "FILE", "Keep this pack up to date; otherwise the build stays in memory"},
                {"--set-per-group", &setPerGroup_, "", "Give each resource group of the build its own descriptor set"},
                {"--host-layout", &hostLayoutFile_, "FILE",
                 "The sets, offsets and push constants that the host has chosen"},
                {"--no-demote", &noDemote_, "", "Make 'discard' end the pixel in the build, even before a derivative"},
                {"--fixed-image-formats", &fixedImageFormats_, "",
                 "Give each image of the build the format of its element type"},
                {"--log", &logFile_, "FILE", "Also append events and diagnostics to this file"},
                {"--debounce", &debounce_, "MS", "How long files must be quiet before a change counts (default: 20)"},
            }),
            {
                "spvmix serve --socket spvmix.sock -I samples/shaders",
                "spvmix serve --socket spvmix.sock samples/manifest.json -o game.pack --log serve.log",
            },
        };
    }

    ExitCode run(Workspace& workspace) override {
        const std::optional<TargetOptions> target = targetFlags_.resolve(workspace);
        if (!target) return ExitCode::BadUsage;
        if (!output_.empty() && paths_.empty()) return Workspace::refuseUsage("-o needs a PATH to build");
        for (const std::string& path : paths_) {
            if (std::error_code ignored; !std::filesystem::exists(toPath(path), ignored))
                return workspace.fail(path, codes::kNoInput, "there is no such file or folder");
        }
        if (const ExitCode code = openLog(workspace); code != ExitCode::Success) return code;

        ServerOptions options{.socket = toPath(socket_), .debounce = std::chrono::milliseconds(debounce_)};
        options.build.inputs = toPaths(paths_);
        options.build.output = toPath(output_);
        options.build.library = workspace.libraryOptions();
        options.build.load = workspace.loadOptions();
        options.build.target = *target;
        options.build.setPerGroup = setPerGroup_;
        options.build.hostLayoutFile = toPath(hostLayoutFile_);
        options.build.noDemote = noDemote_;
        options.build.fixedImageFormats = fixedImageFormats_;
        std::vector<std::filesystem::path>& searchPaths = options.build.library.searchPaths;
        if (paths_.empty() && !workspace.isSearchPathGiven()) searchPaths.insert(searchPaths.begin(), ".");
        options.log = [&](const std::string& line, const Diagnostics& diagnostics) {
            workspace.reportAnew(diagnostics);
            if (log_) append(log_.get(), fmt::format("{} {}\n{}", timeStamp(), line, toText(diagnostics)));
            append(stdout, line + '\n');
        };
        return serve(std::move(options), workspace);
    }

private:
    ExitCode openLog(Workspace& workspace) {
        if (logFile_.empty()) return ExitCode::Success;
        const std::array kSources{".sdsl", ".sdfx", ".hlsl", ".hlsli", ".sksl", ".json"};
        const auto isSource = [&](const char* extension) { return hasExtension(logFile_, extension); };
        if (std::any_of(kSources.begin(), kSources.end(), isSource) || logFile_ == output_ ||
            isSameFile(logFile_, output_)) {
            return workspace.fail(logFile_, codes::kOutputIsInput, "the log must not be a source file or the pack");
        }
        log_.reset(openFile(logFile_, "ab"));
        if (log_) return ExitCode::Success;
        return workspace.fail(logFile_, codes::kCannotWrite,
                              "cannot write the log: " + std::generic_category().message(errno));
    }

    static ExitCode serve(ServerOptions options, Workspace& workspace) {
        holdStopRequests();
        const Result<std::unique_ptr<CompileServer>> server = CompileServer::start(std::move(options));
        if (!server) {
            workspace.report(server.diagnostics);
            return ExitCode::BadInput;
        }
        waitForStopRequest();
        return ExitCode::Success;
    }

    std::vector<std::string> paths_;
    std::string socket_;
    std::string output_;
    std::string logFile_;
    std::string hostLayoutFile_;
    uint32_t debounce_ = 20;
    bool setPerGroup_ = false;
    bool noDemote_ = false;
    bool fixedImageFormats_ = false;
    TargetFlags targetFlags_;
    std::unique_ptr<std::FILE, CloseFile> log_;
};

}  // namespace

std::unique_ptr<Command> makeServeCommand() {
    return std::make_unique<ServeCommand>();
}

}  // namespace spvmix::cli
