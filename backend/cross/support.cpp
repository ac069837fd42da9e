// Refuses programs that need a feature which the target lacks.
#include <fmt/core.h>

#include <algorithm>
#include <spirv/unified1/spirv.hpp>

#include "backend/codes.h"
#include "backend/cross/cross.h"
#include "ir/types/image_formats.h"
#include "ir/types/layout.h"
#include "ir/types/stage_traits.h"
#include "support/diagnostics.h"

namespace spvmix::backend {
namespace {

constexpr uint32_t bitOf(Target target) {
    return 1U << static_cast<unsigned>(target);
}

constexpr uint32_t kGlsl = bitOf(Target::Glsl);
constexpr uint32_t kEssl = bitOf(Target::Essl);
constexpr uint32_t kHlsl = bitOf(Target::Hlsl);
constexpr uint32_t kMsl = bitOf(Target::Msl);

template <spv::Op Opcode>
bool is(const Instruction& instruction) {
    return instruction.opcode == Opcode;
}

template <spv::Op Opcode, size_t Word, uint32_t Value>
bool has(const Instruction& instruction) {
    return instruction.opcode == Opcode && instruction.words[Word] == Value;
}

template <spv::BuiltIn Which>
bool isBuiltIn(const Instruction& instruction) {
    return has<spv::OpDecorate, 2, spv::DecorationBuiltIn>(instruction) && instruction.words[3] == Which;
}

bool isWaveIntrinsic(const Instruction& instruction) {
    return (instruction.opcode >= spv::OpGroupNonUniformElect &&
            instruction.opcode <= spv::OpGroupNonUniformQuadSwap) ||
           isBuiltIn<spv::BuiltInSubgroupSize>(instruction) ||
           isBuiltIn<spv::BuiltInSubgroupLocalInvocationId>(instruction);
}

bool hasComputeDerivatives(const Instruction& instruction) {
    return has<spv::OpCapability, 1, spv::CapabilityComputeDerivativeGroupQuadsNV>(instruction) ||
           has<spv::OpCapability, 1, spv::CapabilityComputeDerivativeGroupLinearNV>(instruction);
}

bool isImageOfRareFormat(const Instruction& instruction) {
    return instruction.opcode == spv::OpTypeImage && ir::isExtendedFormat(instruction.words[8]);
}

struct Gap {
    uint32_t targets;
    std::string_view feature;
    bool (*isShownBy)(const Instruction&);
};

constexpr std::array kGaps{
    Gap{kEssl | kMsl, "'double'", has<spv::OpTypeFloat, 2, 64>},
    Gap{kGlsl | kEssl | kHlsl | kMsl, "'float16_t'", has<spv::OpTypeFloat, 2, 16>},
    Gap{kGlsl | kEssl | kHlsl | kMsl, "16-bit integers", has<spv::OpTypeInt, 2, 16>},
    Gap{kGlsl | kEssl | kHlsl | kMsl, "64-bit integers", has<spv::OpTypeInt, 2, 64>},
    Gap{kMsl, "'SV_CullDistance'", isBuiltIn<spv::BuiltInCullDistance>},
    Gap{kMsl, "atomics on textures and typed buffers", is<spv::OpImageTexelPointer>},
    Gap{kEssl, "coarse and fine derivatives", has<spv::OpCapability, 1, spv::CapabilityDerivativeControl>},
    Gap{kEssl, "'CalculateLevelOfDetail'", is<spv::OpImageQueryLod>},
    Gap{kEssl, "a query of a texture's mip count", is<spv::OpImageQueryLevels>},
    Gap{kEssl, "a query of a texture's sample count", is<spv::OpImageQuerySamples>},
    Gap{kEssl, "a one-dimensional texture", has<spv::OpTypeImage, 3, spv::Dim1D>},
    Gap{kEssl, "an image in one of the extended formats, such as 'rg32f'", isImageOfRareFormat},
    Gap{kEssl | kHlsl, "'SV_ViewportArrayIndex'", isBuiltIn<spv::BuiltInViewportIndex>},
    Gap{kEssl | kHlsl, "'SV_StencilRef'", isBuiltIn<spv::BuiltInFragStencilRefEXT>},
    Gap{kGlsl | kEssl | kHlsl | kMsl, "the status of a texture read",
        has<spv::OpCapability, 1, spv::CapabilitySparseResidency>},
    Gap{kGlsl | kEssl | kHlsl | kMsl, "derivatives in a compute stage", hasComputeDerivatives},
    Gap{kGlsl | kEssl | kHlsl | kMsl, "'IsHelperLane'", is<spv::OpIsHelperInvocationEXT>},
    Gap{kEssl | kHlsl | kMsl, "the arguments of a draw, such as 'SV_DrawIndex'",
        has<spv::OpCapability, 1, spv::CapabilityDrawParameters>},
    Gap{kHlsl, "'GatherCmp'", is<spv::OpImageDrefGather>},
    Gap{kEssl, "an array of buffers that is indexed at run time",
        has<spv::OpCapability, 1, spv::CapabilityStorageBufferArrayDynamicIndexing>},
    Gap{kEssl, "an array of images that is indexed at run time",
        has<spv::OpCapability, 1, spv::CapabilityStorageImageArrayDynamicIndexing>},
    Gap{kGlsl | kEssl, "wave intrinsics", isWaveIntrinsic},
    Gap{kGlsl | kEssl, "'NonUniformResourceIndex'", has<spv::OpDecorate, 2, spv::DecorationNonUniform>},
};

/// The first field, however deep, that HLSL would put elsewhere. It has no `packoffset` inside a struct.
const StructField* findMisplacedField(const ValueType& type) {
    uint32_t end = 0;
    for (const StructField& field : type.fields()) {
        const bool startsRegister = !field.type.dimensions.empty() || field.type.fieldCount != 0;
        const uint32_t offset = ir::roundUp(end, ir::traitsOf(field.type.scalar).bytes);
        if (field.offset != (startsRegister || offset % 16 + field.size > 16 ? ir::roundUp(offset, 16) : offset))
            return &field;
        if (const StructField* inner = findMisplacedField(field.type)) return inner;
        end = field.offset + field.size;
    }
    return nullptr;
}

/// Whether each element and each line of a matrix, however deep, starts a register, as it must in a 'cbuffer'.
bool hasRegisterStrides(const ValueType& type) {
    bool fits = type.matrixStride % 16 == 0;
    for (const ArrayDimension& dimension : type.dimensions) fits = fits && dimension.stride % 16 == 0;
    for (const StructField& field : type.fields()) fits = fits && hasRegisterStrides(field.type);
    return fits;
}

void checkHlslStructs(const ConstantBuffer& buffer, Diagnostics& errors) {
    for (const BufferMember& member : buffer.members) {
        if (buffer.stages && !hasRegisterStrides(member.type)) {
            errors.push_back(
                {.code = std::string(codes::kTargetLayout),
                 .message = fmt::format("HLSL cannot pack the arrays or matrices of '{}' so closely", member.key),
                 .notes = {{"use a 'cbuffer' in place of push constants"}}});
            continue;
        }
        const StructField* field = buffer.stages ? findMisplacedField(member.type) : nullptr;
        if (!field) continue;
        errors.push_back(makeError(
            codes::kTargetLayout,
            fmt::format("HLSL cannot put the field '{}' of '{}' at offset {}", field->name, member.key, field->offset),
            {}, {{"use the layout 'd3d', and put a struct's arrays, matrices and structs after its other fields"}}));
    }
}

}  // namespace

std::string_view titleOf(Target target) {
    constexpr std::array<std::string_view, 5> kTitles{"SPIR-V", "GLSL", "GLSL ES", "HLSL", "MSL"};
    return kTitles[static_cast<size_t>(target)];
}

std::string_view titleOf(Stage stage) {
    return ir::traitsOf(stage).title;
}

Diagnostics checkPipeline(const Reflection& reflection, Target target) {
    Diagnostics errors;
    const bool isText = (bitOf(target) & (kGlsl | kEssl | kHlsl | kMsl)) != 0;
    for (const EntryPoint& entry : reflection.entryPoints) {
        const bool isOptional = ir::traitsOf(entry.stage).takesSeveralVertices;
        const bool needsSpirv = isText && (maskOf(entry.stage) & (ir::kMeshStages | ir::kRayStages)) != 0;
        if (!needsSpirv && (!isOptional || !(bitOf(target) & (kHlsl | kMsl)))) continue;
        errors.push_back(makeError(
            codes::kTargetStage,
            fmt::format("the {} stage '{}' cannot be written as {}", titleOf(entry.stage), entry.name, titleOf(target)),
            {},
            {{needsSpirv ? "only SPIR-V can have this stage"
                         : "this target takes vertex, pixel and compute stages only"}}));
    }
    for (const Resource& resource : reflection.resources) {
        if (!isText || resource.kind != ResourceKind::AccelerationStructure) continue;
        errors.push_back(makeError(
            codes::kTargetFeature,
            fmt::format("the acceleration structure '{}' cannot be written as {}", resource.key, titleOf(target))));
    }
    const bool isScalar = ir::rulesOf(reflection.layout) == ir::LayoutRules::Scalar;
    if (target == Target::Hlsl && !isScalar) {
        for (const ConstantBuffer& buffer : reflection.constantBuffers) checkHlslStructs(buffer, errors);
        if (reflection.pushConstants) checkHlslStructs(*reflection.pushConstants, errors);
    }
    // SPIRV-Cross would not notice that a matrix's lines lie closer than these languages can put them.
    if (isScalar && bitOf(target) & (kGlsl | kEssl | kHlsl)) {
        errors.push_back(
            makeError(codes::kTargetLayout,
                      fmt::format("{} cannot express the layout '{}'", titleOf(target), nameOf(reflection.layout)), {},
                      {{fmt::format("use the layout '{}'", nameOf(defaultLayout(target)))}}));
    }
    return errors;
}

bool passesImages(const ParsedModule& module) {
    constexpr uint32_t kWithoutSampler = 2;
    std::vector<bool> isImage(module.bound());
    for (const Instruction& instruction : module.instructions) {
        const std::span<const uint32_t> words = instruction.words;
        if (instruction.opcode == spv::OpTypeImage) isImage[words[1]] = words[7] == kWithoutSampler;
        if (instruction.opcode == spv::OpTypeArray) isImage[words[1]] = isImage[words[2]];
        if (instruction.opcode == spv::OpTypePointer) isImage[words[1]] = isImage[words[3]];
        if (instruction.opcode == spv::OpFunctionParameter && isImage[words[1]]) return true;
    }
    return false;
}

Diagnostic lacksFeature(Target target, Stage stage, std::string_view feature) {
    return makeError(codes::kTargetFeature, fmt::format("the {} stage uses {}, which cannot be written as {}",
                                                        titleOf(stage), feature, titleOf(target)));
}

Diagnostics checkFeatures(const ParsedModule& module, Stage stage, Target target) {
    Diagnostics errors;
    for (const Gap& gap : kGaps) {
        if (gap.targets & bitOf(target) &&
            std::any_of(module.instructions.begin(), module.instructions.end(), gap.isShownBy)) {
            errors.push_back(lacksFeature(target, stage, gap.feature));
        }
    }
    return errors;
}

}  // namespace spvmix::backend
