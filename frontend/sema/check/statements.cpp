// Statements, and whether control can reach the end of each.
#include <algorithm>

#include "frontend/sema/check/checker.h"
#include "frontend/sema/check/switch_cases.h"
#include "support/ascii.h"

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

Checker::Construct::Construct(Checker& checker, Location location, bool isDead)
    : checker_(checker), outer_(checker.construct_), wasDead_(checker.isDead_) {
    checker.construct_ = ++checker.constructCount_;
    checker.isDead_ = wasDead_ || isDead;
    if (++checker.constructDepth_ == kMaxConstructDepth) {
        checker.fail(codes::kTooLarge, location, fmt::format("branches and loops nest {} deep", kMaxConstructDepth));
    }
}

Checker::Construct::~Construct() {
    checker_.construct_ = outer_;
    checker_.isDead_ = wasDead_;
    --checker_.constructDepth_;
}

Checker::Checked Checker::statement(const Node& node, uint8_t hints) {
    const uint8_t branchHints = either(hints, ir::tac::kBranch, ir::tac::kFlatten);
    const uint8_t loopHints = either(hints, ir::tac::kDontUnroll, ir::tac::kUnroll);
    syntax_ = &node;
    context_.enter(node);
    switch (node.kind) {
        case Kind::Block: return scoped(node);
        case Kind::Expression:
            return {
                add({.kind = StmtKind::Expression, .value = dropped(ast::ExpressionStmt(node).expression())}, node)};
        case Kind::Declaration: return declarations(node);
        case Kind::Attributed: return attributed(node);
        case Kind::If: return ifStatement(node, branchHints);
        case Kind::Switch: return switchStatement(node, branchHints);
        case Kind::For: return forStatement(node, loopHints);
        case Kind::While:
        case Kind::DoWhile:
            return loop(node, &ast::WhileStmt(node).condition(), ast::WhileStmt(node).body(), nullptr, loopHints);
        case Kind::Foreach: return foreachStatement(node);
        case Kind::Return: return {add({.kind = StmtKind::Return, .value = returnValue(node)}, node), Flow::Never};
        case Kind::Discard: return {add({.kind = StmtKind::Discard}, node), Flow::Never};
        case Kind::Break:
        case Kind::Continue: return {jump(node), Flow::Never};
        default:
            // The parser has reported it. It may have been meant to return, or to declare its name.
            context_.noteBrokenUse();
            if (!node.text.empty()) names_.add(node.text, {.node = &node, .value = error()});
            return {add({.kind = StmtKind::Error}, node), Flow::Never};
    }
}

/// Adds `statement` with the nodes as its children.
Checker::Checked Checker::sequence(Statement statement, const Node& syntax, ast::Nodes nodes) {
    const bool wasDead = isDead_;
    Flow flow = Flow::Maybe;
    std::vector<StmtId> children;
    children.reserve(nodes.size());
    for (const Node* node : nodes) {
        const Checked child = this->statement(*node);
        children.push_back(child.id);
        flow = std::min(flow, child.flow);
        isDead_ = isDead_ || flow == Flow::Never;
    }
    isDead_ = wasDead;
    context_.enter(syntax);
    return {add(statement, syntax, children), flow};
}

Checker::Checked Checker::scoped(const Node& node) {
    const LocalNames::Block block(names_);
    return node.is(Kind::Block) ? sequence({.kind = StmtKind::Block}, node, node.children()) : statement(node);
}

Checker::Checked Checker::declarations(const Node& node) {
    std::vector<StmtId> children;
    for (const Node* declaration : node.children()) {
        const StmtId child = declaration->is(Kind::Error) ? statement(*declaration).id : declareLocal(*declaration);
        if (child != StmtId::None) children.push_back(child);
    }
    return {children.size() == 1 ? children[0] : add({.kind = StmtKind::Block}, node, children)};
}

Checker::Checked Checker::attributed(const Node& node) {
    const ast::AttributedStmt parts(node);
    uint8_t hints = 0;
    for (const Node* attribute : parts.attributes()) {
        if (const std::optional<uint8_t> hint = hintOf(lowerCase(attribute->text))) {
            hints |= *hint;
        } else {
            constexpr std::array<std::string_view, 5> kUsual{"unroll", "loop", "fastopt", "flatten", "branch"};
            context_.suggest(context_.warning(codes::kIgnoredAttribute, attribute->location,
                                              fmt::format("attribute '{}' has no effect", attribute->text)),
                             attribute->text, kUsual);
        }
    }
    return statement(parts.statement(), hints);
}

/// An expression that is evaluated only for its effects.
ExprId Checker::dropped(const Node& node) {
    const ExprId id = expression(node);
    return at(id).isResource() || at(id).is(Category::ResourceStruct) ? id : read(id);
}

ExprId Checker::condition(const Node& node) {
    const ExprId id = value(node);
    if (isError(id)) return id;
    if (typeOf(id).is(TypeKind::Scalar)) return converted(id, boolType());
    Diagnostic& mismatch = context_.error(codes::kTypeMismatch, node.location,
                                          fmt::format("a condition must be a scalar, not '{}'", typeOf(id).text()));
    if (typeOf(id).isNumeric()) mismatch.notes.push_back({"use 'any' or 'all'", {}});
    return error();
}

Checker::Checked Checker::ifStatement(const Node& node, uint8_t hints) {
    const ast::IfStmt parts(node);
    Statement checked{.kind = StmtKind::If, .hints = hints, .value = condition(parts.condition())};
    Flow flow = Flow::Never;
    for (const bool side : {true, false}) {
        const Node* body = side ? &parts.then() : parts.otherwise();
        const bool isDead = isConstantly(checked.value, !side);
        const Construct branch(*this, node.location, isDead);
        const Checked inner = body == nullptr ? Checked{StmtId::None} : scoped(*body);
        (side ? checked.body : checked.otherwise) = inner.id;
        if (!isDead) flow = std::max(flow, inner.flow);
    }
    return {add(checked, node), flow};
}

Checker::Checked Checker::forStatement(const Node& node, uint8_t hints) {
    const ast::ForStmt parts(node);
    StmtId start = StmtId::None;
    Checked rest;
    std::vector<LocalName> declared;
    {
        const LocalNames::Block block(names_);
        if (parts.start() != nullptr) start = statement(*parts.start()).id;
        rest = loop(node, parts.condition(), parts.body(), parts.step(), hints);
        for (const Node* each : parts.start() != nullptr ? parts.start()->children() : ast::Nodes()) {
            if (each->is(Kind::Variable)) declared.push_back(*names_.find(each->text));
        }
    }
    // Before HLSL 2021 the loop's variables last to the end of the enclosing block. In a mixin they never do.
    if (!context_.isPlainHlsl() || context_.interface().hlslVersion() >= 2021) declared.clear();
    for (LocalName& each : declared) {
        each.mayBeHidden = true;
        if (at(each.value).is(ExprKind::Local) && !breakables_.empty() && !breakables_.back().isLoop)
            tree_[at(each.value).local].isSharedByCases = true;
        names_.add(each.node->text, each);
    }
    if (start == StmtId::None) return rest;
    return {add({.kind = StmtKind::Block}, node, std::array{start, rest.id}), rest.flow};
}

Checker::Checked Checker::loop(const Node& node, const Node* test, const Node& body, const Node* step, uint8_t hints) {
    const bool testsLast = node.is(Kind::DoWhile);
    Statement checked{.kind = testsLast ? StmtKind::DoWhile : StmtKind::Loop, .hints = hints};
    const Construct construct(*this, node.location);
    if (test != nullptr && !testsLast) {
        checked.value = condition(*test);
        isDead_ = isDead_ || isConstantly(checked.value, false);
    }

    breakables_.push_back({.isLoop = true});
    const Checked inner = scoped(body);
    checked.body = inner.id;
    const Breakable exits = breakables_.back();
    breakables_.pop_back();

    isContinuing_ = true;
    if (step != nullptr) checked.step = dropped(*step);
    if (testsLast) checked.value = condition(*test);
    isContinuing_ = false;

    const bool reachesTest = !testsLast || inner.flow != Flow::Never || exits.isContinued;
    const bool canEnd = exits.isLeft || (reachesTest && test != nullptr && !isConstantly(checked.value, true));
    return {add(checked, node), canEnd ? Flow::Maybe : Flow::Never};
}

Checker::Checked Checker::foreachStatement(const Node& node) {
    const ast::ForeachStmt parts(node);
    ExprId slots = expression(parts.collection());
    if (!isError(slots) && !at(slots).is(Category::NodeArray)) {
        slots = fail(codes::kTypeMismatch, parts.collection().location, "'foreach' runs only over an array of slots");
    }
    if (!isError(slots) && parts.type().text != "var" && !context_.resolver().exists(parts.type().text)) {
        context_.error(codes::kUnknownType, parts.type().location,
                       fmt::format("'{}' is neither 'var' nor a shader", parts.type().text));
    }
    const ExprId element = newLocal(&node, {}, ExprId::None);
    tree_[element].category = isError(slots) ? Category::Error : Category::Node;
    tree_[element].members = at(slots).members;

    const LocalNames::Block block(names_);
    const Construct construct(*this, node.location);
    addName(node, {.value = element});
    ++foreachDepth_;
    const StmtId body = scoped(parts.body()).id;
    --foreachDepth_;
    return {add({.kind = StmtKind::Foreach, .value = slots, .local = at(element).local, .body = body}, node)};
}

Checker::Checked Checker::switchStatement(const Node& node, uint8_t hints) {
    const ast::SwitchStmt parts(node);
    ExprId selector = value(parts.selector());
    if (!isError(selector) && !typeOf(selector).is(TypeKind::Scalar)) {
        selector = fail(codes::kTypeMismatch, parts.selector().location,
                        fmt::format("a 'switch' needs an integer, not '{}'", typeOf(selector).text()));
    }
    const ir::ScalarTraits& traits = ir::traitsOf(typeOf(selector).scalarKind());
    if (traits.isInteger && traits.bytes == 8) {
        selector = fail(codes::kUnsupported, parts.selector().location, "a 'switch' cannot take a 64-bit integer");
    } else if (!traits.isInteger || traits.bytes == 2) {
        selector = converted(selector, intType());
    }

    SwitchCases cases(node, context_, [&](const Node& label) { return integerConstant(label, "a case's label"); });
    const LocalNames::Block block(names_);
    breakables_.emplace_back();
    std::vector<StmtId> children;
    Flow flow = Flow::Maybe;
    while (!cases.empty()) {
        const SwitchCases::Group group = cases.next();
        const ir::Range labels{static_cast<uint32_t>(tree_.labels.size()), static_cast<uint32_t>(group.labels.size())};
        tree_.labels.insert(tree_.labels.end(), group.labels.begin(), group.labels.end());
        const Construct construct(*this, node.location);
        const Checked inner =
            sequence({.kind = StmtKind::Case, .isDefault = group.isDefault, .labels = labels}, node, group.statements);
        children.push_back(inner.id);
        flow = inner.flow;
        // Later cases see this one's variables, but not the values that it computed.
        for (const Node* each : group.statements) {
            for (const Node* declaration : each->is(Kind::Declaration) ? each->children() : ast::Nodes()) {
                const LocalName* declared = names_.find(declaration->text);
                if (declared == nullptr || declared->isType || !at(declared->value).is(ExprKind::Local)) continue;
                tree_[at(declared->value).local].isSharedByCases = true;
            }
        }
    }
    const bool isLeft = breakables_.back().isLeft;
    breakables_.pop_back();
    return {add({.kind = StmtKind::Switch, .hints = hints, .value = selector}, node, children),
            isLeft ? Flow::Maybe : std::max(flow, cases.hasDefault() ? Flow::Never : Flow::IfUnmatched)};
}

StmtId Checker::jump(const Node& node) {
    const bool isBreak = node.is(Kind::Break);
    const auto left = std::find_if(breakables_.rbegin(), breakables_.rend(),
                                   [&](const Breakable& breakable) { return isBreak || breakable.isLoop; });
    if (left == breakables_.rend()) {
        Diagnostic& misplaced =
            context_.error(codes::kMisplacedJump, node.location,
                           isBreak ? "'break' is not inside a loop or 'switch'" : "'continue' is not inside a loop");
        if (foreachDepth_ > 0)
            misplaced.notes.push_back({"a 'foreach' is unrolled, so it does not count as a loop", {}});
        return add({.kind = StmtKind::Error}, node);
    }
    if (!isDead_) (isBreak ? left->isLeft : left->isContinued) = true;
    return add({.kind = isBreak ? StmtKind::Break : StmtKind::Continue}, node);
}

ExprId Checker::returnValue(const Node& node) {
    const Type& result = callable_->result;
    const Node* given = ast::ReturnStmt(node).value();
    if (given == nullptr) {
        if (result.is(TypeKind::Void)) return ExprId::None;
        return fail(codes::kMissingReturn, node.location,
                    fmt::format("'{}' must return a '{}'", callable_->name, result.text()));
    }
    if (isOrHoldsResources(result)) return resourceSource(*given, result);
    if (given->is(Kind::Braces) && !result.is(TypeKind::Void)) return initialise(*given, result);
    const ExprId id = value(*given);
    const Type& type = typeOf(id);
    if (result.is(TypeKind::Void)) {
        if (type.is(TypeKind::Void)) return id;
        return fail(codes::kTypeMismatch, node.location,
                    fmt::format("'{}' is 'void', so it cannot return a '{}'", callable_->name, type.text()));
    }
    if (!type.isNumeric() || !result.isNumeric() || canConvert(type, result))
        return convert(id, result, given->location);
    failIfReached(
        codes::kTypeMismatch, given->location,
        fmt::format("cannot convert '{}' to '{}', the result of '{}'", type.text(), result.text(), callable_->name));
    return addConstant({result, {}});
}

}  // namespace spvmix::frontend::sema
