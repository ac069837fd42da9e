// The values that an engine would supply: camera, transforms, clock and lights, found by the names of members.
#pragma once

#include <spvmix/preview.h>

#include <functional>

namespace spvmix::runtime {

class ParameterStore;

/// Whether the member is a matrix that includes a camera's projection.
bool isCameraMatrix(const BufferMember& member);
bool hasCamera(const Reflection& reflection);
Float4x4 viewProjectionOf(const PreviewScene& scene);

/// Offers values for the members that have no default. One key may get several, of which any may not fit its type.
using OfferValue = std::function<void(std::string_view key, const Value& value)>;
void offerValues(const Reflection& reflection, const PreviewScene& scene, const OfferValue& offer);
/// Whether what is offered for the member follows the clock.
bool isClock(const BufferMember& member);

struct PreviewDefaults {
    explicit PreviewDefaults(const Device& device);

    void suggestValues(const PreviewScene& scene, ParameterStore& store) const;
    static bool isNormalMap(const Resource& resource) { return resource.key.find("Normal") != std::string_view::npos; }
    static bool isLightList(const Resource& resource) { return resource.name.ends_with("PointLights"); }

    Texture flatNormals;
    Buffer clusteredLight;
};

}  // namespace spvmix::runtime
