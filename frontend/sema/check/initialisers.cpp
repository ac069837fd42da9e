// Making a value of a given type: initialiser lists, constructors, casts, implicit conversions and constants.
#include <algorithm>

#include "frontend/sema/check/checker.h"
#include "ir/types/layout.h"

namespace spvmix::frontend::sema {
namespace {

uint64_t countScalars(const CheckedTree& tree, std::span<const ExprId> items) {
    uint64_t count = 0;
    for (const ExprId item : items) count += listedScalars(tree[item].type);
    return count;
}

}  // namespace

bool isInferred(const Node& declaration) {
    const ast::Variable parts{declaration};
    return parts.initialiser() != nullptr &&
           (parts.type().text == "var" || (!parts.sizes().empty() && parts.sizes()[0] == nullptr));
}

ExprId Checker::converted(ExprId id, const Type& type) {
    const Expression& from = at(id);
    if (from.is(Category::Error)) return id;
    // A change of precision alone makes no code, and a literal keeps its digits until it meets another type.
    if (from.type == type) return id;
    Expression result{.kind = ExprKind::Convert, .type = type, .location = from.location};
    if (from.isResource()) {
        result.category = Category::Place;
        result.place = {.variable = from.place.variable, .resource = from.place.resource};
    }
    const ExprId added = add(std::move(result), {id});
    tree_[added].syntax = nullptr;
    return added;
}

ExprId Checker::convert(ExprId id, const Type& type, Location location) {
    const bool isRefused = context_.interface().hlslVersion() >= 2021 && convertsByFields(typeOf(id), type);
    if (isError(id) || (canConvert(typeOf(id), type) && !isRefused)) return converted(id, type);
    return fail(codes::kTypeMismatch, location,
                fmt::format("cannot convert '{}' to '{}'", typeOf(id).text(), type.text()));
}

ExprId Checker::initialValue(const Node& declaration) {
    context_.enter(declaration);
    if (isInferred(declaration)) return inferredValue(declaration);
    const std::optional<Type> type = declaredType(declaration);
    if (!type) return error();
    if (isOrHoldsResources(*type))
        return resourceSource(*ast::Variable{declaration}.initialiser(), *type, &declaration);
    const ExprId id = initialise(*ast::Variable{declaration}.initialiser(), *type);
    return isError(id) ? id : add({.kind = ExprKind::Retype, .type = *type, .constant = at(id).constant}, {id});
}

std::optional<Constant> Checker::constantInitialValue(const Node& declaration) {
    const ShaderContext::Attempt attempt(context_);
    const Expression& first = at(initialValue(declaration));
    lateConstants_.clear();
    if (first.constant == nullptr || attempt.hasFailed()) return std::nullopt;
    return Constant{first.type, first.constant->lanes};
}

ExprId Checker::inferredValue(const Node& declaration) {
    const ast::Variable parts{declaration};
    const Node& given = *parts.initialiser();
    if (parts.type().text == "var") return value(given);
    const std::optional<Type> element = withSizes(declaration, namedType(parts.type()), parts.sizes().subspan(1));
    if (!element) return error();
    if (!given.is(Kind::Braces)) {
        const ExprId id = value(given);
        return convert(id, Type::array(*element, typeOf(id).is(TypeKind::Array) ? typeOf(id).count() : 1),
                       given.location);
    }
    std::vector<ExprId> items;
    flatten(given, items);
    if (anyError(items)) return error();
    const uint64_t each = std::max<uint64_t>(listedScalars(*element), 1);
    const std::optional<Type> type =
        arrayOf(*element, static_cast<int64_t>((countScalars(tree_, items) + each - 1) / each), given.location);
    return type ? fromList(given, *type, items) : error();
}

ExprId Checker::initialise(const Node& initialiser, const Type& type) {
    if (heapOf(initialiser) != ir::Heap::None) return heapElement(initialiser, type);
    if (!initialiser.is(Kind::Braces)) return convert(value(initialiser), type, initialiser.location);
    std::vector<ExprId> items;
    flatten(initialiser, items);
    return anyError(items) ? error() : fromList(initialiser, type, items);
}

/// Inner braces mean nothing in HLSL: only the order of the scalars counts.
void Checker::flatten(const Node& braces, std::vector<ExprId>& items) {
    for (const Node* item : braces.children()) {
        if (item->is(Kind::Braces)) {
            flatten(*item, items);
            continue;
        }
        const ExprId id = value(*item);
        items.push_back(isError(id) || isData(typeOf(id))
                            ? id
                            : fail(codes::kInvalidInitialiser, item->location,
                                   fmt::format("a list cannot hold a '{}'", typeOf(id).text())));
    }
}

ExprId Checker::fromList(const Node& list, const Type& type, Ids items) {
    if (!isData(type)) {
        return fail(codes::kInvalidInitialiser, list.location,
                    fmt::format("a '{}' cannot be made from a list", type.text()));
    }
    const uint64_t count = countScalars(tree_, items);
    if (count != listedScalars(type)) {
        return fail(codes::kInvalidInitialiser, list.location,
                    fmt::format("'{}' has {} components, but {} are given", type.text(), listedScalars(type), count));
    }
    return items.empty() ? addConstant({type, {}}) : add({.kind = ExprKind::Construct, .type = type}, items);
}

ExprId Checker::constructor(const Node& node, const Type& type) {
    return construct(node, type, arguments(node));
}

ExprId Checker::construct(const Node& node, const Type& type, std::vector<ExprId> items) {
    for (ExprId& item : items) {
        item = read(item);
        if (!isData(typeOf(item))) item = convert(item, type, at(item).location);
    }
    if (anyError(items)) return error();
    // As in C++, `T(x)` with one argument is a cast.
    if (!type.isNumeric() && items.size() == 1 && context_.interface().hlslVersion() >= 2021)
        return convertExplicitly(items[0], type, node.location);
    if (!type.isNumeric()) {
        return fail(codes::kInvalidInitialiser, node.location,
                    fmt::format("'{}' has no constructor: use a cast, or a list in braces", type.text()));
    }
    const bool isCast = items.size() == 1 && (type.is(TypeKind::Scalar) || typeOf(items[0]).is(TypeKind::Scalar));
    if (!isCast) return fromList(node, type, items);
    if (canConvert(typeOf(items[0]), type)) return add({.kind = ExprKind::Convert, .type = type}, items);
    return convert(items[0], type, node.location);
}

ExprId Checker::cast(const Node& node) {
    const ast::CastExpr parts(node);
    const std::optional<Type> type = withSizes(node, namedType(parts.type()), parts.sizes());
    if (heapOf(parts.operand()) != ir::Heap::None) return type ? heapElement(parts.operand(), *type) : error();
    const ExprId operand = expression(parts.operand());
    if (type && at(operand).isResource()) return convert(operand, *type, node.location);
    // A cast of a variable that changes nothing, or only shortens a vector, can still be written to.
    if (type && at(operand).is(Category::Place) && isData(*type)) {
        const Type& from = typeOf(operand);
        if (from == *type) return add(partOf(operand, ExprKind::Retype, *type), {operand});
        if (from.is(TypeKind::Vector) && type->count() < from.count() &&
            *type == Type::vector(from.scalarKind(), type->count())) {
            constexpr std::array<uint8_t, 3> kLeading{0, 1, 2};
            const ExprId shortened = withSwizzle(operand, std::span(kLeading).first(type->count()));
            tree_[shortened].type = *type;
            return shortened;
        }
    }
    const ExprId id = read(operand);
    return type && !isError(id) ? convertExplicitly(id, *type, node.location) : error();
}

ExprId Checker::convertExplicitly(ExprId id, const Type& type, Location location) {
    const Type& from = typeOf(id);
    if (type.is(TypeKind::Void)) return add({.kind = ExprKind::Discarded}, {id});
    if (canConvert(from, type)) return add({.kind = ExprKind::Convert, .type = type}, {id});
    const bool isZero = at(id).constant != nullptr && at(id).constant->lanes.empty();
    if (isZero && from.is(TypeKind::Scalar) && holdsResources(type))
        return add({.kind = ExprKind::LeafList, .category = Category::ResourceStruct, .type = type});
    if (from.is(TypeKind::Scalar) && (isData(type) || (isZero && type.dependsOnStage()))) {
        return add({.kind = ExprKind::Fill, .type = type}, {id});
    }
    const bool flattens = isData(from) && isData(type) && !(from.isNumeric() && type.isNumeric());
    if (flattens && listedScalars(from) >= listedScalars(type))
        return add({.kind = ExprKind::Construct, .type = type}, {id});
    return fail(codes::kTypeMismatch, location, fmt::format("cannot cast '{}' to '{}'", from.text(), type.text()));
}

/// Counts bytes with nothing between the scalars but what aligns a `double`, as in a byte-address buffer.
ExprId Checker::sizeOf(const Node& node) {
    const ast::Nodes given = ast::CallExpr(node).arguments();
    if (given.size() != 1) return fail(codes::kWrongArguments, node.location, "'sizeof' takes one type or value");
    std::optional<Type> type;
    if (const std::optional<Type> named = asTypeName(*given[0])) {
        if (!named->is(TypeKind::Void) || given[0]->text == "void") type = named;
    } else {
        const Construct unevaluated(*this, node.location, true);
        if (const ExprId id = value(*given[0]); !isError(id)) type = typeOf(id);
    }
    if (!type) return error();
    if (!isData(*type))
        return fail(codes::kWrongArguments, node.location, fmt::format("a '{}' has no size", type->text()));
    const ir::Layout layout = ir::layOut(*type, ir::rulesOf(BufferLayout::Scalar));
    return addNumber(uintType(), ir::roundUp(layout.extent, std::max(layout.alignment, 1U)));
}

std::optional<Constant> Checker::requireConstant(ExprId id, const Node& node, std::string_view what) {
    if (isError(id)) return std::nullopt;
    if (at(id).constant != nullptr) return *at(id).constant;
    const std::string written = ast::dottedName(node);
    context_.error(
        codes::kNotConstant, node.location,
        fmt::format("{} must be a constant{}", what, written.empty() ? "" : fmt::format(", and '{}' is not", written)));
    return std::nullopt;
}

std::optional<Constant> Checker::constant(const Node& node, std::string_view what) {
    return requireConstant(value(node), node, what);
}

std::optional<Constant> Checker::constant(const Node& node, const Type& type, std::string_view what) {
    return requireConstant(initialise(node, type), node, what);
}

std::optional<int64_t> Checker::integerConstant(const Node& node, std::string_view what) {
    const std::optional<Constant> known = constant(node, what);
    if (!known) return std::nullopt;
    if (known->type.is(TypeKind::Scalar) && !isFloating(known->type.scalarKind()))
        return static_cast<int64_t>(ir::convertLane(known->type.scalarKind(), Scalar::Int64, known->lane(0)));
    context_.error(codes::kTypeMismatch, node.location,
                   fmt::format("{} must be an integer, not a '{}'", what, known->type.text()));
    return std::nullopt;
}

}  // namespace spvmix::frontend::sema
