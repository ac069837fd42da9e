// Drives SPIRV-Cross: gives each stage's variables their names and slots, and turns its exceptions into diagnostics.
#include <fmt/core.h>

#include <algorithm>
#include <spirv_cross/spirv_msl.hpp>

#include "backend/codes.h"
#include "backend/cross/cross.h"
#include "backend/cross/glsl_compiler.h"
#include "backend/cross/hlsl_compiler.h"
#include "backend/cross/names.h"
#include "backend/cross/slots.h"
#include "backend/rewrite/rewrite.h"
#include "backend/stack_need.h"

namespace spvmix::backend {
namespace {

/// A variable of a stage, and where it is bound.
struct Bound {
    uint32_t id = 0;  // 0 if the optimiser left no use of a combined sampler.
    TargetBinding binding;
};

bool isSamePlace(const TargetBinding& a, const TargetBinding& b) {
    return a.slotClass == b.slotClass && a.slot == b.slot;
}

/// "TEXCOORD3" and 2 give "TEXCOORD5".
std::string laterSemantic(std::string_view semantic, uint32_t step) {
    const size_t digits = semantic.find_last_not_of("0123456789") + 1;
    const uint64_t index = std::strtoull(std::string(semantic.substr(digits)).c_str(), nullptr, 10);
    return fmt::format("{}{}", semantic.substr(0, digits), index + step);
}

class StageWriter {
public:
    /// `slots` are shared by the stages that share the target's numbers. `suffix` ends the name of each uniform.
    StageWriter(const StageModule& module, const Reflection& reflection, std::span<const Descriptor> descriptors,
                Slots& slots, Target target, std::string_view suffix)
        : module_(module),
          reflection_(reflection),
          descriptors_(descriptors),
          slots_(slots),
          target_(target),
          suffix_(suffix) {}

    /// `next` is the stage that this one feeds, or null.
    Result<TargetCode> write(const StageModule* next) {
        try {
            if (target_ == Target::Hlsl) return writeHlsl();
            return target_ == Target::Msl ? writeMsl() : writeGlsl(next);
        } catch (const std::exception& refusal) {
            return {.diagnostics = {explain(refusal.what())}};
        }
    }

private:
    Result<TargetCode> writeGlsl(const StageModule* next) {
        const bool isEs = target_ == Target::Essl;
        GlslCompiler compiler(module_.words, isEs);
        if (isEs && next) compiler.matchInterpolation(next->words);
        for (const cross::Resource& image : compiler.get_shader_resources().storage_images) {
            const Descriptor* descriptor = descriptorOf(compiler, image.id);
            if (isEs || !descriptor || !lacksFormat(*descriptor->resource)) continue;
            compiler.setFallbackFormat(image.id, formatFor(descriptor->resource->element));
        }
        if (!module_.unoptimised.empty()) {
            cross::CompilerGLSL original(module_.unoptimised);
            for (Bound& pair : combineSamplers(original)) bound_.push_back({0, std::move(pair.binding)});
        }
        for (Bound& pair : combineSamplers(compiler)) {
            std::erase_if(bound_,
                          [&](const Bound& other) { return !other.id && isSamePlace(other.binding, pair.binding); });
            bound_.push_back(std::move(pair));
        }
        TargetCode code = compile(compiler);
        // SPIRV-Cross gives such a look-up one coordinate too few.
        if (code.bytes.find("uniform sampler1DShadow ") != std::string::npos) {
            return {.diagnostics = {lacksFeature(target_, module_.stage, "a comparison on a 'Texture1D'")}};
        }
        if (isEs && std::any_of(bound_.begin(), bound_.end(),
                                [&](const Bound& variable) { return compiler.isTwoWayImage(variable.id); })) {
            return {.diagnostics = {lacksFeature(target_, module_.stage,
                                                 "an image of several channels for both reading and writing")}};
        }
        return {std::move(code)};
    }

    Result<TargetCode> writeHlsl() {
        HlslCompiler compiler(module_.words);
        cross::CompilerHLSL::Options options;
        options.shader_model = shaderModelFor(compiler);
        options.point_size_compat = true;
        options.flatten_matrix_vertex_input_semantics = true;
        compiler.set_hlsl_options(options);
        for (const Varying& input : reflection_.vertexInputs) {
            uint32_t locations = input.type.rows;
            for (const ArrayDimension& dimension : input.type.dimensions) locations *= dimension.count;
            for (uint32_t i = 0; i < locations; ++i) {
                compiler.add_vertex_attribute_remap({input.location + i, laterSemantic(input.semantic, i)});
            }
        }
        TargetCode code = compile(compiler);
        code.bytes.insert(0,
                          fmt::format("// Shader model {}.{}\n", options.shader_model / 10, options.shader_model % 10));
        return {std::move(code)};
    }

    uint32_t shaderModelFor(const cross::Compiler& compiler) const {
        const auto& capabilities = compiler.get_declared_capabilities();
        const auto has = [&](spv::Capability capability) {
            return std::find(capabilities.begin(), capabilities.end(), capability) != capabilities.end();
        };
        for (uint32_t wave = spv::CapabilityGroupNonUniform; wave <= spv::CapabilityGroupNonUniformQuad; ++wave) {
            if (has(static_cast<spv::Capability>(wave))) return 60;
        }
        const bool fitsDirect3D11 = slots_.used(SlotClass::UniformBuffer) <= 14 &&
                                    slots_.used(SlotClass::Sampler) <= 16 && slots_.used(SlotClass::Texture) <= 128 &&
                                    slots_.used(SlotClass::UnorderedAccess) <= 64;
        return fitsDirect3D11 && !has(spv::CapabilityShaderNonUniform) ? 50 : 51;
    }

    Result<TargetCode> writeMsl() {
        cross::CompilerMSL compiler(module_.words);
        cross::CompilerMSL::Options options;
        options.set_msl_version(2, 3);
        options.enable_decoration_binding = true;
        options.texture_buffer_native = true;
        options.pad_fragment_output_components = true;
        options.buffer_size_buffer_index = slots_.used(SlotClass::Buffer);
        compiler.set_msl_options(options);
        TargetCode code = compile(compiler);

        uint32_t buffers = slots_.used(SlotClass::Buffer);
        if (compiler.needs_buffer_size_buffer()) {
            const std::string name = "spvBufferSizeConstants";
            code.bindings.push_back({.key = name, .name = name, .slotClass = SlotClass::Buffer, .slot = buffers++});
        }
        if (buffers <= 31 && slots_.used(SlotClass::Sampler) <= 16 && slots_.used(SlotClass::Texture) <= 128) {
            return {std::move(code)};
        }
        return {.diagnostics = {lacksFeature(target_, module_.stage, "over 31 buffers, 128 textures or 16 samplers")}};
    }

    const Descriptor* descriptorOf(const cross::Compiler& compiler, uint32_t id) const {
        const bool isPushConstant = compiler.get_storage_class(id) == spv::StorageClassPushConstant;
        if (!isPushConstant && !compiler.has_decoration(id, spv::DecorationBinding)) return nullptr;
        const uint32_t set = compiler.get_decoration(id, spv::DecorationDescriptorSet);
        const uint32_t binding = compiler.get_decoration(id, spv::DecorationBinding);
        for (const Descriptor& descriptor : descriptors_) {
            if (descriptor.isPushConstant == isPushConstant && descriptor.set == set && descriptor.binding == binding) {
                return &descriptor;
            }
        }
        return nullptr;
    }

    /// GLSL has one variable for each pair of a texture and a sampler that are used together.
    std::vector<Bound> combineSamplers(cross::Compiler& compiler) {
        const uint32_t standIn = compiler.build_dummy_sampler_for_combined_images();
        compiler.build_combined_image_samplers();
        std::vector<Bound> pairs;
        for (const cross::CombinedImageSampler& pair : compiler.get_combined_image_samplers()) {
            const Descriptor* texture = descriptorOf(compiler, pair.image_id);
            const Descriptor* sampler = pair.sampler_id == standIn ? nullptr : descriptorOf(compiler, pair.sampler_id);
            if (!texture) throw cross::CompilerError("a texture is chosen as the shader runs");
            if (sampler && sampler->count() > 1) throw cross::CompilerError("an array of samplers cannot be combined");
            const std::string_view samplerKey = sampler ? sampler->key : "";
            compiler.set_name(pair.combined_id, fmt::format("{}_{}", texture->key, sampler ? samplerKey : "fetched"));
            pairs.push_back({pair.combined_id, slots_.take(*texture, samplerKey)});
        }
        return pairs;
    }

    void addSuffix(cross::Compiler& compiler, uint32_t id) const {
        if (suffix_.empty()) return;
        const std::string name = compiler.get_name(id);
        compiler.set_name(id, fmt::format("{}{}", name.empty() ? "unnamed" : name, suffix_));
    }

    void bindVariables(cross::Compiler& compiler) {
        const cross::ShaderResources all = compiler.get_shader_resources();
        for (const auto* list : {&all.uniform_buffers, &all.push_constant_buffers, &all.storage_buffers,
                                 &all.separate_images, &all.separate_samplers, &all.storage_images}) {
            for (const cross::Resource& variable : *list) {
                const Descriptor* descriptor = descriptorOf(compiler, variable.id);
                if (!descriptor || slots_.isCombined(*descriptor)) continue;
                if (!descriptor->resource) compiler.set_name(variable.id, fmt::format("cb{}", descriptor->key));
                bound_.push_back({variable.id, slots_.take(*descriptor)});
            }
        }
        for (const Bound& variable : bound_) {
            if (!variable.id) continue;
            compiler.set_decoration(variable.id, spv::DecorationDescriptorSet, 0);
            compiler.set_decoration(variable.id, spv::DecorationBinding, variable.binding.slot);
            addSuffix(compiler, variable.id);
            // A block goes by the name of its type.
            const cross::SPIRType& type = compiler.get_type_from_variable(variable.id);
            if (type.basetype == cross::SPIRType::Struct) addSuffix(compiler, type.self);
        }
        // A stream's input, output and variable share one name in SPIR-V.
        for (const cross::Resource& input : all.stage_inputs) compiler.set_name(input.id, "in_" + input.name);
        for (const cross::Resource& output : all.stage_outputs) compiler.set_name(output.id, "out_" + output.name);
    }

    TargetCode compile(cross::CompilerGLSL& compiler) {
        avoidNameClashes(compiler, ParsedModule::parse(module_.words).value(), target_);
        bindVariables(compiler);
        TargetCode code{.stages = maskOf(module_.stage), .entryPoint = "main", .bytes = compiler.compile()};
        if (target_ == Target::Msl) {
            const cross::EntryPoint entry = compiler.get_entry_points_and_stages().front();
            code.entryPoint = compiler.get_cleansed_entry_point_name(entry.name, entry.execution_model);
        }
        for (Bound& variable : bound_) {
            const SlotClass slotClass = variable.binding.slotClass;
            if (slotClass == SlotClass::UniformBuffer || slotClass == SlotClass::StorageBuffer) {
                variable.binding.name = compiler.get_remapped_declared_block_name(variable.id);
            } else if (variable.id) {
                variable.binding.name = compiler.get_name(variable.id);
            }
            code.bindings.push_back(std::move(variable.binding));
        }
        std::stable_sort(code.bindings.begin(), code.bindings.end(),
                         [](const TargetBinding& a, const TargetBinding& b) {
                             return std::pair(a.slotClass, a.slot) < std::pair(b.slotClass, b.slot);
                         });
        return code;
    }

    Diagnostic explain(std::string_view reason) const {
        const auto mentions = [&](std::string_view words) { return reason.find(words) != std::string_view::npos; };
        const bool isLayout =
            mentions("cannot be expressed") || mentions("packing rules") || mentions("enhanced_layouts");
        Diagnostic error = lacksFeature(target_, module_.stage, isLayout ? "a packing of buffer members" : "a feature");
        error.notes.push_back({std::string(reason)});
        if (!isLayout) return error;
        error.code = codes::kTargetLayout;
        const BufferLayout usual = defaultLayout(target_);
        error.notes.push_back({reflection_.layout != usual ? fmt::format("use the layout '{}'", nameOf(usual))
                                                           : "remove 'packoffset', or reorder the members"});
        return error;
    }

    const StageModule& module_;
    const Reflection& reflection_;
    std::span<const Descriptor> descriptors_;
    Slots& slots_;
    Target target_;
    std::string_view suffix_;
    std::vector<Bound> bound_;
};

Slots numberSlots(std::span<const Descriptor> descriptors, StageMask stages, Target target,
                  const SlotCounts& reserved = {}) {
    Slots slots(target, reserved);
    for (const Descriptor& descriptor : descriptors) {
        if (descriptor.stages & stages && !slots.isCombined(descriptor)) slots.take(descriptor);
    }
    return slots;
}

}  // namespace

Result<std::vector<TargetCode>> crossCompile(std::span<const StageModule> stages, const Reflection& reflection,
                                             Target target, const SlotCounts* reserved) {
    const std::vector<Descriptor> descriptors = descriptorsOf(reflection);
    const bool isApart = reserved && sharesSlotsBetweenStages(target);
    Slots slots = numberSlots(descriptors, isApart ? ~maskOf(Stage::Fragment) : ~StageMask{0}, target);
    std::vector<TargetCode> all;
    for (const StageModule& module : stages) {
        // Each Metal function has small tables of its own.
        if (target == Target::Msl) slots = numberSlots(descriptors, maskOf(module.stage), target);
        const bool standsAlone = isApart && module.stage == Stage::Fragment;
        if (standsAlone) slots = numberSlots(descriptors, maskOf(module.stage), target, *reserved);
        const StageModule* next = &module == &stages.back() ? nullptr : &module + 1;
        Result<TargetCode> code =
            ir::withStack(std::max(crossStackBytes(module.words), crossStackBytes(module.unoptimised)), [&] {
                return StageWriter(module, reflection, descriptors, slots, target, standsAlone ? "_frag" : "")
                    .write(next);
            });
        if (!code) return {.diagnostics = std::move(code.diagnostics)};
        all.push_back(std::move(*code));
    }
    return {std::move(all)};
}

}  // namespace spvmix::backend
