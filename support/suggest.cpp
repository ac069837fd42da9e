#include "support/suggest.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace spvmix::ir {
namespace {

constexpr size_t kMaxNameLength = 128;

char lower(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

}  // namespace

size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<size_t> older(b.size() + 1);
    std::vector<size_t> previous(b.size() + 1);
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (size_t i = 1; i <= a.size(); ++i) {
        older.swap(previous);
        previous.swap(row);
        row[0] = i;
        for (size_t j = 1; j <= b.size(); ++j) {
            const size_t replace = previous[j - 1] + (lower(a[i - 1]) == lower(b[j - 1]) ? 0 : 1);
            row[j] = std::min({replace, previous[j] + 1, row[j - 1] + 1});
            const bool isSwap =
                i > 1 && j > 1 && lower(a[i - 1]) == lower(b[j - 2]) && lower(a[i - 2]) == lower(b[j - 1]);
            if (isSwap) row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row[b.size()];
}

namespace {

bool letterPrecedes(char a, char b) {
    return lower(a) < lower(b);
}

bool startPrecedes(std::string_view a, std::string_view b) {
    return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end(), letterPrecedes);
}

bool endPrecedes(std::string_view a, std::string_view b) {
    return std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(), b.rend(), letterPrecedes);
}

}  // namespace

NameList::NameList(std::vector<std::string_view> names) : byStart_(std::move(names)) {
    constexpr size_t kMaxNamesTriedWhole = 1000;
    if (byStart_.size() <= kMaxNamesTriedWhole) return;
    std::stable_sort(byStart_.begin(), byStart_.end(), startPrecedes);
    byEnd_ = byStart_;
    std::stable_sort(byEnd_.begin(), byEnd_.end(), endPrecedes);
}

std::string NameList::closestTo(std::string_view name) const {
    if (byEnd_.empty()) return closestName(name, byStart_);
    std::vector<std::string_view> near;
    const auto addNeighbours = [&](const std::vector<std::string_view>& sorted, const auto& precedes) {
        constexpr std::ptrdiff_t kReach = 32;
        const auto place = std::lower_bound(sorted.begin(), sorted.end(), name, precedes);
        near.insert(near.end(), place - std::min(kReach, place - sorted.begin()),
                    place + std::min(kReach, sorted.end() - place));
    };
    addNeighbours(byStart_, startPrecedes);
    addNeighbours(byEnd_, endPrecedes);
    return closestName(name, near);
}

std::string closestName(std::string_view name, std::span<const std::string_view> candidates) {
    if (name.size() > kMaxNameLength) return {};
    std::string_view best;
    size_t limit = std::min<size_t>(name.size() < 3 ? 0 : (name.size() + 1) / 3, 4);
    for (const std::string_view candidate : candidates) {
        const size_t gap = std::max(name.size(), candidate.size()) - std::min(name.size(), candidate.size());
        if (gap > limit || candidate == name) continue;
        const size_t distance = editDistance(name, candidate);
        if (distance > limit || (distance == limit && !best.empty() && best < candidate)) continue;
        best = candidate;
        limit = distance;
    }
    return std::string(best);
}

}  // namespace spvmix::ir
