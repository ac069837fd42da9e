// What a pass of a surface says besides its code: its names, its tags and its render state.
#pragma once

#include <spvmix/c/base.h>

/// The value of a field of `spvmix_render_state` that the pass leaves to the host.
enum { SPVMIX_UNSAID = -1 };

/// A `state` block. Enumerations have Vulkan's numbers, and each integer may be SPVMIX_UNSAID.
typedef struct spvmix_render_state {
    /// Four VkBlendFactor, said together, for every colour target. One and zero are no blending.
    int32_t blend_source;
    int32_t blend_destination;
    int32_t blend_source_alpha;
    int32_t blend_destination_alpha;
    int32_t blend_op;  ///< Two VkBlendOp, said together.
    int32_t blend_op_alpha;
    int32_t colour_mask;  ///< VkColorComponentFlags.
    int32_t cull;         ///< VkCullModeFlags.
    int32_t depth_test;   ///< VkCompareOp.
    int32_t depth_write;  ///< 0 or 1.
    int32_t depth_bias;   ///< 1 if the next two are said.
    float depth_bias_slope;
    float depth_bias_units;
    int32_t stencil_test;  ///< VkCompareOp. Any of these seven turns the stencil test on, for both faces.
    int32_t stencil_reference;
    int32_t stencil_read_mask;
    int32_t stencil_write_mask;
    int32_t stencil_pass;  ///< Three VkStencilOp.
    int32_t stencil_fail;
    int32_t stencil_depth_fail;
} spvmix_render_state;

/// One entry of a `tags` block.
typedef struct spvmix_tag {
    const char* name;
    const char* value;
} spvmix_tag;

/// The pass that a program is. Its tags and state include its template's.
typedef struct spvmix_pass {
    const char* surface;
    const char* template_name;
    const char* name;
    const spvmix_tag* const* tags;
    size_t tag_count;
    const spvmix_render_state* state;
} spvmix_pass;
