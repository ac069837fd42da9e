// Looks through every branch of an effect for names that mean nothing and constructs that cannot run.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "frontend/effects/codes.h"
#include "frontend/effects/effects.h"
#include "frontend/effects/values.h"
#include "frontend/syntax/parts.h"
#include "support/diagnostics.h"
#include "support/errors.h"

namespace spvmix::frontend {
namespace {

using ast::Kind;

class Checker {
public:
    Checker(const Parse& parse, EffectCatalog& catalog) : parse_(parse), catalog_(catalog) {}

    Diagnostics run() {
        for (const ast::Node* effect : parse_.file.effects) visitScope(effect->children());
        for (const ast::Node* params : parse_.file.params) visitScope(params->children());
        return std::move(diagnostics_);
    }

private:
    void visitScope(ast::Nodes nodes) {
        const size_t localCount = locals_.size();
        visitAll(nodes);
        locals_.resize(localCount);
    }

    void visitAll(ast::Nodes nodes) {
        for (const ast::Node* node : nodes) visit(node);
    }

    void visit(const ast::Node* node) {
        if (!node) return;
        switch (node->kind) {
            case Kind::Error: return locals_.push_back(node->text);
            case Kind::Name:
                if (node->text == "null" || std::count(locals_.begin(), locals_.end(), node->text) > 0) return;
                return report(*node, codes::kEffectUndeclared, fmt::format("'{}' is not declared", node->text));
            case Kind::Member: {
                // Most keys are declared by the host, so any may be meant.
                const ast::Node& object = ast::MemberExpr(*node).object();
                return object.is(Kind::Name) ? void() : visit(&object);
            }
            case Kind::Cast: return visit(&ast::CastExpr(*node).operand());
            case Kind::Call: return visitCall(*node);
            case Kind::Declaration: return visitAll(node->children());
            case Kind::Variable: visit(ast::Variable{*node}.initialiser()); return locals_.push_back(node->text);
            case Kind::Foreach:
                visit(&ast::ForeachStmt(*node).collection());
                locals_.push_back(node->text);
                visitScope(std::array{&ast::ForeachStmt(*node).body()});
                return locals_.pop_back();
            case Kind::Mixin:
            case Kind::MixinCompose:
            case Kind::MixinChild:
            case Kind::MixinRemove: return visitOperand(ast::MixinStmt(*node).value());
            case Kind::MixinClone: return;
            case Kind::Attributed:
            case Kind::Braces:
            case Kind::Comma:
            case Kind::Struct:
            case Kind::Switch:
            case Kind::Typedef: return report(*node, codes::kEffectUnsupported, "an effect cannot use this construct");
            default: return visitScope(node->children());
        }
    }

    void visitCall(const ast::Node& call) {
        const std::string callee = ast::dottedName(ast::CallExpr(call).callee());
        if (callee != "context.PushParameters" && callee != "context.PopParameters" && componentsOf(callee) == 0) {
            report(ast::CallExpr(call).callee(), codes::kEffectUnsupported,
                   fmt::format("an effect cannot call '{}'", callee));
        }
        visitAll(ast::CallExpr(call).arguments());
    }

    void visitOperand(const ast::Node& operand) {
        if (!operand.is(Kind::Name) || operand.text == "null") return visit(&operand);
        for (const ast::Node* argument : operand.children()) {
            if (ast::dottedName(*argument).empty()) visit(argument);
        }
        const std::string_view name = operand.text;
        Diagnostics otherFiles;
        if (parse_.file.findShader(name) || findDefinition(parse_, Kind::Effect, name) || catalog_.hasShader(name) ||
            catalog_.find(Kind::Effect, name, otherFiles) || !otherFiles.empty()) {
            return;
        }
        // A warning, as the host may supply it, and the branch may never run.
        diagnostics_.push_back(makeWarning(codes::kUnknownMixin,
                                           fmt::format("cannot find a shader or effect '{}'", name),
                                           parse_.locate(operand.location)));
        suggest(diagnostics_.back(), name, catalog_.suggest(name));
    }

    void report(const ast::Node& node, const char* code, std::string message) {
        diagnostics_.push_back(makeError(code, std::move(message), parse_.locate(node.location)));
    }

    const Parse& parse_;
    EffectCatalog& catalog_;
    std::vector<std::string_view> locals_;
    Diagnostics diagnostics_;
};

}  // namespace

Diagnostics checkEffects(const Parse& parse, EffectCatalog& catalog) {
    if (!hasErrors(parse.diagnostics)) return Checker(parse, catalog).run();
    return parse.isCheckable ? withSyntaxErrors(parse, Checker(parse, catalog).run()) : parse.diagnostics;
}

}  // namespace spvmix::frontend
