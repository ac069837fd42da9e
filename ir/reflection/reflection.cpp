#include <spvmix/reflection.h>

namespace spvmix {

std::string_view nameOf(Stage stage) {
    constexpr std::array<std::string_view, 6> kNames{"vertex",   "tess_control", "tess_eval",
                                                     "geometry", "fragment",     "compute"};
    return kNames[static_cast<size_t>(stage)];
}

std::string_view nameOf(BufferLayout layout) {
    constexpr std::array<std::string_view, 3> kNames{"d3d", "std140", "scalar"};
    return kNames[static_cast<size_t>(layout)];
}

}  // namespace spvmix
