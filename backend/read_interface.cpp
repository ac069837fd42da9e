// Reflects a foreign module with SPIRV-Cross.
#include <fmt/core.h>
#include <spvmix/read_interface.h>
#include <spirv-tools/libspirv.hpp>
#include <spirv_cross/spirv_cross.hpp>

#include "backend/codes.h"
#include "backend/stack_need.h"
#include "ir/reflection/transition/spelling.h"
#include "ir/types/stage_traits.h"
#include "support/diagnostics.h"

namespace spvmix {

namespace {

namespace cross = spirv_cross;
using Member = ShaderInterface::Member;

std::string stageName(spv::ExecutionModel model) {
    if (const auto stage = ir::stageWhere(&ir::StageTraits::model, model)) return std::string(nameOf(*stage));
    switch (model) {
        case spv::ExecutionModelRayGenerationKHR: return "ray_generation";
        case spv::ExecutionModelIntersectionKHR: return "intersection";
        case spv::ExecutionModelAnyHitKHR: return "any_hit";
        case spv::ExecutionModelClosestHitKHR: return "closest_hit";
        case spv::ExecutionModelMissKHR: return "miss";
        case spv::ExecutionModelCallableKHR: return "callable";
        case spv::ExecutionModelTaskNV:
        case spv::ExecutionModelTaskEXT: return "task";
        case spv::ExecutionModelMeshNV:
        case spv::ExecutionModelMeshEXT: return "mesh";
        default: return fmt::format("model_{}", static_cast<uint32_t>(model));
    }
}

std::string scalarName(const cross::SPIRType& type) {
    switch (type.basetype) {
        case cross::SPIRType::Boolean: return "bool";
        case cross::SPIRType::Int: return "int";
        case cross::SPIRType::UInt: return "uint";
        case cross::SPIRType::Half: return "half";
        case cross::SPIRType::Float: return "float";
        case cross::SPIRType::Double: return "double";
        case cross::SPIRType::SByte:
        case cross::SPIRType::Short:
        case cross::SPIRType::Int64: return fmt::format("int{}_t", type.width);
        default: return fmt::format("uint{}_t", type.width);
    }
}

TextureShape shapeOf(spv::Dim dimension) {
    switch (dimension) {
        case spv::Dim1D: return TextureShape::Line;
        case spv::Dim3D: return TextureShape::Volume;
        case spv::DimCube: return TextureShape::Cube;
        case spv::DimBuffer: return TextureShape::None;
        default: return TextureShape::Plane;
    }
}

class InterfaceReader : private cross::Compiler {
public:
    explicit InterfaceReader(std::span<const uint32_t> words) : Compiler(words.data(), words.size()) {}

    // From SPIR-V 1.4 on, each entry point lists only the resources that it uses.
    ShaderInterface read() {
        for (const cross::EntryPoint& entry : get_entry_points_and_stages()) {
            found_.stages.push_back(stageName(entry.execution_model));
            set_entry_point(entry.name, entry.execution_model);
            const cross::ShaderResources resources = get_shader_resources();
            addBlocks(resources.uniform_buffers, BindingKind::UniformBlock);
            addBlocks(resources.storage_buffers, BindingKind::StorageBuffer);
            for (const auto* textures :
                 {&resources.separate_images, &resources.sampled_images, &resources.subpass_inputs})
                addOpaque(*textures, BindingKind::Texture);
            addOpaque(resources.storage_images, BindingKind::Image);
            addOpaque(resources.separate_samplers, BindingKind::Sampler);
            addOpaque(resources.acceleration_structures, BindingKind::AccelerationStructure);
            for (const cross::Resource& block : resources.push_constant_buffers)
                for (const Member& member : membersOf(get_type(block.base_type_id)))
                    found_.bindings.push_back({BindingKind::PushConstant, member.name, 0, member.offset, member.type});
        }
        return std::move(found_);
    }

private:
    ShaderInterface::Binding& add(const cross::Resource& resource, BindingKind kind, const std::string& name) {
        const uint32_t set = get_decoration(resource.id, spv::DecorationDescriptorSet);
        const uint32_t slot = get_decoration(resource.id, spv::DecorationBinding);
        const cross::SPIRType& type = get_type(resource.type_id);
        std::vector<ArrayDimension> dimensions;
        for (size_t i = type.array.size(); i-- > 0;) dimensions.push_back({lengthOf(type, i), 0});
        found_.bindings.push_back({kind, name.empty() ? fmt::format("set{}_binding{}", set, slot) : name, set, slot,
                                   ir::spellDimensions(dimensions)});
        return found_.bindings.back();
    }

    // GLSL names a block by its type. HLSL compilers share one type among buffers, or give it a made-up name.
    const std::string& blockName(const cross::Resource& block) const {
        const std::string& typeName = get_name(block.base_type_id);
        const std::string& variableName = get_name(block.id);
        const bool isHlsl = ir.source.hlsl || typeName.starts_with("type.");
        return typeName.empty() || (isHlsl && !variableName.empty()) ? variableName : typeName;
    }

    void addBlocks(const cross::SmallVector<cross::Resource>& blocks, BindingKind kind) {
        constexpr uint32_t kRegisterBytes = 16;
        for (const cross::Resource& block : blocks) {
            const cross::SPIRType& type = get_type(block.base_type_id);
            ShaderInterface::Binding& binding = add(block, kind, blockName(block));
            binding.members = membersOf(type);
            binding.size = binding.members.empty() ? 0 : static_cast<uint32_t>(get_declared_struct_size(type));
            if (kind == BindingKind::UniformBlock)
                binding.size = (binding.size + kRegisterBytes - 1) / kRegisterBytes * kRegisterBytes;
        }
    }

    void addOpaque(const cross::SmallVector<cross::Resource>& resources, BindingKind kind) {
        for (const cross::Resource& resource : resources)
            add(resource, kind, get_name(resource.id))
                .type.insert(0, spellOpaque(get_type(resource.base_type_id), kind));
    }

    std::string spellOpaque(const cross::SPIRType& type, BindingKind kind) const {
        if (kind == BindingKind::Sampler) return "SamplerState";
        if (kind == BindingKind::AccelerationStructure) return "RaytracingAccelerationStructure";
        const std::string scalar = scalarName(get_type(type.image.type));
        if (type.image.dim == spv::DimSubpassData)
            return fmt::format("SubpassInput{}<{}>", type.image.ms ? "MS" : "", scalar);
        const Resource traits{.kind = kind == BindingKind::Image ? ResourceKind::Image : ResourceKind::Texture,
                              .shape = shapeOf(type.image.dim),
                              .isLayered = type.image.arrayed,
                              .isMultisampled = type.image.ms,
                              .format = type.image.format};
        std::string texture = ir::spellImage(traits, scalar);
        if (type.basetype != cross::SPIRType::SampledImage || type.image.dim == spv::DimBuffer) return texture;
        return texture + (type.image.depth ? " with comparison sampler" : " with sampler");
    }

    uint32_t lengthOf(const cross::SPIRType& array, size_t dimension) const {
        return array.array_size_literal[dimension] ? array.array[dimension]
                                                   : evaluate_constant_u32(array.array[dimension]);
    }

    std::vector<Member> membersOf(const cross::SPIRType& structure) const {
        std::vector<Member> members;
        for (uint32_t i = 0; i < structure.member_types.size(); ++i) {
            const uint32_t offset = get_member_decoration(structure.self, i, spv::DecorationOffset);
            Member member{get_member_name(structure.self, i), offset, spellMember(structure, i)};
            const bool isRuntimeArray =
                member.type.find("[stride") != std::string::npos && structure.member_types.size() == 1;
            if (member.name.empty())
                member.name = isRuntimeArray ? std::string(ir::kElementsName) : fmt::format("offset{}", offset);
            members.push_back(std::move(member));
        }
        return members;
    }

    std::string spellMember(const cross::SPIRType& structure, uint32_t member) const {
        std::vector<ArrayDimension> dimensions;
        uint32_t id = structure.member_types[member];
        // A pointer to an array shares the array's dimensions, and pointers can form cycles, so they end the descent.
        const auto isArray = [&](const cross::SPIRType& type) {
            return type.parent_type && type.array.size() > get_type(type.parent_type).array.size();
        };
        for (; isArray(get_type(id)); id = get_type(id).parent_type) {
            const cross::SPIRType& array = get_type(id);
            dimensions.push_back(
                {lengthOf(array, array.array.size() - 1), get_decoration(id, spv::DecorationArrayStride)});
        }
        return spellElement(get_type(id), structure, member) + ir::spellDimensions(dimensions);
    }

    std::string spellElement(const cross::SPIRType& type, const cross::SPIRType& structure, uint32_t member) const {
        if (type.pointer) return "pointer";
        if (type.basetype == cross::SPIRType::Struct) return ir::spellStruct(membersOf(type));
        // SPIR-V's columns are HLSL's rows.
        return ir::spellNumeric(scalarName(type), type.columns, type.vecsize,
                                !has_member_decoration(structure.self, member, spv::DecorationRowMajor),
                                type.columns > 1 ? type_struct_member_matrix_stride(structure, member) : 0);
    }

    ShaderInterface found_;
};

// SPIRV-Cross trusts its input. The rules are SPIR-V's own, as another compiler may target any API.
std::string findFault(std::span<const uint32_t> words) {
    std::string fault;
    spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
    tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
        if (fault.empty()) fault = message;
    });
    spvtools::ValidatorOptions options;
    options.SetSkipBlockLayout(true);
    options.SetBeforeHlslLegalization(true);
    if (words.empty()) return "it is empty";
    const auto run = [&] { return tools.Validate(words.data(), words.size(), options); };
    return ir::withStack(backend::toolsStackBytes(words), run) ? "" : fault.substr(0, fault.find('\n'));
}

}  // namespace

Result<ShaderInterface> readInterface(std::span<const uint32_t> words, std::string_view fileName) {
    std::string fault = findFault(words);
    try {
        if (fault.empty())
            return {ir::withStack(backend::crossStackBytes(words), [&] { return InterfaceReader(words).read(); })};
    } catch (const cross::CompilerError& error) {
        fault = error.what();
    }
    return {std::nullopt,
            {makeError(backend::codes::kInvalidModule, "this is not a SPIR-V program that can be read",
                       {std::string(fileName)}, {{fault}})}};
}

}  // namespace spvmix
