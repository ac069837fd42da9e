// The helpers that compile and link.
#include <spvmix/shader_library.h>
#include <spvmix/shader_test.h>

#include <filesystem>
#include <regex>

#include "tests/support/support.h"

namespace spvmix::test {
namespace {

/// What is wrong with the driver, if that is why the case failed. Only these very results are excused.
std::string driversFault(const std::filesystem::path& path, const CaseResult& result) {
    if (isNewLavapipe()) {
        const bool isSign = path.stem() == "IntegerMath" &&
                            result.message == "SV_Target0: expected (-1, 0, 1, -1), got (12345, 0, 1, 12345)";
        return isSign ? "Mesa 26's lavapipe gets 'sign(i) == -1' wrong" : "";
    }
    // Debian 12's lavapipe has few of these optional features. './dev test-new-lavapipe' runs such cases.
    const std::regex refusal(R"(the program needs '(shader\w+Array\w+Indexing)', which the device lacks)");
    std::smatch match;
    if (!std::regex_search(result.message, match, refusal) || device().has(match.str(1))) return "";
    return "the device lacks " + match.str(1);
}

}  // namespace

void checkCaseFile(const std::string& path) {
    // The cases run in this process, which would not survive the crash.
    if (isNewLavapipe() && toPath(path).stem() == "Residency") {
        MESSAGE(path, ": not run, as Mesa 26's lavapipe crashes on the status of a sampled texture that is not sparse");
        return;
    }
    for (const CaseResult& result : testFile(device(), path, {}, {})) {
        if (const std::string fault = driversFault(path, result); !fault.empty()) {
            MESSAGE(path, ":", result.line, ": excused, as ", fault);
        } else if (result.isSkipped) {
            MESSAGE(path, ":", result.line, ": ", result.message);
        } else {
            CHECK_MESSAGE(result.passed, path, ":", result.line, ": ", result.message);
        }
    }
}

Result<Program> tryLink(std::string_view source, const std::optional<Composition>& root, const LinkOptions& options) {
    ShaderLibrary library;
    library.setSource("Test.sdsl", std::string(source));
    Result<Composition> expanded = library.expandEffects(root.value_or("Test"));
    if (!expanded) return {.diagnostics = std::move(expanded.diagnostics)};
    Result<Program> linked = ShaderMixer(library).link(*expanded, options);
    if (linked) checkValid(*linked);
    return linked;
}

Program link(std::string_view source, const std::optional<Composition>& root, const LinkOptions& options) {
    return valueOf(tryLink(source, root, options));
}

}  // namespace spvmix::test
