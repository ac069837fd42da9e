#include <bit>

#include "ir/storage/fragment_file/table_archives.h"
#include "ir/storage/fragment_file/tables.h"
#include "support/hash_index.h"

namespace spvmix::ir::fragment_file {
namespace {

constexpr size_t kMaxOperands = Section::kMaxWords - 5;
constexpr size_t kMaxStringLength = (Section::kMaxWords - 3) * 4;

class TableWriter {
public:
    TableWriter(uint32_t set, Arena& arena, ModuleWriter& module) : module_(module), set_(set), tables_(arena, 4096) {}

    template <class... Values>
    void operator()(const Values&... values) {
        (write(values), ...);
    }

    void begin(Record record) {
        if (!operands_.empty()) {
            tables_.addWithList(spv::OpExtInst,
                                {module_.type({}), module_.newId(), set_, static_cast<uint32_t>(record_)}, operands_);
        }
        operands_.clear();
        record_ = record;
    }

    /// As a bit for each word.
    void positions(const Table<uint32_t>& rising) {
        std::vector<uint32_t> masks(rising.empty() ? 0 : rising.back() / 32 + 1);
        for (const uint32_t position : rising) masks[position / 32] |= 1U << position % 32;
        write(masks);
    }

    void finish() {
        begin(record_);
        module_.declarations.append(tables_.span());
    }

private:
    void addOperand(uint32_t id) {
        if (operands_.size() == kMaxOperands) begin(record_);
        operands_.push_back(id);
    }

    void addNumber(uint64_t number) { addOperand(module_.scalarConstant(Scalar::UInt, static_cast<uint32_t>(number))); }

    void addString(std::string_view text) {
        uint32_t& id = strings_[hashBytes(text)];
        if (id == kNone) {
            id = module_.newId();
            module_.sources.addWithText(spv::OpString, {id}, text);
        }
        addOperand(id);
    }

    template <class T>
    void write(const T& value) {
        if constexpr (std::is_floating_point_v<T>) {
            write(std::bit_cast<std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>(value));
        } else if constexpr (std::is_scalar_v<T>) {
            addNumber(static_cast<uint64_t>(value));
            if constexpr (sizeof(T) == 8) addNumber(value >> 32);
        } else {
            transfer(*this, value);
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

    /// Its number among the types so far; or, at its first mention, none and then its description.
    void write(const Type& type) {
        const uint32_t known = types_.find(type.hash());
        addNumber(known);
        if (known != kNone) return;
        write(type.kind());
        describe(type);
        types_[type.hash()] = typeCount_++;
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
        }
    }

    ModuleWriter& module_;
    uint32_t set_;
    Section tables_;  // Apart until the end, as each must follow the constants that it uses.
    Record record_ = Record::Shader;
    std::vector<uint32_t> operands_;
    HashIndex strings_;
    HashIndex types_;
    uint32_t typeCount_ = 0;
};

}  // namespace

void writeTables(const Fragment& fragment, const std::vector<Placement>& placements, uint32_t set, Arena& arena,
                 ModuleWriter& module) {
    TableWriter writer(set, arena, module);
    writer(fragment, placements);
    writer.finish();
}

}  // namespace spvmix::ir::fragment_file
