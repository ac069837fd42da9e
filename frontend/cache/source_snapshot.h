// A library's sources at one time, as the mixer sees them. A repeated request is answered from two tables, without a
// lock; a new one goes to the CompileSession of its macros.
#pragma once

#include "frontend/cache/compile_session.h"
#include "support/published.h"

namespace spvmix {
struct ShaderDescription;
}

namespace spvmix::frontend {

using WiredSurface = std::shared_ptr<const Result<ShaderDescription>>;

class SourceSnapshot final : public ir::FragmentSnapshot {
public:
    SourceSnapshot(std::shared_ptr<CompileCache> store, SourceSettings settings, uint64_t number);
    /// The same sources with nothing looked up yet, for a new period of the `VariantBudget`.
    std::shared_ptr<const SourceSnapshot> renewed() const;
    /// Whether no edit lies between the two. Renewing a snapshot is no edit.
    bool hasSameSources(const SourceSnapshot& other) const { return sources_ == other.sources_; }
    /// Makes a snapshot of other sources that shares this one's caches and age.
    std::shared_ptr<const SourceSnapshot> withSettings(SourceSettings settings) const {
        return std::make_shared<const SourceSnapshot>(store_, std::move(settings), number_);
    }
    uint64_t period() const { return period_; }

    const ir::ResolvedFragment* find(const ir::FragmentRequest& request, Diagnostics& errors) const override;
    std::string sourceLine(std::string_view file, uint32_t line) const override;
    void addSources(const ir::ResolvedFragment& resolved, std::vector<UsedSource>& sources) const override;

    const Sources& sources() const { return *sources_; }
    uint64_t number() const { return number_; }
    CompileSession& scope(MacroList macros) const;

    /// Returns a surface that this snapshot has already wired, or null.
    WiredSurface findSurface(ir::Hash key) const;
    void keepSurface(ir::Hash key, WiredSurface surface) const;

    /// Compiles the shaders of a file, but not the bodies of their bases.
    void check(const File& file, CompileSession& scope, Diagnostics& diagnostics) const;

private:
    SourceSnapshot(std::shared_ptr<CompileCache> store, std::shared_ptr<const Sources> sources, uint64_t number);

    struct Wanted {
        CompileSession* scope = nullptr;
        const Composition::Mixin* mixin = nullptr;
    };
    struct Job {
        CompileSession* scope = nullptr;
        ShaderInstantiation* instance = nullptr;
    };

    const ir::ResolvedFragment* findSlowly(const ir::FragmentRequest& request, Diagnostics& errors) const;
    CompileSession& scopeOf(const ir::MacroSet& macros) const;
    void gather(const Composition& node, CompileSession& outer, uint32_t depth, std::vector<Wanted>& wanted) const;
    void parseAhead(const std::vector<Wanted>& wanted) const;
    void compileAhead(const Composition& whole) const;
    void compileAll(std::vector<Job> jobs) const;

    std::shared_ptr<CompileCache> store_;
    std::shared_ptr<const Sources> sources_;
    uint64_t number_;
    uint64_t period_;

    mutable ir::PublishedTable<ShaderOutline> genericShaders_;    // By name and macros.
    mutable ir::PublishedTable<ir::ResolvedFragment> fragments_;  // By those and the arguments that key a fragment.

    mutable std::mutex mutex_;
    mutable std::unordered_map<ir::Hash, std::unique_ptr<CompileSession>> scopes_;
    mutable std::unordered_map<ir::Hash, WiredSurface> surfaces_;
};

}  // namespace spvmix::frontend
