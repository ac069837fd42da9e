// Opening a pack checks every index in it once, so that look-ups need no checks.
#include <fmt/core.h>
#include <spvmix/pack.h>

#include <spirv/unified1/spirv.hpp>

#include <algorithm>
#include <cstring>

#include "ir/codes.h"
#include "ir/storage/encoding/enumerations.h"
#include "ir/storage/encoding/required_fields.h"
#include "ir/storage/pack/format.h"
#include "ir/storage/v1/v1.h"
#include "support/diagnostics.h"
#include "support/os/mapped_file.h"
#include "support/os/paths.h"

namespace spvmix {

using namespace ir::pack;

namespace {

/// A table of the file, whose rows may be longer or shorter than ours.
template <class Row>
class Rows {
public:
    Rows() = default;
    /// Moves `next` past the table.
    Rows(const char*& next, uint32_t count, uint32_t rowSize) : first_(next), count_(count), rowSize_(rowSize) {
        next += count_ * rowSize_;
    }

    size_t size() const { return count_; }

    Row operator[](size_t index) const {
        Row row;
        if (rowSize_ >= sizeof(Row)) {
            std::memcpy(&row, first_ + index * rowSize_, sizeof(Row));  // Of a constant size, so no call.
        } else {
            std::memcpy(static_cast<void*>(&row), first_ + index * rowSize_, rowSize_);
        }
        return row;
    }

    template <class Test>
    bool all(Test test) const {
        for (size_t i = 0; i < count_; ++i) {
            if (!test((*this)[i])) return false;
        }
        return true;
    }

private:
    const char* first_ = nullptr;
    size_t count_ = 0;
    size_t rowSize_ = 0;
};

/// Of a file that has at least a header of version 1.
Header readHeader(std::string_view file) {
    const auto firstBytes = [&](size_t count) {
        Header header;
        file.copy(reinterpret_cast<char*>(&header), std::min(count, sizeof(Header)));
        return header;
    };
    Header header = firstBytes(sizeof(Header));
    if (header.version != ir::v1::kPackVersion) return firstBytes(std::max(header.headerSize, kMinHeaderBytes));

    header = firstBytes(ir::v1::kPackHeaderBytes);
    header.headerSize = ir::v1::kPackHeaderBytes;
    header.blobSize = ir::v1::kPackBlobBytes;
    header.variantSize = ir::v1::kPackVariantBytes;
    header.itemSize = ir::v1::kPackItemBytes;
    return header;
}

bool hasSoundSizes(const Header& header) {
    constexpr uint32_t kMaxBytes = 1U << 16;
    const auto fits = [](uint32_t size, uint32_t least) { return size >= least && size <= kMaxBytes; };
    return fits(header.headerSize, ir::v1::kPackHeaderBytes) && fits(header.blobSize, ir::v1::kPackBlobBytes) &&
           fits(header.variantSize, ir::v1::kPackVariantBytes) && fits(header.itemSize, ir::v1::kPackItemBytes);
}

}  // namespace

struct Pack::Content {
    std::string name;
    ir::MappedFile mapping;
    std::string copy;
    std::shared_ptr<const void> owner;
    std::string_view file;

    Header header;
    Rows<Blob> blobs;
    Rows<Variant> variants;
    Rows<Item> fragments;
    Rows<Item> records;
    Rows<Slot> slots;

    std::string_view blob(BlobIndex index) const {
        const Blob place = blobs[index];
        return {file.data() + place.offset, place.size};
    }

    std::vector<PackItem> list(const Rows<Item>& items) const {
        std::vector<PackItem> listed;
        listed.reserve(items.size());
        for (size_t i = 0; i < items.size(); ++i) listed.push_back({blob(items[i].name), blob(items[i].bytes)});
        return listed;
    }

    void findTables() {
        const char* next = file.data() + header.headerSize;
        blobs = {next, header.blobCount, header.blobSize};
        variants = {next, header.variantCount, header.variantSize};
        fragments = {next, header.fragmentCount, header.itemSize};
        records = {next, header.recordCount, header.itemSize};
        slots = {next, header.slotCount, sizeof(Slot)};
    }

    bool hasKnownStages() const {
        return variants.all(
            [](const Variant& row) { return row.stage <= static_cast<uint32_t>(ir::storage::lastOf(Stage{})); });
    }

    bool areTablesSound() const {
        const auto areBlobs = [&](auto... indices) { return ((indices < blobs.size()) && ...); };
        const auto isSoundItem = [&](const Item& item) { return areBlobs(item.name, item.bytes); };
        const auto isSoundBlob = [&](const Blob& place) {
            return place.offset % 4 == 0 && place.offset < file.size() && place.size < file.size() - place.offset &&
                   file[place.offset + place.size] == 0;
        };
        const auto isSoundVariant = [&](const Variant& row) {
            return areBlobs(row.shader, row.key, row.code, row.reflection, row.targetBindings);
        };
        // A probe ends at a free slot, so there must be one.
        return areBlobs(header.target, header.firstFeature) && blobs.all(isSoundBlob) && variants.all(isSoundVariant) &&
               fragments.all(isSoundItem) && records.all(isSoundItem) && std::has_single_bit(header.slotCount) &&
               slots.all([&](const Slot& slot) { return slot.variant <= variants.size(); }) &&
               !slots.all([](const Slot& slot) { return slot.variant != 0; });
    }
};

namespace {

Result<Pack> refuse(const std::string& name, std::string_view code, std::string message) {
    return {std::nullopt, {makeError(code, std::move(message), {name})}};
}

}  // namespace

Result<Pack> Pack::open(const std::filesystem::path& path) {
    auto content = std::make_shared<Content>();
    content->name = pathText(path);
    if (const std::error_code error = content->mapping.open(content->name))
        return refuse(content->name, ir::codes::kInvalidPack, "the pack cannot be read: " + error.message());
    content->file = content->mapping.bytes();
    return check(std::move(content));
}

Result<Pack> Pack::fromBytes(std::string bytes, std::string name) {
    auto content = std::make_shared<Content>();
    content->name = std::move(name);
    content->copy = std::move(bytes);
    content->file = content->copy;
    return check(std::move(content));
}

Result<Pack> Pack::fromMemory(std::string_view bytes, std::shared_ptr<const void> owner, std::string name) {
    // Variants are handed out as words that point into the bytes.
    if (reinterpret_cast<uintptr_t>(bytes.data()) % alignof(uint32_t) != 0)
        return refuse(name, ir::codes::kInvalidPack, "a pack in memory must start at a multiple of 4 bytes");
    auto content = std::make_shared<Content>();
    content->name = std::move(name);
    content->owner = std::move(owner);
    content->file = bytes;
    return check(std::move(content));
}

Result<Pack> Pack::check(std::shared_ptr<Content> content) {
    const std::string_view file = content->file;
    const auto invalid = [&](std::string message) {
        return refuse(content->name, ir::codes::kInvalidPack, std::move(message));
    };
    if (!file.starts_with(std::string_view(kMagic.data(), kMagic.size()))) return invalid("the file is not a pack");
    if (file.size() < ir::v1::kPackHeaderBytes) return invalid("the pack is cut off");

    const Header& header = content->header = readHeader(file);
    if (header.version != kVersion && header.version != ir::v1::kPackVersion) {
        return refuse(content->name, ir::codes::kPackVersion,
                      fmt::format("the pack has format version {}, but this spvmix reads versions up to {}",
                                  header.version, kVersion));
    }
    if (file.size() < header.fileSize)
        return invalid(fmt::format("the pack is cut off: it has {} of {} bytes", file.size(), header.fileSize));
    if (header.reserved || header.checksum != checksumOf(file) || !hasSoundSizes(header) ||
        tablesEnd(header) > file.size())
        return invalid("the pack is damaged: its checksum does not match");
    content->findTables();
    if (!content->areTablesSound()) return invalid("the pack is damaged: its tables point outside it");
    if (header.featureCount > 0 || !content->hasKnownStages()) {
        const std::string_view feature = header.featureCount > 0 ? content->blob(header.firstFeature) : "";
        return refuse(content->name, ir::codes::kPackVersion, ir::storage::needsNewerReader("pack", feature));
    }
    return {Pack(std::move(content))};
}

const std::string& Pack::name() const {
    return content_->name;
}

std::string_view Pack::target() const {
    return content_->blob(content_->header.target);
}

std::optional<PackVariant> Pack::find(std::string_view shader, Stage stage,
                                      std::span<const Composition::Macro> defines) const {
    return findByKey(shader, stage, variantKey(defines));
}

std::optional<PackVariant> Pack::findByKey(std::string_view shader, Stage stage, std::string_view key) const {
    const Rows<Slot>& slots = content_->slots;
    const ir::Hash hash = hashVariant(shader, stage, key);
    for (size_t at = hash;; ++at) {
        const Slot slot = slots[at & (slots.size() - 1)];
        if (!slot.variant) return std::nullopt;
        if (slot.tag != hash >> 32) continue;
        const PackVariant found = variant(slot.variant - 1);
        if (found.stage == stage && found.key == key && found.shader == shader) return found;
    }
}

size_t Pack::variantCount() const {
    return content_->variants.size();
}

PackVariant Pack::variant(size_t index) const {
    const Content& pack = *content_;
    const Variant row = pack.variants[index];
    return {pack.blob(row.shader), static_cast<Stage>(row.stage), pack.blob(row.key),
            pack.blob(row.code),   pack.blob(row.reflection),     pack.blob(row.targetBindings)};
}

std::string_view Pack::description(std::string_view surface) const {
    const Content& pack = *content_;
    const std::string name = descriptionRecord(surface);
    for (size_t first = 0, end = pack.records.size(); first < end;) {
        const size_t middle = (first + end) / 2;
        const Item record = pack.records[middle];
        if (pack.blob(record.name) == name) return pack.blob(record.bytes);
        if (pack.blob(record.name) < name) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return "";
}

std::vector<PackItem> Pack::fragments() const {
    return content_->list(content_->fragments);
}

std::vector<PackItem> Pack::records() const {
    return content_->list(content_->records);
}

std::span<const uint32_t> PackVariant::words() const {
    const std::span words(reinterpret_cast<const uint32_t*>(code.data()), code.size() / sizeof(uint32_t));
    return words.size_bytes() == code.size() && !words.empty() && words[0] == spv::MagicNumber ? words : words.first(0);
}

std::string variantKey(std::span<const Composition::Macro> defines) {
    std::vector<const Composition::Macro*> sorted;
    sorted.reserve(defines.size());
    size_t length = 0;
    for (const Composition::Macro& define : defines) {
        sorted.push_back(&define);
        length += define.name.size() + define.value.size() + 2;
    }
    std::sort(sorted.begin(), sorted.end(),
              [](auto* a, auto* b) { return std::tie(a->name, a) < std::tie(b->name, b); });
    std::string key;
    key.reserve(length);
    for (size_t i = 0; i < sorted.size(); ++i) {
        if (i + 1 < sorted.size() && sorted[i + 1]->name == sorted[i]->name) continue;
        if (!key.empty()) key += ' ';
        key.append(sorted[i]->name).append(1, '=').append(sorted[i]->value);
    }
    return key;
}

}  // namespace spvmix
