// Finds blocks, templates and surfaces by name, and the fragments of their mixins. One serves one load.
#pragma once

#include <spvmix/surface.h>

#include <map>

#include "frontend/cache/source_snapshot.h"

namespace spvmix::frontend::surfaces {

using Origin = Composition::Origin;

/// The surfaces, providers and linkers that a host has added to its library, by name. Immutable: an edit makes another.
struct HostParts {
    std::map<std::string, std::shared_ptr<const TemplateProvider>> providers;
    std::map<std::string, std::shared_ptr<const TemplateLinker>> linkers;
    std::map<std::string, std::shared_ptr<const Surface>> surfaces;
};

/// A block, template or surface in source. Empty for none, or for one that was made in C++.
struct SourcePart {
    const Parse* parse = nullptr;
    const ast::SurfaceDecl* part = nullptr;

    explicit operator bool() const { return part != nullptr; }
    Origin originOf(const ast::Node& node) const {
        return std::make_shared<SourceLocation>(parse->locate(node.location));
    }
};

/// A null origin is no place.
SourceLocation placeOf(const Origin& origin);

class SurfaceResolver {
public:
    SurfaceResolver(const SourceSnapshot& version, ShaderIndex& shaderIndex)
        : version_(version), shaderIndex_(shaderIndex) {}

    const HostParts& hostParts() const;

    /// Finds a block, template or surface by name. The file of `asker` comes first. Then its namespaces and those that
    /// it uses settle a collision, and then the file that is named like the part. Empty after an error, and if there is
    /// none.
    SourcePart tryFind(NameKind kind, std::string_view name, const SourcePart& asker, const Origin& origin);
    /// Searches as `tryFind` does, and reports an error if there is no such part.
    SourcePart find(NameKind kind, std::string_view name, const SourcePart& asker, const Origin& origin);
    /// Lists the names of all parts of a kind, with their namespaces, sorted.
    std::vector<std::string> namesOf(NameKind kind);

    /// Compiles a mixin with its bases. Returns null after errors.
    const ir::ResolvedFragment* compile(const std::string& mixin, const Origin& origin);
    Origin originOf(const ir::Fragment& fragment, ir::Location location) const;

    /// Reports an error. Repeats are dropped, as every pass may find the same one.
    void error(const char* code, const Origin& origin, std::string message, std::vector<Note> notes = {});
    /// Reports an error about a name, and suggests the closest of the candidates.
    void unknownName(const char* code, const Origin& origin, std::string message, std::string_view name,
                     std::span<const std::string> candidates);
    void report(const Diagnostics& found, const Origin& origin = {});
    /// Repeats count too.
    size_t errorCount() const { return errorCount_; }
    const Diagnostics& diagnostics() const { return diagnostics_; }

private:
    const SourceSnapshot& version_;
    ShaderIndex& shaderIndex_;
    Diagnostics diagnostics_;
    size_t errorCount_ = 0;
};

}  // namespace spvmix::frontend::surfaces
