#include <spvmix/composition.h>

#include <algorithm>

#include "ir/composition/literal.h"
#include "support/ascii.h"

namespace spvmix {
namespace {

/// Splits at commas outside brackets and quotes. Nothing if those do not pair up.
std::optional<std::vector<std::string>> splitArguments(std::string_view text) {
    std::vector<std::string> arguments;
    if (trimmed(text).empty()) return arguments;
    int depth = 0;
    int angles = 0;
    bool isQuoted = false;
    size_t start = 0;
    for (size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (c == '"') isQuoted = !isQuoted;
        if (isQuoted) continue;
        if (c == '(' || c == '[') ++depth;
        if ((c == ')' || c == ']') && --depth < 0) return std::nullopt;
        // Between parentheses, '<' and '>' are operators.
        if (depth > 0) continue;
        if (text.substr(i).starts_with("<<") || text.substr(i).starts_with("<=")) {
            ++i;
        } else if (c == '<') {
            ++angles;
        } else if (c == '>' && angles > 0) {
            --angles;
        } else if (c == '>') {
            if (!text.substr(i).starts_with(">>") && !text.substr(i).starts_with(">=")) return std::nullopt;
            ++i;
        }
        if (c != ',' || angles > 0) continue;
        arguments.emplace_back(trimmed(text.substr(start, i - start)));
        start = i + 1;
    }
    if (depth != 0 || angles != 0 || isQuoted) return std::nullopt;
    arguments.emplace_back(trimmed(text.substr(start)));
    return arguments;
}

Composition::Slot& slotNamed(std::vector<Composition::Slot>& slots, std::string_view name) {
    const auto found = std::find_if(slots.begin(), slots.end(), [&](const auto& slot) { return slot.name == name; });
    return found != slots.end() ? *found : slots.emplace_back(Composition::Slot{.name = std::string(name)});
}

}  // namespace

Composition::Mixin Composition::Mixin::parse(std::string_view text) {
    text = trimmed(text);
    const size_t open = text.find('<');
    if (open != std::string_view::npos && open > 0 && text.ends_with('>')) {
        if (auto arguments = splitArguments(text.substr(open + 1, text.size() - open - 2))) {
            return {.name = std::string(trimmed(text.substr(0, open))), .arguments = std::move(*arguments)};
        }
    }
    return {.name = std::string(text)};
}

std::string Composition::Mixin::text() const {
    std::string text = name;
    for (size_t i = 0; i < arguments.size(); ++i) text.append(i == 0 ? "<" : ", ").append(arguments[i]);
    if (!arguments.empty()) text += '>';
    return text;
}

Composition::Composition(const char* mixin) {
    mix(mixin);
}

Composition::Composition(const std::string& mixin) {
    mix(mixin);
}

Composition::Composition(std::initializer_list<std::string_view> mixins) {
    for (const std::string_view mixin : mixins) mix(mixin);
}

Composition& Composition::mix(std::string_view mixin) {
    mixins.push_back(Mixin::parse(mixin));
    return *this;
}

Composition& Composition::compose(std::string_view slot, Composition content) {
    Slot& target = slotNamed(slots, slot);
    target.elements.clear();
    target.elements.push_back(std::move(content));
    target.isArray = false;
    target.origin = nullptr;
    return *this;
}

Composition& Composition::append(std::string_view slot, Composition element) {
    Slot& target = slotNamed(slots, slot);
    target.elements.push_back(std::move(element));
    target.isArray = true;
    return *this;
}

Composition& Composition::define(std::string_view macro, std::string_view value) {
    macros.push_back({std::string(macro), std::string(value)});
    return *this;
}

}  // namespace spvmix
