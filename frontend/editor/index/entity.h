// What a name stands for, and how that is shown to a person.
#pragma once

#include <spvmix/internal/editor.h>

#include "frontend/sema/names/interface.h"

namespace spvmix::frontend::editor {

using ast::Kind;
using ast::Node;

/// It points into a parse, and so lives no longer than the snapshot that it came from.
struct Entity {
    SymbolKind kind = SymbolKind::Keyword;
    std::string_view name;
    const Parse* parse = nullptr;  // Null if no source declares it.
    ir::Location location;
    const Node* node = nullptr;
    const Node* holder = nullptr;      // The shader, struct or function around it.
    const Interface* owner = nullptr;  // The shader whose tables have it, if that is known.
    std::string_view text;             // The value of a macro from outside.
};

/// `holder` is null at file level. A template's or surface's kind is for the caller to set.
Entity entityOf(const Parse& parse, const Node& node, const Node* holder);
/// A member of the shader, or a declaration above it.
Entity entityOf(const Interface& owner, const sema::Member& member, bool isFileLevel);
Entity entityOf(const Interface& shader);

Place placeOf(const Entity& entity);
/// The name of what holds it, unless that is a function or a whole file.
std::string_view containerOf(const Entity& entity);
/// A type or an expression as source text, cut short if it is long.
std::string spell(const Node& node);
/// The declaration on one line, with the places of any parameters, and no comment.
Signature declarationOf(const Entity& entity);
/// The `///` lines above the declaration, as Markdown.
std::string commentOf(const Entity& entity);
/// An override that has no comment takes that of the nearest method that it overrides.
std::string inheritedCommentOf(const Entity& entity);
/// All of a symbol but its comment.
Symbol symbolOf(const Entity& entity);

/// Null if the entity is no function in the tables of its owner.
const sema::Callable* callableOf(const Entity& function);
/// The methods that a method overrides, the nearest first.
std::vector<Entity> overriddenBy(const Entity& method);
/// Equal for all the methods of a chain of overrides, and for a function and its prototype.
Place identityOf(const Entity& entity);

}  // namespace spvmix::frontend::editor
