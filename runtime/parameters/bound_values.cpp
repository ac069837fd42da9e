// Keeps parameters in the layout of one pipeline, and records their binding.
#include "runtime/parameters/bound_values.h"

#include <algorithm>
#include <charconv>

#include "runtime/parameters/fit.h"

namespace spvmix::runtime {
namespace {

constexpr size_t kSmallestStorage = 1024;

size_t roundUp(size_t size, size_t unit) {
    return (size + unit - 1) / unit * unit;
}

// Follows a path such as "[1].Colour".
std::optional<Place> descend(Place place, std::string_view path) {
    while (!path.empty()) {
        const std::string_view step = path.substr(0, path.find_first_of(".[", 1));
        path.remove_prefix(step.size());
        if (!place.type.dimensions.empty()) {
            const ArrayDimension dimension = place.type.dimensions[0];
            uint32_t index = UINT32_MAX;
            const char* end = std::from_chars(step.data() + 1, step.data() + step.size(), index).ptr;
            if (step[0] != '[' || step.substr(end - step.data()) != "]" || index >= dimension.count)
                return std::nullopt;
            place.offset += index * dimension.stride;
            place.type = elementOf(place.type);
            continue;
        }
        const auto fields = place.type.fields();
        const auto field = std::find_if(fields.begin(), fields.end(),
                                        [&](const StructField& each) { return each.name == step.substr(1); });
        if (step[0] != '.' || field == fields.end()) return std::nullopt;
        place.offset += field->offset;
        place.type = field->type;
    }
    return place;
}

}  // namespace

BoundValues::BoundValues(std::shared_ptr<const PipelineObject> pipeline) : pipeline_(std::move(pipeline)) {
    const Reflection& reflection = pipeline_->program.reflection();
    const PipelineLayout& layout = pipeline_->layout;
    for (const std::vector<Descriptor>& defaults : layout.defaults) sets_.push_back({defaults});
    addBlock(reflection.pushConstants ? *reflection.pushConstants : ConstantBuffer{}, std::nullopt);
    for (size_t i = 0; i < reflection.constantBuffers.size(); ++i) {
        addBlock(reflection.constantBuffers[i], layout.constantBuffers[i]);
    }
    for (uint32_t i = 0; i < reflection.resources.size(); ++i) {
        resources_.emplace(resource(i).key, i);
        if (holdsBytes(resource(i))) addStorage(resource(i), layout.resources[i]);
    }
}

void BoundValues::addBlock(const ConstantBuffer& buffer, std::optional<DescriptorPlace> place) {
    const uint32_t index = countOf(blocks_);
    Block& block = blocks_.emplace_back(Block{std::vector<std::byte>(buffer.size), place});
    for (const BufferMember& member : buffer.members) {
        values_.emplace(member.key, Place{index, member.offset, member.type});
        pack(block.bytes.data() + member.offset, member.type, member.defaultValue);
    }
}

void BoundValues::addStorage(const Resource& buffer, DescriptorPlace place) {
    for (uint32_t element = 0; element < place.count; ++element, ++place.first) {
        Block& block = blocks_.emplace_back(Block{{}, place, &buffer, ElementArray(buffer)});
        block.bytes.resize(roundUp(kSmallestStorage, block.elements->stride()));
        const ValueType type = buffer.kind == ResourceKind::ConstantBuffer ? buffer.element : block.elements->type();
        if (buffer.count == 1) values_.emplace(buffer.key, Place{countOf(blocks_) - 1, 0, type});
    }
}

std::vector<Place> BoundValues::findValues(std::string_view key) const {
    std::vector<Place> places;
    // Keys have dots and brackets of their own, so the longest start of `key` that is one decides.
    for (size_t length = key.size(); places.empty() && length != 0 && length != std::string_view::npos;
         length = key.find_last_of(".[", length - 1)) {
        const auto [first, last] = values_.equal_range(key.substr(0, length));
        for (auto value = first; value != last; ++value) {
            if (const std::optional<Place> place = descend(value->second, key.substr(length))) places.push_back(*place);
        }
    }
    return places;
}

std::vector<uint32_t> BoundValues::findResources(std::string_view key) const {
    std::vector<uint32_t> indices;
    const auto [first, last] = resources_.equal_range(key);
    for (auto each = first; each != last; ++each) indices.push_back(each->second);
    return indices;
}

void BoundValues::write(const Place& place, std::span<const double> numbers) {
    Block& block = blocks_[place.block];
    if (block.elements) {
        const size_t stride = block.elements->stride();
        const bool isWhole = place.type.dimensions.data() == block.elements->type().dimensions.data();
        const size_t perElement = elementCount(block.storage->element) * componentCount(place.type);
        const size_t end = isWhole ? roundUp(numbers.size(), perElement) / perElement * stride : place.offset + 1;
        block.bytes.resize(std::max(block.bytes.size(), roundUp(end, stride)));
    }
    pack(block.bytes.data() + place.offset, place.type, numbers);
    block.uploaded = nullptr;
    block.isReplaced = false;
}

void BoundValues::write(uint32_t resource, uint32_t element, Descriptor descriptor) {
    DescriptorPlace place = pipeline_->layout.resources[resource];
    place.first += element;
    for (Block& block : blocks_) {
        if (!block.place || block.place->set != place.set || block.place->first != place.first) continue;
        block.isReplaced = true;
        block.uploaded = nullptr;
    }
    if (!descriptor.sampler)
        std::erase_if(followed_, [&](const Followed& old) {
            return old.place.set == place.set && old.place.first == place.first;
        });
    if (descriptor.texture && descriptor.texture->current) followed_.push_back({place, descriptor.texture});
    put(place, std::move(descriptor));
}

void BoundValues::zero() {
    for (Block& block : blocks_) {
        std::fill(block.bytes.begin(), block.bytes.end(), std::byte{});
        block.uploaded = nullptr;
    }
}

const Descriptor* BoundValues::replacement(uint32_t resource, uint32_t element) const {
    const auto [set, first, count] = pipeline_->layout.resources[resource];
    const Descriptor& descriptor = sets_[set].content[first + element];
    return descriptor == pipeline_->layout.defaults[set][first + element] ? nullptr : &descriptor;
}

std::vector<std::vector<std::byte>> BoundValues::uniforms() const {
    std::vector<std::vector<std::byte>> uniforms;
    for (const Block& block : blocks_)
        if (!block.storage) uniforms.push_back(block.bytes);
    return uniforms;
}

void BoundValues::writeUniforms(std::span<const std::vector<std::byte>> uniforms) {
    for (size_t i = 0; i < uniforms.size(); ++i) {
        blocks_[i].bytes = uniforms[i];
        blocks_[i].uploaded = nullptr;
    }
}

void BoundValues::put(DescriptorPlace place, Descriptor descriptor) {
    Descriptor& old = sets_[place.set].content[place.first];
    // The halves of a combined image sampler are set one at a time.
    if (!descriptor.texture) descriptor.texture = old.texture;
    if (!descriptor.sampler) descriptor.sampler = old.sampler;
    old = std::move(descriptor);
    sets_[place.set].hasChanged = true;
}

// Shaders may have written to a storage buffer, so there equal bytes of ours are not enough.
bool BoundValues::isSameBuffer(const Block& old, const Block& next, const Renames& renames) {
    if (!old.uploaded || old.bytes != next.bytes || !old.storage != !next.storage) return false;
    if (!next.storage) return true;
    const auto renamed = renames.find(std::string(next.storage->key));
    const std::string_view oldKey = renamed == renames.end() ? next.storage->key : std::string_view(renamed->second);
    return old.storage->key == oldKey && elementLayoutOf(*old.storage) == elementLayoutOf(*next.storage);
}

void BoundValues::reuse(const BoundValues& old, const Renames& renames) {
    std::vector<bool> isTaken(old.blocks_.size());
    for (Block& block : blocks_) {
        for (size_t i = 0; block.place && !block.isReplaced && !block.uploaded && i < old.blocks_.size(); ++i) {
            if (isTaken[i] || !isSameBuffer(old.blocks_[i], block, renames)) continue;
            isTaken[i] = true;
            block.uploaded = old.blocks_[i].uploaded;
            put(*block.place, {.buffer = block.uploaded});
        }
    }
    for (size_t i = 0; i < std::min(sets_.size(), old.sets_.size()); ++i) {
        const auto& written = old.sets_[i].written;
        if (written && written->layout == pipeline_->layout.sets[i]) sets_[i].written = written;
    }
}

void BoundValues::update(uint32_t setIndex) {
    Set& set = sets_[setIndex];
    for (const Descriptor& descriptor : set.content) {
        const TextureRef& texture = descriptor.texture;
        if (!texture || !(texture->owner ? texture->owner : texture)->awaitsUpload) continue;
        fail(codes::kPendingUpload,
             "a texture or pipeline that was made after the frame began can be used from the next");
    }
    if (!set.written || set.written->content != set.content) {
        set.written = pipeline_->layout.sets[setIndex]->write(set.content);
    }
    set.hasChanged = false;
}

void BoundValues::bind(FrameState& frame) {
    const Gpu& gpu = *pipeline_->device->gpu;
    const PipelineLayout& layout = pipeline_->layout;
    for (Block& block : blocks_) {
        if (block.uploaded || !block.place || block.isReplaced) continue;
        block.uploaded = pipeline_->device->slices->take(block.bytes);
        put(*block.place, {.buffer = block.uploaded});
    }
    for (const auto& [place, texture] : followed_) {
        if (sets_[place.set].content[place.first].texture != texture->current)
            put(place, {.texture = texture->current});
    }
    for (uint32_t i = 0; i < sets_.size(); ++i) {
        if (sets_[i].content.empty()) continue;
        if (sets_[i].hasChanged) update(i);
        frame.kept.push_back(sets_[i].written);
        gpu.vkCmdBindDescriptorSets(frame.commands, pipeline_->bindPoint(), layout.handle, i, 1,
                                    &sets_[i].written->handle, 0, nullptr);
    }
    frame.kept.push_back(pipeline_);
    gpu.vkCmdBindPipeline(frame.commands, pipeline_->bindPoint(), *pipeline_->handle);
    if (layout.pushSize > 0) {
        gpu.vkCmdPushConstants(frame.commands, layout.handle, layout.stages, 0, layout.pushSize,
                               blocks_[0].bytes.data());
    }
    if (const BufferRef& zeros = pipeline_->zeroAttributes) {
        gpu.vkCmdBindVertexBuffers(frame.commands, pipeline_->zeroAttributeBinding, 1, &zeros->range.buffer,
                                   &zeros->range.offset);
    }
}

}  // namespace spvmix::runtime
