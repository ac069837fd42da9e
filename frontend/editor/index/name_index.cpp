#include "frontend/editor/index/name_index.h"

#include <algorithm>

#include "frontend/editor/index/lexed_file.h"
#include "frontend/syntax/parts.h"

namespace spvmix::frontend::editor {
namespace {

uint64_t startKeyOf(const Node* node) {
    return keyOf({node->range().line, node->range().column, 0, node->location.file});
}

}  // namespace

bool IndexedName::isLocal() const {
    return entity.kind == SymbolKind::Local || entity.kind == SymbolKind::Parameter ||
           entity.kind == SymbolKind::GenericParameter || (entity.holder && entity.holder->is(Kind::Function));
}

NameIndex::NameIndex(const Parse& parse) : parse_(parse) {
    const ast::File& file = parse.file;
    visitAll(file.declarations, {});
    // The other kinds of shader are made up by a dialect.
    for (const ast::Shader& shader : file.shaders) {
        if (shader.kind == ir::ShaderKind::Mixin) visitShader(*shader.node, SymbolKind::Shader);
        if (shader.kind != ir::ShaderKind::PlainHlsl) continue;
        for (const Node* member : shader.members()) {
            const bool isAdapter = member->is(Kind::Function) && member->text.find('.') != std::string_view::npos;
            if (!isAdapter) visit(member, {});
        }
    }
    for (const ast::SurfaceDecl& block : file.blocks) visitShader(*block.node, SymbolKind::Block);
    for (const auto* parts : {&file.templates, &file.surfaces}) {
        const SymbolKind kind = parts == &file.templates ? SymbolKind::Template : SymbolKind::Surface;
        for (const ast::SurfaceDecl& part : *parts) visitAll(part.node->children(), add(*part.node, {}, kind));
    }
    visitAll(file.effects, {});
    visitAll(file.params, {});
    for (auto& [kind, nodes] : regions_) {
        std::stable_sort(nodes.begin(), nodes.end(),
                         [](const Node* a, const Node* b) { return startKeyOf(a) < startKeyOf(b); });
    }
}

/// Returns the context inside the declaration.
NameIndex::Context NameIndex::add(const Node& node, const Context& context, std::optional<SymbolKind> kind) {
    Entity entity = entityOf(parse_, node, context.holder);
    entity.kind = kind.value_or(entity.kind);
    if (entity.kind != SymbolKind::Buffer) byName_[node.text].push_back(names_.size());
    byPlace_.emplace(keyOf(node.location), names_.size());
    if (!node.is(Kind::Variable)) regions_[node.kind].push_back(&node);
    if (!context.parent) enclosures_.emplace(startKeyOf(&node), node.enclosure);
    names_.push_back({entity, context.parent, context.scope});
    return {names_.size() - 1, &node, &node};
}

void NameIndex::mark(const Node& node, Role role) {
    roles_.emplace(keyOf(node.location), role);
}

void NameIndex::visitAll(ast::Nodes nodes, const Context& context) {
    for (const Node* node : nodes) visit(node, context);
}

void NameIndex::visitParameters(ast::Nodes nodes, const Context& context, SymbolKind kind) {
    for (const Node* node : nodes) {
        if (!node->is(Kind::Variable)) continue;
        add(*node, context, kind);
        visitAll(node->children(), context);
    }
}

void NameIndex::visitShader(const Node& node, SymbolKind kind) {
    const ast::Shader shader{&node};
    const Context inside = add(node, {}, kind);
    visitAll(shader.attributes(), inside);
    visitParameters(shader.parameters(), inside, SymbolKind::GenericParameter);
    for (const Node* base : shader.bases()) mark(*base, Role::Shader);
    visitAll(shader.members(), inside);
}

void NameIndex::visit(const Node* node, const Context& context) {
    if (!node) return;
    Context inside = context;
    switch (node->kind) {
        case Kind::Variable:
            if (node->has(ast::kCompose)) mark(ast::Variable{*node}.type(), Role::Shader);
            [[fallthrough]];
        case Kind::Typedef: add(*node, context); break;
        case Kind::Function: {
            const ast::Function function{*node};
            inside = add(*node, context);
            visitAll(function.attributes(), inside);
            visitParameters(function.parameters(), inside, SymbolKind::Parameter);
            visitAll(function.bindings(), inside);
            return visit(function.body(), inside);
        }
        case Kind::Template:
            visitParameters(ast::TemplateDecl(*node).parameters(), {context.parent, context.holder, node},
                            SymbolKind::GenericParameter);
            return visit(&ast::TemplateDecl(*node).declaration(), context);
        case Kind::Enum:
            inside = add(*node, context);
            if (!node->has(ast::kScoped)) inside.scope = context.scope;
            break;
        case Kind::Struct:
        case Kind::Effect:
        case Kind::Params: inside = add(*node, context); break;
        case Kind::CBuffer:
        case Kind::TBuffer:
        case Kind::RGroup: inside.parent = add(*node, context).parent; break;
        case Kind::Foreach:
            inside.scope = node;
            add(*node, inside);
            mark(ast::ForeachStmt(*node).type(), Role::Shader);
            break;
        case Kind::Block:
            // The settings and points of a template are its own, in whichever branch they stand.
            if (context.holder && context.holder->is(Kind::Clauses)) break;
            [[fallthrough]];
        case Kind::For:
        case Kind::Switch: inside.scope = node; break;
        case Kind::Attribute: mark(*node, Role::Attribute); break;
        case Kind::Semantic: return mark(*node, Role::Semantic);
        case Kind::Register:
        case Kind::StateField:
            mark(*node, Role::Word);
            for (const Node* word : node->children()) mark(*word, Role::Word);
            return;
        case Kind::UsingParams: return mark(*node, Role::Params);
        case Kind::MixinCompose: mark(*node, Role::Slot); [[fallthrough]];
        case Kind::Mixin:
        case Kind::MixinChild:
        case Kind::MixinRemove:
            if (const Node& value = ast::MixinStmt(*node).value(); value.is(Kind::Name)) mark(value, Role::Shader);
            return;
        default:
            if (node->kind >= Kind::Keyword) return visitClause(*node, context);
    }
    visitAll(node->children(), inside);
}

void NameIndex::visitClause(const Node& node, const Context& context) {
    switch (node.kind) {
        case Kind::Keyword:
        case Kind::Setting: add(node, context); return;
        case Kind::Point: return visitParameters(node.children(), add(node, context), SymbolKind::Parameter);
        case Kind::Pass: return visitAll(node.children(), {add(node, context).parent, context.holder, context.scope});
        case Kind::Step: mark(node, Role::Block); break;
        case Kind::Entry:
        case Kind::Section: mark(node, Role::Word); break;
        case Kind::Use:
            regions_[Kind::Use].push_back(&node);
            mark(ast::UseClause(node).target(), Role::Template);
            for (const Node* setting : ast::UseClause(node).target().children()) mark(*setting, Role::TemplateMember);
            break;
        case Kind::Link:
            mark(node, Role::TemplateMember);
            for (const Node* pass : ast::LinkClause(node).passes()) mark(*pass, Role::TemplateMember);
            break;
        case Kind::Fallback:
            if (const Node* surface = ast::FallbackClause(node).surface()) mark(*surface, Role::Surface);
            return;
        default: break;
    }
    visitAll(node.children(), context);
}

const IndexedName* NameIndex::declaredAt(ir::Location location, std::string_view name) const {
    // `ConstantBuffer<T> x` gives a buffer and then a variable at one place.
    const IndexedName* latest = nullptr;
    for (auto [at, end] = byPlace_.equal_range(keyOf(location)); at != end; ++at) {
        const IndexedName* candidate = &names_[at->second];
        if (candidate->entity.name == name && (!latest || candidate > latest)) latest = candidate;
    }
    return latest;
}

std::optional<Role> NameIndex::roleAt(ir::Location location) const {
    const auto found = roles_.find(keyOf(location));
    return found == roles_.end() ? std::nullopt : std::optional(found->second);
}

bool NameIndex::isVisible(const IndexedName& name, ir::Location from) {
    if (name.entity.kind == SymbolKind::Buffer) return false;
    if (!name.scope) return true;
    if (name.scope->location.file != from.file || !contains(name.scope->range(), startOf(from))) return false;
    return name.entity.kind != SymbolKind::Local || startOf(name.entity.location) <= startOf(from);
}

std::vector<const IndexedName*> NameIndex::find(std::string_view name, ir::Location from) const {
    std::vector<const IndexedName*> found;
    const auto named = byName_.find(name);
    if (named == byName_.end()) return found;
    for (const size_t i : named->second) {
        if (isVisible(names_[i], from)) found.push_back(&names_[i]);
    }
    const auto depthOf = [](const IndexedName* each) { return each->scope ? startKeyOf(each->scope) : 0; };
    std::stable_sort(found.begin(), found.end(), [&](const auto* a, const auto* b) { return depthOf(a) > depthOf(b); });
    return found;
}

std::vector<Entity> NameIndex::membersOf(const Node& holder) const {
    std::vector<Entity> members;
    const IndexedName* whole = declaredAt(holder.location, holder.text);
    if (!whole) return members;
    const auto first = static_cast<size_t>(whole - names_.data());
    for (size_t i = first + 1; i < names_.size() && names_[i].parent >= first; ++i) {
        if (names_[i].entity.holder == whole->entity.node) members.push_back(names_[i].entity);
    }
    return members;
}

const ast::Enclosure* NameIndex::enclosureAt(ir::Location location) const {
    const auto after = enclosures_.upper_bound(keyOf(location));
    return after == enclosures_.begin() ? nullptr : std::prev(after)->second;
}

const Node* NameIndex::around(Kind kind, ir::Location location) const {
    const auto listed = regions_.find(kind);
    if (listed == regions_.end()) return nullptr;
    const std::vector<const Node*>& nodes = listed->second;
    const auto after = std::partition_point(nodes.begin(), nodes.end(),
                                            [&](const Node* node) { return startKeyOf(node) <= keyOf(location); });
    if (after == nodes.begin()) return nullptr;
    const Node* last = *(after - 1);
    return last->location.file == location.file && contains(last->range(), startOf(location)) ? last : nullptr;
}

}  // namespace spvmix::frontend::editor
