// The C API of spvmix 1.0.0, without its comments.
#pragma once
#include <stddef.h>
#include <stdint.h>
typedef uint32_t spvmix_bool;
typedef uint32_t spvmix_status;
enum {
    SPVMIX_OK = 0,
    SPVMIX_BAD_INPUT = 1,
    SPVMIX_NOT_FOUND = 2,
    SPVMIX_INVALID_ARGUMENT = 3,
    SPVMIX_OUT_OF_MEMORY = 4,
    SPVMIX_INTERNAL_ERROR = 5,
};
const char* spvmix_status_name(spvmix_status status);
const char* spvmix_version(void);
void spvmix_text_destroy(char* text);
typedef struct spvmix_location {
    const char* file;
    const char* line_text;
    uint32_t line;
    uint32_t column;
    uint32_t length;
} spvmix_location;
typedef struct spvmix_note {
    const char* message;
    const spvmix_location* location;
} spvmix_note;
typedef uint32_t spvmix_severity;
enum { SPVMIX_SEVERITY_ERROR = 0, SPVMIX_SEVERITY_WARNING = 1 };
typedef struct spvmix_diagnostic {
    spvmix_severity severity;
    const char* code;
    const char* message;
    const spvmix_location* location;
    const spvmix_note* const* notes;
    size_t note_count;
} spvmix_diagnostic;
typedef struct spvmix_diagnostics {
    const spvmix_diagnostic* const* items;
    size_t count;
    const char* text;
    const char* json;
} spvmix_diagnostics;
void spvmix_diagnostics_destroy(spvmix_diagnostics* diagnostics);
typedef struct spvmix_composition spvmix_composition;
typedef struct spvmix_macro {
    const char* name;
    const char* value;
} spvmix_macro;
spvmix_status spvmix_composition_create(const char* mixin, spvmix_composition** composition,
                                        spvmix_diagnostics** diagnostics);
spvmix_status spvmix_composition_parse(const char* json, const char* file_name, spvmix_composition** composition,
                                       spvmix_diagnostics** diagnostics);
spvmix_status spvmix_composition_clone(const spvmix_composition* original, spvmix_composition** composition,
                                       spvmix_diagnostics** diagnostics);
void spvmix_composition_destroy(spvmix_composition* composition);
spvmix_status spvmix_composition_mix(spvmix_composition* composition, const char* mixin,
                                     spvmix_diagnostics** diagnostics);
spvmix_status spvmix_composition_compose(spvmix_composition* composition, const char* slot,
                                         const spvmix_composition* content, spvmix_diagnostics** diagnostics);
spvmix_status spvmix_composition_append(spvmix_composition* composition, const char* slot,
                                        const spvmix_composition* element, spvmix_diagnostics** diagnostics);
spvmix_status spvmix_composition_define(spvmix_composition* composition, const char* macro, const char* value,
                                        spvmix_diagnostics** diagnostics);
spvmix_status spvmix_composition_to_json(const spvmix_composition* composition, char** json,
                                         spvmix_diagnostics** diagnostics);
typedef struct spvmix_effect_parameters spvmix_effect_parameters;
spvmix_status spvmix_effect_parameters_create(spvmix_effect_parameters** parameters, spvmix_diagnostics** diagnostics);
spvmix_status spvmix_effect_parameters_parse(const char* json, const char* file_name,
                                             spvmix_effect_parameters** parameters, spvmix_diagnostics** diagnostics);
void spvmix_effect_parameters_destroy(spvmix_effect_parameters* parameters);
spvmix_status spvmix_effect_parameters_set_bool(spvmix_effect_parameters* parameters, const char* key,
                                                spvmix_bool value, spvmix_diagnostics** diagnostics);
spvmix_status spvmix_effect_parameters_set_int(spvmix_effect_parameters* parameters, const char* key, int64_t value,
                                               spvmix_diagnostics** diagnostics);
spvmix_status spvmix_effect_parameters_set_float(spvmix_effect_parameters* parameters, const char* key, double value,
                                                 spvmix_diagnostics** diagnostics);
spvmix_status spvmix_effect_parameters_set_string(spvmix_effect_parameters* parameters, const char* key,
                                                  const char* value, spvmix_diagnostics** diagnostics);
spvmix_status spvmix_effect_parameters_set_composition(spvmix_effect_parameters* parameters, const char* key,
                                                       const spvmix_composition* value,
                                                       spvmix_diagnostics** diagnostics);
spvmix_status spvmix_effect_parameters_set_compositions(spvmix_effect_parameters* parameters, const char* key,
                                                        const spvmix_composition* const* values, size_t count,
                                                        spvmix_diagnostics** diagnostics);
spvmix_status spvmix_effect_parameters_set_parsed(spvmix_effect_parameters* parameters, const char* key,
                                                  const char* text, spvmix_diagnostics** diagnostics);
enum { SPVMIX_UNSAID = -1 };
typedef struct spvmix_render_state {
    int32_t blend_source;
    int32_t blend_destination;
    int32_t blend_source_alpha;
    int32_t blend_destination_alpha;
    int32_t blend_op;
    int32_t blend_op_alpha;
    int32_t colour_mask;
    int32_t cull;
    int32_t depth_test;
    int32_t depth_write;
    int32_t depth_bias;
    float depth_bias_slope;
    float depth_bias_units;
    int32_t stencil_test;
    int32_t stencil_reference;
    int32_t stencil_read_mask;
    int32_t stencil_write_mask;
    int32_t stencil_pass;
    int32_t stencil_fail;
    int32_t stencil_depth_fail;
} spvmix_render_state;
typedef struct spvmix_tag {
    const char* name;
    const char* value;
} spvmix_tag;
typedef struct spvmix_pass {
    const char* surface;
    const char* template_name;
    const char* name;
    const spvmix_tag* const* tags;
    size_t tag_count;
    const spvmix_render_state* state;
} spvmix_pass;
typedef uint32_t spvmix_stage;
enum {
    SPVMIX_STAGE_VERTEX = 0,
    SPVMIX_STAGE_TESS_CONTROL = 1,
    SPVMIX_STAGE_TESS_EVAL = 2,
    SPVMIX_STAGE_GEOMETRY = 3,
    SPVMIX_STAGE_FRAGMENT = 4,
    SPVMIX_STAGE_COMPUTE = 5,
};
typedef uint32_t spvmix_scalar;
enum {
    SPVMIX_SCALAR_BOOL = 0,
    SPVMIX_SCALAR_INT = 1,
    SPVMIX_SCALAR_UINT = 2,
    SPVMIX_SCALAR_FLOAT = 3,
    SPVMIX_SCALAR_DOUBLE = 4,
};
typedef uint32_t spvmix_layout;
enum { SPVMIX_LAYOUT_DIRECT3D = 0, SPVMIX_LAYOUT_STD140 = 1, SPVMIX_LAYOUT_SCALAR = 2 };
typedef struct spvmix_dimension {
    uint32_t count;
    uint32_t stride;
} spvmix_dimension;
typedef struct spvmix_type {
    const char* text;
    spvmix_scalar scalar;
    uint32_t rows;
    uint32_t columns;
    spvmix_bool row_major;
    uint32_t matrix_stride;
    const spvmix_dimension* const* dimensions;
    size_t dimension_count;
    const char* struct_name;
    const struct spvmix_field* const* fields;
    size_t field_count;
} spvmix_type;
typedef struct spvmix_field {
    const char* name;
    uint32_t offset;
    uint32_t size;
    const spvmix_type* type;
} spvmix_field;
typedef struct spvmix_attribute {
    const char* name;
    const char* const* arguments;
    size_t argument_count;
} spvmix_attribute;
typedef struct spvmix_member {
    const char* key;
    const char* name;
    const char* logical_group;
    uint32_t offset;
    uint32_t size;
    const spvmix_type* type;
    spvmix_bool is_colour;
    const double* default_values;
    size_t default_value_count;
    const spvmix_attribute* const* attributes;
    size_t attribute_count;
} spvmix_member;
typedef struct spvmix_constant_buffer {
    const char* name;
    uint32_t set;
    uint32_t binding;
    uint32_t size;
    uint32_t stages;
    const spvmix_member* const* members;
    size_t member_count;
} spvmix_constant_buffer;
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
typedef uint32_t spvmix_resource_kind;
enum {
    SPVMIX_RESOURCE_SAMPLER = 0,
    SPVMIX_RESOURCE_TEXTURE = 1,
    SPVMIX_RESOURCE_IMAGE = 2,
    SPVMIX_RESOURCE_TEXEL_BUFFER = 3,
    SPVMIX_RESOURCE_STORAGE_TEXEL_BUFFER = 4,
    SPVMIX_RESOURCE_STORAGE_BUFFER = 5,
    SPVMIX_RESOURCE_ACCELERATION_STRUCTURE = 6,
};
typedef uint32_t spvmix_shape;
enum {
    SPVMIX_SHAPE_NONE = 0,
    SPVMIX_SHAPE_LINE = 1,
    SPVMIX_SHAPE_PLANE = 2,
    SPVMIX_SHAPE_VOLUME = 3,
    SPVMIX_SHAPE_CUBE = 4,
};
typedef struct spvmix_resource {
    const char* key;
    const char* name;
    const char* group;
    const char* logical_group;
    spvmix_resource_kind kind;
    spvmix_shape shape;
    spvmix_bool is_layered;
    spvmix_bool is_multisampled;
    spvmix_bool is_comparison;
    spvmix_bool is_writable;
    const spvmix_type* element;
    uint32_t format;
    uint32_t stride;
    uint32_t set;
    uint32_t binding;
    uint32_t count;
    uint32_t stages;
    const spvmix_sampler_state* sampler_state;
    const spvmix_attribute* const* attributes;
    size_t attribute_count;
} spvmix_resource;
typedef uint32_t spvmix_primitive;
enum {
    SPVMIX_PRIMITIVE_NONE = 0,
    SPVMIX_PRIMITIVE_POINTS = 1,
    SPVMIX_PRIMITIVE_LINES = 2,
    SPVMIX_PRIMITIVE_LINES_WITH_ADJACENCY = 3,
    SPVMIX_PRIMITIVE_TRIANGLES = 4,
    SPVMIX_PRIMITIVE_TRIANGLES_WITH_ADJACENCY = 5,
};
typedef struct spvmix_entry_point {
    uint64_t hash;
    const char* name;
    spvmix_stage stage;
    uint32_t workgroup_size[3];
    uint32_t input_control_points;
    spvmix_primitive input_primitive;
} spvmix_entry_point;
typedef struct spvmix_varying {
    const char* semantic;
    uint32_t location;
    const spvmix_type* type;
} spvmix_varying;
typedef struct spvmix_shader_info {
    const char* name;
    const spvmix_attribute* const* attributes;
    size_t attribute_count;
} spvmix_shader_info;
typedef struct spvmix_reflection {
    const spvmix_entry_point* const* entry_points;
    size_t entry_point_count;
    const spvmix_varying* const* vertex_inputs;
    size_t vertex_input_count;
    const spvmix_varying* const* colour_targets;
    size_t colour_target_count;
    const spvmix_constant_buffer* const* constant_buffers;
    size_t constant_buffer_count;
    const spvmix_constant_buffer* push_constants;
    const spvmix_resource* const* resources;
    size_t resource_count;
    const spvmix_shader_info* const* shaders;
    size_t shader_count;
    spvmix_layout layout;
    const spvmix_pass* pass;
} spvmix_reflection;
typedef struct spvmix_program spvmix_program;
void spvmix_program_destroy(spvmix_program* program);
const uint32_t* spvmix_program_words(const spvmix_program* program);
size_t spvmix_program_word_count(const spvmix_program* program);
const spvmix_reflection* spvmix_program_reflection(const spvmix_program* program);
spvmix_status spvmix_program_reflection_json(const spvmix_program* program, char** json,
                                             spvmix_diagnostics** diagnostics);
typedef struct spvmix_mixer spvmix_mixer;
typedef struct spvmix_link_options {
    size_t struct_size;

    const spvmix_program* previous;

    spvmix_bool set_per_group;

    spvmix_bool supply_vertex_stage;
} spvmix_link_options;
spvmix_status spvmix_mixer_open(const char* path, spvmix_mixer** mixer, spvmix_diagnostics** diagnostics);
void spvmix_mixer_destroy(spvmix_mixer* mixer);
spvmix_status spvmix_mixer_link(const spvmix_mixer* mixer, const spvmix_composition* composition,
                                const spvmix_link_options* options, spvmix_program** program,
                                spvmix_diagnostics** diagnostics);
spvmix_status spvmix_mixer_explain(const spvmix_mixer* mixer, const spvmix_composition* composition, char** text,
                                   spvmix_diagnostics** diagnostics);
typedef struct spvmix_library spvmix_library;
typedef struct spvmix_library_options {
    size_t struct_size;
    const char* const* search_paths;
    size_t search_path_count;
    const char* const* confined_to;
    size_t confined_to_count;
    const char* cache_folder;
    uint32_t cache_limit_mib;
    uint32_t threads;
    spvmix_layout layout;
    spvmix_bool debug_info;
} spvmix_library_options;
typedef struct spvmix_load_options {
    size_t struct_size;
    const spvmix_effect_parameters* parameters;
    const spvmix_macro* macros;
    size_t macro_count;
    const char* const* hlsl_entries;
    size_t hlsl_entry_count;
    const uint32_t* hlsl_shifts;
    const char* pass;
} spvmix_load_options;
spvmix_status spvmix_library_create(const spvmix_library_options* options, spvmix_library** library,
                                    spvmix_diagnostics** diagnostics);
void spvmix_library_destroy(spvmix_library* library);
spvmix_status spvmix_library_create_mixer(const spvmix_library* library, spvmix_mixer** mixer,
                                          spvmix_diagnostics** diagnostics);
spvmix_status spvmix_library_set_source(spvmix_library* library, const char* file_name, const void* bytes, size_t size,
                                        spvmix_diagnostics** diagnostics);
spvmix_status spvmix_library_remove_source(spvmix_library* library, const char* file_name,
                                           spvmix_diagnostics** diagnostics);
spvmix_status spvmix_library_refresh(spvmix_library* library, const char* path, spvmix_bool* changed,
                                     spvmix_diagnostics** diagnostics);
spvmix_status spvmix_library_load(spvmix_library* library, const char* input, const spvmix_load_options* options,
                                  spvmix_composition** composition, spvmix_diagnostics** diagnostics);
spvmix_status spvmix_library_expand_effects(const spvmix_library* library, const spvmix_composition* original,
                                            const spvmix_load_options* options, spvmix_composition** composition,
                                            spvmix_diagnostics** diagnostics);
spvmix_status spvmix_library_check(const spvmix_library* library, const char* file, const spvmix_load_options* options,
                                   spvmix_diagnostics** diagnostics);
typedef struct spvmix_pack spvmix_pack;
typedef struct spvmix_variant {
    const char* shader;
    const char* key;
    spvmix_stage stage;
    const void* code;
    size_t code_size;
    const char* target_bindings;
} spvmix_variant;
spvmix_status spvmix_pack_open(const char* path, spvmix_pack** pack, spvmix_diagnostics** diagnostics);
spvmix_status spvmix_pack_from_bytes(const void* bytes, size_t size, const char* name, spvmix_pack** pack,
                                     spvmix_diagnostics** diagnostics);
void spvmix_pack_destroy(spvmix_pack* pack);
const char* spvmix_pack_target(const spvmix_pack* pack);
spvmix_status spvmix_pack_describe(const spvmix_pack* pack, const char* surface, char** json,
                                   spvmix_diagnostics** diagnostics);
spvmix_status spvmix_pack_create_mixer(const spvmix_pack* pack, spvmix_mixer** mixer, spvmix_diagnostics** diagnostics);
spvmix_status spvmix_pack_find(const spvmix_pack* pack, const char* shader, spvmix_stage stage,
                               const spvmix_macro* defines, size_t define_count, spvmix_variant** variant,
                               spvmix_diagnostics** diagnostics);
size_t spvmix_pack_variant_count(const spvmix_pack* pack);
spvmix_status spvmix_pack_variant(const spvmix_pack* pack, size_t index, spvmix_variant** variant,
                                  spvmix_diagnostics** diagnostics);
void spvmix_variant_destroy(spvmix_variant* variant);
spvmix_status spvmix_variant_create_program(const spvmix_variant* variant, spvmix_program** program,
                                            spvmix_diagnostics** diagnostics);
typedef uint32_t spvmix_scope;
enum {
    SPVMIX_SCOPE_MATERIAL = 0,
    SPVMIX_SCOPE_HIDDEN = 1,
    SPVMIX_SCOPE_GLOBAL = 2,
};
typedef struct spvmix_property {
    const char* key;
    const char* display_name;
    const char* type;
    spvmix_scope scope;
    spvmix_bool is_resource;
    spvmix_bool is_colour;
    const double* default_values;
    size_t default_value_count;
    const spvmix_attribute* const* attributes;
    size_t attribute_count;
} spvmix_property;
typedef struct spvmix_keyword {
    const char* name;
    const char* const* values;
    size_t value_count;
} spvmix_keyword;
typedef struct spvmix_surface {
    const char* name;
    const spvmix_pass* const* passes;
    size_t pass_count;
    const spvmix_property* const* properties;
    size_t property_count;
    const spvmix_keyword* const* keywords;
    size_t keyword_count;
    const char* fallback;
} spvmix_surface;
spvmix_status spvmix_library_describe(spvmix_library* library, const char* input, const spvmix_load_options* options,
                                      spvmix_surface** surface, spvmix_diagnostics** diagnostics);
void spvmix_surface_destroy(spvmix_surface* surface);
typedef uint32_t spvmix_target;
enum {
    SPVMIX_TARGET_SPIRV = 0,
    SPVMIX_TARGET_GLSL = 1,
    SPVMIX_TARGET_ESSL = 2,
    SPVMIX_TARGET_HLSL = 3,
    SPVMIX_TARGET_MSL = 4,
};
typedef uint32_t spvmix_optimisation;
enum { SPVMIX_OPTIMISATION_NONE = 0, SPVMIX_OPTIMISATION_SPEED = 1, SPVMIX_OPTIMISATION_SIZE = 2 };
typedef struct spvmix_target_options {
    size_t struct_size;
    spvmix_target target;
    spvmix_optimisation optimisation;
    spvmix_bool validate;
    spvmix_bool strip;
    spvmix_bool split_stages;
    uint32_t reserved;
} spvmix_target_options;
typedef uint32_t spvmix_slot_class;
enum {
    SPVMIX_SLOT_DESCRIPTOR = 0,
    SPVMIX_SLOT_UNIFORM_BUFFER = 1,
    SPVMIX_SLOT_STORAGE_BUFFER = 2,
    SPVMIX_SLOT_TEXTURE = 3,
    SPVMIX_SLOT_IMAGE = 4,
    SPVMIX_SLOT_SAMPLER = 5,
    SPVMIX_SLOT_UNORDERED_ACCESS = 6,
    SPVMIX_SLOT_BUFFER = 7,
};
typedef struct spvmix_target_binding {
    const char* key;
    const char* sampler_key;
    const char* name;
    spvmix_slot_class slot_class;
    uint32_t space;
    uint32_t slot;
    uint32_t count;
} spvmix_target_binding;
typedef struct spvmix_target_code {
    uint32_t stages;
    const char* entry_point;
    const void* code;
    size_t code_size;
    const spvmix_target_binding* const* bindings;
    size_t binding_count;
} spvmix_target_code;
typedef struct spvmix_translation {
    const spvmix_target_code* const* parts;
    size_t part_count;
} spvmix_translation;
spvmix_layout spvmix_target_layout(spvmix_target target);
spvmix_status spvmix_translation_create(const spvmix_program* program, const spvmix_target_options* options,
                                        spvmix_translation** translation, spvmix_diagnostics** diagnostics);
void spvmix_translation_destroy(spvmix_translation* translation);
typedef uint32_t spvmix_binding_kind;
enum {
    SPVMIX_BINDING_UNIFORM_BLOCK = 0,
    SPVMIX_BINDING_STORAGE_BUFFER = 1,
    SPVMIX_BINDING_TEXTURE = 2,
    SPVMIX_BINDING_IMAGE = 3,
    SPVMIX_BINDING_SAMPLER = 4,
    SPVMIX_BINDING_ACCELERATION_STRUCTURE = 5,
    SPVMIX_BINDING_PUSH_CONSTANT = 6,
};
typedef uint32_t spvmix_change;
enum {
    SPVMIX_CHANGE_KEPT = 0,
    SPVMIX_CHANGE_ADDED = 1,
    SPVMIX_CHANGE_REMOVED = 2,
    SPVMIX_CHANGE_RENAMED = 3,
    SPVMIX_CHANGE_RESIZED = 4,
    SPVMIX_CHANGE_RETYPED = 5,
};
typedef struct spvmix_binding_member {
    const char* name;
    const char* type;
    uint32_t offset;
} spvmix_binding_member;
typedef struct spvmix_binding {
    const char* name;
    const char* type;
    spvmix_binding_kind kind;
    uint32_t set;
    uint32_t slot;
    uint32_t size;
    const spvmix_binding_member* const* members;
    size_t member_count;
} spvmix_binding;
typedef struct spvmix_member_change {
    const char* name;
    spvmix_change change;
    const spvmix_binding_member* before;
    const spvmix_binding_member* after;
} spvmix_member_change;
typedef struct spvmix_binding_change {
    const char* name;
    const char* old_name;
    spvmix_binding_kind kind;
    spvmix_change change;
    const spvmix_binding* before;
    const spvmix_binding* after;
    const spvmix_member_change* const* members;
    size_t member_count;
} spvmix_binding_change;
typedef struct spvmix_stale_name {
    const char* name;
    const char* reason;
} spvmix_stale_name;
typedef struct spvmix_transition {
    const spvmix_binding_change* const* bindings;
    size_t binding_count;
    const char* const* stages_added;
    size_t stage_added_count;
    const char* const* stages_removed;
    size_t stage_removed_count;
    const spvmix_stale_name* const* stale_names;
    size_t stale_name_count;
    const char* summary;
    const char* text;
    const char* json;
} spvmix_transition;
spvmix_status spvmix_transition_create(const spvmix_program* before, const spvmix_program* after,
                                       spvmix_transition** transition, spvmix_diagnostics** diagnostics);
void spvmix_transition_destroy(spvmix_transition* transition);
