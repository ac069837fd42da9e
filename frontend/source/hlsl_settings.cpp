#include "frontend/source/hlsl_settings.h"

#include <algorithm>
#include <charconv>
#include <string>
#include <variant>

namespace spvmix {
namespace {

using SettingField =
    std::variant<bool HlslOptions::*, uint32_t HlslOptions::*, std::string HlslOptions::*,
                 std::optional<HlslOptions::Descriptor> HlslOptions::*, std::vector<std::string> HlslOptions::*,
                 std::vector<HlslOptions::SpaceShift> HlslOptions::*,
                 std::vector<HlslOptions::RegisterBinding> HlslOptions::*>;

struct Setting {
    std::string_view macro;
    SettingField field;
    bool reachesMixins = false;
};

constexpr Setting kSettings[] = {
    {"__SPVMIX_ENTRIES", &HlslOptions::entries},
    {"__SPVMIX_SHIFT_T", &HlslOptions::shiftT},
    {"__SPVMIX_SHIFT_S", &HlslOptions::shiftS},
    {"__SPVMIX_SHIFT_B", &HlslOptions::shiftB},
    {"__SPVMIX_SHIFT_U", &HlslOptions::shiftU},
    {"__SPVMIX_SPACE_SHIFTS", &HlslOptions::spaceShifts},
    {"__SPVMIX_SHIFT_UNREGISTERED", &HlslOptions::shiftsUnregistered},
    {"__SPVMIX_REGISTERS", &HlslOptions::registerBindings},
    {"__SPVMIX_DEFAULT_SET", &HlslOptions::defaultSet},
    {"__SPVMIX_GLOBALS", &HlslOptions::globals},
    {"__SPVMIX_RESOURCE_HEAP", &HlslOptions::resourceHeap},
    {"__SPVMIX_SAMPLER_HEAP", &HlslOptions::samplerHeap},
    {"__SPVMIX_COUNTER_HEAP", &HlslOptions::counterHeap},
    {"__SPVMIX_HLSL_VERSION", &HlslOptions::version, true},
    {"__SPVMIX_16BIT_TYPES", &HlslOptions::has16BitTypes, true},
    {"__SPVMIX_ROW_MAJOR", &HlslOptions::packsRows, true},
    {"__SPVMIX_PROFILE", &HlslOptions::profile},
    {"__SPVMIX_SPIRV_MINOR", &HlslOptions::spirvMinorVersion},
    {"__SPVMIX_LIKE_DXC", &HlslOptions::likeDxc, true},
};

/// `archive` turns each item into text, or back.
template <class Archive>
void transfer(Archive& archive, HlslOptions::Descriptor& value) {
    archive(value.binding);
    archive(value.set);
}

template <class Archive>
void transfer(Archive& archive, HlslOptions::SpaceShift& value) {
    archive(value.registerClass);
    archive(value.space);
    archive(value.shift);
}

template <class Archive>
void transfer(Archive& archive, HlslOptions::RegisterBinding& value) {
    archive(value.registerClass);
    archive(value.number);
    archive(value.space);
    transfer(archive, value.descriptor);
}

template <class Archive, class T>
void transfer(Archive& archive, T& value) {
    archive(value);
}

/// A macro's value is a list of items with commas between them.
struct SettingWriter {
    std::string text;

    void operator()(const std::string& item) { text += (text.empty() ? "" : ",") + item; }
    void operator()(uint32_t number) { (*this)(std::to_string(number)); }
    void operator()(bool isSet) { (*this)(uint32_t{isSet}); }
    void operator()(char letter) { (*this)(std::string(1, letter)); }
    template <class T>
    void operator()(std::optional<T> value) {
        if (value) transfer(*this, *value);
    }
    template <class T>
    void operator()(std::vector<T> values) {
        for (T& value : values) transfer(*this, value);
    }
};

struct SettingReader {
    std::string_view rest;

    std::string_view take() {
        const std::string_view item = rest.substr(0, rest.find(','));
        rest.remove_prefix(std::min(item.size() + 1, rest.size()));
        return item;
    }

    void operator()(std::string& item) { item = take(); }
    void operator()(uint32_t& number) {
        const std::string_view item = take();
        const auto result = std::from_chars(item.data(), item.data() + item.size(), number);
        if (result.ec != std::errc() || result.ptr != item.data() + item.size()) number = UINT32_MAX;
    }
    void operator()(bool& isSet) { isSet = take() != "0"; }
    void operator()(char& letter) { letter = std::string(take())[0]; }
    template <class T>
    void operator()(std::optional<T>& value) {
        value.reset();
        if (!rest.empty()) transfer(*this, value.emplace(T{}));
    }
    template <class T>
    void operator()(std::vector<T>& values) {
        values.clear();
        while (!rest.empty()) transfer(*this, values.emplace_back());
    }
};

std::string settingText(const HlslOptions& options, const Setting& setting) {
    SettingWriter writer;
    std::visit([&](auto field) { writer(options.*field); }, setting.field);
    return writer.text;
}

struct StageMacro {
    std::string_view profile;
    std::string_view name;
    uint32_t number;
};

constexpr uint32_t kLibraryStage = 6;

constexpr StageMacro kStageMacros[] = {
    {"ps", "PIXEL", 0},
    {"vs", "VERTEX", 1},
    {"gs", "GEOMETRY", 2},
    {"hs", "HULL", 3},
    {"ds", "DOMAIN", 4},
    {"cs", "COMPUTE", 5},
    {"lib", "LIBRARY", kLibraryStage},
    {"ms", "MESH", 13},
    {"as", "AMPLIFICATION", 14},
};

}  // namespace

std::vector<Composition::Macro> HlslOptions::toMacros() const {
    std::vector<Composition::Macro> macros;
    const HlslOptions defaults;
    for (const Setting& setting : kSettings) {
        std::string text = settingText(*this, setting);
        if (text != settingText(defaults, setting)) macros.push_back({std::string(setting.macro), std::move(text)});
    }
    return macros;
}

std::vector<std::string_view> frontend::hlsl::settingMacros(bool isPlainHlsl) {
    std::vector<std::string_view> names;
    for (const Setting& setting : kSettings) {
        if (isPlainHlsl || setting.reachesMixins) names.push_back(setting.macro);
    }
    return names;
}

HlslOptions frontend::hlsl::optionsFrom(std::span<const Composition::Macro> macros) {
    HlslOptions options;
    for (const Composition::Macro& macro : macros) {
        if (!macro.name.starts_with(kSettingPrefix)) continue;
        for (const Setting& setting : kSettings) {
            SettingReader reader{macro.value};
            if (macro.name == setting.macro) std::visit([&](auto field) { reader(options.*field); }, setting.field);
        }
    }
    return options;
}

uint32_t frontend::hlsl::shiftOf(const HlslOptions& options, char letter, uint32_t space) {
    const auto found = std::find_if(options.spaceShifts.rbegin(), options.spaceShifts.rend(), [&](const auto& each) {
        return each.registerClass == letter && each.space == space;
    });
    if (found != options.spaceShifts.rend()) return found->shift;
    switch (letter) {
        case 't': return options.shiftT;
        case 's': return options.shiftS;
        case 'b': return options.shiftB;
        case 'u': return options.shiftU;
        default: return 0;
    }
}

std::vector<Composition::Macro> frontend::hlsl::predefinedMacros(const HlslOptions& options) {
    // Without a profile, one parse may serve several stages, as that of a library does.
    std::string_view stage = options.profile;
    if (stage.empty() && options.entries.size() == 1 && options.entries[0].find('=') != std::string::npos) {
        stage = options.entries[0];
    }
    stage = stage.substr(0, stage.find_first_of("_="));
    const size_t last = options.profile.rfind('_');
    const bool hasModel = last != std::string::npos && last >= 2 && options.profile[last - 2] == '_';
    const std::string minor = hasModel ? options.profile.substr(last + 1) : "6";

    std::vector<Composition::Macro> macros = {
        {"__hlsl_dx_compiler", "1"},
        {"__spirv__", "1"},
        {"__SPIRV_MAJOR_VERSION__", "1"},
        {"__SPIRV_MINOR_VERSION__", std::to_string(options.spirvMinorVersion)},
        {"__HLSL_VERSION", std::to_string(options.version)},
        {"__DXC_VERSION_MAJOR", "1"},
        {"__DXC_VERSION_MINOR", "8"},
        {"__DXC_VERSION_RELEASE", "0"},
        {"__DXC_VERSION_COMMITS", "0"},
        {"__SHADER_TARGET_MAJOR", hasModel ? options.profile.substr(last - 1, 1) : "6"},
        {"__SHADER_TARGET_MINOR", minor == "x" ? "15" : minor},
    };
    if (options.has16BitTypes) macros.push_back({"__HLSL_ENABLE_16_BIT", "1"});
    uint32_t target = kLibraryStage;
    for (const StageMacro& each : kStageMacros) {
        macros.push_back({"__SHADER_STAGE_" + std::string(each.name), std::to_string(each.number)});
        if (each.profile == stage) target = each.number;
    }
    macros.push_back({"__SHADER_TARGET_STAGE", std::to_string(target)});
    return macros;
}

}  // namespace spvmix
