#include "ir/composition/literal.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "ir/composition/arithmetic.h"
#include "ir/types/numbers.h"
#include "ir/types/type_names.h"
#include "support/ascii.h"

namespace spvmix::ir {
namespace {

constexpr int kMaxNesting = 64;

struct BinaryOperator {
    std::string_view spelling;
    int precedence;
};

/// An operator comes before any that it starts with.
constexpr auto kBinaryOperators = std::to_array<BinaryOperator>({{"||", 1},
                                                                 {"&&", 2},
                                                                 {"|", 3},
                                                                 {"^", 4},
                                                                 {"&", 5},
                                                                 {"==", 6},
                                                                 {"!=", 6},
                                                                 {"<<", 8},
                                                                 {">>", 8},
                                                                 {"<=", 7},
                                                                 {">=", 7},
                                                                 {"<", 7},
                                                                 {">", 7},
                                                                 {"+", 9},
                                                                 {"-", 9},
                                                                 {"*", 10},
                                                                 {"/", 10},
                                                                 {"%", 10}});

bool isWordCharacter(char c) {
    return (c >= '0' && c <= '9') || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

class ArgumentReader {
public:
    explicit ArgumentReader(std::string_view text) : rest_(trimmed(text)) {}

    std::optional<ArgumentValue> read() {
        ArgumentValue value = conditional();
        if (failed_ || !rest_.empty()) return std::nullopt;
        return value;
    }

private:
    ArgumentValue fail() {
        failed_ = true;
        rest_ = {};
        return {Scalar::Int, {0}};
    }

    ArgumentValue orFail(std::optional<ArgumentValue> value) { return value ? std::move(*value) : fail(); }

    std::string_view advance(size_t length) {
        const std::string_view taken = rest_.substr(0, length);
        rest_ = trimmed(rest_.substr(length));
        return taken;
    }

    /// Takes the next character if it is one of `choices`, and otherwise returns 0.
    char take(std::string_view choices) {
        return rest_.empty() || choices.find(rest_[0]) == std::string_view::npos ? '\0' : advance(1)[0];
    }

    std::string_view takeWord() {
        return advance(std::find_if_not(rest_.begin(), rest_.end(), isWordCharacter) - rest_.begin());
    }

    ArgumentValue conditional() {
        ArgumentValue condition = binary(1);
        if (take("?") == 0) return condition;
        if (++depth_ > kMaxNesting) return fail();
        const ArgumentValue whenTrue = conditional();
        const ArgumentValue whenFalse = take(":") != 0 ? conditional() : fail();
        --depth_;
        return orFail(applyConditional(condition, whenTrue, whenFalse));
    }

    ArgumentValue binary(int lowest) {
        ArgumentValue left = unary();
        while (!rest_.empty()) {
            const auto found =
                std::find_if(kBinaryOperators.begin(), kBinaryOperators.end(),
                             [&](const BinaryOperator& each) { return rest_.starts_with(each.spelling); });
            if (found == kBinaryOperators.end() || found->precedence < lowest) break;
            advance(found->spelling.size());
            left = orFail(applyBinary(found->spelling, left, binary(found->precedence + 1)));
        }
        return left;
    }

    ArgumentValue unary() {
        if (++depth_ > kMaxNesting) return fail();
        const char operation = take("+-!~");
        ArgumentValue value = operation != 0 ? orFail(applyUnary(operation, unary())) : primary();
        --depth_;
        return value;
    }

    ArgumentValue primary() {
        if (take("(") != 0) return castOrParentheses();
        if (const size_t length = measureNumber(rest_).length; length > 0) return number(advance(length));
        const std::string_view word = takeWord();
        if (word == "true" || word == "True") return {Scalar::Bool, {1}};
        if (word == "false" || word == "False") return {Scalar::Bool, {0}};
        const std::optional<Type> type = numericTypeNamed(word);
        return type && take("(") != 0 ? constructor(*type) : fail();
    }

    ArgumentValue castOrParentheses() {
        const std::string_view start = rest_;
        if (const std::optional<Type> type = numericTypeNamed(takeWord()); type && take(")") != 0) {
            return shaped(convertArgument(unary(), type->scalarKind()), *type);
        }
        rest_ = start;
        ArgumentValue value = conditional();
        return take(")") != 0 ? value : fail();
    }

    ArgumentValue constructor(const Type& type) {
        ArgumentValue result{type.scalarKind(), {}};
        do {
            const ArgumentValue part = convertArgument(conditional(), result.scalar);
            result.numbers.insert(result.numbers.end(), part.numbers.begin(), part.numbers.end());
        } while (take(",") != 0);
        return take(")") != 0 ? shaped(std::move(result), type) : fail();
    }

    /// Spreads a single number over the type's components.
    ArgumentValue shaped(ArgumentValue value, const Type& type) {
        if (value.numbers.size() == 1) value.numbers = std::vector<double>(type.scalarCount(), value.numbers[0]);
        return value.numbers.size() == type.scalarCount() ? value : fail();
    }

    ArgumentValue number(std::string_view text) {
        const std::optional<ScannedNumber> scanned = scanNumber(text);
        if (!scanned || !std::isfinite(scanned->real)) return fail();
        Scalar scalar = scanned->isUnsigned() || scanned->integer > INT32_MAX ? Scalar::UInt : Scalar::Int;
        if (scanned->isFloat) scalar = scanned->suffix == NumberSuffix::Double ? Scalar::Double : Scalar::Float;
        return {scalar, {scanned->real}, scanned->suffix == NumberSuffix::None};
    }

    std::string_view rest_;
    int depth_ = 0;
    bool failed_ = false;
};

}  // namespace

std::string_view unquoted(std::string_view text) {
    text = trimmed(text);
    if (text.size() < 2 || text.front() != '"' || text.back() != '"') return text;
    return trimmed(text.substr(1, text.size() - 2));
}

std::optional<Constant> parseLiteral(std::string_view text, const Type& type) {
    std::optional<ArgumentValue> value = ArgumentReader(text).read();
    if (!value || !type.isNumeric()) return std::nullopt;
    const bool spreads = value->numbers.size() == 1;
    const bool fits = type.is(TypeKind::Matrix) ? value->numbers.size() == type.scalarCount()
                                                : value->numbers.size() >= type.scalarCount();
    if (!spreads && !fits) return std::nullopt;

    const Scalar scalar = type.scalarKind();
    // An argument in source reaches its shader as the shortest text of its value, so `0.1f` is 0.1 to a double too.
    if (value->scalar == Scalar::Float && scalar == Scalar::Double) value->isLiteral = true;
    const ArgumentValue converted = convertArgument(*value, scalar);
    std::vector<uint64_t> lanes;
    for (size_t i = 0; i < type.scalarCount(); ++i) {
        const double written = value->numbers[spreads ? 0 : i];
        const bool overflows =
            (scalar == Scalar::Int || scalar == Scalar::UInt) && (written < INT32_MIN || written > UINT32_MAX);
        const double number = converted.numbers[spreads ? 0 : i];
        if (overflows || !std::isfinite(number)) return std::nullopt;
        lanes.push_back(number == 0 ? 0 : numberToLane(scalar, number));  // One spelling for both zeros.
    }
    return Constant::fromLanes(type, std::move(lanes));
}

std::optional<std::string> canonicalArgument(std::string_view text, const GenericParameter& parameter) {
    if (parameter.kind == GenericKind::Type) {
        // Such as `dword` and `uint`, or `float1` and `float`, are one argument.
        const std::optional<Type> numeric = numericTypeNamed(unquoted(text));
        if (numeric && !numeric->isLowPrecision()) return numeric->text();
    }
    if (parameter.kind != GenericKind::Value) return std::string(unquoted(text));
    const std::optional<Constant> value = parseLiteral(unquoted(text), parameter.type);
    if (!value) return std::nullopt;
    return value->text();
}

}  // namespace spvmix::ir
