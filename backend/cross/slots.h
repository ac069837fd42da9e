// The numbers that a text target gives a program's buffers and resources.
#pragma once

#include <spvmix/internal/translate_apart.h>
#include <spvmix/target.h>

namespace spvmix::backend {

/// A constant buffer or resource of the program.
struct Descriptor {
    std::string_view key;
    const Resource* resource = nullptr;  // Null for a constant buffer.
    StageMask stages = 0;
    bool isPushConstant = false;
    uint32_t set = 0;
    uint32_t binding = 0;

    uint32_t count() const { return resource ? resource->count : 1; }
};

/// Lists the descriptors that some stage uses, by set and binding, and then the push constants.
std::vector<Descriptor> descriptorsOf(const Reflection& reflection);

/// Numbers each class of slots densely, in the order of asking.
class Slots {
public:
    Slots(Target target, const SlotCounts& reserved) : target_(target), used_(reserved) {}

    /// In GLSL, textures and samplers have slots only in pairs.
    bool isCombined(const Descriptor& descriptor) const;
    /// The binding of `descriptor`, which gets its slot if it has none yet.
    TargetBinding take(const Descriptor& descriptor, std::string_view samplerKey = {});
    uint32_t used(SlotClass slotClass) const { return used_[static_cast<size_t>(slotClass)]; }

private:
    SlotClass classOf(const Descriptor& descriptor) const;

    struct Taken {
        const Descriptor* descriptor;
        TargetBinding binding;
    };

    Target target_;
    std::vector<Taken> taken_;
    SlotCounts used_;
};

}  // namespace spvmix::backend
