#include "runtime/viewer/meshes/mesh_file.h"

#include <algorithm>

#include "runtime/failure.h"
#include "runtime/viewer/meshes/readers.h"
#include "runtime/viewer/meshes/vectors.h"
#include "support/os/files.h"

namespace spvmix::runtime {
namespace {

using namespace vectors;

// Only the vertices that triangles use count. Doubles keep the size of a mesh that is far from the origin.
void frameMesh(const std::string& path, Mesh& mesh) {
    std::array<double, 3> low{HUGE_VAL, HUGE_VAL, HUGE_VAL}, high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    for (const uint32_t index : mesh.indices) {
        for (size_t axis = 0; axis < 3; ++axis) {
            const double value = mesh.vertices[index].position[axis];
            if (!std::isfinite(value)) refuseMesh(path, "has a position that is no finite number");
            low[axis] = std::min(low[axis], value);
            high[axis] = std::max(high[axis], value);
        }
    }
    const auto offset = [&](const Vertex& vertex, size_t axis) {
        return vertex.position[axis] - (low[axis] + high[axis]) / 2;
    };
    double radius = 0;
    for (const uint32_t index : mesh.indices) {
        const Vertex& vertex = mesh.vertices[index];
        radius = std::max(radius, std::hypot(offset(vertex, 0), offset(vertex, 1), offset(vertex, 2)));
    }
    if (radius == 0) refuseMesh(path, "has all its vertices in one place");
    for (Vertex& vertex : mesh.vertices) {
        for (size_t axis = 0; axis < 3; ++axis)
            vertex.position[axis] = static_cast<float>(offset(vertex, axis) / radius);
        vertex.position[3] = 1;
    }
}

/// What the triangles around a vertex say about its directions.
struct Directions {
    Float4 normal{};
    Float4 right{};
    Float4 up{};
};

void completeDirections(Mesh& mesh) {
    std::vector<Directions> sums(mesh.vertices.size());
    for (size_t first = 0; first < mesh.indices.size(); first += 3) {
        const std::span<const uint32_t> corners = std::span(mesh.indices).subspan(first, 3);
        const Vertex &a = mesh.vertices[corners[0]], &b = mesh.vertices[corners[1]], &c = mesh.vertices[corners[2]];
        const Float4 ab = plus(b.position, a.position, -1), ac = plus(c.position, a.position, -1);
        const Float4 uvB = plus(b.coordinates, a.coordinates, -1), uvC = plus(c.coordinates, a.coordinates, -1);
        const Float4 normal = cross(ab, ac);
        const float weight = std::copysign(length(normal), uvB[0] * uvC[1] - uvC[0] * uvB[1]);
        const Float4 right = unit(plus(plus({}, ab, uvC[1]), ac, -uvB[1]));
        const Float4 up = unit(plus(plus({}, ab, uvC[0]), ac, -uvB[0]));
        for (const uint32_t corner : corners) {
            Directions& sum = sums[corner];
            sum = {plus(sum.normal, normal), plus(sum.right, right, weight), plus(sum.up, up, weight)};
        }
    }
    for (size_t i = 0; i < sums.size(); ++i) {
        Vertex& vertex = mesh.vertices[i];
        vertex.normal = unit(vertex.normal);
        if (length(vertex.normal) == 0) vertex.normal = unit(sums[i].normal);
        if (length(vertex.normal) == 0) vertex.normal = {0, 0, 1, 0};
        vertex.tangent = unit(vertex.tangent);
        if (length(vertex.tangent) != 0) continue;
        const auto alongSurface = [&](const Float4& direction) {
            return unit(plus(direction, vertex.normal, -dot(vertex.normal, direction)));
        };
        vertex.tangent = alongSurface(sums[i].right);
        if (length(vertex.tangent) == 0)
            vertex.tangent = alongSurface(std::abs(vertex.normal[0]) < 0.9F ? Float4{1, 0, 0, 0} : Float4{0, 0, 1, 0});
        vertex.tangent[3] = dot(cross(vertex.normal, vertex.tangent), sums[i].up) < 0 ? -1.0F : 1.0F;
    }
}

}  // namespace

void refuseMesh(const std::string& path, std::string_view reason) {
    fail(codes::kMeshFile, "'{}' {}; meshes can be OBJ or glTF 2 (.obj, .gltf, .glb)", path, reason);
}

void checkMeshSize(const std::string& path, uint64_t vertices, uint64_t triangles) {
    if (vertices > kMostVertices || triangles > kMostTriangles) {
        fail(codes::kMeshFile, "'{}' is too large: a mesh can have {} vertices and {} triangles", path, kMostVertices,
             kMostTriangles);
    }
}

Mesh readMesh(const std::string& path, std::vector<std::string>& files) {
    files.push_back(path);
    const bool isObj = hasExtension(path, ".obj");
    if (!isObj && !hasExtension(path, ".gltf") && !hasExtension(path, ".glb"))
        refuseMesh(path, "is in no format that can be read");
    std::string bytes;
    const std::error_code error = readFile(path, kLargestMeshFile, bytes);
    if (error == std::errc::file_too_large)
        fail(codes::kMeshFile, "'{}' is too large: a mesh's file can have {} MiB", path, kLargestMeshFile >> 20);
    if (error) refuseMesh(path, "cannot be read: " + error.message());
    Mesh mesh = isObj ? readObj(path, bytes) : readGltf(path, bytes, files);
    if (mesh.indices.empty()) refuseMesh(path, "has no triangles");
    frameMesh(path, mesh);
    completeDirections(mesh);
    return mesh;
}

}  // namespace spvmix::runtime
