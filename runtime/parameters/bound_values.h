// The bytes and descriptors of one pipeline's parameters. A swap builds a new one and adopts what is still good.
#pragma once

#include <unordered_map>

#include "runtime/parameters/packing.h"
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

class BoundValues {
public:
    /// Starts with the declared defaults and the placeholders.
    explicit BoundValues(std::shared_ptr<const PipelineObject> pipeline);

    const PipelineObject& pipeline() const { return *pipeline_; }
    const Resource& resource(uint32_t index) const { return pipeline_->program.reflection().resources[index]; }
    uint32_t elementCountOf(uint32_t index) const { return pipeline_->layout.resources[index].count; }

    /// Keys need not be unique, so there may be several of each.
    std::vector<Place> findValues(std::string_view key) const;
    std::vector<uint32_t> findResources(std::string_view key) const;

    void write(const Place& place, std::span<const double> numbers);
    void write(uint32_t resource, uint32_t element, Descriptor descriptor);
    /// Forgets the declared defaults.
    void zero();

    /// Returns the host's descriptor for an element, or null while the placeholder is in use.
    const Descriptor* replacement(uint32_t resource, uint32_t element) const;
    /// The bytes of the push constants and of each constant buffer.
    std::vector<std::vector<std::byte>> uniforms() const;
    void writeUniforms(std::span<const std::vector<std::byte>> uniforms);

    /// Takes over each buffer and descriptor set of `old` that would come out the same.
    void reuse(const BoundValues& old, const Renames& renames);

    void bind(FrameState& frame);

private:
    /// A constant buffer, the push constants, or a storage buffer that we provide.
    struct Block {
        std::vector<std::byte> bytes;
        std::optional<DescriptorPlace> place;  ///< Unset for push constants.
        const Resource* storage = nullptr;
        std::optional<ElementArray> elements;
        BufferRef uploaded;       ///< Null when out of date.
        bool isReplaced = false;  ///< By a buffer of the host's, until it next sets an element.
    };

    struct Set {
        std::vector<Descriptor> content;
        std::shared_ptr<const DescriptorSet> written;
        bool hasChanged = true;
    };

    /// A texture program's texture, whose image may have been replaced by the next `bind`.
    struct Followed {
        DescriptorPlace place;
        TextureRef texture;
    };

    void addBlock(const ConstantBuffer& buffer, std::optional<DescriptorPlace> place);
    void addStorage(const Resource& buffer, DescriptorPlace place);
    void put(DescriptorPlace place, Descriptor descriptor);
    static bool isSameBuffer(const Block& old, const Block& next, const Renames& renames);
    void update(uint32_t setIndex);

    std::shared_ptr<const PipelineObject> pipeline_;
    std::vector<Block> blocks_;  ///< The push constants come first.
    std::vector<Set> sets_;
    std::vector<Followed> followed_;
    std::unordered_multimap<std::string_view, Place> values_;
    std::unordered_multimap<std::string_view, uint32_t> resources_;
};

}  // namespace spvmix::runtime
