// The pictures that stand in for the user's own, and the ways in which one picture can hold a cube map.
#pragma once

#include "runtime/preview/image.h"

namespace spvmix::viewer {

/// A picture with edges, gradients, fine detail and every hue. Odd and even variants look different, so that a mix of
/// two inputs shows.
runtime::Image makeTestPicture(uint32_t width, uint32_t height, size_t variant);
/// A sky over a chequered floor, as a panorama.
runtime::Image makeTestPanorama();

/// The faces +X, -X, +Y, -Y, +Z and -Z. The picture's proportions tell its layout: a panorama, a strip, a cross, or
/// one square for all. `name` is for the error.
std::vector<runtime::Image> cubeFacesOf(const runtime::Image& image, std::string_view name);

}  // namespace spvmix::viewer
