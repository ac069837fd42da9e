#include "tests/model/inheritance.h"

#include <algorithm>

namespace model {
namespace {

void addTo(List& list, const Graph& graph, const Instance& instance) {
    if (contains(list, instance)) return;
    const Shader& shader = graph.shaders[instance.shader];
    for (const Instance& base : shader.bases) addTo(list, graph, substitute(base, instance));
    for (const Member& member : shader.members)
        for (const Statement& statement : member.body)
            if (statement.qualifier == Statement::Qualifier::Shader)
                addTo(list, graph, substitute(statement.named, instance));
    list.push_back(instance);
}

List declaredBases(const Graph& graph, const Instance& user) {
    List list;
    for (const Instance& base : graph.shaders[user.shader].bases) addTo(list, graph, substitute(base, user));
    return list;
}

}  // namespace

bool contains(const List& list, const Instance& instance) {
    return std::find(list.begin(), list.end(), instance) != list.end();
}

Instance substitute(Instance written, const Instance& user) {
    if (written.value == "N") written.value = user.value;
    if (written.key == "K") written.key = user.key;
    return written;
}

List linearise(const Graph& graph, const List& mixins) {
    List list;
    for (const Instance& mixin : mixins) addTo(list, graph, mixin);
    return list;
}

List scopeOf(const Graph& graph, const Instance& user) {
    List scope = declaredBases(graph, user);
    scope.insert(scope.begin(), user);
    return scope;
}

const Member* ownMember(const Graph& graph, const Instance& instance, const std::string& name) {
    for (const Member& member : graph.shaders[instance.shader].members)
        if (member.name == name) return &member;
    return nullptr;
}

std::optional<Declaration> lookUp(const Graph& graph, const Instance& user, const std::string& name) {
    for (const Instance& instance : scopeOf(graph, user))
        if (const Member* member = ownMember(graph, instance, name)) return Declaration{instance, member};
    return std::nullopt;
}

std::optional<Declaration> headOf(const Graph& graph, const Instance& user, const Statement& statement) {
    const bool isQualified = statement.qualifier == Statement::Qualifier::Shader;
    return lookUp(graph, isQualified ? substitute(statement.named, user) : user,
                  statement.steps.empty() ? statement.member : statement.steps[0].slot);
}

Instance chainOf(const Graph& graph, const Instance& declarer, const std::string& method) {
    const Member& own = *ownMember(graph, declarer, method);
    const List bases = declaredBases(graph, declarer);
    for (auto base = bases.rbegin(); base != bases.rend(); ++base) {
        const Member* latest = ownMember(graph, *base, method);
        if (!latest) continue;
        const bool joins = own.isOverride || (latest->isAbstract && !own.isAbstract);
        return joins ? chainOf(graph, *base, method) : declarer;
    }
    return declarer;
}

}  // namespace model
