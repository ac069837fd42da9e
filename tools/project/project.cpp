#include <fmt/core.h>
#include <spvmix/internal/project.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "ir/composition/parse_composition.h"
#include "support/diagnostics.h"
#include "support/os/files.h"
#include "support/text.h"
#include "tools/codes.h"

namespace spvmix::tools {
namespace {

using ir::JsonValue;
using JsonKind = JsonValue::Kind;

constexpr size_t kMaxProjectBytes = size_t{1} << 20;
constexpr size_t kMaxProjectDepth = 16;

class ProjectReader {
public:
    ProjectReader(std::string_view text, const std::string& path) : json_(text, path), folder_(folderOf(path)) {}

    Result<Project> read() {
        JsonValue root;
        if (const std::optional<ir::JsonFault> fault = ir::parseJson(json_.text(), kMaxProjectDepth, root)) {
            fail({.offset = fault->offset},
                 "this is not valid JSON: " + (fault->isTooDeep ? "it nests too deeply" : fault->message));
        } else {
            project_.searchFolders = {resolve(".")};
            readObject(root, {"$schema", "searchFolders", "macros", "hlsl", "layout", "material"},
                       &ProjectReader::readSetting);
        }
        if (hasErrors(diagnostics_)) return {std::nullopt, std::move(diagnostics_)};
        project_.ownFolderCount = project_.searchFolders.size();
        for (std::string& folder : findPackageFolders(resolve(".")))
            project_.searchFolders.push_back(std::move(folder));
        return {std::move(project_), std::move(diagnostics_)};
    }

private:
    Diagnostic& fail(const JsonValue& value, std::string message) {
        return diagnostics_.emplace_back(makeError(codes::kInvalidProject, std::move(message), json_.locate(value)));
    }

    bool expect(const JsonValue& value, JsonKind kind, std::string_view what) {
        if (value.kind != kind) fail(value, fmt::format("{} is needed here", what));
        return value.kind == kind;
    }

    std::string resolve(std::string path) const {
        std::replace(path.begin(), path.end(), '\\', '/');
        std::string whole = storedSpelling(normalPath(joinPath(folder_, path)));
        if (whole.size() > rootOf(whole).size() && whole.ends_with('/')) whole.pop_back();
        return whole.empty() ? "." : whole;
    }

    void readObject(const JsonValue& object, const std::vector<std::string_view>& keys,
                    void (ProjectReader::*readMember)(const std::string&, const JsonValue&)) {
        if (!expect(object, JsonKind::Object, "an object")) return;
        for (size_t i = 0; i < object.items.size(); i += 2) {
            const JsonValue& key = object.items[i];
            if (keys.empty() || std::find(keys.begin(), keys.end(), key.text) != keys.end()) {
                (this->*readMember)(key.text, object.items[i + 1]);
            } else {
                suggestClosest(fail(key, fmt::format("unknown key '{}'", key.text)), key.text, keys);
            }
        }
    }

    void readSetting(const std::string& key, const JsonValue& value) {
        if (key == "macros") readObject(value, {}, &ProjectReader::readMacro);
        if (key == "hlsl") {
            readObject(value, {"version", "enable16BitTypes", "rowMajor", "shiftT", "shiftS", "shiftB", "shiftU"},
                       &ProjectReader::readHlslOption);
        }
        if (key == "material" && expect(value, JsonKind::String, "a path")) project_.material = resolve(value.text);
        if (key == "layout") {
            for (auto each = BufferLayout::Direct3D; each <= BufferLayout::DxcScalar;
                 each = BufferLayout(int(each) + 1)) {
                if (value.text == nameOf(each)) project_.layout = each;
            }
            if (!project_.layout) fail(value, "the layout is d3d, std140, scalar, dxc, dxc-dx, dxc-gl or dxc-scalar");
        }
        if (key != "searchFolders" || !expect(value, JsonKind::Array, "an array of paths")) return;
        project_.searchFolders.clear();
        for (const JsonValue& folder : value.items) {
            if (!expect(folder, JsonKind::String, "a path")) continue;
            project_.searchFolders.push_back(resolve(folder.text));
            if (!isFolder(project_.searchFolders.back()))
                fail(folder, "there is no such folder").severity = Severity::Warning;
        }
    }

    void readMacro(const std::string& name, const JsonValue& value) {
        const std::string_view word = std::string_view(name).substr(0, name.find('('));
        constexpr std::string_view kLetters = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
        if (word.empty() || word.find_first_not_of(kLetters) != std::string_view::npos || kLetters.find(word[0]) < 10) {
            fail(value, fmt::format("'{}' is no name for a macro", name));
        } else if (value.kind == JsonKind::Bool) {
            project_.macros.push_back({name, value.text == "true" ? "1" : "0"});
        } else if (value.kind == JsonKind::Number || expect(value, JsonKind::String, "a string, a number or a bool")) {
            project_.macros.push_back({name, value.text});
        }
    }

    void readHlslOption(const std::string& key, const JsonValue& value) {
        HlslOptions& hlsl = project_.hlsl;
        const auto readNumber = [&](uint32_t& number) {
            const char* end = value.text.data() + value.text.size();
            const auto [stop, error] = std::from_chars(value.text.data(), end, number);
            return stop == end && error == std::errc();
        };
        if (key == "version") {
            if (value.text == "202x") {
                hlsl.version = 2029;
            } else if (!readNumber(hlsl.version) ||
                       ((hlsl.version < 2016 || hlsl.version > 2018) && hlsl.version != 2021)) {
                fail(value, "the version is 2016, 2017, 2018, 2021 or \"202x\"");
            }
        } else if (key.starts_with("shift")) {
            const char kind = key.back();
            uint32_t& shift = kind == 'T'   ? hlsl.shiftT
                              : kind == 'S' ? hlsl.shiftS
                              : kind == 'B' ? hlsl.shiftB
                                            : hlsl.shiftU;
            if (value.kind != JsonKind::Number || !readNumber(shift))
                fail(value, "a whole number from 0 is needed here");
        } else if (expect(value, JsonKind::Bool, "true or false")) {
            (key == "rowMajor" ? hlsl.packsRows : hlsl.has16BitTypes) = value.text == "true";
        }
    }

    ir::JsonText json_;
    std::string folder_;
    Project project_;
    Diagnostics diagnostics_;
};

}  // namespace

std::string findProjectFile(std::string folder) {
    while (!rootOf(folder).empty()) {
        std::string path = joinPath(folder, kProjectFileName);
        if (isFile(path)) return path;
        if (folder.size() <= rootOf(folder).size()) break;
        folder = std::string(folderOf(folder));
    }
    return {};
}

Result<Project> readProject(const std::string& path) {
    std::string bytes;
    const std::error_code error = readFile(path, kMaxProjectBytes, bytes);
    const std::optional<ir::DecodedText> decoded = error ? std::nullopt : ir::decodeText(bytes);
    if (decoded) return ProjectReader(decoded->text, path).read();
    const std::string reason = error ? error.message() : "it is not text";
    return {.diagnostics = {makeError(codes::kInvalidProject, "cannot read the project file: " + reason, {path})}};
}

}  // namespace spvmix::tools
