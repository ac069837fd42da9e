// The parameters of a plan's programs, and the values that the user gives them.
#pragma once

#include "runtime/viewer/plan.h"

namespace spvmix::viewer {

/// Where a parameter's value comes from.
enum class Origin : uint8_t { Nowhere, Declaration, Viewer, User };

/// A scalar, vector or matrix. An array or struct is one of these for each of its parts.
struct NumberParameter {
    std::string key;
    std::string root;  ///< The key of the whole array or struct, or else its own.
    Scalar scalar = Scalar::Float;
    uint32_t rows = 1;
    uint32_t columns = 1;
    bool isColour = false;
    bool isUsed = false;
    Attributes attributes;
    std::vector<double> numbers;
    Origin origin = Origin::Nowhere;
    bool followsScene = false;  ///< It is part of the camera, the lights or the clock, even if the user has set it.
};

struct TextureParameter {
    std::string key;
    bool isUsed = false;
    Attributes attributes;
    std::map<uint32_t, std::string> files;  ///< What the user gave, by element.
    Origin origin = Origin::Nowhere;
};

/// Each key once, whichever programs have it.
class ParameterList {
public:
    ParameterList() = default;
    /// Starts with the declared values and those of `[Default]`.
    explicit ParameterList(const Plan& plan);

    /// Applies `--set`. With `isLinear`, a `#RRGGBB` for a colour is decoded. Returns errors and warnings.
    Diagnostics set(const NamedText& value, bool isLinear);

    NumberParameter* findNumbers(std::string_view key);

    std::vector<NumberParameter> numbers;
    std::vector<TextureParameter> textures;
    /// What the user gave for keys that are not listed above: elements of buffers, and of very long arrays.
    std::vector<NamedText> others;

private:
    /// A key as reflection has it.
    struct Root {
        std::string key;
        std::string name;
        ValueType type;
        bool holdsNumbers = false;
    };

    void addParts(NumberParameter part, const ValueType& type, std::span<const double>& defaults, size_t last);
    const Root* findRoot(std::string_view name, std::string& path) const;
    void setNumbers(const Root& root, const std::string& path, std::string_view text, bool isLinear);

    std::vector<Root> roots_;
    std::map<std::string, size_t, std::less<>> places_;
};

/// The text from which `set` reads these numbers again.
std::string toText(const NumberParameter& parameter);
Attributes attributesOf(std::span<const Attribute> attributes);
const Outline::Attribute* findAttribute(const Attributes& attributes, std::string_view name);

}  // namespace spvmix::viewer
