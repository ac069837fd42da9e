// An SkSL program as a mixin: how the library finds and reuses it, what it reflects, and how it fills a slot.
#include <spvmix/fragment_recorder.h>

#include <algorithm>
#include <map>
#include <spirv/unified1/spirv.hpp>

#include "tests/sksl/programs.h"

namespace spvmix::test {
namespace {

std::map<std::string, BufferMember> membersOf(const Program& program) {
    std::map<std::string, BufferMember> members;
    for (const ConstantBuffer& buffer : program.reflection().constantBuffers) {
        for (const BufferMember& member : buffer.members) members.emplace(member.key, member);
    }
    return members;
}

constexpr std::string_view kRamp = R"(
    uniform float2 uSize;
    uniform float uTime;
    uniform half alpha;
    float calls = 0;
    half4 main(float2 frag) { calls += 0.25; return half4(frag.x / uSize.x, frag.y / 100, uTime + calls, 1) * alpha; })";

/// Shows the sum of two slots, the first of them asked twice.
constexpr std::string_view kHost = R"(shader Host {
    compose Source a;
    compose Source b;
    stream float4 Target : SV_Target0;
    void PSMain() { a.Value(); streams.Target = a.Value() + 10 * b.Value(); }
})";

TEST_CASE("uSize and uTime are reflected only where they are read, and other uniforms always") {
    constexpr std::string_view kUniforms =
        "uniform float2 uSize; uniform float uTime; layout(color) uniform half3 tint; uniform float2x3 m;"
        "float clock() { return uTime; }";
    const Program still =
        valueOf(tryLinkSksl(fmt::format("{} half4 main(float2 p) {{ return half4(1); }}", kUniforms)));
    const auto members = membersOf(still);
    REQUIRE(members.size() == 2);
    CHECK(members.at("tint").isColour);
    CHECK(toText(members.at("m").type) == "float2x3");
    CHECK(members.at("m").type.rowMajor);

    const Program moving =
        valueOf(tryLinkSksl(fmt::format("{} half4 main(float2 p) {{ return half4(clock()); }}", kUniforms)));
    CHECK(membersOf(moving).contains("uTime"));
    CHECK(!membersOf(moving).contains("uSize"));
}

TEST_CASE("SkSL uniforms are read rightly in each layout") {
    const std::string source = readFile(SPVMIX_SOURCE_DIR "/tests/cases/sksl/Uniforms.sksl");
    const size_t open = source.find('(') + 1;
    const std::string_view header = std::string_view(source).substr(open, source.find(")\n") - open);
    for (const BufferLayout layout : {BufferLayout::Std140, BufferLayout::Scalar}) {
        checkCase(valueOf(tryLinkSksl(source, {.debugInfo = true, .layout = layout})), header);
    }
}

TEST_CASE("one SkSL program fills two slots, each with its own values and one clock") {
    ShaderLibrary library({.searchPaths = {SPVMIX_SOURCE_DIR "/samples/shaders"}});
    library.setSource("Ramp.sksl", kRamp);
    library.setSource("Host.sdsl", kHost);
    Composition host("Host");
    host.compose("a", {"Inlined", "Ramp"}).compose("b", {"InlinedColour", "Ramp"});
    const Program program = valueOf(ShaderMixer(library).link(host, {.supplyVertexStage = true}));
    checkValid(program);
    // At the middle, `a` is (0.5, 0.2, 0.5, 0.5), and `b` is (0.5, 0, 0.5, 1) before it is made linear.
    checkCase(program,
              "ExpectedValue=(2.64041, 0.2, 2.64041, 10.5), Epsilon=1e-4, uniform.uTime=0.25, uniform.uSize.a=(8, 40),"
              "uniform.alpha.a=0.5, uniform.uSize.b=(2, 0), uniform.alpha.b=1");
}

TEST_CASE("an adapter fits an SkSL program to any slot type, also when linked from fragment files") {
    ShaderLibrary library;
    library.setSource("Ramp.sksl", kRamp);
    library.setSource("Ground.sdsl", R"(
        shader Height { float At(float2 place) { return 0; } };
        shader ProgramHeight : Height, SkslProgram { override float At(float2 place) { return ColourAt(place).g; } };
        shader Ground {
            compose Height height;
            stream float4 Target : SV_Target0;
            void PSMain() { streams.Target = height.At(float2(0, 0.25)); }
        };)");
    Composition ground("Ground");
    ground.compose("height", {"ProgramHeight", "Ramp"});
    const FragmentRecorder recorder(library);
    valueOf(ShaderMixer(recorder).link(ground, {.supplyVertexStage = true}));

    const TemporaryFolder folder;
    for (const FragmentFile& file : recorder.files()) {
        folder.write(file.name, {reinterpret_cast<const char*>(file.words.data()), file.words.size() * 4});
    }
    const auto fragments = valueOf(loadFragments(folder.path()));
    const Program program = valueOf(ShaderMixer(*fragments).link(ground, {.supplyVertexStage = true}));
    checkCase(program, "ExpectedValue=0.64, Epsilon=1e-5, defaults=true, uniform.alpha.height=1");
}

TEST_CASE("an SkSL file is found by name, cached, and alone compiled again after an edit") {
    const TemporaryFolder folder;
    const auto grey = [](std::string_view level) {
        return fmt::format("half4 main(float2 p) {{ return half4(half3({}), 1); }}", level);
    };
    const std::string path = folder.write("shaders/deep/Grey.sksl", grey("0.25"));
    const LibraryOptions options{.searchPaths = {folder.path() + "/shaders"}, .cacheFolder = folder.path() + "/cache"};
    const auto red = [](ShaderLibrary& library) {
        return draw(valueOf(ShaderMixer(library).link({"SkslPass", "Grey"}, {.supplyVertexStage = true})),
                    "Epsilon=0")[0];
    };
    ShaderLibrary library(options);
    CHECK(red(library) == 0.25);
    CHECK(library.filesRead() == std::vector<std::filesystem::path>{path});

    const size_t compiles = library.statistics().compiles;
    folder.write("shaders/deep/Grey.sksl", grey("0.5"));
    CHECK(library.invalidate(path));
    CHECK(red(library) == 0.5);
    CHECK(library.statistics().compiles == compiles + 1);

    ShaderLibrary second(options);
    CHECK(red(second) == 0.5);
    CHECK(second.statistics().compiles == 0);
}

TEST_CASE("the loops of a small program are marked for unrolling, unless they can end early") {
    const auto isUnrolled = [](int passes, std::string_view exit) {
        const Program program =
            valueOf(tryLinkSksl(fmt::format("half4 main(float2 p) {{ for (int i = 0; i < {}; i++) {{ p = sin(p); if "
                                            "(p.x > p.y) {} }} return p.xyxy; }}",
                                            passes, exit)));
        const std::span<const uint32_t> words = program.words();
        const auto merge = std::ranges::find(words, 4U << spv::WordCountShift | spv::OpLoopMerge);
        REQUIRE(merge != words.end());
        return merge[3] == spv::LoopControlUnrollMask;
    };
    CHECK(isUnrolled(32, "continue;"));
    CHECK(!isUnrolled(10000, "continue;"));
    CHECK(!isUnrolled(32, "break;"));
    CHECK(!isUnrolled(32, "return half4(0);"));
}

}  // namespace
}  // namespace spvmix::test
