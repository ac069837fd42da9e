#include "tools/lsp/connection.h"

#include <fmt/core.h>
#include <utf8.h>

#include <charconv>
#include <iterator>

#include "support/ascii.h"

namespace spvmix::tools::lsp {
namespace {

/// Room for the largest source file, with escapes.
constexpr size_t kMaxMessageBytes = size_t{64} << 20;
constexpr size_t kMaxMessageDepth = 64;
constexpr size_t kKeptHeaderBytes = 256;

/// Reads up to the empty line. A length may also end a line of other text, so that the message after a broken one is
/// found. Returns false at the end of the input.
bool readHeaders(std::FILE* input, std::optional<size_t>& length) {
    constexpr std::string_view kField = "content-length:";
    std::string line;
    bool hasText = false;
    for (int letter = 0; (letter = std::getc(input)) != EOF;) {
        if (letter != '\n') {
            if (line.size() == 2 * kKeptHeaderBytes) line.erase(0, kKeptHeaderBytes);
            line += lowerCase(static_cast<char>(letter));
            continue;
        }
        if (trimmed(line).empty() && hasText) return true;
        hasText = hasText || !trimmed(line).empty();
        if (const size_t field = line.rfind(kField); field != std::string::npos) {
            const std::string_view digits = trimmed(std::string_view(line).substr(field + kField.size()));
            size_t number = 0;
            const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
            length =
                error == std::errc() && end == digits.data() + digits.size() ? std::optional(number) : std::nullopt;
        }
        line.clear();
    }
    return false;
}

/// An editor's text may hold half a surrogate pair, or bytes that are not UTF-8. The parser refuses both, and a lost
/// change would put every later one in the wrong place.
void replaceBrokenCharacters(std::string& body) {
    if (!utf8::is_valid(body.begin(), body.end())) {
        std::string valid;
        // The space keeps a cut character at the very end from throwing.
        body += ' ';
        utf8::replace_invalid(body.begin(), body.end(), std::back_inserter(valid));
        body = std::move(valid);
    }
    const auto isHalf = [&](size_t at, std::string_view digits) {
        return at + 6 <= body.size() && body.compare(at, 2, "\\u") == 0 && lowerCase(body[at + 2]) == 'd' &&
               digits.find(lowerCase(body[at + 3])) != std::string_view::npos;
    };
    for (size_t at = 0; (at = body.find('\\', at)) != std::string::npos; at += 2) {
        if (isHalf(at, "89ab") && isHalf(at + 6, "cdef")) {
            at += 6;
        } else if (isHalf(at, "89abcdef")) {
            body.replace(at + 2, 4, "fffd");
        }
    }
}

Message parseMessage(std::string body) {
    Message message;
    replaceBrokenCharacters(body);
    if (const std::optional<ir::JsonFault> fault = ir::parseJson(body, kMaxMessageDepth, message.json)) {
        const std::string reason = fault->isTooDeep ? "it nests too deeply" : fault->message;
        return {.fault = Refusal{RpcError::Parse,
                                 fmt::format("cannot read the JSON at byte {}: {}", fault->offset, reason)}};
    }
    return message;
}

}  // namespace

std::string idOf(const JsonValue& message) {
    const JsonValue* id = findMember(message, "id");
    if (!id) return {};
    return id->kind == JsonValue::Kind::Number   ? id->text
           : id->kind == JsonValue::Kind::String ? jsonText(Json(id->text))
                                                 : "null";
}

Connection::Connection(std::FILE* input, std::FILE* output)
    : input_(input), output_(output), reader_([this] { readAll(); }) {}

void Connection::readAll() {
    for (std::optional<size_t> length; readHeaders(input_, length); length.reset()) {
        if (!length || *length > kMaxMessageBytes) {
            accept({.fault = Refusal{RpcError::Parse, "a message needs a 'Content-Length' of at most 64 MiB"}});
            continue;
        }
        std::string body(*length, '\0');
        if (std::fread(body.data(), 1, body.size(), input_) != body.size()) break;
        Message message = parseMessage(std::move(body));
        if (textOf(message.json, "method") == "exit") break;
        accept(std::move(message));
    }
    accept({.isEnd = true});
}

void Connection::accept(Message message) {
    const std::string method = textOf(message.json, "method");
    const std::string id = idOf(message.json);
    const std::lock_guard lock(mutex_);
    if (method == "$/cancelRequest") {
        const auto request = unanswered_.find(idOf(memberOf(message.json, "params")));
        if (request != unanswered_.end()) request->second = true;
    }
    if (!method.empty() && !id.empty()) unanswered_[id] = false;
    messages_.push_back(std::move(message));
    arrived_.notify_one();
}

std::optional<Message> Connection::receive(std::optional<std::chrono::milliseconds> limit) {
    std::unique_lock lock(mutex_);
    const auto hasArrived = [&] { return !messages_.empty(); };
    if (!limit) arrived_.wait(lock, hasArrived);
    if (limit && limit->count() > 0) arrived_.wait_for(lock, *limit, hasArrived);
    if (messages_.empty()) return std::nullopt;
    Message message = std::move(messages_.front());
    messages_.pop_front();
    return message;
}

bool Connection::hasMessages() {
    const std::lock_guard lock(mutex_);
    return !messages_.empty();
}

bool Connection::isCancelled(const std::string& id) {
    const std::lock_guard lock(mutex_);
    const auto request = unanswered_.find(id);
    return request != unanswered_.end() && request->second;
}

void Connection::forget(const std::string& id) {
    const std::lock_guard lock(mutex_);
    unanswered_.erase(id);
}

/// A client that no longer reads will also close the input, so a failed write needs no handling.
void Connection::send(const std::string& body) {
    const std::string framed = fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
    std::fwrite(framed.data(), 1, framed.size(), output_);
    std::fflush(output_);
}

void Connection::answer(const std::string& id, std::string_view result) {
    forget(id);
    send(fmt::format(R"({{"jsonrpc":"2.0","id":{},"result":{}}})", id, result));
}

void Connection::refuse(const std::string& id, const Refusal& refusal) {
    forget(id);
    send(fmt::format(R"({{"jsonrpc":"2.0","id":{},"error":{{"code":{},"message":{}}}}})", id,
                     static_cast<int>(refusal.code), jsonText(Json(refusal.message))));
}

void Connection::notify(std::string_view method, const Json& params) {
    send(fmt::format(R"({{"jsonrpc":"2.0","method":"{}","params":{}}})", method, jsonText(params)));
}

void Connection::request(std::string_view method, const Json& params) {
    const std::string rest = params.is_null() ? "" : ",\"params\":" + jsonText(params);
    send(fmt::format(R"({{"jsonrpc":"2.0","id":{},"method":"{}"{}}})", ++requestCount_, method, rest));
}

}  // namespace spvmix::tools::lsp
