// Keeps parameters in the layout of one pipeline.
#include "runtime/parameters/bound_values.h"

#include <algorithm>
#include <charconv>

#include "runtime/parameters/fit.h"
#include "runtime/vulkan/formats.h"
#include "support/hash.h"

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

BoundValues::BoundValues(std::shared_ptr<const PipelineObject> pipeline, std::optional<uint32_t> onlyPart)
    : pipeline_(std::move(pipeline)), identity_(pipeline_->device->newIdentity()), onlyPart_(onlyPart) {
    const Reflection& reflection = pipeline_->program.reflection();
    const PipelineLayout& layout = pipeline_->layout;
    const auto isKept = [&](uint32_t part) { return onlyPart.value_or(part) == part; };
    for (const LayoutPart& part : layout.sets) sets_.push_back({SetContent(part)});
    addBlock(isKept(kPushConstantPart) ? reflection.pushConstants : nullptr, std::nullopt, true);
    for (size_t i = 0; i < reflection.constantBuffers.size(); ++i) {
        const DescriptorPlace& place = layout.constantBuffers[i];
        const bool isOurs = place.count != 0;
        if (isKept(place.set))
            addBlock(&reflection.constantBuffers[i], isOurs ? std::optional(place) : std::nullopt, isOurs);
    }
    firstBlocks_.resize(reflection.resources.size());
    for (uint32_t i = 0; i < reflection.resources.size(); ++i) {
        const DescriptorPlace& place = layout.resources[i];
        if (place.count == 0 || !isKept(place.set)) continue;
        resources_.emplace(resource(i).key, i);
        if (!holdsBytes(resource(i)) || place.count > kMostProvidedBuffers) continue;
        firstBlocks_[i] = countOf(blocks_);
        addStorage(resource(i), place);
    }
    for (uint32_t i = 0; i < blocks_.size(); ++i) {
        const Block& block = blocks_[i];
        if (!block.place) continue;
        Set& set = sets_[block.place->set];
        (block.place->isDynamic ? set.dynamicBlocks : set.otherBlocks).push_back(i);
    }
    for (Set& set : sets_)
        std::ranges::sort(set.dynamicBlocks, {}, [&](uint32_t i) { return blocks_[i].place.value().first; });
}

void BoundValues::addBlock(const ConstantBuffer* buffer, std::optional<DescriptorPlace> place, bool hasKeys) {
    const uint32_t index = countOf(blocks_);
    Block& block =
        blocks_.emplace_back(Block{.staysInPlace = !place || place->isDynamic, .place = place, .uniforms = buffer});
    if (!buffer) return;
    block.bytes.resize(buffer->size);
    for (const BufferMember& member : buffer->members) {
        if (hasKeys) values_.emplace(member.key, Place{index, member.offset, member.type});
        pack(block.bytes.data() + member.offset, member.type, member.defaultValue);
    }
}

void BoundValues::addStorage(const Resource& buffer, DescriptorPlace place) {
    for (uint32_t element = 0; element < place.count; ++element, ++place.first) {
        const uint64_t key = ir::combine(ir::hashBytes(buffer.key), elementLayoutOf(buffer), element);
        Block& block = blocks_.emplace_back(Block{.place = place, .storage = &buffer, .storageKey = key});
        const ElementArray& elements = block.elements.emplace(buffer);
        block.bytes.resize(roundUp(kSmallestStorage, elements.stride()));
        const ValueType type = buffer.kind == ResourceKind::ConstantBuffer ? buffer.element : elements.type();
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

std::optional<uint32_t> BoundValues::findConstantBuffer(std::string_view name) const {
    for (uint32_t i = 0; i < blocks_.size(); ++i) {
        if (blocks_[i].place && blocks_[i].uniforms && blocks_[i].uniforms->name == name) return i;
    }
    return std::nullopt;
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
    pack(change(place.block) + place.offset, place.type, numbers);
}

std::pair<std::byte*, uint64_t*> BoundValues::accessDirectly(uint32_t index) {
    Block& block = blocks_[index];
    if (!block.staysInPlace) return {};
    return {block.bytes.data(), &block.version};
}

std::byte* BoundValues::change(uint32_t index) {
    Block& block = blocks_[index];
    ++block.version;
    if (block.staysInPlace) return block.bytes.data();
    const DescriptorPlace& place = block.place.value();
    if (block.uploaded && block.storage) shared_->storage.erase(block.storageKey);
    block.uploaded = nullptr;
    block.isReplaced = false;
    block.staysInPlace = place.isDynamic;
    ++sets_[place.set].version;
    return block.bytes.data();
}

// The host's buffer is about to take the block's place.
void BoundValues::standIn(Block& block) {
    if (!block.isReplaced) ++sets_[block.place.value().set].version;
    block.uploaded = nullptr;
    block.isReplaced = true;
    block.staysInPlace = false;
}

void BoundValues::write(uint32_t resource, uint32_t element, Descriptor descriptor) {
    const DescriptorPlace& place = pipeline_->layout.resources[resource];
    const uint32_t index = place.first + element;
    Set& set = sets_[place.set];
    // Resources that share a binding each have a block there.
    for (const uint32_t block : firstBlocks_[resource] != 0 ? std::span(set.otherBlocks) : std::span<uint32_t>()) {
        if (blocks_[block].place.value().first == index) standIn(blocks_[block]);
    }
    if (!descriptor.sampler) std::erase_if(set.followed, [&](const auto& old) { return old.first == index; });
    if (descriptor.texture && descriptor.texture->current) {
        set.followed.emplace_back(index, descriptor.texture);
        descriptor.texture = descriptor.texture->current;
        ++set.version;
    }
    if (set.content.put(index, std::move(descriptor))) ++set.version;
}

void BoundValues::replace(uint32_t index, BufferRef buffer) {
    Block& block = blocks_[index];
    const DescriptorPlace& place = block.place.value();
    standIn(block);
    Set& set = sets_[place.set];
    if (set.content.put(place.first, {.buffer = std::move(buffer), .size = countOf(block.bytes)})) ++set.version;
}

void BoundValues::zero() {
    for (uint32_t i = 0; i < blocks_.size(); ++i) {
        if (!blocks_[i].isReplaced) std::fill_n(change(i), blocks_[i].bytes.size(), std::byte{});
    }
}

const Descriptor* BoundValues::replacement(uint32_t resource, uint32_t element) const {
    const DescriptorPlace& place = pipeline_->layout.resources[resource];
    if (element >= place.count) return nullptr;
    const SetContent& content = sets_[place.set].content;
    const uint32_t index = place.first + element;
    return content[index] == content.initial(index) ? nullptr : &content[index];
}

std::vector<std::vector<std::byte>> BoundValues::uniforms() const {
    std::vector<std::vector<std::byte>> uniforms;
    for (const Block& block : blocks_)
        if (!block.storage) uniforms.push_back(block.bytes);
    return uniforms;
}

void BoundValues::writeUniforms(std::span<const std::vector<std::byte>> uniforms) {
    for (uint32_t i = 0; i < uniforms.size(); ++i) std::ranges::copy(uniforms[i], change(i));
}

// Shaders may have written to a storage buffer, so there equal bytes of ours are not enough.
bool BoundValues::isSameBuffer(const Block& old, const Block& next, const Renames& renames) {
    if (!old.uploaded || old.bytes != next.bytes || !old.storage != !next.storage) return false;
    if (!next.storage) return true;
    const auto renamed = renames.find(std::string(next.storage->key));
    const std::string_view oldKey = renamed == renames.end() ? next.storage->key : std::string_view(renamed->second);
    return old.storage->key == oldKey && elementLayoutOf(*old.storage) == elementLayoutOf(*next.storage);
}

void BoundValues::reuse(BoundValues& old, Renames renames) {
    std::vector<bool> isTaken(old.blocks_.size());
    for (Block& block : blocks_) {
        if (!block.place || block.place->isDynamic) continue;
        for (size_t i = 0; !block.isReplaced && !block.uploaded && i < old.blocks_.size(); ++i) {
            if (isTaken[i] || !isSameBuffer(old.blocks_[i], block, renames)) continue;
            isTaken[i] = true;
            block.uploaded = old.blocks_[i].uploaded;
            sets_[block.place->set].content.put(block.place->first, {.buffer = block.uploaded});
        }
    }
    for (size_t i = 0; i < std::min(sets_.size(), old.sets_.size()); ++i)
        sets_[i].content.takeOver(old.sets_[i].content);
    renames_ = std::move(renames);
}

}  // namespace spvmix::runtime
