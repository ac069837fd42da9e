// Parameters and local declarations.
#include <utility>

#include "frontend/sema/check/checker.h"

namespace spvmix::frontend::sema {
namespace {

constexpr uint32_t kMemberModifiers =
    ast::kStream | ast::kPatchStream | ast::kCompose | ast::kGroupShared | ast::kStage;

}  // namespace

ExprId Checker::newLocal(const Node* node, const Type& type, ExprId initialiser) {
    const auto id = static_cast<LocalId>(tree_.locals.size());
    tree_.locals.add({.node = node, .type = type, .initialiser = initialiser});
    Expression use{
        .kind = ExprKind::Local,
        .category = holdsResources(type) ? Category::ResourceStruct : Category::Place,
        .type = type,
        .local = id,
        .place = {.variable = node != nullptr ? node->text : "this", .local = id, .storage = ir::Storage::Function},
        .declaration = {node, &context_.interface()}};
    if (node != nullptr && node->has(ast::kConst)) {
        use.place.readOnlyBecause = "'const'";
        if (initialiser != ExprId::None) use.constant = at(initialiser).constant;
    }
    if (isResource(type) || holdsResources(type)) {
        resourceLocals_[id] = {construct_, initialiser != ExprId::None ? aliasesOf(initialiser)
                                                                       : std::vector<Alias>(leavesOf(type).size())};
    }
    const Node* const outer = std::exchange(syntax_, nullptr);
    const ExprId added = add(std::move(use));
    syntax_ = outer;
    return added;
}

void Checker::addName(const Node& node, LocalName name) {
    const LocalName* earlier = names_.findInInnermostBlock(node.text);
    if (earlier != nullptr && !earlier->node->is(Kind::Error) && !earlier->mayBeHidden) {
        context_.error(codes::kRedefinition, node.location, fmt::format("'{}' is already declared", node.text))
            .notes.push_back({"the first declaration is here", context_.locate(earlier->node->location)});
    }
    name.node = &node;
    names_.add(node.text, std::move(name));
}

ExprId Checker::useLocal(const LocalName& name) {
    Expression use = at(name.value);
    if (const Alias* alias = aliasOf(use)) use.place.resource = alias->facts;
    return add(std::move(use));
}

void Checker::declareParameters(const Callable& callable) {
    for (const CallParameter& parameter : callable.parameters) {
        const ExprId id = newLocal(parameter.node, parameter.declared.type, ExprId::None);
        Expression& use = tree_[id];
        if (parameter.isOutputStream()) {
            use.category = Category::OutputStream;
            use.outputStream = parameter.declared.primitive;
            use.position = vertexStreamOf(callable, parameter);
        }
        if (const auto resources = resourceLocals_.find(use.local); resources != resourceLocals_.end()) {
            const bool isCoherent = parameter.node != nullptr && parameter.node->has(ast::kGloballyCoherent);
            for (Alias& alias : resources->second.leaves) alias = {true, {.isCoherent = isCoherent}};
            resources->second.isByReference = parameter.declared.direction != Direction::In && !parameter.hasHandles;
        }
        if (parameter.node == nullptr) {
            names_.add("this", {.node = callable.node, .value = id});
        } else if (!parameter.node->text.empty()) {
            addName(*parameter.node,
                    {.value = parameter.declared.namesStageVariable() ? stageParameter(parameter) : id});
        }
    }
}

void Checker::declareLocalType(const Node& node) {
    if (node.is(Kind::Enum)) {
        const TypeScope* values = enumeration(node);
        addName(node, {.isType = true, .type = values != nullptr ? std::optional(values->type) : std::nullopt});
        if (values == nullptr || node.has(ast::kScoped)) return;
        for (const ScopedName& each : values->names)
            addName(*each.node, {.value = scopedValue({&each, values}, *each.node)});
        return;
    }
    const bool isStruct = node.is(Kind::Struct);
    std::optional<Type> type = isStruct ? structType(node) : declaredType(node);
    addName(node, {.isType = true, .type = std::move(type), .isRowMajor = !isStruct && isRowMajor(node)});
}

StmtId Checker::declareLocal(const Node& node) {
    syntax_ = &node;
    if (!node.is(Kind::Variable)) {
        declareLocalType(node);
        return StmtId::None;
    }

    std::optional<Type> type;
    const ExprId first = localInitialiser(node, type);
    if (type && type->is(TypeKind::Void)) {
        context_.error(codes::kInvalidDeclaration, node.location,
                       fmt::format("'{}' cannot have the type 'void'", node.text));
        type.reset();
    }
    // After a wrong initialiser, the uses of a variable are still checked. Those of a constant or resource would only
    // repeat the error.
    const bool isWrong = first != ExprId::None && isError(first);
    if (!type || (isWrong && (node.has(ast::kConst) || !isData(*type)))) {
        addName(node, {.value = error()});
        return add({.kind = StmtKind::Error}, node);
    }
    if (type->is(TypeKind::RayQuery)) return declareRayQuery(node, *type);
    const bool isKnown = node.has(ast::kConst) && (first == ExprId::None || at(first).constant != nullptr);
    if (node.has(ast::kStatic) && !isKnown && !(node.has(ast::kConst) && isResource(*type)))
        return staticLocal(node, *type, first);
    if (first != ExprId::None) checkCoherence(&node, first);
    const ExprId use = newLocal(&node, *type, first);
    addName(node, {.value = use});
    return add({.kind = StmtKind::Declare, .local = at(use).local}, node);
}

/// Sets `type` unless that has an error, and returns the first value if there is one.
ExprId Checker::localInitialiser(const Node& node, std::optional<Type>& type) {
    if (node.has(kMemberModifiers)) {
        return fail(codes::kInvalidDeclaration, node.location,
                    fmt::format("with these modifiers '{}' must be a member of the shader", node.text));
    }
    const ast::Variable parts{node};
    const Node* given = parts.initialiser();
    if (isInferred(node)) {
        ExprId first = given->is(Kind::Braces) || !parts.sizes().empty() ? inferredValue(node) : expression(*given);
        if (!at(first).isResource() && !at(first).is(Category::ResourceStruct)) first = read(first);
        if (!isError(first)) type = typeOf(first);
        return first;
    }
    type = declaredType(node);
    if (!type || type->is(TypeKind::Void)) return ExprId::None;
    const bool hasResources = isResource(*type) || holdsResources(*type);
    if (given != nullptr) return hasResources ? resourceSource(*given, *type, &node) : initialise(*given, *type);
    if (hasResources || !node.has(ast::kConst)) return ExprId::None;
    if (node.has(ast::kStatic)) return addConstant({*type, {}});
    return fail(codes::kInvalidInitialiser, node.location, fmt::format("constant '{}' needs a value", node.text));
}

/// A static local becomes a static of the shader, with a flag that says whether its initialiser has run.
StmtId Checker::staticLocal(const Node& node, const Type& type, ExprId first) {
    if (!isData(type) && !isOrHoldsResources(type)) {
        addName(node, {.value = fail(codes::kInvalidDeclaration, node.location,
                                     fmt::format("static '{}' cannot have the type '{}'", node.text, type.text()))});
        return add({.kind = StmtKind::Error}, node);
    }
    const auto hiddenStatic = [&](std::string_view role, const Type& staticType) {
        const std::string hiddenName =
            fmt::format("{}.{}{}.{}", callable_->name, node.text, role, context_.output().variables.size());
        return ownVariable(context_.addHiddenVariable({.name = ir::Name(hiddenName),
                                                       .kind = ir::VariableKind::Static,
                                                       .isStage = setting_.isStage || setting_.isFileLevel,
                                                       .isPrecise = node.has(ast::kPrecise),
                                                       .type = staticType,
                                                       .location = node.location}),
                           node.location);
    };
    const ExprId place = hiddenStatic("", type);
    tree_[place].place.variable = node.text;
    tree_[place].declaration = {&node, &context_.interface()};
    if (node.has(ast::kConst)) tree_[place].place.readOnlyBecause = "'const'";
    addName(node, {.value = place});
    if (first == ExprId::None) return StmtId::None;

    const ExprId isSet = hiddenStatic(".isSet", boolType());
    const auto store = [&](ExprId to, ExprId from) {
        return add({.kind = StmtKind::Expression, .value = assign(to, from, node.location)}, node);
    };
    const std::array stores{store(isSet, addNumber(boolType(), 1)), store(place, first)};
    const ExprId isUnset = add({.kind = ExprKind::Unary, .type = boolType(), .op = ast::Op::LogicalNot}, {isSet});
    return add({.kind = StmtKind::If, .value = isUnset, .body = add({.kind = StmtKind::Block}, node, stores)}, node);
}

}  // namespace spvmix::frontend::sema
