// What blocks cost: the forward pass of samples/surfaces/Rust.sdsl, against tests/benchmarks/RustAsMixins.sdsl.
#include "tests/benchmarks/subject.h"

namespace spvmix::bench {
namespace {

enum class Start : uint8_t { FromComposition, FromName };

void timeSurface(benchmark::State& state, const char* file, Start start) {
    ShaderLibrary library({.searchPaths = {SPVMIX_SOURCE_DIR "/samples/shaders"}});
    const ShaderMixer mixer(library);
    const Result<Composition> composition = library.load(file);
    const Result<Program> program =
        composition ? mixer.link(*composition) : Result<Program>{{}, composition.diagnostics};
    if (!program) return state.SkipWithError(toText(program.diagnostics).c_str());

    const std::string name = std::filesystem::path(file).stem();
    const size_t before = allocationCount();
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(start == Start::FromName ? mixer.link(*library.load(name)) : mixer.link(*composition));
    }
    state.counters["allocations"] = {static_cast<double>(allocationCount() - before),
                                     benchmark::Counter::kAvgIterations};
    state.counters["bytes"] = static_cast<double>(program->words().size_bytes());
}

}  // namespace

void registerSurfaceBenchmarks() {
    const auto add = [](const char* title, const char* file, Start start) {
        benchmark::RegisterBenchmark(title, timeSurface, file, start)->Unit(benchmark::kMicrosecond);
    };
    constexpr const char* kSurface = SPVMIX_SOURCE_DIR "/samples/surfaces/Rust.sdsl";
    constexpr const char* kMixins = SPVMIX_SOURCE_DIR "/tests/benchmarks/RustAsMixins.sdsl";
    add("surface/link_pass", kSurface, Start::FromComposition);
    add("surface/link_mixins", kMixins, Start::FromComposition);
    add("surface/load_and_link_pass", kSurface, Start::FromName);
    add("surface/load_and_link_mixins", kMixins, Start::FromName);
}

}  // namespace spvmix::bench
