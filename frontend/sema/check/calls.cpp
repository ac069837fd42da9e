// Calls: what is called, which overload, and how each argument is passed.
#include <algorithm>

#include "frontend/sema/check/checker.h"
#include "frontend/types/builtin_types.h"

namespace spvmix::frontend::sema {
namespace {

constexpr MemberKinds kCallable = kMethod | kBroken;

/// An intrinsic of a namespace has that in its name, as `vk::RawBufferLoad` does.
const intrinsics::Intrinsic* intrinsicNamed(const Node& callee) {
    const std::string_view qualifier = ast::qualifierOf(callee);
    if (!callee.is(Kind::Name)) return nullptr;
    if (qualifier.empty() || qualifier == "::") return intrinsics::findIntrinsic(callee.text);
    return intrinsics::findIntrinsic(fmt::format("{}{}", qualifier, callee.text));
}

}  // namespace

ExprId Checker::call(const Node& node) {
    const Node& callee = ast::CallExpr(node).callee();
    if (callee.is(Kind::Name)) return callByName(node);
    if (callee.is(Kind::Member)) return callOnObject(node);
    return callValue(node);
}

/// Calls a struct that has `operator()`.
ExprId Checker::callValue(const Node& node) {
    std::vector<ExprId> operands{expression(ast::CallExpr(node).callee())};
    if (isError(operands[0])) return error();
    for (const ExprId argument : arguments(node)) operands.push_back(argument);
    const ExprId result = overloadedOperator(node, "()", operands);
    return result != ExprId::None ? result
                                  : fail(codes::kInvalidOperands, node.location, "only a method can be called");
}

/// They are not read yet, as the overload decides which are outputs.
std::vector<ExprId> Checker::arguments(const Node& node) {
    const ast::Nodes nodes = ast::CallExpr(node).arguments();
    std::vector<ExprId> given;
    given.reserve(nodes.size() + 1);
    for (const Node* argument : nodes) {
        const ExprId id = target(*argument);
        const bool hasType = !at(id).is(Category::Plane) && at(id).members == nullptr;
        given.push_back(hasType ? id : read(id));
    }
    return given;
}

std::vector<Argument> Checker::argumentTypes(Ids arguments) const {
    std::vector<Argument> types;
    types.reserve(arguments.size());
    for (const ExprId id : arguments)
        types.push_back(
            {typeOf(id), at(id).outputStream, at(id).isUntyped, context_.interface().hlslVersion() >= 2021});
    return types;
}

/// The functions of that name that the call sees, with those of the namespaces in which its structs were declared.
std::vector<LookupResult> Checker::visibleFunctions(const Node& callee, Ids arguments) {
    Search search = searchFor(callee);
    const auto structOf = [&](ExprId id) { return scopeOfStruct(typeOf(id)); };
    // A template also finds the functions for its arguments' structs that are declared below it.
    search.seesLaterFunctions =
        scope_ != nullptr && !scope_->hasDeclaredMethods && std::any_of(arguments.begin(), arguments.end(), structOf);
    const MemberKinds kinds = callee.childCount == 0 ? kCallable | kTemplate : MemberKinds{kTemplate};
    std::vector<LookupResult> visible = context_.findAll(callee.text, kinds, search);
    for (const ExprId argument : search.qualifier.empty() ? arguments : Ids()) {
        const TypeScope* structure = structOf(argument);
        if (structure == nullptr || ast::spaceOf(*structure->node).empty()) continue;
        const std::string space = fmt::format("::{}", ast::spaceOf(*structure->node));
        Search beside = search;
        beside.qualifier = space;
        for (const LookupResult& found : context_.findAll(callee.text, kinds, beside)) {
            const auto isSame = [&](const LookupResult& other) { return other.member == found.member; };
            if (std::none_of(visible.begin(), visible.end(), isSame)) visible.push_back(found);
        }
    }

    std::vector<FoundTemplate> templates;
    std::erase_if(visible, [&](const LookupResult& found) {
        if (found.member->kind == kTemplate)
            templates.push_back({found.member->node, found.owner.interface, found.isFileLevel(), nullptr});
        return found.member->kind == kTemplate;
    });
    addInstances(templates, callee, arguments, {}, visible);
    return visible;
}

/// None outside a struct's method, and in a static one.
ExprId Checker::thisObject() {
    return callable_ != nullptr && callable_->takesThis() ? useLocal(*names_.find("this")) : ExprId::None;
}

ExprId Checker::callByName(const Node& node) {
    const Node& callee = ast::CallExpr(node).callee();
    if (const std::optional<Type> type = numericType(callee.text)) return constructor(node, withRealPrecision(*type));
    if (callee.text == "sizeof") return sizeOf(node);
    if (const LocalName* local = findLocal(callee);
        local != nullptr && !local->isType && typeOf(local->value).is(TypeKind::Struct)) {
        return callValue(node);
    }

    std::vector<ExprId> given = arguments(node);
    for (const TypeScope* scope = ast::qualifierOf(callee).empty() ? scope_ : nullptr; scope != nullptr;
         scope = scope->outer) {
        if (!scope->type.is(TypeKind::Struct)) continue;
        const std::vector<LookupResult> siblings = structMethods(scope->type, callee, given);
        if (!siblings.empty()) return callMethod(callee, siblings, std::move(given), thisObject());
    }
    // A declaration's constants are worked out before the shader's functions are declared.
    for (const LookupResult& pending : context_.isChecking()
                                           ? std::vector<LookupResult>()
                                           : context_.findAll(callee.text, kPendingFunction, searchFor(callee))) {
        const intrinsics::Intrinsic* intrinsic = intrinsicNamed(callee);
        if (anyError(given) || (intrinsic != nullptr && !hidesIntrinsic(*pending.member->node, *intrinsic, given)))
            continue;
        return fail(codes::kNotConstant, callee.location,
                    fmt::format("a declaration cannot depend on a call of '{}'", callee.text));
    }
    const std::vector<LookupResult> candidates = visibleFunctions(callee, given);
    if (!candidates.empty()) return callMethod(callee, candidates, std::move(given), ExprId::None);
    if (const intrinsics::Intrinsic* intrinsic = intrinsicNamed(callee)) {
        return callIntrinsic(*intrinsic, ExprId::None, given, callee);
    }
    if (!namesType(callee))
        return anyError(given) && !findTemplates(callee, false).empty() ? error() : reportUnknownFunction(node, given);
    const std::optional<Type> type = namedType(callee);
    return type ? construct(node, *type, std::move(given)) : error();
}

/// Whether a function that has not been declared yet will take a call from the intrinsic of its name.
bool Checker::hidesIntrinsic(const Node& function, const intrinsics::Intrinsic& intrinsic, Ids given) {
    const ast::Nodes parameters = ast::Function{function}.parameters();
    if (parameters.size() < given.size()) return false;
    if (parameters.size() > given.size() && ast::Variable{*parameters[given.size()]}.initialiser() == nullptr)
        return false;
    const ShaderContext::Attempt attempt(context_);
    CallCost cost;
    for (size_t i = 0; i < given.size(); ++i) {
        const ast::Variable parameter{*parameters[i]};
        const std::optional<Type> type =
            parameter.sizes().empty() && parameter.type().childCount == 0 ? namedType(parameter.type()) : std::nullopt;
        const std::optional<ConversionCost> each =
            type ? conversionCost(typeOf(given[i]), *type, at(given[i]).isUntyped) : std::nullopt;
        if (!each) return false;
        cost.add(*each);
    }
    const std::optional<CallCost> rival = context_.isPlainHlsl() ? intrinsicCost(intrinsic, given) : std::nullopt;
    return !rival || !(*rival < cost);
}

ExprId Checker::reportUnknownFunction(const Node& node, Ids given) {
    const Node& callee = ast::CallExpr(node).callee();
    Search search = searchFor(callee);
    if (const std::string_view reason = intrinsics::whyUnsupported(callee.text); !reason.empty()) {
        return fail(codes::kUnsupported, node.location, fmt::format("'{}' is not supported: {}", callee.text, reason));
    }
    if (const LookupResult found = context_.find(callee.text, kTemplate, search)) {
        context_.noteDeclaration(context_.error(codes::kWrongArguments, callee.location,
                                                fmt::format("no instance of template '{}' takes the arguments {}",
                                                            callee.text, frontend::describe(argumentTypes(given)))),
                                 found, "the template is declared here");
        return error();
    }
    if (const LookupResult found = context_.find(callee.text, kVariable | kConstant, search)) {
        std::vector<ExprId> operands{memberValue(found, callee.location)};
        operands.insert(operands.end(), given.begin(), given.end());
        if (const ExprId result = overloadedOperator(node, "()", operands); result != ExprId::None) return result;
    }
    if (findLocal(callee) != nullptr || context_.find(callee.text, kValues, search)) {
        return fail(codes::kInvalidOperands, node.location, fmt::format("'{}' is not a method", callee.text));
    }
    std::vector<std::string_view> candidates = context_.namesIn(kMethod, search);
    intrinsics::collectIntrinsicNames(candidates);
    collectBuiltinTypeNames(candidates);
    Diagnostic& undeclared =
        context_.error(codes::kUndeclaredName, node.location,
                       fmt::format("method '{}{}' is not declared", search.qualifier, callee.text));
    search.seesLaterFunctions = true;
    if (const LookupResult later = context_.find(callee.text, kMethod, search)) {
        context_.noteDeclaration(undeclared, later,
                                 "it is declared only here, below the call: move it up, or add a prototype");
    } else if (!context_.suggestNamespace(undeclared, callee, kMethod, search)) {
        context_.suggest(undeclared, callee.text, candidates);
    }
    return error();
}

ExprId Checker::callOnObject(const Node& node) {
    const Node& access = ast::CallExpr(node).callee();
    const Node& owner = ast::MemberExpr(access).object();
    if (const std::optional<Type> type =
            owner.is(Kind::Name) && context_.findAncestor(owner.text) ? std::nullopt : asTypeName(owner)) {
        if (type->is(TypeKind::Void)) return error();
        if (const std::optional<Type> made = asTypeName(access))
            return made->is(TypeKind::Void) ? error() : constructor(node, *made);
        // Inside a method, `Base::f()` is called on `this`.
        const bool isOwn =
            callable_ != nullptr && (callable_->owningStruct == *type || isDerivedFrom(callable_->owningStruct, *type));
        if (type->is(TypeKind::Struct)) return callOnStruct(node, *type, isOwn ? thisObject() : ExprId::None);
    }
    // `object.Base::f()`
    if (access.has(ast::kScoped) && owner.is(Kind::Member) && !owner.has(ast::kScoped)) {
        const ExprId derived = expression(ast::MemberExpr(owner).object());
        for (const Type* type = &typeOf(derived); scopeOfStruct(*type) != nullptr; type = type->bases().data()) {
            if (scopeOfStruct(*type)->node->text == owner.text) return callOnStruct(node, *type, derived);
            if (type->bases().empty()) break;
        }
    }

    const ExprId object = expression(owner);
    const Expression& whole = at(object);
    if (isError(object)) {
        arguments(node);
        return error();
    }
    if (whole.is(Category::Node) || whole.is(Category::Qualifier)) return callOnNode(node, object);
    if (whole.is(Category::NodeArray) || whole.is(Category::Plane)) return read(object);
    if (isSampledTexture(whole.type)) return callOnSampledTexture(node, object);
    if (whole.type.is(TypeKind::Struct) && !whole.is(Category::OutputStream))
        return callOnStruct(node, whole.type, object);

    const Argument type{whole.type, whole.outputStream};
    if (const intrinsics::Intrinsic* method = intrinsics::findMethod(type, access.text)) {
        return callIntrinsic(*method, object, arguments(node), access);
    }
    std::vector<std::string_view> candidates;
    intrinsics::collectMethodNames(type, candidates);
    const std::string described =
        whole.is(Category::OutputStream) ? "an output stream" : fmt::format("'{}'", whole.type.text());
    context_.suggest(context_.error(codes::kUnknownMember, access.location,
                                    fmt::format("{} has no method '{}'", described, access.text)),
                     access.text, candidates);
    return error();
}

ExprId Checker::callOnNode(const Node& node, ExprId object) {
    const Node& access = ast::CallExpr(node).callee();
    const Search& members = *at(object).members;
    const bool isBase = members.area == Search::Area::Bases;
    std::vector<LookupResult> candidates = context_.findAll(access.text, kCallable, members);
    // What comes before this shader in a node need not be one of its bases.
    for (const LookupResult& own : isBase ? context_.findAll(access.text, kMethod) : std::vector<LookupResult>()) {
        if (own.owner.ref == context_.self().ref && own.member->node->has(ast::kOverride)) candidates.push_back(own);
    }
    std::vector<ExprId> given = arguments(node);
    std::vector<FoundTemplate> templates;
    for (const LookupResult& each : context_.findAll(access.text, kTemplate, members)) {
        templates.push_back({each.member->node, each.owner.interface, each.isFileLevel(), nullptr});
    }
    if (!templates.empty() && at(object).is(Category::Node)) {
        return fail(codes::kUnsupported, access.location,
                    fmt::format("'{}' is a template, so it cannot be called through a slot", access.text));
    }
    addInstances(templates, access, given, {}, candidates);
    if (!candidates.empty()) return callMethod(access, candidates, std::move(given), object);

    const std::string_view shader =
        (members.area == Search::Area::Other ? *members.shader.interface : context_.interface()).name();
    const std::vector<std::string_view> known = context_.namesIn(kMethod, members);
    std::string message = isBase ? fmt::format("no base of '{}' has a method '{}'", shader, access.text)
                                 : fmt::format("shader '{}' has no method '{}'", shader, access.text);
    context_.suggest(context_.error(codes::kUnknownMember, access.location, std::move(message)), access.text, known);
    return error();
}

ExprId Checker::callOnStruct(const Node& node, const Type& type, ExprId object) {
    const Node& access = ast::CallExpr(node).callee();

    std::vector<ExprId> given = arguments(node);
    const std::vector<LookupResult> candidates = structMethods(type, access, given);
    if (!candidates.empty()) return callMethod(access, candidates, std::move(given), object);
    const TypeScope* scope = scopeOfStruct(type);
    if (scope != nullptr && findInside(*scope, access.text, true)) {
        if (anyError(given)) return error();
        return fail(codes::kWrongArguments, access.location,
                    fmt::format("no instance of template '{}' takes the arguments {}", access.text,
                                frontend::describe(argumentTypes(given))));
    }
    if (const ExprId callable = object != ExprId::None ? fieldNamed(object, access.text) : object;
        callable != ExprId::None) {
        given.insert(given.begin(), callable);
        if (const ExprId result = overloadedOperator(node, "()", given); result != ExprId::None) return result;
    }
    return fail(codes::kUnknownMember, access.location,
                fmt::format("struct '{}' has no method '{}'", type.text(), access.text));
}

ExprId Checker::callMethod(const Node& callee, std::span<const LookupResult> candidates, std::vector<ExprId> given,
                           ExprId object) {
    for (const LookupResult& candidate : candidates) {
        if (candidate.member->kind != kBroken) continue;
        context_.noteBrokenUse();
        return error();
    }
    if (anyError(given)) return error();

    const std::vector<Argument> types = argumentTypes(given);
    const Overload overload = chooseOverload(candidates, types);
    // In a mixin any method that fits hides the intrinsic, as in Stride. In plain HLSL the two compete.
    if (const intrinsics::Intrinsic* intrinsic = intrinsicNamed(callee)) {
        const bool competes =
            overload.best && context_.isPlainHlsl() && overload.best.callable().owningStruct.is(TypeKind::Void);
        const std::optional<CallCost> cost = competes ? intrinsicCost(*intrinsic, given) : std::nullopt;
        if (!overload.best || (cost && *cost < overload.cost))
            return callIntrinsic(*intrinsic, ExprId::None, given, callee);
    }
    if (!overload.best) return reportNoOverload(callee, candidates, types);
    if (overload.rival) {
        Diagnostic& ambiguous = context_.error(
            codes::kAmbiguousCall, callee.location,
            fmt::format("the call of '{}' with {} is ambiguous", callee.text, frontend::describe(types)));
        for (const LookupResult& tied : {overload.best, overload.rival}) {
            context_.noteDeclaration(ambiguous, tied, fmt::format("it could be '{}'", describe(tied.callable())));
        }
        return error();
    }
    if (object == ExprId::None) warnOfRivalChain(callee, overload.best, candidates);

    const Callable& chosen = overload.best.callable();
    if (chosen.takesThis()) {
        if (object == ExprId::None ||
            !(typeOf(object) == chosen.owningStruct || isDerivedFrom(typeOf(object), chosen.owningStruct))) {
            return fail(codes::kWrongArguments, callee.location,
                        fmt::format("'{}' must be called on an object", chosen.name));
        }
        given.insert(given.begin(), object);
    }
    return invoke(overload.best, given, chosen.owningStruct.is(TypeKind::Void) ? object : ExprId::None,
                  callee.location);
}

/// Two bases may each start a chain of one signature. A call then goes to the first, whatever the second overrides.
void Checker::warnOfRivalChain(const Node& callee, const LookupResult& chosen,
                               std::span<const LookupResult> candidates) {
    if (chosen.isFileLevel() || chosen.owner.ref == context_.self().ref) return;
    for (const LookupResult& other : candidates) {
        if (other.isFileLevel() || other.member == chosen.member ||
            other.callable().signature != chosen.callable().signature)
            continue;
        if (other.declarations().methods[other.member->index].chainOwner != ir::kOwnClass) continue;
        context_.warning(
            codes::kAmbiguousName, callee.location,
            fmt::format("'{}' declares '{}' without overriding that of '{}', so this call never reaches it",
                        other.owner.interface->name(), callee.text, chosen.owner.interface->name()));
        return;
    }
}

ExprId Checker::reportNoOverload(const Node& callee, std::span<const LookupResult> candidates,
                                 std::span<const Argument> types) {
    constexpr size_t kMaxNotes = 8;
    Diagnostic& unfit = context_.error(
        codes::kWrongArguments, callee.location,
        fmt::format("no overload of '{}' takes the arguments {}", callee.text, frontend::describe(types)));
    std::unordered_set<Hash> listed;
    for (const LookupResult& candidate : candidates) {
        if (listed.size() == kMaxNotes || !listed.insert(candidate.callable().signature).second) continue;
        context_.noteDeclaration(unfit, candidate, fmt::format("there is '{}'", describe(candidate.callable())));
    }
    return error();
}

ExprId Checker::invoke(const LookupResult& callee, Ids given, ExprId object, Location location) {
    const Callable& callable = callee.callable();
    const bool isOnNode = object != ExprId::None && at(object).is(Category::Node);
    std::vector<ExprId> operands;
    operands.reserve(callable.parameters.size() + 1);
    if (isOnNode) operands.push_back(object);
    for (size_t i = 0; i < callable.parameters.size(); ++i) {
        const CallParameter& parameter = callable.parameters[i];
        if (i >= given.size() && parameter.defaultSyntax != nullptr) {
            operands.push_back(defaultArgument(callee, parameter, isOnNode ? object : ExprId::None, location));
            continue;
        }
        if (i < given.size() && parameter.isOutputStream() && context_.isPlainHlsl() &&
            at(given[i]).position != vertexStreamOf(callable, parameter)) {
            return fail(codes::kUnsupported, at(given[i]).location,
                        "a function must take a stage's output streams in their order, from the first on");
        }
        operands.push_back(i < given.size() ? pass(given[i], parameter)
                                            : addConstant(parameter.defaultValue.value_or(Constant())));
    }
    if (anyError(operands)) return error();
    if (callee.isFileLevel() && !(callee.definition != nullptr ? *callee.definition : callable).hasBody()) {
        return fail(
            codes::kUndeclaredName, location,
            fmt::format("'{}' has no body{}", callable.name, callee.instance != nullptr ? "" : " above the shader"));
    }
    if (callable_ != nullptr && context_.isPlainHlsl()) plainCalls_.push_back({callable_, callable.name, location});
    return add({.kind = ExprKind::Call,
                .category = categoryOf(callable.result),
                .type = callable.result,
                .isCheap = false,
                .hasObject = isOnNode,
                .reference = &tree_.references.add(calleeReference(callee, object, location)),
                .declaration = {callable.node, callee.owner.interface}},
               operands);
}

ExprId Checker::byReference(ExprId place) {
    return add({.kind = ExprKind::ByReference, .category = at(place).category, .type = typeOf(place), .isCheap = false},
               {place});
}

ExprId Checker::pass(ExprId argument, const CallParameter& parameter) {
    const Expression& given = at(argument);
    const Type& type = parameter.declared.type;
    if (parameter.isOutputStream()) return argument;
    if (parameter.declared.namesStageVariable()) return passStageVariable(argument, parameter);
    if (parameter.declared.direction != Direction::In && isWholeMeshOutput(argument)) {
        return fail(codes::kWrongArguments, given.location,
                    "a mesh stage's output can be passed only to a parameter that is 'vertices', 'primitives' or "
                    "'indices' too");
    }
    if (parameter.hasHandles) return passHandles(argument, parameter);
    if (isError(assigned(argument))) return error();
    if (given.isResource() || given.is(Category::ResourceStruct)) {
        const std::vector<Type> leaves = leavesOf(type);
        const std::vector<Alias> aliases = aliasesOf(argument);
        for (size_t i = 0; i < leaves.size(); ++i) {
            if (isResource(leaves[i]) && !aliases[i].isAssigned) {
                return fail(codes::kNotAValue, given.location,
                            fmt::format("no resource has been assigned to the '{}' in this struct", leaves[i].text()));
            }
        }
        checkCoherence(parameter.node, argument);
        if (given.isResource()) return argument;
    }

    // A method of a struct may be called on one that cannot be written, and then works on a copy.
    const bool isCopyOfThis =
        parameter.node == nullptr && (given.place.readOnlyBecause != nullptr || given.is(Category::Value));
    if (parameter.declared.direction == Direction::In || isCopyOfThis) {
        return given.is(Category::ResourceStruct) ? argument : converted(read(argument), type);
    }
    if (given.is(Category::ResourceStruct) && given.place.readOnlyBecause == nullptr) return byReference(argument);
    return write(argument) ? byReference(argument) : error();
}

Reference Checker::calleeReference(const LookupResult& callee, ExprId object, Location location) {
    const Callable& callable = callee.callable();
    Reference reference{.symbol = {.member = callable.signature,
                                   .type = callable.spirvType,
                                   .name = callable.name,
                                   .location = location},
                        .callee = &callable};
    ir::Symbol& symbol = reference.symbol;
    if (callee.isFileLevel()) {
        symbol.kind = ir::SymbolKind::DirectCall;
        const Callable& defined = callee.definition != nullptr ? *callee.definition : callable;
        symbol.index = context_.requestFunction({&defined, setting_.isStage && !defined.isFileLevel});
        if (callee.instance != nullptr && !firstCalls_.contains(&defined))
            firstCalls_[&defined] = {context_.viewpoint().interface, location};
        return reference;
    }
    symbol.isStage = callee.declarations().methods[callee.member->index].isStage;
    if (object != ExprId::None && at(object).is(Category::Node)) return reference;

    if (object != ExprId::None && at(object).members->area == Search::Area::Bases)
        symbol.kind = ir::SymbolKind::BaseCall;
    const MemberTable& own = context_.interface().members;
    for (const Member& candidate : own.find(ir::hashBytes(callee.member->name))) {
        if (candidate.kind == kMethod && own.callables[candidate.index].signature == callable.signature)
            symbol.index = candidate.index;
    }
    if (setting_.isStage && !symbol.isStage) context_.requireFullImport(*callee.owner.ref);
    return reference;
}

}  // namespace spvmix::frontend::sema
