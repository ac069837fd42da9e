// The bytes and descriptors of one pipeline's parameters, or of one of its sets. A swap builds a new one and adopts
// what is still good.
#pragma once

#include <unordered_map>

#include "runtime/parameters/packing.h"
#include "runtime/parameters/set_content.h"
#include "runtime/program/pipeline.h"

namespace spvmix::runtime {

/// Where a value lies.
struct Place {
    uint32_t block = 0;
    uint32_t offset = 0;
    ValueType type;
};

/// The old key of each renamed binding, by its new key.
using Renames = std::unordered_map<std::string, std::string>;

/// What the values of one scope have in common, however many layouts they are kept in.
struct SharedValues {
    struct Storage {
        uint64_t bytesHash = 0;
        BufferRef buffer;
    };

    std::mutex mutex;  ///< Held by a bind that changes anything but its frame.
    /// The buffers that we provide, by key and element. What one program writes to one, another must read.
    std::unordered_map<uint64_t, Storage> storage;
};

/// Several threads may bind it at once. All else is for one thread, while none binds.
class BoundValues {
public:
    /// Starts with the declared defaults and the placeholders. A scope keeps `onlyPart`: one set, or kPushConstantPart.
    explicit BoundValues(std::shared_ptr<const PipelineObject> pipeline,
                         std::optional<uint32_t> onlyPart = std::nullopt);
    BoundValues(BoundValues&&) = default;
    BoundValues& operator=(BoundValues&&) = default;

    const PipelineObject& pipeline() const { return *pipeline_; }
    const Resource& resource(uint32_t index) const { return pipeline_->program.reflection().resources[index]; }
    uint32_t elementCountOf(uint32_t index) const { return pipeline_->layout.resources[index].count; }
    const ConstantBuffer& constantBuffer(uint32_t block) const { return *blocks_[block].uniforms; }

    /// Keys need not be unique, so there may be several of each.
    std::vector<Place> findValues(std::string_view key) const;
    std::vector<uint32_t> findResources(std::string_view key) const;
    /// The block of the `cbuffer` of this name.
    std::optional<uint32_t> findConstantBuffer(std::string_view name) const;

    void write(const Place& place, std::span<const double> numbers);
    /// For a caller that writes a block's bytes by itself, and then adds to the version. Both are null for a block
    /// whose changes take more than that, and are valid until `replace` is called.
    std::pair<std::byte*, uint64_t*> accessDirectly(uint32_t index);
    void write(uint32_t resource, uint32_t element, Descriptor descriptor);
    /// Has the host's buffer stand for a constant buffer, until a member is written.
    void replace(uint32_t index, BufferRef buffer);
    /// Forgets the declared defaults.
    void zero();

    /// Returns the host's descriptor for an element, or null while the placeholder is in use.
    const Descriptor* replacement(uint32_t resource, uint32_t element) const;
    /// The bytes of the push constants and of each constant buffer.
    std::vector<std::vector<std::byte>> uniforms() const;
    void writeUniforms(std::span<const std::vector<std::byte>> uniforms);

    /// Takes over each buffer and descriptor set of `old` that would come out the same.
    void reuse(BoundValues& old, Renames renames);
    /// Makes these one of a scope's layouts.
    void share(std::shared_ptr<SharedValues> shared) { shared_ = std::move(shared); }

    /// Records the pipeline, which must be ready, and its values. If `scopeWarnings` is given, the frame's scopes stand
    /// in for their groups.
    void bind(FrameState& frame, Diagnostics* scopeWarnings = nullptr);

private:
    /// A constant buffer, the push constants, or a storage buffer that we provide.
    struct Block {
        std::vector<std::byte> bytes;
        uint64_t version = 0;
        /// The last copy in the ring, which serves the same recording again.
        uint64_t copiedFor = 0;
        uint64_t copiedVersion = 0;
        uint32_t copyOffset = 0;
        bool staysInPlace = false;  ///< Whether new bytes need no new descriptor.
        bool isReplaced = false;    ///< By a buffer of the host's, until it next sets a member or element.

        std::optional<DescriptorPlace> place;  ///< Unset for push constants, and in a set of the host's.
        const ConstantBuffer* uniforms = nullptr;
        const Resource* storage = nullptr;
        uint64_t storageKey = 0;
        std::optional<ElementArray> elements;
        BufferRef uploaded;  ///< Of a block outside the ring. Null when out of date.
    };

    struct Set {
        SetContent content;
        uint64_t version = 0;  ///< Rises when the host changes a descriptor, or makes one need a new buffer.
        /// What `content` was last completed for.
        uint64_t completedVersion = Watch::kNeverSeen;
        const BufferObject* completedRing = nullptr;
        std::vector<uint32_t> dynamicBlocks;  ///< In the order of their bindings.
        std::vector<uint32_t> otherBlocks;
        /// The textures of texture programs, whose images may have been replaced by the next bind.
        std::vector<std::pair<uint32_t, TextureRef>> followed;
    };

    void addBlock(const ConstantBuffer* buffer, std::optional<DescriptorPlace> place, bool hasKeys);
    void addStorage(const Resource& buffer, DescriptorPlace place);
    std::byte* change(uint32_t index);
    void standIn(Block& block);
    static bool isSameBuffer(const Block& old, const Block& next, const Renames& renames);

    // These are in binding.cpp.
    void findScopes(FrameState& frame, Diagnostics* scopeWarnings) const;
    void enter(FrameState& frame, Diagnostics* scopeWarnings);
    void load(uint32_t number, FrameState& frame);
    void complete(Set& set, const FrameState& frame);
    void upload(Block& block);

    std::shared_ptr<const PipelineObject> pipeline_;
    uint64_t identity_;
    std::vector<Block> blocks_;  ///< The push constants come first.
    std::vector<Set> sets_;
    std::optional<uint32_t> onlyPart_;
    std::shared_ptr<SharedValues> shared_ = std::make_shared<SharedValues>();
    std::vector<uint32_t> firstBlocks_;  ///< Of each resource, or zero if we provide no buffer for it.
    std::unordered_multimap<std::string_view, Place> values_;
    std::unordered_multimap<std::string_view, uint32_t> resources_;
    Renames renames_;  ///< Of the swap that made these, for scopes to follow.
};

}  // namespace spvmix::runtime
