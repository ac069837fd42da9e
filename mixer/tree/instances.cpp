#include "mixer/tree/instances.h"

#include "ir/composition/literal.h"
#include "mixer/state/limits.h"
#include "mixer/state/prefetch.h"
#include "mixer/state/report.h"
#include "support/diagnostics.h"

namespace spvmix::mixer {

namespace {

ir::Hash keyOf(ir::Hash identity, const ir::ResolvedFragment& resolved) {
    return ir::combine(identity, reinterpret_cast<uintptr_t>(&resolved));
}

// Without folders, as fragments may have been compiled from different working folders.
std::string_view fileNameOf(const ir::Fragment& fragment, size_t file) {
    if (file >= fragment.files.size()) return {};
    const std::string_view path = fragment.files[file].path;
    return path.substr(path.find_last_of("/\\") + 1);
}

// Two fragments of one class are one shader under other macros, or else one that several files include.
bool areOneShader(const ir::Fragment& a, const ir::Fragment& b) {
    if (!a.self().compilesAlike(b.self())) return false;  // Their hashes were made to collide.
    return fileNameOf(a, 0) == fileNameOf(b, 0) || fileNameOf(a, a.location.file) == fileNameOf(b, b.location.file);
}

void reportNamesakes(Link& link, const ir::Fragment& first, const ir::Fragment& second) {
    const auto placeOf = [&](const ir::Fragment& fragment) {
        const NodeMixin entry{.fragment = &fragment};
        return locate(link, {&entry, fragment.location});
    };
    report(link, makeError(codes::kNameClash,
                           fmt::format("the program holds two different shaders named '{}'", second.self().name.text),
                           placeOf(second), {{"the other is declared here", placeOf(first)}}));
}

}  // namespace

const ir::ResolvedFragment* Instances::fetch(std::string_view name, std::span<const std::string> arguments,
                                             const Node& node, const Composition::Origin& origin) {
    if (link_.needsCompiler && *link_.needsCompiler) return nullptr;
    Diagnostics errors;
    const ir::ResolvedFragment* found =
        link_.snapshot.find({name, arguments, node.macros, &link_.composition, link_.needsCompiler}, errors);
    if (link_.needsCompiler && *link_.needsCompiler) ++link_.errorCount;
    for (Diagnostic& error : errors) {
        if (error.location.file.empty()) error.location = locate(link_, node, origin);
        if (error.severity == Severity::Error) noteCompositionPath(link_, node, error.notes);
        report(link_, std::move(error));
    }
    assert(found || link_.errorCount);
    return found;
}

void Instances::addListed(const Node& node, ir::ArenaVector<CompiledMixin*>& instances) {
    const std::span<const Composition::Mixin> mixins = node.source->mixins;
    auto* found = link_.arena.uninitialised<const ir::ResolvedFragment*>(mixins.size());
    for (size_t i = 0; i < mixins.size(); ++i) {
        if (mixins[i].choice) [[unlikely]] {
            ++link_.errorCount;  // `buildTree` then starts again.
            return;
        }
        found[i] = fetch(mixins[i].name, mixins[i].arguments, node, mixins[i].origin);
    }

    const auto foundAt = [&](size_t i) { return i < mixins.size() ? found[i] : nullptr; };
    for (size_t i = 0; i < mixins.size(); ++i) {
        prefetchLine(foundAt(i + 3 * kStepsAhead));
        if (const ir::ResolvedFragment* later = foundAt(i + 2 * kStepsAhead)) prefetchLine(&later->fragment->classes);
        if (const ir::ResolvedFragment* soon = foundAt(i + kStepsAhead))
            prefetch(soon->bases, soon->fragment->bases, soon->fragment->classes);
        if (found[i]) instances.push(ofMixin(mixins[i], *found[i]));
    }
}

CompiledMixin* Instances::ofListed(const Composition::Mixin& mixin, const Node& node) {
    const ir::ResolvedFragment* resolved = fetch(mixin.name, mixin.arguments, node, mixin.origin);
    return resolved ? ofMixin(mixin, *resolved) : nullptr;
}

CompiledMixin* Instances::ofMixin(const Composition::Mixin& mixin, const ir::ResolvedFragment& resolved) {
    const ir::ShaderRef& self = resolved.fragment->self();
    ir::Hash identity = self.compileKey;
    auto* arguments = link_.arena.uninitialised<LinkArgument>(self.linkArguments.empty() ? 0 : self.arguments.size());
    for (const uint32_t at : self.linkArguments) {
        const std::string_view text = ir::unquoted(mixin.arguments[at]);
        arguments[at] = {text, ir::hashBytes(text)};
        identity = ir::combine(identity, arguments[at].hash);
    }
    CompiledMixin* known = known_.find(keyOf(identity, resolved));
    return known ? known : make(identity, resolved, arguments);
}

CompiledMixin* Instances::ofSlotType(const Node& node) {
    const CompiledMixin& holder = *node.holder->instance;
    const ir::ShaderRef& type = holder.fragment->classes[node.slot->type];
    std::vector<std::string> arguments;
    arguments.reserve(type.arguments.size());
    for (const ir::LinkName& argument : type.arguments) arguments.emplace_back(holder.resolve(argument).text);
    const ir::ResolvedFragment* resolved = fetch(type.name.text, arguments, node, nullptr);
    if (!resolved) return nullptr;
    // A type that was found by its file's name has another identity than the slot gives it.
    return arguments.empty() ? ofMixin({}, *resolved) : ofNamedClass(holder, node.slot->type, *resolved);
}

CompiledMixin* Instances::ofNamedClass(const CompiledMixin& namer, ir::ClassIndex index,
                                       const ir::ResolvedFragment& resolved) {
    const ir::Hash identity = namer.identityOf(index);
    if (CompiledMixin* known = known_.find(keyOf(identity, resolved))) return known;

    const ir::ShaderRef& named = namer.fragment->classes[index];
    auto* arguments = link_.arena.uninitialised<LinkArgument>(named.linkArguments.empty() ? 0 : named.arguments.size());
    for (const uint32_t at : named.linkArguments) arguments[at] = namer.resolve(named.arguments[at]);
    return make(identity, resolved, arguments);
}

CompiledMixin* Instances::make(ir::Hash identity, const ir::ResolvedFragment& resolved, const LinkArgument* arguments) {
    if (link_.stack.isLow())
        return link_.stack.extend(
            [this, identity, &resolved, arguments] { return make(identity, resolved, arguments); });
    const ir::Fragment& fragment = *resolved.fragment;
    MixinIdentity*& shader = link_.classes[identity];
    if (link_.isCold && !shader) prefetchDeclarations(fragment);
    if (!shader) {
        shader = link_.arena.make(MixinIdentity{.identity = identity, .firstFragment = &fragment});
    } else if (!areOneShader(*shader->firstFragment, fragment)) {
        reportNamesakes(link_, *shader->firstFragment, fragment);
        // Under one identity a shader could be its own base, and the rest of this pass would never end.
        shader = link_.arena.make(MixinIdentity{.identity = identity, .firstFragment = &fragment});
    }

    // Link-time arguments can double the mixins at each base.
    if (++count_ == kMaxEntries + 1) {
        const NodeMixin place{.fragment = &fragment};
        report(link_,
               makeError(codes::kLinkLimit, fmt::format("the composition holds more than {} mixins", kMaxEntries),
                         locate(link_, {&place, fragment.location})));
    }
    const size_t baseCount = count_ > kMaxEntries ? 0 : resolved.bases.size();
    const std::span bases(link_.arena.uninitialised<CompiledMixin*>(baseCount), baseCount);
    CompiledMixin* instance = link_.arena.make(CompiledMixin{shader, &resolved, &fragment, arguments, bases});
    known_[keyOf(identity, resolved)] = instance;
    for (size_t i = 0; i < baseCount; ++i) bases[i] = ofNamedClass(*instance, fragment.bases[i], *resolved.bases[i]);
    for (const Diagnostic& warning : fragment.warnings) report(link_, warning);
    return instance;
}

}  // namespace spvmix::mixer
