// Helpers for the ASCII words of sources and options. Unlike those of <cctype>, they ignore the host's locale.
#pragma once

#include <string>
#include <string_view>

namespace spvmix {

constexpr char lowerCase(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline std::string lowerCase(std::string_view text) {
    std::string result(text);
    for (char& letter : result) letter = lowerCase(letter);
    return result;
}

/// Removes spaces, tabs and line ends from both ends.
constexpr std::string_view trimmed(std::string_view text) {
    constexpr std::string_view kSpaces = " \t\r\n";
    const size_t first = text.find_first_not_of(kSpaces);
    if (first == std::string_view::npos) return text.substr(text.size());
    return text.substr(first, text.find_last_not_of(kSpaces) + 1 - first);
}

}  // namespace spvmix
