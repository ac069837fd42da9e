// Lowers one function.
#pragma once

#include <unordered_map>

#include "frontend/sema/tree/operations.h"

namespace spvmix::frontend::lowering {

using emit::RValue;
using emit::Value;
using ir::Storage;
using ir::tac::Op;
using ir::tac::Operand;
using sema::Category;
using sema::Expression;
using sema::ExprId;
using sema::ExprKind;
using sema::Statement;
using sema::StmtId;
using sema::StmtKind;

class Lowerer {
public:
    Lowerer(const sema::CheckedTree& tree, const sema::CheckedFunction& checked, ir::tac::Function& function,
            bool namesLocals)
        : tree_(tree), checked_(checked), code_(function), locals_(checked.localCount), namesLocals_(namesLocals) {}

    void run();

private:
    // statements.cpp
    void statement(StmtId id);
    void children(const Statement& statement);
    void returnStatement(const Statement& statement);
    void ifStatement(const Statement& statement);
    void loop(const Statement& statement);
    void foreachStatement(const Statement& statement);
    void switchStatement(const Statement& statement);

    // locals.cpp
    Value& valueOf(sema::LocalId local) { return locals_[static_cast<uint32_t>(local) - checked_.firstLocal]; }
    void bindParameters(const sema::Callable& callable);
    Value leafParameter(const sema::CallParameter& parameter, uint32_t& buffers);
    void declare(sema::LocalId id);
    /// What a local stands for that starts with that value.
    Value bind(const sema::Local& local, Value first);
    void markPrecise(const sema::Local& local, const Value& value);
    void nameForDebuggers(const sema::Local& local, const Value& value);
    /// The leaves of a value, with the data as it is now.
    std::vector<Value> readLeaves(const Value& value);
    Value leafList(const Expression& expression);
    void rebind(const Expression& expression);

    // handles.cpp
    /// A value that is or holds resources, as data of the type that `withHandles` gives.
    RValue toHandles(const Value& value);
    /// The variable of type `type` that lies in such data. It can be assigned; `resolved` makes a resource usable.
    Value inHandles(Value memory, const Type& type);
    Value copyToHandles(const RValue& data, const Type& type);
    Value resolved(Value value);
    void assignHandles(const Value& target, const Value& source);

    // expressions.cpp
    Value expression(ExprId id);
    Value operand(const Expression& expression, size_t index) {
        return this->expression(tree_.operand(expression, index));
    }
    Value dispatch(const Expression& expression);
    RValue computed(ExprId id) { return code_.load(expression(id)); }
    RValue constant(const Expression& expression);
    void evaluate(ExprId id);
    /// Evaluates an operand up to its implicit conversion, which `finish` applies once all operands are evaluated.
    Value begin(ExprId id);
    void finish(ExprId id, Value& value);
    std::vector<Value> operands(const Expression& expression);
    Value conversion(const Expression& expression);
    RValue operation(const Expression& expression);
    /// Lets a device work in 16 bits if `type` is a `min16` one, and the result was made at `firstNew` or later.
    void markRelaxed(const Type& type, const RValue& result, uint32_t firstNew);
    RValue branch(const Expression& expression);
    Value pickResource(const Expression& expression);
    Value comma(const Expression& expression);
    RValue assignment(const Expression& expression);
    RValue increment(const Expression& expression);

    // access.cpp
    Operand symbolOf(const Expression& expression);
    Value variable(const Expression& expression);
    Value slotElement(const Expression& expression);
    Value streamsField(const Expression& expression);
    Value element(const Expression& expression);
    Value texel(const Expression& expression);
    Value bufferElement(const Expression& expression);

    // calls.cpp
    Value call(const Expression& expression);
    RValue intrinsic(const Expression& expression);

    const sema::CheckedTree& tree_;
    const sema::CheckedFunction& checked_;
    emit::PlaceEmitter code_;
    std::vector<Value> locals_;
    /// The arrays and structs that have been made into operands, since each takes time in proportion to its size.
    std::unordered_map<const ir::Constant*, RValue> largeConstants_;
    uint32_t foreachDepth_ = 0;
    bool namesLocals_;
    uint32_t scopeEnd_ = 0;  // The last line of the innermost scope, or 0 in the outermost.
};

}  // namespace spvmix::frontend::lowering
