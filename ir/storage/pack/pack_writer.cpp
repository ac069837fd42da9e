// Rows are sorted by content and blobs numbered by first use, so the bytes do not depend on the order of adding.
#include <fmt/core.h>
#include <spvmix/pack.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <unordered_map>

#include "ir/codes.h"
#include "ir/storage/pack/format.h"
#include "support/diagnostics.h"
#include "support/range.h"

namespace spvmix {

using namespace ir::pack;

class PackWriter::Content {
public:
    explicit Content(std::string_view targetName) : target(intern(targetName)) {}

    BlobIndex intern(std::string_view bytes) {
        if (const auto known = indices_.find(bytes); known != indices_.end()) return known->second;
        return indices_.emplace(blobs_.emplace_back(bytes), static_cast<BlobIndex>(indices_.size())).first->second;
    }
    const std::string& blob(BlobIndex index) const { return blobs_[index]; }

    void fail(std::string file, std::string message) {
        constexpr size_t kMaxErrors = 10;
        if (errors.size() < kMaxErrors)
            errors.push_back(makeError(ir::codes::kPackConflict, std::move(message), {std::move(file)}));
    }

    void sortVariants() {
        const auto identity = [&](const Variant& row) { return std::tie(blob(row.shader), row.stage, blob(row.key)); };
        std::sort(variants.begin(), variants.end(), [&](auto& a, auto& b) { return identity(a) < identity(b); });
        variants.erase(std::unique(variants.begin(), variants.end()), variants.end());
        for (size_t i = 1; i < variants.size(); ++i) {
            const Variant& row = variants[i];
            if (identity(variants[i - 1]) != identity(row)) continue;
            fail({}, fmt::format("the {} stage of '{}'{} is given twice with different contents",
                                 nameOf(static_cast<Stage>(row.stage)), blob(row.shader),
                                 blob(row.key).empty() ? "" : " with " + blob(row.key)));
        }
    }

    void sortItems(std::vector<Item>& items) const {
        const auto content = [&](const Item& item) { return std::tie(blob(item.name), blob(item.bytes)); };
        std::sort(items.begin(), items.end(), [&](auto& a, auto& b) { return content(a) < content(b); });
        items.erase(std::unique(items.begin(), items.end()), items.end());
    }

    std::vector<Slot> makeIndex() const {
        std::vector<Slot> slots(std::bit_ceil(variants.size() * 3 / 2 + 1));
        for (uint32_t i = 0; i < variants.size(); ++i) {
            const ir::Hash hash =
                hashVariant(blob(variants[i].shader), static_cast<Stage>(variants[i].stage), blob(variants[i].key));
            size_t at = hash & (slots.size() - 1);
            while (slots[at].variant) at = (at + 1) & (slots.size() - 1);
            slots[at] = {static_cast<uint32_t>(hash >> 32), i + 1};
        }
        return slots;
    }

    std::string write() const {
        std::vector<BlobIndex> numbers(blobs_.size(), ir::kNone), order;
        const auto renumber = [&](BlobIndex& index) {
            if (numbers[index] == ir::kNone) {
                numbers[index] = static_cast<BlobIndex>(order.size());
                order.push_back(index);
            }
            index = numbers[index];
        };
        Header header{.target = target};
        std::vector<Variant> rows = variants;
        std::vector<Item> items = fragments;
        items.insert(items.end(), records.begin(), records.end());
        // Names come first and lie together, so that look-ups touch few pages.
        renumber(header.target);
        for (Variant& row : rows)
            for (BlobIndex* index : {&row.shader, &row.key}) renumber(*index);
        for (Variant& row : rows)
            for (BlobIndex* index : {&row.code, &row.reflection, &row.targetBindings}) renumber(*index);
        for (Item& item : items)
            for (BlobIndex* index : {&item.name, &item.bytes}) renumber(*index);

        const std::vector<Slot> slots = makeIndex();
        header.blobCount = static_cast<uint32_t>(order.size());
        header.variantCount = static_cast<uint32_t>(rows.size());
        header.fragmentCount = static_cast<uint32_t>(fragments.size());
        header.recordCount = static_cast<uint32_t>(records.size());
        header.slotCount = static_cast<uint32_t>(slots.size());
        header.fileSize = tablesEnd(header);
        std::vector<Blob> places;
        for (const BlobIndex index : order) {
            places.push_back({header.fileSize, blob(index).size()});
            header.fileSize += (blob(index).size() + 4) & ~size_t{3};
        }

        std::string file;
        file.reserve(header.fileSize);
        const auto append = [&](const auto& table) {
            file.append(reinterpret_cast<const char*>(table.data()), std::span(table).size_bytes());
        };
        append(std::array{header});
        append(places);
        append(rows);
        append(items);
        append(slots);
        for (const BlobIndex index : order) file.append(blob(index)).append(4 - blob(index).size() % 4, '\0');
        const ir::Hash checksum = checksumOf(file);
        std::memcpy(file.data() + offsetof(Header, checksum), &checksum, sizeof(checksum));
        return file;
    }

private:
    struct HashBytes {
        size_t operator()(std::string_view bytes) const { return ir::hashBytes(bytes); }
    };

    std::deque<std::string> blobs_;
    std::unordered_map<std::string_view, BlobIndex, HashBytes> indices_;

public:
    BlobIndex target;
    std::vector<Variant> variants;
    std::vector<Item> fragments;
    std::vector<Item> records;
    Diagnostics errors;
};

PackWriter::PackWriter(std::string_view target) : content_(std::make_unique<Content>(target)) {}

PackWriter::~PackWriter() = default;

void PackWriter::add(const PackVariant& variant) {
    Content& pack = *content_;
    pack.variants.push_back({pack.intern(variant.shader), static_cast<uint32_t>(variant.stage),
                             pack.intern(variant.key), pack.intern(variant.code), pack.intern(variant.reflection),
                             pack.intern(variant.targetBindings)});
}

void PackWriter::addFragment(const PackItem& fragment) {
    content_->fragments.push_back({content_->intern(fragment.name), content_->intern(fragment.bytes)});
}

void PackWriter::addRecord(const PackItem& record) {
    content_->records.push_back({content_->intern(record.name), content_->intern(record.bytes)});
}

void PackWriter::addDescription(std::string_view surface, std::string_view json) {
    addRecord({descriptionRecord(surface), json});
}

void PackWriter::merge(const Pack& pack) {
    const std::string& target = content_->blob(content_->target);
    if (pack.target() != target)
        return content_->fail(pack.name(),
                              fmt::format("a pack for '{}' cannot join one for '{}'", pack.target(), target));
    for (size_t i = 0; i < pack.variantCount(); ++i) add(pack.variant(i));
    for (const PackItem& fragment : pack.fragments()) addFragment(fragment);
    for (const PackItem& record : pack.records()) addRecord(record);
}

Result<std::string> PackWriter::finish() {
    Content& pack = *content_;
    pack.sortVariants();
    pack.sortItems(pack.fragments);
    pack.sortItems(pack.records);
    for (size_t i = 1; i < pack.fragments.size(); ++i)
        if (pack.fragments[i - 1].name == pack.fragments[i].name)
            pack.fail({}, fmt::format("fragment '{}' is given twice with different contents",
                                      pack.blob(pack.fragments[i].name)));
    for (size_t i = 1; i < pack.records.size(); ++i) {
        const std::string& name = pack.blob(pack.records[i].name);
        if (pack.records[i - 1].name == pack.records[i].name && name.starts_with(descriptionRecord("")))
            pack.fail({}, fmt::format("surface '{}' is given twice with different descriptions", name.substr(1)));
    }
    if (!pack.errors.empty()) return {std::nullopt, pack.errors};
    return {pack.write()};
}

}  // namespace spvmix
