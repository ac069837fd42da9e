// Each shape is one or more grids over texture coordinates, whose v runs downward.
#include "runtime/preview/meshes.h"

#include <cmath>
#include <numbers>

#include "runtime/vulkan/gpu.h"

namespace spvmix::runtime {
namespace {

template <class VertexAt>
void addGrid(Mesh& mesh, uint32_t columns, uint32_t rows, VertexAt vertexAt) {
    const uint32_t first = countOf(mesh.vertices);
    for (uint32_t row = 0; row <= rows; ++row) {
        for (uint32_t column = 0; column <= columns; ++column) {
            const float u = static_cast<float>(column) / static_cast<float>(columns);
            const float v = static_cast<float>(row) / static_cast<float>(rows);
            Vertex& vertex = mesh.vertices.emplace_back(vertexAt(u, v));
            vertex.coordinates = vertex.secondCoordinates = {u, v, 0, 1};
            if (row == rows || column == columns) continue;
            const uint32_t top = first + row * (columns + 1) + column, bottom = top + columns + 1;
            mesh.indices.insert(mesh.indices.end(), {top, bottom, top + 1, top + 1, bottom, bottom + 1});
        }
    }
}

Vertex onSphere(float u, float v) {
    constexpr float kPi = std::numbers::pi_v<float>;
    const float around = (2 * u - 1) * kPi, down = v * kPi;
    const float x = std::sin(down) * std::sin(around), y = std::cos(down), z = std::sin(down) * std::cos(around);
    return {{x, y, z, 1}, {x, y, z, 0}, {std::cos(around), 0, -std::sin(around), 1}};
}

void addFace(Mesh& mesh, const Float3& normal, const Float3& right, float halfSide, float offset) {
    addGrid(mesh, 1, 1, [&](float u, float v) {
        Vertex vertex{{0, 0, 0, 1}, {normal[0], normal[1], normal[2], 0}, {right[0], right[1], right[2], 1}};
        for (size_t i = 0; i < 3; ++i) {
            const float up = normal[(i + 1) % 3] * right[(i + 2) % 3] - normal[(i + 2) % 3] * right[(i + 1) % 3];
            vertex.position[i] = normal[i] * offset + halfSide * (right[i] * (2 * u - 1) + up * (1 - 2 * v));
        }
        return vertex;
    });
}

}  // namespace

Mesh makeShape(PreviewShape shape) {
    Mesh mesh;
    if (shape == PreviewShape::Sphere) {
        addGrid(mesh, 128, 64, onSphere);
    } else if (shape == PreviewShape::Cube) {
        constexpr float kHalf = 0.7F;
        for (const float side : {1.0F, -1.0F}) {
            addFace(mesh, {side, 0, 0}, {0, 0, -side}, kHalf, kHalf);
            addFace(mesh, {0, side, 0}, {1, 0, 0}, kHalf, kHalf);
            addFace(mesh, {0, 0, side}, {side, 0, 0}, kHalf, kHalf);
        }
    } else {
        addFace(mesh, {0, 0, 1}, {1, 0, 0}, 1, 0);
    }
    return mesh;
}

std::vector<VertexAttribute> meshAttributes() {
    constexpr VkFormat kFormat = VK_FORMAT_R32G32B32A32_SFLOAT;
    constexpr int kCoordinateSets = 10;
    std::vector<VertexAttribute> attributes{{"POSITION0", kFormat, offsetof(Vertex, position)},
                                            {"SV_POSITION0", kFormat, offsetof(Vertex, position)},
                                            {"NORMAL0", kFormat, offsetof(Vertex, normal)},
                                            {"TANGENT0", kFormat, offsetof(Vertex, tangent)},
                                            {"COLOR0", kFormat, offsetof(Vertex, colour)}};
    for (int set = 0; set < kCoordinateSets; ++set) {
        const size_t offset = set == 1 ? offsetof(Vertex, secondCoordinates) : offsetof(Vertex, coordinates);
        attributes.push_back({fmt::format("TEXCOORD{}", set), kFormat, static_cast<uint32_t>(offset)});
    }
    return attributes;
}

}  // namespace spvmix::runtime
