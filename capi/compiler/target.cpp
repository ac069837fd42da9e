#include "capi/compiler/target.h"

#include "capi/call.h"
#include "capi/handles.h"

namespace spvmix::capi {

static spvmix_target_binding convert(Mirror& mirror, const TargetBinding& binding) {
    return {.key = mirror.text(binding.key),
            .sampler_key = mirror.text(binding.samplerKey),
            .name = mirror.text(binding.name),
            .slot_class = numberOf(binding.slotClass),
            .space = binding.space,
            .slot = binding.slot,
            .count = binding.count};
}

static spvmix_target_code convert(Mirror& mirror, const TargetCode& code) {
    return {.stages = code.stages,
            .entry_point = mirror.text(code.entryPoint),
            .code = mirror.text(code.bytes),
            .code_size = code.bytes.size(),
            .bindings = mirror.list(code.bindings),
            .binding_count = code.bindings.size()};
}

static spvmix_translation convert(Mirror& mirror, const std::vector<TargetCode>& parts) {
    return {.parts = mirror.list(parts), .part_count = parts.size()};
}

TargetOptions targetOptionsOf(const spvmix_target_options* options) {
    const spvmix_target_options given = optionsOf(options);
    if (given.reserved != 0) throw InvalidArgument("'reserved' must be zero");
    TargetOptions target;
    target.target = enumOf(given.target, Target::Msl, "target");
    target.optimisation = enumOf(given.optimisation, Optimisation::Size, "optimisation");
    target.validate = given.validate != 0;
    target.strip = given.strip != 0;
    target.splitStages = given.split_stages != 0;
    target.invertY = given.invert_y != 0;
    target.dxPositionW = given.dx_position_w != 0;
    target.zeroBasedInstance = given.zero_based_instance != 0;
    target.zeroBasedVertex = given.zero_based_vertex != 0;
    target.strictFloats = given.strict_floats != 0;
    target.hlslDecorations = given.hlsl_decorations != 0;
    if (given.spirv_version != 0) {
        if ((given.spirv_version & ~0xFF00U) != 0x10000) throw InvalidArgument("'spirv_version' is no version 1.x");
        target.spirvMinorVersion = given.spirv_version >> 8 & 0xFF;
    }
    for (const char* name : arrayOf(given.extensions, given.extension_count, "extensions")) {
        target.extensions.emplace_back(textOf(name, "extensions"));
    }
    if (given.entry_point_name) target.entryPointName = given.entry_point_name;
    return target;
}

}  // namespace spvmix::capi

using namespace spvmix;
using namespace spvmix::capi;

spvmix_layout spvmix_target_layout(spvmix_target target) {
    return numberOf(defaultLayout(target <= SPVMIX_TARGET_MSL ? static_cast<Target>(target) : Target::Spirv));
}

spvmix_status spvmix_translation_create(const spvmix_program* program, const spvmix_target_options* options,
                                        spvmix_translation** translation, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(translation, "translation");
        const TargetOptions target = targetOptionsOf(options);
        result = makeOwned(call.take(translate(required(program, "program").value, target)));
    });
}

void spvmix_translation_destroy(spvmix_translation* translation) {
    destroyOwned(translation);
}
