// The layout of a pack file: the header, its five tables in this order, then the bytes of the blobs.
//
// The header states its own size and those of the rows. A new field goes at the end of its struct: older readers skip
// it, and older files leave it at its default. If skipping it would be wrong, the header must list it.
#pragma once

#include <spvmix/reflection.h>

#include <bit>
#include <cstddef>

#include "support/hash.h"

namespace spvmix::ir::pack {

static_assert(std::endian::native == std::endian::little, "packs are mapped as they are, and are little-endian");

inline constexpr std::array<char, 8> kMagic{'S', 'P', 'V', 'M', 'I', 'X', 'P', 'K'};
inline constexpr uint32_t kVersion = 2;

/// Index into the table of blobs.
using BlobIndex = uint32_t;

/// Starts at a multiple of 4, and is followed by a zero byte.
struct Blob {
    uint64_t offset = 0;
    uint64_t size = 0;
};

struct Variant {
    BlobIndex shader = 0;
    uint32_t stage = 0;
    BlobIndex key = 0;
    BlobIndex code = 0;
    BlobIndex reflection = 0;
    BlobIndex targetBindings = 0;

    bool operator==(const Variant&) const = default;
};

/// A fragment or a record.
struct Item {
    BlobIndex name = 0;
    BlobIndex bytes = 0;

    bool operator==(const Item&) const = default;
};

/// A cell of the index, which is probed linearly from the low bits of `hashVariant`.
struct Slot {
    uint32_t tag = 0;      // The hash's high bits.
    uint32_t variant = 0;  // Its number plus one; 0 in a free slot.
};

struct Header {
    std::array<char, 8> magic = kMagic;
    uint32_t version = kVersion;
    uint32_t reserved = 0;
    Hash checksum = 0;  // Of all that follows it.
    uint64_t fileSize = 0;
    uint32_t blobCount = 0;
    uint32_t variantCount = 0;
    uint32_t fragmentCount = 0;
    uint32_t recordCount = 0;
    uint32_t slotCount = 0;  // Of the index: a power of two above `variantCount`.
    BlobIndex target = 0;

    uint32_t headerSize = sizeof(Header);
    uint32_t blobSize = sizeof(Blob);  // These three are of one row.
    uint32_t variantSize = sizeof(Variant);
    uint32_t itemSize = sizeof(Item);
    uint32_t featureCount = 0;   // Of those that a reader must have. There are none yet.
    BlobIndex firstFeature = 0;  // Their names are consecutive blobs.
};

/// Every header of version 2 has at least these.
inline constexpr uint32_t kMinHeaderBytes = 80;

inline Hash hashVariant(std::string_view shader, Stage stage, std::string_view key) {
    return combine(hashBytes(shader), static_cast<uint64_t>(stage), hashBytes(key));
}

/// The record that holds a surface's description. No shader's name has a control character.
inline std::string descriptionRecord(std::string_view surface) {
    return '\n' + std::string(surface);
}

inline Hash checksumOf(std::string_view file) {
    return hashBytes(file.substr(offsetof(Header, fileSize)));
}

/// Where the blobs' bytes start.
inline uint64_t tablesEnd(const Header& header) {
    return header.headerSize + uint64_t{header.blobCount} * header.blobSize +
           uint64_t{header.variantCount} * header.variantSize +
           (uint64_t{header.fragmentCount} + header.recordCount) * header.itemSize + header.slotCount * sizeof(Slot);
}

}  // namespace spvmix::ir::pack
