// JSON-RPC 2.0: requests, batches, notifications and errors. It knows no methods and no sockets.
#pragma once

#include <functional>

#include "tools/protocol/json.h"

namespace spvmix::tools {

enum class RpcError : int32_t {
    Parse = -32700,
    InvalidRequest = -32600,
    UnknownMethod = -32601,
    InvalidParams = -32602,
    Internal = -32603,
    TooLarge = -32000,
    TooManyClients = -32001,
};

/// The exception that a method throws to refuse a request. `answerLine` catches it.
struct Refusal {
    RpcError code;
    std::string message;
};

inline constexpr size_t kLargestBatch = 64;

/// Returns the result. `params` is an object, an array, or null if the request has none.
using RpcHandler = std::function<Json(const std::string& method, const JsonValue& params)>;

/// The answer to one line of any bytes, with its line break. Empty if none is due.
std::string answerLine(std::string_view line, const RpcHandler& handler);

// Each is a whole line.
std::string requestLine(uint64_t id, std::string_view method, const Json& params);
std::string notificationLine(std::string_view method, const Json& params);
std::string errorLine(const Refusal& refusal);

}  // namespace spvmix::tools
