#include "runtime/parameters/set_content.h"

#include <algorithm>

#include "support/hash.h"

namespace spvmix::runtime {

bool SetContent::isTable() const {
    constexpr uint32_t kLargestSmallSet = 48;
    return part_->layout->descriptorCount() > kLargestSmallSet;
}

void SetContent::fillWithDefaults() {
    if (!content_.empty()) return;
    content_.reserve(part_->layout->descriptorCount());
    for (uint32_t i = 0; i < part_->layout->descriptorCount(); ++i) content_.push_back(initial(i));
}

void SetContent::markStale(uint32_t index) {
    std::erase_if(copies_, [&](const auto& copy) { return !copy->markStale(index); });
}

bool SetContent::put(uint32_t index, Descriptor descriptor) {
    fillWithDefaults();
    Descriptor& old = content_[index];
    if (!descriptor.texture) descriptor.texture = old.texture;
    if (!descriptor.sampler) descriptor.sampler = old.sampler;
    if (descriptor == old) return false;
    old = std::move(descriptor);
    markStale(index);
    return hasChanged_ = true;
}

void SetContent::takeOver(SetContent& old) {
    if (!old.current_ || old.part_->layout != part_->layout) return;
    current_ = std::move(old.current_);
    copies_ = std::move(old.copies_);
    byContent_ = std::move(old.byContent_);
    fillWithDefaults();
    for (uint32_t i = 0; i < content_.size(); ++i) {
        if (content_[i] != old.content_[i]) markStale(i);
    }
}

const std::shared_ptr<DescriptorSet>& SetContent::written() {
    if (!hasChanged_) return current_;
    fillWithDefaults();
    current_ = isTable() ? updateCopy() : findOrWrite();
    hasChanged_ = false;
    return current_;
}

std::shared_ptr<DescriptorSet> SetContent::writeNewSet() const {
    auto set = std::make_shared<DescriptorSet>(part_->layout);
    set->update(content_);
    return set;
}

std::shared_ptr<DescriptorSet> SetContent::updateCopy() {
    constexpr size_t kMostCopies = 8;
    const auto idle = std::ranges::find_if(copies_, [&](const auto& copy) { return copy->update(content_); });
    if (idle != copies_.end()) {
        std::rotate(copies_.begin(), idle, idle + 1);
    } else {
        copies_.insert(copies_.begin(), writeNewSet());
        if (copies_.size() > kMostCopies) copies_.pop_back();
    }
    return copies_.front();
}

std::shared_ptr<DescriptorSet> SetContent::findOrWrite() {
    uint64_t hash = 0;
    for (const Descriptor& each : content_) {
        hash = ir::combine(hash, reinterpret_cast<uintptr_t>(each.buffer.get()) +
                                     reinterpret_cast<uintptr_t>(each.texture.get()) * 3 +
                                     reinterpret_cast<uintptr_t>(each.sampler.get()) * 5);
    }
    if (const auto found = byContent_.find(hash); found != byContent_.end()) {
        std::shared_ptr<DescriptorSet> set = found->second.lock();
        if (set && set->content() == content_) return set;
    }
    if (byContent_.size() >= sweepAt_) {
        std::erase_if(byContent_, [](const auto& entry) { return entry.second.expired(); });
        sweepAt_ = 2 * byContent_.size() + 8;
    }
    std::shared_ptr<DescriptorSet> set = writeNewSet();
    byContent_[hash] = set;
    return set;
}

}  // namespace spvmix::runtime
