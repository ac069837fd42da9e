// Statements, and whether control can reach the end of each.
#include <algorithm>

#include "frontend/lower/lowerer.h"
#include "frontend/lower/switch_cases.h"
#include "frontend/sema/attributes.h"

namespace spvmix::frontend::sema {
namespace {

constexpr uint32_t kMaxConstructDepth = 1000;  // Just under SPIR-V's own limit.

std::optional<uint8_t> hintOf(std::string_view attribute) {
    if (attribute == "unroll") return ir::tac::kUnroll;
    if (attribute == "loop" || attribute == "fastopt") return ir::tac::kDontUnroll;
    if (attribute == "flatten") return ir::tac::kFlatten;
    if (attribute == "branch" || attribute == "forcecase" || attribute == "call") return ir::tac::kBranch;
    return attribute == "allow_uav_condition" ? std::optional<uint8_t>(0) : std::nullopt;
}

/// At most one of two hints that contradict each other.
uint8_t either(uint8_t hints, uint8_t preferred, uint8_t other) {
    return (hints & preferred) != 0 ? preferred : hints & other;
}

}  // namespace

Lowerer::Construct::Construct(Lowerer& lowerer, Location location, bool isDead)
    : lowerer_(lowerer), outer_(lowerer.construct_), wasDead_(lowerer.isDead_) {
    lowerer.construct_ = ++lowerer.constructCount_;
    lowerer.isDead_ = wasDead_ || isDead;
    if (++lowerer.constructDepth_ == kMaxConstructDepth) {
        lowerer.fail(codes::kTooLarge, location, fmt::format("branches and loops nest {} deep", kMaxConstructDepth));
    }
}

Lowerer::Construct::~Construct() {
    lowerer_.construct_ = outer_;
    lowerer_.isDead_ = wasDead_;
    --lowerer_.constructDepth_;
}

RValue Lowerer::fail(codes::Code code, Location location, std::string message) {
    scope_.error(code, location, std::move(message));
    return {};
}

void Lowerer::lowerBody(const Callable& callable) {
    callable_ = &callable;
    const Locals::Block parameters(locals_);
    bindParameters(callable);
    const Flow flow = statements(ast::Function{*callable.node}.body()->children());
    if (flow == Flow::Never || callable.result.is(TypeKind::Void)) return;
    const Location location = callable.node->location;
    if (flow == Flow::IfUnmatched) {
        scope_.warning(codes::kMissingReturn, location,
                       fmt::format("'{}' returns zero if no case of its 'switch' matches", callable.name));
    } else {
        failIfReached(
            codes::kMissingReturn, location,
            fmt::format("'{}' can reach its end without returning a '{}'", callable.name, callable.result.text()));
    }
}

// Stride's older compiler checked only the results of methods that were called, so working libraries hold others.
void Lowerer::failIfReached(codes::Code code, Location location, std::string message) {
    if (scope_.interface().entryPointOf(callable_->name) || scope_.interface().isPlainHlsl()) {
        fail(code, location, std::move(message));
        return;
    }
    scope_.warning(codes::kUnusableMethod, location,
                   fmt::format("{}, so a program that calls it will not link", message));
    faults_.push_back({std::string(code), std::move(message), location});
}

void Lowerer::lowerInitialiser(const Node& declaration, uint32_t index) {
    const RValue value = initialValue(declaration);
    if (value) store(ownVariable(index, declaration.location), value);
}

Lowerer::Flow Lowerer::statement(const Node& node, uint8_t hints) {
    code_.setLocation(node.location);
    switch (node.kind) {
        case Kind::Error: return Flow::Never;
        case Kind::Block: return scoped(node);
        case Kind::Expression: evaluateAndDrop(node[0]); return Flow::Maybe;
        case Kind::Declaration:
            for (const Node* declaration : node.children()) declareLocal(*declaration);
            return Flow::Maybe;
        case Kind::Attributed: return attributed(node);
        case Kind::If: return ifStatement(node, either(hints, ir::tac::kBranch, ir::tac::kFlatten));
        case Kind::Switch: return switchStatement(node, either(hints, ir::tac::kBranch, ir::tac::kFlatten));
        case Kind::Foreach: return foreachStatement(node);
        case Kind::Return: returnStatement(node); return Flow::Never;
        case Kind::Discard: code_.mark(Op::Discard); return Flow::Never;
        case Kind::Break:
        case Kind::Continue: jump(node); return Flow::Never;
        default: return loop(node, either(hints, ir::tac::kDontUnroll, ir::tac::kUnroll));
    }
}

Lowerer::Flow Lowerer::statements(ast::Nodes nodes) {
    const bool wasDead = isDead_;
    Flow flow = Flow::Maybe;
    for (const Node* node : nodes) {
        flow = std::min(flow, statement(*node));
        isDead_ = isDead_ || flow == Flow::Never;
    }
    isDead_ = wasDead;
    return flow;
}

Lowerer::Flow Lowerer::scoped(const Node& node) {
    const Locals::Block block(locals_);
    return node.is(Kind::Block) ? statements(node.children()) : statement(node);
}

Lowerer::Flow Lowerer::attributed(const Node& node) {
    uint8_t hints = 0;
    for (const Node* attribute : node[0].children()) {
        if (const std::optional<uint8_t> hint = hintOf(lowerCase(attribute->text))) {
            hints |= *hint;
        } else {
            constexpr std::array<std::string_view, 5> kUsual{"unroll", "loop", "fastopt", "flatten", "branch"};
            scope_.suggest(scope_.warning(codes::kIgnoredAttribute, attribute->location,
                                          fmt::format("attribute '{}' has no effect", attribute->text)),
                           attribute->text, kUsual);
        }
    }
    return statement(node[1], hints);
}

void Lowerer::evaluateAndDrop(const Node& expression) {
    const Value value = this->expression(expression);
    if (!value.isResource() && !value.is(Category::Computed) && !value.is(Category::ResourceStruct)) load(value);
}

RValue Lowerer::condition(const Node& expression) {
    const RValue value = computed(expression);
    if (value && value.type.is(TypeKind::Scalar)) return code_.withScalar(value, Scalar::Bool);
    if (value) {
        Diagnostic& error = scope_.error(codes::kTypeMismatch, expression.location,
                                         fmt::format("a condition must be a scalar, not '{}'", value.type.text()));
        if (value.type.isNumeric()) error.notes.push_back({"use 'any' or 'all'", {}});
    }
    // Something that is not constant, so that the statement is checked as usual.
    return load(newLocal(boolType()));
}

bool Lowerer::isConstantly(const RValue& condition, bool value) {
    return condition.id.isConstant() && (code_.constantOf(condition.id).lane(0) != 0) == value;
}

void Lowerer::discardIf(const RValue& condition, Location location) {
    if (isContinuing_)
        fail(codes::kUnsupported, location,
             "a pixel cannot be discarded in the step of a 'for' or the condition of a 'do'");
    code_.mark(Op::If, {condition.id});
    code_.mark(Op::Discard);
    code_.mark(Op::EndIf);
}

Lowerer::Flow Lowerer::ifStatement(const Node& node, uint8_t hints) {
    const RValue test = condition(node[0]);
    code_.hint(code_.mark(Op::If, {test.id}), hints);
    Flow flow = Flow::Never;
    for (const bool side : {true, false}) {
        const Node* body = node.child(side ? 1 : 2);
        const bool isDead = isConstantly(test, !side);
        if (!side && body != nullptr) code_.mark(Op::Else);
        const Construct branch(*this, node.location, isDead);
        const Flow branchFlow = body == nullptr ? Flow::Maybe : scoped(*body);
        if (!isDead) flow = std::max(flow, branchFlow);
    }
    code_.mark(Op::EndIf);
    return flow;
}

Lowerer::Flow Lowerer::loop(const Node& node, uint8_t hints) {
    const bool isFor = node.is(Kind::For);
    const bool testsLast = node.is(Kind::DoWhile);
    const Node* testNode = node.child(isFor ? 1 : 0);
    const Locals::Block block(locals_);
    if (isFor && node.child(0) != nullptr) statement(node[0]);

    const Construct construct(*this, node.location);
    code_.hint(code_.mark(Op::Loop), hints);
    RValue test;
    if (testNode != nullptr && !testsLast) {
        test = condition(*testNode);
        code_.mark(Op::While, {test.id});
        isDead_ = isDead_ || isConstantly(test, false);
    }
    breakables_.push_back({.isLoop = true});
    const bool reachesBodyEnd = scoped(node[isFor ? 3 : 1]) != Flow::Never;
    const Breakable exits = breakables_.back();
    breakables_.pop_back();

    code_.mark(Op::Continuing);
    isContinuing_ = true;
    if (isFor && node.child(2) != nullptr) evaluateAndDrop(node[2]);
    if (testsLast) {
        test = condition(*testNode);
        code_.mark(Op::EndLoop, {test.id});
    } else {
        code_.mark(Op::EndLoop);
    }
    isContinuing_ = false;
    const bool reachesTest = !testsLast || reachesBodyEnd || exits.isContinued;
    return exits.isLeft || (reachesTest && test && !isConstantly(test, true)) ? Flow::Maybe : Flow::Never;
}

Lowerer::Flow Lowerer::foreachStatement(const Node& node) {
    Value element = expression(node[1]);
    if (element && !element.is(Category::NodeArray)) {
        element = fail(codes::kTypeMismatch, node[1].location, "'foreach' runs only over an array of slots");
    }
    if (element && node[0].text != "var" && !scope_.resolver().exists(node[0].text)) {
        fail(codes::kUnknownType, node[0].location, fmt::format("'{}' is neither 'var' nor a shader", node[0].text));
    }
    code_.mark(Op::Foreach, {element.term.id});
    if (element) {
        element.category = Category::Node;
        element.variable = node.text;
        element.term.id = code_.symbol({.kind = ir::SymbolKind::ForeachElement,
                                        .index = foreachDepth_,
                                        .name = std::string(node.text),
                                        .location = node.location});
    }
    const Locals::Block block(locals_);
    const Construct construct(*this, node.location);
    addLocal(node, {.value = std::move(element)});
    ++foreachDepth_;
    scoped(node[2]);
    --foreachDepth_;
    code_.mark(Op::EndForeach);
    return Flow::Maybe;
}

Lowerer::Flow Lowerer::switchStatement(const Node& node, uint8_t hints) {
    RValue selector = computed(node[0]);
    if (selector && !selector.type.is(TypeKind::Scalar)) {
        selector = fail(codes::kTypeMismatch, node[0].location,
                        fmt::format("a 'switch' needs an integer, not '{}'", selector.type.text()));
    }
    if (!selector) selector = code_.zero(intType());
    if (!isInteger(selector.type.scalarKind())) selector = code_.withScalar(selector, Scalar::Int);
    SwitchCases cases(node, scope_, [&](const Node& label) { return integerConstant(label, "a case's label"); });

    code_.hint(code_.mark(Op::Switch, {selector.id}), hints);
    const Locals::Block block(locals_);
    breakables_.emplace_back();
    Flow flow = Flow::Maybe;
    while (!cases.empty()) {
        const ast::Nodes body = cases.markNext(code_);
        // Later cases see these variables too, but not the values computed here.
        for (const Node* inner : body) {
            if (!inner->is(Kind::Declaration)) continue;
            for (const Node* declaration : inner->children()) memoryNames_.insert(declaration->text);
        }
        const Construct construct(*this, node.location);
        flow = statements(body);
    }
    code_.mark(Op::EndSwitch);
    const bool isLeft = breakables_.back().isLeft;
    breakables_.pop_back();
    return isLeft ? Flow::Maybe : std::max(flow, cases.hasDefault() ? Flow::Never : Flow::IfUnmatched);
}

void Lowerer::jump(const Node& node) {
    const bool isBreak = node.is(Kind::Break);
    const auto target = std::find_if(breakables_.rbegin(), breakables_.rend(),
                                     [&](const Breakable& breakable) { return isBreak || breakable.isLoop; });
    if (target == breakables_.rend()) {
        Diagnostic& error =
            scope_.error(codes::kMisplacedJump, node.location,
                         isBreak ? "'break' is not inside a loop or 'switch'" : "'continue' is not inside a loop");
        if (foreachDepth_ > 0) error.notes.push_back({"a 'foreach' is unrolled, so it does not count as a loop", {}});
        return;
    }
    if (!isDead_) (isBreak ? target->isLeft : target->isContinued) = true;
    code_.mark(isBreak ? Op::Break : Op::Continue);
}

void Lowerer::returnStatement(const Node& node) {
    const Type& result = callable_->result;
    const Node* expression = node.child(0);
    if (result.is(TypeKind::Void)) {
        const RValue value = expression != nullptr ? computed(*expression) : RValue();
        if (value && !value.type.is(TypeKind::Void)) {
            fail(codes::kTypeMismatch, node.location,
                 fmt::format("'{}' is 'void', so it cannot return a '{}'", callable_->name, value.type.text()));
        }
        code_.mark(Op::Return);
    } else if (expression == nullptr) {
        fail(codes::kMissingReturn, node.location,
             fmt::format("'{}' must return a '{}'", callable_->name, result.text()));
    } else {
        RValue value = expression->is(Kind::Braces) ? initialise(*expression, result) : computed(*expression);
        if (value && value.type.isNumeric() && result.isNumeric() && !conversionCost(value.type, result)) {
            failIfReached(codes::kTypeMismatch, expression->location,
                          fmt::format("cannot convert '{}' to '{}', the result of '{}'", value.type.text(),
                                      result.text(), callable_->name));
            value = code_.zero(result);
        }
        value = convert(value, result, expression->location);
        if (callable_->node->has(ast::kPrecise)) code_.hint(value.id, ir::tac::kPrecise);
        code_.mark(Op::Return, {value.id});
    }
}

}  // namespace spvmix::frontend::sema
