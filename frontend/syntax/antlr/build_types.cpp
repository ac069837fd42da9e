// The part of TreeBuilder that builds structs, enumerations and templates, and moves definitions into their structs.
#include <algorithm>

#include "frontend/source/codes.h"
#include "frontend/syntax/antlr/tree_builder.h"
#include "frontend/syntax/parts.h"

namespace spvmix::frontend {
namespace {

using ast::Kind;
using ast::Node;

std::string nameOrPlace(const antlr4::Token* name, const Token& keyword) {
    if (name) return std::string(ours(name).text);
    return std::string(keyword.text) + '_' + std::to_string(keyword.location.line) + '_' +
           std::to_string(keyword.location.column);
}

/// The declaration itself, or the one that a Template is about.
const Node& untemplated(const Node& node) {
    return node.is(Kind::Template) ? ast::TemplateDecl(node).declaration() : node;
}

bool haveSameNames(ast::Nodes a, ast::Nodes b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](const Node* x, const Node* y) { return x->text == y->text; });
}

}  // namespace

Node* TreeBuilder::structure(const Grammar::StructureContext& context, const NodeList& attributes) {
    const Token& token = ours(context.name ? context.name : context.start);
    Node* node =
        factory_.make(Kind::Struct, token.location, nameOrPlace(context.name, token),
                      {factory_.list(attributes), types(context.bases), factory_.list(members(context.members))});
    if (!context.open) node->modifiers = ast::kIncomplete;
    return node;
}

Node* TreeBuilder::enumeration(const Grammar::EnumerationContext& context, const NodeList& attributes) {
    const Node* none = factory_.list({});
    NodeList enumerators;
    for (const auto* each : context.enumerators) {
        const Node* integer = factory_.make(Kind::Name, ours(each->name).location, "int");
        enumerators.push_back(
            spanning(*each, named(Kind::Variable, each->name, {none, integer, none, none, expression(each->value)})));
    }
    const Token& token = ours(context.name ? context.name : context.start);
    const Node* base = context.base ? factory_.list(NodeList{type(*context.base)}) : none;
    Node* node = factory_.make(Kind::Enum, token.location, nameOrPlace(context.name, token),
                               {factory_.list(attributes), base, factory_.list(enumerators)});
    if (context.isScoped) node->modifiers = ast::kScoped;
    return node;
}

/// Wraps the declaration in a Template for each header, from the innermost outwards.
const Node* TreeBuilder::templated(std::span<Grammar::TemplateHeaderContext* const> headers, const Node* declaration,
                                   const Grammar::GenericArgumentsContext* specialised) {
    for (size_t i = headers.size(); i-- > 0;) {
        const Node* pattern = specialised ? name(specialised->start, specialised, 0) : nullptr;
        declaration = spanning(*headers[i], factory_.make(Kind::Template, declaration->location, declaration->text,
                                                          {factory_.list({}), parameters(headers[i]->parameters),
                                                           factory_.list({&declaration, 1}), pattern}));
        specialised = nullptr;
    }
    return declaration;
}

Node* TreeBuilder::withChild(const Node& node, size_t index, const Node* child) {
    NodeList children(node.children().begin(), node.children().end());
    children[index] = child;
    Node* copy = factory_.make(node.kind, node.location, node.text, children);
    copy->modifiers = node.modifiers;
    copy->extent = node.extent;
    copy->enclosure = node.enclosure;
    return copy;
}

/// Adds the definition of a member to the struct among `siblings` that `path` leads to. False if there is none.
bool TreeBuilder::moveIntoStruct(NodeList& siblings, std::span<antlr4::Token* const> path, const Node* definition) {
    const std::string_view name = ast::withoutQualifier(ours(path.front()).text);
    const auto owner = std::find_if(siblings.rbegin(), siblings.rend(), [&](const Node* each) {
        const bool isPrimary = !each->is(Kind::Template) || ast::TemplateDecl(*each).pattern() == nullptr;
        return each->text == name && untemplated(*each).is(Kind::Struct) && isPrimary;
    });
    if (owner == siblings.rend()) return false;
    const bool isTemplate = (*owner)->is(Kind::Template);
    if (isTemplate) {
        // The body is checked where the struct's own names for its parameters are in sight.
        if (!definition->is(Kind::Template) ||
            !haveSameNames(ast::TemplateDecl(*definition).parameters(), ast::TemplateDecl(**owner).parameters())) {
            return false;
        }
        definition = &ast::TemplateDecl(*definition).declaration();
    }

    const Node& structure = untemplated(**owner);
    const ast::Nodes declared = ast::Aggregate{structure}.members();
    NodeList members(declared.begin(), declared.end());
    if (path.size() > 1) {
        if (!moveIntoStruct(members, path.subspan(1), definition)) return false;
    } else {
        const Node& defined = untemplated(*definition);
        const auto prototype = std::find_if(members.begin(), members.end(), [&](const Node* each) {
            const Node& other = untemplated(*each);
            return other.text == defined.text && other.kind == defined.kind &&
                   (!other.is(Kind::Function) ||
                    ast::Function{other}.parameters().size() == ast::Function{defined}.parameters().size());
        });
        if (prototype == members.end()) return false;
        Node* complete = withChild(defined, 0, defined.child(0));
        complete->modifiers |= untemplated(**prototype).modifiers & ast::kStatic;
        const Node* added = complete;
        if (definition->is(Kind::Template)) added = withChild(*definition, 2, factory_.list({&added, 1}));
        if (defined.is(Kind::Function)) {
            members.push_back(added);
        } else if (ast::Variable{defined}.initialiser() != nullptr) {
            *prototype = added;
        }
    }
    const Node* changed = withChild(structure, 2, factory_.list(members));
    *owner = isTemplate ? withChild(**owner, 2, factory_.list({&changed, 1})) : changed;
    return true;
}

}  // namespace spvmix::frontend
