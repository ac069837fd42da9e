// Divides blocks of device memory by best fit, and joins neighbours when they are freed.
#include "runtime/vulkan/memory.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

namespace spvmix::runtime {
namespace {

constexpr VkDeviceSize kFirstBlockSize = VkDeviceSize{4} << 20;
constexpr VkDeviceSize kLargestBlockSize = VkDeviceSize{256} << 20;
/// One empty block up to this size is kept, so that a buffer that comes and goes costs no allocation.
constexpr VkDeviceSize kLargestSpareBlock = VkDeviceSize{32} << 20;

/// The free and used stretches of one block.
class Stretches {
public:
    explicit Stretches(VkDeviceSize size) { addFree(0, size); }

    bool isUnused() const { return used_.empty(); }

    std::optional<VkDeviceSize> take(VkDeviceSize size, VkDeviceSize alignment) {
        const auto aligned = [&](VkDeviceSize offset) { return (offset + alignment - 1) / alignment * alignment; };
        auto found = freeBySize_.lower_bound({size, 0});
        if (found != freeBySize_.end() && aligned(found->second) + size > found->second + found->first)
            found = freeBySize_.lower_bound({size + alignment - 1, 0});
        if (found == freeBySize_.end()) return std::nullopt;
        const auto [length, start] = *found;
        const VkDeviceSize offset = aligned(start);
        removeFree(start, length);
        addFree(start, offset - start);
        addFree(offset + size, start + length - offset - size);
        used_.emplace(offset, size);
        return offset;
    }

    void giveBack(VkDeviceSize offset) {
        VkDeviceSize end = offset + used_.extract(offset).mapped();
        if (const auto next = freeByOffset_.find(end); next != freeByOffset_.end()) {
            end += next->second;
            removeFree(next->first, next->second);
        }
        if (const auto next = freeByOffset_.lower_bound(offset); next != freeByOffset_.begin()) {
            const auto [start, length] = *std::prev(next);
            if (start + length == offset) {
                removeFree(start, length);
                offset = start;
            }
        }
        addFree(offset, end - offset);
    }

private:
    void addFree(VkDeviceSize offset, VkDeviceSize size) {
        if (size == 0) return;
        freeByOffset_.emplace(offset, size);
        freeBySize_.emplace(size, offset);
    }

    void removeFree(VkDeviceSize offset, VkDeviceSize size) {
        freeByOffset_.erase(offset);
        freeBySize_.erase({size, offset});
    }

    std::map<VkDeviceSize, VkDeviceSize> freeByOffset_;
    std::set<std::pair<VkDeviceSize, VkDeviceSize>> freeBySize_;
    std::unordered_map<VkDeviceSize, VkDeviceSize> used_;
};

class BlockAllocator final : public MemoryAllocator {
public:
    explicit BlockAllocator(const Gpu& gpu) : gpu_(gpu) {}
    BlockAllocator(const BlockAllocator&) = delete;
    BlockAllocator& operator=(const BlockAllocator&) = delete;

    ~BlockAllocator() override {
        for (const auto& [kind, pool] : pools_) {
            for (const auto& block : pool) gpu_.vkFreeMemory(gpu_.device, block->memory, nullptr);
        }
    }

    VkResult allocate(const MemoryRequest& request, MemoryRange& range) override {
        const std::lock_guard lock(mutex_);
        VkResult result = VK_ERROR_FEATURE_NOT_PRESENT;
        for (uint32_t type = 0; type < gpu_.memory.memoryTypeCount && result != VK_SUCCESS; ++type) {
            if ((request.requirements.memoryTypeBits >> type & 1) == 0) continue;
            if ((gpu_.memory.memoryTypes[type].propertyFlags & request.properties) != request.properties) continue;
            result = allocateOfType(type, request, range);
        }
        return result;
    }

    void release(const MemoryRange& range) override {
        const std::lock_guard lock(mutex_);
        Block& block = *static_cast<Block*>(range.token);
        block.stretches.giveBack(range.offset);
        if (!block.stretches.isUnused()) return;
        Pool& pool = pools_[block.kind];
        const auto isUnused = [](const auto& each) { return each->stretches.isUnused(); };
        if (block.size <= kLargestSpareBlock && std::count_if(pool.begin(), pool.end(), isUnused) == 1) return;
        gpu_.vkFreeMemory(gpu_.device, block.memory, nullptr);
        pool.erase(std::find_if(pool.begin(), pool.end(), [&](const auto& each) { return each.get() == &block; }));
    }

private:
    /// A memory type, and whether it is for images. Apart from buffers, those need no `bufferImageGranularity`.
    using Kind = std::pair<uint32_t, bool>;

    struct Block {
        Kind kind;
        VkDeviceSize size = 0;
        VkDeviceMemory memory = VK_NULL_HANDLE;
        std::byte* mapped = nullptr;
        Stretches stretches;
    };

    using Pool = std::vector<std::unique_ptr<Block>>;

    static bool takeFrom(Block& block, const VkMemoryRequirements& needs, MemoryRange& range) {
        const std::optional<VkDeviceSize> offset = block.stretches.take(needs.size, needs.alignment);
        if (offset) range = {block.memory, *offset, block.mapped ? block.mapped + *offset : nullptr, &block};
        return offset.has_value();
    }

    VkResult allocateOfType(uint32_t type, const MemoryRequest& request, MemoryRange& range) {
        const Kind kind{type, request.image != VK_NULL_HANDLE};
        const VkDeviceSize needed = request.requirements.size;
        VkDeviceSize total = 0;
        for (const auto& block : pools_[kind]) {
            if (takeFrom(*block, request.requirements, range)) return VK_SUCCESS;
            total += block->size;
        }
        // Each block doubles the pool. What would fill much of the largest gets a block of its own size.
        const VkDeviceSize heap = gpu_.memory.memoryHeaps[gpu_.memory.memoryTypes[type].heapIndex].size;
        const VkDeviceSize largest = std::clamp(heap / 8, kFirstBlockSize, kLargestBlockSize);
        const VkDeviceSize size =
            needed > largest / 4 ? needed : std::clamp(std::max(total, needed), kFirstBlockSize, largest);
        VkResult result = addBlock(kind, size, request);
        if (result != VK_SUCCESS && size > needed) result = addBlock(kind, needed, request);
        if (result == VK_SUCCESS) takeFrom(*pools_[kind].back(), request.requirements, range);
        return result;
    }

    // All buffers of a device are mapped, and agree on whether they have an address.
    VkResult addBlock(Kind kind, VkDeviceSize size, const MemoryRequest& request) {
        const VkMemoryAllocateFlagsInfo addressed{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                                  VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
        const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                        request.needsDeviceAddress ? &addressed : nullptr, size, kind.first};
        VkDeviceMemory memory = VK_NULL_HANDLE;
        VkResult result = gpu_.vkAllocateMemory(gpu_.device, &info, nullptr, &memory);
        if (result != VK_SUCCESS) return result;
        void* mapped = nullptr;
        if (request.buffer) result = gpu_.vkMapMemory(gpu_.device, memory, 0, VK_WHOLE_SIZE, 0, &mapped);
        if (result != VK_SUCCESS) {
            gpu_.vkFreeMemory(gpu_.device, memory, nullptr);
            return result;
        }
        pools_[kind].push_back(
            std::make_unique<Block>(Block{kind, size, memory, static_cast<std::byte*>(mapped), Stretches(size)}));
        return VK_SUCCESS;
    }

    const Gpu& gpu_;
    std::mutex mutex_;
    std::map<Kind, Pool> pools_;
};

}  // namespace

std::shared_ptr<MemoryAllocator> createBlockAllocator(const Gpu& gpu) {
    return std::make_shared<BlockAllocator>(gpu);
}

Allocation::Allocation(GpuRef gpu, const MemoryRequest& request) {
    const VkResult result = gpu->allocator->allocate(request, range_);
    if (result == VK_ERROR_FEATURE_NOT_PRESENT) fail(codes::kDeviceLimit, "the device has no suitable type of memory");
    check(result, "allocate memory");
    if ((request.properties & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0 && !range_.mapped) {
        gpu->allocator->release(range_);
        fail(codes::kVulkanFailure, "the host's allocator did not map the memory of a buffer");
    }
    gpu_ = std::move(gpu);
}

Allocation::~Allocation() {
    if (gpu_) gpu_->allocator->release(range_);
}

}  // namespace spvmix::runtime
