// Functions that are made for the shader that calls them: instances of templates, and the methods of structs that are
// nested, local or instances themselves. Each is checked only if it is called.
#include <algorithm>

#include "frontend/sema/check/checker.h"
#include "frontend/sema/names/partial_order.h"
#include "frontend/syntax/cpp_forms.h"

namespace spvmix::frontend::sema {
namespace {

bool haveSameSignature(const Callable& a, const Callable& b) {
    const auto isSame = [](const CallParameter& x, const CallParameter& y) {
        return x.declared.type == y.declared.type && x.declared.direction == y.declared.direction;
    };
    return a.result == b.result && precisionsOf(a) == precisionsOf(b) &&
           std::equal(a.parameters.begin(), a.parameters.end(), b.parameters.begin(), b.parameters.end(), isSame);
}

/// Whether a struct's own method takes the place of one that `using` brings in from a base.
bool hides(const LookupResult& own, const LookupResult& inherited) {
    if (own.member->kind == kBroken || inherited.member->kind == kBroken) return false;
    const Callable& a = own.callable();
    const Callable& b = inherited.callable();
    const auto isSame = [](const CallParameter& x, const CallParameter& y) {
        return x.declared.type == y.declared.type && x.declared.direction == y.declared.direction;
    };
    return (a.templateNode == nullptr) == (b.templateNode == nullptr) &&
           std::equal(a.parameters.begin() + (a.takesThis() ? 1 : 0), a.parameters.end(),
                      b.parameters.begin() + (b.takesThis() ? 1 : 0), b.parameters.end(), isSame);
}

}  // namespace

const Checker::Instance* Checker::makeInstance(const FoundTemplate& found, const Node& function, const TypeScope* scope,
                                               const Type& owningStruct, Hash key) {
    if (const auto known = tree_.functionInstances.find(key); known != tree_.functionInstances.end())
        return &known->second;
    const View inside(*this, *found.owner, found.isFileLevel, scope, &function);
    if (!function.is(Kind::Function)) return nullptr;
    std::optional<Callable> callable = signature(function, owningStruct);
    if (!callable) return nullptr;
    callable->parameterHash = ir::combine(callable->parameterHash, precisionsOf(*callable));
    if (found.node != nullptr) {
        callable->templateNode = found.node;
        callable->name = scope->name;
        for (const TemplateArgument& argument : scope->arguments)
            callable->parameterHash = ir::combine(callable->parameterHash, argument.hash());
    }
    Member member{.kind = kMethod, .name = std::string(function.text), .node = &function};
    return &tree_.functionInstances.emplace(key, Instance{std::move(member), std::move(*callable)}).first->second;
}

/// Null, without an error, if the template makes no function with these arguments.
const Checker::Instance* Checker::instantiateFunction(const FoundTemplate& found, const Bindings& bindings,
                                                      const Type& owningStruct) {
    Hash key = ir::combine(reinterpret_cast<uintptr_t>(found.node), reinterpret_cast<uintptr_t>(found.outer));
    for (const std::optional<TemplateArgument>& bound : bindings) key = ir::combine(key, bound ? bound->hash() : 0);
    if (const auto known = tree_.functionInstances.find(key); known != tree_.functionInstances.end())
        return &known->second;
    ++instanceCount_;
    const ShaderContext::Attempt attempt(context_);
    const TypeScope* scope = bind(found, bindings);
    return scope != nullptr
               ? makeInstance(found, ast::TemplateDecl(*found.node).declaration(), scope, owningStruct, key)
               : nullptr;
}

/// What defines the instance: an explicit specialisation, the definition of a prototype, or else the instance itself.
const Checker::Instance* Checker::specialised(std::span<const FoundTemplate> templates, const Instance& general) {
    const Callable& wanted = general.callable;
    const std::vector<TemplateArgument>& arguments = wanted.scope->arguments;
    const Instance* defined = &general;
    for (const FoundTemplate& each : templates) {
        const ast::TemplateDecl declared(*each.node);
        if (!declared.declaration().is(Kind::Function) || ast::Function{declared.declaration()}.body() == nullptr)
            continue;
        const Instance* other = nullptr;
        if (declared.parameters().empty()) {
            const bool fits = declared.pattern() == nullptr || matchSpecialisation(each, arguments) != nullptr;
            other = fits ? instantiateFunction(each, {}, wanted.owningStruct) : nullptr;
        } else if (!defined->callable.hasBody() && isAtLeastAsGeneral(*each.node, *wanted.templateNode) &&
                   isAtLeastAsGeneral(*wanted.templateNode, *each.node)) {
            other = instantiateFunction(each, {arguments.begin(), arguments.end()}, wanted.owningStruct);
        }
        if (other == nullptr || !haveSameSignature(other->callable, wanted)) continue;
        defined = other;
        if (declared.parameters().empty()) break;
    }
    return defined;
}

/// Adds a function unless the list has it. A prototype stays, for its defaults, and learns of its definition.
void Checker::addCandidate(const Instance& instance, std::vector<LookupResult>& candidates) {
    const LookupResult added{&instance.member, {instance.callable.owner, nullptr}, &instance.callable};
    for (LookupResult& earlier : candidates) {
        if (earlier.instance == nullptr || earlier.instance->parameterHash != instance.callable.parameterHash) continue;
        const Node* a = earlier.instance->templateNode;
        const Node* b = instance.callable.templateNode;
        if (a != nullptr && b != nullptr && (!isAtLeastAsGeneral(*a, *b) || !isAtLeastAsGeneral(*b, *a))) continue;
        if (earlier.instance->hasBody()) return;
        earlier.definition = &instance.callable;
        return;
    }
    candidates.push_back(added);
}

void Checker::addInstances(std::span<const FoundTemplate> templates, const Node& callee, Ids given,
                           const Type& owningStruct, std::vector<LookupResult>& candidates) {
    if (templates.empty() || anyError(given)) return;
    const std::optional<std::vector<TemplateArgument>> stated = templateArguments(callee);
    if (!stated || (instanceCount_ > kMaxTemplateInstances && !countInstance(callee))) return;
    const std::vector<FoundTemplate> withLater =
        templates[0].outer == nullptr ? findTemplates(callee, true) : std::vector(templates.begin(), templates.end());
    for (const FoundTemplate& each : templates) {
        const ast::TemplateDecl declared(*each.node);
        if (declared.isSpecialisation() || !declared.declaration().is(Kind::Function)) continue;
        Bindings bindings(stated->begin(), stated->end());
        if (!deduceFromCall(*each.node, given, bindings)) continue;
        const Instance* instance = instantiateFunction(each, bindings, owningStruct);
        if (instance == nullptr) continue;
        const size_t count = candidates.size();
        addCandidate(*instance, candidates);
        if (candidates.size() != count)
            candidates.back().definition = &specialised(withLater.empty() ? templates : withLater, *instance)->callable;
    }
}

std::vector<LookupResult> Checker::structMethods(const Type& type, const Node& callee, Ids given) {
    const TypeScope* scope = scopeOfStruct(type);
    const bool takesPlain = ast::templateArgumentsOf(callee).empty();
    std::vector<LookupResult> candidates;
    if (takesPlain && (scope == nullptr || scope->hasDeclaredMethods)) {
        candidates = context_.findAll(
            methodName(callee, type), kMethod | kBroken,
            {.area = setting_.isFileLevel ? Search::Area::File : Search::Area::Everywhere, .ignoresNamespaces = true});
    }
    if (scope == nullptr) return candidates;

    // A struct of another file has declared its methods there, where a template of that file may not find them.
    const bool isLazy = !scope->hasDeclaredMethods ||
                        (candidates.empty() && (scope->owner == &context_.interface() || scope->owner->sharesBodies));
    bool hasName = !candidates.empty();
    std::vector<FoundTemplate> templates;
    for (const Node* member : ast::Aggregate{*scope->node}.members()) {
        if (member->text != callee.text) continue;
        hasName = true;
        if (member->is(Kind::Template)) templates.push_back({member, scope->owner, scope->isFileLevel, scope});
        if (!member->is(Kind::Function) || !isLazy || !takesPlain) continue;
        const Hash key = ir::combine(reinterpret_cast<uintptr_t>(member), reinterpret_cast<uintptr_t>(scope));
        const Instance* instance =
            makeInstance({nullptr, scope->owner, scope->isFileLevel, scope}, *member, scope, scope->type, key);
        if (instance != nullptr) addCandidate(*instance, candidates);
    }
    addInstances(templates, callee, given, scope->type, candidates);
    if (type.bases().empty()) return candidates;

    for (const ScopedName& used : scope->names) {
        if (used.is != ScopedName::Is::Type || !used.name.starts_with(kUsingPrefix) ||
            used.name.substr(kUsingPrefix.size()) != callee.text)
            continue;
        hasName = true;
        for (const LookupResult& inherited : structMethods(used.value.type, callee, given)) {
            const auto hidesIt = [&](const LookupResult& own) { return hides(own, inherited); };
            if (std::none_of(candidates.begin(), candidates.end(), hidesIt)) candidates.push_back(inherited);
        }
    }
    return hasName ? candidates : structMethods(type.bases()[0], callee, given);
}

ExprId Checker::overloadedOperator(const Node& node, std::string_view symbol, Ids operands) {
    const auto isStruct = [&](ExprId id) { return typeOf(id).is(TypeKind::Struct); };
    if (std::none_of(operands.begin(), operands.end(), isStruct)) return ExprId::None;
    const std::string name = fmt::format("operator{}", symbol);
    const Node callee{.kind = Kind::Name, .location = node.location, .text = name};
    const Ids rest = operands.subspan(1);
    if (isStruct(operands[0])) {
        const std::vector<LookupResult> methods = structMethods(typeOf(operands[0]), callee, rest);
        if (!methods.empty()) return callMethod(callee, methods, {rest.begin(), rest.end()}, operands[0]);
    }
    const std::vector<LookupResult> functions = visibleFunctions(callee, operands);
    return functions.empty() ? ExprId::None
                             : callMethod(callee, functions, {operands.begin(), operands.end()}, ExprId::None);
}

}  // namespace spvmix::frontend::sema
