// The server's connections: a libuv loop on a thread of its own, which moves lines and never waits for a client.
#pragma once

#include <spvmix/compile_server.h>

namespace spvmix {
class SocketFile;
}

namespace spvmix::tools {

/// Never used twice.
using ClientId = uint64_t;

class Transport {
public:
    /// The transport's callbacks. They run on the loop's thread, so they must not wait.
    struct Listener {
        std::function<void(ClientId)> onOpen;
        /// A client's next line is held back until `finish` is called for this one.
        std::function<void(ClientId, std::string)> onLine;
        /// The reason is empty if the client left by itself.
        std::function<void(ClientId, std::string reason)> onClose;
    };

    Transport(const ServerLimits& limits, Listener listener);
    ~Transport();
    Transport(const Transport&) = delete;
    Transport& operator=(const Transport&) = delete;

    /// Accepts clients from a socket that has been claimed. Returns the reason if it cannot.
    std::string start(const SocketFile& socket);
    /// Closes every connection. The listener hears nothing afterwards, and the members below do nothing.
    void stop();

    // Any thread may call these, and they take effect in order. A client that is gone is no error.
    void send(ClientId client, std::string line);
    /// Sends the answer to the client's current line, if there is one. A subscriber is not expected to say more.
    void finish(ClientId client, std::string answer, bool isSubscriber);

private:
    class Loop;
    std::unique_ptr<Loop> loop_;
};

}  // namespace spvmix::tools
