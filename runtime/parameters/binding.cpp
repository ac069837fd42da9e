// Records the binding of a pipeline and its values. This runs for every draw, so the usual case takes no lock,
// allocates nothing, and copies only the constant buffers that have changed.
#include <algorithm>

#include "runtime/parameters/scope.h"
#include "runtime/program/compilation.h"
#include "support/hash.h"

namespace spvmix::runtime {
namespace {

/// Forgets what a pipeline of another layout leaves unusable, by Vulkan's rules of compatibility.
void changeLayoutOfFrame(FrameState& frame, const PipelineLayout& next) {
    size_t kept = 0;
    if (frame.pipeline) {
        const PipelineLayout& last = frame.pipeline->layout;
        if (last.handle == next.handle) return;
        const bool pushesAlike = last.stages == next.stages && last.pushSize == next.pushSize;
        const size_t common = pushesAlike ? std::min(last.sets.size(), next.sets.size()) : 0;
        while (kept < common && last.sets[kept].handle == next.sets[kept].handle) ++kept;
    }
    frame.sets.resize(next.sets.size());
    for (BoundPart& set : std::span(frame.sets).subspan(kept)) set.isRecorded = false;
    frame.pushConstants.isRecorded = false;
}

void showSet(BoundPart& bound, VkDescriptorSet set, const DynamicOffsets& offsets) {
    if (bound.set == set && bound.offsets == offsets) return;
    bound.set = set;
    bound.offsets = offsets;
    bound.isRecorded = false;
}

void showHostSet(const FrameState& frame, uint32_t number, const LayoutPart& part, BoundPart& bound) {
    const auto used = std::ranges::find(frame.hostSets, number, &UsedHostSet::number);
    if (used == frame.hostSets.end() || !used->set)
        fail(codes::kSetMismatch, "set {} is the host's, but none was given to 'Frame::use'", number);
    if (used->offsets.size() != part.hostOffsetCount) {
        fail(codes::kSetMismatch, "the host's set {} has {} dynamic buffers, but was given {} offsets", number,
             part.hostOffsetCount, used->offsets.size());
    }
    DynamicOffsets offsets{part.hostOffsetCount};
    std::ranges::copy(used->offsets, offsets.values.begin());
    bound.owner = 0;
    showSet(bound, used->set, offsets);
}

/// Binds each run of neighbouring sets with one call.
void recordSets(FrameState& frame, const Gpu& gpu, const PipelineLayout& layout, VkPipelineBindPoint point) {
    constexpr uint32_t kLongestRun = 8;
    std::array<VkDescriptorSet, kLongestRun> sets;
    std::array<uint32_t, kLongestRun * DynamicOffsets::kMost> offsets;
    const uint32_t end = countOf(layout.sets);
    for (uint32_t first = 0; first < end;) {
        uint32_t count = 0, offsetCount = 0;
        for (; first + count < end && count < kLongestRun; ++count) {
            BoundPart& bound = frame.sets[first + count];
            if (!bound.set || bound.isRecorded) break;
            bound.isRecorded = true;
            sets[count] = bound.set;
            std::memcpy(&offsets[offsetCount], bound.offsets.values.data(), sizeof bound.offsets.values);
            offsetCount += bound.offsets.count;
        }
        if (count != 0)
            gpu.vkCmdBindDescriptorSets(frame.commands, point, layout.handle, first, count, sets.data(), offsetCount,
                                        offsets.data());
        first += std::max(count, 1U);
    }
}

}  // namespace

void BoundValues::findSources(FrameState& frame, Diagnostics* scopeWarnings) const {
    const PipelineLayout& layout = pipeline_->layout;
    frame.knowsSources = false;
    if (frame.pipeline != pipeline_.get()) {
        changeLayoutOfFrame(frame, layout);
        frame.kept.push_back(pipeline_);
        frame.pipeline = pipeline_.get();
    }
    const auto findScope = [&](uint32_t number, const LayoutPart& part, BoundPart& bound) {
        for (size_t i = scopeWarnings ? frame.scopes.size() : 0; i-- > 0;) {
            UsedScope& used = frame.scopes[i];
            if (!used.scope->serves(number, part)) continue;
            if (used.lastSignature != part.signature.get()) {
                used.lastValues = used.scope->valuesFor(*pipeline_, number, renames_, *scopeWarnings);
                used.lastSignature = part.signature.get();
            }
            bound.scoped = used.lastValues;
            return;
        }
    };
    frame.pushConstants.scoped = nullptr;
    if (layout.pushSize != 0) findScope(kPushConstantPart, layout.pushConstants, frame.pushConstants);
    for (uint32_t number = 0; number < layout.sets.size(); ++number) {
        const LayoutPart& part = layout.sets[number];
        BoundPart& bound = frame.sets[number];
        bound.scoped = nullptr;
        // Binding a number that has had no set disturbs those above it.
        if (!bound.set && !part.groups.empty()) {
            for (BoundPart& above : std::span(frame.sets).subspan(number)) above.isRecorded = false;
        }
        bound.isOurs = part.layout && !part.groups.empty();
        if (bound.isOurs) {
            findScope(number, part, bound);
        } else if (part.groups.empty()) {
            bound = {};
        } else {
            showHostSet(frame, number, part, bound);
        }
    }
    frame.knowsSources = scopeWarnings != nullptr;
}

void BoundValues::upload(Block& block) {
    SlicePool& slices = *pipeline_->device->slices;
    if (!onlyPart_ || !block.storage) {
        block.uploaded = slices.take(block.bytes);
        return;
    }
    const uint64_t hash = ir::hashBytes({reinterpret_cast<const char*>(block.bytes.data()), block.bytes.size()});
    SharedValues::Storage& common = shared_->storage[block.storageKey];
    if (!common.buffer || common.bytesHash != hash) common = {hash, slices.take(block.bytes)};
    block.uploaded = common.buffer;
}

void BoundValues::load(Set& set, BoundPart& bound, FrameState& frame) {
    const std::lock_guard lock(shared_->mutex);
    for (const uint32_t index : set.otherBlocks) {
        Block& block = blocks_[index];
        if (block.uploaded || block.isReplaced) continue;
        upload(block);
        set.content.put(block.place.value().first, {.buffer = block.uploaded});
    }
    for (const auto& [index, texture] : set.followed) set.content.put(index, {.texture = texture->current});
    DynamicOffsets offsets;
    for (const uint32_t index : set.dynamicBlocks) {
        Block& block = blocks_[index];
        uint32_t& offset = offsets.values[offsets.count++];
        if (block.isReplaced) continue;
        const uint32_t first = block.place.value().first;
        if (set.content[first].buffer != frame.uniforms.buffer())
            set.content.put(first, {.buffer = frame.uniforms.buffer(), .size = countOf(block.bytes)});
        if (block.copiedFor != frame.recording || block.copiedAt != block.changedAt) {
            block.copyOffset = frame.uniforms.write(block.bytes);
            block.copiedFor = frame.recording;
            block.copiedAt = block.changedAt;
        }
        offset = block.copyOffset;
    }
    const std::shared_ptr<DescriptorSet>& written = set.content.written();
    frame.hold(written);
    showSet(bound, written->handle(), offsets);
    bound.owner = identity_;
    bound.time = clock_;
}

inline void BoundValues::refresh(uint32_t number, BoundPart& bound, FrameState& frame) {
    Set& set = sets_[onlyPart_.value_or(number)];
    if (bound.owner != identity_ || set.changedAt > bound.time || !set.followed.empty()) return load(set, bound, frame);
    if (bound.time == clock_) return;
    for (size_t i = 0; i < set.dynamicBlocks.size(); ++i) {
        const Block& block = blocks_[set.dynamicBlocks[i]];
        if (block.changedAt <= bound.time) continue;
        bound.offsets.values[i] = frame.uniforms.write(block.bytes);
        bound.isRecorded = false;
    }
    bound.time = clock_;
}

void BoundValues::bind(FrameState& frame, Diagnostics* scopeWarnings) {
    const PipelineObject& pipeline = *pipeline_;
    const PipelineLayout& layout = pipeline.layout;
    if (!frame.uniforms.hasRoomFor(layout.ringSize)) frame.takeUniformChunk();
    if (frame.pipeline != &pipeline || !frame.knowsSources || !scopeWarnings) findSources(frame, scopeWarnings);
    for (uint32_t number = 0, count = countOf(frame.sets); number < count; ++number) {
        BoundPart& bound = frame.sets[number];
        if (bound.isOurs) (bound.scoped ? bound.scoped : this)->refresh(number, bound, frame);
    }

    // Nothing fails from here on.
    const Gpu& gpu = *pipeline.device->gpu;
    const VkPipelineBindPoint point = layout.bindPoint();
    if (!frame.skipsRepeatedBinds) frame.forgetBinds();
    VkPipeline handle = pipeline.compilation->handle();
    if (std::exchange(frame.recordedPipeline, handle) != handle) gpu.vkCmdBindPipeline(frame.commands, point, handle);
    recordSets(frame, gpu, layout, point);
    if (layout.pushSize != 0) {
        BoundPart& bound = frame.pushConstants;
        const BoundValues& values = bound.scoped ? *bound.scoped : *this;
        const Block& block = values.blocks_[0];
        if (!bound.isRecorded || bound.owner != values.identity_ || bound.time != block.changedAt)
            gpu.vkCmdPushConstants(frame.commands, layout.handle, layout.stages, 0, layout.pushSize,
                                   block.bytes.data());
        bound.isRecorded = true;
        bound.owner = values.identity_;
        bound.time = block.changedAt;
    }
    // The host binds its own vertex buffers without telling us.
    if (const BufferRef& zeros = pipeline.zeroAttributes)
        gpu.vkCmdBindVertexBuffers(frame.commands, pipeline.zeroAttributeBinding, 1, &zeros->range.buffer,
                                   &zeros->range.offset);
}

}  // namespace spvmix::runtime
