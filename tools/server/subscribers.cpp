#include "tools/server/subscribers.h"

#include "tools/protocol/rpc.h"
#include "tools/protocol/values.h"

namespace spvmix::tools {

void Subscribers::add(ClientId client) {
    const std::lock_guard lock(mutex_);
    clients_.try_emplace(client);
    if (serverStatus_->isReady) transport_.send(client, notificationLine("ready", statusWhileLocked()));
}

bool Subscribers::remove(ClientId client) {
    const std::lock_guard lock(mutex_);
    const auto removed = clients_.extract(client);
    return removed && !removed.mapped().programs.empty();
}

void Subscribers::answer(ClientId client, std::string answer, bool subscribes, const Subscriptions& programs) {
    const std::lock_guard lock(mutex_);
    const auto found = clients_.find(client);
    if (found == clients_.end()) return;
    Client& known = found->second;
    known.isSubscriber |= subscribes;
    known.programs.insert(known.programs.end(), programs.begin(), programs.end());
    transport_.finish(client, std::move(answer), known.isSubscriber);
}

bool Subscribers::unsubscribe(ClientId client, uint64_t subscription) {
    const std::lock_guard lock(mutex_);
    const auto found = clients_.find(client);
    const auto isMeant = [&](const auto& program) { return program->id == subscription; };
    return found != clients_.end() && std::erase_if(found->second.programs, isMeant) > 0;
}

size_t Subscribers::subscriptionCount(ClientId client) const {
    const std::lock_guard lock(mutex_);
    const auto found = clients_.find(client);
    return found == clients_.end() ? 0 : found->second.programs.size();
}

Subscriptions Subscribers::subscriptions() const {
    const std::lock_guard lock(mutex_);
    Subscriptions all;
    for (const auto& [id, client] : clients_) all.insert(all.end(), client.programs.begin(), client.programs.end());
    return all;
}

std::shared_ptr<const ServerStatus> Subscribers::serverStatus() const {
    const std::lock_guard lock(mutex_);
    return serverStatus_;
}

Json Subscribers::status() const {
    const std::lock_guard lock(mutex_);
    return statusWhileLocked();
}

Json Subscribers::statusWhileLocked() const {
    return {{"protocol", kProtocolVersion},
            {"ready", serverStatus_->isReady},
            {"ok", !hasErrors(serverStatus_->diagnostics)},
            {"generation", serverStatus_->generation},
            {"variants", serverStatus_->variantCount},
            {"compiled", serverStatus_->compiledCount},
            {"clients", clients_.size()},
            {"diagnostics", statusDiagnostics_}};
}

void Subscribers::announce(Notification notification) {
    Json all = diagnosticsToJson(notification.serverStatus.diagnostics);
    Json params{{"generation", notification.serverStatus.generation},
                {"diagnostics", diagnosticsToJson(notification.diagnostics)}};
    if (notification.method == "changed") {
        params["variants"] = std::move(notification.variants);
        params["held"] = hasErrors(notification.serverStatus.diagnostics);
    }

    const std::lock_guard lock(mutex_);
    serverStatus_ = std::make_shared<ServerStatus>(std::move(notification.serverStatus));
    statusDiagnostics_ = std::move(all);
    for (const auto& [id, client] : clients_) {
        if (notification.method == "ready") {
            transport_.send(id, notificationLine("ready", statusWhileLocked()));
        } else if (!notification.method.empty() && client.isSubscriber) {
            if (notification.method == "changed") params["programs"] = std::move(notification.programs[id]);
            transport_.send(id, notificationLine(notification.method, params));
        }
    }
    for (const auto& [id, own] : notification.ownFailures) {
        const Json failure{{"generation", serverStatus_->generation}, {"diagnostics", diagnosticsToJson(own)}};
        transport_.send(id, notificationLine("failed", failure));
    }
}

}  // namespace spvmix::tools
