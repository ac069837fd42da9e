// Names inside structs, enumerations and templates, and looking from inside another declaration.
#include <algorithm>
#include <utility>

#include "frontend/sema/check/checker.h"

namespace spvmix::frontend::sema {

struct Checker::View::Outer {
    const Interface* viewpoint;
    const ast::Enclosure* enclosure;
    Setting setting;
    const TypeScope* scope;
    const Callable* callable;
    CheckedFunction* function;
    LocalNames names;
};

Checker::View::View(Checker& checker, const Interface& owner, bool isFileLevel, const TypeScope* scope,
                    const Node* node)
    : checker_(checker),
      outer_(new Outer{checker.context_.viewpoint().interface, checker.context_.enclosure(), checker.setting_,
                       std::exchange(checker.scope_, scope), std::exchange(checker.callable_, nullptr),
                       std::exchange(checker.function_, nullptr), std::exchange(checker.names_, {})}) {
    checker.context_.setViewpoint(owner);
    checker.setting_.isFileLevel = isFileLevel;
    if (node != nullptr) checker.context_.enter(*node);
}

Checker::View::~View() {
    checker_.context_.setViewpoint(*outer_->viewpoint);
    checker_.context_.setEnclosure(outer_->enclosure);
    checker_.setting_ = outer_->setting;
    checker_.scope_ = outer_->scope;
    checker_.callable_ = outer_->callable;
    checker_.function_ = outer_->function;
    checker_.names_ = std::move(outer_->names);
}

ScopedLookup Checker::findScoped(const Node& name, bool isTemplate) {
    if (!ast::qualifierOf(name).empty()) return {};
    for (const TypeScope* scope = scope_; scope != nullptr; scope = scope->outer) {
        if (const ScopedLookup found = findInside(*scope, name.text, isTemplate)) return found;
    }
    return {};
}

const TypeScope* Checker::scopeOf(const Type& type) {
    if (type.enumeration() == 0) return scopeOfStruct(type);
    const auto findIn = [&](const std::list<TypeScope>& scopes) {
        const auto found = std::find_if(scopes.rbegin(), scopes.rend(), [&](const TypeScope& scope) {
            return scope.type.enumeration() == type.enumeration();
        });
        return found != scopes.rend() ? &*found : nullptr;
    };
    const TypeScope* found = findIn(context_.typeScopes());
    if (found == nullptr) found = findIn(context_.viewpoint().interface->typeScopes);
    if (found == nullptr) found = findIn(context_.interface().typeScopes);
    for (const Ancestor& ancestor : context_.interface().ancestors) {
        if (found == nullptr) found = findIn(ancestor.interface->typeScopes);
    }
    return found;
}

std::optional<Type> Checker::asTypeName(const Node& node) {
    if (node.is(Kind::Name)) {
        const bool isScoped = findLocal(node) != nullptr || findScoped(node, false);
        if (!namesType(node) || (!isScoped && context_.find(node.text, kValues, searchFor(node)))) return std::nullopt;
        return namedType(node).value_or(Type());
    }
    if (!node.is(Kind::Member) || !node.has(ast::kScoped)) return std::nullopt;
    std::optional<Type> outer = asTypeName(ast::MemberExpr(node).object());
    if (!outer || outer->is(TypeKind::Void)) return outer;
    const TypeScope* scope = scopeOf(*outer);
    if (scope == nullptr) return std::nullopt;
    if (const ScopedLookup found = findInside(*scope, node.text, false); found.is(ScopedName::Is::Type))
        return found.found->value.type;
    const std::vector<FoundTemplate> templates = templatesIn(*scope, node.text);
    if (templates.empty() || ast::TemplateDecl(*templates[0].node).declaration().is(Kind::Function))
        return std::nullopt;
    return templateType(templates, node).value_or(Type());
}

std::optional<Type> Checker::nestedType(const Node& node) {
    const Node& outerName = ast::MemberExpr(node).object();
    // A shader's types are in sight without its name.
    if (outerName.is(Kind::Name) && !namesType(outerName) && context_.findAncestor(outerName.text)) {
        const LookupResult found =
            context_.find(node.text, kType, {Search::Area::Other, *context_.findAncestor(outerName.text)});
        if (found) return found.member->value.type;
    }
    const std::optional<Type> outer = namedType(outerName);
    if (!outer) return std::nullopt;
    if (const TypeScope* scope = scopeOf(*outer)) {
        if (const ScopedLookup found = findInside(*scope, node.text, false); found.is(ScopedName::Is::Type))
            return found.found->value.type;
        if (const std::vector<FoundTemplate> templates = templatesIn(*scope, node.text); !templates.empty())
            return templateType(templates, node);
    }
    context_.error(codes::kUnknownType, node.location, fmt::format("'{}' has no type '{}'", outer->text(), node.text));
    return std::nullopt;
}

ExprId Checker::scopedValue(const ScopedLookup& lookup, const Node& use) {
    const ScopedName& found = *lookup.found;
    const Declaration declaration{found.node, lookup.scope->owner};
    switch (found.is) {
        case ScopedName::Is::Constant: {
            // The scope's list may still grow, so the tree keeps a copy.
            const ExprId id = addConstant(found.value);
            tree_[id].place = {.variable = found.name, .readOnlyBecause = "a constant"};
            tree_[id].declaration = declaration;
            return id;
        }
        case ScopedName::Is::Static: break;
        case ScopedName::Is::Broken: return error();
        default: return fail(codes::kNotAValue, use.location, fmt::format("'{}' is a type, not a value", use.text));
    }
    if (!context_.isChecking())
        return fail(codes::kNotConstant, use.location, fmt::format("'{}' is not a constant", use.text));
    const size_t count = context_.output().variables.size();
    const uint32_t index =
        context_.hiddenVariable({.name = ir::Name(fmt::format("{}::{}", lookup.scope->name, found.name)),
                                 .kind = ir::VariableKind::Static,
                                 .isStage = lookup.scope->isFileLevel || setting_.isStage,
                                 .type = found.value.type,
                                 .location = context_.output().location});
    if (index == count && ast::Variable{*found.node}.initialiser() != nullptr)
        staticMembers_.push_back({found.node, lookup.scope, index});
    const ExprId id = ownVariable(index, use.location);
    tree_[id].place.variable = found.name;
    tree_[id].declaration = declaration;
    if (found.node->has(ast::kConst)) tree_[id].place.readOnlyBecause = "'const'";
    return id;
}

ExprId Checker::scopedMember(const Type& type, const Node& access) {
    if (type.is(TypeKind::Void)) return error();
    const TypeScope* scope = scopeOf(type);
    if (const ScopedLookup found = scope != nullptr ? findInside(*scope, access.text, false) : ScopedLookup())
        return scopedValue(found, access);
    if (callable_ != nullptr && callable_->takesThis() &&
        (callable_->owningStruct == type || isDerivedFrom(callable_->owningStruct, type))) {
        if (const ExprId own = fieldNamed(thisObject(), access.text); own != ExprId::None) return own;
    }
    std::vector<std::string_view> candidates;
    if (scope != nullptr) {
        for (const ScopedName& candidate : scope->names) candidates.push_back(candidate.name);
    }
    context_.suggest(context_.error(codes::kUnknownMember, access.location,
                                    fmt::format("'{}' has no constant or static '{}'",
                                                ast::MemberExpr(access).object().text, access.text)),
                     access.text, candidates);
    return error();
}

}  // namespace spvmix::frontend::sema
