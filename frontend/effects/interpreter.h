// The state of one evaluation. Its members are in three files: statements, expressions, and mixing.
#pragma once

#include "frontend/effects/effects.h"

namespace spvmix::frontend {

class Interpreter {
public:
    Interpreter(EffectCatalog& catalog, const EffectParameters& parameters, std::string_view child)
        : catalog_(catalog), parameterSets_{parameters}, child_(child) {}

    Result<Composition> run(const Definition& effect);
    Result<Composition> expand(const Composition& composition);

private:
    using Origin = Composition::Origin;

    enum class Flow : uint8_t { Next, Break, Continue, Return };

    /// Thrown to end the evaluation, after `discard` or an error.
    struct Stop {};

    struct Local {
        std::string_view name;
        std::string_view type;
        EffectValue value;
    };

    /// An effect being run, or a key's default being worked out.
    struct Frame {
        Definition definition;
        Origin caller;
        std::vector<Local> locals;
        std::vector<std::string_view> parameterClasses;
    };

    /// Counts a step, and a level of recursion for as long as it lives.
    class Level {
    public:
        Level(Interpreter& interpreter, const ast::Node* node);
        ~Level() { --interpreter_.depth_; }
        Level(const Level&) = delete;
        Level& operator=(const Level&) = delete;

    private:
        Interpreter& interpreter_;
    };

    Frame& frame() { return frames_.back(); }
    Origin originOf(const ast::Node& node);
    [[noreturn]] void fail(const Origin& origin, const char* code, std::string message);
    [[noreturn]] void fail(const ast::Node& node, const char* code, std::string message);
    Definition find(ast::Kind kind, std::string_view name);

    // Statements.
    void runEffect(const Definition& effect, const Origin& caller, Composition& target);
    Flow executeAll(ast::Nodes statements, Composition& target);
    Flow execute(const ast::Node& statement, Composition& target);
    Flow executeScoped(const ast::Node* statement, Composition& target);
    Flow executeLoop(const ast::Node& loop, Composition& target);
    Flow executeForeach(const ast::Node& loop, Composition& target);
    void declare(const ast::Node& variable);

    // Expressions.
    EffectValue evaluate(const ast::Node& expression);
    EffectValue evaluateBinary(const ast::Node& expression);
    EffectValue evaluateUnary(const ast::Node& expression);
    EffectValue evaluateMember(const ast::Node& expression);
    EffectValue evaluateIndex(const ast::Node& expression);
    EffectValue evaluateCall(const ast::Node& call);
    EffectValue combine(const ast::Node& operation, const EffectValue& left, const EffectValue& right);
    EffectValue convert(const ast::Node& at, const EffectValue& value, std::string_view type);
    EffectValue assign(const ast::Node& target, EffectValue value);
    Local* findLocal(std::string_view name);
    bool isParameterClass(std::string_view name);
    bool isKey(const ast::Node& expression);
    const EffectValue* findParameter(const std::string& key) const;
    void warnOfMisspeltKeys(const Definition& params, const ast::Node& key);
    EffectValue readKey(const ast::Node& key);

    // Mixing.
    Flow executeMixin(const ast::Node& statement, Composition& target);
    void mixOperand(const ast::Node& operand, Composition& target);
    void mixValue(const EffectValue& value, const ast::Node& at, Composition& target);
    void mixClass(Composition::Mixin mixin, Composition& target);
    void mixComposition(const Composition& source, const Origin& origin, Composition& target);
    Composition::Mixin classOf(const ast::Node& operand);
    std::string argumentOf(const ast::Node& argument);
    Composition& enterSlot(Composition::Slot& slot);

    EffectCatalog& catalog_;
    std::vector<EffectParameters> parameterSets_;  // The request's, then those pushed.
    std::string_view child_;
    bool hasMetChild_ = false;
    std::vector<Frame> frames_;
    std::vector<std::string> path_;  // Of the node being filled, outermost slot first.
    std::vector<const ast::Node*> checkedKeys_;
    uint32_t depth_ = 0;
    uint32_t steps_ = 0;
    Diagnostics diagnostics_;
};

}  // namespace spvmix::frontend
