// Looking into a value: fields, swizzles and indices.
#include <algorithm>

#include "frontend/lower/intrinsics.h"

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

/// Whether it is a matrix that lies in a buffer as an array of its columns.
bool isStoredByColumns(const Value& place) {
    return place.is(Category::Place) && place.type().is(TypeKind::Matrix) && place.stored.is(TypeKind::Array) &&
           !place.isRowMajor;
}

}  // namespace

Value Lowerer::member(const Node& node) {
    return memberOf(expression(node[0]), node);
}

Value Lowerer::memberOf(Value object, const Node& access) {
    switch (object.category) {
        case Category::Error: return {};
        case Category::Streams: return streamsMember(access);
        case Category::Node:
        case Category::Qualifier: return nodeMember(object, access);
        case Category::NodeArray:
        case Category::OutputStream:
        case Category::Plane: return load(object);
        default: break;
    }
    const Type& type = object.type();
    if (type.isNumeric()) return swizzle(std::move(object), access);
    if (type.is(TypeKind::Struct)) return field(std::move(object), access);
    if (type.is(TypeKind::Streams)) return streamsField(object, access);
    if (type.is(TypeKind::Array) && access.text == "Length") return code_.number(uintType(), type.count());
    if (type.is(TypeKind::Resource) && type.traits().kind == ResourceKind::Texture &&
        type.traits().shape != TextureShape::Cube &&
        access.text == (type.traits().isMultisampled ? "sample" : "mips")) {
        Value plane = texelOf(*this, object);
        plane.category = Category::Plane;
        return plane;
    }
    return fail(codes::kUnknownMember, access.location,
                fmt::format("'{}' has no member '{}'", type.text(), access.text));
}

Value Lowerer::field(Value object, const Node& access) {
    const Type type = object.type();
    for (uint32_t i = 0; i < type.count(); ++i) {
        if (type.fields()[i].name != access.text) continue;
        if (object.is(Category::ResourceStruct)) return resourceStructField(std::move(object), i, access.location);
        return indexAt(std::move(object), i);
    }
    std::vector<std::string_view> names;
    for (const ir::Field& candidate : type.fields()) names.push_back(candidate.name);
    scope_.suggest(scope_.error(codes::kUnknownMember, access.location,
                                fmt::format("struct '{}' has no field '{}'", type.text(), access.text)),
                   access.text, names);
    return {};
}

Value Lowerer::swizzle(Value object, const Node& access) {
    const Type& type = object.type();
    const bool isOfMatrix = type.is(TypeKind::Matrix) || (type.is(TypeKind::Scalar) && access.text.starts_with('_'));
    const Positions positions = isOfMatrix ? matrixSwizzle(access.text, type) : vectorSwizzle(access.text, type);
    if (!positions.empty() && positions.size() <= 4) return withSwizzle(std::move(object), positions);
    return fail(codes::kInvalidSwizzle, access.location,
                fmt::format("'{}' is no swizzle of '{}'", access.text, type.text()));
}

Value Lowerer::withSwizzle(Value object, std::span<const uint8_t> positions) {
    if (object.is(Category::Computed)) {
        object.term = code_.pick(object.term, positions);
        return object;
    }
    std::array<uint8_t, 4> picks{};
    for (size_t i = 0; i < positions.size(); ++i)
        picks[i] = object.pickCount == 0 ? positions[i] : object.picks[positions[i]];
    if (object.pickCount == 0) object.whole = object.type();
    object.picks = picks;
    object.pickCount = static_cast<uint8_t>(positions.size());
    object.term.type = Type::vector(object.whole.scalarKind(), object.pickCount);
    return object;
}

const Constant* Lowerer::constantArrayNamed(const Node& name) {
    const bool mayBeField = callable_ != nullptr && !callable_->owningStruct.is(TypeKind::Void);
    if (!name.is(Kind::Name) || name.childCount != 0 || mayBeField || locals_.find(name.text) != nullptr)
        return nullptr;
    const auto found = scope_.findForUse(name, kValues, unqualified());
    const bool isArray = found && found.member->kind == kConstant && found.member->value.type.is(TypeKind::Array);
    return isArray ? &found.member->value : nullptr;
}

Value Lowerer::index(const Node& node) {
    if (const Constant* array = constantArrayNamed(node[0])) {
        // A zero stands in for the array, so that a constant index copies one element and not all.
        Value standIn = code_.zero(array->type);
        standIn.variable = node[0].text;
        standIn.readOnlyBecause = "a constant";
        return indexValue(std::move(standIn), node, array);
    }
    Value object = expression(node[0]);
    if (object.is(Category::NodeArray)) return slotElement(std::move(object), node);
    if (object.is(Category::Plane) || (object.is(Category::Place) && object.type().is(TypeKind::Resource))) {
        return indexResource(*this, std::move(object), computed(node[1]), node.location);
    }
    return indexValue(std::move(object), node);
}

Value Lowerer::indexValue(Value object, const Node& node, const Constant* array) {
    const uint32_t readsBefore = variableReads_;
    RValue position = computed(node[1]);
    if (!object || !position) return {};
    if (object.category > Category::Texel) object = load(object);
    if (!object) return {};
    const Type type = object.type();
    if (!type.isNumeric() && !type.is(TypeKind::Array)) {
        return fail(codes::kInvalidOperands, node.location, fmt::format("a '{}' cannot be indexed", type.text()));
    }
    if (!position.type.is(TypeKind::Scalar)) {
        return fail(codes::kTypeMismatch, node[1].location,
                    fmt::format("an index must be a scalar, not '{}'", position.type.text()));
    }
    if (!isInteger(position.type.scalarKind())) position = code_.withScalar(position, Scalar::Int);
    if (!position.id.isConstant())
        return indexAtRunTime(array != nullptr ? expression(node[0]) : std::move(object), position);

    const double number = code_.constantOf(position.id).numbers()[0];
    const double last = type.count() - 1;
    if ((number < 0 || number > last) && !isDead_ && readsBefore == variableReads_) {
        std::string message = fmt::format("index {} is outside '{}'", number, type.text());
        // A generic shader may guard the access in ways that are not followed here.
        if (scope_.output().generics.empty())
            return fail(codes::kIndexOutOfRange, node[1].location, std::move(message));
        scope_.warning(codes::kIndexOutOfRange, node[1].location, std::move(message));
    }
    const auto element = static_cast<uint32_t>(std::clamp(number, 0.0, last));
    if (array == nullptr) return indexAt(std::move(object), element);
    object.term = code_.term(array->part(element));
    return object;
}

Value Lowerer::indexAt(Value object, uint32_t position) {
    const Type& type = object.type();
    if (object.is(Category::Computed)) {
        object.term = code_.part(object.term, position);
        return object;
    }
    if (type.is(TypeKind::Scalar) || type.is(TypeKind::Vector)) {
        return withSwizzle(std::move(object), std::array{static_cast<uint8_t>(position)});
    }
    if (!isStoredByColumns(object)) return descend(std::move(object), code_.integer(position), position);
    Positions row(type.columns());
    for (uint32_t i = 0; i < row.size(); ++i) row[i] = static_cast<uint8_t>(position * row.size() + i);
    return withSwizzle(std::move(object), row);
}

Value Lowerer::indexAtRunTime(Value object, const RValue& position) {
    const Type type = object.type();
    if (type.is(TypeKind::Scalar)) return object;
    if (object.is(Category::Place) && object.pickCount == 0 && !isStoredByColumns(object)) {
        return descend(std::move(object), position.id);
    }
    if (object.is(Category::Place) && object.pickCount != 0 && object.whole.is(TypeKind::Vector)) {
        // `v.zyx[i]` is `v[int3(2, 1, 0)[i]]`, which can also be written.
        const RValue picks = code_.term(Constant::fromLanes(
            intType(object.pickCount), {object.picks.begin(), object.picks.begin() + object.pickCount}));
        object.pickCount = 0;
        object.term.type = object.whole;
        return descend(std::move(object), code_.op(spv::OpVectorExtractDynamic, intType(), {picks.id, position.id}).id);
    }
    if (!object.is(Category::Computed)) object = load(object);
    if (!type.is(TypeKind::Vector)) return descend(inMemory(object), position.id);
    object.term = code_.op(spv::OpVectorExtractDynamic, type.element(), {object.term.id, position.id});
    return object;
}

Value Lowerer::inMemory(const Value& value) {
    if (value.is(Category::Place)) return value;
    Value place;
    if (value.term.id.isConstant()) {
        place = value;
        place.category = Category::Place;
        place.storage = Storage::Function;
        place.stored = value.type();
        place.term.id = code_.localWith(value.term);
    } else {
        // A copy at the declaration is better than one here, which may be in a loop.
        if (!value.variable.empty()) requireMemory(value.variable);
        place = newLocal(value.type());
        storeWhole(place, value.term);
    }
    place.variable = value.variable;
    place.readOnlyBecause = value.readOnlyBecause;
    place.isCopy = true;
    return place;
}

Value Lowerer::slotElement(Value slots, const Node& node) {
    const std::optional<int64_t> position = integerConstant(node[1], "an index into an array of slots");
    if (!position) return {};
    if (*position < 0 || *position > INT32_MAX) {
        return fail(codes::kIndexOutOfRange, node[1].location,
                    fmt::format("index {} is outside '{}'", *position, slots.variable));
    }
    slots.category = Category::Node;
    slots.term.id = code_.symbol({.kind = ir::SymbolKind::SlotElement,
                                  .via = slots.term.id.index,
                                  .index = static_cast<uint32_t>(*position),
                                  .name = std::string(slots.variable),
                                  .location = node.location});
    return slots;
}

}  // namespace spvmix::frontend::sema
