// Parses values written as text, and matches them to types.
#include "runtime/parameters/literal.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "ir/types/constant.h"
#include "ir/types/numbers.h"
#include "runtime/failure.h"
#include "runtime/parameters/packing.h"

namespace spvmix::runtime {
namespace {

constexpr int kMaxDepth = 64;

class Parser {
public:
    explicit Parser(std::string_view text) : rest_(text) {}

    Literal list(int depth) {
        if (depth > kMaxDepth) fail(codes::kInvalidValue, "parentheses nest more than {} deep", kMaxDepth);
        Literal result;
        while (skipSpaces(), !rest_.empty() && rest_[0] != ')') {
            result.items.push_back(item(depth));
            accept(',');
        }
        if (accept(')') != (depth > 0)) fail(codes::kInvalidValue, "the parentheses do not match");
        return result;
    }

private:
    Literal item(int depth) {
        Literal first = value(depth);
        if (first.isList() || !accept('=')) return first;
        Literal named = value(depth);
        named.name = first.word;
        return named;
    }

    Literal value(int depth) {
        if (accept('(')) return list(depth + 1);
        const size_t length = std::min(rest_.find_first_of(" \t,()="), rest_.size());
        if (length == 0) fail(codes::kInvalidValue, "a value is missing");
        Literal word{.word = std::string(rest_.substr(0, length))};
        rest_.remove_prefix(length);
        return word;
    }

    void skipSpaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size())); }

    bool accept(char character) {
        skipSpaces();
        if (!rest_.starts_with(character)) return false;
        rest_.remove_prefix(1);
        return true;
    }

    std::string_view rest_;
};

template <class T, class... Base>
std::optional<T> parseWhole(std::string_view text, Base... base) {
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

Number parseNumber(std::string_view word) {
    if (word == "true" || word == "false") return word == "true";
    if (word == "inf" || word == "+inf" || word == "-inf") return word[0] == '-' ? -HUGE_VAL : HUGE_VAL;
    return word == "nan" ? std::nan("") : ir::scanDataNumber(word);
}

bool isPlainWord(const Literal& literal) {
    return !literal.isList() && !literal.isColour() && literal.name.empty();
}

class LeafReader {
public:
    std::vector<Leaf> leaves;

    void read(const Literal& literal, const Leaf& at) {
        std::span<const Literal> items = literal.asList();
        if (isNumeric(at.type)) {
            Leaf& leaf = leaves.emplace_back(at);
            gather(literal, leaf);
            if (leaf.numbers.size() > componentCount(at.type)) refuseExcess(at);
        } else if (literal.isList() ? std::all_of(items.begin(), items.end(), isPlainWord) : !literal.isColour()) {
            readFlat(items, at);
            if (!items.empty()) refuseExcess(at);
        } else {
            for (size_t i = 0; i < items.size(); ++i) {
                const size_t index = literal.isList() && !items[i].name.empty() ? fieldIndex(at, items[i].name) : i;
                if (index >= partCount(at.type)) refuseExcess(at);
                read(items[i], part(at, index));
            }
        }
    }

private:
    static bool isNumeric(const ValueType& type) { return type.dimensions.empty() && type.fieldCount == 0; }

    static size_t partCount(const ValueType& type) {
        return type.dimensions.empty() ? type.fieldCount : type.dimensions[0].count;
    }

    static Leaf part(const Leaf& at, size_t index) {
        if (at.type.dimensions.empty()) {
            const StructField& field = at.type.fields()[index];
            return {fmt::format("{}.{}", at.path, field.name), at.offset + field.offset, field.type};
        }
        const auto offset = static_cast<uint32_t>(at.offset + index * at.type.dimensions[0].stride);
        return {fmt::format("{}[{}]", at.path, index), offset, elementOf(at.type)};
    }

    static size_t fieldIndex(const Leaf& at, std::string_view name) {
        for (size_t i = 0; at.type.dimensions.empty() && i < at.type.fieldCount; ++i) {
            if (at.type.fields()[i].name == name) return i;
        }
        fail(codes::kInvalidValue, "'{}' has no field '{}'", toText(at.type), name);
    }

    [[noreturn]] static void refuseExcess(const Leaf& at) {
        fail(codes::kInvalidValue, "there are too many values for '{}'", toText(at.type));
    }

    static void gather(const Literal& literal, Leaf& leaf) {
        if (literal.isColour()) {
            const std::array<uint8_t, 4> bytes = readColour(literal.word);
            const bool isFloat = ir::traitsOf(leaf.type.scalar).isFloat;
            for (size_t i = 0; i < leaf.type.columns; ++i) {
                leaf.numbers.emplace_back(static_cast<float>(bytes[i]) / (isFloat ? 255.0F : 1.0F));
            }
        } else if (!literal.isList()) {
            leaf.numbers.push_back(readNumber(literal.word, leaf.type.scalar));
        }
        for (const Literal& item : literal.items) {
            if (!item.name.empty()) fieldIndex(leaf, item.name);
            gather(item, leaf);
        }
    }

    // With no inner parentheses, the words fill one component after another.
    void readFlat(std::span<const Literal>& words, const Leaf& at) {
        if (!isNumeric(at.type)) {
            for (size_t i = 0; i < partCount(at.type) && !words.empty(); ++i) readFlat(words, part(at, i));
            return;
        }
        Leaf& leaf = leaves.emplace_back(at);
        for (; !words.empty() && leaf.numbers.size() < componentCount(at.type); words = words.subspan(1)) {
            gather(words[0], leaf);
        }
    }
};

}  // namespace

Literal parseLiteral(std::string_view text) {
    Literal all = Parser(text).list(0);
    if (all.items.empty()) fail(codes::kInvalidValue, "a value is missing");
    if (all.items.size() == 1 && all.items[0].name.empty()) return std::move(all.items[0]);
    return all;
}

void requireExactInteger(double number) {
    if (std::abs(number) >= 0x1p53) {
        fail(codes::kInvalidValue, "a 64-bit value must be below 2^53 in magnitude; pass a larger one in a buffer");
    }
}

Number readNumber(std::string_view word, Scalar scalar) {
    if (word == "_") return std::nullopt;
    const Number parsed = parseNumber(word);
    if (!parsed) fail(codes::kInvalidValue, "'{}' is not a number", word);
    double value = *parsed;
    const ir::ScalarTraits& traits = ir::traitsOf(scalar);
    if (traits.isFloat) return ir::laneToNumber(scalar, ir::numberToLane(scalar, value));
    if (scalar == Scalar::Bool) return value != 0;
    if (traits.bytes == 8) requireExactInteger(value);
    const double range = std::ldexp(1.0, static_cast<int>(8 * traits.bytes));
    if (traits.isSigned && word.starts_with("0x") && value >= range / 2) value -= range;
    const double lowest = traits.isSigned ? -range / 2 : 0;
    if (value != std::trunc(value) || value < lowest || value >= lowest + range) {
        fail(codes::kInvalidValue, "'{}' is not a value of '{}'", word, toText(ValueType{.scalar = scalar}));
    }
    return value;
}

uint32_t readCount(std::string_view word) {
    const std::optional<uint32_t> count = parseWhole<uint32_t>(word);
    if (!count) fail(codes::kInvalidValue, "'{}' is not a whole number", word);
    return *count;
}

std::array<uint8_t, 4> readColour(std::string_view word) {
    const bool hasShape = word.starts_with('#') && (word.size() == 9 || word.size() == 7);
    std::optional<uint32_t> bits = hasShape ? parseWhole<uint32_t>(word.substr(1), 16) : std::nullopt;
    if (!bits) fail(codes::kInvalidValue, "'{}' is not of the form #RRGGBBAA", word);
    if (word.size() == 7) bits = *bits << 8 | 0xFF;
    const auto byte = [&](int shift) { return static_cast<uint8_t>(*bits >> shift); };
    return {byte(24), byte(16), byte(8), byte(0)};
}

std::vector<Leaf> readLeaves(const Literal& literal, const ValueType& type) {
    LeafReader reader;
    reader.read(literal, {.type = type});
    return std::move(reader.leaves);
}

std::string printNumbers(std::span<const Number> numbers, Scalar scalar) {
    std::string text;
    for (const Number& number : numbers) {
        if (!text.empty()) text += ", ";
        if (!number) {
            text += '_';
        } else {
            text +=
                scalar == Scalar::Float ? fmt::format("{}", static_cast<float>(*number)) : fmt::format("{}", *number);
        }
    }
    return numbers.size() == 1 ? text : "(" + text + ")";
}

}  // namespace spvmix::runtime
