// A client's connection: a thread that connects, reads, pairs answers with calls, and connects again.
#pragma once

#include <spvmix/compile_client.h>

#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "tools/protocol/json.h"

namespace spvmix::tools {

class Channel {
public:
    /// The callbacks below run on the channel's thread, in the order of the messages, and must not wait.
    using OnAnswer = std::function<void(Result<JsonValue>)>;
    using OnNotification = std::function<void(const std::string& method, const JsonValue& params)>;
    using OnLost = std::function<void()>;

    Channel(std::string path, std::chrono::milliseconds retryInterval, OnNotification onNotification, OnLost onLost);
    ~Channel();

    /// Never waits. Unless it returns false, for want of a connection, `onAnswer` is called once: with an error if the
    /// connection is lost first.
    bool call(std::string_view method, const Json& params, OnAnswer onAnswer);
    /// Why there is no connection; empty if there is one.
    std::string obstacle() const;

private:
    class Loop;

    /// These run on the channel's thread.
    void onConnected();
    void onEnded(std::string obstacle, bool wasConnected);
    void dispatch(std::string_view line);

    const std::string path_;
    const std::chrono::milliseconds retryInterval_;
    const OnNotification onNotification_;
    const OnLost onLost_;

    mutable std::mutex mutex_;
    bool isStopping_ = false;
    std::string obstacle_ = "it has not been tried yet";
    std::string output_;
    uint64_t lastCall_ = 0;
    std::map<uint64_t, OnAnswer> calls_;
    std::unique_ptr<Loop> loop_;  // Null if it could not start.
    std::thread thread_;
};

}  // namespace spvmix::tools
