// Variables that are or hold resources. SPIR-V cannot store a resource, so such a local is an alias, unless it is
// assigned in a branch, in a loop or by a call. Then it holds handles, as a static always does.
#include <algorithm>

#include "frontend/sema/check/checker.h"

namespace spvmix::frontend::sema {

const Checker::Alias* Checker::aliasOf(const Expression& expression) const {
    return expression.isResource() && expression.place.local != LocalId::None && isRebindable(expression)
               ? &resourceLocals_.at(expression.place.local).leaves[expression.place.firstLeaf]
               : nullptr;
}

/// Whether the expression is a local or static that is or holds resources, or such a field of one.
bool Checker::isRebindable(const Expression& target) const {
    if (!target.isResource() && !target.is(Category::ResourceStruct)) return false;
    if (target.is(ExprKind::Field)) return isRebindable(at(tree_.operand(target, 0)));
    return target.is(ExprKind::Local) || (target.is(ExprKind::Variable) && target.place.isStatic);
}

/// One for each leaf of the source's type.
std::vector<Checker::Alias> Checker::aliasesOf(ExprId source) const {
    const Expression& expression = at(source);
    if (expression.is(ExprKind::LeafList) && expression.operands.count != 0) {
        std::vector<Alias> aliases;
        for (const ExprId leaf : tree_.operandsOf(expression)) {
            const std::vector<Alias> inner = aliasesOf(leaf);
            aliases.insert(aliases.end(), inner.begin(), inner.end());
        }
        return aliases;
    }
    if (!expression.is(Category::ResourceStruct)) return {{true, expression.place.resource}};
    if (expression.place.local == LocalId::None) return std::vector(leavesOf(expression.type).size(), Alias{true});
    const auto first = resourceLocals_.at(expression.place.local).leaves.begin() + expression.place.firstLeaf;
    return {first, first + std::ssize(leavesOf(expression.type))};
}

void Checker::checkCoherence(const Node* declaration, ExprId resource) {
    const Expression& given = at(resource);
    if (declaration == nullptr || !declaration->has(ast::kGloballyCoherent) || !given.isResource() ||
        given.place.resource.isCoherent)
        return;
    context_.error(codes::kTypeMismatch, given.location,
                   fmt::format("'{}' is 'globallycoherent', so '{}' must be declared so too", declaration->text,
                               given.place.variable));
}

ExprId Checker::resourceSource(const Node& node, const Type& type, const Node* target) {
    if (heapOf(node) != ir::Heap::None) return heapElement(node, type, target);
    if (node.is(Kind::Braces) && holdsResources(type)) return leafList(node, type);
    ExprId source = expression(node);
    if (!at(source).isResource() && !at(source).is(Category::ResourceStruct)) source = read(source);
    return convert(source, type, node.location);
}

void Checker::listItems(const Node& item, std::vector<ExprId>& items) {
    if (item.is(Kind::Braces)) {
        for (const Node* inner : item.children()) listItems(*inner, items);
        return;
    }
    const ExprId id = expression(item);
    items.push_back(at(id).isResource() || at(id).is(Category::ResourceStruct) ? id : read(id));
}

/// The operands of the result are leaves, or structs that stand for a run of them.
ExprId Checker::leafList(const Node& list, const Type& type) {
    std::vector<ExprId> items;
    listItems(list, items);
    if (anyError(items)) return error();
    const auto refuse = [&](std::string_view problem) {
        return fail(codes::kInvalidInitialiser, list.location,
                    fmt::format("the list for '{}' {}", type.text(), problem));
    };

    const std::vector<Type> leaves = leavesOf(type);
    std::vector<ExprId> operands;
    auto next = items.begin();
    for (size_t i = 0; i < leaves.size();) {
        const Type& leaf = leaves[i];
        const auto lacks = [&] { return refuse(fmt::format("lacks a '{}'", leaf.text())); };
        if (next != items.end() && at(*next).is(Category::ResourceStruct)) {
            const std::vector<Type> inner = leavesOf(typeOf(*next));
            if (inner.size() > leaves.size() - i || !std::equal(inner.begin(), inner.end(), &leaf)) return lacks();
            operands.push_back(*next++);
            i += inner.size();
            continue;
        }
        ++i;
        if (!isData(leaf)) {
            if (next == items.end() || !at(*next).isResource() || !canConvert(typeOf(*next), leaf)) return lacks();
            operands.push_back(converted(*next++, leaf));
            continue;
        }
        const auto first = next;
        uint64_t scalars = 0;
        while (scalars < leaf.scalarCount() && next != items.end() && isData(typeOf(*next)))
            scalars += typeOf(*next++).scalarCount();
        if (scalars != leaf.scalarCount()) return lacks();
        operands.push_back(add({.kind = ExprKind::Construct, .type = leaf}, Ids(first, next)));
    }
    if (next != items.end()) return refuse("is too long");
    return add({.kind = ExprKind::LeafList, .category = Category::ResourceStruct, .type = type}, operands);
}

ExprId Checker::rebind(ExprId target, const Node& node) {
    const Expression& alias = at(target);
    const ExprId source = resourceSource(ast::AssignExpr(node).value(), alias.type,
                                         alias.place.local != LocalId::None ? tree_[alias.place.local].node : nullptr);
    const char* reason = alias.place.readOnlyBecause;
    if (alias.place.local != LocalId::None) {
        const std::vector<Alias> given =
            isError(source) ? std::vector(leavesOf(alias.type).size(), Alias{true}) : aliasesOf(source);
        ResourceLocal& local = resourceLocals_.at(alias.place.local);
        std::copy(given.begin(), given.end(), local.leaves.begin() + alias.place.firstLeaf);
        checkCoherence(tree_[alias.place.local].node, source);
        if (local.isByReference) reason = "passed by reference";
        if (!holdsResources(tree_[alias.place.local].type)) reason = nullptr;
        if (local.construct != construct_) tree_[alias.place.local].hasHandles = true;
    }
    if (reason != nullptr) {
        return fail(codes::kNotAssignable, node.location,
                    fmt::format("the resources of '{}' cannot be assigned, as it is {}", alias.place.variable, reason));
    }
    return isError(source) ? source : add({.kind = ExprKind::Rebind, .isCheap = false}, {target, source});
}

ExprId Checker::assigned(ExprId id) {
    const Alias* alias = aliasOf(at(id));
    if (alias == nullptr || alias->isAssigned) return id;
    return fail(codes::kNotAValue, at(id).location,
                fmt::format("no resource has been assigned to '{}'", at(id).syntax->text));
}

ExprId Checker::passHandles(ExprId argument, const CallParameter& parameter) {
    const Expression& given = at(argument);
    ResourceLocal* local =
        isRebindable(given) && given.place.local != LocalId::None ? &resourceLocals_.at(given.place.local) : nullptr;
    if (!isRebindable(given) || given.place.readOnlyBecause != nullptr || (local != nullptr && local->isByReference)) {
        // What cannot be assigned is passed as a copy.
        if (parameter.declared.direction != Direction::Out) return argument;
        return fail(codes::kNotAssignable, given.location, "only a local or a static can be assigned a resource");
    }
    if (local != nullptr) {
        tree_[given.place.local].hasHandles = true;
        for (Alias& alias : std::span(local->leaves).subspan(given.place.firstLeaf, leavesOf(given.type).size()))
            alias.isAssigned = true;
    }
    return add({.kind = ExprKind::Rebound, .category = given.category, .type = given.type, .isCheap = false},
               {argument});
}

bool Checker::namesResource(const Node& name, const Type& type) {
    const ExprId source = resourceSource(name, type);
    if (isError(source)) return false;
    if (name.is(Kind::Name)) return true;
    context_.error(codes::kInvalidInitialiser, name.location, "a default resource must be a name");
    return false;
}

/// Names mean what they do where the function is declared.
ExprId Checker::defaultArgument(const LookupResult& callee, const CallParameter& parameter, ExprId via,
                                Location location) {
    const Node& name = *parameter.defaultSyntax;
    if (const Type& type = parameter.declared.type; !isResource(type)) {
        if (function_ == nullptr)
            return fail(codes::kNotConstant, location,
                        "a default that is not constant cannot be used in another default");
        const Callable& callable = callee.callable();
        const View inside(*this, *callable.owner, callable.isFileLevel, callable.scope, callable.node);
        return initialise(name, type);
    }
    Search search{.qualifier = ast::qualifierOf(name)};
    if (callee.owner.ref != context_.self().ref) search = {Search::Area::Other, callee.owner};
    const LookupResult found = context_.find(name.text, kVariable, search);
    if (found) return pass(memberVariable(found, location, via), parameter);
    return fail(codes::kUndeclaredName, location, fmt::format("the default '{}' cannot be seen from here", name.text));
}

}  // namespace spvmix::frontend::sema
