// Resources that are kept in memory, as ir/types/handles.h describes.
#include "ir/types/handles.h"

#include <utility>
#include <vector>

#include "frontend/lower/lowerer.h"

namespace spvmix::frontend::lowering {
namespace {

/// The handle's own place.
Value asData(Value resource) {
    resource.term.type = resource.stored;
    return resource;
}

}  // namespace

RValue Lowerer::toHandles(const Value& value) {
    if (value.is(Value::Form::Leaves)) {
        std::vector<RValue> parts;
        parts.reserve(value.leaves.size());
        for (const Value& leaf : value.leaves) parts.push_back(toHandles(leaf));
        return code_.construct(withHandles(value.type()), parts);
    }
    if (!isResource(value.type())) return code_.load(value);
    if (ir::isHandle(value.stored)) return code_.load(asData(value));
    if (value.storage == Storage::None) return code_.zero(ir::handleType());
    return code_.late(Op::HandleOf, ir::handleType(), {code_.pointerTo(value)});
}

Value Lowerer::inHandles(Value memory, const Type& type) {
    if (!holdsResources(type)) {
        memory.term.type = type;
        return memory;
    }
    Value whole(RValue(type, {}));
    whole.form = Value::Form::Leaves;
    for (const Type& leaf : leavesOf(type))
        whole.leaves.push_back(inHandles(code_.indexAt(memory, static_cast<uint32_t>(whole.leaves.size())), leaf));
    return whole;
}

Value Lowerer::copyToHandles(const RValue& data, const Type& type) {
    const Value memory = code_.newLocal(data.type);
    code_.store(memory, data);
    return inHandles(memory, type);
}

Value Lowerer::resolved(Value value) {
    if (!ir::isHandle(value.stored)) return value;
    const Storage storage = ir::storageOfResource(value.type());
    return Value::placeAt(code_.resourceOf(toHandles(value).id, storage, value.type()), storage, value.type());
}

void Lowerer::assignHandles(const Value& target, const Value& source) {
    const RValue data = toHandles(source);
    if (!target.is(Value::Form::Leaves)) {
        code_.store(asData(target), data);
        return;
    }
    for (uint32_t i = 0; i < target.leaves.size(); ++i) code_.store(asData(target.leaves[i]), code_.part(data, i));
}

}  // namespace spvmix::frontend::lowering
