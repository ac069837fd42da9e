// The preview's shapes. Space is right-handed with y up, and triangles are anticlockwise from outside.
#pragma once

#include <spvmix/preview.h>

namespace spvmix::runtime {

struct Vertex {
    Float4 position;
    Float4 normal;
    Float4 tangent;
    Float4 coordinates;
    Float4 colour{1, 1, 1, 1};
};

struct Meshes {
    struct Range {
        uint32_t first = 0;
        uint32_t count = 0;
    };

    std::vector<Vertex> vertices;
    std::vector<uint16_t> indices;
    Range sphere, cube, quad;
};

Meshes makeMeshes();
std::vector<VertexAttribute> meshAttributes();

}  // namespace spvmix::runtime
