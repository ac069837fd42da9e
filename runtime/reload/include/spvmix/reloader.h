// Keeps live programs up to date with their sources and compositions, with the slow work on a thread of its own.
#pragma once

#include <spvmix/live_program.h>
#include <spvmix/pipeline_builder.h>
#include <spvmix/shader_library.h>
#include <spvmix/transition.h>

#include <spvmix/host_layout.h>
#include <chrono>

namespace spvmix {

/// What a live program is made from.
struct ProgramSource {
    /// A shader, effect or surface name, a source file or a composition file. If it is empty, `composition` is linked.
    std::string input;
    Composition composition;
    LoadOptions loadOptions;
    bool setPerGroup = false;  ///< These three are as in LinkOptions.
    bool supplyVertexStage = false;
    std::shared_ptr<const HostLayout> hostLayout;
};

/// The outcome of one edit, or of one change of composition.
struct ReloadReport {
    /// The unit of the times below.
    using Milliseconds = std::chrono::duration<double, std::milli>;

    /// A program that has new code.
    struct Swap {
        std::shared_ptr<LiveProgram> program;
        Transition transition;
        StageMask changedStages = 0;  ///< By their hashes.
        bool changedState = false;    ///< A pass's render state. If neither changed, the driver compiled nothing.
    };

    /// If one is an error, no program that the edit touches was swapped.
    Diagnostics diagnostics;
    std::vector<Swap> swaps;

    Milliseconds debounce{};    ///< From the first change to a file until the files were quiet.
    Milliseconds ourTime{};     ///< Reading, compiling, linking and comparing.
    Milliseconds driverTime{};  ///< Making shader modules and pipelines.
    /// On lavapipe, which makes machine code only at a first draw: having it make that code ahead of the swap.
    /// Of reports that shared a rehearsal, the last has its time.
    Milliseconds rehearsalTime{};
    Milliseconds swapTime{};  ///< The only part spent on the thread that called `update`.
};

/// Summarises a report in one line, such as "texture 'Wall.Map' added; fragment stage changed (0.41 ms ours, 12.3 ms
/// driver)".
std::string toText(const ReloadReport& report);

/// How a Reloader hears of edits, and where it compiles.
struct ReloaderOptions {
    bool watchFiles = true;                  ///< Otherwise only `reload` and `change` start a link.
    std::chrono::milliseconds debounce{20};  ///< How long files must be quiet before they are read.
    BuilderOptions builder;                  ///< For `addInBackground`, and for an edit that changes several pipelines.
};

/// Relinks live programs when their sources change. Any thread may call any member, but `update` and `waitForReport`
/// belong to the thread that uses the programs.
class Reloader {
public:
    /// `library` must outlive the reloader.
    Reloader(const Device& device, ShaderLibrary& library, const ReloaderOptions& options = {});
    ~Reloader();
    Reloader(const Reloader&) = delete;
    Reloader& operator=(const Reloader&) = delete;

    /// Links and compiles on the calling thread. The program is kept up to date for as long as the host holds it.
    /// Programs with the same source and state are instances: they share one pipeline, and each has its own values.
    Result<std::shared_ptr<LiveProgram>> add(const ProgramSource& source, const PipelineState& state = {});
    /// Links on the calling thread, but leaves the driver's work to others. The program's parameters can be set at
    /// once, and it can be bound when `pipeline().isReady()`.
    Result<std::shared_ptr<LiveProgram>> addInBackground(const ProgramSource& source, const PipelineState& state = {});

    /// Starts to replace what one of this reloader's programs is made from.
    void change(const LiveProgram& program, const ProgramSource& source);
    /// Starts to link every program again. Call it after ShaderLibrary::setSource; the watcher does so for files.
    void reload();

    /// Swaps in whatever is ready, and never waits for what is not. Call it between frames, before Frame::begin.
    std::vector<ReloadReport> update();
    /// For tools and tests: waits until `update` has something to report, and says whether it has.
    bool waitForReport(std::chrono::milliseconds timeout);

private:
    class Worker;
    std::unique_ptr<Worker> worker_;
};

}  // namespace spvmix
