// Writes compositions, diagnostics and reflection as JSON. They share a file because the library is slow to compile.
#include <spvmix/composition.h>
#include <spvmix/reflection.h>
#include <spvmix/render_state.h>

#include <fmt/core.h>

#include <spvmix/choices.h>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <unordered_map>
#include <vector>

#include "ir/types/image_formats.h"
#include "ir/types/resource_kinds.h"
#include "ir/types/stage_traits.h"
#include "support/json/printing.h"
#include "support/real_number.h"
#include "support/stack.h"

namespace spvmix {
namespace {

using Json = nlohmann::ordered_json;
using ir::listOf;
using ir::printed;

template <class Enum>
const char* nameAmong(std::initializer_list<const char*> names, Enum value) {
    const auto index = static_cast<size_t>(value);
    return index < names.size() ? names.begin()[index] : "unknown";
}

/// Leaves out what says nothing: an empty text or list, or `false`.
void setIfAny(Json& object, const char* key, Json value) {
    const bool isEmpty = value.is_string() ? value.get_ref<const std::string&>().empty() : value.empty();
    if (!isEmpty && value != false) object[key] = std::move(value);
}

Json describeTexts(const std::vector<NamedText>& texts) {
    Json json = Json::object();
    for (const NamedText& text : texts) json[text.name] = text.value;
    return json;
}

Json describePass(const PassInfo& pass) {
    Json json;
    json["surface"] = pass.surface;
    json["template"] = pass.templateName;
    json["name"] = pass.name;
    json["tags"] = describeTexts(pass.tags);
    json["state"] = describeTexts(pass.state.entries());
    return json;
}

Json describeComposition(const Composition& node);

Json describeElement(const Composition& node);

Json describeMixin(const Composition::Mixin& mixin) {
    if (!mixin.choice) return mixin.text();
    Json json;
    setIfAny(json, "key", mixin.choice->key);
    setIfAny(json, "from", mixin.choice->from);
    json["oneOf"] = listOf(mixin.choice->alternatives, [](const Composition& alternative) {
        const bool isNothing = alternative.mixins.empty() && alternative.slots.empty() && alternative.macros.empty();
        return isNothing ? Json() : describeElement(alternative);
    });
    return json;
}

Json describeElement(const Composition& node) {
    const bool isOneClass = node.mixins.size() == 1 && node.slots.empty() && node.macros.empty();
    return isOneClass ? describeMixin(node.mixins[0]) : describeComposition(node);
}

/// An object with a key for each item's name. Of two with one name the later wins.
template <class Item, class Describe>
Json objectOf(const std::vector<Item>& items, Describe describe) {
    // An ordered object finds a key by comparing it with all the others.
    std::unordered_map<std::string_view, Json*> values;
    Json::object_t object;
    object.reserve(items.size());
    for (const Item& item : items) {
        Json*& value = values[item.name];
        if (!value) value = &object.emplace_back(item.name, nullptr).second;
        *value = describe(item);
    }
    return object;
}

Json describeSlot(const Composition::Slot& slot) {
    const bool isSingle = !slot.isArray && slot.elements.size() == 1;
    return isSingle ? describeElement(slot.elements[0]) : listOf(slot.elements, describeElement);
}

size_t depthOf(const Composition& root) {
    size_t deepest = 0;
    std::vector<std::pair<const Composition*, size_t>> pending{{&root, 1}};
    while (!pending.empty()) {
        const auto [node, depth] = pending.back();
        pending.pop_back();
        deepest = std::max(deepest, depth);
        for (const Composition::Mixin& mixin : node->mixins)
            for (size_t i = 0; mixin.choice && i < mixin.choice->alternatives.size(); ++i)
                pending.emplace_back(&mixin.choice->alternatives[i], depth + 1);
        for (const Composition::Slot& slot : node->slots)
            for (const Composition& element : slot.elements) pending.emplace_back(&element, depth + 1);
    }
    return deepest;
}

Json describeComposition(const Composition& node) {
    Json json = Json::object();
    json.get_ref<Json::object_t&>().reserve(4);  // Growing would copy all the nodes below.
    setIfAny(json, "mixins", listOf(node.mixins, describeMixin));
    if (!node.slots.empty()) json["compose"] = objectOf(node.slots, describeSlot);
    const auto valueOf = [](const Composition::Macro& macro) {
        return macro.value == Composition::Macro::kUndefined ? Json() : Json(macro.value);
    };
    if (!node.macros.empty()) json["macros"] = objectOf(node.macros, valueOf);
    if (node.pass) json["pass"] = describePass(*node.pass);
    return json;
}

void addPlace(Json& json, const SourceLocation& location) {
    setIfAny(json, "file", location.file);
    if (location.line == 0) return;
    json["line"] = location.line;
    json["column"] = location.column;
    json["length"] = location.length;
    // A generated file may be one long line, which each of its diagnostics must not repeat.
    constexpr size_t kMaxLineLength = 1000;
    if (location.lineText.size() <= kMaxLineLength) json["lineText"] = location.lineText;
}

Json describeRange(const SourceRange& range) {
    return {{"line", range.line}, {"column", range.column}, {"endLine", range.endLine}, {"endColumn", range.endColumn}};
}

Json describeDiagnostic(const Diagnostic& diagnostic) {
    Json json;
    json["severity"] = nameAmong({"error", "warning"}, diagnostic.severity);
    json["code"] = diagnostic.code;
    json["message"] = diagnostic.message;
    addPlace(json, diagnostic.location);
    if (diagnostic.location.line != 0) json["range"] = describeRange(rangeOf(diagnostic));
    setIfAny(json, "subject", diagnostic.subject);
    setIfAny(json, "suggestion", diagnostic.suggestion);
    if (const std::optional<Fix> fix = fixOf(diagnostic)) {
        json["fix"] = {{"range", describeRange(fix->range)}, {"replacement", fix->replacement}};
    }
    json["notes"] = listOf(diagnostic.notes, [](const Note& note) {
        Json described;
        described["message"] = note.message;
        addPlace(described, note.location);
        return described;
    });
    return json;
}

/// A float's shortest digits, so that 0.1f does not show as 0.10000000149011612.
Json describeNumber(double number) {
    if (std::trunc(number) == number && std::fabs(number) < 0x1p53) return static_cast<int64_t>(number);
    if (std::fabs(number) <= FLT_MAX && static_cast<float>(number) == number) {
        const std::string digits = fmt::format("{}", static_cast<float>(number));
        scanReal(digits.data(), digits.data() + digits.size(), number);
    }
    return number;
}

Json describeStages(StageMask stages) {
    Json list = Json::array();
    for (const ir::StageTraits& traits : ir::kStages) {
        if ((stages & maskOf(traits.stage)) != 0) list.push_back(traits.name);
    }
    return list;
}

Json describeAttribute(const Attribute& attribute) {
    Json json;
    json["name"] = attribute.name;
    json["arguments"] = listOf(attribute.arguments);
    return json;
}

void addType(Json& json, const ValueType& type) {
    json["type"] = toText(type);
    if (type.matrixStride != 0) {
        json["rowMajor"] = type.rowMajor;
        json["matrixStride"] = type.matrixStride;
    }
    if (!type.dimensions.empty() && type.dimensions[0].stride != 0) {
        json["arrayStrides"] =
            listOf(type.dimensions, [](const ArrayDimension& dimension) { return dimension.stride; });
    }
    for (const StructField& field : type.fields()) {
        Json described;
        described["name"] = field.name;
        described["offset"] = field.offset;
        described["size"] = field.size;
        addType(described, field.type);
        json["fields"].push_back(std::move(described));
    }
}

Json describeMember(const BufferMember& member) {
    Json json;
    json["key"] = member.key;
    json["name"] = member.name;
    json["offset"] = member.offset;
    json["size"] = member.size;
    setIfAny(json, "logicalGroup", member.logicalGroup);
    addType(json, member.type);
    setIfAny(json, "colour", member.isColour);
    setIfAny(json, "default", listOf(member.defaultValue, describeNumber));
    setIfAny(json, "attributes", listOf(member.attributes, describeAttribute));
    return json;
}

Json describeBuffer(const ConstantBuffer& buffer, bool isBound) {
    Json json;
    json["name"] = buffer.name;
    if (isBound) {
        json["set"] = buffer.set;
        json["binding"] = buffer.binding;
    }
    json["size"] = buffer.size;
    json["stages"] = describeStages(buffer.stages);
    json["members"] = listOf(buffer.members, describeMember);
    return json;
}

/// Direct3D gives each of the three filters two bits, and keeps anisotropy and comparison above them.
Json describeSamplerState(const SamplerState& state) {
    const auto filterAt = [&](int shift) { return nameAmong({"point", "linear"}, state.filter >> shift & 1); };
    Json json;
    json["filter"] = state.filter;
    json["minFilter"] = filterAt(4);
    json["magFilter"] = filterAt(2);
    json["mipFilter"] = filterAt(0);
    json["anisotropic"] = (state.filter & 0x40) != 0;
    json["address"] = listOf(state.address, [](uint32_t mode) {
        return nameAmong({"wrap", "mirror", "clamp", "border", "mirror_once"}, mode - 1);
    });
    json["comparison"] =
        nameAmong({"never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always"},
                  state.comparison - 1);
    json["maxAnisotropy"] = state.maxAnisotropy;
    json["mipLodBias"] = describeNumber(state.mipLodBias);
    json["minLod"] = describeNumber(state.minLod);
    json["maxLod"] = describeNumber(state.maxLod);
    json["borderColour"] = listOf(state.borderColour, describeNumber);
    return json;
}

std::string_view formatName(uint32_t format) {
    if (const ir::ImageFormat* entry = ir::findImageFormat(format)) return entry->name;
    return format == spv::ImageFormatUnknown ? "" : "unknown";
}

Json describeResource(const Resource& resource) {
    Json json;
    json["key"] = resource.key;
    json["name"] = resource.name;
    json["set"] = resource.set;
    json["binding"] = resource.binding;
    json["count"] = resource.count;
    json["kind"] = ir::nameOfKind(resource.kind);
    setIfAny(json, "bufferKind",
             nameAmong({"", "structured", "byte_address", "append", "consume", "counter"}, resource.bufferKind));
    setIfAny(json, "group", resource.group);
    setIfAny(json, "logicalGroup", resource.logicalGroup);
    setIfAny(json, "shape", nameAmong({"", "1d", "2d", "3d", "cube"}, resource.shape));
    setIfAny(json, "layered", resource.isLayered);
    setIfAny(json, "multisampled", resource.isMultisampled);
    setIfAny(json, "comparison", resource.isComparison);
    setIfAny(json, "writable", resource.isWritable);
    setIfAny(json, "format", formatName(resource.format));
    if (resource.kind != ResourceKind::Sampler && resource.kind != ResourceKind::AccelerationStructure)
        addType(json, resource.element);
    if (resource.kind == ResourceKind::InputAttachment) json["attachmentIndex"] = resource.attachmentIndex;
    if (resource.stride != 0) json["stride"] = resource.stride;
    json["stages"] = describeStages(resource.stages);
    if (resource.samplerState != nullptr) json["samplerState"] = describeSamplerState(*resource.samplerState);
    setIfAny(json, "attributes", listOf(resource.attributes, describeAttribute));
    return json;
}

Json describeConstant(const SpecialisationConstant& constant) {
    Json json;
    json["key"] = constant.key;
    json["name"] = constant.name;
    json["id"] = constant.id;
    json["type"] = toText(ValueType{.scalar = constant.scalar});
    json["default"] = constant.defaultValue;
    json["stages"] = describeStages(constant.stages);
    return json;
}

Json describeEntryPoint(const EntryPoint& entry) {
    Json json;
    json["stage"] = nameOf(entry.stage);
    json["name"] = entry.name;
    json["hash"] = fmt::format("{:016x}", entry.hash);
    if (ir::traitsOf(entry.stage).hasSharedMemory) json["workgroupSize"] = listOf(entry.workgroupSize);
    if (entry.inputControlPoints != 0) json["inputControlPoints"] = entry.inputControlPoints;
    setIfAny(json, "inputPrimitive",
             nameAmong({"", "points", "lines", "lines_with_adjacency", "triangles", "triangles_with_adjacency"},
                       entry.inputPrimitive));
    return json;
}

Json describeVarying(const Varying& varying) {
    Json json;
    json["semantic"] = varying.semantic;
    json["location"] = varying.location;
    if (varying.blendIndex != 0) json["blendIndex"] = varying.blendIndex;
    json["type"] = toText(varying.type);
    return json;
}

Json describeStreamOutput(const StreamOutput& output) {
    Json json;
    setIfAny(json, "semantic", output.semantic);
    if (output.location != kNoLocation) json["location"] = output.location;
    json["firstComponent"] = output.firstComponent;
    json["componentCount"] = output.componentCount;
    json["buffer"] = output.buffer;
    json["offset"] = output.offset;
    json["stride"] = output.stride;
    return json;
}

Json describeShader(const ShaderInfo& shader) {
    Json json;
    json["name"] = shader.name;
    json["attributes"] = listOf(shader.attributes, describeAttribute);
    return json;
}

}  // namespace

std::string toJson(const Composition& composition) {
    constexpr size_t kStackBytesPerNode = 4096;
    return ir::withStack(depthOf(composition) * kStackBytesPerNode,
                         [&] { return printed(describeComposition(composition)); });
}

std::string toJson(const PassInfo& pass) {
    return printed(describePass(pass));
}

std::string toJson(std::span<const Diagnostic> diagnostics) {
    return printed(listOf(diagnostics, describeDiagnostic));
}

std::string toJson(const Selection& selection) {
    Json::object_t values, keys;
    for (const SelectorValue& given : selection.values) values.emplace_back(given.key, given.value);
    for (const KeyMapping& key : selection.keys) keys.emplace_back(key.own, key.inFamily);
    Json json;
    json["values"] = std::move(values);
    json["keys"] = std::move(keys);
    return printed(json);
}

std::string toJson(const Reflection& reflection) {
    Json json;
    json["entryPoints"] = listOf(reflection.entryPoints, describeEntryPoint);
    json["vertexInputs"] = listOf(reflection.vertexInputs, describeVarying);
    json["colourTargets"] = listOf(reflection.colourTargets, describeVarying);
    setIfAny(json, "streamOutputs", listOf(reflection.streamOutputs, describeStreamOutput));
    json["layout"] = nameOf(reflection.layout);
    json["constantBuffers"] =
        listOf(reflection.constantBuffers, [](const ConstantBuffer& buffer) { return describeBuffer(buffer, true); });
    if (reflection.pushConstants != nullptr) json["pushConstants"] = describeBuffer(*reflection.pushConstants, false);
    json["resources"] = listOf(reflection.resources, describeResource);
    setIfAny(json, "specialisationConstants", listOf(reflection.specialisationConstants, describeConstant));
    json["shaders"] = listOf(reflection.shaders, describeShader);
    const auto describeName = [](std::string_view name) { return Json(name); };
    if (!reflection.features.empty()) json["features"] = listOf(reflection.features, describeName);
    if (!reflection.extensions.empty()) json["extensions"] = listOf(reflection.extensions, describeName);
    if (reflection.pass != nullptr) json["pass"] = describePass(*reflection.pass);
    return printed(json);
}

}  // namespace spvmix
