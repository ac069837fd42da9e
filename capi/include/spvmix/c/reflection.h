// What a host must know to use a linked module. The program owns all of it.
#pragma once

#include <spvmix/c/base.h>
#include <spvmix/c/render_state.h>

/// `1 << stage` is the stage's VkShaderStageFlagBits, and a field named `stages` holds such bits.
typedef uint32_t spvmix_stage;
enum {
    SPVMIX_STAGE_VERTEX = 0,
    SPVMIX_STAGE_TESS_CONTROL = 1,
    SPVMIX_STAGE_TESS_EVAL = 2,
    SPVMIX_STAGE_GEOMETRY = 3,
    SPVMIX_STAGE_FRAGMENT = 4,
    SPVMIX_STAGE_COMPUTE = 5,
    SPVMIX_STAGE_TASK = 6,
    SPVMIX_STAGE_MESH = 7,
    SPVMIX_STAGE_RAY_GENERATION = 8,
    SPVMIX_STAGE_ANY_HIT = 9,
    SPVMIX_STAGE_CLOSEST_HIT = 10,
    SPVMIX_STAGE_MISS = 11,
    SPVMIX_STAGE_INTERSECTION = 12,
    SPVMIX_STAGE_CALLABLE = 13,
};

/// In a buffer a bool takes four bytes, and is true when not zero.
typedef uint32_t spvmix_scalar;
enum {
    SPVMIX_SCALAR_BOOL = 0,
    SPVMIX_SCALAR_INT = 1,
    SPVMIX_SCALAR_UINT = 2,
    SPVMIX_SCALAR_FLOAT = 3,
    SPVMIX_SCALAR_DOUBLE = 4,
    SPVMIX_SCALAR_HALF = 5,
    SPVMIX_SCALAR_INT16 = 6,
    SPVMIX_SCALAR_UINT16 = 7,
    SPVMIX_SCALAR_INT64 = 8,
    SPVMIX_SCALAR_UINT64 = 9,
};

/// How the members of buffers are packed. The scalar ones and `DXC_DIRECT3D` need Vulkan's `scalarBlockLayout` feature.
typedef uint32_t spvmix_layout;
enum {
    SPVMIX_LAYOUT_DIRECT3D = 0,
    SPVMIX_LAYOUT_STD140 = 1,
    SPVMIX_LAYOUT_SCALAR = 2,
    SPVMIX_LAYOUT_DXC = 3,
    SPVMIX_LAYOUT_DXC_DIRECT3D = 4,
    SPVMIX_LAYOUT_DXC_OPENGL = 5,
    SPVMIX_LAYOUT_DXC_SCALAR = 6,
};

/// One dimension of an array.
typedef struct spvmix_dimension {
    uint32_t count;
    uint32_t stride;  ///< In bytes; 0 outside buffers.
} spvmix_dimension;

/// A scalar, vector, matrix or struct, or an array of them, with its layout if it lies in a buffer.
typedef struct spvmix_type {
    const char* text;  ///< As HLSL spells it, such as "float3x3[2]".
    spvmix_scalar scalar;
    uint32_t rows;  ///< Above 1 for matrices only.
    uint32_t columns;
    spvmix_bool row_major;                      ///< As HLSL means it: the elements of a row are adjacent.
    uint32_t matrix_stride;                     ///< Bytes from one column to the next, or one row if `row_major`.
    const spvmix_dimension* const* dimensions;  ///< Outermost first.
    size_t dimension_count;
    const char* struct_name;  ///< Empty unless a struct.
    const struct spvmix_field* const* fields;
    size_t field_count;
} spvmix_type;

/// One field of a struct.
typedef struct spvmix_field {
    const char* name;
    uint32_t offset;  ///< From the start of the struct.
    uint32_t size;
    const spvmix_type* type;
} spvmix_field;

/// `[Name(arguments)]` on a shader or member. A string argument comes without its quotes, any other as written.
typedef struct spvmix_attribute {
    const char* name;
    const char* const* arguments;
    size_t argument_count;
} spvmix_attribute;

/// One uniform of a constant buffer.
typedef struct spvmix_member {
    const char* key;
    const char* name;
    const char* logical_group;
    uint32_t offset;
    uint32_t size;
    const spvmix_type* type;
    spvmix_bool is_colour;
    const double* default_values;  ///< Every scalar in source order, matrices row by row.
    size_t default_value_count;
    const spvmix_attribute* const* attributes;
    size_t attribute_count;
} spvmix_member;

/// A uniform block, or the push constants.
typedef struct spvmix_constant_buffer {
    const char* name;
    uint32_t set;
    uint32_t binding;
    uint32_t size;
    uint32_t stages;                      ///< Those whose code uses it.
    const spvmix_member* const* members;  ///< In offset order.
    size_t member_count;
} spvmix_constant_buffer;

/// An inline `SamplerState` block. Enumerations have Direct3D 11's numbers.
typedef struct spvmix_sampler_state {
    uint32_t filter;
    uint32_t address[3];
    uint32_t comparison;
    uint32_t max_anisotropy;
    float mip_lod_bias;
    float min_lod;
    float max_lod;
    float border_colour[4];
} spvmix_sampler_state;

/// The type of a descriptor.
typedef uint32_t spvmix_resource_kind;
enum {
    SPVMIX_RESOURCE_SAMPLER = 0,
    SPVMIX_RESOURCE_TEXTURE = 1,
    SPVMIX_RESOURCE_IMAGE = 2,  ///< `RWTexture...`
    SPVMIX_RESOURCE_TEXEL_BUFFER = 3,
    SPVMIX_RESOURCE_STORAGE_TEXEL_BUFFER = 4,  ///< `RWBuffer`
    SPVMIX_RESOURCE_STORAGE_BUFFER = 5,        ///< Structured and byte-address buffers, and their counters.
    SPVMIX_RESOURCE_ACCELERATION_STRUCTURE = 6,
    SPVMIX_RESOURCE_CONSTANT_BUFFER = 7,
    SPVMIX_RESOURCE_INPUT_ATTACHMENT = 8,
};

/// How the source declares a storage buffer. `NONE` for any other resource, and in a pack of release 1.0.
typedef uint32_t spvmix_buffer_kind;
enum {
    SPVMIX_BUFFER_NONE = 0,
    SPVMIX_BUFFER_STRUCTURED = 1,
    SPVMIX_BUFFER_BYTE_ADDRESS = 2,
    SPVMIX_BUFFER_APPEND = 3,
    SPVMIX_BUFFER_CONSUME = 4,
    SPVMIX_BUFFER_COUNTER = 5,
};

/// The dimensions of a texture or an image.
typedef uint32_t spvmix_shape;
enum {
    SPVMIX_SHAPE_NONE = 0,
    SPVMIX_SHAPE_LINE = 1,
    SPVMIX_SHAPE_PLANE = 2,
    SPVMIX_SHAPE_VOLUME = 3,
    SPVMIX_SHAPE_CUBE = 4,
};

/// Any descriptor but a constant buffer.
typedef struct spvmix_resource {
    const char* key;
    const char* name;
    const char* group;
    const char* logical_group;
    spvmix_resource_kind kind;
    spvmix_shape shape;
    spvmix_bool is_layered;
    spvmix_bool is_multisampled;
    spvmix_bool is_comparison;  ///< For samplers.
    spvmix_bool is_writable;
    const spvmix_type* element;  ///< The texel, or one element of a storage buffer.
    uint32_t format;             ///< The SPIR-V `ImageFormat` of an image or storage texel buffer.
    uint32_t stride;             ///< Between a storage buffer's elements.
    uint32_t set;
    uint32_t binding;
    uint32_t count;                             ///< Above 1 for an array of resources, and 0 for one without a size.
    uint32_t stages;                            ///< Those whose code uses it.
    const spvmix_sampler_state* sampler_state;  ///< Null if the host chooses.
    const spvmix_attribute* const* attributes;
    size_t attribute_count;
    uint32_t attachment_index;  ///< Of an input attachment.
    spvmix_buffer_kind buffer_kind;
} spvmix_resource;

/// A scalar that the host can set when it makes a pipeline.
typedef struct spvmix_specialisation_constant {
    const char* key;
    const char* name;
    uint32_t id;  ///< Vulkan's `constantID`.
    spvmix_scalar scalar;
    double default_value;
    uint32_t stages;  ///< Those whose code uses it.
} spvmix_specialisation_constant;

/// What a geometry stage takes.
typedef uint32_t spvmix_primitive;
enum {
    SPVMIX_PRIMITIVE_NONE = 0,
    SPVMIX_PRIMITIVE_POINTS = 1,
    SPVMIX_PRIMITIVE_LINES = 2,
    SPVMIX_PRIMITIVE_LINES_WITH_ADJACENCY = 3,
    SPVMIX_PRIMITIVE_TRIANGLES = 4,
    SPVMIX_PRIMITIVE_TRIANGLES_WITH_ADJACENCY = 5,
};

/// One stage of the module.
typedef struct spvmix_entry_point {
    uint64_t hash;  ///< Of the stage's code and of how it is bound, whatever the other stages hold.
    const char* name;
    spvmix_stage stage;
    uint32_t workgroup_size[3];        ///< Compute stage.
    uint32_t input_control_points;     ///< Hull stage.
    spvmix_primitive input_primitive;  ///< Geometry stage.
} spvmix_entry_point;

/// A vertex attribute or a colour target. A matrix takes a location per row, an array one per element.
typedef struct spvmix_varying {
    const char* semantic;  ///< In upper case, ending with its index.
    uint32_t location;
    const spvmix_type* type;
    uint32_t blend_index;  ///< 1 for the colour target that is the second source of blending.
} spvmix_varying;

/// One entry of a geometry stage's `[StreamOutput]`. A buffer's entries follow each other without padding, and each
/// component takes four bytes.
typedef struct spvmix_stream_output {
    const char* semantic;  ///< In upper case, ending with its index. Empty for a gap.
    uint32_t location;     ///< Among the geometry stage's outputs. UINT32_MAX for the position or a gap.
    uint32_t first_component;
    uint32_t component_count;
    uint32_t buffer;
    uint32_t offset;  ///< In bytes, from the start of a vertex.
    uint32_t stride;  ///< Between the vertices of its buffer.
} spvmix_stream_output;

/// A shader of the program that has attributes.
typedef struct spvmix_shader_info {
    const char* name;
    const spvmix_attribute* const* attributes;
    size_t attribute_count;
} spvmix_shader_info;

/// The whole interface of a program.
typedef struct spvmix_reflection {
    const spvmix_entry_point* const* entry_points;  ///< In pipeline order.
    size_t entry_point_count;
    const spvmix_varying* const* vertex_inputs;
    size_t vertex_input_count;
    const spvmix_varying* const* colour_targets;
    size_t colour_target_count;
    const spvmix_constant_buffer* const* constant_buffers;
    size_t constant_buffer_count;
    const spvmix_constant_buffer* push_constants;  ///< Null if there are none. Its set and binding mean nothing.
    const spvmix_resource* const* resources;
    size_t resource_count;
    const spvmix_shader_info* const* shaders;
    size_t shader_count;
    spvmix_layout layout;
    const spvmix_pass* pass;  ///< Null unless the program is a pass of a surface.
    /// The device features to enable, as Vulkan spells them, such as "geometryShader" or
    /// "VK_SUBGROUP_FEATURE_VOTE_BIT".
    const char* const* features;
    size_t feature_count;
    const char* const* extensions;  ///< The device extensions to enable on Vulkan 1.2.
    size_t extension_count;
    const spvmix_specialisation_constant* const* specialisation_constants;
    size_t specialisation_constant_count;
    const spvmix_stream_output* const* stream_outputs;
    size_t stream_output_count;
} spvmix_reflection;
