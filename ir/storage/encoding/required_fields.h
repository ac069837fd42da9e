// A reader skips the fields of a record that it does not know. Where that would give a wrong result, the schema marks
// the field as required: a file in which it is set lists its name, and a reader that never meets the name refuses it.
#pragma once

#include <algorithm>
#include <concepts>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace spvmix::ir::storage {

/// Lets one `transfer` serve a writer, whose values are const, and a reader.
template <class T, class Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

/// Whether a field differs from what a reader that does not know it would assume.
template <class T>
bool isSet(const T& field) {
    if constexpr (requires { field.empty(); }) {
        return !field.empty();
    } else {
        return field != T{};
    }
}

/// The names of the required fields that a writer has set, or that a reader knows.
class RequiredFields {
public:
    void add(std::string_view name) {
        if (!contains(name)) names_.push_back(name);
    }
    std::span<const std::string_view> names() const { return names_; }

    /// The first of a file's names that is not among these, or null.
    template <class Text>
    const Text* findUnknown(std::span<const Text> listed) const {
        const auto found =
            std::find_if(listed.begin(), listed.end(), [this](std::string_view name) { return !contains(name); });
        return found == listed.end() ? nullptr : &*found;
    }

private:
    bool contains(std::string_view name) const { return std::find(names_.begin(), names_.end(), name) != names_.end(); }

    std::vector<std::string_view> names_;
};

/// The message for a file that needs `feature`, which is empty if the file only has an unknown number.
inline std::string needsNewerReader(std::string_view file, std::string_view feature) {
    constexpr size_t kMaxShown = 60;
    std::string message = "the ";
    message.append(file).append(" was made by a newer spvmix, and needs ");
    if (feature.empty()) return message.append("a feature that this one lacks");
    return message.append("its feature '").append(feature.substr(0, kMaxShown)).append("'");
}

}  // namespace spvmix::ir::storage
