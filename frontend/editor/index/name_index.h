// The names that one parse declares, with their scopes, and those whose place in the syntax says what they must be.
#pragma once

#include <map>
#include <unordered_map>

#include "frontend/editor/index/entity.h"

namespace spvmix::frontend::editor {

struct IndexedName {
    Entity entity;
    std::optional<size_t> parent;  // In `NameIndex::names`.
    const Node* scope = nullptr;   // Null for the whole file.

    bool isLocal() const;
};

/// What a name must be, where the checker does not say.
enum class Role : uint8_t {
    Shader,  // Or an effect.
    Params,
    Block,
    Template,
    Surface,
    Slot,            // In an effect.
    TemplateMember,  // In a `use`.
    Semantic,
    Attribute,
    Word,  // It stands for nothing that is declared.
};

class NameIndex {
public:
    explicit NameIndex(const Parse& parse);

    /// Each comes before those inside it.
    const std::vector<IndexedName>& names() const { return names_; }
    const IndexedName* declaredAt(ir::Location location, std::string_view name) const;
    std::optional<Role> roleAt(ir::Location location) const;
    /// Whether the rules of scope alone let code at that place see the name.
    static bool isVisible(const IndexedName& name, ir::Location from);
    /// The declarations of that name that are visible there, the innermost first.
    std::vector<const IndexedName*> find(std::string_view name, ir::Location from) const;
    /// What is declared directly in a struct, template or the like.
    std::vector<Entity> membersOf(const Node& holder) const;
    /// The innermost function, effect, shader, template or `use` of that kind around a place, or null.
    const Node* around(Kind kind, ir::Location location) const;
    /// The namespace and the `using` lines that hold at a place.
    const ast::Enclosure* enclosureAt(ir::Location location) const;

private:
    struct Context {
        std::optional<size_t> parent;
        const Node* holder = nullptr;
        const Node* scope = nullptr;
    };

    Context add(const Node& node, const Context& context, std::optional<SymbolKind> kind = {});
    void visit(const Node* node, const Context& context);
    void visitAll(ast::Nodes nodes, const Context& context);
    void visitParameters(ast::Nodes nodes, const Context& context, SymbolKind kind);
    void visitShader(const Node& node, SymbolKind kind);
    void visitClause(const Node& node, const Context& context);
    void mark(const Node& node, Role role);

    const Parse& parse_;
    std::vector<IndexedName> names_;
    std::unordered_map<std::string_view, std::vector<size_t>> byName_;
    std::unordered_multimap<uint64_t, size_t> byPlace_;
    std::unordered_map<uint64_t, Role> roles_;
    std::map<uint64_t, const ast::Enclosure*> enclosures_;        // By where each declaration at file level starts.
    std::unordered_map<Kind, std::vector<const Node*>> regions_;  // Each list is sorted by place.
};

}  // namespace spvmix::frontend::editor
