// Opening a pack checks every index in it once, so that look-ups need no checks.
#include <fmt/core.h>
#include <spvmix/pack.h>

#include <spirv/unified1/spirv.hpp>

#include <algorithm>
#include <cstring>

#include "ir/codes.h"
#include "ir/storage/pack/format.h"
#include "support/os/mapped_file.h"

namespace spvmix {

using namespace ir::pack;

struct Pack::Content {
    std::string name;
    ir::MappedFile mapping;
    std::string copy;
    std::string_view file;

    Header header;
    std::span<const Blob> blobs;
    std::span<const Variant> variants;
    std::span<const Item> fragments;
    std::span<const Item> records;
    std::span<const Slot> slots;

    std::string_view blob(BlobIndex index) const { return {file.data() + blobs[index].offset, blobs[index].size}; }

    std::vector<PackItem> list(std::span<const Item> items) const {
        std::vector<PackItem> listed;
        for (const Item& item : items) listed.push_back({blob(item.name), blob(item.bytes)});
        return listed;
    }

    void findTables() {
        const char* next = file.data() + sizeof(Header);
        const auto take = [&]<class Row>(std::span<const Row>& table, uint32_t count) {
            table = {reinterpret_cast<const Row*>(next), count};
            next += table.size_bytes();
        };
        take(blobs, header.blobCount);
        take(variants, header.variantCount);
        take(fragments, header.fragmentCount);
        take(records, header.recordCount);
        take(slots, header.slotCount);
    }

    bool areTablesSound() const {
        const auto all = [](auto table, auto isSound) { return std::all_of(table.begin(), table.end(), isSound); };
        const auto areBlobs = [&](auto... indices) { return ((indices < blobs.size()) && ...); };
        const auto isSoundItem = [&](const Item& item) { return areBlobs(item.name, item.bytes); };
        const auto isSoundBlob = [&](const Blob& place) {
            return place.offset % 4 == 0 && place.offset < file.size() && place.size < file.size() - place.offset &&
                   file[place.offset + place.size] == 0;
        };
        const auto isSoundVariant = [&](const Variant& row) {
            return row.stage <= static_cast<uint32_t>(Stage::Compute) &&
                   areBlobs(row.shader, row.key, row.code, row.reflection, row.targetBindings);
        };
        // A probe ends at a free slot, so there must be one.
        return areBlobs(header.target) && all(blobs, isSoundBlob) && all(variants, isSoundVariant) &&
               all(fragments, isSoundItem) && all(records, isSoundItem) && std::has_single_bit(header.slotCount) &&
               all(slots, [&](const Slot& slot) { return slot.variant <= variants.size(); }) &&
               !all(slots, [](const Slot& slot) { return slot.variant != 0; });
    }
};

namespace {

Result<Pack> refuse(const std::string& name, std::string_view code, std::string message) {
    return {std::nullopt, {{Severity::Error, std::string(code), std::move(message), {name}}}};
}

}  // namespace

Result<Pack> Pack::open(const std::filesystem::path& path) {
    auto content = std::make_shared<Content>();
    content->name = path.string();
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

Result<Pack> Pack::check(std::shared_ptr<Content> content) {
    const std::string_view file = content->file;
    const auto invalid = [&](std::string message) {
        return refuse(content->name, ir::codes::kInvalidPack, std::move(message));
    };
    if (!file.starts_with(std::string_view(kMagic.data(), kMagic.size()))) return invalid("the file is not a pack");
    if (file.size() < sizeof(Header)) return invalid("the pack is cut off");

    Header& header = content->header;
    std::memcpy(&header, file.data(), sizeof(Header));
    if (header.version != kVersion) {
        return refuse(
            content->name, ir::codes::kPackVersion,
            fmt::format("the pack has format version {}, but this spvmix reads version {}", header.version, kVersion));
    }
    if (file.size() < header.fileSize)
        return invalid(fmt::format("the pack is cut off: it has {} of {} bytes", file.size(), header.fileSize));
    if (header.reserved || header.checksum != checksumOf(file) || tablesEnd(header) > file.size())
        return invalid("the pack is damaged: its checksum does not match");
    content->findTables();
    if (!content->areTablesSound()) return invalid("the pack is damaged: its tables point outside it");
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
    const std::span<const Slot> slots = content_->slots;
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
    const Variant& row = pack.variants[index];
    return {pack.blob(row.shader), static_cast<Stage>(row.stage), pack.blob(row.key),
            pack.blob(row.code),   pack.blob(row.reflection),     pack.blob(row.targetBindings)};
}

std::string_view Pack::description(std::string_view surface) const {
    const Content& pack = *content_;
    const std::string name = descriptionRecord(surface);
    const auto found = std::partition_point(pack.records.begin(), pack.records.end(),
                                            [&](const Item& record) { return pack.blob(record.name) < name; });
    return found != pack.records.end() && pack.blob(found->name) == name ? pack.blob(found->bytes) : "";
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
