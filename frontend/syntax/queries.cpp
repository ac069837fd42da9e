#include "frontend/syntax/queries.h"

#include <algorithm>
#include <utility>

namespace spvmix::frontend::ast {
namespace {

bool holdsPosition(const Node& node, Position position) {
    const SourceRange range = node.range();
    const std::pair at(position.line, position.column);
    const std::pair end(range.endLine, range.endColumn + (node.is(Kind::Error) ? 1 : 0));
    return node.location.file == position.file && std::pair(range.line, range.column) <= at && at < end;
}

// No branch is pruned, because a child can lie in another file than its parent. The first match wins, which puts the
// nodes that were written before those that a dialect makes up.
const Node* findIn(Nodes nodes, Position position) {
    for (const Node* node : nodes) {
        if (node == nullptr) continue;
        if (const Node* inner = findIn(node->children(), position)) return inner;
        if (!node->is(Kind::List) && holdsPosition(*node, position)) return node;
    }
    return nullptr;
}

}  // namespace

const Node* findNodeAt(const File& file, Position position) {
    std::vector<const Node*> roots = file.declarations;
    roots.insert(roots.end(), file.effects.begin(), file.effects.end());
    roots.insert(roots.end(), file.params.begin(), file.params.end());
    for (const auto* parts : {&file.blocks, &file.templates, &file.surfaces}) {
        for (const SurfaceDecl& part : *parts) roots.push_back(part.node);
    }
    for (const Shader& shader : file.shaders) roots.push_back(shader.node);
    return findIn(roots, position);
}

bool hasErrorOutsideBodies(Nodes declarations) {
    return std::any_of(declarations.begin(), declarations.end(), [](const Node* node) {
        if (node == nullptr) return false;
        if (!node->is(Kind::Function)) return node->is(Kind::Error) || hasErrorOutsideBodies(node->children());
        const Function function{*node};
        const Node* result = &function.result();
        return hasErrorOutsideBodies(function.attributes()) || hasErrorOutsideBodies({&result, 1}) ||
               hasErrorOutsideBodies(function.parameters()) || hasErrorOutsideBodies(function.bindings());
    });
}

bool hasErrorOutsideBodies(const File& file, const Shader& shader) {
    return hasErrorOutsideBodies(Nodes(file.declarations).first(shader.declarationsAbove)) ||
           hasErrorOutsideBodies({&shader.node, 1});
}

}  // namespace spvmix::frontend::ast
