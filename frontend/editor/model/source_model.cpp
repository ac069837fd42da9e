// The files, shaders and macros of a parse, each read when it is first needed.
#include "frontend/editor/model/source_model.h"

#include <algorithm>

#include "frontend/dialects/sksl/built_in_shaders.h"
#include "frontend/syntax/parts.h"

namespace spvmix::frontend::editor {

SourceModel::SourceModel(Finder& finder, const Parse& parse, uint16_t main)
    : finder_(finder),
      parse_(parse),
      index_(finder.indexOf(parse)),
      main_(main),
      isSksl_(sksl::isSkslPath(parse.sources.front()->path)) {
    if (!isSksl_) listUnits();
}

const LexedFile& SourceModel::lexed(uint16_t index) {
    return files_.try_emplace(index, parse_.sources[index], index).first->second;
}

void SourceModel::listUnits() {
    const ast::File& file = parse_.file;
    const auto add = [&](const ast::Shader& shader, const Node* written) {
        if (written) unitOfShader_[written] = units_.size();
        units_.push_back({.shader = &shader, .written = written});
    };
    std::unordered_map<uint64_t, const ast::Shader*> blockMixins;
    for (const ast::Shader& shader : file.shaders) {
        if (shader.kind == ir::ShaderKind::Mixin) add(shader, shader.node);
        if (shader.kind == ir::ShaderKind::PlainHlsl) add(shader, nullptr);
        if (shader.kind == ir::ShaderKind::Block) blockMixins.emplace(keyOf(shader.node->location), &shader);
    }
    for (const ast::SurfaceDecl& block : file.blocks) {
        if (const auto mixin = blockMixins.find(keyOf(block.node->location)); mixin != blockMixins.end()) {
            add(*mixin->second, block.node);
            continue;
        }
        std::vector<const Node*> members(block.members().begin(), block.members().end());
        std::erase_if(members, [](const Node* member) { return member->is(Kind::Keyword); });
        add(finder_.makeShader(block.node, members, ir::ShaderKind::Block, block.declarationsAbove), block.node);
    }
    if (file.declarations.empty()) return;
    add(parse_.isPlainHlsl ? finder_.makeShader(nullptr, file.declarations, ir::ShaderKind::PlainHlsl, 0)
                           : finder_.makeShader(nullptr, {}, ir::ShaderKind::Mixin, file.declarations.size()),
        nullptr);
}

SourceModel::Unit* SourceModel::unitAt(ir::Location location) {
    if (units_.empty()) return nullptr;
    const auto around = unitOfShader_.find(index_.around(Kind::Shader, location));
    Unit* unit = around != unitOfShader_.end() ? &units_[around->second] : &units_.back();
    // A file may be included among the members of a shader.
    if (around == unitOfShader_.end() && location.file != 0 && units_.size() > 1) {
        const auto holdsFile = [&](const Unit& each) {
            const ast::Nodes members = each.shader->members();
            return std::any_of(members.begin(), members.end(),
                               [&](const Node* member) { return member->location.file == location.file; });
        };
        if (const auto holder = std::find_if(units_.begin(), units_.end(), holdsFile); holder != units_.end())
            unit = &*holder;
    }
    check(*unit);
    return unit->checked ? unit : nullptr;
}

bool SourceModel::isInside(const Unit& unit, ir::Location location) const {
    return !unit.written || unit.written->location.file != location.file ||
           contains(unit.written->range(), startOf(location));
}

void SourceModel::check(Unit& unit) {
    if (std::exchange(unit.isChecked, true)) return;
    unit.declared = finder_.declareShader(parse_, *unit.shader);
    if (!unit.declared) return;
    unit.checked = sema::check(*unit.declared, finder_.resolverFor(parse_));
    const sema::CheckedTree& tree = unit.checked->tree;
    // The bodies of other shaders' templates are checked here too, and their places mean nothing in this parse.
    std::unordered_set<const Node*> foreign;
    std::vector<const Node*> pending;
    for (const sema::ShaderContext::DirectFunction& function : unit.checked->context.requestedFunctions()) {
        if (function.callable->owner->source.parse.get() != &parse_) pending.push_back(function.callable->node);
    }
    while (!pending.empty()) {
        const Node* node = pending.back();
        pending.pop_back();
        if (node && foreign.insert(node).second)
            pending.insert(pending.end(), node->children().begin(), node->children().end());
    }

    for (uint32_t i = 0; i < tree.expressions.size(); ++i) {
        const sema::Expression& expression = tree.expressions[i];
        const Node* syntax = expression.syntax;
        if (expression.is(sema::Category::Error) || foreign.contains(syntax ? syntax : expression.declaration.node))
            continue;
        if (expression.is(sema::ExprKind::Local) && expression.declaration.node) {
            unit.locals.emplace(keyOf(expression.declaration.node->location), &expression);
        }
        if (!syntax || !ast::isExpression(*syntax)) continue;
        const uint64_t end = keyOf({syntax->range().endLine, syntax->range().endColumn, 0, syntax->location.file});
        unit.outermost[end] = &expression;
        if (syntax->is(Kind::Call) || syntax->is(Kind::Index)) unit.postfixes[end] = &expression;
        const bool isCall =
            syntax->is(Kind::Call) && (expression.is(sema::ExprKind::Call) || expression.is(sema::ExprKind::Intrinsic));
        const Node& name = isCall ? ast::CallExpr(*syntax).callee() : *syntax;
        // A result is made after its parts, such as the `this` of a field, and so takes their place.
        if (name.is(Kind::Name) || name.is(Kind::Member)) unit.names[{keyOf(name.location), name.text}] = &expression;
    }
}

/// The expression that the word gives, or the call that it names.
const sema::Expression* SourceModel::checkedName(const LexedFile& file, size_t i) {
    const Unit* unit = unitAt(file[i].location);
    if (!unit) return nullptr;
    // `A::B::name` is one node, which starts at `A`.
    size_t first = i;
    while (file[first - 1].is(TokenKind::Scope) && i - first < 64)
        first -= file[first - 2].is(TokenKind::Identifier) ? 2 : 1;
    for (const size_t start : {i, first}) {
        const auto found = unit->names.find({keyOf(file[start].location), file[i].text});
        if (found != unit->names.end()) return found->second;
    }
    return nullptr;
}

const std::unordered_map<std::string_view, std::vector<SourceModel::MacroDefinition>>& SourceModel::macros() {
    if (macros_) return *macros_;
    macros_.emplace();
    for (size_t index = 0; index < parse_.sources.size(); ++index) {
        if (parse_.sources[index]->text.find("define") == std::string::npos) continue;
        const LexedFile& file = lexed(static_cast<uint16_t>(index));
        for (size_t i = 2; i < file.size(); ++i) {
            if (file.directiveOf(i) != i - 2 || !file[i - 1].isWord("define") || !file[i].is(TokenKind::Identifier))
                continue;
            const uint32_t line = file[i].location.line;
            const bool isActive =
                std::none_of(parse_.skipped.begin(), parse_.skipped.end(), [&](const SkippedLines& lines) {
                    return lines.file == index && lines.first <= line && line < lines.end;
                });
            (*macros_)[file[i].text].push_back(
                {{SymbolKind::Macro, file[i].text, &parse_, file[i].location}, &file, i, isActive});
        }
    }
    return *macros_;
}

/// Prefers the latest definition that is in force at the name.
std::optional<Entity> SourceModel::findMacro(const Token& name) {
    const MacroDefinition* best = nullptr;
    if (const auto found = macros().find(name.text); found != macros().end()) {
        for (const MacroDefinition& macro : found->second) {
            const ir::Location at = macro.entity.location;
            const bool isAbove = at.file != name.location.file || at.line <= name.location.line;
            if (!best || (macro.isActive && (isAbove || !best->isActive))) best = &macro;
        }
    }
    for (const Macro& outside : best && best->isActive ? std::span<const Macro>() : parse_.macros.defined) {
        if (identifierOf(outside) == name.text)
            return Entity{.kind = SymbolKind::Macro, .name = name.text, .text = outside.value};
    }
    return best ? std::optional(best->entity) : std::nullopt;
}

std::vector<std::string_view> SourceModel::parametersOf(const MacroDefinition& macro) {
    const LexedFile& file = *macro.file;
    std::vector<std::string_view> names;
    const size_t open = macro.token + 1;
    if (!file[open].is(TokenKind::LeftParen) || file[open].followsSpace || file.partnerOf(open) == kNoToken)
        return names;
    for (size_t i = open + 1; i < file.partnerOf(open); ++i) {
        if (!file[i].is(TokenKind::Comma)) names.push_back(file[i].text);
    }
    return names;
}

std::vector<SourceRange> SourceModel::inactiveRegions() const {
    // A file with an include guard is skipped whole when it is included again.
    if (main_ != 0) return {};
    std::vector<SourceRange> regions;
    for (const SkippedLines& lines : parse_.skipped) {
        if (lines.file == main_ && lines.first < lines.end) regions.push_back({lines.first, 1, lines.end, 1});
    }
    return regions;
}

}  // namespace spvmix::frontend::editor
