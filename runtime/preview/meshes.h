// The preview's shapes. Space is right-handed with y up, and triangles are anticlockwise from outside.
#pragma once

#include <spvmix/preview.h>

namespace spvmix::runtime {

/// Texture coordinates run downward. The cross product of the normal and the tangent, times the tangent's w, points up.
struct Vertex {
    Float4 position{};
    Float4 normal{};
    Float4 tangent{};
    Float4 coordinates{0, 0, 0, 1};
    Float4 secondCoordinates{0, 0, 0, 1};
    Float4 colour{1, 1, 1, 1};
};

struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;
    bool hasCoordinates = true;
};

/// `shape` is not `Automatic`.
Mesh makeShape(PreviewShape shape);
std::vector<VertexAttribute> meshAttributes();

}  // namespace spvmix::runtime
