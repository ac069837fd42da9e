// A reflection as bytes: its version, then every field in the order that `transfer` lists. Numbers are little-endian
// and unpadded, and a text or list has a 32-bit count first. One `transfer` serves both directions.
#include <spvmix/pack.h>

#include "ir/codes.h"
#include "ir/support/arena.h"

namespace spvmix {

namespace {

constexpr uint32_t kReflectionVersion = 1;

constexpr Stage lastOf(Stage) {
    return Stage::Compute;
}
constexpr Scalar lastOf(Scalar) {
    return Scalar::Double;
}
constexpr ResourceKind lastOf(ResourceKind) {
    return ResourceKind::AccelerationStructure;
}
constexpr BufferLayout lastOf(BufferLayout) {
    return BufferLayout::Scalar;
}
constexpr TextureShape lastOf(TextureShape) {
    return TextureShape::Cube;
}
constexpr Primitive lastOf(Primitive) {
    return Primitive::TrianglesWithAdjacency;
}

void transfer(auto& io, ArrayDimension& it) {
    io(it.count, it.stride);
}
void transfer(auto& io, StructField& it) {
    io(it.name, it.offset, it.size, it.type);
}
void transfer(auto& io, Attribute& it) {
    io(it.name, it.arguments);
}
void transfer(auto& io, Varying& it) {
    io(it.semantic, it.location, it.type);
}
void transfer(auto& io, ShaderInfo& it) {
    io(it.name, it.attributes);
}
void transfer(auto& io, ConstantBuffer& it) {
    io(it.name, it.set, it.binding, it.size, it.stages, it.members);
}

void transfer(auto& io, ValueType& it) {
    std::span<const StructField> fields = it.fields();
    io(it.scalar, it.rows, it.columns, it.rowMajor, it.matrixStride, it.dimensions, it.structName, fields);
    it.firstField = fields.data();
    it.fieldCount = static_cast<uint32_t>(fields.size());
}

void transfer(auto& io, BufferMember& it) {
    io(it.key, it.name, it.logicalGroup, it.offset, it.size, it.type, it.isColour, it.defaultValue, it.attributes);
}

void transfer(auto& io, SamplerState& it) {
    io(it.filter, it.address, it.comparison, it.maxAnisotropy, it.mipLodBias, it.minLod, it.maxLod, it.borderColour);
}

void transfer(auto& io, Resource& it) {
    io(it.key, it.name, it.group, it.logicalGroup, it.kind, it.shape, it.isLayered, it.isMultisampled, it.isComparison,
       it.isWritable, it.format, it.element, it.stride, it.set, it.binding, it.count, it.stages, it.samplerState,
       it.attributes);
}

void transfer(auto& io, EntryPoint& it) {
    io(it.stage, it.name, it.hash, it.workgroupSize, it.inputControlPoints, it.inputPrimitive);
}

void transfer(auto& io, Reflection& it) {
    io(it.entryPoints, it.vertexInputs, it.colourTargets, it.constantBuffers, it.pushConstants, it.resources,
       it.shaders, it.layout);
}

template <class Number, size_t Count>
void transfer(auto& io, std::array<Number, Count>& numbers) {
    for (Number& number : numbers) io(number);
}

/// Something optional is a list of at most one.
template <class Item>
void transfer(auto& io, const Item*& item) {
    std::span<const Item> items(item, item ? 1 : 0);
    io(items);
    item = items.empty() ? nullptr : items.data();
}

class Encoder {
public:
    void operator()(auto... values) { (put(values), ...); }

    std::string bytes;

private:
    void put(std::string_view text) {
        put(static_cast<uint32_t>(text.size()));
        bytes += text;
    }

    template <class Item>
    void put(std::span<const Item> items) {
        put(static_cast<uint32_t>(items.size()));
        for (const Item& item : items) put(item);
    }

    template <class Value>
    void put(Value value) {
        if constexpr (std::is_arithmetic_v<Value> || std::is_enum_v<Value>) {
            bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
        } else {
            transfer(*this, value);
        }
    }
};

/// After a fault it reads zeros, so that its callers need no checks.
class Decoder {
public:
    Decoder(std::string_view bytes, ir::Arena& arena) : rest_(bytes), arena_(arena), itemsLeft_(bytes.size()) {}

    void operator()(auto&... values) { (get(values), ...); }
    bool hasReadAll() const { return isSound_ && rest_.empty(); }

private:
    static constexpr uint32_t kMostDepth = 256;

    std::string_view take(size_t count) {
        isSound_ &= count <= rest_.size();
        if (!isSound_) return {};
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return taken;
    }

    uint32_t takeCount() {
        uint32_t count = 0;
        get(count);
        return count;
    }

    void get(std::string_view& text) { text = arena_.copyOf(take(takeCount())); }

    template <class Item>
    void get(std::span<const Item>& items) {
        const uint32_t count = takeCount();
        isSound_ &= count <= itemsLeft_ && depth_ < kMostDepth;
        if (!isSound_) return;
        itemsLeft_ -= count;
        const std::span<Item> decoded = arena_.array<Item>(count);
        ++depth_;
        for (Item& item : decoded) get(item);
        --depth_;
        items = decoded;
    }

    template <class Value>
    void get(Value& value) {
        if constexpr (std::is_same_v<Value, bool>) {
            value = take(1) == "\1";
        } else if constexpr (std::is_arithmetic_v<Value> || std::is_enum_v<Value>) {
            take(sizeof(value)).copy(reinterpret_cast<char*>(&value), sizeof(value));
            if constexpr (std::is_enum_v<Value>) isSound_ &= value <= lastOf(value);
        } else {
            transfer(*this, value);
        }
    }

    std::string_view rest_;
    ir::Arena& arena_;
    size_t itemsLeft_;  // Each takes at least a byte, which bounds what false counts can allocate.
    uint32_t depth_ = 0;
    bool isSound_ = true;
};

}  // namespace

std::string encodeReflection(const Reflection& reflection) {
    Encoder encode;
    encode(kReflectionVersion, reflection);
    return std::move(encode.bytes);
}

Result<Program> decodeProgram(std::span<const uint32_t> words, std::string_view reflection) {
    auto storage = std::make_shared<ir::Arena>(words.size_bytes() + 4 * reflection.size());
    Decoder decode(reflection, *storage);
    uint32_t version = 0;
    Reflection decoded;
    decode(version, decoded);
    if (version != kReflectionVersion || !decode.hasReadAll()) {
        return {std::nullopt,
                {{Severity::Error, std::string(ir::codes::kInvalidPack),
                  reflection.empty() ? "the variant has no reflection"
                                     : "the reflection is damaged, or of another version"}}};
    }
    const std::span<const uint32_t> copy = storage->copyOf(words);
    return {Program(copy, decoded, std::move(storage))};
}

}  // namespace spvmix
