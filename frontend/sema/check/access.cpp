// Looking into a value: fields, swizzles and indices.
#include <algorithm>

#include "frontend/sema/check/checker.h"
#include "ir/types/layout.h"

namespace spvmix::frontend::sema {
namespace {

using Positions = std::vector<uint8_t>;

/// Empty if the text is no swizzle of the type.
Positions vectorSwizzle(std::string_view text, const Type& type) {
    const std::string_view letters = text.find_first_of("xyzw") == 0 ? "xyzw" : "rgba";
    Positions positions;
    for (const char letter : text) {
        const size_t position = letters.find(letter);
        if (position >= type.columns()) return {};
        positions.push_back(static_cast<uint8_t>(position));
    }
    return positions;
}

/// `_m01_m10` counts from 0, and `_12_21` from 1.
Positions matrixSwizzle(std::string_view text, const Type& type) {
    const std::string_view prefix = text.starts_with("_m") ? "_m" : "_";
    const char first = prefix.size() == 2 ? '0' : '1';
    Positions positions;
    for (; !text.empty(); text.remove_prefix(prefix.size() + 2)) {
        if (!text.starts_with(prefix) || text.size() < prefix.size() + 2) return {};
        const auto row = static_cast<uint32_t>(text[prefix.size()] - first);
        const auto column = static_cast<uint32_t>(text[prefix.size() + 1] - first);
        if (row >= type.rows() || column >= type.columns()) return {};
        positions.push_back(static_cast<uint8_t>(row * type.columns() + column));
    }
    return positions;
}

bool hasRepeats(std::span<const uint8_t> positions) {
    uint32_t seen = 0;
    for (const uint8_t position : positions) {
        if ((seen & (1U << position)) != 0) return true;
        seen |= 1U << position;
    }
    return false;
}

/// Whether the expression is a matrix that SPIR-V lacks, and so lies in its buffer as an array of columns.
bool isStoredByColumns(const Expression& matrix) {
    const ir::Storage storage = matrix.place.storage;
    const bool isInBuffer = storage == ir::Storage::Uniform || storage == ir::Storage::PushConstant ||
                            storage == ir::Storage::StorageBuffer || storage == ir::Storage::ShaderRecord;
    return isInBuffer && matrix.type.is(TypeKind::Matrix) && !matrix.type.isNativeMatrix() && !matrix.place.isRowMajor;
}

}  // namespace

Expression Checker::partOf(ExprId object, ExprKind kind, const Type& type) const {
    const Expression& whole = at(object);
    Expression part{.kind = kind, .category = whole.category, .type = type, .place = whole.place};
    if (whole.is(Category::ResourceStruct) && !holdsResources(type)) part.category = Category::Place;
    return part;
}

ExprId Checker::member(const Node& node) {
    if (node.has(ast::kScoped)) {
        if (const std::optional<Type> type = asTypeName(ast::MemberExpr(node).object()))
            return scopedMember(*type, node);
    }
    const ExprId object = expression(ast::MemberExpr(node).object());
    switch (at(object).category) {
        case Category::Error: return error();
        case Category::Streams: return streamsMember(node);
        case Category::Node:
        case Category::Qualifier: return nodeMember(object, node);
        case Category::NodeArray:
        case Category::OutputStream:
        case Category::Plane: return read(object);
        default: break;
    }
    const Type& type = typeOf(object);
    if (type.isNumeric()) return swizzle(object, node);
    if (type.is(TypeKind::Struct)) return field(object, node);
    if (type.is(TypeKind::Streams)) return streamsField(object, node);
    if (type.is(TypeKind::Array) && type.count() != 0 && node.text == "Length") {
        const Constant& length = tree_.constants.add(Constant::splat(uintType(), type.count()));
        return add({.kind = ExprKind::Length, .type = uintType(), .constant = &length}, {object});
    }
    if (type.is(TypeKind::Resource) && type.traits().kind == ResourceKind::Texture &&
        type.traits().shape != TextureShape::Cube && node.text == (type.traits().isMultisampled ? "sample" : "mips")) {
        return add({.kind = ExprKind::Plane, .category = Category::Plane, .type = type}, {object});
    }
    return fail(codes::kUnknownMember, node.location, fmt::format("'{}' has no member '{}'", type.text(), node.text));
}

ExprId Checker::field(ExprId object, const Node& access) {
    const Type& type = typeOf(object);
    if (const ExprId found = fieldNamed(object, access.text); found != ExprId::None) return found;
    if (const TypeScope* scope = scopeOfStruct(type)) {
        const ScopedLookup found = findInside(*scope, access.text, false);
        if (found && !found.is(ScopedName::Is::Type)) return scopedValue(found, access);
    }
    std::vector<std::string_view> candidates;
    candidates.reserve(type.count());
    for (const ir::Field& candidate : type.fields()) candidates.push_back(candidate.name);
    context_.suggest(context_.error(codes::kUnknownMember, access.location,
                                    fmt::format("struct '{}' has no field '{}'", type.text(), access.text)),
                     access.text, candidates);
    return error();
}

ExprId Checker::fieldAt(ExprId object, uint32_t position) {
    const Type& type = typeOf(object);
    const ir::Field& declared = type.fields()[position];
    Expression part = partOf(object, ExprKind::Field, declared.type);
    part.position = position;
    const bool isPacked = part.place.storage == ir::Storage::StorageBuffer && context_.packsVectors();
    part.place.isRowMajor = isPacked
                                ? ir::storesByRows(declared.type, ir::LayoutRules::PackedVectors, declared.rowMajor)
                                : declared.rowMajor;
    part.declaration = fieldDeclaration(type, declared.name);
    if (at(object).is(Category::ResourceStruct) && part.place.local != LocalId::None) {
        part.place.firstLeaf += firstLeafOf(type, position);
        part.place.resource = resourceLocals_.at(part.place.local).leaves[part.place.firstLeaf].facts;
    }
    return add(std::move(part), {object});
}

Declaration Checker::fieldDeclaration(const Type& type, std::string_view name) {
    const TypeScope* scope = scopeOfStruct(type);
    if (scope == nullptr) return {};
    for (const Node* candidate : ast::Aggregate{*scope->node}.members()) {
        if (candidate->text == name) return {candidate, scope->owner};
    }
    return type.bases().empty() ? Declaration() : fieldDeclaration(type.bases()[0], name);
}

ExprId Checker::fieldNamed(ExprId object, std::string_view name) {
    const std::span<const ir::Field> fields = typeOf(object).fields();
    for (uint32_t i = 0; i < fields.size(); ++i) {
        for (const ir::BitField& bits : fields[i].bitFields) {
            if (bits.name != name) continue;
            const ExprId word = fieldAt(object, i);
            Expression part = partOf(word, ExprKind::Bits, bits.type);
            part.bits = &bits;
            // No atomic operation can change these bits alone.
            part.place.storage = ir::Storage::None;
            part.declaration = fieldDeclaration(typeOf(object), name);
            return add(std::move(part), {word});
        }
        if (fields[i].name == name) return fieldAt(object, i);
    }
    return ExprId::None;
}

ExprId Checker::swizzle(ExprId object, const Node& access) {
    const Type& type = typeOf(object);
    const bool isOfMatrix = type.is(TypeKind::Matrix) || (type.is(TypeKind::Scalar) && access.text.starts_with('_'));
    const Positions positions = isOfMatrix ? matrixSwizzle(access.text, type) : vectorSwizzle(access.text, type);
    if (!positions.empty() && positions.size() <= 4) return withSwizzle(object, positions);
    return fail(codes::kInvalidSwizzle, access.location,
                fmt::format("'{}' is no swizzle of '{}'", access.text, type.text()));
}

ExprId Checker::withSwizzle(ExprId object, std::span<const uint8_t> positions) {
    if (at(object).is(ExprKind::Bits))
        object = add({.kind = ExprKind::Convert, .type = typeOf(object)}, {read(object)});
    const Type& from = typeOf(object);
    const Type type = Type::vector(from.scalarKind(), static_cast<uint32_t>(positions.size()));
    Expression part = partOf(object, ExprKind::Swizzle, type.withPrecision(from.precision()));
    std::copy(positions.begin(), positions.end(), part.swizzle.begin());
    part.isUntyped = at(object).isUntyped;
    part.place.isMatrixSwizzle = part.place.isMatrixSwizzle || from.is(TypeKind::Matrix);
    part.place.repeatsComponent = hasRepeats(positions) || (part.place.repeatsComponent && positions.size() > 1);
    return add(std::move(part), {object});
}

ExprId Checker::index(const Node& node) {
    const ExprId object = expression(ast::IndexExpr(node).object());
    if (at(object).is(Category::NodeArray)) return slotElement(object, node);
    if (typeOf(object).is(TypeKind::Resource)) return indexResource(object, node);
    if (isSampledTexture(typeOf(object))) return indexResource(fieldAt(object, 1), node);
    if (typeOf(object).is(TypeKind::Struct)) {
        const std::array operands{object, expression(ast::IndexExpr(node).index())};
        const ExprId result = overloadedOperator(node, "[]", operands);
        if (result != ExprId::None) return result;
    }
    return indexValue(object, node);
}

ExprId Checker::indexValue(ExprId object, const Node& node) {
    const Node& given = ast::IndexExpr(node).index();
    ExprId position = value(given);
    if (isError(object) || isError(position)) return error();
    const Type& type = typeOf(object);
    if (!type.isNumeric() && !type.is(TypeKind::Array)) {
        if (isError(read(object))) return error();
        return fail(codes::kInvalidOperands, node.location, fmt::format("a '{}' cannot be indexed", type.text()));
    }
    if (!typeOf(position).is(TypeKind::Scalar)) {
        return fail(codes::kTypeMismatch, given.location,
                    fmt::format("an index must be a scalar, not '{}'", typeOf(position).text()));
    }
    if (!isInteger(typeOf(position).scalarKind())) position = converted(position, intType());

    Expression part = partOf(object, ExprKind::Element, type.element());
    part.isCheap = false;

    part.place.repeatsComponent = false;
    // A row of a matrix that lies by columns is scattered, so it is read and written as a swizzle is.
    const bool isScattered = isStoredByColumns(at(object));
    if (const Constant* known = at(position).constant) {
        const double number = known->numbers()[0];
        if ((number < 0 || (number >= type.count() && type.count() != 0)) && !isDead_) {
            std::string message = fmt::format("index {} is outside '{}'", number, type.text());
            // A generic shader may guard the access in ways that are not followed here.
            if (context_.output().generics.empty())
                return fail(codes::kIndexOutOfRange, given.location, std::move(message));
            context_.warning(codes::kIndexOutOfRange, given.location, std::move(message));
        }
        part.place.isMatrixSwizzle = part.place.isMatrixSwizzle || isScattered;
    } else if (isScattered || part.is(Category::Texel) || (part.place.isMatrixSwizzle && type.is(TypeKind::Vector))) {
        // No pointer leads to this part, so it is taken from a copy.
        read(object);
        part.category = Category::Value;
        part.place = {};
    } else if (part.place.local != LocalId::None && !type.is(TypeKind::Vector) && !type.is(TypeKind::Scalar)) {
        tree_[part.place.local].isIndexed = true;
    }
    return throughConstantBuffer(add(std::move(part), {object, position}));
}

ExprId Checker::indexResource(ExprId resource, const Node& node) {
    const ExprId given = value(ast::IndexExpr(node).index());
    const Type& type = typeOf(resource);
    if (at(resource).is(ExprKind::Plane) && at(resource).operands.count == 1) {
        const ExprId level = convert(given, intType(), node.location);
        if (isError(level)) return level;
        return add({.kind = ExprKind::Plane, .category = Category::Plane, .type = type},
                   {tree_.operand(at(resource), 0), level});
    }
    const ir::ResourceTraits& traits = type.traits();
    if (type.element().is(TypeKind::Void) || traits.kind == ResourceKind::InputAttachment ||
        traits.shape == TextureShape::Cube || traits.flavour != ir::BufferFlavour::Structured) {
        return fail(codes::kInvalidOperands, node.location, fmt::format("a '{}' cannot be indexed", type.text()));
    }
    const bool isUnsigned = typeOf(given).isNumeric() && typeOf(given).scalarKind() == Scalar::UInt;
    const ExprId coordinate =
        convert(given, coordinateType(traits).withScalar(isUnsigned ? Scalar::UInt : Scalar::Int), node.location);
    if (isError(coordinate)) return coordinate;

    Expression part{.kind = ExprKind::Texel, .category = Category::Texel, .type = type.element(), .isCheap = false};
    if (isStorageBuffer(type)) {
        part.kind = ExprKind::BufferElement;
        part.category = Category::Place;
        part.place = {.variable = at(resource).place.variable, .storage = ir::Storage::StorageBuffer};
    }
    if (!traits.isWritable) {
        part.place.readOnlyBecause =
            isStorageBuffer(type) ? "part of a buffer that is not 'RW'" : "part of a resource that is not 'RW'";
    }
    return add(std::move(part), {resource, coordinate});
}

ExprId Checker::slotElement(ExprId slots, const Node& node) {
    const Node& given = ast::IndexExpr(node).index();
    const std::optional<int64_t> position = integerConstant(given, "an index into an array of slots");
    if (!position) return error();
    if (*position < 0 || *position > INT32_MAX) {
        return fail(codes::kIndexOutOfRange, given.location,
                    fmt::format("index {} is outside '{}'", *position, at(slots).place.variable));
    }
    return add({.kind = ExprKind::SlotElement,
                .category = Category::Node,
                .isCheap = false,
                .position = static_cast<uint32_t>(*position),
                .members = at(slots).members,
                .place = at(slots).place},
               {slots});
}

}  // namespace spvmix::frontend::sema
