#include "support/text.h"

#include <utf8.h>

#include <algorithm>
#include <iterator>

#include "support/legacy_text.h"

namespace spvmix::ir {
namespace {

std::optional<std::string> fromUtf16(std::string_view bytes, bool isBigEndian) {
    if (bytes.size() % 2 != 0) return std::nullopt;
    const size_t high = isBigEndian ? 0 : 1;
    std::u16string units(bytes.size() / 2, 0);
    for (size_t i = 0; i < units.size(); ++i) {
        units[i] = char16_t(uint8_t(bytes[2 * i + high]) << 8 | uint8_t(bytes[2 * i + 1 - high]));
    }
    try {
        std::string text;
        utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
        return text;
    } catch (const utf8::invalid_utf16&) {
        return std::nullopt;
    }
}

/// Converts UTF-16 and removes a byte order mark. Other bytes come back as they are.
std::optional<std::string> toSingleBytes(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE")) return fromUtf16(bytes.substr(2), false);
    if (bytes.starts_with("\xFE\xFF")) return fromUtf16(bytes.substr(2), true);
    // Source starts with an ASCII character, so UTF-16 without a mark has a zero among its first two bytes.
    if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) return fromUtf16(bytes, bytes[0] == 0);
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
    return std::string(bytes);
}

void normaliseLineEnds(std::string& text) {
    size_t kept = text.find('\r');
    if (kept == std::string::npos) return;
    char* data = text.data();
    for (size_t i = kept, size = text.size(); i < size; ++i) {
        if (data[i] == '\r' && data[i + 1] == '\n') continue;
        data[kept++] = data[i] == '\r' ? '\n' : data[i];
    }
    text.resize(kept);
}

bool looksBinary(std::string_view text) {
    // A stray control character in a comment is harmless; many at the start are not text.
    std::string_view start = text.substr(0, 256);
    auto controls = std::count_if(start.begin(), start.end(), [](char c) { return uint8_t(c) < '\t'; });
    return controls > 4 || text.find('\0') != std::string_view::npos;
}

}  // namespace

std::optional<DecodedText> decodeText(std::string_view bytes) {
    std::optional<std::string> text = toSingleBytes(bytes);
    // Some editors end a file with a zero, and DOS did with a control-Z.
    while (text && !text->empty() && (text->back() == '\0' || text->back() == '\x1A')) text->pop_back();
    if (!text || looksBinary(*text) || (text->empty() && bytes.size() > 4)) return std::nullopt;
    normaliseLineEnds(*text);
    if (utf8::is_valid(text->data(), text->data() + text->size())) return DecodedText{std::move(*text)};
    return decodeLegacyText(*text);
}

}  // namespace spvmix::ir
