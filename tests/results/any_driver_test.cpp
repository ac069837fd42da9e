// What a module must say for its results to be defined by Vulkan, and not just right on one driver.
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <spvmix/fragment_recorder.h>
#include <spvmix/pack.h>
#include <spvmix/shader_library.h>

#include <algorithm>
#include <array>

#include "tests/results/module_text.h"
#include "tests/support/support.h"

namespace spvmix::test {
namespace {

/// A pixel stage with these members, whose entry method has this body and then writes `r`.
Program linkPixelWith(std::string_view members, std::string_view body, const LinkOptions& options = {}) {
    return valueOf(linkText(fmt::format(R"(shader Empty {{ void Run() {{}} }}
        shader Test {{
            stream float4 Colour : SV_Target0; stream float4 At : SV_Position;
            Texture2D T; SamplerState S; float A, B, C; int N; {}
            void PSMain() {{ float4 r = 0; {}; streams.Colour = r; }} }})",
                                        members, body),
                            options));
}

struct Snippet {
    std::string_view members;
    std::string_view body;
    std::string_view expected;
};

TEST_CASE("a discard is a demotion exactly where a derivative can follow it") {
    constexpr std::string_view kCalls = "void Cut() { clip(A); } float4 Read() { return T.Sample(S, B); }";
    constexpr auto kSnippets = std::to_array<Snippet>({
        {"", "clip(A); r = T.Sample(S, B)", "Demote"},
        {"", "if (A < 0) discard; r = ddx(streams.At)", "Demote"},
        {"", "if (A < 0) { discard; r = 1; } r = fwidth(r)", "Demote"},
        {"", "clip(A); r = QuadReadAcrossX(streams.At)", "Demote"},
        {"", "clip(A); r = T.CalculateLevelOfDetail(S, B)", "Demote"},
        {kCalls, "Cut(); r = Read()", "Demote"},
        {kCalls, "for (int i = 0; i < N; ++i) { r += Read(); Cut(); }", "Demote"},
        {kCalls, "while (Read().x < r.x) { r.x -= 1; Cut(); }", "Demote"},
        {"bool Cut() { clip(A); return true; } static bool cut = Cut();", "r = T.Sample(S, B)", "Demote"},
        {"", "r = T.Sample(S, B); clip(r.a)", "Kill"},
        {"", "clip(A); r = T.SampleLevel(S, B, 0)", "Kill"},
        {"", "if (A < 0) discard; else discard; r = B", "Kill"},
        {"", "for (int i = 0; i < N; ++i) { r += B; discard; }", "Kill"},
        {"", "switch (N) { case 0: discard; case 1: r = B; discard; break; default: discard; r = C; }", "Kill"},
        {"float Never() { discard; }", "r = Never()", "Kill"},
        {"compose Empty Parts[];", "foreach (var part in Parts) discard; clip(A)", "Kill"},
        {kCalls, "r = Read(); for (int i = 0; i < N; ++i) Cut()", "Kill"},
        {kCalls, "for (int i = 0; i < N; ++i) r += Read(); Cut()", "Kill"},
    });
    for (const Snippet& snippet : kSnippets) {
        CAPTURE(std::string(snippet.body));
        for (const bool noDemote : {false, true}) {
            const Program program = linkPixelWith(snippet.members, snippet.body, {.noDemote = noDemote});
            const bool demotes = snippet.expected == "Demote" && !noDemote;
            const std::string text = textOf(program);
            CHECK((countOf(text, "OpDemoteToHelper") != 0) == demotes);
            CHECK((countOf(text, "OpKill") != 0) == !demotes);
            CHECK(countOf(requirementsOf(program), "shaderDemoteToHelperInvocation") == (demotes ? 1 : 0));
            CHECK(countOf(requirementsOf(program), "VK_EXT_shader_demote_to_helper_invocation") == (demotes ? 1 : 0));
        }
    }
}

TEST_CASE("a stage's hash tells the two forms of discard apart") {
    const auto hashWith = [](bool noDemote) {
        return linkPixelWith("", "clip(A); r = T.Sample(S, B)", {.noDemote = noDemote})
            .reflection()
            .entryPoints[0]
            .hash;
    };
    CHECK(hashWith(false) != hashWith(true));
}

TEST_CASE("a signed remainder uses no instruction that is undefined for negative operands") {
    const std::string text =
        textOf(linkPixelWith("int4 V; int2x2 M;", "int k = N; k %= V.x; r = V % N + (M % N)._12 + k"));
    CHECK(countOf(text, "OpSRem") + countOf(text, "OpSMod") == 0);
    CHECK(countOf(text, "OpSDiv") >= 3);
}

TEST_CASE("NonUniformResourceIndex reaches the descriptor, however it gets there") {
    constexpr std::string_view kSampled = "AccessChain Load SampledImage";
    constexpr auto kSnippets = std::to_array<Snippet>({
        {"", "r = Pages[NonUniformResourceIndex(N)].Sample(S, A)", kSampled},
        {"float4 Read(Texture2D page) { return page.Sample(S, A); }", "r = Read(Pages[NonUniformResourceIndex(N)])",
         kSampled},
        {"float4 Read(int i) { return Pages[i + 1].Sample(S, A); }", "r = Read(NonUniformResourceIndex(N))", kSampled},
        {"int Pick() { return NonUniformResourceIndex(N); }", "r = Pages[Pick()].Sample(S, A)", kSampled},
        {"void Pick(out int i) { i = NonUniformResourceIndex(N); }", "int i; Pick(i); r = Pages[i].Sample(S, A)",
         kSampled},
        {"stream int Page; void Pick() { streams.Page = NonUniformResourceIndex(N); }",
         "Pick(); r = Pages[streams.Page].Sample(S, A)", kSampled},
        {"", "r = Pages[NonUniformResourceIndex(N)].Sample(S, A) + Pages[int(B)].Sample(S, A)", kSampled},
        {"", "r = Pages[N].Sample(S, NonUniformResourceIndex(A))", ""},
    });
    for (const Snippet& snippet : kSnippets) {
        CAPTURE(std::string(snippet.body));
        const Program program = linkPixelWith(fmt::format("Texture2D Pages[4]; {}", snippet.members), snippet.body);
        CHECK(decoratedWith(program, "NonUniform") == snippet.expected);
    }
}

TEST_CASE("each kind of descriptor has its own capabilities for indexing") {
    constexpr auto kSnippets = std::to_array<Snippet>({
        {"Texture2D R[2];", "r = R[AT][int2(0, 0)]", "SampledImage"},
        {"SamplerState R[2];", "r = T.Sample(R[AT], A)", "SampledImage"},
        {"RWTexture2D<uint> R[2];", "InterlockedAdd(R[AT][int2(0, 0)], 1)", "StorageImage"},
        {"Buffer<float> R[2];", "r = R[AT][0]", "UniformTexelBuffer"},
        {"RWBuffer<float> R[2];", "R[AT][0] = 1", "StorageTexelBuffer"},
        {"StructuredBuffer<float> R[2];", "r = R[AT][0]", "StorageBuffer"},
    });
    for (const Snippet& snippet : kSnippets) {
        CAPTURE(std::string(snippet.members));
        const auto requirementsWith = [&](std::string_view index) {
            return requirementsOf(
                linkPixelWith(fmt::format("\n#define AT {}\n{}", index, snippet.members), snippet.body));
        };
        CHECK(countOf(requirementsWith("1"), "Indexing") == 0);
        const std::string dynamic = requirementsWith("N");
        CHECK(countOf(dynamic, "Indexing") == 1);
        CHECK(countOf(dynamic, fmt::format("shader{}ArrayDynamicIndexing", snippet.expected)) == 1);
        const std::string nonUniform = requirementsWith("NonUniformResourceIndex(N)");
        CHECK(countOf(nonUniform, "Indexing") == 2);
        CHECK(countOf(nonUniform, fmt::format("shader{}ArrayNonUniformIndexing", snippet.expected)) == 1);
    }
}

TEST_CASE("precise marks the arithmetic that feeds it, and no other") {
    constexpr auto kSnippets = std::to_array<Snippet>({
        {"", "precise float p = A * B + C; r = p - A"},
        {"", "precise float p; if (N > 0) p = A * B; else p = A + B; r = p - C"},
        {"", "precise float2 p = float2(A * B, A + B); r = p.x - p.y"},
        {"float F(float x) { return x + C; }", "precise float p = F(A * B); r = p - A"},
        {"void F(out float x) { x = A * B + C; }", "precise float p; F(p); r = p - A"},
        {"float F(precise float x) { return x - C; }", "r = F(A * B + C)"},
        {"void F(precise out float x) { x = A * B + C; }", "float p; F(p); r = p - A"},
        {"precise float F(float x) { return x + C; }", "r = F(A * B) - A"},
        {"struct P { precise float p; float q; };", "P s; s.p = A * B + C; s.q = A - B; r = s.p / s.q"},
        {"struct P { precise float p; float q; };", "P s = {A * B + C, A - B}; r = s.p / s.q"},
        {"struct P { precise float p; }; RWStructuredBuffer<P> Out;", "Out[N].p = A * B + C; r = A - B"},
        {"precise stream float P; void F() { streams.P = A * B + C; }", "F(); r = streams.P - A"},
        {"stream float P; void F() { streams.P = A * B; }", "F(); precise float p = streams.P + C; r = p - A"},
        {"precise static float p = A * B + C;", "r = p - A"},
        {"", "precise static float p = A * B + C; r = p - A"},
    });
    for (const Snippet& snippet : kSnippets) {
        CAPTURE(std::string(snippet.body));
        CHECK(decoratedWith(linkPixelWith(snippet.members, snippet.body), "NoContraction") == "FAdd FMul");
    }
}

TEST_CASE("arithmetic is relaxed where all of its operands are of min16 types") {
    const auto relaxed = [](std::string_view body) {
        return decoratedWith(linkPixelWith("", body), "RelaxedPrecision");
    };
    CHECK(relaxed("min16float a = A, b = B; r = (a * b + 2) - C") == "FAdd FMul");
    CHECK(relaxed("min16float a = A, b = B; a *= b; a += C; r = a") == "FMul");
    CHECK(relaxed("min16float a = A; r = sqrt(a) + sqrt(B)") == "ExtInst");
    CHECK(relaxed("min16uint n = N; r = (n + n) * N") == "IAdd");
    CHECK(relaxed("half a = A, b = B; r = a * b").empty());
    CHECK(relaxed("float p = A * B; min16float a = p; r = +a * 1 + p").empty());
}

TEST_CASE("a globallycoherent local takes a coherent view of the heap") {
    CHECK(decoratedWith(linkPixelWith("",
                                      "globallycoherent RWBuffer<float> b = ResourceDescriptorHeap[N]; "
                                      "RWTexture1D<float> t = ResourceDescriptorHeap[N]; r = b[0] + t[0]"),
                        "Coherent") == "Variable");
}

TEST_CASE("a stream is precise if any mixin with its semantic says so") {
    const Program program = valueOf(linkText(R"(
        shader Exact { precise stream float4 Clip : SV_Position; }
        shader Moved { stream float4 At : SV_Position; float4 A, B; void VSMain() { streams.At = A * B + A; } }
        shader Test : Moved, Exact { void PSMain() {} })"));
    CHECK(decoratedWith(program, "NoContraction") == "FAdd FMul");
    CHECK(decoratedWith(program, "Invariant") == "Variable");
}

std::string formatsOf(const Program& program) {
    std::string formats;
    for (const Resource& resource : program.reflection().resources)
        formats += fmt::format("{}{}={}", formats.empty() ? "" : " ", resource.name, resource.format);
    return formats;
}

TEST_CASE("a mixin's image has a format only if its source or an atomic needs one") {
    constexpr std::string_view kMembers = R"(
        RWTexture2D<float4> Any; RWTexture2D<unorm float> Unorm; [[vk::image_format("rgba16f")]] RWTexture2D<float4> Half;
        RWTexture2D<uint> Mask, Counts, Shared[2]; RWBuffer<int> Signed;
        void Count(RWTexture2D<uint> image) { InterlockedAdd(image[int2(0, 0)], 1); }
        void Clear(RWTexture2D<uint> image) { image[int2(0, 0)] = 0; })";
    constexpr std::string_view kBody = R"(int2 at = N; Any[at] = Half[at] = Unorm[at] + Any[at]; Mask[at] = 1;
        Count(Counts); Clear(Counts); Clear(Shared[1]); InterlockedMin(Signed[0], -1))";
    const Program program = linkPixelWith(kMembers, kBody);
    CHECK(formatsOf(program) == "Any=0 Unorm=15 Half=2 Mask=0 Counts=33 Shared=33 Signed=24");
    CHECK(requirementsOf(program) ==
          "fragmentStoresAndAtomics shaderStorageImageExtendedFormats shaderStorageImageReadWithoutFormat "
          "shaderStorageImageWriteWithoutFormat");

    const Program fixed = linkPixelWith(kMembers, kBody, {.fixedImageFormats = true});
    CHECK(formatsOf(fixed) == "Any=1 Unorm=15 Half=2 Mask=33 Counts=33 Shared=33 Signed=24");
    CHECK(requirementsOf(fixed) == "fragmentStoresAndAtomics shaderStorageImageExtendedFormats");
}

TEST_CASE("a plain HLSL file's image has the format of its element, as in DXC") {
    CHECK(formatsOf(valueOf(linkText("RWBuffer<float4> Out; [numthreads(1, 1, 1)] void MainCS() { Out[0] = 1; }"))) ==
          "Out=1");
}

TEST_CASE("reflection lists what the device must have, also after it has been stored") {
    CHECK(requirementsOf(linkPixelWith("", "r = T.Sample(S, A)")).empty());
    const Program program =
        linkPixelWith("double D; stream uint Stencil : SV_StencilRef;", "r = D; streams.Stencil = WaveActiveSum(N)");
    CHECK(requirementsOf(program) == "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT shaderFloat64 VK_EXT_shader_stencil_export");
    CHECK(requirementsOf(valueOf(decodeProgram(program.words(), encodeReflection(program.reflection())))) ==
          requirementsOf(program));
    CHECK(countOf(toJson(program.reflection()), "\"shaderFloat64\"") == 1);
}

TEST_CASE("an unread static with a pure initialiser adds nothing to a program") {
    const Program program =
        linkPixelWith("float4 Read() { return T.Sample(S, A); } static float4 unread = Read();", "r = 1");
    CHECK(program.reflection().resources.empty());
}

TEST_CASE("an initialiser with an effect runs in no stage that it was not written for") {
    const Program program = valueOf(linkText(R"(shader Test {
        stream float4 At : SV_Position; stream float Shade; stream float4 Colour : SV_Target0;
        float Edge; RWStructuredBuffer<float> Log;
        bool Cut() { clip(Edge); return true; }
        float Note() { return Log[0] = streams.Shade; }
        static bool unread = Cut();
        static float noted = Note();
        void VSMain() { streams.At = streams.Shade = 1; }
        void PSMain() { streams.Colour = noted; } })"));
    CHECK(program.reflection().constantBuffers[0].stages == maskOf(Stage::Fragment));
    CHECK(program.reflection().resources[0].stages == maskOf(Stage::Fragment));
}

TEST_CASE("stored fragments give the same module") {
    ShaderLibrary library;
    library.setSource("Test.sdsl", R"(shader Test {
        precise stream float4 At : SV_Position; stream float Size : SV_PointSize; stream float4 Colour : SV_Target0;
        globallycoherent RWBuffer<uint> Counts; Texture2D Pages[2]; SamplerState S; float4 A; int N;
        static float table[2];
        bool Fill() { table[N] = 1; return true; }
        static bool unread = Fill();
        float4 Read(int page) { return Pages[page].Sample(S, A.xy); }
        void VSMain() { streams.At = A * A + table[0]; streams.Size = 2; }
        void PSMain() { clip(A); InterlockedAdd(Counts[0], 1); streams.Colour = Read(NonUniformResourceIndex(N)); } })");
    const FragmentRecorder recorder(library);
    const Program fromSource = valueOf(ShaderMixer(recorder).link("Test"));
    const std::string text = textOf(fromSource);
    for (const std::string_view part :
         {"Invariant", "NoContraction", "Coherent", "NonUniform", "Demote", "R32ui", "Test.Fill"})
        CHECK_MESSAGE(countOf(text, part) != 0, std::string(part));

    const TemporaryFolder folder;
    for (const FragmentFile& file : recorder.files())
        folder.write(file.name,
                     {reinterpret_cast<const char*>(file.words.data()), file.words.size() * sizeof(uint32_t)});
    const auto stored = valueOf(loadFragments(folder.path()));
    CHECK(std::ranges::equal(valueOf(ShaderMixer(*stored).link("Test")).words(), fromSource.words()));
}

TEST_CASE("structs that double, and a huge unrolled loop, are refused at their line") {
    std::string doubling = "struct S0 { float a; };\n";
    for (int i = 1; i < 20; ++i) doubling += fmt::format("struct S{0} {{ S{1} a; S{1} b; }};\n", i, i - 1);
    const Diagnostics tooLarge = linkText(doubling + "float4 MainPS() : SV_Target { return 0; }").diagnostics;
    REQUIRE(!tooLarge.empty());
    CHECK(tooLarge[0].code == "too-large");
    CHECK(tooLarge[0].location.line == 14);

    const auto linkLoop = [](std::string_view loop) {
        return linkText(
            fmt::format("float U; float4 MainPS() : SV_Target {{ float x = U; int i = 0;\n{}\nreturn x; }}", loop));
    };
    for (const std::string_view loop :
         {"[unroll] for (; i < 1000000; i++) x = x * U + i;",
          "[unroll] for (uint k = 4000000; 0 < k; k -= 2) x = x * U + k;",
          "[unroll] do x = x * U + i; while (++i != 1000000);",
          "[unroll] for (; i < 999; ++i) [unroll] for (int j = 0; j < 999; ++j) x = x * U + j;"}) {
        CAPTURE(std::string(loop));
        const Diagnostics errors = linkLoop(loop).diagnostics;
        REQUIRE(errors.size() == 1);
        CHECK(errors[0].code == "unroll-limit");
        CHECK(errors[0].location.line == 2);
    }
    for (const std::string_view loop :
         {"for (; i < 1000000; i++) x = x * U + i;", "[unroll] for (i = 999990; i < 1000000; i++) x = x * U + i;",
          "[unroll] for (; i < 1000000; i += 100000) x = x * U + i;"})
        CHECK(linkLoop(loop));
}

TEST_CASE("an array of buffers takes a uniform index") {
    const Program program = link(R"(shader Test {
        StructuredBuffer<float> Tables[2]; RWStructuredBuffer<float> Out; int Which;
        [numthreads(1, 1, 1)] void CSMain() { Out[0] = Tables[Which][0]; }
    };)");
    checkCase(program, "uniform.Which=1, buffer.Tables[0]=(10), buffer.Tables[1]=(20), expect.Out=(20)");
}

}  // namespace
}  // namespace spvmix::test
