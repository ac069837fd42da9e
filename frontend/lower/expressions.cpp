// The walk over expressions, with operators and assignments.
#include "frontend/lower/lowerer.h"

namespace spvmix::frontend::lowering {
namespace {

bool isPendingConversion(const Expression& node) {
    return node.is(ExprKind::Convert) && node.syntax == nullptr && node.constant == nullptr && !node.isResource();
}

Value streams(const Expression& node) {
    Value value(RValue(node.type, {}));
    value.form = Value::Form::Streams;
    return value;
}

}  // namespace

Value Lowerer::expression(ExprId id) {
    const Expression& node = tree_[id];
    if (node.isConstantThroughout) return constant(node);
    // The operands of a constant are lowered all the same, so that a program's interface never depends on folding.
    Value value = dispatch(node);
    if (node.constant != nullptr) value = constant(node);
    if (node.isResource() && !node.is(ExprKind::Rebound)) return resolved(std::move(value));
    return value;
}

RValue Lowerer::constant(const Expression& expression) {
    if (expression.type.isNumeric()) return sema::withDigits(code_.term(*expression.constant), expression);
    const auto [entry, isNew] = largeConstants_.try_emplace(expression.constant);
    if (isNew) entry->second = code_.term(*expression.constant);
    return entry->second;
}

Value Lowerer::dispatch(const Expression& node) {
    switch (node.kind) {
        case ExprKind::Local: return valueOf(node.local);
        case ExprKind::Variable: return variable(node);
        case ExprKind::Streams: return streams(node);
        case ExprKind::Slot: return RValue({}, symbolOf(node));
        case ExprKind::SlotElement: return slotElement(node);
        case ExprKind::StreamsField: return streamsField(node);
        case ExprKind::Field: return code_.indexAt(operand(node, 0), node.position);
        case ExprKind::Bits: return code_.withBits(operand(node, 0), *node.bits);
        case ExprKind::Element: return element(node);
        case ExprKind::Swizzle:
            return code_.withSwizzle(operand(node, 0), std::span(node.swizzle).first(node.type.count()));
        case ExprKind::Retype:
        case ExprKind::Length:
        case ExprKind::ByReference: return operand(node, 0);
        case ExprKind::Rebound: return dispatch(tree_[tree_.operand(node, 0)]);
        case ExprKind::Plane:
        case ExprKind::Texel: return texel(node);
        case ExprKind::BufferElement: return bufferElement(node);
        case ExprKind::Convert: return conversion(node);
        case ExprKind::Fill:
        case ExprKind::Construct:
        case ExprKind::Unary:
        case ExprKind::Binary:
        case ExprKind::Select: return operation(node);
        case ExprKind::Branch: return branch(node);
        case ExprKind::PickResource: return pickResource(node);
        case ExprKind::Comma: return comma(node);
        case ExprKind::Discarded: evaluate(tree_.operand(node, 0)); break;
        case ExprKind::Assign: return assignment(node);
        case ExprKind::Increment: return increment(node);
        case ExprKind::Rebind: rebind(node); break;
        case ExprKind::LeafList: return leafList(node);
        case ExprKind::Call: return call(node);
        case ExprKind::Intrinsic: return intrinsic(node);
        case ExprKind::Qualifier:
        case ExprKind::Constant:
        case ExprKind::Error: break;
    }
    return {};
}

void Lowerer::evaluate(ExprId id) {
    const Value value = expression(id);
    if (!tree_[id].isResource() && !value.is(Value::Form::Leaves)) code_.load(value);
}

Value Lowerer::begin(ExprId id) {
    if (isPendingConversion(tree_[id])) id = tree_.operand(tree_[id], 0);
    const Expression& node = tree_[id];
    Value value = expression(id);
    if (node.is(ExprKind::ByReference) || node.is(ExprKind::Rebound) || node.isResource()) return value;
    if (!value.is(Value::Form::Leaves)) return code_.load(value);
    value.leaves = readLeaves(value);
    return value;
}

void Lowerer::finish(ExprId id, Value& value) {
    if (isPendingConversion(tree_[id])) value.term = code_.convert(value.term, tree_[id].type);
}

std::vector<Value> Lowerer::operands(const Expression& expression) {
    const std::span<const ExprId> ids = tree_.operandsOf(expression);
    std::vector<Value> values;
    values.reserve(ids.size());
    for (const ExprId id : ids) values.push_back(begin(id));
    for (size_t i = 0; i < ids.size(); ++i) finish(ids[i], values[i]);
    return values;
}

Value Lowerer::conversion(const Expression& node) {
    Value value = operand(node, 0);
    if (!node.isResource()) return code_.convert(code_.load(value), node.type);
    value.term.type = node.type;
    return value;
}

RValue Lowerer::operation(const Expression& node) {
    std::vector<RValue> terms;
    terms.reserve(node.operands.count);
    for (Value& value : operands(node)) terms.push_back(std::move(value.term));
    const uint32_t firstNew = code_.position();
    RValue result = sema::applyOperation(code_, node, terms);
    if (node.is(ExprKind::Unary) || node.is(ExprKind::Binary)) markRelaxed(node.type, result, firstNew);
    return result;
}

void Lowerer::markRelaxed(const Type& type, const RValue& result, uint32_t firstNew) {
    // An operation may give one of its operands back, and that has other users.
    if (type.precision() == ir::Precision::Minimum && result.id.index >= firstNew)
        code_.hint(result.id, ir::tac::kRelaxed);
}

RValue Lowerer::branch(const Expression& node) {
    const RValue condition = computed(tree_.operand(node, 0));
    const bool hasValue = !node.type.is(TypeKind::Void);
    const Value result = hasValue ? code_.newLocal(node.type) : Value();
    code_.mark(Op::If, {condition.id});
    for (const size_t side : {1, 2}) {
        if (side == 2) code_.mark(Op::Else);
        const RValue value = computed(tree_.operand(node, side));
        if (hasValue) code_.store(result, value);
    }
    code_.mark(Op::EndIf);
    return code_.load(result);
}

Value Lowerer::pickResource(const Expression& node) {
    const Operand condition = computed(tree_.operand(node, 0)).id;
    if (condition.isConstant()) return operand(node, code_.constantOf(condition).lane(0) != 0 ? 1 : 2);
    const Value result = code_.newLocal(withHandles(node.type));
    code_.mark(Op::If, {condition});
    code_.store(result, toHandles(operand(node, 1)));
    code_.mark(Op::Else);
    code_.store(result, toHandles(operand(node, 2)));
    code_.mark(Op::EndIf);
    return inHandles(result, node.type);
}

Value Lowerer::comma(const Expression& node) {
    const std::span<const ExprId> items = tree_.operandsOf(node);
    for (const ExprId item : items.first(items.size() - 1)) evaluate(item);
    return expression(items.back());
}

// The value is evaluated before the target, as in Direct3D's compilers.
RValue Lowerer::assignment(const Expression& node) {
    const ExprId source = tree_.operand(node, 1);
    Value value = begin(source);
    const Value target = operand(node, 0);
    if (node.op == ast::Op::None) {
        finish(source, value);
        return code_.store(target, value.term);
    }
    const RValue before = code_.convert(code_.load(target), *node.operandType);
    finish(source, value);
    const uint32_t firstNew = code_.position();
    const RValue after = code_.binaryOperator(node.op, before, value.term);
    const Expression& given = tree_[isPendingConversion(tree_[source]) ? tree_.operand(tree_[source], 0) : source];
    if (given.type.precision() == ir::Precision::Minimum && after.type == node.type)
        markRelaxed(node.type, after, firstNew);
    return code_.store(target, after);
}

RValue Lowerer::increment(const Expression& node) {
    const Value target = operand(node, 0);
    const bool adds = node.op == ast::Op::PreIncrement || node.op == ast::Op::PostIncrement;
    const RValue before = code_.load(target);
    const RValue after = code_.store(
        target, code_.binary(adds ? ast::Op::Add : ast::Op::Subtract, before, code_.number(before.type, 1)));
    return node.op == ast::Op::PostIncrement || node.op == ast::Op::PostDecrement ? before : after;
}

}  // namespace spvmix::frontend::lowering
