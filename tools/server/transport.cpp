// A client has one line at work at a time, and is not read meanwhile, so the kernel holds back one that floods.
#include "tools/server/transport.h"

#include <fmt/core.h>
#include <uv.h>

#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "support/os/paths.h"
#include "support/os/socket/local_socket.h"
#include "tools/protocol/rpc.h"

namespace spvmix::tools {
namespace {

/// A client with more than this to read gets no more of its requests served.
constexpr size_t kBacklogThatPauses = size_t{1} << 20;

struct Connection {
    uv_pipe_t pipe{};
    ClientId id = 0;
    std::string input;
    size_t scanned = 0;  // How much of `input` is known to hold no line break.
    bool isSkippingLine = false;
    bool isReading = false;
    bool isAtWork = false;
    bool hasEnded = false;  // It will send no more, but may still read.
    bool isSubscriber = false;
    uint64_t lastHeard = 0;
    uint64_t bytesQueued = 0;
    uint64_t bytesTakenAtLastLook = 0;
    uint64_t lastProgress = 0;

    uv_stream_t* stream() { return reinterpret_cast<uv_stream_t*>(&pipe); }
    size_t backlog() const { return pipe.write_queue_size; }
};

struct Write {
    uv_write_t request{};
    std::string bytes;
};

struct Outgoing {
    ClientId client = 0;
    std::string line;
    bool finishes = false;
    bool isSubscriber = false;
};

template <class Handle>
uv_handle_t* asHandle(Handle* handle) {
    return reinterpret_cast<uv_handle_t*>(handle);
}

}  // namespace

class Transport::Loop {
public:
    Loop(const ServerLimits& limits, Listener listener) : limits_(limits), listener_(std::move(listener)) {}

    std::string start(const SocketFile& socket) {
        if (const int error = uv_loop_init(&loop_)) return uv_strerror(error);
        loop_.data = this;
        if (std::string reason = listen(socket); !reason.empty()) {
            closeLoop();
            return reason;
        }
        const uint64_t period = std::max<uint64_t>(limits_.stallTimeout.count() / 4, 1);
        uv_timer_init(&loop_, &timer_);
        uv_timer_start(
            &timer_, [](uv_timer_t* timer) { of(timer).dropStalled(); }, period, period);
        isRunning_ = true;
        thread_ = std::thread([this] {
            ignoreLostPeersOnThisThread();
            uv_run(&loop_, UV_RUN_DEFAULT);
            closeLoop();
        });
        return {};
    }

    void stop() {
        if (!thread_.joinable()) return;
        {
            const std::lock_guard lock(mutex_);
            isRunning_ = false;
            uv_async_send(&wake_);
        }
        thread_.join();
    }

    void post(Outgoing outgoing) {
        const std::lock_guard lock(mutex_);
        if (!isRunning_) return;
        outgoing_.push_back(std::move(outgoing));
        uv_async_send(&wake_);
    }

private:
    template <class Handle>
    static Loop& of(Handle* handle) {
        return *static_cast<Loop*>(handle->loop->data);
    }
    static Connection& connectionOf(uv_stream_t* stream) { return *static_cast<Connection*>(stream->data); }

    std::string listen(const SocketFile& socket) {
        if (const int error = uv_async_init(&loop_, &wake_, [](uv_async_t* wake) { of(wake).onWake(); }))
            return uv_strerror(error);
        uv_pipe_init(&loop_, &server_, 0);
        if (std::string reason = socket.attach(server_); !reason.empty()) return reason;
        const int error =
            uv_listen(reinterpret_cast<uv_stream_t*>(&server_), SOMAXCONN, [](uv_stream_t* server, int status) {
                if (status == 0) of(server).accept(server);
            });
        return error == 0 ? "" : uv_strerror(error);
    }

    void closeLoop() {
        while (!connections_.empty()) close(*connections_.begin()->second);
        const auto closeHandle = [](uv_handle_t* handle, void*) {
            if (!uv_is_closing(handle)) uv_close(handle, nullptr);
        };
        uv_walk(&loop_, closeHandle, nullptr);
        while (uv_run(&loop_, UV_RUN_DEFAULT) != 0) {
        }
        uv_loop_close(&loop_);
    }

    void onWake() {
        std::vector<Outgoing> outgoing;
        {
            const std::lock_guard lock(mutex_);
            if (!isRunning_) uv_stop(&loop_);
            outgoing.swap(outgoing_);
        }
        for (Outgoing& next : outgoing) {
            const auto found = connections_.find(next.client);
            if (found == connections_.end()) continue;
            Connection& connection = *found->second;
            if (!next.line.empty()) write(connection, std::move(next.line));
            if (!next.finishes) continue;
            connection.isAtWork = false;
            connection.isSubscriber = next.isSubscriber;
            advance(connection);
        }
    }

    void accept(uv_stream_t* server) {
        const bool hasRoom = connections_.size() < limits_.mostClients || dropIdlest();
        auto* connection = new Connection{.id = ++lastId_, .lastHeard = ++eventCount_};
        uv_pipe_init(&loop_, &connection->pipe, 0);
        connection->pipe.data = connection;
        connections_.emplace(connection->id, connection);
        if (uv_accept(server, connection->stream()) != 0) return close(*connection);
        // On POSIX the socket had its permissions before anyone could connect.
        if (kIsWindows && !peerIsThisUser(connection->pipe)) return close(*connection);
        if (!hasRoom) {
            write(*connection, errorLine({RpcError::TooManyClients, "the server has too many clients"}));
            return close(*connection, "the server has too many clients");
        }
        listener_.onOpen(connection->id);
        advance(*connection);
    }

    /// Connections that were opened and forgotten must not lock others out.
    bool dropIdlest() {
        Connection* idlest = nullptr;
        for (const auto& [id, connection] : connections_) {
            if (connection->isSubscriber || connection->isAtWork) continue;
            if (!idlest || connection->lastHeard < idlest->lastHeard) idlest = connection;
        }
        if (idlest) close(*idlest, "it was idle, and a new client needed its place");
        return idlest != nullptr;
    }

    void dropStalled() {
        const uint64_t now = uv_now(&loop_);
        for (auto next = connections_.begin(); next != connections_.end();) {
            Connection& connection = *(next++)->second;
            const uint64_t taken = connection.bytesQueued - connection.backlog();
            if (connection.backlog() == 0 || taken != connection.bytesTakenAtLastLook) connection.lastProgress = now;
            connection.bytesTakenAtLastLook = taken;
            if (now - connection.lastProgress >= static_cast<uint64_t>(limits_.stallTimeout.count())) {
                close(connection, "it stopped reading");
            }
        }
    }

    /// The connection lives on until the loop's next turn, so callers may go on using it.
    void close(Connection& connection, std::string reason = {}) {
        if (connections_.erase(connection.id) == 0) return;
        uv_close(asHandle(&connection.pipe),
                 [](uv_handle_t* handle) { delete static_cast<Connection*>(handle->data); });
        listener_.onClose(connection.id, std::move(reason));
    }

    void write(Connection& connection, std::string line) {
        if (connection.backlog() > limits_.largestBacklog) return close(connection, "it fell too far behind");
        if (connection.backlog() == 0) connection.lastProgress = uv_now(&loop_);
        connection.bytesQueued += line.size();
        auto* pending = new Write{.bytes = std::move(line)};
        pending->request.data = pending;
        const uv_buf_t buffer = uv_buf_init(pending->bytes.data(), static_cast<unsigned>(pending->bytes.size()));
        const auto onWritten = [](uv_write_t* request, int status) {
            const std::unique_ptr<Write> done(static_cast<Write*>(request->data));
            Connection& target = connectionOf(request->handle);
            status == 0 ? of(request->handle).advance(target) : of(request->handle).close(target);
        };
        if (uv_write(&pending->request, connection.stream(), &buffer, 1, onWritten) == 0) return;
        delete pending;
        close(connection);
    }

    void onRead(Connection& connection, ssize_t count) {
        if (count == UV_EOF) {
            connection.hasEnded = true;
            connection.input += '\n';
        } else if (count < 0) {
            return close(connection);
        } else {
            connection.input.append(buffer_.data(), count);
        }
        advance(connection);
    }

    /// Takes the next line from a connection. Returns nothing until a whole line of an allowed size has come. One that
    /// is too long is refused once, and never stored.
    std::optional<std::string> takeLine(Connection& connection) {
        while (true) {
            std::string& input = connection.input;
            const size_t end = input.find('\n', connection.scanned);
            if (std::min(end, input.size()) > limits_.largestMessage && !connection.isSkippingLine) {
                connection.isSkippingLine = true;
                const std::string message =
                    fmt::format("the message is longer than the limit of {} bytes", limits_.largestMessage);
                write(connection, errorLine({RpcError::TooLarge, message}));
            }
            if (end == std::string::npos) {
                if (connection.isSkippingLine) input.clear();
                connection.scanned = input.size();
                return std::nullopt;
            }
            std::string line = input.substr(0, end);
            input.erase(0, end + 1);
            connection.scanned = 0;
            if (!std::exchange(connection.isSkippingLine, false)) return line;
        }
    }

    /// Hands on the next line, reads more, or closes: whichever is due.
    void advance(Connection& connection) {
        const auto isOpen = [&] { return !uv_is_closing(asHandle(&connection.pipe)); };
        if (!isOpen()) return;
        bool needsInput = false;
        if (!connection.isAtWork && connection.backlog() <= kBacklogThatPauses) {
            std::optional<std::string> line = takeLine(connection);
            if (!isOpen()) return;
            needsInput = !line;
            if (line) {
                connection.isAtWork = true;
                connection.lastHeard = ++eventCount_;
                listener_.onLine(connection.id, std::move(*line));
            }
        }
        if (needsInput && connection.hasEnded && connection.backlog() == 0) return close(connection);
        setReading(connection, needsInput && !connection.hasEnded);
    }

    static void setReading(Connection& connection, bool isWanted) {
        if (std::exchange(connection.isReading, isWanted) == isWanted) return;
        if (!isWanted) {
            uv_read_stop(connection.stream());
            return;
        }
        const auto lend = [](uv_handle_t* handle, size_t, uv_buf_t* buffer) {
            *buffer = uv_buf_init(of(handle).buffer_.data(), static_cast<unsigned>(of(handle).buffer_.size()));
        };
        uv_read_start(connection.stream(), lend, [](uv_stream_t* stream, ssize_t count, const uv_buf_t*) {
            of(stream).onRead(connectionOf(stream), count);
        });
    }

    const ServerLimits limits_;
    const Listener listener_;

    uv_loop_t loop_{};
    uv_async_t wake_{};
    uv_timer_t timer_{};
    uv_pipe_t server_{};
    std::array<char, 64 << 10> buffer_{};
    std::map<ClientId, Connection*> connections_;  // Each is deleted when libuv has closed it.
    ClientId lastId_ = 0;
    uint64_t eventCount_ = 0;

    std::mutex mutex_;
    bool isRunning_ = false;
    std::vector<Outgoing> outgoing_;
    std::thread thread_;
};

Transport::Transport(const ServerLimits& limits, Listener listener)
    : loop_(std::make_unique<Loop>(limits, std::move(listener))) {}

Transport::~Transport() {
    stop();
}

std::string Transport::start(const SocketFile& socket) {
    return loop_->start(socket);
}

void Transport::stop() {
    loop_->stop();
}

void Transport::send(ClientId client, std::string line) {
    loop_->post({client, std::move(line)});
}

void Transport::finish(ClientId client, std::string answer, bool isSubscriber) {
    loop_->post({client, std::move(answer), true, isSubscriber});
}

}  // namespace spvmix::tools
