#include "support/real_number.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

namespace spvmix {

#ifndef _LIBCPP_VERSION

std::from_chars_result scanReal(const char* first, const char* last, double& value) {
    return std::from_chars(first, last, value);
}

#else

// `strtod` gets the digits without their point, as it would expect that of the host's locale.
std::from_chars_result scanReal(const char* first, const char* last, double& value) {
    constexpr int64_t kLargestExponent = int64_t{1} << 40;
    const char* next = first;
    const auto takeOneOf = [&](std::string_view letters) {
        return next != last && letters.find(*next) != std::string_view::npos ? *next++ : '\0';
    };
    const auto takeDigits = [&] {
        const char* start = next;
        next = std::find_if(next, last, [](char letter) { return letter < '0' || letter > '9'; });
        return std::string(start, next);
    };
    const double sign = takeOneOf("-") ? -1 : 1;
    if (const std::string_view word(next, last); word.starts_with("inf") || word.starts_with("nan")) {
        value = sign * (word[0] == 'i' ? HUGE_VAL : NAN);
        return {next + 3, {}};
    }
    const std::string whole = takeDigits();
    const std::string fraction = takeOneOf(".") ? takeDigits() : "";
    if (whole.empty() && fraction.empty()) return {first, std::errc::invalid_argument};

    int64_t exponent = 0;
    if (const char* mark = next; takeOneOf("eE")) {
        const bool isNegative = takeOneOf("+-") == '-';
        const std::string digits = takeDigits();
        for (const char digit : digits) exponent = std::min(exponent * 10 + (digit - '0'), kLargestExponent);
        if (isNegative) exponent = -exponent;
        if (digits.empty()) next = mark;
    }
    const std::string digits = whole + fraction;
    const std::string text = digits + "e" + std::to_string(exponent - static_cast<int64_t>(fraction.size()));
    const double size = std::strtod(text.c_str(), nullptr);
    if (std::isinf(size) || (size == 0 && digits.find_first_not_of('0') != std::string::npos))
        return {next, std::errc::result_out_of_range};
    value = sign * size;
    return {next, {}};
}

#endif

}  // namespace spvmix
