// Evaluating an effect's expressions, and looking up its parameters.
#include <fmt/core.h>

#include <algorithm>

#include "frontend/effects/codes.h"
#include "frontend/effects/interpreter.h"
#include "frontend/effects/values.h"
#include "frontend/syntax/parts.h"
#include "support/diagnostics.h"
#include "support/errors.h"
#include "support/suggest.h"

namespace spvmix::frontend {
namespace {

using ast::Kind;
using ast::Op;

bool isNullLiteral(const ast::Node& node) {
    return node.is(Kind::Name) && node.text == "null";
}

std::string keyText(const ast::Node& key) {
    return fmt::format("{}.{}", ast::MemberExpr(key).object().text, key.text);
}

/// Reads a member of `object`, or returns nothing if it has no such member. Null stands for a key of any type that is
/// not set.
std::optional<EffectValue> memberOf(const EffectValue& object, std::string_view name) {
    const size_t letter = name.size() == 1 ? std::string_view("XYZWxyzwRGBArgba").find(name) : std::string_view::npos;
    if (object.isNull()) return letter == std::string_view::npos ? object : EffectValue(0);
    if (const auto* set = object.as<EffectParameters>()) {
        if (const EffectValue* found = set->find(name)) return *found;
        return name == "Parameters" ? object : EffectValue();
    }
    // In JSON an empty parameter set cannot be told from an empty composition.
    if (object.as<Composition>() && name == "Parameters" && object.as<Composition>()->mixins.empty()) {
        return EffectValue();
    }
    const auto* list = object.as<EffectValue::List>();
    if (!list) return std::nullopt;
    if (name == "Count" || name == "Length") return list->size();
    if (letter == std::string_view::npos || letter % 4 >= list->size()) return std::nullopt;
    return (*list)[letter % 4];
}

}  // namespace

EffectValue Interpreter::evaluate(const ast::Node& expression) {
    const Level level(*this, &expression);
    switch (expression.kind) {
        case Kind::Integer: return expression.integer;
        case Kind::Float: return expression.real;
        case Kind::Bool: return expression.integer != 0;
        case Kind::String: return std::string(expression.text);
        case Kind::Paren: return evaluate(ast::ParenExpr(expression).inner());
        case Kind::Member: return evaluateMember(expression);
        case Kind::Index: return evaluateIndex(expression);
        case Kind::Call: return evaluateCall(expression);
        case Kind::Unary: return evaluateUnary(expression);
        case Kind::Binary: return evaluateBinary(expression);
        case Kind::Conditional: {
            const ast::ConditionalExpr choice(expression);
            return evaluate(isTrue(evaluate(choice.condition())) ? choice.whenTrue() : choice.whenFalse());
        }
        case Kind::Cast: {
            const ast::CastExpr cast(expression);
            return convert(expression, evaluate(cast.operand()), cast.type().text);
        }
        case Kind::Assign: {
            const ast::AssignExpr parts(expression);
            return assign(parts.target(),
                          expression.op == Op::None ? evaluate(parts.value()) : evaluateBinary(expression));
        }
        case Kind::Name:
            if (isNullLiteral(expression)) return {};
            if (const Local* local = findLocal(expression.text)) return local->value;
            fail(expression, codes::kEffectUndeclared, fmt::format("'{}' is not declared", expression.text));
        default: fail(expression, codes::kEffectUnsupported, "an effect cannot use this kind of expression");
    }
}

EffectValue Interpreter::evaluateBinary(const ast::Node& expression) {
    const ast::Operands operands(expression);
    const EffectValue left = evaluate(operands.left());
    if (expression.op == Op::LogicalAnd) return isTrue(left) && isTrue(evaluate(operands.right()));
    if (expression.op == Op::LogicalOr) return isTrue(left) || isTrue(evaluate(operands.right()));
    return combine(expression, left, evaluate(operands.right()));
}

EffectValue Interpreter::combine(const ast::Node& operation, const EffectValue& left, const EffectValue& right) {
    // A key that is not set equals 0, but 0 is not `null`.
    const bool isComparison = operation.op == Op::Equal || operation.op == Op::NotEqual;
    if (isComparison &&
        (isNullLiteral(ast::Operands(operation).left()) || isNullLiteral(ast::Operands(operation).right()))) {
        return (left.isNull() && right.isNull()) == (operation.op == Op::Equal);
    }
    if (std::optional<EffectValue> result = apply(operation.op, left, right)) return std::move(*result);
    const bool areNumbers = numberOf(left) && numberOf(right);
    fail(operation, codes::kEffectValue,
         fmt::format("'{}' has no result for {} and {}", ast::spelling(operation.op),
                     areNumbers ? argumentText(left).value_or("") : kindOf(left),
                     areNumbers ? argumentText(right).value_or("") : kindOf(right)));
}

EffectValue Interpreter::evaluateUnary(const ast::Node& expression) {
    const ast::Node& written = ast::UnaryExpr(expression).operand();
    EffectValue operand = evaluate(written);
    std::optional<EffectValue> result = apply(expression.op, operand);
    if (!result) {
        fail(expression, codes::kEffectValue,
             fmt::format("'{}' has no result for {}", ast::spelling(expression.op), kindOf(operand)));
    }
    if (expression.op < Op::PreIncrement) return std::move(*result);
    EffectValue stored = assign(written, std::move(*result));
    return expression.op < Op::PostIncrement ? std::move(stored) : std::move(operand);
}

EffectValue Interpreter::evaluateMember(const ast::Node& expression) {
    if (isKey(expression)) return readKey(expression);
    const EffectValue object = evaluate(ast::MemberExpr(expression).object());
    if (std::optional<EffectValue> member = memberOf(object, expression.text)) return std::move(*member);
    fail(expression, codes::kEffectValue, fmt::format("{} has no member '{}'", kindOf(object), expression.text));
}

EffectValue Interpreter::evaluateIndex(const ast::Node& expression) {
    const ast::IndexExpr parts(expression);
    const EffectValue object = evaluate(parts.object());
    const auto* list = object.as<EffectValue::List>();
    if (!list) fail(expression, codes::kEffectValue, fmt::format("{} cannot be indexed", kindOf(object)));
    const double index = numberOf(evaluate(parts.index())).value_or(-1);
    if (!(index >= 0 && index < static_cast<double>(list->size()))) {
        fail(parts.index(), codes::kEffectValue, fmt::format("the index is outside the list of {}", list->size()));
    }
    return (*list)[static_cast<size_t>(index)];
}

EffectValue Interpreter::evaluateCall(const ast::Node& call) {
    const ast::Node& name = ast::CallExpr(call).callee();
    const std::string callee = ast::dottedName(name);
    const ast::Nodes arguments = ast::CallExpr(call).arguments();
    if (callee == "context.PushParameters" && arguments.size() == 1) {
        const EffectValue value = evaluate(*arguments[0]);
        const auto* set = value.as<EffectParameters>();
        if (!set && !value.isNull()) {
            fail(*arguments[0], codes::kEffectValue, fmt::format("a parameter set is needed, not {}", kindOf(value)));
        }
        parameterSets_.push_back(set ? *set : EffectParameters());
        return {};
    }
    if (callee == "context.PopParameters" && arguments.empty()) {
        if (parameterSets_.size() == 1) fail(name, codes::kEffectValue, "no parameter set has been pushed");
        parameterSets_.pop_back();
        return {};
    }
    if (componentsOf(callee) == 0) {
        fail(name, codes::kEffectUnsupported, fmt::format("an effect cannot call '{}' like this", callee));
    }
    if (arguments.size() == 1) return convert(name, evaluate(*arguments[0]), callee);
    EffectValue::List components;
    for (const ast::Node* argument : arguments) {
        const EffectValue value = evaluate(*argument);
        const EffectValue::List parts =
            isVector(value) ? *value.as<EffectValue::List>() : EffectValue::List{convert(*argument, value, "float")};
        components.insert(components.end(), parts.begin(), parts.end());
    }
    return convert(name, components, callee);
}

EffectValue Interpreter::convert(const ast::Node& at, const EffectValue& value, std::string_view type) {
    if (std::optional<EffectValue> result = converted(value, type)) return std::move(*result);
    fail(at, codes::kEffectValue, fmt::format("this is {} that '{}' cannot hold", kindOf(value), type));
}

EffectValue Interpreter::assign(const ast::Node& target, EffectValue value) {
    if (isKey(target)) {
        parameterSets_.back().set(keyText(target), value);
        return value;
    }
    Local* local = target.is(Kind::Name) ? findLocal(target.text) : nullptr;
    if (!local) fail(target, codes::kEffectUndeclared, "only a declared variable or a parameter can be assigned");
    local->value = convert(target, value, local->type);
    return local->value;
}

Interpreter::Local* Interpreter::findLocal(std::string_view name) {
    std::vector<Local>& locals = frame().locals;
    const auto found = std::find_if(locals.rbegin(), locals.rend(), [&](const Local& it) { return it.name == name; });
    return found != locals.rend() ? &*found : nullptr;
}

bool Interpreter::isParameterClass(std::string_view name) {
    const std::vector<std::string_view>& classes = frame().parameterClasses;
    return std::find(classes.begin(), classes.end(), name) != classes.end();
}

/// `P.k`, or `Some.Namespace.P.k` after `using params`.
bool Interpreter::isKey(const ast::Node& expression) {
    if (!expression.is(Kind::Member)) return false;
    const ast::Node& object = ast::MemberExpr(expression).object();
    const ast::Node* root = &object;
    while (root->is(Kind::Member)) root = &ast::MemberExpr(*root).object();
    if (!root->is(Kind::Name) || findLocal(root->text)) return false;
    return root == &object || (isParameterClass(object.text) && !isParameterClass(root->text));
}

const EffectValue* Interpreter::findParameter(const std::string& key) const {
    std::string keyHere = key;
    for (auto slot = path_.rbegin(); slot != path_.rend(); ++slot) keyHere += "." + *slot;
    for (const std::string* candidate : {&std::as_const(keyHere), &key}) {
        for (auto set = parameterSets_.rbegin(); set != parameterSets_.rend(); ++set) {
            if (const EffectValue* value = set->find(*candidate)) return value;
        }
    }
    return nullptr;
}

/// A host may know keys that the block lacks, so only one that is close to a declared key draws a warning.
void Interpreter::warnOfMisspeltKeys(const Definition& params, const ast::Node& key) {
    std::vector<std::string_view> declared;
    for (const ast::Node* variable : params.node->children()) declared.push_back(variable->text);
    const auto check = [&](std::string_view field, const Parse& file, const ast::Node& place) {
        if (std::find(declared.begin(), declared.end(), field) != declared.end()) return;
        const std::string meant = ir::closestName(field, declared);
        if (meant.empty()) return;
        Diagnostic warning = makeWarning(codes::kUnknownParameter,
                                         fmt::format("'{}' declares no parameter '{}'", params.node->text, field),
                                         file.locate(place.location));
        suggest(warning, field, meant);
        appendNew(diagnostics_, {warning});
    };
    if (std::find(checkedKeys_.begin(), checkedKeys_.end(), &key) != checkedKeys_.end()) return;
    checkedKeys_.push_back(&key);
    check(key.text, *frame().definition.parse, key);

    const std::string read = canonicalKey(keyText(key));
    const std::string prefix = read.substr(0, read.find('.') + 1);
    for (const std::string& given : parameterSets_.front().keys()) {
        const std::string name = canonicalKey(given);
        if (!name.starts_with(prefix)) continue;
        const std::string_view rest = std::string_view(name).substr(prefix.size());
        check(rest.substr(0, rest.find('.')), *params.parse, *params.node);
    }
}

EffectValue Interpreter::readKey(const ast::Node& key) {
    const std::string text = keyText(key);
    const Definition params = find(Kind::Params, ast::MemberExpr(key).object().text);
    if (params) warnOfMisspeltKeys(params, key);
    const ast::Node* declaration = nullptr;
    for (const ast::Node* candidate : params ? params.node->children() : ast::Nodes()) {
        if (candidate->is(Kind::Variable) && candidate->text == key.text) declaration = candidate;
    }
    const std::string_view type = declaration ? ast::Variable{*declaration}.type().text : "";

    if (const EffectValue* given = findParameter(text)) {
        if (std::optional<EffectValue> value = converted(*given, type)) return std::move(*value);
        fail(key, codes::kEffectValue,
             fmt::format("parameter '{}' is declared as '{}', but is given {}", text, type, kindOf(*given)));
    }
    if (!declaration) return engineDefault(canonicalKey(text));
    Origin reader = originOf(key);
    frames_.push_back({params, std::move(reader)});
    declare(*declaration);
    EffectValue value = std::move(frame().locals.back().value);
    frames_.pop_back();
    return value;
}

}  // namespace spvmix::frontend
