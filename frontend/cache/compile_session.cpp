// Finds the instantiation that a request names, and records and replays its look-ups of other shaders.
#include "frontend/cache/compile_session.h"

#include <fmt/core.h>

#include <algorithm>

#include "ir/composition/literal.h"
#include "support/errors.h"

namespace spvmix::frontend {
namespace {

/// Checks generic arguments and spells them canonically. Returns nothing after an error, which the caller must locate.
std::optional<std::vector<std::string>> canonicalArguments(const ShaderOutline& shader,
                                                           std::span<const std::string> arguments, Diagnostic& error) {
    const size_t wanted = shader.generics.size();
    if (arguments.size() != wanted) {
        error = makeError(codes::kGenericArgumentCount,
                          fmt::format("shader '{}' takes {} generic argument{}, but is given {}", shader.name, wanted,
                                      wanted == 1 ? "" : "s", arguments.size()));
        return std::nullopt;
    }
    std::vector<std::string> canonical(wanted);
    for (size_t i = 0; i < wanted; ++i) {
        const ir::GenericParameter& parameter = shader.generics[i];
        if (parameter.isBoundAtLink()) continue;
        std::optional<std::string> text = ir::canonicalArgument(arguments[i], parameter);
        if (!text || text->empty()) {
            const bool isValue = parameter.kind == ir::GenericKind::Value;
            error = makeError(
                codes::kBadGenericArgument,
                fmt::format("generic parameter '{}' of '{}' needs {}, but is given '{}'", parameter.name, shader.name,
                            isValue ? "a constant '" + parameter.type.text() + "'" : "a name", arguments[i]));
            return std::nullopt;
        }
        canonical[i] = std::move(*text);
    }
    return canonical;
}

std::string describe(const ShaderOutline& shader, std::vector<std::string> arguments) {
    for (size_t i = 0; i < arguments.size(); ++i) {
        if (shader.generics[i].isBoundAtLink()) arguments[i] = shader.generics[i].name;
    }
    return Composition::Mixin{shader.name, std::move(arguments)}.text();
}

}  // namespace

CompileSession::CompileSession(CompileCache& store, const Sources& sources, uint64_t version, MacroList macros)
    : store_(store), shaderIndex_(store, sources, version, std::move(macros)) {}

ShaderInstantiation* CompileSession::instantiate(std::string_view shader, std::span<const std::string> arguments,
                                                 const ShaderSite* asker, Diagnostics& errors) {
    const ShaderSite site = shaderIndex_.locate(shader, asker, errors);
    return site.shader ? instantiate(site, arguments, errors) : nullptr;
}

ShaderInstantiation* CompileSession::instantiate(const ShaderSite& site, std::span<const std::string> arguments,
                                                 Diagnostics& errors) {
    const ShaderOutline& shader = *site.shader;
    const bool hasSyntaxErrors = hasErrors(site.outline->diagnostics);
    if (!shader.errors.empty()) {
        if (hasSyntaxErrors) appendNew(errors, site.outline->diagnostics);
        appendNew(errors, shader.errors);
        return nullptr;
    }
    Diagnostic error;
    std::optional<std::vector<std::string>> canonical = canonicalArguments(shader, arguments, error);
    if (!canonical && hasSyntaxErrors) {
        // The parameters may be what does not parse.
        appendNew(errors, site.outline->diagnostics);
        return nullptr;
    }
    if (!canonical) {
        const Parse& parse = *shaderIndex_.parseOf(*site.file);
        error.notes.push_back({fmt::format("'{}' is declared here", shader.name),
                               parse.locate(site.outline->treeOf(shader, parse).node->location)});
        errors.push_back(std::move(error));
        return nullptr;
    }

    ir::Hash subject = ir::combine(ir::hashBytes(site.file->path()), ir::hashBytes(shader.name));
    for (const std::string& argument : *canonical) subject = ir::combine(subject, ir::hashBytes(argument));
    const std::lock_guard lock(instancesMutex_);
    ShaderInstantiation& instance = instances_[subject];
    if (instance.subject != subject) {
        instance.site = site;
        instance.text = describe(shader, *canonical);
        instance.arguments = std::move(*canonical);
        instance.work = store_.fragments.workLock(subject);
        instance.subject = subject;
        charge(VariantBudget::Cost::Instantiation, instance);
    }
    return &instance;
}

void CompileSession::charge(VariantBudget::Cost kind, const ShaderInstantiation& instance) {
    const MacroList& macros = shaderIndex_.givenMacros();
    const bool hasArguments = std::any_of(instance.arguments.begin(), instance.arguments.end(),
                                          [](const std::string& argument) { return !argument.empty(); });
    if (hasArguments || !macros.macros.empty())
        store_.variants.charge(kind, ir::combine(instance.subject, macros.hash));
}

bool CompileSession::RecordingResolver::exists(std::string_view shader) {
    const bool answer = scope_.shaderIndex_.exists(shader, &instance_.site);
    note({.shader = std::string(shader), .answer = answer ? 1U : 0U});
    return answer;
}

std::span<const ir::GenericParameter> CompileSession::RecordingResolver::parametersOf(std::string_view shader) {
    Diagnostics ignored;
    const ShaderSite site = scope_.shaderIndex_.locate(shader, &instance_.site, ignored);
    if (site.shader == nullptr) return {};
    return site.shader->generics;
}

InterfacePtr CompileSession::RecordingResolver::find(std::string_view shader, std::span<const std::string> arguments,
                                                     Diagnostics& errors) {
    ShaderInstantiation* other = scope_.instantiate(shader, arguments, &instance_.site, errors);
    InterfacePtr interface;
    if (other) interface = holdsLock_ ? scope_.declareInChain(*other, errors) : scope_.interfaceOf(*other, errors);
    const bool isNew = note({.isFind = true,
                             .shader = std::string(shader),
                             .arguments = {arguments.begin(), arguments.end()},
                             .answer = interface ? other->interfaceHash : 0});
    if (isNew && interface) found.push_back(other);
    return interface;
}

bool CompileSession::RecordingResolver::note(RecordedLookup question) {
    ir::Hash key = ir::combine(ir::hashBytes(question.shader), question.isFind);
    for (const std::string& argument : question.arguments) key = ir::combine(key, ir::hashBytes(argument));
    if (!noted_.insert(key).second) return false;
    questions.push_back(std::move(question));
    return true;
}

}  // namespace spvmix::frontend
