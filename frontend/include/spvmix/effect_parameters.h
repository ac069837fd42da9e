// The parameters that an effect reads to decide on a composition.
#pragma once

#include <spvmix/composition.h>
#include <spvmix/diagnostic.h>

#include <concepts>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace spvmix {

class EffectValue;

/// Values by key. `MaterialKeys.HasNormalMap` and `Material.HasNormalMap` are the same key.
class EffectParameters {
public:
    /// Adds a key, or replaces its value.
    EffectParameters& set(std::string_view key, EffectValue value);
    /// Finds a key's value. Returns null if the key was never set.
    const EffectValue* find(std::string_view key) const;
    /// The keys, in the order in which they were first set.
    const std::vector<std::string>& keys() const { return keys_; }

private:
    std::vector<std::string> keys_;
    std::vector<EffectValue> values_;
};

/// One parameter. A string can name a shader or an effect, and a list of two to four numbers is a vector.
class EffectValue {
public:
    /// What a `foreach` runs over, or a vector.
    using List = std::vector<EffectValue>;

    EffectValue() = default;  ///< Null. Each of the others holds its argument.
    EffectValue(bool value) : content_(value) {}
    template <std::integral Integer>
    EffectValue(Integer value) : content_(static_cast<int64_t>(value)) {}
    EffectValue(double value) : content_(value) {}
    EffectValue(const char* text) : content_(std::string(text)) {}
    EffectValue(std::string text) : content_(std::move(text)) {}
    EffectValue(Composition composition) : content_(std::move(composition)) {}
    EffectValue(List list) : content_(std::move(list)) {}
    EffectValue(EffectParameters parameters) : content_(std::move(parameters)) {}

    /// Parses a value as it is typed on a command line: JSON, a vector such as `float2(1, 2)`, or else the text itself.
    /// Text that opens like a JSON array or object must be one.
    static Result<EffectValue> parse(std::string_view text);

    /// Whether it holds nothing.
    bool isNull() const { return content_.index() == 0; }

    /// The `bool`, `int64_t`, `double`, `std::string`, Composition, List or EffectParameters held, or null.
    template <class T>
    const T* as() const {
        return std::get_if<T>(&content_);
    }

private:
    std::variant<std::monostate, bool, int64_t, double, std::string, Composition, List, EffectParameters> content_;
};

/// Reads a JSON object of keys and values. An inner object is a composition if it has no keys but "mixins",
/// "compose" and "macros", and otherwise a parameter set. `fileName` is for diagnostics.
Result<EffectParameters> parseEffectParameters(std::string_view json, std::string_view fileName = {});

}  // namespace spvmix
