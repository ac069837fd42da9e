// A reflection as bytes: its version, then every field in the order that `transfer` lists. Numbers are little-endian
// and unpadded, and a text or list has a 32-bit count first. One `transfer` serves both directions.
#include <spvmix/pack.h>
#include <spvmix/render_state.h>

#include <algorithm>

#include "ir/codes.h"
#include "ir/reflection/requirements.h"
#include "support/arena.h"

namespace spvmix {

namespace {

constexpr uint32_t kReflectionVersion = 2;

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
    static constexpr uint32_t kMaxDepth = 256;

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
        isSound_ &= count <= itemsLeft_ && depth_ < kMaxDepth;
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

// A pass comes last, in a list of at most one. Its state is text, so that reading it checks it.
struct StoredText {
    std::string_view name;
    std::string_view value;
};

struct StoredPass {
    std::string_view surface;
    std::string_view templateName;
    std::string_view name;
    std::span<const StoredText> tags;
    std::span<const StoredText> state;
};

void transfer(auto& io, StoredText& it) {
    io(it.name, it.value);
}
void transfer(auto& io, StoredPass& it) {
    io(it.surface, it.templateName, it.name, it.tags, it.state);
}

void encodePass(const PassInfo* pass, Encoder& encode) {
    if (!pass) return encode(std::span<const StoredPass>());
    const std::vector<NamedText> entries = pass->state.entries();
    std::vector<StoredText> tags, state;
    for (const NamedText& tag : pass->tags) tags.push_back({tag.name, tag.value});
    for (const NamedText& entry : entries) state.push_back({entry.name, entry.value});
    const StoredPass stored{pass->surface, pass->templateName, pass->name, tags, state};
    encode(std::span(&stored, 1));
}

bool restorePass(const StoredPass& stored, PassInfo& pass) {
    pass = {std::string(stored.surface), std::string(stored.templateName), std::string(stored.name)};
    for (const StoredText& tag : stored.tags) pass.tags.push_back({std::string(tag.name), std::string(tag.value)});
    return std::all_of(stored.state.begin(), stored.state.end(),
                       [&](const StoredText& entry) { return pass.state.set(entry.name, entry.value).empty(); });
}

struct DecodedStorage {
    explicit DecodedStorage(size_t bytes) : arena(bytes) {}

    ir::Arena arena;
    PassInfo pass;
};

}  // namespace

std::string encodeReflection(const Reflection& reflection) {
    Encoder encode;
    encode(kReflectionVersion, reflection);
    encodePass(reflection.pass, encode);
    return std::move(encode.bytes);
}

Result<Program> decodeProgram(std::span<const uint32_t> words, std::string_view reflection) {
    auto storage = std::make_shared<DecodedStorage>(words.size_bytes() + 4 * reflection.size());
    Decoder decode(reflection, storage->arena);
    uint32_t version = 0;
    Reflection decoded;
    std::span<const StoredPass> pass;
    decode(version, decoded, pass);
    if (!pass.empty()) decoded.pass = &storage->pass;
    if (version != kReflectionVersion || !decode.hasReadAll() ||
        (decoded.pass && !restorePass(pass[0], storage->pass))) {
        return {std::nullopt,
                {{Severity::Error, std::string(ir::codes::kInvalidPack),
                  reflection.empty() ? "the variant has no reflection"
                                     : "the reflection is damaged, or of another version"}}};
    }
    const std::span<const uint32_t> copy = storage->arena.copyOf(words);
    ir::addRequirements(copy, decoded, storage->arena);
    return {Program(copy, decoded, std::move(storage))};
}

}  // namespace spvmix
