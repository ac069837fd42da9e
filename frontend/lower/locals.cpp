// Parameters and local variables. One that is never written gets no memory: it names its first value.
#include <algorithm>
#include "frontend/lower/lowerer.h"
#include "ir/types/handles.h"

namespace spvmix::frontend::lowering {
namespace {

Value fromLeaves(const Type& type, std::vector<Value> leaves) {
    Value whole(RValue(type, {}));
    whole.form = Value::Form::Leaves;
    whole.leaves = std::move(leaves);
    return whole;
}

}  // namespace

Value Lowerer::leafParameter(const sema::CallParameter& parameter, uint32_t& buffers) {
    const Type& type = parameter.declared.type;
    if (parameter.declared.isLeftOut()) return {};
    if (isStorageBuffer(innermost(type))) {
        const Operand symbol = code_.symbol({.kind = ir::SymbolKind::BufferParameter,
                                             .index = buffers++,
                                             .type = type,
                                             .name = std::string(parameter.node ? parameter.node->text : "this"),
                                             .location = parameter.declared.location});
        return Value::placeAt(symbol, Storage::StorageBuffer, type);
    }
    const Storage storage = sema::passingStorage(parameter.declared);
    const Operand passed = code_.parameter(type, storage);
    return storage == Storage::None ? RValue(type, passed) : Value::placeAt(passed, storage, type);
}

// All parameters come first in the code, and only then the copies of those that are written.
void Lowerer::bindParameters(const sema::Callable& callable) {
    uint32_t buffers = 0;
    for (size_t i = 0; i < callable.parameters.size(); ++i) {
        const sema::CallParameter& parameter = callable.parameters[i];
        if (parameter.hasHandles) {
            locals_[i] = inHandles(leafParameter(sema::spread({&parameter, 1})[0], buffers), parameter.declared.type);
            continue;
        }
        if (!holdsResources(parameter.declared.type)) {
            locals_[i] = leafParameter(parameter, buffers);
            continue;
        }
        std::vector<Value> leaves;
        for (const sema::CallParameter& leaf : sema::spread({&parameter, 1})) {
            Value passed = leafParameter(leaf, buffers);
            leaves.push_back(std::move(passed));
        }
        locals_[i] = fromLeaves(parameter.declared.type, std::move(leaves));
    }
    for (uint32_t i = 0; i < callable.parameters.size(); ++i) {
        if (!callable.parameters[i].hasHandles)
            locals_[i] = bind(tree_.locals[checked_.firstLocal + i], std::move(locals_[i]));
        markPrecise(tree_.locals[checked_.firstLocal + i], locals_[i]);
        nameForDebuggers(tree_.locals[checked_.firstLocal + i], locals_[i]);
    }
}

void Lowerer::declare(sema::LocalId id) {
    const sema::Local& local = tree_[id];
    if (local.hasHandles) {
        valueOf(id) = local.initialiser == ExprId::None ? inHandles(code_.newLocal(withHandles(local.type)), local.type)
                                                        : bind(local, expression(local.initialiser));
    } else if (local.initialiser == ExprId::None) {
        std::vector<Value> leaves;
        // Until a resource is assigned, its alias is a place without storage.
        for (const Type& leaf : leavesOf(local.type)) {
            Value empty = isResource(leaf) ? Value::placeAt({}, Storage::None, leaf) : code_.newLocal(leaf);
            leaves.push_back(std::move(empty));
        }
        valueOf(id) = holdsResources(local.type) ? fromLeaves(local.type, std::move(leaves)) : leaves[0];
    } else if (holdsResources(local.type)) {
        valueOf(id) = bind(local, fromLeaves(local.type, readLeaves(expression(local.initialiser))));
    } else {
        valueOf(id) = isResource(local.type) ? expression(local.initialiser) : bind(local, computed(local.initialiser));
    }
    markPrecise(local, valueOf(id));
    nameForDebuggers(local, valueOf(id));
}

// A local without memory gets a copy that only the debugger reads, so its uses are lowered as they are otherwise.
void Lowerer::nameForDebuggers(const sema::Local& local, const Value& value) {
    if (!namesLocals_ || !value.term || local.hasHandles || holdsResources(local.type) || local.type.dependsOnStage())
        return;
    if (!local.type.isNumeric() && !local.type.is(TypeKind::Array) && !local.type.is(TypeKind::Struct)) return;
    if (isResource(innermost(local.type)) || (local.node != nullptr && local.node->text.empty())) return;
    const Value place = value.is(Value::Form::Computed) ? code_.newLocal(value.type()) : value;
    if (value.is(Value::Form::Computed)) code_.store(place, value.term);
    code_.nameLocal(place.term.id, local.node != nullptr ? local.node->text : "this",
                    local.node != nullptr ? local.node->location : checked_.location, scopeEnd_);
}

void Lowerer::markPrecise(const sema::Local& local, const Value& value) {
    if (local.node == nullptr || !local.node->has(ast::kPrecise)) return;
    code_.hint(value.term.id, ir::tac::kPrecise);
    for (const Value& leaf : value.leaves) code_.hint(leaf.term.id, ir::tac::kPrecise);
}

Value Lowerer::bind(const sema::Local& local, Value first) {
    if (local.hasHandles) return copyToHandles(toHandles(first), local.type);
    const auto inMemory = [&](const RValue& value) {
        Value place = code_.newLocal(value.type);
        code_.store(place, value);
        return place;
    };
    for (Value& leaf : first.leaves) {
        if (leaf.is(Value::Form::Computed)) leaf = inMemory(leaf.term);
    }
    if (!first.is(Value::Form::Computed) || !first.term) return first;
    // A constant is indexed in a variable that starts as it. Any other value is better copied here than at the index,
    // which may be in a loop.
    const bool isConstant = first.term.id.isConstant();
    const bool needsMemory =
        local.isWritten || local.type.dependsOnStage() || (!isConstant && (local.isIndexed || local.isSharedByCases));
    return needsMemory ? inMemory(first.term) : RValue(first.term.type, first.term.id);
}

std::vector<Value> Lowerer::readLeaves(const Value& value) {
    std::vector<Value> leaves = value.is(Value::Form::Leaves) ? value.leaves : std::vector{value};
    for (Value& leaf : leaves) {
        leaf = isResource(leaf.type()) ? resolved(std::move(leaf)) : code_.load(leaf);
    }
    return leaves;
}

Value Lowerer::leafList(const Expression& list) {
    if (list.operands.count == 0) return copyToHandles(code_.zero(withHandles(list.type)), list.type);
    std::vector<Value> leaves;
    for (const ExprId item : tree_.operandsOf(list)) {
        const std::vector<Value> inner = readLeaves(expression(item));
        leaves.insert(leaves.end(), inner.begin(), inner.end());
    }
    return fromLeaves(list.type, std::move(leaves));
}

void Lowerer::rebind(const Expression& assignment) {
    const sema::PlaceFacts& target = tree_[tree_.operand(assignment, 0)].place;
    const Value source = operand(assignment, 1);
    const auto isHandle = [](const Value& leaf) { return ir::isHandle(leaf.stored); };
    const Value place = dispatch(tree_[tree_.operand(assignment, 0)]);
    if (isHandle(place) || std::any_of(place.leaves.begin(), place.leaves.end(), isHandle))
        return assignHandles(place, source);
    const std::vector<Value> sources = readLeaves(source);
    Value& local = valueOf(target.local);
    for (size_t i = 0; i < sources.size(); ++i) {
        Value& leaf = local.is(Value::Form::Leaves) ? local.leaves[target.firstLeaf + i] : local;
        if (isResource(leaf.type())) {
            leaf = sources[i];
        } else {
            code_.store(leaf, sources[i].term);
        }
    }
}

}  // namespace spvmix::frontend::lowering
