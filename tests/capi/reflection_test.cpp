// What C reads of programs, transitions and translations is what C++ reads.
#include <spvmix/pack.h>
#include <spvmix/render_state.h>
#include <spvmix/target.h>
#include <spvmix/transition.h>
#include <vulkan/vulkan_core.h>

#include <algorithm>

#include "tests/capi/handle.h"
#include "tests/support/support.h"

namespace spvmix::test {
namespace {

template <class Item, class Items, class Check>
void checkEach(const Item* const* items, size_t count, const Items& expected, const Check& check) {
    REQUIRE(count == expected.size());
    for (size_t i = 0; i < count; ++i) check(items[i], expected[i]);
}

/// Compares pairs of arguments: first what C reads, then what C++ does.
template <class Actual, class Expected, class... Rest>
void checkPairs(const Actual& actual, const Expected& expected, const Rest&... rest) {
    if constexpr (std::is_pointer_v<Actual>) {
        CHECK(std::string(actual) == std::string(expected));
    } else {
        CHECK(actual == static_cast<Actual>(expected));
    }
    if constexpr (sizeof...(rest) > 0) checkPairs(rest...);
}

void checkAttribute(const spvmix_attribute* c, const Attribute& attribute) {
    checkPairs(c->name, attribute.name);
    checkEach(c->arguments, c->argument_count, attribute.arguments, checkPairs<const char*, std::string_view>);
}

void checkType(const spvmix_type* c, const ValueType& type) {
    checkPairs(c->text, toText(type), c->scalar, type.scalar, c->rows, type.rows, c->columns, type.columns,
               c->row_major, type.rowMajor, c->matrix_stride, type.matrixStride, c->struct_name, type.structName);
    checkEach(c->dimensions, c->dimension_count, type.dimensions, [](const auto* c, const ArrayDimension& dimension) {
        checkPairs(c->count, dimension.count, c->stride, dimension.stride);
    });
    checkEach(c->fields, c->field_count, type.fields(), [](const auto* c, const StructField& field) {
        checkPairs(c->name, field.name, c->offset, field.offset, c->size, field.size);
        checkType(c->type, field.type);
    });
}

void checkBuffer(const spvmix_constant_buffer* c, const ConstantBuffer& buffer) {
    checkPairs(c->name, buffer.name, c->set, buffer.set, c->binding, buffer.binding, c->size, buffer.size, c->stages,
               buffer.stages);
    checkEach(c->members, c->member_count, buffer.members, [](const auto* c, const BufferMember& member) {
        checkPairs(c->key, member.key, c->name, member.name, c->logical_group, member.logicalGroup, c->offset,
                   member.offset, c->size, member.size, c->is_colour, member.isColour);
        checkType(c->type, member.type);
        CHECK(std::equal(c->default_values, c->default_values + c->default_value_count, member.defaultValue.begin(),
                         member.defaultValue.end()));
        checkEach(c->attributes, c->attribute_count, member.attributes, checkAttribute);
    });
}

void checkResource(const spvmix_resource* c, const Resource& resource) {
    checkPairs(c->key, resource.key, c->name, resource.name, c->group, resource.group, c->logical_group,
               resource.logicalGroup, c->kind, resource.kind, c->shape, resource.shape, c->is_layered,
               resource.isLayered, c->is_multisampled, resource.isMultisampled, c->is_comparison, resource.isComparison,
               c->is_writable, resource.isWritable, c->format, resource.format, c->stride, resource.stride, c->set,
               resource.set, c->binding, resource.binding, c->count, resource.count, c->stages, resource.stages);
    checkType(c->element, resource.element);
    checkEach(c->attributes, c->attribute_count, resource.attributes, checkAttribute);
    REQUIRE(!c->sampler_state == !resource.samplerState);
    if (const spvmix_sampler_state* state = c->sampler_state) {
        CHECK(SamplerState{state->filter, std::to_array(state->address), state->comparison, state->max_anisotropy,
                           state->mip_lod_bias, state->min_lod, state->max_lod,
                           std::to_array(state->border_colour)} == *resource.samplerState);
    }
}

void checkVarying(const spvmix_varying* c, const Varying& varying) {
    checkPairs(c->semantic, varying.semantic, c->location, varying.location);
    checkType(c->type, varying.type);
}

void checkReflection(const spvmix_reflection& c, const Reflection& reflection) {
    checkEach(c.entry_points, c.entry_point_count, reflection.entryPoints, [](const auto* c, const EntryPoint& entry) {
        checkPairs(c->name, entry.name, c->stage, entry.stage, c->hash, entry.hash, c->input_control_points,
                   entry.inputControlPoints, c->input_primitive, entry.inputPrimitive);
        CHECK(std::to_array(c->workgroup_size) == entry.workgroupSize);
    });
    checkEach(c.vertex_inputs, c.vertex_input_count, reflection.vertexInputs, checkVarying);
    checkEach(c.colour_targets, c.colour_target_count, reflection.colourTargets, checkVarying);
    checkEach(c.constant_buffers, c.constant_buffer_count, reflection.constantBuffers, checkBuffer);
    checkEach(c.resources, c.resource_count, reflection.resources, checkResource);
    checkEach(c.shaders, c.shader_count, reflection.shaders, [](const auto* c, const ShaderInfo& shader) {
        checkPairs(c->name, shader.name);
        checkEach(c->attributes, c->attribute_count, shader.attributes, checkAttribute);
    });
    REQUIRE(!c.push_constants == !reflection.pushConstants);
    if (c.push_constants) checkBuffer(c.push_constants, *reflection.pushConstants);
    checkEach(c.specialisation_constants, c.specialisation_constant_count, reflection.specialisationConstants,
              [](const auto* c, const SpecialisationConstant& constant) {
                  checkPairs(c->key, constant.key, c->name, constant.name, c->id, constant.id, c->scalar,
                             constant.scalar, c->stages, constant.stages);
                  CHECK(c->default_value == constant.defaultValue);
              });
    checkPairs(c.layout, reflection.layout);
    const auto checkName = [](const char* c, std::string_view name) { checkPairs(c, name); };
    checkEach(c.features, c.feature_count, reflection.features, checkName);
    checkEach(c.extensions, c.extension_count, reflection.extensions, checkName);
}

constexpr const char* kRich = R"([Summary("Glows")] shader Test {
    struct Spot { float3 At; float2 Cone[2]; };
    cbuffer View.Lighting { [Color] [Range(0, 2.5)] float3 Tint = float3(1, 0.5, 0); Spot Spots[3]; row_major float2x4 Turn; }
    [[vk::push_constant]] cbuffer Draw { uint Index; }
    rgroup Maps.Detail { [Display("Layers")] Texture2DArray<float2> Layers[2]; Texture2DMS<int> Samples; SamplerComparisonState Shadow; }
    SamplerState Point { Filter = ANISOTROPIC; AddressU = Wrap; AddressW = Border; MaxAnisotropy = 4; MipLODBias = 0.5;
                         MinLOD = 1; MaxLOD = 3; BorderColor = float4(0, 0, 0, 1); };
    RWStructuredBuffer<Spot> Found;
    RWTexture3D<uint> Counts;
    stream float2 Uv : TEXCOORD3;
    stream float4 Colour : SV_Target1;
    void PSMain() {
        Found[Index] = Spots[1];
        Counts[uint3(0, 0, 0)] = 1;
        streams.Colour = Layers[1].Sample(Point, float3(streams.Uv, 0)).x * Tint.x + Turn[0]; } })";

constexpr const char* kCompute =
    "shader Test { RWBuffer<float> Out; [[vk::constant_id(3)]] const float Gain = 2; "
    "[numthreads(2, 3, 4)] void CSMain() { Out[0] = Gain; } }";

TEST_CASE("every field of the reflection reaches C") {
    for (const char* source : {kRich, kCompute}) {
        const Program expected = link(source, {}, {.setPerGroup = true, .supplyVertexStage = true});
        spvmix_link_options options = kDrawable;
        options.set_per_group = 1;
        const CProgram program = linkWith(libraryWith(source), compositionOf("Test"), &options);
        CHECK(std::equal(expected.words().begin(), expected.words().end(), wordsOf(program).begin(),
                         wordsOf(program).end()));
        checkReflection(*spvmix_program_reflection(program), expected.reflection());
        CHECK(!spvmix_program_reflection(program)->pass);
        CText json;
        ok(spvmix_program_reflection_json, program, json.out());
        CHECK(std::string(json) == toJson(expected.reflection()));
    }
}

TEST_CASE("the options for older devices reach the link") {
    constexpr const char* kNeedy = R"(shader Test { RWBuffer<float> Out; stream float2 Uv : TEXCOORD;
        void PSMain() { clip(streams.Uv); Out[0] = ddx(streams.Uv.x); } })";
    spvmix_link_options options = kDrawable;
    const CProgram needy = linkWith(libraryWith(kNeedy), compositionOf("Test"), &options);
    checkReflection(*spvmix_program_reflection(needy), link(kNeedy).reflection());
    CHECK(spvmix_program_reflection(needy)->extension_count == 1);

    options.no_demote = options.fixed_image_formats = 1;
    const CProgram modest = linkWith(libraryWith(kNeedy), compositionOf("Test"), &options);
    CHECK(spvmix_program_reflection(modest)->extension_count == 0);
    CHECK(spvmix_program_reflection(modest)->resources[0]->format != 0);
}

TEST_CASE("a pass has its tags, and its state in Vulkan's numbers") {
    PassInfo pass{"Floor", "Lit", "Forward", {{"Queue", "Opaque"}}};
    pass.state = {
        .blend = {{BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha, BlendFactor::One, BlendFactor::DstAlpha}},
        .blendOps = {{BlendOp::Min, BlendOp::Max}},
        .colourMask = 9,
        .cull = CullMode::Back,
        .depthTest = CompareOp::Greater,
        .depthBias = {{-1, 2}},
        .stencilTest = CompareOp::NotEqual,
        .stencilReference = 200,
        .stencilReadMask = 15,
        .stencilWriteMask = 255,
        .stencilPass = StencilOp::Replace,
        .stencilDepthFail = StencilOp::Invert};
    const std::string reflection = encodeReflection({.pass = &pass});
    PackWriter writer;
    writer.add({.shader = "Floor", .reflection = reflection});
    const std::string bytes = valueOf(writer.finish());
    CPack pack;
    CVariant variant;
    CProgram program;
    ok(spvmix_pack_from_bytes, bytes.data(), bytes.size(), nullptr, pack.out());
    ok(spvmix_pack_variant, pack, 0, variant.out());
    ok(spvmix_variant_create_program, variant, program.out());

    const spvmix_pass* c = spvmix_program_reflection(program)->pass;
    REQUIRE(c);
    REQUIRE(c->tag_count == 1);
    checkPairs(c->surface, "Floor", c->template_name, "Lit", c->name, "Forward", c->tags[0]->name, "Queue",
               c->tags[0]->value, "Opaque");
    const spvmix_render_state& state = *c->state;
    checkPairs(state.blend_source, VK_BLEND_FACTOR_SRC_ALPHA, state.blend_destination,
               VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, state.blend_source_alpha, VK_BLEND_FACTOR_ONE,
               state.blend_destination_alpha, VK_BLEND_FACTOR_DST_ALPHA, state.blend_op, VK_BLEND_OP_MIN,
               state.blend_op_alpha, VK_BLEND_OP_MAX, state.colour_mask, 9, state.cull, VK_CULL_MODE_BACK_BIT);
    checkPairs(state.depth_test, VK_COMPARE_OP_GREATER, state.depth_write, SPVMIX_UNSAID, state.depth_bias, 1,
               state.depth_bias_slope, -1, state.depth_bias_units, 2);
    checkPairs(state.stencil_test, VK_COMPARE_OP_NOT_EQUAL, state.stencil_reference, 200, state.stencil_read_mask, 15,
               state.stencil_write_mask, 255, state.stencil_pass, VK_STENCIL_OP_REPLACE, state.stencil_fail,
               SPVMIX_UNSAID, state.stencil_depth_fail, VK_STENCIL_OP_INVERT);
}

constexpr const char* kPlain = R"(shader Test { cbuffer Light { float4 Power; } Texture2D Albedo; SamplerState Smooth;
    stream float4 Colour : SV_Target0; void PSMain() { streams.Colour = Albedo.Sample(Smooth, 0) * Power; } })";

TEST_CASE("a transition says what a link against the previous program changed") {
    const CProgram before = linkWith(libraryWith(kPlain), compositionOf("Test"), nullptr);
    const spvmix_link_options options{.struct_size = sizeof options, .previous = before};
    const char* grown = R"(shader Test { Texture2D Moss; cbuffer Light { float4 Power; float3 Tint; } Texture2D Albedo;
        stream float4 Colour : SV_Target0; void PSMain() { streams.Colour = Albedo.Load(0) * Moss.Load(0) * Power; } })";
    CTransition transition;
    ok(spvmix_transition_create, before, linkWith(libraryWith(grown), compositionOf("Test"), &options),
       transition.out());

    const std::span bindings(transition->bindings, transition->binding_count);
    const auto named = [&](std::string_view name) {
        const auto found =
            std::find_if(bindings.begin(), bindings.end(), [&](auto* item) { return item->name == name; });
        REQUIRE(found != bindings.end());
        return *found;
    };
    const spvmix_binding_change* light = named("Light");
    checkPairs(light->kind, SPVMIX_BINDING_UNIFORM_BLOCK, light->change, SPVMIX_CHANGE_RESIZED, light->old_name,
               "Light", light->before->size, 16, light->after->size, 32, light->after->member_count, 2);
    REQUIRE(light->member_count == 1);
    const spvmix_member_change* tint = light->members[0];
    checkPairs(tint->name, "Test.Tint", tint->change, SPVMIX_CHANGE_ADDED, tint->after->offset, 16, tint->after->type,
               "float3");
    CHECK(!tint->before);
    checkPairs(named("Test.Albedo")->change, SPVMIX_CHANGE_KEPT, named("Test.Moss")->change, SPVMIX_CHANGE_ADDED);
    CHECK(!named("Test.Smooth")->after);
    const std::span stale(transition->stale_names, transition->stale_name_count);
    CHECK(std::any_of(stale.begin(), stale.end(), [](auto* item) { return item->name == std::string("Test.Smooth"); }));
    CHECK(std::string(transition->text).find("resized from 16 to 32") != std::string::npos);

    ok(spvmix_transition_create, before, linkWith(libraryWith(kCompute), compositionOf("Test")), transition.out());
    REQUIRE(transition->stage_added_count == 1);
    REQUIRE(transition->stage_removed_count == 1);
    checkPairs(transition->stages_added[0], "compute", transition->stages_removed[0], "fragment");
    ok(spvmix_transition_create, before, before, transition.out());
    checkPairs(transition->summary, "");
}

TEST_CASE("a translation has the code and the bindings of each stage") {
    const CProgram program = linkWith(libraryWith(kPlain), compositionOf("Test"));
    const spvmix_target_options options{.struct_size = sizeof options, .target = SPVMIX_TARGET_GLSL, .validate = 1};
    CTranslation translation;
    ok(spvmix_translation_create, program, &options, translation.out());
    REQUIRE(translation->part_count == 2);
    checkEach(translation->parts, translation->part_count, valueOf(translate(link(kPlain), {.target = Target::Glsl})),
              [](const auto* c, const TargetCode& code) {
                  checkPairs(c->stages, code.stages, c->entry_point, code.entryPoint, c->code_size, code.bytes.size(),
                             static_cast<const char*>(c->code), code.bytes);
                  checkEach(c->bindings, c->binding_count, code.bindings,
                            [](const auto* c, const TargetBinding& binding) {
                                checkPairs(c->key, binding.key, c->sampler_key, binding.samplerKey, c->name,
                                           binding.name, c->slot_class, binding.slotClass, c->space, binding.space,
                                           c->slot, binding.slot, c->count, binding.count);
                            });
              });
    checkPairs(spvmix_target_layout(SPVMIX_TARGET_GLSL), defaultLayout(Target::Glsl));
}

}  // namespace
}  // namespace spvmix::test
