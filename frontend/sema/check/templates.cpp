// Finds templates, binds their parameters, and makes the types that they stand for.
#include <algorithm>
#include <tuple>

#include "frontend/sema/check/checker.h"
#include "frontend/sema/names/partial_order.h"

namespace spvmix::frontend::sema {
namespace {

std::string listOf(std::span<const TemplateArgument> arguments) {
    // Nested arguments can double at each level, so a long list gives way to its hash.
    constexpr size_t kMaxLength = 200;
    std::string list;
    Hash hash = 0;
    for (const TemplateArgument& argument : arguments) {
        list += (list.empty() ? "" : ", ") + argument.text();
        hash = ir::combine(hash, argument.hash());
    }
    return list.size() <= kMaxLength ? list : fmt::format("{:016x}", hash);
}

}  // namespace

std::vector<Checker::FoundTemplate> Checker::templatesIn(const TypeScope& scope, std::string_view name) {
    std::vector<FoundTemplate> found;
    const TypeScope* holder = findInside(scope, name, true).scope;
    if (holder == nullptr) return found;
    for (const ScopedName& each : holder->names) {
        if (each.is == ScopedName::Is::Template && each.name == name)
            found.push_back({each.node, holder->owner, holder->isFileLevel, holder});
    }
    return found;
}

std::vector<Checker::FoundTemplate> Checker::findTemplates(const Node& name, bool seesLater) {
    if (const ScopedLookup scoped = findScoped(name, true)) return templatesIn(*scoped.scope, name.text);
    Search search = searchFor(name);
    search.seesLaterFunctions = seesLater;
    std::vector<FoundTemplate> found;
    for (const LookupResult& each : context_.findAll(name.text, kTemplate, search)) {
        found.push_back({each.member->node, each.owner.interface, each.isFileLevel(), nullptr});
    }
    return found;
}

bool Checker::countInstance(const Node& use) {
    if (++instanceCount_ <= kMaxTemplateInstances && instanceDepth_ < kMaxTemplateDepth) return true;
    context_.error(
        codes::kTooLarge, use.location,
        fmt::format("a shader can have at most {} instances of templates, and those of structs can nest {} deep",
                    kMaxTemplateInstances, kMaxTemplateDepth));
    return false;
}

std::optional<TemplateArgument> Checker::templateArgument(const Node& node) {
    if (node.is(Kind::Name) && node.text == "void") return TemplateArgument();
    if (const std::optional<Type> type = asTypeName(node)) {
        return type->is(TypeKind::Void) ? std::nullopt : std::optional(TemplateArgument{{*type, {}}});
    }
    // An array type reads as an index.
    if (node.is(Kind::Index)) {
        if (const std::optional<Type> element = asTypeName(ast::IndexExpr(node).object())) {
            const Node* size = &ast::IndexExpr(node).index();
            const std::optional<Type> type =
                element->is(TypeKind::Void) ? std::nullopt : withSizes(node, element, {&size, 1});
            return type ? std::optional(TemplateArgument{{*type, {}}}) : std::nullopt;
        }
    }
    std::optional<Constant> known = constant(node, "a template's argument");
    if (!known) return std::nullopt;
    if (known->type.is(TypeKind::Scalar) && !isFloating(known->type.scalarKind()))
        return TemplateArgument{std::move(*known), false};
    context_.error(codes::kInvalidTemplate, node.location,
                   fmt::format("a template takes types and integers, not a '{}'", known->type.text()));
    return std::nullopt;
}

std::optional<std::vector<TemplateArgument>> Checker::templateArguments(const Node& name) {
    std::vector<TemplateArgument> arguments;
    for (const Node* written : ast::templateArgumentsOf(name)) {
        std::optional<TemplateArgument> argument = templateArgument(*written);
        if (!argument) return std::nullopt;
        arguments.push_back(std::move(*argument));
    }
    return arguments;
}

TypeScope* Checker::bind(const FoundTemplate& found, const Bindings& bindings) {
    const ast::Nodes parameters = ast::TemplateDecl(*found.node).parameters();
    if (bindings.size() > parameters.size()) return nullptr;
    TypeScope& scope = context_.newScope(
        {.outer = found.outer, .owner = found.owner, .isFileLevel = found.isFileLevel, .primary = found.node});
    const View inside(*this, *found.owner, found.isFileLevel, &scope, found.node);
    for (size_t i = 0; i < parameters.size(); ++i) {
        if (!parameters[i]->is(Kind::Variable)) return nullptr;
        const ast::Variable parameter{*parameters[i]};
        std::optional<TemplateArgument> argument = i < bindings.size() ? bindings[i] : std::nullopt;
        if (!argument && parameter.initialiser() != nullptr) argument = templateArgument(*parameter.initialiser());
        if (!argument || argument->isType != isTypeParameter(*parameters[i])) return nullptr;
        if (!argument->isType) {
            const std::optional<Type> type = namedType(parameter.type());
            if (!type || !type->is(TypeKind::Scalar)) return nullptr;
            const Constant* known = at(converted(addConstant(argument->value), *type)).constant;
            argument->value = {*type, known->lanes};
        }
        scope.names.push_back({argument->isType ? ScopedName::Is::Type : ScopedName::Is::Constant, parameters[i]->text,
                               parameters[i], argument->value});
        scope.arguments.push_back(std::move(*argument));
    }
    scope.name =
        fmt::format("{}{}{}<{}>", found.outer != nullptr ? found.outer->name : std::string(ast::spaceOf(*found.node)),
                    found.outer != nullptr ? "::" : "", found.node->text, listOf(scope.arguments));
    return &scope;
}

std::optional<Type> Checker::templateType(std::span<const FoundTemplate> candidates, const Node& name) {
    const auto refuseName = [&](std::string_view problem) {
        context_.error(codes::kInvalidTemplate, name.location, fmt::format("'{}' {}", name.text, problem));
        return std::nullopt;
    };
    const std::optional<std::vector<TemplateArgument>> arguments = templateArguments(name);
    if (!arguments) return std::nullopt;
    const auto primary = std::find_if(candidates.begin(), candidates.end(), [](const FoundTemplate& each) {
        return !ast::TemplateDecl(*each.node).isSpecialisation();
    });
    if (primary == candidates.end()) return refuseName("is specialised, but is no template");
    if (ast::TemplateDecl(*primary->node).declaration().is(Kind::Function))
        return refuseName("is a function, not a type");

    Hash key = ir::combine(reinterpret_cast<uintptr_t>(primary->node), reinterpret_cast<uintptr_t>(primary->outer));
    for (const TemplateArgument& argument : *arguments) key = ir::combine(key, argument.hash());
    if (const auto known = typeInstances_.find(key); known != typeInstances_.end()) {
        return known->second ? known->second : refuseName("cannot hold itself");
    }
    if (!countInstance(name)) return std::nullopt;
    typeInstances_[key];
    ++instanceDepth_;
    const size_t errorsBefore = context_.reportCount();
    const TypeScope* bound = bind(*primary, {arguments->begin(), arguments->end()});
    std::optional<Type> type = bound != nullptr ? instantiateType(candidates, *bound, name) : std::nullopt;
    --instanceDepth_;
    if (bound == nullptr && context_.reportCount() == errorsBefore) {
        refuseName(fmt::format("cannot take the arguments <{}>", listOf(*arguments)));
    } else if (!type && instanceDepth_ == 0) {
        context_.noteOnLatest(fmt::format("'{}<{}>' is asked for here", name.text, listOf(*arguments)), name.location);
    }
    // A failure is not kept, since it may have come while errors were not reported.
    if (type) {
        typeInstances_[key] = type;
    } else {
        typeInstances_.erase(key);
    }
    return type;
}

std::optional<Type> Checker::instantiateType(std::span<const FoundTemplate> candidates, const TypeScope& primary,
                                             const Node& name) {
    const Node* chosen = primary.primary;
    const TypeScope* parameters = &primary;
    bool isAmbiguous = false;
    for (const FoundTemplate& each : candidates) {
        const ast::TemplateDecl declared(*each.node);
        const bool isChosenPrimary = !ast::TemplateDecl(*chosen).isSpecialisation();
        if (!declared.isSpecialisation()) {
            // The definition of a template that was announced first.
            const bool defines = isChosenPrimary && ast::TemplateDecl(*chosen).declaration().has(ast::kIncomplete) &&
                                 each.node != chosen;
            const TypeScope* renamed =
                defines ? bind(each, {primary.arguments.begin(), primary.arguments.end()}) : nullptr;
            if (renamed != nullptr) std::tie(chosen, parameters) = std::pair(each.node, renamed);
            continue;
        }
        const TypeScope* matched =
            declared.pattern() != nullptr ? matchSpecialisation(each, primary.arguments) : nullptr;
        if (matched == nullptr || (!isChosenPrimary && isMoreSpecialised(*chosen, *each.node))) continue;
        isAmbiguous = !isChosenPrimary && !isMoreSpecialised(*each.node, *chosen);
        std::tie(chosen, parameters) = std::pair(each.node, matched);
    }
    const Node& declaration = ast::TemplateDecl(*chosen).declaration();
    if (isAmbiguous || declaration.has(ast::kIncomplete)) {
        context_.error(codes::kInvalidTemplate, name.location,
                       fmt::format("'{}' has {}", primary.name,
                                   isAmbiguous ? "two specialisations that fit equally well" : "no definition"));
        return std::nullopt;
    }
    const View inside(*this, *parameters->owner, parameters->isFileLevel, parameters, &declaration);
    if (declaration.is(Kind::Typedef)) return declaredType(declaration);
    TypeScope& scope = newScope(&declaration);
    scope.primary = primary.primary;
    scope.arguments = primary.arguments;
    return completeStruct(scope, primary.name);
}

/// The scope of a specialisation's own parameters, if its pattern comes to these arguments.
TypeScope* Checker::matchSpecialisation(const FoundTemplate& found, std::span<const TemplateArgument> arguments) {
    const ast::TemplateDecl declared(*found.node);
    const ast::Nodes patterns = declared.pattern()->children();
    if (patterns.size() > arguments.size()) return nullptr;
    Bindings bindings(declared.parameters().size());
    for (size_t i = 0; i < patterns.size(); ++i) {
        if (!deduce(declared.parameters(), *patterns[i], arguments[i], bindings)) return nullptr;
    }
    const ShaderContext::Attempt attempt(context_);
    TypeScope* scope = bind(found, bindings);
    if (scope == nullptr) return nullptr;
    const View inside(*this, *found.owner, found.isFileLevel, scope, found.node);
    for (size_t i = 0; i < patterns.size(); ++i) {
        const std::optional<TemplateArgument> meant = templateArgument(*patterns[i]);
        if (!meant || meant->hash() != arguments[i].hash()) return nullptr;
    }
    return scope;
}

}  // namespace spvmix::frontend::sema
