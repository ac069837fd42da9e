// Reads a manifest: a JSON list of files, compositions and effects, each with its variants.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <unordered_set>

#include "ir/composition/json_reader.h"
#include "support/diagnostics.h"
#include "support/json/unlocated_json.h"
#include "support/os/files.h"
#include "support/text.h"
#include "tools/codes.h"
#include "tools/variants/manifest.h"
#include "tools/variants/plan.h"

namespace spvmix::tools {
namespace {

using ir::JsonValue;
using ir::memberOf;

constexpr size_t kMaxJsonDepth = 800;
constexpr size_t kMaxManifestBytes = size_t{16} << 20;

bool fitsInKey(std::string_view text) {
    const auto isSeparator = [](char letter) { return static_cast<unsigned char>(letter) <= ' ' || letter == '='; };
    return !text.empty() && std::none_of(text.begin(), text.end(), isSeparator);
}

class ManifestReader : ir::JsonReader {
public:
    ManifestReader(const std::string& path, std::string_view text, Diagnostics& errors)
        : JsonReader(text, path, codes::kBadManifest, errors), folder_(folderOf(path)) {}

    std::vector<BuildTarget> read(const JsonValue& root, BuildTarget defaults) {
        checkKeys(root, {"shaders", "searchPaths", "fragments", "hostLayout"});
        const std::vector<std::string> folders = readSearchPaths(root);
        defaults.searchPaths.insert(defaults.searchPaths.begin(), folders.begin(), folders.end());
        readFlag(root, "fragments", defaults.storesFragments);
        readHostLayout(root, defaults);

        std::vector<BuildTarget> subjects;
        for (const JsonValue& entry : listAt(root, "shaders")) readEntry(entry, subjects.emplace_back(defaults));
        return subjects;
    }

    std::vector<std::string> readSearchPaths(const JsonValue& root) {
        std::vector<std::string> folders;
        for (const JsonValue& folder : listAt(root, "searchPaths")) {
            if (!expect(folder, Kind::String, "a folder's path")) continue;
            folders.push_back(resolve(folder.text));
            if (!isFolder(folders.back())) refuse(folder, "there is no such folder");
        }
        return folders;
    }

private:
    /// A backslash separates folders, as in an `#include`.
    std::string resolve(std::string path) const {
        std::replace(path.begin(), path.end(), '\\', '/');
        return storedSpelling(normalPath(joinPath(folder_, path)));
    }

    /// An empty path means no layout.
    void readHostLayout(const JsonValue& object, BuildTarget& subject) {
        if (const JsonValue* path = find(object, "hostLayout", Kind::String, "a file's path"))
            subject.hostLayoutFile = path->text.empty() ? "" : resolve(path->text);
    }

    void setFile(const JsonValue& path, BuildTarget& subject) {
        subject.file = resolve(path.text);
        subject.name = stemOf(subject.file);
    }

    void readEntry(const JsonValue& entry, BuildTarget& subject) {
        subject.place = json_.locate(entry);
        if (entry.kind == Kind::String) return setFile(entry, subject);
        if (!expect(entry, Kind::Object, "a file's path, or an object in braces")) return;
        if (memberOf(entry, "library")) return readLibrary(entry, subject);
        checkKeys(entry, {"name", "file", "effect", "composition", "variants", "vertexVariants", "fragmentVariants",
                          "parameters", "macros", "debugSymbols", "fragments", "hostLayout"});
        readSource(entry, subject);
        readFlag(entry, "fragments", subject.storesFragments);
        readHostLayout(entry, subject);
        readFlag(entry, "debugSymbols", subject.hasDebugInfo);
        readVariants(entry, "variants", Side::Both, subject);
        readVariants(entry, "vertexVariants", Side::Vertex, subject);
        readVariants(entry, "fragmentVariants", Side::Fragment, subject);
        if (const JsonValue* macros = find(entry, "macros", Kind::Object, "an object with a key for each macro"))
            readMacros(*macros, subject);
        if (const JsonValue* all = find(entry, "parameters", Kind::Object, "an object with a key for each parameter")) {
            checkKeys(*all, {});
            for (size_t i = 0; i < all->items.size(); i += 2) readParameter(all->items[i], all->items[i + 1], subject);
        }
    }

    void readLibrary(const JsonValue& entry, BuildTarget& subject) {
        checkKeys(entry, {"library", "instantiations", "exclude", "name", "variants", "macros", "debugSymbols"});
        StoredMixins& mixins = subject.mixins.emplace();
        if (const JsonValue* folder = find(entry, "library", Kind::String, "a folder's path"))
            mixins.path = resolve(folder->text.empty() ? "." : folder->text);
        for (const JsonValue& text : listAt(entry, "instantiations")) {
            if (!expect(text, Kind::String, "a mixin in quotes, such as \"Lights<4>\"")) continue;
            mixins.instantiations.push_back(Composition::Mixin::parse(text.text));
            mixins.instantiations.back().origin = std::make_shared<const SourceLocation>(json_.locate(text));
        }
        for (const JsonValue& path : listAt(entry, "exclude")) {
            if (!expect(path, Kind::String, "the path of a file or folder")) continue;
            mixins.excluded.push_back(resolve(path.text));
            if (!isFile(mixins.excluded.back()) && !isFolder(mixins.excluded.back()))
                refuse(path, "there is no such file or folder");
        }
        const JsonValue* name = find(entry, "name", Kind::String, "a name in quotes");
        subject.name = name ? std::string_view(name->text) : kLibraryName;
        readFlag(entry, "debugSymbols", subject.hasDebugInfo);
        readVariants(entry, "variants", Side::Both, subject);
        if (const JsonValue* macros = find(entry, "macros", Kind::Object, "an object with a key for each macro"))
            readMacros(*macros, subject);
    }

    void readSource(const JsonValue& entry, BuildTarget& subject) {
        const JsonValue* composition = memberOf(entry, "composition");
        if (!!composition + !!memberOf(entry, "file") + !!memberOf(entry, "effect") != 1)
            return refuse(entry, "an entry needs exactly one of 'file', 'effect', 'composition' and 'library'");
        if (const JsonValue* file = find(entry, "file", Kind::String, "a file's path")) setFile(*file, subject);
        if (const JsonValue* effect = find(entry, "effect", Kind::String, "the name of an effect or shader")) {
            subject.name = subject.effect = effect->text;
            if (effect->text.empty()) refuse(*effect, "expected the name of an effect or shader");
        }
        if (composition) {
            subject.composition = ir::readComposition(*composition, json_, errors_);
            if (!memberOf(entry, "name")) refuse(entry, "a composition needs a 'name' to be looked up by");
        }
        if (const JsonValue* name = find(entry, "name", Kind::String, "a name in quotes")) subject.name = name->text;
    }

    void readVariants(const JsonValue& entry, std::string_view key, Side side, BuildTarget& subject) {
        const JsonValue* list = find(entry, key, Kind::String, "a string such as \"A B={0,1,2}\"");
        if (!list) return;
        SourceLocation start = json_.locate(*list);
        ++start.column;
        readAxes(list->text, side, start, subject, errors_);
    }

    /// Reads an entry's macros. As with a composition's macros, those of the command line win.
    void readMacros(const JsonValue& macros, BuildTarget& subject) {
        JsonValue wrapper{.kind = Kind::Object, .items = {{.kind = Kind::String, .text = "macros"}, macros}};
        const Composition parsed = ir::readComposition(wrapper, json_, errors_);
        subject.load.macros.insert(subject.load.macros.begin(), parsed.macros.begin(), parsed.macros.end());
    }

    EffectValue valueOf(const JsonValue& value) {
        if (value.kind == Kind::String) return value.text;
        Result<EffectValue> parsed = EffectValue::parse(ir::withoutLocations(value).dump());
        if (!parsed) refuse(value, parsed.diagnostics.front().message);
        return parsed ? std::move(*parsed) : EffectValue();
    }

    void readParameter(const JsonValue& key, const JsonValue& given, BuildTarget& subject) {
        const JsonValue* fixed = given.kind == Kind::Object ? memberOf(given, "value") : &given;
        if (fixed && given.kind != Kind::Array) {
            if (fixed != &given) checkKeys(given, {"value"});
            subject.load.parameters.set(key.text, valueOf(*fixed));
            return;
        }
        if (!fitsInKey(key.text)) return refuse(key, "a parameter's key cannot be empty, or hold a blank or '='");
        Axis axis{.name = key.text, .kind = Axis::Kind::Parameter, .place = json_.locate(key)};
        if (given.kind == Kind::Array || memberOf(given, "values")) {
            readChoices(given, axis);
        } else {
            readRange(given, axis);
        }
        addAxis(std::move(axis), subject, errors_);
    }

    void readChoices(const JsonValue& given, Axis& axis) {
        const bool isLabelled = given.kind == Kind::Object;
        if (isLabelled) checkKeys(given, {"values"});
        const JsonValue* list =
            isLabelled ? find(given, "values", Kind::Object, "an object of labelled values") : &given;
        if (!list) return;
        std::unordered_set<std::string> seen;
        for (size_t i = 0; i < list->items.size(); i += isLabelled ? 2 : 1) {
            const JsonValue& label = list->items[i];
            const std::string text = label.kind == Kind::Null ? "null" : label.text;
            if (!fitsInKey(text)) {
                refuse(
                    label,
                    "this cannot be part of a key; give it a label of one word, as in {\"values\": {\"label\": ...}}");
            } else if (!seen.insert(text).second) {
                refuse(label, fmt::format("'{}' has the value '{}' twice", axis.name, text));
            }
            axis.labels.push_back(text);
            axis.values.push_back(valueOf(list->items[isLabelled ? i + 1 : i]));
        }
        axis.count = axis.values.size();
        if (axis.count == 0) refuse(*list, fmt::format("'{}' has no values", axis.name));
    }

    std::optional<int32_t> integerAt(const JsonValue& range, std::string_view key) {
        const JsonValue* value = memberOf(range, key);
        int32_t number = 0;
        if (value && value->kind == Kind::Number) {
            const char* end = value->text.data() + value->text.size();
            const auto parsed = std::from_chars(value->text.data(), end, number);
            if (parsed.ec == std::errc() && parsed.ptr == end) return number;
        }
        refuse(value ? *value : range, fmt::format("a range needs a whole number of 32 bits for '{}'", key));
        return std::nullopt;
    }

    void readRange(const JsonValue& range, Axis& axis) {
        checkKeys(range, {"from", "to", "step"});
        const std::optional<int32_t> from = integerAt(range, "from");
        const std::optional<int32_t> to = integerAt(range, "to");
        const std::optional<int32_t> step = memberOf(range, "step") ? integerAt(range, "step") : 1;
        if (!from || !to || !step) return;
        if (*step <= 0 || *to < *from) return refuse(range, "a range must count upwards, by a step of at least 1");
        axis.kind = Axis::Kind::Range;
        axis.first = *from;
        axis.step = *step;
        axis.count = (int64_t{*to} - *from) / *step + 1;
    }

    std::string folder_;
};

}  // namespace

std::vector<std::string> searchPathsOfManifest(const std::string& path) {
    std::string bytes;
    if (!hasExtension(path, ".json") || readFile(path, kMaxManifestBytes, bytes)) return {};
    const std::string text = ir::decodeText(bytes).value_or(ir::DecodedText()).text;
    JsonValue root;
    if (ir::parseJson(text, kMaxJsonDepth, root) || !memberOf(root, "shaders")) return {};
    Diagnostics ignored;  // The build reports them.
    std::vector<std::string> folders = ManifestReader(path, text, ignored).readSearchPaths(root);
    for (const BuildTarget& subject : ManifestReader(path, text, ignored).read(root, {}))
        if (subject.mixins) folders.push_back(subject.mixins->path);
    return folders;
}

std::optional<std::vector<BuildTarget>> readManifest(const std::string& path, std::string_view text,
                                                     const BuildTarget& defaults, Diagnostics& errors) {
    JsonValue root;
    // What is not JSON is reported when it is read as a composition.
    if (ir::parseJson(text, kMaxJsonDepth, root) || !memberOf(root, "shaders")) return std::nullopt;
    return ManifestReader(path, text, errors).read(root, defaults);
}

}  // namespace spvmix::tools
