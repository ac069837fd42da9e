#include "frontend/source/hlsl_settings.h"

#include <algorithm>
#include <charconv>

namespace spvmix {

using namespace frontend::hlsl;

std::vector<Composition::Macro> HlslOptions::toMacros() const {
    std::vector<Composition::Macro> macros;
    for (const std::string& entry : entries) {
        if (macros.empty()) {
            macros.push_back({std::string(kEntriesMacro), entry});
        } else {
            macros.back().value += ',' + entry;
        }
    }
    const HlslOptions defaults;
    for (const RegisterClass& each : kRegisterClasses) {
        if (this->*each.shift != defaults.*each.shift) {
            macros.push_back({std::string(each.macro), std::to_string(this->*each.shift)});
        }
    }
    return macros;
}

HlslOptions frontend::hlsl::optionsFrom(std::span<const Composition::Macro> macros) {
    HlslOptions options;
    for (const Composition::Macro& macro : macros) {
        const std::string& text = macro.value;
        if (macro.name == kEntriesMacro) {
            options.entries.clear();
            for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
                end = std::min(text.find(',', start), text.size());
                options.entries.push_back(text.substr(start, end - start));
            }
        }
        for (const RegisterClass& each : kRegisterClasses) {
            if (macro.name != each.macro) continue;
            const auto result = std::from_chars(text.data(), text.data() + text.size(), options.*each.shift);
            if (result.ec != std::errc() || result.ptr != text.data() + text.size()) options.*each.shift = UINT32_MAX;
        }
    }
    return options;
}

}  // namespace spvmix
