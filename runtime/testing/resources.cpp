// Binds a case's resources and reads them back.
#include "runtime/testing/resources.h"

#include <algorithm>

#include "runtime/parameters/packing.h"
#include "runtime/program/compared_textures.h"
#include "runtime/testing/contents.h"
#include "runtime/vulkan/buffer.h"

namespace spvmix::runtime {
namespace {

const Literal* orNull(const std::optional<Literal>& literal) {
    return literal ? &*literal : nullptr;
}

uint32_t lengthOf(const Resource& resource) {
    return resource.count != 0 ? resource.count : PipelineState().unsizedArrayLength;
}

void compareContent(std::string_view name, const std::vector<Leaf>& leaves, std::span<const std::byte> bytes,
                    const Format* format, Comparison& comparison) {
    if (leaves.empty()) fail(codes::kInvalidCase, "nothing is expected of '{}'", name);
    for (const Leaf& leaf : leaves) {
        if (leaf.offset >= bytes.size()) fail(codes::kInvalidCase, "'{}' has no element '{}'", name, leaf.path);
        std::vector<double> actual(componentCount(leaf.type));
        for (uint32_t i = 0; i < actual.size(); ++i) {
            actual[i] = format ? format->decode(&bytes[leaf.offset], i) : unpack(&bytes[leaf.offset], leaf.type, i);
            if (leaf.type.scalar == Scalar::Float) actual[i] = static_cast<float>(actual[i]);
        }
        comparison.compare(std::string(name) + leaf.path, leaf.numbers, actual, leaf.type.scalar);
    }
}

}  // namespace

CaseResources::CaseResources(const Reflection& reflection, CaseHeader& header) : reflection_(reflection) {
    using Kind = ResourceKind;
    for (const auto& [name, value] : header.takeAll("texture")) {
        find(name, "texture", {Kind::Texture, Kind::Image}).content = parseLiteral(value);
    }
    for (const auto& [name, value] : header.takeAll("buffer")) {
        find(name, "buffer", {Kind::ConstantBuffer, Kind::TexelBuffer, Kind::StorageTexelBuffer, Kind::StorageBuffer})
            .content = parseLiteral(value);
    }
    for (const auto& [name, value] : header.takeAll("sampler")) {
        find(name, "sampler", {Kind::Sampler}).content = parseLiteral(value);
    }
    for (const auto& [name, value] : header.takeAll("scene")) {
        find(name, "acceleration structure", {Kind::AccelerationStructure}).content = parseLiteral(value);
    }
    for (const auto& [name, value] : header.takeAll("expect")) {
        find(name, "writable resource", {Kind::Image, Kind::StorageTexelBuffer, Kind::StorageBuffer}).expected =
            parseLiteral(value);
    }
}

CaseResources::Element& CaseResources::find(std::string_view name, std::string_view what,
                                            std::initializer_list<ResourceKind> kinds) {
    std::vector<std::string_view> keys;
    for (const Resource& resource : reflection_.resources) {
        if (std::find(kinds.begin(), kinds.end(), resource.kind) != kinds.end()) keys.push_back(resource.key);
    }
    // A key may itself end with an index, that of a slot array.
    if (const auto key = matchKey(name, keys)) return elements_[{*key, 0}];
    const size_t bracket = name.ends_with(']') ? name.rfind('[') : std::string_view::npos;
    const auto key = bracket == std::string_view::npos ? std::nullopt : matchKey(name.substr(0, bracket), keys);
    if (!key) refuseName(name, what, keys);
    const uint32_t index = readCount(name.substr(bracket + 1, name.size() - bracket - 2));
    for (const Resource& resource : reflection_.resources) {
        if (resource.key == *key && index >= lengthOf(resource))
            fail(codes::kInvalidCase, "there is no {} '{}'", what, name);
    }
    return elements_[{*key, index}];
}

bool CaseResources::expectsContent() const {
    return std::any_of(elements_.begin(), elements_.end(), [](const auto& entry) { return entry.second.expected; });
}

void CaseResources::bind(const Device& device, LiveProgram& program) {
    Parameters& parameters = program.parameters();
    const std::vector<bool> isCompared = findComparedTextures(program.pipeline().program());
    for (const Resource& resource : reflection_.resources) {
        for (uint32_t index = 0; index < lengthOf(resource); ++index) {
            if (resource.count == 0 && !elements_.contains({resource.key, index})) continue;
            Element& element = elements_[{resource.key, index}];
            const Literal* content = orNull(element.content);
            if (resource.kind == ResourceKind::InputAttachment) continue;  // They belong to the target.
            if (resource.kind == ResourceKind::Sampler) {
                require(parameters.set(resource.key, makeSampler(resource, content), index));
            } else if (resource.kind == ResourceKind::AccelerationStructure) {
                require(
                    parameters.set(resource.key, element.scene.emplace(makeScene(device, content)).buffer(), index));
            } else if (resource.kind == ResourceKind::Texture || resource.kind == ResourceKind::Image) {
                element.texture =
                    makeTexture(device, resource, content, isCompared[&resource - reflection_.resources.data()]);
                require(parameters.set(resource.key, *element.texture, index));
            } else {
                element.buffer = makeBuffer(device, resource, content, orNull(element.expected));
                require(parameters.set(resource.key, *element.buffer, index));
            }
        }
    }
}

void CaseResources::compare(const Device& device, Comparison& comparison) const {
    for (const Resource& resource : reflection_.resources) {
        for (uint32_t index = 0; index < lengthOf(resource); ++index) {
            if (resource.count == 0 && !elements_.contains({resource.key, index})) continue;
            const Element& element = elements_.at({resource.key, index});
            if (!element.expected) continue;
            const std::string name =
                resource.count != 1 ? fmt::format("{}[{}]", resource.key, index) : std::string(resource.key);
            const Format* format = findFormat(element.texture ? element.texture->description().format
                                                              : element.buffer->state()->texelFormat);
            const std::vector<Leaf> leaves = readElements(*element.expected, resource, format);
            if (listsBits(*element.expected, resource)) format = nullptr;
            if (element.texture) {
                compareContent(name, leaves, require(element.texture->read(device)), format, comparison);
            } else {
                compareContent(name, leaves, element.buffer->bytes(), format, comparison);
            }
        }
    }
}

}  // namespace spvmix::runtime
