// The values that an engine would supply: camera, transforms, clock and lights, found by the names of members.
#pragma once

#include <spvmix/preview.h>

namespace spvmix::runtime {

class ParameterStore;

bool hasCamera(const Reflection& reflection);

void suggestStudioValues(const PreviewScene& scene, const Texture& flatNormals, ParameterStore& store);

}  // namespace spvmix::runtime
