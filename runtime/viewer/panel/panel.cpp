#include "runtime/viewer/panel/panel.h"

#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>

#include "runtime/viewer/panel/slot_choices.h"
#include "runtime/viewer/panel/widgets.h"

namespace spvmix::viewer {
namespace {

constexpr ImGuiWindowFlags kFixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;

std::string textOf(const Attributes& attributes, std::string_view name) {
    const Outline::Attribute* attribute = findAttribute(attributes, name);
    return attribute && !attribute->arguments.empty() ? attribute->arguments[0] : "";
}

/// `path` leads from the declared parameter to the part that is edited.
void beginParameter(const std::string& root, std::string_view path, const Attributes& attributes) {
    const std::string display = textOf(attributes, "Display");
    std::string tip = root + std::string(path);
    for (const char* name : {"Summary", "EnumType"}) {
        if (const std::string text = textOf(attributes, name); !text.empty()) tip += "\n" + text;
    }
    beginRow((display.empty() ? root.substr(root.find('.') + 1) : display) + std::string(path), tip);
}

bool beginSection(const char* title, bool isOpen = true) {
    return ImGui::CollapsingHeader(title, isOpen ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

}  // namespace

void Panel::setValue(const std::string& key, const std::string& text) {
    std::erase_if(settings_.values, [&](const NamedText& value) { return value.name == key; });
    if (!text.empty()) settings_.values.push_back({key, text});
    ask(Work::Apply);
}

void Panel::showScene() {
    requests_.savesPicture = ImGui::Button("Save picture");
    ImGui::SameLine();
    requests_.savesValues = ImGui::Button("Save values");
    ImGui::SameLine();
    if (ImGui::Button("Reset")) {
        settings_.values = first_.values;
        settings_.slots = first_.slots;
        settings_.load = first_.load;
        settings_.stream = first_.stream;
        ask(Work::Build);
    }
    ImGui::Checkbox("Pause", &isPaused);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    if (ImGui::DragFloat("##time", &settings_.scene.time, 0.01F, 0, 0, "%.2f s")) ask(Work::Draw);

    const std::vector<std::string> shapes{"", "sphere", "cube", "quad"};
    std::string shape = shapes[static_cast<size_t>(settings_.scene.shape)];
    ImGui::PushID("shape");
    beginRow("Shape", {});
    if (editChoice(shape, shapes, settings_.mesh.empty() ? "automatic" : "the mesh"))
        settings_.scene.shape = static_cast<PreviewShape>(std::ranges::find(shapes, shape) - shapes.begin());
    ImGui::PopID();

    std::vector<std::string> streams{""};
    streams.insert(streams.end(), controls.streams.begin(), controls.streams.end());
    beginRow("Show", "The stream that is drawn as the colour");
    if (editChoice(settings_.stream, streams, "the result")) ask(Work::Build);
}

void Panel::showKeywords() {
    std::vector<Composition::Macro>& macros = settings_.load.macros;
    for (const Keyword& keyword : controls.keywords) {
        std::string value = keyword.values.empty() ? "0" : keyword.values[0];
        for (const Composition::Macro& macro : macros)
            if (macro.name == keyword.name) value = macro.value;
        ImGui::PushID(keyword.name.c_str());
        beginRow(keyword.name, {});
        bool isOn = value != "0";
        if (keyword.values.empty() ? ImGui::Checkbox("##", &isOn) : editChoice(value, keyword.values, "")) {
            std::erase_if(macros, [&](const Composition::Macro& macro) { return macro.name == keyword.name; });
            if (!keyword.values.empty() || isOn) macros.push_back({keyword.name, keyword.values.empty() ? "1" : value});
            ask(Work::Build);
        }
        ImGui::PopID();
    }
}

void Panel::showSlot(Outline::Slot& slot) {
    if (slot.content.starts_with(kGeneratedPrefix)) slot.content.clear();
    ImGui::PushID(slot.path.c_str());
    beginRow(slot.path, fmt::format("Takes a {}: type mixins or numbers, or pick one", slot.type));
    ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - 1);
    const bool isParameter = controls.parameters.findNumbers(keyOf(slot)) != nullptr;
    bool hasChanged = editText(slot.content, isParameter ? "a parameter" : "empty");
    ImGui::SameLine(0, 0);
    if (ImGui::BeginCombo("##choices", nullptr,
                          ImGuiComboFlags_NoPreview | ImGuiComboFlags_HeightLarge | ImGuiComboFlags_PopupAlignLeft)) {
        if (ImGui::IsWindowAppearing()) {
            slotChoices_ = findSlotChoices(library_, slot.type);
            slotChoices_.insert(slotChoices_.begin(), "");
        }
        for (const std::string& choice : slotChoices_) {
            if (!ImGui::Selectable(choice.empty() ? "(empty)" : choice.c_str())) continue;
            slot.content = choice;
            hasChanged = true;
        }
        ImGui::EndCombo();
    }
    ImGui::PopID();
    if (!hasChanged) return;
    // Changes apply in order, since removing an element renumbers those after it. Only the last can be replaced, which
    // is also how one that did not link is taken back.
    std::vector<NamedText>& changes = settings_.slots;
    if (!changes.empty() && changes.back().name == slot.path && !changes.back().value.empty()) changes.pop_back();
    changes.push_back({slot.path, slot.content});
    ask(Work::Build);
}

void Panel::showTexture(TextureParameter& texture) {
    ImGui::PushID(texture.key.c_str());
    beginParameter(texture.key, {}, texture.attributes);
    if (editText(texture.files[0], "a file")) setValue(texture.key, texture.files[0]);
    ImGui::PopID();
}

void Panel::showParameters(bool areSupplied) {
    std::string_view owner;
    const auto addHeading = [&](std::string_view key) {
        const std::string_view shader = key.substr(0, key.find('.') == std::string_view::npos ? 0 : key.find('.'));
        if (std::exchange(owner, shader) != shader) ImGui::TextDisabled("%s", std::string(shader).c_str());
    };
    for (NumberParameter& parameter : controls.parameters.numbers) {
        if (!parameter.isUsed || parameter.followsScene != areSupplied ||
            findAttribute(parameter.attributes, "Hidden") || parameter.key.starts_with(kGeneratedPrefix))
            continue;
        addHeading(parameter.root);
        ImGui::PushID(parameter.key.c_str());
        beginParameter(parameter.root, std::string_view(parameter.key).substr(parameter.root.size()),
                       parameter.attributes);
        if (editNumbers(parameter, settings_.isLinear)) setValue(parameter.key, toText(parameter));
        ImGui::PopID();
    }
    for (TextureParameter& texture : controls.parameters.textures) {
        if (areSupplied || !texture.isUsed || findAttribute(texture.attributes, "Hidden")) continue;
        addHeading(texture.key);
        showTexture(texture);
    }
}

Requests Panel::show(float width) {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({width, ImGui::GetIO().DisplaySize.y});
    ImGui::Begin("Panel", nullptr, kFixed | ImGuiWindowFlags_NoBringToFrontOnFocus);
    showScene();
    if (beginSection("Parameters")) showParameters(false);
    if (!controls.keywords.empty() && beginSection("Keywords")) showKeywords();
    if (!controls.slots.empty() && beginSection("Slots")) {
        for (Outline::Slot& slot : controls.slots) showSlot(slot);
    }
    if (beginSection("Camera, lights and clock", false)) showParameters(true);
    ImGui::PushTextWrapPos();
    for (const std::string* line : {&controls.remark, &status}) ImGui::TextDisabled("%s", line->c_str());
    ImGui::PopTextWrapPos();
    ImGui::End();
    return std::exchange(requests_, {});
}

void showMessages(const Diagnostics& errors, std::string_view activity, float left) {
    constexpr size_t kMostErrors = 4;
    if (errors.empty() && activity.empty()) return;
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({left, 0});
    ImGui::SetNextWindowSizeConstraints({display.x - left, 0}, {display.x - left, display.y / 2});
    ImGui::SetNextWindowBgAlpha(0.85F);
    ImGui::Begin("Messages", nullptr, kFixed | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PushTextWrapPos();
    if (!activity.empty()) ImGui::TextColored({1, 0.85F, 0.3F, 1}, "%s", std::string(activity).c_str());
    if (!errors.empty()) {
        ImGui::PushStyleColor(ImGuiCol_Text, ImVec4(1, 0.45F, 0.4F, 1));
        ImGui::TextUnformatted(toText(std::span(errors).first(std::min(errors.size(), kMostErrors))).c_str());
        ImGui::PopStyleColor();
    }
    ImGui::PopTextWrapPos();
    ImGui::End();
}

}  // namespace spvmix::viewer
