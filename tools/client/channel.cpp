#include "tools/client/channel.h"

#include <array>
#include <utility>

#include "support/os/socket/local_socket.h"
#include "tools/codes.h"
#include "tools/protocol/rpc.h"
#include "tools/protocol/values.h"

namespace spvmix::tools {

/// The pipe is opened anew for each attempt, once the last one has been closed and the interval has passed.
class Channel::Loop {
public:
    explicit Loop(Channel& channel) : channel_(channel) {}

    /// Returns libuv's error.
    int open() {
        if (const int error = uv_loop_init(&loop_)) return error;
        loop_.data = this;
        if (const int error = uv_async_init(&loop_, &wake_, [](uv_async_t* wake) { of(wake).onWake(); })) {
            uv_loop_close(&loop_);
            return error;
        }
        return uv_timer_init(&loop_, &timer_);
    }

    /// Returns once the channel is stopping.
    void run() {
        ignoreLostPeersOnThisThread();
        connect();
        uv_run(&loop_, UV_RUN_DEFAULT);
        uv_loop_close(&loop_);
    }

    /// Call it under the channel's lock, which keeps the handle open.
    void wake() { uv_async_send(&wake_); }

private:
    struct Write {
        uv_write_t request{};
        std::string bytes;
    };

    template <class Handle>
    static Loop& of(Handle* handle) {
        return *static_cast<Loop*>(handle->loop->data);
    }
    uv_stream_t* stream() { return reinterpret_cast<uv_stream_t*>(&pipe_); }
    uv_handle_t* pipeHandle() { return reinterpret_cast<uv_handle_t*>(&pipe_); }

    void connect() {
        uv_pipe_init(&loop_, &pipe_, 0);
        const std::string address = socketAddress(channel_.path_);
        if (address.empty()) return end("no socket can have this path");
        uv_pipe_connect(&connection_, &pipe_, address.c_str(),
                        [](uv_connect_t* request, int status) { of(request->handle).onConnect(status); });
    }

    void onConnect(int status) {
        if (status != 0) return end(uv_strerror(status));
        if (uv_is_closing(pipeHandle())) return;
        if (!peerIsThisUser(pipe_)) return end("it belongs to another user");
        isConnected_ = true;
        channel_.onConnected();
        const auto lend = [](uv_handle_t* handle, size_t, uv_buf_t* buffer) {
            *buffer = uv_buf_init(of(handle).buffer_.data(), static_cast<unsigned>(of(handle).buffer_.size()));
        };
        uv_read_start(stream(), lend,
                      [](uv_stream_t* from, ssize_t count, const uv_buf_t*) { of(from).onRead(count); });
    }

    void onRead(ssize_t count) {
        if (count < 0) return end(kLost);
        size_t start = 0;
        const size_t known = input_.size();
        input_.append(buffer_.data(), count);
        for (size_t stop = input_.find('\n', known); stop != std::string::npos; stop = input_.find('\n', start)) {
            channel_.dispatch(std::string_view(input_).substr(start, stop - start));
            start = stop + 1;
        }
        input_.erase(0, start);
    }

    void onWake() {
        std::unique_lock lock(channel_.mutex_);
        const bool isStopping = channel_.isStopping_;
        std::string output = std::exchange(channel_.output_, {});
        lock.unlock();
        if (isStopping) {
            const auto close = [](uv_handle_t* handle, void*) {
                if (!uv_is_closing(handle)) uv_close(handle, nullptr);
            };
            uv_walk(&loop_, close, nullptr);
        } else if (!output.empty()) {
            write(std::move(output));
        }
    }

    void write(std::string bytes) {
        auto* pending = new Write{.bytes = std::move(bytes)};
        pending->request.data = pending;
        const uv_buf_t buffer = uv_buf_init(pending->bytes.data(), static_cast<unsigned>(pending->bytes.size()));
        const auto onWritten = [](uv_write_t* request, int status) {
            const std::unique_ptr<Write> done(static_cast<Write*>(request->data));
            if (status != 0) of(request->handle).end(kLost);
        };
        if (uv_write(&pending->request, stream(), &buffer, 1, onWritten) == 0) return;
        delete pending;
        end(kLost);
    }

    void end(std::string obstacle) {
        if (uv_is_closing(pipeHandle())) return;
        uv_close(pipeHandle(), [](uv_handle_t* handle) { of(handle).connectLater(); });
        input_.clear();
        channel_.onEnded(std::move(obstacle), std::exchange(isConnected_, false));
    }

    /// A timer that is being closed refuses to start.
    void connectLater() {
        const auto interval = static_cast<uint64_t>(channel_.retryInterval_.count());
        uv_timer_start(
            &timer_, [](uv_timer_t* timer) { of(timer).connect(); }, interval, 0);
    }

    static constexpr const char* kLost = "the connection was lost";

    Channel& channel_;
    uv_loop_t loop_{};
    uv_async_t wake_{};
    uv_timer_t timer_{};
    uv_pipe_t pipe_{};
    uv_connect_t connection_{};
    bool isConnected_ = false;
    std::array<char, 64 << 10> buffer_{};
    std::string input_;
};

Channel::Channel(std::string path, std::chrono::milliseconds retryInterval, OnNotification onNotification,
                 OnLost onLost)
    : path_(std::move(path)),
      retryInterval_(retryInterval),
      onNotification_(std::move(onNotification)),
      onLost_(std::move(onLost)),
      loop_(std::make_unique<Loop>(*this)) {
    if (const int error = loop_->open()) {
        obstacle_ = uv_strerror(error);
        loop_.reset();
    } else {
        thread_ = std::thread([this] { loop_->run(); });
    }
}

Channel::~Channel() {
    if (!loop_) return;
    {
        const std::lock_guard lock(mutex_);
        isStopping_ = true;
        loop_->wake();
    }
    thread_.join();
}

bool Channel::call(std::string_view method, const Json& params, OnAnswer onAnswer) {
    const std::lock_guard lock(mutex_);
    if (!obstacle_.empty() || isStopping_) return false;
    calls_.emplace(++lastCall_, std::move(onAnswer));
    output_ += requestLine(lastCall_, method, params);
    loop_->wake();
    return true;
}

std::string Channel::obstacle() const {
    const std::lock_guard lock(mutex_);
    return obstacle_;
}

void Channel::onConnected() {
    const std::lock_guard lock(mutex_);
    obstacle_.clear();
}

void Channel::onEnded(std::string obstacle, bool wasConnected) {
    std::unique_lock lock(mutex_);
    obstacle_ = std::move(obstacle);
    output_.clear();
    const std::map<uint64_t, OnAnswer> unanswered = std::exchange(calls_, {});
    if (isStopping_) return;
    lock.unlock();

    if (wasConnected) onLost_();
    for (const auto& [id, onAnswer] : unanswered) {
        onAnswer({.diagnostics = {makeError(codes::kNoServer, "the server went away before it answered", {path_})}});
    }
}

void Channel::dispatch(std::string_view line) {
    JsonValue message;
    if (ir::parseJson(line, kMaxJsonDepth, message)) return;
    if (findMember(message, "method")) return onNotification_(textOf(message, "method"), memberOf(message, "params"));

    std::unique_lock lock(mutex_);
    // The server answers in order, so a refusal that names no request is the oldest one's.
    const bool hasId = memberOf(message, "id").kind != JsonValue::Kind::Null;
    const auto call = hasId ? calls_.find(numberOf(message, "id")) : calls_.begin();
    if (call == calls_.end()) return;
    const OnAnswer onAnswer = std::move(calls_.extract(call).mapped());
    lock.unlock();
    if (const JsonValue* result = findMember(message, "result")) return onAnswer({*result});
    const std::string reason = textOf(memberOf(message, "error"), "message");
    onAnswer({.diagnostics = {makeError(codes::kRequestRefused, "the server refused the request: " + reason)}});
}

}  // namespace spvmix::tools
