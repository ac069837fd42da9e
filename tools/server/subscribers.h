// Who is connected, what each has subscribed to, and what they have been told. One lock orders all that is sent, so
// a client never hears of a subscription before the answer that made it, and misses nothing after that answer.
#pragma once

#include <spvmix/internal/change_tracker.h>

#include <map>
#include <mutex>

#include "tools/server/requests.h"
#include "tools/server/transport.h"

namespace spvmix::tools {

/// A client's interest in one program.
/// Once it is added to `Subscribers`, only the thread that compiles changes may use the last three members.
struct Subscription {
    uint64_t id = 0;
    ClientId client = 0;
    LinkRequest request;
    std::optional<Program> announced;  // Empty if it has never linked.
    LatestLink linked;
    PendingChange hold;
};

using Subscriptions = std::vector<std::shared_ptr<Subscription>>;

/// The outcome of the server's latest build and links.
struct ServerStatus {
    bool isReady = false;
    uint64_t generation = 0;   // How many changes have been announced.
    std::optional<Pack> pack;  // As announced.
    size_t variantCount = 0;   // Of that pack, which has an entry for each of their stages.
    size_t compiledCount = 0;  // By all builds so far.
    Diagnostics diagnostics;   // While one is an error, some change is held back.
};

struct Notification {
    ServerStatus serverStatus;
    /// "ready" goes to all clients, "changed" and "failed" to all subscribers. If it is empty, nothing is sent.
    std::string method;
    Diagnostics diagnostics;  // Those that go with "changed" or "failed".
    Json variants = Json::array();
    std::map<ClientId, Json::array_t> programs;
    /// Of programs that have never linked. They hold nothing back, and go only to their clients.
    std::map<ClientId, Diagnostics> ownFailures;
};

/// The server's clients and their subscriptions. Any thread may call any member.
class Subscribers {
public:
    explicit Subscribers(Transport& transport) : transport_(transport) {}

    void add(ClientId client);
    /// Says whether it had subscribed to a program.
    bool remove(ClientId client);

    /// Sends the answer to a line, and starts what that line subscribed to.
    void answer(ClientId client, std::string answer, bool subscribes, const Subscriptions& programs);
    bool unsubscribe(ClientId client, uint64_t subscription);
    size_t subscriptionCount(ClientId client) const;
    Subscriptions subscriptions() const;

    std::shared_ptr<const ServerStatus> serverStatus() const;
    /// The result of "status", and the parameters of "ready".
    Json status() const;
    void announce(Notification notification);

private:
    struct Client {
        bool isSubscriber = false;
        Subscriptions programs;
    };

    Json statusWhileLocked() const;

    Transport& transport_;
    mutable std::mutex mutex_;
    std::map<ClientId, Client> clients_;
    std::shared_ptr<const ServerStatus> serverStatus_ = std::make_shared<ServerStatus>();
    Json statusDiagnostics_ = Json::array();
};

}  // namespace spvmix::tools
