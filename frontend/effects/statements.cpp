// Running an effect's statements, and ending with an error.
#include <fmt/core.h>

#include "frontend/effects/codes.h"
#include "frontend/effects/interpreter.h"
#include "frontend/effects/values.h"
#include "frontend/syntax/parts.h"
#include "support/diagnostics.h"
#include "support/errors.h"

namespace spvmix::frontend {
namespace {

using ast::Kind;

/// Of statements, expressions and nodes together, so that it bounds the stack.
constexpr uint32_t kMaxRecursionDepth = 1024;
constexpr size_t kMaxCallerNotes = 6;

}  // namespace

Definition findDefinition(const Parse& parse, Kind kind, std::string_view name) {
    Definition found;
    for (const ast::Node* node : kind == Kind::Effect ? parse.file.effects : parse.file.params) {
        if (node->text == name) found = {&parse, node};
    }
    return found;
}

Result<Composition> runEffect(const Definition& effect, std::string_view child, const EffectParameters& parameters,
                              EffectCatalog& catalog) {
    return Interpreter(catalog, parameters, child).run(effect);
}

Result<Composition> expandEffects(const Composition& composition, const EffectParameters& parameters,
                                  EffectCatalog& catalog) {
    return Interpreter(catalog, parameters, {}).expand(composition);
}

Result<Composition> Interpreter::run(const Definition& effect) {
    Composition result;
    try {
        runEffect(effect, nullptr, result);
    } catch (const Stop&) {
        if (hasErrors(diagnostics_)) return {.diagnostics = std::move(diagnostics_)};
    }
    if (!child_.empty() && !hasMetChild_) {
        diagnostics_.push_back(makeWarning(
            codes::kUnknownChild,
            fmt::format("effect '{}' reached no 'mixin child {}', so all of it is mixed in", effect.node->text, child_),
            effect.parse->locate(effect.node->location)));
    }
    return {std::move(result), std::move(diagnostics_)};
}

Result<Composition> Interpreter::expand(const Composition& composition) {
    Composition result;
    try {
        mixComposition(composition, nullptr, result);
    } catch (const Stop&) {
        if (hasErrors(diagnostics_)) return {.diagnostics = std::move(diagnostics_)};
    }
    result.pass = composition.pass;
    return {std::move(result), std::move(diagnostics_)};
}

Interpreter::Level::Level(Interpreter& interpreter, const ast::Node* node) : interpreter_(interpreter) {
    const bool isTooLong = !interpreter.frames_.empty() && ++interpreter.steps_ > kMaxEffectSteps;
    if (isTooLong || interpreter.depth_ == kMaxRecursionDepth) {
        if (!node && !interpreter.frames_.empty()) node = interpreter.frame().definition.node;
        interpreter.fail(node ? interpreter.originOf(*node) : nullptr, codes::kEffectLimit,
                         isTooLong ? fmt::format("the effect is still running after {} steps", kMaxEffectSteps)
                                   : fmt::format("this nests more than {} deep", kMaxRecursionDepth));
    }
    ++interpreter.depth_;
}

Composition::Origin Interpreter::originOf(const ast::Node& node) {
    return std::make_shared<SourceLocation>(frame().definition.parse->locate(node.location));
}

void Interpreter::fail(const ast::Node& node, const char* code, std::string message) {
    fail(originOf(node), code, std::move(message));
}

void Interpreter::fail(const Origin& origin, const char* code, std::string message) {
    Diagnostic error = makeError(code, std::move(message), origin ? *origin : SourceLocation());
    for (auto inner = frames_.rbegin(); inner != frames_.rend() && error.notes.size() < kMaxCallerNotes; ++inner) {
        if (!inner->caller) continue;
        error.notes.push_back({fmt::format("'{}' is used here", inner->definition.node->text), *inner->caller});
    }
    diagnostics_.push_back(std::move(error));
    throw Stop();
}

Definition Interpreter::find(Kind kind, std::string_view name) {
    if (!frames_.empty()) {
        if (const Definition beside = findDefinition(*frame().definition.parse, kind, name)) return beside;
    }
    const Definition found = catalog_.find(kind, name, diagnostics_);
    if (hasErrors(diagnostics_)) throw Stop();
    return found;
}

void Interpreter::runEffect(const Definition& effect, const Origin& caller, Composition& target) {
    if (frames_.size() >= kMaxEffectDepth) {
        fail(caller, codes::kEffectLimit,
             fmt::format("effects mix each other in more than {} deep, ending with '{}'", kMaxEffectDepth,
                         effect.node->text));
    }
    frames_.push_back({effect, caller});
    executeAll(effect.node->children(), target);
    frames_.pop_back();
}

Interpreter::Flow Interpreter::executeAll(ast::Nodes statements, Composition& target) {
    for (const ast::Node* statement : statements) {
        if (const Flow flow = execute(*statement, target); flow != Flow::Next) return flow;
    }
    return Flow::Next;
}

Interpreter::Flow Interpreter::executeScoped(const ast::Node* statement, Composition& target) {
    if (!statement) return Flow::Next;
    const size_t localCount = frame().locals.size();
    const Flow flow = execute(*statement, target);
    frame().locals.resize(localCount);
    return flow;
}

Interpreter::Flow Interpreter::execute(const ast::Node& statement, Composition& target) {
    const Level level(*this, &statement);
    const size_t localCount = frame().locals.size();
    Flow flow = Flow::Next;
    switch (statement.kind) {
        case Kind::Declaration:
            for (const ast::Node* variable : statement.children()) declare(*variable);
            return Flow::Next;
        case Kind::Expression: evaluate(ast::ExpressionStmt(statement).expression()); break;
        case Kind::UsingParams:
            frame().parameterClasses.push_back(statement.text.substr(statement.text.rfind('.') + 1));
            break;
        case Kind::Block: flow = executeAll(statement.children(), target); break;
        case Kind::If: {
            const ast::IfStmt branch(statement);
            flow = executeScoped(isTrue(evaluate(branch.condition())) ? &branch.then() : branch.otherwise(), target);
            break;
        }
        case Kind::For:
        case Kind::While:
        case Kind::DoWhile: flow = executeLoop(statement, target); break;
        case Kind::Foreach: flow = executeForeach(statement, target); break;
        case Kind::Break: return Flow::Break;
        case Kind::Continue: return Flow::Continue;
        case Kind::Return: return Flow::Return;
        case Kind::Discard: throw Stop();
        case Kind::Mixin:
        case Kind::MixinCompose:
        case Kind::MixinMacro:
        case Kind::MixinChild:
        case Kind::MixinRemove:
        case Kind::MixinClone: flow = executeMixin(statement, target); break;
        default: fail(statement, codes::kEffectUnsupported, "an effect cannot use this construct");
    }
    frame().locals.resize(localCount);
    return flow;
}

Interpreter::Flow Interpreter::executeLoop(const ast::Node& loop, Composition& target) {
    const bool isFor = loop.is(Kind::For);
    const ast::Node* condition = isFor ? ast::ForStmt(loop).condition() : &ast::WhileStmt(loop).condition();
    const ast::Node& body = isFor ? ast::ForStmt(loop).body() : ast::WhileStmt(loop).body();
    const ast::Node* step = isFor ? ast::ForStmt(loop).step() : nullptr;
    if (const ast::Node* start = isFor ? ast::ForStmt(loop).start() : nullptr) execute(*start, target);
    bool skipsCondition = loop.is(Kind::DoWhile);
    while (std::exchange(skipsCondition, false) || !condition || isTrue(evaluate(*condition))) {
        const Flow flow = executeScoped(&body, target);
        if (flow == Flow::Return) return flow;
        if (flow == Flow::Break) break;
        if (step) evaluate(*step);
    }
    return Flow::Next;
}

Interpreter::Flow Interpreter::executeForeach(const ast::Node& loop, Composition& target) {
    const ast::ForeachStmt parts(loop);
    const EffectValue collection = evaluate(parts.collection());
    if (collection.isNull()) return Flow::Next;
    const auto* elements = collection.as<EffectValue::List>();
    if (!elements) {
        fail(parts.collection(), codes::kEffectValue,
             fmt::format("'foreach' needs a list, but this is {}", kindOf(collection)));
    }
    for (const EffectValue& element : *elements) {
        EffectValue value = convert(loop, element, parts.type().text);
        frame().locals.push_back({loop.text, parts.type().text, std::move(value)});
        const Flow flow = executeScoped(&parts.body(), target);
        frame().locals.pop_back();
        if (flow == Flow::Return) return flow;
        if (flow == Flow::Break) break;
    }
    return Flow::Next;
}

void Interpreter::declare(const ast::Node& variable) {
    if (!variable.is(Kind::Variable)) fail(variable, codes::kEffectUnsupported, "an effect cannot declare types");
    const ast::Variable view{variable};
    const std::string_view type = view.type().text;
    EffectValue value = convert(variable, view.initialiser() ? evaluate(*view.initialiser()) : EffectValue(), type);
    frame().locals.push_back({variable.text, type, std::move(value)});
}

}  // namespace spvmix::frontend
