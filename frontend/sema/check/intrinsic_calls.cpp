// Calls of intrinsics and of the methods of resources.
#include <algorithm>

#include "frontend/sema/check/checker.h"

namespace spvmix::frontend::sema {
namespace {

using intrinsics::Intrinsic;
using intrinsics::Passing;

}  // namespace

intrinsics::ArgumentFacts Checker::factsOf(ExprId argument) const {
    if (argument == ExprId::None) return {};
    const Expression& given = at(argument);
    intrinsics::ArgumentFacts facts{{given.type, given.outputStream, given.isUntyped}};
    facts.isNonNegativeLiteral = given.isLiteral && given.exact >= 0;

    facts.storage = given.place.storage;

    const auto selectsComponents = [&](const Expression& part) {
        if (part.is(ExprKind::Swizzle)) return true;
        return part.is(ExprKind::Element) && at(tree_.operand(part, 1)).constant != nullptr &&
               typeOf(tree_.operand(part, 0)).is(TypeKind::Vector);
    };
    const Expression* whole = &given;
    while (selectsComponents(*whole)) whole = &at(tree_.operand(*whole, 0));
    if (whole->is(ExprKind::Texel)) facts.image = typeOf(tree_.operand(*whole, 0));
    if (whole->is(ExprKind::Variable) && whole->reference->isStream) facts.stream = whole->type;
    return facts;
}

intrinsics::Signature Checker::signatureOf(const Intrinsic& intrinsic, ExprId object, Ids given,
                                           const std::optional<Type>& typeArgument) const {
    intrinsics::ArgumentFacts objectFacts = factsOf(object);
    objectFacts.typeArgument = typeArgument;
    objectFacts.followsDxc = context_.interface().followsDxc();
    std::vector<intrinsics::ArgumentFacts> facts;
    facts.reserve(given.size());
    for (const ExprId argument : given) facts.push_back(factsOf(argument));
    return intrinsics::signatureOf(intrinsic, objectFacts, facts);
}

std::optional<CallCost> Checker::intrinsicCost(const Intrinsic& intrinsic, Ids given) const {
    const intrinsics::Signature signature = signatureOf(intrinsic, ExprId::None, given);
    if (!signature.problem.empty()) return std::nullopt;
    CallCost total;
    for (size_t i = 0; i < given.size(); ++i) {
        const Type& type = typeOf(given[i]);
        // An intrinsic comes in every precision.
        Type wanted = signature.parameters[i].type;
        if (wanted.isNumeric()) wanted = withPrecisionOf(wanted, given);
        const std::optional<ConversionCost> cost = signature.parameters[i].passing == Passing::Out
                                                       ? conversionCost(wanted, type)
                                                       : conversionCost(type, wanted, at(given[i]).isUntyped);
        if (!cost) return std::nullopt;
        total.add(*cost);
    }
    return total;
}

ExprId Checker::callIntrinsic(const Intrinsic& intrinsic, ExprId object, Ids given, const Node& callee) {
    if (anyError(given)) return error();
    if (intrinsic.takesPixelInput && context_.isPlainHlsl() && !given.empty() &&
        factsOf(given[0]).stream.is(TypeKind::Void)) {
        std::vector<ExprId> replaced(given.begin(), given.end());
        replaced[0] = pixelInput(given[0], intrinsic.name);
        return callIntrinsic(intrinsic, object, replaced, callee);
    }
    const Location location = callee.location;
    const ast::Nodes stated = ast::templateArgumentsOf(callee);
    std::optional<Type> typeArgument;
    if (!stated.empty()) {
        if (!intrinsic.takesTypeArgument || stated.size() > 1) {
            return fail(codes::kWrongArguments, location,
                        fmt::format("'{}' takes {} type in angle brackets", intrinsic.name,
                                    intrinsic.takesTypeArgument ? "one" : "no"));
        }
        const std::optional<TemplateArgument> argument = templateArgument(*stated[0]);
        if (!argument) return error();
        if (!argument->isType) return fail(codes::kWrongArguments, stated[0]->location, "a type is needed here");
        typeArgument = argument->value.type;
    }
    const intrinsics::Signature signature = signatureOf(intrinsic, object, given, typeArgument);
    if (!signature.problem.empty()) {
        const bool isUnsupported = signature.fault == intrinsics::Signature::Fault::Unsupported;
        return fail(isUnsupported ? codes::kUnsupported : codes::kWrongArguments, location,
                    fmt::format("'{}' {}", intrinsic.name, signature.problem));
    }
    if (intrinsic.effect == intrinsics::Effect::Discards && isContinuing_) {
        return fail(codes::kUnsupported, location,
                    "a pixel cannot be discarded in the step of a 'for' or the condition of a 'do'");
    }

    const bool isMethod = object != ExprId::None;
    std::vector<ExprId> operands;
    operands.reserve(given.size() + 1);
    if (isMethod) operands.push_back(typeOf(object).is(TypeKind::RayQuery) ? byReference(object) : object);
    for (size_t i = 0; i < given.size(); ++i) {
        const intrinsics::Parameter& parameter = signature.parameters[i];
        operands.push_back(passToIntrinsic(intrinsic, parameter, given[i], i));
        if (parameter.offsetLimit == 0 || isError(operands.back())) continue;
        lateConstants_.push_back({operands.back(), &intrinsic, parameter, location});
    }
    if (intrinsic.hidden >= intrinsics::HiddenArgument::RayValue) {
        if (!anyError(operands)) addStageOperands(intrinsic, signature, location, operands);
    } else if (intrinsic.hidden != intrinsics::HiddenArgument::None) {
        operands.push_back(hiddenArgument(intrinsic, location));
    }
    if (anyError(operands)) return error();

    return add({.kind = ExprKind::Intrinsic,
                .type = isMethod || typeArgument ? signature.result : withPrecisionOf(signature.result, given),
                .isCheap = !isMethod && intrinsic.effect == intrinsics::Effect::None,
                .isUntyped = !isMethod && !given.empty() &&
                             std::all_of(given.begin(), given.end(), [&](ExprId id) { return at(id).isUntyped; }),
                .hasObject = isMethod,
                .intrinsic = &intrinsic,
                .location = location},
               operands);
}

ExprId Checker::passToIntrinsic(const Intrinsic& intrinsic, const intrinsics::Parameter& parameter, ExprId argument,
                                size_t position) {
    const Type& type = typeOf(argument);
    switch (parameter.passing) {
        case Passing::AsIs: return byReference(assigned(argument));
        case Passing::In:
            if (isError(read(argument))) return error();
            if (canConvert(type, parameter.type)) return converted(argument, parameter.type);
            return fail(codes::kWrongArguments, at(argument).location,
                        fmt::format("argument {} of '{}' must be a '{}', not '{}'", position + 1, intrinsic.name,
                                    parameter.type.text(), type.text()));
        default:
            if (!write(argument)) return error();
            if (canConvert(parameter.type, type)) return byReference(argument);
            return fail(codes::kTypeMismatch, at(argument).location,
                        fmt::format("cannot convert '{}' to '{}'", parameter.type.text(), type.text()));
    }
}

ExprId Checker::hiddenArgument(const Intrinsic& intrinsic, Location location) {
    switch (intrinsic.hidden) {
        case intrinsics::HiddenArgument::StorageRules:
            return addNumber(uintType(),
                             static_cast<uint8_t>(context_.storageRules().value_or(ir::LayoutRules::StorageBuffer)));
        case intrinsics::HiddenArgument::LaneIndex: return systemValue("SV_WaveLaneIndex", uintType());
        case intrinsics::HiddenArgument::LaneCount: return systemValue("SV_WaveLaneCount", uintType());
        default: return partitioning(intrinsic, location);
    }
}

/// What the shader's own hull method states, or else the latest base's.
ExprId Checker::partitioning(const Intrinsic& intrinsic, Location location) {
    const auto refuse = [&](std::string_view problem) {
        return fail(codes::kWrongArguments, location, fmt::format("'{}' {}", intrinsic.name, problem));
    };
    const Interface& own = context_.interface();
    for (size_t i = own.ancestors.size() + 1; i-- > 0;) {
        const Interface& shader = i == own.ancestors.size() ? own : *own.ancestors[i].interface;
        uint32_t found = 0;
        for (const ir::MethodDetails& method : shader.declarations.methodDetails) {
            const uint32_t stated = method.attributes.partitioning;
            if (stated != 0 && found != 0 && stated != found) {
                return refuse("cannot tell how to round, as hull shaders here differ in their 'partitioning'");
            }
            if (stated != 0) found = stated;
        }
        if (found == 0) continue;
        context_.output().assumedPartitioning = found;
        return addNumber(uintType(), found);
    }
    return refuse("needs a 'partitioning' attribute in this shader or one of its bases");
}

}  // namespace spvmix::frontend::sema
