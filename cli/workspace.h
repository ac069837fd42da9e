// The state that all commands share: the options that say how sources are read, the reporting of diagnostics, and
// output files.
#pragma once

#include <spvmix/hlsl.h>
#include <spvmix/shader_library.h>
#include <spvmix/shader_mixer.h>
#include <spvmix/surface.h>
#include <spvmix/target.h>
#include <spvmix/time_trace.h>

#include "cli/command.h"
#include "cli/outputs.h"
#include "cli/reporter.h"

namespace spvmix::cli {

class Workspace {
public:
    /// -I, -D, --param and the like. They point into the workspace.
    std::vector<Option> options();
    /// Checks those options, runs the command, and writes what is held back to the end.
    ExitCode run(Command& command);

    /// For commands that need several libraries.
    const LibraryOptions& libraryOptions() const { return libraryOptions_; }
    const LoadOptions& loadOptions() const { return loadOptions_; }
    /// The `spvmix.json` that was read, if any.
    const std::string& projectFile() const { return arguments_.projectFile; }
    /// What --dxc has set.
    const TargetOptions& targetOptions() const { return targetOptions_; }
    /// The time trace, or null without --time-trace.
    TimeTrace* trace() { return libraryOptions_.trace; }

    /// Sets the layout, unless --layout has. Call it before `library()`.
    void preferLayout(BufferLayout layout) {
        if (!isLayoutGiven()) libraryOptions_.layout = layout;
    }
    bool isLayoutGiven() const { return !arguments_.layout.empty(); }
    bool isSearchPathGiven() const { return !arguments_.searchPaths.empty(); }

    /// The library, which is made on first use.
    ShaderLibrary& library();
    /// Loads an INPUT into `library()`, with the macros and parameters given, and reports.
    std::optional<Composition> load(const std::string& input);
    /// Describes an INPUT that has loaded, if it is a surface.
    std::optional<ShaderDescription> findSurface(const std::string& input);

    /// Reads the file of --host-layout, if one is given, and points `options` to it. False after an error.
    bool readHostLayout(const std::string& path, LinkOptions& options);

    /// Prints to standard error. True if there is no error among them.
    bool report(const Diagnostics& diagnostics) { return reporter_.report(diagnostics); }
    /// Reports diagnostics even if they were reported before, for commands that keep running.
    void reportAnew(const Diagnostics& diagnostics) {
        reporter_.restart();
        reporter_.report(diagnostics);
        reporter_.restart();
    }
    /// Tells of something that is no fault. In JSON it is a warning, as nothing else may share standard error with
    /// that.
    void remark(std::string_view code, const std::string& text);
    /// Reports the result's diagnostics and hands on its value.
    template <class T>
    std::optional<T> take(Result<T> result) {
        report(result.diagnostics);
        return std::move(result.value);
    }
    /// Reports an error about a whole file, or about no file if that is empty.
    ExitCode fail(const std::string& file, std::string_view code, std::string message);
    static ExitCode refuseUsage(const std::string& message);

    /// `paths`, each folder replaced by the files below it that have one of `extensions` (such as ".sdsl") in any
    /// case, sorted. Reports a path that does not exist or holds no such file.
    std::optional<std::vector<std::filesystem::path>> findFiles(const std::vector<std::string>& paths,
                                                                const std::vector<std::string>& extensions);

    /// Protects a file or folder from `write`. What `library()` reads is protected already.
    void markAsInput(std::filesystem::path path) { inputs_.push_back(std::move(path)); }

    using Output = cli::Output;
    /// Replaces each file whole, or reports why not. Writes none if one is an input or cannot be made.
    ExitCode write(const std::vector<Output>& outputs);
    ExitCode write(const std::string& path, std::string_view bytes) { return write({Output{path, bytes}}); }

private:
    ExitCode readProject(const Command& command);
    ExitCode prepare();
    ExitCode readDxcFlags();
    ExitCode readMacros();
    ExitCode readParameters();

    static constexpr uint32_t kNoShift = UINT32_MAX;

    struct Arguments {
        std::string projectFile;
        bool skipsProject = false;
        std::vector<std::string> searchPaths;
        bool skipsSamples = false;
        std::vector<std::string> macros;
        std::vector<std::string> parameters;
        std::string parameterFile;
        std::string layout;
        std::string cacheFolder;
        uint32_t cacheMebibytes = 256;
        std::string traceFile;
        HlslOptions hlsl{.shiftT = kNoShift, .shiftS = kNoShift, .shiftB = kNoShift, .shiftU = kNoShift};
        std::string hlslVersion;
        std::vector<std::string> dxcFlags;
    };

    Arguments arguments_;
    std::vector<Composition::Macro> projectMacros_;
    Reporter reporter_;
    TimeTrace trace_;
    LibraryOptions libraryOptions_;
    LoadOptions loadOptions_;
    TargetOptions targetOptions_;
    std::optional<HostLayout> hostLayout_;
    std::unique_ptr<ShaderLibrary> library_;
    std::vector<std::filesystem::path> inputs_;
};

inline std::string_view asBytes(std::span<const uint32_t> words) {
    return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

}  // namespace spvmix::cli
