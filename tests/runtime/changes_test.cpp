// Each kind of change to each kind of binding, and to the stages, made by saving a real file.
#include "tests/runtime/host.h"
#include "tests/support/system.h"

namespace spvmix::test {
namespace {

constexpr float kGiven = 7;

/// In the texts, @ stands for the binding's name.
struct Subject {
    const char* title;
    BindingKind kind;
    const char* declaration;
    const char* reading;
    float unset;
    void (*set)(Parameters&);  ///< So that it reads as kGiven.

    struct Edit {
        Change change;
        const char* declaration;
        const char* reading;
        float expected;
    };
    std::vector<Edit> edits;
};

Buffer givenBuffer(VkFormat format) {
    return valueOf(Buffer::create(device(), std::as_bytes(std::span<const float>(all(kGiven))), format));
}

void setNumber(Parameters& parameters) {
    requireNoErrors(parameters.set("Test.Value", kGiven));
}

std::vector<Subject> subjects() {
    return {
        {"uniform block",
         BindingKind::UniformBlock,
         "cbuffer @ { float Value = 3; }",
         "Value",
         3,
         setNumber,
         {{Change::Resized, "cbuffer @ { float4 Pad; float Value; }", "Value", kGiven},
          {Change::Retyped, "cbuffer @ { float Pad; float Value; }", "Value", kGiven},
          {Change::Retyped, "cbuffer @ { int Value = 4; }", "Value", 4}}},
        {"push constant",
         BindingKind::PushConstant,
         "[[vk::push_constant]] cbuffer P { float @; }",
         "@",
         0,
         [](Parameters& p) { requireNoErrors(p.set("Test.First", kGiven)); },
         {{Change::Retyped, "[[vk::push_constant]] cbuffer P { float4 Pad; float @; }", "@", kGiven},
          {Change::Retyped, "[[vk::push_constant]] cbuffer P { int @; }", "@", 0}}},
        {"storage buffer set by key",
         BindingKind::StorageBuffer,
         "struct E { float v; }; StructuredBuffer<E> @;",
         "@[500].v",
         0,
         [](Parameters& p) { requireNoErrors(p.set("Test.First[500].v", kGiven)); },
         {{Change::Retyped, "struct E { float3 pad; float v; }; StructuredBuffer<E> @;", "@[500].v", kGiven},
          {Change::Retyped, "struct E { int v; }; StructuredBuffer<E> @;", "@[0].v", 0}}},
        {"storage buffer of the host",
         BindingKind::StorageBuffer,
         "StructuredBuffer<float> @;",
         "@[1]",
         0,
         [](Parameters& p) { requireNoErrors(p.set("Test.First", givenBuffer(VK_FORMAT_UNDEFINED))); },
         {{Change::Retyped, "StructuredBuffer<int> @;", "@[1]", 0},
          {Change::Retyped, "StructuredBuffer<float2> @;", "@[1].x", 0}}},
        {"texture",
         BindingKind::Texture,
         "Texture2D @;",
         "@.Load(0).x",
         1,
         [](Parameters& p) { requireNoErrors(p.set("Test.First", solid(all(kGiven)))); },
         {{Change::Retyped, "Texture3D @;", "@.Load(0).x", 1},
          {Change::Retyped, "Texture2D @[2];", "@[0].Load(0).x + @[1].Load(0).x", kGiven + 1}}},
        {"image",
         BindingKind::Image,
         "RWTexture2D<float4> @;",
         "@[int2(0, 0)].x",
         0,
         [](Parameters& p) { requireNoErrors(p.set("Test.First", solid(all(kGiven), VK_IMAGE_USAGE_STORAGE_BIT))); },
         {{Change::Retyped, "RWTexture2D<uint> @;", "@[int2(0, 0)]", 0}}},
        {"texel buffer",
         BindingKind::Texture,
         "Buffer<float4> @;",
         "@[0].x",
         0,
         [](Parameters& p) { requireNoErrors(p.set("Test.First", givenBuffer(Host::kFormat))); },
         {{Change::Retyped, "Buffer<int4> @;", "@[0].x", 0}}},
        {"writable texel buffer",
         BindingKind::Image,
         "RWBuffer<float4> @;",
         "@[0].x",
         0,
         [](Parameters& p) { requireNoErrors(p.set("Test.First", givenBuffer(Host::kFormat))); },
         {{Change::Retyped, "RWBuffer<int4> @;", "@[0].x", 0}}},
        // Outside the white placeholder, a clamping sampler gives 1 and one with a border 0.
        {"sampler",
         BindingKind::Sampler,
         "Texture2D Map; SamplerState @;",
         "7 - 7 * Map.SampleLevel(@, 5, 0).x",
         0,
         [](Parameters& p) {
             requireNoErrors(p.set("Test.First", SamplerState{.address = {4, 4, 4}}));
         },
         {{Change::Retyped, "Texture2D Map; SamplerState @[2];", "7 - 7 * Map.SampleLevel(@[0], 5, 0).x", kGiven}}},
    };
}

std::string withName(std::string text, std::string_view name) {
    for (size_t at = 0; (at = text.find('@')) != std::string::npos;) text.replace(at, 1, name);
    return text;
}

std::string changeOf(const Transition& transition, BindingKind kind, std::string_view name) {
    for (const BindingChange& binding : transition.bindings) {
        if (binding.kind == kind && binding.name.ends_with(name)) return std::string(nameOf(binding.change));
    }
    return "absent";
}

/// One watched file, and the program made from it.
struct Session {
    explicit Session(const std::string& source, bool supplyVertexStage = true)
        : program(valueOf(reloader.add(
              {.input = folder.write("Test.sdsl", source), .supplyVertexStage = supplyVertexStage}, Host::state()))) {}

    Transition save(const std::string& source) {
        // By renaming, so that there is exactly one report however the threads are scheduled.
        test::renameOver(folder.write("Test.new", source), folder.path() + "/Test.sdsl");
        const ReloadReport report = nextReport(reloader);
        requireNoErrors(report.diagnostics);
        REQUIRE(report.swaps.size() == 1);
        return report.swaps[0].transition;
    }

    Host host;
    TemporaryFolder folder;
    ShaderLibrary library;
    Reloader reloader{device(), library, {.debounce = std::chrono::milliseconds(1)}};
    std::shared_ptr<LiveProgram> program;
};

}  // namespace

TEST_CASE("each kind of binding goes through each kind of change") {
    for (const Subject& subject : subjects()) {
        INFO(std::string(subject.title));
        Session session(pixelShader("", "-5"));
        const auto edit = [&](const Subject::Edit& to, const char* name = "First") {
            const std::string source = withName(pixelShader(to.declaration, to.reading), name);
            INFO(source);
            CHECK(changeOf(session.save(source), subject.kind, name) == nameOf(to.change));
            CHECK(session.host.draw(*session.program) == all(to.expected));
        };
        const auto original = [&](Change change, float expected) {
            return Subject::Edit{change, subject.declaration, subject.reading, expected};
        };

        edit(original(Change::Added, subject.unset));
        subject.set(session.program->parameters());
        CHECK(session.host.draw(*session.program) == all(kGiven));
        edit({Change::Kept, subject.declaration, fmt::format("2 * ({})", subject.reading).c_str(), 2 * kGiven});
        edit(original(Change::Renamed, kGiven), "Second");
        edit(original(Change::Renamed, kGiven));
        for (const Subject::Edit& other : subject.edits) {
            edit(other);
            edit(original(other.change, kGiven));
        }
        edit({Change::Removed, "", "-5", -5});
        edit(original(Change::Added, kGiven));
    }
}

TEST_CASE("an edit to an inline sampler state takes effect") {
    const auto source = [](const char* mode) {
        return pixelShader(fmt::format("Texture2D Map; SamplerState S {{ AddressU = {}; }};", mode),
                           "Map.SampleLevel(S, 5, 0)");
    };
    Session session(source("Clamp"));
    CHECK(session.host.draw(*session.program) == all(1));
    session.save(source("Border"));
    CHECK(session.host.draw(*session.program) == all(0));
}

TEST_CASE("stages come and go, and every one sees the values") {
    const auto source = [](std::string_view stages) {
        return fmt::format(R"(shader Test {{
            float Step;
            stream float4 Position : POSITION; stream float4 Clip : SV_Position; stream float4 Target : SV_Target0;
            stream float Sum;
            void VSMain() {{ streams.Clip = streams.Position; streams.Sum = Step; }}
            void PSMain() {{ streams.Target = round(streams.Sum); }}
            {} }};)",
                           stages);
    };
    const std::string geometry = R"(
        [maxvertexcount(3)] void GSMain(triangle Input v[3], inout TriangleStream<Output> sink) {
            for (int i = 0; i < 3; ++i) { streams = v[i]; streams.Sum += 10 * Step; sink.Append(streams); } })";
    const std::string tessellation = R"(
        patchstream float Edges[3] : SV_TessFactor; patchstream float Inside : SV_InsideTessFactor;
        void Factors(InputPatch<Input, 3> p, const OutputPatch<Input2, 3> q, out Constants c) {
            c.Edges[0] = 1; c.Edges[1] = 1; c.Edges[2] = 1; c.Inside = 1; }
        [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
        [patchconstantfunc("Factors")]
        void HSMain(InputPatch<Input, 3> p, out Output o, uint k : SV_OutputControlPointID) {
            streams = p[k]; streams.Sum += 100 * Step; o = streams; }
        [domain("tri")] void DSMain(const OutputPatch<Input, 3> p, out Output o, in Constants c, float3 w : SV_DomainLocation) {
            streams = p[0] * w.x + p[1] * w.y + p[2] * w.z; streams.Sum += 1000 * Step; o = streams; })";

    Session session(source(""), false);
    requireNoErrors(session.program->parameters().set("Test.Step", 2.0F));
    CHECK(session.save(source(geometry)).stagesAdded == std::vector<std::string>{"geometry"});
    CHECK(session.host.draw(*session.program) == all(22));
    CHECK(session.save(source(geometry + tessellation)).stagesAdded.size() == 2);
    CHECK(session.host.draw(*session.program) == all(2222));
    CHECK(session.save(source("")).stagesRemoved.size() == 3);
    CHECK(session.host.draw(*session.program) == all(2));
}

TEST_CASE("a compute program is swapped too") {
    const auto source = [](const char* members, const char* value) {
        return fmt::format(
            "shader Test {{ {} RWStructuredBuffer<int> Out; [numthreads(1, 1, 1)] void CSMain() {{ Out[0] += {}; }} "
            "}};",
            members, value);
    };
    Session session(source("int A;", "A"));
    const Buffer out = valueOf(Buffer::create(device(), std::array<std::byte, 4>{}));
    requireNoErrors(session.program->parameters().set("Test.Out", out));
    requireNoErrors(session.program->parameters().set("Test.A", 3));
    const auto dispatch = [&] {
        requireNoErrors(device().submit([&](Frame& frame) {
            requireNoErrors(session.program->bind(frame));
            device().state()->gpu->vkCmdDispatch(frame.commands(), 1, 1, 1);
        }));
        return static_cast<int>(out.bytes()[0]);
    };
    CHECK(dispatch() == 3);
    session.save(source("int4 B = 10; int A;", "A * B.w"));
    CHECK(dispatch() == 33);
}

}  // namespace spvmix::test
