// Acceleration structures, and the table of a ray-tracing pipeline's shaders.
#include <spvmix/ray_scene.h>

#include <algorithm>

#include "runtime/program/ray_pipeline.h"
#include "runtime/vulkan/buffer.h"

namespace spvmix::runtime {

class RayStructures {
public:
    RayStructures(const Device& device, std::span<const RayInstance> items);

    VkAccelerationStructureKHR top() const { return structures_.back(); }

private:
    VkAccelerationStructureInstanceKHR addInstance(const Device& device, const RayInstance& item);
    /// Returns the address of the new structure.
    VkDeviceAddress build(const Device& device, const VkAccelerationStructureGeometryKHR& geometry, uint32_t count);
    VkDeviceAddress keep(const GpuRef& gpu, std::span<const std::byte> content);

    std::vector<BufferRef> buffers_;
    std::vector<Owned<VkAccelerationStructureKHR>> structures_;
};

namespace {

/// Vulkan allows no device to ask for more, of scratch memory or of a shader table.
constexpr size_t kRayAlignment = 256;

VkDeviceAddress alignedForRays(VkDeviceAddress address) {
    return (address + kRayAlignment - 1) / kRayAlignment * kRayAlignment;
}

struct AddressedBuffer {
    BufferRef buffer;
    VkDeviceAddress address = 0;
    std::span<std::byte> bytes;  // From `address` on.
};

AddressedBuffer createAddressed(const GpuRef& gpu, size_t size, VkBufferUsageFlags usage) {
    const BufferRef buffer =
        createBuffer(gpu, size + kRayAlignment, VK_FORMAT_UNDEFINED, usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, buffer->buffer};
    const VkDeviceAddress start = gpu->vkGetBufferDeviceAddress(gpu->device, &info);
    return {buffer, alignedForRays(start), buffer->bytes.subspan(alignedForRays(start) - start, size)};
}

/// The shaders of each group, in the four parts of a table: ray generation, miss, callable and hit.
using GroupNames = std::array<std::vector<std::vector<std::string>>, 4>;

GroupNames listGroups(const Reflection& reflection, const PipelineState& state) {
    constexpr std::array kGeneral{Stage::RayGeneration, Stage::Miss, Stage::Callable};
    GroupNames groups;
    for (size_t part = 0; part < kGeneral.size(); ++part) {
        for (const EntryPoint& entry : reflection.entryPoints)
            if (entry.stage == kGeneral[part]) groups[part].push_back({std::string(entry.name)});
    }
    for (const HitGroup& group : hitGroupsOf(reflection, state))
        groups.back().push_back({group.closestHit, group.anyHit, group.intersection});
    return groups;
}

/// Returns how many bytes the largest record has.
size_t checkRecords(const Reflection& reflection, const ShaderRecords& records) {
    size_t largest = 0;
    for (const auto& record : records) {
        const auto isIts = [&](const EntryPoint& entry) { return entry.name == record.first; };
        if (std::none_of(reflection.entryPoints.begin(), reflection.entryPoints.end(), isIts))
            fail(codes::kPipelineMismatch, "the program has no shader '{}' to give a record", record.first);
        largest = std::max(largest, record.second.size() * sizeof(uint32_t));
    }
    return largest;
}

void launchRays(const Device& device, LiveProgram& program, const PipelineState& state, std::array<uint32_t, 3> size,
                const ShaderRecords& records) {
    const GpuRef& gpu = device.state()->gpu;
    const Reflection& reflection = program.pipeline().program().reflection();
    const GroupNames groups = listGroups(reflection, state);
    if (groups.front().empty()) fail(codes::kPipelineMismatch, "the program has no ray generation shader");
    const VkPhysicalDeviceRayTracingPipelinePropertiesKHR limits = rayTracingLimits(*gpu);
    if (static_cast<double>(size[0]) * size[1] * size[2] > limits.maxRayDispatchInvocationCount)
        fail(codes::kDeviceLimit, "the device launches at most {} rays", limits.maxRayDispatchInvocationCount);
    const size_t stride = alignedForRays(limits.shaderGroupHandleSize + checkRecords(reflection, records));
    if (stride > limits.maxShaderGroupStride)
        fail(codes::kDeviceLimit, "a shader and its record take at most {} bytes", limits.maxShaderGroupStride);

    size_t total = 0;
    for (const auto& part : groups) total += part.size();
    const AddressedBuffer table = createAddressed(gpu, total * stride, VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR);
    std::array<VkStridedDeviceAddressRegionKHR, 4> regions{};
    uint32_t group = 0;
    for (size_t part = 0; part < groups.size(); ++part) {
        if (!groups[part].empty())
            regions[part] = {table.address + group * stride, stride, (part == 0 ? 1 : groups[part].size()) * stride};
        for (const std::vector<std::string>& shaders : groups[part]) {
            std::byte* const place = &table.bytes[group * stride];
            check(gpu->vkGetRayTracingShaderGroupHandlesKHR(gpu->device, program.pipeline().handle(), group++, 1,
                                                            limits.shaderGroupHandleSize, place),
                  "get a shader's handle");
            for (const std::string& shader : shaders) {
                const auto record = records.find(shader);
                if (record == records.end()) continue;
                std::ranges::copy(std::as_bytes(std::span(record->second)), place + limits.shaderGroupHandleSize);
            }
        }
    }
    require(device.submit([&](Frame& frame) {
        require(program.bind(frame));
        gpu->vkCmdTraceRaysKHR(frame.commands(), regions.data(), &regions[1], &regions[3], &regions[2], size[0],
                               size[1], size[2]);
    }));
}

}  // namespace

RayStructures::RayStructures(const Device& device, std::span<const RayInstance> items) {
    device.state()->gpu->need(VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME, "a scene for rays");
    std::vector<VkAccelerationStructureInstanceKHR> instances;
    instances.reserve(items.size());
    for (const RayInstance& item : items) instances.push_back(addInstance(device, item));
    VkAccelerationStructureGeometryKHR geometry{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, nullptr,
                                                VK_GEOMETRY_TYPE_INSTANCES_KHR};
    geometry.geometry.instances = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                                   nullptr,
                                   VK_FALSE,
                                   {keep(device.state()->gpu, std::as_bytes(std::span(instances)))}};
    build(device, geometry, countOf(instances));
}

VkAccelerationStructureInstanceKHR RayStructures::addInstance(const Device& device, const RayInstance& item) {
    constexpr uint32_t kLargest = 0xFFFFFF;
    const uint32_t corners = countOf(item.corners);
    if (corners != 2 && (corners == 0 || corners % 3 != 0))
        fail(codes::kInvalidResource, "an object has two corners of a box or three of each triangle, not {}", corners);
    if (item.id > kLargest || item.hitGroup > kLargest)
        fail(codes::kInvalidResource, "an object's id and hit group are at most {}", kLargest);

    VkAccelerationStructureGeometryKHR geometry{.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR};
    geometry.flags = item.isOpaque ? VK_GEOMETRY_OPAQUE_BIT_KHR : VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR;
    const VkDeviceAddress data = keep(device.state()->gpu, std::as_bytes(std::span(item.corners)));
    if (corners == 2) {
        geometry.geometryType = VK_GEOMETRY_TYPE_AABBS_KHR;
        geometry.geometry.aabbs = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                                   nullptr,
                                   {data},
                                   sizeof(VkAabbPositionsKHR)};
    } else {
        geometry.geometry.triangles = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                                       nullptr,
                                       VK_FORMAT_R32G32B32_SFLOAT,
                                       {data},
                                       sizeof(Float3),
                                       corners - 1,
                                       VK_INDEX_TYPE_NONE_KHR};
    }
    const Float3& at = item.position;
    return {.transform = {{{1, 0, 0, at[0]}, {0, 1, 0, at[1]}, {0, 0, 1, at[2]}}},
            .instanceCustomIndex = item.id & kLargest,
            .mask = 0xFF,
            .instanceShaderBindingTableRecordOffset = item.hitGroup & kLargest,
            .accelerationStructureReference = build(device, geometry, std::max(corners / 3, 1U))};
}

VkDeviceAddress RayStructures::build(const Device& device, const VkAccelerationStructureGeometryKHR& geometry,
                                     uint32_t count) {
    const GpuRef& gpu = device.state()->gpu;
    const bool isTop = geometry.geometryType == VK_GEOMETRY_TYPE_INSTANCES_KHR;
    VkAccelerationStructureBuildGeometryInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = isTop ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
        .geometryCount = 1,
        .pGeometries = &geometry};
    VkAccelerationStructureBuildSizesInfoKHR sizes{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    gpu->vkGetAccelerationStructureBuildSizesKHR(gpu->device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info,
                                                 &count, &sizes);
    buffers_.push_back(
        createAddressed(gpu, sizes.accelerationStructureSize, VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR)
            .buffer);
    structures_.push_back(make(gpu, gpu->vkCreateAccelerationStructureKHR, gpu->vkDestroyAccelerationStructureKHR,
                               {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR, nullptr, 0,
                                buffers_.back()->buffer, 0, sizes.accelerationStructureSize, info.type},
                               "create an acceleration structure"));
    const AddressedBuffer scratch = createAddressed(gpu, sizes.buildScratchSize, 0);
    info.dstAccelerationStructure = structures_.back();
    info.scratchData.deviceAddress = scratch.address;
    const VkAccelerationStructureBuildRangeInfoKHR range{count};
    const VkAccelerationStructureBuildRangeInfoKHR* ranges = &range;
    require(device.submit(
        [&](Frame& frame) { gpu->vkCmdBuildAccelerationStructuresKHR(frame.commands(), 1, &info, &ranges); }));
    const VkAccelerationStructureDeviceAddressInfoKHR built{
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, nullptr, structures_.back()};
    return gpu->vkGetAccelerationStructureDeviceAddressKHR(gpu->device, &built);
}

VkDeviceAddress RayStructures::keep(const GpuRef& gpu, std::span<const std::byte> content) {
    const AddressedBuffer input =
        createAddressed(gpu, content.size(), VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR);
    std::copy(content.begin(), content.end(), input.bytes.begin());
    buffers_.push_back(input.buffer);
    return input.address;
}

}  // namespace spvmix::runtime

namespace spvmix {

Result<RayScene> RayScene::create(const Device& device, std::span<const RayInstance> instances) {
    return runtime::attemptResult(
        [&] { return RayScene(std::make_shared<runtime::RayStructures>(device, instances)); });
}

Buffer RayScene::buffer() const {
    return Buffer::wrapScene(state_->top());
}

Diagnostics traceRays(const Device& device, LiveProgram& program, const PipelineState& state,
                      std::array<uint32_t, 3> size, const ShaderRecords& records) {
    return runtime::attempt([&] { runtime::launchRays(device, program, state, size, records); });
}

}  // namespace spvmix
