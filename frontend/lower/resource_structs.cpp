// Structs that hold textures, samplers or buffers. SPIR-V has no such type, so each is kept, and passed, as its leaves:
// a local for each field of data, and an alias for each resource.
#include "frontend/lower/lowerer.h"

namespace spvmix::frontend::sema {
namespace {

void collectLeaves(const Type& type, std::vector<Type>& leaves) {
    if (!holdsResources(type)) return leaves.push_back(type);
    for (const ir::Field& field : type.fields()) collectLeaves(field.type, leaves);
}

size_t firstLeafOf(const Type& type, uint32_t field) {
    std::vector<Type> before;
    for (uint32_t i = 0; i < field; ++i) collectLeaves(type.part(i), before);
    return before.size();
}

Value unassigned(const Type& resource) {
    Value alias(RValue(resource, {}));
    alias.category = Category::Place;
    alias.stored = resource;
    return alias;
}

}  // namespace

std::vector<Type> leavesOf(const Type& type) {
    std::vector<Type> leaves;
    collectLeaves(type, leaves);
    return leaves;
}

std::vector<CallParameter> spread(std::span<const CallParameter> parameters) {
    std::vector<CallParameter> passed;
    for (const CallParameter& parameter : parameters) {
        for (const Type& leaf : leavesOf(parameter.declared.type)) {
            ir::Parameter& declared = passed.emplace_back(parameter).declared;
            declared.type = leaf;
            if (innermost(leaf).is(TypeKind::Resource)) declared.direction = Direction::In;
        }
    }
    return passed;
}

Value Lowerer::resourceStruct(const Node* declaration, const Type& type, std::vector<Value> leaves) {
    Value whole(RValue(type, {}));
    whole.category = Category::ResourceStruct;
    whole.variable = declaration != nullptr ? declaration->text : "this";
    if (declaration != nullptr && declaration->has(ast::kConst)) whole.readOnlyBecause = "'const'";
    for (Value& leaf : leaves) {
        if (leaf.is(Category::Computed)) {
            const RValue first = leaf.term;
            leaf = newLocal(first.type);
            storeWhole(leaf, first);
        }
        if (leaf.isResource()) continue;
        leaf.variable = whole.variable;
        leaf.readOnlyBecause = whole.readOnlyBecause;
    }
    whole.leaves = std::move(leaves);
    return whole;
}

Value Lowerer::resourceStructLocal(const Node& declaration, const Type& type) {
    std::vector<Value> leaves;
    if (const Node* initialiser = ast::Variable{declaration}.initialiser()) {
        leaves = leavesFrom(*initialiser, type);
        if (leaves.empty()) return {};
    } else {
        for (const Type& leaf : leavesOf(type)) leaves.push_back(isData(leaf) ? newLocal(leaf) : unassigned(leaf));
    }
    return resourceStruct(&declaration, type, std::move(leaves));
}

std::vector<Value> Lowerer::readLeaves(const Value& value) {
    std::vector<Value> leaves = value.is(Category::ResourceStruct) ? value.leaves : std::vector{value};
    for (Value& leaf : leaves) {
        if (!leaf.isResource()) leaf = load(leaf);
        leaf.location = value.location;
    }
    return leaves;
}

bool Lowerer::listLeaves(const Node& item, std::vector<Value>& leaves) {
    bool isValid = true;
    if (item.is(Kind::Braces)) {
        for (const Node* inner : item.children()) isValid = listLeaves(*inner, leaves) && isValid;
        return isValid;
    }
    for (Value& leaf : readLeaves(expression(item))) {
        isValid = isValid && leaf;
        leaves.push_back(std::move(leaf));
    }
    return isValid;
}

std::vector<Value> Lowerer::leavesFrom(const Node& initialiser, const Type& type) {
    if (!initialiser.is(Kind::Braces)) {
        const Value source = expression(initialiser);
        if (source.is(Category::ResourceStruct) && source.type() == type) return readLeaves(source);
        if (source) {
            fail(codes::kTypeMismatch, initialiser.location,
                 fmt::format("cannot convert '{}' to '{}'", source.type().text(), type.text()));
        }
        return {};
    }
    std::vector<Value> items;
    if (!listLeaves(initialiser, items)) return {};
    const auto refuse = [&](std::string_view problem) {
        fail(codes::kInvalidInitialiser, initialiser.location,
             fmt::format("the list for '{}' {}", type.text(), problem));
        return std::vector<Value>();
    };

    std::vector<Value> leaves;
    auto next = items.begin();
    for (const Type& leaf : leavesOf(type)) {
        if (!isData(leaf)) {
            if (next == items.end() || !next->isResource() || !conversionCost(next->type(), leaf))
                return refuse(fmt::format("lacks a '{}'", leaf.text()));
            leaves.push_back(*next++);
            leaves.back().term.type = leaf;
            continue;
        }
        std::vector<RValue> parts;
        uint64_t scalars = 0;
        for (; scalars < leaf.scalarCount() && next != items.end() && isData(next->type()); ++next) {
            parts.push_back(next->term);
            scalars += next->type().scalarCount();
        }
        if (scalars != leaf.scalarCount()) return refuse(fmt::format("lacks a '{}'", leaf.text()));
        leaves.emplace_back(code_.assemble(leaf, parts));
    }
    return next == items.end() ? leaves : refuse("is too long");
}

Value Lowerer::resourceStructField(Value object, uint32_t position, Location location) {
    const ir::Field field = object.type().fields()[position];
    const auto first = object.leaves.begin() + static_cast<ptrdiff_t>(firstLeafOf(object.type(), position));
    if (holdsResources(field.type)) {
        object.leaves = std::vector(first, first + std::ssize(leavesOf(field.type)));
        object.term.type = field.type;
        return object;
    }
    if (first->storage != Storage::None) return *first;
    return fail(codes::kNotAValue, location, fmt::format("no resource has been assigned to '{}'", field.name));
}

bool Lowerer::rebindLeaves(const Node& assignment) {
    const Node* root = &assignment[0];
    while (root->is(Kind::Member) || root->is(Kind::Paren)) root = &(*root)[0];
    Local* local = root->is(Kind::Name) ? locals_.find(root->text) : nullptr;
    if (local == nullptr || !local->value.is(Category::ResourceStruct) || assignment.op != ast::Op::None) return false;

    std::vector<std::string_view> path;
    for (const Node* step = &assignment[0]; step != root; step = &(*step)[0]) {
        if (step->is(Kind::Member)) path.push_back(step->text);
    }
    Type type = local->value.type();
    size_t first = 0;
    for (; !path.empty(); path.pop_back()) {
        if (!holdsResources(type)) return false;
        uint32_t position = 0;
        while (position < type.count() && type.fields()[position].name != path.back()) ++position;
        if (position == type.count()) return false;
        first += firstLeafOf(type, position);
        type = type.part(position);
    }
    if (isData(type)) return false;

    if (local->value.readOnlyBecause != nullptr) {
        fail(codes::kNotAssignable, assignment.location,
             fmt::format("the resources of '{}' cannot be assigned, as it is {}", root->text,
                         local->value.readOnlyBecause));
    } else if (local->construct != construct_) {
        fail(codes::kUnsupported, assignment.location,
             fmt::format("which resources '{}' holds cannot depend on a branch or loop", root->text));
    }
    const std::vector<Value> sources =
        holdsResources(type) ? leavesFrom(assignment[1], type) : std::vector{resourceAlias(assignment, type)};
    for (const Value& source : sources) {
        Value& leaf = local->value.leaves[first++];
        if (source.isResource()) leaf = source;
        if (source.is(Category::Computed)) storeWhole(leaf, source.term);
    }
    // Its later uses would only repeat the error.
    if (sources.empty() || !sources[0]) local->value = {};
    return true;
}

}  // namespace spvmix::frontend::sema
