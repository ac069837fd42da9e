// Helpers for writing JSON.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace spvmix::ir {

/// Indented, and ended by a line feed. Bytes that are not UTF-8 are replaced, as sources can hold them.
inline std::string printed(const nlohmann::ordered_json& json) {
    return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

/// An array of what `describe` makes of each item.
template <class Items, class Describe>
nlohmann::ordered_json listOf(const Items& items, Describe describe) {
    auto list = nlohmann::ordered_json::array();
    for (const auto& item : items) list.push_back(describe(item));
    return list;
}

/// An array of the items as they are.
template <class Items>
nlohmann::ordered_json listOf(const Items& items) {
    return listOf(items, [](const auto& item) { return nlohmann::ordered_json(item); });
}

}  // namespace spvmix::ir
