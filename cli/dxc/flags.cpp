#include "cli/dxc/flags.h"
#include "support/os/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

namespace spvmix::cli::dxc {
namespace {

[[noreturn]] void refuseValue(const Use& use, std::string_view value, std::string_view expected) {
    throw UsageError(fmt::format("{} takes {}, not '{}'", use.spelling, expected, value));
}

uint32_t numberFrom(const Use& use, std::string_view text) {
    uint32_t number = 0;
    const auto result = std::from_chars(text.data(), text.data() + text.size(), number);
    if (result.ec != std::errc() || result.ptr != text.data() + text.size()) refuseValue(use, text, "a number");
    return number;
}

HlslOptions::Descriptor descriptorFrom(const Use& use) {
    const std::span<const std::string> last = use.values.last(2);
    return {.binding = numberFrom(use, last[0]), .set = numberFrom(use, last[1])};
}

void ignore(Arguments&, const Use&) {}

void unsupported(Arguments&, const Use& use) {
    throw UsageError(fmt::format("spvmix does not support {}", use.spelling));
}

template <auto Field>
void turnOn(Arguments& arguments, const Use&) {
    arguments.*Field = true;
}

template <auto Field>
void store(Arguments& arguments, const Use& use) {
    arguments.*Field = use.values[0];
}

template <auto Field, bool Value = true>
void setLanguage(Arguments& arguments, const Use&) {
    arguments.hlsl.*Field = Value;
}

template <auto Field>
void setTarget(Arguments& arguments, const Use&) {
    arguments.target.*Field = true;
}

template <BufferLayout Layout>
void setLayout(Arguments& arguments, const Use&) {
    arguments.library.layout = Layout;
}

template <auto Field>
void place(Arguments& arguments, const Use& use) {
    arguments.hlsl.*Field = descriptorFrom(use);
}

template <char Letter, auto Field>
void shift(Arguments& arguments, const Use& use) {
    const uint32_t amount = numberFrom(use, use.values[0]);
    if (use.values[1] == "all") {
        arguments.hlsl.*Field = amount;
    } else {
        arguments.hlsl.spaceShifts.push_back({Letter, numberFrom(use, use.values[1]), amount});
    }
}

void bindRegister(Arguments& arguments, const Use& use) {
    const std::string& name = use.values[0];
    const auto letter = static_cast<char>(std::tolower(static_cast<unsigned char>(name[0])));
    if (name.size() < 2 || std::string_view("tsbu").find(letter) == std::string_view::npos) {
        refuseValue(use, name, "a register such as t0");
    }
    arguments.hlsl.registerBindings.push_back(
        {letter, numberFrom(use, name.substr(1)), numberFrom(use, use.values[1]), descriptorFrom(use)});
}

void setProfile(Arguments& arguments, const Use& use) {
    constexpr std::array<std::string_view, 9> kStages{"vs", "ps", "cs", "gs", "hs", "ds", "ms", "as", "lib"};
    const std::string& profile = use.values[0];
    const size_t end = std::min(profile.find('_'), profile.size());
    const std::string model = profile.substr(end);
    const bool isModel = model.size() >= 4 && model.size() <= 5 && model[1] >= '4' && model[1] <= '6' &&
                         model[2] == '_' && model.find_first_not_of("0123456789x", 3) == std::string::npos;
    if (!isModel || std::find(kStages.begin(), kStages.end(), profile.substr(0, end)) == kStages.end()) {
        refuseValue(use, profile, "a profile such as ps_6_6");
    }
    // DXC promotes older models.
    arguments.hlsl.profile = model[1] == '6' ? profile : profile.substr(0, end) + "_6_0";
}

void setVersion(Arguments& arguments, const Use& use) {
    const std::string& text = use.values[0];
    if (text != "2016" && text != "2017" && text != "2018" && text != "2021" && text != "202x") {
        refuseValue(use, text, "2016, 2017, 2018, 2021 or 202x");
    }
    arguments.hlsl.version = text == "202x" ? 2029 : numberFrom(use, text);
}

void define(Arguments& arguments, const Use& use) {
    const std::string& text = use.values[0];
    const size_t equals = text.find('=');
    const std::string name = text.substr(0, equals);
    const std::string identifier = name.substr(0, name.find('('));
    const auto isLetter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    if (identifier.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0 ||
        !std::all_of(identifier.begin(), identifier.end(), isLetter)) {
        refuseValue(use, text, "NAME or NAME=VALUE");
    }
    arguments.macros.push_back({name, equals == std::string::npos ? "1" : text.substr(equals + 1)});
}

void setEnvironment(Arguments& arguments, const Use& use) {
    constexpr std::pair<std::string_view, uint32_t> kEnvironments[] = {
        {"vulkan1.0", 0}, {"vulkan1.1", 3}, {"vulkan1.1spirv1.4", 4}, {"vulkan1.2", 5},
        {"vulkan1.3", 6}, {"vulkan1.4", 6}, {"universal1.5", 5},
    };
    for (const auto& [name, minorVersion] : kEnvironments) {
        if (name != use.values[0]) continue;
        arguments.hlsl.spirvMinorVersion = arguments.target.spirvMinorVersion = minorVersion;
        return;
    }
    refuseValue(use, use.values[0], "vulkan1.0 to vulkan1.4, vulkan1.1spirv1.4 or universal1.5");
}

void addDebugInfo(Arguments& arguments, const Use& use) {
    arguments.library.debugInfo = true;
    if (!use.values.empty() && use.values[0].starts_with("vulkan")) arguments.asksForDebugVariables = true;
}

/// For a flag of which only the default value is supported.
void expect(const Use& use, std::string_view value) {
    if (use.values[0] == value) return;
    throw UsageError(fmt::format("spvmix supports {} only with '{}', not '{}'", use.spelling, value, use.values[0]));
}

using A = Arguments;
using H = HlslOptions;
using T = TargetOptions;

// clang-format off
constexpr Flag kFlags[] = {
    {"spirv", "", turnOn<&A::asksForSpirv>, "Make SPIR-V; it is required"},
    {"T", "PROFILE", setProfile, "The stage and shader model, such as ps_6_6 or lib_6_3"},
    {"E", "NAME", store<&A::entry>, "The entry point (default: main)"},
    {"D", "NAME[=VALUE]", define, "Define a macro"},
    {"I", "DIR", [](A& a, const Use& use) { a.library.includeFolders.push_back(toPath(use.values[0])); },
     "Search this folder for includes"},
    {"Fo", "FILE", store<&A::moduleFile>, "Write the module"},
    {"Fh", "FILE", store<&A::headerFile>, "Write the module as a C array"},
    {"Vn", "NAME", store<&A::headerVariable>, "The name of that array (default: g_ and the entry point)"},
    {"Fc", "FILE", store<&A::listingFile>, "Write the module's disassembly"},
    {"Fe", "FILE", store<&A::messageFile>, "Write errors and warnings there"},
    {"P", "", turnOn<&A::onlyPreprocesses>, "Only preprocess"},
    {"Fi", "FILE", store<&A::preprocessedFile>, "Where -P writes (default: the input's name with .i)"},
    {"M", "", turnOn<&A::onlyListsIncludes>, "Only list the files read, as a Makefile rule"},
    {"MD", "", turnOn<&A::writesDepfile>, "Write that rule to a file"},
    {"MF", "FILE", store<&A::depfile>, "The file for that rule (default: the input's name with .d)"},
    {"HV", "YEAR", setVersion, "The language: 2016, 2017, 2018, 2021 (the default) or 202x"},
    {"enable-16bit-types", "", setLanguage<&H::has16BitTypes>, "Give half and the min16 types 16 bits"},
    {"Zpr", "", setLanguage<&H::packsRows>, "Pack matrices by row"},
    {"Zpc", "", setLanguage<&H::packsRows, false>, "Pack matrices by column (the default)"},
    {"Zi", "", addDebugInfo, "Put source text and lines into the module"},
    {"fspv-debug=", "KIND", addDebugInfo, "As -Zi; vulkan and vulkan-with-source also add functions and variables"},
    {"Qstrip-debug", "", setTarget<&T::strip>, "Drop names, lines and source text"},
    {"Gis", "", setTarget<&T::strictFloats>, "Keep to IEEE 754: no fused operations, and NaNs are kept"},
    {"no-warnings", "", [](A& a, const Use&) { a.warningFlags.emplace_back("no-everything"); }, "Show no warnings"},
    {"w", "", [](A& a, const Use&) { a.warningFlags.emplace_back("no-everything"); }},
    {"fvk-t-shift", "SHIFT SPACE|all", shift<'t', &H::shiftT>, "Add SHIFT to t registers"},
    {"fvk-s-shift", "SHIFT SPACE|all", shift<'s', &H::shiftS>, "The same for s registers"},
    {"fvk-b-shift", "SHIFT SPACE|all", shift<'b', &H::shiftB>, "The same for b registers"},
    {"fvk-u-shift", "SHIFT SPACE|all", shift<'u', &H::shiftU>, "The same for u registers"},
    {"fvk-auto-shift-bindings", "", setLanguage<&H::shiftsUnregistered>, "Shift resources without a register too"},
    {"fvk-bind-register", "REGISTER SPACE BINDING SET", bindRegister, "Place one register"},
    {"vkbr", "REGISTER SPACE BINDING SET", bindRegister},
    {"fvk-bind-globals", "BINDING SET", place<&H::globals>, "Place $Globals"},
    {"fvk-bind-resource-heap", "BINDING SET", place<&H::resourceHeap>, "Place ResourceDescriptorHeap"},
    {"fvk-bind-sampler-heap", "BINDING SET", place<&H::samplerHeap>, "Place SamplerDescriptorHeap"},
    {"fvk-bind-counter-heap", "BINDING SET", place<&H::counterHeap>, "Place the counters of the resource heap"},
    {"auto-binding-space", "SET", [](A& a, const Use& use) { a.hlsl.defaultSet = numberFrom(use, use.values[0]); },
     "The set of resources that name none"},
    {"fvk-use-dx-layout", "", setLayout<BufferLayout::DxcDirect3D>, "Lay buffers out as Direct3D does"},
    {"fvk-use-gl-layout", "", setLayout<BufferLayout::DxcOpenGl>, "Lay buffers out as std140 and std430"},
    {"fvk-use-scalar-layout", "", setLayout<BufferLayout::DxcScalar>, "Lay buffers out as C does"},
    {"fvk-invert-y", "", setTarget<&T::invertY>, "Negate the y of SV_Position"},
    {"fvk-use-dx-position-w", "", setTarget<&T::dxPositionW>, "Give a pixel stage w, not its reciprocal"},
    {"fvk-support-nonzero-base-instance", "", setTarget<&T::zeroBasedInstance>, "Count SV_InstanceID from 0"},
    {"fvk-support-nonzero-base-vertex", "", setTarget<&T::zeroBasedVertex>, "Count SV_VertexID from 0"},
    {"fspv-target-env=", "ENVIRONMENT", setEnvironment, "vulkan1.0 (the default) to vulkan1.4"},
    {"fspv-extension=", "NAME|KHR", [](A& a, const Use& use) { a.target.extensions.push_back(use.values[0]); },
     "Allow only the extensions that are listed"},
    {"fspv-reflect", "", setTarget<&T::hlslDecorations>, "Add decorations with HLSL's semantics and types"},
    {"fspv-entrypoint-name=", "NAME", [](A& a, const Use& use) { a.target.entryPointName = use.values[0]; },
     "The entry point's name in the module"},
    {"help", "", turnOn<&A::showsHelp>, "Show this text"},
    {"?", "", turnOn<&A::showsHelp>},
    {"version", "", turnOn<&A::showsVersion>, "Show the version"},

    {"denorm", "MODE", [](A&, const Use& use) { expect(use, "any"); }},
    {"encoding", "NAME", [](A&, const Use& use) { expect(use, "utf8"); }},
    {"fvk-stage-io-order=", "ORDER", [](A&, const Use& use) { expect(use, "decl"); }},

    // Every input and output is always kept.
    {"fspv-preserve-interface", "", ignore},
    // The front end's own passes always run, and a driver does the rest.
    {"O0", "", ignore}, {"O1", "", ignore}, {"O2", "", ignore}, {"O3", "", ignore}, {"O4", "", ignore},
    {"Od", "", ignore}, {"Oconfig=", "PASSES", ignore}, {"ffinite-math-only", "", ignore},
    {"fno-finite-math-only", "", ignore}, {"fspv-reduce-load-size", "", ignore},
    {"fspv-fix-func-call-arguments", "", ignore}, {"fspv-max-id", "N", ignore},
    // These are about DXIL, its containers and its validator, or about what DXC prints.
    {"all-resources-bound", "", ignore}, {"res-may-alias", "", ignore}, {"nologo", "", ignore}, {"H", "", ignore},
    {"Vi", "", ignore}, {"Vd", "", ignore}, {"Cc", "", ignore}, {"Ni", "", ignore}, {"No", "", ignore},
    {"Lx", "", ignore}, {"Gfa", "", ignore}, {"Gfp", "", ignore}, {"Ges", "", ignore}, {"Gec", "", ignore},
    {"Gpp", "", ignore}, {"Gdp", "", ignore}, {"Zs", "", ignore}, {"Zsb", "", ignore}, {"Zss", "", ignore},
    {"Fd", "FILE", ignore}, {"Qembed-debug", "", ignore}, {"Qstrip-reflect", "", ignore}, {"Qstrip-priv", "", ignore},
    {"Qstrip-rootsignature", "", ignore}, {"Qpdb-in-private", "", ignore}, {"Qsource-in-debug-module", "", ignore},
    {"Qkeep-reflect-in-dxil", "", ignore}, {"Qstrip-reflect-from-dxil", "", ignore}, {"Qunused-arguments", "", ignore},
    {"ftime-report", "", ignore}, {"ftime-trace", "", ignore}, {"ftime-trace=", "FILE", ignore},
    {"ftime-trace-granularity=", "N", ignore}, {"opt-disable", "NAME", ignore}, {"opt-enable", "NAME", ignore},
    {"opt-select", "NAME VALUE", ignore}, {"select-validator", "KIND", ignore},
    {"validator-version", "VERSION", ignore}, {"rootsig-define", "MACRO", ignore},
    {"force-rootsig-ver", "PROFILE", ignore}, {"setrootsignature", "FILE", ignore}, {"setprivate", "FILE", ignore},
    {"default-linkage", "KIND", ignore}, {"export-shaders-only", "", ignore}, {"pack-optimized", "", ignore},
    {"pack-prefix-stable", "", ignore}, {"enable-payload-qualifiers", "", ignore},
    {"disable-payload-qualifiers", "", ignore}, {"enable-lifetime-markers", "", ignore},
    {"disable-lifetime-markers", "", ignore}, {"fnew-inlining-behavior", "", ignore},
    {"flegacy-resource-reservation", "", ignore}, {"no-legacy-cbuf-layout", "", ignore},
    {"not-use-legacy-cbuf-load", "", ignore}, {"ignore-line-directives", "", ignore},
    {"ignore-opt-semdefs", "", ignore}, {"ignore-semdef", "NAME", ignore}, {"override-semdef", "NAME", ignore},
    {"memdep-block-scan-limit", "N", ignore}, {"fdisable-loc-tracking", "", ignore},
    {"fdiagnostics-show-option", "", ignore}, {"fno-diagnostics-show-option", "", ignore},
    {"fdiagnostics-format=", "FORMAT", ignore}, {"fcolor-diagnostics", "", ignore},
    {"fno-color-diagnostics", "", ignore}, {"fno-caret-diagnostics", "", ignore}, {"ferror-limit=", "N", ignore},
    {"verbose", "", ignore}, {"fspv-print-all", "", ignore}, {"print-before-all", "", ignore},
    {"print-after-all", "", ignore}, {"print-before", "PASS", ignore}, {"print-after", "PASS", ignore},

    // Listed, so that they are not read as another flag with a value.
    {"Fre", "FILE", unsupported}, {"Frs", "FILE", unsupported}, {"Fsh", "FILE", unsupported},
    {"metal", "", unsupported}, {"dumpbin", "", unsupported}, {"link", "", unsupported}, {"Odump", "", unsupported},
    {"ast-dump", "", unsupported}, {"fcgl", "", unsupported}, {"recompile", "", unsupported},
    {"exports", "NAMES", unsupported}, {"binding-table-define", "MACRO", unsupported},
    {"import-binding-table", "FILE", unsupported}, {"flegacy-macro-expansion", "", unsupported},
    {"fspv-flatten-resource-arrays", "", unsupported}, {"fspv-preserve-bindings", "", unsupported},
    {"fspv-use-vulkan-memory-model", "", unsupported}, {"fspv-use-legacy-buffer-matrix-order", "", unsupported},
    {"fspv-enable-maximal-reconvergence", "", unsupported}, {"fspv-use-unknown-image-format", "", unsupported},
    {"fspv-use-descriptor-heap", "", unsupported},
};
// clang-format on

}  // namespace

std::span<const Flag> flags() {
    return kFlags;
}

}  // namespace spvmix::cli::dxc
