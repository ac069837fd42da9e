#include "frontend/editor/index/entity.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/editor/index/intrinsic_help.h"
#include "frontend/editor/index/lexed_file.h"
#include "frontend/source/reporter.h"
#include "frontend/syntax/parts.h"
#include "ir/fragment/blocks.h"
#include "ir/fragment/plain_hlsl.h"
#include "support/ascii.h"

namespace spvmix::frontend::editor {
namespace {

constexpr size_t kMaxSpelling = 120;
constexpr uint32_t kMaxCommentLines = 100;

SymbolKind kindOfVariable(const Node& node, const Node* holder) {
    if (holder && holder->is(Kind::Enum)) return SymbolKind::Constant;
    if (holder && (holder->is(Kind::Struct) || holder->is(Kind::Params))) return SymbolKind::Field;
    if (holder && (holder->is(Kind::Function) || holder->is(Kind::Effect))) return SymbolKind::Local;
    if (node.has(ast::kStream | ast::kPatchStream)) return SymbolKind::Stream;
    if (node.has(ast::kCompose)) return SymbolKind::Slot;
    if (node.has(ast::kConst) && ast::Variable{node}.initialiser()) return SymbolKind::Constant;
    return node.has(ast::kStatic | ast::kGroupShared) ? SymbolKind::Static : SymbolKind::Uniform;
}

SymbolKind kindOf(const Node& node, const Node* holder) {
    switch (node.kind) {
        case Kind::Variable: return kindOfVariable(node, holder);
        case Kind::Function: return holder ? SymbolKind::Method : SymbolKind::Function;
        case Kind::Typedef: return SymbolKind::Alias;
        case Kind::Struct: return SymbolKind::Struct;
        case Kind::Enum: return SymbolKind::Enum;
        case Kind::CBuffer:
        case Kind::TBuffer:
        case Kind::RGroup: return SymbolKind::Buffer;
        case Kind::Shader: return SymbolKind::Shader;
        case Kind::Effect: return SymbolKind::Effect;
        case Kind::Params: return SymbolKind::Params;
        case Kind::Keyword:
        case Kind::Setting: return SymbolKind::Setting;
        case Kind::Point: return SymbolKind::Point;
        case Kind::Pass: return SymbolKind::Pass;
        default: return SymbolKind::Local;
    }
}

std::string spellAll(ast::Nodes nodes, std::string_view separator = ", ") {
    std::string text;
    for (const Node* node : nodes) {
        if (text.size() > kMaxSpelling) break;
        text.append(text.empty() ? "" : separator).append(spell(*node));
    }
    return text;
}

std::string spellWhole(const Node& node) {
    const ast::Nodes parts = node.children();
    switch (node.kind) {
        case Kind::Name:
            return parts.empty() ? std::string(node.text) : fmt::format("{}<{}>", node.text, spellAll(parts));
        case Kind::Integer:
        case Kind::Float:
        case Kind::Bool: return std::string(node.text);
        case Kind::String: return fmt::format("\"{}\"", node.text);
        case Kind::Paren: return fmt::format("({})", spellAll(parts));
        case Kind::Braces: return fmt::format("{{ {} }}", spellAll(parts));
        case Kind::Member:
            return spell(ast::MemberExpr(node).object()).append(node.has(ast::kScoped) ? "::" : ".").append(node.text);
        case Kind::Call:
            return fmt::format("{}({})", spell(ast::CallExpr(node).callee()),
                               spellAll(ast::CallExpr(node).arguments()));
        case Kind::Unary: return std::string(ast::spelling(node.op)) + spellAll(parts);
        case Kind::Binary: return spellAll(parts, fmt::format(" {} ", ast::spelling(node.op)));
        case Kind::StageAlias: return "stage";
        default: return "...";
    }
}

std::string spellModifiers(const Node& node) {
    constexpr std::pair<uint32_t, std::string_view> kWords[] = {
        {ast::kStage, "stage "},
        {ast::kAbstract, "abstract "},
        {ast::kOverride, "override "},
        {ast::kClone, "clone "},
        {ast::kStatic, "static "},
        {ast::kConst, "const "},
        {ast::kUniform, "uniform "},
        {ast::kGroupShared, "groupshared "},
        {ast::kNoInterpolation, "nointerpolation "},
        {ast::kRowMajor, "row_major "},
        {ast::kStream, "stream "},
        {ast::kPatchStream, "patchstream "},
        {ast::kCompose, "compose "},
    };
    std::string text;
    for (const auto& [flag, word] : kWords) text += node.has(flag) ? word : "";
    return text + (!node.has(ast::kOut) ? "" : node.has(ast::kIn) ? "inout " : "out ");
}

std::string spellSemantic(ast::Nodes bindings) {
    const Node* semantic = ast::find(bindings, Kind::Semantic);
    return semantic ? fmt::format(" : {}", semantic->text) : "";
}

std::string spellVariable(const Node& node, bool showsValue) {
    if (!node.is(Kind::Variable) && !node.is(Kind::Typedef)) return "...";
    const ast::Variable variable{node};
    std::string text = fmt::format("{}{} {}", spellModifiers(node), spell(variable.type()), node.text);
    for (const Node* size : variable.sizes()) text += fmt::format("[{}]", size ? spell(*size) : "");
    text += spellSemantic(variable.bindings());
    const Node* value = showsValue ? variable.initialiser() : nullptr;
    return value && !value->is(Kind::StateBlock) ? text + " = " + spell(*value) : text;
}

Signature withParameters(std::string start, ast::Nodes parameters, std::string_view end) {
    Signature signature{std::move(start)};
    for (const Node* parameter : parameters) {
        if (!signature.parameters.empty()) signature.label += ", ";
        const size_t first = signature.label.size();
        signature.label += spellVariable(*parameter, true);
        signature.parameters.emplace_back(first, signature.label.size());
    }
    signature.label += end;
    return signature;
}

std::string lineOf(const Entity& entity, uint32_t line) {
    return entity.parse->locate({.line = line, .file = entity.location.file}).lineText;
}

std::string spellMacro(const Entity& macro) {
    if (!macro.parse)
        return macro.text.empty() ? std::string(macro.name) : fmt::format("#define {} {}", macro.name, macro.text);
    uint32_t line = macro.location.line;
    std::string text = lineOf(macro, line);
    while (text.ends_with('\\') && line - macro.location.line < kMaxCommentLines) text += '\n' + lineOf(macro, ++line);
    return std::string(trimmed(text));
}

std::string_view keywordOf(const Entity& entity) {
    switch (entity.node->kind) {
        case Kind::Shader: return entity.kind == SymbolKind::Block ? "block" : "shader";
        case Kind::Clauses: return entity.kind == SymbolKind::Surface ? "surface" : "template";
        case Kind::Effect: return "effect";
        case Kind::Params: return "params";
        case Kind::Struct: return "struct";
        case Kind::Enum: return "enum";
        case Kind::CBuffer: return "cbuffer";
        case Kind::TBuffer: return "tbuffer";
        case Kind::RGroup: return "rgroup";
        case Kind::Pass: return "pass";
        case Kind::Keyword: return "keyword";
        default: return "var";
    }
}

/// Stride's comments are XML, as in C#. The tags go, and a parameter's starts a paragraph with its name.
std::string withoutTags(std::string_view line) {
    constexpr auto kTags = std::to_array<std::string_view>(
        {"summary", "remarks", "userdoc", "returns", "param", "typeparam", "paramref", "see", "value", "c", "para"});
    std::string text;
    for (size_t open = 0; (open = line.find('<')) != std::string_view::npos;) {
        const size_t close = line.find('>', open);
        if (close == std::string_view::npos) break;
        const std::string_view tag = line.substr(open + 1, close - open - 1);
        const std::string_view word = tag.substr(tag.starts_with('/') ? 1 : 0, tag.find(' '));
        text += line.substr(0, open);
        line.remove_prefix(close + 1);
        const size_t quote = tag.find('"');
        if (std::find(kTags.begin(), kTags.end(), word) == kTags.end()) {
            text += fmt::format("\\<{}>", tag);
        } else if (quote != std::string_view::npos) {
            const std::string_view name = tag.substr(quote + 1, tag.rfind('"') - quote - 1);
            text += word.ends_with("param") ? fmt::format("\n`{}`: ", name) : fmt::format("`{}`", name);
        } else if (tag == "returns") {
            text += "\nReturns: ";
        }
    }
    return text.append(line);
}

}  // namespace

Entity entityOf(const Parse& parse, const Node& node, const Node* holder) {
    if (node.is(Kind::Template)) return entityOf(parse, ast::TemplateDecl(node).declaration(), holder);
    return {kindOf(node, holder), node.text, &parse, node.location, &node, holder};
}

Entity entityOf(const Interface& owner, const sema::Member& member, bool isFileLevel) {
    const Node* node = member.node;
    if (member.kind == sema::kMethod)
        node = (isFileLevel ? owner.fileMembers : owner.members).callables[member.index].node;
    const Node* holder = isFileLevel || owner.isPlainHlsl() ? nullptr : owner.source.shader->node;
    Entity entity = entityOf(*owner.source.parse, *node, holder);
    entity.owner = &owner;
    if (member.kind == sema::kConstant) entity.kind = SymbolKind::Constant;
    if (member.isGenericParameter) entity.kind = SymbolKind::GenericParameter;
    return entity;
}

Entity entityOf(const Interface& shader) {
    Entity entity = entityOf(*shader.source.parse, *shader.source.shader->node, nullptr);
    entity.owner = &shader;
    entity.name = ir::declaredName(entity.name);
    return entity;
}

Place placeOf(const Entity& entity) {
    if (!entity.parse) return {};
    return {entity.parse->sources[entity.location.file]->path, startOf(entity.location), entity.location.length};
}

std::string_view containerOf(const Entity& entity) {
    return entity.holder && !entity.holder->is(Kind::Function) ? ir::declaredName(entity.holder->text) : "";
}

std::string spell(const Node& node) {
    std::string text = spellWhole(node);
    return text.size() > kMaxSpelling ? cutTo(text, kMaxSpelling) + "..." : text;
}

Signature declarationOf(const Entity& entity) {
    if (entity.kind == SymbolKind::Macro) return {spellMacro(entity)};
    if (entity.kind == SymbolKind::Intrinsic) return describeIntrinsic(entity.name);
    if (!entity.node) return {std::string(entity.name)};
    const Node& node = *entity.node;
    switch (node.kind) {
        case Kind::Variable:
            if (entity.holder && entity.holder->is(Kind::Enum)) return {std::string(node.text)};
            return {spellVariable(node, entity.kind != SymbolKind::Local)};
        case Kind::Typedef: return {"typedef " + spellVariable(node, false)};
        case Kind::Function: {
            const ast::Function function{node};
            return withParameters(fmt::format("{}{} {}(", spellModifiers(node), spell(function.result()), node.text),
                                  function.parameters(), ")" + spellSemantic(function.bindings()));
        }
        case Kind::Point: return withParameters(fmt::format("customization {}(", node.text), node.children(), ")");
        case Kind::Setting: {
            const ast::SettingClause setting(node);
            const std::string value = spellAll(setting.defaultWords(), " ");
            return {
                fmt::format("setting {} {}{}{}", spell(setting.type()), node.text, value.empty() ? "" : " = ", value)};
        }
        case Kind::Shader: {
            const ast::Shader shader{&node};
            const bool isGeneric = !shader.parameters().empty();
            Signature header =
                withParameters(fmt::format("{} {}{}", keywordOf(entity), entity.name, isGeneric ? "<" : ""),
                               shader.parameters(), isGeneric ? ">" : "");
            if (!shader.bases().empty()) header.label += " : " + spellAll(shader.bases());
            return header;
        }
        default: return {fmt::format("{} {}", keywordOf(entity), entity.name)};
    }
}

std::string commentOf(const Entity& entity) {
    if (entity.kind == SymbolKind::Intrinsic) return describeIntrinsic(entity.name).comment;
    if (!entity.parse || entity.kind == SymbolKind::Parameter || entity.kind == SymbolKind::GenericParameter) return {};
    const uint32_t first = entity.node ? entity.node->range().line : entity.location.line;
    // A comment above a line that starts with another declaration belongs to that.
    if (entity.holder && entity.holder->location.line == first) return {};
    std::string text;
    for (uint32_t line = first; line > 1 && first - line < kMaxCommentLines;) {
        const std::string above = lineOf(entity, --line);
        const std::string_view comment = trimmed(above);
        if (!comment.starts_with("///") || comment.starts_with("////")) break;
        text.insert(0, withoutTags(trimmed(comment.substr(3))) + '\n');
    }
    return std::string(trimmed(text));
}

std::string inheritedCommentOf(const Entity& entity) {
    std::string comment = commentOf(entity);
    for (const Entity& overridden : overriddenBy(entity)) {
        if (comment.empty()) comment = commentOf(overridden);
    }
    return comment;
}

Symbol symbolOf(const Entity& entity) {
    Symbol symbol{entity.kind, std::string(entity.name), std::string(containerOf(entity)), placeOf(entity)};
    symbol.extent = entity.node && entity.node->range().line != 0 ? entity.node->range() : symbol.place.range();
    symbol.declaration = declarationOf(entity).label;
    symbol.isOverride = entity.node && entity.node->has(ast::kOverride);
    if (entity.node && entity.node->is(Kind::Shader)) {
        const ast::Shader shader{entity.node};
        symbol.isGeneric = !shader.parameters().empty();
        for (const Node* base : shader.bases()) symbol.bases.emplace_back(base->text);
    }
    return symbol;
}

const sema::Callable* callableOf(const Entity& function) {
    if (!function.owner || !function.node || !function.node->is(Kind::Function)) return nullptr;
    // A dialect may have copied the node, so places are compared.
    const uint64_t key = keyOf(function.location);
    for (const sema::MemberTable* table : {&function.owner->members, &function.owner->fileMembers}) {
        for (const sema::Member& member : table->find(ir::hashBytes(function.name))) {
            if (member.kind != sema::kMethod) continue;
            const sema::Callable& callable = table->callables[member.index];
            if (keyOf(member.node->location) == key || keyOf(callable.node->location) == key) return &callable;
        }
    }
    return nullptr;
}

std::vector<Entity> overriddenBy(const Entity& method) {
    const auto findNearest = [](const Entity& overrider) -> std::optional<Entity> {
        const sema::Callable* callable = callableOf(overrider);
        if (!callable || callable->isFileLevel) return std::nullopt;
        for (size_t i = overrider.owner->visibleAncestors; i-- > 0;) {
            const Interface& base = *overrider.owner->ancestors[i].interface;
            for (const sema::Member& member : base.members.find(ir::hashBytes(overrider.name))) {
                if (member.kind != sema::kMethod) continue;
                const sema::Callable& inherited = base.members.callables[member.index];
                if (inherited.signature != callable->signature) continue;
                if (!overrider.node->has(ast::kOverride) && inherited.hasBody()) return std::nullopt;
                return entityOf(base, member, false);
            }
        }
        return std::nullopt;
    };
    std::vector<Entity> chain;
    for (std::optional<Entity> next = findNearest(method); next; next = findNearest(*next)) chain.push_back(*next);
    return chain;
}

Place identityOf(const Entity& entity) {
    const std::vector<Entity> chain = overriddenBy(entity);
    Entity first = chain.empty() ? entity : chain.back();
    if (const sema::Callable* callable = callableOf(first)) first.location = callable->node->location;
    return placeOf(first);
}

}  // namespace spvmix::frontend::editor
