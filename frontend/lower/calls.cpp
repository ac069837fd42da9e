// Calls, and how their arguments travel.
#include <algorithm>

#include "frontend/lower/lowerer.h"
#include "ir/types/handles.h"

namespace spvmix::frontend::lowering {
namespace {

/// A whole local of the right type can be handed over itself: the callee has no other way to see it.
bool canPassDirectly(const Value& argument, const Type& type, std::span<const Value> all) {
    const auto isSameVariable = [&](const Value& other) {
        return other.is(Value::Form::Place) && other.term.id == argument.term.id;
    };
    return argument.is(Value::Form::Place) && argument.storage == Storage::Function && argument.indices.empty() &&
           argument.pickCount == 0 && argument.bits == nullptr && argument.type() == type &&
           std::count_if(all.begin(), all.end(), isSameVariable) == 1;
}

}  // namespace

Value Lowerer::call(const Expression& node) {
    std::vector<Value> given = operands(node);
    ir::Symbol symbol = node.reference->symbol;
    if (node.hasObject) symbol.via = given.front().term.id.index;

    std::vector<Value> leaves;
    leaves.reserve(given.size());
    const std::vector<sema::CallParameter>& declared = node.reference->callee->parameters;
    std::vector<std::pair<const Value*, Value>> rebound;
    for (size_t i = 0; i < declared.size(); ++i) {
        const size_t position = i + (node.hasObject ? 1 : 0);
        const Type& type = declared[i].declared.type;
        Value& argument = given[position];
        if (argument.is(Value::Form::Leaves)) {
            // A parameter of a base's type takes the first leaves.
            argument.leaves.resize(leavesOf(type).size());
            argument.term.type = type;
        }
        if (declared[i].hasHandles) {
            leaves.push_back(code_.newLocal(withHandles(type)));
            if (declared[i].declared.direction == ir::Direction::InOut) code_.store(leaves.back(), toHandles(argument));
            if (tree_[tree_.operand(node, position)].is(ExprKind::Rebound))
                rebound.emplace_back(&argument, inHandles(leaves.back(), type));
        } else if (argument.is(Value::Form::Leaves)) {
            for (const Value& leaf : argument.leaves) leaves.push_back(resolved(leaf));
        } else {
            leaves.push_back(std::move(argument));
        }
    }

    const std::vector<sema::CallParameter> parameters = sema::spread(declared);
    std::vector<Operand> passed(1);
    std::vector<Operand> buffers;
    std::vector<std::pair<const Value*, Value>> copiesBack;
    bool passesOtherFormat = false;
    for (size_t i = 0; i < parameters.size(); ++i) {
        const ir::Parameter& parameter = parameters[i].declared;
        const Value& argument = leaves[i];
        if (parameter.isLeftOut()) continue;
        if (isStorageBuffer(innermost(parameter.type))) {
            buffers.push_back(code_.pointerTo(argument));
        } else if (isResource(parameter.type) || parameter.type.is(TypeKind::RayQuery)) {
            passed.push_back(code_.pointerTo(argument));
            passesOtherFormat = passesOtherFormat || ir::differInFormat(argument.stored, parameter.type);
        } else if (parameter.direction == ir::Direction::In || canPassDirectly(argument, parameter.type, leaves)) {
            passed.push_back(argument.term.id);
        } else {
            Value temporary = code_.newLocal(parameter.type);
            if (parameter.direction == ir::Direction::InOut) code_.store(temporary, code_.load(argument));
            passed.push_back(temporary.term.id);
            if (!argument.is(Value::Form::Computed)) copiesBack.emplace_back(&argument, std::move(temporary));
        }
    }

    code_.setLocation(symbol.location);
    // The link can bind only a whole variable. For any other buffer the call must be inlined.
    const bool passesPointers =
        std::any_of(buffers.begin(), buffers.end(), [](Operand buffer) { return buffer.isValue(); });
    std::vector<uint32_t> bufferSymbols;
    for (const Operand buffer : buffers) {
        if (passesPointers) {
            passed.push_back(buffer);
        } else {
            bufferSymbols.push_back(buffer.index);
        }
    }
    passed[0] = code_.symbol(std::move(symbol), bufferSymbols);
    const RValue result = code_.late(Op::Call, withHandles(node.type), passed,
                                     passesPointers ? static_cast<uint32_t>(buffers.size()) : 0);
    if (passesOtherFormat) code_.hint(result.id, ir::tac::kOtherFormat);
    for (const auto& [target, source] : rebound) assignHandles(*target, source);
    for (const auto& copy : copiesBack) code_.store(*copy.first, code_.load(copy.second));
    return isOrHoldsResources(node.type) ? copyToHandles(result, node.type) : result;
}

RValue Lowerer::intrinsic(const Expression& node) {
    const std::vector<Value> given = operands(node);
    const Value noObject;
    intrinsics::Invocation invocation{code_, *node.intrinsic, node.hasObject ? given[0] : noObject,
                                      std::span(given).subspan(node.hasObject ? 1 : 0), node.type};
    code_.setLocation(node.location);
    code_.setSpelling(node.intrinsic->name);
    const uint32_t firstNew = code_.position();
    RValue result = node.intrinsic->emit(invocation);
    if (node.intrinsic->effect == intrinsics::Effect::None && node.type.isNumeric() &&
        isFloating(node.type.scalarKind()))
        markRelaxed(node.type, result, firstNew);
    code_.setSpelling({});
    return result;
}

}  // namespace spvmix::frontend::lowering
