#include "runtime/testing/rays.h"

#include <algorithm>

#include "runtime/program/ray_pipeline.h"

namespace spvmix::runtime {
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

std::vector<float> readCoordinates(const Literal& field, uint32_t points) {
    const ArrayDimension dimension{points, 3 * sizeof(float)};
    std::vector<float> numbers(size_t{points} * 3);
    for (const Leaf& leaf : readLeaves(field, {.columns = 3, .dimensions = {&dimension, 1}})) {
        for (size_t i = 0; i < leaf.numbers.size(); ++i)
            numbers[leaf.offset / sizeof(float) + i] = static_cast<float>(leaf.numbers[i].value_or(0));
    }
    return numbers;
}

}  // namespace

Scene::Scene(const Device& device, const Literal* content) {
    std::vector<VkAccelerationStructureInstanceKHR> instances;
    const std::span<const Literal> items = content ? content->asList() : std::span<const Literal>();
    instances.reserve(items.size());
    for (const Literal& item : items) instances.push_back(addInstance(device, item));
    VkAccelerationStructureGeometryKHR geometry{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, nullptr,
                                                VK_GEOMETRY_TYPE_INSTANCES_KHR};
    geometry.geometry.instances = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                                   nullptr,
                                   VK_FALSE,
                                   {keep(device.state()->gpu, std::as_bytes(std::span(instances)))}};
    build(device, geometry, countOf(instances));
}

VkAccelerationStructureInstanceKHR Scene::addInstance(const Device& device, const Literal& item) {
    VkAccelerationStructureInstanceKHR instance{.transform = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
                                                .mask = 0xFF};
    VkAccelerationStructureGeometryKHR geometry{.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
                                                .flags = VK_GEOMETRY_OPAQUE_BIT_KHR};
    std::vector<float> points;
    for (const Literal& field : item.asList()) {
        if (field.name == "triangle" || field.name == "box") {
            points = readCoordinates(field, field.name == "box" ? 2 : 3);
        } else if (field.name == "move") {
            const std::vector<float> offset = readCoordinates(field, 1);
            for (size_t axis = 0; axis < offset.size(); ++axis) instance.transform.matrix[axis][3] = offset[axis];
        } else if (field.name == "id") {
            instance.instanceCustomIndex = readCount(field.word) & 0xFFFFFF;
        } else if (field.name == "group") {
            instance.instanceShaderBindingTableRecordOffset = readCount(field.word) & 0xFFFFFF;
        } else if (field.name == "opaque") {
            if (readNumber(field.word, Scalar::Bool) == 0)
                geometry.flags = VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR;
        } else {
            fail(codes::kInvalidCase,
                 "an item of a scene takes 'triangle', 'box', 'move', 'id', 'group' and 'opaque', not '{}'",
                 field.name);
        }
    }
    if (points.empty()) fail(codes::kInvalidCase, "an item of a scene needs a 'triangle' or a 'box'");
    const VkDeviceAddress data = keep(device.state()->gpu, std::as_bytes(std::span(points)));
    if (points.size() * sizeof(float) == sizeof(VkAabbPositionsKHR)) {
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
                                       3 * sizeof(float),
                                       2,
                                       VK_INDEX_TYPE_NONE_KHR};
    }
    instance.accelerationStructureReference = build(device, geometry, 1);
    return instance;
}

VkDeviceAddress Scene::build(const Device& device, const VkAccelerationStructureGeometryKHR& geometry, uint32_t count) {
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

VkDeviceAddress Scene::keep(const GpuRef& gpu, std::span<const std::byte> content) {
    const AddressedBuffer input =
        createAddressed(gpu, content.size(), VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR);
    std::copy(content.begin(), content.end(), input.bytes.begin());
    buffers_.push_back(input.buffer);
    return input.address;
}

std::vector<HitGroup> takeHitGroups(CaseHeader& header) {
    std::vector<HitGroup> groups;
    const std::optional<std::string> text = header.take("hitgroups");
    if (!text) return groups;
    const Literal list = parseLiteral(*text);
    for (const Literal& item : list.asList()) {
        HitGroup& group = groups.emplace_back();
        for (const Literal& field : item.asList()) {
            if (field.name == "closesthit") {
                group.closestHit = field.word;
            } else if (field.name == "anyhit") {
                group.anyHit = field.word;
            } else if (field.name == "intersection") {
                group.intersection = field.word;
            } else {
                fail(codes::kInvalidCase, "a hit group takes 'closesthit', 'anyhit' and 'intersection', not '{}'",
                     field.name);
            }
        }
    }
    return groups;
}

void traceRays(const Device& device, LiveProgram& program, const PipelineState& state, std::array<uint32_t, 3> size) {
    const GpuRef& gpu = device.state()->gpu;
    const Reflection& reflection = program.pipeline().program().reflection();
    const VkPhysicalDeviceRayTracingPipelinePropertiesKHR limits = rayTracingLimits(*gpu);
    if (static_cast<double>(size[0]) * size[1] * size[2] > limits.maxRayDispatchInvocationCount)
        fail(codes::kDeviceLimit, "the device launches at most {} rays", limits.maxRayDispatchInvocationCount);
    const auto shadersOf = [&](Stage stage) {
        return static_cast<size_t>(std::count_if(reflection.entryPoints.begin(), reflection.entryPoints.end(),
                                                 [&](const EntryPoint& entry) { return entry.stage == stage; }));
    };
    const std::array counts{shadersOf(Stage::RayGeneration), shadersOf(Stage::Miss), shadersOf(Stage::Callable),
                            hitGroupsOf(reflection, state).size()};
    const AddressedBuffer table = createAddressed(gpu, (counts[0] + counts[1] + counts[2] + counts[3]) * kRayAlignment,
                                                  VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR);
    std::array<VkStridedDeviceAddressRegionKHR, 4> regions{};
    uint32_t group = 0;
    for (size_t kind = 0; kind < counts.size(); ++kind) {
        if (counts[kind] != 0)
            regions[kind] = {table.address + group * kRayAlignment, kRayAlignment,
                             (kind == 0 ? 1 : counts[kind]) * kRayAlignment};
        for (size_t i = 0; i < counts[kind]; ++i, ++group) {
            check(gpu->vkGetRayTracingShaderGroupHandlesKHR(gpu->device, program.pipeline().handle(), group, 1,
                                                            limits.shaderGroupHandleSize,
                                                            &table.bytes[group * kRayAlignment]),
                  "get a shader's handle");
        }
    }
    require(device.submit([&](Frame& frame) {
        require(program.bind(frame));
        gpu->vkCmdTraceRaysKHR(frame.commands(), regions.data(), &regions[1], &regions[3], &regions[2], size[0],
                               size[1], size[2]);
    }));
}

}  // namespace spvmix::runtime
