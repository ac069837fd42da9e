// Compiles shaders in one version of the sources under one set of macros.
//
// An instantiation passes through up to three steps. Its *summary* is its interface's hash and its bases, which an
// earlier record can vouch for at almost no cost. Its *interface* is made only when it, or a shader that uses it, has
// to be compiled. Its *fragment* comes last. The first two steps run under one lock, which makes cycles easy to find
// and report the same way every time; parsing and fragments, where the time goes, run in parallel.
#pragma once

#include <unordered_set>

#include "frontend/library/outliner.h"
#include "ir/fragment/snapshot.h"

namespace spvmix::frontend {

inline constexpr uint32_t kMaxInheritanceDepth = 512;
/// How many generic instantiations one shader's bases may bring in.
inline constexpr uint32_t kMaxInstantiations = 4096;

/// A shader with the arguments that key its fragment.
struct Instance {
    enum class State : uint8_t { Undeclared, Declaring, Declared, Faulty };

    ShaderSite site;
    std::vector<std::string> arguments;  // Canonical; empty for those bound at link time.
    std::string text;                    // `Name<arguments>`
    ir::Hash subject = 0;                // Of its file's path, its name and its arguments.

    // The summary. Set once, under the scope's lock.
    uint32_t depth = 0;  // Of its longest chain of bases, itself included; 0 until summarised.
    ir::Hash interfaceHash = 0;
    Questions questions;
    std::vector<Instance*> bases;

    // The interface, under the same lock.
    State state = State::Undeclared;
    InterfacePtr interface;  // If faulty, good only for finding more errors.
    Diagnostics declareErrors;

    std::shared_ptr<std::mutex> work;  // Held while making its fragment, in whichever scope.
    std::atomic<bool> wasLookedAhead = false;
    std::once_flag cacheRead;
    std::vector<FragmentRecordPtr> cached;

    // Set once, before `isCompiled`.
    std::atomic<bool> isCompiled = false;
    Diagnostics compileErrors;
    ir::ResolvedFragment resolved;
    std::atomic<bool> hasResolvedBases = false;
};

/// The lines of a generic shader do not say which arguments made them wrong, so a note does.
void noteInstantiation(const Instance& instance, Diagnostics& errors);

/// What it returns lives as long as it does. Any number of threads may use it.
class Scope {
public:
    Scope(Store& store, const Sources& sources, uint64_t version, MacroList macros);

    Outliner& outliner() { return outliner_; }

    /// Null after an error. One about the request itself has no file.
    Instance* instantiate(const ShaderSite& site, std::span<const std::string> arguments, Diagnostics& errors);
    Instance* instantiate(std::string_view shader, std::span<const std::string> arguments, const ShaderSite* asker,
                          Diagnostics& errors);

    /// False if it or a base is faulty; `reportFaults` says why.
    bool summarise(Instance& instance);
    void reportFaults(Instance& instance, Diagnostics& errors);

    // These take a summarised instance.

    /// Takes its fragment from an earlier record, if one is still good.
    bool reuse(Instance& instance);
    /// Leaves its fragment, or its errors, in the instance.
    void compile(Instance& instance);
    /// It and all its bases must be compiled without errors.
    const ir::ResolvedFragment& resolveBases(Instance& instance);
    Result<std::string> dumpCode(Instance& instance);

private:
    class Asker;

    /// Why a whole chain of declarations is given up. That depends on where the chain started, so it is not kept.
    struct Refusal {
        Diagnostic error;
        size_t blamed = 0;  // The place in `chain_` of the shader at whose base list it is reported.
    };

    bool summariseAt(Instance& instance, uint32_t level);
    std::optional<bool> adoptSummary(Instance& instance, const FragmentRecord& record, uint32_t level);
    InterfacePtr interfaceOf(Instance& instance, Diagnostics& errors);
    InterfacePtr declareInChain(Instance& instance, Diagnostics& errors);
    std::optional<Refusal> findRefusal(const Instance& instance);
    void passRefusalUp(const Instance& instance, const Diagnostics& diagnostics);
    bool reuseInterface(Instance& instance);
    Diagnostics declareAnew(Instance& instance);
    void setInterface(Instance& instance, std::shared_ptr<const InterfaceRecord> record, std::vector<Instance*> bases);

    std::vector<FragmentRecordPtr> recordsOf(Instance& instance);
    bool isCurrent(const FragmentRecord& record, Instance& instance);
    bool reuseLocked(Instance& instance);
    Result<ir::tac::Module> lowerBodies(Instance& instance, Questions& questions);
    ir::Hash stampOf(const Instance& instance) const;
    FragmentRecordPtr setFragment(Instance& instance, FragmentRecord record, ir::Fragment fragment);
    void setFragment(Instance& instance, const FragmentRecordPtr& record);

    Store& store_;
    uint64_t version_;
    Outliner outliner_;

    std::mutex instancesMutex_;
    std::unordered_map<ir::Hash, Instance> instances_;

    std::mutex declareMutex_;
    std::vector<Instance*> chain_;  // Those being declared, each a base of the one before.
    uint32_t instantiationCount_ = 0;
    std::optional<Refusal> refusal_;
};

/// The Resolver that one instance sees. It notes each question with its answer.
class Scope::Asker final : public Resolver {
public:
    /// `holdsLock` while declaring.
    Asker(Scope& scope, const Instance& instance, bool holdsLock)
        : scope_(scope), instance_(instance), holdsLock_(holdsLock) {}

    bool exists(std::string_view shader) override;
    InterfacePtr find(std::string_view shader, std::span<const std::string> arguments, Diagnostics& errors) override;

    Questions questions;
    std::vector<Instance*> found;

private:
    bool note(Question question);

    Scope& scope_;
    const Instance& instance_;
    bool holdsLock_;
    std::unordered_set<ir::Hash> noted_;
};

}  // namespace spvmix::frontend
