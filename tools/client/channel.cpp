#include "tools/client/channel.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <utility>

#include "tools/codes.h"
#include "tools/protocol/local_socket.h"
#include "tools/protocol/rpc.h"
#include "tools/protocol/values.h"

namespace spvmix::tools {
namespace {

bool isFatal(ssize_t count) {
    return count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
}

}  // namespace

Channel::Channel(std::string path, std::chrono::milliseconds retryInterval, OnNotification onNotification,
                 OnLost onLost)
    : path_(std::move(path)),
      retryInterval_(retryInterval),
      onNotification_(std::move(onNotification)),
      onLost_(std::move(onLost)),
      wakeEvent_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
    if (wakeEvent_ < 0) {
        obstacle_ = std::generic_category().message(errno);
    } else {
        thread_ = std::thread([this] { run(); });
    }
}

Channel::~Channel() {
    if (wakeEvent_ < 0) return;
    {
        const std::lock_guard lock(mutex_);
        isStopping_ = true;
    }
    wake();
    thread_.join();
    close(wakeEvent_);
}

void Channel::wake() const {
    eventfd_write(wakeEvent_, 1);
}

bool Channel::call(std::string_view method, std::string_view params, OnAnswer onAnswer) {
    const std::lock_guard lock(mutex_);
    if (!obstacle_.empty()) return false;
    calls_.emplace(++lastCall_, std::move(onAnswer));
    output_ += requestLine(lastCall_, method, params);
    wake();
    return true;
}

std::string Channel::obstacle() const {
    const std::lock_guard lock(mutex_);
    return obstacle_;
}

void Channel::run() {
    while (true) {
        const int socket = connectTo(path_);
        if (socket >= 0) {
            exchange(socket);
            close(socket);
        }
        std::unique_lock lock(mutex_);
        obstacle_ = socket < 0 ? std::generic_category().message(-socket) : "the connection was lost";
        output_.clear();
        const std::map<uint64_t, OnAnswer> unanswered = std::exchange(calls_, {});
        eventfd_t ignored = 0;
        eventfd_read(wakeEvent_, &ignored);
        if (isStopping_) return;
        lock.unlock();

        if (socket >= 0) onLost_();
        for (const auto& [id, onAnswer] : unanswered) {
            onAnswer({.diagnostics = {makeError(codes::kNoServer, "the server went away before it answered", path_)}});
        }
        pollfd stop{wakeEvent_, POLLIN, 0};
        poll(&stop, 1, static_cast<int>(retryInterval_.count()));
    }
}

void Channel::exchange(int socket) {
    std::string input;
    std::vector<char> buffer(size_t{64} << 10);
    while (true) {
        std::array<pollfd, 2> waits{{{socket, POLLIN, 0}, {wakeEvent_, POLLIN, 0}}};
        eventfd_t ignored = 0;
        eventfd_read(wakeEvent_, &ignored);
        {
            const std::lock_guard lock(mutex_);
            obstacle_.clear();
            if (isStopping_ || !sendSome(socket)) return;
            if (!output_.empty()) waits[0].events |= POLLOUT;
        }
        poll(waits.data(), waits.size(), -1);
        const ssize_t count = recv(socket, buffer.data(), buffer.size(), 0);
        if (isFatal(count)) return;
        if (count < 0) continue;
        size_t start = 0;
        const size_t known = input.size();
        input.append(buffer.data(), count);
        for (size_t end = input.find('\n', known); end != std::string::npos; end = input.find('\n', start)) {
            dispatch(std::string_view(input).substr(start, end - start));
            start = end + 1;
        }
        input.erase(0, start);
    }
}

bool Channel::sendSome(int socket) {
    if (output_.empty()) return true;
    const ssize_t count = send(socket, output_.data(), output_.size(), MSG_NOSIGNAL);
    if (count > 0) output_.erase(0, count);
    return !isFatal(count);
}

void Channel::dispatch(std::string_view line) {
    JsonValue message;
    if (ir::parseJson(line, kDeepestJson, message)) return;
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
