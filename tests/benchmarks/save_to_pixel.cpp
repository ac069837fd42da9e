// From saving a mixin to a frame that shows it, split into our time and the driver's.
#include <benchmark/benchmark.h>
#include <spvmix/preview.h>
#include <spvmix/reloader.h>
#include <unistd.h>

#include <algorithm>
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
        fs::remove_all(root, ignored);
    }
    EditedMixin(const EditedMixin&) = delete;
    EditedMixin& operator=(const EditedMixin&) = delete;

    void save(int version) const {
        std::ofstream(folder / "Edited.sdsl")
            << "shader Edited : ForwardShading { stage override void PSMain() { base.PSMain(); "
            << "streams.Target.r = " << (version % 200 + 0.001 * version) << " / 255.0; } };";
    }

    const fs::path root = fs::temp_directory_path() / ("spvmix-benchmark-" + std::to_string(getpid()));
    const fs::path folder = root / "shaders";
    const fs::path driverCache = root / "cache";
};

void timeSaveToPixel(benchmark::State& state) {
    const EditedMixin mixin;
    // The driver would otherwise remember the shaders of an earlier run.
    setenv("MESA_SHADER_CACHE_DIR", mixin.driverCache.c_str(), 1);
    const Result<Device> device = Device::create();
    const Result<Preview> preview = device ? Preview::create(*device) : Result<Preview>{};
    if (!preview) return state.SkipWithError("no Vulkan device");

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

    // Frames are drawn without pause, as a game would, so any wait of the render thread shows as a long frame.
    std::map<std::string, Milliseconds> parts;
    Milliseconds longestFrame{};
    for (int version = 1; state.KeepRunning(); ++version) {
        const Clock::time_point start = Clock::now();
        mixin.save(version);
        std::vector<Milliseconds> frames;
        for (bool isShown = false; !isShown;) {
            const Clock::time_point begun = Clock::now();
            if (begun - start > std::chrono::seconds(20)) return state.SkipWithError("no frame shows the edit");
            for (const ReloadReport& report : reloader.update()) {
                parts["debounce_ms"] += report.debounce;
                parts["ours_ms"] += report.ourTime + report.swapTime;
                parts["ours_on_render_thread_ms"] += report.swapTime;
                parts["driver_pipeline_ms"] += report.driverTime;
                parts["driver_rehearsal_ms"] += report.rehearsalTime;
            }
            isShown = drawRed() == version % 200;
            frames.emplace_back(Clock::now() - begun);
        }
        state.SetIterationTime(std::chrono::duration<double>(Clock::now() - start).count());
        parts["first_new_frame_ms"] += frames.back();
        std::sort(frames.begin(), frames.end());
        parts["usual_frame_ms"] += frames[frames.size() / 2];
        longestFrame = std::max(longestFrame, frames.back());
    }
    for (const auto& [name, total] : parts) state.counters[name] = {total.count(), benchmark::Counter::kAvgIterations};
    state.counters["longest_frame_ms"] = longestFrame.count();
    state.counters["ours_per_driver"] = parts["ours_ms"] / (parts["driver_pipeline_ms"] + parts["driver_rehearsal_ms"]);
    unsetenv("MESA_SHADER_CACHE_DIR");
}

BENCHMARK(timeSaveToPixel)->Name("pbr/save_to_pixel")->Unit(benchmark::kMillisecond)->UseManualTime()->Iterations(20);

}  // namespace

}  // namespace spvmix::bench
