// Copies C++ results into the structures that C reads.
#pragma once

#include <spvmix/c/base.h>

#include <iterator>
#include <memory>
#include <string_view>

#include "support/arena.h"

namespace spvmix::capi {

/// Owns the copies. An overload of `convert(Mirror&, const T&)` in this namespace gives the C structure for a T.
class Mirror {
public:
    /// 8-aligned, and followed by a zero.
    const char* text(std::string_view text) { return arena_.copyOf(text).data(); }

    const double* numbers(std::span<const double> values) { return arena_.copyOf(values).data(); }

    template <class T>
    auto one(const T& item) {
        if constexpr (std::is_convertible_v<const T&, std::string_view>) {
            return text(item);
        } else {
            const auto* copy = arena_.make(convert(*this, item));
            return copy;
        }
    }

    /// Null for a null pointer or an empty optional.
    template <class Pointer>
    auto maybe(const Pointer& item) {
        return item ? one(*item) : nullptr;
    }

    /// Lists hold pointers, so that their items can gain fields without breaking callers.
    template <class Items>
    auto list(const Items& items) {
        auto* const first = arena_.uninitialised<decltype(one(*std::begin(items)))>(std::size(items));
        auto* next = first;
        for (const auto& item : items) *next++ = one(item);
        return first;
    }

private:
    ir::Arena arena_{4096};
};

/// A structure that C reads, with the memory behind its pointers. C holds the address of the base.
template <class Public>
struct Owned : Public {
    Mirror mirror;
};

/// A new `Owned` copy of `value`, for `destroyOwned`.
template <class T>
auto* makeOwned(const T& value) {
    using Public = decltype(convert(std::declval<Mirror&>(), value));
    auto owned = std::make_unique<Owned<Public>>();
    static_cast<Public&>(*owned) = convert(owned->mirror, value);
    return static_cast<Public*>(owned.release());
}

template <class Public>
void destroyOwned(Public* owned) {
    delete static_cast<Owned<Public>*>(owned);
}

/// An enumerator has the same number in both languages, which tests/capi checks.
template <class Enum>
constexpr uint32_t numberOf(Enum value) {
    return static_cast<uint32_t>(value);
}

}  // namespace spvmix::capi
