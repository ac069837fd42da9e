// Reads and writes a host's layout as JSON.
#include <fmt/core.h>
#include <spvmix/host_layout.h>

#include <algorithm>
#include <charconv>

#include "ir/codes.h"
#include "ir/composition/json_reader.h"
#include "ir/types/resource_kinds.h"
#include "support/diagnostics.h"
#include "support/json/printing.h"
#include "support/text.h"

namespace spvmix {
namespace {

using ir::JsonValue;

constexpr size_t kMaxLayoutBytes = size_t{16} << 20;
constexpr size_t kMaxLayoutDepth = 64;

class LayoutReader : ir::JsonReader {
public:
    LayoutReader(std::string_view text, std::string_view fileName, Diagnostics& errors)
        : JsonReader(text, fileName, ir::codes::kInvalidHostLayout, errors) {}

    HostLayout read() {
        HostLayout layout;
        JsonValue root;
        if (const std::optional<ir::JsonFault> fault = ir::parseJson(json_.text(), kMaxLayoutDepth, root)) {
            refuse({.offset = fault->offset}, fault->isTooDeep
                                                  ? fmt::format("this is nested over {} deep", kMaxLayoutDepth)
                                                  : fmt::format("this is not valid JSON: {}", fault->message));
        } else if (isObjectWith(root, {"groups"}, {"groups"})) {
            for (const JsonValue& group : listAt(root, "groups")) readGroup(group, layout.groups.emplace_back());
        }
        return layout;
    }

private:
    using Keys = std::initializer_list<std::string_view>;

    bool isObjectWith(const JsonValue& value, Keys known, Keys needed) {
        if (!expect(value, Kind::Object, "an object in braces")) return false;
        checkKeys(value, known);
        for (const std::string_view key : needed)
            if (!memberOf(value, key)) refuse(value, fmt::format("this needs the key '{}'", key));
        return true;
    }

    std::string textAt(const JsonValue& object, std::string_view key) {
        const JsonValue* value = find(object, key, Kind::String, "text in quotes");
        return value ? value->text : "";
    }

    std::optional<uint32_t> numberAt(const JsonValue& object, std::string_view key) {
        const JsonValue* value = find(object, key, Kind::Number, "a number");
        if (!value) return std::nullopt;
        uint32_t number = 0;
        const char* end = value->text.data() + value->text.size();
        const auto parsed = std::from_chars(value->text.data(), end, number);
        if (parsed.ec != std::errc() || parsed.ptr != end)
            refuse(*value, fmt::format("expected a whole number from 0 to {}", UINT32_MAX));
        return number;
    }

    Composition::Origin placeOf(const JsonValue& object, std::string_view key) const {
        const JsonValue* name = memberOf(object, key);
        return std::make_shared<const SourceLocation>(json_.locate(name ? *name : object));
    }

    void readGroup(const JsonValue& value, HostLayout::Group& group) {
        if (!isObjectWith(value, {"name", "set", "binding", "pushConstants", "size", "members", "resources"}, {"name"}))
            return;
        group = {.name = textAt(value, "name"),
                 .set = numberAt(value, "set"),
                 .binding = numberAt(value, "binding"),
                 .size = numberAt(value, "size").value_or(0),
                 .origin = placeOf(value, "name")};
        readFlag(value, "pushConstants", group.isPushConstant);
        for (const JsonValue& member : listAt(value, "members"))
            readMember(member, "key", group.members.emplace_back());
        for (const JsonValue& resource : listAt(value, "resources"))
            readResource(resource, group.resources.emplace_back());
    }

    void readMember(const JsonValue& value, std::string_view naming, HostLayout::Member& member) {
        if (!isObjectWith(value, {naming, "type", "offset", "rowMajor", "stride", "fields"},
                          {naming, "type", "offset"}))
            return;
        member = {.key = textAt(value, naming),
                  .type = textAt(value, "type"),
                  .offset = numberAt(value, "offset").value_or(0),
                  .stride = numberAt(value, "stride").value_or(0),
                  .origin = placeOf(value, naming)};
        readFlag(value, "rowMajor", member.rowMajor);
        for (const JsonValue& field : listAt(value, "fields")) readMember(field, "name", member.fields.emplace_back());
    }

    void readResource(const JsonValue& value, HostLayout::Resource& resource) {
        if (!isObjectWith(value, {"key", "kind", "binding", "count"}, {"key", "kind", "binding"})) return;
        resource = {.key = textAt(value, "key"),
                    .binding = numberAt(value, "binding").value_or(0),
                    .count = numberAt(value, "count").value_or(1),
                    .origin = placeOf(value, "key")};
        const JsonValue* kind = find(value, "kind", Kind::String, "a kind in quotes, such as \"texture\"");
        if (!kind) return;
        const auto& names = ir::kResourceKindNames;
        const auto index = static_cast<size_t>(std::find(names.begin(), names.end(), kind->text) - names.begin());
        resource.kind = static_cast<ResourceKind>(index);
        if (index < names.size()) return;
        refuse(*kind, fmt::format("'{}' is no kind of resource", kind->text));
        suggestClosest(errors_.back(), kind->text, names);
    }
};

nlohmann::ordered_json describeMembers(const std::vector<HostLayout::Member>& members, const char* naming) {
    return ir::listOf(members, [&](const HostLayout::Member& member) {
        nlohmann::ordered_json json{{naming, member.key}, {"type", member.type}, {"offset", member.offset}};
        if (member.rowMajor) json["rowMajor"] = true;
        if (member.stride) json["stride"] = member.stride;
        if (!member.fields.empty()) json["fields"] = describeMembers(member.fields, "name");
        return json;
    });
}

nlohmann::ordered_json describeGroup(const HostLayout::Group& group) {
    nlohmann::ordered_json json{{"name", group.name}};
    if (group.set) json["set"] = *group.set;
    if (group.binding) json["binding"] = *group.binding;
    if (group.isPushConstant) json["pushConstants"] = true;
    if (group.size) json["size"] = group.size;
    if (!group.members.empty()) json["members"] = describeMembers(group.members, "key");
    for (const HostLayout::Resource& resource : group.resources) {
        json["resources"].push_back({{"key", resource.key},
                                     {"kind", ir::nameOfKind(resource.kind)},
                                     {"binding", resource.binding},
                                     {"count", resource.count}});
    }
    return json;
}

}  // namespace

Result<HostLayout> parseHostLayout(std::string_view json, std::string_view fileName) {
    const auto refusal = [&](std::string_view code, const char* message) -> Result<HostLayout> {
        return {std::nullopt, {makeError(code, message, {std::string(fileName)})}};
    };
    if (json.size() > kMaxLayoutBytes)
        return refusal(ir::codes::kFileTooLarge, "the file is larger than the limit of 16 MiB");
    const std::optional<ir::DecodedText> decoded = ir::decodeText(json);
    if (!decoded)
        return refusal(ir::codes::kInvalidHostLayout, "the file is not text in UTF-8, UTF-16 or Windows-1252");
    Diagnostics errors;
    HostLayout layout = LayoutReader(decoded->text, fileName, errors).read();
    if (!errors.empty()) return {std::nullopt, std::move(errors)};
    return {std::move(layout)};
}

std::string toJson(const HostLayout& layout) {
    return ir::printed({{"groups", ir::listOf(layout.groups, describeGroup)}});
}

}  // namespace spvmix
