#include "tools/protocol/rpc.h"

#include <fmt/core.h>

namespace spvmix::tools {
namespace {

using Kind = JsonValue::Kind;

JsonObject envelope() {
    return JsonObject().text("jsonrpc", "2.0");
}

std::string errorAnswer(std::string_view id, const Refusal& refusal) {
    JsonObject error;
    error.json("code", std::to_string(static_cast<int>(refusal.code))).text("message", refusal.message);
    return envelope().json("id", id).json("error", error.finish()).finish();
}

/// Null if it has none.
const char* faultOf(const JsonValue& request) {
    if (request.kind != Kind::Object) return "a request must be an object";
    if (textOf(request, "jsonrpc") != "2.0") return "'jsonrpc' must be \"2.0\"";
    if (memberOf(request, "method").kind != Kind::String) return "'method' must be a string";
    const JsonValue* params = findMember(request, "params");
    return params && params->kind != Kind::Object && params->kind != Kind::Array ? "'params' must be an object"
                                                                                 : nullptr;
}

std::string answerRequest(const JsonValue& request, const RpcHandler& handler) {
    const JsonValue& id = memberOf(request, "id");
    if (id.kind != Kind::Null && id.kind != Kind::Number && id.kind != Kind::String) {
        return errorAnswer("null", {RpcError::InvalidRequest, "'id' must be a number or a string"});
    }
    const std::string idText = jsonText(id);
    if (const char* fault = faultOf(request)) return errorAnswer(idText, {RpcError::InvalidRequest, fault});

    std::string answer;
    try {
        const std::string result = handler(textOf(request, "method"), memberOf(request, "params"));
        answer = envelope().json("id", idText).json("result", result).finish();
    } catch (const Refusal& refusal) {
        answer = errorAnswer(idText, refusal);
    } catch (const std::exception& exception) {
        answer = errorAnswer(idText, {RpcError::Internal, exception.what()});
    }
    return findMember(request, "id") ? answer : std::string();
}

std::string answerBatch(const JsonValue& batch, const RpcHandler& handler) {
    if (batch.items.empty() || batch.items.size() > kLargestBatch) {
        const std::string message = fmt::format("a batch must hold from 1 to {} requests", kLargestBatch);
        return errorAnswer("null", {RpcError::InvalidRequest, message});
    }
    std::vector<std::string> answers;
    for (const JsonValue& request : batch.items) answers.push_back(answerRequest(request, handler));
    std::erase(answers, std::string());
    return answers.empty() ? std::string() : jsonArray(answers);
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
    const std::string answer =
        message.kind == Kind::Array ? answerBatch(message, handler) : answerRequest(message, handler);
    return answer.empty() ? answer : answer + '\n';
}

std::string requestLine(uint64_t id, std::string_view method, std::string_view params) {
    return envelope().number("id", id).text("method", method).json("params", params).finish() + '\n';
}

std::string notificationLine(std::string_view method, std::string_view params) {
    return envelope().text("method", method).json("params", params).finish() + '\n';
}

std::string errorLine(const Refusal& refusal) {
    return errorAnswer("null", refusal) + '\n';
}

}  // namespace spvmix::tools
