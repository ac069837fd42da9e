// Applies all that the host has set to a new layout: after a swap, or when a scope meets a program unlike the others.
#include <spvmix/transition.h>

#include <algorithm>

#include "runtime/parameters/store.h"
#include "support/diagnostics.h"

namespace spvmix::runtime {
namespace {

Renames renamesBetween(const PipelineObject& before, const PipelineObject& after) {
    Renames renames;
    for (const BindingChange& binding : compare(before.program.reflection(), after.program.reflection()).bindings) {
        // The name of a block is no key: its members have their own.
        if (binding.change != Change::Renamed || binding.kind == BindingKind::UniformBlock) continue;
        renames.emplace(binding.name, binding.oldName);
    }
    return renames;
}

}  // namespace

// What the host has set for the new key itself comes first: switching from one material's map to another's looks
// like a rename too.
void ParameterStore::inherit(const Renames& renames) {
    std::vector<std::pair<std::string, Given>> heirs;
    for (const auto& [newKey, oldKey] : renames) {
        for (const Slot& slot : slots_) {
            if (slot.given.order == 0 || !isWithin(slot.key, oldKey)) continue;
            heirs.emplace_back(newKey + slot.key.substr(oldKey.size()), slot.given);
        }
    }
    for (auto& [key, inherited] : heirs) {
        Given& given = slotOf(handle(key)).given;
        if (given.order != 0 && !given.isInherited) continue;
        given = std::move(inherited);
        given.isInherited = true;
    }
}

Diagnostic ParameterStore::setAside(const Target& target, const Slot& slot, std::string_view given) {
    return makeWarning(codes::kParameterType, fmt::format("'{}' is now a '{}', so its '{}' is set aside", slot.key,
                                                          typeOf(target, slot), given));
}

void ParameterStore::applyNumbersAgain(Target& target, const Slot& slot, const Write& write, Diagnostics& warnings) {
    for (const Place& place : target.matches[slot.index()].places) {
        if (fits(slot.given.shape, place.type)) {
            target.bound.write(place, std::span(slot.given.numbers).first(write.size));
        } else if (write.size == slot.given.numbers.size()) {
            warnings.push_back(setAside(target, slot, describe(slot.given.shape)));
        }
    }
}

void ParameterStore::applyResourcesAgain(Target& target, Slot& slot, Diagnostics& warnings) {
    BoundValues& bound = target.bound;
    const Match& match = target.matches[slot.index()];
    for (const uint32_t index : match.resources) {
        const uint32_t count = std::min(bound.elementCountOf(index), countOf(slot.given.resources));
        for (uint32_t element = 0; element < count; ++element) {
            GivenResource& given = slot.given.resources[element];
            if (std::holds_alternative<std::monostate>(given.object)) continue;
            if (fits(given, bound.resource(index))) {
                apply(bound, index, element, given);
            } else {
                warnings.push_back(setAside(target, slot, describe(given)));
            }
        }
    }
    const auto* buffer = std::get_if<BufferRef>(&slot.given.resources[0].object);
    if (!buffer || !match.constantBuffer) return;
    slot.given.members.add(bound.constantBuffer(*match.constantBuffer), **buffer, *bound.pipeline().device->gpu);
    bound.replace(*match.constantBuffer, *buffer);
}

void ParameterStore::readWaitingText(Diagnostics& warnings) {
    // By index, and with copies, because reading a struct adds slots.
    for (size_t i = 0, count = slots_.size(); i < count; ++i) {
        if (targets_.front().matches[i].places.empty()) continue;
        const std::optional<Literal> text = std::exchange(slots_[i].given.text, std::nullopt);
        if (text) warnOf(attempt([&] { set(std::string(slots_[i].key), *text); }), warnings);
    }
}

// Fills the newest target. The swap itself has happened, so nothing that goes wrong with one value is an error.
void ParameterStore::replay(const Renames& renames, Diagnostics& warnings) {
    Target& target = targets_.front();
    for (Slot& slot : slots_) {
        endDirect(slot);
        slot.wasRefused = false;
        target.matches.push_back(resolve(target, slot));
    }
    inherit(renames);
    struct Step {
        uint64_t order;
        Slot* slot;
        const Write* write;  // Null for the slot's resources.
    };
    std::vector<Step> steps;
    for (Slot& slot : slots_) {
        for (const Write& write : slot.given.writes) steps.push_back({write.order, &slot, &write});
        if (slot.given.resourceOrder != 0) steps.push_back({slot.given.resourceOrder, &slot, nullptr});
    }
    std::stable_sort(steps.begin(), steps.end(), [](const Step& a, const Step& b) { return a.order < b.order; });
    for (const Step& step : steps) {
        const auto applyAgain = [&] {
            step.write ? applyNumbersAgain(target, *step.slot, *step.write, warnings)
                       : applyResourcesAgain(target, *step.slot, warnings);
        };
        warnOf(attempt(applyAgain), warnings);
    }
    readWaitingText(warnings);
}

Diagnostics ParameterStore::switchTo(std::shared_ptr<const PipelineObject> pipeline) {
    Renames renames = renamesBetween(bound().pipeline(), *pipeline);
    BoundValues old = std::exchange(bound(), BoundValues(std::move(pipeline)));
    targets_.front().matches.clear();
    Diagnostics warnings;
    replay(renames, warnings);
    bound().reuse(old, std::move(renames));
    return warnings;
}

BoundValues* ParameterStore::findLayout(const std::shared_ptr<const uint64_t>& signature) {
    for (Target& target : targets_) {
        if (!target.signature.owner_before(signature) && !signature.owner_before(target.signature))
            return &target.bound;
    }
    return nullptr;
}

BoundValues& ParameterStore::addLayout(BoundValues values, const std::shared_ptr<const uint64_t>& signature,
                                       const Renames& renames, Diagnostics& warnings) {
    targets_.remove_if([](const Target& target) { return target.signature.expired(); });
    targets_.push_front({std::move(values), signature});
    replay(renames, warnings);
    return bound();
}

void ParameterStore::addFollower(const std::shared_ptr<const Follower>& follower) {
    std::erase_if(followers_, [](const auto& each) { return each.expired(); });
    followers_.push_back(follower);
}

std::vector<BoundValues> ParameterStore::foresee(const Pipeline& pipeline) const {
    std::vector<BoundValues> foreseen;
    for (const auto& each : followers_) {
        if (const std::shared_ptr<const Follower> follower = each.lock()) foreseen.push_back((*follower)(pipeline));
    }
    if (!foreseen.empty()) return foreseen;
    ParameterStore trial(pipeline.state());
    trial.slots_ = slots_;
    trial.handles_ = handles_;
    trial.nextOrder_ = nextOrder_;
    Diagnostics ignored;
    trial.replay(renamesBetween(targets_.front().bound.pipeline(), *pipeline.state()), ignored);
    if (suggester_) suggester_(trial);
    foreseen.push_back(std::move(trial.bound()));
    return foreseen;
}

}  // namespace spvmix::runtime
