#include "backend/cross/names.h"

#include <string>
#include <string_view>

namespace spvmix::backend {
namespace {

// These lists add to SPIRV-Cross's own. Each word has a blank on both sides.
constexpr std::string_view kReservedInGlsl = " main ";

constexpr std::string_view kReservedInHlsl =
    " main vert_main frag_main comp_main stage_input stage_output SPIRV_Cross_Input SPIRV_Cross_Output"
    " cbuffer tbuffer register packoffset groupshared nointerpolation column_major snorm unorm string vector dword"
    " technique pass compile export triangle triangleadj lineadj auto catch char delete explicit friend mutable new"
    " operator private protected signed throw try typename virtual"
    " asfloat asint asuint clip countbits ddx ddy f16tof32 f32tof16 firstbithigh firstbitlow fmod frac lerp mad mul"
    " atan2 reversebits rsqrt saturate ";

constexpr std::string_view kReservedInMsl =
    " main metal device thread threadgroup threadgroup_imageblock constant kernel vertex fragment ray_data"
    " object_data alignas alignof and and_eq auto bitand bitor catch char char16_t char32_t compl const_cast constexpr"
    " decltype delete dynamic_cast explicit export friend mutable new noexcept not_eq nullptr operator or or_eq private"
    " protected register reinterpret_cast signed static_assert static_cast thread_local throw try typeid typename"
    " virtual wchar_t xor xor_eq"
    " access array as_type atan2 bias clz component ctz dfdx dfdy discard_fragment fast fmax fmin fmod gradient2d"
    " level mem_flags popcount powr rint rsqrt saturate select uchar ushort ulong texture1d texture2d texture3d"
    " texturecube depth2d depthcube ";

/// `name`, with a suffix if the target reserves it.
std::string unreserved(const std::string& name, Target target) {
    const std::string_view reserved = target == Target::Msl    ? kReservedInMsl
                                      : target == Target::Hlsl ? kReservedInHlsl
                                                               : kReservedInGlsl;
    return reserved.find(' ' + name + ' ') == std::string_view::npos ? name : name + '0';
}

}  // namespace

void avoidNameClashes(spirv_cross::Compiler& compiler, const ParsedModule& module, Target target) {
    const spirv_cross::EntryPoint entry = compiler.get_entry_points_and_stages().front();
    const uint32_t entryFunction = compiler.get_entry_point(entry.name, entry.execution_model).self;
    if (const std::string name = unreserved(entry.name, target); name != entry.name) {
        compiler.rename_entry_point(entry.name, name, entry.execution_model);
    }
    for (const Instruction& instruction : module.instructions) {
        if (instruction.function && instruction.opcode != spv::OpFunction) continue;
        const uint32_t id = instruction.result;
        std::string_view prefix;
        if (instruction.opcode == spv::OpFunction) {
            if (id != entryFunction) prefix = "fn_";
        } else if (instruction.opcode == spv::OpVariable) {
            const uint32_t storage = instruction.words[3];
            if (storage == spv::StorageClassPrivate || storage == spv::StorageClassWorkgroup) prefix = "var_";
        } else if (instruction.opcode == spv::OpTypeStruct) {
            if (!compiler.has_decoration(id, spv::DecorationBlock)) prefix = "type_";
            // GLSL reserves only `main`, which a member may be called.
            const bool checksMembers = target == Target::Msl || target == Target::Hlsl;
            for (uint32_t i = 0; checksMembers && i + 2 < instruction.words.size(); ++i) {
                compiler.set_member_name(id, i, unreserved(compiler.get_member_name(id, i), target));
            }
        } else {
            continue;
        }
        const std::string name = compiler.get_name(id);
        if (!name.empty())
            compiler.set_name(id, prefix.empty() ? unreserved(name, target) : std::string(prefix) + name);
    }
}

}  // namespace spvmix::backend
