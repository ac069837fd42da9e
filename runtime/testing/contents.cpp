// The resources that a header describes.
#include "runtime/testing/contents.h"

#include <algorithm>

#include "runtime/parameters/packing.h"
#include "runtime/testing/header.h"
#include "runtime/vulkan/texture.h"
#include "support/ascii.h"

namespace spvmix::runtime {
namespace {

constexpr size_t kUnlistedSize = 1024;

bool hasColours(const Literal& literal) {
    const auto items = literal.asList();
    return std::any_of(items.begin(), items.end(), [](const Literal& item) { return item.isColour(); });
}

const Format& chooseFormat(const Resource& resource, const Literal* texels) {
    if (resource.format != 0 || !texels || !hasColours(*texels)) return formatFor(resource);
    if (resource.element.scalar == Scalar::Float) return *findFormat("rgba8");
    return *findFormat(resource.element.scalar == Scalar::Int ? "rgba8i" : "rgba8ui");
}

uint32_t strideOf(const Resource& resource, const Format* format) {
    return format ? format->texelSize : ElementArray(resource).stride();
}

size_t sizeOf(const std::vector<Leaf>& leaves, size_t stride) {
    size_t size = 0;
    for (const Leaf& leaf : leaves) size = std::max(size, (leaf.offset / stride + 1) * stride);
    return size;
}

std::vector<std::byte> toBytes(const Literal& literal, const Resource& resource, const Format* format) {
    const std::vector<Leaf> leaves = readElements(literal, resource, format);
    std::vector<std::byte> bytes(sizeOf(leaves, strideOf(resource, format)));
    if (listsBits(literal, resource)) format = nullptr;
    for (const Leaf& leaf : leaves) {
        std::vector<double> numbers(leaf.numbers.size());
        for (uint32_t i = 0; i < numbers.size(); ++i) {
            numbers[i] = leaf.numbers[i].value_or(0);
            if (format) format->encode(&bytes[leaf.offset], i, numbers[i]);
        }
        if (!format) pack(&bytes[leaf.offset], leaf.type, numbers);
    }
    return bytes;
}

uint32_t indexOfWord(const Literal& field, std::initializer_list<std::string_view> words) {
    const auto* const found = std::find(words.begin(), words.end(), lowerCase(field.word));
    if (found == words.end()) fail(codes::kInvalidCase, "'{}' is not a value of '{}'", field.word, field.name);
    return static_cast<uint32_t>(found - words.begin());
}

struct TextureFields {
    TextureDescription description;
    const Literal* texels = nullptr;
    const Format* format = nullptr;
};

TextureFields readTextureFields(const Resource& resource, const Literal* content) {
    TextureFields fields{describeFor(resource, VK_FORMAT_UNDEFINED)};
    if (!content || content->items.empty() || content->items[0].name.empty() || listsBits(*content, resource))
        return {fields.description, content};
    for (const Literal& field : content->items) {
        if (field.name == "size") {
            const auto [width, height, depth] = readTriple(field, 1);
            fields.description.size = {width, height, depth};
        } else if (field.name == "layers") {
            fields.description.layers *= readCount(field.word);
        } else if (field.name == "mips") {
            fields.description.mips = readCount(field.word);
        } else if (field.name == "texels") {
            fields.texels = &field;
        } else if (field.name == "format") {
            fields.format = findFormat(lowerCase(field.word));
            if (!fields.format) fail(codes::kInvalidCase, "there is no format '{}'", field.word);
        } else {
            fail(codes::kInvalidCase, "a texture has no field '{}'", field.name);
        }
    }
    return fields;
}

Texture textureOf(const Device& device, const Resource& resource, TextureFields fields) {
    const Format* format = fields.format ? fields.format : &chooseFormat(resource, fields.texels);
    fields.description.format = format->vulkan;
    const std::vector<std::byte> bytes =
        fields.texels ? toBytes(*fields.texels, resource, format) : std::vector<std::byte>();
    return require(Texture::create(device, fields.description, bytes));
}

}  // namespace

bool listsBits(const Literal& literal, const Resource& resource) {
    const auto fields = resource.element.fields();
    const auto isNamedBits = [](const auto& each) { return each.name == "bits"; };
    return literal.items.size() == 1 && isNamedBits(literal.items[0]) &&
           std::none_of(fields.begin(), fields.end(), isNamedBits);
}

std::vector<Leaf> readElements(const Literal& literal, const Resource& resource, const Format* format) {
    if (listsBits(literal, resource)) {
        const ElementArray words({.scalar = Scalar::UInt}, sizeof(uint32_t));
        return readLeaves(literal.items[0], words.type());
    }
    if (!format) return readLeaves(literal, ElementArray(resource).type());
    // Bare numbers are grouped as the shader's element is; a colour has all the channels of the format.
    const uint32_t channels = std::min<uint32_t>(format->channels, hasColours(literal) ? 4 : resource.element.columns);
    const ValueType texel{.scalar = format->scalar(), .columns = static_cast<uint8_t>(channels)};
    return readLeaves(literal, ElementArray(texel, format->texelSize).type());
}

Texture makeTexture(const Device& device, const Resource& resource, const Literal* content, bool isCompared) {
    TextureFields fields = readTextureFields(resource, content);
    if (isCompared && !fields.format) fields.format = findFormat(VK_FORMAT_D32_SFLOAT);
    return textureOf(device, resource, fields);
}

Texture makeAttachment(const Device& device, const Resource& resource, const Literal* content, VkExtent2D size) {
    TextureFields fields = readTextureFields(resource, content);
    fields.description.size = {size.width, size.height, 1};
    return textureOf(device, resource, fields);
}

Buffer makeBuffer(const Device& device, const Resource& resource, const Literal* content, const Literal* expected) {
    const Format* format = holdsBytes(resource) ? nullptr : &chooseFormat(resource, content);
    const size_t stride = strideOf(resource, format);
    std::vector<std::byte> bytes((kUnlistedSize + stride - 1) / stride * stride);
    if (content) {
        bytes = toBytes(*content, resource, format);
    } else if (expected) {
        bytes.resize(std::max(bytes.size(), sizeOf(readElements(*expected, resource, format), stride)));
    }
    return require(Buffer::create(device, bytes, format ? format->vulkan : VK_FORMAT_UNDEFINED));
}

SamplerState makeSampler(const Resource& resource, const Literal* content) {
    constexpr uint32_t kLinear = SamplerState{}.filter;
    constexpr uint32_t kWrap = 1;
    constexpr uint32_t kLessEqual = 4;
    SamplerState state{.filter = 0, .address = {kWrap, kWrap, kWrap}, .comparison = kLessEqual};
    if (!content) return state;
    if (content->word == "inline") {
        if (!resource.samplerState) fail(codes::kInvalidCase, "the sampler '{}' has no inline state", resource.key);
        return *resource.samplerState;
    }
    for (const Literal& field : content->asList()) {
        if (field.name == "filter") {
            state.filter = indexOfWord(field, {"point", "linear"}) * kLinear;
        } else if (field.name == "minify" || field.name == "magnify") {
            // These are the bits of Direct3D's filters.
            const uint32_t bit = field.name == "minify" ? 0x10 : 0x04;
            state.filter = (state.filter & ~bit) | indexOfWord(field, {"point", "linear"}) * bit;
        } else if (field.name == "address") {
            state.address.fill(1 + indexOfWord(field, {"wrap", "mirror", "clamp", "border"}));
        } else if (field.name == "compare") {
            state.comparison = 1 + indexOfWord(field, {"never", "less", "equal", "lessequal", "greater", "notequal",
                                                       "greaterequal", "always"});
        } else {
            fail(codes::kInvalidCase, "a sampler has no field '{}'", field.name.empty() ? field.word : field.name);
        }
    }
    return state;
}

std::array<uint32_t, 3> readTriple(const Literal& literal, uint32_t missing) {
    std::array<uint32_t, 3> triple{missing, missing, missing};
    const auto items = literal.asList();
    if (items.size() > triple.size()) fail(codes::kInvalidCase, "a size or position has at most three numbers");
    for (size_t i = 0; i < items.size(); ++i) triple[i] = readCount(items[i].word);
    return triple;
}

}  // namespace spvmix::runtime
