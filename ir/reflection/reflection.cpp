#include <spvmix/reflection.h>

namespace spvmix {

std::string_view nameOf(Stage stage) {
    constexpr std::array<std::string_view, 6> kNames{"vertex",   "tess_control", "tess_eval",
                                                     "geometry", "fragment",     "compute"};
    return kNames[static_cast<size_t>(stage)];
}

}  // namespace spvmix
