// Beyond indices, a link takes for granted what kind of thing each of them leads to.
#include <algorithm>
#include <bit>

#include "ir/storage/fragment_file/format.h"

namespace spvmix::ir::fragment_file {
namespace {

enum class Sort : uint8_t { Function, Variable, Node };

Sort sortOf(const Symbol& symbol) {
    if (symbol.kind <= SymbolKind::DirectCall) return Sort::Function;
    return symbol.kind < SymbolKind::Slot ? Sort::Variable : Sort::Node;
}

/// A link passes these on as they are.
template <class Message>
bool saysSomething(const Message& stored) {
    return !stored.code.empty() && !stored.message.empty();
}

bool isOfRightKinds(const Diagnostic& warning) {
    return warning.severity == Severity::Warning && saysSomething(warning);
}

bool isOfRightKinds(const Function& function) {
    if (!std::ranges::all_of(function.faults, saysSomething<DeferredError>)) return false;
    const auto is = [&](uint32_t symbol, Sort sort) { return sortOf(function.symbols[symbol]) == sort; };
    for (const Symbol& symbol : function.symbols) {
        if (symbol.isInCode && sortOf(symbol) == Sort::Node) return false;
        const bool isOfVariable = sortOf(symbol) == Sort::Variable && symbol.kind != SymbolKind::Variable;
        if (symbol.via != kNone && !is(symbol.via, isOfVariable ? Sort::Variable : Sort::Node)) return false;
        for (const uint32_t argument : symbol.arguments.of(function.symbolArguments))
            if (!is(argument, Sort::Variable)) return false;
    }
    for (const Region& region : function.regions) {
        if (&region != &function.regions.front() && !is(region.slot, Sort::Node)) return false;
        for (const Use& use : region.uses.of(function.uses)) {
            if (use.access != Access::Foreach && !is(use.target, isCall(use.access) ? Sort::Function : Sort::Variable))
                return false;
        }
    }
    return true;
}

bool isData(const Type& type) {
    if (type.is(TypeKind::Array)) return isData(type.element());
    return type.isNumeric() || (type.is(TypeKind::Struct) && std::ranges::all_of(type.fields(), isData, &Field::type));
}

bool haveOneShape(const Type& logical, const Type& laidOut) {
    if (logical.is(TypeKind::Array))
        return laidOut.is(TypeKind::Array) && haveOneShape(logical.element(), laidOut.element());
    return std::ranges::equal(logical.fields(), laidOut.fields(), haveOneShape, &Field::type, &Field::type);
}

bool isStream(const Variable& variable) {
    return variable.kind == VariableKind::Stream || variable.kind == VariableKind::PatchStream;
}

bool isOfRightKinds(const Variable& variable) {
    const Type& type = variable.type;
    if (!variable.semanticName.empty() && !isStream(variable)) return false;
    if (variable.initialiser != kNone && variable.kind != VariableKind::Static) return false;
    if (variable.isEager && variable.initialiser == kNone) return false;
    if (type.is(TypeKind::RayQuery)) return variable.kind == VariableKind::Static;
    if (type.is(TypeKind::Array) && type.element().is(TypeKind::Streams))
        return variable.kind == VariableKind::GroupShared;
    if (variable.kind == VariableKind::Resource)
        return (type.is(TypeKind::Array) ? type.element() : type).is(TypeKind::Resource);
    if (variable.kind == VariableKind::SpecialisationConstant)
        return type.is(TypeKind::Scalar) && variable.defaultValue.size() == 1 && variable.block == kNone;
    return isData(type) && (variable.kind != VariableKind::Uniform || (std::has_single_bit(variable.layout.alignment) &&
                                                                       haveOneShape(type, variable.layout.type)));
}

bool isOfRightKinds(const Parameter& parameter) {
    if (parameter.role == ParameterRole::Streams) return parameter.type.is(TypeKind::Streams);
    return parameter.role != ParameterRole::Vertices ||
           (parameter.type.is(TypeKind::Array) && parameter.type.element().is(TypeKind::Streams));
}

/// See plain_hlsl.h.
bool keepsPlainRules(const Fragment& fragment) {
    for (const uint32_t method : indexDeclarations(fragment).entryMethods) {
        if (method == kNone) continue;
        for (const Parameter& parameter : fragment.methodDetails[method].parameters) {
            const std::string_view prefix = parameter.direction == Direction::In ? "in." : "out.";
            if (parameter.stream != kNone && !fragment.variables[parameter.stream].name.text.starts_with(prefix))
                return false;
        }
    }
    return std::ranges::none_of(fragment.variables, [](const Variable& variable) {
        return variable.kind == VariableKind::Uniform && variable.block == kNone;
    });
}

}  // namespace

bool hasRightKinds(const Fragment& fragment) {
    const auto areRight = [](const auto& items) {
        return std::all_of(items.begin(), items.end(), [](const auto& item) { return isOfRightKinds(item); });
    };
    const auto isStreamOrNone = [&](uint32_t index) { return index == kNone || isStream(fragment.variables[index]); };
    for (const MethodDetails& method : fragment.methodDetails) {
        if (!areRight(method.parameters) || !isStreamOrNone(method.resultStream)) return false;
        for (const Parameter& parameter : method.parameters)
            if (!isStreamOrNone(parameter.stream)) return false;
    }
    for (const Variable& variable : fragment.variables) {
        if (variable.counter != kNone && fragment.variables[variable.counter].kind != VariableKind::Resource)
            return false;
    }
    const ShaderRef& self = fragment.self();
    return areRight(fragment.functions) && areRight(fragment.variables) && areRight(fragment.warnings) &&
           (fragment.kind != ShaderKind::PlainHlsl || keepsPlainRules(fragment)) &&
           ShaderRef::make(self.name, fragment.generics, self.arguments).linkArguments == self.linkArguments;
}

}  // namespace spvmix::ir::fragment_file
