// Records the binding of a pipeline and its values. This runs for every draw, so the usual case takes no lock,
// allocates nothing, and copies only the constant buffers that have changed.
#include <algorithm>
#include <bit>

#include "runtime/parameters/scope.h"
#include "runtime/program/compilation.h"
#include "support/hash.h"

namespace spvmix::runtime {
namespace {

SetMask setsFrom(size_t first) {
    return first < kMostSets ? ~SetMask{} << first : 0;
}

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
    for (size_t number = kept; number < next.sets.size(); ++number) frame.sets[number].owner = 0;
    frame.pushConstants.owner = 0;
    frame.compatibleSets &= ~setsFrom(kept);
    frame.unrecordedSets |= setsFrom(kept);
    frame.dynamicOffsets.resize(next.firstOffsets[next.sets.size()]);
    frame.buffers.resize(frame.dynamicOffsets.size());
}

/// Changes the handle or an offset that a set number should have.
template <class T>
void updateSet(FrameState& frame, uint32_t number, T& field, T value) {
    if (std::exchange(field, value) != value) frame.unrecordedSets |= 1U << number;
}

void loadHostSet(FrameState& frame, uint32_t number, const LayoutPart& part) {
    const PipelineLayout& layout = frame.pipeline->layout;
    std::fill_n(frame.buffers.begin() + layout.firstOffsets[number], part.offsetCount, BoundBuffer());
    frame.sets[number].owner = 0;
    if (part.groups.empty()) return;
    const auto used = std::ranges::find(frame.hostSets, number, &UsedHostSet::number);
    if (used == frame.hostSets.end() || !used->set)
        fail(codes::kSetMismatch, "set {} is the host's, but none was given to 'Frame::use'", number);
    if (used->offsets.size() != part.offsetCount) {
        fail(codes::kSetMismatch, "the host's set {} has {} dynamic buffers, but was given {} offsets", number,
             part.offsetCount, used->offsets.size());
    }
    updateSet(frame, number, frame.setHandles[number], used->set);
    for (uint32_t i = 0; i < part.offsetCount; ++i)
        updateSet(frame, number, frame.dynamicOffsets[layout.firstOffsets[number] + i], used->offsets[i]);
}

/// Binds each run of neighbouring sets with one call.
inline void recordSets(FrameState& frame, const Gpu& gpu, const PipelineLayout& layout) {
    SetMask pending = frame.unrecordedSets & layout.usedSets;
    frame.unrecordedSets ^= pending;
    frame.compatibleSets |= pending;
    while (pending != 0) {
        const uint32_t first = std::countr_zero(pending), count = std::countr_one(pending >> first);
        const uint32_t firstOffset = layout.firstOffsets[first];
        gpu.vkCmdBindDescriptorSets(frame.commands, layout.bindPoint(), layout.handle, first, count,
                                    &frame.setHandles[first], layout.firstOffsets[first + count] - firstOffset,
                                    frame.dynamicOffsets.data() + firstOffset);
        pending &= pending + (1U << first);
    }
}

}  // namespace

void BoundValues::findScopes(FrameState& frame, Diagnostics* scopeWarnings) const {
    const PipelineLayout& layout = pipeline_->layout;
    frame.forgetSources();
    if (frame.pipeline != pipeline_.get()) {
        changeLayoutOfFrame(frame, layout);
        frame.kept.push_back(pipeline_);
        frame.pipeline = pipeline_.get();
        // Binding a number that has had no compatible set disturbs those above it.
        frame.unrecordedSets |= setsFrom(std::countr_zero(layout.usedSets & ~frame.compatibleSets));
    }
    const auto findScope = [&](uint32_t number, const LayoutPart& part, BoundPart& bound) {
        bound.isScoped = false;
        for (size_t i = scopeWarnings ? frame.scopes.size() : 0; i-- > 0 && !bound.isScoped;) {
            UsedScope& used = frame.scopes[i];
            if (!used.scope->serves(number, part)) continue;
            if (used.lastSignature != part.signature.get()) {
                used.lastValues = used.scope->valuesFor(*pipeline_, number, renames_, *scopeWarnings);
                used.lastSignature = part.signature.get();
            }
            bound.source = used.lastValues;
            bound.isScoped = true;
        }
    };
    if (layout.pushSize != 0) findScope(kPushConstantPart, layout.pushConstants, frame.pushConstants);
    for (uint32_t number = 0; number < layout.sets.size(); ++number) {
        const LayoutPart& part = layout.sets[number];
        if ((layout.ourSets >> number & 1) != 0) findScope(number, part, frame.sets[number]);
        if (!part.layout) loadHostSet(frame, number, part);
    }
    frame.knowsScopes = scopeWarnings != nullptr;
}

// Points each part of the frame to its source.
void BoundValues::enter(FrameState& frame, Diagnostics* scopeWarnings) {
    if (frame.pipeline != pipeline_.get() || !frame.knowsScopes || !scopeWarnings) findScopes(frame, scopeWarnings);
    for (SetMask rest = pipeline_->layout.ourSets; rest != 0; rest &= rest - 1) {
        BoundPart& bound = frame.sets[std::countr_zero(rest)];
        if (!bound.isScoped) bound.source = this;
        if (bound.owner != bound.source->identity_) bound = {{.seen = Watch::kNeverSeen}, bound.source, bound.isScoped};
    }
    if (!frame.pushConstants.isScoped) frame.pushConstants.source = this;
    if (scopeWarnings) frame.program = identity_;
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

// Fills in the descriptors that are ours to choose.
void BoundValues::complete(Set& set, const FrameState& frame) {
    for (const uint32_t index : set.otherBlocks) {
        Block& block = blocks_[index];
        if (block.uploaded || block.isReplaced) continue;
        upload(block);
        set.content.put(block.place.value().first, {.buffer = block.uploaded});
    }
    for (const auto& [index, texture] : set.followed) set.content.put(index, {.texture = texture->current});
    for (const uint32_t index : set.dynamicBlocks) {
        const Block& block = blocks_[index];
        if (!block.isReplaced)
            set.content.put(block.place.value().first,
                            {.buffer = frame.uniforms.buffer(), .size = countOf(block.bytes)});
    }
}

void BoundValues::load(uint32_t number, FrameState& frame) {
    Set& set = sets_[onlyPart_.value_or(number)];
    BoundPart& bound = frame.sets[number];
    bound.watch = {.seen = Watch::kNeverSeen};  // If this fails half-way, the next bind must start again.
    const std::lock_guard lock(shared_->mutex);
    const BufferObject* ring = set.dynamicBlocks.empty() ? nullptr : frame.uniforms.buffer().get();
    if (set.completedVersion != set.version || set.completedRing != ring || !set.followed.empty()) {
        complete(set, frame);
        set.completedVersion = set.version;
        set.completedRing = ring;
    }
    const std::shared_ptr<DescriptorSet>& written = set.content.written();
    frame.hold(written);
    updateSet(frame, number, frame.setHandles[number], written->handle());
    uint32_t place = frame.pipeline->layout.firstOffsets[number];
    for (const uint32_t index : set.dynamicBlocks) {
        Block& block = blocks_[index];
        if (!block.isReplaced && (block.copiedFor != frame.recording || block.copiedVersion != block.version)) {
            block.copyOffset = frame.uniforms.write(block.bytes);
            block.copiedFor = frame.recording;
            block.copiedVersion = block.version;
        }
        frame.buffers[place] = {{&block.version, block.version}, block.bytes, 1U << number};
        updateSet(frame, number, frame.dynamicOffsets[place++], block.isReplaced ? 0 : block.copyOffset);
    }
    bound.owner = identity_;
    if (set.followed.empty()) bound.watch = {&set.version, set.version};
}

void BoundValues::bind(FrameState& frame, Diagnostics* scopeWarnings) {
    if (frame.program != identity_ || !scopeWarnings) enter(frame, scopeWarnings);
    const PipelineObject& pipeline = *frame.pipeline;
    const PipelineLayout& layout = pipeline.layout;
    if (!frame.uniforms.hasRoomFor(layout.ringSize)) frame.takeUniformChunk();
    for (SetMask rest = layout.ourSets; rest != 0; rest &= rest - 1) {
        const uint32_t number = std::countr_zero(rest);
        if (frame.sets[number].watch.hasChanged()) frame.sets[number].source->load(number, frame);
    }
    uint32_t* offset = frame.dynamicOffsets.data();
    for (BoundBuffer& buffer : frame.buffers) {
        if (buffer.watch.hasChanged()) {
            buffer.watch.seen = *buffer.watch.version;
            frame.unrecordedSets |= buffer.set;
            *offset = frame.uniforms.write(buffer.bytes);
        }
        ++offset;
    }

    // Nothing fails from here on.
    const Gpu& gpu = frame.gpu;
    if (!frame.skipsRepeatedBinds) frame.forgetBinds();
    VkPipeline handle = pipeline.compilation->handle();
    if (std::exchange(frame.recordedPipeline, handle) != handle)
        gpu.vkCmdBindPipeline(frame.commands, layout.bindPoint(), handle);
    recordSets(frame, gpu, layout);
    if (layout.pushSize != 0) {
        BoundPart& bound = frame.pushConstants;
        const Block& block = bound.source->blocks_[0];
        if (bound.owner != bound.source->identity_ || bound.watch.seen != block.version)
            gpu.vkCmdPushConstants(frame.commands, layout.handle, layout.stages, 0, layout.pushSize,
                                   block.bytes.data());
        bound.owner = bound.source->identity_;
        bound.watch.seen = block.version;
    }
    // The host binds its own vertex buffers without telling us.
    if (const BufferRef& zeros = pipeline.zeroAttributes)
        gpu.vkCmdBindVertexBuffers(frame.commands, pipeline.zeroAttributeBinding, 1, &zeros->range.buffer,
                                   &zeros->range.offset);
}

}  // namespace spvmix::runtime
