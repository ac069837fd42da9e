#include "support/text.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace spvmix::ir {
namespace {

void appendUtf8(std::string& text, uint32_t point) {
    if (point < 0x80) {
        text += char(point);
        return;
    }
    int trailing = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    text += char((0xFF80U >> trailing) | (point >> (6 * trailing)));
    while (trailing-- > 0) text += char(0x80 | ((point >> (6 * trailing)) & 0x3F));
}

bool isUtf8(std::string_view bytes) {
    for (size_t i = 0, size = bytes.size(); i < size;) {
        auto lead = uint8_t(bytes[i++]);
        if (lead < 0x80) continue;
        if (lead < 0xC2 || lead > 0xF4) return false;
        for (int trailing = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3; trailing > 0; --trailing) {
            if (i == size || (uint8_t(bytes[i++]) & 0xC0) != 0x80) return false;
        }
    }
    return true;
}

std::string fromWindows1252(std::string_view bytes) {
    // The only part that differs from Latin-1.
    static constexpr std::array<uint16_t, 32> kFrom80 = {
        0x20AC, 0x81,   0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x8D,   0x017D, 0x8F,   0x90,   0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x9D,   0x017E, 0x0178};
    std::string text;
    for (char byte : bytes) {
        uint32_t point = uint8_t(byte);
        appendUtf8(text, point >= 0x80 && point < 0xA0 ? kFrom80[point - 0x80] : point);
    }
    return text;
}

std::optional<std::string> fromUtf16(std::string_view bytes, bool isBigEndian) {
    if (bytes.size() % 2 != 0) return std::nullopt;
    auto unitAt = [&](size_t i) -> uint32_t {
        return uint8_t(bytes[i + (isBigEndian ? 0 : 1)]) << 8 | uint8_t(bytes[i + (isBigEndian ? 1 : 0)]);
    };
    std::string text;
    for (size_t i = 0; i < bytes.size(); i += 2) {
        uint32_t point = unitAt(i);
        if ((point & 0xFC00) == 0xD800 && i + 2 < bytes.size() && (unitAt(i + 2) & 0xFC00) == 0xDC00) {
            i += 2;
            point = 0x10000 + ((point & 0x3FF) << 10) + (unitAt(i) & 0x3FF);
        }
        appendUtf8(text, (point & ~0x7FFU) == 0xD800 ? 0xFFFD : point);
    }
    return text;
}

std::optional<std::string> toUtf8(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE")) return fromUtf16(bytes.substr(2), false);
    if (bytes.starts_with("\xFE\xFF")) return fromUtf16(bytes.substr(2), true);
    // Source starts with an ASCII character, so UTF-16 without a mark has a zero among its first two bytes.
    if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) return fromUtf16(bytes, bytes[0] == 0);
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
    return isUtf8(bytes) ? std::string(bytes) : fromWindows1252(bytes);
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

std::optional<std::string> decodeText(std::string_view bytes) {
    std::optional<std::string> text = toUtf8(bytes);
    // Some editors end a file with a zero, and DOS did with a control-Z.
    while (text && !text->empty() && (text->back() == '\0' || text->back() == '\x1A')) text->pop_back();
    if (!text || looksBinary(*text) || (text->empty() && bytes.size() > 4)) return std::nullopt;
    normaliseLineEnds(*text);
    return text;
}

}  // namespace spvmix::ir
