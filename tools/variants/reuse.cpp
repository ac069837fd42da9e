#include "tools/variants/reuse.h"

#include <algorithm>
#include <bit>

namespace spvmix::tools {
namespace {

/// Visits each of a variant's stages in the pack. Returns false if the pack lacks one.
template <class Visit>
bool forEachStage(const Pack& pack, const Variant& variant, StageMask stages, const Visit& visit) {
    for (stages &= stagesOf(Side::Both); stages != 0; stages &= stages - 1) {
        const auto stage = static_cast<Stage>(std::countr_zero(stages));
        const std::optional<PackVariant> found = pack.findByKey(variant.subject().name, stage, variant.keyFor(stage));
        if (!found) return false;
        visit(*found);
    }
    return true;
}

}  // namespace

Reuse::Reuse(const Pack* previous) : previous_(previous) {
    if (!previous) return;
    records_ = previous->records();
    for (const PackItem& fragment : previous->fragments()) fragments_.emplace(fragment.name, fragment.bytes);
}

const Reuse::Checked* Reuse::check(std::string_view text, ir::Hash settings, const Task& task,
                                   const frontend::InputSources& sources) {
    // A pack stores equal bytes once, so the variants that share a build record share its address.
    const auto [place, isNew] = checked_.try_emplace({task.subject, text.data()});
    if (std::optional<BuildRecord> buildRecord = isNew ? BuildRecord::parse(text) : std::nullopt) {
        const auto isStored = [&](std::string_view name) { return fragments_.contains(name); };
        if (buildRecord->settings == settings &&
            std::all_of(buildRecord->fragments.begin(), buildRecord->fragments.end(), isStored) &&
            sources.findsTheSame(buildRecord->searches))
            place->second = Checked{text, std::move(*buildRecord)};
    }
    return place->second && place->second->buildRecord.settings == settings ? &*place->second : nullptr;
}

bool Reuse::adopt(const Variant& variant, Task task, ir::Hash settings, const frontend::InputSources& sources) {
    if (records_.empty()) return false;
    const auto byName = [](const PackItem& a, const PackItem& b) { return a.name < b.name; };
    const std::string name = recordNameOf(variant);
    const auto [first, end] = std::equal_range(records_.begin(), records_.end(), PackItem{name, {}}, byName);
    if (end - first != 1) return false;
    const Checked* checked = check(first->bytes, hashSettings(settings, variant), task, sources);
    if (!checked || !forEachStage(*previous_, variant, checked->buildRecord.stages, [](const PackVariant&) {}))
        return false;

    adopted_.emplace_back(task, checked);
    adoptedStages_ += std::popcount(checked->buildRecord.stages);
    adoptedFragments_.insert(checked->buildRecord.fragments.begin(), checked->buildRecord.fragments.end());
    return true;
}

bool Reuse::adoptedAll(const Plan& plan) const {
    const auto isStored = [&](const NamedText& it) { return previous_->description(it.name) == it.value; };
    return previous_ && std::all_of(plan.descriptions.begin(), plan.descriptions.end(), isStored) &&
           adopted_.size() + plan.descriptions.size() == records_.size() &&
           adoptedStages_ == previous_->variantCount() && adoptedFragments_.size() == fragments_.size();
}

void Reuse::copyAdopted(const Plan& plan, PackWriter& writer) const {
    for (const auto& [task, checked] : adopted_) {
        const Variant variant(plan.subjects[task.subject], task.variant);
        forEachStage(*previous_, variant, checked->buildRecord.stages,
                     [&](const PackVariant& each) { writer.add(each); });
        writer.addRecord({recordNameOf(variant), checked->text});
    }
    for (const std::string_view name : adoptedFragments_) writer.addFragment({name, fragments_.at(name)});
}

std::vector<VariantChange> comparePacks(const Pack* previous, const Pack& next) {
    std::vector<VariantChange> changes;
    const auto add = [&](VariantChange::Kind kind, const PackVariant& variant) {
        changes.push_back({kind, std::string(variant.shader), std::string(variant.key), variant.stage});
    };
    for (size_t i = 0; i < next.variantCount(); ++i) {
        const PackVariant now = next.variant(i);
        const auto before = previous ? previous->findByKey(now.shader, now.stage, now.key) : std::nullopt;
        if (!before) {
            add(VariantChange::Kind::Added, now);
        } else if (before->code != now.code || before->reflection != now.reflection) {
            add(VariantChange::Kind::Changed, now);
        }
    }
    const auto kept = static_cast<ptrdiff_t>(changes.size());
    for (size_t i = 0; previous && i < previous->variantCount(); ++i) {
        const PackVariant before = previous->variant(i);
        if (!next.findByKey(before.shader, before.stage, before.key)) add(VariantChange::Kind::Removed, before);
    }
    std::inplace_merge(changes.begin(), changes.begin() + kept, changes.end(), [](const auto& a, const auto& b) {
        return std::tie(a.shader, a.stage, a.key) < std::tie(b.shader, b.stage, b.key);
    });
    return changes;
}

}  // namespace spvmix::tools
