// A folder of shaders with the real server on it, and a client that speaks the protocol by hand.
#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <spvmix/compile_server.h>

#include <climits>
#include <csignal>
#include <deque>
#include <optional>
#include <sstream>
#include <thread>

#include "support/os/files.h"
#include "support/os/socket/local_socket.h"
#include "tests/support/support.h"
#include "tests/support/system.h"
#include "tools/protocol/values.h"

namespace spvmix::test {

namespace fs = std::filesystem;
using namespace tools;

/// Only a failing test waits this long.
inline constexpr std::chrono::milliseconds kPatience{60'000};

inline bool has(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

template <class Condition>
void await(const Condition& condition) {
    const auto deadline = std::chrono::steady_clock::now() + kPatience;
    while (!condition()) {
        REQUIRE(std::chrono::steady_clock::now() < deadline);
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

inline std::string baseShader(std::string_view level, std::string_view members = "") {
    return fmt::format("shader Base {{ {} float Level() {{ return {}; }} }};\n", members, level);
}

inline std::string pixelShader(std::string_view name, std::string_view colour) {
    return fmt::format(
        "shader {} : Base {{ stream float4 Colour : SV_Target0; void PSMain() {{ streams.Colour = {}; }} }};\n", name,
        colour);
}

class Project : public TemporaryFolder {
public:
    Project() {
        write("shaders/Base.sdsl", baseShader("1"));
        write("shaders/Plain.sdsl", pixelShader("Plain", "Level()"));
    }

    std::string at(std::string_view name) const { return fmt::format("{}/{}", path(), name); }
    std::string socket() const { return at("s"); }
    /// Saves by renaming, which no reader can see half done.
    void save(std::string_view name, std::string_view content) const { renameOver(write("saving", content), at(name)); }

    /// The server as a library, for limits that the command does not offer.
    std::unique_ptr<CompileServer> host(ServerOptions options = {}) const {
        options.socket = socket();
        options.build.library.searchPaths = {at("shaders")};
        return valueOf(CompileServer::start(std::move(options)));
    }
};

/// A libuv loop that runs only while a test waits on it.
class WaitLoop {
public:
    WaitLoop() {
        REQUIRE(uv_loop_init(&loop_) == 0);
        uv_timer_init(&loop_, &deadline_);
    }
    ~WaitLoop() {
        const auto close = [](uv_handle_t* handle, void*) {
            if (!uv_is_closing(handle)) uv_close(handle, nullptr);
        };
        uv_walk(&loop_, close, nullptr);
        uv_run(&loop_, UV_RUN_DEFAULT);
        uv_loop_close(&loop_);
    }
    WaitLoop(const WaitLoop&) = delete;
    WaitLoop& operator=(const WaitLoop&) = delete;

    uv_loop_t* get() { return &loop_; }

    /// Returns false if patience ran out first.
    template <class Condition>
    bool runUntil(const Condition& condition) {
        uv_update_time(&loop_);
        uv_timer_start(
            &deadline_, [](uv_timer_t*) {}, kPatience.count(), 0);
        // A callback that is due already runs before the loop would sleep.
        for (uv_run(&loop_, UV_RUN_NOWAIT); !condition(); uv_run(&loop_, UV_RUN_ONCE)) {
            if (!uv_is_active(reinterpret_cast<uv_handle_t*>(&deadline_))) return false;
        }
        return true;
    }

private:
    uv_loop_t loop_{};
    uv_timer_t deadline_{};
};

/// The command, run in the project's folder.
class Server {
public:
    explicit Server(const Project& project, const std::string& arguments = "-I shaders")
        : output_(project.write(fmt::format("out{}", static_cast<const void*>(this)), "")) {
        std::vector<std::string> words{absolutePath(SPVMIX_PROGRAM), "serve", "--socket", "s"};
        std::istringstream given(arguments);
        for (std::string word; given >> word;) words.push_back(word);
        std::vector<char*> pointers(words.size() + 1);
        for (size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();

        uv_fs_t request;
        const uv_file file = uv_fs_open(nullptr, &request, output_.c_str(), UV_FS_O_WRONLY, 0, nullptr);
        uv_fs_req_cleanup(&request);
        const uv_stdio_container_t toFile{UV_INHERIT_FD, {.fd = file}};
        std::vector<uv_stdio_container_t> streams{{UV_IGNORE}, toFile, toFile};
        const auto onExit = [](uv_process_t* process, int64_t code, int signal) {
            static_cast<Server*>(process->data)->outcome_ = signal != 0 ? -signal : static_cast<int>(code);
        };
        const uv_process_options_t options{.exit_cb = onExit,
                                           .file = pointers[0],
                                           .args = pointers.data(),
                                           .cwd = project.path().c_str(),
                                           .stdio_count = 3,
                                           .stdio = streams.data()};
        const int error = uv_spawn(loop_.get(), &process_, &options);
        process_.data = this;
        uv_fs_close(nullptr, &request, file, nullptr);
        REQUIRE(error == 0);
    }
    ~Server() {
        if (!outcome_) stop(SIGKILL);
    }

    std::string output() const { return readFile(output_); }
    void awaitOutput(std::string_view part) const {
        await([&] { return has(output(), part); });
    }

    /// The exit code, or minus the signal that ended it. Signal 0 only waits.
    int stop(int signal) {
        if (signal != 0) uv_process_kill(&process_, signal);
        CHECK(loop_.runUntil([&] { return outcome_.has_value(); }));
        return outcome_.value_or(INT_MIN);
    }
    /// On Windows one process can only kill another.
    void checkStops() { CHECK(stop(SIGTERM) == (kIsWindows ? -SIGTERM : 0)); }

private:
    std::string output_;
    std::optional<int> outcome_;
    uv_process_t process_{};
    WaitLoop loop_;
};

/// Reads only while a test waits for a message.
class RawClient {
public:
    explicit RawClient(const Project& project) {
        ignoreLostPeersOnThisThread();
        await([&] { return connect(socketAddress(project.socket())); });
    }

    /// Returns at once. The bytes leave while this client waits.
    void queue(std::string_view bytes) {
        Write& write = writes_.emplace_back(Write{.bytes = std::string(bytes)});
        const uv_buf_t buffer = uv_buf_init(write.bytes.data(), static_cast<unsigned>(write.bytes.size()));
        REQUIRE(uv_write(&write.request, stream(), &buffer, 1, [](uv_write_t*, int) {}) == 0);
    }
    void send(std::string_view bytes) {
        queue(bytes);
        REQUIRE(loop_->runUntil([&] { return pipe_.write_queue_size == 0; }));
    }
    void endInput() { REQUIRE(uv_shutdown(&shutdown_, stream(), nullptr) == 0); }
    uv_pipe_t& pipe() { return pipe_; }

    static std::string request(std::string_view method, std::string_view params = "{}") {
        return fmt::format(R"({{"jsonrpc":"2.0","id":1,"method":"{}","params":{}}})", method, params) + '\n';
    }

    /// The next message that is no notification.
    JsonValue answer() {
        while (answers_.empty()) REQUIRE(receive());
        return takeFirst(answers_);
    }

    /// The result of a request that must have one.
    JsonValue call(std::string_view method, std::string_view params = "{}") {
        send(request(method, params));
        const JsonValue message = answer();
        INFO(jsonText(message));
        REQUIRE(findMember(message, "result"));
        return memberOf(message, "result");
    }

    /// The parameters of the next notification, which must be `method`.
    JsonValue expect(std::string_view method) {
        while (notifications_.empty()) REQUIRE(receive());
        const JsonValue message = takeFirst(notifications_);
        INFO(jsonText(message).substr(0, 2000));
        REQUIRE(textOf(message, "method") == method);
        return memberOf(message, "params");
    }

    /// Reads until the server closes the connection.
    void awaitEnd() {
        while (receive()) {
        }
    }

private:
    struct Write {
        uv_write_t request{};
        std::string bytes;
    };

    uv_stream_t* stream() { return reinterpret_cast<uv_stream_t*>(&pipe_); }

    bool connect(const std::string& address) {
        loop_.emplace();
        uv_pipe_init(loop_->get(), &pipe_, 0);
        pipe_.data = this;
        connected_.reset();
        uv_pipe_connect(&connection_, &pipe_, address.c_str(), [](uv_connect_t* request, int status) {
            static_cast<RawClient*>(request->handle->data)->connected_ = status == 0;
        });
        return loop_->runUntil([&] { return connected_.has_value(); }) && connected_.value_or(false);
    }

    static JsonValue takeFirst(std::deque<JsonValue>& messages) {
        JsonValue first = std::move(messages.front());
        messages.pop_front();
        return first;
    }

    bool receive() {
        const auto lend = [](uv_handle_t* handle, size_t, uv_buf_t* buffer) {
            std::string& space = static_cast<RawClient*>(handle->data)->buffer_;
            *buffer = uv_buf_init(space.data(), static_cast<unsigned>(space.size()));
        };
        const auto onRead = [](uv_stream_t* from, ssize_t count, const uv_buf_t* buffer) {
            RawClient& client = *static_cast<RawClient*>(from->data);
            client.hasEnded_ = count < 0;
            if (count > 0) client.input_.append(buffer->base, count);
        };
        const auto isDone = [&] { return hasEnded_ || has(input_, "\n"); };
        if (!isDone()) {
            REQUIRE(uv_read_start(stream(), lend, onRead) == 0);
            REQUIRE(loop_->runUntil(isDone));
            uv_read_stop(stream());
        }
        if (!has(input_, "\n")) return false;
        const size_t end = input_.find('\n');
        JsonValue message;
        REQUIRE(!ir::parseJson(std::string_view(input_).substr(0, end), kMaxJsonDepth, message));
        input_.erase(0, end + 1);
        (findMember(message, "method") ? notifications_ : answers_).push_back(std::move(message));
        return true;
    }

    uv_pipe_t pipe_{};
    uv_connect_t connection_{};
    uv_shutdown_t shutdown_{};
    std::optional<bool> connected_;
    bool hasEnded_ = false;
    std::deque<Write> writes_;
    std::string buffer_ = std::string(size_t{64} << 10, '\0');
    std::string input_;
    std::deque<JsonValue> answers_;
    std::deque<JsonValue> notifications_;
    std::optional<WaitLoop> loop_;  // Last, as its end calls back into the others.
};

inline std::string errorCodeOf(const JsonValue& answer) {
    return memberOf(memberOf(answer, "error"), "code").text;
}

inline std::string firstCodeOf(const Diagnostics& diagnostics) {
    return diagnostics.empty() ? "none" : diagnostics.front().code;
}

}  // namespace spvmix::test
