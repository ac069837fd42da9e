// The cases in a shader file's comments.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spvmix::runtime {

struct HeaderLine {
    uint32_t number = 0;
    std::string_view text;  ///< Without its slashes.
};

/// The leading comments of the form `Label(...)`, and each later one that has this form and expects something.
std::vector<HeaderLine> findHeaderLines(std::string_view source);

struct CaseParameter {
    std::string name;
    std::string value;
};

/// `Label(name=value, ...)`. Each step of a run takes the parameters that it knows, and what is left is unknown.
class CaseHeader {
public:
    explicit CaseHeader(std::string_view text);

    const std::string& label() const { return label_; }
    std::optional<std::string> take(std::string_view name);
    /// Takes the parameters named `PREFIX.name`, without the prefix.
    std::vector<CaseParameter> takeAll(std::string_view prefix);
    /// Fails if a parameter has not been taken.
    void requireAllTaken() const;

private:
    void add(std::string_view parameter);

    std::string label_;
    std::vector<CaseParameter> parameters_;
};

/// The one of `keys` that `name` stands for: itself, or else the only one that ends with it, if possible after a dot.
std::optional<std::string_view> matchKey(std::string_view name, const std::vector<std::string_view>& keys);

/// Fails, listing the keys. `what` is such as "texture".
[[noreturn]] void refuseName(std::string_view name, std::string_view what, const std::vector<std::string_view>& keys);

}  // namespace spvmix::runtime
