// A function as a whole: its parameters and body, and what can be told only at its end.
#include <algorithm>
#include <utility>

#include "frontend/sema/check/checker.h"

namespace spvmix::frontend::sema {
namespace {

std::optional<double> firstOutside(const Constant& offset, int32_t limit) {
    for (const double texels : offset.numbers()) {
        if (texels < -limit || texels >= limit) return texels;
    }
    return std::nullopt;
}

/// Whether only locals and parameters stand between the expression and a constant, so that inlining or unrolling may
/// do.
bool mayFoldLater(const CheckedTree& tree, ExprId id) {
    const Expression& expression = tree[id];
    if (expression.constant != nullptr) return true;
    if (expression.is(ExprKind::Variable) || expression.is(ExprKind::Call)) return false;
    const std::span<const ExprId> operands = tree.operandsOf(expression);
    return std::all_of(operands.begin(), operands.end(), [&](ExprId operand) { return mayFoldLater(tree, operand); });
}

}  // namespace

void Checker::beginFunction(CheckedFunction& function, const Node& node) {
    function.location = node.location;
    function.firstLocal = tree_.locals.size();
    function_ = &function;
    syntax_ = &node;
    constructCount_ = 0;
    context_.enter(node);
}

void Checker::finishFunction(CheckedFunction& function, uint32_t firstExpression) {
    checkLateConstants(firstExpression);
    function.localCount = tree_.locals.size() - function.firstLocal;
    resourceLocals_.clear();
    function_ = nullptr;
    callable_ = nullptr;
}

CheckedFunction Checker::function(const Callable& callable) {
    const View inside(*this, *callable.owner, callable.isFileLevel, callable.scope, callable.node);
    if (const auto call = firstCalls_.find(&callable); call != firstCalls_.end()) {
        const SourceLocation place = call->second.first->source.parse->locate(call->second.second);
        context_.setInstanceNotes({{fmt::format("in '{}', which is first called here", callable.name), place}});
    }
    CheckedFunction checked{.callable = &callable};
    const uint32_t firstExpression = tree_.expressions.size();
    const size_t errorsBefore = context_.errorCount();
    std::vector<ir::DeferredError> errors;
    // Plain HLSL is as strict as DXC, and a surface is wired by what its blocks' bodies do.
    context_.deferErrorsTo(context_.output().kind == ir::ShaderKind::Mixin ? &errors : nullptr);
    beginFunction(checked, *callable.node);
    callable_ = &callable;

    const LocalNames::Block parameters(names_);
    declareParameters(callable);
    const Node& body = *ast::Function{*callable.node}.body();
    const Checked whole = sequence({.kind = StmtKind::Block}, body, body.children());
    checked.body = whole.id;
    checkEnd(whole.flow);
    finishFunction(checked, firstExpression);

    context_.deferErrorsTo(nullptr);
    context_.setInstanceNotes({});
    checked.isBroken = !errors.empty() || context_.errorCount() != errorsBefore;
    if (!checked.isBroken)
        warnOfUnwrittenLocals(checked.firstLocal + static_cast<uint32_t>(callable.parameters.size()));
    checked.errors.insert(checked.errors.end(), errors.begin(), errors.end());
    return checked;
}

CheckedFunction Checker::initialiser(const Node& declaration, uint32_t index) {
    CheckedFunction checked;
    const uint32_t firstExpression = tree_.expressions.size();
    beginFunction(checked, declaration);
    const ExprId first = initialValue(declaration);
    const ExprId store = assign(ownVariable(index, declaration.location), first, declaration.location);
    checked.body = add({.kind = StmtKind::Expression, .value = store}, declaration);
    finishFunction(checked, firstExpression);
    return checked;
}

void Checker::checkEnd(Flow flow) {
    if (flow == Flow::Never || callable_->result.is(TypeKind::Void)) return;
    const Location location = callable_->node->location;
    if (flow == Flow::IfUnmatched) {
        context_.warning(codes::kMissingReturn, location,
                         fmt::format("'{}' returns zero if no case of its 'switch' matches", callable_->name));
    } else {
        failIfReached(
            codes::kMissingReturn, location,
            fmt::format("'{}' can reach its end without returning a '{}'", callable_->name, callable_->result.text()));
    }
}

// Stride's older compiler checked only the results of methods that were called, so its own library has such errors.
void Checker::failIfReached(codes::Code code, Location location, std::string message) {
    if (context_.interface().entryPointOf(callable_->name) || context_.isPlainHlsl()) {
        context_.error(code, location, std::move(message));
        return;
    }
    context_.warning(codes::kUnusableMethod, location,
                     fmt::format("{}, so a program that calls it will not link", message));
    function_->errors.push_back({std::string(code), std::move(message), location});
}

// SPIR-V wants a texel offset to be a constant, but HLSL also takes a local that is never changed.
void Checker::checkLateConstants(uint32_t firstExpression) {
    const bool areKnown = std::all_of(lateConstants_.begin(), lateConstants_.end(),
                                      [&](const LateConstant& late) { return at(late.value).constant != nullptr; });
    for (uint32_t i = firstExpression; !areKnown && i < tree_.expressions.size(); ++i) {
        Expression& expression = tree_.expressions[i];
        if (expression.constant != nullptr) continue;
        if (expression.is(ExprKind::Local)) {
            const Local& local = tree_[expression.local];
            if (!local.isWritten && local.initialiser != ExprId::None)
                expression.constant = at(local.initialiser).constant;
        } else if (std::optional<Constant> folded = folder_.fold(tree_, expression)) {
            expression.constant = &tree_.constants.add(std::move(*folded));
        }
    }
    for (const LateConstant& late : std::exchange(lateConstants_, {})) {
        const Constant* known = at(late.value).constant;
        if (late.intrinsic == nullptr) continue;
        if (known == nullptr) {
            if (!late.parameter.mustBeConstant || mayFoldLater(tree_, late.value)) continue;
            context_.error(codes::kNotConstant, late.location,
                           fmt::format("'{}' takes only a constant offset", late.intrinsic->name));
        } else if (const std::optional<double> texels = firstOutside(*known, late.parameter.offsetLimit)) {
            context_.error(codes::kWrongArguments, late.location,
                           fmt::format("'{}' takes an offset from {} to {}, not {}", late.intrinsic->name,
                                       -late.parameter.offsetLimit, late.parameter.offsetLimit - 1, *texels));
        }
    }
}

void Checker::warnOfUnwrittenLocals(uint32_t firstLocal) {
    for (uint32_t i = firstLocal; i < tree_.locals.size(); ++i) {
        const Local& local = tree_.locals[i];
        const bool hasValue = local.isWritten || local.initialiser != ExprId::None;
        if (hasValue || !local.isRead || !isData(local.type) || local.type.scalarCount() == 0) continue;
        context_.warning(codes::kUnwrittenLocal, local.node->location,
                         fmt::format("'{}' is read but never written, so it is always zero", local.node->text));
    }
}

}  // namespace spvmix::frontend::sema
