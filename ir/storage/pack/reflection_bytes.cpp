// A reflection as bytes: its version, the names of the required fields that are set, and then one record. A record is
// its length in bytes and its fields. byte_input.h has the form of the values, and reflection_schema.h their order.
#include <spvmix/pack.h>
#include <spvmix/render_state.h>

#include <algorithm>
#include <cassert>
#include <cstring>

#include "ir/codes.h"
#include "ir/reflection/requirements.h"
#include "ir/storage/encoding/enumerations.h"
#include "ir/storage/encoding/required_fields.h"
#include "ir/storage/pack/reflection_schema.h"
#include "ir/storage/v1/v1.h"
#include "support/diagnostics.h"

namespace spvmix {
namespace ir::pack {
namespace {

using storage::StoredPass;
using storage::StoredReflection;
using storage::StoredText;

class Encoder {
public:
    void operator()(auto... values) { (put(values), ...); }

    void required(std::string_view name, auto field) {
        if (storage::isSet(field)) requiredFields.add(name);
        put(field);
    }

    std::string bytes;
    storage::RequiredFields requiredFields;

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

    template <class Item>
    void put(const Item* item) {
        put(std::span<const Item>(item, item ? 1 : 0));
    }

    template <class Item, size_t kCount>
    void put(std::array<Item, kCount> items) {
        for (const Item& item : items) put(item);
    }

    template <class Value>
    void put(Value value) {
        if constexpr (std::is_enum_v<Value>) {
            assert(value <= storage::lastOf(value));
            put(static_cast<uint8_t>(value));
        } else if constexpr (std::is_arithmetic_v<Value>) {
            bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
        } else {
            put(uint32_t{0});
            const size_t start = bytes.size();
            transfer(*this, value);
            const auto length = static_cast<uint32_t>(bytes.size() - start);
            std::memcpy(&bytes[start - sizeof(length)], &length, sizeof(length));
        }
    }
};

class Decoder : public storage::ByteReader<Decoder> {
public:
    using ByteReader::ByteReader;

    /// A field that the record ends before keeps its default.
    void operator()(auto&... values) { ((rest_.empty() ? void() : get(values)), ...); }

    void required(std::string_view name, auto& field) {
        known_.add(name);
        (*this)(field);
    }

    template <class Value>
    void getOwn(Value& value) {
        if constexpr (std::is_enum_v<Value>) {
            const auto stored = number<uint8_t>();
            const bool isKnown = stored <= static_cast<uint8_t>(storage::lastOf(value));
            hasUnknownNumber_ |= !isKnown;
            if (isKnown) value = static_cast<Value>(stored);
        } else {
            const std::string_view record = take(number<uint32_t>());
            const std::string_view after = std::exchange(rest_, record);
            transfer(*this, value);
            rest_ = after;
        }
    }

    /// Returns what is wrong, or nothing.
    std::string decode(std::span<const uint32_t> words, StoredReflection& stored, Arena& arena) {
        const auto version = number<uint32_t>();
        if (version == v1::kReflectionVersion) {
            if (!v1::readReflection(rest_, arena, stored)) return kDamaged;
            addRequirements(words, stored.reflection, arena);  // That version lists no device features.
            return "";
        }
        std::span<const std::string_view> listed;
        get(listed);
        get(stored);
        if (version != kReflectionVersion || !hasReadAll()) return kDamaged;
        const std::string_view* unknown = known_.findUnknown(listed);
        return unknown || hasUnknownNumber_ ? storage::needsNewerReader("reflection", unknown ? *unknown : "") : "";
    }

    static constexpr const char* kDamaged = "the reflection is damaged, or of another version";

private:
    storage::RequiredFields known_;
    bool hasUnknownNumber_ = false;
};

std::vector<StoredText> storedTexts(const std::vector<NamedText>& texts) {
    std::vector<StoredText> stored;
    stored.reserve(texts.size());
    for (const NamedText& text : texts) stored.push_back({text.name, text.value});
    return stored;
}

void encodeWithPass(const Reflection& reflection, const PassInfo& pass, Encoder& encode) {
    const std::vector<NamedText> entries = pass.state.entries();
    const std::vector<StoredText> tags = storedTexts(pass.tags);
    const std::vector<StoredText> state = storedTexts(entries);
    const StoredPass stored{pass.surface, pass.templateName, pass.name, tags, state};
    encode(StoredReflection{reflection, &stored});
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
}  // namespace ir::pack

std::string encodeReflection(const Reflection& reflection) {
    ir::pack::Encoder body;
    if (reflection.pass) {
        ir::pack::encodeWithPass(reflection, *reflection.pass, body);
    } else {
        body(ir::storage::StoredReflection{reflection});
    }
    ir::pack::Encoder head;
    head(ir::pack::kReflectionVersion, body.requiredFields.names());
    return head.bytes + body.bytes;
}

Result<Program> decodeProgram(std::span<const uint32_t> words, std::string_view reflection) {
    using ir::pack::Decoder;
    auto storage = std::make_shared<ir::pack::DecodedStorage>(words.size_bytes() + 4 * reflection.size());
    ir::storage::StoredReflection stored;
    std::string fault = reflection.empty() ? "the variant has no reflection"
                                           : Decoder(reflection, storage->arena).decode(words, stored, storage->arena);
    if (fault.empty() && stored.pass) {
        stored.reflection.pass = &storage->pass;
        if (!ir::pack::restorePass(*stored.pass, storage->pass)) fault = Decoder::kDamaged;
    }
    if (!fault.empty()) return {std::nullopt, {makeError(ir::codes::kInvalidPack, std::move(fault))}};
    const std::span<const uint32_t> copy = storage->arena.copyOf(words);
    return {Program(copy, stored.reflection, std::move(storage))};
}

}  // namespace spvmix
