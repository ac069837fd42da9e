// Works out a template's arguments from the types that it meets.
#include <algorithm>

#include "frontend/sema/check/checker.h"
#include "frontend/types/builtin_types.h"

namespace spvmix::frontend::sema {
namespace {

TemplateArgument ofType(const Type& type) {
    return {{type, {}}};
}

TemplateArgument ofSize(uint32_t size) {
    return {Constant::splat(intType(), size), false};
}

bool mentions(const Node& node, ast::Nodes parameters) {
    if (node.is(Kind::Name) && node.childCount == 0) {
        return std::any_of(parameters.begin(), parameters.end(),
                           [&](const Node* each) { return each->text == node.text; });
    }
    const ast::Nodes children = node.children();
    return std::any_of(children.begin(), children.end(),
                       [&](const Node* child) { return child != nullptr && mentions(*child, parameters); });
}

/// The arguments with which the template of that name gives the type, or one of its bases.
std::optional<std::vector<TemplateArgument>> partsOf(const Type& type, std::string_view name) {
    if (type.isNumeric()) {
        const TemplateArgument scalar = ofType(Type::scalar(type.scalarKind()).withPrecision(type.precision()));
        if (name == "vector" && type.is(TypeKind::Vector)) return std::vector{scalar, ofSize(type.columns())};
        if (name == "matrix" && type.is(TypeKind::Matrix))
            return std::vector{scalar, ofSize(type.rows()), ofSize(type.columns())};
        return std::nullopt;
    }
    if (type.is(TypeKind::Resource))
        return resourceTraits(name) ? std::optional(std::vector{ofType(type.element())}) : std::nullopt;
    const TypeScope* scope = scopeOfStruct(type);
    if (scope != nullptr && scope->primary != nullptr && scope->primary->text == name) return scope->arguments;
    return type.bases().empty() ? std::nullopt : partsOf(type.bases()[0], name);
}

/// Whether a literal of that type would become an integer, since the parameter that `pattern` is has been bound to one.
bool losesFraction(ast::Nodes parameters, const Node& pattern, const Type& literal,
                   std::span<const std::optional<TemplateArgument>> bindings) {
    for (size_t i = 0; i < parameters.size(); ++i) {
        if (parameters[i]->text != pattern.text || !bindings[i]) continue;
        return isFloating(literal.scalarKind()) && !isFloating(bindings[i]->value.type.scalarKind());
    }
    return false;
}

}  // namespace

/// Binds the parameters that stand in `pattern`. False if the argument has another shape, or contradicts a binding.
/// What names no parameter is not compared here.
bool Checker::deduce(ast::Nodes parameters, const Node& pattern, const TemplateArgument& argument, Bindings& bindings) {
    if (!mentions(pattern, parameters)) return true;
    const Type& type = argument.value.type;
    if (pattern.is(Kind::Index)) {
        const ast::IndexExpr array(pattern);
        return argument.isType && type.is(TypeKind::Array) &&
               deduce(parameters, array.object(), ofType(type.element()), bindings) &&
               deduce(parameters, array.index(), ofSize(type.count()), bindings);
    }
    if (!pattern.is(Kind::Name)) return true;
    if (pattern.childCount == 0) {
        const auto position = std::find_if(parameters.begin(), parameters.end(),
                                           [&](const Node* each) { return each->text == pattern.text; });
        std::optional<TemplateArgument>& bound = bindings[position - parameters.begin()];
        if (!bound) bound = argument;
        return bound->hash() == argument.hash();
    }

    if (!argument.isType) return false;
    std::optional<std::vector<TemplateArgument>> parts = partsOf(type, pattern.text);
    // An alias may stand for anything, so it is compared only once its arguments are known.
    if (!parts) return !isBuiltinType(pattern.text) && !type.is(TypeKind::Struct);
    const ast::Nodes inner = pattern.children();
    for (size_t i = 0; i < std::min(inner.size(), parts->size()); ++i) {
        if (!deduce(parameters, *inner[i], (*parts)[i], bindings)) return false;
    }
    return true;
}

/// `bindings` comes with the arguments that the call states, which are not deduced again.
bool Checker::deduceFromCall(const Node& templateNode, Ids given, Bindings& bindings) {
    const ast::TemplateDecl declared(templateNode);
    const ast::Nodes functionParameters = ast::Function{declared.declaration()}.parameters();
    if (given.size() > functionParameters.size() || bindings.size() > declared.parameters().size()) return false;
    const ast::Nodes open = declared.parameters().subspan(bindings.size());
    Bindings deduced(open.size());
    // A literal without a suffix takes the type that the other arguments give.
    const auto turnOf = [&](ExprId id) { return !at(id).isUntyped ? 0 : isFloating(typeOf(id).scalarKind()) ? 1 : 2; };
    for (const int turn : {0, 1, 2}) {
        for (size_t i = 0; i < given.size(); ++i) {
            if (turnOf(given[i]) != turn || !functionParameters[i]->is(Kind::Variable)) continue;
            const ast::Variable parameter{*functionParameters[i]};
            Type type = typeOf(given[i]);
            for (const Node* size : parameter.sizes()) {
                if (!type.is(TypeKind::Array) ||
                    (size != nullptr && !deduce(open, *size, ofSize(type.count()), deduced)))
                    return false;
                type = type.element();
            }
            if (deduce(open, parameter.type(), ofType(type), deduced)) continue;
            if (turn == 0 || losesFraction(open, parameter.type(), type, deduced)) return false;
        }
    }
    bindings.insert(bindings.end(), deduced.begin(), deduced.end());
    return true;
}

}  // namespace spvmix::frontend::sema
