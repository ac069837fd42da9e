// From a request to its instance, and the questions that instances ask about each other.
#include "frontend/library/scope.h"

#include <fmt/core.h>

#include "frontend/library/errors.h"
#include "ir/composition/literal.h"

namespace spvmix::frontend {
namespace {

/// Nothing after an error, which has no file.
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

Scope::Scope(Store& store, const Sources& sources, uint64_t version, MacroList macros)
    : store_(store), version_(version), outliner_(store, sources, version, std::move(macros)) {}

Instance* Scope::instantiate(std::string_view shader, std::span<const std::string> arguments, const ShaderSite* asker,
                             Diagnostics& errors) {
    const ShaderSite site = outliner_.locate(shader, asker, errors);
    return site.shader ? instantiate(site, arguments, errors) : nullptr;
}

Instance* Scope::instantiate(const ShaderSite& site, std::span<const std::string> arguments, Diagnostics& errors) {
    const ShaderOutline& shader = *site.shader;
    if (!shader.errors.empty()) {
        appendNew(errors, shader.errors);
        return nullptr;
    }
    Diagnostic error;
    std::optional<std::vector<std::string>> canonical = canonicalArguments(shader, arguments, error);
    if (!canonical) {
        const Parse& parse = *outliner_.parseOf(*site.file);
        error.notes.push_back({fmt::format("'{}' is declared here", shader.name),
                               parse.locate(parse.file.findShader(shader.name)->node->location)});
        errors.push_back(std::move(error));
        return nullptr;
    }

    ir::Hash subject = ir::combine(ir::hashBytes(site.file->path()), ir::hashBytes(shader.name));
    for (const std::string& argument : *canonical) subject = ir::combine(subject, ir::hashBytes(argument));
    const std::lock_guard lock(instancesMutex_);
    Instance& instance = instances_[subject];
    if (instance.subject != subject) {
        instance.site = site;
        instance.text = describe(shader, *canonical);
        instance.arguments = std::move(*canonical);
        instance.work = store_.fragments.workLock(subject);
        instance.subject = subject;
    }
    return &instance;
}

bool Scope::Asker::exists(std::string_view shader) {
    const bool answer = scope_.outliner_.exists(shader, &instance_.site);
    note({.shader = std::string(shader), .answer = answer ? 1U : 0U});
    return answer;
}

InterfacePtr Scope::Asker::find(std::string_view shader, std::span<const std::string> arguments, Diagnostics& errors) {
    Instance* other = scope_.instantiate(shader, arguments, &instance_.site, errors);
    InterfacePtr interface;
    if (other) interface = holdsLock_ ? scope_.declareInChain(*other, errors) : scope_.interfaceOf(*other, errors);
    const bool isNew = note({.isFind = true,
                             .shader = std::string(shader),
                             .arguments = {arguments.begin(), arguments.end()},
                             .answer = interface ? other->interfaceHash : 0});
    if (isNew && interface) found.push_back(other);
    return interface;
}

bool Scope::Asker::note(Question question) {
    ir::Hash key = ir::combine(ir::hashBytes(question.shader), question.isFind);
    for (const std::string& argument : question.arguments) key = ir::combine(key, ir::hashBytes(argument));
    if (!noted_.insert(key).second) return false;
    questions.push_back(std::move(question));
    return true;
}

}  // namespace spvmix::frontend
