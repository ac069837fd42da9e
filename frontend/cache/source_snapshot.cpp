#include "frontend/cache/source_snapshot.h"

#include <fmt/core.h>
#include <spvmix/surface.h>

#include <spvmix/choices.h>
#include <set>

#include "ir/fragment/deferred_errors.h"
#include "support/errors.h"
#include "support/parallel/parallel.h"

namespace spvmix::frontend {
namespace {

/// The mixer refuses deeper compositions, so nothing below this is worth compiling.
constexpr uint32_t kMaxLookAhead = 256;

ir::Hash nameKeyOf(const ir::FragmentRequest& request) {
    return ir::combine(ir::hashBytes(request.name), request.macros.hash);
}

ir::Hash fragmentKeyOf(ir::Hash key, const ShaderOutline& shader, std::span<const std::string> arguments) {
    for (size_t i = 0; i < arguments.size(); ++i) {
        key = ir::combine(key, shader.generics[i].isBoundAtLink() ? 0 : ir::hashBytes(arguments[i]));
    }
    return key;
}

bool lists(const Composition& node, std::string_view name, uint32_t depth) {
    for (const Composition::Mixin& mixin : node.mixins) {
        if (mixin.name == name) return true;
        for (size_t i = 0; mixin.choice && depth < kMaxLookAhead && i < mixin.choice->alternatives.size(); ++i) {
            if (lists(mixin.choice->alternatives[i], name, depth + 1)) return true;
        }
    }
    if (depth == kMaxLookAhead) return false;
    for (const Composition::Slot& slot : node.slots) {
        for (const Composition& element : slot.elements) {
            if (lists(element, name, depth + 1)) return true;
        }
    }
    return false;
}

/// Adds a summarised instance after its bases, less those that are finished.
void addWithBases(ShaderInstantiation& instance, std::unordered_set<const ShaderInstantiation*>& seen,
                  std::vector<ShaderInstantiation*>& order) {
    if (instance.hasResolvedBases || !seen.insert(&instance).second) return;
    for (ShaderInstantiation* base : instance.bases) addWithBases(*base, seen, order);
    order.push_back(&instance);
}

/// A link asks for a slot's default by name alone, and must get the shader that the slot was checked against.
bool checkSlotTypes(const ShaderInstantiation& instance, ShaderIndex& shaderIndex, Diagnostics& errors) {
    const ir::Fragment& fragment = *instance.resolved.fragment;
    for (const ir::Slot& slot : fragment.slots) {
        const std::string& type = fragment.classes[slot.type].name.text;
        const ShaderOutline* own = slot.isArray || slot.isRootAlias ? nullptr : instance.site.outline->find(type);
        const File* other = own ? shaderIndex.sources().likelyFile(type) : nullptr;
        if (!other || other == instance.site.file || !shaderIndex.outlineOf(*other).find(type)) continue;

        const auto placeIn = [&](const File& file) {
            const Parse& parse = *shaderIndex.parseOf(file);
            return parse.locate(parse.file.findShader(type)->node->location);
        };
        Diagnostic error =
            makeError(codes::kAmbiguousShader,
                      fmt::format("'{}' is the type of slot '{}', but another shader of that name hides it", type,
                                  slot.name.text),
                      placeIn(*instance.site.file));
        const SourceLocation hider = placeIn(*other);
        if (hider.file == error.location.file) continue;  // Both files include it.
        error.notes.push_back({"the other is declared here", hider});
        errors.push_back(std::move(error));
        return false;
    }
    return true;
}

}  // namespace

SourceSnapshot::SourceSnapshot(std::shared_ptr<CompileCache> store, SourceSettings settings, uint64_t number)
    : SourceSnapshot(std::move(store), std::make_shared<const Sources>(std::move(settings)), number) {}

SourceSnapshot::SourceSnapshot(std::shared_ptr<CompileCache> store, std::shared_ptr<const Sources> sources,
                               uint64_t number)
    : store_(std::move(store)), sources_(std::move(sources)), number_(number), period_(store_->variants.period()) {}

std::shared_ptr<const SourceSnapshot> SourceSnapshot::renewed() const {
    return std::shared_ptr<const SourceSnapshot>(new SourceSnapshot(store_, sources_, number_));
}

const ir::ResolvedFragment* SourceSnapshot::find(const ir::FragmentRequest& request, Diagnostics& errors) const {
    const ir::Hash key = nameKeyOf(request);
    const ir::ResolvedFragment* found = nullptr;
    if (request.arguments.empty()) {
        found = fragments_.find(key);
    } else if (const ShaderOutline* shader = genericShaders_.find(key)) {
        const bool fits = shader->generics.size() == request.arguments.size();
        if (fits) found = fragments_.find(fragmentKeyOf(key, *shader, request.arguments));
    }
    if (found) [[likely]] {
        return found;
    }
    if (request.needsCompiler) {
        *request.needsCompiler = true;
        return nullptr;
    }
    guard(errors, [&] { found = findSlowly(request, errors); });
    return found;
}

const ir::ResolvedFragment* SourceSnapshot::findSlowly(const ir::FragmentRequest& request, Diagnostics& errors) const {
    CompileSession& here = scopeOf(request.macros);
    ShaderInstantiation* instance = here.instantiate(request.name, request.arguments, nullptr, errors);
    if (!instance) return nullptr;
    // Default slots are not listed, and must not each cause another pass over the whole.
    const bool isFirstAsked = !instance->isCompiled && !instance->wasLookedAhead;
    if (isFirstAsked && request.whole && store_->threads != 1 && sources_->hasLikelyFile(request.name) &&
        lists(*request.whole, request.name, 0)) {
        compileAhead(*request.whole);
    }
    if (!here.summarise(*instance)) {
        here.reportFaults(*instance, errors);
        return nullptr;
    }

    std::unordered_set<const ShaderInstantiation*> seen;
    std::vector<ShaderInstantiation*> needed;
    addWithBases(*instance, seen, needed);
    std::vector<Job> jobs;
    jobs.reserve(needed.size());
    for (ShaderInstantiation* each : needed) jobs.push_back({&here, each});
    compileAll(std::move(jobs));
    bool isSound = true;
    UniqueAppender appender(errors);
    for (const ShaderInstantiation* each : needed) {
        appender.append(each->compileErrors);
        isSound &= each->resolved.fragment != nullptr;
    }
    const auto hasSoundSlots = [&](const ShaderInstantiation* each) {
        return checkSlotTypes(*each, here.shaderIndex(), errors);
    };
    if (!isSound || !std::all_of(needed.begin(), needed.end(), hasSoundSlots)) return nullptr;

    const ir::ResolvedFragment* resolved = &here.resolveBases(*instance);
    const ir::Hash key = nameKeyOf(request);
    if (!request.arguments.empty()) genericShaders_.insert(key, instance->site.shader);
    fragments_.insert(fragmentKeyOf(key, *instance->site.shader, request.arguments), resolved);
    return resolved;
}

WiredSurface SourceSnapshot::findSurface(ir::Hash key) const {
    const std::lock_guard lock(mutex_);
    const auto found = surfaces_.find(key);
    return found == surfaces_.end() ? nullptr : found->second;
}

void SourceSnapshot::keepSurface(ir::Hash key, WiredSurface surface) const {
    const std::lock_guard lock(mutex_);
    store_->variants.charge(VariantBudget::Cost::Surface, key);
    surfaces_.emplace(key, std::move(surface));
}

CompileSession& SourceSnapshot::scope(MacroList macros) const {
    const std::lock_guard lock(mutex_);
    std::unique_ptr<CompileSession>& found = scopes_[macros.hash];
    if (found) return *found;
    if (!macros.macros.empty()) store_->variants.charge(VariantBudget::Cost::Session, macros.hash);
    found = std::make_unique<CompileSession>(*store_, *sources_, number_, std::move(macros));
    return *found;
}

/// Copies the macros only if they are new.
CompileSession& SourceSnapshot::scopeOf(const ir::MacroSet& macros) const {
    {
        const std::lock_guard lock(mutex_);
        const auto found = scopes_.find(macros.hash);
        if (found != scopes_.end() && found->second) return *found->second;
    }
    std::vector<Macro> copies;
    copies.reserve(macros.macros.size());
    for (const Macro* macro : macros.macros) copies.push_back(*macro);
    return scope(MacroList(std::move(copies)));
}

void SourceSnapshot::gather(const Composition& node, CompileSession& outer, uint32_t depth,
                            std::vector<Wanted>& wanted) const {
    CompileSession* here = &outer;
    if (!node.macros.empty()) {
        std::vector<Macro> macros = outer.shaderIndex().givenMacros().macros;
        macros.insert(macros.end(), node.macros.begin(), node.macros.end());
        here = &scope(MacroList(std::move(macros)));
    }
    for (const Composition::Mixin& mixin : node.mixins) {
        // Any other name would take reading every file, which is left until a link really asks for it.
        if (!mixin.choice && sources_->hasLikelyFile(mixin.name)) wanted.push_back({here, &mixin});
        for (size_t i = 0; mixin.choice && depth < kMaxLookAhead && i < mixin.choice->alternatives.size(); ++i) {
            gather(mixin.choice->alternatives[i], *here, depth + 1, wanted);
        }
    }
    if (depth == kMaxLookAhead) return;
    for (const Composition::Slot& slot : node.slots) {
        for (const Composition& element : slot.elements) gather(element, *here, depth + 1, wanted);
    }
}

/// Parses files in parallel, in waves: those of the mixins, then those of their bases, and so on.
void SourceSnapshot::parseAhead(const std::vector<Wanted>& wanted) const {
    using Reading = std::pair<ShaderIndex*, const File*>;
    std::set<Reading> seen;
    std::vector<Reading> unparsed;
    const auto add = [&](ShaderIndex& shaderIndex, std::string_view shader) {
        const File* file = sources_->likelyFile(shader);
        if (!file || !seen.emplace(&shaderIndex, file).second) return;
        // What an earlier version parsed has its bases parsed as well.
        if (!shaderIndex.outlineAtHand(*file)) unparsed.emplace_back(&shaderIndex, file);
    };
    for (const Wanted& each : wanted) add(each.scope->shaderIndex(), each.mixin->name);
    while (!unparsed.empty()) {
        const std::vector<Reading> wave = std::exchange(unparsed, {});
        forEachInParallel(wave.size(), store_->threads, [&](size_t i) {
            Diagnostics ignored;
            guard(ignored, [&] { wave[i].first->outlineOf(*wave[i].second); });
        });
        for (const Reading& reading : wave) {
            for (const ShaderOutline& shader : reading.first->outlineOf(*reading.second).shaders) {
                for (const std::string& name : shader.likelyUses) add(*reading.first, name);
            }
        }
    }
}

/// Errors are left for the link to meet, so that it reports them in its own order, and only for nodes that exist.
void SourceSnapshot::compileAhead(const Composition& whole) const {
    std::vector<Wanted> wanted;
    gather(whole, scope(MacroList()), 0, wanted);
    parseAhead(wanted);

    std::unordered_set<const ShaderInstantiation*> seen;
    std::vector<Job> jobs;
    for (const Wanted& each : wanted) {
        Diagnostics ignored;
        ShaderInstantiation* instance =
            each.scope->instantiate(each.mixin->name, each.mixin->arguments, nullptr, ignored);
        if (!instance) continue;
        instance->wasLookedAhead = true;
        if (!each.scope->summarise(*instance)) continue;
        std::vector<ShaderInstantiation*> needed;
        addWithBases(*instance, seen, needed);
        for (ShaderInstantiation* other : needed) jobs.push_back({each.scope, other});
    }
    compileAll(std::move(jobs));
}

void SourceSnapshot::compileAll(std::vector<Job> jobs) const {
    // After an edit nearly all are reused, which takes less time than waking a thread.
    std::erase_if(jobs, [](const Job& job) { return job.scope->reuse(*job.instance); });
    forEachInParallel(jobs.size(), store_->threads, [&](size_t i) { jobs[i].scope->compile(*jobs[i].instance); });
}

void SourceSnapshot::check(const File& file, CompileSession& scope, Diagnostics& diagnostics) const {
    const FileSummary& outline = scope.shaderIndex().outlineOf(file);
    UniqueAppender appender(diagnostics);
    appender.append(outline.diagnostics);
    std::unordered_set<ir::Hash> reportedCycles;
    for (const ShaderOutline& shader : outline.shaders) {
        appender.append(shader.errors);
        const std::optional<std::vector<std::string>> arguments = standInArguments(shader.generics);
        if (!arguments || !shader.errors.empty()) continue;
        Diagnostics errors;
        ShaderInstantiation* instance = scope.instantiate({&file, &outline, &shader}, *arguments, errors);
        // One error names all the shaders of a cycle.
        if (instance && reportedCycles.contains(instance->cycle)) continue;
        if (instance && scope.summarise(*instance)) {
            scope.compile(*instance);
            const ir::Fragment* fragment = instance->resolved.fragment.get();
            errors = fragment ? ir::withDeferredErrors(*fragment) : instance->compileErrors;
        } else if (instance) {
            scope.reportFaults(*instance, errors);
            if (instance->cycle != 0) reportedCycles.insert(instance->cycle);
        }
        appender.append(errors);
    }
}

void SourceSnapshot::addSources(const ir::ResolvedFragment& resolved, std::vector<UsedSource>& sources) const {
    const auto& ours = static_cast<const SessionFragment&>(resolved);
    const std::vector<UsedSource>& own = ours.session->sourcesOf(*ours.instance);
    sources.insert(sources.end(), own.begin(), own.end());
}

std::string SourceSnapshot::sourceLine(std::string_view file, uint32_t line) const {
    const File* found = sources_->open(std::string(file));
    if (!found || !found->content()) return {};
    return locate({&*found->content(), 1}, {.line = line, .column = 1}).lineText;
}

}  // namespace spvmix::frontend
