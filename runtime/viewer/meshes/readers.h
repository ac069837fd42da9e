// The reader of each mesh format. They leave a normal or tangent that the file lacks at zero.
#pragma once

#include "runtime/preview/meshes.h"

namespace spvmix::runtime {

inline constexpr size_t kLargestMeshFile = size_t{256} << 20;
inline constexpr size_t kMostVertices = 4'000'000;
inline constexpr size_t kMostTriangles = 4'000'000;

[[noreturn]] void refuseMesh(const std::string& path, std::string_view reason);
/// Refuses a mesh that is over either limit.
void checkMeshSize(const std::string& path, uint64_t vertices, uint64_t triangles);

Mesh readObj(const std::string& path, std::string_view bytes);
Mesh readGltf(const std::string& path, std::string_view bytes, std::vector<std::string>& files);

}  // namespace spvmix::runtime
