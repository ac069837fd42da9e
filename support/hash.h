// Names, types and constants are identified by 64-bit content hashes. Unlike numbers from a shared interning
// table, they need no lock, do not depend on history, and vanish with the fragment that holds them.
// Files store these hashes, so neither function may ever give another result.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace spvmix::ir {

using Hash = uint64_t;

Hash hashBytes(std::string_view bytes);

/// Order matters. Either argument may be a small number.
constexpr Hash combine(Hash seed, uint64_t value) {
    Hash mixed = ((seed ^ 0x2545F4914F6CDD1DULL) * 0x9E3779B97F4A7C15ULL);
    mixed = (mixed ^ (mixed >> 29) ^ value) * 0xD6E8FEB86659FD93ULL;
    return mixed ^ (mixed >> 32);
}

template <class... More>
constexpr Hash combine(Hash seed, uint64_t first, uint64_t second, More... more) {
    return combine(combine(seed, first), second, more...);
}

/// Text with its hash.
struct Name {
    std::string text;
    Hash hash = 0;

    Name() = default;
    explicit Name(std::string_view view) : text(view), hash(hashBytes(view)) {}
    bool empty() const { return text.empty(); }
    bool operator==(const Name& other) const { return hash == other.hash; }
};

}  // namespace spvmix::ir
