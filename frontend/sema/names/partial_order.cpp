#include "frontend/sema/names/partial_order.h"

#include <algorithm>
#include <map>

#include "frontend/syntax/parts.h"
#include "frontend/types/builtin_types.h"

namespace spvmix::frontend::sema {
namespace {

using ast::Kind;
using ast::Node;

/// A type or value as written, in one form: `float3` is `vector<float, 3>`, and an array is `[]<element, size>`.
struct Pattern {
    std::string head;
    std::vector<Pattern> parts;
    bool isParameter = false;

    bool operator==(const Pattern&) const = default;
};

Pattern patternOf(const Node& node, ast::Nodes parameters) {
    if (!node.is(Kind::Name)) return {node.is(Kind::Integer) ? std::to_string(node.integer) : ast::dump(node)};
    const bool isParameter =
        std::any_of(parameters.begin(), parameters.end(), [&](const Node* each) { return each->text == node.text; });
    const std::optional<Type> numeric = isParameter ? std::nullopt : numericType(node.text);
    if (numeric && !numeric->is(TypeKind::Scalar)) {
        const Pattern scalar{Type::scalar(numeric->scalarKind()).text()};
        const Pattern columns{std::to_string(numeric->columns())};
        if (numeric->is(TypeKind::Vector)) return {"vector", {scalar, columns}};
        return {"matrix", {scalar, {std::to_string(numeric->rows())}, columns}};
    }
    Pattern pattern{std::string(node.text), {}, isParameter};
    for (const Node* argument : node.children()) pattern.parts.push_back(patternOf(*argument, parameters));
    return pattern;
}

std::vector<Pattern> patternsOf(const Node& node) {
    const ast::TemplateDecl declared(node);
    std::vector<Pattern> patterns;
    if (!declared.declaration().is(Kind::Function)) {
        for (const Node* each : declared.pattern()->children())
            patterns.push_back(patternOf(*each, declared.parameters()));
        return patterns;
    }
    for (const Node* parameter : ast::Function{declared.declaration()}.parameters()) {
        if (!parameter->is(Kind::Variable)) continue;
        Pattern pattern = patternOf(ast::Variable{*parameter}.type(), declared.parameters());
        const ast::Nodes sizes = ast::Variable{*parameter}.sizes();
        for (size_t i = sizes.size(); i-- > 0;) {
            pattern = {"[]", {pattern, sizes[i] != nullptr ? patternOf(*sizes[i], declared.parameters()) : Pattern()}};
        }
        patterns.push_back(std::move(pattern));
    }
    return patterns;
}

bool matches(const Pattern& general, const Pattern& special, std::map<std::string, Pattern>& bound) {
    if (general.isParameter) return bound.emplace(general.head, special).first->second == special;
    return !special.isParameter && general.head == special.head &&
           std::equal(general.parts.begin(), general.parts.end(), special.parts.begin(), special.parts.end(),
                      [&](const Pattern& a, const Pattern& b) { return matches(a, b, bound); });
}

}  // namespace

bool isAtLeastAsGeneral(const Node& general, const Node& special) {
    const std::vector<Pattern> a = patternsOf(general);
    const std::vector<Pattern> b = patternsOf(special);
    std::map<std::string, Pattern> bound;
    for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
        if (!matches(a[i], b[i], bound)) return false;
    }
    return true;
}

}  // namespace spvmix::frontend::sema
