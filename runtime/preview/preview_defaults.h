// The values that an engine would supply: camera, transforms, clock and lights, found by the names of members.
#pragma once

#include <spvmix/preview.h>

namespace spvmix::runtime {

class ParameterStore;

bool hasCamera(const Reflection& reflection);

class PreviewDefaults {
public:
    explicit PreviewDefaults(const Device& device);

    void suggestValues(const PreviewScene& scene, ParameterStore& store) const;

private:
    Texture flatNormals_;
    Buffer clusteredLight_;
};

}  // namespace spvmix::runtime
