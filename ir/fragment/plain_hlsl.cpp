#include "ir/fragment/plain_hlsl.h"

#include <algorithm>
#include <array>

#include "ir/fragment/semantic.h"

namespace spvmix::ir {
namespace {

constexpr std::array<std::pair<Stage, std::string_view>, 3> kPrefixes{
    {{Stage::Vertex, "vs."}, {Stage::Fragment, "ps."}, {Stage::Compute, "cs."}}};

std::string upperCase(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
    }
    return result;
}

}  // namespace

bool isPlainHlsl(std::string_view shader) {
    const size_t dot = shader.rfind('.');
    if (dot == std::string_view::npos) return false;
    const std::string extension = upperCase(shader.substr(dot));
    return extension == ".HLSL" || extension == ".HLSLI";
}

bool isFileName(std::string_view shader) {
    return isPlainHlsl(shader) || shader.find('/') != std::string_view::npos;
}

std::string adapterName(Stage stage, std::string_view function) {
    const auto* found =
        std::find_if(kPrefixes.begin(), kPrefixes.end(), [&](const auto& prefix) { return prefix.first == stage; });
    return std::string(found->second).append(function);
}

std::string canonicalSemantic(std::string_view semantic) {
    const std::string_view stem = semantic.substr(0, semantic.find_last_not_of("0123456789") + 1);
    return upperCase(stem) + std::to_string(parseSemantic(semantic).index);
}

}  // namespace spvmix::ir
