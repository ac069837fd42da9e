#include "frontend/preprocess/condition.h"

#include "frontend/preprocess/literal.h"

namespace spvmix::frontend {
namespace {

using enum TokenKind;

struct Value {
    uint64_t bits = 0;
    bool isUnsigned = false;
};

struct Malformed {
    ir::Location location;
    std::string message;
};

Value truth(bool holds) {
    return {holds ? 1U : 0U};
}

bool isLess(Value left, Value right) {
    return left.isUnsigned || right.isUnsigned ? left.bits < right.bits : int64_t(left.bits) < int64_t(right.bits);
}

uint64_t divide(Value left, Value right, bool wantsRemainder) {
    uint64_t a = left.bits, b = right.bits;
    if (b == 0) return 0;
    if (left.isUnsigned || right.isUnsigned) return wantsRemainder ? a % b : a / b;
    // The most negative number over -1 would trap.
    if (int64_t(b) == -1) return wantsRemainder ? 0 : 0 - a;
    return uint64_t(wantsRemainder ? int64_t(a) % int64_t(b) : int64_t(a) / int64_t(b));
}

Value apply(TokenKind op, Value left, Value right) {
    uint64_t a = left.bits, b = right.bits;
    bool isUnsigned = left.isUnsigned || right.isUnsigned;
    switch (op) {
        case Star: return {a * b, isUnsigned};
        case Slash:
        case Percent: return {divide(left, right, op == Percent), isUnsigned};
        case Plus: return {a + b, isUnsigned};
        case Minus: return {a - b, isUnsigned};
        case ShiftLeft: return {a << (b & 63), left.isUnsigned};
        case ShiftRight: return {left.isUnsigned ? a >> (b & 63) : uint64_t(int64_t(a) >> (b & 63)), left.isUnsigned};
        case Less: return truth(isLess(left, right));
        case LessEqual: return truth(!isLess(right, left));
        case Greater: return truth(isLess(right, left));
        case GreaterEqual: return truth(!isLess(left, right));
        case Equal: return truth(a == b);
        case NotEqual: return truth(a != b);
        case Ampersand: return {a & b, isUnsigned};
        case Caret: return {a ^ b, isUnsigned};
        case Bar: return {a | b, isUnsigned};
        case AndAnd: return truth(a != 0 && b != 0);
        default: return truth(a != 0 || b != 0);
    }
}

// `isLive` is false within an operand that short-circuiting skips, where dividing by zero is no error.
class Evaluator {
public:
    Evaluator(const Token* tokens, bool readsCSharpBools) : at_(tokens), readsCSharpBools_(readsCSharpBools) {}

    bool whole() {
        Value value = conditional(true, 0);
        expect(End, "an operator");
        return value.bits != 0;
    }

private:
    static constexpr int kMaxNesting = 256;

    Value conditional(bool isLive, int depth) {
        Value condition = binary(1, isLive, depth);
        if (!at_->is(Question)) return condition;
        ++at_;
        Value whenTrue = conditional(isLive && condition.bits != 0, depth + 1);
        expect(Colon, "':'");
        Value whenFalse = conditional(isLive && condition.bits == 0, depth + 1);
        return {condition.bits != 0 ? whenTrue.bits : whenFalse.bits, whenTrue.isUnsigned || whenFalse.isUnsigned};
    }

    Value binary(int lowest, bool isLive, int depth) {
        Value left = unary(isLive, depth);
        while (precedenceOf(at_->kind) >= lowest) {
            const Token& op = *at_++;
            bool isSkipped = (op.is(AndAnd) && left.bits == 0) || (op.is(OrOr) && left.bits != 0);
            Value right = binary(precedenceOf(op.kind) + 1, isLive && !isSkipped, depth);
            if (isLive && right.bits == 0 && (op.is(Slash) || op.is(Percent))) {
                throw Malformed{op.location, "the condition divides by zero"};
            }
            left = apply(op.kind, left, right);
        }
        return left;
    }

    Value unary(bool isLive, int depth) {
        if (depth > kMaxNesting) throw Malformed{at_->location, "the condition nests more than 256 deep"};
        TokenKind op = at_->kind;
        if (op != Plus && op != Minus && op != Not && op != Tilde) return primary(isLive, depth);
        ++at_;
        Value value = unary(isLive, depth + 1);
        if (op == Not) return truth(value.bits == 0);
        return {op == Plus ? value.bits : op == Minus ? 0 - value.bits : ~value.bits, value.isUnsigned};
    }

    Value primary(bool isLive, int depth) {
        if (at_->is(Identifier)) {
            const std::string_view word = (at_++)->text;
            return truth(word == "true" || (readsCSharpBools_ && word == "True"));
        }
        if (at_->is(LeftParen)) {
            ++at_;
            Value value = conditional(isLive, depth + 1);
            expect(RightParen, "')'");
            return value;
        }
        std::optional<ir::ScannedNumber> number;
        if (at_->is(Integer) || at_->is(Character)) number = readNumber(*at_);
        if (!number || number->isFloat) fail("an integer");
        ++at_;
        return {number->integer, number->isUnsigned() || int64_t(number->integer) < 0};
    }

    void expect(TokenKind kind, const std::string& what) {
        if (!at_->is(kind)) fail(what);
        ++at_;
    }

    [[noreturn]] void fail(const std::string& expected) const {
        std::string found = at_->is(End) ? "the end of the line" : inQuotes(at_->text);
        throw Malformed{at_->location, "expected " + expected + " in the condition, found " + found};
    }

    const Token* at_;
    bool readsCSharpBools_;
};

}  // namespace

bool evaluateCondition(Tokens tokens, bool readsCSharpBools, ir::Location directive, Reporter& reporter) {
    tokens.push_back({.location = tokens.empty() ? directive : tokens.back().location});
    try {
        return Evaluator(tokens.data(), readsCSharpBools).whole();
    } catch (Malformed& fault) {
        reporter.error(syntax_codes::kInvalidCondition, fault.location, std::move(fault.message));
        return false;
    }
}

}  // namespace spvmix::frontend
