// After the first fault every read gives zero, so the rest runs out quickly and needs no checks of its own.
#include <bit>
#include <limits>

#include "ir/storage/fragment_file/table_archives.h"
#include "ir/storage/fragment_file/tables.h"

namespace spvmix::ir::fragment_file {
namespace {

// Each is above the front end's limit. Whatever walks a type recurses, and may visit every leaf.
constexpr uint32_t kMaxTypeDepth = 128;
constexpr uint64_t kMaxLeaves = 1U << 21;

/// Types share their parts, so a few words can describe a vast one.
struct TypeSize {
    uint32_t depth = 0;
    uint64_t leaves = 0;  // Scalars, and whatever else has no parts.
};

class TableReader {
public:
    TableReader(std::span<const uint32_t> operands, std::span<const TableValue> values)
        : operands_(operands), values_(values) {}

    template <class... Values>
    void operator()(Values&... values) {
        (read(values), ...);
    }

    void begin(Record /*record*/) {}

    void positions(Table<uint32_t>& rising) {
        const auto masks = take<std::vector<uint32_t>>();
        size_t count = 0;
        for (const uint32_t mask : masks) count += std::popcount(mask);
        rising.reserve(count);
        for (uint32_t i = 0; i < masks.size(); ++i) {
            for (uint32_t rest = masks[i]; rest != 0; rest &= rest - 1)
                rising.push_back(i * 32 + std::countr_zero(rest));
        }
    }

    bool hasReadAll() const { return isSound_ && operands_.empty(); }

private:
    bool require(bool condition) {
        if (!condition) {
            isSound_ = false;
            operands_ = {};
        }
        return condition;
    }

    TableValue next() {
        if (!require(!operands_.empty() && operands_[0] < values_.size() && values_[operands_[0]].isSet)) return {};
        const TableValue value = values_[operands_[0]];
        operands_ = operands_.subspan(1);
        return value;
    }

    uint32_t number(uint64_t limit = UINT32_MAX) {
        const TableValue value = next();
        return require(value.text == nullptr && value.number <= limit) ? value.number : 0;
    }

    template <class T>
    T take() {
        T value{};
        read(value);
        return value;
    }

    template <class T>
    void read(T& value) {
        if constexpr (std::is_floating_point_v<T>) {
            value = std::bit_cast<T>(take<std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>());
        } else if constexpr (std::is_enum_v<T>) {
            value = static_cast<T>(number(static_cast<uint64_t>(lastOf(T{}))));
        } else if constexpr (std::is_integral_v<T>) {
            value = static_cast<T>(number(std::numeric_limits<T>::max()));
            if constexpr (sizeof(T) == 8) value |= uint64_t{number()} << 32;
        } else {
            transfer(*this, value);
        }
    }

    template <class T, class Allocator>
    void read(std::vector<T, Allocator>& items) {
        items.resize(number(operands_.size()));
        for (T& item : items) read(item);
    }

    template <class T, size_t kCount>
    void read(std::array<T, kCount>& items) {
        for (T& item : items) read(item);
    }

    template <class T>
    void read(std::optional<T>& value) {
        if (take<bool>()) read(value.emplace());
    }

    void read(Name& name) {
        read(name.text);
        name.hash = name.empty() ? take<Hash>() : hashBytes(name.text);
    }

    void read(std::string& text) {
        const TableValue first = next();
        if (first.text != nullptr) text.assign(first.text, first.number);
        while (isSound_ && text.size() < first.number) {
            const TableValue piece = next();
            text.append(piece.text != nullptr ? std::string_view(piece.text, piece.number) : std::string_view("\0", 1));
        }
    }

    void read(Type& type) {
        uint32_t known = number();
        if (known == kNone && require(++nesting_ < kMaxTypeDepth)) {
            const TypeSize siblings = std::exchange(parts_, {});
            Type described = readDescription();
            const uint64_t leaves = std::max<uint64_t>({parts_.leaves, described.scalarCount(), 1});
            require(parts_.depth < kMaxTypeDepth && leaves <= kMaxLeaves);
            known = static_cast<uint32_t>(types_.size());
            types_.emplace_back(std::move(described), TypeSize{parts_.depth + 1, leaves});
            parts_ = siblings;
            --nesting_;
        }
        if (!require(isSound_ && known < types_.size())) return;
        const auto& [found, size] = types_[known];
        type = found;
        if (nesting_ == 0) return;
        require(!type.is(TypeKind::Function));
        // Nothing looks into a resource or a pointer for each of its mentions.
        const bool isOpaque = type.is(TypeKind::Resource) || type.is(TypeKind::Pointer);
        parts_ = {std::max(parts_.depth, size.depth), parts_.leaves + (isOpaque ? 1 : size.leaves)};
    }

    Type readDescription() {
        const auto kind = take<TypeKind>();
        if (kind == TypeKind::Void) return {};
        if (kind <= TypeKind::Matrix) return readNumeric(kind);
        if (kind == TypeKind::Streams) return Type::streams(take<StreamsKind>());
        if (kind == TypeKind::Struct) {
            const auto name = take<std::string>();
            auto fields = take<std::vector<Field>>();
            require(fields.size() <= kMaxParts);
            return Type::structure(name, std::move(fields), take<bool>());
        }
        const auto element = take<Type>();
        switch (kind) {
            case TypeKind::Array: {
                const uint32_t count = number(kMaxParts);
                require(count > 0);
                parts_.leaves *= count;
                return Type::array(element, count, number());
            }
            case TypeKind::Resource: return Type::resource(take<ResourceTraits>(), element);
            case TypeKind::SampledImage: return Type::sampledImage(element);
            case TypeKind::Pointer: return Type::pointer(take<Storage>(), element);
            default: {
                auto parameters = take<std::vector<Type>>();
                parts_.leaves = 0;
                return Type::function(element, std::move(parameters));
            }
        }
    }

    Type readNumeric(TypeKind kind) {
        const auto scalar = take<Scalar>();
        const uint32_t rows = number(4);
        const uint32_t columns = number(4);
        if (!require(rows > 0 && columns > 0)) return {};
        return kind == TypeKind::Matrix ? Type::matrix(scalar, rows, columns) : Type::vector(scalar, columns);
    }

    std::span<const uint32_t> operands_;
    std::span<const TableValue> values_;
    std::vector<std::pair<Type, TypeSize>> types_;
    TypeSize parts_;        // Of those read so far of the innermost type: the greatest depth, and all leaves.
    uint32_t nesting_ = 0;  // How many types are being read.
    bool isSound_ = true;
};

}  // namespace

bool readTables(std::span<const uint32_t> operands, std::span<const TableValue> values, Fragment& fragment,
                std::vector<Placement>& placements) {
    TableReader reader(operands, values);
    reader(fragment, placements);
    return reader.hasReadAll();
}

}  // namespace spvmix::ir::fragment_file
