// Calls of the program's own functions, of intrinsics, and of a child's `eval`.
#include <algorithm>

#include "frontend/dialects/sksl/intrinsics.h"
#include "frontend/dialects/sksl/translator.h"
#include "frontend/syntax/parts.h"

namespace spvmix::frontend::sksl {
namespace {

std::optional<uint32_t> costOfCall(std::span<const SkType> arguments, std::span<const SkType> parameters) {
    if (arguments.size() != parameters.size()) return std::nullopt;
    uint32_t total = 0;
    for (size_t i = 0; i < arguments.size(); ++i) {
        const std::optional<uint32_t> cost = conversionCost(arguments[i], parameters[i]);
        if (!cost) return std::nullopt;
        total += *cost;
    }
    return total;
}

bool givesLiteralAsInteger(std::span<const SkType> arguments, std::span<const SkType> parameters) {
    for (size_t i = 0; i < arguments.size(); ++i) {
        if (arguments[i].precision == Precision::Literal && !parameters[i].holds(Scalar::Float)) return true;
    }
    return false;
}

}  // namespace

Value Translator::call(const Node& node) {
    const Node& callee = ast::CallExpr(node).callee();
    const auto isType = [&](const Node& name) {
        if (!name.is(Kind::Name)) return false;
        const Symbol* meaning = names_.find(name.text);
        return builtInType(name.text) || (meaning && meaning->is == Symbol::Is::Type);
    };
    if (callee.is(Kind::Member)) return evaluateChild(node);
    if (isType(callee) || (callee.is(Kind::Index) && isType(ast::IndexExpr(callee).object()))) {
        std::optional<SkType> type = namedType(callee.is(Kind::Name) ? callee : ast::IndexExpr(callee).object());
        if (type && callee.is(Kind::Index)) type = arrayType(*type, &ast::IndexExpr(callee).index(), callee.location);
        return type ? construct(node, *type) : Value();
    }
    if (callee.is(Kind::Name)) return callByName(node);
    return expression(callee) ? fail(codes::kNotAValue, callee.location, "this is not a function") : Value();
}

Value Translator::callByName(const Node& node) {
    const std::string_view name = ast::CallExpr(node).callee().text;
    std::vector<Signature> none;
    const auto found = signatures_.find(name);
    std::vector<Signature>& overloads = found != signatures_.end() ? found->second : none;

    // Each is read at once, which keeps the order of evaluation. The read of an `out` argument is dropped later.
    std::vector<Reference> places;
    std::vector<Value> values;
    std::vector<SkType> types;
    for (const Node* argument : ast::CallExpr(node).arguments()) {
        places.push_back(expression(*argument));
        types.push_back(values.emplace_back(load(places.back(), argument->location)).skType());
    }
    const Symbol* variable = names_.find(name);
    if (brokenFunctions_.contains(name) || (variable && variable->is == Symbol::Is::Broken) ||
        !std::all_of(values.begin(), values.end(), [](const Value& value) { return value.isValid; })) {
        return {};
    }
    code_->setLocation(node.location);

    // As in Skia, the first declared wins a tie.
    Signature* best = nullptr;
    uint32_t leastCost = UINT32_MAX;
    for (Signature& overload : overloads) {
        const uint32_t cost = costOfCall(types, overload.parameters).value_or(UINT32_MAX);
        if (cost < leastCost) best = &overload;
        leastCost = std::min(leastCost, cost);
    }
    // Intrinsics count as declared first, so `mod(7, 2)` is never the program's `mod(int, int)`.
    if (best != nullptr && !givesLiteralAsInteger(types, best->parameters)) return invoke(*best, places, values, node);

    const IntrinsicHost host{
        .code = *code_,
        .callBase = [&](std::string_view method, Operand argument) { return callBase(method, {argument}); },
        .output =
            [&](size_t i, const RValue& value) {
                if (checkWritable(places[i], ast::CallExpr(node).arguments()[i]->location)) store(places[i], value);
            }};
    if (Value result = callIntrinsic(name, values, host)) return result;
    if (best != nullptr) return invoke(*best, places, values, node);

    std::vector<std::string_view> candidates = intrinsicNames();
    if (!overloads.empty() || std::find(candidates.begin(), candidates.end(), name) != candidates.end()) {
        constexpr size_t kMaxNotes = 8;
        Diagnostic& error =
            scope_.error(codes::kWrongArguments, node.location,
                         fmt::format("no overload of '{}' takes the arguments {}", name, describe(types)));
        for (const Signature& overload : std::span(overloads).first(std::min(overloads.size(), kMaxNotes))) {
            error.notes.push_back({fmt::format("there is '{}{}'", name, describe(overload.parameters)),
                                   scope_.locate(overload.node->location)});
        }
        return {};
    }
    if (variable) return fail(codes::kNotAValue, node.location, fmt::format("'{}' is not a function", name));
    Diagnostic& error =
        scope_.error(codes::kUndeclaredName, node.location, fmt::format("function '{}' is not declared above", name));
    if (const std::string_view other = skslNameFor(name); !other.empty()) {
        error.notes.push_back({fmt::format("SkSL has '{}'", other), {}});
    } else if (scope_.errorCount() <= kMaxSuggestions) {
        for (const auto& entry : signatures_) candidates.push_back(entry.first);
        std::sort(candidates.begin(), candidates.end());
        scope_.suggest(error, name, candidates);
    }
    return {};
}

Value Translator::invoke(Signature& callee, std::span<const Reference> places, std::span<const Value> values,
                         const Node& node) {
    std::vector<Operand> operands;
    for (size_t i = 0; i < values.size(); ++i) {
        const Type& type = callee.parameters[i].type;
        if (callee.directions[i] == ir::Direction::In) {
            operands.push_back(code_->convert(values[i], type).id);
            continue;
        }
        if (!checkWritable(places[i], ast::CallExpr(node).arguments()[i]->location)) return {};
        operands.push_back(code_->local(type));
        code_->perform(
            spv::OpStore,
            {operands.back(), callee.directions[i] == ir::Direction::InOut ? values[i].id : code_->zero(type).id});
    }
    if (!callee.firstCall) callee.firstCall = node.location;
    Value result = emitCall(callee, operands, node.location);
    for (size_t i = 0; i < values.size(); ++i) {
        if (callee.directions[i] != ir::Direction::In)
            store(places[i], code_->op(spv::OpLoad, values[i].type, {operands[i]}));
    }
    return result;
}

Value Translator::emitCall(const Signature& callee, std::vector<Operand> arguments, Location location) {
    std::vector<Type> passed;
    for (size_t i = 0; i < arguments.size(); ++i) {
        const Type& type = callee.parameters[i].type;
        passed.push_back(callee.directions[i] == ir::Direction::In ? type : Type::pointer(Storage::Function, type));
    }
    code_->setLocation(location);
    arguments.insert(arguments.begin(), code_->symbol({.kind = ir::SymbolKind::DirectCall,
                                                       .index = callee.function,
                                                       .member = ir::hashBytes(callee.node->text),
                                                       .type = Type::function(callee.result.type, std::move(passed)),
                                                       .name = std::string(callee.node->text)}));
    return {code_->late(Op::Call, callee.result.type, arguments), callee.result.precision};
}

Value Translator::evaluateChild(const Node& node) {
    const Node& method = ast::CallExpr(node).callee();
    const ast::Nodes arguments = ast::CallExpr(node).arguments();
    const Reference child = expression(ast::MemberExpr(method).object());
    if (!child) return {};
    if (!child.type().is(TypeKind::Resource) || method.text != "eval") {
        return fail(codes::kUnknownMember, method.location,
                    fmt::format("'{}' has no method '{}'", child.value.skType().text(), method.text));
    }
    if (arguments.size() != 1) return fail(codes::kWrongArguments, method.location, "'eval' takes one 'float2'");
    const Value point = convert(computed(*arguments.front()), {floatType(2)}, arguments.front()->location);
    code_->setLocation(method.location);
    return point ? Value(callBase("EvaluateImage", {child.value.id, point.id}), Precision::Half) : Value();
}

RValue Translator::callBase(std::string_view method, std::vector<Operand> arguments) {
    const sema::Callable& callee = scope_.find(method, sema::kMethod).callable();
    arguments.insert(arguments.begin(),
                     code_->symbol({.member = callee.signature, .type = callee.spirvType, .name = callee.name}));
    return code_->late(Op::Call, callee.result, arguments);
}

}  // namespace spvmix::frontend::sksl
