// Matrices are for row vectors, `mul(position, World)`, as in Stride. The shape sits at the origin.
#include "runtime/preview/preview_defaults.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "runtime/parameters/store.h"

namespace spvmix::runtime {
namespace {

constexpr Float4x4 kIdentity{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
constexpr float kNear = 0.1F, kFar = 100;
constexpr float kRadiansPerDegree = std::numbers::pi_v<float> / 180;

struct Light {
    Float3 position;
    Float3 colour;
};

// Key, rim and fill. Any further lights stay dark.
constexpr std::array<Light, 3> kLights{{{{-1.8F, 2.1F, 1.8F}, {1.0F, 0.93F, 0.82F}},
                                        {{2.7F, 1.05F, -0.6F}, {0.25F, 0.32F, 0.45F}},
                                        {{1.0F, -1.5F, 2.5F}, {0.08F, 0.07F, 0.06F}}}};

Float4x4 operator*(const Float4x4& a, const Float4x4& b) {
    Float4x4 product{};
    for (size_t row = 0; row < 4; ++row) {
        for (size_t column = 0; column < 4; ++column) {
            for (size_t i = 0; i < 4; ++i) product[row][column] += a[row][i] * b[i][column];
        }
    }
    return product;
}

Float3 scaled(const Float3& vector, float factor) {
    return {vector[0] * factor, vector[1] * factor, vector[2] * factor};
}

struct Camera {
    explicit Camera(const PreviewScene& scene) {
        constexpr float kFieldOfView = 30 * kRadiansPerDegree;
        const float yaw = scene.yaw * kRadiansPerDegree, pitch = scene.pitch * kRadiansPerDegree;
        const Float4 right{std::cos(yaw), 0, -std::sin(yaw), 0};
        const Float4 up{-std::sin(pitch) * std::sin(yaw), std::cos(pitch), -std::sin(pitch) * std::cos(yaw), 0};
        const Float4 back{std::cos(pitch) * std::sin(yaw), std::sin(pitch), std::cos(pitch) * std::cos(yaw), 0};
        eye = {back[0] * scene.distance, back[1] * scene.distance, back[2] * scene.distance, 1};
        viewInverse = {right, up, back, eye};
        for (size_t i = 0; i < 3; ++i) view[i] = {right[i], up[i], back[i], 0};
        view[3] = {0, 0, -scene.distance, 1};

        // The shorter side gets the field of view, so the shape fits any window.
        aspect = static_cast<float>(scene.width) / static_cast<float>(scene.height);
        const float y = std::min(aspect, 1.0F) / std::tan(kFieldOfView / 2), x = y / aspect;
        const float z = kFar / (kNear - kFar), w = kNear * z;
        projection = {{{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, -1}, {0, 0, w, 0}}};
        projectionInverse = {{{1 / x, 0, 0, 0}, {0, 1 / y, 0, 0}, {0, 0, 0, 1 / w}, {0, 0, -1, z / w}}};
    }

    Float4 eye{};
    float aspect = 1;
    Float4x4 view{}, viewInverse{}, projection{}, projectionInverse{};
};

void offerLights(const BufferMember& member, const OfferValue& give) {
    const auto fields = member.type.fields();
    const bool isLocal = std::any_of(fields.begin(), fields.end(),
                                     [](const StructField& field) { return field.name.starts_with("Position"); });
    for (size_t i = 0; i < std::min(kLights.size(), elementCount(member.type)); ++i) {
        const auto& [position, colour] = kLights[i];
        const float distance = std::hypot(position[0], position[1], position[2]);
        for (const StructField& field : fields) {
            const std::string key = fmt::format("{}[{}].{}", member.key, i, field.name);
            if (field.name.starts_with("Position")) give(key, position);
            if (field.name.starts_with("Direction")) give(key, scaled(position, -1 / distance));
            if (field.name.starts_with("Colo")) give(key, scaled(colour, isLocal ? distance : 1.0F));
        }
    }
}

void offerMember(const BufferMember& member, const PreviewScene& scene, const Camera& camera, const OfferValue& give) {
    const auto offer = [&](std::initializer_list<std::string_view> names, const Value& value) {
        if (std::find(names.begin(), names.end(), member.name) != names.end()) give(member.key, value);
    };
    if (member.isColour && member.key.find("Emissi") == std::string_view::npos) {
        give(member.key, Float3{0.6F, 0.6F, 0.6F});
        give(member.key, Float4{0.6F, 0.6F, 0.6F, 1});
    }
    offer({"World", "WorldInverse", "WorldInverseTranspose"}, kIdentity);
    offer({"View", "WorldView"}, camera.view);
    offer({"ViewInverse", "WorldViewInverse"}, camera.viewInverse);
    offer({"Projection"}, camera.projection);
    offer({"ProjectionInverse"}, camera.projectionInverse);
    offer({"ViewProjection", "WorldViewProjection"}, camera.view * camera.projection);
    offer({"MatrixTransform"}, kIdentity);
    offer({"WorldScale"}, Float3{1, 1, 1});
    offer({"Eye", "EyeMS"}, camera.eye);
    offer({"Eye"}, Float3{camera.eye[0], camera.eye[1], camera.eye[2]});
    const auto width = static_cast<float>(scene.width), height = static_cast<float>(scene.height);
    offer({"ViewSize", "uSize", "iResolution"}, Float2{width, height});
    offer({"iResolution"}, Float3{width, height, 1});
    offer({"ZProjection"}, Float2{kFar / (kFar - kNear), -kFar * kNear / (kFar - kNear)});
    offer({"AspectRatio"}, camera.aspect);
    if (isClock(member)) give(member.key, scene.time);
    offer({"TimeStep", "iTimeDelta"}, 1.0F / 60);
    offer({"LightCount"}, 1);
    offer({"AmbientLight"}, Float3{0.12F, 0.13F, 0.16F});
    if (member.key.find("TextureScale") != std::string_view::npos) give(member.key, Float2{1, 1});
    if (member.name == "Lights") offerLights(member, give);
}

// The placeholders of Stride's clustered lighting happen to list one point light: two texels, position and colour.
Buffer createClusteredLight(const Device& device) {
    const auto& [position, colour] = kLights[0];
    const Float3 power = scaled(colour, 4);
    const std::array<Float4, 2> texels{{{position[0], position[1], position[2], 0}, {power[0], power[1], power[2], 0}}};
    return require(Buffer::create(device, std::as_bytes(std::span(texels)), VK_FORMAT_R32G32B32A32_SFLOAT));
}

}  // namespace

bool isCameraMatrix(const BufferMember& member) {
    return member.type.rows > 1 && member.name.ends_with("Projection");
}

bool hasCamera(const Reflection& reflection) {
    bool found = false;
    forEachMember(reflection, [&](const BufferMember& member) { found |= isCameraMatrix(member); });
    return found;
}

Float4x4 viewProjectionOf(const PreviewScene& scene) {
    const Camera camera(scene);
    return camera.view * camera.projection;
}

bool isClock(const BufferMember& member) {
    return member.name == "Time" || member.name == "uTime" || member.name == "iTime";
}

void offerValues(const Reflection& reflection, const PreviewScene& scene, const OfferValue& offer) {
    const Camera camera(scene);
    forEachMember(reflection, [&](const BufferMember& member) {
        if (member.defaultValue.empty()) offerMember(member, scene, camera, offer);
    });
}

PreviewDefaults::PreviewDefaults(const Device& device)
    : flatNormals(require(toTexture(device, {1, 1, {128, 128, 255, 255}}))),
      clusteredLight(createClusteredLight(device)) {}

void PreviewDefaults::suggestValues(const PreviewScene& scene, ParameterStore& store) const {
    const Reflection& reflection = store.bound().pipeline().program.reflection();
    offerValues(reflection, scene, [&](std::string_view key, const Value& value) { store.suggest(key, value); });
    for (const Resource& resource : reflection.resources) {
        if (isNormalMap(resource)) store.suggest(resource.key, GivenResource{flatNormals.state()});
        if (isLightList(resource)) store.suggest(resource.key, GivenResource{clusteredLight.state()});
    }
}

}  // namespace spvmix::runtime
