#include "runtime/viewer/panel/widgets.h"

#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "ir/types/scalar_traits.h"
#include "runtime/preview/image.h"

namespace spvmix::viewer {
namespace {

bool editColour(std::span<double> numbers, bool isLinear) {
    Float4 colour{};
    std::ranges::transform(numbers, colour.begin(), [](double number) { return static_cast<float>(number); });
    if (isLinear) colour = runtime::encodeSrgb(colour);
    constexpr ImGuiColorEditFlags kFlags =
        ImGuiColorEditFlags_Float | ImGuiColorEditFlags_HDR | ImGuiColorEditFlags_AlphaBar;
    if (!ImGui::ColorEdit4("##", colour.data(), kFlags | (numbers.size() == 3 ? ImGuiColorEditFlags_NoAlpha : 0)))
        return false;
    if (isLinear) colour = runtime::decodeSrgb(colour);
    std::copy_n(colour.begin(), numbers.size(), numbers.begin());
    return true;
}

bool editFlags(std::span<double> numbers) {
    bool hasChanged = false;
    for (double& number : numbers) {
        if (&number != numbers.data()) ImGui::SameLine();
        bool isOn = number != 0;
        ImGui::PushID(static_cast<int>(&number - numbers.data()));
        hasChanged = ImGui::Checkbox("##", &isOn) || hasChanged;
        ImGui::PopID();
        number = isOn ? 1 : 0;
    }
    return hasChanged;
}

/// One argument names a type of the host's, whose values are not known here. Several are the names of the values.
bool editEnumeration(double& number, const std::vector<std::string>& names) {
    constexpr double kStep = 1;
    if (names.size() < 2) return ImGui::InputScalar("##", ImGuiDataType_Double, &number, &kStep, nullptr, "%.0f");
    std::string chosen =
        number >= 0 && number < static_cast<double>(names.size()) ? names[static_cast<size_t>(number)] : "";
    if (!editChoice(chosen, names, "?")) return false;
    number = static_cast<double>(std::ranges::find(names, chosen) - names.begin());
    return true;
}

bool editRow(std::span<double> numbers, const NumberParameter& parameter, bool isLinear) {
    const bool isFloat = ir::traitsOf(parameter.scalar).isFloat;
    const auto count = static_cast<int>(numbers.size());
    const char* format = isFloat ? "%.4g" : "%.0f";
    if (parameter.scalar == Scalar::Bool) return editFlags(numbers);
    if (parameter.isColour && isFloat && count >= 3) return editColour(numbers, isLinear);
    if (const Outline::Attribute* type = findAttribute(parameter.attributes, "EnumType"); type && count == 1)
        return editEnumeration(numbers[0], type->arguments);
    if (const auto range = numbersOf(parameter.attributes, "Range"); range && range->size() >= 2)
        return ImGui::SliderScalarN("##", ImGuiDataType_Double, numbers.data(), count, range->data(), &(*range)[1],
                                    format);
    // A drag changes a large number as quickly, for its size, as a small one.
    const double largest =
        std::abs(*std::ranges::max_element(numbers, {}, [](double number) { return std::abs(number); }));
    const auto speed = static_cast<float>(std::max(largest * 0.005, isFloat ? 0.005 : 0.1));
    return ImGui::DragScalarN("##", ImGuiDataType_Double, numbers.data(), count, speed, nullptr, nullptr, format);
}

}  // namespace

void beginRow(const std::string& label, const std::string& tip) {
    const float indent = ImGui::GetWindowContentRegionMax().x * 0.36F;
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(label.c_str());
    if (!tip.empty() && ImGui::IsItemHovered()) {
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(ImGui::GetFontSize() * 30);
        ImGui::TextUnformatted(tip.c_str());
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
    // A long label gets a line of its own.
    if (ImGui::GetItemRectMax().x - ImGui::GetWindowPos().x < indent) ImGui::SameLine();
    ImGui::SetCursorPosX(indent);
    ImGui::SetNextItemWidth(-1);
}

bool editNumbers(NumberParameter& parameter, bool isLinear) {
    const float indent = ImGui::GetCursorPosX();
    bool hasChanged = false;
    for (uint32_t row = 0; row < parameter.rows; ++row) {
        ImGui::PushID(static_cast<int>(row));
        ImGui::SetCursorPosX(indent);
        ImGui::SetNextItemWidth(-1);
        hasChanged = editRow(std::span(parameter.numbers).subspan(size_t{row} * parameter.columns, parameter.columns),
                             parameter, isLinear) ||
                     hasChanged;
        ImGui::PopID();
    }
    const ir::ScalarTraits& traits = ir::traitsOf(parameter.scalar);
    if (hasChanged && !traits.isFloat) {
        for (double& number : parameter.numbers) number = std::round(traits.isSigned ? number : std::max(number, 0.0));
    }
    return hasChanged;
}

bool editText(std::string& text, const char* hint) {
    constexpr size_t kRoom = 1024;
    std::string buffer = text;
    buffer.resize(text.size() + kRoom);
    if (ImGui::InputTextWithHint("##text", hint, buffer.data(), buffer.size(), ImGuiInputTextFlags_AutoSelectAll))
        text = buffer.substr(0, buffer.find('\0'));
    return ImGui::IsItemDeactivatedAfterEdit();
}

bool editChoice(std::string& chosen, const std::vector<std::string>& items, const char* none) {
    if (!ImGui::BeginCombo("##choice", chosen.empty() ? none : chosen.c_str(), ImGuiComboFlags_HeightLarge))
        return false;
    bool hasChanged = false;
    for (const std::string& item : items) {
        if (!ImGui::Selectable(item.empty() ? none : item.c_str(), item == chosen)) continue;
        chosen = item;
        hasChanged = true;
    }
    ImGui::EndCombo();
    return hasChanged;
}

}  // namespace spvmix::viewer
