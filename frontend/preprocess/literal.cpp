#include "frontend/preprocess/literal.h"

namespace spvmix::frontend {

std::optional<ir::ScannedNumber> readNumber(const Token& token) {
    if (!token.is(TokenKind::Character)) return ir::scanNumber(token.text);
    const std::string character = unquote(token.text);
    if (character.size() != 1) return std::nullopt;
    const auto code = uint8_t(character[0]);
    return ir::ScannedNumber{.integer = code, .real = double(code)};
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
