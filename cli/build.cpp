// spvmix build: every variant, into one pack.
#include <fmt/core.h>
#include <spvmix/variant_build.h>

#include <charconv>
#include <cstdio>

#include "cli/target_flags.h"
#include "cli/workspace.h"
#include "support/os/paths.h"
#include "support/os/process/process.h"

namespace spvmix::cli {
namespace {

/// One line of standard error, redrawn in place and erased at the end.
class ProgressBar {
public:
    ProgressBar() = default;
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() {
        if (isShown_) std::fputs("\r\x1b[K", stderr);
    }

    void show(size_t done, size_t total) {
        const auto now = std::chrono::steady_clock::now();
        if (total == 0 || (isShown_ && done < total && now - drawnAt_ < kInterval)) return;
        isShown_ = true;
        drawnAt_ = now;
        const std::string bar(kWidth * done / total, '#');
        std::fputs(fmt::format("\r[{:.<{}}] {}/{} variants", bar, kWidth, done, total).c_str(), stderr);
    }

private:
    static constexpr size_t kWidth = 30;
    static constexpr std::chrono::milliseconds kInterval{50};

    bool isShown_ = false;
    std::chrono::steady_clock::time_point drawnAt_;
};

bool readShard(std::string_view text, BuildOptions& options) {
    const auto read = [](std::string_view digits, uint32_t& number) {
        const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), number);
        return parsed.ec == std::errc() && parsed.ptr == digits.data() + digits.size();
    };
    const size_t slash = text.find('/');
    return slash != std::string_view::npos && read(text.substr(0, slash), options.shardIndex) &&
           read(text.substr(slash + 1), options.shardCount) && options.shardIndex < options.shardCount;
}

class BuildCommand final : public Command {
public:
    Usage usage() override {
        return {
            "build",
            "Build every variant of some shaders into one pack",
            targetFlags_.after({
                {"PATH", &inputs_, "", "Source files, compositions, manifests, and folders of source files"},
                {"-o,--output", &output_, "FILE", "The pack to bring up to date", true},
                {"--force", &options_.force, "", "Compile even what is up to date"},
                {"--depfile", &depfile_, "FILE", "Also write what the pack depends on, as a Makefile rule"},
                {"--shard", &shard_, "I/N", "Build only part I of N, counting from 0"},
                {"--store-fragments", &options_.storeFragments, "",
                 "Also store the fragments that SDSL is linked from"},
                {"--library", &libraries_, "DIR", "Store every mixin of this folder, for a game to compose freely"},
                {"--instantiate", &options_.instantiations, "'NAME<ARGUMENTS>'",
                 "Also store this instance of a generic mixin"},
                {"--set-per-group", &options_.setPerGroup, "", "Give each resource group its own descriptor set"},
                {"--host-layout", &hostLayoutFile_, "FILE",
                 "The sets, offsets and push constants that the host has chosen"},
                {"--no-demote", &options_.noDemote, "", "Make 'discard' end the pixel, even before a derivative"},
                {"--fixed-image-formats", &options_.fixedImageFormats, "",
                 "Give each image the format of its element type"},
                {"-q,--quiet", &isQuiet_, "", "Print nothing but diagnostics"},
            }),
            {
                "spvmix build samples/surfaces -I samples/shaders -o surfaces.pack",
                "spvmix build samples/manifest.json -O --depfile game.d -o game.pack",
                "spvmix build --library samples/shaders --instantiate 'PointLights<4>' -o library.pack",
                "spvmix build samples/manifest.json --shard 0/2 -o part0.pack",
                "spvmix build samples/manifest.json --shard 1/2 -o part1.pack",
            },
        };
    }

    ExitCode run(Workspace& workspace) override {
        const std::optional<TargetOptions> target = targetFlags_.resolve(workspace);
        if (!target) return ExitCode::BadUsage;
        if (!readShard(shard_, options_))
            return Workspace::refuseUsage(fmt::format("--shard takes I/N with I from 0 to N-1, not '{}'", shard_));
        if (inputs_.empty() && libraries_.empty() && options_.instantiations.empty())
            return Workspace::refuseUsage("give a PATH or a --library to build");
        if (output_.empty() || output_ == "-") return Workspace::refuseUsage("-o takes the path of a pack");
        if (!workspace.loadOptions().pass.empty())
            return Workspace::refuseUsage("a build has every pass, so it takes no --pass");
        options_.inputs = toPaths(inputs_);
        options_.libraries = toPaths(libraries_);
        options_.output = toPath(output_);
        options_.depfile = toPath(depfile_);
        options_.projectFile = toPath(workspace.projectFile());
        options_.hostLayoutFile = toPath(hostLayoutFile_);
        options_.library = workspace.libraryOptions();
        options_.load = workspace.loadOptions();
        options_.target = *target;

        const BuildResult result = build();
        workspace.report(result.diagnostics);
        if (!result.pack) return ExitCode::BadInput;
        if (!isQuiet_) {
            fmt::print("{}: {} variant{}, {} compiled, {} up to date\n", output_, result.variantCount,
                       result.variantCount == 1 ? "" : "s", result.compiledCount,
                       result.variantCount - result.compiledCount);
        }
        return ExitCode::Success;
    }

private:
    BuildResult build() const {
        ProgressBar bar;
        BuildOptions options = options_;
        if (!isQuiet_ && errorsGoToTerminal()) {
            options.progress = [&](size_t done, size_t total) {
                bar.show(done, total);
                return true;
            };
        }
        return buildVariants(options);
    }

    std::vector<std::string> inputs_;
    std::vector<std::string> libraries_;
    std::string output_;
    std::string depfile_;
    std::string hostLayoutFile_;
    std::string shard_ = "0/1";
    bool isQuiet_ = false;
    BuildOptions options_;
    TargetFlags targetFlags_;
};

}  // namespace

std::unique_ptr<Command> makeBuildCommand() {
    return std::make_unique<BuildCommand>();
}

}  // namespace spvmix::cli
