// Draws a case's quad and reads back its pixel, depth and count of primitives.
#include "runtime/testing/quad_draw.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "runtime/parameters/packing.h"
#include "runtime/program/fixed_functions.h"
#include "runtime/program/pipeline.h"
#include "runtime/testing/contents.h"
#include "runtime/vulkan/render_target.h"
#include "support/ascii.h"

namespace spvmix::runtime {
namespace {

using Corners = std::array<Float4, 4>;
constexpr Corners kPositions{{{1, 1, 0, 1}, {1, -1, 0, 1}, {-1, -1, 0, 1}, {-1, 1, 1, 1}}};
constexpr Corners kCoordinates{{{1, 1, 0, 1}, {1, 0, 0, 1}, {0, 0, 0, 1}, {0, 1, 0, 1}}};
constexpr uint32_t kMaxTargets = 8;

const Corners* cornersFor(std::string_view semantic) {
    if (semantic.starts_with("POSITION") || semantic.starts_with("SV_POSITION")) return &kPositions;
    return semantic.starts_with("TEXCOORD") ? &kCoordinates : nullptr;
}

const CaseParameter* findStream(const std::vector<CaseParameter>& streams, std::string_view semantic) {
    for (const CaseParameter& stream : streams) {
        const bool hasIndex = !stream.name.empty() && std::isdigit(static_cast<unsigned char>(stream.name.back())) != 0;
        if (lowerCase(hasIndex ? stream.name : stream.name + "0") == lowerCase(semantic)) return &stream;
    }
    return nullptr;
}

// Each location has four components.
void writeStream(std::byte* attribute, const Varying& input, const Literal& literal) {
    const Format& format = wideFormat(input.type.scalar);
    const uint32_t locations = locationCount(input.type);
    const ArrayDimension rows{locations, format.texelSize};
    const ValueType type{.scalar = format.scalar(),
                         .columns = locations == 1 ? uint8_t{4} : input.type.columns,
                         .dimensions = {&rows, 1}};
    for (const Leaf& leaf : readLeaves(literal, type)) {
        for (uint32_t i = 0; i < leaf.numbers.size(); ++i) {
            format.encode(attribute + leaf.offset, i, leaf.numbers[i].value_or(0));
        }
    }
}

std::optional<std::string> takeForTarget(CaseHeader& header, std::string_view name, uint32_t target) {
    if (auto numbered = header.take(fmt::format("{}{}", name, target))) return numbered;
    return target == 0 ? header.take(name) : std::nullopt;
}

const Varying* findTarget(const Reflection& reflection, uint32_t location) {
    for (const Varying& output : reflection.colourTargets) {
        if (location >= output.location && location < output.location + locationCount(output.type)) return &output;
    }
    return nullptr;
}

bool hasSecondSource(const Reflection& reflection) {
    return std::any_of(reflection.colourTargets.begin(), reflection.colourTargets.end(),
                       [](const Varying& output) { return output.blendIndex != 0; });
}

/// The first source, plus the second times what the target held.
constexpr VkPipelineColorBlendAttachmentState kDualSourceBlend{VK_TRUE,
                                                               VK_BLEND_FACTOR_ONE,
                                                               VK_BLEND_FACTOR_SRC1_COLOR,
                                                               VK_BLEND_OP_ADD,
                                                               VK_BLEND_FACTOR_ONE,
                                                               VK_BLEND_FACTOR_SRC1_ALPHA,
                                                               VK_BLEND_OP_ADD,
                                                               0xF};

VkFormat byteFormat(Scalar scalar) {
    if (scalar == Scalar::Int) return VK_FORMAT_R8G8B8A8_SINT;
    return scalar == Scalar::UInt ? VK_FORMAT_R8G8B8A8_UINT : VK_FORMAT_R8G8B8A8_UNORM;
}

/// Counts the primitives that reach clipping, which are those that the last geometry stage made.
class PrimitiveCounter {
public:
    explicit PrimitiveCounter(const GpuRef& gpu) : gpu_(*gpu) {
        gpu_.need("pipelineStatisticsQuery", "counting primitives");
        pool_ = make(gpu, gpu_.vkCreateQueryPool, gpu_.vkDestroyQueryPool,
                     {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_PIPELINE_STATISTICS, 1,
                      VK_QUERY_PIPELINE_STATISTIC_CLIPPING_INVOCATIONS_BIT},
                     "create a query");
    }

    void begin(VkCommandBuffer commands) const {
        gpu_.vkCmdResetQueryPool(commands, pool_, 0, 1);
        gpu_.vkCmdBeginQuery(commands, pool_, 0, 0);
    }
    void end(VkCommandBuffer commands) const { gpu_.vkCmdEndQuery(commands, pool_, 0); }

    double result() const {
        uint32_t count = 0;
        check(gpu_.vkGetQueryPoolResults(gpu_.device, pool_, 0, 1, sizeof count, &count, sizeof count,
                                         VK_QUERY_RESULT_WAIT_BIT),
              "read a query");
        return count;
    }

private:
    const Gpu& gpu_;
    Owned<VkQueryPool> pool_;
};

}  // namespace

QuadDraw::QuadDraw(const Device& device, const Reflection& reflection, CaseHeader& header)
    : reflection_(reflection),
      size_(readTriple(parseLiteral(header.take("size").value_or("1")), 1)),
      pixel_(readTriple(parseLiteral(header.take("pixel").value_or("0")), 0)) {
    if (pixel_[0] >= size_[0] || pixel_[1] >= size_[1]) fail(codes::kInvalidCase, "the pixel is outside the target");
    state_.immutableSamplers = false;
    if (findStage(reflection, Stage::Mesh)) {
        constexpr uint32_t kMaxGroups = 128;  // Each way; every device takes their product.
        const std::array<uint32_t, 3> groups = readTriple(parseLiteral(header.take("groups").value_or("1")), 1);
        if (*std::max_element(groups.begin(), groups.end()) > kMaxGroups)
            fail(codes::kInvalidCase, "a case draws at most {} groups each way", kMaxGroups);
        meshGroups_ = groups;
    }
    readAttributes(header);
    readTargets(header);
    if (const auto count = header.take("ExpectedPrimitiveCount")) primitiveCount_ = readCount(*count);
    readDepthAndStencil(header);
    if (const auto colour = header.take("clear.Colour")) {
        const std::vector<Number> channels = readLeaves(parseLiteral(*colour), {Scalar::Float, 1, 4})[0].numbers;
        clearColour_ = {};
        for (size_t i = 0; i < channels.size(); ++i) clearColour_[i] = static_cast<float>(channels[i].value_or(0));
    }
    // In a viewport that is not flipped, the quad runs counter-clockwise. A pass that culls must get to see it.
    const std::string face = header.take("face").value_or(reflection.pass ? "front" : "back");
    if (face != "front" && face != "back") fail(codes::kInvalidCase, "'face' is 'front' or 'back', not '{}'", face);
    state_.frontFace = face == "front" ? VK_FRONT_FACE_COUNTER_CLOCKWISE : VK_FRONT_FACE_CLOCKWISE;
    readViews(device, header);
}

void QuadDraw::readViews(const Device& device, CaseHeader& header) {
    const uint32_t views = readCount(header.take("views").value_or("1"));
    view_ = readCount(header.take("view").value_or("0"));
    if (SubpassTarget::isNeeded(reflection_, views)) {
        subpass_.emplace(device, reflection_, header, state_, VkExtent2D{size_[0], size_[1]}, views);
        state_.renderPass = subpass_->renderPass();
    }
    if (view_ >= views) fail(codes::kInvalidCase, "'view' must be below 'views'");
}

void QuadDraw::readDepthAndStencil(CaseHeader& header) {
    if (const auto depth = header.take("ExpectedDepth")) depth_ = readNumber(*depth, Scalar::Float);
    if (const auto stencil = header.take("ExpectedStencil")) stencil_ = readNumber(*stencil, Scalar::UInt);
    const auto depth = header.take("clear.Depth"), stencil = header.take("clear.Stencil");
    if (depth) clearDepthStencil_.depth = static_cast<float>(readNumber(*depth, Scalar::Float).value_or(1));
    if (stencil) clearDepthStencil_.stencil = static_cast<uint32_t>(readNumber(*stencil, Scalar::UInt).value_or(0));
    if (!(clearDepthStencil_.depth >= 0 && clearDepthStencil_.depth <= 1) || clearDepthStencil_.stencil > 0xFF) {
        fail(codes::kInvalidCase, "'clear.Depth' takes 0 to 1, and 'clear.Stencil' 0 to 255");
    }
    const RenderState pass = passStateOf(reflection_, state_);
    if (depth_ || depth || pass.depthTest) state_.depthFormat = VK_FORMAT_D32_SFLOAT;
    if (stencil_ || stencil || usesStencil(pass))
        state_.depthFormat = state_.stencilFormat = VK_FORMAT_D32_SFLOAT_S8_UINT;
    if (!depth) state_.depthCompare = VK_COMPARE_OP_ALWAYS;
}

void QuadDraw::readAttributes(CaseHeader& header) {
    const std::vector<CaseParameter> streams = header.takeAll("stream");
    for (const Varying& input : reflection_.vertexInputs) {
        const CaseParameter* stream = findStream(streams, input.semantic);
        const Corners* corners = cornersFor(input.semantic);
        if (!stream && !corners) fail(codes::kInvalidCase, "the program needs a parameter 'stream.{}'", input.semantic);
        const Format& format = wideFormat(input.type.scalar);
        const uint32_t offset = countOf(vertices_[0]);
        state_.vertexAttributes.push_back({std::string(input.semantic), format.vulkan, offset});
        for (size_t corner = 0; corner < vertices_.size(); ++corner) {
            std::vector<std::byte>& vertex = vertices_[corner];
            vertex.resize(offset + locationCount(input.type) * format.texelSize);
            if (stream) writeStream(&vertex[offset], input, parseLiteral(stream->value));
            for (uint32_t i = 0; !stream && i < 4; ++i) format.encode(&vertex[offset], i, (*corners)[corner][i]);
        }
    }
    if (!vertices_[0].empty()) state_.vertexBindings = {{0, countOf(vertices_[0]), VK_VERTEX_INPUT_RATE_VERTEX}};
}

void QuadDraw::readTargets(CaseHeader& header) {
    for (uint32_t location = 0; location < kMaxTargets; ++location) {
        const auto bytes = takeForTarget(header, "ExpectedResult", location);
        const auto values = takeForTarget(header, "ExpectedValue", location);
        const Varying* output = findTarget(reflection_, location);
        if (bytes && values) fail(codes::kInvalidCase, "a target has 'ExpectedResult' or 'ExpectedValue', not both");
        if (location > 0 && !output && !bytes && !values) continue;

        const Format& wide = wideFormat(output ? output->type.scalar : Scalar::Float);
        targets_.resize(location + 1);
        state_.colourTargets.resize(location + 1);
        state_.colourTargets.back().format = values ? wide.vulkan : byteFormat(wide.scalar());
        if (location == 0 && hasSecondSource(reflection_)) state_.colourTargets.back().blend = kDualSourceBlend;
        if (bytes) targets_.back().bytes = readColour(*bytes);
        if (values) targets_.back().values = readLeaves(parseLiteral(*values), {wide.scalar(), 1, 4})[0].numbers;
    }
}

bool QuadDraw::expectsAnything() const {
    return depth_ || stencil_ || primitiveCount_ ||
           std::any_of(targets_.begin(), targets_.end(), [](const Target& each) { return each.bytes || each.values; });
}

std::vector<uint16_t> QuadDraw::indices() const {
    const uint32_t perPrimitive = verticesPerPrimitive(reflection_);
    std::vector<uint16_t> indices{0, 1, 3, 1, 2, 3};
    if (perPrimitive > 3) {
        indices.resize(perPrimitive);
        for (uint32_t i = 0; i < perPrimitive; ++i) indices[i] = static_cast<uint16_t>(i % 4);
    }
    if (primitiveCount_) indices.resize(perPrimitive);
    return indices;
}

std::vector<double> QuadDraw::readPixel(const Device& device, const Texture& texture) const {
    return readPixel(require(texture.read(device)), texture.description().format);
}

std::vector<double> QuadDraw::readPixel(std::span<const std::byte> texels, VkFormat texelFormat) const {
    const Format& format = *findFormat(texelFormat);
    std::vector<double> pixel(format.channels);
    for (uint32_t i = 0; i < format.channels; ++i) {
        pixel[i] = format.decode(
            &texels[((size_t{view_} * size_[1] + pixel_[1]) * size_[0] + pixel_[0]) * format.texelSize], i);
        if (format.encoding == Encoding::UNorm) pixel[i] = std::round(pixel[i] * 255);
    }
    return pixel;
}

std::vector<double> QuadDraw::compareTarget(size_t index, std::vector<double> pixel, Comparison& comparison) const {
    const Target& target = targets_[index];
    const std::string name = fmt::format("SV_Target{}", index);
    const auto byte = [&](size_t i) { return static_cast<uint8_t>(static_cast<int>(pixel[i])); };
    if (target.bytes) comparison.compare(name, *target.bytes, {byte(0), byte(1), byte(2), byte(3)});
    if (target.values) {
        comparison.compare(name, *target.values, pixel, findFormat(state_.colourTargets[index].format)->scalar());
    }
    return pixel;
}

void QuadDraw::compareDepthAndStencil(const Device& device, const Texture& texture, Comparison& comparison) const {
    const auto read = [&](VkImageAspectFlags aspect, VkFormat format) {
        return readPixel(readAspect(device, *texture.state(), aspect, findFormat(format)->texelSize), format);
    };
    if (depth_)
        comparison.compare("depth", {&depth_, 1}, read(VK_IMAGE_ASPECT_DEPTH_BIT, VK_FORMAT_D32_SFLOAT), Scalar::Float);
    if (stencil_)
        comparison.compare("stencil", {&stencil_, 1}, read(VK_IMAGE_ASPECT_STENCIL_BIT, VK_FORMAT_R8_UINT),
                           Scalar::UInt);
}

std::vector<double> QuadDraw::run(const Device& device, LiveProgram& program, Comparison& comparison) const {
    const DeviceState& shared = *device.state();
    const Gpu& gpu = *shared.gpu;
    std::optional<RenderTarget> target;
    if (subpass_) {
        subpass_->setInputs(program.parameters());
    } else {
        target.emplace(device, state_, VkExtent2D{size_[0], size_[1]});
    }
    const std::vector<uint16_t> order = indices();
    const BufferRef indexBuffer = shared.slices->take(std::as_bytes(std::span(order)));
    std::vector<std::byte> bytes;
    for (const std::vector<std::byte>& vertex : vertices_) bytes.insert(bytes.end(), vertex.begin(), vertex.end());
    const BufferRef vertexBuffer = bytes.empty() ? nullptr : shared.slices->take(bytes);
    std::optional<PrimitiveCounter> counter;
    if (primitiveCount_) counter.emplace(shared.gpu);

    require(device.submit([&](Frame& frame) {
        VkCommandBuffer commands = frame.commands();
        if (counter) counter->begin(commands);
        if (target) target->begin(frame, clearColour_, clearDepthStencil_);
        if (subpass_) subpass_->begin(frame, clearColour_);
        require(program.bind(frame));
        if (vertexBuffer)
            gpu.vkCmdBindVertexBuffers(commands, 0, 1, &vertexBuffer->range.buffer, &vertexBuffer->range.offset);
        gpu.vkCmdBindIndexBuffer(commands, indexBuffer->range.buffer, indexBuffer->range.offset, VK_INDEX_TYPE_UINT16);
        if (meshGroups_) {
            gpu.vkCmdDrawMeshTasksEXT(commands, (*meshGroups_)[0], (*meshGroups_)[1], (*meshGroups_)[2]);
        } else {
            gpu.vkCmdDrawIndexed(commands, countOf(order), 1, 0, 0, 0);
        }
        if (target) target->end(frame);
        if (subpass_) subpass_->end(frame);
        if (counter) counter->end(commands);
    }));

    if (counter) comparison.compare("primitives", {&primitiveCount_, 1}, std::array{counter->result()}, Scalar::UInt);
    if (!target) return compareTarget(0, readPixel(device, subpass_.value().colour()), comparison);
    if (const std::optional<Texture>& depth = target->depth()) compareDepthAndStencil(device, *depth, comparison);
    std::vector<double> first = compareTarget(0, readPixel(device, target->colour(0)), comparison);
    for (size_t i = 1; i < targets_.size(); ++i) compareTarget(i, readPixel(device, target->colour(i)), comparison);
    return first;
}

}  // namespace spvmix::runtime
