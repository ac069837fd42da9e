// What the geometry, mesh and ray-tracing stages keep in hidden variables: see ir/fragment/stage_variables.h.
#include "ir/fragment/stage_variables.h"

#include <algorithm>
#include <array>
#include <utility>

#include "frontend/sema/check/checker.h"
#include "frontend/syntax/placement.h"
#include "ir/fragment/plain_hlsl.h"
#include "ir/types/stage_traits.h"

namespace spvmix::frontend::sema {

std::optional<Stage> Checker::rayStageOf(const Callable& callable) const {
    static constexpr auto kWords = std::to_array<std::pair<std::string_view, Stage>>({
        {"raygeneration", Stage::RayGeneration},
        {"anyhit", Stage::AnyHit},
        {"closesthit", Stage::ClosestHit},
        {"miss", Stage::Miss},
        {"intersection", Stage::Intersection},
        {"callable", Stage::Callable},
    });
    const bool isMethod = !callable.isFileLevel && callable.owningStruct.is(TypeKind::Void);
    if (!isMethod && !context_.isPlainHlsl()) return std::nullopt;
    const ast::Function function{*callable.node};
    for (const Node* attribute : function.attributes()) {
        if (attribute->text != "shader" || attribute->childCount != 1) continue;
        for (const auto& [word, stage] : kWords)
            if (ast::WithArguments(*attribute).argument(0).text == word) return stage;
    }
    for (const Ancestor& ancestor : context_.interface().ancestors) {
        const ir::Declarations& base = ancestor.interface->declarations;
        for (const ir::DeclaredEntryPoint& entry : base.entryPoints) {
            if ((maskOf(entry.stage) & ir::kRayStages) != 0 && entry.name == callable.name &&
                base.methodDetails[entry.method].parameters.size() == function.parameters().size())
                return entry.stage;
        }
    }
    return std::nullopt;
}

ExprId Checker::stageVariable(ir::Variable variable, Location location) {
    variable.location = location;
    variable.isStage = !context_.isPlainHlsl();
    return ownVariable(context_.hiddenVariable(std::move(variable)), location);
}

ir::ParameterRole Checker::stageRoleOf(const Node& parameter, const Callable& callable) const {
    using enum ir::ParameterRole;
    switch (parameter.modifiers & ast::kPrimitiveModifiers) {
        case ast::kMeshVertices: return MeshVertices;
        case ast::kMeshPrimitives: return MeshPrimitives;
        case ast::kMeshIndices: return MeshIndices;
        case ast::kMeshPayload: return TaskPayload;
        default: break;
    }
    const size_t position = callable.parameters.size();
    const std::optional<Stage> stage = position < 2 ? rayStageOf(callable) : std::nullopt;
    const bool isHit = stage == Stage::ClosestHit || stage == Stage::AnyHit;
    if (position == 1) return isHit ? HitAttributes : Plain;
    if (isHit || stage == Stage::Miss) return RayPayload;
    return stage == Stage::Callable ? CallableData : Plain;
}

bool Checker::describeStageParameter(const Node& node, ir::ParameterRole role, ir::Parameter& declared) {
    using enum ir::ParameterRole;
    const std::optional<Type> type = declaredType(node);
    if (!type) return false;
    declared.type = *type;
    declared.role = role;
    const bool isOutput = role == MeshVertices || role == MeshPrimitives || role == MeshIndices;
    if (!context_.isPlainHlsl() && (role == MeshVertices || role == MeshPrimitives)) {
        const Type item = Type::streams(role == MeshVertices ? ir::StreamsKind::Output : ir::StreamsKind::Constants);
        if (!type->is(TypeKind::Array) || type->element() != item)
            return refuse(node, fmt::format("in a mixin, '{}' must be an array of '{}'", node.text, item.text()));
    } else if (!isData(*type) || (isOutput && type->hasBitFields())) {
        return refuse(node, fmt::format("a '{}' cannot pass from one stage to another", type->text()));
    }
    if (isOutput) {
        constexpr uint32_t kMaxItems = 256;
        if (declared.direction != Direction::Out || !type->is(TypeKind::Array) || type->count() > kMaxItems)
            return refuse(node, fmt::format("'{}' must be an 'out' array of at most {}", node.text, kMaxItems));
        const Type item = type->element();
        const bool areIndices = item == Type::vector(Scalar::UInt, 2) || item == Type::vector(Scalar::UInt, 3);
        return role != MeshIndices || areIndices || refuse(node, "'indices' are 'uint2' or 'uint3'");
    }
    const bool isShared = role == RayPayload || role == CallableData;
    return declared.direction == (isShared ? Direction::InOut : Direction::In) ||
           refuse(node, fmt::format("'{}' must be '{}'", node.text, isShared ? "inout" : "in"));
}

ExprId Checker::stageParameter(const CallParameter& parameter) {
    const ir::Parameter& declared = parameter.declared;
    const Node* const outer = std::exchange(syntax_, nullptr);
    const ExprId place = stageVariable(ir::stageVariable(declared.role, declared.type), declared.location);
    syntax_ = outer;
    tree_[place].place.variable = parameter.node->text;
    tree_[place].declaration = {parameter.node, &context_.interface()};
    if (declared.direction == Direction::In) tree_[place].place.readOnlyBecause = "given by another stage";
    return place;
}

uint32_t Checker::vertexStreamOf(const Callable& callable, const CallParameter& parameter) {
    return static_cast<uint32_t>(std::count_if(callable.parameters.data(), &parameter,
                                               [](const CallParameter& each) { return each.isOutputStream(); }));
}

ExprId Checker::pixelInput(ExprId copy, std::string_view intrinsic) {
    const Expression given = at(copy);
    if (given.is(ExprKind::Swizzle)) {
        const ExprId whole = pixelInput(tree_.operand(given, 0), intrinsic);
        return isError(whole) ? whole : withSwizzle(whole, std::span(given.swizzle).first(given.type.scalarCount()));
    }
    const Node* declared = given.is(ExprKind::Local) || given.is(ExprKind::Field) ? given.declaration.node : nullptr;
    const std::string_view semantic = declared != nullptr && declared->is(Kind::Variable) ? semanticOf(*declared) : "";
    if (semantic.empty()) {
        return fail(codes::kWrongArguments, given.location,
                    fmt::format("'{}' takes a parameter or a field that has a semantic", intrinsic));
    }
    const ir::Declarations& file = context_.output();
    const std::string name = ir::portName(false, ir::PortRate::Single, semantic);
    if (const ir::DeclaredEntryPoint* entry = file.entryPoint(Stage::Fragment)) {
        for (const ir::Parameter& input : file.methodDetails[entry->method].parameters) {
            if (input.stream != kNone && file.variables[input.stream].name.text == name && input.type == given.type)
                return ownVariable(input.stream, given.location);
        }
    }
    // The function may be meant for another entry point, so only a link that reaches it reports the missing input.
    return stageVariable({.name = ir::Name(fmt::format("missing.{}.{}", name, given.type.hash())),
                          .kind = ir::VariableKind::Stream,
                          .type = given.type,
                          .semanticName = {.literal = ir::Name(semantic)},
                          .semantic = ir::parseSemantic(semantic)},
                         given.location);
}

ExprId Checker::passStageVariable(ExprId argument, const CallParameter& parameter) {
    const Expression& given = at(argument);
    const ir::Variable wanted = ir::stageVariable(parameter.declared.role, parameter.declared.type);
    if (given.is(ExprKind::Variable) && given.reference->symbol.name == wanted.name.text) return byReference(argument);
    return fail(
        codes::kWrongArguments, given.location,
        fmt::format("'{}' belongs to the stage, so it takes only a parameter of its own kind", parameter.node->text));
}

// Copying all of it back would undo what other threads wrote.
bool Checker::isWholeMeshOutput(ExprId argument) const {
    const Expression& given = at(argument);
    return given.is(ExprKind::Variable) && given.reference->symbol.name.starts_with("mesh.") &&
           given.place.storage == ir::Storage::Workgroup;
}

void Checker::addStageOperands(const intrinsics::Intrinsic& intrinsic, const intrinsics::Signature& signature,
                               Location location, std::vector<ExprId>& operands) {
    using intrinsics::HiddenArgument;
    const Type last = signature.parameters.empty() ? Type() : signature.parameters.back().type;
    const auto addPlace = [&](ir::Variable variable) {
        operands.push_back(byReference(stageVariable(std::move(variable), location)));
    };
    switch (intrinsic.hidden) {
        case HiddenArgument::RayValue: {
            const Type type =
                signature.result.is(TypeKind::Matrix) ? Type::matrix(Scalar::Float, 4, 3) : signature.result;
            return operands.push_back(
                systemValue(spellingOf(static_cast<ir::SystemValue>(intrinsic.codes.floating)), type));
        }
        case HiddenArgument::RayPayload: return addPlace(ir::outgoingVariable(ir::VariableKind::RayPayload, last));
        case HiddenArgument::CallableData: return addPlace(ir::outgoingVariable(ir::VariableKind::CallableData, last));
        case HiddenArgument::HitReport:
            addPlace(ir::stageVariable(ir::ParameterRole::HitAttributes, last));
            return operands.push_back(byReference(systemValue(spellingOf(ir::SystemValue::RayTCurrent), floatType())));
        case HiddenArgument::TaskLaunch:
            addPlace(ir::stageVariable(ir::ParameterRole::TaskPayload, last));
            [[fallthrough]];
        case HiddenArgument::MeshCounts: return addPlace(ir::meshCountsVariable());
        case HiddenArgument::Vertex:
            if (!context_.isPlainHlsl()) return;
            addPlace(ir::stageVariable(ir::ParameterRole::OutputStream, last));
            return operands.push_back(addNumber(uintType(), at(operands.front()).position));
        default: break;
    }
    if (callable_ != nullptr) hitEndings_.push_back({callable_, intrinsic.name, location});
}

// The shader ends at once, so what a function on the way wrote to a parameter would never be copied back to the
// payload.
void Checker::checkHitEndings() {
    if (hitEndings_.empty()) return;
    const auto isCopiedBack = [](const CallParameter& parameter) {
        return parameter.node != nullptr && parameter.declared.direction != Direction::In &&
               !parameter.declared.isLeftOut();
    };
    std::unordered_multimap<std::string_view, const CallSite*> callsOf;
    for (const CallSite& call : plainCalls_) callsOf.emplace(call.callee, &call);
    while (!hitEndings_.empty()) {
        const CallSite ending = hitEndings_.back();
        hitEndings_.pop_back();
        if (std::any_of(ending.caller->parameters.begin(), ending.caller->parameters.end(), isCopiedBack)) {
            context_.error(
                codes::kUnsupported, ending.location,
                fmt::format("'{}' cannot be called in a function with an 'out' parameter; call it in the entry point",
                            ending.callee));
        }
        const auto [first, last] = callsOf.equal_range(ending.caller->name);
        for (auto call = first; call != last; ++call)
            hitEndings_.push_back({call->second->caller, ending.callee, call->second->location});
        callsOf.erase(first, last);
    }
}

std::optional<Type> Checker::rayQueryType(const Node& name) {
    if (name.childCount != 1) {
        context_.error(codes::kUnknownType, name.location,
                       "'RayQuery' takes ray flags, as in 'RayQuery<RAY_FLAG_NONE>'");
        return std::nullopt;
    }
    const std::optional<int64_t> flags = integerConstant(ast::WithArguments(name).argument(0), "a ray query's flags");
    return flags ? std::optional(Type::rayQuery(static_cast<uint32_t>(*flags))) : std::nullopt;
}

/// A query cannot be copied or zeroed, as the passes do with locals. Nothing recurses, so a static serves as well.
StmtId Checker::declareRayQuery(const Node& node, const Type& type) {
    const std::string name = fmt::format("{}.{}.{}", callable_->name, node.text, context_.output().variables.size());
    const ExprId place = ownVariable(context_.addHiddenVariable({.name = ir::Name(name),
                                                                 .kind = ir::VariableKind::Static,
                                                                 .isStage = setting_.isStage || setting_.isFileLevel,
                                                                 .type = type,
                                                                 .location = node.location}),
                                     node.location);
    tree_[place].place.variable = node.text;
    tree_[place].declaration = {&node, &context_.interface()};
    addName(node, {.value = place});
    return StmtId::None;
}

}  // namespace spvmix::frontend::sema
