// One shader while it is being declared or checked: what its names mean, what it refers to, and its diagnostics.
#pragma once

#include <fmt/core.h>

#include "frontend/sema/codes.h"
#include "frontend/sema/names/lookup.h"
#include "frontend/syntax/namespaces.h"
#include "ir/fragment/symbol.h"

#include <map>
#include <unordered_set>
#include <utility>

namespace spvmix::frontend::sema {

class ShaderContext {
public:
    /// `output` is the interface's own declarations while declaring, and a copy while checking.
    ShaderContext(const Interface& interface, ir::Declarations& output, Resolver& resolver);

    const Interface& interface() const { return interface_; }
    ir::Declarations& output() { return output_; }
    Resolver& resolver() { return resolver_; }
    Arena& arena() { return arena_; }
    bool isPlainHlsl() const { return interface_.isPlainHlsl(); }
    std::optional<ir::LayoutRules> storageRules() const {
        return ir::storageRulesOf(interface_.declarations.layout, isPlainHlsl());
    }
    bool packsVectors() const { return storageRules() == ir::LayoutRules::PackedVectors; }
    /// Whether the shader has been declared, and its bodies are being checked.
    bool isChecking() const { return &output_ != &interface_.declarations; }
    Ancestor self() const { return {&interface_, &self_}; }

    // Look-up.

    /// From now on, names are looked up from where the declaration stands.
    void enter(const Node& declaration) {
        if (declaration.enclosure != nullptr) enclosure_ = declaration.enclosure;
    }
    const ast::Enclosure* enclosure() const { return enclosure_; }
    void setEnclosure(const ast::Enclosure* enclosure) { enclosure_ = enclosure; }
    /// The shader in whose source the code at hand stands: this one, unless it is an instance of another's template.
    const Ancestor& viewpoint() const { return viewpoint_; }
    void setViewpoint(const Interface& owner);
    /// Says with each error from now on which instance it is in. An empty list says nothing.
    void setInstanceNotes(std::vector<Note> notes) { instanceNotes_ = std::move(notes); }
    /// Whether namespaces count in the table. A mixin's members all stand in the mixin.
    bool hasNamespaces(const MemberTable& table) const {
        return &table == &viewpoint_.interface->fileMembers || isPlainHlsl();
    }
    /// The name of a declaration for keys and types: with its namespace only if another namespace has the name too.
    std::string uniqueName(const Node& declaration) const;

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
    uint32_t addHiddenVariable(ir::Variable variable);
    /// A function that is no method of the shader, and so is called directly: one from file level, or an instance.
    struct DirectFunction {
        const Callable* callable = nullptr;
        bool isStage = false;
    };
    /// Which of the module's direct functions it is, counted from the first such.
    uint32_t requestFunction(DirectFunction function);
    const std::vector<DirectFunction>& requestedFunctions() const { return directFunctions_; }
    TypeScope& newScope(TypeScope scope) { return typeScopes_.emplace_back(std::move(scope)); }
    std::list<TypeScope>& typeScopes() { return typeScopes_; }
    /// A semantic or key: one of the shader's link-time parameters, or else literal text.
    ir::LinkName linkName(std::string_view text) const;

    // Diagnostics. The references are valid until the next one is added.

    Diagnostic& error(codes::Code code, Location location, std::string message);
    Diagnostic& warning(codes::Code code, Location location, std::string message);
    void suggest(Diagnostic& diagnostic, std::string_view name, std::span<const std::string_view> candidates) const;
    /// Suggests the name with a namespace, if one that is out of sight has it.
    bool suggestNamespace(Diagnostic& diagnostic, const Node& name, MemberKinds kinds, Search search);
    /// False once another error would be dropped, so that no time goes into its notes.
    bool wantsSuggestions() const;
    void noteDeclaration(Diagnostic& diagnostic, const LookupResult& found, std::string message) const;
    SourceLocation locate(Location location) const { return viewpoint_.interface->source.parse->locate(location); }
    /// Counts as an error, without a message: the declaration had one.
    void noteBrokenUse() { ++errorCount_; }
    size_t errorCount() const { return errorCount_; }
    /// Counts deferred errors and those of attempts too.
    size_t reportCount() const { return reportCount_; }
    void noteOnLatest(std::string message, Location location);

    /// Until it is called with null, errors also go to the list, and do not count.
    void deferErrorsTo(std::vector<ir::DeferredError>* list) { deferred_ = list; }

    /// For as long as it lives, errors are neither reported nor counted.
    class Attempt {
    public:
        explicit Attempt(ShaderContext& context) : context_(context), outer_(std::exchange(context.attempt_, this)) {}
        Attempt(const Attempt&) = delete;
        Attempt& operator=(const Attempt&) = delete;
        ~Attempt() { context_.attempt_ = outer_; }

        bool hasFailed() const { return hasFailed_; }

    private:
        friend class ShaderContext;
        ShaderContext& context_;
        Attempt* outer_;
        bool hasFailed_ = false;
    };

    Diagnostics takeErrors() { return std::move(errors_); }
    Diagnostics takeWarnings() { return std::move(warnings_); }

private:
    struct Inherited {
        LookupResult found;
        bool isVisible = false;
    };
    const std::vector<Inherited>& inherited(Hash name);
    std::optional<size_t> nearnessOf(const Member& member, const Search& search) const;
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
    std::vector<DirectFunction> directFunctions_;
    std::map<std::pair<const Callable*, bool>, uint32_t> directPositions_;
    std::list<TypeScope> typeScopes_;
    Ancestor viewpoint_;
    std::vector<Note> instanceNotes_;

    Diagnostics errors_;
    Diagnostics warnings_;
    Diagnostic surplus_;
    size_t errorCount_ = 0;
    size_t reportCount_ = 0;
    const ast::Enclosure* enclosure_ = nullptr;
    std::vector<ir::DeferredError>* deferred_ = nullptr;
    Attempt* attempt_ = nullptr;
};

}  // namespace spvmix::frontend::sema
