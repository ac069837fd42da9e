// spvmix bench: how long an input takes to link, warm and from source.
#include <fmt/core.h>
#include <spvmix/shader_mixer.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/workspace.h"

namespace spvmix::cli {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// Repeats `measure`, which returns its own duration, until `budget` is spent, and three times at least.
template <class Measure>
double medianSeconds(Seconds budget, const Measure& measure) {
    std::vector<Seconds> samples;
    const Clock::time_point start = Clock::now();
    while (samples.size() < 3 || Clock::now() - start < budget) samples.push_back(measure());
    const auto middle = samples.begin() + static_cast<ptrdiff_t>(samples.size() / 2);
    std::nth_element(samples.begin(), middle, samples.end());
    return middle->count();
}

class BenchCommand final : public Command {
public:
    Usage usage() override {
        return {
            "bench",
            "Time the link of an input, with its mixins compiled and from source",
            {
                {"INPUT", &input_, "", "A shader, effect or surface name, or a source or composition file", true},
                {"--seconds", &seconds_, "S", "How long to measure for in all (default: 0.7)"},
            },
            {"spvmix bench samples/materials/pbr.json -I samples/shaders",
             "spvmix bench Water -I samples -j 1 --seconds 2"},
        };
    }

    ExitCode run(Workspace& workspace) override {
        if (!(seconds_ >= 0 && seconds_ <= 3600)) return Workspace::refuseUsage("--seconds takes 0 to 3600");
        const std::optional<Composition> composition = workspace.load(input_);
        if (!composition) return ExitCode::BadInput;
        const ShaderMixer mixer(workspace.library());
        if (!workspace.take(mixer.link(*composition))) return ExitCode::BadInput;

        const double warm = medianSeconds(Seconds(seconds_ * 0.3), [&] {
            const Clock::time_point start = Clock::now();
            (void)mixer.link(*composition);
            return Clock::now() - start;
        });
        bool isSound = true;
        const double first = medianSeconds(Seconds(seconds_ * 0.7), [&] { return timeFirstLink(workspace, isSound); });
        if (!isSound) return ExitCode::BadInput;
        const nlohmann::ordered_json times{{"linkMicroseconds", std::round(warm * 1e8) / 1e2},
                                           {"firstLinkMilliseconds", std::round(first * 1e6) / 1e3}};
        return workspace.write("-", times.dump() + '\n');
    }

private:
    /// Times a link from a new library, which has listed no folder and read no file.
    Seconds timeFirstLink(Workspace& workspace, bool& isSound) const {
        LibraryOptions options = workspace.libraryOptions();
        options.trace = nullptr;
        const Clock::time_point start = Clock::now();
        ShaderLibrary library(options);
        const std::optional<Composition> composition = workspace.take(library.load(input_, workspace.loadOptions()));
        isSound &= composition && workspace.take(ShaderMixer(library).link(*composition));
        return Clock::now() - start;
    }

    std::string input_;
    double seconds_ = 0.7;
};

}  // namespace

std::unique_ptr<Command> makeBenchCommand() {
    return std::make_unique<BenchCommand>();
}

}  // namespace spvmix::cli
