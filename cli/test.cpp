// spvmix test: runs the cases in shader files' headers on Vulkan.
#include <fmt/core.h>
#include <spvmix/shader_test.h>

#include "cli/workspace.h"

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
        const std::optional<Device> device = workspace.take(Device::create({.validation = !skipsValidation_}));
        if (!device) return ExitCode::BadInput;
        for (const std::filesystem::path& file : *files) {
            const std::string path = file.string();
            for (const CaseResult& result :
                 testFile(*device, path, workspace.libraryOptions(), workspace.loadOptions())) {
                report(path, result);
            }
        }
        fmt::print("{} passed, {} failed\n", passed_, failed_);
        return failed_ == 0 ? ExitCode::Success : ExitCode::BadInput;
    }

private:
    void report(const std::string& path, const CaseResult& result) {
        ++(result.passed ? passed_ : failed_);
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
    size_t passed_ = 0;
    size_t failed_ = 0;
};

}  // namespace

std::unique_ptr<Command> makeTestCommand() {
    return std::make_unique<TestCommand>();
}

}  // namespace spvmix::cli
