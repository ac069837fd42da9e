// Keeps live programs up to date from a compile server, so that the host neither watches files nor compiles them.
#pragma once

#include <spvmix/compile_client.h>
#include <spvmix/reloader.h>

namespace spvmix {

/// Keeps live programs up to date from a compile server. While the server is away the last good code keeps drawing, and
/// it catches up afterwards. Any thread may call any member, but `update` and `waitForReport` belong to the thread that
/// uses the programs.
class ServerReloader {
public:
    /// Never waits: the server may start later.
    ServerReloader(const Device& device, const std::filesystem::path& socket, const ClientOptions& options = {});
    ~ServerReloader();
    ServerReloader(const ServerReloader&) = delete;
    ServerReloader& operator=(const ServerReloader&) = delete;

    /// Waits for the server's link. The program is kept up to date for as long as the host holds it.
    Result<std::shared_ptr<LiveProgram>> add(const ProgramRequest& request, const PipelineState& state = {});

    /// Swaps in whatever is ready, and never waits for what is not. Call it between frames, before Frame::begin.
    /// Losing the server gives a report with a warning.
    std::vector<ReloadReport> update();
    /// For tools and tests: waits until `update` has something to report, and says whether it has.
    bool waitForReport(std::chrono::milliseconds timeout);

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace spvmix
