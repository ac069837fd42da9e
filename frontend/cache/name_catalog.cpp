#include "frontend/cache/name_catalog.h"

#include <algorithm>

#include "support/ascii.h"

namespace spvmix::frontend {

NameCatalog::NameCatalog(std::vector<const File*> files) : files_(std::move(files)) {
    for (size_t position = 0; position < files_.size(); ++position) {
        positions_.emplace(files_[position]->path(), position);
        for (size_t kind = 0; kind < declarers_.size(); ++kind) {
            for (const std::string_view name : files_[position]->names(static_cast<NameKind>(kind))) {
                std::vector<size_t>& known = declarers_[kind][name];
                if (known.empty() || known.back() != position) known.push_back(position);
            }
        }
    }
}

std::span<const size_t> NameCatalog::declarersOf(NameKind kind, std::string_view name) const {
    const auto& byName = declarers_[static_cast<size_t>(kind)];
    const auto found = byName.find(name);
    return found == byName.end() ? std::span<const size_t>() : std::span(found->second);
}

std::optional<size_t> NameCatalog::positionOf(std::string_view path) const {
    const auto found = positions_.find(path);
    return found == positions_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string_view> NameCatalog::namesStartingWith(NameKind kind, std::string_view start,
                                                             size_t limit) const {
    std::call_once(namesSorted_, [this] {
        for (size_t each = 0; each < sorted_.size(); ++each) {
            for (const auto& [name, files] : declarers_[each]) sorted_[each].emplace_back(lowerCase(name), name);
            std::sort(sorted_[each].begin(), sorted_[each].end());
        }
    });
    const auto& sorted = sorted_[static_cast<size_t>(kind)];
    const std::pair<std::string, std::string_view> first(lowerCase(start), "");
    std::vector<std::string_view> names;
    for (auto at = std::lower_bound(sorted.begin(), sorted.end(), first);
         at != sorted.end() && at->first.starts_with(first.first) && names.size() < limit; ++at) {
        names.push_back(at->second);
    }
    return names;
}

std::string NameCatalog::closestTo(std::string_view name) const {
    std::call_once(namesListed_, [this] {
        std::vector<std::string_view> names;
        for (const File* file : files_) collectInputNames(*file, names);
        names_ = ir::NameList(std::move(names));
    });
    return names_.closestTo(name);
}

void collectInputNames(const File& file, std::vector<std::string_view>& names) {
    for (const NameKind kind : {NameKind::Shader, NameKind::Effect, NameKind::Surface}) {
        names.insert(names.end(), file.names(kind).begin(), file.names(kind).end());
    }
}

}  // namespace spvmix::frontend
