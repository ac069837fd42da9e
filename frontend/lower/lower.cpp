// `lower`: every function of one shader, and the default values of its uniforms.
#include <algorithm>

#include "frontend/dialects/sksl/sksl.h"
#include "frontend/lower/lowerer.h"

namespace spvmix::frontend::sema {
namespace {

using ir::tac::Function;

/// Finds the locals that are plainly assigned to. Those passed as `out` arguments take another pass.
void collectAssigned(const Node& node, MemoryNames& names) {
    if (node.is(Kind::Assign) || (node.is(Kind::Unary) && node.op >= ast::Op::PreIncrement)) {
        const Node* target = &node[0];
        while (target->is(Kind::Member) || target->is(Kind::Index) || target->is(Kind::Paren)) target = &(*target)[0];
        if (target->is(Kind::Name)) names.insert(target->text);
    }
    for (const Node* child : node.children()) {
        if (child != nullptr && child->childCount != 0) collectAssigned(*child, names);
    }
}

void collectDeclared(const Node& node, MemoryNames& names) {
    if (node.is(Kind::Variable)) names.insert(node.text);
    for (const Node* child : node.children()) {
        if (child != nullptr) collectDeclared(*child, names);
    }
}

class ModuleLowerer {
public:
    ModuleLowerer(const Interface& interface, Resolver& resolver)
        : interface_(interface),
          module_{.declarations = interface.declarations},
          scope_(interface, module_.declarations, resolver) {}

    Result<ir::tac::Module> run() {
        lowerMethods();
        lowerInitialisers();
        lowerFileFunctions();
        if (interface_.hasErrors || scope_.errorCount() != 0) return {std::nullopt, scope_.takeErrors()};

        ir::Declarations& declarations = module_.declarations;
        for (Diagnostic& warning : scope_.takeWarnings()) declarations.warnings.push_back(std::move(warning));
        for (const SourcePtr& source : interface_.source.parse->sources)
            declarations.files.push_back({source->path, {}});
        return {std::move(module_), {}};
    }

private:
    /// A plain HLSL file's shader is named by its path, which a module must not depend on.
    std::string qualified(std::string_view member) const {
        return interface_.isPlainHlsl() ? std::string(member) : fmt::format("{}.{}", interface_.name(), member);
    }

    Function lowerCallable(const Callable& callable, Context context) {
        MemoryNames memoryNames;
        collectAssigned(*ast::Function{*callable.node}.body(), memoryNames);
        const ShaderContext::Checkpoint before = scope_.checkpoint();
        for (int pass = 0;; ++pass) {
            Function function{
                .name = qualified(callable.name), .result = callable.result, .location = callable.node->location};
            Lowerer lowerer(scope_, function, std::move(memoryNames));
            lowerer.setContext(context);
            lowerer.lowerBody(callable);
            if (!lowerer.needsAnotherPass()) return function;
            memoryNames = lowerer.memoryNames();
            // Each pass might find only one more, which would take quadratic time.
            if (pass == 2) collectDeclared(*callable.node, memoryNames);
            scope_.rollBack(before);
        }
    }

    uint32_t append(Function function) {
        module_.functions.push_back(std::move(function));
        return static_cast<uint32_t>(module_.functions.size() - 1);
    }

    void lowerMethods() {
        for (size_t i = 0; i < interface_.members.callables.size(); ++i) {
            const Callable& callable = interface_.members.callables[i];
            if (ast::Function{*callable.node}.body() == nullptr) continue;
            ir::Method& method = module_.declarations.methods[i];
            method.function = append(lowerCallable(callable, {.isStage = method.isStage}));
        }
    }

    void lowerInitialisers() {
        for (uint32_t i = 0; i < interface_.variableNodes.size(); ++i) {
            const Node* node = interface_.variableNodes[i];
            if (node == nullptr || ast::Variable{*node}.initialiser() == nullptr) continue;
            const ir::Variable& variable = interface_.declarations.variables[i];
            if (variable.kind == ir::VariableKind::Uniform) evaluateDefault(*node, i);
            if (variable.kind != ir::VariableKind::Static) continue;

            Function function{.name = qualified(node->text) + ".initialise", .location = node->location};
            Lowerer lowerer(scope_, function);
            lowerer.setContext({.isFileLevel = variable.name.text != node->text, .isStage = variable.isStage});
            lowerer.lowerInitialiser(*node, i);
            module_.declarations.variables[i].initialiser = append(std::move(function));
        }
    }

    void evaluateDefault(const Node& node, uint32_t index) {
        Function scratch;
        Lowerer lowerer(scope_, scratch);
        const RValue value = lowerer.initialValue(node);
        if (!value) return;
        if (value.id.isConstant()) {
            module_.declarations.variables[index].defaultValue = lowerer.code().constantOf(value.id).numbers();
            return;
        }
        scope_
            .warning(codes::kIgnoredInitialiser, node.location,
                     fmt::format("uniform '{}' gets no default, as its initialiser is not constant", node.text))
            .notes.push_back({"declare it 'static' to have the shader compute it", {}});
    }

    /// Those that are called join the module, after all the others. The rest are only checked.
    void lowerFileFunctions() {
        const std::vector<Callable>& callables = interface_.fileMembers.callables;
        const auto first = static_cast<uint32_t>(module_.functions.size());
        std::vector<bool> isLowered(callables.size());
        // The list grows as these functions call others.
        while (module_.functions.size() - first < scope_.requestedFileFunctions().size()) {
            const uint32_t index = scope_.requestedFileFunctions()[module_.functions.size() - first];
            isLowered[index] = true;
            append(lowerCallable(callables[index], {.isFileLevel = true}));
        }
        for (Function& function : module_.functions) {
            for (ir::Symbol& symbol : function.symbols) {
                if (symbol.kind == ir::SymbolKind::DirectCall) symbol.index += first;
            }
        }
        const size_t variableCount = module_.declarations.variables.size();
        for (size_t i = 0; i < callables.size(); ++i) {
            const bool hasBody = ast::Function{*callables[i].node}.body() != nullptr;
            if (hasBody && !isLowered[i]) lowerCallable(callables[i], {.isFileLevel = true});
        }
        module_.declarations.variables.resize(variableCount);
    }

    const Interface& interface_;
    ir::tac::Module module_;
    ShaderContext scope_;
};

}  // namespace
}  // namespace spvmix::frontend::sema

namespace spvmix::frontend {

Result<ir::tac::Module> lower(const Interface& interface, Resolver& resolver) {
    if (interface.declarations.kind == ir::ShaderKind::Sksl) return sksl::lowerProgram(interface, resolver);
    return sema::ModuleLowerer(interface, resolver).run();
}

}  // namespace spvmix::frontend
