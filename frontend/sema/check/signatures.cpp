// A function's signature.
#include <algorithm>

#include "frontend/sema/check/checker.h"
#include "frontend/types/builtin_types.h"

namespace spvmix::frontend::sema {
namespace {

using ir::ParameterRole;

/// SPIR-V's own limit.
constexpr size_t kMaxParameters = 255;

struct InputPrimitive {
    uint32_t modifier;
    Primitive primitive;
    uint32_t vertices;
};
constexpr auto kInputPrimitives = std::to_array<InputPrimitive>({
    {ast::kPoint, Primitive::Points, 1},
    {ast::kLine, Primitive::Lines, 2},
    {ast::kLineAdj, Primitive::LinesWithAdjacency, 4},
    {ast::kTriangle, Primitive::Triangles, 3},
    {ast::kTriangleAdj, Primitive::TrianglesWithAdjacency, 6},
});

void finishSignature(Callable& callable, std::string_view space) {
    std::vector<Type> passed;
    callable.parameterHash = ir::hashBytes(callable.name);
    if (!space.empty()) callable.parameterHash = ir::combine(callable.parameterHash, ir::hashBytes(space));
    for (const CallParameter& parameter : callable.parameters) {
        const ir::Parameter& declared = parameter.declared;
        const Primitive emitted = parameter.isOutputStream() ? declared.primitive : Primitive::None;
        callable.parameterHash = ir::combine(callable.parameterHash, declared.type.hash(),
                                             static_cast<Hash>(declared.direction), static_cast<Hash>(emitted));
    }
    for (const CallParameter& parameter : spread(callable.parameters)) {
        const ir::Parameter& declared = parameter.declared;
        if (declared.isLeftOut() || isStorageBuffer(innermost(declared.type))) continue;
        const ir::Storage storage = passingStorage(declared);
        passed.push_back(storage == ir::Storage::None ? declared.type : Type::pointer(storage, declared.type));
    }
    callable.signature = ir::combine(callable.parameterHash, callable.result.hash());
    callable.spirvType = Type::function(withHandles(callable.result), std::move(passed));
}

/// Calls pass nothing for a stage's variables, so an override must agree with its base about which parameters they are.
void separateByStage(Callable& callable, std::optional<Stage> rayStage) {
    Hash& hash = callable.parameterHash;
    if (rayStage) hash = ir::combine(hash, maskOf(*rayStage));
    for (const CallParameter& parameter : callable.parameters) {
        if (parameter.declared.namesStageVariable())
            hash = ir::combine(hash, static_cast<Hash>(parameter.declared.role));
    }
    callable.signature = ir::combine(hash, callable.result.hash());
}

}  // namespace

std::string methodName(const Node& node, const Type& owningStruct) {
    if (owningStruct.is(TypeKind::Void)) return std::string(node.text);
    return fmt::format("{}::{}", owningStruct.structName(), node.text);
}

Hash precisionsOf(const Callable& callable) {
    Hash hash = 0;
    const auto parameters = std::span(callable.parameters).subspan(callable.takesThis() ? 1 : 0);
    for (size_t i = 0; i < parameters.size(); ++i) {
        const Type type = innermost(parameters[i].declared.type);
        if ((type.is(TypeKind::Resource) ? type.element() : type).isLowPrecision()) hash = ir::combine(hash, i + 1);
        if (const uint16_t tag = parameters[i].declared.type.enumeration()) hash = ir::combine(hash, i + 1, tag);
    }
    return hash;
}

std::optional<Callable> Checker::signature(const Node& node, const Type& owningStruct) {
    const ast::Function function{node};
    const size_t errorsBefore = context_.errorCount();
    context_.enter(node);
    Callable callable{.name = methodName(node, owningStruct),
                      .node = &node,
                      .owningStruct = owningStruct,
                      .owner = context_.viewpoint().interface,
                      .isFileLevel = setting_.isFileLevel,
                      .scope = scope_};
    const std::optional<Type> result = namedType(function.result());
    bool isValid = result.has_value();
    if (result) callable.result = *result;
    if (callable.result.is(TypeKind::RayQuery)) refuse(node, fmt::format("'{}' cannot return a ray query", node.text));
    if (!owningStruct.is(TypeKind::Void) && !node.has(ast::kStatic)) {
        callable.parameters.push_back({.declared = {.type = owningStruct, .direction = Direction::InOut}});
    }
    for (const Node* parameter : function.parameters()) isValid = addParameter(*parameter, callable) && isValid;
    for (CallParameter& parameter : callable.parameters) {
        // Other mixins may call a method, so there `inout` passes resources only in.
        const Direction direction = parameter.declared.direction;
        parameter.hasHandles =
            isOrHoldsResources(parameter.declared.type) &&
            (direction == Direction::Out || (direction == Direction::InOut && context_.isPlainHlsl()));
    }
    finishSignature(callable, setting_.isFileLevel || context_.isPlainHlsl() ? ast::spaceOf(node) : "");
    if (!context_.isPlainHlsl()) separateByStage(callable, rayStageOf(callable));
    if (std::max(function.parameters().size(), callable.spirvType.parameters().size()) >= kMaxParameters) {
        context_.error(codes::kTooLarge, node.location,
                       fmt::format("'{}' must have fewer than {} parameters", node.text, kMaxParameters));
    }
    if (!isValid || context_.errorCount() != errorsBefore) return std::nullopt;
    return callable;
}

bool Checker::addParameter(const Node& node, Callable& callable) {
    const ast::Variable variable{node};
    CallParameter parameter{.declared = {.location = node.location}, .node = &node};
    ir::Parameter& declared = parameter.declared;
    if (node.has(ast::kOut)) declared.direction = node.has(ast::kIn) ? Direction::InOut : Direction::Out;
    declared.primitive = outputPrimitive(variable.type().text);
    if (declared.primitive != Primitive::None) {
        declared.role = ParameterRole::OutputStream;
        declared.direction = Direction::InOut;
        const Node& type = variable.type();
        if (type.childCount == 1 && context_.isPlainHlsl()) {
            const std::optional<Type> vertex = namedType(ast::WithArguments(type).argument(0));
            if (!vertex) return false;
            if (!isData(*vertex) || vertex->hasBitFields())
                return refuse(type, fmt::format("a vertex cannot be a '{}'", vertex->text()));
            declared.type = *vertex;
        } else if (type.childCount != 1 || !streamsKind(ast::WithArguments(type).argument(0).text)) {
            return refuse(type, fmt::format("an output stream's type is written '{}<Output>'", type.text));
        }
    } else if (const ParameterRole role = stageRoleOf(node, callable); role != ParameterRole::Plain) {
        if (!describeStageParameter(node, role, declared)) return false;
    } else if (!describeValueParameter(node, declared)) {
        return false;
    }

    if (variable.initialiser() != nullptr) {
        if (declared.direction != Direction::In) return refuse(node, "an 'out' parameter cannot have a default");
        if (isResource(declared.type)) {
            parameter.defaultSyntax = variable.initialiser();
            if (namesResource(*variable.initialiser(), declared.type)) parameter.defaultValue = Constant();
        } else if (context_.isPlainHlsl() && isData(declared.type)) {
            // What is not constant is checked at each call, since it may name functions that are not declared yet.
            const ShaderContext::Attempt attempt(context_);
            parameter.defaultValue = constant(*variable.initialiser(), declared.type, "a default value");
            if (!parameter.defaultValue) {
                parameter.defaultSyntax = variable.initialiser();
                parameter.defaultValue = Constant();
            }
        } else {
            parameter.defaultValue = constant(*variable.initialiser(), declared.type, "a default value");
        }
        if (!parameter.defaultValue) return false;
    } else if (!callable.parameters.empty() && callable.parameters.back().defaultValue) {
        return refuse(node, fmt::format("parameter '{}' follows one with a default, so it needs one too", node.text));
    }
    callable.parameters.push_back(std::move(parameter));
    return true;
}

bool Checker::describeValueParameter(const Node& node, ir::Parameter& declared) {
    const std::optional<Type> type = declaredType(node);
    if (!type) return false;
    if (type->is(TypeKind::Void)) return refuse(node, "a parameter cannot have the type 'void'");
    declared.type = *type;
    // A resource is passed by reference in any case.
    if (isResource(*type) && declared.direction == Direction::InOut && !context_.isPlainHlsl())
        declared.direction = Direction::In;
    if (type->is(TypeKind::RayQuery)) declared.direction = Direction::InOut;
    if (type->dependsOnStage()) {
        if (type->element().is(TypeKind::Array))
            return refuse(node,
                          fmt::format("'{}' is an array of vertices, so it can have only one dimension", node.text));
        declared.role = type->is(TypeKind::Array) ? ParameterRole::Vertices : ParameterRole::Streams;
    }
    for (const InputPrimitive& input : kInputPrimitives) {
        if (!node.has(input.modifier)) continue;
        declared.primitive = input.primitive;
        if (type->is(TypeKind::Array) && type->count() == input.vertices) continue;
        return refuse(node, fmt::format("for its primitive, '{}' must be an array of {}", node.text, input.vertices));
    }
    return true;
}

bool Checker::refuse(const Node& node, std::string message) {
    context_.error(codes::kInvalidDeclaration, node.location, std::move(message));
    return false;
}

}  // namespace spvmix::frontend::sema
