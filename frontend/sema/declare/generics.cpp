// The kinds of a shader's generic parameters, and arguments to check it with.
#include "frontend/sema/declare/declarer.h"
#include "frontend/syntax/parts.h"
#include "frontend/types/builtin_types.h"
#include "support/diagnostics.h"

namespace spvmix::frontend {
namespace {

using ir::GenericKind;

std::optional<ir::GenericParameter> parameterOf(const ast::Node& node) {
    const ast::Variable variable{node};
    const ast::Node& type = variable.type();
    const std::string name(node.text);
    if (!variable.sizes().empty()) return std::nullopt;
    if (type.text == "MemberName") return {{name, GenericKind::MemberName}};
    if (type.text == "typename") return {{name, GenericKind::Type}};
    if (type.text == "LinkType") return {{name, GenericKind::LinkType}};
    if (type.text == "Semantic") return {{name, GenericKind::Semantic}};
    if (const auto numeric = numericType(type.text)) {
        // A composition's arguments are read in 32-bit integers and in doubles.
        const bool canBeGiven =
            ir::traitsOf(numeric->scalarKind()).bytes == 4 || numeric->scalarKind() == Scalar::Double;
        return canBeGiven ? std::optional<ir::GenericParameter>({name, GenericKind::Value, *numeric}) : std::nullopt;
    }

    const std::optional<ir::ResourceTraits> traits = resourceTraits(type.text);
    if (!traits) return std::nullopt;
    const auto element =
        type.childCount == 0 ? defaultElement(*traits) : numericType(ast::WithArguments(type).argument(0).text);
    if (!element || (!element->isNumeric() && traits->kind != ResourceKind::Sampler)) return std::nullopt;
    return {{name, GenericKind::Resource, ir::Type::resource(*traits, *element)}};
}

}  // namespace

Result<std::vector<ir::GenericParameter>> genericParameters(const Parse& parse, const ast::Shader& shader) {
    std::vector<ir::GenericParameter> parameters;
    Diagnostics errors;
    const auto fail = [&](sema::codes::Code code, const ast::Node& node, std::string message) {
        errors.push_back(makeError(code, std::move(message), parse.locate(node.location)));
    };
    for (const ast::Node* node : shader.parameters()) {
        for (const ir::GenericParameter& earlier : parameters) {
            if (earlier.name != node->text) continue;
            fail(sema::codes::kRedefinition, *node, fmt::format("'{}' is already a generic parameter", node->text));
            break;
        }
        if (std::optional<ir::GenericParameter> parameter = parameterOf(*node)) {
            parameters.push_back(std::move(*parameter));
        } else {
            fail(sema::codes::kInvalidGeneric, ast::Variable{*node}.type(),
                 fmt::format("generic parameter '{}' must be a 32-bit number or a double, vector, resource, "
                             "'typename', 'MemberName', "
                             "'LinkType' or 'Semantic'",
                             node->text));
        }
    }
    if (!errors.empty()) return {std::nullopt, std::move(errors)};
    return {std::move(parameters), {}};
}

std::optional<std::vector<std::string>> standInArguments(std::span<const ir::GenericParameter> parameters) {
    // Leaves `N - 1` and `N / 2` good as array sizes, and is an index into any array of three.
    constexpr double kStandInNumber = 2;
    std::vector<std::string> arguments;
    for (const ir::GenericParameter& parameter : parameters) {
        switch (parameter.kind) {
            case GenericKind::Type:
            case GenericKind::MemberName: return std::nullopt;
            case GenericKind::Value:
                arguments.push_back(ir::Constant::splat(parameter.type, kStandInNumber).text());
                break;
            case GenericKind::Resource: arguments.emplace_back(sema::kStandInResource); break;
            default: arguments.push_back(parameter.name); break;
        }
    }
    return arguments;
}

}  // namespace spvmix::frontend
