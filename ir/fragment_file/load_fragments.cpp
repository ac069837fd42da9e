// Reads every fragment file of a folder.
#include <fmt/core.h>
#include <spvmix/fragment_source.h>

#include <algorithm>
#include <fstream>

#include "ir/codes.h"
#include "ir/fragment_file/fragment_file.h"
#include "ir/fragment_file/fragment_set.h"

namespace spvmix {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kLargestFile = uintmax_t{1} << 29;

class FixedSource final : public FragmentSource {
public:
    explicit FixedSource(std::shared_ptr<const ir::FragmentSnapshot> snapshot) : snapshot_(std::move(snapshot)) {}
    std::shared_ptr<const ir::FragmentSnapshot> snapshot() const override { return snapshot_; }

private:
    std::shared_ptr<const ir::FragmentSnapshot> snapshot_;
};

Diagnostics errorIn(const fs::path& path, std::string_view code, std::string message) {
    return {{Severity::Error, std::string(code), std::move(message), {path.string()}}};
}

/// Sorted, so that the choice among equal fragments does not depend on the file system.
std::vector<fs::path> listFiles(const fs::path& folder, std::error_code& error) {
    std::vector<fs::path> paths;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        const fs::path extension = entry->path().extension();
        if (extension == ".spv" || extension == ".SPV") paths.push_back(entry->path());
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
    for (Diagnostic& diagnostic : fragment.diagnostics) diagnostic.location.file = path.string();
    return fragment;
}

}  // namespace

Result<std::unique_ptr<FragmentSource>> loadFragments(const fs::path& folder) {
    std::error_code error;
    const std::vector<fs::path> paths = listFiles(folder, error);
    if (error || paths.empty()) {
        return {std::nullopt,
                errorIn(folder, ir::codes::kUnreadableFragments,
                        error ? fmt::format("the folder of fragments cannot be read ({})", error.message())
                              : "the folder holds no fragments")};
    }

    std::vector<std::shared_ptr<const ir::Fragment>> fragments;
    Diagnostics errors;
    for (const fs::path& path : paths) {
        Result<ir::Fragment> fragment = readFile(path);
        if (fragment.value) fragments.push_back(std::make_shared<const ir::Fragment>(std::move(*fragment.value)));
        errors.insert(errors.end(), fragment.diagnostics.begin(), fragment.diagnostics.end());
    }
    if (!errors.empty()) return {std::nullopt, std::move(errors)};
    return {std::make_unique<FixedSource>(std::make_shared<ir::FragmentSet>(std::move(fragments), folder.string()))};
}

}  // namespace spvmix
