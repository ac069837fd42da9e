// Reads the values of a stored reflection, which every version stores alike: numbers are little-endian and unpadded,
// and a text or list has a 32-bit count first. After a fault it reads zeros, so that its callers need no checks.
#pragma once

#include <spvmix/reflection.h>

#include <array>
#include <span>
#include <string_view>
#include <type_traits>

#include "support/arena.h"

namespace spvmix::ir::storage {

struct StoredText {
    std::string_view name;
    std::string_view value;
};

/// A `PassInfo`. Its state is text, so that reading it checks it.
struct StoredPass {
    std::string_view surface;
    std::string_view templateName;
    std::string_view name;
    std::span<const StoredText> tags;
    std::span<const StoredText> state;
};

struct StoredReflection {
    Reflection reflection;  // Without its pass.
    const StoredPass* pass = nullptr;
};

/// `Version` derives from it, and reads enumerations and structs.
template <class Version>
class ByteReader {
public:
    ByteReader(std::string_view bytes, Arena& arena) : rest_(bytes), arena_(arena), itemsLeft_(bytes.size()) {}

    bool hasReadAll() const { return isSound_ && rest_.empty(); }

protected:
    std::string_view take(size_t count) {
        isSound_ &= count <= rest_.size();
        if (!isSound_) return {};
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return taken;
    }

    template <class Number>
    Number number() {
        Number value{};
        take(sizeof(value)).copy(reinterpret_cast<char*>(&value), sizeof(value));
        return value;
    }

    void get(std::string_view& text) { text = arena_.copyOf(take(number<uint32_t>())); }

    template <class Item>
    void get(std::span<const Item>& items) {
        const auto count = number<uint32_t>();
        isSound_ &= count <= itemsLeft_ && depth_ < kMaxDepth;
        if (!isSound_) return;
        itemsLeft_ -= count;
        const std::span<Item> decoded = arena_.array<Item>(count);
        ++depth_;
        for (Item& item : decoded) get(item);
        --depth_;
        items = decoded;
    }

    /// Something optional is a list of at most one.
    template <class Item>
    void get(const Item*& item) {
        std::span<const Item> items;
        get(items);
        item = items.empty() ? nullptr : items.data();
    }

    template <class Item, size_t kCount>
    void get(std::array<Item, kCount>& items) {
        for (Item& item : items) get(item);
    }

    template <class Value>
    void get(Value& value) {
        if constexpr (std::is_same_v<Value, bool>) {
            value = take(1) == "\1";
        } else if constexpr (std::is_arithmetic_v<Value>) {
            value = number<Value>();
        } else {
            static_cast<Version&>(*this).getOwn(value);
        }
    }

    std::string_view rest_;
    bool isSound_ = true;

private:
    static constexpr uint32_t kMaxDepth = 256;

    Arena& arena_;
    size_t itemsLeft_;  // Each takes at least a byte, which bounds what false counts can allocate.
    uint32_t depth_ = 0;
};

}  // namespace spvmix::ir::storage
