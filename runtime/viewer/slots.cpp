#include "runtime/viewer/slots.h"

#include <algorithm>

#include "ir/types/numbers.h"
#include "runtime/failure.h"
#include "runtime/parameters/literal.h"
#include "support/ascii.h"

namespace spvmix::viewer {
namespace {

using runtime::fail;

/// Splits at the commas that are in no brackets.
std::vector<std::string_view> splitList(std::string_view text) {
    std::vector<std::string_view> items;
    size_t start = 0;
    int depth = 0;
    for (size_t i = 0; i <= text.size(); ++i) {
        const char letter = i < text.size() ? text[i] : ',';
        depth += static_cast<int>(letter == '<' || letter == '(') - static_cast<int>(letter == '>' || letter == ')');
        if (letter != ',' || (depth > 0 && i < text.size())) continue;
        items.push_back(trimmed(text.substr(start, i - start)));
        start = i + 1;
    }
    return items;
}

/// The method through which the slot gives its value, if it has just one such.
const Outline::Method* valueMethodOf(const Outline::Slot& slot) {
    const auto givesValue = [](const Outline::Method& method) { return method.width > 0 && method.parameters.empty(); };
    if (std::ranges::count_if(slot.methods, givesValue) != 1) return nullptr;
    return &*std::ranges::find_if(slot.methods, givesValue);
}

std::string parameterMixin(const std::string& name, const Outline::Slot& slot, const Outline::Method& method,
                           std::vector<double> numbers) {
    const bool isColour = method.width >= 3 && slot.type.find("Colo") != std::string::npos;
    numbers.resize(method.width, numbers.size() == 1 ? numbers[0] : isColour ? 1 : 0);
    std::string list;
    for (const double number : numbers) list += fmt::format("{}{}", list.empty() ? "" : ", ", number);
    return fmt::format(
        "shader {0} : {1}\n{{\n    [Link(\"{2}\")] {3}stage {4} {0}Value = {4}({5});\n"
        "    override {4} {6}() {{ return {0}Value; }}\n}};\n",
        name, slot.type, keyOf(slot), isColour ? "[Color] " : "", method.result, list, method.name);
}

}  // namespace

std::optional<std::vector<double>> readNumbers(std::string_view text) {
    std::vector<double> numbers;
    for (std::string_view item : splitList(text)) {
        if (item.size() > 1 && lowerCase(item.back()) == 'f' && !item.starts_with("0x")) item.remove_suffix(1);
        const std::optional<double> number = item == "true" ? 1 : item == "false" ? 0 : ir::scanDataNumber(item);
        if (!number) return std::nullopt;
        numbers.push_back(*number);
    }
    return numbers;
}

std::optional<std::vector<double>> numbersOf(const Attributes& attributes, std::string_view name) {
    const auto found = std::ranges::find(attributes, name, &Outline::Attribute::name);
    if (found == attributes.end()) return std::nullopt;
    std::string text;
    for (const std::string& argument : found->arguments) text += (text.empty() ? "" : ",") + argument;
    return readNumbers(text);
}

std::string keyOf(const Outline::Slot& slot) {
    return slot.owner.substr(0, slot.owner.find('<')) + "." + slot.path;
}

void fillSlot(Composition& root, std::string_view path, std::string_view mixins) {
    Composition* node = &root;
    for (std::string_view rest = path;;) {
        const std::string_view step = rest.substr(0, rest.find('.'));
        const bool isLast = step.size() == rest.size();
        const std::string_view name = step.substr(0, step.find('['));
        const bool isElement = name.size() < step.size();
        if (name.empty() || (isElement && !step.ends_with(']')))
            fail(runtime::codes::kInvalidValue, "'{}' is not a slot's path, such as 'layers[1].source'", path);
        const size_t index =
            isElement ? runtime::readCount(step.substr(name.size() + 1, step.size() - name.size() - 2)) : 0;

        auto slot = std::ranges::find(node->slots, name, &Composition::Slot::name);
        if (slot == node->slots.end())
            slot = node->slots.insert(slot, {.name = std::string(name), .isArray = isElement});
        std::vector<Composition>& elements = slot->elements;
        if (index + (isLast ? 0 : 1) > elements.size())
            fail(runtime::codes::kInvalidValue, "the slot '{}' cannot be reached, as '{}' has {} elements", path, name,
                 elements.size());
        if (!isLast) {
            node = &elements[index];
            rest.remove_prefix(step.size() + 1);
            continue;
        }
        const auto place = elements.begin() + static_cast<std::ptrdiff_t>(index);
        if (!isElement) elements.clear();
        const auto next = !isElement ? elements.end() : index < elements.size() ? elements.erase(place) : place;
        if (!trimmed(mixins).empty()) {
            Composition content;
            for (const std::string_view mixin : splitList(mixins)) content.mix(mixin);
            elements.insert(next, std::move(content));
        }
        if (elements.empty()) node->slots.erase(slot);
        return;
    }
}

std::map<std::string, Attributes> arrangeSlots(ShaderLibrary& library, const Settings& settings, Composition& root) {
    std::map<std::string, std::vector<double>> given;
    for (const auto& [path, content] : settings.slots) {
        const std::optional<std::vector<double>> numbers = readNumbers(content);
        fillSlot(root, path, numbers ? "" : content);
        given.erase(path);
        if (numbers) given.emplace(path, *numbers);
    }
    std::map<std::string, Attributes> attributes;
    const Outline outline = runtime::require(mixer::outlineOf(library, root, {}));
    for (const Outline::Slot& slot : outline.slots) {
        const Outline::Method* method = valueMethodOf(slot);
        if (!method) continue;
        std::optional<std::vector<double>> numbers = numbersOf(slot.attributes, "Default");
        if (auto entry = given.extract(slot.path)) numbers = std::move(entry.mapped());
        const auto namesSlot = [&](const NamedText& value) {
            return value.name == slot.path || value.name == keyOf(slot);
        };
        if (!numbers && std::ranges::any_of(settings.values, namesSlot)) numbers.emplace(1, 0.0);
        if (!numbers) continue;
        const std::string name = fmt::format("{}Slot{}", kGeneratedPrefix, attributes.size());
        library.setSource(name + ".sdsl", parameterMixin(name, slot, *method, *numbers));
        fillSlot(root, slot.path, name);
        Attributes& kept = attributes[keyOf(slot)] = slot.attributes;
        std::erase_if(kept, [](const Outline::Attribute& attribute) { return attribute.name == "Default"; });
    }
    if (!given.empty()) {
        fail(runtime::codes::kInvalidValue,
             "'{}' is no slot with one method that gives a value, so it cannot take numbers", given.begin()->first);
    }
    return attributes;
}

}  // namespace spvmix::viewer
