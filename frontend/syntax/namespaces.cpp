#include "frontend/syntax/namespaces.h"

namespace spvmix::frontend::ast {
namespace {

/// What is left of `space` without its last namespaces, if those are `inner`.
std::optional<std::string_view> outerPart(std::string_view space, std::string_view inner) {
    if (!space.ends_with(inner)) return std::nullopt;
    space.remove_suffix(inner.size());
    return space.empty() || space.ends_with("::") ? std::optional(space) : std::nullopt;
}

}  // namespace

std::optional<size_t> nearness(std::string_view space, std::string_view qualifier, const Enclosure* use) {
    if (qualifier.starts_with("::")) return space == qualifier.substr(2) ? std::optional<size_t>(0) : std::nullopt;
    const std::optional<std::string_view> stem = outerPart(space, qualifier);
    if (!stem) return std::nullopt;
    if (stem->empty() || (use != nullptr && use->space.starts_with(*stem))) return stem->size();
    // As in C++, a directive makes names appear in the namespace that holds both it and them.
    for (const UsingDirective* each = use != nullptr ? use->usings : nullptr; each != nullptr; each = each->earlier) {
        const std::optional<std::string_view> outer = outerPart(*stem, each->used);
        if (outer && each->space.starts_with(*outer)) return outer->size();
    }
    return std::nullopt;
}

}  // namespace spvmix::frontend::ast
