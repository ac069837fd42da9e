// GLSL's `discard` ends an invocation, which leaves its neighbours' derivatives undefined, and OpenGL has no core way
// to demote one instead. So a demoted invocation sets a flag, writes no memory from then on, and discards at its end.
#include "backend/cross/glsl_compiler.h"

#include <algorithm>

#include "backend/cross/replaced.h"

namespace spvmix::backend {
namespace {

// SPIRV-Cross renames whatever else starts with `spv`.
constexpr const char* kDiscardedFlag = "spvDiscarded";

constexpr const char* kRequiredLoads = "#extension GL_EXT_shader_image_load_formatted : require";
constexpr const char* kOptionalLoads = R"(#ifdef GL_EXT_shader_image_load_formatted
#extension GL_EXT_shader_image_load_formatted : require
#define spvFallbackFormat(format)
#else
#define spvFallbackFormat(format) , format
#endif)";

bool isAtomic(uint32_t opcode) {
    return opcode >= spv::OpAtomicExchange && opcode <= spv::OpAtomicXor;
}

}  // namespace

GlslCompiler::GlslCompiler(const Words& words, bool isEs) : CompilerGLSL(words) {
    options.es = isEs;
    options.version = isEs ? 320 : 450;
    options.fragment.default_float_precision = Options::Highp;
    options.emit_push_constant_as_uniform_buffer = true;
    // As in Direct3D, instances count from 0, so the host need not supply a base.
    options.vertex.support_nonzero_base_instance = false;
    reverseWinding();
    requireExtensionsOfBuiltIns();

    ir.for_each_typed_id<spirv_cross::SPIRBlock>([&](uint32_t, const spirv_cross::SPIRBlock& block) {
        demotes_ |= std::any_of(block.ops.begin(), block.ops.end(), [](const spirv_cross::Instruction& instruction) {
            return instruction.op == spv::OpDemoteToHelperInvocation;
        });
    });
    if (!demotes_) return;
    // The step of a `for` cannot hold the `if` that guards a write.
    ir.for_each_typed_id<spirv_cross::SPIRBlock>([&](uint32_t id, spirv_cross::SPIRBlock& block) {
        if (is_continue(id)) block.complex_continue = true;
    });
}

/// The tessellator's domain has its origin at the lower left in OpenGL, and at the upper left in Vulkan and Direct3D.
void GlslCompiler::reverseWinding() {
    const bool isClockwise = get_execution_mode_bitset().get(spv::ExecutionModeVertexOrderCw);
    if (!isClockwise && !get_execution_mode_bitset().get(spv::ExecutionModeVertexOrderCcw)) return;
    unset_execution_mode(isClockwise ? spv::ExecutionModeVertexOrderCw : spv::ExecutionModeVertexOrderCcw);
    set_execution_mode(isClockwise ? spv::ExecutionModeVertexOrderCcw : spv::ExecutionModeVertexOrderCw);
}

void GlslCompiler::requireExtensionsOfBuiltIns() {
    update_active_builtins();
    const auto writes = [&](spv::BuiltIn builtIn) { return has_active_builtin(builtIn, spv::StorageClassOutput); };
    const bool isGeometry = get_execution_model() == spv::ExecutionModelGeometry;
    if (options.es && (writes(spv::BuiltInClipDistance) || writes(spv::BuiltInCullDistance))) {
        require_extension("GL_EXT_clip_cull_distance");
    }
    if (options.es && writes(spv::BuiltInPointSize) && get_execution_model() != spv::ExecutionModelVertex) {
        require_extension(isGeometry ? "GL_EXT_geometry_point_size" : "GL_EXT_tessellation_point_size");
    }
    if (!isGeometry && (writes(spv::BuiltInLayer) || writes(spv::BuiltInViewportIndex))) {
        if (options.es) throw spirv_cross::CompilerError("only a geometry stage can write 'SV_RenderTargetArrayIndex'");
        require_extension("GL_ARB_shader_viewport_layer_array");
    }
}

void GlslCompiler::matchInterpolation(const Words& nextStage) {
    const spirv_cross::Compiler next(nextStage);
    const spirv_cross::ShaderResources fed = next.get_shader_resources();
    for (const spirv_cross::Resource& output : get_shader_resources().stage_outputs) {
        const uint32_t location = get_decoration(output.id, spv::DecorationLocation);
        for (const spirv_cross::Resource& input : fed.stage_inputs) {
            if (next.get_decoration(input.id, spv::DecorationLocation) != location) continue;
            for (const spv::Decoration mode : {spv::DecorationFlat, spv::DecorationNoPerspective}) {
                unset_decoration(output.id, mode);
                if (next.has_decoration(input.id, mode)) set_decoration(output.id, mode);
            }
        }
    }
}

std::string GlslCompiler::compile() {
    const std::string text = replaced(CompilerGLSL::compile(), kRequiredLoads, kOptionalLoads);
    // A hull stage must index its outputs with the bare name.
    return replaced(text, "[uint(gl_InvocationID)]", "[gl_InvocationID]");
}

bool GlslCompiler::isTwoWayImage(uint32_t id) const {
    if (id == 0) return false;
    const spirv_cross::SPIRType& type = get_type_from_variable(id);
    if (type.basetype != spirv_cross::SPIRType::Image || type.image.sampled != 2) return false;
    const spv::ImageFormat format = type.image.format;
    return format != spv::ImageFormatR32f && format != spv::ImageFormatR32i && format != spv::ImageFormatR32ui &&
           !has_decoration(id, spv::DecorationNonReadable) && !has_decoration(id, spv::DecorationNonWritable);
}

void GlslCompiler::emit_header() {
    CompilerGLSL::emit_header();
    if (demotes_) statement("bool ", kDiscardedFlag, " = false;\n");
}

void GlslCompiler::emit_uniform(const spirv_cross::SPIRVariable& variable) {
    const auto fallback = fallbackFormats_.find(variable.self);
    if (fallback == fallbackFormats_.end() || has_decoration(variable.self, spv::DecorationNonReadable)) {
        return CompilerGLSL::emit_uniform(variable);
    }
    add_resource_name(variable.self);
    std::string layout = layout_for_variable(variable);
    const char* format = format_to_glsl(static_cast<spv::ImageFormat>(fallback->second));
    layout.insert(layout.rfind(')'), spirv_cross::join(" spvFallbackFormat(", format, ")"));
    statement(layout, variable_decl(variable), ";");
}

bool GlslCompiler::writesMemory(const spirv_cross::Instruction& instruction) {
    if (instruction.op != spv::OpStore) return instruction.op == spv::OpImageWrite;
    return expression_type(stream(instruction)[0]).storage == spv::StorageClassStorageBuffer;
}

/// An atomic ends as `result = atomicAdd(...);`, and its result must stay in scope.
void GlslCompiler::emitAtomicUnlessDiscarded(const spirv_cross::Instruction& instruction) {
    spirv_cross::SmallVector<std::string> lines;
    redirect_statement = &lines;
    CompilerGLSL::emit_instruction(instruction);
    redirect_statement = nullptr;
    if (lines.empty()) return;
    const std::string zero = type_to_glsl(get<spirv_cross::SPIRType>(stream(instruction)[0])) + "(0)";
    lines.back().insert(lines.back().find(" = ") + 3, spirv_cross::join(kDiscardedFlag, " ? ", zero, " : "));
    for (const std::string& line : lines) statement(line);
}

void GlslCompiler::emit_instruction(const spirv_cross::Instruction& instruction) {
    if (instruction.op == spv::OpDemoteToHelperInvocation) {
        statement(kDiscardedFlag, " = true;");
    } else if (demotes_ && isAtomic(instruction.op)) {
        emitAtomicUnlessDiscarded(instruction);
    } else if (demotes_ && writesMemory(instruction)) {
        statement("if (!", kDiscardedFlag, ")");
        begin_scope();
        CompilerGLSL::emit_instruction(instruction);
        end_scope();
    } else {
        CompilerGLSL::emit_instruction(instruction);
    }
}

/// SPIRV-Cross would copy `SV_Coverage` in a loop, and GLSL ES wants a constant index.
void GlslCompiler::emit_store_statement(uint32_t target, uint32_t value) {
    if (get_decoration(target, spv::DecorationBuiltIn) != spv::BuiltInSampleMask) {
        return CompilerGLSL::emit_store_statement(target, value);
    }
    statement("gl_SampleMask[0] = ", to_enclosed_expression(value), "[0];");
}

void GlslCompiler::emit_fixup() {
    CompilerGLSL::emit_fixup();
    if (demotes_) statement("if (", kDiscardedFlag, ") discard;");
}

/// `gl_InvocationID` is an `int`, and GLSL ES does not convert it by itself.
void GlslCompiler::cast_from_variable_load(uint32_t source, std::string& expression,
                                           const spirv_cross::SPIRType& type) {
    CompilerGLSL::cast_from_variable_load(source, expression, type);
    if (expression == "gl_InvocationID" && type.basetype == spirv_cross::SPIRType::UInt) {
        expression = "uint(gl_InvocationID)";
    }
}

}  // namespace spvmix::backend
