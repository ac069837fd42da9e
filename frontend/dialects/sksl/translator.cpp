// The program as a whole, and its functions.
#include "frontend/dialects/sksl/translator.h"

#include <algorithm>

#include "frontend/dialects/sksl/sksl.h"
#include "frontend/source/codes.h"

namespace spvmix::frontend::sksl {
namespace {

constexpr size_t kMaxParameters = 255;  // SPIR-V's own limit.

}  // namespace

Translator::Translator(const Interface& interface, Resolver& resolver, bool namesLocals)
    : interface_(interface),
      module_{.declarations = interface.declarations},
      scope_(interface, module_.declarations, resolver),
      namesLocals_(namesLocals) {}

Value Translator::fail(std::string_view code, Location location, std::string message) {
    scope_.error(code, location, std::move(message));
    return {};
}

Result<ir::tac::Module> Translator::run() {
    const Parse& parse = *interface_.source.parse;
    routine_ = &routines_.emplace_back();
    routine_->function = {.name = fmt::format("{}.Shade", interface_.name()),
                          .result = floatType(4),
                          .location = module_.declarations.location};
    Emitter shade(routine_->function);
    code_ = &shade;
    shade.setLocation(module_.declarations.location);
    const Operand frag = shade.parameter(floatType(2));

    reserveUniforms(parse.file.declarations);
    for (const Node* node : parse.file.declarations) declareAtTop(*node);
    callMain(frag);
    const std::optional<uint64_t> operations = scope_.errorCount() == 0 ? checkWork(routines_, scope_) : std::nullopt;
    if (operations) {
        for (Routine& routine : routines_) hintUnrolling(routine.function, *operations <= kMaxUnrolledOperations);
    }
    code_ = nullptr;
    if (interface_.hasErrors || scope_.errorCount() != 0) return {std::nullopt, scope_.takeErrors()};

    for (Routine& routine : routines_) module_.functions.push_back(std::move(routine.function));
    module_.declarations.methods.front().function = 0;
    module_.declarations.files.push_back({parse.sources.front()->path, {}});
    return {std::move(module_), {}};
}

void Translator::declareBroken(const Node& node) {
    fail(syntax_codes::kSyntax, node.location, "this declaration cannot be read");
    brokenFunctions_.insert(node.text);
    if (names_.find(node.text) == nullptr) names_.add(node.text, {.node = &node});
}

void Translator::declareAtTop(const Node& node) {
    code_->setLocation(node.location);
    if (node.is(Kind::Error)) return declareBroken(node);
    if (node.is(Kind::Function)) return declareFunction(node);
    if (node.is(Kind::Struct)) return declareStruct(node);
    addName(node, node.has(ast::kUniform) ? uniform(node) : variable(node, true));
}

std::optional<Translator::Signature> Translator::signatureOf(const Node& node) {
    const ast::Function function{node};
    const std::optional<SkType> result = namedType(function.result());
    bool isValid = checkDecorations(node, 0, "a function") && result;
    Signature signature{.node = &node, .result = result.value_or(SkType())};
    for (const Node* parameter : function.parameters()) {
        const std::optional<SkType> type = variableType(*parameter, ast::kConst | ast::kIn | ast::kOut, "a parameter");
        if (const Node* value = ast::Variable{*parameter}.initialiser()) {
            fail(sksl_codes::kNotSksl, value->location, "a parameter cannot have a default value");
        }
        if (parameter->has(ast::kConst) && parameter->has(ast::kOut)) {
            fail(codes::kInvalidDeclaration, parameter->location, "an 'out' parameter cannot be 'const'");
        }
        isValid = isValid && type;
        signature.parameters.push_back(type.value_or(SkType()));
        const ir::Direction written = parameter->has(ast::kIn) ? ir::Direction::InOut : ir::Direction::Out;
        signature.directions.push_back(parameter->has(ast::kOut) ? written : ir::Direction::In);
    }
    if (signature.parameters.size() >= kMaxParameters) {
        fail(codes::kTooLarge, node.location,
             fmt::format("'{}' must have fewer than {} parameters", node.text, kMaxParameters));
    }
    if (const Symbol* other = names_.find(node.text);
        builtInType(node.text) || (other && other->is == Symbol::Is::Type)) {
        fail(codes::kRedefinition, node.location, fmt::format("'{}' is the name of a type", node.text));
    }
    return isValid ? std::optional(std::move(signature)) : std::nullopt;
}

void Translator::declareFunction(const Node& node) {
    std::optional<Signature> signature = signatureOf(node);
    if (!signature) {
        brokenFunctions_.insert(node.text);
        return;
    }
    std::vector<Signature>& overloads = signatures_[node.text];
    auto earlier = std::find_if(overloads.begin(), overloads.end(),
                                [&](const Signature& other) { return other.parameters == signature->parameters; });
    if (earlier == overloads.end()) {
        constexpr size_t kMaxOverloads = 256;
        if (overloads.size() == kMaxOverloads) {
            fail(codes::kTooLarge, node.location,
                 fmt::format("'{}' has more than {} overloads", node.text, kMaxOverloads));
            return;
        }
        signature->function = static_cast<uint32_t>(routines_.size());
        routines_.emplace_back();
        return defineFunction(overloads.emplace_back(std::move(*signature)));
    }
    const bool agrees = earlier->result == signature->result && earlier->directions == signature->directions;
    if (!agrees || (earlier->isDefined() && signature->isDefined())) {
        scope_
            .error(codes::kRedefinition, node.location,
                   fmt::format("function '{}{}' is already {}", node.text, describe(signature->parameters),
                               agrees ? "defined" : "declared with another result or other 'out' parameters"))
            .notes.push_back({"the first is here", scope_.locate(earlier->node->location)});
    } else if (signature->isDefined()) {
        earlier->node = &node;
        defineFunction(*earlier);
    }
}

/// A prototype gets an empty body, until its definition replaces that.
void Translator::defineFunction(const Signature& signature) {
    const Node& node = *signature.node;
    Routine& routine = routines_[signature.function];
    routine = {{.name = fmt::format("{}.{}", interface_.name(), node.text),
                .result = signature.result.type,
                .location = node.location}};
    Emitter body(routine.function);
    body.setLocation(node.location);
    std::vector<Operand> given;
    for (size_t i = 0; i < signature.parameters.size(); ++i) {
        const bool isCopy = signature.directions[i] == ir::Direction::In;
        given.push_back(body.parameter(signature.parameters[i].type, isCopy ? Storage::None : Storage::Function));
    }
    if (!signature.isDefined()) return;

    Routine* const outerRoutine = std::exchange(routine_, &routine);
    Emitter* const outerCode = std::exchange(code_, &body);
    function_ = &signature;
    const Names::Block parameters(names_);
    for (size_t i = 0; i < given.size(); ++i) {
        const Node& parameter = *ast::Function{node}.parameters()[i];
        const SkType& type = signature.parameters[i];
        if (parameter.text.empty()) continue;
        if (namesLocals_) body.nameLocal(given[i], parameter.text, parameter.location);
        addName(parameter, signature.directions[i] == ir::Direction::In
                               ? local(parameter, type, RValue(type.type, given[i]))
                               : Symbol{.is = Symbol::Is::Local, .type = type, .pointer = given[i]});
    }
    if ((scoped(*ast::Function{node}.body()) & kFallsThrough) != 0 && !signature.result.is(TypeKind::Void)) {
        fail(codes::kMissingReturn, node.location,
             fmt::format("'{}' can reach its end without returning a '{}'", node.text, signature.result.text()));
    }
    function_ = nullptr;
    code_ = outerCode;
    routine_ = outerRoutine;
}

void Translator::callMain(Operand frag) {
    for (const Node* node : interface_.source.parse->file.declarations) {
        if (!node->is(Kind::Function) || ast::Function{*node}.body() != nullptr) continue;
        for (const Signature& signature : signatures_[node->text]) {
            if (signature.node != node || !signature.firstCall) continue;
            fail(codes::kUndeclaredName, *signature.firstCall,
                 fmt::format("function '{}' is declared, but never defined", node->text));
        }
    }
    if (brokenFunctions_.contains("main")) return;

    const std::vector<Signature>& overloads = signatures_["main"];
    if (overloads.empty() && brokenFunctions_.contains("mainImage")) return;
    if (overloads.empty() && signatures_.contains("mainImage")) return callMainImage(frag);
    if (overloads.empty()) {
        fail(sksl_codes::kInvalidMain, module_.declarations.location, "the program has no 'half4 main(float2 frag)'");
        return;
    }
    const Signature& main = overloads.back();
    if (overloads.size() != 1 || !main.isDefined() || !(main.result.type == floatType(4)) ||
        main.parameters.size() != 1 || !(main.parameters[0].type == floatType(2)) ||
        main.directions[0] != ir::Direction::In) {
        fail(sksl_codes::kInvalidMain, main.node->location,
             "'main' must be defined once, as 'half4 main(float2 frag)'");
        return;
    }
    code_->mark(Op::Return, {emitCall(main, {frag}, main.node->location).id});
}

Result<ir::tac::Module> lowerProgram(const Interface& interface, Resolver& resolver, bool namesLocals) {
    return Translator(interface, resolver, namesLocals).run();
}

}  // namespace spvmix::frontend::sksl
