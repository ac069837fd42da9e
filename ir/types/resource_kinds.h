// The names of the kinds of descriptor, as JSON spells them.
#pragma once

#include <spvmix/reflection.h>

#include <array>
#include <string_view>

namespace spvmix::ir {

/// In the order of `ResourceKind`.
inline constexpr std::array<std::string_view, 9> kResourceKindNames{"sampler",
                                                                    "texture",
                                                                    "image",
                                                                    "texel_buffer",
                                                                    "storage_texel_buffer",
                                                                    "storage_buffer",
                                                                    "acceleration_structure",
                                                                    "constant_buffer",
                                                                    "input_attachment"};

constexpr std::string_view nameOfKind(ResourceKind kind) {
    return kResourceKindNames.at(static_cast<size_t>(kind));
}

}  // namespace spvmix::ir
