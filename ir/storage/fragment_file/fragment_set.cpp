#include "ir/storage/fragment_file/fragment_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <unordered_set>

#include "ir/codes.h"
#include "ir/composition/literal.h"
#include "support/diagnostics.h"
#include "support/os/paths.h"

namespace spvmix::ir {
namespace {

/// The front end's limit, which links rely on.
constexpr uint32_t kMaxChainLength = 512;

Diagnostic missing(std::string message) {
    return makeError(codes::kMissingFragment, std::move(message));
}

std::string textOf(const ShaderRef& shader) {
    Composition::Mixin mixin{shader.name.text};
    for (const LinkName& argument : shader.arguments)
        mixin.arguments.push_back(argument.literal.empty() ? "..." : argument.literal.text);
    return mixin.text();
}

/// A link hands a fragment its link-time arguments by position, so whoever names it must agree on those too.
Hash keyOf(const ShaderRef& shader) {
    Hash key = combine(shader.compileKey, shader.arguments.size());
    for (const uint32_t position : shader.linkArguments) key = combine(key, position);
    return key;
}

/// `X` if it was compiled from `X.sdsl`, and otherwise empty.
std::string sdslStemOf(const Fragment& fragment) {
    if (fragment.files.empty()) return {};
    const std::string_view path = fragment.files.front().path;
    return std::string(hasExtension(path, ".sdsl") ? stemOf(path) : "");
}

bool sawTheSame(const Fragment& fragment, const MacroSet& given) {
    const auto wasAsked = [&](const Composition::Macro* macro) {
        return std::binary_search(fragment.macrosAsked.begin(), fragment.macrosAsked.end(), hashBytes(macro->name));
    };
    ptrdiff_t matches = 0;
    for (const MacroRead& read : fragment.macros) {
        const auto found =
            std::partition_point(given.macros.begin(), given.macros.end(),
                                 [&](const Composition::Macro* macro) { return macro->name < read.name; });
        const bool isGiven = found != given.macros.end() && (*found)->name == read.name;
        if (isGiven ? read.value != (*found)->value : read.value.has_value()) return false;
        if (isGiven && wasAsked(*found)) ++matches;
    }
    return matches == std::count_if(given.macros.begin(), given.macros.end(), wasAsked);
}

}  // namespace

/// One request, under the set's lock. Slots' types can form cycles, so a shader is first chosen by its bases alone,
/// which settles its interface, and only then by the interfaces of its slots' types too.
class FragmentSet::Search {
public:
    Search(const FragmentSet& set, const MacroSet& macros) : set_(set), macros_(macros) {}

    /// It keeps a stack of its own, as a chain of bases is too long for a small thread's.
    const Choice* choose(const ShaderRef& shader) {
        const Need wanted{&shader, Goal::Code};
        if (!outcomeOf(wanted)) start(wanted);
        while (!open_.empty()) {
            if (const std::optional<Need> need = advance(open_.back())) {
                start(*need);
            } else {
                open_.pop_back();
            }
        }
        return outcomeOf(wanted).value_or(nullptr);
    }

    const ShaderRef* lacking = nullptr;  // The first shader whose code could not be had.

private:
    enum class Goal : uint8_t { Interface, Code };

    struct Need {
        const ShaderRef* shader;
        Goal goal;
    };

    /// How far the search for one shader has come.
    struct Attempt {
        Need need;
        std::span<const std::shared_ptr<const Fragment>> variants;  // Those that are left.
        Choice candidate;                                           // With the bases that have been chosen.
        size_t nextDependency = 0;
    };

    Hash keyFor(Need need) const {
        return combine(keyOf(*need.shader), macros_.hash, static_cast<uint64_t>(need.goal));
    }

    /// Nothing if it has not been looked for. Null if it cannot be had, or is its own base.
    std::optional<const Choice*> outcomeOf(Need need) {
        const Hash key = keyFor(need);
        const auto known = set_.choices_.find(key);
        if (known != set_.choices_.end() && known->second->fragment->self().compilesAlike(*need.shader))
            return known->second;
        if (!tried_.contains(key)) return std::nullopt;
        if (need.goal == Goal::Code && lacking == nullptr) lacking = need.shader;
        return nullptr;
    }

    void start(Need need) {
        tried_.insert(keyFor(need));
        const auto found = set_.catalogue_->variantsByKey.find(keyOf(*need.shader));
        if (found != set_.catalogue_->variantsByKey.end()) open_.push_back({need, found->second});
    }

    /// Goes on until the attempt has ended, or has to wait for the shader that is returned.
    std::optional<Need> advance(Attempt& attempt) {
        for (; !attempt.variants.empty(); attempt = {attempt.need, attempt.variants.subspan(1)}) {
            if (!attempt.candidate.fragment) {
                const Fragment& next = *attempt.variants.front();
                if (!next.self().compilesAlike(*attempt.need.shader) || !sawTheSame(next, macros_)) continue;
                attempt.candidate.fragment = attempt.variants.front();
            }
            std::optional<Need> need;
            if (chooseBases(attempt, need) && agreesWithDependencies(attempt, need)) {
                set_.choices_[keyFor(attempt.need)] = &set_.resolved_.emplace_back(std::move(attempt.candidate));
                ++set_.remembered_;
                break;
            }
            if (need) return need;
        }
        return std::nullopt;
    }

    /// False if the candidate does not fit, or if it has to wait for `need`. So is the next function.
    bool chooseBases(Attempt& attempt, std::optional<Need>& need) {
        Choice& candidate = attempt.candidate;
        const Fragment& fragment = *candidate.fragment;
        while (candidate.bases.size() < fragment.bases.size()) {
            const Need base{&fragment.classes[fragment.bases[candidate.bases.size()]], attempt.need.goal};
            const std::optional<const Choice*> chosen = outcomeOf(base);
            if (!chosen) need = base;
            if (!chosen || !*chosen || (*chosen)->chainLength >= kMaxChainLength) return false;
            candidate.chainLength = std::max(candidate.chainLength, (*chosen)->chainLength + 1);
            candidate.bases.push_back(*chosen);
        }
        return true;
    }

    /// A slot's type may be absent: a link needs it only if the slot is left empty.
    bool agreesWithDependencies(Attempt& attempt, std::optional<Need>& need) {
        const Fragment& fragment = *attempt.candidate.fragment;
        std::unordered_set<ClassIndex> bases;
        const bool needsCode = attempt.need.goal == Goal::Code;
        if (!needsCode) bases.insert(fragment.bases.begin(), fragment.bases.end());
        for (size_t& at = attempt.nextDependency; at < fragment.dependencies.size(); ++at) {
            const Dependency& used = fragment.dependencies[at];
            if (!needsCode && !bases.contains(used.shader)) continue;
            const Need other{&fragment.classes[used.shader], Goal::Interface};
            const std::optional<const Choice*> chosen = outcomeOf(other);
            if (!chosen) need = other;
            if (!chosen || (*chosen && (*chosen)->fragment->interfaceHash != used.interfaceHash)) return false;
        }
        return true;
    }

    const FragmentSet& set_;
    const MacroSet& macros_;
    std::vector<Attempt> open_;
    std::unordered_set<Hash> tried_;
};

FragmentCatalogue::FragmentCatalogue(std::vector<std::shared_ptr<const Fragment>> fragments, std::string name)
    : origin(std::move(name)), size(fragments.size()) {
    std::unordered_map<Hash, const Fragment*> samplesByFile;  // Null for a file with several shaders.
    for (auto& fragment : fragments) {
        if (const std::string stem = sdslStemOf(*fragment); !stem.empty()) {
            const Fragment*& sample = samplesByFile.emplace(hashBytes(stem), fragment.get()).first->second;
            if (sample && sample->self().name.hash != fragment->self().name.hash) sample = nullptr;
        }
        samplesByName.emplace(fragment->self().name.hash, fragment.get());
        auto& variants = variantsByKey[keyOf(fragment->self())];
        variants.push_back(std::move(fragment));
    }
    // As among the sources, the only shader of a file can be asked for by the file's name.
    for (const auto& [stem, sample] : samplesByFile) {
        if (sample) samplesByName.emplace(stem, sample);
    }
}

bool FragmentSet::isFull() const {
    constexpr size_t kForAnySet = 16'384;
    constexpr size_t kPerFragment = 64;
    return remembered_.load(std::memory_order_relaxed) > kForAnySet + kPerFragment * catalogue_->size;
}

const ResolvedFragment* FragmentSet::find(const FragmentRequest& request, Diagnostics& errors) const {
    const auto sample = catalogue_->samplesByName.find(hashBytes(request.name));
    if (sample == catalogue_->samplesByName.end()) {
        errors.push_back(unknownShader(request.name));
        return nullptr;
    }
    const std::vector<GenericParameter>& generics = sample->second->generics;
    if (request.arguments.size() != generics.size()) {
        errors.push_back(missing(fmt::format("'{}' takes {} generic arguments, not {}", request.name, generics.size(),
                                             request.arguments.size())));
        return nullptr;
    }

    Hash key = combine(sample->first, request.macros.hash);
    for (size_t i = 0; i < generics.size(); ++i) {
        if (!generics[i].isBoundAtLink()) key = combine(key, hashBytes(request.arguments[i]));
    }
    // A link indexes the request's arguments by the answer's parameters, so a collision of keys must not get through.
    const ResolvedFragment* known = answers_.find(key);
    if (known && known->fragment->generics.size() == generics.size()) return known;
    const ResolvedFragment* found = resolve(request, *sample->second, errors);
    if (found == nullptr) return nullptr;
    answers_.insert(key, found);
    ++remembered_;
    return found;
}

const ResolvedFragment* FragmentSet::resolve(const FragmentRequest& request, const Fragment& sample,
                                             Diagnostics& errors) const {
    std::vector<LinkName> arguments;
    for (size_t i = 0; i < sample.generics.size(); ++i) {
        const std::string& written = request.arguments[i];
        arguments.push_back({Name(canonicalArgument(written, sample.generics[i]).value_or(written))});
    }
    const ShaderRef shader = ShaderRef::make(sample.self().name, sample.generics, std::move(arguments));

    const std::lock_guard lock(mutex_);
    Search search(*this, request.macros);
    if (const ResolvedFragment* found = search.choose(shader)) return found;

    const bool hasOthers = catalogue_->variantsByKey.contains(keyOf(*search.lacking));
    Diagnostic error =
        missing(fmt::format("'{}' has no fragment of '{}'{}", catalogue_->origin, textOf(*search.lacking),
                            hasOthers ? " that was compiled with these macros and bases" : ""));
    if (search.lacking != &shader) error.notes.push_back({fmt::format("'{}' derives from it", textOf(shader))});
    errors.push_back(std::move(error));
    return nullptr;
}

Diagnostic FragmentSet::unknownShader(std::string_view name) const {
    std::vector<std::string_view> names;
    names.reserve(catalogue_->samplesByName.size());
    for (const auto& [hash, sample] : catalogue_->samplesByName) names.emplace_back(sample->self().name.text);
    Diagnostic error = missing(fmt::format("'{}' has no fragment of '{}'", catalogue_->origin, name));
    suggestClosest(error, name, names);
    return error;
}

std::string FragmentSet::sourceLine(std::string_view /*file*/, uint32_t /*line*/) const {
    return {};
}

}  // namespace spvmix::ir
