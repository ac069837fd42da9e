// Reads a composition file. Every mixin and slot remembers its place, so that a link's errors can point into the file.
#include "ir/composition/parse_composition.h"

#include <fmt/core.h>
#include <spvmix/render_state.h>

#include <spvmix/choices.h>
#include <algorithm>
#include <array>
#include <unordered_set>

#include "ir/codes.h"
#include "support/diagnostics.h"
#include "support/stack.h"
#include "support/suggest.h"
#include "support/text.h"

namespace spvmix {
namespace {

using ir::JsonValue;
using Kind = JsonValue::Kind;

constexpr size_t kMaxBytes = size_t{16} << 20;
constexpr size_t kMaxNesting = 256;
constexpr size_t kJsonLevelsPerNode = 4;  // The node, its "mixins", a choice and its "oneOf".
constexpr size_t kMaxErrors = 20;

class CompositionReader {
public:
    explicit CompositionReader(const ir::JsonText& json) : json_(json) {}

    Composition read(const JsonValue& value, Diagnostics& errors) {
        Composition composition = readNode(value, 0);
        errors.insert(errors.end(), errors_.begin(), errors_.end());
        return composition;
    }

    Result<Composition> run() {
        JsonValue root;
        const auto fault = ir::parseJson(json_.text(), (kMaxNesting + 2) * kJsonLevelsPerNode, root);
        Composition composition;
        if (!fault) {
            composition = readNode(root, 0);
        } else if (fault->isTooDeep) {
            reportTooDeep({.offset = fault->offset});
        } else {
            report({.offset = fault->offset}, fmt::format("this is not valid JSON: {}", fault->message),
                   ir::codes::kInvalidJson);
        }
        if (!errors_.empty()) return {std::nullopt, std::move(errors_)};
        return {std::move(composition)};
    }

private:
    Composition::Origin originOf(const JsonValue& value) const {
        return std::make_shared<const SourceLocation>(json_.locate(value));
    }

    void report(const JsonValue& value, std::string message, std::string_view code = ir::codes::kInvalidComposition) {
        if (errors_.size() == kMaxErrors) return;
        errors_.push_back(makeError(code, std::move(message), json_.locate(value, kMaxBytes)));
    }

    void reportTooDeep(const JsonValue& value) {
        report(value, fmt::format("compositions are nested deeper than the limit of {}", kMaxNesting),
               ir::codes::kCompositionTooDeep);
    }

    bool expect(const JsonValue& value, Kind kind, const char* message) {
        if (value.kind != kind) report(value, message);
        return value.kind == kind;
    }

    void addMixin(Composition& node, const JsonValue& name) const {
        node.mix(name.text).mixins.back().origin = originOf(name);
    }

    Composition readNode(const JsonValue& value, size_t depth) {
        if (stack_.isLow()) return stack_.extend([&] { return readNode(value, depth); });
        Composition node;
        if (depth > kMaxNesting) {
            reportTooDeep(value);
        } else if (value.kind == Kind::String) {
            addMixin(node, value);
        } else if (isChoice(value)) {
            addChoice(node, value, depth);
        } else if (expect(value, Kind::Object, "expected a shader's name in quotes, or a composition in braces")) {
            reportRepeatedKeys(value);
            for (size_t i = 0; i < value.items.size(); i += 2)
                readMember(node, value.items[i], value.items[i + 1], depth);
        }
        return node;
    }

    static bool isChoice(const JsonValue& value) {
        for (size_t i = 0; value.kind == Kind::Object && i < value.items.size(); i += 2)
            if (value.items[i].text == "oneOf") return true;
        return false;
    }

    void addChoice(Composition& node, const JsonValue& object, size_t depth) {
        reportRepeatedKeys(object);
        Choice choice;
        for (size_t i = 0; i < object.items.size(); i += 2) {
            const JsonValue &key = object.items[i], &value = object.items[i + 1];
            if (key.text == "key" || key.text == "from") {
                if (expect(value, Kind::String, "expected a name in quotes"))
                    (key.text == "key" ? choice.key : choice.from) = value.text;
            } else if (key.text != "oneOf") {
                report(key, fmt::format("unknown key '{}'; a choice has 'oneOf', 'key' and 'from'", key.text));
            } else if (value.kind != Kind::Array || value.items.empty()) {
                report(value, "'oneOf' must be an array of one or more alternatives, with null for nothing");
            } else {
                for (const JsonValue& item : value.items)
                    choice.alternatives.push_back(item.kind == Kind::Null ? Composition() : readNode(item, depth + 1));
            }
        }
        if (choice.from == "uniform") choice.from.clear();
        node.mixins.push_back(
            {.origin = originOf(object), .choice = std::make_shared<const Choice>(std::move(choice))});
    }

    void reportRepeatedKeys(const JsonValue& object) {
        std::unordered_set<std::string_view> seen;
        for (size_t i = 0; i < object.items.size(); i += 2) {
            const JsonValue& key = object.items[i];
            if (!seen.insert(key.text).second) report(key, fmt::format("'{}' is given twice", key.text));
        }
    }

    void readMember(Composition& node, const JsonValue& key, const JsonValue& value, size_t depth) {
        if (key.text == "mixins") return readMixins(node, value, depth);
        if (key.text == "compose") return readSlots(node, value, depth);
        if (key.text == "macros") return readMacros(node, value);
        if (key.text == "pass" && depth == 0) return readPass(node, value);

        constexpr std::array<std::string_view, 3> kKeys{"mixins", "compose", "macros"};
        const std::string closest = ir::closestName(key.text, kKeys);
        const size_t errorsBefore = errors_.size();
        report(key, fmt::format("unknown key '{}'{}", key.text,
                                closest.empty() ? "; a composition has 'mixins', 'compose' and 'macros'" : ""));
        if (errors_.size() > errorsBefore) suggest(errors_.back(), key.text, closest);
    }

    void readMixins(Composition& node, const JsonValue& list, size_t depth) {
        if (!expect(list, Kind::Array, "'mixins' must be an array of shaders' names")) return;
        for (const JsonValue& name : list.items) {
            if (isChoice(name)) {
                addChoice(node, name, depth);
            } else if (expect(name, Kind::String, "expected a shader's name in quotes")) {
                addMixin(node, name);
            }
        }
    }

    void readSlots(Composition& node, const JsonValue& slots, size_t depth) {
        if (!expect(slots, Kind::Object, "'compose' must be an object with a key for each slot")) return;
        reportRepeatedKeys(slots);
        for (size_t i = 0; i < slots.items.size(); i += 2) {
            const JsonValue& content = slots.items[i + 1];
            Composition::Slot slot{.name = slots.items[i].text,
                                   .isArray = content.kind == Kind::Array,
                                   .origin = originOf(slots.items[i])};
            for (const JsonValue& element : slot.isArray ? std::span(content.items) : std::span(&content, 1)) {
                slot.elements.push_back(readNode(element, depth + 1));
            }
            node.slots.push_back(std::move(slot));
        }
    }

    void readMacros(Composition& node, const JsonValue& macros) {
        if (!expect(macros, Kind::Object, "'macros' must be an object with a key for each macro")) return;
        for (size_t i = 0; i < macros.items.size(); i += 2) {
            const JsonValue& value = macros.items[i + 1];
            if (value.kind == Kind::Bool) {
                // Unlike the words, these mean the same to `#if` as to `if`.
                node.define(macros.items[i].text, value.text == "true" ? "1" : "0");
            } else if (value.kind == Kind::Null) {
                node.undefine(macros.items[i].text);
            } else if (value.kind == Kind::Number ||
                       expect(value, Kind::String, "a macro's value must be a string, a number, a bool or null")) {
                node.define(macros.items[i].text, value.text);
            }
        }
    }

    void readPass(Composition& node, const JsonValue& object) {
        if (!expect(object, Kind::Object, "'pass' must be an object")) return;
        reportRepeatedKeys(object);
        PassInfo pass;
        for (size_t i = 0; i < object.items.size(); i += 2) {
            const JsonValue &key = object.items[i], &value = object.items[i + 1];
            std::string* name = key.text == "surface"    ? &pass.surface
                                : key.text == "template" ? &pass.templateName
                                : key.text == "name"     ? &pass.name
                                                         : nullptr;
            if (name) {
                if (expect(value, Kind::String, "expected a name in quotes")) *name = value.text;
            } else if (key.text == "tags" || key.text == "state") {
                readPassEntries(pass, value, key.text == "tags");
            } else {
                report(key,
                       fmt::format("unknown key '{}'; a pass has 'surface', 'template', 'name', 'tags' and 'state'",
                                   key.text));
            }
        }
        node.pass = std::make_shared<const PassInfo>(std::move(pass));
    }

    void readPassEntries(PassInfo& pass, const JsonValue& object, bool areTags) {
        if (!expect(object, Kind::Object, "expected an object with a key for each entry")) return;
        reportRepeatedKeys(object);
        for (size_t i = 0; i < object.items.size(); i += 2) {
            const JsonValue &key = object.items[i], &value = object.items[i + 1];
            if (!expect(value, Kind::String, "expected a value in quotes")) continue;
            if (areTags) {
                pass.tags.push_back({key.text, value.text});
            } else if (std::string fault = pass.state.set(key.text, value.text); !fault.empty()) {
                report(key, std::move(fault));
            }
        }
    }

    const ir::JsonText& json_;
    Diagnostics errors_;
    ir::StackGuard stack_;
};

}  // namespace

ir::JsonText::JsonText(std::string_view text, std::string_view fileName) : text_(text), fileName_(fileName) {
    for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1))
        lineStarts_.push_back(end + 1);
}

SourceLocation ir::JsonText::locate(const JsonValue& value, size_t longestLine) const {
    const auto next = std::upper_bound(lineStarts_.begin(), lineStarts_.end(), value.offset);
    const size_t start = next[-1];
    const size_t length = (next == lineStarts_.end() ? text_.size() : *next - 1) - start;
    return {.file = std::string(fileName_),
            .line = static_cast<uint32_t>(next - lineStarts_.begin()),
            .column = static_cast<uint32_t>(value.offset - start + 1),
            .length = static_cast<uint32_t>(value.length),
            .lineText = std::string(text_.substr(start, length <= longestLine ? length : 0))};
}

Composition ir::readComposition(const JsonValue& value, const JsonText& json, Diagnostics& errors) {
    return CompositionReader(json).read(value, errors);
}

Result<Composition> parseComposition(std::string_view json, std::string_view fileName) {
    const auto refusal = [&](std::string_view code, const char* message) -> Result<Composition> {
        return {std::nullopt, {makeError(code, message, {std::string(fileName)})}};
    };
    if (json.size() > kMaxBytes)
        return refusal(ir::codes::kFileTooLarge, "the file is larger than the limit of 16 MiB");
    const std::optional<ir::DecodedText> decoded = ir::decodeText(json);
    if (!decoded) return refusal(ir::codes::kInvalidJson, "the file is not text in UTF-8, UTF-16 or Windows-1252");
    return CompositionReader(ir::JsonText(decoded->text, fileName)).run();
}

}  // namespace spvmix
