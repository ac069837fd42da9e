// Which files on disk seem to declare each name. Finding that out reads every file, so all the versions of a library
// that differ only in text held in memory share one catalog.
#pragma once

#include <span>
#include <unordered_map>

#include "frontend/cache/file.h"
#include "support/suggest.h"

namespace spvmix::frontend {

/// Any number of threads may use it.
class NameCatalog {
public:
    /// `files` are in search order, and must outlive the catalog.
    explicit NameCatalog(std::vector<const File*> files);

    const std::vector<const File*>& files() const { return files_; }
    /// Positions in `files()`, in rising order.
    std::span<const size_t> declarersOf(NameKind kind, std::string_view name) const;
    std::optional<size_t> positionOf(std::string_view path) const;
    /// The first `limit` names of a kind that start so, in any case.
    std::vector<std::string_view> namesStartingWith(NameKind kind, std::string_view start, size_t limit) const;
    /// The closest name of a shader, effect or surface, if any is close.
    std::string closestTo(std::string_view name) const;

private:
    std::vector<const File*> files_;
    std::unordered_map<std::string_view, size_t> positions_;
    std::array<std::unordered_map<std::string_view, std::vector<size_t>>, 6> declarers_;  // By `NameKind`.
    mutable std::once_flag namesSorted_;
    mutable std::array<std::vector<std::pair<std::string, std::string_view>>, 6> sorted_;  // By their lower case.
    mutable std::once_flag namesListed_;
    mutable ir::NameList names_;
};

/// Appends the shaders, effects and surfaces that a file seems to declare.
void collectInputNames(const File& file, std::vector<std::string_view>& names);

}  // namespace spvmix::frontend
