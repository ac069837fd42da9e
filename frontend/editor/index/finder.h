// Finds and declares shaders for an editor. Where the compiler gives up on a shader because it or a base is faulty,
// this goes on with whatever could be declared.
#pragma once

#include <list>

#include "frontend/editor/index/name_index.h"
#include "frontend/editor/index/source_versions.h"

namespace spvmix::frontend::editor {

/// It serves one snapshot, and what it returns lives as long as it does.
class Finder {
public:
    Finder(SnapshotPtr snapshot, const std::vector<Macro>& macros);

    const Sources& sources() const { return snapshot_->sources(); }

    /// Null if the file is not text.
    const std::shared_ptr<const Parse>& parseOf(const File& file) { return session_.shaderIndex().parseOf(file); }
    const NameIndex& indexOf(const Parse& parse);

    /// The declarations in the file of `asker`, which may be null, come first. A block's name may have namespaces.
    std::optional<Entity> find(NameKind kind, std::string_view name, const Parse* asker);
    /// A shader, or else an effect.
    std::optional<Entity> findMixin(std::string_view name, const Parse* asker);
    /// Declares a shader with stand-in arguments. Null if not even that can be done.
    const Interface* declareShader(std::string_view name, const Parse* asker);
    /// `shader` must live as long as the finder, and its file must be one of the snapshot's.
    InterfacePtr declareShader(const Parse& parse, const ast::Shader& shader);
    /// Makes a shader of the members, for text that the parse has none for.
    const ast::Shader& makeShader(const Node* model, ast::Nodes members, ir::ShaderKind kind, size_t declarationsAbove);
    Resolver& resolverFor(const Parse& asker);

private:
    class LenientResolver;
    struct Site {
        const Parse* parse = nullptr;
        const ast::Shader* shader = nullptr;
    };

    const File& fileOf(const Parse& parse) const { return *sources().open(parse.sources.front()->path); }
    Site locateShader(std::string_view name, const Parse* asker);
    InterfacePtr findInterface(std::string_view name, std::span<const std::string> arguments, const Parse& asker);
    InterfacePtr emptyShader(size_t parameterCount);

    SnapshotPtr snapshot_;
    CompileSession& session_;
    Arena arena_;
    std::list<ast::Shader> madeShaders_;
    std::unordered_map<const Parse*, NameIndex> indices_;
    std::unordered_map<const Parse*, std::unique_ptr<Resolver>> resolvers_;
    std::unordered_map<const Node*, InterfacePtr> interfaces_;  // Null while it is being declared.
    std::unordered_map<size_t, InterfacePtr> emptyShaders_;
    uint32_t depth_ = 0;
};

/// The members of a shader and of its ancestors, the shader's own first and then the latest ancestor's. If `name` is
/// empty, it lists all.
std::vector<Entity> membersOf(const Interface& shader, sema::MemberKinds kinds, std::string_view name,
                              bool skipsOwn = false, bool seesHidden = true);

}  // namespace spvmix::frontend::editor
