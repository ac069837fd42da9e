// Locals that are or hold resources. SPIR-V cannot store a resource, so such a local is an alias, and which resource it
// stands for must not depend on control flow.
#include <algorithm>

#include "frontend/sema/check/checker.h"

namespace spvmix::frontend::sema {

const Checker::Alias* Checker::aliasOf(const Expression& expression) const {
    return expression.isResource() && isRebindable(expression)
               ? &resourceLocals_.at(expression.place.local).leaves[expression.place.firstLeaf]
               : nullptr;
}

/// Whether the expression is a local that is or holds resources, or such a field of one.
bool Checker::isRebindable(const Expression& target) const {
    if (!target.isResource() && !target.is(Category::ResourceStruct)) return false;
    return target.is(ExprKind::Local) ||
           (target.is(ExprKind::Field) && at(tree_.operand(target, 0)).is(Category::ResourceStruct));
}

/// One for each leaf of the source's type.
std::vector<Checker::Alias> Checker::aliasesOf(ExprId source) const {
    const Expression& expression = at(source);
    if (expression.is(ExprKind::LeafList)) {
        std::vector<Alias> aliases;
        for (const ExprId leaf : tree_.operandsOf(expression)) {
            const std::vector<Alias> inner = aliasesOf(leaf);
            aliases.insert(aliases.end(), inner.begin(), inner.end());
        }
        return aliases;
    }
    if (!expression.is(Category::ResourceStruct)) return {{true, expression.place.resource}};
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

ExprId Checker::resourceSource(const Node& node, const Type& type) {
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
    const ExprId source = resourceSource(ast::AssignExpr(node).value(), alias.type);
    const std::vector<Alias> given =
        isError(source) ? std::vector(leavesOf(alias.type).size(), Alias{true}) : aliasesOf(source);
    ResourceLocal& local = resourceLocals_.at(alias.place.local);
    std::copy(given.begin(), given.end(), local.leaves.begin() + alias.place.firstLeaf);

    checkCoherence(tree_[alias.place.local].node, source);
    const bool isInStruct = holdsResources(tree_[alias.place.local].type);
    const char* reason = local.isByReference ? "passed by reference" : alias.place.readOnlyBecause;
    if (isInStruct && reason != nullptr) {
        return fail(codes::kNotAssignable, node.location,
                    fmt::format("the resources of '{}' cannot be assigned, as it is {}", alias.place.variable, reason));
    }
    if (local.construct != construct_) {
        return fail(
            codes::kUnsupported, node.location,
            fmt::format("which {} '{}' {} cannot depend on a branch or loop", isInStruct ? "resources" : "resource",
                        alias.place.variable, isInStruct ? "holds" : "is"));
    }
    return isError(source) ? source : add({.kind = ExprKind::Rebind, .isCheap = false}, {target, source});
}

}  // namespace spvmix::frontend::sema
