#include "frontend/sema/names/overloads.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "frontend/sema/names/partial_order.h"
#include "frontend/syntax/namespaces.h"

namespace spvmix::frontend::sema {
namespace {

std::optional<ConversionCost> argumentCost(const Argument& argument, const CallParameter& parameter) {
    if (parameter.isOutputStream() || argument.outputStream != Primitive::None) {
        const bool fits = parameter.isOutputStream() && argument.outputStream == parameter.declared.primitive &&
                          argument.type == parameter.declared.type;
        return fits ? std::optional(ConversionCost{}) : std::nullopt;
    }
    const Type& type = parameter.declared.type;
    if (argument.keepsItsStruct && convertsByFields(argument.type, type)) return std::nullopt;
    if (isDerivedFrom(argument.type, type)) return conversionCost(argument.type, type);
    if (parameter.declared.direction == Direction::In) return conversionCost(argument.type, type, argument.isUntyped);
    const std::optional<ConversionCost> back = conversionCost(type, argument.type);
    if (parameter.declared.direction == Direction::Out || !back) return back;
    const std::optional<ConversionCost> there = conversionCost(argument.type, type);
    if (!there) return std::nullopt;
    return ConversionCost{std::max(there->rank, back->rank), there->detail};
}

std::optional<CallCost> callCost(const Callable& callable, std::span<const Argument> arguments) {
    const auto parameters = std::span(callable.parameters).subspan(callable.takesThis() ? 1 : 0);
    if (arguments.size() > parameters.size()) return std::nullopt;
    CallCost total;
    for (size_t i = 0; i < parameters.size(); ++i) {
        if (i >= arguments.size() && !parameters[i].defaultValue) return std::nullopt;
        const std::optional<ConversionCost> cost =
            i < arguments.size() ? argumentCost(arguments[i], parameters[i]) : ConversionCost{.detail = 1};
        if (!cost) return std::nullopt;
        total.add(*cost);
    }
    return total;
}

/// True of an override and what it overrides, and of overloads that differ only in precision.
bool haveSameParameters(const Callable& a, const Callable& b) {
    const auto isSame = [](const CallParameter& x, const CallParameter& y) {
        return x.declared.type == y.declared.type && x.declared.direction == y.declared.direction &&
               (!x.isOutputStream() || x.declared.primitive == y.declared.primitive);
    };
    return std::equal(a.parameters.begin(), a.parameters.end(), b.parameters.begin(), b.parameters.end(), isSame);
}

/// A plain function beats an instance of a template, and a more specialised template beats a more general one.
void breakTemplateTie(Overload& overload, const LookupResult& candidate) {
    const Node* mine = candidate.callable().templateNode;
    const auto beats = [&](const LookupResult& other) {
        const Node* theirs = other.callable().templateNode;
        return theirs != nullptr && (mine == nullptr || isMoreSpecialised(*mine, *theirs));
    };
    const Node* best = overload.best.callable().templateNode;
    if (beats(overload.best)) {
        if (overload.rival && beats(overload.rival)) overload.rival = {};
        overload.best = candidate;
    } else if (best != nullptr && !isMoreSpecialised(*best, *mine)) {
        overload.rival = candidate;
    }
}

}  // namespace

void CallCost::add(ConversionCost conversion) {
    detail_ += conversion.detail;
    if (conversion.rank == 0) return;
    ranks_.insert(std::upper_bound(ranks_.begin(), ranks_.end(), conversion.rank, std::greater()), conversion.rank);
}

bool CallCost::operator<(const CallCost& other) const {
    if (ranks_ == other.ranks_) return detail_ < other.detail_;
    return std::lexicographical_compare(ranks_.begin(), ranks_.end(), other.ranks_.begin(), other.ranks_.end());
}

Overload chooseOverload(std::span<const LookupResult> candidates, std::span<const Argument> arguments) {
    Overload overload;
    for (const LookupResult& candidate : candidates) {
        const Callable& callable = candidate.callable();
        const bool isTwin = overload.best && callable.templateNode == nullptr &&
                            overload.best.callable().templateNode == nullptr &&
                            haveSameParameters(callable, overload.best.callable());
        // An override may say `float` for `half`, and a method hides a function of the file.
        if (isTwin && (callable.parameterHash == overload.best.callable().parameterHash ||
                       candidate.isFileLevel() != overload.best.isFileLevel())) {
            continue;
        }
        std::optional<CallCost> cost = callCost(callable, arguments);
        if (!cost || (overload.best && overload.cost < *cost)) continue;
        if (!overload.best || *cost < overload.cost) {
            overload = {.best = candidate, .cost = std::move(*cost)};
            continue;
        }
        if (callable.templateNode != nullptr || overload.best.callable().templateNode != nullptr) {
            breakTemplateTie(overload, candidate);
            continue;
        }
        const bool isPrecisionTwin =
            isTwin && ast::spaceOf(*callable.node) == ast::spaceOf(*overload.best.callable().node);
        if (!isPrecisionTwin && candidate.isFileLevel() == overload.best.isFileLevel()) overload.rival = candidate;
    }
    return overload;
}

std::string describe(const Callable& callable) {
    std::string list;
    for (const CallParameter& parameter : callable.parameters) {
        if (parameter.node == nullptr) continue;
        const ir::Parameter& declared = parameter.declared;
        if (!list.empty()) list += ", ";
        if (declared.direction != Direction::In) list += declared.direction == Direction::Out ? "out " : "inout ";
        list += frontend::describe(
            Argument{declared.type, parameter.isOutputStream() ? declared.primitive : Primitive::None});
    }
    return fmt::format("{} {}({})", frontend::describe(callable.result), callable.name, list);
}

}  // namespace spvmix::frontend::sema
