// Derives a variant's macros, parameters and keys from its number.
#include <fmt/core.h>
#include <spvmix/source_paths.h>

#include "ir/types/stage_traits.h"
#include "tools/variants/plan.h"

namespace spvmix::tools {

StageMask stagesOf(Side side) {
    constexpr StageMask kBeforeRasteriser = ir::stagesWith(&ir::StageTraits::isBeforeRasteriser);
    if (side == Side::Both) return ir::kAllStages;
    return side == Side::Vertex ? kBeforeRasteriser | maskOf(Stage::Task) : maskOf(Stage::Fragment);
}

std::string Axis::label(uint64_t index) const {
    if (kind == Kind::Switch) return index == 0 ? "0" : "1";
    return kind == Kind::Range ? std::to_string(first + static_cast<int64_t>(index) * step) : labels[index];
}

EffectValue Axis::parameter(uint64_t index) const {
    return kind == Kind::Range ? EffectValue(first + static_cast<int64_t>(index) * step) : values[index];
}

bool BuildTarget::isHlsl() const {
    return isHlslPath(file);
}

Variant::Variant(const BuildTarget& subject, uint32_t number) : subject_(&subject), choices_(subject.axes.size()) {
    const uint32_t inGroup = number % subject.groupSize();
    std::array<uint32_t, 3> rest{number / subject.groupSize()};  // By side.
    if (inGroup > 0) {
        side_ = inGroup < subject.vertexCount ? Side::Vertex : Side::Fragment;
        rest[static_cast<size_t>(side_)] = side_ == Side::Vertex ? inGroup : inGroup - subject.vertexCount + 1;
    }
    for (size_t i = choices_.size(); i-- > 0;) {
        const Axis& axis = subject.axes[i];
        uint32_t& digits = rest[static_cast<size_t>(axis.side)];
        choices_[i] = digits % axis.count;
        digits /= axis.count;
    }
}

std::string Variant::keyOf(StageMask stages) const {
    std::vector<Composition::Macro> defines;
    defines.reserve(choices_.size());
    for (size_t i = 0; i < choices_.size(); ++i) {
        const Axis& axis = subject_->axes[i];
        if (stagesOf(axis.side) & stages) defines.push_back({axis.name, axis.label(choices_[i])});
    }
    return variantKey(defines);
}

std::string Variant::describe() const {
    const std::string key = keyOf(stagesOf(side_));
    if (key.empty()) return fmt::format("'{}'", subject_->name);
    const char* side = side_ == Side::Both ? "" : side_ == Side::Vertex ? "vertex " : "fragment ";
    return fmt::format("{}variant '{}' of '{}'", side, key, subject_->name);
}

bool Variant::switchesOff(std::string_view macro) const {
    for (size_t i = 0; i < choices_.size(); ++i) {
        const Axis& axis = subject_->axes[i];
        if (axis.kind == Axis::Kind::Switch && axis.name == macro) return choices_[i] == 0;
    }
    return false;
}

LoadOptions Variant::loadOptions() const {
    LoadOptions options = subject_->load;
    std::erase_if(options.macros, [&](const Composition::Macro& macro) { return switchesOff(macro.name); });
    for (size_t i = 0; i < choices_.size(); ++i) {
        const Axis& axis = subject_->axes[i];
        if (axis.kind == Axis::Kind::Parameter || axis.kind == Axis::Kind::Range) {
            options.parameters.set(axis.name, axis.parameter(choices_[i]));
        } else if (axis.kind == Axis::Kind::Macro || choices_[i] != 0) {
            options.macros.push_back({axis.name, axis.label(choices_[i])});
        }
    }
    return options;
}

}  // namespace spvmix::tools
