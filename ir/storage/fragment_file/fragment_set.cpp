#include "ir/storage/fragment_file/fragment_set.h"

#include <fmt/core.h>

#include <algorithm>

#include "ir/codes.h"
#include "ir/composition/literal.h"
#include "support/suggest.h"

namespace spvmix::ir {
namespace {

/// Above the front end's limit, so only files that do not belong together, whose bases form a cycle, reach it.
constexpr uint32_t kMaxChainLength = 4096;

Diagnostic missing(std::string message) {
    return {Severity::Error, std::string(codes::kMissingFragment), std::move(message)};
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

bool sawTheSame(const Fragment& fragment, const MacroSet& given) {
    size_t matches = 0;
    for (const Composition::Macro* macro : given.macros) {
        const auto read = std::find_if(fragment.macros.begin(), fragment.macros.end(),
                                       [&](const MacroRead& other) { return other.name == macro->name; });
        if (read != fragment.macros.end()) {
            if (read->value != macro->value) return false;
            ++matches;
        } else if (std::binary_search(fragment.macrosAsked.begin(), fragment.macrosAsked.end(),
                                      hashBytes(macro->name))) {
            return false;
        }
    }
    return std::cmp_equal(matches, std::count_if(fragment.macros.begin(), fragment.macros.end(),
                                                 [](const MacroRead& read) { return read.value; }));
}

}  // namespace

/// One request, under the set's lock. Slots' types can form cycles, so a shader is first chosen by its bases alone,
/// which settles its interface, and only then by the interfaces of its slots' types too.
class FragmentSet::Search {
public:
    enum class Goal : uint8_t { Interface, Code };

    Search(const FragmentSet& set, const MacroSet& macros) : set_(set), macros_(macros) {}

    const ResolvedFragment* choose(const ShaderRef& shader, Goal goal, uint32_t depth = 0) {
        const Hash key = combine(keyOf(shader), macros_.hash, static_cast<uint64_t>(goal));
        if (const auto known = set_.choices_.find(key); known != set_.choices_.end()) return known->second;

        const auto variants = set_.variantsByKey_.find(keyOf(shader));
        if (variants != set_.variantsByKey_.end() && depth < kMaxChainLength && !tried_[key]) {
            tried_[key] = true;
            for (const auto& fragment : variants->second) {
                ResolvedFragment candidate{fragment};
                if (!sawTheSame(*fragment, macros_) || !chooseBases(candidate, goal, depth) ||
                    !agreesWithDependencies(*fragment, goal, depth))
                    continue;
                return set_.choices_[key] = &set_.resolved_.emplace_back(std::move(candidate));
            }
        }
        if (goal == Goal::Code && lacking == nullptr) lacking = &shader;
        return nullptr;
    }

    const ShaderRef* lacking = nullptr;  // The first shader whose code could not be had.

private:
    bool chooseBases(ResolvedFragment& candidate, Goal goal, uint32_t depth) {
        for (const ClassIndex base : candidate.fragment->bases) {
            candidate.bases.push_back(choose(candidate.fragment->classes[base], goal, depth + 1));
            if (candidate.bases.back() == nullptr) return false;
        }
        return true;
    }

    /// A slot's type may be absent: a link needs it only if the slot is left empty.
    bool agreesWithDependencies(const Fragment& fragment, Goal goal, uint32_t depth) {
        return std::all_of(fragment.dependencies.begin(), fragment.dependencies.end(), [&](const Dependency& used) {
            if (goal == Goal::Interface && std::count(fragment.bases.begin(), fragment.bases.end(), used.shader) == 0)
                return true;
            const ResolvedFragment* other = choose(fragment.classes[used.shader], Goal::Interface, depth + 1);
            return other == nullptr || other->fragment->interfaceHash == used.interfaceHash;
        });
    }

    const FragmentSet& set_;
    const MacroSet& macros_;
    std::unordered_map<Hash, bool> tried_;
};

FragmentSet::FragmentSet(std::vector<std::shared_ptr<const Fragment>> fragments, std::string origin)
    : origin_(std::move(origin)) {
    for (auto& fragment : fragments) {
        samplesByName_.emplace(fragment->self().name.hash, fragment.get());
        Variants& variants = variantsByKey_[keyOf(fragment->self())];
        variants.push_back(std::move(fragment));
    }
}

const ResolvedFragment* FragmentSet::find(const FragmentRequest& request, Diagnostics& errors) const {
    const auto sample = samplesByName_.find(hashBytes(request.name));
    if (sample == samplesByName_.end()) {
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
    if (const ResolvedFragment* known = answers_.find(key)) return known;
    const ResolvedFragment* found = resolve(request, *sample->second, errors);
    if (found != nullptr) answers_.insert(key, found);
    return found;
}

const ResolvedFragment* FragmentSet::resolve(const FragmentRequest& request, const Fragment& sample,
                                             Diagnostics& errors) const {
    std::vector<LinkName> arguments;
    for (size_t i = 0; i < sample.generics.size(); ++i) {
        const std::string& written = request.arguments[i];
        arguments.push_back({Name(canonicalArgument(written, sample.generics[i]).value_or(written))});
    }
    const ShaderRef shader = ShaderRef::make(Name(request.name), sample.generics, std::move(arguments));

    const std::lock_guard lock(mutex_);
    Search search(*this, request.macros);
    if (const ResolvedFragment* found = search.choose(shader, Search::Goal::Code)) return found;

    const bool hasOthers = variantsByKey_.contains(keyOf(*search.lacking));
    Diagnostic error = missing(fmt::format("'{}' has no fragment of '{}'{}", origin_, textOf(*search.lacking),
                                           hasOthers ? " that was compiled with these macros and bases" : ""));
    if (search.lacking != &shader) error.notes.push_back({fmt::format("'{}' derives from it", textOf(shader))});
    errors.push_back(std::move(error));
    return nullptr;
}

Diagnostic FragmentSet::unknownShader(std::string_view name) const {
    std::vector<std::string_view> names;
    names.reserve(samplesByName_.size());
    for (const auto& [hash, sample] : samplesByName_) names.emplace_back(sample->self().name.text);
    const std::string closest = closestName(name, names);
    return missing(fmt::format("'{}' has no fragment of '{}'{}", origin_, name,
                               closest.empty() ? "" : fmt::format("; did you mean '{}'?", closest)));
}

std::string FragmentSet::sourceLine(std::string_view /*file*/, uint32_t /*line*/) const {
    return {};
}

}  // namespace spvmix::ir
