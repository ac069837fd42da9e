#include "frontend/surfaces/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <variant>

#include "frontend/dialects/blocks/codes.h"
#include "frontend/syntax/parts.h"
#include "ir/composition/literal.h"

namespace spvmix::frontend::surfaces {
namespace {

std::optional<double> numberIn(std::string_view text) {
    const std::optional<ir::Constant> value = ir::parseLiteral(text, ir::Type::scalar(Scalar::Double));
    return value ? std::optional(value->numbers().front()) : std::nullopt;
}

size_t indexOfSetting(std::span<const TemplateSetting> settings, std::string_view name) {
    return std::find_if(settings.begin(), settings.end(), [&](const auto& each) { return each.name == name; }) -
           settings.begin();
}

void reportUnknownSetting(std::string_view owner, std::string_view name, std::span<const TemplateSetting> settings,
                          const Origin& origin, SurfaceResolver& resolver) {
    std::vector<std::string> names;
    for (const TemplateSetting& setting : settings) names.push_back(setting.name);
    resolver.unknownName(codes::kUnknownSetting, origin,
                         fmt::format("unknown setting '{}' of template '{}'", name, owner), name, names);
}

struct ConditionReader {
    /// The first is what an error leaves. A bool is a number.
    using Operand = std::variant<std::monostate, double, std::string>;

    Operand evaluate(const ast::Node& node) const {
        switch (node.kind) {
            case ast::Kind::Paren: return evaluate(ast::ParenExpr(node).inner());
            case ast::Kind::Bool:
            case ast::Kind::Integer: return static_cast<double>(node.integer);
            case ast::Kind::Float: return node.real;
            case ast::Kind::String: return std::string(node.text);
            case ast::Kind::Name: return valueOf(node);
            case ast::Kind::Binary: return combine(node);
            case ast::Kind::Unary:
                if (node.op == ast::Op::Negate) return -number(ast::UnaryExpr(node).operand());
                if (node.op == ast::Op::LogicalNot) return number(ast::UnaryExpr(node).operand()) == 0 ? 1.0 : 0.0;
                [[fallthrough]];
            default: return refuse(node);
        }
    }

    double number(const ast::Node& node) const {
        const Operand operand = evaluate(node);
        if (std::holds_alternative<std::string>(operand)) {
            resolver.error(codes::kBadSetting, owner.originOf(node),
                           "a string is no condition; compare it with another");
        }
        return std::holds_alternative<double>(operand) ? std::get<double>(operand) : 0;
    }

    Operand valueOf(const ast::Node& name) const {
        const size_t at = indexOfSetting(settings, name.text);
        if (at == settings.size()) {
            reportUnknownSetting(owner.part->name(), name.text, settings, owner.originOf(name), resolver);
            return {};
        }
        return settings[at].type == "string" ? Operand(values[at].value)
                                             : Operand(numberIn(values[at].value).value_or(0));
    }

    Operand combine(const ast::Node& node) const {
        using enum ast::Op;
        const auto truth = [](bool value) { return Operand(value ? 1.0 : 0.0); };
        if (node.op == Equal || node.op == NotEqual) {
            const Operand left = evaluate(ast::BinaryExpr(node).left());
            const Operand right = evaluate(ast::BinaryExpr(node).right());
            if (left.index() != 0 && right.index() != 0 && left.index() != right.index()) {
                resolver.error(codes::kBadSetting, owner.originOf(node), "a string can be compared only with a string");
            }
            return truth((left == right) == (node.op == Equal));
        }
        const double left = number(ast::BinaryExpr(node).left());
        const double right = number(ast::BinaryExpr(node).right());
        switch (node.op) {
            case LogicalAnd: return truth(left != 0 && right != 0);
            case LogicalOr: return truth(left != 0 || right != 0);
            case Less: return truth(left < right);
            case LessEqual: return truth(left <= right);
            case Greater: return truth(left > right);
            case GreaterEqual: return truth(left >= right);
            case Add: return left + right;
            case Subtract: return left - right;
            case Multiply: return left * right;
            default: return refuse(node);
        }
    }

    Operand refuse(const ast::Node& node) const {
        resolver.error(codes::kInvalidClause, owner.originOf(node),
                       "a condition holds only settings, literals, comparisons, '!', '&&', '||', '+', '-' and '*'");
        return {};
    }

    const SourcePart& owner;
    std::span<const TemplateSetting> settings;
    std::span<const NamedText> values;
    SurfaceResolver& resolver;
};

}  // namespace

std::string textOf(ast::Nodes words, std::span<const NamedText> values) {
    std::string text;
    for (const ast::Node* word : words) {
        const bool isName = word->is(ast::Kind::Name);
        if (word != words.front() && !(isName && word->text == ",")) text += ' ';
        const auto value = std::find_if(values.begin(), values.end(),
                                        [&](const NamedText& each) { return isName && each.name == word->text; });
        text += value != values.end() ? value->value : word->text;
    }
    return text;
}

std::optional<std::string> settingValue(const TemplateSetting& setting, const GivenSetting& given,
                                        SurfaceResolver& resolver) {
    const std::string& text = given.text.value;
    const bool isBool = text == "true" || text == "false";
    if (setting.type == "string" || (setting.type == "bool" && isBool)) return text;
    const std::optional<double> number = isBool ? std::nullopt : numberIn(text);
    if (number && setting.type == "float") return fmt::format("{}", *number);
    if (number && setting.type == "bool" && (*number == 0 || *number == 1)) return *number == 0 ? "false" : "true";
    if (number && setting.type == "int" && *number >= INT32_MIN && *number <= INT32_MAX &&
        *number == static_cast<int>(*number)) {
        return std::to_string(static_cast<int>(*number));
    }
    resolver.error(
        codes::kBadSetting, given.origin,
        fmt::format("setting '{}' has the type '{}', so it cannot be '{}'", setting.name, setting.type, text));
    return std::nullopt;
}

std::vector<NamedText> settle(std::string_view templateName, std::span<const TemplateSetting> settings,
                              std::span<const GivenSetting> given, SurfaceResolver& resolver) {
    std::vector<NamedText> values;
    for (const TemplateSetting& setting : settings) values.push_back({setting.name, setting.defaultValue});
    std::vector<bool> isGiven(settings.size());
    for (const GivenSetting& each : given) {
        const size_t at = indexOfSetting(settings, each.text.name);
        if (at == settings.size()) {
            reportUnknownSetting(templateName, each.text.name, settings, each.origin, resolver);
        } else if (isGiven[at]) {
            resolver.error(codes::kBadSetting, each.origin, fmt::format("setting '{}' is given twice", each.text.name));
        } else if (std::optional<std::string> value = settingValue(settings[at], each, resolver)) {
            values[at].value = std::move(*value);
            isGiven[at] = true;
        }
    }
    return values;
}

bool holds(const ast::Node& condition, const SourcePart& owner, std::span<const TemplateSetting> settings,
           std::span<const NamedText> values, SurfaceResolver& resolver) {
    return ConditionReader{owner, settings, values, resolver}.number(condition) != 0;
}

}  // namespace spvmix::frontend::surfaces
