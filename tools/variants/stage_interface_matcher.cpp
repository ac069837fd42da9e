#include "tools/variants/stage_interface_matcher.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "support/diagnostics.h"
#include "tools/codes.h"

namespace spvmix::tools {
namespace {

using Use = SharedInterface::Use;

template <class Map, class Key>
void noteFirst(Map& map, const Key& key, uint32_t variant) {
    uint32_t& first = map.try_emplace(key, variant).first->second;
    first = std::min(first, variant);
}

ir::Hash codeOf(Side side, const Reflection& reflection) {
    ir::Hash hash = 0;
    for (const EntryPoint& entry : reflection.entryPoints)
        if (maskOf(entry.stage) & stagesOf(side)) hash = ir::combine(hash, maskOf(entry.stage), entry.hash);
    return hash;
}

/// Blames an axis of one side on which one of the variants has left the first value.
Diagnostic misfit(const BuildTarget& subject, uint32_t first, uint32_t second, const std::string& message) {
    for (const uint32_t number : {first, second}) {
        const Variant variant(subject, number);
        for (size_t i = 0; i < subject.axes.size(); ++i) {
            const Axis& axis = subject.axes[i];
            if (axis.side == Side::Both || variant.choices()[i] == 0) continue;
            return makeError(
                codes::kStagesDoNotFit, message, axis.place,
                {{fmt::format("list '{}' under '$variants' to build both stages for each of its values", axis.name),
                  {}}});
        }
    }
    return makeError(codes::kStagesDoNotFit, message, subject.place);
}

std::string describe(const BuildTarget& subject, uint32_t variant, Stage stage) {
    const std::string key = Variant(subject, variant).keyFor(stage);
    return key.empty() ? fmt::format("the {} stage", nameOf(stage))
                       : fmt::format("{} variant '{}'", nameOf(stage), key);
}

std::string describe(const Use& use) {
    const std::string binding =
        use.set == UINT32_MAX ? "the push constants" : fmt::format("binding {} of set {}", use.binding, use.set);
    if (use.buffer.empty()) return fmt::format("'{} {}' at {}", use.type, use.key, binding);
    return fmt::format("'{} {}' at offset {} of '{}' in {}", use.type, use.key, use.offset, use.buffer, binding);
}

bool clash(const Use& a, const Use& b) {
    const bool shareBinding = a.set == b.set && a.binding == b.binding;
    if (shareBinding && a.buffer == b.buffer && a.offset == b.offset && a.key == b.key && a.type == b.type)
        return false;
    if (a.identity == b.identity) return true;
    if (!shareBinding) return false;
    return a.buffer.empty() || a.buffer != b.buffer || (a.offset < b.offset + b.size && b.offset < a.offset + a.size);
}

}  // namespace

bool StageInterfaceMatcher::ByContent::operator()(const Use& a, const Use& b) const {
    return std::tie(a.set, a.binding, a.offset, a.size, a.identity, a.key, a.type, a.buffer) <
           std::tie(b.set, b.binding, b.offset, b.size, b.identity, b.key, b.type, b.buffer);
}

void StageInterfaceMatcher::survey(uint32_t variant, const SharedInterface& shared, const Reflection& reflection) {
    members_.insert(shared.members.begin(), shared.members.end());
    size_t place = 0;
    const auto add = [&](bool isBuffer, std::string_view name, std::string_view group, uint32_t set, uint32_t binding) {
        const Descriptor seen{{variant, place++}, std::string(group), set, binding};
        Descriptor& held = descriptors_.try_emplace({isBuffer, std::string(name)}, seen).first->second;
        if (seen.firstSeen < held.firstSeen) held = seen;
    };
    for (const ConstantBuffer& buffer : reflection.constantBuffers)
        add(true, buffer.name, buffer.name, buffer.set, buffer.binding);
    for (const Resource& resource : reflection.resources)
        add(false, resource.key, resource.group, resource.set, resource.binding);
}

void StageInterfaceMatcher::settle(bool setPerGroup, const HostLayout* host) {
    keep_.assign(members_.begin(), members_.end());
    std::vector<decltype(descriptors_)::value_type*> inOrder;
    inOrder.reserve(descriptors_.size());
    for (auto& descriptor : descriptors_) inOrder.push_back(&descriptor);
    std::sort(inOrder.begin(), inOrder.end(),
              [](const auto* a, const auto* b) { return a->second.firstSeen < b->second.firstSeen; });

    // Each keeps the numbers that it first had, unless they are taken.
    std::map<std::string_view, uint32_t> setOfGroup;
    std::set<uint32_t> takenSets;
    std::set<std::pair<uint32_t, uint32_t>> takenBindings;
    // What the host lists is bumped here, but the link gives it the host's number all the same.
    for (const HostLayout::Group& group : host ? std::span(host->groups) : std::span<const HostLayout::Group>()) {
        if (!group.set) continue;
        setOfGroup[group.name] = *group.set;
        takenSets.insert(*group.set);
        if (const std::optional<uint32_t> binding = group.bufferBinding()) takenBindings.emplace(*group.set, *binding);
        for (const HostLayout::Resource& resource : group.resources)
            takenBindings.emplace(*group.set, resource.binding);
    }
    for (const auto* each : inOrder) {
        const auto& [isBuffer, name] = each->first;
        uint32_t set = each->second.set;
        uint32_t binding = each->second.binding;
        if (setPerGroup) {
            const auto [group, isNew] = setOfGroup.try_emplace(each->second.group, set);
            while (isNew && !takenSets.insert(group->second).second) ++group->second;
            set = group->second;
        }
        while (!takenBindings.emplace(set, binding).second) ++binding;
        if (isBuffer) {
            buffers_.push_back({.name = name, .set = set, .binding = binding});
        } else {
            resources_.push_back({.key = name, .group = each->second.group, .set = set, .binding = binding});
        }
    }
    numbering_.constantBuffers = buffers_;
    numbering_.resources = resources_;
}

void StageInterfaceMatcher::constrain(LinkOptions& options, mixer::StagePairing& pairing) const {
    pairing.keep = keep_;
    options.previous = &numbering_;
}

void StageInterfaceMatcher::note(uint32_t variant, Side side, const SharedInterface& shared,
                                 const Reflection& reflection) {
    StageMask linked = 0;
    for (const EntryPoint& entry : reflection.entryPoints) linked |= maskOf(entry.stage);
    const StageMask stored = linked & stagesOf(side);
    if (side != Side::Vertex) noteFirst(vertexCode_, codeOf(Side::Vertex, reflection), variant);
    if (side != Side::Fragment) noteFirst(fragmentCode_, codeOf(Side::Fragment, reflection), variant);
    if (stored & maskOf(Stage::Vertex)) noteFirst(vertexOutputs_, shared.vertexOutputs, variant);
    if (stored & maskOf(Stage::Fragment))
        for (const std::string& input : shared.pixelInputs) noteFirst(pixelInputs_, input, variant);
    for (const Use& use : shared.uses) {
        if (use.stages & stored & stagesOf(Side::Vertex)) noteFirst(vertexUses_, use, variant);
        if (use.stages & stored & stagesOf(Side::Fragment)) noteFirst(fragmentUses_, use, variant);
    }
}

std::optional<Diagnostic> StageInterfaceMatcher::findMisfit(const BuildTarget& subject) const {
    if (std::optional<Diagnostic> error = findClash(subject)) return error;
    return subject.isHlsl() ? findMissingVarying(subject) : findChangedStage(subject);
}

std::optional<Diagnostic> StageInterfaceMatcher::findChangedStage(const BuildTarget& subject) const {
    for (const auto* versions : {&vertexCode_, &fragmentCode_}) {
        if (versions->size() < 2) continue;
        std::set<uint32_t> variants;
        for (const auto& version : *versions) variants.insert(version.second);
        const uint32_t culprit = *std::next(variants.begin());
        return misfit(
            subject, culprit, culprit,
            fmt::format("{} changes the code or the interface of the {} stage too",
                        Variant(subject, culprit).describe(), versions == &vertexCode_ ? "vertex" : "fragment"));
    }
    return std::nullopt;
}

std::optional<Diagnostic> StageInterfaceMatcher::findMissingVarying(const BuildTarget& subject) const {
    for (const auto& [outputs, vertex] : vertexOutputs_) {
        for (const auto& [input, fragment] : pixelInputs_) {
            if (std::find(outputs.begin(), outputs.end(), input) != outputs.end()) continue;
            return misfit(subject, vertex, fragment,
                          fmt::format("in '{}', {} takes {}, which {} does not give", subject.name,
                                      describe(subject, fragment, Stage::Fragment), input,
                                      describe(subject, vertex, Stage::Vertex)));
        }
    }
    return std::nullopt;
}

std::optional<Diagnostic> StageInterfaceMatcher::findClash(const BuildTarget& subject) const {
    for (const auto& [vertexUse, vertex] : vertexUses_) {
        for (const auto& [fragmentUse, fragment] : fragmentUses_) {
            if (!clash(vertexUse, fragmentUse)) continue;
            return misfit(
                subject, vertex, fragment,
                fmt::format("in '{}', {} has {}, but {} has {}", subject.name, describe(subject, vertex, Stage::Vertex),
                            describe(vertexUse), describe(subject, fragment, Stage::Fragment), describe(fragmentUse)));
        }
    }
    return std::nullopt;
}

std::string encodeStageReflection(const Reflection& reflection, const SharedInterface& shared, Stage stage) {
    const StageMask mask = maskOf(stage);
    std::deque<std::vector<BufferMember>> memberLists;
    const auto narrowed = [&](ConstantBuffer buffer) {
        std::vector<BufferMember>& members = memberLists.emplace_back();
        std::copy_if(buffer.members.begin(), buffer.members.end(), std::back_inserter(members),
                     [&](const BufferMember& member) {
                         return std::any_of(shared.uses.begin(), shared.uses.end(), [&](const Use& use) {
                             return use.stages & mask && use.offset == member.offset && use.buffer == buffer.name &&
                                    use.key == member.key;
                         });
                     });
        buffer.members = members;
        buffer.stages = mask;
        return buffer;
    };

    Reflection own = reflection;
    std::vector<ConstantBuffer> buffers;
    for (const ConstantBuffer& buffer : reflection.constantBuffers)
        if (buffer.stages & mask) buffers.push_back(narrowed(buffer));
    own.constantBuffers = buffers;
    std::vector<Resource> resources;
    for (const Resource& resource : reflection.resources)
        if (resource.stages & mask) resources.emplace_back(resource).stages = mask;
    own.resources = resources;
    const bool pushes = reflection.pushConstants && reflection.pushConstants->stages & mask;
    const ConstantBuffer pushConstants = pushes ? narrowed(*reflection.pushConstants) : ConstantBuffer();
    own.pushConstants = pushes ? &pushConstants : nullptr;
    for (const EntryPoint& entry : reflection.entryPoints)
        if (entry.stage == stage) own.entryPoints = {&entry, 1};
    if (stage != Stage::Vertex) own.vertexInputs = {};
    if (stage != Stage::Fragment) own.colourTargets = {};
    return encodeReflection(own);
}

}  // namespace spvmix::tools
