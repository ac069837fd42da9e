#include <spvmix/reflection.h>

#include "ir/types/stage_traits.h"

namespace spvmix {

std::string_view nameOf(Stage stage) {
    return ir::traitsOf(stage).name;
}

std::string_view nameOf(BufferLayout layout) {
    constexpr std::array<std::string_view, 7> kNames{"d3d",    "std140", "scalar",    "dxc",
                                                     "dxc-dx", "dxc-gl", "dxc-scalar"};
    return kNames[static_cast<size_t>(layout)];
}

}  // namespace spvmix
