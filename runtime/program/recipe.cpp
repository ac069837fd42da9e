#include "runtime/program/recipe.h"

#include <algorithm>

#include "ir/types/constant.h"
#include "ir/types/scalar_traits.h"
#include "support/hash.h"

namespace spvmix::runtime {
namespace {

/// For items without padding.
template <class Items>
std::string keyOfList(const Items& items) {
    std::string key = keyOf(items.size());
    return key.append(reinterpret_cast<const char*>(items.data()), std::span(items).size_bytes());
}

/// What both halves of a graphics pipeline depend on.
std::string keyOfCommon(const Recipe& recipe, StageMask stages) {
    const Reflection& reflection = recipe.pipeline.program.reflection();
    const PipelineState& state = recipe.state;
    std::string key = keyOf(stages, recipe.pipeline.layout.object.get(), recipe.options.renderPassIdentity,
                            state.subpass, state.viewMask) +
                      keyOfList(state.dynamicStates);
    const Specialisation constants = specialise(reflection, state, stages);
    for (const VkSpecializationMapEntry& entry : constants.entries) key += keyOf(entry.constantID);
    key += keyOfList(constants.values);
    for (const EntryPoint& entry : reflection.entryPoints) {
        if ((maskOf(entry.stage) & stages) != 0) key += keyOf(entry.stage, entry.hash);
    }
    return key;
}

}  // namespace

Specialisation specialise(const Reflection& reflection, const PipelineState& state, StageMask stages) {
    Specialisation result;
    for (const SpecialisationConstant& constant : reflection.specialisationConstants) {
        const auto given = state.constants.find(constant.key);
        const auto hasSameId = [&](const VkSpecializationMapEntry& entry) { return entry.constantID == constant.id; };
        if (given == state.constants.end() || (constant.stages & stages) == 0 ||
            std::any_of(result.entries.begin(), result.entries.end(), hasSameId))
            continue;
        const size_t size = constant.scalar == Scalar::Bool ? sizeof(VkBool32) : ir::traitsOf(constant.scalar).bytes;
        result.entries.push_back({constant.id, countOf(result.values) * uint32_t{sizeof(uint64_t)}, size});
        result.values.push_back(ir::numberToLane(constant.scalar, given->second));
    }
    return result;
}

std::string keyOfState(const PipelineState& state, uint64_t renderPassIdentity) {
    std::string key =
        keyOf(state.zeroMissingAttributes, state.topology.value_or(VK_PRIMITIVE_TOPOLOGY_MAX_ENUM), state.cullMode,
              state.frontFace, state.depthFormat, state.depthCompare, state.depthWrite, state.stencilFormat,
              state.samples, renderPassIdentity, state.subpass, state.immutableSamplers, state.appliesPassState,
              state.unsizedArrayLength, state.depthBias.has_value(), state.depthBias.value_or(DepthBias()),
              state.depthClamp, state.alphaToCoverage, state.primitiveRestart, state.polygonMode, state.viewMask,
              state.hooks.get(), state.vertexAttributes.size(), state.constants.size(), state.hitGroups.size());
    key += keyOfList(state.vertexBindings) + keyOfList(state.colourTargets) + keyOfList(state.dynamicStates);
    for (const VertexAttribute& each : state.vertexAttributes)
        key += keyOfList(each.semantic) + keyOf(each.format, each.offset, each.binding);
    for (const auto& [name, value] : state.constants) key += keyOfList(name) + keyOf(value);
    for (const HitGroup& each : state.hitGroups)
        key += keyOfList(each.closestHit) + keyOfList(each.anyHit) + keyOfList(each.intersection);
    for (const HostSet& set : state.hostSets) {
        key += keyOf(set.number, set.layout, set.bindings.size());
        for (const VkDescriptorSetLayoutBinding& each : set.bindings)
            key += keyOf(each.binding, each.descriptorType, each.descriptorCount, each.stageFlags);
    }
    return key;
}

std::string keyOfWhole(const Recipe& recipe) {
    const std::span<const uint32_t> words = recipe.pipeline.program.words();
    return keyOf(ir::hashBytes({reinterpret_cast<const char*>(words.data()), words.size_bytes()})) +
           keyOfGeometryHalf(recipe) + keyOfPixelHalf(recipe) +
           keyOfState(recipe.state, recipe.options.renderPassIdentity);
}

std::string keyOfGeometryHalf(const Recipe& recipe) {
    const VkPipelineRasterizationStateCreateInfo& raster = recipe.fixed.raster;
    return keyOfCommon(recipe, ~maskOf(Stage::Fragment)) + keyOfList(recipe.input.bindings) +
           keyOfList(recipe.input.attributes) +
           keyOf(recipe.state.topology.value_or(VK_PRIMITIVE_TOPOLOGY_MAX_ENUM), recipe.state.primitiveRestart,
                 raster.depthClampEnable, raster.polygonMode, raster.cullMode, raster.frontFace, raster.depthBiasEnable,
                 raster.depthBiasConstantFactor, raster.depthBiasClamp, raster.depthBiasSlopeFactor);
}

std::string keyOfPixelHalf(const Recipe& recipe) {
    const VkPipelineDepthStencilStateCreateInfo& tests = recipe.fixed.depthStencil;
    const PipelineState& state = recipe.state;
    return keyOfCommon(recipe, maskOf(Stage::Fragment)) + keyOfList(recipe.fixed.blends) +
           keyOfList(state.colourTargets) +
           keyOf(state.depthFormat, state.stencilFormat, state.samples, state.alphaToCoverage, tests.depthTestEnable,
                 tests.depthWriteEnable, tests.depthCompareOp, tests.stencilTestEnable, tests.front, tests.back);
}

}  // namespace spvmix::runtime
