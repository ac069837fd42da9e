// Reads every fragment of a folder or a pack.
#include <fmt/core.h>
#include <spvmix/fragment_source.h>
#include <spvmix/pack.h>

#include <algorithm>
#include <fstream>

#include "ir/codes.h"
#include "ir/fragment/fragment_allocator.h"
#include "ir/storage/fragment_file/fragment_file.h"
#include "ir/storage/fragment_file/fragment_set.h"
#include "support/diagnostics.h"
#include "support/os/paths.h"

namespace spvmix {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kLargestFile = uintmax_t{1} << 29;

class StoredSource final : public FragmentSource {
public:
    explicit StoredSource(std::shared_ptr<const ir::FragmentCatalogue> catalogue) : catalogue_(std::move(catalogue)) {
        current_.store(std::make_shared<ir::FragmentSet>(catalogue_));
    }

    std::shared_ptr<const ir::FragmentSnapshot> snapshot() const override {
        std::shared_ptr<const ir::FragmentSet> set = current_.load();
        if (set && !set->isFull()) return set;
        const std::lock_guard lock(mutex_);
        // Another thread may have replaced it meanwhile.
        if (current_.load() == set) current_.store(std::make_shared<ir::FragmentSet>(catalogue_));
        return current_.load();
    }

private:
    std::shared_ptr<const ir::FragmentCatalogue> catalogue_;
    mutable ir::PublishedPointer<ir::FragmentSet> current_;
    mutable std::mutex mutex_;  // For replacing it.
};

Diagnostics errorIn(const fs::path& path, std::string_view code, std::string message) {
    return {makeError(code, std::move(message), {pathText(path)})};
}

/// Sorted, so that the choice among equal fragments does not depend on the file system.
std::vector<fs::path> listFiles(const fs::path& folder, std::error_code& error) {
    std::vector<fs::path> paths;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (hasExtension(pathText(entry->path()), ".spv")) paths.push_back(entry->path());
    }
    std::sort(paths.begin(), paths.end());
    return paths;
}

Result<ir::Fragment> readFile(const fs::path& path) {
    std::error_code error;
    const uintmax_t size = fs::file_size(path, error);
    if (error) return {std::nullopt, errorIn(path, ir::codes::kUnreadableFragments, "the file cannot be read")};
    if (size > kLargestFile || size % sizeof(uint32_t) != 0) {
        return {std::nullopt, errorIn(path, ir::codes::kInvalidFragment, "the file is not a fragment, or is cut off")};
    }
    std::vector<uint32_t> words(size / sizeof(uint32_t));
    if (!std::ifstream(path, std::ios::binary)
             .read(reinterpret_cast<char*>(words.data()), static_cast<std::streamsize>(size))) {
        return {std::nullopt, errorIn(path, ir::codes::kUnreadableFragments, "the file cannot be read")};
    }
    Result<ir::Fragment> fragment = ir::readFragment(words);
    for (Diagnostic& diagnostic : fragment.diagnostics) diagnostic.location.file = pathText(path);
    return fragment;
}

Result<ir::Fragment> readItem(const Pack& pack, const PackItem& item) {
    Result<ir::Fragment> fragment = ir::readFragment(PackVariant{.code = item.bytes}.words());
    for (Diagnostic& diagnostic : fragment.diagnostics) {
        diagnostic.location.file = pack.name();
        diagnostic.notes.push_back({fmt::format("in its fragment '{}'", item.name)});
    }
    return fragment;
}

template <class Place, class Read>
Result<std::unique_ptr<FragmentSource>> readAll(const std::vector<Place>& places, Read read, std::string origin) {
    std::vector<std::shared_ptr<const ir::Fragment>> fragments;
    ir::FragmentAllocator allocator;
    Diagnostics errors;
    for (const Place& place : places) {
        Result<ir::Fragment> fragment = read(place);
        if (fragment.value) fragments.push_back(allocator.compact(std::move(*fragment.value)));
        errors.insert(errors.end(), fragment.diagnostics.begin(), fragment.diagnostics.end());
    }
    if (!errors.empty()) return {std::nullopt, std::move(errors)};
    return {std::make_unique<StoredSource>(
        std::make_shared<ir::FragmentCatalogue>(std::move(fragments), std::move(origin)))};
}

}  // namespace

Result<std::unique_ptr<FragmentSource>> loadFragments(const Pack& pack) {
    const std::vector<PackItem> items = pack.fragments();
    if (items.empty())
        return {std::nullopt,
                errorIn(toPath(pack.name()), ir::codes::kUnreadableFragments, "the pack holds no fragments")};
    return readAll(
        items, [&](const PackItem& item) { return readItem(pack, item); }, pack.name());
}

Result<std::unique_ptr<FragmentSource>> loadFragments(const fs::path& path) {
    std::error_code error;
    if (fs::is_regular_file(path, error)) {
        Result<Pack> pack = Pack::open(path);
        if (!pack) return {std::nullopt, std::move(pack.diagnostics)};
        return loadFragments(*pack);
    }
    const std::vector<fs::path> paths = listFiles(path, error);
    if (error || paths.empty()) {
        return {std::nullopt,
                errorIn(path, ir::codes::kUnreadableFragments,
                        error ? fmt::format("the folder or pack of fragments cannot be read ({})", error.message())
                              : "the folder holds no fragments")};
    }
    return readAll(paths, readFile, pathText(path));
}

}  // namespace spvmix
