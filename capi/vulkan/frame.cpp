#include <spvmix/c/vulkan/frame.h>

#include "capi/call.h"
#include "capi/vulkan/handles.h"

using namespace spvmix;
using namespace spvmix::capi;

struct spvmix_frame {
    std::unique_ptr<Frame> owned;  // Null for the frame of `spvmix_device_submit`.
    Frame& value = *owned;
};

namespace {

Frame& begunFrame(spvmix_frame* frame) {
    Frame& value = required(frame, "frame").value;
    if (value.commands() == VK_NULL_HANDLE) throw InvalidArgument("the frame has not been begun");
    return value;
}

}  // namespace

spvmix_status spvmix_frame_create(const spvmix_device* device, spvmix_frame** frame, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        auto& result = resultAt(frame, "frame");
        result = new spvmix_frame{std::make_unique<Frame>(required(device, "device").value)};
    });
}

void spvmix_frame_destroy(spvmix_frame* frame) {
    delete frame;
}

spvmix_status spvmix_frame_begin(spvmix_frame* frame, VkCommandBuffer commands, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        if (!commands) refuseNull("commands");
        required(frame, "frame").value.begin(commands);
    });
}

spvmix_status spvmix_frame_begin_secondary(spvmix_frame* frame, VkCommandBuffer commands,
                                           spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        if (!commands) refuseNull("commands");
        required(frame, "frame").value.beginSecondary(commands);
    });
}

spvmix_status spvmix_frame_use_scope(spvmix_frame* frame, const spvmix_parameter_scope* scope,
                                     spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] { begunFrame(frame).use(required(scope, "scope").value); });
}

spvmix_status spvmix_frame_stop_using_scope(spvmix_frame* frame, const spvmix_parameter_scope* scope,
                                            spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] { begunFrame(frame).stopUsing(required(scope, "scope").value); });
}

spvmix_status spvmix_frame_use_set(spvmix_frame* frame, uint32_t number, VkDescriptorSet set,
                                   const uint32_t* dynamic_offsets, size_t dynamic_offset_count,
                                   spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        if (set == VK_NULL_HANDLE) refuseNull("set");
        begunFrame(frame).use(number, set, arrayOf(dynamic_offsets, dynamic_offset_count, "dynamic_offsets"));
    });
}

void spvmix_frame_skip_repeated_binds(spvmix_frame* frame, spvmix_bool skips) {
    if (frame) frame->value.skipRepeatedBinds(skips != 0);
}

void spvmix_frame_forget_binds(spvmix_frame* frame) {
    if (frame) frame->value.forgetBinds();
}

spvmix_status spvmix_frame_bind(spvmix_frame* frame, spvmix_live_program* program, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics,
                 [&](Call& call) { call.report(required(program, "program").value->bind(begunFrame(frame))); });
}

spvmix_status spvmix_device_submit(const spvmix_device* device,
                                   void (*record)(void* context, spvmix_frame* frame, VkCommandBuffer commands),
                                   void* context, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        if (!record) refuseNull("record");
        call.report(required(device, "device").value.submit([&](Frame& frame) {
            spvmix_frame lent{nullptr, frame};
            record(context, &lent, frame.commands());
        }));
    });
}
