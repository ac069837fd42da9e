// glTF files, through tinygltf. The library checks no index or range, so each is checked here.
#define TINYGLTF_IMPLEMENTATION
#define TINYGLTF_NO_EXTERNAL_IMAGE
#define TINYGLTF_NO_FS
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
// The library's writers need this even when its file system is left out.
#include <fstream>
// Keeps the formatter from moving that below the library.
#include <fmt/core.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "runtime/viewer/meshes/readers.h"
#include "runtime/viewer/meshes/vectors.h"
#include "support/ascii.h"
#include "support/os/files.h"

namespace spvmix::runtime {
namespace {

/// The images of the x, y and z axes, and of the origin.
using Placement = Float4x4;

Float4 turned(const Placement& placement, const Float4& vector) {
    Float4 result{0, 0, 0, vector[3]};
    for (size_t axis = 0; axis < 3; ++axis) result = vectors::plus(result, placement[axis], vector[axis]);
    return result;
}

Placement placementOf(const tinygltf::Node& node) {
    Placement placement{};
    if (node.matrix.size() == 16) {
        for (size_t i = 0; i < 16; ++i) placement[i / 4][i % 4] = static_cast<float>(node.matrix[i]);
        return placement;
    }
    const auto read = [](const std::vector<double>& given, size_t size, Float4 value) {
        for (size_t i = 0; given.size() == size && i < size; ++i) value[i] = static_cast<float>(given[i]);
        return value;
    };
    const auto [x, y, z, w] = read(node.rotation, 4, {0, 0, 0, 1});
    const Float4 scale = read(node.scale, 3, {1, 1, 1, 0});
    return {vectors::plus({}, {1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)}, scale[0]),
            vectors::plus({}, {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)}, scale[1]),
            vectors::plus({}, {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}, scale[2]),
            read(node.translation, 3, {0, 0, 0, 1})};
}

// The library recurses into each level of the JSON, and keeps a few kilobytes for each object.
void checkJsonSize(const std::string& path, std::string_view json) {
    constexpr size_t kDeepest = 64, kMostObjects = 100'000, kMostValues = 2'000'000;
    size_t depth = 0, objects = 0, values = 0;
    bool isQuoted = false;
    for (size_t i = 0; i < json.size(); ++i) {
        const char letter = json[i];
        if (letter == '"') isQuoted = !isQuoted;
        if (isQuoted && letter == '\\') ++i;
        if (isQuoted) continue;
        if (letter == '{' || letter == '[') ++depth;
        if ((letter == '}' || letter == ']') && depth > 0) --depth;
        objects += letter == '{' ? 1 : 0;
        values += letter == ',' ? 1 : 0;
        if (depth > kDeepest || objects > kMostObjects || values > kMostValues)
            refuseMesh(path, "has JSON that is too large or too deeply nested");
    }
}

/// The files that hold a model's buffers, which share one limit.
struct BufferFiles {
    std::vector<std::string>& names;
    size_t bytesLeft = kLargestMeshFile;

    static bool read(std::vector<unsigned char>* content, std::string* error, const std::string& path, void* context) {
        BufferFiles& files = *static_cast<BufferFiles*>(context);
        std::string bytes;
        if (const std::error_code fault = readFile(path, files.bytesLeft, bytes)) {
            *error += fault.message();
            return false;
        }
        files.bytesLeft -= bytes.size();
        content->assign(bytes.begin(), bytes.end());
        return true;
    }
    static bool exists(const std::string& path, void* context) {
        static_cast<BufferFiles*>(context)->names.push_back(path);
        // Otherwise the library would take a file of that name from the working folder.
        return true;
    }
};

tinygltf::Model parseGltf(const std::string& path, std::string_view bytes, std::vector<std::string>& files) {
    constexpr size_t kBinaryHeader = 20, kJsonLengthOffset = 12;
    const bool isBinary = bytes.starts_with("glTF") && bytes.size() >= kBinaryHeader;
    std::string_view json = bytes;
    if (isBinary) {
        uint32_t length = 0;
        std::memcpy(&length, &bytes[kJsonLengthOffset], sizeof length);
        json = bytes.substr(kBinaryHeader, length);
    }
    checkJsonSize(path, json);

    BufferFiles buffers{files};
    tinygltf::TinyGLTF loader;
    loader.SetFsCallbacks({BufferFiles::exists, [](const std::string& name, void*) { return name; }, BufferFiles::read,
                           nullptr, &buffers});
    // The file's own materials are not drawn, so its images are not even looked at.
    loader.SetImageLoader([](tinygltf::Image*, int, std::string*, std::string*, int, int, const unsigned char*, int,
                             void*) { return true; },
                          nullptr);
    tinygltf::Model model;
    std::string errors, warnings;
    const std::string folder = folderOf(path).empty() ? "." : std::string(folderOf(path));
    const auto size = static_cast<unsigned>(bytes.size());
    bool isRead = false;
    try {
        isRead = isBinary
                     ? loader.LoadBinaryFromMemory(&model, &errors, &warnings,
                                                   reinterpret_cast<const unsigned char*>(bytes.data()), size, folder)
                     : loader.LoadASCIIFromString(&model, &errors, &warnings, bytes.data(), size, folder);
    } catch (const std::exception& error) {
        errors = error.what();
    }
    for (const std::string& extension : model.extensionsRequired) {
        if (extension.ends_with("_compression") && !extension.starts_with("EXT_texture"))
            refuseMesh(path, fmt::format("needs the extension {}, so export it without compression", extension));
    }
    constexpr size_t kLongestReason = 200;
    if (!isRead) {
        const std::string reason = errors.substr(0, std::min(errors.find('\n'), kLongestReason));
        refuseMesh(path, fmt::format("is damaged ({})", trimmed(reason)));
    }
    return model;
}

class GltfReader {
public:
    GltfReader(const std::string& path, const tinygltf::Model& model) : path_(path), model_(model) {}

    Mesh read() {
        findParts();
        for (const Part& part : parts_) addPart(*part.primitive, placements_[part.placement]);
        return std::move(mesh_);
    }

private:
    struct Part {
        const tinygltf::Primitive* primitive;
        size_t placement;
    };

    struct Elements {
        int view;
        uint64_t offset;
        uint64_t count;
        int componentType;
        int components;
        bool isNormalised;
    };

    template <class T>
    const T& at(const std::vector<T>& list, int index) const {
        if (index < 0 || static_cast<size_t>(index) >= list.size())
            refuseMesh(path_, "is damaged (it refers to something that it lacks)");
        return list[static_cast<size_t>(index)];
    }

    /// Walks the scene, and counts all that it holds before any of it is read.
    void findParts() {
        constexpr Placement kUnmoved{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
        if (model_.scenes.empty()) {
            for (const tinygltf::Mesh& mesh : model_.meshes) addParts(mesh, kUnmoved);
            return;
        }
        std::vector<std::pair<int, Placement>> pending;
        for (const int root : at(model_.scenes, std::max(model_.defaultScene, 0)).nodes)
            pending.emplace_back(root, kUnmoved);
        std::vector<bool> isVisited(model_.nodes.size());
        while (!pending.empty()) {
            const auto [index, parent] = pending.back();
            pending.pop_back();
            const tinygltf::Node& node = at(model_.nodes, index);
            if (isVisited[static_cast<size_t>(index)]) refuseMesh(path_, "is damaged (its nodes form no tree)");
            isVisited[static_cast<size_t>(index)] = true;
            Placement placement = placementOf(node);
            for (Float4& row : placement) row = turned(parent, row);
            placement[3] = vectors::plus(placement[3], parent[3]);
            if (node.mesh >= 0) addParts(at(model_.meshes, node.mesh), placement);
            for (const int child : node.children) pending.emplace_back(child, placement);
        }
    }

    void addParts(const tinygltf::Mesh& mesh, const Placement& placement) {
        placements_.push_back(placement);
        for (const tinygltf::Primitive& primitive : mesh.primitives) {
            // Each counts as a vertex, so that many copies of many empty ones are refused too.
            checkMeshSize(path_, ++vertexCount_, 0);
            const auto positions = primitive.attributes.find("POSITION");
            const bool hasTriangles =
                primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.mode <= TINYGLTF_MODE_TRIANGLE_FAN;
            if (!hasTriangles || positions == primitive.attributes.end()) continue;
            const uint64_t vertices = at(model_.accessors, positions->second).count;
            const uint64_t corners = primitive.indices < 0 ? vertices : at(model_.accessors, primitive.indices).count;
            const uint64_t triangles = primitive.mode == TINYGLTF_MODE_TRIANGLES ? corners / 3 : corners;
            checkMeshSize(path_, vertices, triangles);
            checkMeshSize(path_, vertexCount_ += vertices, triangleCount_ += triangles);
            if (corners < 3) continue;
            // Memory is only taken for positions that the file really has.
            const tinygltf::Accessor& accessor = at(model_.accessors, positions->second);
            if (accessor.bufferView < 0 && !accessor.sparse.isSparse)
                refuseMesh(path_, "is damaged (it has no positions)");
            if (accessor.bufferView >= 0) locate(elementsOf(accessor));
            parts_.push_back({&primitive, placements_.size() - 1});
        }
    }

    static double readComponent(const unsigned char* data, int type, bool isNormalised) {
        const auto read = [&]<class T>(T value) -> double {
            std::memcpy(&value, data, sizeof value);
            return isNormalised && std::is_integral_v<T> ? std::max(-1.0, 1.0 * value / std::numeric_limits<T>::max())
                                                         : value;
        };
        switch (type) {
            case TINYGLTF_COMPONENT_TYPE_BYTE: return read(int8_t{});
            case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return read(uint8_t{});
            case TINYGLTF_COMPONENT_TYPE_SHORT: return read(int16_t{});
            case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return read(uint16_t{});
            case TINYGLTF_COMPONENT_TYPE_FLOAT: return read(float{});
            default: return read(uint32_t{});
        }
    }

    static Elements elementsOf(const tinygltf::Accessor& accessor) {
        return {accessor.bufferView,
                accessor.byteOffset,
                accessor.count,
                accessor.componentType,
                tinygltf::GetNumComponentsInType(static_cast<uint32_t>(accessor.type)),
                accessor.normalized};
    }

    /// The first element, and the bytes from one to the next. All of them lie within their buffer.
    std::pair<const unsigned char*, uint64_t> locate(const Elements& elements) const {
        const tinygltf::BufferView& view = at(model_.bufferViews, elements.view);
        const std::vector<unsigned char>& data = at(model_.buffers, view.buffer).data;
        const int componentSize = tinygltf::GetComponentSizeInBytes(static_cast<uint32_t>(elements.componentType));
        const auto size = static_cast<uint64_t>(componentSize) * static_cast<uint64_t>(elements.components);
        const uint64_t stride = view.byteStride != 0 ? view.byteStride : size;
        if (componentSize < 1 || componentSize > 4 || elements.components < 1 || elements.components > 4 ||
            view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset ||
            elements.offset > view.byteLength || size > view.byteLength - elements.offset ||
            elements.count - 1 > (view.byteLength - elements.offset - size) / stride) {
            refuseMesh(path_, "is damaged (an accessor does not fit its buffer)");
        }
        return {&data[view.byteOffset + elements.offset], stride};
    }

    /// Calls `take` with the number of each element and component, and with its value.
    template <class Take>
    void readElements(const Elements& elements, Take take) const {
        if (elements.count == 0) return;
        const auto [first, stride] = locate(elements);
        const int componentSize = tinygltf::GetComponentSizeInBytes(static_cast<uint32_t>(elements.componentType));
        for (size_t i = 0; i < elements.count; ++i) {
            for (int part = 0; part < elements.components; ++part) {
                take(i, static_cast<size_t>(part),
                     readComponent(first + i * stride + part * componentSize, elements.componentType,
                                   elements.isNormalised));
            }
        }
    }

    template <class Take>
    void readAccessor(const tinygltf::Accessor& accessor, Take take) const {
        Elements elements = elementsOf(accessor);
        if (accessor.bufferView >= 0) readElements(elements, take);
        if (!accessor.sparse.isSparse) return;
        const auto& sparse = accessor.sparse;
        elements.view = sparse.values.bufferView;
        elements.offset = static_cast<uint32_t>(sparse.values.byteOffset);
        elements.count = std::min<uint64_t>(static_cast<uint32_t>(sparse.count), accessor.count);
        std::vector<size_t> places(elements.count);
        readElements({sparse.indices.bufferView, static_cast<uint32_t>(sparse.indices.byteOffset), elements.count,
                      sparse.indices.componentType, 1, false},
                     [&](size_t i, size_t, double place) { places[i] = checkedIndex(place, accessor.count); });
        readElements(elements, [&](size_t i, size_t part, double value) { take(places[i], part, value); });
    }

    uint32_t checkedIndex(double index, size_t count) const {
        if (!(index >= 0 && index < static_cast<double>(count)))
            refuseMesh(path_, "is damaged (an index names a vertex that it lacks)");
        return static_cast<uint32_t>(index);
    }

    bool readAttribute(const tinygltf::Primitive& primitive, const std::string& name, std::span<Vertex> vertices,
                       Float4 Vertex::*field) const {
        const auto found = primitive.attributes.find(name);
        if (found == primitive.attributes.end()) return false;
        const tinygltf::Accessor& accessor = at(model_.accessors, found->second);
        if (accessor.count != vertices.size()) refuseMesh(path_, "is damaged (its attributes differ in length)");
        readAccessor(accessor, [&](size_t i, size_t part, double value) {
            (vertices[i].*field)[part] = static_cast<float>(value);
        });
        return true;
    }

    void addPart(const tinygltf::Primitive& primitive, const Placement& placement) {
        const auto first = static_cast<uint32_t>(mesh_.vertices.size());
        mesh_.vertices.resize(first + at(model_.accessors, primitive.attributes.at("POSITION")).count);
        const std::span<Vertex> vertices = std::span(mesh_.vertices).subspan(first);
        readAttribute(primitive, "POSITION", vertices, &Vertex::position);
        readAttribute(primitive, "NORMAL", vertices, &Vertex::normal);
        readAttribute(primitive, "TANGENT", vertices, &Vertex::tangent);
        readAttribute(primitive, "COLOR_0", vertices, &Vertex::colour);
        mesh_.hasCoordinates |= readAttribute(primitive, "TEXCOORD_0", vertices, &Vertex::coordinates);
        if (!readAttribute(primitive, "TEXCOORD_1", vertices, &Vertex::secondCoordinates))
            readAttribute(primitive, "TEXCOORD_0", vertices, &Vertex::secondCoordinates);

        const Placement forNormals{vectors::cross(placement[1], placement[2]),
                                   vectors::cross(placement[2], placement[0]),
                                   vectors::cross(placement[0], placement[1])};
        const float handedness = vectors::dot(placement[0], forNormals[0]) < 0 ? -1.0F : 1.0F;
        for (Vertex& vertex : vertices) {
            vertex.position = vectors::plus(turned(placement, vertex.position), placement[3]);
            vertex.normal = vectors::plus({}, turned(forNormals, vertex.normal), handedness);
            vertex.tangent = turned(placement, vertex.tangent);
            vertex.tangent[3] *= handedness;
        }
        addTriangles(primitive, first, vertices.size(), handedness < 0);
    }

    void addTriangles(const tinygltf::Primitive& primitive, uint32_t first, size_t vertexCount, bool isMirrored) {
        std::vector<uint32_t> corners(primitive.indices < 0 ? vertexCount
                                                            : at(model_.accessors, primitive.indices).count);
        if (primitive.indices < 0) {
            std::iota(corners.begin(), corners.end(), 0U);
        } else {
            checkedIndex(0, vertexCount);
            readAccessor(at(model_.accessors, primitive.indices),
                         [&](size_t i, size_t, double index) { corners[i] = checkedIndex(index, vertexCount); });
        }
        for (size_t i = 0; i + 2 < corners.size(); i += primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
            const uint32_t start = corners[primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i];
            const bool isReversed = isMirrored != (primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1);
            mesh_.indices.insert(mesh_.indices.end(), {first + start, first + corners[i + (isReversed ? 2 : 1)],
                                                       first + corners[i + (isReversed ? 1 : 2)]});
        }
    }

    const std::string& path_;
    const tinygltf::Model& model_;
    std::vector<Placement> placements_;
    std::vector<Part> parts_;
    uint64_t vertexCount_ = 0;
    uint64_t triangleCount_ = 0;
    Mesh mesh_{.hasCoordinates = false};
};

}  // namespace

Mesh readGltf(const std::string& path, std::string_view bytes, std::vector<std::string>& files) {
    return GltfReader(path, parseGltf(path, bytes, files)).read();
}

}  // namespace spvmix::runtime
