// A program's values and resources, set by key.
#pragma once

#include <spvmix/device.h>

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace spvmix {

namespace runtime {
class ParameterStore;
class ScopeState;
}  // namespace runtime

/// Shorthands for the commonest values. Any `std::array` of up to four scalars is a vector.
using Float2 = std::array<float, 2>;
using Float3 = std::array<float, 3>;
using Float4 = std::array<float, 4>;
using Float3x3 = std::array<Float3, 3>;  ///< Row by row.
using Float4x4 = std::array<Float4, 4>;  ///< Row by row, as HLSL's `m[row][column]`.

/// A typed view of a scalar, a vector, a matrix, or a span of one of those. Only for use as an argument.
struct Value {
    Scalar scalar = Scalar::Float;
    uint8_t rows = 1;
    uint8_t columns = 1;
    bool isArray = false;
    size_t count = 1;
    const void* data = nullptr;

    /// A scalar.
    Value(const bool& value) : scalar(Scalar::Bool), data(&value) {}
    Value(const int32_t& value) : scalar(Scalar::Int), data(&value) {}
    Value(const uint32_t& value) : scalar(Scalar::UInt), data(&value) {}
    Value(const float& value) : data(&value) {}
    Value(const double& value) : scalar(Scalar::Double), data(&value) {}
    /// These two must be below 2^53 in magnitude.
    Value(const int64_t& value) : scalar(Scalar::Int64), data(&value) {}
    Value(const uint64_t& value) : scalar(Scalar::UInt64), data(&value) {}
    Value(const void*) = delete;

    /// A vector.
    template <class T, size_t Columns>
    Value(const std::array<T, Columns>& vector) : Value(vector[0]) {
        static_assert(Columns <= 4, "pass an array as a std::span");
        columns = Columns;
    }
    /// A matrix, row by row.
    template <class T, size_t Columns, size_t Rows>
    Value(const std::array<std::array<T, Columns>, Rows>& matrix) : Value(matrix[0]) {
        static_assert(Rows <= 4, "pass an array as a std::span");
        rows = Rows;
    }
    /// The first elements of an array.
    template <class T, size_t Extent>
    Value(std::span<T, Extent> elements) : Value(T{}) {
        isArray = true;
        count = elements.size();
        data = elements.data();
    }
};

/// A key that has been looked up. It stays valid for the life of its Parameters, whatever is swapped in.
/// It never sets another key: other Parameters refuse it, unless they gave out the same handle for that key.
enum class ParameterHandle : uint64_t {};

/// The values of one LiveProgram or ParameterScope, which owns them and has the thread rule. Each starts at its
/// default, or zero.
///
/// A key may go on into arrays, structs and structured buffers: "Sun.Lights[1].Colour". Every `set` returns an error
/// if the type does not fit, and then changes nothing. A key that the program lacks gets one warning and has no
/// effect, until a program that has it is swapped in.
class Parameters {
public:
    /// Looks a key up once, for sets in every frame. The program need not have it yet.
    ParameterHandle handle(std::string_view key);
    /// Whether the current program has this key.
    bool has(std::string_view key) const;

    /// Copies the value.
    Diagnostics set(std::string_view key, const Value& value) { return set(handle(key), value); }
    Diagnostics set(ParameterHandle handle, const Value& value);

    /// `element` is the index in an array of resources. A buffer can also be set for the name of a `cbuffer`, and then
    /// stands for all its members until one of them is set.
    Diagnostics set(std::string_view key, const Texture& texture, uint32_t element = 0) {
        return set(handle(key), texture, element);
    }
    Diagnostics set(std::string_view key, const Buffer& buffer, uint32_t element = 0) {
        return set(handle(key), buffer, element);
    }
    Diagnostics set(std::string_view key, const SamplerState& sampler, uint32_t element = 0) {
        return set(handle(key), sampler, element);
    }
    Diagnostics set(ParameterHandle handle, const Texture& texture, uint32_t element = 0);
    Diagnostics set(ParameterHandle handle, const Buffer& buffer, uint32_t element = 0);
    Diagnostics set(ParameterHandle handle, const SamplerState& sampler, uint32_t element = 0);

    /// Reads `text` as the key's type: `0.5`, `true`, `(1, 0, 0)`, `#FF8000FF` or `(Radius=2, Colour=(1, 1, 1))`.
    Diagnostics setText(std::string_view key, std::string_view text);

    /// For spvmix's own use.
    runtime::ParameterStore& state() const { return *store_; }

private:
    friend class LiveProgram;
    friend class runtime::ScopeState;
    explicit Parameters(runtime::ParameterStore& store) : store_(&store) {}
    runtime::ParameterStore* store_;
};

}  // namespace spvmix
