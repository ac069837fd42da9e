// One shader while it is being declared or lowered: what its names mean, what it refers to, and its diagnostics.
#pragma once

#include <fmt/core.h>

#include "frontend/sema/codes.h"
#include "frontend/sema/interface.h"

namespace spvmix::frontend::sema {

struct LookupResult {
    const Member* member = nullptr;
    Ancestor owner;  // Its `ref` is null at file level.

    explicit operator bool() const { return member != nullptr; }
    bool isFileLevel() const { return owner.ref == nullptr; }
    const ir::Declarations& declarations() const { return owner.interface->declarations; }
    const Callable& callable() const;
};

/// Where to look for a name.
struct Search {
    enum class Area : uint8_t {
        Unqualified,  // The shader, its visible ancestors, then file level.
        Everywhere,   // The same with hidden bases.
        Bases,
        File,
        Other,  // `shader` and its ancestors.
    };
    Area area = Area::Unqualified;
    Ancestor shader;
};

class ShaderContext {
public:
    /// `output` is the interface's own declarations while declaring, and a copy while lowering.
    ShaderContext(const Interface& interface, ir::Declarations& output, Resolver& resolver);

    const Interface& interface() const { return interface_; }
    ir::Declarations& output() { return output_; }
    Resolver& resolver() { return resolver_; }
    Arena& arena() { return arena_; }
    bool isLowering() const { return &output_ != &interface_.declarations; }
    Ancestor self() const { return {&interface_, &self_}; }

    // Look-up.

    /// In the order of precedence.
    std::vector<LookupResult> findAll(std::string_view name, MemberKinds kinds, const Search& search = {});
    LookupResult find(std::string_view name, MemberKinds kinds, const Search& search = {});
    /// The same, with a warning if a later base has the name too.
    LookupResult findForUse(const Node& use, MemberKinds kinds, const Search& search = {});
    std::vector<std::string_view> namesIn(MemberKinds kinds, const Search& search = {}) const;
    /// The shader itself or its earliest ancestor of that name.
    std::optional<Ancestor> findAncestor(std::string_view name) const;
    /// To be called when the interface's ancestors change.
    void forgetLookups() { inherited_.clear(); }

    // References that go into the declarations.

    ir::ClassIndex classOf(const ShaderRef& ref);
    void requireFullImport(const ShaderRef& owner);
    /// Nothing, after an error, if it cannot be had.
    std::optional<Ancestor> slotType(const LookupResult& slot, Location use);
    /// Asks the resolver, and gives the errors about the request this location.
    InterfacePtr resolve(std::string_view shader, std::span<const std::string> arguments, Location location);
    /// The index of a variable that the source does not spell out, which is added if none has its name.
    uint32_t hiddenVariable(ir::Variable variable);
    /// Which of the module's functions a file-level one is, counted from the first such.
    uint32_t requestFileFunction(uint32_t callable);
    const std::vector<uint32_t>& requestedFileFunctions() const { return fileFunctions_; }
    /// A semantic or key: one of the shader's link-time parameters, or else literal text.
    ir::LinkName linkName(std::string_view text) const;

    // Diagnostics. The references are valid until the next one is added.

    Diagnostic& error(codes::Code code, Location location, std::string message);
    Diagnostic& warning(codes::Code code, Location location, std::string message);
    void suggest(Diagnostic& diagnostic, std::string_view name, std::span<const std::string_view> candidates) const;
    void noteDeclaration(Diagnostic& diagnostic, const LookupResult& found, std::string message) const;
    SourceLocation locate(Location location) const { return interface_.source.parse->locate(location); }
    /// Counts as an error, without a message: the declaration had one.
    void noteBrokenUse() { ++errorCount_; }
    size_t errorCount() const { return errorCount_; }

    struct Checkpoint {
        size_t errorCount, errors, warnings;
    };
    Checkpoint checkpoint() const { return {errorCount_, errors_.size(), warnings_.size()}; }
    /// Forgets the diagnostics since then.
    void rollBack(const Checkpoint& checkpoint);

    Diagnostics takeErrors() { return std::move(errors_); }
    Diagnostics takeWarnings() { return std::move(warnings_); }

private:
    struct Inherited {
        LookupResult found;
        bool isVisible = false;
    };
    const std::vector<Inherited>& inherited(Hash name);
    /// Calls `visit` with each match until it returns false.
    template <class Visit>
    void forEach(std::string_view name, MemberKinds kinds, const Search& search, Visit visit);
    Diagnostic& report(Diagnostics& list, Diagnostic diagnostic, Location location);

    const Interface& interface_;
    ir::Declarations& output_;
    Resolver& resolver_;
    const ShaderRef& self_;
    Arena arena_;

    std::unordered_map<Hash, std::vector<Inherited>> inherited_;
    std::unordered_map<Hash, ir::ClassIndex> classes_;
    std::unordered_map<ir::ClassIndex, InterfacePtr> slotTypes_;
    std::list<ShaderRef> refs_;
    std::vector<uint32_t> fileFunctions_;

    Diagnostics errors_;
    Diagnostics warnings_;
    Diagnostic surplus_;
    size_t errorCount_ = 0;
};

}  // namespace spvmix::frontend::sema
