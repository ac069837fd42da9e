// Pipelines, and live programs, which add parameters to one.
#pragma once

#include <spvmix/c/vulkan/parameters.h>

/// Where a mesh keeps the values of one semantic. This structure and the next five never grow.
typedef struct spvmix_vertex_attribute {
    const char* semantic;  ///< As reflection spells it, such as "TEXCOORD0".
    VkFormat format;
    uint32_t offset;
    uint32_t binding;
} spvmix_vertex_attribute;

/// One colour attachment.
typedef struct spvmix_colour_attachment {
    VkFormat format;
    const VkPipelineColorBlendAttachmentState* blend;  ///< Null writes every channel, with no blending.
} spvmix_colour_attachment;

/// The value of a specialisation constant.
typedef struct spvmix_constant_value {
    const char* key;
    double value;
} spvmix_constant_value;

/// As in VkPipelineRasterizationStateCreateInfo.
typedef struct spvmix_depth_bias {
    float constant;
    float slope;
    float clamp;
} spvmix_depth_bias;

/// A descriptor set that the host allocates and writes itself, and gives to `spvmix_frame_use_set`.
typedef struct spvmix_host_set {
    VkDescriptorSetLayout layout;                  ///< It must outlive the pipelines.
    const VkDescriptorSetLayoutBinding* bindings;  ///< What that was made of. A program that needs more is refused.
    uint32_t binding_count;
    uint32_t number;
} spvmix_host_set;

/// The names of the entry points that handle one kind of geometry. Each may be null.
typedef struct spvmix_hit_group {
    const char* closest_hit;
    const char* any_hit;
    const char* intersection;
} spvmix_hit_group;

/// What a pipeline needs besides its program. The viewport and the scissor are dynamic.
typedef struct spvmix_pipeline_state {
    size_t struct_size;
    const VkVertexInputBindingDescription* vertex_bindings;
    VkRenderPass render_pass;  ///< Null for dynamic rendering.
    size_t vertex_binding_count;
    const spvmix_vertex_attribute* vertex_attributes;  ///< All that the mesh has; a program takes those it reads.
    size_t vertex_attribute_count;
    const spvmix_colour_attachment* colour_attachments;
    size_t colour_attachment_count;
    const spvmix_constant_value* constants;
    size_t constant_count;
    const VkDynamicState* dynamic_states;  ///< Besides the viewport and the scissor.
    size_t dynamic_state_count;
    const spvmix_host_set* host_sets;
    size_t host_set_count;
    const spvmix_hit_group* hit_groups;  ///< By default each closest-hit shader is one.
    size_t hit_group_count;
    const VkPrimitiveTopology* topology;  ///< Null is a list of what the first stage after the vertex stage takes.
    const VkCompareOp* depth_compare;     ///< Null is less or equal.
    const spvmix_depth_bias* depth_bias;  ///< Null is none.
    /// If not null, it has the last word on the create info, whose `sType` says which kind that is. It runs on the
    /// threads that compile, and again for each hot swap.
    void (*edit_create_info)(void* context, VkBaseOutStructure* info);
    void* context;
    spvmix_release release;  ///< If not null, it gets `context` once that is no longer needed.

    uint32_t subpass;
    uint32_t view_mask;
    uint32_t samples;  ///< 0 means 1.
    VkFormat depth_format;
    VkFormat stencil_format;
    VkCullModeFlags cull_mode;
    VkPolygonMode polygon_mode;
    uint32_t unsized_array_length;  ///< The elements of an array of resources without a size. 0 means 64.
    spvmix_bool front_is_counter_clockwise;
    spvmix_bool no_depth_write;
    spvmix_bool depth_clamp;
    spvmix_bool alpha_to_coverage;
    spvmix_bool primitive_restart;
    spvmix_bool zero_missing_attributes;  ///< Otherwise reading what the mesh lacks is an error.
    spvmix_bool mutable_samplers;         ///< A sampler's inline state is then only its default.
    spvmix_bool ignore_pass_state;        ///< Otherwise the render state of a surface's pass overrides this one.
} spvmix_pipeline_state;

/// A program as the driver has compiled it.
typedef struct spvmix_pipeline spvmix_pipeline;

/// Has the driver compile a program, on this thread.
SPVMIX_API spvmix_status spvmix_pipeline_create(const spvmix_device* device, const spvmix_program* program,
                                                const spvmix_pipeline_state* state, spvmix_pipeline** pipeline,
                                                spvmix_diagnostics** diagnostics);

/// Frees the handle. Live programs and frames keep the pipelines that they use.
SPVMIX_API void spvmix_pipeline_destroy(spvmix_pipeline* pipeline);

/// Null until the pipeline is ready.
SPVMIX_API VkPipeline spvmix_pipeline_handle(const spvmix_pipeline* pipeline);

/// For the host's own binds and push constants.
SPVMIX_API VkPipelineLayout spvmix_pipeline_layout(const spvmix_pipeline* pipeline);

/// The layout of one of its sets, or null if it has no set of that number.
SPVMIX_API VkDescriptorSetLayout spvmix_pipeline_set_layout(const spvmix_pipeline* pipeline, uint32_t number);

/// The stages that the layout's push constants and our own sets are visible to.
SPVMIX_API VkShaderStageFlags spvmix_pipeline_layout_stages(const spvmix_pipeline* pipeline);

/// 0 while a builder has yet to compile it. Binding fails until then.
SPVMIX_API spvmix_bool spvmix_pipeline_is_ready(const spvmix_pipeline* pipeline);

/// Makes it ready, on this thread if no other has begun to.
SPVMIX_API spvmix_status spvmix_pipeline_wait(const spvmix_pipeline* pipeline, spvmix_diagnostics** diagnostics);

/// Makes pipelines in parallel, while the caller goes on.
typedef struct spvmix_pipeline_builder spvmix_pipeline_builder;

/// Where a builder compiles.
typedef struct spvmix_pipeline_builder_options {
    size_t struct_size;
    /// If not null, the builder has no threads. The host must call `run(job)` exactly once, on any thread.
    void (*run_job)(void* context, void (*run)(void* job), void* job);
    void* context;
    spvmix_release release;    ///< If not null, it gets `context` once that is no longer needed.
    uint32_t threads;          ///< 0 means one for each core.
    spvmix_bool no_libraries;  ///< Otherwise stages that programs share are compiled once, if the device can.
} spvmix_pipeline_builder_options;

/// It starts no thread until there is work.
SPVMIX_API spvmix_status spvmix_pipeline_builder_create(const spvmix_device* device,
                                                        const spvmix_pipeline_builder_options* options,
                                                        spvmix_pipeline_builder** builder,
                                                        spvmix_diagnostics** diagnostics);

/// Waits for the pipelines that are still held, and frees it.
SPVMIX_API void spvmix_pipeline_builder_destroy(spvmix_pipeline_builder* builder);

/// Gives a pipeline that becomes ready later. Live programs can be made of it, and their parameters set, at once.
SPVMIX_API spvmix_status spvmix_pipeline_builder_add(spvmix_pipeline_builder* builder, const spvmix_program* program,
                                                     const spvmix_pipeline_state* state, spvmix_pipeline** pipeline,
                                                     spvmix_diagnostics** diagnostics);

/// How many pipelines are not ready yet.
SPVMIX_API size_t spvmix_pipeline_builder_pending_count(const spvmix_pipeline_builder* builder);

/// A pipeline with one set of values, such as a material instance. Any number may share a pipeline.
typedef struct spvmix_live_program spvmix_live_program;

/// Its parameters start at their defaults.
SPVMIX_API spvmix_status spvmix_live_program_create(const spvmix_pipeline* pipeline, spvmix_live_program** program,
                                                    spvmix_diagnostics** diagnostics);

/// Frees it, with its parameters. What frames have recorded stays valid.
SPVMIX_API void spvmix_live_program_destroy(spvmix_live_program* program);

/// The program owns the result, which stays the same across swaps.
SPVMIX_API spvmix_parameters* spvmix_live_program_parameters(spvmix_live_program* program);

/// The pipeline that was last swapped in.
SPVMIX_API spvmix_status spvmix_live_program_pipeline(const spvmix_live_program* program, spvmix_pipeline** pipeline,
                                                      spvmix_diagnostics** diagnostics);

/// Replaces the pipeline, between frames. Each value that no longer fits its key gets a warning.
SPVMIX_API spvmix_status spvmix_live_program_swap(spvmix_live_program* program, const spvmix_pipeline* pipeline,
                                                  spvmix_diagnostics** diagnostics);
