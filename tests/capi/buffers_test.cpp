// The kinds of storage buffers, and stream output, in each form of reflection.
#include <fmt/core.h>
#include <spvmix/pack.h>
#include <spvmix/target.h>

#include "tests/capi/handle.h"
#include "tests/support/support.h"

namespace spvmix::test {
namespace {

TEST_CASE("reflection and HLSL decorations tell the kinds of storage buffers apart") {
    constexpr std::string_view kBuffers = R"(shader Test {
        StructuredBuffer<float> S; ByteAddressBuffer B; RWByteAddressBuffer W; Buffer<float> T;
        AppendStructuredBuffer<float> A; ConsumeStructuredBuffer<float> C;
        [numthreads(1, 1, 1)] void CSMain() { A.Append(S[0] + T[0] + C.Consume()); W.Store(0, B.Load(0)); } })";
    const CProgram program = linkWith(libraryWith(kBuffers), compositionOf("Test"));
    const spvmix_reflection& reflection = *spvmix_program_reflection(program);
    std::string kinds;
    for (const spvmix_resource* resource : std::span(reflection.resources, reflection.resource_count))
        kinds += fmt::format("{}={} ", resource->name, resource->buffer_kind);
    CHECK(kinds == "S=1 B=2 W=2 T=0 A=3 C=4 A.Counter=5 C.Counter=5 ");

    const Program linked = link(kBuffers);
    const Program stored = valueOf(decodeProgram(linked.words(), encodeReflection(linked.reflection())));
    CHECK(toJson(stored.reflection()).find(R"("bufferKind": "byte_address")") != std::string::npos);
    const std::string module = valueOf(translate(stored, {.validate = true, .hlslDecorations = true})).at(0).bytes;
    for (const char* type :
         {"rwbyteaddressbuffer", "appendstructuredbuffer:<float>", "consumestructuredbuffer:<float>"})
        CHECK_MESSAGE(module.find(type) != std::string::npos, type);
}

std::string capturing(std::string_view entries, std::string_view members = "") {
    return fmt::format(R"(shader Capture {{
        stream float4 At : SV_Position; stream float3 Normal : NORMAL; stream float2 Uv : TexCoord1;
        stream uint Layer : SV_RenderTargetArrayIndex;
        void VSMain() {{ streams.At = streams.At * 1; streams.Layer = 0; }}
        [StreamOutput({})] [maxvertexcount(3)]
        void GSMain(triangle Input corners[3], inout TriangleStream<Output> sink) {{
            for (int i = 0; i < 3; ++i) {{
                streams = corners[i]; streams.Normal = 2; streams.Uv = 3; sink.Append(streams); }} }} }}
        shader Test : Capture {{
            override void GSMain(triangle Input corners[3], inout TriangleStream<Output> sink) {{ base.GSMain(corners, sink); }}
            {} }})",
                       entries, members);
}

/// "SEMANTIC@location[first+count] buffer:offset/stride ..."
std::string streamOutputsOf(const spvmix_program* program) {
    const spvmix_reflection& reflection = *spvmix_program_reflection(program);
    std::string text;
    for (const spvmix_stream_output* output : std::span(reflection.stream_outputs, reflection.stream_output_count)) {
        text += fmt::format("{}@{}[{}+{}] {}:{}/{} ", output->semantic, static_cast<int32_t>(output->location),
                            output->first_component, output->component_count, output->buffer, output->offset,
                            output->stride);
    }
    return text;
}

TEST_CASE("a program with stream output needs no pixel stage, from source and from a pack") {
    const std::string source = capturing(R"("SV_POSITION.xyz; $SKIP.x; texcoord1.g; 1 : NORMAL;")");
    const std::string wanted =
        "SV_POSITION0@-1[0+3] 0:0/20 @-1[0+1] 0:12/20 TEXCOORD1@0[1+1] 0:16/20 NORMAL0@1[0+3] 1:0/12 ";
    CHECK(streamOutputsOf(linkWith(libraryWith(source), compositionOf("Test"))) == wanted);
    const Program program = link(source);
    CHECK(program.reflection().entryPoints.size() == 2);
    CHECK(toJson(program.reflection()).find(R"("streamOutputs")") != std::string::npos);

    const TemporaryFolder folder;
    const std::string file = folder.write("Test.sdsl", source);
    const char* inputs[] = {file.c_str()};
    const spvmix_build_options build{
        .struct_size = sizeof build, .inputs = inputs, .input_count = 1, .store_fragments = 1};
    CPack pack;
    ok(spvmix_pack_build, &build, pack.out());
    CVariant variant;
    ok(spvmix_pack_find, pack, "Test", SPVMIX_STAGE_GEOMETRY, nullptr, 0, variant.out());
    CProgram stored;
    ok(spvmix_variant_create_program, variant, stored.out());
    CHECK(streamOutputsOf(stored) == wanted);
    CMixer mixer;
    ok(spvmix_pack_create_mixer, pack, mixer.out());
    ok(spvmix_mixer_link, mixer, compositionOf("Test"), nullptr, stored.out());
    CHECK(streamOutputsOf(stored) == wanted);
}

TEST_CASE("a pixel stage takes what is captured, and still gets its own inputs") {
    const std::string source =
        capturing(R"("NORMAL")", "stream float4 Colour : SV_Target0; void PSMain() { streams.Colour = streams.Uv.x; }");
    const Program program = link(source);
    REQUIRE(program.reflection().streamOutputs.size() == 1);
    CHECK(program.reflection().streamOutputs[0].location == 0);
    CHECK(draw(program).at(0) == doctest::Approx(3));
}

TEST_CASE("a wrong stream output is an error that names the entry") {
    const std::pair<const char*, const char*> cases[] = {{R"("COLOR")", "'COLOR0', but the program uses no stream"},
                                                         {R"("NORMAL.zw")", "fewer components"},
                                                         {R"("SV_RenderTargetArrayIndex")", "the only system value"},
                                                         {R"("NORMAL.xz")", "'NORMAL.xz' is no stream output"},
                                                         {R"("4:NORMAL")", "'4:NORMAL' is no stream output"},
                                                         {R"(" ; ")", "at least one entry"},
                                                         {R"("NORMAL", "TEXCOORD1")", "takes one string"}};
    for (const auto& each : cases) {
        const std::string errors = toText(tryLink(capturing(each.first)).diagnostics);
        CHECK_MESSAGE(errors.find(each.second) != std::string::npos, errors);
    }
}

}  // namespace
}  // namespace spvmix::test
