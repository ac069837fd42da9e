// Random typed expressions must have one value: folded by the compiler, computed by the device, and in plain C++.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <array>
#include <random>

#include "tests/expressions/reference.h"
#include "tests/support/support.h"

using reference::Lane;
using reference::Scalar;

namespace {

/// In its text `$` starts the name of an input, which becomes a uniform or a constant.
struct Expression {
    std::string text;
    Scalar scalar = Scalar::Float;
    std::vector<double> lanes;

    size_t size() const { return lanes.size(); }
    /// A scalar stands for every component.
    Lane lane(size_t index, Scalar as) const { return reference::convert(lanes[size() == 1 ? 0 : index], scalar, as); }
};

using Attempt = std::optional<Expression>;

std::string typeName(Scalar scalar, size_t size) {
    static constexpr std::array kNames = {"bool", "int", "uint", "float"};
    return kNames[size_t(scalar)] + (size == 1 ? "" : std::to_string(size));
}

std::string literal(Scalar scalar, double value) {
    if (scalar == Scalar::Bool) return value != 0 ? "true" : "false";
    return scalar == Scalar::Float ? fmt::format("{:.8f}f", value)
                                   : fmt::format("{}{}", int64_t(value), scalar == Scalar::Uint ? "u" : "");
}

template <class LaneAt>
Attempt build(std::string text, Scalar scalar, size_t size, const LaneAt& laneAt) {
    Expression result{std::move(text), scalar};
    for (size_t i = 0; i < size; ++i) {
        Lane lane = laneAt(i);
        if (!lane) return std::nullopt;
        result.lanes.push_back(*lane);
    }
    return result;
}

/// A scalar is replicated, and the longer of two vectors cut.
size_t commonSize(size_t a, size_t b) {
    return a == 1 || b == 1 ? std::max(a, b) : std::min(a, b);
}

class Generator {
public:
    explicit Generator(uint32_t seed) : random_(seed) {
        for (Scalar scalar : {Scalar::Bool, Scalar::Int, Scalar::Uint, Scalar::Float, Scalar::Int, Scalar::Float}) {
            Expression& input = inputs_.emplace_back(Expression{"$" + std::to_string(inputs_.size()), scalar});
            for (int i = 0; i < 4; ++i) input.lanes.push_back(inputValue(scalar));
        }
    }

    const std::vector<Expression>& inputs() const { return inputs_; }

    Expression expression(int depth) {
        while (true) {
            Attempt attempt = depth == 0 ? leaf() : operation(depth - 1);
            if (attempt) return *attempt;
        }
    }

private:
    size_t below(size_t bound) { return random_() % bound; }
    Scalar anyScalar() { return Scalar(below(4)); }
    std::string_view oneOf(std::initializer_list<std::string_view> words) { return words.begin()[below(words.size())]; }

    double inputValue(Scalar scalar) {
        if (scalar == Scalar::Bool) return double(below(2));
        if (scalar == Scalar::Float) return (double(below(65)) - 32) / 4;
        return reference::wrapped(scalar, below(5) == 0 ? int64_t(random_()) : int64_t(below(24)) - 8);
    }

    Attempt leaf() {
        if (below(5) != 0) return swizzle(inputs_[below(inputs_.size())]);
        Scalar scalar = anyScalar();
        auto value = double(below(scalar == Scalar::Bool ? 2 : 9));
        return Expression{literal(scalar, value), scalar, {value}};
    }

    Attempt operation(int depth) {
        Expression a = expression(depth);
        size_t choice = below(12);
        if (choice == 0) return swizzle(a);
        if (choice == 1) return cast(a);
        if (choice <= 3) return unary(a);
        Expression b = expression(depth);
        if (choice == 4) return construct(a, b);
        if (choice == 5) return select(expression(depth), a, b);
        return choice <= 7 ? test(a, b) : arithmetic(a, b);
    }

    Attempt swizzle(const Expression& a) {
        Expression result{'(' + a.text + ").", a.scalar};
        for (size_t left = 1 + below(4); left > 0; --left) {
            size_t index = below(a.size());
            result.text += "xyzw"[index];
            result.lanes.push_back(a.lanes[index]);
        }
        return result;
    }

    Attempt cast(const Expression& a) {
        Scalar to = anyScalar();
        size_t size = 1 + below(a.size() == 1 ? 4 : a.size());
        return build(fmt::format("({})({})", typeName(to, size), a.text), to, size,
                     [&](size_t i) { return a.lane(i, to); });
    }

    Attempt construct(const Expression& a, const Expression& b) {
        Scalar to = anyScalar();
        size_t size = a.size() + b.size();
        if (size > 4) return std::nullopt;
        return build(fmt::format("{}({}, {})", typeName(to, size), a.text, b.text), to, size,
                     [&](size_t i) { return i < a.size() ? a.lane(i, to) : b.lane(i - a.size(), to); });
    }

    Attempt unary(const Expression& a) {
        std::string_view op =
            a.scalar == Scalar::Float
                ? oneOf({"-", "!", "abs", "sign", "floor", "ceil", "trunc", "round", "frac", "saturate"})
            : a.scalar == Scalar::Bool ? oneOf({"-", "!", "~"})
                                       : oneOf({"-", "!", "~", "abs", "sign"});
        Scalar type = std::max(a.scalar, Scalar::Int);
        Scalar result = op == "!" ? Scalar::Bool : op == "sign" ? Scalar::Int : type;
        return build(fmt::format("{}({})", op, a.text), result, a.size(),
                     [&](size_t i) { return reference::unary(op, type, a.lanes[i]); });
    }

    Attempt select(const Expression& condition, const Expression& a, const Expression& b) {
        Scalar type = std::max(a.scalar, b.scalar);
        size_t size = commonSize(a.size(), b.size());
        if (condition.size() != 1 && condition.size() != size) return std::nullopt;
        return build(fmt::format("({}) ? ({}) : ({})", condition.text, a.text, b.text), type, size,
                     [&](size_t i) { return (condition.lane(i, Scalar::Bool) != 0.0 ? a : b).lane(i, type); });
    }

    Attempt test(const Expression& a, const Expression& b) {
        std::string_view op = oneOf({"<", "<=", ">", ">=", "==", "!=", "&&", "||"});
        return binary(op, a, b, std::max(a.scalar, b.scalar), Scalar::Bool);
    }

    Attempt arithmetic(const Expression& a, const Expression& b) {
        Scalar type = std::max({a.scalar, b.scalar, Scalar::Int});
        std::string_view op = type == Scalar::Float || below(2) == 0 ? oneOf({"+", "-", "*", "/", "%", "min", "max"})
                                                                     : oneOf({"&", "|", "^", "<<", ">>"});
        // HLSL compilers disagree on whether these make an int of two bools.
        if (a.scalar == Scalar::Bool && b.scalar == Scalar::Bool && op.find_first_of("&|^m") == 0) return std::nullopt;
        if (op == "<<" || op == ">>") type = std::max(a.scalar, Scalar::Int);
        return binary(op, a, b, type, type);
    }

    static Attempt binary(std::string_view op, const Expression& a, const Expression& b, Scalar type, Scalar result) {
        std::string text = op[0] == 'm' ? fmt::format("{}({}, {})", op, a.text, b.text)
                                        : fmt::format("({}) {} ({})", a.text, op, b.text);
        return build(text, result, commonSize(a.size(), b.size()), [&](size_t i) {
            Lane left = a.lane(i, type), right = b.lane(i, type);
            return left && right ? reference::binary(op, type, *left, *right) : std::nullopt;
        });
    }

    std::mt19937 random_;
    std::vector<Expression> inputs_;
};

std::string withInputs(std::string text, char prefix) {
    std::replace(text.begin(), text.end(), '$', prefix);
    return text;
}

/// A compute shader that writes each expression twice: computed from uniforms, and as a uniform's default value,
/// which only the compiler can have worked out.
class Batch {
public:
    explicit Batch(const std::vector<Expression>& inputs) {
        for (const Expression& input : inputs) {
            std::string value;
            for (double lane : input.lanes) value += literal(input.scalar, lane) + ", ";
            members_ += fmt::format("static const {0} {1} = {{ {3}}}; {0} {2} = {1};\n", typeName(input.scalar, 4),
                                    withInputs(input.text, 'c'), withInputs(input.text, 'u'), value);
        }
    }

    void add(const Expression& expression) {
        bool isFloat = expression.scalar == Scalar::Float;
        std::string type = typeName(isFloat ? Scalar::Float : Scalar::Int, expression.size());
        std::string folded = "folded" + std::to_string(counts_[0] + counts_[1]);
        members_ += fmt::format("{} {} = {};\n", type, folded, withInputs(expression.text, 'c'));
        for (const std::string& value : {withInputs(expression.text, 'u'), folded}) {
            body_ += fmt::format("{}[{}].{} = {};\n", isFloat ? "Floats" : "Ints", counts_[isFloat]++,
                                 std::string_view("xyzw", expression.size()), value);
            for (size_t i = 0; i < 4; ++i) {
                double lane = i < expression.size() ? expression.lanes[i] : 0;
                expected_[isFloat] += isFloat ? fmt::format("{} ", lane) : fmt::format("{} ", int32_t(int64_t(lane)));
            }
        }
    }

    void check() const {
        std::string source = "shader Test {\nRWStructuredBuffer<int4> Ints; RWStructuredBuffer<float4> Floats;\n" +
                             members_ + "[numthreads(1, 1, 1)] void CSMain() {\n" + body_ + "} }";
        INFO(source);
        std::string parameters = "defaults=true";
        if (counts_[0] > 0) parameters += ", expect.Ints=(" + expected_[0] + ')';
        if (counts_[1] > 0) parameters += ", expect.Floats=(" + expected_[1] + ')';
        spvmix::test::checkCase(spvmix::test::link(source), parameters);
    }

private:
    std::string members_;
    std::string body_;
    std::array<size_t, 2> counts_ = {};  // Of integers, then of floats.
    std::array<std::string, 2> expected_;
};

}  // namespace

TEST_CASE("folding, the device and C++ agree on random expressions") {
    for (uint32_t seed = 1; seed <= 60; ++seed) {
        CAPTURE(seed);
        Generator generator(seed);
        Batch batch(generator.inputs());
        for (int i = 0; i < 18; ++i) batch.add(generator.expression(1 + i % 3));
        batch.check();
    }
}
