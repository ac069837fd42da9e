// Debug information: what a debugger reads in the module, and that it changes no result.
#include <doctest/doctest.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <spvmix/fragment_recorder.h>
#include <spvmix/pack.h>
#include <spvmix/shader_library.h>
#include <spvmix/target.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp>

#include "tests/support/support.h"

namespace spvmix::test {
namespace {

/// What a debugger learns from a module's records.
class Debugger {
public:
    explicit Debugger(std::span<const uint32_t> words) {
        for (size_t at = 5; at < words.size(); at += words[at] >> spv::WordCountShift)
            read(words.subspan(at, words[at] >> spv::WordCountShift));
    }

    std::string source;
    std::set<std::string> globals;
    std::map<uint32_t, std::string> functionAt;           // By line.
    std::map<uint32_t, std::set<std::string>> visibleAt;  // By line: each local's type and name.
    std::multimap<std::string, uint32_t> storesAt;        // By local: the lines that assign all of it.

private:
    using Words = std::span<const uint32_t>;

    void read(Words in) {
        switch (in[0] & spv::OpCodeMask) {
            case spv::OpString: texts_[in[1]] = reinterpret_cast<const char*>(&in[2]); break;
            case spv::OpExtInstImport:
                if (std::string_view(reinterpret_cast<const char*>(&in[2])).starts_with("NonSemantic")) set_ = in[1];
                break;
            case spv::OpConstant: numbers_[in[2]] = in[3]; break;
            case spv::OpLabel: scope_ = 0; break;
            case spv::OpStore:
                if (names_.contains(in[1])) storesAt.emplace(names_[in[1]], line_);
                break;
            case spv::OpExtInst:
                if (in[3] == set_) readRecord(in[4], in[2], in.subspan(5));
                break;
            default: break;
        }
    }

    void readRecord(uint32_t kind, uint32_t id, Words in) {
        const auto count = [&] { return std::to_string(numbers_.at(in[1])); };
        switch (kind) {
            case NonSemanticShaderDebugInfo100DebugSource: source += texts_.at(in[1]); break;
            case NonSemanticShaderDebugInfo100DebugSourceContinued: source += texts_.at(in[0]); break;
            case NonSemanticShaderDebugInfo100DebugFunction:
            case NonSemanticShaderDebugInfo100DebugTypeBasic:
            case NonSemanticShaderDebugInfo100DebugTypeComposite: texts_[id] = texts_.at(in[0]); break;
            case NonSemanticShaderDebugInfo100DebugTypeVector: texts_[id] = texts_.at(in[0]) + count(); break;
            case NonSemanticShaderDebugInfo100DebugTypeMatrix: texts_[id] = count() + " of " + texts_.at(in[0]); break;
            case NonSemanticShaderDebugInfo100DebugTypeArray:
                texts_[id] = texts_.at(in[0]) + "[" + count() + "]";
                break;
            case NonSemanticShaderDebugInfo100DebugLexicalBlock: parents_[id] = in[3]; break;
            case NonSemanticShaderDebugInfo100DebugGlobalVariable: globals.insert(texts_.at(in[0])); break;
            case NonSemanticShaderDebugInfo100DebugLocalVariable:
                texts_[id] = texts_.at(in[1]) + " " + texts_.at(in[0]);
                parents_[id] = in[5];
                break;
            case NonSemanticShaderDebugInfo100DebugScope: scope_ = in[0]; break;
            case NonSemanticShaderDebugInfo100DebugDeclare:
                CHECK(parents_.at(in[0]) == scope_);
                declared_[scope_].insert(names_[in[1]] = texts_.at(in[0]));
                break;
            case NonSemanticShaderDebugInfo100DebugLine: stepTo(numbers_.at(in[1])); break;
            default: break;
        }
    }

    void stepTo(uint32_t line) {
        REQUIRE(scope_ != 0);
        line_ = line;
        for (uint32_t scope = scope_; scope != 0; scope = parents_[scope]) {
            visibleAt[line].insert(declared_[scope].begin(), declared_[scope].end());
            if (parents_[scope] == 0) functionAt[line] = texts_.at(scope);
        }
    }

    std::map<uint32_t, std::string> texts_;
    std::map<uint32_t, uint32_t> numbers_;
    std::map<uint32_t, uint32_t> parents_;
    std::map<uint32_t, std::string> names_;               // By pointer.
    std::map<uint32_t, std::set<std::string>> declared_;  // By scope.
    uint32_t set_ = 0;
    uint32_t scope_ = 0;
    uint32_t line_ = 0;
};

const std::string kStepped = R"(shader Test {
    struct Light { float3 colour; bool isOn; };
    stream float4 Colour : SV_Target0; float Gain = 2;
    void Twice(float value, out float result) {
        result = value * 2;
    }
    void PSMain() {
        const float scale = Gain + 1;
        float sum = 0, unread = Gain * 7;
        for (int i = 0; i < 3; ++i) {
            float term;
            Twice(i * scale, term);
            sum += term;
        }
        if (sum > 1) {
            float2x3 table = sum;
            Light lights[2] = {{table[0], true}, {table[1], false}};
            sum += lights[1].colour.x;
        }
        streams.Colour = float4(sum, scale, 0, 1);
    }
};
)";

Program linkForDebugger(const std::string& source, bool linesOnly = false) {
    ShaderLibrary library({.debugInfo = true});
    library.setSource("Test.sdsl", source);
    Program program =
        valueOf(ShaderMixer(library).link("Test", {.supplyVertexStage = true, .debugLinesOnly = linesOnly}));
    checkValid(program);
    return program;
}

std::vector<uint32_t> asWords(const std::string& bytes) {
    std::vector<uint32_t> words(bytes.size() / 4);
    std::memcpy(words.data(), bytes.data(), bytes.size());
    return words;
}

using Names = std::set<std::string>;

}  // namespace

TEST_CASE("debug information: each line has its function, and the locals that are in scope there") {
    const Program program = linkForDebugger(kStepped);
    CHECK(draw(program, "defaults=true") == std::vector<double>{36, 3, 0, 1});
    CHECK(program.reflection().extensions[0] == "VK_KHR_shader_non_semantic_info");

    Debugger debugger(program.words());
    CHECK(debugger.source == kStepped);
    CHECK(debugger.globals.contains("Colour"));
    CHECK(debugger.functionAt[5] == "Test.Twice");
    CHECK(debugger.functionAt[13] == "Test.PSMain");
    CHECK(debugger.visibleAt[5] == Names{"float value", "float result"});
    CHECK(debugger.visibleAt[8] == Names{"float scale"});
    CHECK(debugger.visibleAt[13] == Names{"float scale", "float sum", "float unread", "int i", "float term"});
    CHECK(debugger.visibleAt[18] ==
          Names{"float scale", "float sum", "float unread", "2 of float3 table", "Light[2] lights"});
    CHECK(debugger.visibleAt[20] == Names{"float scale", "float sum", "float unread"});

    const auto linesOf = [&](const std::string& local) {
        std::vector<uint32_t> lines;
        for (auto [at, end] = debugger.storesAt.equal_range(local); at != end; ++at) lines.push_back(at->second);
        return lines;
    };
    CHECK(linesOf("float scale") == std::vector<uint32_t>{8});
    CHECK(linesOf("float unread") == std::vector<uint32_t>{9});
    CHECK(linesOf("float sum") == std::vector<uint32_t>{13, 18});
}

TEST_CASE("debug information: none without the option, and none that needs an extension if only lines are wanted") {
    for (const Program& program : {link(kStepped), linkForDebugger(kStepped, true)}) {
        CHECK(Debugger(program.words()).functionAt.empty());
        CHECK(program.reflection().extensions.empty());
    }
}

TEST_CASE("debug information: an unused local asks nothing of the stage or the device") {
    const Program program = linkForDebugger(R"(shader Test {
        stream float4 Position : SV_Position; stream float4 Colour : SV_Target0; float Gain;
        void VSMain() { float slope = ddx(Gain); streams.Position = 0; }
        void PSMain() { double wide = Gain; streams.Colour = 0; } };)");
    CHECK(program.reflection().features.empty());
}

TEST_CASE("debug information: split stages keep it, with a source that one string cannot hold") {
    std::string source = kStepped;
    while (source.size() < 600'000)
        source += "// \xC3\xA9\xC3\xA9\xC3\xA9\xC3\xA9\xC3\xA9\xC3\xA9\xC3\xA9\xC3\xA9\xC3\xA9\n";
    const Program program = linkForDebugger(source);
    const std::vector<TargetCode> stages = valueOf(translate(program, {.validate = true, .splitStages = true}));
    const Debugger pixel(asWords(stages.back().bytes));
    CHECK((pixel.source == source));
    CHECK(pixel.visibleAt == Debugger(program.words()).visibleAt);
    CHECK(pixel.globals.contains("Colour"));
}

TEST_CASE("debug information: the optimiser, stripping and text targets do without it") {
    const Program program = linkForDebugger(kStepped);
    for (const TargetOptions& options :
         {TargetOptions{.optimisation = Optimisation::Speed, .validate = true},
          TargetOptions{.validate = true, .strip = true}, TargetOptions{.target = Target::Glsl, .validate = true}}) {
        for (const TargetCode& code : valueOf(translate(program, options)))
            CHECK(code.bytes.find("NonSemantic") == std::string::npos);
    }
}

TEST_CASE("debug information: stored fragments give the same bytes") {
    ShaderLibrary library({.debugInfo = true});
    library.setSource("Test.sdsl", kStepped);
    const FragmentRecorder recorder(library);
    const Program direct = valueOf(ShaderMixer(recorder).link("Test"));
    PackWriter writer;
    for (const FragmentFile& file : recorder.files())
        writer.addFragment({file.name, {reinterpret_cast<const char*>(file.words.data()), 4 * file.words.size()}});
    const auto stored = valueOf(loadFragments(valueOf(Pack::fromBytes(valueOf(writer.finish())))));
    CHECK(std::ranges::equal(valueOf(ShaderMixer(*stored).link("Test")).words(), direct.words()));
}

TEST_CASE("debug information: the samples are valid with it, and have the parameters that they have without") {
    const std::string samples = SPVMIX_SOURCE_DIR "/samples/";
    ShaderLibrary plain({.searchPaths = {samples + "shaders"}});
    ShaderLibrary described({.searchPaths = {samples + "shaders"}, .debugInfo = true});
    for (const char* input : {"materials/pbr.json", "materials/marble.json", "surfaces/Rust.sdsl", "hlsl/Material.hlsl",
                              "textures/Screen.sksl"}) {
        INFO(input);
        const Program with = valueOf(ShaderMixer(described).link(valueOf(described.load(samples + input))));
        const Program without = valueOf(ShaderMixer(plain).link(valueOf(plain.load(samples + input))));
        checkValid(with);
        CHECK(!Debugger(with.words()).storesAt.empty());
        CHECK(with.reflection().resources.size() == without.reflection().resources.size());
        CHECK(std::ranges::equal(with.reflection().features, without.reflection().features));
    }
}

}  // namespace spvmix::test
