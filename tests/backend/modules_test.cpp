// SPIR-V as a target: optimising, stripping and splitting; and the layouts of constant buffers.
#include <doctest/doctest.h>
#include <spvmix/shader_library.h>
#include <spvmix/shader_test.h>
#include <spvmix/validate.h>

#include <set>
#include <sstream>

#include "support/os/paths.h"
#include "tests/backend/helpers.h"

namespace spvmix::test {
namespace {

Program translated(const Program& program, const TargetOptions& options, size_t part = 0) {
    return withModule(program, valueOf(translate(program, options)).at(part).bytes);
}

size_t countOf(const Program& program, const std::string& part) {
    const std::string text = disassemble(program.words());
    size_t count = 0;
    for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

std::string offsetsOf(const Program& program) {
    std::string text;
    for (const BufferMember& member : program.reflection().constantBuffers[0].members) {
        text += std::to_string(member.offset) + " ";
    }
    return text;
}

std::set<std::string> caseFiles() {
    std::set<std::string> paths;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(SPVMIX_SOURCE_DIR "/tests/cases")) {
        if (entry.path().extension() == ".sdsl") paths.insert(entry.path().string());
    }
    return paths;
}

std::optional<Program> linkCaseFile(const std::string& path, BufferLayout layout) {
    ShaderLibrary library({.layout = layout});
    const Result<Composition> root = library.load(path);
    return root ? ShaderMixer(library).link(*root, {.supplyVertexStage = true}).value : std::nullopt;
}

// Two mixins share a buffer, so both the compiler and the linker place its members.
constexpr std::string_view kPacked = R"(
    shader First { struct Pair { float a; float2 b; }; cbuffer Shared { float A; float3 B; float C[2]; float D; }; };
    shader Test : First {
        cbuffer Shared { float2 E; float3x2 M; Pair P; };
        stream float4 Colour : SV_Target0;
        void PSMain() { streams.Colour = float4(A + B.z, C[1] + D, E.y + M[2][1], P.b.y); }
    };)";

}  // namespace

TEST_CASE("-O and -Os draw the same pixels through the same interface") {
    for (const std::string sample : kSamples) {
        INFO(sample);
        const Program program = linkSample(sample);
        for (const Optimisation goal : {Optimisation::Speed, Optimisation::Size}) {
            const Program optimised = translated(program, {.optimisation = goal, .validate = true});
            CHECK(countOf(optimised, "OpFunctionCall") == 0);
            CHECK(countOf(optimised, "OpTypePointer Private") == 0);
            for (const char* part : {" Binding ", " Location ", " BuiltIn ", " Offset "}) {
                CHECK(countOf(optimised, part) == countOf(program, part));
            }
            checkSamePicture(program, optimised);
        }
    }
}

TEST_CASE("inputs, outputs and bindings that the optimiser finds unused stay") {
    const Program program = link(R"(shader Test {
        cbuffer Unread { float4 Spare; }; Texture2D Map; SamplerState Near;
        stream float2 Uv : TEXCOORD0; stream float4 Colour : SV_Target0;
        float4 Second(float4 a, float4 b) { return b; }
        void PSMain() { streams.Colour = Second(Map.Sample(Near, streams.Uv) + Spare, 0.5); }
    };)");
    const Program optimised = translated(program, {.optimisation = Optimisation::Size, .validate = true});
    CHECK(countOf(program, "OpImageSample") == 1);
    CHECK(countOf(optimised, "OpImageSample") == 0);
    CHECK(countOf(optimised, " Binding ") == 3);
    CHECK(countOf(optimised, " Location ") == countOf(program, " Location "));
}

TEST_CASE("only -O unrolls") {
    const Program program = link(R"(shader Test { float X; stream float4 Colour : SV_Target0;
        void PSMain() { [unroll] for (int i = 0; i < 3; ++i) streams.Colour += sin(X * i); } };)");
    CHECK(countOf(translated(program, {.optimisation = Optimisation::Speed}), "OpLoopMerge") == 0);
    CHECK(countOf(translated(program, {.optimisation = Optimisation::Size}), "OpLoopMerge") == 1);
}

TEST_CASE("-O leaves a loop rolled that inlining makes huge") {
    const Program program = link(R"(shader Test { float U; stream float4 Colour : SV_Target0;
        float Sum(int count) { float x = U; [unroll] for (int i = 0; i < count; ++i) x = x * U + i; return x; }
        void PSMain() { streams.Colour = Sum(3) + Sum(1000000); } })");
    CHECK(countOf(translated(program, {.optimisation = Optimisation::Speed}), "OpLoopMerge") == 1);
}

TEST_CASE("every case that passes still does when optimised, and in each layout") {
    size_t passes = 0;
    for (const std::string& path : caseFiles()) {
        const std::optional<Program> program = linkCaseFile(path, BufferLayout::Direct3D);
        if (!program) continue;
        INFO(path);
        std::vector<Program> others{translated(*program, {.optimisation = Optimisation::Speed})};
        // Wave operations need a later version.
        if (const auto oldest = translate(*program, {.validate = true, .spirvMinorVersion = 0})) {
            others.push_back(withModule(*program, oldest->front().bytes));
        } else {
            CHECK(oldest.diagnostics.at(0).code == "target-feature");
        }
        // The other layouts may refuse a `packoffset`.
        for (const BufferLayout layout : {BufferLayout::Std140, BufferLayout::Scalar}) {
            const bool hasBuffers = !program->reflection().constantBuffers.empty();
            if (auto other = hasBuffers ? linkCaseFile(path, layout) : std::nullopt) others.push_back(*other);
        }
        std::istringstream lines(readFile(path));
        for (std::string line; std::getline(lines, line) && line.starts_with("// ");) {
            const std::string header = line.substr(3);
            if (!runCase(device(), *program, header).passed) continue;
            for (size_t i = 0; i < others.size(); ++i, ++passes) {
                const CaseResult result = runCase(device(), others[i], header);
                CHECK_MESSAGE(result.passed, i, ": ", header, ": ", result.message);
            }
        }
    }
    CHECK(passes > 40);
}

TEST_CASE("every case file is refused, or gives text that glslang accepts") {
    for (const Target target : {Target::Glsl, Target::Essl, Target::Hlsl, Target::Msl}) {
        const TemporaryFolder folder;
        std::string files;
        size_t accepted = 0;
        for (const std::string& path : caseFiles()) {
            const std::optional<Program> program = linkCaseFile(path, defaultLayout(target));
            if (!program) continue;
            const auto stages = translate(*program, {.target = target, .validate = true});
            if (!stages) {
                CHECK_MESSAGE(stages.diagnostics.at(0).code.starts_with("target-"), path, toText(stages.diagnostics));
                continue;
            }
            ++accepted;
            // glslang's HLSL lacks this intrinsic.
            if (stages->back().bytes.find("NonUniformResourceIndex") != std::string::npos) continue;
            files += " " + writeStage(folder, std::string(stemOf(path)), stages->back());
        }
        CHECK(accepted > 20);
        if (target == Target::Hlsl) {
            runTool(folder, "s=0; for f in" + files + "; do " + glslangFor(target) + " $f || s=1; done; exit $s");
        } else if (target != Target::Msl) {
            runTool(folder, "glslangValidator" + files);
        }
    }
}

TEST_CASE("a stripped module has no names or source, and draws the same") {
    ShaderLibrary library({.searchPaths = {SPVMIX_SOURCE_DIR "/samples/shaders"}, .debugInfo = true});
    const Composition root = valueOf(library.load(SPVMIX_SOURCE_DIR "/samples/materials/lambert.json"));
    const Program program = valueOf(ShaderMixer(library).link(root));
    const Program stripped = translated(program, {.strip = true});
    const Program kept =
        translated(program, {.optimisation = Optimisation::Speed, .validate = true, .splitStages = true});
    for (const char* part : {"OpName", "OpMemberName", "OpLine", "OpSource", "OpString"}) {
        CHECK(countOf(kept, part) > 0);
        CHECK(countOf(stripped, part) == 0);
    }
    checkSamePicture(program, stripped);
}

TEST_CASE("split stages are valid alone, and do not depend on each other") {
    const auto stagesWith = [](const std::string& position) {
        const Program program = link(R"(shader Test {
            stream float4 Position : SV_Position; stream float4 Colour : SV_Target0;
            void VSMain() { streams.Position = )" +
                                     position + R"(; }
            void PSMain() { streams.Colour = float4(0.25, 1, 2, 3); }
            stream int3 Cell : CELL;
        };)");
        return valueOf(translate(program, {.validate = true, .splitStages = true}));
    };
    const auto first = stagesWith("float4(0.25, 1, 2, 3)");
    const auto second = stagesWith("sin(float4(streams.Cell, 2))");
    REQUIRE(first.size() == 2);
    CHECK(first[1].stages == maskOf(Stage::Fragment));
    CHECK(first[1].entryPoint == "PSMain");
    CHECK(first[0].bytes != second[0].bytes);
    CHECK(first[1].bytes == second[1].bytes);
}

TEST_CASE("validation finds a damaged module") {
    const Program program = linkWithLayout(kPacked, BufferLayout::Scalar);
    Reflection mislabelled = program.reflection();
    mislabelled.layout = BufferLayout::Std140;
    const Program damaged(program.words(), mislabelled, nullptr);
    CHECK(translate(damaged, {}).diagnostics.empty());
    CHECK(translate(damaged, {.validate = true}).diagnostics.at(0).code == "invalid-module");
}

TEST_CASE("each layout has its own offsets, and reads the same values") {
    const auto check = [](BufferLayout layout, const std::string& offsets) {
        const Program program = linkWithLayout(kPacked, layout);
        CHECK(program.reflection().layout == layout);
        CHECK(offsetsOf(program) == offsets);
        checkCase(program,
                  "ExpectedValue=(5, 13, 24, 18), uniform.A=1, uniform.B=(2, 3, 4), uniform.C=(5, 6), uniform.D=7, "
                  "uniform.E=(8, 9), uniform.M=(10, 11, 12, 13, 14, 15), uniform.P=(16, (17, 18))");
    };
    check(BufferLayout::Direct3D, "0 4 16 48 52 64 96 ");
    check(BufferLayout::Std140, "0 16 32 64 72 80 112 ");
    check(BufferLayout::Scalar, "0 4 16 24 28 36 60 ");
}

TEST_CASE("the samples draw the same pixels in each layout") {
    for (const std::string sample : kSamples) {
        INFO(sample);
        checkSamePicture(linkSample(sample), linkSample(sample, BufferLayout::Std140));
        checkSamePicture(linkSample(sample), linkSample(sample, BufferLayout::Scalar));
    }
}

TEST_CASE("the layout keys the cache") {
    const TemporaryFolder cache;
    const auto linkCached = [&](BufferLayout layout, size_t expectedHits) {
        ShaderLibrary library({.layout = layout, .cacheFolder = cache.path()});
        library.setSource("Test.sdsl", kPacked);
        const Program program = valueOf(ShaderMixer(library).link(Composition("Test")));
        CHECK(library.statistics().cacheHits == expectedHits);
        CHECK(offsetsOf(program) == offsetsOf(linkWithLayout(kPacked, layout)));
    };
    linkCached(BufferLayout::Direct3D, 0);
    linkCached(BufferLayout::Scalar, 0);
    linkCached(BufferLayout::Scalar, 2);
}

TEST_CASE("fragments of two layouts do not link") {
    const TemporaryFolder folder;
    const auto save = [&](const std::string& shader, BufferLayout layout) {
        ShaderLibrary library({.layout = layout});
        library.setSource("Test.sdsl", kPacked);
        const std::vector<uint32_t> words = valueOf(library.compile({shader}));
        CHECK(toText(validate(words, ModuleKind::Fragment)) == "");
        folder.write(shader + ".spv", {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)});
    };
    const auto linkSaved = [&] {
        return ShaderMixer(*valueOf(loadFragments(folder.path()))).link(Composition("Test"));
    };
    save("Test", BufferLayout::Std140);
    save("First", BufferLayout::Std140);
    CHECK(offsetsOf(valueOf(linkSaved())) == "0 16 32 64 72 80 112 ");
    save("First", BufferLayout::Direct3D);
    CHECK(linkSaved().diagnostics.at(0).code == "mixed-layouts");
}

}  // namespace spvmix::test
