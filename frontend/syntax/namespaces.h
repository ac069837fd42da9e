// Namespaces: which one a node stands in, and which declarations a name in it can mean.
#pragma once

#include <optional>
#include <string_view>

#include "frontend/syntax/ast.h"

namespace spvmix::frontend::ast {

/// A `using` line, which brings in a namespace or one name of it. All those of a file form one list.
struct UsingDirective {
    std::string_view space;  // Where it stands.
    std::string_view used;   // The namespace, as written.
    std::string_view name;   // Empty for the whole namespace.
    bool isLocal = false;    // It is a statement.
    const UsingDirective* earlier = nullptr;
};

/// Where a declaration at file level stands, with everything in it. A namespace is written as "A::B::", and the global
/// one is empty.
struct Enclosure {
    std::string_view space;
    const UsingDirective* usings = nullptr;
    uint32_t order = 0;  // How many declarations stand above it.
};

/// The namespace that a node other than a Name stands in.
inline std::string_view spaceOf(const Node& node) {
    return node.enclosure != nullptr ? node.enclosure->space : std::string_view();
}

/// The namespaces that are written before a Name, with "::" first if they start from the global one.
inline std::string_view qualifierOf(const Node& name) {
    return name.is(Kind::Name) ? spaceOf(name) : std::string_view();
}

/// "c" for "A::B::c".
inline std::string_view withoutQualifier(std::string_view name) {
    return name.substr(name.rfind(':') + 1);
}

/// How near a declaration is to a name that is written with `qualifier` at `use`. A nearer declaration has a
/// higher number and hides the others. Nothing if the name cannot mean it.
std::optional<size_t> nearness(const Node& declaration, std::string_view qualifier, const Enclosure* use);

}  // namespace spvmix::frontend::ast
