#include "frontend/sema/tree/operations.h"

#include <algorithm>

namespace spvmix::frontend::sema {

using emit::RValue;

bool isOperation(ExprKind kind) {
    switch (kind) {
        case ExprKind::Convert:
        case ExprKind::Fill:
        case ExprKind::Construct:
        case ExprKind::Unary:
        case ExprKind::Binary:
        case ExprKind::Select: return true;
        default: return false;
    }
}

RValue applyOperation(emit::Emitter& code, const Expression& expression, std::span<const RValue> operands) {
    switch (expression.kind) {
        case ExprKind::Convert: return code.convert(operands[0], expression.type);
        case ExprKind::Fill: return code.fill(expression.type, operands[0]);
        case ExprKind::Construct: return code.assemble(expression.type, operands);
        case ExprKind::Unary: return code.unaryOperator(expression.op, operands[0]);
        case ExprKind::Binary: return code.binaryOperator(expression.op, operands[0], operands[1]);
        default: return code.select(operands[0], operands[1], operands[2]);
    }
}

uint32_t clampedIndex(const Constant& index, const Type& type) {
    return static_cast<uint32_t>(std::clamp(index.numbers()[0], 0.0, type.count() - 1.0));
}

RValue withDigits(RValue term, const Expression& expression) {
    term.isLiteral = expression.isLiteral;
    term.exact = expression.exact;
    return term;
}

std::optional<Constant> ConstantFolder::fold(const CheckedTree& tree, const Expression& expression) {
    const std::span<const ExprId> operands = tree.operandsOf(expression);
    const Constant* first = operands.empty() ? nullptr : tree[operands[0]].constant;
    if (first == nullptr) return std::nullopt;
    const bool chooses = expression.is(ExprKind::Select) || expression.is(ExprKind::Branch);
    if (chooses && first->type.is(TypeKind::Scalar)) {
        const Constant* chosen = tree[operands[first->lane(0) != 0 ? 1 : 2]].constant;
        return chosen != nullptr ? std::optional(*chosen) : std::nullopt;
    }
    if (!std::all_of(operands.begin(), operands.end(), [&](ExprId each) { return tree[each].constant != nullptr; })) {
        return std::nullopt;
    }
    switch (expression.kind) {
        case ExprKind::Field: return first->part(expression.position);
        case ExprKind::Bits: return code_.constantOf(code_.extractBits(code_.term(*first), *expression.bits).id);
        case ExprKind::Retype:
        case ExprKind::Comma: return *tree[operands.back()].constant;
        case ExprKind::Element: return first->part(clampedIndex(*tree[operands[1]].constant, first->type));
        case ExprKind::Swizzle: {
            std::vector<uint64_t> lanes(expression.type.count());
            for (size_t i = 0; i < lanes.size(); ++i) lanes[i] = first->lane(expression.swizzle[i]);
            return Constant::fromLanes(expression.type, std::move(lanes));
        }
        default: return foldComputation(tree, expression);
    }
}

std::optional<Constant> ConstantFolder::foldComputation(const CheckedTree& tree, const Expression& expression) {
    const bool isPureIntrinsic =
        expression.is(ExprKind::Intrinsic) && expression.intrinsic->effect == intrinsics::Effect::None;
    if (!isOperation(expression.kind) && !isPureIntrinsic) return std::nullopt;
    std::vector<RValue> terms;
    terms.reserve(expression.operands.count);
    for (const ExprId id : tree.operandsOf(expression)) {
        terms.push_back(withDigits(code_.term(*tree[id].constant), tree[id]));
    }
    RValue result;
    if (isPureIntrinsic) {
        const std::vector<emit::Value> arguments(terms.begin(), terms.end());
        const emit::Value noObject;
        intrinsics::Invocation call{code_, *expression.intrinsic, noObject, arguments, expression.type};
        result = expression.intrinsic->emit(call);
    } else {
        result = applyOperation(code_, expression, terms);
    }
    return result.id.isConstant() ? std::optional(code_.constantOf(result.id)) : std::nullopt;
}

}  // namespace spvmix::frontend::sema
