// Reads the values of a fragment's tables, which every version stores alike. After the first fault every read gives
// zero, so the rest runs out quickly and needs no checks of its own.
#pragma once

#include <array>
#include <bit>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/fragment/fragment.h"

namespace spvmix::ir::storage {

/// The most elements, fields or parameters of anything: one instruction has to list them.
inline constexpr uint32_t kMaxParts = 65'500;

/// What an id of the module stands for, if it is a number or a text.
struct TableValue {
    const char* text = nullptr;
    uint32_t number = 0;  // Or the text's length.
    bool isSet = false;
};

/// Where a function's id map lies among the module's ids.
struct Placement {
    uint32_t firstLocal = 0;
    std::vector<uint32_t> others;  // Its globals, then its symbols; 0 for a symbol that is not in the code.
};

class TableInput {
public:
    /// `operands` are those of all the tables, joined. `values` is indexed by id.
    TableInput(std::span<const uint32_t> operands, std::span<const TableValue> values, size_t fileWords);

    bool require(bool condition);
    bool isSound() const { return isSound_; }
    bool isAtEnd() const { return at_ == end_; }

    uint32_t number(uint64_t limit = UINT32_MAX);
    /// A list's length. Each item takes at least one value.
    uint32_t count() { return number(end_ - at_); }
    void text(std::string& text);
    /// From a bit for each word.
    void positions(Table<uint32_t>& rising);

    /// Reads a record's length and stops at its end, until `leaveRecord` is given the result.
    size_t enterRecord();
    /// Skips what is left of the record.
    void leaveRecord(size_t outerEnd);

    /// Types share their parts, so a few words can describe a vast one.
    struct TypeSize {
        uint32_t depth = 0;
        uint64_t leaves = 0;  // Scalars, and whatever else has no parts.
        uint64_t nodes = 0;   // What a walk visits, which enters an array's element once.
    };

    /// Between these two, `typeAt` gives the new type's parts. `endType` takes what `beginType` returned, and returns
    /// the type's number.
    TypeSize beginType();
    uint32_t endType(Type type, TypeSize siblings);
    Type typeAt(uint32_t number);
    /// Counts a walk over the type that `typeAt` gave last.
    void chargeForWalk() { charge(latestNodes_); }

private:
    TableValue next();
    /// Texts and types can be mentioned any number of times, so the work that they cause has a budget.
    bool charge(uint64_t work);

    std::span<const uint32_t> operands_;
    std::span<const TableValue> values_;
    size_t at_ = 0;
    size_t end_;
    uint64_t budget_;
    std::vector<std::pair<Type, TypeSize>> types_;
    TypeSize parts_;  // Of those read so far of the innermost type: the greatest depth, and the sums.
    uint64_t latestNodes_ = 0;
    uint32_t nesting_ = 0;  // How many types are being read.
    bool isSound_ = true;
};

/// Reads numbers, texts and containers. `Version` derives from it, and reads enumerations, types and structs.
template <class Version>
class ValueReader {
public:
    explicit ValueReader(TableInput& input) : in_(input) {}

    void positions(Table<uint32_t>& rising) { in_.positions(rising); }

protected:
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
        } else if constexpr (std::is_integral_v<T>) {
            value = static_cast<T>(in_.number(std::numeric_limits<T>::max()));
            if constexpr (sizeof(T) == 8) value |= uint64_t{in_.number()} << 32;
        } else {
            static_cast<Version&>(*this).readOwn(value);
        }
    }

    template <class T, class Allocator>
    void read(std::vector<T, Allocator>& items) {
        items.resize(in_.count());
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

    void read(std::string& text) { in_.text(text); }

    void read(Name& name) {
        read(name.text);
        name.hash = name.empty() ? take<Hash>() : hashBytes(name.text);
    }

    // What follows a type's kind in its description.

    Type readNumeric(TypeKind kind) {
        const auto scalar = take<Scalar>();
        const uint32_t rows = in_.number(4);
        const uint32_t columns = in_.number(4);
        if (!in_.require(rows > 0 && columns > 0)) return {};
        return kind == TypeKind::Matrix ? Type::matrix(scalar, rows, columns) : Type::vector(scalar, columns);
    }

    Type readStruct() {
        const auto name = take<std::string>();
        auto fields = take<std::vector<Field>>();
        in_.require(fields.size() <= kMaxParts);
        return Type::structure(name, std::move(fields), take<bool>());
    }

    Type readArray() {
        const auto element = take<Type>();
        const uint32_t count = in_.number(kMaxParts);
        in_.require(count > 0 || element.is(TypeKind::Resource));
        return Type::array(element, count, in_.number());
    }

    Type readResource() {
        const auto element = take<Type>();
        in_.chargeForWalk();
        const auto traits = take<ResourceTraits>();
        return in_.isSound() ? Type::resource(traits, element) : Type();
    }

    Type readPointer() {
        const auto pointee = take<Type>();
        return Type::pointer(take<Storage>(), pointee);
    }

    Type readFunctionType() {
        const auto result = take<Type>();
        auto parameters = take<std::vector<Type>>();
        in_.require(parameters.size() <= kMaxParts);
        return Type::function(result, std::move(parameters));
    }

    Type readDescription() {
        switch (const auto kind = take<TypeKind>()) {
            case TypeKind::Void: break;
            case TypeKind::Scalar:
            case TypeKind::Vector:
            case TypeKind::Matrix: return readNumeric(kind);
            case TypeKind::Array: return readArray();
            case TypeKind::Struct: return readStruct();
            case TypeKind::Resource: return readResource();
            case TypeKind::SampledImage: return Type::sampledImage(take<Type>());
            case TypeKind::Streams: return Type::streams(take<StreamsKind>());
            case TypeKind::Pointer: return readPointer();
            case TypeKind::Function: return readFunctionType();
            case TypeKind::RayQuery: return Type::rayQuery(take<uint32_t>());
        }
        return {};
    }

    TableInput& in_;
};

}  // namespace spvmix::ir::storage
