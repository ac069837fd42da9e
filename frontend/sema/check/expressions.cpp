// The walk over expressions, with literals, reads and assignments.
#include <algorithm>
#include <utility>

#include "frontend/sema/check/checker.h"

namespace spvmix::frontend::sema {
namespace {

/// Empty if the expression can be read.
std::string whyNoValue(const Expression& expression) {
    const std::string_view name = expression.place.variable;
    switch (expression.category) {
        case Category::Plane: return "'mips' and 'sample' take two indices";
        case Category::OutputStream: return "an output stream can only be appended to or passed on";
        case Category::Node: return fmt::format("slot '{}' is not a value: use one of its members", name);
        case Category::NodeArray:
            return fmt::format("'{}' is an array of slots: use 'foreach' or a constant index", name);
        case Category::Qualifier: return "a shader is not a value: use one of its members";
        case Category::ResourceStruct:
            return fmt::format("a '{}' holds resources, so it can only be accessed, copied or passed on",
                               expression.type.text());
        default: break;
    }
    if (!expression.isResource() && !expression.type.is(TypeKind::RayQuery)) return {};
    return fmt::format("a '{}' is not a value: it can only be accessed or passed on", expression.type.text());
}

/// Null if the expression can be written.
const char* whyReadOnly(const Expression& expression) {
    if (expression.isResource()) return "a resource";
    const bool isVariable =
        expression.is(Category::Place) || expression.is(Category::Texel) || expression.is(Category::Streams);
    if (!isVariable && !expression.is(Category::Value)) return "not a variable";
    if (expression.place.readOnlyBecause != nullptr) return expression.place.readOnlyBecause;
    if (!isVariable) return expression.constant != nullptr ? "a constant" : "not a variable";
    return expression.place.repeatsComponent ? "a swizzle that repeats a component" : nullptr;
}

/// `streams` takes any of its kin but `Constants` as it is, and sets the streams that it has.
bool canStore(const Expression& target, const Type& type) {
    if (!target.is(Category::Streams)) return canConvert(type, target.type);
    return type.is(TypeKind::Streams) && type.streamsKind() != ir::StreamsKind::Constants;
}

}  // namespace

ExprId Checker::target(const Node& node) {
    const Node* const outer = std::exchange(syntax_, &node);
    const ExprId id = dispatch(node);
    syntax_ = outer;
    return id;
}

ExprId Checker::expression(const Node& node) {
    return assigned(target(node));
}

ExprId Checker::dispatch(const Node& node) {
    switch (node.kind) {
        case Kind::Name: return name(node);
        case Kind::Paren: return target(ast::ParenExpr(node).inner());
        case Kind::Member: return member(node);
        case Kind::Index: return index(node);
        case Kind::Call: return call(node);
        case Kind::Unary: return ast::changesOperand(node.op) ? increment(node) : unary(node);
        case Kind::Binary: return binary(node);
        case Kind::Assign: return assignment(node);
        case Kind::Conditional: return conditional(node);
        case Kind::Comma: return comma(node);
        case Kind::Cast: return cast(node);
        case Kind::Bool:
        case Kind::Integer:
        case Kind::Float: return literal(node);
        case Kind::String: return fail(codes::kNotAValue, node.location, "a string is not a value");
        case Kind::Error:
            // The object of an unfinished `a.` is checked, so that an editor can offer its members.
            for (const Node* object : node.children()) target(*object);
            context_.noteBrokenUse();
            return error();
        default: return fail(codes::kInvalidInitialiser, node.location, "this kind of initialiser does not fit here");
    }
}

ExprId Checker::read(ExprId id) {
    const Expression& expression = at(id);
    if (const std::string reason = whyNoValue(expression); !reason.empty()) {
        return fail(codes::kNotAValue, expression.location, reason);
    }
    if (expression.place.local != LocalId::None && !isDead_) tree_[expression.place.local].isRead = true;
    return id;
}

bool Checker::write(ExprId id) {
    const Expression& expression = at(id);
    if (expression.is(Category::Error)) return false;
    const char* reason = whyReadOnly(expression);
    if (reason == nullptr) {
        if (expression.place.local != LocalId::None) tree_[expression.place.local].isWritten = true;
        return true;
    }
    const std::string_view named = expression.place.variable;
    context_.error(
        codes::kNotAssignable, expression.location,
        fmt::format("{} cannot be assigned, as it is {}", named.empty() ? "this" : fmt::format("'{}'", named), reason));
    return false;
}

ExprId Checker::literal(const Node& node) {
    using ast::Suffix;
    if (node.is(Kind::Bool)) return addNumber(boolType(), static_cast<double>(node.integer));
    ExprId id = ExprId::None;
    if (node.is(Kind::Float)) {
        const Type type = Type::scalar(node.suffix == Suffix::Double ? Scalar::Double : Scalar::Float);
        id = addNumber(withRealPrecision(node.suffix == Suffix::Half ? type.withPrecision(ir::Precision::Half) : type),
                       node.real);
    } else {
        const bool isLong = node.suffix == Suffix::Long || node.suffix == Suffix::UnsignedLong;
        // As in C, HLSL 202x never makes a decimal literal without a suffix unsigned.
        const bool staysSigned =
            context_.interface().hlslVersion() > 2021 && node.suffix == Suffix::None && !node.text.starts_with('0');
        const bool isWide = node.suffix == Suffix::LongLong || node.suffix == Suffix::UnsignedLongLong ||
                            node.integer > (staysSigned ? INT32_MAX : UINT32_MAX) ||
                            (isLong && context_.interface().followsDxc());
        const bool isUnsigned =
            ir::ScannedNumber{.suffix = node.suffix}.isUnsigned() || node.integer > (isWide ? INT64_MAX : INT32_MAX);
        const Scalar scalar = ir::resized(isUnsigned ? Scalar::UInt : Scalar::Int, isWide ? 8 : 4);
        id = addConstant(Constant::fromLanes(Type::scalar(scalar), {node.integer}));
    }
    Expression& added = tree_[id];
    added.exact = node.is(Kind::Float) ? node.real : static_cast<double>(node.integer);
    // From HLSL 202x on, a literal has a type of its own from the start.
    added.isLiteral = added.isUntyped = node.suffix == Suffix::None && context_.interface().hlslVersion() <= 2021;
    return id;
}

/// Whether an operand is there for what it does, or says that its value is not wanted.
bool Checker::hasEffect(ExprId id) const {
    const Expression& expression = tree_[id];
    if (expression.type.is(TypeKind::Void)) return true;
    switch (expression.kind) {
        case ExprKind::Assign:
        case ExprKind::Increment:
        case ExprKind::ByReference:
        case ExprKind::Call: return true;
        case ExprKind::Intrinsic:
            if (expression.intrinsic->effect != intrinsics::Effect::None) return true;
            break;
        default: break;
    }
    const std::span<const ExprId> operands = tree_.operandsOf(expression);
    return !expression.isCheap && std::any_of(operands.begin(), operands.end(), [&](ExprId operand) {
        return !tree_[operand].isCheap && hasEffect(operand);
    });
}

ExprId Checker::comma(const Node& node) {
    const ast::Nodes items = node.children();
    std::vector<ExprId> operands;
    operands.reserve(items.size());
    for (const Node* item : items.first(items.size() - 1)) operands.push_back(dropped(*item));
    const bool isPointless = std::none_of(operands.begin(), operands.end(), [&](ExprId id) { return hasEffect(id); });
    operands.push_back(expression(*items.back()));
    if (anyError(operands)) return error();

    const Expression& last = at(operands.back());
    if (isPointless && !hasEffect(operands.back())) {
        Diagnostic& warning = context_.warning(codes::kUnusedOperand, node.location,
                                               "this is the comma operator, so every value but the last is dropped");
        if (last.type.is(TypeKind::Scalar) && items.size() <= 4) {
            const Scalar scalar = last.isUntyped ? Scalar::Float : last.type.scalarKind();
            warning.notes.push_back(
                {fmt::format("did you mean '{}(...)'?", Type::vector(scalar, uint32_t(items.size())).text()), {}});
        }
    }
    return add({.kind = ExprKind::Comma,
                .category = last.category,
                .type = last.type,
                .outputStream = last.outputStream,
                .members = last.members,
                .place = last.place},
               operands);
}

ExprId Checker::assignment(const Node& node) {
    const ast::AssignExpr parts(node);
    const ExprId to = target(parts.target());
    if (node.op == ast::Op::None && isRebindable(at(to))) return rebind(to, node);
    if (node.op != ast::Op::None && typeOf(to).is(TypeKind::Struct)) {
        const std::array operands{to, expression(parts.value())};
        const ExprId result = overloadedOperator(node, fmt::format("{}=", ast::spelling(node.op)), operands);
        if (result != ExprId::None) return result;
    }
    const bool isWritable = write(to);
    if (parts.value().is(Kind::Braces)) {
        return isWritable ? assign(to, initialise(parts.value(), typeOf(to)), node.location) : error();
    }
    const ExprId from = value(parts.value());
    if (!isWritable || isError(from)) return error();
    if (node.op == ast::Op::None) return assign(to, from, node.location);

    const std::optional<OperatorTypes> types = typesFor(node, to, from);
    if (!types) return error();
    if (!canStore(at(to), types->result)) {
        return fail(codes::kTypeMismatch, node.location,
                    fmt::format("cannot convert '{}' to '{}'", types->result.text(), typeOf(to).text()));
    }
    return add({.kind = ExprKind::Assign,
                .type = at(to).is(Category::Streams) ? types->result : typeOf(to),
                .isCheap = false,
                .op = node.op,
                .operandType = &tree_.types.add(types->left)},
               {to, converted(from, types->right)});
}

ExprId Checker::assign(ExprId to, ExprId from, Location location) {
    if (isRebindable(at(to)) && !isError(from)) return add({.kind = ExprKind::Rebind, .isCheap = false}, {to, from});
    if (!at(to).is(Category::Streams) || !canStore(at(to), typeOf(from))) from = convert(from, typeOf(to), location);
    if (isError(from)) return from;
    return add({.kind = ExprKind::Assign, .type = typeOf(from), .isCheap = false}, {to, from});
}

ExprId Checker::increment(const Node& node) {
    const ExprId operand = expression(ast::UnaryExpr(node).operand());
    if (!write(operand)) return error();
    const Type& type = typeOf(operand);
    if (!type.isNumeric() || type.scalarKind() == Scalar::Bool) {
        return fail(codes::kInvalidOperands, node.location,
                    fmt::format("'{}' cannot be applied to '{}'", ast::spelling(node.op), type.text()));
    }
    return add({.kind = ExprKind::Increment, .type = type, .isCheap = false, .op = node.op}, {operand});
}

}  // namespace spvmix::frontend::sema
