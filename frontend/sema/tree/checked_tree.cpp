#include "frontend/sema/tree/checked_tree.h"

#include <utility>

namespace spvmix::frontend::sema {
namespace {

bool covers(const Node& node, Location position) {
    const SourceRange range = node.range();
    const std::pair place(position.line, position.column);
    return node.location.file == position.file && std::pair(range.line, range.column) <= place &&
           place < std::pair(range.endLine, range.endColumn);
}

}  // namespace

const Expression* expressionAt(const CheckedTree& tree, Location position) {
    const Expression* found = nullptr;
    for (uint32_t i = 0; i < tree.expressions.size(); ++i) {
        const Expression& candidate = tree.expressions[i];
        if (candidate.syntax == nullptr || !covers(*candidate.syntax, position)) continue;
        // Operands come first, so a later match is an outer one unless it was made from the same syntax.
        if (found == nullptr || found->syntax == candidate.syntax) found = &candidate;
    }
    return found;
}

}  // namespace spvmix::frontend::sema
