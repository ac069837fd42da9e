#include "tools/protocol/values.h"

#include <spvmix/pack.h>

#include <algorithm>
#include <array>

#include "ir/types/stage_traits.h"
#include "tools/codes.h"

namespace spvmix::tools {
namespace {

constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr uint8_t kNoDigit = 0xFF;
constexpr auto kDigitValues = [] {
    std::array<uint8_t, 256> values{};
    values.fill(kNoDigit);
    for (size_t i = 0; i < kDigits.size(); ++i) values[static_cast<uint8_t>(kDigits[i])] = static_cast<uint8_t>(i);
    return values;
}();

SourceLocation placeOf(const JsonValue& object) {
    const auto number = [&](std::string_view key) { return static_cast<uint32_t>(numberOf(object, key)); };
    return {textOf(object, "file"), number("line"), number("column"), number("length"), textOf(object, "lineText")};
}

}  // namespace

std::string toBase64(std::span<const std::byte> bytes) {
    std::string text;
    text.reserve(bytes.size() / 3 * 4 + 4);
    for (size_t at = 0; at < bytes.size(); at += 3) {
        const size_t count = std::min<size_t>(3, bytes.size() - at);
        uint32_t group = 0;
        for (size_t i = 0; i < count; ++i) group |= std::to_integer<uint32_t>(bytes[at + i]) << (16 - 8 * i);
        for (size_t i = 0; i < 4; ++i) text += i <= count ? kDigits[(group >> (18 - 6 * i)) & 63] : '=';
    }
    return text;
}

std::optional<std::string> fromBase64(std::string_view text) {
    while (text.ends_with('=')) text.remove_suffix(1);
    std::string bytes;
    uint32_t bits = 0;
    uint32_t bitCount = 0;
    for (const char letter : text) {
        const uint8_t value = kDigitValues[static_cast<uint8_t>(letter)];
        if (value == kNoDigit) return std::nullopt;
        bits = bits << 6 | value;
        bitCount += 6;
        if (bitCount < 8) continue;
        bitCount -= 8;
        bytes += static_cast<char>(bits >> bitCount);
    }
    return bytes;
}

Json diagnosticsToJson(const Diagnostics& diagnostics) {
    return Json::parse(toJson(diagnostics));
}

Diagnostics diagnosticsOf(const JsonValue& object) {
    Diagnostics diagnostics;
    for (const JsonValue& item : listOf(object, "diagnostics")) {
        const Severity severity = textOf(item, "severity") == "warning" ? Severity::Warning : Severity::Error;
        diagnostics.push_back({severity, textOf(item, "code"), textOf(item, "message"), placeOf(item)});
        for (const JsonValue& note : listOf(item, "notes")) {
            diagnostics.back().notes.push_back({textOf(note, "message"), placeOf(note)});
        }
    }
    return diagnostics;
}

Json resultOf(const Diagnostics& diagnostics) {
    return {{"ok", !hasErrors(diagnostics)}, {"diagnostics", diagnosticsToJson(diagnostics)}};
}

std::optional<Stage> stageNamed(std::string_view name) {
    return ir::stageWhere(&ir::StageTraits::name, name);
}

Json programToJson(const Program& program, bool isPacked) {
    Json json{{"spirv", toBase64(std::as_bytes(program.words()))}};
    if (isPacked) {
        const std::string reflection = encodeReflection(program.reflection());
        json["packedReflection"] = toBase64(std::as_bytes(std::span(reflection)));
    } else {
        json["reflection"] = Json::parse(toJson(program.reflection()));
    }
    return json;
}

Result<Program> programOf(const JsonValue& object) {
    const JsonValue& program = memberOf(object, "program");
    const std::optional<std::string> code = fromBase64(textOf(program, "spirv"));
    const std::optional<std::string> reflection = fromBase64(textOf(program, "packedReflection"));
    if (!code || code->size() % sizeof(uint32_t) != 0 || !reflection || reflection->empty()) {
        return {.diagnostics = {makeError(codes::kServerFault, "the server's answer holds no program")}};
    }
    std::vector<uint32_t> words(code->size() / sizeof(uint32_t));
    std::copy(code->begin(), code->end(), reinterpret_cast<char*>(words.data()));
    return decodeProgram(words, *reflection);
}

}  // namespace spvmix::tools
