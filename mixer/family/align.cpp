// The shortest sequence that holds all the others is hard to find in general, but materials mostly agree about what
// comes before what. Then the order of a graph gives it, in linear time. Only a sequence that disagrees is compared
// with the columns item by item, and adds some.
#include "mixer/family/align.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <string_view>
#include <unordered_map>

#include "support/range.h"

namespace spvmix::mixer {

namespace {

using Sequence = std::vector<uint32_t>;

size_t likeness(std::string_view a, std::string_view b) {
    const auto common = [](auto first, auto end, auto other, auto otherEnd) {
        return static_cast<size_t>(std::mismatch(first, end, other, otherEnd).first - first);
    };
    return common(a.begin(), a.end(), b.begin(), b.end()) + common(a.rbegin(), a.rend(), b.rbegin(), b.rend());
}

class Aligner {
public:
    Alignment align(std::span<const std::vector<std::string>> given) {
        std::map<Sequence, size_t> indices;
        std::unordered_map<std::string_view, uint32_t> kinds;
        std::vector<size_t> indexOf;
        for (const std::vector<std::string>& names : given) {
            Sequence sequence;
            for (const std::string& name : names) {
                const auto [kind, isNew] = kinds.emplace(name, static_cast<uint32_t>(names_.size()));
                if (isNew) names_.push_back(name);
                sequence.push_back(kind->second);
            }
            const auto [index, isNew] = indices.emplace(sequence, sequences_.size());
            if (isNew) sequences_.push_back(std::move(sequence));
            indexOf.push_back(index->second);
        }
        std::vector<size_t> longestFirst(sequences_.size());
        std::iota(longestFirst.begin(), longestFirst.end(), size_t{0});
        std::stable_sort(longestFirst.begin(), longestFirst.end(),
                         [&](size_t a, size_t b) { return sequences_[a].size() > sequences_[b].size(); });

        placed_.resize(sequences_.size());
        for (const size_t index : longestFirst) addToGraph(index);
        orderColumns();
        for (const size_t index : longestFirst)
            if (!rises(placed_[index])) fit(sequences_[index], placed_[index]);

        Alignment alignment;
        const std::vector<uint32_t> numbers = joinStandIns(alignment.columnCount);
        for (const size_t index : indexOf) {
            Sequence& columns = alignment.columns.emplace_back();
            for (const uint32_t column : placed_[index]) columns.push_back(numbers[column]);
        }
        return alignment;
    }

private:
    struct Column {
        uint32_t kind = 0;
        std::vector<uint32_t> next;  // The columns that follow it directly in some sequence.
        uint32_t level = ir::kNone;  // No sequence that agrees with the graph has two columns of one level.
        uint32_t position = 0;
        size_t userCount = 0;
    };

    /// A kind that a sequence has several times takes that many columns.
    void addToGraph(size_t index) {
        std::unordered_map<uint32_t, uint32_t> repeats;
        Sequence& placed = placed_[index];
        for (const uint32_t kind : sequences_[index]) {
            const uint64_t key = uint64_t{kind} << 32 | repeats[kind]++;
            const auto [column, isNew] = columnOf_.emplace(key, static_cast<uint32_t>(columns_.size()));
            if (isNew) columns_.push_back({kind});
            if (!placed.empty()) columns_[placed.back()].next.push_back(column->second);
            ++columns_[column->second].userCount;
            placed.push_back(column->second);
        }
    }

    void number() {
        for (uint32_t position = 0; position < order_.size(); ++position)
            columns_[order_[position]].position = position;
    }

    /// Sorts the graph depth first, and drops the edges that close a cycle.
    void sortGraph() {
        std::vector<bool> isSeen(columns_.size());
        for (uint32_t root = 0; root < columns_.size(); ++root) {
            if (isSeen[root]) continue;
            isSeen[root] = true;
            for (std::vector<std::pair<uint32_t, size_t>> open{{root, 0}}; !open.empty();) {
                const auto [column, edge] = open.back();
                if (edge == columns_[column].next.size()) {
                    order_.push_back(column);
                    open.pop_back();
                    continue;
                }
                ++open.back().second;
                const uint32_t next = columns_[column].next[edge];
                if (!isSeen[next]) open.emplace_back(next, 0);
                isSeen[next] = true;
            }
        }
        std::reverse(order_.begin(), order_.end());
        number();
        for (Column& column : columns_)
            std::erase_if(column.next, [&](uint32_t next) { return columns_[next].position < column.position; });
    }

    /// A column that could have several levels goes beside a column of the longest path: best one that exactly
    /// the other sequences have, and then the one with the most similar name.
    void orderColumns() {
        sortGraph();
        std::vector<uint32_t> height(columns_.size());
        uint32_t top = 0;
        for (auto column = order_.rbegin(); column != order_.rend(); ++column) {
            for (const uint32_t next : columns_[*column].next)
                height[*column] = std::max(height[*column], height[next] + 1);
            top = std::max(top, height[*column]);
        }
        std::vector<const Column*> longestPath;
        for (std::span<const uint32_t> candidates = order_; !candidates.empty();) {
            const uint32_t column = *std::max_element(candidates.begin(), candidates.end(),
                                                      [&](uint32_t a, uint32_t b) { return height[a] < height[b]; });
            longestPath.push_back(&columns_[column]);
            candidates = columns_[column].next;
        }
        std::vector<uint32_t> earliest(columns_.size());
        for (const uint32_t index : order_) {
            Column& column = columns_[index];
            const auto score = [&](uint32_t level) {
                const Column& other = *longestPath[level];
                return std::pair(column.userCount + other.userCount == sequences_.size(),
                                 likeness(names_[column.kind], names_[other.kind]));
            };
            column.level = earliest[index];
            for (uint32_t level = column.level + 1; level + height[index] <= top; ++level)
                if (score(level) > score(column.level)) column.level = level;
            for (const uint32_t next : column.next) earliest[next] = std::max(earliest[next], column.level + 1);
        }
        std::sort(order_.begin(), order_.end(), [&](uint32_t a, uint32_t b) {
            return std::pair(columns_[a].level, a) < std::pair(columns_[b].level, b);
        });
        number();
    }

    bool rises(const Sequence& placed) const {
        return std::is_sorted(placed.begin(), placed.end(),
                              [&](uint32_t a, uint32_t b) { return columns_[a].position < columns_[b].position; });
    }

    /// Uses the longest subsequence that the columns have, and adds columns for the rest.
    void fit(const Sequence& kinds, Sequence& placed) {
        const size_t width = order_.size() + 1;
        constexpr size_t kMaxCells = size_t{1} << 22;  // Past this, each item takes the next column of its kind.
        std::vector<uint32_t> common((kinds.size() + 1) * width <= kMaxCells ? (kinds.size() + 1) * width : 0);
        const auto matches = [&](size_t item, size_t at) { return columns_[order_[at]].kind == kinds[item]; };
        for (size_t item = common.empty() ? 0 : kinds.size(); item-- > 0;) {
            uint32_t* row = &common[item * width];
            for (size_t at = order_.size(); at-- > 0;)
                row[at] = matches(item, at) ? row[width + at + 1] + 1 : std::max(row[at + 1], row[width + at]);
        }
        std::vector<uint32_t> order;
        size_t at = 0;
        for (size_t item = 0; item < kinds.size(); ++item) {
            const auto isBetterLater = [&] {
                return common.empty() || common[item * width + at + 1] > common[(item + 1) * width + at];
            };
            while (at < order_.size() && !matches(item, at) && isBetterLater()) order.push_back(order_[at++]);
            const bool isThere = at < order_.size() && matches(item, at);
            placed[item] = isThere ? order_[at++] : static_cast<uint32_t>(columns_.size());
            if (!isThere) columns_.push_back({kinds[item]});
            order.push_back(placed[item]);
        }
        order.insert(order.end(), order_.begin() + static_cast<ptrdiff_t>(at), order_.end());
        order_ = std::move(order);
        number();
    }

    /// Gives the final number of each column.
    std::vector<uint32_t> joinStandIns(size_t& count) const {
        std::vector<uint32_t> runOf(columns_.size());
        for (size_t at = 1; at < order_.size(); ++at) {
            const uint32_t level = columns_[order_[at]].level;
            const bool goesOn = level != ir::kNone && level == columns_[order_[at - 1]].level;
            runOf[order_[at]] = runOf[order_[at - 1]] + (goesOn ? 0 : 1);
        }
        std::vector<size_t> users(columns_.size());
        std::vector<bool> isUsed(columns_.size()), isUsedTwice(columns_.size());
        for (const Sequence& placed : placed_) {
            for (size_t i = 0; i < placed.size(); ++i) {
                isUsed[placed[i]] = true;
                ++users[runOf[placed[i]]];
                if (i > 0 && runOf[placed[i]] == runOf[placed[i - 1]]) isUsedTwice[runOf[placed[i]]] = true;
            }
        }
        std::vector<uint32_t> numbers(columns_.size());
        uint32_t lastRun = ir::kNone;
        for (const uint32_t column : order_) {
            if (!isUsed[column]) continue;
            const uint32_t run = runOf[column];
            if (run != lastRun || users[run] != placed_.size() || isUsedTwice[run]) ++count;
            numbers[column] = static_cast<uint32_t>(count - 1);
            lastRun = run;
        }
        return numbers;
    }

    std::vector<std::string_view> names_;  // By kind.
    std::vector<Sequence> sequences_;      // Of kinds, each once.
    std::vector<Sequence> placed_;         // Their columns.
    std::vector<Column> columns_;
    std::unordered_map<uint64_t, uint32_t> columnOf_;
    std::vector<uint32_t> order_;
};

}  // namespace

Alignment align(std::span<const std::vector<std::string>> kinds) {
    return Aligner().align(kinds);
}

}  // namespace spvmix::mixer
