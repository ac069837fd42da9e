#include "frontend/preprocess/literal.h"

#include <algorithm>
#include <charconv>
#include <limits>

namespace spvmix::frontend {
namespace {

using ast::Suffix;

std::string lowerCase(std::string_view text) {
    std::string result(text);
    for (char& c : result) c = c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
    return result;
}

std::optional<NumberLiteral> readFloat(std::string_view text) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    NumberLiteral number{.isFloat = true};
    auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number.real);
    if (error == std::errc::result_out_of_range) number.real = text.find('-') == std::string_view::npos ? kInfinity : 0;
    std::string suffix = lowerCase(text.substr(end - text.data()));
    if (suffix.starts_with("#inf")) {
        number.real = kInfinity;
        suffix.erase(0, 4);
    }
    if (suffix == "f") {
        number.suffix = Suffix::Float;
    } else if (suffix == "h") {
        number.suffix = Suffix::Half;
    } else if (suffix == "l" || suffix == "d" || suffix == "lf") {
        number.suffix = Suffix::Double;
    } else if (!suffix.empty()) {
        return std::nullopt;
    }
    return number;
}

std::optional<NumberLiteral> readInteger(std::string_view text) {
    bool isHex = text.starts_with("0x") || text.starts_with("0X");
    if (!isHex && std::string_view("fFhHdD").find(text.back()) != std::string_view::npos) return readFloat(text);
    NumberLiteral number;
    int base = isHex ? 16 : text[0] == '0' ? 8 : 10;
    auto [end, error] = std::from_chars(text.data() + (isHex ? 2 : 0), text.data() + text.size(), number.integer, base);
    if (error != std::errc()) return std::nullopt;
    std::string suffix = lowerCase(text.substr(end - text.data()));
    if (suffix == "u") {
        number.suffix = Suffix::Unsigned;
    } else if (suffix == "l" || suffix == "ll") {
        number.suffix = Suffix::Long;
    } else if (suffix == "ul" || suffix == "lu" || suffix == "ull" || suffix == "llu") {
        number.suffix = Suffix::UnsignedLong;
    } else if (!suffix.empty()) {
        return std::nullopt;
    }
    return number;
}

}  // namespace

std::optional<NumberLiteral> readNumber(const Token& token) {
    if (token.is(TokenKind::Float)) return readFloat(token.text);
    if (token.is(TokenKind::Integer)) return readInteger(token.text);
    std::string character = unquote(token.text);
    if (character.size() != 1) return std::nullopt;
    return NumberLiteral{.integer = uint8_t(character[0])};
}

std::string unquote(std::string_view text) {
    constexpr std::string_view kEscapes = "\\\"'ntr0";
    constexpr std::string_view kMeanings("\\\"'\n\t\r\0", kEscapes.size());
    std::string value;
    for (size_t i = 1; i + 1 < text.size(); ++i) {
        size_t escape = text[i] == '\\' ? kEscapes.find(text[i + 1]) : std::string_view::npos;
        if (escape == std::string_view::npos) {
            value += text[i];
        } else {
            value += kMeanings[escape];
            ++i;
        }
    }
    return value;
}

}  // namespace spvmix::frontend
