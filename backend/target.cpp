// The names of targets, and the layout that each takes.
#include <spvmix/target.h>

#include <algorithm>

namespace spvmix {
namespace {

constexpr std::array<std::string_view, 5> kNames{"spirv", "glsl", "essl", "hlsl", "msl"};

}  // namespace

std::string_view nameOf(Target target) {
    return kNames[static_cast<size_t>(target)];
}

std::optional<Target> targetNamed(std::string_view name) {
    const auto* found = std::find(kNames.begin(), kNames.end(), name);
    if (found == kNames.end()) return std::nullopt;
    return static_cast<Target>(found - kNames.begin());
}

BufferLayout defaultLayout(Target target) {
    return target == Target::Glsl || target == Target::Essl ? BufferLayout::Std140 : BufferLayout::Direct3D;
}

}  // namespace spvmix
