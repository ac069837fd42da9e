#include "cli/dxc/warnings.h"

#include <optional>
#include <string_view>
#include <utility>

namespace spvmix::cli::dxc {
namespace {

/// Our codes for the warnings that DXC has too, and its names for them.
constexpr std::pair<std::string_view, std::string_view> kWarningNames[] = {
    {"warning-directive", "#warnings"},
    {"macro-redefined", "macro-redefined"},
    {"misspelt-attribute", "unknown-attributes"},
    {"unused-operand", "unused-value"},
};

std::string_view dxcNameOf(const Diagnostic& warning) {
    for (const auto& [code, name] : kWarningNames) {
        if (code == warning.code) return name;
    }
    return {};
}

/// False if the warning is switched off.
bool adjust(std::span<const std::string> flags, Diagnostic& warning) {
    const std::string_view dxcName = dxcNameOf(warning);
    const auto names = [&](std::string_view flag, std::string_view prefix) {
        if (!flag.starts_with(prefix)) return false;
        const std::string_view name = flag.substr(prefix.size());
        return name == warning.code || name == "everything" || (name == dxcName && !name.empty());
    };
    bool isShown = true;
    bool areAllErrors = false;
    std::optional<bool> isError;
    for (const std::string& flag : flags) {
        if (flag == "X" || flag == "error") areAllErrors = true;
        if (flag == "X-" || flag == "no-error") areAllErrors = false;
        if (names(flag, "no-")) isShown = false;
        if (names(flag, "") || names(flag, "error=")) isShown = true;
        if (names(flag, "error=")) isError = true;
        if (names(flag, "no-error=")) isError = false;
    }
    // A build that passes DXC's -WX must not fail for a warning that only we give.
    if (isError.value_or(areAllErrors && !dxcName.empty())) warning.severity = Severity::Error;
    return isShown;
}

}  // namespace

void applyWarningFlags(std::span<const std::string> flags, Diagnostics& diagnostics) {
    Diagnostics kept;
    for (Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.severity == Severity::Error || adjust(flags, diagnostic)) kept.push_back(std::move(diagnostic));
    }
    diagnostics = std::move(kept);
}

}  // namespace spvmix::cli::dxc
