// SPIRV-Cross's compilers, with the corrections that our modules need.
#pragma once

#include <spirv_cross/spirv_hlsl.hpp>

#include "backend/rewrite/parsed_module.h"

namespace spvmix::backend {

namespace cross = spirv_cross;

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

/// `gl_InvocationID` is an `int`, and GLSL ES does not convert it by itself.
class GlslCompiler : public cross::CompilerGLSL {
public:
    using CompilerGLSL::CompilerGLSL;

    std::string compile() override {
        // A hull stage must index its outputs with the bare name.
        return replaced(CompilerGLSL::compile(), "[uint(gl_InvocationID)]", "[gl_InvocationID]");
    }

    /// After `compile`: whether it is an image that is read and written, in a format for which GLSL ES forbids that.
    bool isTwoWayImage(uint32_t id) const {
        if (id == 0) return false;
        const cross::SPIRType& type = get_type_from_variable(id);
        if (type.basetype != cross::SPIRType::Image || type.image.sampled != 2) return false;
        const spv::ImageFormat format = type.image.format;
        return format != spv::ImageFormatR32f && format != spv::ImageFormatR32i && format != spv::ImageFormatR32ui &&
               !has_decoration(id, spv::DecorationNonReadable) && !has_decoration(id, spv::DecorationNonWritable);
    }

private:
    void cast_from_variable_load(uint32_t source, std::string& expression, const cross::SPIRType& type) override {
        CompilerGLSL::cast_from_variable_load(source, expression, type);
        if (expression == "gl_InvocationID" && type.basetype == cross::SPIRType::UInt)
            expression = "uint(gl_InvocationID)";
    }
};

/// SPIRV-Cross forgets the gaps in a struct of vectors when it works out an array's stride, and then refuses the right
/// stride. No stride is written for a constant buffer, and `checkPipeline` has checked the struct, so it is told its
/// own.
class HlslCompiler : public cross::CompilerHLSL {
public:
    explicit HlslCompiler(const Words& words) : CompilerHLSL(words) {
        const cross::ShaderResources all = get_shader_resources();
        // A storage buffer's strides do become addresses.
        for (const cross::Resource& buffer : all.storage_buffers) visit(buffer.base_type_id, false);
        for (const cross::Resource& buffer : all.uniform_buffers) visit(buffer.base_type_id, true);
        for (const cross::Resource& buffer : all.push_constant_buffers) visit(buffer.base_type_id, true);
    }

    /// It declares `SV_Coverage` as a scalar, yet reads it as an array.
    std::string compile() override {
        return replaced(CompilerHLSL::compile(), "gl_SampleMaskIn[0]", "gl_SampleMaskIn");
    }

private:
    void visit(uint32_t id, bool changesStride) {
        const cross::SPIRType& type = get_type(id);
        if (type.basetype != cross::SPIRType::Struct || !visited_.insert(id).second) return;
        for (const uint32_t member : type.member_types) visit(member, changesStride);
        if (type.array.empty()) return;
        visit(type.parent_type, changesStride);
        if (!changesStride) return;
        set_decoration(id, spv::DecorationArrayStride,
                       type_to_packed_array_stride(type, {}, cross::BufferPackingHLSLCbuffer));
    }

    std::unordered_set<uint32_t> visited_;
};

}  // namespace spvmix::backend
