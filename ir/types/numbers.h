// The one scanner of numbers. Source, generic arguments, render state and parameter values have grammars of their own,
// and all read their numbers here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace spvmix::ir {

/// `l` is Long after an integer and Double after a float.
enum class NumberSuffix : uint8_t {
    None,
    Unsigned,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Half,
    Float,
    Double
};

struct ScannedNumber {
    bool isFloat = false;  // Also `1f`.
    NumberSuffix suffix = NumberSuffix::None;
    uint64_t integer = 0;
    double real = 0;  // The value, of an integer too.

    bool isUnsigned() const {
        return suffix == NumberSuffix::Unsigned || suffix == NumberSuffix::UnsignedLong ||
               suffix == NumberSuffix::UnsignedLongLong;
    }
};

struct NumberExtent {
    size_t length = 0;
    bool hasPointOrExponent = false;
};

/// Measures the number that starts `text`, with any letters and digits that follow it. The length is 0 if there is
/// none.
NumberExtent measureNumber(std::string_view text);

/// Reads the whole of `text` as one of HLSL's numbers, such as `010`, `0xFFu` or `1.5e3f`. Returns nothing if it is
/// malformed, has a sign, or is an integer of more than 64 bits.
std::optional<ScannedNumber> scanNumber(std::string_view text);

/// Reads a number that is data rather than code: it may have a sign, and leading zeros do not make it octal.
std::optional<double> scanDataNumber(std::string_view text);

}  // namespace spvmix::ir
