// Builds the sample material's variants, against one glslangValidator process for each variant and stage.
#include <spawn.h>
#include <spvmix/variant_build.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <sstream>
#include <thread>

#include "tests/benchmarks/subject.h"

namespace spvmix::bench {

namespace {

constexpr const char* kMaterial = SPVMIX_SOURCE_DIR "/samples/hlsl/Material.hlsl";
constexpr uint32_t kAllVariants = 1024;

/// The first variants of the material, as many as the benchmark's argument says, built into a temporary folder.
class MaterialBuild {
public:
    explicit MaterialBuild(benchmark::State& state) : state_(state) {
        if (!mkdtemp(folder.data())) throw std::runtime_error("cannot make " + folder);
        options.inputs = {kMaterial};
        options.output = folder + "/material.pack";
        options.shardCount = kAllVariants / state.range(0);
    }
    MaterialBuild(const MaterialBuild&) = delete;
    MaterialBuild& operator=(const MaterialBuild&) = delete;
    ~MaterialBuild() {
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
    }

    std::optional<Pack> run(int64_t expectedCompiles) {
        const BuildResult result = buildVariants(options);
        if (!result.pack) {
            state_.SkipWithError(toText(result.diagnostics).c_str());
        } else if (static_cast<int64_t>(result.compiledCount) != expectedCompiles) {
            state_.SkipWithError("an unexpected number of variants was compiled");
        }
        return result.pack;
    }

    std::string folder = (std::filesystem::temp_directory_path() / "spvmix-XXXXXX").string();
    BuildOptions options;

private:
    benchmark::State& state_;
};

bool runGlslang(const PackVariant& variant, const std::string& output) {
    const bool isVertex = variant.stage == Stage::Vertex;
    std::vector<std::string> words{"glslangValidator",
                                   "-V",
                                   "-D",
                                   "-Od",
                                   "--quiet",
                                   "--target-env",
                                   "vulkan1.2",
                                   "-S",
                                   isVertex ? "vert" : "frag",
                                   "-e",
                                   isVertex ? "MainVS" : "MainPS",
                                   "-o",
                                   output,
                                   kMaterial};
    std::istringstream key{std::string(variant.key)};
    for (std::string define; key >> define;) words.push_back("-D" + define);
    std::vector<char*> arguments(words.size() + 1);
    for (size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
    pid_t child = 0;
    int status = 0;
    return posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}

void timeFullBuild(benchmark::State& state) {
    MaterialBuild build(state);
    while (state.KeepRunning()) {
        std::filesystem::remove(build.options.output);
        build.run(state.range(0));
    }
}

void timeUnchangedBuild(benchmark::State& state) {
    MaterialBuild build(state);
    build.run(state.range(0));
    while (state.KeepRunning()) build.run(0);
}

/// Like our build, it does not optimise, and keeps every core busy.
void timeGlslangValidator(benchmark::State& state) {
    MaterialBuild build(state);
    const std::optional<Pack> pack = build.run(state.range(0));
    while (state.KeepRunning()) {
        std::atomic<size_t> next = 0;
        std::atomic<bool> hasFailed = false;
        const auto work = [&] {
            for (size_t i = next++; i < pack->variantCount() && !hasFailed; i = next++)
                if (!runGlslang(pack->variant(i), build.folder + "/" + std::to_string(i) + ".spv")) hasFailed = true;
        };
        std::vector<std::thread> threads(std::max(std::thread::hardware_concurrency(), 1U));
        for (std::thread& thread : threads) thread = std::thread(work);
        for (std::thread& thread : threads) thread.join();
        if (hasFailed) state.SkipWithError("glslangValidator failed, or is not installed");
        state.counters["processes"] = static_cast<double>(pack->variantCount());
    }
}

}  // namespace

void registerVariantBenchmarks() {
    const auto add = [](const char* name, void (*function)(benchmark::State&)) {
        return benchmark::RegisterBenchmark(name, function)
            ->Arg(16)
            ->Arg(kAllVariants)
            ->Unit(benchmark::kMillisecond)
            ->UseRealTime();
    };
    add("variants/build", timeFullBuild);
    add("variants/unchanged", timeUnchangedBuild);
    add("variants/glslangValidator", timeGlslangValidator)->Iterations(1);
}

}  // namespace spvmix::bench
