#include "tools/client/channel.h"

#include <utility>

#include "tools/codes.h"
#include "tools/protocol/rpc.h"
#include "tools/protocol/values.h"

namespace spvmix::tools {

Channel::Channel(std::string path, std::chrono::milliseconds retryInterval, OnNotification onNotification,
                 OnLost onLost)
    : path_(std::move(path)),
      retryInterval_(retryInterval),
      onNotification_(std::move(onNotification)),
      onLost_(std::move(onLost)) {
    if (waker_.error()) {
        obstacle_ = waker_.error().message();
    } else {
        thread_ = std::thread([this] { run(); });
    }
}

Channel::~Channel() {
    if (waker_.error()) return;
    {
        const std::lock_guard lock(mutex_);
        isStopping_ = true;
    }
    waker_.wake();
    thread_.join();
}

bool Channel::call(std::string_view method, const Json& params, OnAnswer onAnswer) {
    const std::lock_guard lock(mutex_);
    if (!obstacle_.empty()) return false;
    calls_.emplace(++lastCall_, std::move(onAnswer));
    output_ += requestLine(lastCall_, method, params);
    waker_.wake();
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
            closeSocket(socket);
        }
        std::unique_lock lock(mutex_);
        obstacle_ = socket < 0 ? std::generic_category().message(-socket) : "the connection was lost";
        output_.clear();
        const std::map<uint64_t, OnAnswer> unanswered = std::exchange(calls_, {});
        waker_.reset();
        if (isStopping_) return;
        lock.unlock();

        if (socket >= 0) onLost_();
        for (const auto& [id, onAnswer] : unanswered) {
            onAnswer(
                {.diagnostics = {makeError(codes::kNoServer, "the server went away before it answered", {path_})}});
        }
        waker_.waitFor(retryInterval_);
    }
}

void Channel::exchange(int socket) {
    std::string input;
    std::vector<char> buffer(size_t{64} << 10);
    while (true) {
        waker_.reset();
        std::unique_lock lock(mutex_);
        obstacle_.clear();
        const std::optional<size_t> sent = isStopping_ ? std::nullopt : sendSome(socket, output_);
        if (!sent) return;
        const bool hasMore = !output_.erase(0, *sent).empty();
        lock.unlock();

        waker_.waitFor(socket, hasMore);
        const std::optional<size_t> count = receiveSome(socket, buffer);
        if (!count) return;
        size_t start = 0;
        const size_t known = input.size();
        input.append(buffer.data(), *count);
        for (size_t end = input.find('\n', known); end != std::string::npos; end = input.find('\n', start)) {
            dispatch(std::string_view(input).substr(start, end - start));
            start = end + 1;
        }
        input.erase(0, start);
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
