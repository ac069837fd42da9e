// From saving a mixin to a frame that shows it, split into our time and the driver's.
#include <benchmark/benchmark.h>
#include <spvmix/preview.h>
#include <spvmix/reloader.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <map>

namespace spvmix::bench {

namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using Milliseconds = ReloadReport::Milliseconds;

/// A mixin, in a folder of its own, that scales the colour of the sample PBR material.
class EditedMixin {
public:
    EditedMixin() {
        fs::create_directories(folder);
        save(0);
    }
    ~EditedMixin() {
        std::error_code ignored;
        fs::remove_all(folder, ignored);
    }
    EditedMixin(const EditedMixin&) = delete;
    EditedMixin& operator=(const EditedMixin&) = delete;

    void save(int version) const {
        std::ofstream(folder / "Edited.sdsl")
            << "shader Edited : ForwardShading { stage override void PSMain() { base.PSMain(); "
            << "streams.Target.r = " << (version % 200 + 0.001 * version) << " / 255.0; } };";
    }

    const fs::path folder = fs::temp_directory_path() / ("spvmix-benchmark-" + std::to_string(getpid()));
};

void timeSaveToPixel(benchmark::State& state) {
    // The driver would otherwise remember the shaders of an earlier run.
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    const Result<Device> device = Device::create();
    const Result<Preview> preview = device ? Preview::create(*device) : Result<Preview>{};
    if (!preview) return state.SkipWithError("no Vulkan device");

    const EditedMixin mixin;
    ShaderLibrary library({.searchPaths = {mixin.folder, SPVMIX_SOURCE_DIR "/samples/shaders"}});
    Result<Composition> material = library.load(SPVMIX_SOURCE_DIR "/samples/materials/pbr.json");
    Reloader reloader(*device, library);
    const auto program =
        reloader.add({.composition = material ? material->mix("Edited") : Composition()}, preview->pipelineState());
    if (!program) return state.SkipWithError(toText(program.diagnostics).c_str());

    constexpr uint32_t kSide = 8;
    const auto drawRed = [&] {
        const Result<Picture> picture = preview->render(**program, {.width = kSide, .height = kSide});
        return picture ? picture->pixels[size_t{kSide / 2 * kSide + kSide / 2} * 4] : -1;
    };
    drawRed();

    std::map<std::string, Milliseconds> parts;
    for (int version = 1; state.KeepRunning(); ++version) {
        const Clock::time_point start = Clock::now();
        mixin.save(version);
        const bool isReady = reloader.waitForReport(std::chrono::seconds(20));
        const Clock::time_point ready = Clock::now();
        const std::vector<ReloadReport> reports = reloader.update();
        const Clock::time_point swapped = Clock::now();
        if (!isReady || drawRed() != version % 200) return state.SkipWithError("the frame does not show the edit");
        const Clock::time_point shown = Clock::now();
        state.SetIterationTime(std::chrono::duration<double>(shown - start).count());

        // Lavapipe makes machine code only at a pipeline's first draw, which shows against the frame after it.
        drawRed();
        const Clock::duration usualFrame = Clock::now() - shown;
        parts["frame_ms"] += usualFrame;
        parts["driver_first_draw_ms"] += shown - swapped - usualFrame;
        parts["render_thread_ms"] += swapped - ready;
        parts["ours_ms"] += swapped - ready;
        for (const ReloadReport& report : reports) {
            parts["debounce_ms"] += report.debounce;
            parts["ours_ms"] += report.ourTime;
            parts["driver_pipeline_ms"] += report.driverTime;
        }
    }
    for (const auto& [name, total] : parts) state.counters[name] = {total.count(), benchmark::Counter::kAvgIterations};
    state.counters["ours_per_driver"] =
        parts["ours_ms"] / (parts["driver_pipeline_ms"] + parts["driver_first_draw_ms"]);
}

BENCHMARK(timeSaveToPixel)->Name("pbr/save_to_pixel")->Unit(benchmark::kMillisecond)->UseManualTime()->Iterations(20);

}  // namespace

}  // namespace spvmix::bench
