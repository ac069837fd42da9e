// Calls: what is called, which overload, and how the arguments travel.
#include <algorithm>

#include "frontend/lower/intrinsics.h"
#include "frontend/sema/builtin_types.h"

namespace spvmix::frontend::sema {
namespace {

using Area = Search::Area;
constexpr MemberKinds kCallable = kMethod | kBroken;

/// The last bit stands for all later arguments too.
uint64_t bitOf(size_t argument) {
    return uint64_t{1} << std::min<size_t>(argument, 63);
}

uint64_t outputsOf(std::span<const LookupResult> candidates) {
    uint64_t outputs = 0;
    for (const LookupResult& candidate : candidates) {
        size_t position = 0;
        for (const CallParameter& parameter : candidate.callable().parameters) {
            if (parameter.node == nullptr) continue;
            if (parameter.declared.direction != Direction::In) outputs |= bitOf(position);
            ++position;
        }
    }
    return outputs;
}

/// A whole local of the right type can be handed over itself: the callee has no other way to see it.
bool canPassDirectly(const Value& argument, const Type& type, std::span<const Value> all) {
    const auto isSameVariable = [&](const Value& other) {
        return other.is(Category::Place) && other.term.id == argument.term.id;
    };
    return argument.is(Category::Place) && argument.storage == Storage::Function && argument.indices.empty() &&
           argument.pickCount == 0 && argument.type() == type &&
           std::count_if(all.begin(), all.end(), isSameVariable) == 1;
}

bool isResourceStruct(const Value& value) {
    return value.is(Category::ResourceStruct);
}

std::vector<Value> spreadArguments(std::span<const Value> arguments) {
    std::vector<Value> leaves;
    for (const Value& argument : arguments) {
        for (const Value& leaf : isResourceStruct(argument) ? std::span(argument.leaves) : std::span(&argument, 1)) {
            leaves.push_back(leaf);
            leaves.back().location = argument.location;
        }
    }
    return leaves;
}

}  // namespace

Value Lowerer::call(const Node& node) {
    if (node[0].is(Kind::Name)) return callByName(node);
    if (node[0].is(Kind::Member)) return callOnObject(node);
    return expression(node[0]) ? fail(codes::kInvalidOperands, node.location, "only a method can be called") : RValue();
}

Value Lowerer::callByName(const Node& node) {
    const Node& callee = node[0];
    if (const std::optional<Type> type = numericType(callee.text)) return constructor(node, *type);
    if (callable_ != nullptr && !callable_->owningStruct.is(TypeKind::Void)) {
        const std::string name = fmt::format("{}::{}", callable_->owningStruct.structName(), callee.text);
        const std::vector<LookupResult> siblings = scope_.findAll(name, kCallable, unqualified());
        const Local* self = locals_.find("this");
        const Value object = self != nullptr ? self->value : Value();
        if (!siblings.empty()) return callMethod(node, siblings, object ? &object : nullptr);
    }
    const std::vector<LookupResult> candidates = scope_.findAll(callee.text, kCallable, unqualified());
    if (!candidates.empty()) return callMethod(node, candidates, nullptr);
    if (const Intrinsic* intrinsic = findIntrinsic(callee.text)) {
        std::optional<std::vector<Value>> values = arguments(node, intrinsic->outputs);
        return values ? callIntrinsic(*this, *intrinsic, {}, *values, node.location) : RValue();
    }
    if (callee.text == "sizeof") return sizeOf(node);
    if (namesType(callee.text)) {
        const std::optional<Type> type = namedType(callee);
        return type ? constructor(node, *type) : RValue();
    }

    if (const std::string_view reason = whyUnsupported(callee.text); !reason.empty()) {
        return fail(codes::kUnsupported, node.location, fmt::format("'{}' is not supported: {}", callee.text, reason));
    }
    if (locals_.find(callee.text) != nullptr || scope_.find(callee.text, kValues, unqualified())) {
        return fail(codes::kInvalidOperands, node.location, fmt::format("'{}' is not a method", callee.text));
    }
    std::vector<std::string_view> names = scope_.namesIn(kMethod, unqualified());
    collectIntrinsicNames(names);
    collectBuiltinTypeNames(names);
    scope_.suggest(
        scope_.error(codes::kUndeclaredName, node.location, fmt::format("method '{}' is not declared", callee.text)),
        callee.text, names);
    arguments(node, UINT64_MAX);
    return {};
}

Value Lowerer::callOnObject(const Node& node) {
    const Node& access = node[0];
    if (access[0].is(Kind::Name) && locals_.find(access[0].text) == nullptr &&
        !scope_.find(access[0].text, kValues, unqualified())) {
        const LookupResult type = findType(access[0].text);
        const bool isStruct = type && type.member->value.type.is(TypeKind::Struct);
        if (isStruct && !scope_.findAncestor(access[0].text))
            return callOnStruct(node, type.member->value.type, nullptr);
    }
    const Value object = expression(access[0]);
    if (!object) {
        arguments(node, UINT64_MAX);
        return {};
    }
    if (object.is(Category::Node) || object.is(Category::Qualifier)) {
        std::vector<LookupResult> candidates = scope_.findAll(access.text, kCallable, object.members);
        // What comes before this shader in a node need not be one of its bases.
        if (object.members.area == Area::Bases) {
            for (const LookupResult& own : scope_.findAll(access.text, kMethod)) {
                if (own.owner.ref == scope_.self().ref && own.member->node->has(ast::kOverride))
                    candidates.push_back(own);
            }
        }
        if (!candidates.empty()) return callMethod(node, candidates, &object);

        const bool isOther = object.members.area == Area::Other;
        const std::string_view shader = (isOther ? *object.members.shader.interface : scope_.interface()).name();
        const std::vector<std::string_view> names = scope_.namesIn(kMethod, object.members);
        std::string message = object.members.area == Area::Bases
                                  ? fmt::format("no base of '{}' has a method '{}'", shader, access.text)
                                  : fmt::format("shader '{}' has no method '{}'", shader, access.text);
        scope_.suggest(scope_.error(codes::kUnknownMember, access.location, std::move(message)), access.text, names);
        return {};
    }
    if (object.is(Category::NodeArray)) return load(object);
    if (object.type().is(TypeKind::Struct)) return callOnStruct(node, object.type(), &object);

    if (const Intrinsic* method = findMethod(object, access.text)) {
        std::optional<std::vector<Value>> values = arguments(node, method->outputs);
        return values ? callIntrinsic(*this, *method, object, *values, access.location) : RValue();
    }
    std::vector<std::string_view> names;
    collectMethodNames(object, names);
    const std::string type =
        object.is(Category::OutputStream) ? "an output stream" : fmt::format("'{}'", object.type().text());
    scope_.suggest(
        scope_.error(codes::kUnknownMember, access.location, fmt::format("{} has no method '{}'", type, access.text)),
        access.text, names);
    return {};
}

Value Lowerer::callOnStruct(const Node& node, const Type& type, const Value* object) {
    const std::string name = fmt::format("{}::{}", type.structName(), node[0].text);
    const std::vector<LookupResult> candidates =
        scope_.findAll(name, kCallable, {context_.isFileLevel ? Area::File : Area::Everywhere});
    if (!candidates.empty()) return callMethod(node, candidates, object);
    return fail(codes::kUnknownMember, node[0].location,
                fmt::format("struct '{}' has no method '{}'", type.text(), node[0].text));
}

std::optional<std::vector<Value>> Lowerer::arguments(const Node& call, uint64_t outputs) {
    std::vector<Value> values;
    values.reserve(call.childCount);
    bool isValid = true;
    for (const Node* argument : call.children().subspan(1)) {
        Value value = expression(*argument);
        const bool isOutput = (outputs & bitOf(values.size())) != 0;
        const bool mayBeWritten = isOutput && value.category <= Category::Streams;
        if (value.is(Category::ResourceStruct)) {
            if (!isOutput) value.leaves = readLeaves(value);
        } else if (!mayBeWritten && !value.is(Category::Computed) && !value.isResource() &&
                   !value.is(Category::OutputStream)) {
            value = load(value);
            value.location = argument->location;
        }
        isValid = isValid && value;
        values.push_back(std::move(value));
    }
    return isValid ? std::optional(std::move(values)) : std::nullopt;
}

Value Lowerer::callMethod(const Node& node, std::span<const LookupResult> candidates, const Value* object) {
    if (std::any_of(candidates.begin(), candidates.end(),
                    [](const LookupResult& found) { return found.member->kind == kBroken; })) {
        scope_.noteBrokenUse();
        return {};
    }
    const Intrinsic* intrinsic = node[0].is(Kind::Name) ? findIntrinsic(node[0].text) : nullptr;
    std::optional<std::vector<Value>> values =
        arguments(node, outputsOf(candidates) | (intrinsic != nullptr ? intrinsic->outputs : 0));
    if (!values) return {};
    std::vector<Argument> types;
    types.reserve(values->size());
    for (const Value& value : *values) types.push_back({value.type(), value.primitive});

    Overload overload = chooseOverload(candidates, types);
    if (!overload.best && intrinsic != nullptr) return callIntrinsic(*this, *intrinsic, {}, *values, node.location);
    if (!overload.best) return reportNoOverload(node, candidates, types);
    if (overload.rival) {
        Diagnostic& error =
            scope_.error(codes::kAmbiguousCall, node[0].location,
                         fmt::format("the call of '{}' with {} is ambiguous", node[0].text, describe(types)));
        for (const LookupResult& tied : {overload.best, overload.rival}) {
            scope_.noteDeclaration(error, tied, fmt::format("it could be '{}'", describe(tied.callable())));
        }
        return {};
    }
    if (candidates.size() > 1) overload.best = matchPrecision(node, overload.best);
    if (object == nullptr) warnOfRivalChain(node, overload.best, candidates);
    const Callable& callee = overload.best.callable();
    if (callee.takesThis()) {
        if (object == nullptr || !(object->type() == callee.owningStruct)) {
            return fail(codes::kWrongArguments, node[0].location,
                        fmt::format("'{}' must be called on an object", callee.name));
        }
        values->insert(values->begin(), *object);
    }
    return invoke(overload.best, *values, callee.owningStruct.is(TypeKind::Void) ? object : nullptr, node[0].location);
}

/// Two bases may each start a chain of one signature. A call then goes to the first, whatever the second overrides.
void Lowerer::warnOfRivalChain(const Node& node, const LookupResult& chosen, std::span<const LookupResult> candidates) {
    if (chosen.isFileLevel() || chosen.owner.ref == scope_.self().ref) return;
    for (const LookupResult& other : candidates) {
        if (other.isFileLevel() || other.member == chosen.member ||
            other.callable().signature != chosen.callable().signature)
            continue;
        if (other.declarations().methods[other.member->index].chainOwner != ir::kOwnClass) continue;
        const std::string_view first = chosen.owner.interface->name();
        scope_.warning(codes::kAmbiguousName, node[0].location,
                       fmt::format("'{}' declares '{}' without overriding that of '{}', so this call never reaches it",
                                   other.owner.interface->name(), node[0].text, first));
        return;
    }
}

RValue Lowerer::reportNoOverload(const Node& node, std::span<const LookupResult> candidates,
                                 std::span<const Argument> arguments) {
    constexpr size_t kMaxNotes = 8;
    Diagnostic& error =
        scope_.error(codes::kWrongArguments, node[0].location,
                     fmt::format("no overload of '{}' takes the arguments {}", node[0].text, describe(arguments)));
    std::unordered_set<Hash> listed;
    for (const LookupResult& candidate : candidates) {
        if (listed.size() == kMaxNotes || !listed.insert(candidate.callable().signature).second) continue;
        scope_.noteDeclaration(error, candidate, fmt::format("there is '{}'", describe(candidate.callable())));
    }
    return {};
}

RValue Lowerer::invoke(const LookupResult& callee, std::span<const Value> arguments, const Value* object,
                       Location location) {
    const Callable& callable = callee.callable();
    std::span<const CallParameter> parameters = callable.parameters;
    std::vector<CallParameter> leafParameters;
    std::vector<Value> leaves;
    if (std::any_of(arguments.begin(), arguments.end(), isResourceStruct)) {
        parameters = leafParameters = spread(parameters);
        arguments = leaves = spreadArguments(arguments);
    }
    std::vector<Operand> operands(1);
    std::vector<uint32_t> buffers;
    std::vector<std::pair<const Value*, Value>> copiesBack;
    bool isValid = true;
    for (size_t i = 0; i < parameters.size(); ++i) {
        const CallParameter& parameter = parameters[i];
        const Type& type = parameter.declared.type;
        if (parameter.isOutputStream()) continue;
        if (i >= arguments.size()) {
            operands.push_back(code_.constant(parameter.defaultValue.value_or(Constant())));
            continue;
        }
        const Value& argument = arguments[i];
        // A method of a struct may be called on one that cannot be written, and then works on a copy.
        const bool isCopyOfThis = parameter.node == nullptr &&
                                  (argument.readOnlyBecause != nullptr ||
                                   ((argument.is(Category::Computed) || argument.isCopy) && argument.variable.empty()));
        if (argument.isResource() && argument.storage == Storage::None) {
            return fail(codes::kNotAValue, argument.location,
                        fmt::format("no resource has been assigned to the '{}' in this struct", type.text()));
        }
        checkCoherence(parameter.node, argument);
        if (isStorageBuffer(innermost(type))) {
            if (!argument.indices.empty()) {
                return fail(codes::kUnsupported, argument.location,
                            "one buffer of an array cannot be passed: pass the array");
            }
            buffers.push_back(argument.term.id.index);
        } else if (argument.isResource()) {
            operands.push_back(pointerTo(argument));
        } else if (parameter.declared.direction == Direction::In) {
            operands.push_back(code_.convert(load(argument), type).id);
        } else if (!isCopyOfThis && !checkWritable(argument)) {
            isValid = false;
        } else if (!isCopyOfThis && canPassDirectly(argument, type, arguments)) {
            operands.push_back(argument.term.id);
        } else {
            Value temporary = newLocal(type);
            if (parameter.declared.direction == Direction::InOut) store(temporary, load(argument));
            operands.push_back(temporary.term.id);
            if (!isCopyOfThis) copiesBack.emplace_back(&argument, std::move(temporary));
        }
    }
    if (!isValid) return {};
    if (callee.isFileLevel() && ast::Function{*callable.node}.body() == nullptr) {
        return fail(codes::kUndeclaredName, location, fmt::format("'{}' has no body above the shader", callable.name));
    }
    operands[0] = calleeSymbol(callee, object, buffers, location);
    code_.setLocation(location);
    RValue result = code_.late(Op::Call, callable.result, operands);
    for (const auto& copy : copiesBack) store(*copy.first, load(copy.second));
    return result;
}

Operand Lowerer::calleeSymbol(const LookupResult& callee, const Value* object, std::span<const uint32_t> buffers,
                              Location location) {
    const Callable& callable = callee.callable();
    ir::Symbol symbol{
        .member = callable.signature, .type = callable.spirvType, .name = callable.name, .location = location};
    if (callee.isFileLevel()) {
        symbol.kind = ir::SymbolKind::DirectCall;
        symbol.index = scope_.requestFileFunction(callee.member->index);
        return code_.symbol(std::move(symbol), buffers);
    }
    symbol.isStage = callee.declarations().methods[callee.member->index].isStage;
    if (object != nullptr && object->is(Category::Node)) {
        symbol.via = object->term.id.index;
        return code_.symbol(std::move(symbol), buffers);
    }
    if (object != nullptr && object->members.area == Area::Bases) symbol.kind = ir::SymbolKind::BaseCall;
    const MemberTable& own = scope_.interface().members;
    for (const Member& member : own.find(ir::hashBytes(callable.name))) {
        if (member.kind == kMethod && own.callables[member.index].signature == callable.signature)
            symbol.index = member.index;
    }
    if (context_.isStage && !symbol.isStage) scope_.requireFullImport(*callee.owner.ref);
    return code_.symbol(std::move(symbol), buffers);
}

}  // namespace spvmix::frontend::sema
