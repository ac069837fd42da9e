// Meshes from OBJ and glTF files.
#pragma once

#include "runtime/preview/meshes.h"

namespace spvmix::runtime {

/// Reads all the triangles of a file as one mesh, centred and with a radius of 1. Missing normals and tangents are
/// made. Adds the files that it reads, or tries to, to `files`.
Mesh readMesh(const std::string& path, std::vector<std::string>& files);

}  // namespace spvmix::runtime
