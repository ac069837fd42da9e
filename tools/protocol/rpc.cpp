#include "tools/protocol/rpc.h"

#include <fmt/core.h>

#include "support/json/unlocated_json.h"

namespace spvmix::tools {
namespace {

using Kind = JsonValue::Kind;

constexpr const char* kRpcVersion = "2.0";

std::string lineOf(const Json& message) {
    return jsonText(message) + '\n';
}

Json errorAnswer(const Json& id, const Refusal& refusal) {
    const Json error{{"code", static_cast<int>(refusal.code)}, {"message", refusal.message}};
    return {{"jsonrpc", kRpcVersion}, {"id", id}, {"error", error}};
}

/// Says what is wrong with a request, or returns null if it is well formed.
const char* faultOf(const JsonValue& request) {
    if (request.kind != Kind::Object) return "a request must be an object";
    if (textOf(request, "jsonrpc") != kRpcVersion) return "'jsonrpc' must be \"2.0\"";
    if (memberOf(request, "method").kind != Kind::String) return "'method' must be a string";
    const JsonValue* params = findMember(request, "params");
    return params && params->kind != Kind::Object && params->kind != Kind::Array ? "'params' must be an object"
                                                                                 : nullptr;
}

/// Null for a notification, which gets no answer.
Json answerRequest(const JsonValue& request, const RpcHandler& handler) {
    const JsonValue& id = memberOf(request, "id");
    if (id.kind != Kind::Null && id.kind != Kind::Number && id.kind != Kind::String) {
        return errorAnswer(nullptr, {RpcError::InvalidRequest, "'id' must be a number or a string"});
    }
    const Json echoed = ir::withoutLocations(id);
    if (const char* fault = faultOf(request)) return errorAnswer(echoed, {RpcError::InvalidRequest, fault});

    Json answer;
    try {
        Json result = handler(textOf(request, "method"), memberOf(request, "params"));
        answer = {{"jsonrpc", kRpcVersion}, {"id", echoed}, {"result", std::move(result)}};
    } catch (const Refusal& refusal) {
        answer = errorAnswer(echoed, refusal);
    } catch (const std::exception& exception) {
        answer = errorAnswer(echoed, {RpcError::Internal, exception.what()});
    }
    if (!findMember(request, "id")) return nullptr;
    return answer;
}

Json answerBatch(const JsonValue& batch, const RpcHandler& handler) {
    if (batch.items.empty() || batch.items.size() > kLargestBatch) {
        const std::string message = fmt::format("a batch must hold from 1 to {} requests", kLargestBatch);
        return errorAnswer(nullptr, {RpcError::InvalidRequest, message});
    }
    Json answers;
    for (const JsonValue& request : batch.items) {
        if (Json answer = answerRequest(request, handler); !answer.is_null()) answers.push_back(std::move(answer));
    }
    return answers;
}

}  // namespace

std::string answerLine(std::string_view line, const RpcHandler& handler) {
    if (line.find_first_not_of(" \t\r") == std::string_view::npos) return {};
    // The parser would take one for the end of the text.
    if (line.find('\0') != std::string_view::npos) return errorLine({RpcError::Parse, "the line holds a zero byte"});
    JsonValue message;
    if (const std::optional<ir::JsonFault> fault = ir::parseJson(line, kMaxJsonDepth, message)) {
        const std::string reason = fault->isTooDeep ? "it nests too deeply" : fault->message;
        return errorLine({RpcError::Parse, fmt::format("cannot read the JSON at byte {}: {}", fault->offset, reason)});
    }
    const Json answer = message.kind == Kind::Array ? answerBatch(message, handler) : answerRequest(message, handler);
    return answer.is_null() ? std::string() : lineOf(answer);
}

std::string requestLine(uint64_t id, std::string_view method, const Json& params) {
    return lineOf({{"jsonrpc", kRpcVersion}, {"id", id}, {"method", method}, {"params", params}});
}

std::string notificationLine(std::string_view method, const Json& params) {
    return lineOf({{"jsonrpc", kRpcVersion}, {"method", method}, {"params", params}});
}

std::string errorLine(const Refusal& refusal) {
    return lineOf(errorAnswer(nullptr, refusal));
}

}  // namespace spvmix::tools
