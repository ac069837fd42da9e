// What one descriptor set should hold, and the Vulkan sets that do.
//
// A small set is never rewritten: new content takes another set, and content that comes back finds its old one. A large
// one, such as a table of textures, has a few copies, and only what changed is written to one that no frame uses.
#pragma once

#include <unordered_map>

#include "runtime/program/layout.h"

namespace spvmix::runtime {

class SetContent {
public:
    /// Starts with the part's defaults. `part` must outlive this.
    explicit SetContent(const LayoutPart& part) : part_(&part) {}

    const Descriptor& initial(uint32_t index) const { return part_->defaults[part_->layout->bindingOf(index)]; }
    const Descriptor& operator[](uint32_t index) const { return content_.empty() ? initial(index) : content_[index]; }

    /// Returns whether that changed anything. The halves of a combined image sampler can be put one at a time.
    bool put(uint32_t index, Descriptor descriptor);
    /// Takes the Vulkan sets of the content that this replaces, if they have the same layout.
    void takeOver(SetContent& old);

    /// A set that holds the content.
    const std::shared_ptr<DescriptorSet>& written();

private:
    bool isTable() const;
    void fillWithDefaults();
    void markStale(uint32_t index);
    std::shared_ptr<DescriptorSet> writeNewSet() const;
    std::shared_ptr<DescriptorSet> updateCopy();
    std::shared_ptr<DescriptorSet> findOrWrite();

    const LayoutPart* part_;
    std::vector<Descriptor> content_;  ///< Empty until it is needed: a scope may stand in for a table of any size.
    std::shared_ptr<DescriptorSet> current_;
    bool hasChanged_ = true;

    std::vector<std::shared_ptr<DescriptorSet>> copies_;  ///< Of a table, with the last used at the front.
    std::unordered_map<uint64_t, std::weak_ptr<DescriptorSet>> byContent_;
    size_t sweepAt_ = 0;
};

}  // namespace spvmix::runtime
