#include "frontend/syntax/namespaces.h"

#include <algorithm>

namespace spvmix::frontend::ast {
namespace {

/// What is left of `space` without its last namespaces, if those are `inner`.
std::optional<std::string_view> outerPart(std::string_view space, std::string_view inner) {
    if (!space.ends_with(inner)) return std::nullopt;
    space.remove_suffix(inner.size());
    return space.empty() || space.ends_with("::") ? std::optional(space) : std::nullopt;
}

/// The length of the namespace in which `path`, written inside `from`, is found to mean `space`.
std::optional<size_t> foundAt(std::string_view space, std::string_view path, std::string_view from) {
    if (path.starts_with("::")) return space == path.substr(2) ? std::optional<size_t>(0) : std::nullopt;
    const std::optional<std::string_view> outer = outerPart(space, path);
    return outer && from.starts_with(*outer) ? std::optional(outer->size()) : std::nullopt;
}

/// How a name is found. Within one namespace, a later way hides an earlier one.
enum class Route : uint8_t { QualifiedDirective, Member, LocalUsing };

}  // namespace

std::optional<size_t> nearness(const Node& declaration, std::string_view qualifier, const Enclosure* use) {
    const std::string_view space = spaceOf(declaration);
    const std::string_view from = use != nullptr ? use->space : std::string_view();
    std::optional<size_t> nearest;
    const auto consider = [&](std::optional<size_t> depth, Route route) {
        if (depth) nearest = std::max(nearest.value_or(0), *depth * 3 + static_cast<size_t>(route));
    };
    consider(foundAt(space, qualifier, from), Route::Member);

    const std::optional<std::string_view> stem = outerPart(space, qualifier);
    for (const UsingDirective* each = use != nullptr ? use->usings : nullptr; each != nullptr; each = each->earlier) {
        const bool isDirective = each->name.empty();
        // As in C++, a directive makes names appear in the namespace that holds both it and them.
        if (isDirective && stem && from.starts_with(each->space))
            consider(foundAt(*stem, each->used, each->space), Route::Member);
        // `using A::f` makes `f` a member of the namespace in which it stands. So does a directive, for a qualified
        // name.
        const bool addsMember = isDirective ? !qualifier.empty() : each->name == declaration.text;
        if (!addsMember || (each->isLocal && !qualifier.empty()) || !foundAt(space, each->used, each->space)) continue;
        const Route ofOneName = each->isLocal ? Route::LocalUsing : Route::Member;
        consider(foundAt(each->space, qualifier, from), isDirective ? Route::QualifiedDirective : ofOneName);
    }
    return nearest;
}

}  // namespace spvmix::frontend::ast
