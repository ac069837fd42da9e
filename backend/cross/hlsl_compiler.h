// SPIRV-Cross's HLSL compiler, with the corrections that our modules need.
#pragma once

#include <spirv_cross/spirv_hlsl.hpp>

#include "backend/cross/replaced.h"
#include "backend/rewrite/parsed_module.h"

namespace spvmix::backend {

namespace cross = spirv_cross;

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
    /// The output `SV_Coverage` is a scalar too, and is given an array of one.
    void emit_store_statement(uint32_t target, uint32_t value) override {
        if (get_decoration(target, spv::DecorationBuiltIn) != spv::BuiltInSampleMask) {
            return CompilerGLSL::emit_store_statement(target, value);
        }
        statement("gl_SampleMask = ", to_enclosed_expression(value), "[0];");
    }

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
