// Compiles shaders in one snapshot of the sources under one set of macros.
//
// An instantiation passes through up to three steps. Its *summary* is its interface's hash and its bases, which an
// earlier record can vouch for at almost no cost. Its *interface* is made only when it, or a shader that uses it, has
// to be compiled. Its *fragment* comes last. The first two steps run under one lock, which makes cycles easy to find
// and report the same way every time; parsing and fragments, where the time goes, run in parallel.
#pragma once

#include <unordered_set>

#include "frontend/cache/shader_index.h"
#include "frontend/pipeline/compile_mixin.h"
#include "ir/fragment/snapshot.h"

namespace spvmix::frontend {

inline constexpr uint32_t kMaxInheritanceDepth = 512;
/// How many generic instantiations one shader's bases may bring in.
inline constexpr uint32_t kMaxInstantiations = 4096;

class CompileSession;
struct ShaderInstantiation;

/// A fragment as a session hands it out, with the way back to where it came from.
struct SessionFragment : ir::ResolvedFragment {
    CompileSession* session = nullptr;
    ShaderInstantiation* instance = nullptr;
};

/// A shader with the arguments that key its fragment.
struct ShaderInstantiation {
    enum class State : uint8_t { Undeclared, Declaring, Declared, Faulty };

    ShaderSite site;
    std::vector<std::string> arguments;  // Canonical; empty for those bound at link time.
    std::string text;                    // `Name<arguments>`
    ir::Hash subject = 0;                // Of its file's path, its name and its arguments.

    // The summary. Set once, under the session's lock.
    uint32_t depth = 0;  // Of its longest chain of bases, itself included; 0 until summarised.
    ir::Hash interfaceHash = 0;
    Questions questions;
    std::vector<ShaderInstantiation*> bases;
    bool isTooDeep = false;  // Its chain of bases is known to be past the limit.

    // The interface, under the same lock.
    State state = State::Undeclared;
    InterfacePtr interface;  // If faulty, good only for finding more errors.
    Diagnostics declareErrors;

    std::shared_ptr<std::mutex> work;  // Held while making its fragment, in whichever scope.
    std::atomic<ir::Hash> cycle = 0;   // Identifies a cycle of bases that it was found in.
    std::atomic<bool> wasLookedAhead = false;
    std::once_flag cacheRead;
    std::vector<FragmentRecordPtr> cached;

    // Set once, before `isCompiled`.
    std::atomic<bool> isCompiled = false;
    Diagnostics compileErrors;
    SessionFragment resolved;
    std::atomic<bool> hasResolvedBases = false;

    std::atomic<bool> hasSources = false;
    std::vector<UsedSource> sources;  // See `CompileSession::sourcesOf`.
};

/// The lines of a generic shader do not say which arguments made them wrong, so a note does.
void noteInstantiation(const ShaderInstantiation& instance, Diagnostics& errors);

/// Compiles each instantiation once. Results live as long as the session does. Any number of threads may use it.
class CompileSession {
public:
    CompileSession(CompileCache& store, const Sources& sources, uint64_t version, MacroList macros);

    ShaderIndex& shaderIndex() { return shaderIndex_; }

    /// Finds or makes the instantiation of a shader. Returns null after an error; one about the request itself has no
    /// file.
    ShaderInstantiation* instantiate(const ShaderSite& site, std::span<const std::string> arguments,
                                     Diagnostics& errors);
    ShaderInstantiation* instantiate(std::string_view shader, std::span<const std::string> arguments,
                                     const ShaderSite* asker, Diagnostics& errors);

    /// Finds an instantiation's bases and the hash of its interface. Returns false if it or a base is faulty;
    /// `reportFaults` then says why.
    bool summarise(ShaderInstantiation& instance);
    void reportFaults(ShaderInstantiation& instance, Diagnostics& errors);
    /// Declares an instantiation. Returns null if it or a base is faulty.
    InterfacePtr interfaceOf(ShaderInstantiation& instance, Diagnostics& errors);

    // These take a summarised instance.

    /// Takes its fragment from an earlier record, if one is still good.
    bool reuse(ShaderInstantiation& instance);
    /// Leaves its fragment, or its errors, in the instance.
    void compile(ShaderInstantiation& instance);
    /// Connects a fragment with those of its bases. All of them must have compiled without errors.
    const ir::ResolvedFragment& resolveBases(ShaderInstantiation& instance);
    Result<std::string> dumpCode(ShaderInstantiation& instance);
    /// Lists a compiled shader's file and includes, and those of the slot types that it was checked against.
    const std::vector<UsedSource>& sourcesOf(ShaderInstantiation& instance);

private:
    class RecordingResolver;

    /// A cycle or a limit that ends a whole chain of declarations. It depends on where the chain started, so it is not
    /// kept.
    struct InheritanceError {
        Diagnostic error;
        size_t blamed = 0;  // The place in `chain_` of the shader at whose base list it is reported.
    };

    bool summariseAt(ShaderInstantiation& instance, uint32_t level);
    std::optional<bool> adoptSummary(ShaderInstantiation& instance, const FragmentRecord& record, uint32_t level);
    InterfacePtr declareInChain(ShaderInstantiation& instance, Diagnostics& errors);
    std::optional<InheritanceError> findRefusal(const ShaderInstantiation& instance);
    InheritanceError refuseDepth(size_t below);
    void passRefusalUp(const ShaderInstantiation& instance, const Diagnostics& diagnostics);
    bool reuseInterface(ShaderInstantiation& instance);
    Diagnostics declareAnew(ShaderInstantiation& instance);
    void setInterface(ShaderInstantiation& instance, std::shared_ptr<const InterfaceRecord> record,
                      std::vector<ShaderInstantiation*> bases);

    void charge(VariantBudget::Cost kind, const ShaderInstantiation& instance);
    std::vector<FragmentRecordPtr> recordsOf(ShaderInstantiation& instance, const Questions& declareQuestions);
    bool isCurrent(const FragmentRecord& record, ShaderInstantiation& instance);
    bool reuseLocked(ShaderInstantiation& instance);
    Result<ir::tac::Module> lowerBodies(ShaderInstantiation& instance, Questions& questions);
    ir::Hash stampOf(const ShaderInstantiation& instance) const;
    FragmentRecordPtr setFragment(ShaderInstantiation& instance, FragmentRecord record, ir::Fragment fragment);
    void setFragment(ShaderInstantiation& instance, const FragmentRecordPtr& record);

    CompileCache& store_;
    ShaderIndex shaderIndex_;

    std::mutex instancesMutex_;
    std::unordered_map<ir::Hash, ShaderInstantiation> instances_;

    std::mutex declareMutex_;
    std::vector<ShaderInstantiation*> chain_;  // Those being declared, each a base of the one before.
    uint32_t instantiationCount_ = 0;
    std::optional<InheritanceError> refusal_;
};

/// The Resolver that one instance sees. It notes each question with its answer.
class CompileSession::RecordingResolver final : public Resolver {
public:
    /// `holdsLock` while declaring.
    RecordingResolver(CompileSession& scope, const ShaderInstantiation& instance, bool holdsLock)
        : scope_(scope), instance_(instance), holdsLock_(holdsLock) {}

    bool exists(std::string_view shader) override;
    std::span<const ir::GenericParameter> parametersOf(std::string_view shader) override;
    InterfacePtr find(std::string_view shader, std::span<const std::string> arguments, Diagnostics& errors) override;

    Questions questions;
    std::vector<ShaderInstantiation*> found;

private:
    bool note(RecordedLookup question);

    CompileSession& scope_;
    const ShaderInstantiation& instance_;
    bool holdsLock_;
    std::unordered_set<ir::Hash> noted_;
};

}  // namespace spvmix::frontend
