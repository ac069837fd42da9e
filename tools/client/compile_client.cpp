// Subscriptions change only on the channel's thread, in the order of the server's messages. Events go to the listener
// on a second thread, so that a slow listener does not look like a stalled client, and may make calls of its own.
#include <fmt/core.h>
#include <spvmix/compile_client.h>

#include <algorithm>
#include <future>

#include "ir/reflection/same_program.h"
#include "support/json/unlocated_json.h"
#include "support/os/paths.h"
#include "support/stack.h"
#include "tools/client/channel.h"
#include "tools/codes.h"
#include "tools/protocol/values.h"

namespace spvmix {

using namespace tools;
using Kind = ServerEvent::Kind;

namespace {

Json macrosToJson(const std::vector<Composition::Macro>& macros) {
    Json json = Json::object();
    for (const Composition::Macro& macro : macros) json[macro.name] = macro.value;
    return json;
}

Result<Json> toParams(const ProgramRequest& request) {
    Json params{{"macros", macrosToJson(request.macros)},
                {"setPerGroup", request.setPerGroup},
                {"supplyVertexStage", request.supplyVertexStage},
                {"packed", true}};
    if (request.input.empty()) {
        params["composition"] = Json::parse(toJson(request.composition));
    } else {
        params["input"] = request.input;
    }
    if (!request.pass.empty()) params["pass"] = request.pass;
    if (!request.parameters.empty()) {
        JsonValue parameters;
        if (ir::parseJson(request.parameters, kMaxJsonDepth, parameters)) {
            return {.diagnostics = {makeError(codes::kRequestRefused, "the effect parameters are not valid JSON")}};
        }
        params["parameters"] = ir::withoutLocations(parameters);
    }
    // An older server refuses a field that it does not know.
    if (request.noDemote) params["noDemote"] = true;
    if (request.fixedImageFormats) params["fixedImageFormats"] = true;
    if (request.hostLayout) params["hostLayout"] = Json::parse(toJson(*request.hostLayout));
    return {std::make_optional(std::move(params))};
}

Result<Program> toProgram(const Result<JsonValue>& answer) {
    if (!answer) return {.diagnostics = answer.diagnostics};
    Diagnostics diagnostics = diagnosticsOf(*answer);
    if (hasErrors(diagnostics)) return {.diagnostics = std::move(diagnostics)};
    Result<Program> program = programOf(*answer);
    if (program) program.diagnostics = std::move(diagnostics);
    return program;
}

ServerEvent::ChangedVariant toVariantChange(const JsonValue& item) {
    using Kind = VariantChange::Kind;
    const std::string kind = textOf(item, "change");
    ServerEvent::ChangedVariant change{{.kind = kind == "added"     ? Kind::Added
                                                : kind == "removed" ? Kind::Removed
                                                                    : Kind::Changed,
                                        .shader = textOf(item, "shader"),
                                        .key = textOf(item, "key"),
                                        .stage = stageNamed(textOf(item, "stage")).value_or(Stage::Vertex)}};
    if (const JsonValue* transition = findMember(item, "transition")) change.transition = jsonText(*transition);
    return change;
}

}  // namespace

class CompileClient::State {
public:
    State(std::string socket, std::function<void(const ServerEvent&)> listener, const ClientOptions& options)
        : socket_(std::move(socket)), listener_(std::move(listener)), options_(options) {
        const std::lock_guard lock(mutex_);
        channel_ = std::make_unique<Channel>(
            socket_, options.retryInterval,
            [this](const std::string& method, const JsonValue& params) { onNotification(method, params); },
            [this] { onLost(); });
        if (listener_) eventThread_ = std::thread([this] { deliverEvents(); });
    }

    ~State() {
        std::unique_ptr<Channel> channel;
        {
            const std::lock_guard lock(mutex_);
            isStopping_ = true;
        }
        signal_.notify_all();
        if (eventThread_.joinable()) eventThread_.join();
        const std::lock_guard lock(mutex_);
        channel.swap(channel_);
    }

    /// `convert` runs on the channel's thread, under the lock, and is told whether the caller still waits.
    template <class T, class Convert>
    Result<T> call(std::string_view method, const Result<Json>& params, Convert convert) {
        if (!params) return {.diagnostics = params.diagnostics};
        struct Pending {
            std::optional<Result<T>> result;
            bool isAwaited = true;
        };
        const auto pending = std::make_shared<Pending>();
        const auto onAnswer = [this, pending, convert](const Result<JsonValue>& answer) {
            const std::lock_guard lock(mutex_);
            if (!isStopping_) pending->result = convert(answer, pending->isAwaited);
            signal_.notify_all();
        };
        std::unique_lock lock(mutex_);
        const auto isSent = [&] { return isStopping_ || (isReady_ && channel_->call(method, *params, onAnswer)); };
        if (!signal_.wait_for(lock, options_.connectTimeout, isSent)) {
            const std::string obstacle = channel_->obstacle();
            return {.diagnostics = noServer("cannot reach the server: " + (obstacle.empty() ? notReady_ : obstacle))};
        }
        signal_.wait_for(lock, options_.answerTimeout, [&] { return pending->result || isStopping_; });
        pending->isAwaited = false;
        return pending->result ? std::move(*pending->result)
                               : Result<T>{.diagnostics = noServer("the server did not answer in time")};
    }

    Result<Program> callForProgram(std::string_view method, const Result<Json>& params) {
        return call<Program>(method, params, [](const Result<JsonValue>& answer, bool) { return toProgram(answer); });
    }

    Result<SubscribedProgram> subscribe(const Result<Json>& params) {
        const auto start = [this, params](const Result<JsonValue>& answer, bool isAwaited) {
            Result<Program> program = toProgram(answer);
            Result<SubscribedProgram> result{.diagnostics = std::move(program.diagnostics)};
            const uint64_t remoteId = answer ? numberOf(*answer, "subscription") : 0;
            if (program && isAwaited) {
                subscriptions_.emplace(++lastId_, Subscription{*params, remoteId, *program});
                result.value = {lastId_, *program};
            } else {
                cancel(remoteId);
            }
            return result;
        };
        return call<SubscribedProgram>("subscribe", params, start);
    }

    void unsubscribe(uint64_t id) {
        const std::lock_guard lock(mutex_);
        const auto removed = subscriptions_.extract(id);
        if (!removed || isStopping_) return;
        cancel(removed.mapped().remoteId);
        if (removed.mapped().isBroken && isReady_ && !isHeld_) handOver({Kind::Changed});
    }

private:
    struct Subscription {
        Json params;
        uint64_t remoteId = 0;  // On this connection.
        Program current;
        std::optional<Program> next;  // Received, and not handed over yet.
        bool isBroken = false;        // It has not linked since the reconnection, so the others wait for it.
    };

    Diagnostics noServer(std::string message) const {
        return {makeError(codes::kNoServer, std::move(message), {socket_})};
    }

    void cancel(uint64_t remoteId) {
        if (remoteId == 0) return;
        channel_->call("unsubscribe", {{"subscription", remoteId}}, [](const auto&) {});
    }

    void onNotification(const std::string& method, const JsonValue& params) {
        const std::lock_guard lock(mutex_);
        if (isStopping_) return;
        if (method == "ready") onReady(params);
        if (method == "changed") onChanged(params);
        if (method == "failed") emit({.kind = Kind::Failed, .diagnostics = diagnosticsOf(params)});
    }

    void onLost() {
        const std::lock_guard lock(mutex_);
        for (auto& [id, subscription] : subscriptions_) subscription = {subscription.params, 0, subscription.current};
        notReady_ = kStillBuilding;
        if (std::exchange(isReady_, false)) emit({Kind::Disconnected});
    }

    /// Subscribes to everything again. The answers come in order, so the last one ends that.
    void onReady(const JsonValue& status) {
        if (const uint64_t version = numberOf(status, "protocol"); version != kProtocolVersion) {
            notReady_ = fmt::format("it speaks version {} of the protocol, not {}", version, kProtocolVersion);
            return;
        }
        const auto failures = std::make_shared<Diagnostics>();
        for (const auto& entry : subscriptions_) {
            channel_->call("subscribe", entry.second.params, [this, failures, id = entry.first](const auto& answer) {
                const std::lock_guard lock(mutex_);
                if (!isStopping_) onSubscribedAgain(id, answer, *failures);
            });
        }
        channel_->call("subscribe", Json::object(),
                       [this, failures, built = diagnosticsOf(status)](const auto& answer) {
                           const std::lock_guard lock(mutex_);
                           if (!answer) return;
                           isReady_ = true;
                           isHeld_ = flagOf(*answer, "held");
                           emit({.kind = Kind::Ready, .diagnostics = built});
                           if (!failures->empty()) emit({.kind = Kind::Failed, .diagnostics = *failures});
                           if (!isHeld_) handOver({Kind::Changed});
                       });
    }

    void onSubscribedAgain(uint64_t id, const Result<JsonValue>& answer, Diagnostics& failures) {
        const uint64_t remoteId = answer ? numberOf(*answer, "subscription") : 0;
        const auto found = subscriptions_.find(id);
        if (found == subscriptions_.end()) return cancel(remoteId);
        const Result<Program> program = toProgram(answer);
        found->second.remoteId = remoteId;
        found->second.next = program.value;
        found->second.isBroken = !program;
        if (!program) failures.insert(failures.end(), program.diagnostics.begin(), program.diagnostics.end());
    }

    void onChanged(const JsonValue& params) {
        std::map<uint64_t, const JsonValue*> items;
        for (const JsonValue& item : listOf(params, "programs")) items.emplace(numberOf(item, "subscription"), &item);
        for (auto& [id, subscription] : subscriptions_) {
            const auto item = items.find(subscription.remoteId);
            if (item == items.end()) continue;
            const Result<Program> program = programOf(*item->second);
            subscription.next = program.value;
            subscription.isBroken = !program;
            if (!program) emit({.kind = Kind::Failed, .diagnostics = program.diagnostics});
        }
        isHeld_ = false;
        ServerEvent event{.kind = Kind::Changed, .diagnostics = diagnosticsOf(params)};
        for (const JsonValue& item : listOf(params, "variants")) event.variants.push_back(toVariantChange(item));
        if (isReady_) handOver(std::move(event), true);
    }

    /// Adds the programs that wait, if none is missing.
    void handOver(ServerEvent event, bool isNews = false) {
        const auto isBroken = [](const auto& entry) { return entry.second.isBroken; };
        if (std::any_of(subscriptions_.begin(), subscriptions_.end(), isBroken)) {
            if (!event.variants.empty()) emit(std::move(event));
            return;
        }
        for (auto& [id, subscription] : subscriptions_) {
            const std::optional<Program> next = std::exchange(subscription.next, std::nullopt);
            if (!next || ir::isSame(*next, subscription.current)) continue;
            event.programs.push_back({id, *next, compare(subscription.current.reflection(), next->reflection())});
            subscription.current = *next;
        }
        if (isNews || !event.programs.empty()) emit(std::move(event));
    }

    void emit(ServerEvent event) {
        if (listener_) events_.push_back(std::move(event));
        signal_.notify_all();
    }

    void deliverEvents() {
        while (true) {
            std::unique_lock lock(mutex_);
            signal_.wait(lock, [&] { return isStopping_ || !events_.empty(); });
            if (isStopping_) return;
            const ServerEvent event = std::move(events_.front());
            events_.pop_front();
            lock.unlock();
            listener_(event);
        }
    }

    static constexpr const char* kStillBuilding = "it is not ready";

    const std::string socket_;
    const std::function<void(const ServerEvent&)> listener_;
    const ClientOptions options_;

    std::mutex mutex_;
    std::condition_variable signal_;
    bool isStopping_ = false;  // Once set, nothing touches `channel_`.
    bool isReady_ = false;
    bool isHeld_ = false;  // The server had errors when this connection began, and has announced no change since.
    std::string notReady_ = kStillBuilding;
    uint64_t lastId_ = 0;
    std::map<uint64_t, Subscription> subscriptions_;
    std::deque<ServerEvent> events_;
    std::thread eventThread_;
    std::unique_ptr<Channel> channel_;
};

CompileClient::CompileClient(const std::filesystem::path& socket, std::function<void(const ServerEvent&)> listener,
                             const ClientOptions& options)
    : state_(std::make_unique<State>(pathText(socket), std::move(listener), options)) {}

CompileClient::~CompileClient() = default;

Diagnostics CompileClient::compile(const std::string& file, const std::vector<Composition::Macro>& macros) {
    const Json params{{"file", file}, {"macros", macrosToJson(macros)}};
    const auto convert = [](const Result<JsonValue>& answer, bool) {
        return Result<bool>{.diagnostics = answer ? diagnosticsOf(*answer) : answer.diagnostics};
    };
    return state_->call<bool>("compile", {std::make_optional(params)}, convert).diagnostics;
}

Result<Program> CompileClient::link(const ProgramRequest& request) {
    // Copying and writing JSON recurse as deep as a composition nests.
    return ir::withStack(ir::kWalkStackBytes, [&] { return state_->callForProgram("link", toParams(request)); });
}

Result<Program> CompileClient::variant(const std::string& shader, Stage stage, const std::string& key) {
    const Json params{{"shader", shader}, {"stage", nameOf(stage)}, {"key", key}, {"packed", true}};
    return state_->callForProgram("variant", {std::make_optional(params)});
}

Result<SubscribedProgram> CompileClient::subscribe(const ProgramRequest& request) {
    return ir::withStack(ir::kWalkStackBytes, [&] { return state_->subscribe(toParams(request)); });
}

void CompileClient::unsubscribe(uint64_t id) {
    state_->unsubscribe(id);
}

}  // namespace spvmix
