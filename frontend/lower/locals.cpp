// Parameters and local declarations. One that is never written gets no memory: it names its first value.
#include "frontend/lower/lowerer.h"

namespace spvmix::frontend::sema {
namespace {

Value placeAt(Operand pointer, Storage storage, const Type& type) {
    Value place(RValue(type, pointer));
    place.category = Category::Place;
    place.storage = storage;
    place.stored = type;
    return place;
}

}  // namespace

Storage passingStorage(const ir::Parameter& parameter) {
    if (innermost(parameter.type).is(TypeKind::Resource)) return Storage::UniformConstant;
    return parameter.direction == Direction::In ? Storage::None : Storage::Function;
}

Value Lowerer::newLocal(const Type& type) {
    return placeAt(code_.local(type), Storage::Function, type);
}

void Lowerer::bindParameters(const Callable& callable) {
    code_.setLocation(callable.node->location);
    std::vector<Value> values;
    uint32_t buffers = 0;
    for (const CallParameter& parameter : spread(callable.parameters)) {
        const Type& type = parameter.declared.type;
        const Storage storage = passingStorage(parameter.declared);
        if (parameter.isOutputStream()) {
            values.emplace_back().category = Category::OutputStream;
            values.back().primitive = parameter.declared.primitive;
        } else if (isStorageBuffer(innermost(type))) {
            const Operand symbol = code_.symbol({.kind = ir::SymbolKind::BufferParameter,
                                                 .index = buffers++,
                                                 .type = type,
                                                 .name = std::string(parameter.node ? parameter.node->text : "this"),
                                                 .location = parameter.declared.location});
            values.push_back(placeAt(symbol, Storage::StorageBuffer, type));
        } else if (storage == Storage::None) {
            values.emplace_back(RValue(type, code_.parameter(type)));
        } else {
            values.push_back(placeAt(code_.parameter(type, storage), storage, type));
        }
    }
    auto next = values.begin();
    for (const CallParameter& parameter : callable.parameters) {
        const Node* node = parameter.node;
        const Type& type = parameter.declared.type;
        Value value = *next++;
        if (holdsResources(type)) {
            const auto first = next - 1;
            next = first + std::ssize(leavesOf(type));
            value = resourceStruct(node, type, {first, next});
            if (parameter.declared.direction != Direction::In) value.readOnlyBecause = "passed by reference";
        }
        if (node == nullptr) {
            locals_.add("this", {.value = value, .node = callable.node});
        } else if (!node->text.empty()) {
            value.isCoherent = node->has(ast::kGloballyCoherent);
            addLocal(*node, {.value = value.is(Category::Computed) ? bind(*node, value.term) : value});
        }
    }
}

void Lowerer::addLocal(const Node& node, Local local) {
    if (const Local* earlier = locals_.findInInnermostBlock(node.text); earlier && !earlier->node->is(Kind::Error)) {
        scope_.error(codes::kRedefinition, node.location, fmt::format("'{}' is already declared", node.text))
            .notes.push_back({"the first declaration is here", scope_.locate(earlier->node->location)});
    }
    if (node.has(ast::kPrecise)) {
        code_.hint(local.value.term.id, ir::tac::kPrecise);
        for (const Value& leaf : local.value.leaves) code_.hint(leaf.term.id, ir::tac::kPrecise);
    }
    local.node = &node;
    local.construct = construct_;
    locals_.add(node.text, std::move(local));
}

void Lowerer::declareLocal(const Node& node) {
    if (node.is(Kind::Error)) return addLocal(node, {});
    if (node.is(Kind::Variable)) {
        const uint32_t readsBefore = variableReads_;
        Value value = localVariable(node);
        const bool isConstant = node.has(ast::kConst) && readsBefore == variableReads_;
        return addLocal(node, {.value = std::move(value), .isConstant = isConstant});
    }
    const bool isStruct = node.is(Kind::Struct);
    if (const Node* method = isStruct ? ast::find(ast::Aggregate{node}.members(), Kind::Function) : nullptr) {
        fail(codes::kUnsupported, method->location, "a struct that is declared in a function cannot have methods");
    }
    const std::optional<Type> type = isStruct ? structType(node) : declaredType(node);
    addLocal(
        node,
        {.value = type ? RValue(*type, {}) : RValue(), .isType = true, .isRowMajor = !isStruct && isRowMajor(node)});
}

Value Lowerer::localVariable(const Node& node) {
    const ast::Variable variable{node};
    if (node.has(ast::kStream | ast::kPatchStream | ast::kCompose | ast::kGroupShared | ast::kStage)) {
        return fail(codes::kInvalidDeclaration, node.location,
                    fmt::format("with these modifiers '{}' must be a member of the shader", node.text));
    }
    if (node.has(ast::kStatic) && !node.has(ast::kConst)) return staticLocal(node);
    if (node.has(ast::kStatic) && variable.initialiser() != nullptr) {
        const RValue first = probeInitialiser(node);
        if (first && first.id.isConstant()) return bind(node, first);
        if (first) return staticLocal(node);
    }

    const bool isInferred =
        variable.type().text == "var" || (!variable.sizes().empty() && variable.sizes()[0] == nullptr);
    if (variable.initialiser() != nullptr && isInferred) {
        if (variable.initialiser()->is(Kind::Braces) || !variable.sizes().empty())
            return bind(node, initialValue(node));
        Value value = expression(*variable.initialiser());
        if (value.is(Category::ResourceStruct)) return resourceStruct(&node, value.type(), readLeaves(value));
        return value.isResource() ? value : bind(node, load(value));
    }
    const std::optional<Type> type = declaredType(node);
    if (!type) return {};
    if (innermost(*type).is(TypeKind::Resource)) return resourceAlias(node, *type);
    if (holdsResources(*type)) return resourceStructLocal(node, *type);
    if (variable.initialiser() != nullptr && !type->is(TypeKind::Void)) {
        const RValue value = initialise(*variable.initialiser(), *type);
        return value ? bind(node, value) : newLocal(*type);
    }
    if (node.has(ast::kConst) && !node.has(ast::kStatic)) {
        return fail(codes::kInvalidInitialiser, node.location, fmt::format("constant '{}' needs a value", node.text));
    }
    return type->is(TypeKind::Void) || node.has(ast::kConst) ? bind(node, code_.zero(*type)) : newLocal(*type);
}

Value Lowerer::bind(const Node& node, const RValue& value) {
    if (!value) return {};
    if (value.type.is(TypeKind::Void)) {
        return fail(codes::kInvalidDeclaration, node.location,
                    fmt::format("'{}' cannot have the type 'void'", node.text));
    }
    const bool isConst = node.has(ast::kConst);
    const bool needsMemory = memoryNames_.contains(node.text) || value.type.dependsOnStage();
    Value result(RValue(value.type, value.id));
    if (needsMemory && !(isConst && value.id.isConstant())) {
        result = newLocal(value.type);
        storeWhole(result, value);
    }
    result.variable = node.text;
    if (isConst) result.readOnlyBecause = "'const'";
    return result;
}

void Lowerer::requireMemory(std::string_view variable) {
    memoryNames_.insert(variable);
    needsAnotherPass_ = true;
}

RValue Lowerer::probeInitialiser(const Node& node) {
    const ShaderContext::Checkpoint before = scope_.checkpoint();
    const uint32_t readsBefore = variableReads_;
    const Construct construct(*this, node.location);
    code_.mark(Op::If, {code_.zero(boolType()).id});
    RValue value = initialValue(node);
    code_.mark(Op::EndIf);
    if (value && value.id.isConstant() && readsBefore == variableReads_) return value;
    // The initialiser is lowered again, and reports its errors then.
    scope_.rollBack(before);
    value.id = {};
    return value;
}

void Lowerer::checkCoherence(const Node* declaration, const Value& resource) {
    if (declaration == nullptr || !declaration->has(ast::kGloballyCoherent) || resource.isCoherent) return;
    fail(codes::kTypeMismatch, resource.location,
         fmt::format("'{}' is 'globallycoherent', so '{}' must be declared so too", declaration->text,
                     resource.variable));
}

/// It becomes a static of the shader, with a flag that says whether its initialiser has run.
Value Lowerer::staticLocal(const Node& node) {
    const RValue first = ast::Variable{node}.initialiser() != nullptr ? probeInitialiser(node) : RValue();
    const std::optional<Type> type = first ? first.type : variableType(node);
    if (!type) return {};
    if (!isData(*type)) {
        return fail(codes::kInvalidDeclaration, node.location,
                    fmt::format("static '{}' cannot have the type '{}'", node.text, type->text()));
    }
    const auto hiddenStatic = [&](std::string_view role, const Type& staticType) {
        const std::string name =
            fmt::format("{}.{}{}.{}.{}", callable_->name, node.text, role, node.location.line, constructCount_);
        return ownVariable(scope_.hiddenVariable({.name = ir::Name(name),
                                                  .kind = ir::VariableKind::Static,
                                                  .isStage = context_.isStage || context_.isFileLevel,
                                                  .isPrecise = node.has(ast::kPrecise),
                                                  .type = staticType,
                                                  .location = node.location}),
                           node.location);
    };
    Value place = hiddenStatic("", *type);
    if (ast::Variable{node}.initialiser() == nullptr) return place;

    const Value isSet = hiddenStatic(".isSet", boolType());
    const Construct construct(*this, node.location);
    code_.mark(Op::If, {code_.op(spv::OpLogicalNot, boolType(), {load(isSet).id}).id});
    store(isSet, code_.number(boolType(), 1));
    store(place, initialValue(node));
    code_.mark(Op::EndIf);
    place.variable = node.text;
    if (node.has(ast::kConst)) place.readOnlyBecause = "'const'";
    return place;
}

/// Until it is assigned, an alias is a place without storage.
Value Lowerer::resourceAlias(const Node& node, const Type& type) {
    const Node* initialiser = node.is(Kind::Assign) ? &node[1] : ast::Variable{node}.initialiser();
    if (initialiser == nullptr) return placeAt({}, Storage::None, type);
    Value resource = expression(*initialiser);
    if (!resource) return {};
    if (resource.isResource() && conversionCost(resource.type(), type)) {
        checkCoherence(&node, resource);
        resource.term.type = type;
        return resource;
    }
    const RValue value = resource.isResource() ? resource.term : load(resource);
    if (!value) return {};
    return fail(codes::kTypeMismatch, initialiser->location,
                fmt::format("cannot convert '{}' to '{}'", value.type.text(), type.text()));
}

bool Lowerer::rebindAlias(const Node& assignment) {
    Local* local = assignment[0].is(Kind::Name) ? locals_.find(assignment[0].text) : nullptr;
    if (local == nullptr || !local->value.isResource() || assignment.op != ast::Op::None) return false;
    if (local->construct != construct_) {
        fail(codes::kUnsupported, assignment.location,
             fmt::format("which resource '{}' is cannot depend on a branch or loop", assignment[0].text));
    }
    local->value = resourceAlias(assignment, Type(local->value.type()));
    return true;
}

}  // namespace spvmix::frontend::sema
