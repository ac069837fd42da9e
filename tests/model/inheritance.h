// The rules that concern one list of shaders: its order, what a name means, and which chain a method is in.
#pragma once

#include <optional>

#include "tests/model/graph.h"

namespace model {

using List = std::vector<Instance>;

/// A member as one instance has it.
struct Declaration {
    Instance owner;
    const Member* member = nullptr;
};

bool contains(const List& list, const Instance& instance);

/// `written` as it stands inside `user`, with the user's arguments in place of its parameters.
Instance substitute(Instance written, const Instance& user);

/// Depth first and left to right: bases, then the shaders that it names, then itself. The first occurrence stays.
List linearise(const Graph& graph, const List& mixins);

/// The shaders whose members `user` sees unqualified, in the order in which they are searched.
List scopeOf(const Graph& graph, const Instance& user);

const Member* ownMember(const Graph& graph, const Instance& instance, const std::string& name);

std::optional<Declaration> lookUp(const Graph& graph, const Instance& user, const std::string& name);

/// The declaration in `user`'s scope that a statement starts from: its first slot, or else its member.
std::optional<Declaration> headOf(const Graph& graph, const Instance& user, const Statement& statement);

/// The instance that starts the chain of `declarer`'s method.
Instance chainOf(const Graph& graph, const Instance& declarer, const std::string& method);

}  // namespace model
