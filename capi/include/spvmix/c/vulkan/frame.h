// Recording draws and dispatches.
#pragma once

#include <spvmix/c/vulkan/pipeline.h>

/// Keeps alive whatever one command buffer uses. Have one for each command buffer in flight, and destroy it or begin it
/// again only when that has finished on the device.
typedef struct spvmix_frame spvmix_frame;

/// It has no command buffer until it is begun.
SPVMIX_API spvmix_status spvmix_frame_create(const spvmix_device* device, spvmix_frame** frame,
                                             spvmix_diagnostics** diagnostics);

/// Frees it, with all that only it has kept.
SPVMIX_API void spvmix_frame_destroy(spvmix_frame* frame);

/// Lets go of what it kept, and records the uploads of new textures. `commands` must be recording, outside a render
/// pass, and be submitted before frames that begin later.
SPVMIX_API spvmix_status spvmix_frame_begin(spvmix_frame* frame, VkCommandBuffer commands,
                                            spvmix_diagnostics** diagnostics);

/// The same, but it leaves the uploads to another frame, so `commands` may be inside a render pass.
SPVMIX_API spvmix_status spvmix_frame_begin_secondary(spvmix_frame* frame, VkCommandBuffer commands,
                                                      spvmix_diagnostics** diagnostics);

/// Until the frame is begun again, programs take the scope's group from the scope. It replaces one of the same group.
SPVMIX_API spvmix_status spvmix_frame_use_scope(spvmix_frame* frame, const spvmix_parameter_scope* scope,
                                                spvmix_diagnostics** diagnostics);

/// Ends that early.
SPVMIX_API spvmix_status spvmix_frame_stop_using_scope(spvmix_frame* frame, const spvmix_parameter_scope* scope,
                                                       spvmix_diagnostics** diagnostics);

/// Until the frame is begun again, `set` is what programs bind for their host set of this number.
SPVMIX_API spvmix_status spvmix_frame_use_set(spvmix_frame* frame, uint32_t number, VkDescriptorSet set,
                                              const uint32_t* dynamic_offsets, size_t dynamic_offset_count,
                                              spvmix_diagnostics** diagnostics);

/// With this on, a bind records only what differs from the last. The host must then call `spvmix_frame_forget_binds`
/// after it has bound a pipeline or set, pushed constants or executed secondary command buffers.
SPVMIX_API void spvmix_frame_skip_repeated_binds(spvmix_frame* frame, spvmix_bool skips);

/// Makes the next bind record everything.
SPVMIX_API void spvmix_frame_forget_binds(spvmix_frame* frame);

/// Binds a program's pipeline, and its parameters as they are now. The host then draws or dispatches.
SPVMIX_API spvmix_status spvmix_frame_bind(spvmix_frame* frame, spvmix_live_program* program,
                                           spvmix_diagnostics** diagnostics);

/// For tools: lets `record` fill a command buffer of ours, runs it on the queue and waits for it. The frame has been
/// begun, and lasts only for the call.
SPVMIX_API spvmix_status spvmix_device_submit(const spvmix_device* device,
                                              void (*record)(void* context, spvmix_frame* frame,
                                                             VkCommandBuffer commands),
                                              void* context, spvmix_diagnostics** diagnostics);
