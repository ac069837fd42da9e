#include "ir/types/numbers.h"
#include "support/real_number.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

namespace spvmix::ir {
namespace {

using SuffixSpelling = std::pair<std::string_view, NumberSuffix>;

constexpr SuffixSpelling kIntegerSuffixes[] = {{"", NumberSuffix::None},
                                               {"u", NumberSuffix::Unsigned},
                                               {"l", NumberSuffix::Long},
                                               {"ll", NumberSuffix::LongLong},
                                               {"ul", NumberSuffix::UnsignedLong},
                                               {"lu", NumberSuffix::UnsignedLong},
                                               {"ull", NumberSuffix::UnsignedLongLong},
                                               {"llu", NumberSuffix::UnsignedLongLong}};
constexpr SuffixSpelling kFloatSuffixes[] = {{"", NumberSuffix::None},    {"f", NumberSuffix::Float},
                                             {"h", NumberSuffix::Half},   {"l", NumberSuffix::Double},
                                             {"d", NumberSuffix::Double}, {"lf", NumberSuffix::Double}};
constexpr std::string_view kInfinityMark = "#INF";

bool isDecimalDigit(char c) {
    return c >= '0' && c <= '9';
}

bool continuesNumber(char c) {
    return isDecimalDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool isHexadecimal(std::string_view text) {
    return text.starts_with("0x") || text.starts_with("0X");
}

std::optional<ScannedNumber> withSuffix(ScannedNumber number, std::string_view text,
                                        std::span<const SuffixSpelling> suffixes) {
    const auto isSameLetter = [](char written, char lower) { return written == lower || written == lower - 'a' + 'A'; };
    for (const auto& [spelling, suffix] : suffixes) {
        if (!std::equal(text.begin(), text.end(), spelling.begin(), spelling.end(), isSameLetter)) continue;
        number.suffix = suffix;
        return number;
    }
    return std::nullopt;
}

std::optional<ScannedNumber> scanFloat(std::string_view text) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    ScannedNumber number{.isFloat = true};
    const auto [end, error] = scanReal(text.data(), text.data() + text.size(), number.real);
    if (error == std::errc::result_out_of_range) number.real = text.find('-') == std::string_view::npos ? kInfinity : 0;
    text.remove_prefix(end - text.data());
    if (text.starts_with(kInfinityMark)) {
        number.real = kInfinity;
        text.remove_prefix(kInfinityMark.size());
    }
    return withSuffix(number, text, kFloatSuffixes);
}

/// The length of a hexadecimal float, such as `0x1.8p-3`, up to its suffix. 0 if the text starts with none.
size_t measureHexadecimalFloat(std::string_view text) {
    const size_t mark = isHexadecimal(text) ? text.find_first_not_of("0123456789abcdefABCDEF.", 2) : text.size();
    if (mark >= text.size() || (text[mark] != 'p' && text[mark] != 'P')) return 0;
    const std::string_view digits = text.substr(2, mark - 2);
    if (digits.empty() || digits == "." || std::count(digits.begin(), digits.end(), '.') > 1) return 0;
    const size_t first = mark + (text.substr(mark + 1, 1) == "-" || text.substr(mark + 1, 1) == "+" ? 2 : 1);
    const size_t end = std::min(text.find_first_not_of("0123456789", first), text.size());
    return end > first ? end : 0;
}

std::optional<ScannedNumber> scanHexadecimalFloat(std::string_view text, size_t length) {
    const size_t mark = text.find_first_of("pP");
    const size_t point = std::min(text.find('.'), mark);
    int exponent = 0;
    if (std::from_chars(&text[mark + (text[mark + 1] == '+' ? 2 : 1)], text.data() + length, exponent).ec !=
        std::errc())
        return std::nullopt;
    ScannedNumber number{.isFloat = true};
    for (size_t i = 2; i < mark; ++i) {
        int digit = 0;
        std::from_chars(&text[i], &text[i + 1], digit, 16);
        const double place = static_cast<double>(point) - static_cast<double>(i < point ? i + 1 : i);
        if (digit != 0) number.real += digit * std::exp2(4 * place + exponent);
    }
    return withSuffix(number, text.substr(length), kFloatSuffixes);
}

std::optional<ScannedNumber> scanInteger(std::string_view text, int base) {
    ScannedNumber number;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number.integer, base);
    if (error != std::errc()) return std::nullopt;
    number.real = static_cast<double>(number.integer);
    return withSuffix(number, text.substr(end - text.data()), kIntegerSuffixes);
}

}  // namespace

NumberExtent measureNumber(std::string_view text) {
    const auto at = [&](size_t index) { return index < text.size() ? text[index] : '\0'; };
    if (!isDecimalDigit(at(at(0) == '.' ? 1 : 0))) return {};
    size_t i = measureHexadecimalFloat(text);
    if (i != 0) {
        while (continuesNumber(at(i))) ++i;
        return {i, true};
    }
    bool isFloat = false;
    while (isDecimalDigit(at(i))) ++i;
    // `1.xxx` is a swizzle of an integer.
    if (at(i) == '.' && at(i + 1) != 'x' && at(i + 1) != 'r') {
        isFloat = true;
        ++i;
        while (isDecimalDigit(at(i))) ++i;
        if (text.substr(i).starts_with(kInfinityMark)) i += kInfinityMark.size();
    }
    if ((at(i) == 'e' || at(i) == 'E') && isDecimalDigit(at(i + (at(i + 1) == '+' || at(i + 1) == '-' ? 2 : 1)))) {
        isFloat = true;
        i += 2;
    }
    while (continuesNumber(at(i))) ++i;
    return {i, isFloat};
}

std::optional<ScannedNumber> scanNumber(std::string_view text) {
    const NumberExtent extent = measureNumber(text);
    if (text.empty() || extent.length != text.size()) return std::nullopt;
    if (const size_t length = measureHexadecimalFloat(text)) return scanHexadecimalFloat(text, length);
    if (isHexadecimal(text)) return scanInteger(text.substr(2), 16);
    if (text.starts_with("0b") || text.starts_with("0B")) return scanInteger(text.substr(2), 2);
    const bool hasFloatSuffix = std::string_view("fFhHdD").find(text.back()) != std::string_view::npos;
    if (extent.hasPointOrExponent || hasFloatSuffix) return scanFloat(text);
    return scanInteger(text, text[0] == '0' ? 8 : 10);
}

std::optional<double> scanDataNumber(std::string_view text) {
    const bool isNegative = text.starts_with('-');
    if (isNegative || text.starts_with('+')) text.remove_prefix(1);
    while (text.size() > 1 && text[0] == '0' && isDecimalDigit(text[1])) text.remove_prefix(1);
    const bool isAllDigits = !text.empty() && std::all_of(text.begin(), text.end(), isDecimalDigit);
    const std::optional<ScannedNumber> number = isAllDigits ? scanFloat(text) : scanNumber(text);
    if (!number) return std::nullopt;
    return isNegative ? -number->real : number->real;
}

}  // namespace spvmix::ir
