#include "ir/composition/literal.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace spvmix::ir {
namespace {

constexpr int kMaxNesting = 64;
constexpr std::string_view kSpaces = " \t\r\n";

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}
bool isWordCharacter(char c) {
    return isDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// Doubles hold every 32-bit integer exactly, so one kind of number serves. `scalar` decides how `/` rounds.
struct Value {
    Scalar scalar = Scalar::Int;
    std::vector<double> numbers;
};

double converted(double number, Scalar from, Scalar to) {
    if (to == Scalar::UInt && from == Scalar::Int && number < 0) return number + 0x1p32;
    if (to == Scalar::Int && from == Scalar::UInt && number > INT32_MAX) return number - 0x1p32;
    return laneToNumber(to, numberToLane(to, number));
}

std::optional<Type> numericTypeNamed(std::string_view name) {
    constexpr auto kScalars = std::to_array<std::pair<std::string_view, Scalar>>({{"bool", Scalar::Bool},
                                                                                  {"int", Scalar::Int},
                                                                                  {"uint", Scalar::UInt},
                                                                                  {"half", Scalar::Float},
                                                                                  {"float", Scalar::Float},
                                                                                  {"double", Scalar::Double}});
    const auto isSize = [](char c) { return c >= '2' && c <= '4'; };
    for (const auto& [stem, scalar] : kScalars) {
        if (!name.starts_with(stem)) continue;
        const std::string_view shape = name.substr(stem.size());
        if (shape.empty()) return Type::scalar(scalar);
        if (shape.size() == 1 && isSize(shape[0])) return Type::vector(scalar, shape[0] - '0');
        if (shape.size() == 3 && isSize(shape[0]) && shape[1] == 'x' && isSize(shape[2])) {
            return Type::matrix(scalar, shape[0] - '0', shape[2] - '0');
        }
    }
    return std::nullopt;
}

double apply(char operation, double a, double b, bool isInteger) {
    switch (operation) {
        case '+': return a + b;
        case '-': return a - b;
        case '*': return a * b;
        case '/': return isInteger ? std::trunc(a / b) : a / b;
        default: return std::fmod(a, b);
    }
}

class Reader {
public:
    explicit Reader(std::string_view text) : rest_(text) {}

    std::optional<Value> read() {
        Value value = sum();
        if (failed_ || !trimmed(rest_).empty()) return std::nullopt;
        return value;
    }

private:
    Value fail() {
        failed_ = true;
        rest_ = {};
        return {Scalar::Int, {0}};
    }

    /// The next character if it is one of `choices`, or else 0.
    char take(std::string_view choices) {
        rest_ = trimmed(rest_);
        if (rest_.empty() || choices.find(rest_[0]) == std::string_view::npos) return 0;
        const char taken = rest_[0];
        rest_.remove_prefix(1);
        return taken;
    }

    std::string_view takeWord() {
        const std::string_view word(rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), isWordCharacter));
        rest_.remove_prefix(word.size());
        return word;
    }

    Value binary(char operation, const Value& a, const Value& b) {
        const bool spreadsA = a.numbers.size() == 1;
        const bool spreadsB = b.numbers.size() == 1;
        if (!spreadsA && !spreadsB && a.numbers.size() != b.numbers.size()) return fail();
        Value result{std::max({a.scalar, b.scalar, Scalar::Int}), {}};
        for (size_t i = 0; i < std::max(a.numbers.size(), b.numbers.size()); ++i) {
            result.numbers.push_back(apply(operation, a.numbers[spreadsA ? 0 : i], b.numbers[spreadsB ? 0 : i],
                                           result.scalar < Scalar::Float));
            if (!std::isfinite(result.numbers.back())) return fail();
        }
        return result;
    }

    Value sum() {
        Value value = product();
        while (const char operation = take("+-")) value = binary(operation, value, product());
        return value;
    }

    Value product() {
        Value value = unary();
        while (const char operation = take("*/%")) value = binary(operation, value, unary());
        return value;
    }

    Value unary() {
        if (++depth_ > kMaxNesting) return fail();
        const char sign = take("+-!");
        Value value = sign != 0 ? unary() : primary();
        --depth_;
        if (sign == '-') return binary('-', {Scalar::Int, {0}}, value);
        if (sign == '!') {
            value.scalar = Scalar::Bool;
            for (double& number : value.numbers) number = number == 0 ? 1 : 0;
        }
        return value;
    }

    Value primary() {
        if (take("(") != 0) {
            Value value = sum();
            return take(")") != 0 ? value : fail();
        }
        if (rest_.starts_with("0x") || rest_.starts_with("0X")) return hexadecimal();
        if (!rest_.empty() && (isDigit(rest_[0]) || rest_[0] == '.')) return decimal();

        const std::string_view word = takeWord();
        if (word == "true" || word == "True") return {Scalar::Bool, {1}};
        if (word == "false" || word == "False") return {Scalar::Bool, {0}};
        const std::optional<Type> type = numericTypeNamed(word);
        return type && take("(") != 0 ? constructor(*type) : fail();
    }

    Value constructor(const Type& type) {
        Value result{type.scalarKind(), {}};
        do {
            const Value part = sum();
            for (const double number : part.numbers) {
                result.numbers.push_back(converted(number, part.scalar, result.scalar));
            }
        } while (take(",") != 0);
        if (result.numbers.size() == 1) result.numbers.resize(type.scalarCount(), result.numbers[0]);
        return take(")") != 0 && result.numbers.size() == type.scalarCount() ? result : fail();
    }

    Value hexadecimal() {
        uint32_t bits = 0;
        const auto [end, error] = std::from_chars(rest_.data() + 2, rest_.data() + rest_.size(), bits, 16);
        if (error != std::errc()) return fail();
        rest_.remove_prefix(end - rest_.data());
        if (takeWord().find_first_not_of("uUlL") != std::string_view::npos) return fail();
        return {Scalar::UInt, {static_cast<double>(bits)}};
    }

    Value decimal() {
        double number = 0;
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
        if (error != std::errc()) return fail();
        const bool isInteger = std::all_of(rest_.data(), end, isDigit);
        rest_.remove_prefix(end - rest_.data());

        const std::string_view suffix = takeWord();
        if (isInteger && suffix.find_first_not_of("uUlL") == std::string_view::npos) {
            const bool isUnsigned = suffix.find_first_of("uU") != std::string_view::npos;
            return {isUnsigned || (number > 0x1p31 && number < 0x1p32) ? Scalar::UInt : Scalar::Int, {number}};
        }
        if (suffix.size() > 1 || suffix.find_first_not_of("fFhHlLdD") != std::string_view::npos) return fail();
        return {Scalar::Float, {number}};
    }

    std::string_view rest_;
    int depth_ = 0;
    bool failed_ = false;
};

}  // namespace

std::string_view trimmed(std::string_view text) {
    const size_t first = text.find_first_not_of(kSpaces);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(kSpaces) + 1 - first);
}

std::string_view unquoted(std::string_view text) {
    text = trimmed(text);
    if (text.size() < 2 || text.front() != '"' || text.back() != '"') return text;
    return trimmed(text.substr(1, text.size() - 2));
}

std::optional<Constant> parseLiteral(std::string_view text, const Type& type) {
    const std::optional<Value> value = Reader(text).read();
    if (!value || !type.isNumeric()) return std::nullopt;
    const bool spreads = value->numbers.size() == 1;
    const bool fits = type.is(TypeKind::Matrix) ? value->numbers.size() == type.scalarCount()
                                                : value->numbers.size() >= type.scalarCount();
    if (!spreads && !fits) return std::nullopt;

    const Scalar scalar = type.scalarKind();
    std::vector<uint64_t> lanes;
    for (size_t i = 0; i < type.scalarCount(); ++i) {
        const double written = value->numbers[spreads ? 0 : i];
        const bool overflows =
            (scalar == Scalar::Int || scalar == Scalar::UInt) && (written < INT32_MIN || written > UINT32_MAX);
        const double number = converted(written, value->scalar, scalar);
        if (overflows || !std::isfinite(number)) return std::nullopt;
        lanes.push_back(number == 0 ? 0 : numberToLane(scalar, number));  // One spelling for both zeros.
    }
    return Constant::fromLanes(type, std::move(lanes));
}

std::optional<std::string> canonicalArgument(std::string_view text, const GenericParameter& parameter) {
    if (parameter.kind != GenericKind::Value) return std::string(unquoted(text));
    const std::optional<Constant> value = parseLiteral(unquoted(text), parameter.type);
    if (!value) return std::nullopt;
    return value->text();
}

}  // namespace spvmix::ir
