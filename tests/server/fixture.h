// A folder of shaders with the real server on it, and a client that speaks the protocol by hand.
#pragma once

#include <doctest/doctest.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spvmix/compile_server.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <deque>
#include <thread>

#include "tests/support/support.h"
#include "tools/protocol/local_socket.h"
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
    void save(std::string_view name, std::string_view content) const { fs::rename(write("saving", content), at(name)); }

    /// The server as a library, for limits that the command does not offer.
    std::unique_ptr<CompileServer> host(ServerOptions options = {}) const {
        options.socket = socket();
        options.build.library.searchPaths = {at("shaders")};
        return valueOf(CompileServer::start(std::move(options)));
    }
};

/// The command, run in the project's folder with no umask.
class Server {
public:
    explicit Server(const Project& project, const std::string& arguments = "-I shaders")
        : output_(project.at(fmt::format("out{}", static_cast<const void*>(this)))) {
        const std::string script = fmt::format("cd '{}' && umask 0 && exec '{}' serve --socket s {} >'{}' 2>&1",
                                               project.path(), SPVMIX_PROGRAM, arguments, output_);
        project.write(fs::path(output_).filename().string(), "");
        process_ = fork();
        REQUIRE(process_ >= 0);
        if (process_ != 0) return;
        execl("/bin/sh", "sh", "-c", script.c_str(), nullptr);
        _exit(127);
    }
    ~Server() {
        if (process_ > 0) stop(SIGKILL);
    }
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

    std::string output() const { return readFile(output_); }
    void awaitOutput(std::string_view part) const {
        await([&] { return has(output(), part); });
    }

    /// The exit code, or minus the signal that ended it. Signal 0 only waits.
    int stop(int signal) {
        kill(process_, signal);
        int status = 0;
        waitpid(std::exchange(process_, 0), &status, 0);
        return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    }

private:
    std::string output_;
    pid_t process_ = 0;
};

class RawClient {
public:
    explicit RawClient(const Project& project) {
        await([&] { return (socket_ = connectTo(project.socket())) >= 0; });
        fcntl(socket_, F_SETFL, 0);
    }
    ~RawClient() { close(socket_); }
    RawClient(const RawClient&) = delete;
    RawClient& operator=(const RawClient&) = delete;

    void send(std::string_view bytes) const {
        REQUIRE(::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) == static_cast<ssize_t>(bytes.size()));
    }
    void endInput() const { shutdown(socket_, SHUT_WR); }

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
    static JsonValue takeFirst(std::deque<JsonValue>& messages) {
        JsonValue first = std::move(messages.front());
        messages.pop_front();
        return first;
    }

    bool receive() {
        while (!has(input_, "\n")) {
            pollfd readable{socket_, POLLIN, 0};
            REQUIRE(poll(&readable, 1, static_cast<int>(kPatience.count())) == 1);
            std::string buffer(size_t{64} << 10, '\0');
            const ssize_t count = read(socket_, buffer.data(), buffer.size());
            if (count <= 0) return false;
            input_.append(buffer, 0, count);
        }
        const size_t end = input_.find('\n');
        JsonValue message;
        REQUIRE(!ir::parseJson(std::string_view(input_).substr(0, end), kMaxJsonDepth, message));
        input_.erase(0, end + 1);
        (findMember(message, "method") ? notifications_ : answers_).push_back(std::move(message));
        return true;
    }

    int socket_ = -1;
    std::string input_;
    std::deque<JsonValue> answers_;
    std::deque<JsonValue> notifications_;
};

inline std::string errorCodeOf(const JsonValue& answer) {
    return memberOf(memberOf(answer, "error"), "code").text;
}

inline std::string firstCodeOf(const Diagnostics& diagnostics) {
    return diagnostics.empty() ? "none" : diagnostics.front().code;
}

}  // namespace spvmix::test
