#include "ir/fragment/plain_hlsl.h"

#include <algorithm>
#include <array>

#include "ir/fragment/semantic.h"
#include "ir/types/stage_traits.h"

namespace spvmix::ir {
namespace {

// By `Stage`.
constexpr std::array<std::string_view, kStageCount> kPrefixes{
    "vs.", "hs.", "ds.", "gs.", "ps.", "cs.", "as.", "ms.", "rgen.", "rahit.", "rchit.", "rmiss.", "rint.", "rcall."};

// By `PortRate`.
constexpr std::array<std::string_view, 7> kRateWords{"",         "vertex.",  "output.", "primitive.",
                                                     "stream1.", "stream2.", "stream3."};

std::string upperCase(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
    }
    return result;
}

}  // namespace

bool isPlainHlsl(std::string_view shader) {
    const auto endsIn = [&](std::string_view extension) {
        const size_t dot = shader.size() - extension.size();
        return shader.size() >= extension.size() && shader[dot] == '.' && upperCase(shader.substr(dot)) == extension;
    };
    return endsIn(".HLSL") || endsIn(".HLSLI");
}

bool isFileName(std::string_view shader) {
    return isPlainHlsl(shader) || shader.find('/') != std::string_view::npos;
}

std::string adapterName(Stage stage, std::string_view function) {
    return std::string(kPrefixes[static_cast<size_t>(stage)]).append(function);
}

std::string patchAdapterName(std::string_view function) {
    return std::string("patch.").append(function);
}

std::string portName(bool isOutput, PortRate rate, std::string_view semantic) {
    return std::string(isOutput ? "out." : "in.")
        .append(kRateWords[static_cast<size_t>(rate)])
        .append(canonicalSemantic(semantic));
}

PortRate rateOfPort(std::string_view name) {
    name.remove_prefix(name.find('.') + 1);
    for (size_t rate = 1; rate < kRateWords.size(); ++rate)
        if (name.starts_with(kRateWords[rate])) return static_cast<PortRate>(rate);
    return PortRate::Single;
}

std::string canonicalSemantic(std::string_view semantic) {
    const std::string_view stem = semantic.substr(0, semantic.find_last_not_of("0123456789") + 1);
    return upperCase(stem) + std::to_string(parseSemantic(semantic).index);
}

}  // namespace spvmix::ir
