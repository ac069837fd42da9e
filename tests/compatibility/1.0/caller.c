// A C program written for spvmix 1.0. It runs in this folder.
#ifdef RELEASED_HEADER
#include "spvmix.h"
#else
#include <spvmix/spvmix.h>
#endif

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == SPVMIX_OK)
#define SAME(a, b) EXPECT(strcmp(a, b) == 0)

static void expect(int holds, const char* text, int line) {
    if (holds) return;
    fprintf(stderr, "caller.c:%d: %s\n", line, text);
    exit(1);
}

static void check_material(const spvmix_program* program) {
    EXPECT(spvmix_program_word_count(program) > 5 && spvmix_program_words(program)[0] == 0x07230203);
    const spvmix_reflection* reflection = spvmix_program_reflection(program);
    EXPECT(reflection->layout == SPVMIX_LAYOUT_DIRECT3D && !reflection->push_constants && !reflection->pass);
    EXPECT(reflection->entry_point_count == 2 && reflection->entry_points[1]->stage == SPVMIX_STAGE_FRAGMENT);
    SAME(reflection->entry_points[1]->name, "PSMain");
    EXPECT(reflection->vertex_input_count == 2 && reflection->colour_target_count == 1);
    SAME(reflection->colour_targets[0]->type->text, "float4");

    const spvmix_constant_buffer* buffer = reflection->constant_buffers[0];
    EXPECT(buffer->size == 48 && buffer->member_count == 2 && buffer->stages == 1U << SPVMIX_STAGE_FRAGMENT);
    const spvmix_member* tint = buffer->members[0];
    SAME(tint->key, "Paint.Tint");
    SAME(tint->logical_group, "Look");
    EXPECT(tint->is_colour && tint->default_value_count == 4 && tint->default_values[3] == 4);
    SAME(tint->attributes[tint->attribute_count - 1]->arguments[1], "4");
    const spvmix_type* bands = buffer->members[1]->type;
    EXPECT(bands->dimensions[0]->stride == 16 && bands->field_count == 2 && bands->fields[1]->offset == 4);

    EXPECT(reflection->resource_count == 2);
    for (size_t i = 0; i < 2; ++i) {
        const spvmix_resource* resource = reflection->resources[i];
        if (resource->kind == SPVMIX_RESOURCE_SAMPLER) {
            EXPECT(resource->sampler_state->address[0] == 1 && resource->sampler_state->max_anisotropy == 16);
        } else {
            SAME(resource->key, "Brick.Map");
            EXPECT(resource->shape == SPVMIX_SHAPE_PLANE && resource->count == 1 && resource->element->columns == 4);
        }
    }
}

static spvmix_program* link_from_source(void) {
    const char* folders[] = {"sources"};
    const spvmix_library_options options = {
        .struct_size = sizeof options, .search_paths = folders, .search_path_count = 1, .threads = 1};
    const char* effect = "effect Chosen { mixin (Knobs.Material); }";
    spvmix_library* library;
    spvmix_composition* material;
    spvmix_effect_parameters* parameters;
    OK(spvmix_library_create(&options, &library, NULL));
    OK(spvmix_library_set_source(library, "Chosen.sdfx", effect, strlen(effect), NULL));
    OK(spvmix_library_load(library, "sources/material.json", NULL, &material, NULL));
    OK(spvmix_effect_parameters_create(&parameters, NULL));
    OK(spvmix_effect_parameters_set_composition(parameters, "Knobs.Material", material, NULL));
    spvmix_composition_destroy(material);

    const spvmix_load_options load = {.struct_size = sizeof load, .parameters = parameters};
    spvmix_mixer* mixer;
    spvmix_program* program;
    OK(spvmix_library_load(library, "Chosen", &load, &material, NULL));
    OK(spvmix_library_create_mixer(library, &mixer, NULL));
    spvmix_library_destroy(library);
    OK(spvmix_mixer_link(mixer, material, NULL, &program, NULL));
    spvmix_effect_parameters_destroy(parameters);
    spvmix_composition_destroy(material);
    spvmix_mixer_destroy(mixer);
    return program;
}

static void use_pack(const spvmix_program* before) {
    const spvmix_macro define = {"LEVEL", "2"};
    spvmix_pack* pack;
    spvmix_variant* variant;
    OK(spvmix_pack_open("game.pack", &pack, NULL));
    OK(spvmix_pack_find(pack, "Blit", SPVMIX_STAGE_FRAGMENT, &define, 1, &variant, NULL));
    SAME(variant->key, "LEVEL=2");
    EXPECT(variant->code_size > 20 && *(const uint32_t*)variant->code == 0x07230203);
    spvmix_variant_destroy(variant);

    const spvmix_link_options options = {.struct_size = sizeof options, .previous = before};
    spvmix_mixer* mixer;
    spvmix_composition *material, *layer;
    spvmix_program* program;
    OK(spvmix_pack_create_mixer(pack, &mixer, NULL));
    OK(spvmix_composition_create("Paint", &material, NULL));
    OK(spvmix_composition_define(material, "GAIN", "2", NULL));
    OK(spvmix_composition_create("Constant<2>", &layer, NULL));
    OK(spvmix_composition_append(material, "Layers", layer, NULL));
    OK(spvmix_mixer_link(mixer, material, &options, &program, NULL));

    spvmix_transition* transition;
    OK(spvmix_transition_create(before, program, &transition, NULL));
    EXPECT(transition->binding_count == 3 && transition->stale_name_count == 2);
    EXPECT(transition->bindings[0]->change == SPVMIX_CHANGE_KEPT && transition->bindings[0]->after->size == 48);
    EXPECT(transition->bindings[1]->change == SPVMIX_CHANGE_REMOVED && strstr(transition->summary, "Brick.Map"));
    spvmix_transition_destroy(transition);
    spvmix_program_destroy(program);

    spvmix_diagnostics* diagnostics;
    OK(spvmix_composition_mix(material, "Absent", NULL));
    EXPECT(spvmix_mixer_link(mixer, material, NULL, &program, &diagnostics) == SPVMIX_BAD_INPUT);
    SAME(diagnostics->items[0]->code, "missing-fragment");
    EXPECT(diagnostics->items[0]->severity == SPVMIX_SEVERITY_ERROR && strstr(diagnostics->text, "Absent"));
    spvmix_diagnostics_destroy(diagnostics);
    spvmix_composition_destroy(layer);
    spvmix_composition_destroy(material);
    spvmix_mixer_destroy(mixer);
    spvmix_pack_destroy(pack);
}

static void translate(const spvmix_program* program) {
    const spvmix_target_options options = {.struct_size = sizeof options, .target = SPVMIX_TARGET_MSL, .validate = 1};
    spvmix_translation* translation;
    OK(spvmix_translation_create(program, &options, &translation, NULL));
    EXPECT(translation->part_count == 2 && translation->parts[1]->binding_count == 3);
    EXPECT(strstr(translation->parts[1]->code, "metal_stdlib") != NULL);
    spvmix_translation_destroy(translation);
}

int main(void) {
    spvmix_program* program = link_from_source();
    check_material(program);
    use_pack(program);
    translate(program);
    spvmix_program_destroy(program);
    return 0;
}
