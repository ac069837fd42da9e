// Values written as text, in test headers and on the command line, and how they are read as a reflected type.
#pragma once

#include <spvmix/reflection.h>

#include <optional>
#include <vector>

namespace spvmix::runtime {

/// A word, or a list in parentheses whose items may be named.
struct Literal {
    std::string name;
    std::string word;  ///< Empty for a list.
    std::vector<Literal> items;

    bool isList() const { return word.empty(); }
    bool isColour() const { return word.starts_with('#'); }
    /// The items of a list, or a word as a list of one.
    std::span<const Literal> asList() const { return isList() ? std::span(items) : std::span(this, 1); }
};

/// Several values with no parentheses around them are a list too.
Literal parseLiteral(std::string_view text);

/// Unset for `_`, which stands for any value.
using Number = std::optional<double>;

/// Values are kept as doubles, so this refuses a 64-bit integer whose low bits would be lost.
void requireExactInteger(double number);
/// Fails unless `scalar` can hold the word. A float is rounded as the device would hold it.
Number readNumber(std::string_view word, Scalar scalar);
uint32_t readCount(std::string_view word);
std::array<uint8_t, 4> readColour(std::string_view word);

/// A scalar, vector or matrix within a value.
struct Leaf {
    std::string path;  ///< Such as "[2].Colour".
    uint32_t offset = 0;
    ValueType type;
    std::vector<Number> numbers;  ///< Its first components: as many as were given.
};

std::vector<Leaf> readLeaves(const Literal& literal, const ValueType& type);

/// Such as "(1, 0.5, _)".
std::string printNumbers(std::span<const Number> numbers, Scalar scalar);

}  // namespace spvmix::runtime
