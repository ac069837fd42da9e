#include "frontend/cache/disk_cache.h"

#include <fmt/core.h>
#include <spvmix/internal/compiler_identity.h>
#include <spvmix/time_trace.h>

#include <algorithm>
#include <chrono>
#include <cstring>

#include "frontend/cache/cache_format.h"
#include "support/os/files.h"

namespace spvmix::frontend {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtension = ".spvmix";
constexpr size_t kNameLength = 16;
constexpr size_t kLargestEntry = size_t{256} << 20;
constexpr size_t kMaxVariants = 4;
constexpr std::chrono::hours kTimeUntilAbandoned{1};

ir::Hash checksumOf(ir::Hash name, std::string_view payload) {
    return ir::combine(name, ir::hashBytes(payload));
}

struct Entry {
    std::string path;
    uint64_t bytes = 0;
    fs::file_time_type lastUse;
};

/// Lists the cache's entries, and deletes what killed processes left half written. Other files in the folder are not
/// ours to touch.
std::vector<Entry> listEntries(const std::string& folder) {
    std::vector<Entry> entries;
    for (std::string& path : listFolder(folder, false).files) {
        const std::string_view name = fileNameOf(path);
        const bool isEntry = name.size() == kNameLength + kExtension.size() && name.ends_with(kExtension);
        const bool isTemporary = name.starts_with("spvmix-") && name.ends_with(".tmp");
        if (!isEntry && !isTemporary) continue;
        std::error_code error;
        const fs::file_time_type time = fs::last_write_time(toPath(path), error);
        const uint64_t bytes = error ? 0 : fs::file_size(toPath(path), error);
        if (error) continue;
        if (isEntry) {
            entries.push_back({std::move(path), bytes, time});
        } else if (fs::file_time_type::clock::now() - time > kTimeUntilAbandoned) {
            fs::remove(toPath(path), error);
        }
    }
    return entries;
}

}  // namespace

DiskCache::DiskCache(const LibraryOptions& options)
    : folder_(pathText(options.cacheFolder)),
      limit_(options.cacheLimitBytes),
      compiler_(
          ir::combine(ir::hashBytes(compilerIdentity()), options.debugInfo, static_cast<ir::Hash>(options.layout))),
      trace_(options.trace) {
    makeFolders(folder_);
}

std::shared_ptr<const FileSummary> DiskCache::loadOutline(ir::Hash key) {
    const TimeTrace::Span span(trace_, "cache", "load an outline");
    return decodeOutline(load(nameOf(EntryKind::Outline, key)));
}

void DiskCache::saveOutline(ir::Hash key, const FileSummary& outline) {
    const auto isFaulty = [](const ShaderOutline& shader) { return !shader.errors.empty(); };
    if (!outline.diagnostics.empty() || std::any_of(outline.shaders.begin(), outline.shaders.end(), isFaulty)) return;
    const TimeTrace::Span span(trace_, "cache", "save an outline");
    save(nameOf(EntryKind::Outline, key), encodeOutline(outline));
}

std::vector<FragmentRecordPtr> DiskCache::loadFragments(ir::Hash key) {
    const TimeTrace::Span span(trace_, "cache", "load a fragment");
    std::vector<FragmentRecordPtr> records;
    for (const std::string& variant : decodeList(load(nameOf(EntryKind::Fragments, key)))) {
        if (FragmentRecordPtr record = decodeRecord(variant, allocator_)) records.push_back(std::move(record));
    }
    return records;
}

void DiskCache::saveFragment(ir::Hash key, const FragmentRecord& record) {
    const TimeTrace::Span span(trace_, "cache", "save a fragment");
    const ir::Hash name = nameOf(EntryKind::Fragments, key);
    std::vector<std::string> variants = decodeList(load(name));
    std::string latest = encodeRecord(record);
    std::erase(variants, latest);
    variants.insert(variants.begin(), std::move(latest));
    variants.resize(std::min(variants.size(), kMaxVariants));
    save(name, encodeList(variants));
}

ir::Hash DiskCache::nameOf(EntryKind kind, ir::Hash key) const {
    return ir::combine(compiler_, static_cast<uint64_t>(kind), key);
}

std::string DiskCache::pathOf(ir::Hash name) const {
    return joinPath(folder_, fmt::format("{:0{}x}{}", name, kNameLength, kExtension));
}

/// Reads an entry. Returns nothing unless the entry is whole, and is the one that its name promises.
std::string DiskCache::load(ir::Hash name) const {
    const std::string path = pathOf(name);
    std::string bytes;
    ir::Hash checksum = 0;
    if (!isFile(path) || readFile(path, kLargestEntry, bytes) || bytes.size() < sizeof(checksum)) return {};
    std::memcpy(&checksum, bytes.data() + bytes.size() - sizeof(checksum), sizeof(checksum));
    bytes.resize(bytes.size() - sizeof(checksum));
    if (checksum != checksumOf(name, bytes)) return {};
    touch(path);
    return bytes;
}

void DiskCache::save(ir::Hash name, std::string payload) {
    const ir::Hash checksum = checksumOf(name, payload);
    payload.append(reinterpret_cast<const char*>(&checksum), sizeof(checksum));
    PendingFile file;
    if (file.write(pathOf(name), payload) || file.commit()) return;

    const std::lock_guard lock(mutex_);
    if (payload.size() > bytesUntilTrim_) return trim();
    bytesUntilTrim_ -= payload.size();
}

void DiskCache::trim() {
    std::vector<Entry> entries = listEntries(folder_);
    uint64_t total = 0;
    for (const Entry& entry : entries) total += entry.bytes;
    if (total > limit_) {
        std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) { return a.lastUse < b.lastUse; });
        // Leaves some room, so that the next entry does not start another round.
        for (const Entry& entry : entries) {
            if (total <= limit_ - limit_ / 5) break;
            std::error_code ignored;
            fs::remove(toPath(entry.path), ignored);
            total -= entry.bytes;
        }
    }
    // Other processes write too, so look again well before our own entries could fill it.
    bytesUntilTrim_ = std::min(limit_ - total, limit_ / 8);
}

}  // namespace spvmix::frontend
