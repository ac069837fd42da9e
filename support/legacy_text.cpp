#include "support/legacy_text.h"

#include <utf8.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <vector>

namespace spvmix::ir {
namespace {

using Positions = std::vector<size_t>;

constexpr char32_t kReplacementCharacter = 0xFFFD;

char32_t fromWindows1252(uint8_t byte) {
    // The only part that differs from Latin-1.
    static constexpr std::array<char16_t, 32> kFrom80 = {
        0x20AC, 0x81,   0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x8D,   0x017D, 0x8F,   0x90,   0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x9D,   0x017E, 0x0178};
    return byte >= 0x80 && byte < 0xA0 ? kFrom80[byte - 0x80] : byte;
}

/// Where `line` has 0x5C as the second byte of a character. Nothing if the line is malformed in that encoding.
/// Shift-JIS differs from GBK and Big5 in having katakana of one byte.
std::optional<Positions> findHalfCharacters(std::string_view line, bool isShiftJis) {
    Positions positions;
    for (size_t i = 0; i < line.size(); ++i) {
        const auto byte = uint8_t(line[i]);
        if (byte <= 0x80 || (isShiftJis && byte >= 0xA1 && byte <= 0xDF)) continue;
        if (++i == line.size() || uint8_t(line[i]) < 0x40) return std::nullopt;
        if (line[i] == '\\') positions.push_back(i);
    }
    return positions;
}

/// Whether the text is evidently East Asian. Western languages do not put three accented letters in a row.
bool hasDoubleByteWords(std::string_view bytes) {
    int run = 0;
    for (const char byte : bytes) {
        run = uint8_t(byte) > 0x80 ? run + 1 : 0;
        if (run == 3) return true;
    }
    return false;
}

struct LineReading {
    Positions halfCharacters;
    bool isEndAmbiguous = false;
};

LineReading readBackslashes(std::string_view line, bool isEastAsian) {
    if (line.find('\\') == std::string_view::npos) return {};
    const std::optional<Positions> japanese = findHalfCharacters(line, true);
    const std::optional<Positions> chinese = findHalfCharacters(line, false);
    const Positions first = japanese.value_or(chinese.value_or(Positions()));
    const Positions second = chinese.value_or(first);
    LineReading reading;
    if (isEastAsian) {
        std::set_intersection(first.begin(), first.end(), second.begin(), second.end(),
                              std::back_inserter(reading.halfCharacters));
    }
    const size_t last = line.find_last_not_of(" \t");
    const auto holdsLast = [&](const Positions& positions) { return !positions.empty() && positions.back() == last; };
    const bool isMalformed = !japanese && !chinese;
    const bool mayBeHalf = isMalformed ? isEastAsian && line[last] == '\\' && uint8_t(line[last - 1]) > 0x80
                                       : holdsLast(first) || holdsLast(second);
    reading.isEndAmbiguous = mayBeHalf && !holdsLast(reading.halfCharacters);
    return reading;
}

/// Whether the first line of `text` holds more than blanks or a comment.
bool startsWithCode(std::string_view text) {
    const size_t start = text.find_first_not_of(" \t");
    return start != std::string_view::npos && text[start] != '\n' && !text.substr(start).starts_with("//");
}

}  // namespace

DecodedText decodeLegacyText(std::string_view bytes) {
    const bool isEastAsian = hasDoubleByteWords(bytes);
    DecodedText decoded;
    for (uint32_t number = 1; !bytes.empty(); ++number) {
        const std::string_view line = bytes.substr(0, bytes.find('\n'));
        const bool hasEnd = line.size() < bytes.size();
        bytes.remove_prefix(line.size() + (hasEnd ? 1 : 0));

        const LineReading reading = readBackslashes(line, isEastAsian);
        if (reading.isEndAmbiguous && decoded.ambiguousLine == 0 && startsWithCode(bytes)) {
            decoded.ambiguousLine = number;
        }
        auto half = reading.halfCharacters.begin();
        for (size_t i = 0; i < line.size(); ++i) {
            const bool isHalf = half != reading.halfCharacters.end() && *half == i;
            if (isHalf) ++half;
            utf8::append(isHalf ? kReplacementCharacter : fromWindows1252(uint8_t(line[i])),
                         std::back_inserter(decoded.text));
        }
        if (hasEnd) decoded.text += '\n';
    }
    return decoded;
}

}  // namespace spvmix::ir
