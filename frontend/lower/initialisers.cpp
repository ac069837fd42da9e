// Making a value of a given type: initialiser lists, constructors, casts, implicit conversions and constants.
#include "frontend/lower/lowerer.h"
#include "ir/types/layout.h"

namespace spvmix::frontend::sema {
namespace {

uint64_t countScalars(std::span<const RValue> items) {
    uint64_t count = 0;
    for (const RValue& item : items) count += item.type.scalarCount();
    return count;
}

}  // namespace

RValue Lowerer::convert(const RValue& value, const Type& type, Location location) {
    if (!value) return {};
    if (conversionCost(value.type, type)) return code_.convert(value, type);
    return fail(codes::kTypeMismatch, location,
                fmt::format("cannot convert '{}' to '{}'", value.type.text(), type.text()));
}

RValue Lowerer::initialValue(const Node& declaration) {
    const ast::Variable variable{declaration};
    if (variable.type().text == "var" || (!variable.sizes().empty() && variable.sizes()[0] == nullptr)) {
        return inferredValue(declaration);
    }
    const std::optional<Type> type = declaredType(declaration);
    return type ? initialise(*variable.initialiser(), *type) : RValue();
}

RValue Lowerer::inferredValue(const Node& declaration) {
    const ast::Variable variable{declaration};
    const Node& initialiser = *variable.initialiser();
    if (variable.type().text == "var") {
        const RValue value = computed(initialiser);
        return value ? RValue(value.type, value.id) : value;
    }
    const std::optional<Type> element = withSizes(declaration, namedType(variable.type()), variable.sizes().subspan(1));
    if (!element) return {};
    if (!initialiser.is(Kind::Braces)) {
        const RValue value = computed(initialiser);
        const uint32_t count = value.type.is(TypeKind::Array) ? value.type.count() : 1;
        return convert(value, Type::array(*element, count), initialiser.location);
    }
    std::vector<RValue> items;
    if (!flatten(initialiser, items)) return {};
    const uint64_t each = std::max<uint64_t>(element->scalarCount(), 1);
    const std::optional<Type> type =
        arrayOf(*element, static_cast<int64_t>((countScalars(items) + each - 1) / each), initialiser.location);
    return type ? fromList(initialiser, *type, items) : RValue();
}

RValue Lowerer::initialise(const Node& initialiser, const Type& type) {
    if (!initialiser.is(Kind::Braces)) return convert(computed(initialiser), type, initialiser.location);
    std::vector<RValue> items;
    return flatten(initialiser, items) ? fromList(initialiser, type, items) : RValue();
}

/// Inner braces mean nothing in HLSL: only the order of the scalars counts.
bool Lowerer::flatten(const Node& braces, std::vector<RValue>& items) {
    bool isValid = true;
    for (const Node* item : braces.children()) {
        if (item->is(Kind::Braces)) {
            isValid = flatten(*item, items) && isValid;
            continue;
        }
        RValue value = computed(*item);
        if (value && !isData(value.type)) {
            value = fail(codes::kInvalidInitialiser, item->location,
                         fmt::format("a list cannot hold a '{}'", value.type.text()));
        }
        isValid = isValid && value;
        items.push_back(std::move(value));
    }
    return isValid;
}

RValue Lowerer::fromList(const Node& list, const Type& type, std::span<const RValue> items) {
    if (!isData(type)) {
        return fail(codes::kInvalidInitialiser, list.location,
                    fmt::format("a '{}' cannot be made from a list", type.text()));
    }
    const uint64_t count = countScalars(items);
    if (count == type.scalarCount()) return code_.assemble(type, items);
    return fail(codes::kInvalidInitialiser, list.location,
                fmt::format("'{}' has {} components, but {} are given", type.text(), type.scalarCount(), count));
}

RValue Lowerer::constructor(const Node& call, const Type& type) {
    std::vector<RValue> items;
    bool isValid = true;
    for (const Node* argument : call.children().subspan(1)) {
        RValue value = computed(*argument);
        if (value && !isData(value.type)) value = convert(value, type, argument->location);
        isValid = isValid && value;
        items.push_back(std::move(value));
    }
    if (!isValid) return {};
    if (!type.isNumeric()) {
        return fail(codes::kInvalidInitialiser, call.location,
                    fmt::format("'{}' has no constructor: use a cast, or a list in braces", type.text()));
    }
    const bool isCast = items.size() == 1 && (type.is(TypeKind::Scalar) || items[0].type.is(TypeKind::Scalar));
    return isCast ? convert(items[0], type, call.location) : fromList(call, type, items);
}

Value Lowerer::cast(const Node& node) {
    const std::optional<Type> type = withSizes(node, namedType(node[0]), node[1].children());
    Value operand = expression(node[2]);
    // A cast that changes nothing, or only shortens a vector, can still be written to.
    if (type && operand && operand.category <= Category::Texel && !operand.variable.empty() && isData(*type)) {
        const Type& from = operand.type();
        if (from == *type) return operand;
        if (from.is(TypeKind::Vector) && type->count() < from.count() &&
            *type == Type::vector(from.scalarKind(), type->count())) {
            constexpr std::array<uint8_t, 3> kLeading{0, 1, 2};
            return withSwizzle(std::move(operand), std::span(kLeading).first(type->count()));
        }
    }
    const RValue value = load(operand);
    return type && value ? convertExplicitly(value, *type, node.location) : RValue();
}

/// Bytes with nothing between the scalars but what aligns a `double`, as in a byte-address buffer.
RValue Lowerer::sizeOf(const Node& call) {
    if (call.childCount != 2) return fail(codes::kWrongArguments, call.location, "'sizeof' takes one type or value");
    std::optional<Type> type;
    if (call[1].is(Kind::Name) && namesType(call[1].text)) {
        type = namedType(call[1]);
    } else {
        // The operand is only checked.
        const uint32_t readsBefore = variableReads_;
        const Construct construct(*this, call.location, true);
        code_.mark(Op::If, {code_.zero(boolType()).id});
        if (const RValue value = computed(call[1])) type = value.type;
        code_.mark(Op::EndIf);
        variableReads_ = readsBefore;
    }
    if (!type) return {};
    if (!isData(*type))
        return fail(codes::kWrongArguments, call.location, fmt::format("a '{}' has no size", type->text()));
    const ir::Layout layout = ir::layOut(*type, ir::rulesOf(BufferLayout::Scalar));
    return code_.number(uintType(), ir::roundUp(layout.extent, std::max(layout.alignment, 1U)));
}

RValue Lowerer::convertExplicitly(const RValue& value, const Type& type, Location location) {
    if (type.is(TypeKind::Void)) return {type, {}};
    if (conversionCost(value.type, type)) return code_.convert(value, type);
    if (value.type.is(TypeKind::Scalar)) {
        const bool isZero = value.id.isConstant() && code_.constantOf(value.id).lanes.empty();
        if (isZero && (isData(type) || type.dependsOnStage())) return code_.zero(type);
        if (isData(type)) return fill(type, value);
    }
    const bool flattens = isData(value.type) && isData(type) && !(value.type.isNumeric() && type.isNumeric());
    if (flattens && value.type.scalarCount() >= type.scalarCount()) return code_.assemble(type, {&value, 1});
    return fail(codes::kTypeMismatch, location,
                fmt::format("cannot cast '{}' to '{}'", value.type.text(), type.text()));
}

RValue Lowerer::fill(const Type& type, const RValue& scalar) {
    if (type.isNumeric()) return code_.convert(scalar, type);
    if (type.is(TypeKind::Array)) return code_.construct(type, std::vector(type.count(), fill(type.element(), scalar)));
    std::vector<RValue> fields;
    for (const ir::Field& field : type.fields()) fields.push_back(fill(field.type, scalar));
    return code_.construct(type, fields);
}

std::optional<Constant> Lowerer::requireConstant(const RValue& value, uint32_t readsBefore, const Node& expression,
                                                 std::string_view what) {
    if (!value) return std::nullopt;
    if (value.id.isConstant() && readsBefore == variableReads_) return code_.constantOf(value.id);
    const std::string name = ast::dottedName(expression);
    fail(codes::kNotConstant, expression.location,
         fmt::format("{} must be a constant{}", what, name.empty() ? "" : fmt::format(", and '{}' is not", name)));
    return std::nullopt;
}

std::optional<Constant> Lowerer::constant(const Node& expression, std::string_view what) {
    const uint32_t readsBefore = variableReads_;
    return requireConstant(computed(expression), readsBefore, expression, what);
}

std::optional<Constant> Lowerer::constant(const Node& expression, const Type& type, std::string_view what) {
    const uint32_t readsBefore = variableReads_;
    return requireConstant(initialise(expression, type), readsBefore, expression, what);
}

std::optional<int64_t> Lowerer::integerConstant(const Node& expression, std::string_view what) {
    const std::optional<Constant> value = constant(expression, what);
    if (!value) return std::nullopt;
    if (value->type.is(TypeKind::Scalar) && !isFloating(value->type.scalarKind())) {
        return static_cast<int64_t>(value->numbers()[0]);
    }
    fail(codes::kTypeMismatch, expression.location,
         fmt::format("{} must be an integer, not a '{}'", what, value->type.text()));
    return std::nullopt;
}

}  // namespace spvmix::frontend::sema
