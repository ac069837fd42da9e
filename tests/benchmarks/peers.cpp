// What a link is compared with: compiling the finished program, a general-purpose linker, and a plain copy.
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <spvmix/fragment_recorder.h>

#include <cstring>
#include <spirv-tools/linker.hpp>
#include <spirv_cross/spirv_glsl.hpp>

#include "tests/benchmarks/subject.h"

namespace spvmix::bench {

namespace {

struct GlslStage {
    EShLanguage stage;
    std::string text;
};

// `Stage`, SPIR-V's execution models and glslang's languages number the six stages alike.
std::vector<GlslStage> toGlsl(const Program& program) {
    std::vector<GlslStage> stages;
    for (const EntryPoint& entry : program.reflection().entryPoints) {
        spirv_cross::CompilerGLSL cross(program.words().data(), program.words().size());
        cross.set_entry_point(std::string(entry.name), static_cast<spv::ExecutionModel>(entry.stage));
        spirv_cross::CompilerGLSL::Options options;
        options.vulkan_semantics = true;
        cross.set_common_options(options);
        stages.push_back({static_cast<EShLanguage>(entry.stage), cross.compile()});
    }
    return stages;
}

/// Returns glslang's complaint, if it has one.
std::string compile(const GlslStage& source, std::vector<uint32_t>& words) {
    constexpr int kGlslVersion = 450, kDialectVersion = 100;
    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
    const char* text = source.text.c_str();
    glslang::TShader shader(source.stage);
    shader.setStrings(&text, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, source.stage, glslang::EShClientVulkan, kDialectVersion);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_4);
    if (!shader.parse(GetDefaultResources(), kGlslVersion, false, rules)) return shader.getInfoLog();
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules)) return program.getInfoLog();
    words.clear();
    glslang::GlslangToSpv(*program.getIntermediate(source.stage), words);
    return {};
}

}  // namespace

void timeGlslang(benchmark::State& state, const Subject* subject) try {
    const std::vector<GlslStage> stages = toGlsl(*subject->program);
    glslang::InitializeProcess();
    std::vector<uint32_t> words;
    // The first compile also builds glslang's tables of built-ins, and is not timed.
    for (const GlslStage& stage : stages)
        if (const std::string fault = compile(stage, words); !fault.empty())
            return state.SkipWithError(fault.substr(0, fault.find('\n')).c_str());
    while (state.KeepRunning())
        for (const GlslStage& stage : stages) compile(stage, words);
} catch (const spirv_cross::CompilerError& error) {
    state.SkipWithError((std::string("GLSL cannot express it: ") + error.what()).c_str());
}

void timeSpirvLink(benchmark::State& state, const Subject* subject) {
    const FragmentRecorder recorder(subject->library);
    (void)ShaderMixer(recorder).link(subject->composition);
    std::vector<std::vector<uint32_t>> fragments;
    for (FragmentFile& file : recorder.files()) fragments.push_back(std::move(file.words));

    std::string fault;
    spvtools::Context context(SPV_ENV_UNIVERSAL_1_4);
    context.SetMessageConsumer(
        [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { fault = message; });
    spvtools::LinkerOptions options;
    options.SetCreateLibrary(true);
    options.SetAllowPartialLinkage(true);
    std::vector<uint32_t> merged;
    while (state.KeepRunning())
        if (spvtools::Link(context, fragments, &merged, options) != SPV_SUCCESS) state.SkipWithError(fault.c_str());
    state.counters["fragments"] = static_cast<double>(fragments.size());
    state.SetLabel("merges only: it cannot bind overrides, slots or streams");
}

void timeMemcpy(benchmark::State& state, const Subject* subject) {
    const std::span<const uint32_t> words = subject->program->words();
    std::vector<uint32_t> copy(words.size());
    while (state.KeepRunning()) {
        std::memcpy(copy.data(), words.data(), words.size_bytes());
        benchmark::DoNotOptimize(copy.data());
        benchmark::ClobberMemory();
    }
    state.counters["bytes"] = static_cast<double>(words.size_bytes());
}

}  // namespace spvmix::bench
