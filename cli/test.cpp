// spvmix test: runs the cases in shader files' headers on Vulkan.
#include <fmt/core.h>
#include <spvmix/shader_test.h>

#include <cstdio>
#include <utility>

#include "cli/workspace.h"
#include "support/os/files.h"
#include "support/os/process/process.h"

namespace spvmix::cli {
namespace {

class TestCommand final : public Command {
public:
    Usage usage() override {
        return {"test",
                "Run the cases in the headers of shader files on Vulkan",
                {{"PATH", &paths_, "", "A source file, or a folder of them", true},
                 {"-v,--verbose", &isVerbose_, "", "List the cases that pass, too"},
                 {"--no-validation", &skipsValidation_, "", "Run without Vulkan's validation layer"}},
                {"spvmix test tests/cases/hlsl/Blit.hlsl", "spvmix test tests/cases/templates"}};
    }

    ExitCode run(Workspace& workspace) override {
        const auto files = workspace.findFiles(paths_, {".sdsl", ".hlsl", ".sksl"});
        if (!files) return ExitCode::BadInput;
        const auto goesOn = [&](void* shared, std::string_view cause) {
            progress_ = static_cast<Progress*>(shared);
            if (!std::exchange(progress_->isInCase, false)) return false;
            report(pathText((*files)[progress_->file]),
                   {.line = progress_->line,
                    .message = fmt::format("the case crashed, most likely in the driver ({})", cause)});
            return true;
        };
        progress_ = static_cast<Progress*>(continueInChild(sizeof(Progress), goesOn));
        while (progress_->file < files->size()) {
            const std::optional<Device> device = workspace.take(Device::create({.validation = !skipsValidation_}));
            if (!device) return ExitCode::BadInput;
            runUntilLost(*device, *files, workspace);
        }
        fmt::print("{} passed, {} failed{}\n", progress_->passed, progress_->failed,
                   progress_->skipped == 0 ? "" : fmt::format(", {} skipped", progress_->skipped));
        std::fflush(stdout);
        return progress_->failed == 0 ? ExitCode::Success : ExitCode::BadInput;
    }

private:
    /// How far the run has come. It outlives a process that crashes, and starts as zeros.
    struct Progress {
        size_t file;
        uint32_t line;  ///< Of the last case of that file that was started.
        bool isInCase;
        size_t passed;
        size_t failed;
        size_t skipped;
    };

    /// A software driver crashes its process, but a GPU's loses the device, which would fail every later case.
    void runUntilLost(const Device& device, const std::vector<std::filesystem::path>& files, Workspace& workspace) {
        bool isLost = false;
        const auto starting = [&](uint32_t line) {
            if (isLost || line <= progress_->line) return false;
            progress_->line = line;
            progress_->isInCase = true;
            return true;
        };
        const auto finished = [&](const CaseResult& result) {
            isLost = !result.passed && progress_->isInCase && hasErrors(device.submit([](Frame&) {}));
            progress_->isInCase = false;
            report(pathText(files[progress_->file]), result);
        };
        for (; progress_->file < files.size(); ++progress_->file, progress_->line = 0) {
            testFile(device, files[progress_->file], workspace.libraryOptions(), workspace.loadOptions(),
                     {starting, finished});
            if (isLost) return;
        }
    }

    void report(const std::string& path, const CaseResult& result) {
        if (result.isSkipped) {
            ++progress_->skipped;
            fmt::print("{}:{}: {}\n", path, result.line, result.message);
            std::fflush(stdout);
            return;
        }
        ++(result.passed ? progress_->passed : progress_->failed);
        if (result.passed && result.message.empty() && !isVerbose_) return;
        std::string text;
        if (!result.message.empty()) text = result.message.find('\n') == std::string::npos ? ": " : ":\n    ";
        for (const char character : result.message) text += character == '\n' ? "\n    " : std::string(1, character);
        fmt::print("{}:{}: {}{}\n", path, result.line, result.passed ? "passed" : "FAILED", text);
        std::fflush(stdout);
    }

    std::vector<std::string> paths_;
    bool isVerbose_ = false;
    bool skipsValidation_ = false;
    Progress* progress_ = nullptr;
};

}  // namespace

std::unique_ptr<Command> makeTestCommand() {
    return std::make_unique<TestCommand>();
}

}  // namespace spvmix::cli
