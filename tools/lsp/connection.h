// The protocol's framing. A thread of its own reads messages, so that a request can be cancelled while it waits or
// runs.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

#include "tools/protocol/rpc.h"

namespace spvmix::tools::lsp {

inline constexpr auto kNotInitialised = static_cast<RpcError>(-32002);
inline constexpr auto kRequestCancelled = static_cast<RpcError>(-32800);
inline constexpr auto kRequestFailed = static_cast<RpcError>(-32803);

struct Message {
    JsonValue json;
    std::optional<Refusal> fault;  // Set if it could not be read.
    bool isEnd = false;            // Nothing follows, as the input has ended or said `exit`.
};

class Connection {
public:
    Connection(std::FILE* input, std::FILE* output);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    /// Waits for the end of the input.
    ~Connection() { reader_.join(); }

    /// Nothing if no message has come within that time. Without a limit it waits for one.
    std::optional<Message> receive(std::optional<std::chrono::milliseconds> limit);
    bool hasMessages();
    /// `id` is a request's, as JSON.
    bool isCancelled(const std::string& id);

    /// `result` is JSON.
    void answer(const std::string& id, std::string_view result);
    void refuse(const std::string& id, const Refusal& refusal);
    void notify(std::string_view method, const Json& params);
    /// The client's answer is not waited for.
    void request(std::string_view method, const Json& params);

private:
    void readAll();
    void accept(Message message);
    void send(const std::string& body);
    void forget(const std::string& id);

    std::FILE* input_;
    std::FILE* output_;
    uint64_t requestCount_ = 0;
    std::mutex mutex_;
    std::condition_variable arrived_;
    std::deque<Message> messages_;
    std::map<std::string, bool> unanswered_;  // By id, whether it is cancelled.
    std::thread reader_;
};

/// A request's id as JSON. Empty for a notification, and "null" if it is neither a number nor a string.
std::string idOf(const JsonValue& message);

}  // namespace spvmix::tools::lsp
