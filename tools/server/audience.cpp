#include "tools/server/audience.h"

#include "tools/protocol/rpc.h"
#include "tools/protocol/values.h"

namespace spvmix::tools {

void Audience::add(ClientId client) {
    const std::lock_guard lock(mutex_);
    clients_.try_emplace(client);
    if (standing_->isReady) transport_.send(client, notificationLine("ready", statusWhileLocked()));
}

bool Audience::remove(ClientId client) {
    const std::lock_guard lock(mutex_);
    const auto removed = clients_.extract(client);
    return removed && !removed.mapped().programs.empty();
}

void Audience::answer(ClientId client, std::string answer, bool subscribes, const Subscriptions& programs) {
    const std::lock_guard lock(mutex_);
    const auto found = clients_.find(client);
    if (found == clients_.end()) return;
    Client& known = found->second;
    known.isSubscriber |= subscribes;
    known.programs.insert(known.programs.end(), programs.begin(), programs.end());
    transport_.finish(client, std::move(answer), known.isSubscriber);
}

bool Audience::unsubscribe(ClientId client, uint64_t subscription) {
    const std::lock_guard lock(mutex_);
    const auto found = clients_.find(client);
    const auto isMeant = [&](const auto& program) { return program->id == subscription; };
    return found != clients_.end() && std::erase_if(found->second.programs, isMeant) > 0;
}

size_t Audience::subscriptionCount(ClientId client) const {
    const std::lock_guard lock(mutex_);
    const auto found = clients_.find(client);
    return found == clients_.end() ? 0 : found->second.programs.size();
}

Subscriptions Audience::subscriptions() const {
    const std::lock_guard lock(mutex_);
    Subscriptions all;
    for (const auto& [id, client] : clients_) all.insert(all.end(), client.programs.begin(), client.programs.end());
    return all;
}

std::shared_ptr<const Standing> Audience::standing() const {
    const std::lock_guard lock(mutex_);
    return standing_;
}

std::string Audience::status() const {
    const std::lock_guard lock(mutex_);
    return statusWhileLocked();
}

std::string Audience::statusWhileLocked() const {
    JsonObject status;
    status.number("protocol", kProtocolVersion).flag("ready", standing_->isReady);
    status.flag("ok", !hasErrors(standing_->diagnostics)).number("generation", standing_->generation);
    status.number("variants", standing_->variantCount);
    status.number("compiled", standing_->compiledCount).number("clients", clients_.size());
    return status.json("diagnostics", standingDiagnostics_).finish();
}

void Audience::announce(Announcement announcement) {
    std::string all = diagnosticsToJson(announcement.standing.diagnostics);
    const std::string diagnostics = diagnosticsToJson(announcement.diagnostics);
    const JsonObject stamped = JsonObject().number("generation", announcement.standing.generation);

    const std::lock_guard lock(mutex_);
    standing_ = std::make_shared<Standing>(std::move(announcement.standing));
    standingDiagnostics_ = std::move(all);
    for (const auto& [id, client] : clients_) {
        if (announcement.method == "ready") {
            transport_.send(id, notificationLine("ready", statusWhileLocked()));
        } else if (!announcement.method.empty() && client.isSubscriber) {
            JsonObject params = stamped;
            if (announcement.method == "changed") {
                params.json("programs", jsonArray(announcement.programs[id])).json("variants", announcement.variants);
                params.flag("held", hasErrors(standing_->diagnostics));
            }
            transport_.send(id,
                            notificationLine(announcement.method, params.json("diagnostics", diagnostics).finish()));
        }
    }
    for (const auto& [id, own] : announcement.ownFailures) {
        const std::string params = JsonObject(stamped).json("diagnostics", diagnosticsToJson(own)).finish();
        transport_.send(id, notificationLine("failed", params));
    }
}

}  // namespace spvmix::tools
