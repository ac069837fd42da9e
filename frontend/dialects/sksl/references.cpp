// Variables and their fields, elements and swizzles; reading and writing them.
#include <algorithm>

#include "frontend/dialects/sksl/translator.h"
#include "frontend/syntax/parts.h"

namespace spvmix::frontend::sksl {
namespace {

constexpr uint8_t kPickZero = 4;
constexpr uint8_t kPickOne = 5;

/// Parses a swizzle. Returns nothing unless it is one to four letters of one set, with any 0s and 1s among them.
std::optional<std::vector<uint8_t>> readSwizzle(std::string_view text) {
    if (text.size() > 4 || text.find_first_not_of("01") == std::string_view::npos) return std::nullopt;
    for (const std::string_view letters : {"xyzw01", "rgba01", "stpq01", "LTRB01"}) {
        if (text.find_first_not_of(letters) != std::string_view::npos) continue;
        std::vector<uint8_t> picks;
        for (const char letter : text) picks.push_back(static_cast<uint8_t>(letters.find(letter)));
        return picks;
    }
    return std::nullopt;
}

}  // namespace

Reference Translator::referenceTo(const Symbol& meaning) {
    if (meaning.is == Symbol::Is::Broken) return {};
    Reference reference(Value(RValue(meaning.type.type, meaning.pointer), meaning.type.precision));
    reference.readOnlyBecause = meaning.readOnlyBecause;
    if (meaning.is == Symbol::Is::Constant) {
        reference.value.id = code_->constant(meaning.constant);
        return reference;
    }
    reference.stored = meaning.type.type;
    reference.storage = Storage::Function;
    if (meaning.is == Symbol::Is::Local) return reference;

    const ir::Variable& variable = meaning.owner->variables[meaning.index];
    reference.value.id = code_->symbol({.kind = ir::SymbolKind::Variable,
                                        .isStage = variable.isStage,
                                        .owner = meaning.ownerClass,
                                        .index = meaning.index,
                                        .member = variable.name.hash,
                                        .type = variable.type,
                                        .name = variable.name.text});
    reference.storage = variable.kind == ir::VariableKind::Static ? Storage::Private : Storage::UniformConstant;
    if (variable.kind != ir::VariableKind::Uniform) return reference;
    reference.storage = Storage::Uniform;
    reference.stored = variable.layout.type;
    reference.indices.push_back(code_->symbol(
        {.kind = ir::SymbolKind::MemberIndex, .via = reference.value.id.index, .name = variable.name.text}));
    return reference;
}

/// The index is in range, and constant for a struct.
Reference Translator::partOf(Reference whole, const RValue& index) {
    const Type type = whole.type();
    const auto position = static_cast<uint32_t>(index.id.isConstant() ? code_->constantOf(index.id).lane(0) : 0);
    if (type.is(TypeKind::Struct)) whole.value.precision = fieldTypes_.at(type.hash())[position].precision;

    if (!whole.isPlace() && index.id.isConstant()) {
        whole.value = {code_->part(whole.value, position), whole.value.precision};
        return whole;
    }
    if (!whole.isPlace()) {
        const Operand pointer = whole.value.id.isConstant() ? code_->localWith(whole.value) : code_->local(type);
        if (!whole.value.id.isConstant()) code_->perform(spv::OpStore, {pointer, whole.value.id});
        if (whole.readOnlyBecause == nullptr) whole.readOnlyBecause = "not a variable";
        whole.value.id = pointer;
        whole.storage = Storage::Function;
        whole.stored = type;
    }
    whole.indices.push_back(index.id);
    if (!whole.picks.empty()) {
        const Type list = intType(type.count());
        const Operand picks = code_->constant({list, {whole.picks.begin(), whole.picks.end()}});
        whole.indices.back() = code_->op(spv::OpVectorExtractDynamic, intType(), {picks, index.id}).id;
        whole.picks.clear();
    }
    whole.stored = whole.stored.part(position);
    whole.value.type = type.part(position);
    return whole;
}

Reference Translator::member(const Node& node) {
    Reference object = expression(ast::MemberExpr(node).object());
    if (!object) return {};
    code_->setLocation(node.location);
    if (object.type().is(TypeKind::Scalar) || object.type().is(TypeKind::Vector))
        return swizzle(std::move(object), node);

    const std::span<const ir::Field> fields = object.type().fields();
    std::vector<std::string_view> candidates;
    for (uint32_t i = 0; i < fields.size(); ++i) {
        if (fields[i].name == node.text) return partOf(std::move(object), code_->number(intType(), i));
        candidates.push_back(fields[i].name);
    }
    scope_.suggest(scope_.error(codes::kUnknownMember, node.location,
                                fmt::format("'{}' has no field '{}'", object.value.skType().text(), node.text)),
                   node.text, candidates);
    return {};
}

Reference Translator::swizzle(Reference object, const Node& node) {
    const Type type = object.type();
    const std::optional<std::vector<uint8_t>> picks = readSwizzle(node.text);
    const auto isMissing = [&](uint8_t pick) { return pick < kPickZero && pick >= type.count(); };
    if (!picks || std::any_of(picks->begin(), picks->end(), isMissing)) {
        return fail(codes::kInvalidSwizzle, node.location,
                    fmt::format("'{}' is no swizzle of a '{}'", node.text, object.value.skType().text()));
    }
    if (picks->size() == 1) {
        return type.is(TypeKind::Scalar) ? object : partOf(std::move(object), code_->number(intType(), picks->front()));
    }

    const Type result = Type::vector(type.scalarKind(), static_cast<uint32_t>(picks->size()));
    const bool hasNumbers = *std::max_element(picks->begin(), picks->end()) >= kPickZero;
    const bool hasRepeats = std::any_of(
        picks->begin(), picks->end(), [&](uint8_t pick) { return std::count(picks->begin(), picks->end(), pick) > 1; });
    if (object.isPlace() && !hasNumbers && !hasRepeats) {
        std::vector<uint8_t> combined = *picks;
        for (uint8_t& pick : combined) pick = object.picks.empty() ? pick : object.picks[pick];
        object.picks = std::move(combined);
        object.value.type = result;
        return object;
    }
    const Value whole = load(object, node.location);
    std::vector<RValue> parts;
    for (const uint8_t pick : *picks) {
        parts.push_back(pick < kPickZero ? code_->part(whole, pick)
                                         : code_->number(result.element(), pick == kPickOne ? 1 : 0));
    }
    Reference picked(Value(code_->construct(result, parts),
                           whole.precision == Precision::Literal ? Precision::Full : whole.precision));
    if (object.isPlace()) picked.readOnlyBecause = "a swizzle that repeats a component, or has a 0 or 1";
    return picked;
}

Reference Translator::element(const Node& node) {
    const ast::IndexExpr parts(node);
    Reference object = expression(parts.object());
    const Value index = computed(parts.index());
    if (!object || !index) return {};
    code_->setLocation(node.location);
    const Type& type = object.type();
    if (!type.is(TypeKind::Vector) && !type.is(TypeKind::Matrix) && !type.is(TypeKind::Array)) {
        return fail(codes::kInvalidOperands, node.location,
                    fmt::format("a '{}' cannot be indexed", object.value.skType().text()));
    }
    if (!(index.type == uintType()) && !convert(index, {intType()}, parts.index().location)) return {};

    if (index.id.isConstant()) {
        const double position = code_->constantOf(index.id).numbers()[0];
        if (position >= 0 && position < type.count()) return partOf(std::move(object), index);
        return fail(codes::kIndexOutOfRange, parts.index().location,
                    fmt::format("index {} is out of range for '{}'", position, object.value.skType().text()));
    }
    if (type.is(TypeKind::Array) && object.storage != Storage::Uniform) object.choices *= type.count();
    if (object.choices > kMaxIndexedElements) {
        return fail(
            codes::kTooLarge, parts.index().location,
            fmt::format(
                "indices that are not constant can choose among at most {} elements, not {}, except in a uniform",
                kMaxIndexedElements, object.choices));
    }
    // An index out of range could fault a device. As in Skia, a negative one counts as large.
    const RValue last = code_->number(uintType(), type.count() - 1);
    const RValue position = code_->withScalar(index, Scalar::UInt);
    return partOf(std::move(object), code_->extended(GLSLstd450UMin, last.type, {position.id, last.id}));
}

Operand Translator::pointerTo(const Reference& place) {
    if (place.indices.empty()) return place.value.id;
    std::vector<Operand> operands{place.value.id};
    operands.insert(operands.end(), place.indices.begin(), place.indices.end());
    return code_->pointer(spv::OpAccessChain, place.storage, place.stored, operands);
}

Value Translator::load(const Reference& reference, Location location) {
    if (!reference || !reference.isPlace()) return reference.value;
    if (reference.type().is(TypeKind::Resource)) {
        return fail(codes::kNotAValue, location,
                    fmt::format("shader '{0}' is not a value: call '{0}.eval(p)'", reference.variable));
    }
    const RValue stored = code_->op(spv::OpLoad, reference.stored, {pointerTo(reference)});
    return {reference.picks.empty() ? code_->relayOut(stored, reference.type(), true)
                                    : code_->pick(stored, reference.picks),
            reference.value.precision};
}

bool Translator::checkWritable(const Reference& target, Location location) {
    if (!target || (target.isPlace() && target.readOnlyBecause == nullptr)) return target.value.isValid;
    fail(codes::kNotAssignable, location,
         fmt::format("{} cannot be assigned, as it is {}",
                     target.variable.empty() ? "this" : fmt::format("'{}'", target.variable),
                     target.readOnlyBecause != nullptr ? target.readOnlyBecause : "not a variable"));
    return false;
}

void Translator::store(const Reference& target, const RValue& value) {
    const Operand pointer = pointerTo(target);
    if (target.picks.empty()) return code_->perform(spv::OpStore, {pointer, value.id});
    const uint32_t size = target.stored.count();
    std::vector<Operand> operands{code_->op(spv::OpLoad, target.stored, {pointer}).id, value.id};
    for (uint32_t i = 0; i < size; ++i) operands.push_back(Operand::literal(i));
    for (uint32_t i = 0; i < target.picks.size(); ++i) operands[2 + target.picks[i]] = Operand::literal(size + i);
    code_->perform(spv::OpStore, {pointer, code_->op(spv::OpVectorShuffle, target.stored, operands).id});
}

}  // namespace spvmix::frontend::sksl
