// Chooses between overloads such as `f(half)` and `f(float)`. Both are one type here, so an argument's precision is
// read from how the things in it were declared, and only for such a call.
#include "frontend/sema/precision.h"

#include <algorithm>

#include "frontend/lower/intrinsics.h"
#include "frontend/sema/builtin_types.h"

namespace spvmix::frontend::sema {
namespace {

bool yieldsBool(ast::Op operation) {
    return (operation >= ast::Op::Less && operation <= ast::Op::NotEqual) || operation == ast::Op::LogicalAnd ||
           operation == ast::Op::LogicalOr || operation == ast::Op::LogicalNot;
}

const Node* typeOf(const Node* declaration) {
    return declaration != nullptr && declaration->is(Kind::Variable) ? &ast::Variable{*declaration}.type() : nullptr;
}

}  // namespace

bool hasLowPrecision(ShaderContext& scope, const Node& parameter) {
    const Node* type = &ast::Variable{parameter}.type();
    for (uint32_t depth = 0; depth < kMaxTypeDepth && !numericType(type->text); ++depth) {
        if ((type->text == "vector" || type->text == "matrix") && type->childCount != 0) {
            type = &(*type)[0];
            continue;
        }
        const LookupResult found = scope.find(type->text, kType, {Search::Area::Everywhere});
        if (!found || !found.member->node->is(Kind::Typedef)) return false;
        type = &ast::Variable{*found.member->node}.type();
    }
    return isLowPrecision(type->text);
}

LookupResult Lowerer::matchPrecision(const Node& call, const LookupResult& chosen) {
    const Search search{chosen.isFileLevel() ? Search::Area::File : Search::Area::Other, chosen.owner};
    std::vector<LookupResult> twins{chosen};
    for (const LookupResult& other : scope_.findAll(chosen.callable().name, kMethod, search)) {
        const auto isOverridden = [&](const LookupResult& twin) {
            return twin.callable().parameterHash == other.callable().parameterHash;
        };
        if (haveSameParameters(chosen.callable(), other.callable()) &&
            std::none_of(twins.begin(), twins.end(), isOverridden))
            twins.push_back(other);
    }
    if (twins.size() == 1) return chosen;

    std::vector<Precision> arguments;
    for (const Node* argument : call.children().subspan(1)) arguments.push_back(precisionOf(*argument));
    const auto costOf = [&](const LookupResult& twin) {
        const ast::Nodes parameters = ast::Function{*twin.callable().node}.parameters();
        uint32_t cost = 0;
        for (size_t i = 0; i < std::min(arguments.size(), parameters.size()); ++i) {
            const bool isLow = hasLowPrecision(scope_, *parameters[i]);
            if (isLow != (arguments[i] == Precision::Low)) cost += arguments[i] == Precision::Full ? 3 : 1;
        }
        return cost;
    };
    return *std::min_element(twins.begin(), twins.end(),
                             [&](const LookupResult& a, const LookupResult& b) { return costOf(a) < costOf(b); });
}

Lowerer::Precision Lowerer::precisionOf(const Node& expression) {
    if (const Node* type = writtenType(expression)) {
        // That of a vector, a matrix or a texel.
        if (type->childCount != 0) type = behindTypedefs(&(*type)[0]);
        if (isLowPrecision(type->text)) return Precision::Low;
        const std::optional<Type> numeric = numericType(type->text);
        return numeric && !isFloating(numeric->scalarKind()) ? Precision::Neutral : Precision::Full;
    }
    ast::Nodes operands = expression.children();
    switch (expression.kind) {
        case Kind::Float:
            if (expression.suffix == ast::Suffix::None) return Precision::Neutral;
            return expression.suffix == ast::Suffix::Half ? Precision::Low : Precision::Full;
        case Kind::Name: return Precision::Full;
        case Kind::Member:
        case Kind::Index:
        case Kind::Assign: return precisionOf(expression[0]);
        case Kind::Comma: return precisionOf(*operands.back());
        case Kind::Conditional: operands = operands.subspan(1); break;
        case Kind::Call: {
            if (expression[0].is(Kind::Member)) return precisionOf(expression[0][0]);
            if (expression[0].text == "asfloat" || expression[0].text == "f16tof32") return Precision::Full;
            operands = operands.subspan(1);
            break;
        }
        case Kind::Unary:
        case Kind::Binary:
            if (yieldsBool(expression.op)) return Precision::Neutral;
            break;
        default: break;
    }
    Precision highest = Precision::Neutral;
    for (const Node* operand : operands) highest = std::max(highest, precisionOf(*operand));
    return highest;
}

const Node* Lowerer::writtenType(const Node& expression) {
    switch (expression.kind) {
        case Kind::Paren:
        case Kind::Index: return writtenType(expression[0]);
        case Kind::Cast: return behindTypedefs(&expression[0]);
        case Kind::Name: {
            if (const Local* local = locals_.find(expression.text)) return behindTypedefs(typeOf(local->node));
            const LookupResult found = scope_.find(expression.text, kValues, unqualified());
            return found ? behindTypedefs(typeOf(found.member->node)) : nullptr;
        }
        case Kind::Member: {
            if (expression[0].is(Kind::Name) && (expression[0].text == "streams" || expression[0].text == "this")) {
                const LookupResult found = scope_.find(expression.text, kValues | kStream, unqualified());
                if (found) return behindTypedefs(typeOf(found.member->node));
            }
            const Node* owner = writtenType(expression[0]);
            if (owner != nullptr && owner->childCount != 0) owner = behindTypedefs(&(*owner)[0]);
            const Node* structure = owner != nullptr ? typeDeclaration(owner->text) : nullptr;
            if (structure == nullptr || !structure->is(Kind::Struct)) return owner;
            for (const Node* field : ast::Aggregate{*structure}.members()) {
                if (field->text == expression.text) return behindTypedefs(typeOf(field));
            }
            return owner;
        }
        case Kind::Call: {
            const Node& callee = expression[0];
            if (callee.is(Kind::Name) && namesType(callee.text)) return behindTypedefs(&callee);
            const LookupResult method = scope_.find(callee.text, kMethod, unqualified());
            if (!method) return nullptr;
            return behindTypedefs(&ast::Function{*matchPrecision(expression, method).callable().node}.result());
        }
        default: return nullptr;
    }
}

const Node* Lowerer::behindTypedefs(const Node* type) {
    // A local typedef may name what it hides.
    for (uint32_t depth = 0; type != nullptr && depth < kMaxTypeDepth; ++depth) {
        const Node* declaration = typeDeclaration(type->text);
        if (declaration == nullptr || !declaration->is(Kind::Typedef)) break;
        type = &ast::Variable{*declaration}.type();
    }
    return type;
}

const Node* Lowerer::typeDeclaration(std::string_view name) {
    if (const Local* local = locals_.find(name)) return local->isType ? local->node : nullptr;
    const LookupResult found = findType(name);
    return found ? found.member->node : nullptr;
}

}  // namespace spvmix::frontend::sema
