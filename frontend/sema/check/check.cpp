#include "frontend/sema/check/check.h"

#include "frontend/sema/check/checker.h"
#include "ir/fragment/deferred_errors.h"

namespace spvmix::frontend::sema {
namespace {

class ShaderChecker {
public:
    explicit ShaderChecker(CheckedShader& shader)
        : shader_(shader),
          context_(shader.context),
          interface_(context_.interface()),
          checker_(context_, shader.tree) {}

    void run() {
        checkMethods();
        checkInitialisers();
        checkFileFunctions();
        shader_.hasErrors =
            interface_.hasErrors || context_.errorCount() != 0 || hasErrors(interface_.source.parse->diagnostics);
        shader_.errors = context_.takeErrors();
        if (shader_.hasErrors) return;

        ir::Declarations& declarations = shader_.declarations;
        declarations.deferredErrorCount = static_cast<uint32_t>(shader_.errors.size());
        for (Diagnostic& deferred : shader_.errors) ir::deferError(deferred);
        declarations.warnings.insert(declarations.warnings.begin(), shader_.errors.begin(), shader_.errors.end());
        shader_.errors.clear();
        for (Diagnostic& warning : context_.takeWarnings()) declarations.warnings.push_back(std::move(warning));
        for (const SourcePtr& source : interface_.source.parse->sources)
            declarations.files.push_back({source->path, {}});
    }

private:
    /// A plain HLSL file's shader is named by its path, which a module must not depend on.
    std::string qualified(std::string_view member) const {
        return context_.isPlainHlsl() ? std::string(member) : fmt::format("{}.{}", interface_.name(), member);
    }

    uint32_t append(CheckedFunction function, std::string name) {
        function.name = std::move(name);
        shader_.functions.push_back(std::move(function));
        return static_cast<uint32_t>(shader_.functions.size() - 1);
    }

    void checkMethods() {
        for (size_t i = 0; i < interface_.members.callables.size(); ++i) {
            const Callable& callable = interface_.members.callables[i];
            if (!callable.hasBody()) continue;
            ir::Method& method = shader_.declarations.methods[i];
            checker_.setSetting({.isStage = method.isStage});
            method.function = append(checker_.function(callable), qualified(callable.name));
        }
    }

    void checkInitialisers() {
        for (uint32_t i = 0; i < interface_.variableNodes.size(); ++i) {
            const Node* node = interface_.variableNodes[i];
            if (node == nullptr || ast::Variable{*node}.initialiser() == nullptr) continue;
            const ir::Variable& variable = interface_.declarations.variables[i];
            if (variable.kind == ir::VariableKind::Uniform) checkDefault(*node, i);
            if (variable.kind != ir::VariableKind::Static) continue;
            checker_.setSetting(
                {.isFileLevel = variable.name.text.starts_with(kFileLevelPrefix), .isStage = variable.isStage});
            const uint32_t function = append(checker_.initialiser(*node, i), qualified(node->text) + ".initialise");
            shader_.declarations.variables[i].initialiser = function;
        }
    }

    void checkDefault(const Node& node, uint32_t index) {
        checker_.setSetting({});
        const Expression& value = shader_.tree[checker_.initialValue(node)];
        if (value.constant != nullptr) {
            shader_.declarations.variables[index].defaultValue = value.constant->numbers();
        } else if (!value.is(Category::Error)) {
            context_
                .warning(codes::kIgnoredInitialiser, node.location,
                         fmt::format("uniform '{}' gets no default, as its initialiser is not constant", node.text))
                .notes.push_back({"declare it 'static' to have the shader compute it", {}});
        }
    }

    /// Those that are called join the shader's functions, after all the others. The rest are only checked.
    void checkFileFunctions() {
        const std::vector<Callable>& callables = interface_.fileMembers.callables;
        const auto first = static_cast<uint32_t>(shader_.functions.size());
        std::vector<bool> isChecked(callables.size());
        checker_.setSetting({.isFileLevel = true});
        // The list grows as these functions call others.
        while (shader_.functions.size() - first < context_.requestedFileFunctions().size()) {
            const uint32_t index = context_.requestedFileFunctions()[shader_.functions.size() - first];
            isChecked[index] = true;
            append(checker_.function(callables[index]), qualified(callables[index].name));
        }
        for (uint32_t i = 0; i < shader_.tree.references.size(); ++i) {
            ir::Symbol& symbol = shader_.tree.references[i].symbol;
            if (symbol.kind == ir::SymbolKind::DirectCall) symbol.index += first;
        }

        const size_t variableCount = shader_.declarations.variables.size();
        for (size_t i = 0; i < callables.size(); ++i) {
            if (callables[i].hasBody() && !isChecked[i]) checker_.function(callables[i]);
        }
        shader_.declarations.variables.resize(variableCount);
    }

    CheckedShader& shader_;
    ShaderContext& context_;
    const Interface& interface_;
    Checker checker_;
};

}  // namespace

std::unique_ptr<CheckedShader> check(const Interface& interface, Resolver& resolver) {
    auto shader = std::make_unique<CheckedShader>(interface, resolver);
    ShaderChecker(*shader).run();
    return shader;
}

}  // namespace spvmix::frontend::sema
