// The compile server: builds, watches the sources, and serves clients on a local socket. See docs/server.md.
#pragma once

#include <spvmix/variant_build.h>

#include <chrono>

namespace spvmix {

/// Limits that keep one client from harming the others.
struct ServerLimits {
    /// A longer line is refused.
    size_t largestMessage = size_t{1} << 20;
    /// A client is dropped if more than this waits for it when another message is due.
    size_t largestBacklog = size_t{64} << 20;
    /// A client is dropped if it takes nothing of what waits for it for this long.
    std::chrono::milliseconds stallTimeout{30'000};
    /// Beyond this a new client takes the place of an idle one that has not subscribed, or is refused.
    size_t mostClients = 256;
};

/// What a server builds, and where it listens.
struct ServerOptions {
    /// The local socket to make. Only its owner can open it.
    std::filesystem::path socket;
    /// What to keep built, if `inputs` is not empty. Its `library` and `load` serve the clients' requests too. The
    /// search folders are its search paths, the folders among its inputs, and the folders of the other inputs.
    BuildOptions build;
    /// How long files must be quiet before a change is compiled.
    std::chrono::milliseconds debounce{20};
    ServerLimits limits;
    /// Gets a line for each event, with its diagnostics, from one of the server's threads at a time.
    std::function<void(const std::string& line, const Diagnostics& diagnostics)> log;
};

/// Runs on threads of its own until it is destroyed, which removes the socket and cancels any build.
class CompileServer {
public:
    /// Returns as soon as clients can connect. The first build then runs, and ends with "ready" to them and the log.
    static Result<std::unique_ptr<CompileServer>> start(ServerOptions options);
    ~CompileServer();
    CompileServer(const CompileServer&) = delete;
    CompileServer& operator=(const CompileServer&) = delete;

private:
    class State;
    explicit CompileServer(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace spvmix
