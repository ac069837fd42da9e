#include "frontend/cache/cache_format.h"

#include <cstring>

#include "ir/storage/fragment_file/fragment_file.h"

namespace spvmix::frontend {
namespace {

template <class T, class Wanted>
concept Is = std::is_same_v<std::remove_const_t<T>, Wanted>;

template <class T>
concept Plain = std::is_arithmetic_v<T> || std::is_enum_v<T>;

/// Lists the fields of a struct once, for writing and for reading.
template <class Archive, class T>
void transfer(Archive& archive, T& item) {
    if constexpr (Is<T, FileSummary>) {
        archive.all(item.file, item.inclusions, item.macros.asked, item.macros.defined, item.identity, item.shaders);
    } else if constexpr (Is<T, Inclusion>) {
        archive.all(item.name, item.includer, item.file);
    } else if constexpr (Is<T, Macro>) {
        archive.all(item.name, item.value);
    } else if constexpr (Is<T, ShaderOutline>) {
        archive.all(item.name, item.hash, item.generics, item.likelyUses);
    } else if constexpr (Is<T, ir::GenericParameter>) {
        archive.all(item.name, item.kind, item.type);
    } else if constexpr (Is<T, FragmentRecord>) {
        archive.all(item.source, item.declareQuestions, item.lowerQuestions, item.stamp);
    } else {
        static_assert(Is<T, RecordedLookup>);
        archive.all(item.isFind, item.shader, item.arguments, item.answer);
    }
}

class Writer {
public:
    template <class... Items>
    std::string& all(const Items&... items) {
        (one(items), ...);
        return bytes_;
    }

private:
    template <class T>
    void one(const T& item) {
        if constexpr (Plain<T>) {
            bytes_.append(reinterpret_cast<const char*>(&item), sizeof(item));
        } else {
            transfer(*this, item);
        }
    }

    template <class T>
    void one(const std::vector<T>& items) {
        one(items.size());
        for (const T& item : items) one(item);
    }

    void one(const std::string& text) {
        one(text.size());
        bytes_ += text;
    }

    /// Only the types of value parameters are needed, to spell their arguments.
    void one(const ir::Type& type) { all(type.isNumeric(), type.scalarKind(), type.rows(), type.columns()); }

    std::string bytes_;
};

class Reader {
public:
    explicit Reader(std::string_view bytes) : bytes_(bytes) {}

    template <class... Items>
    Reader& all(Items&... items) {
        (one(items), ...);
        return *this;
    }

    bool tookAll() const { return isSound_ && bytes_.empty(); }

private:
    template <class T>
    void one(T& item) {
        if constexpr (Plain<T>) {
            isSound_ &= bytes_.size() >= sizeof(item);
            if (!isSound_) return;
            std::memcpy(&item, bytes_.data(), sizeof(item));
            bytes_.remove_prefix(sizeof(item));
        } else {
            transfer(*this, item);
        }
    }

    template <class T>
    void one(std::vector<T>& items) {
        items.resize(takeSize());
        for (T& item : items) one(item);
    }

    void one(std::string& text) {
        const size_t size = takeSize();
        text = bytes_.substr(0, size);
        bytes_.remove_prefix(size);
    }

    void one(ir::Type& type) {
        bool isNumeric = false;
        Scalar scalar = Scalar::Bool;
        uint32_t rows = 0;
        uint32_t columns = 0;
        all(isNumeric, scalar, rows, columns);
        if (isNumeric) type = rows > 1 ? ir::Type::matrix(scalar, rows, columns) : ir::Type::vector(scalar, columns);
    }

    size_t takeSize() {
        size_t size = 0;
        one(size);
        isSound_ &= size <= bytes_.size();
        return isSound_ ? size : 0;
    }

    std::string_view bytes_;
    bool isSound_ = true;
};

}  // namespace

std::string encodeOutline(const FileSummary& outline) {
    return std::move(Writer().all(outline));
}

std::shared_ptr<const FileSummary> decodeOutline(std::string_view bytes) {
    auto outline = std::make_shared<FileSummary>();
    return Reader(bytes).all(*outline).tookAll() ? outline : nullptr;
}

std::string encodeRecord(const FragmentRecord& record) {
    return std::move(Writer().all(record, ir::writeFragment(*record.fragment)));
}

FragmentRecordPtr decodeRecord(std::string_view bytes, ir::FragmentAllocator& allocator) {
    auto record = std::make_shared<FragmentRecord>();
    std::vector<uint32_t> words;
    if (!Reader(bytes).all(*record, words).tookAll()) return nullptr;
    Result<ir::Fragment> fragment = ir::readFragment(words);
    if (!fragment) return nullptr;
    record->fragment = allocator.compact(std::move(*fragment));
    return record;
}

std::string encodeList(const std::vector<std::string>& items) {
    return std::move(Writer().all(items));
}

std::vector<std::string> decodeList(std::string_view bytes) {
    std::vector<std::string> items;
    return Reader(bytes).all(items).tookAll() ? items : std::vector<std::string>();
}

}  // namespace spvmix::frontend
