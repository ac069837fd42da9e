// Render state to and from text. `forEachEntry` is the one list of entries; each type of value has a `read` and a
// `write`. Names and words follow Unity's ShaderLab, which artists know, and case does not matter.
#include <fmt/core.h>
#include <spvmix/render_state.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "ir/types/numbers.h"
#include "support/ascii.h"
#include "support/suggest.h"

namespace spvmix {
namespace {
namespace state_text {

using Words = std::span<const std::string_view>;

/// Calls `visit(spellings, member, form)`. The first of the spellings, which '|' separates, is the one that is written.
template <class Visit>
void forEachEntry(const Visit& visit) {
    using State = RenderState;
    constexpr int kPlain = 0;
    visit("Blend", &State::blend, kPlain);
    visit("BlendOp", &State::blendOps, kPlain);
    visit("ColorMask|ColourMask", &State::colourMask, "RGBA");
    visit("Cull", &State::cull, kPlain);
    visit("ZTest|DepthTest", &State::depthTest, kPlain);
    visit("ZWrite|DepthWrite", &State::depthWrite, kPlain);
    visit("Offset|DepthBias", &State::depthBias, kPlain);
    visit("StencilComp|StencilTest", &State::stencilTest, kPlain);
    visit("StencilRef", &State::stencilReference, kPlain);
    visit("StencilReadMask", &State::stencilReadMask, kPlain);
    visit("StencilWriteMask", &State::stencilWriteMask, kPlain);
    visit("StencilPass", &State::stencilPass, kPlain);
    visit("StencilFail", &State::stencilFail, kPlain);
    visit("StencilZFail|StencilDepthFail", &State::stencilDepthFail, kPlain);
}

/// The spellings of each value, by its number.
std::vector<std::string_view> namesOf(bool) {
    return {"Off|False|0", "On|True|1"};
}
std::vector<std::string_view> namesOf(CullMode) {
    return {"Off|None", "Front", "Back"};
}
std::vector<std::string_view> namesOf(CompareOp) {
    return {"Never", "Less", "Equal", "LEqual|LessEqual", "Greater", "NotEqual", "GEqual|GreaterEqual", "Always|Off"};
}
std::vector<std::string_view> namesOf(BlendOp) {
    return {"Add", "Sub|Subtract", "RevSub|ReverseSubtract", "Min", "Max"};
}
std::vector<std::string_view> namesOf(StencilOp) {
    return {"Keep", "Zero", "Replace", "IncrSat", "DecrSat", "Invert", "IncrWrap", "DecrWrap"};
}
// clang-format off
std::vector<std::string_view> namesOf(BlendFactor) {
    return {"Zero", "One", "SrcColor|SrcColour", "OneMinusSrcColor|OneMinusSrcColour", "DstColor|DstColour",
            "OneMinusDstColor|OneMinusDstColour", "SrcAlpha", "OneMinusSrcAlpha", "DstAlpha", "OneMinusDstAlpha",
            "", "", "", "", "SrcAlphaSaturate"};
}
// clang-format on

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    for (size_t start = 0; (start = text.find_first_not_of(separators, start)) != std::string_view::npos;) {
        parts.push_back(text.substr(start, text.find_first_of(separators, start) - start));
        start += parts.back().size();
    }
    return parts;
}

bool isSameLetter(char first, char second) {
    return lowerCase(first) == lowerCase(second);
}

bool spells(std::string_view spellings, std::string_view word) {
    const std::vector<std::string_view> all = split(spellings, "|");
    return std::any_of(all.begin(), all.end(), [&](std::string_view each) {
        return std::equal(each.begin(), each.end(), word.begin(), word.end(), isSameLetter);
    });
}

std::string_view firstOf(std::string_view spellings) {
    return spellings.substr(0, spellings.find('|'));
}

std::string listOf(const std::vector<std::string_view>& names) {
    std::string list;
    for (const std::string_view name : names) {
        if (name.empty()) continue;
        list += fmt::format("{}{}", list.empty() ? "" : name == names.back() ? " or " : ", ", firstOf(name));
    }
    return list;
}

template <class Named>
bool readWord(std::string_view word, Named& value) {
    const std::vector<std::string_view> names = namesOf(value);
    const auto found = std::find_if(names.begin(), names.end(), [&](auto each) { return spells(each, word); });
    if (found != names.end()) value = static_cast<Named>(found - names.begin());
    return found != names.end();
}

bool readWord(std::string_view word, float& value) {
    const std::optional<double> number = ir::scanDataNumber(word);
    if (number) value = static_cast<float>(*number);
    return number && std::isfinite(value);
}

template <class... Values>
bool readWords(Words words, Values&... values) {
    size_t next = 0;
    return words.size() == sizeof...(values) && (readWord(words[next++], values) && ...);
}

// Each `read` returns what it would have taken, if it cannot take the words.

template <class Named>
std::string read(Words words, Named& value, int) {
    return readWords(words, value) ? "" : listOf(namesOf(value));
}

template <class Named>
std::string write(Named value, int = 0) {
    const std::vector<std::string_view> names = namesOf(value);
    const auto number = static_cast<size_t>(value);
    return number < names.size() ? std::string(firstOf(names[number])) : "";
}

std::string read(Words words, uint8_t& value, int) {
    const std::optional<double> number = words.size() == 1 ? ir::scanDataNumber(words[0]) : std::nullopt;
    if (!number || *number < 0 || *number > UINT8_MAX || *number != std::trunc(*number))
        return "a number from 0 to 255";
    value = static_cast<uint8_t>(*number);
    return {};
}

std::string write(uint8_t value, int) {
    return std::to_string(value);
}

std::string read(Words words, uint8_t& mask, std::string_view channels) {
    constexpr const char* kWanted = "some of the letters RGBA, or 0";
    if (words.size() != 1) return kWanted;
    if (spells("0|None|Off", words[0])) return "";
    for (const char letter : words[0]) {
        const size_t channel = channels.find(static_cast<char>(std::toupper(static_cast<unsigned char>(letter))));
        if (channel == std::string_view::npos || (mask >> channel & 1) != 0) return kWanted;
        mask |= 1U << channel;
    }
    return "";
}

std::string write(uint8_t mask, std::string_view channels) {
    std::string letters;
    for (size_t channel = 0; channel < channels.size(); ++channel) {
        if ((mask >> channel & 1) != 0) letters += channels[channel];
    }
    return letters.empty() ? "0" : letters;
}

std::string read(Words words, RenderState::Blend& it, int) {
    if (words.size() == 1 && spells("Off", words[0])) return "";
    if (readWords(words, it.source, it.destination, it.sourceAlpha, it.destinationAlpha)) return "";
    if (readWords(words, it.source, it.destination) && readWords(words, it.sourceAlpha, it.destinationAlpha)) return "";
    return "Off, or two factors and perhaps two more for alpha, each " + listOf(namesOf(it.source));
}

std::string write(const RenderState::Blend& it, int) {
    if (it == RenderState::Blend()) return "Off";
    const std::string colour = write(it.source) + " " + write(it.destination);
    const std::string alpha = write(it.sourceAlpha) + " " + write(it.destinationAlpha);
    return colour == alpha ? colour : colour + ", " + alpha;
}

std::string read(Words words, RenderState::BlendOps& it, int) {
    if (readWords(words, it.colour, it.alpha) || (readWords(words, it.colour) && readWords(words, it.alpha))) return "";
    return listOf(namesOf(it.colour)) + ", and perhaps another for alpha";
}

std::string write(const RenderState::BlendOps& it, int) {
    return it.colour == it.alpha ? write(it.colour) : write(it.colour) + ", " + write(it.alpha);
}

std::string read(Words words, RenderState::DepthBias& it, int) {
    return readWords(words, it.slope, it.units) ? "" : "two numbers: the slope's factor, and units";
}

std::string write(const RenderState::DepthBias& it, int) {
    return fmt::format("{}, {}", it.slope, it.units);
}

}  // namespace state_text
}  // namespace

std::string RenderState::set(std::string_view name, std::string_view value) {
    std::vector<std::string_view> names;
    std::optional<std::string> fault;
    state_text::forEachEntry(
        [&]<class Value>(std::string_view spellings, std::optional<Value> RenderState::*member, auto form) {
            names.push_back(state_text::firstOf(spellings));
            if (!state_text::spells(spellings, name)) return;
            Value parsed{};
            const std::string wanted = state_text::read(state_text::split(value, " \t\n,()"), parsed, form);
            if (wanted.empty()) this->*member = parsed;
            fault = wanted.empty() ? "" : fmt::format("'{}' cannot be '{}'; it takes {}", name, value, wanted);
        });
    if (fault) return *fault;
    const std::string closest = ir::closestName(name, names);
    return closest.empty() ? fmt::format("unknown render state '{}'; it can be {}", name, state_text::listOf(names))
                           : fmt::format("unknown render state '{}'; did you mean '{}'?", name, closest);
}

void RenderState::overlay(const RenderState& other) {
    state_text::forEachEntry([&](std::string_view, auto member, auto) {
        if (other.*member) this->*member = other.*member;
    });
}

std::vector<NamedText> RenderState::entries() const {
    std::vector<NamedText> all;
    state_text::forEachEntry([&](std::string_view spellings, auto member, auto form) {
        if (const auto& value = this->*member)
            all.push_back({std::string(state_text::firstOf(spellings)), state_text::write(*value, form)});
    });
    return all;
}

}  // namespace spvmix
