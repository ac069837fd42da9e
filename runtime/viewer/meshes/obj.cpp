// OBJ files, through tinyobjloader.
#define TINYOBJLOADER_IMPLEMENTATION
#include <fmt/core.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <tuple>

#include "runtime/viewer/meshes/readers.h"
#include "support/ascii.h"
#include "support/text.h"

namespace spvmix::runtime {
namespace {

// Dividing a face into triangles takes the square of its corners.
constexpr size_t kMostCorners = 1024;

/// Keeps only the lines of geometry, and counts them before anything is parsed.
std::string geometryOf(const std::string& path, std::string_view text) {
    std::string kept;
    std::map<std::string_view, uint64_t> counts;
    while (!text.empty()) {
        const size_t end = std::min(text.find('\n'), text.size());
        const std::string_view whole = text.substr(0, end), line = trimmed(whole.substr(0, whole.find('#')));
        text.remove_prefix(std::min(end + 1, text.size()));
        const std::string_view command = line.substr(0, line.find_first_of(" \t"));
        if (command == "f") {
            size_t corners = 0;
            for (size_t i = 1; i < line.size(); ++i) corners += line[i - 1] <= ' ' && line[i] > ' ' ? 1 : 0;
            if (corners < 3 || corners > kMostCorners)
                refuseMesh(path, fmt::format("has a face without 3 to {} corners", kMostCorners));
            checkMeshSize(path, 0, counts[command] += corners - 2);
        } else if (command == "v" || command == "vt" || command == "vn") {
            checkMeshSize(path, ++counts[command], 0);
        }
        // Other lines stay as empty ones, so that an error has the file's own line number.
        if (counts.contains(command)) kept += line;
        kept += '\n';
    }
    return kept;
}

}  // namespace

Mesh readObj(const std::string& path, std::string_view bytes) {
    const std::optional<ir::DecodedText> decoded = ir::decodeText(bytes);
    if (!decoded) refuseMesh(path, "is not text");
    std::istringstream stream(geometryOf(path, decoded->text));
    tinyobj::attrib_t lists;
    std::vector<tinyobj::shape_t> shapes;
    std::vector<tinyobj::material_t> materials;
    std::string warnings, errors;
    // A warning means that the library has left a face out.
    if (!tinyobj::LoadObj(&lists, &shapes, &materials, &warnings, &errors, &stream) || !warnings.empty()) {
        const std::string all = errors + warnings;
        refuseMesh(path, fmt::format("is damaged ({})", trimmed(all.substr(0, all.find('\n')))));
    }
    const auto element = [&](const std::vector<float>& list, int index, size_t size) {
        if (index < 0 || (static_cast<size_t>(index) + 1) * size > list.size())
            refuseMesh(path, "has a face that names a vertex which it lacks");
        Float4 value{};
        std::copy_n(&list[static_cast<size_t>(index) * size], size, value.begin());
        return value;
    };

    Mesh mesh{.hasCoordinates = false};
    std::map<std::tuple<int, int, int>, uint32_t> known;
    for (const tinyobj::shape_t& shape : shapes) {
        for (const tinyobj::index_t& corner : shape.mesh.indices) {
            const auto [found, isNew] = known.try_emplace(
                {corner.vertex_index, corner.texcoord_index, corner.normal_index}, static_cast<uint32_t>(known.size()));
            mesh.indices.push_back(found->second);
            if (!isNew) continue;
            checkMeshSize(path, known.size(), 0);
            Vertex& vertex = mesh.vertices.emplace_back();
            vertex.position = element(lists.vertices, corner.vertex_index, 3);
            vertex.colour = element(lists.colors, corner.vertex_index, 3);
            vertex.colour[3] = 1;
            if (corner.normal_index != -1) vertex.normal = element(lists.normals, corner.normal_index, 3);
            if (corner.texcoord_index == -1) continue;
            // In OBJ, v runs upward.
            const Float4 coordinates = element(lists.texcoords, corner.texcoord_index, 2);
            vertex.coordinates = vertex.secondCoordinates = {coordinates[0], 1 - coordinates[1], 0, 1};
            mesh.hasCoordinates = true;
        }
    }
    return mesh;
}

}  // namespace spvmix::runtime
