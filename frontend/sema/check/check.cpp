#include "frontend/sema/check/check.h"

#include <algorithm>
#include <iterator>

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
        firstFileOf(interface_);
        checkMethods();
        checkInitialisers();
        checkDirectFunctions();
        checker_.checkHitEndings();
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
            if (variable.kind == ir::VariableKind::SpecialisationConstant) checkSpecialisationDefault(*node, i);
            if (variable.kind == ir::VariableKind::Uniform) checkDefault(*node, i);
            if (variable.kind != ir::VariableKind::Static) continue;
            checker_.setSetting(
                {.isFileLevel = variable.name.text.starts_with(kFileLevelPrefix), .isStage = variable.isStage});
            const uint32_t function = append(checker_.initialiser(*node, i), qualified(node->text) + ".initialise");
            shader_.declarations.variables[i].initialiser = function;
        }
    }

    void checkSpecialisationDefault(const Node& node, uint32_t index) {
        checker_.setSetting({});
        const Type type = shader_.declarations.variables[index].type;
        const std::optional<Constant> value =
            checker_.constant(*ast::Variable{node}.initialiser(), type, "the default of a specialisation constant");
        if (value) shader_.declarations.variables[index].defaultValue = value->numbers();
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

    /// Where the shader's files start in the list of the declarations, to which they are added if they are new.
    uint16_t firstFileOf(const Interface& shader) {
        std::vector<ir::SourceFile>& files = shader_.declarations.files;
        const auto [entry, isNew] =
            firstFiles_.try_emplace(shader.source.parse.get(), static_cast<uint16_t>(files.size()));
        for (size_t i = 0; isNew && i < shader.source.parse->sources.size(); ++i)
            files.push_back({shader.source.parse->sources[i]->path, {}});
        return entry->second;
    }

    /// The functions from file level and the instances that are called, with the initialisers of static members. They
    /// join the shader's functions after all the others. The file's other functions are only checked.
    void checkDirectFunctions() {
        std::vector<CheckedFunction> direct;
        std::vector<CheckedFunction> initialisers;
        std::unordered_set<const Callable*> called;
        // Both lists grow as these functions use others.
        for (bool hasMore = true; hasMore;) {
            hasMore = direct.size() < context_.requestedFunctions().size() ||
                      initialisers.size() < checker_.staticMembers().size();
            if (direct.size() < context_.requestedFunctions().size()) {
                const ShaderContext::DirectFunction next = context_.requestedFunctions()[direct.size()];
                called.insert(next.callable);
                checker_.setSetting({.isStage = next.isStage});
                direct.push_back(checker_.function(*next.callable));
                direct.back().name = qualified(next.callable->name);
                direct.back().firstFile = firstFileOf(*next.callable->owner);
            } else if (hasMore) {
                const Checker::StaticMember next = checker_.staticMembers()[initialisers.size()];
                checker_.setSetting({.isStage = shader_.declarations.variables[next.variable].isStage});
                const Checker::View inside(checker_, *next.scope);
                initialisers.push_back(checker_.initialiser(*next.node, next.variable));
                initialisers.back().firstFile = firstFileOf(*next.scope->owner);
            }
        }

        const auto first = static_cast<uint32_t>(shader_.functions.size());
        for (uint32_t i = 0; i < shader_.tree.references.size(); ++i) {
            ir::Symbol& symbol = shader_.tree.references[i].symbol;
            if (symbol.kind == ir::SymbolKind::DirectCall) symbol.index += first;
        }
        std::move(direct.begin(), direct.end(), std::back_inserter(shader_.functions));
        for (size_t i = 0; i < initialisers.size(); ++i) {
            ir::Variable& variable = shader_.declarations.variables[checker_.staticMembers()[i].variable];
            variable.initialiser = append(std::move(initialisers[i]), qualified(variable.name.text) + ".initialise");
        }

        const size_t variableCount = shader_.declarations.variables.size();
        checker_.setSetting({});
        for (const Callable& callable : interface_.fileMembers.callables) {
            if (callable.hasBody() && !called.contains(&callable)) checker_.function(callable);
        }
        shader_.declarations.variables.resize(variableCount);
    }

    CheckedShader& shader_;
    ShaderContext& context_;
    const Interface& interface_;
    Checker checker_;
    std::unordered_map<const Parse*, uint16_t> firstFiles_;
};

}  // namespace

std::unique_ptr<CheckedShader> check(const Interface& interface, Resolver& resolver) {
    auto shader = std::make_unique<CheckedShader>(interface, resolver);
    ShaderChecker(*shader).run();
    return shader;
}

}  // namespace spvmix::frontend::sema
