// Declares methods and file-level functions: their signatures, their override chains, and what an entry point needs.
#include <algorithm>

#include "frontend/sema/check/checker.h"
#include "frontend/sema/declare/attributes.h"
#include "frontend/syntax/parts.h"
#include "frontend/syntax/placement.h"
#include "frontend/types/builtin_types.h"

namespace spvmix::frontend::sema {
namespace {

using ir::ParameterRole;

bool isTessFactor(const ir::Semantic& semantic) {
    return semantic.systemValue == ir::SystemValue::TessFactor ||
           semantic.systemValue == ir::SystemValue::InsideTessFactor;
}

/// Which method is the patch-constant function is not known until link time.
bool mayBePatchConstantFunction(const Callable& callable) {
    return std::any_of(callable.parameters.begin(), callable.parameters.end(), [](const CallParameter& parameter) {
        if (parameter.declared.type.dependsOnStage()) return true;
        if (parameter.node == nullptr) return false;
        const Node* semantic = ast::find(ast::Variable{*parameter.node}.bindings(), Kind::Semantic);
        return semantic != nullptr && isTessFactor(ir::parseSemantic(semantic->text));
    });
}

class FunctionDeclarer {
public:
    explicit FunctionDeclarer(const DeclContext& level)
        : level_(level), context_(level.context), declarations_(level.interface.declarations) {}

    void declareAll(ast::Nodes members, const Type& owningStruct = {}) {
        // Of two overloads that differ only in precision, the full one comes first and keeps the plain signature.
        std::vector<Callable> low;
        forEachMember(members, [&](const Node& node) {
            if (!node.is(Kind::Function)) return;
            std::optional<Callable> callable = level_.checker.signature(node, owningStruct);
            if (!callable) {
                level_.table.add({.kind = kBroken, .name = methodName(node, owningStruct), .node = &node});
            } else if (precisionsOf(*callable) != 0) {
                low.push_back(std::move(*callable));
            } else {
                declare(std::move(*callable));
            }
        });
        for (Callable& callable : low) declare(std::move(callable));
    }

private:
    void declare(Callable callable) {
        const Node& node = *callable.node;
        context_.enter(node);
        if (node.has(ast::kAbstract) && callable.hasBody()) {
            refuse(node, fmt::format("abstract method '{}' cannot have a body", node.text));
        }
        if (!context_.isPlainHlsl()) warnOfIgnoredStage(callable);
        separateByPrecision(callable);
        if (mergeWithEarlier(callable)) return;

        const auto index = static_cast<uint32_t>(level_.table.callables.size());
        if (!level_.isFile()) addMethod(callable);
        level_.table.add({.kind = kMethod, .name = callable.name, .node = &node, .index = index});
        level_.table.callables.push_back(std::move(callable));
    }

    void warnOfIgnoredStage(const Callable& callable) {
        for (const Node* attribute : ast::Function{*callable.node}.attributes()) {
            if (attribute->text != "shader" || level_.checker.rayStageOf(callable) ||
                level_.interface.entryPointOf(callable.name))
                continue;
            context_.warning(codes::kIgnoredAttribute, attribute->location,
                             "in SDSL, 'shader' marks only a method of a ray-tracing stage, such as \"closesthit\"; "
                             "the other entry points have fixed names, such as 'PSMain'");
        }
    }

    bool isAdapter(const Callable& callable) const {
        return level_.interface.isPlainHlsl() && callable.node->text.find('.') != std::string_view::npos;
    }

    bool refuse(const Node& node, std::string message) {
        context_.error(codes::kInvalidDeclaration, node.location, std::move(message));
        return false;
    }

    /// Precision joins a signature only where it tells two overloads apart, here or in a base. Elsewhere an override
    /// may say `float` for `half`.
    void separateByPrecision(Callable& callable) {
        const Hash precisions = precisionsOf(callable);
        if (precisions == 0) return;
        const Hash separate = ir::combine(callable.parameterHash, precisions);
        bool hasTwin = false;
        for (const Member& member : level_.table.find(ir::hashBytes(callable.name))) {
            if (member.kind != kMethod) continue;
            const Callable& earlier = level_.table.callables[member.index];
            hasTwin =
                hasTwin || (earlier.parameterHash == callable.parameterHash && precisionsOf(earlier) != precisions);
        }
        if (!level_.isFile()) {
            for (const LookupResult& inherited : context_.findAll(callable.name, kMethod, {Search::Area::Bases}))
                hasTwin = hasTwin || inherited.callable().parameterHash == separate;
        }
        if (!hasTwin) return;
        callable.parameterHash = separate;
        callable.signature = ir::combine(separate, callable.result.hash());
    }

    /// True if it has the parameters of an earlier function, and so is none of its own.
    bool mergeWithEarlier(Callable& callable) {
        for (const Member& member : level_.table.find(ir::hashBytes(callable.name))) {
            if (member.kind != kMethod) continue;
            Callable& earlier = level_.table.callables[member.index];
            if (earlier.parameterHash != callable.parameterHash) continue;

            const Node& node = *callable.node;
            const bool isPrototype = !earlier.hasBody() || !callable.hasBody();
            if (isPrototype && earlier.signature == callable.signature) {
                if (callable.hasBody()) definePrototype(earlier, callable);
            } else {
                context_
                    .error(codes::kRedefinition, node.location,
                           fmt::format("'{}' is already defined with these parameters", node.text))
                    .notes.push_back({"the first definition is here", context_.locate(earlier.node->location)});
            }
            return true;
        }
        return false;
    }

    static void definePrototype(Callable& prototype, const Callable& definition) {
        prototype.node = definition.node;
        for (size_t i = 0; i < prototype.parameters.size(); ++i) {
            CallParameter& parameter = prototype.parameters[i];
            parameter.node = definition.parameters[i].node;
            if (parameter.defaultValue) continue;
            parameter.defaultValue = definition.parameters[i].defaultValue;
            parameter.defaultSyntax = definition.parameters[i].defaultSyntax;
        }
    }

    void addMethod(Callable& callable) {
        const Node& node = *callable.node;
        ir::Method method{
            .signature = callable.signature, .isStage = node.has(ast::kStage), .isClone = node.has(ast::kClone)};
        joinChain(callable, method);

        ir::MethodDetails details{.name = ir::Name(callable.name),
                                  .result = callable.result,
                                  .attributes = stageAttributes(level_, node),
                                  .location = node.location};
        std::optional<ir::DeclaredEntryPoint> entry = level_.interface.entryPointOf(callable.name);
        if (const std::optional<Stage> stage = level_.checker.rayStageOf(callable); stage && !context_.isPlainHlsl())
            entry = {*stage, 0, callable.name};
        const bool isEntry = entry.has_value();
        if (entry) {
            entry->method = static_cast<uint32_t>(declarations_.methods.size());
            declarations_.entryPoints.push_back(std::move(*entry));
        }
        const bool isCalledByWrapper = isEntry || isAdapter(callable) || mayBePatchConstantFunction(callable);
        for (const CallParameter& parameter : callable.parameters) {
            ir::Parameter& declared = details.parameters.emplace_back(parameter.declared);
            if (!isCalledByWrapper || parameter.node == nullptr || declared.role != ParameterRole::Plain) continue;
            const bool isPerPatch = !isEntry && declared.direction != Direction::In;
            declared.stream = addParameterStream(callable, method, *parameter.node, declared.type, isPerPatch);
        }
        if (isCalledByWrapper)
            details.resultStream = addParameterStream(callable, method, node, callable.result, !isEntry);
        declarations_.methods.push_back(method);
        declarations_.methodDetails.push_back(std::move(details));
    }

    void joinChain(const Callable& callable, ir::Method& method) {
        const Node& node = *callable.node;
        const std::vector<LookupResult> inherited = context_.findAll(callable.name, kMethod, {Search::Area::Bases});
        const auto latest = std::find_if(inherited.rbegin(), inherited.rend(), [&](const LookupResult& found) {
            return found.callable().signature == callable.signature;
        });
        if (latest == inherited.rend()) {
            if (node.has(ast::kOverride) && !inherited.empty()) reportMismatch(callable, inherited.back());
            if (node.has(ast::kOverride) && inherited.empty()) warnOfNothingOverridden(node);
            return;
        }
        if (mayChangeAtLink(*latest, inherited)) {
            method.chainSearchBases = level_.interface.declaredBaseCount;
            method.isOverride = node.has(ast::kOverride);
        }
        if (!node.has(ast::kOverride) && latest->callable().hasBody()) return warnOfMissingOverride(node, *latest);

        const ir::Method& overridden = latest->declarations().methods[latest->member->index];
        std::list<ShaderRef> storage;
        const ShaderRef& owner = latest->declarations().classes[overridden.chainOwner];
        method.chainOwner = context_.classOf(rebase(owner, *latest->owner.ref, storage));
        method.isStage = method.isStage || overridden.isStage;
    }

    /// Whether link-time arguments can change which method is the latest, or which chain that one is in.
    static bool mayChangeAtLink(const LookupResult& latest, std::span<const LookupResult> inherited) {
        if (latest.declarations().methods[latest.member->index].chainSearchBases != 0) return true;
        // With equal arguments it moves up to an earlier instance of its shader, past any method in between.
        bool followsTwin = false;
        for (const LookupResult* other = inherited.data(); other != &latest; ++other) {
            if (other->callable().signature != latest.callable().signature) continue;
            if (followsTwin) return true;
            followsTwin = other->owner.ref->compileKey == latest.owner.ref->compileKey;
        }
        return false;
    }

    void warnOfNothingOverridden(const Node& node) {
        const std::vector<std::string_view> names = context_.namesIn(kMethod, {Search::Area::Bases});
        context_.suggest(
            context_.warning(codes::kNothingOverridden, node.location,
                             fmt::format("no base has a method '{}', so this overrides nothing", node.text)),
            node.text, names);
    }

    /// Of two entry points the last is used in any case.
    void warnOfMissingOverride(const Node& node, const LookupResult& inherited) {
        if (level_.interface.entryPointOf(node.text)) return;
        context_.warning(codes::kMissingOverride, node.location,
                         fmt::format("'{}' lacks 'override', so other shaders still call that of '{}'", node.text,
                                     inherited.owner.interface->name()));
    }

    void reportMismatch(const Callable& callable, const LookupResult& inherited) {
        const bool differsInStage = describe(callable) == describe(inherited.callable());
        context_.noteDeclaration(
            context_.error(codes::kOverrideMismatch, callable.node->location,
                           fmt::format("'{}' is an override, but no base has that signature{}", describe(callable),
                                       differsInStage ? " for the same stage" : "")),
            inherited, fmt::format("'{}' has '{}'", inherited.owner.interface->name(), describe(inherited.callable())));
    }

    /// `node` is a parameter, or the function for its result.
    uint32_t addParameterStream(const Callable& callable, const ir::Method& method, const Node& node, const Type& type,
                                bool isPerPatch) {
        const bool isResult = node.is(Kind::Function);
        const std::string_view semantic = semanticOf(node);
        if (semantic.empty() || !isData(type)) return kNone;

        const size_t number = declarations_.variables.size();
        ir::Variable stream{
            .name = ir::Name(fmt::format("{}.{}.{}", callable.name, isResult ? "result" : node.text, number)),
            .isStage = method.isStage,
            .isPrecise = node.has(ast::kPrecise),
            .type = type,
            .location = node.location,
            .isParameter = true};
        stream.semanticName = context_.linkName(semantic);
        stream.interpolation = interpolationOf(node);
        stream.semantic = ir::parseSemantic(stream.semanticName.literal.text);
        if (isAdapter(callable)) {
            stream.name = ir::Name(node.text);
            stream.requested.binding = explicitLocation(level_, node);
            stream.blendIndex = blendIndex(level_, node);
        }
        const bool isPatchStream = isPerPatch || isTessFactor(stream.semantic);
        stream.kind = isPatchStream ? ir::VariableKind::PatchStream : ir::VariableKind::Stream;
        return level_.addVariable(std::move(stream), nullptr);
    }

    const DeclContext& level_;
    ShaderContext& context_;
    ir::Declarations& declarations_;
};

}  // namespace

void declareFunctions(const DeclContext& level, ast::Nodes members) {
    FunctionDeclarer declarer(level);
    forEachMember(members, [&](const Node& node) {
        if (node.is(Kind::Function) && intrinsics::findIntrinsic(node.text) != nullptr)
            level.table.removePendingFunction(node.text);
    });
    declarer.declareAll(members);
    forEachMember(members, [&](const Node& node) {
        if (!node.is(Kind::Struct)) return;
        level.context.enter(node);
        const Search own{level.isFile() ? Search::Area::File : Search::Area::Unqualified};
        const LookupResult found = level.context.find(node.text, kType, own);
        if (!found || found.member->node != &node) return;
        const Checker::View inside(level.checker, *scopeOfStruct(found.member->value.type));
        declarer.declareAll(ast::Aggregate{node}.members(), found.member->value.type);
    });
}

}  // namespace spvmix::frontend::sema
