// Variables and slots, and the parts of values and resources.
#include "frontend/lower/lowerer.h"

namespace spvmix::frontend::lowering {

/// The symbol of a Variable or Slot, in the node that its operand names.
Operand Lowerer::symbolOf(const Expression& node) {
    ir::Symbol symbol = node.reference->symbol;
    if (node.operands.count != 0) symbol.via = operand(node, 0).term.id.index;
    return code_.symbol(std::move(symbol));
}

Value Lowerer::variable(const Expression& node) {
    const sema::Reference& reference = *node.reference;
    const Operand symbol = symbolOf(node);
    // A specialisation constant's symbol is its value.
    if (node.is(Category::Value)) return code_.op(spv::OpCopyObject, node.type, {symbol});
    if (node.place.isStatic && isOrHoldsResources(node.type))
        return inHandles(Value::placeAt(symbol, node.place.storage, reference.symbol.type), node.type);
    Value place = Value::placeAt(symbol, node.place.storage, node.type);
    if (reference.isStream) place.stream = symbol;
    if (!reference.isUniform) return place;
    place.indices.push_back(code_.symbol({.kind = ir::SymbolKind::MemberIndex,
                                          .via = symbol.index,
                                          .type = intType(),
                                          .name = reference.symbol.name,
                                          .location = reference.symbol.location}));
    place.stored = reference.stored;
    place.isRowMajor = node.place.isRowMajor;
    return place;
}

Value Lowerer::slotElement(const Expression& node) {
    const uint32_t slots = operand(node, 0).term.id.index;
    return RValue({}, code_.symbol({.kind = ir::SymbolKind::SlotElement,
                                    .via = slots,
                                    .index = node.position,
                                    .name = std::string(node.place.variable),
                                    .location = node.location}));
}

Value Lowerer::streamsField(const Expression& node) {
    using enum ir::StreamsKind;
    const Value object = operand(node, 0);
    const Value stream = operand(node, 1);
    const ir::StreamsKind kind = object.type().streamsKind();
    Value place = code_.inMemory(object.is(Value::Form::Streams) ? code_.load(object) : object);
    place.indices.push_back(code_.symbol({.kind = ir::SymbolKind::FieldIndex,
                                          .via = stream.term.id.index,
                                          .index = static_cast<uint32_t>(kind),
                                          .type = intType(),
                                          .name = std::string(node.syntax->text),
                                          .location = node.location}));
    place.stored = place.term.type = node.type;
    place.stream = stream.stream;
    place.readAccess =
        kind == Input ? ir::Access::ReadInput : (kind == Output ? ir::Access::ReadOutput : ir::Access::Read);
    return place;
}

Value Lowerer::element(const Expression& node) {
    Value object = operand(node, 0);
    const RValue position = computed(tree_.operand(node, 1));
    if (!position.id.isConstant() || object.type().count() == 0)
        return code_.indexAtRunTime(std::move(object), position);
    const uint32_t known = sema::clampedIndex(code_.constantOf(position.id), object.type());
    return code_.indexAt(std::move(object), known);
}

/// A Plane is a texel that lacks its coordinate, which goes before the level.
Value Lowerer::texel(const Expression& node) {
    const Value image = operand(node, 0);
    const bool hasIndex = node.operands.count == 2;
    const Operand index = hasIndex ? computed(tree_.operand(node, 1)).id : Operand();
    Value result = image.is(Value::Form::Texel) ? image : code_.texelOf(image);
    if (hasIndex) result.indices.insert(result.indices.begin(), index);
    return result;
}

Value Lowerer::bufferElement(const Expression& node) {
    Value buffer = operand(node, 0);
    if (node.operands.count == 1) return code_.bufferContent(std::move(buffer));
    return code_.bufferElement(std::move(buffer), computed(tree_.operand(node, 1)).id);
}

}  // namespace spvmix::frontend::lowering
