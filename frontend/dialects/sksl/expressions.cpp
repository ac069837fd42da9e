// Names, literals, implicit conversions, and the operators that may skip an operand.
#include "frontend/source/reporter.h"

#include "frontend/dialects/sksl/translator.h"
#include "frontend/syntax/parts.h"

namespace spvmix::frontend::sksl {

Reference Translator::expression(const Node& node) {
    switch (node.kind) {
        case Kind::Name: return named(node.text, node.location);
        case Kind::StageAlias: return named("stage", node.location);
        case Kind::Integer:
        case Kind::Float:
        case Kind::Bool: return literal(node);
        case Kind::Paren: return expression(ast::ParenExpr(node).inner());
        case Kind::Member: return member(node);
        case Kind::Index: return element(node);
        case Kind::Call: return call(node);
        case Kind::Unary: return unary(node);
        case Kind::Assign: return assignment(node);
        case Kind::Conditional: return conditional(node);
        case Kind::Binary: {
            if (node.op == ast::Op::LogicalAnd || node.op == ast::Op::LogicalOr) return shortCircuit(node);
            const Value left = computed(ast::BinaryExpr(node).left());
            return operate(node, left, computed(ast::BinaryExpr(node).right()));
        }
        case Kind::Comma: {
            Value last;
            for (const Node* item : node.children()) last = computed(*item);
            return last;
        }
        default:
            return fail(sksl_codes::kNotSksl, node.location,
                        "SkSL has no lists in braces; use a constructor, such as 'float[2](1, 2)'");
    }
}

Value Translator::literal(const Node& node) {
    const auto refuse = [&](std::string_view problem) {
        return fail(syntax_codes::kInvalidLiteral, node.location, fmt::format("{} {}", inQuotes(node.text), problem));
    };
    if (node.is(Kind::Bool)) return code_->number(boolType(), static_cast<double>(node.integer));
    if (node.suffix != ast::Suffix::None && node.suffix != ast::Suffix::Unsigned && node.suffix != ast::Suffix::Float) {
        return refuse("has a suffix that SkSL lacks");
    }
    if (node.is(Kind::Float)) {
        constexpr double kRoundsToInfinity = 0x1.ffffffp127;
        if (node.real >= kRoundsToInfinity) return refuse("is too large for a 'float'");
        return {code_->number(floatType(), node.real), Precision::Literal};
    }
    if (node.integer > UINT32_MAX) return refuse("is too large for an integer");
    const bool isUnsigned = node.suffix == ast::Suffix::Unsigned;
    const Type type = isUnsigned || node.integer > INT32_MAX ? uintType() : intType();
    return {code_->term({type, {node.integer}}), isUnsigned ? Precision::Full : Precision::Literal};
}

Reference Translator::named(std::string_view name, Location location) {
    const Symbol* meaning = names_.find(name);
    if (meaning && meaning->is != Symbol::Is::Type) {
        code_->setLocation(location);
        Reference reference = referenceTo(*meaning);
        reference.variable = name;
        return reference;
    }
    if (meaning || builtInType(name))
        return fail(codes::kNotAValue, location, fmt::format("'{}' is a type, not a value", name));
    if (signatures_.contains(name)) {
        return fail(codes::kNotAValue, location, fmt::format("'{}' is a function, so it must be called", name));
    }
    if (const std::optional<Value> input = playgroundInput(name, location)) return *input;
    Diagnostic& error = scope_.error(codes::kUndeclaredName, location, fmt::format("'{}' is not declared", name));
    if (name == "uSize" || name == "uTime") {
        error.notes.push_back(
            {fmt::format("declare 'uniform float{} {};' above", name == "uSize" ? "2" : "", name), {}});
    } else if (name.ends_with("_FragCoord")) {
        error.notes.push_back({"the position is the parameter of 'main'", {}});
    } else if (scope_.errorCount() <= kMaxSuggestions) {
        std::vector<std::string_view> candidates;
        names_.collectNames(candidates);
        scope_.suggest(error, name, candidates);
    }
    return {};
}

Value Translator::convert(const Value& value, const SkType& type, Location location) {
    if (!value) return {};
    if (conversionCost(value.skType(), type)) return {code_->convert(value, type.type), type.precision};
    Diagnostic& error = scope_.error(codes::kTypeMismatch, location,
                                     fmt::format("expected '{}', but found '{}'", type.text(), value.skType().text()));
    if (value.type.is(TypeKind::Scalar) && type.type.isNumeric()) {
        error.notes.push_back({fmt::format("convert it with '{}(...)'", type.text()), {}});
    }
    return {};
}

std::optional<int64_t> Translator::integerConstant(const Node& expression, std::string_view what) {
    const Value value = computed(expression);
    if (!value) return std::nullopt;
    if (value.id.isConstant() && (value.type == intType() || value.type == uintType())) {
        return static_cast<int64_t>(code_->constantOf(value.id).numbers()[0]);
    }
    fail(codes::kNotConstant, expression.location, fmt::format("{} must be a constant integer", what));
    return std::nullopt;
}

Value Translator::conditional(const Node& node) {
    const ast::ConditionalExpr choice(node);
    const Value test = condition(choice.condition());
    const Branch branch(*this, node.location);
    std::array<Value, 2> sides;
    std::array<Operand, 2> results;
    for (size_t i = 0; i < 2; ++i) {
        if (i == 0) code_->mark(Op::If, {test.id});
        if (i == 1) code_->mark(Op::Else);
        sides[i] = computed(i == 0 ? choice.whenTrue() : choice.whenFalse());
        if (sides[i].type.is(TypeKind::Void)) continue;
        results[i] = i == 1 && sides[0].type == sides[1].type ? results[0] : code_->local(sides[i].type);
        code_->perform(spv::OpStore, {results[i], sides[i].id});
    }
    code_->mark(Op::EndIf);
    if (!test || !sides[0] || !sides[1]) return {};

    SkType type{sides[0].type, std::max(sides[0].precision, sides[1].precision)};
    if (conversionCost(sides[0].skType(), sides[1].skType())) type.type = sides[1].type;
    if (!conversionCost(sides[1].skType(), type) || type.is(TypeKind::Void)) {
        return fail(codes::kTypeMismatch, node.location,
                    fmt::format("the results of '?:' must be values of one type, not '{}' and '{}'",
                                sides[0].skType().text(), sides[1].skType().text()));
    }
    const auto outcome = [&](size_t i) {
        const bool isKnown = test.id.isConstant() && sides[i].id.isConstant();
        return code_->convert(isKnown ? RValue(sides[i]) : code_->op(spv::OpLoad, sides[i].type, {results[i]}),
                              type.type);
    };
    if (test.id.isConstant()) return {outcome(code_->constantOf(test.id).lane(0) != 0 ? 0 : 1), type.precision};
    const RValue whenTrue = outcome(0);
    return {results[0] == results[1] ? whenTrue : code_->select(test, whenTrue, outcome(1)), type.precision};
}

Value Translator::shortCircuit(const Node& node) {
    const bool isAnd = node.op == ast::Op::LogicalAnd;
    Value left = condition(ast::BinaryExpr(node).left());
    const Branch branch(*this, node.location);
    const Operand result = code_->local(boolType());
    code_->perform(spv::OpStore, {result, left.id});
    const RValue goesOn = isAnd || !left ? RValue(left) : code_->op(spv::OpLogicalNot, left.type, {left.id});
    code_->mark(Op::If, {goesOn.id});
    Value right = condition(ast::BinaryExpr(node).right());
    code_->perform(spv::OpStore, {result, right.id});
    code_->mark(Op::EndIf);
    if (!left || !right) return {};
    if (goesOn.id.isConstant() && code_->constantOf(goesOn.id).lane(0) == 0) return left;
    if (goesOn.id.isConstant() && right.id.isConstant()) return right;
    return code_->op(spv::OpLoad, boolType(), {result});
}

}  // namespace spvmix::frontend::sksl
