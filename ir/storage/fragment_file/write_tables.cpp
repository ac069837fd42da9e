#include <bit>
#include <cassert>
#include <utility>

#include "ir/storage/encoding/enumerations.h"
#include "ir/storage/fragment_file/schema.h"
#include "ir/storage/fragment_file/table_archives.h"
#include "support/hash_index.h"

namespace spvmix::ir::fragment_file {
namespace {

constexpr size_t kMaxOperands = Section::kMaxWords - 5;
constexpr size_t kMaxStringLength = (Section::kMaxWords - 3) * 4;

/// Values, with the places at which an instruction starts. Those are only for people who read the module.
struct Operands {
    std::vector<uint32_t> ids;
    std::vector<std::pair<size_t, Record>> starts;
};

class TableWriter {
public:
    TableWriter(uint32_t set, Arena& arena, ModuleWriter& module) : module_(module), set_(set), tables_(arena, 4096) {}

    void run(const Fragment& fragment, const std::vector<Placement>& placements) {
        (*this)(fragment, placements);
        const Operands body = std::exchange(out_, {.starts = {{0, Record::Requirements}}});
        write(required_.names());
        addNumber(typeCount_);
        addInstructions(out_);
        addInstructions(types_);
        addInstructions(body);
        module_.declarations.append(tables_.span());
    }

    template <class... Values>
    void operator()(const Values&... values) {
        (write(values), ...);
    }

    template <class T>
    void required(std::string_view name, const T& field) {
        if (storage::isSet(field)) required_.add(name);
        write(field);
    }

    /// Called first in a record, so the instruction starts with its length.
    void begin(Record record) { out_.starts.emplace_back(out_.ids.size() - 1, record); }
    void chargeForWalk() {}

    /// As a bit for each word.
    void positions(const Table<uint32_t>& rising) {
        std::vector<uint32_t> masks(rising.empty() ? 0 : rising.back() / 32 + 1);
        for (const uint32_t position : rising) masks[position / 32] |= 1U << position % 32;
        write(masks);
    }

private:
    void addInstructions(const Operands& operands) {
        for (size_t i = 0; i < operands.starts.size(); ++i) {
            const auto [first, record] = operands.starts[i];
            const size_t end = i + 1 < operands.starts.size() ? operands.starts[i + 1].first : operands.ids.size();
            for (size_t at = first; at < end; at += kMaxOperands) {
                tables_.addWithList(spv::OpExtInst,
                                    {module_.type({}), module_.newId(), set_, static_cast<uint32_t>(record)},
                                    std::span(operands.ids).subspan(at, std::min(kMaxOperands, end - at)));
            }
        }
    }

    uint32_t idOfNumber(uint64_t number) { return module_.scalarConstant(Scalar::UInt, static_cast<uint32_t>(number)); }
    void addNumber(uint64_t number) { out_.ids.push_back(idOfNumber(number)); }

    template <class WriteFields>
    void addRecord(const WriteFields& writeFields) {
        const size_t start = out_.ids.size();
        out_.ids.push_back(0);
        writeFields();
        out_.ids[start] = idOfNumber(out_.ids.size() - start - 1);
    }

    void addString(std::string_view text) {
        uint32_t& id = strings_[hashBytes(text)];
        if (id == kNone) {
            id = module_.newId();
            module_.sources.addWithText(spv::OpString, {id}, text);
        }
        out_.ids.push_back(id);
    }

    template <class T>
    void write(const T& value) {
        if constexpr (std::is_floating_point_v<T>) {
            write(std::bit_cast<std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>(value));
        } else if constexpr (std::is_enum_v<T>) {
            assert(value <= storage::lastOf(value));
            addNumber(static_cast<uint64_t>(value));
        } else if constexpr (std::is_integral_v<T>) {
            addNumber(static_cast<uint64_t>(value));
            if constexpr (sizeof(T) == 8) addNumber(value >> 32);
        } else if constexpr (FixedSize<T>) {
            transfer(*this, value);
        } else {
            addRecord([&] { transfer(*this, value); });
        }
    }

    template <class T>
    void write(std::span<const T> items) {
        addNumber(items.size());
        for (const T& item : items) write(item);
    }

    template <class T, class Allocator>
    void write(const std::vector<T, Allocator>& items) {
        write(std::span<const T>(items));
    }

    template <class T, size_t kCount>
    void write(const std::array<T, kCount>& items) {
        for (const T& item : items) write(item);
    }

    template <class T>
    void write(const std::optional<T>& value) {
        write(value.has_value());
        if (value) write(*value);
    }

    void write(const Name& name) {
        write(name.text);
        if (name.empty()) write(name.hash);
    }

    void write(const std::string& text) { write(std::string_view(text)); }

    /// What one `OpString` cannot hold is its length, then pieces: strings, and numbers for zero bytes.
    void write(std::string_view text) {
        if (text.size() <= kMaxStringLength && text.find('\0') == std::string_view::npos) return addString(text);
        addNumber(text.size());
        while (!text.empty()) {
            const size_t length = std::min({text.size(), kMaxStringLength, text.find('\0')});
            length == 0 ? addNumber(0) : addString(text.substr(0, length));
            text.remove_prefix(std::max<size_t>(length, 1));
        }
    }

    void write(const Features& features) {
        addNumber(std::popcount(features.bits));
        for (uint64_t rest = features.bits; rest != 0; rest &= rest - 1)
            addNumber(kFeatures[std::countr_zero(rest)].capability);
    }

    /// Its number in the table of types. That is apart from the records, so that a reader misses no type when it skips.
    void write(const Type& type) {
        if (typeNumbers_.find(type.hash()) == kNone) addToTypes(type);
        addNumber(typeNumbers_.find(type.hash()));
    }

    /// After its parts.
    void addToTypes(const Type& type) {
        Operands outer = std::exchange(out_, {});
        addRecord([&] {
            write(type.kind());
            describe(type);
        });
        types_.starts.emplace_back(types_.ids.size(), Record::Type);
        types_.ids.insert(types_.ids.end(), out_.ids.begin(), out_.ids.end());
        typeNumbers_[type.hash()] = typeCount_++;
        out_ = std::move(outer);
    }

    void describe(const Type& type) {
        TableWriter& out = *this;
        switch (type.kind()) {
            case TypeKind::Void: return;
            case TypeKind::Scalar:
            case TypeKind::Vector:
            case TypeKind::Matrix: return out(type.scalarKind(), type.rows(), type.columns());
            case TypeKind::Array: return out(type.element(), type.count(), type.stride());
            case TypeKind::Struct: return out(type.structName(), type.fields(), type.isLaidOut());
            case TypeKind::Resource: return out(type.element(), type.traits());
            case TypeKind::SampledImage: return out(type.element());
            case TypeKind::Streams: return out(type.streamsKind());
            case TypeKind::Pointer: return out(type.element(), type.storage());
            case TypeKind::Function: return out(type.element(), type.parameters());
            case TypeKind::RayQuery: return out(type.count());
        }
    }

    ModuleWriter& module_;
    uint32_t set_;
    Section tables_;  // Apart until the end, as each must follow the constants that it uses.
    Operands out_;
    Operands types_;
    storage::RequiredFields required_;
    HashIndex strings_;
    HashIndex typeNumbers_;
    uint32_t typeCount_ = 0;
};

}  // namespace

void writeTables(const Fragment& fragment, const std::vector<Placement>& placements, uint32_t set, Arena& arena,
                 ModuleWriter& module) {
    TableWriter(set, arena, module).run(fragment, placements);
}

}  // namespace spvmix::ir::fragment_file
