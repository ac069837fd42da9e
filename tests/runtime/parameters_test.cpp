// Parameters by key, and what a swap does to them.
#include <random>
#include <utility>

#include "runtime/parameters/store.h"
#include "tests/runtime/host.h"

namespace spvmix::test {

TEST_CASE("values start at their defaults, and each type can be set") {
    Host host;
    LiveProgram program(host.pipeline(
        pixelShader(R"(
        struct Lamp { float Power; int2 Cell; };
        float Gain = 2; float3x2 Turn = {1, 2, 3, 4, 5, 6}; bool IsOn = true; uint Count = 9;
        cbuffer Lights { float Steps[3] = {10, 20, 30}; Lamp Lamps[2]; row_major float2x3 Rows; })",
                    "float4(IsOn ? Gain : Count, Turn[2][0] + Rows[0][2], Steps[1] + Steps[2], Lamps[1].Cell.y)")));
    Parameters& parameters = program.parameters();
    CHECK(host.draw(program) == Float4{2, 5, 50, 0});

    const std::array<float, 2> steps{1, 2};
    CHECK(parameters.set("Test.IsOn", false).empty());
    CHECK(parameters.set("Test.Count", 4U).empty());
    CHECK(parameters.set("Test.Turn", std::array<Float2, 3>{{{0, 0}, {0, 0}, {7, 0}}}).empty());
    CHECK(parameters.set("Test.Rows", std::array<Float3, 2>{{{0, 0, 100}, {0, 0, 0}}}).empty());
    CHECK(parameters.set("Test.Steps", std::span(steps)).empty());
    CHECK(parameters.set("Test.Lamps[1].Cell", std::array{3, -8}).empty());
    CHECK(host.draw(program) == Float4{4, 107, 32, -8});

    CHECK(parameters.setText("Test.Lamps", "(Power=1), (Cell=(5, 6))").empty());
    CHECK(parameters.setText("Test.Steps[2]", "0.5").empty());
    CHECK(host.draw(program) == Float4{4, 107, 2.5, 6});
}

TEST_CASE("a wrong type is refused, and an unknown key is noted once") {
    Host host;
    LiveProgram program(host.pipeline(pixelShader(
        "float3 Tint = 0.5; float Steps[2]; TextureCube Sky; SamplerState Fixed { Filter = MIN_MAG_MIP_POINT; };",
        "float4(Tint + Steps[1], Sky.Sample(Fixed, float3(1, 0, 0)).a)")));
    Parameters& parameters = program.parameters();
    const std::array<float, 3> three{};
    CHECK(messageOf(parameters.set("Test.Tint", all(1))) == "'Test.Tint' is a 'float3', but was given a 'float4'");
    CHECK(messageOf(parameters.set("Test.Steps[1]", 1)) == "'Test.Steps[1]' is a 'float', but was given a 'int'");
    CHECK(messageOf(parameters.set("Test.Steps", std::span(three))) ==
          "'Test.Steps' is a 'float[2]', but was given a 'float[3]'");
    CHECK(messageOf(parameters.set("Test.Sky", solid(all(0)))) ==
          "'Test.Sky' is a 'TextureCube<float4>', but was given a 'Texture2D<rgba32f>'");
    CHECK(hasErrors(parameters.set("Test.Sky", 1.0F)));
    CHECK(hasErrors(parameters.set("Test.Tint", solid(all(0)))));
    CHECK(hasErrors(parameters.set("Test.Fixed", SamplerState{})));
    CHECK(hasErrors(parameters.set(ParameterHandle{1000}, 1.0F)));
    CHECK(messageOf(parameters.setText("Test.Tint", "1, x")) == "cannot set 'Test.Tint': 'x' is not a number");
    for (const char* key : {"Test.Tnit", "Test.Steps[2]", "Test.Steps[", "Test.Tint.x", ""}) {
        CHECK(!parameters.has(key));
        CHECK(messageOf(parameters.set(key, 1.0F)) == fmt::format("the program has no parameter '{}'", key));
        CHECK(parameters.set(key, 1.0F).empty());
    }
    CHECK(host.draw(program) == Float4{0.5, 0.5, 0.5, 1});
}

TEST_CASE("each frame in flight keeps the values that it was bound with") {
    Host host;
    LiveProgram program(host.pipeline(pixelShader("float Frame;", "Frame")));
    const ParameterHandle frame = program.parameters().handle("Test.Frame");
    for (int i = 0; i < 20; ++i) {
        if (i == 10) program.swap(host.pipeline(pixelShader("float4 Pad; float Frame;", "Frame + Pad")));
        CHECK(program.parameters().set(frame, static_cast<float>(i)).empty());
        host.submit(program, all(static_cast<float>(i)));
    }
}

TEST_CASE("every shape of texture has a placeholder") {
    Host host;
    LiveProgram program(host.pipeline(pixelShader(
        R"(
        Texture1D A; Texture2DArray<uint> B; Texture3D C; TextureCubeArray D; Texture2DMS<float4> E; Texture2D F[2];
        Texture2D<float> Shadow; SamplerState S; SamplerComparisonState Less { ComparisonFunc = Less; };
        float Lit(Texture2D<float> map) { return map.SampleCmpLevelZero(Less, 0, 0.5); })",
        "float4(A.Load(0).g + B.Load(0) + C.Load(0).b + D.Sample(S, 1).a + E.Load(0, 1).r + F[1].Load(0).b, "
        "Lit(Shadow), 0, 0)")));
    CHECK(host.draw(program) == Float4{6, 1, 0, 0});
}

TEST_CASE("a texture made during a frame cannot be bound in it") {
    Host host;
    LiveProgram program(host.pipeline(pixelShader("Texture2D Map;", "Map.Load(0)")));
    requireNoErrors(device().submit([&](Frame& frame) {
        requireNoErrors(program.parameters().set("Test.Map", solid(all(3))));
        CHECK(hasErrors(program.bind(frame)));
    }));
    CHECK(host.draw(program) == all(3));
}

/// Notes each descriptor set that is bound on a device, for as long as it lives.
class SetSpy {
public:
    explicit SetSpy(const Device& device)
        : bind_(const_cast<runtime::Gpu&>(*device.state()->gpu).vkCmdBindDescriptorSets) {
        original = std::exchange(bind_, &bind);
    }
    SetSpy(const SetSpy&) = delete;
    SetSpy& operator=(const SetSpy&) = delete;
    ~SetSpy() { bind_ = original; }

    /// Returns the set that was bound last, or null if none was since the last call.
    static VkDescriptorSet take() { return std::exchange(last, VK_NULL_HANDLE); }

private:
    static void bind(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t first,
                     uint32_t count, const VkDescriptorSet* sets, uint32_t offsetCount, const uint32_t* offsets) {
        last = sets[0];
        original(commands, point, layout, first, count, sets, offsetCount, offsets);
    }

    static inline PFN_vkCmdBindDescriptorSets original = nullptr;
    static inline VkDescriptorSet last = VK_NULL_HANDLE;
    PFN_vkCmdBindDescriptorSets& bind_;
};

TEST_CASE("a swap reuses what was kept") {
    Host host;
    const SetSpy spy(device());
    const auto source = [](const char* value, const char* factor) {
        return fmt::format(R"(shader Test {{
            float Step = {}; Texture2D Map; RWStructuredBuffer<float> Total;
            stream float4 Target : SV_Target0;
            void PSMain() {{ Total[0] += Step; streams.Target = Map.Load(0) * Total[0] * {}; }} }};)",
                           value, factor);
    };
    LiveProgram program(host.pipeline(source("1", "2")));
    CHECK(host.draw(program) == all(2));
    VkDescriptorSet set = SetSpy::take();
    REQUIRE(set != VK_NULL_HANDLE);

    const Program first = program.pipeline().program();
    program.swap(host.pipeline(source("1", "10"), &program.pipeline()));
    CHECK(runtime::changedStages(first.reflection(), program.pipeline().program().reflection()) ==
          maskOf(Stage::Fragment));
    CHECK(host.draw(program) == all(20));
    CHECK(SetSpy::take() == set);

    VkPipeline compiled = program.pipeline().handle();
    program.swap(host.pipeline(source("5", "10"), &program.pipeline()));
    CHECK(program.pipeline().handle() == compiled);
    CHECK(host.draw(program) == all(70));
}

TEST_CASE("a rename does not overwrite what the host set for the new key") {
    Host host;
    LiveProgram program(host.pipeline(pixelShader("Texture2D Brick;", "Brick.Load(0)")));
    requireNoErrors(program.parameters().set("Test.Stone", solid(all(2))));
    requireNoErrors(program.parameters().set("Test.Brick", solid(all(3))));
    program.swap(host.pipeline(pixelShader("Texture2D Stone;", "Stone.Load(0)"), &program.pipeline()));
    CHECK(host.draw(program) == all(2));
}

TEST_CASE("a swap keeps every element of an array that was set in overlapping parts") {
    Host host;
    for (const char* member : {"float A[4];", "StructuredBuffer<float> A;"}) {
        CAPTURE(member);
        LiveProgram program(host.pipeline(pixelShader(member, "float4(A[0], A[1], A[2], A[3])")));
        const std::array<float, 4> whole{1, 2, 3, 4};
        const std::array<float, 2> start{5, 6};
        requireNoErrors(program.parameters().set("Test.A", std::span(whole)));
        requireNoErrors(program.parameters().set("Test.A[1]", 8.0F));
        requireNoErrors(program.parameters().set("Test.A[3]", 9.0F));
        requireNoErrors(program.parameters().set("Test.A", std::span(start)));
        CHECK(host.draw(program) == Float4{5, 6, 3, 9});
        CHECK(program.swap(host.pipeline(pixelShader(member, "float4(A[3], A[2], A[1], A[0])"))).empty());
        CHECK(host.draw(program) == Float4{9, 3, 6, 5});
    }
}

TEST_CASE("of a buffer and elements set by key, the later shows, before a swap and after") {
    Host host;
    const Pipeline pipeline = host.pipeline(pixelShader("StructuredBuffer<float> A;", "A[0]"));
    LiveProgram program(pipeline);
    const auto shows = [&](float value) {
        CHECK(host.draw(program) == all(value));
        CHECK(program.swap(pipeline).empty());
        CHECK(host.draw(program) == all(value));
    };
    const std::array<float, 1> one{1}, three{3};
    const Buffer buffer = valueOf(Buffer::create(device(), std::as_bytes(std::span(one))));
    requireNoErrors(program.parameters().set("Test.A", buffer));
    shows(1);
    requireNoErrors(program.parameters().set("Test.A[0]", 2.0F));
    shows(2);
    requireNoErrors(program.parameters().set("Test.A", buffer));
    shows(1);
    requireNoErrors(program.parameters().set("Test.A", std::span(three)));
    shows(3);
}

TEST_CASE("a reused pipeline keeps the layout that it was made with, and no earlier program") {
    const Host host;
    Pipeline pipeline = host.pipeline(pixelShader("float A = 1;", "A"));
    const std::weak_ptr first = pipeline.state();
    const std::weak_ptr compiled = pipeline.state()->compilation;
    VkPipelineLayout layout = pipeline.layout();
    pipeline = host.pipeline(pixelShader("float A = 2;", "A"), &pipeline);
    CHECK(first.expired());
    CHECK(!compiled.expired());
    CHECK(pipeline.layout() == layout);
    pipeline = host.pipeline(pixelShader("float A = 3;", "A * 2"), &pipeline);
    CHECK(compiled.expired());
}

TEST_CASE("values wait for a program that has their keys") {
    Host host;
    LiveProgram program(host.pipeline(pixelShader("", "0")));
    requireNoErrors(program.parameters().set("Test.A", 1.0F));
    requireNoErrors(program.parameters().setText("Test.B", "2, 3"));
    requireNoErrors(program.parameters().set("Test.C", 4));
    const Diagnostics warnings =
        program.swap(host.pipeline(pixelShader("float A; int2 B; float C = 5;", "float4(A, B, C)")));
    CHECK(messageOf(warnings) == "'Test.C' is now a 'float', so its 'int' is set aside");
    CHECK(host.draw(program) == Float4{1, 2, 3, 5});
}

TEST_CASE("synchronisation validation is on") {
    const Texture texture = solid(all(0), VK_IMAGE_USAGE_STORAGE_BIT);
    const VkClearColorValue colour{};
    const VkImageSubresourceRange range{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    requireNoErrors(device().submit([&](Frame& frame) {
        for (int i = 0; i < 2; ++i) {
            device().state()->gpu->vkCmdClearColorImage(frame.commands(), texture.state()->image,
                                                        VK_IMAGE_LAYOUT_GENERAL, &colour, 1, &range);
        }
    }));
    const std::vector<std::string> messages = device().takeMessages();
    REQUIRE(messages.size() == 1);
    CHECK(messages[0].find("SYNC-HAZARD") != std::string::npos);
}

TEST_CASE("a pipeline that does not suit its mesh or target is refused") {
    const auto errorOf = [](const std::string& source) {
        return messageOf(Pipeline::create(device(), link(source), Host::state()).diagnostics);
    };
    CHECK(errorOf(pixelShader("stream float4 Tint : COLOR;", "streams.Tint")) ==
          "the program reads 'COLOR0', which the mesh does not have");
    CHECK(errorOf("shader Test { stream uint T : SV_Target0; void PSMain() { streams.T = 1; } };") ==
          "the program writes 'SV_TARGET0' as 'uint', but that target holds 'float'");
    checkNoMessages();
}

namespace {

/// A type that a member of the property test may have, with how to set it and how the shader reads it.
struct MemberType {
    const char* declaration;
    const char* reading;
    Diagnostics (*set)(Parameters&, const std::string& key, int value);
};

const std::array<MemberType, 6> kMemberTypes{{
    {"float @;", "@", [](Parameters& p, const std::string& key, int v) { return p.set(key, float(v)); }},
    {"int @;", "@", [](Parameters& p, const std::string& key, int v) { return p.set(key, v); }},
    {"float3 @;", "@.z",
     [](Parameters& p, const std::string& key, int v) {
         return p.set(key, Float3{1, 2, float(v)});
     }},
    {"uint2 @;", "@.y",
     [](Parameters& p, const std::string& key, int v) {
         return p.set(key, std::array{1U, uint32_t(v)});
     }},
    {"float2x2 @;", "@[0][1]",
     [](Parameters& p, const std::string& key, int v) {
         return p.set(key, std::array<Float2, 2>{{{1, float(v)}, {2, 3}}});
     }},
    {"float @[2];", "@[1]",
     [](Parameters& p, const std::string& key, int v) {
         const Float2 elements{1, float(v)};
         return p.set(key, std::span(elements));
     }},
}};

std::string named(std::string text, size_t member) {
    return text.replace(text.find('@'), 1, fmt::format("M{}", member));
}

}  // namespace

TEST_CASE("after any sequence of interface edits, each surviving key has the value last set") {
    constexpr size_t kMembers = 4;
    constexpr std::array kBlocks{"cbuffer A {", "cbuffer B {", "", "[[vk::push_constant]] cbuffer P {"};
    Host host;
    for (const unsigned seed : {1U, 2U, 3U}) {
        std::mt19937 random(seed);
        LiveProgram program(host.pipeline(pixelShader("", "0")));
        std::array<size_t, kMembers> types{}, typesSet{};
        Float4 lastSet{};
        const auto set = [&](size_t member) {
            const int value = static_cast<int>(random() % 1000) + 10;
            requireNoErrors(kMemberTypes[types[member]].set(program.parameters(), named("Test.@", member), value));
            typesSet[member] = types[member];
            lastSet[member] = static_cast<float>(value);
        };
        for (size_t member = 0; member < kMembers; ++member) set(member);

        for (int edit = 0; edit < 40; ++edit) {
            std::array<std::string, kBlocks.size()> blocks;
            std::array<std::string, kMembers> readings{"0", "0", "0", "0"};
            Float4 expected{};
            for (size_t member = 0; member < kMembers; ++member) {
                if (random() % 4 == 0)
                    types[member] = random() % 2 == 0 ? typesSet[member] : random() % kMemberTypes.size();
                if (random() % 5 == 0) continue;
                std::string& block = blocks[random() % blocks.size()];
                block.insert(random() % 2 == 0 ? 0 : block.size(),
                             named(kMemberTypes[types[member]].declaration, member));
                readings[member] = named(kMemberTypes[types[member]].reading, member);
            }
            std::string members;
            for (size_t i = 0; i < blocks.size(); ++i) {
                if (!blocks[i].empty()) members += kBlocks[i] + blocks[i] + (*kBlocks[i] ? "}\n" : "\n");
            }
            const std::string source = pixelShader(
                members, fmt::format("float4({}, {}, {}, {})", readings[0], readings[1], readings[2], readings[3]));
            INFO("seed ", seed, ", edit ", edit, ":\n", source);
            program.swap(host.pipeline(source, &program.pipeline()));
            for (size_t member = 0; member < kMembers; ++member) {
                if (random() % 4 == 0) set(member);
                if (readings[member] != "0" && types[member] == typesSet[member]) expected[member] = lastSet[member];
            }
            CHECK(host.draw(program) == expected);
        }
    }
}

TEST_CASE("a handle of another program never sets another key") {
    Host host;
    const Pipeline pipeline = host.pipeline(pixelShader("float A; float B;", "float4(A, B, 0, 0)"));
    LiveProgram one(pipeline), other(pipeline);
    const ParameterHandle a = one.parameters().handle("Test.A");
    const ParameterHandle b = other.parameters().handle("Test.B");
    CHECK(messageOf(other.parameters().set(a, 1.0F)) == "the handle belongs to other parameters");
    CHECK(hasErrors(other.parameters().set(ParameterHandle{}, 1.0F)));
    CHECK(host.draw(other) == all(0));
    CHECK(other.parameters().set(b, 2.0F).empty());
    CHECK(host.draw(other) == Float4{0, 2, 0, 0});
}

}  // namespace spvmix::test
