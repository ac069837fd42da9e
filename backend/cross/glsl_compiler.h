// SPIRV-Cross's GLSL compiler, with what it leaves undone for OpenGL and OpenGL ES.
#pragma once

#include <spirv_cross/spirv_glsl.hpp>
#include <string>
#include <unordered_map>

#include "backend/rewrite/parsed_module.h"

namespace spvmix::backend {

class GlslCompiler : public spirv_cross::CompilerGLSL {
public:
    GlslCompiler(const Words& words, bool isEs);

    /// GLSL ES wants an output to be interpolated like the input that it feeds. Elsewhere only the input counts.
    void matchInterpolation(const Words& nextStage);

    /// For an image that has no format: the one that it is read with where the driver cannot do without.
    void setFallbackFormat(uint32_t image, uint32_t format) { fallbackFormats_[image] = format; }

    std::string compile() override;

    /// After `compile`: whether it is an image that is read and written, in a format for which GLSL ES forbids that.
    bool isTwoWayImage(uint32_t id) const;

private:
    void reverseWinding();
    void requireExtensionsOfBuiltIns();
    bool writesMemory(const spirv_cross::Instruction& instruction);
    void emitAtomicUnlessDiscarded(const spirv_cross::Instruction& instruction);

    void emit_header() override;
    void emit_instruction(const spirv_cross::Instruction& instruction) override;
    void emit_store_statement(uint32_t target, uint32_t value) override;
    void emit_uniform(const spirv_cross::SPIRVariable& variable) override;
    void emit_fixup() override;
    void cast_from_variable_load(uint32_t source, std::string& expression, const spirv_cross::SPIRType& type) override;

    std::unordered_map<uint32_t, uint32_t> fallbackFormats_;
    bool demotes_ = false;
};

}  // namespace spvmix::backend
