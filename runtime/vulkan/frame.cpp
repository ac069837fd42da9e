// Frames.
#include <algorithm>

#include "runtime/vulkan/device_state.h"

namespace spvmix::runtime {

FrameState::FrameState(std::shared_ptr<DeviceState> owner)
    : device(std::move(owner)), gpu(*device->gpu), uniforms(device->ring, gpu) {}

FrameState::~FrameState() {
    for (const auto& set : heldSets) set->unpin();
}

void FrameState::restart(VkCommandBuffer next) {
    commands = next;
    recording = device->newIdentity();
    kept.clear();
    uploads.clear();
    uniforms.reset();
    for (const auto& set : heldSets) set->unpin();
    recentSets.swap(heldSets);
    heldSets.clear();
    heldSets.reserve(recentSets.capacity());
    scopes.clear();
    for (UsedHostSet& each : hostSets) each.set = VK_NULL_HANDLE;
    pipeline = nullptr;
    forgetSources();
    forgetBinds();
}

void FrameState::hold(const std::shared_ptr<DescriptorSet>& set) {
    if (set->pin(recording)) heldSets.push_back(set);
}

void FrameState::takeUniformChunk() {
    if (!uniforms.advance()) return;
    recording = device->newIdentity();
    for (BoundPart& set : sets) set.watch.seen = Watch::kNeverSeen;
}

}  // namespace spvmix::runtime

namespace spvmix {

using namespace runtime;

Frame::Frame(const Device& device) : state_(std::make_unique<FrameState>(device.state())) {}
Frame::~Frame() = default;
Frame::Frame(Frame&&) noexcept = default;
Frame& Frame::operator=(Frame&&) noexcept = default;

void Frame::begin(VkCommandBuffer commands) {
    state_->restart(commands);
    recordUploads(*state_);
}

void Frame::beginSecondary(VkCommandBuffer commands) {
    state_->restart(commands);
}

VkCommandBuffer Frame::commands() const {
    return state_->commands;
}

void Frame::use(uint32_t number, VkDescriptorSet set, std::span<const uint32_t> dynamicOffsets) {
    std::vector<UsedHostSet>& all = state_->hostSets;
    const auto found = std::ranges::find(all, number, &UsedHostSet::number);
    UsedHostSet& used = found != all.end() ? *found : all.emplace_back(UsedHostSet{number});
    used.set = set;
    used.offsets.assign(dynamicOffsets.begin(), dynamicOffsets.end());
    state_->forgetSources();
}

void Frame::skipRepeatedBinds(bool skips) {
    // The host may have bound things of its own, as it has been free to.
    if (!std::exchange(state_->skipsRepeatedBinds, skips)) state_->forgetBinds();
}

void Frame::forgetBinds() {
    state_->forgetBinds();
}

}  // namespace spvmix
