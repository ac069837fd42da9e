// Each line is an option of 'render' without its dashes. Paths are relative to the file.
#include "runtime/viewer/values_file.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "ir/types/numbers.h"
#include "runtime/failure.h"
#include "runtime/preview/image_file.h"
#include "support/ascii.h"
#include "support/os/files.h"
#include "support/text.h"

namespace spvmix::viewer {
namespace {

using runtime::fail;

constexpr size_t kLargestValuesFile = size_t{16} << 20;
constexpr std::array<std::string_view, 4> kShapeNames{"", "sphere", "cube", "quad"};
constexpr std::array<std::pair<std::string_view, float PreviewScene::*>, 4> kSceneNumbers{
    {{"yaw", &PreviewScene::yaw},
     {"pitch", &PreviewScene::pitch},
     {"distance", &PreviewScene::distance},
     {"time", &PreviewScene::time}}};

template <class Move>
std::string withFilesMoved(const std::string& value, Move move) {
    if (!runtime::imageFormatOf(value) && !hasExtension(value, ".sksl")) return value;
    FileList list(value);
    for (std::string& file : list.files) file = move(file);
    return list.text();
}

NamedText splitAssignment(std::string_view text) {
    const size_t equals = text.find('=');
    if (equals == std::string_view::npos)
        fail(runtime::codes::kInvalidValue, "'{}' is not of the form NAME=VALUE", text);
    return {std::string(trimmed(text.substr(0, equals))), std::string(trimmed(text.substr(equals + 1)))};
}

void readValuesLine(std::string_view line, std::string_view folder, Settings& settings) {
    const std::string word = lowerCase(line.substr(0, line.find_first_of(" \t")));
    const std::string rest(trimmed(line.substr(word.size())));
    const auto resolve = [&](const std::string& file) { return pathText(toPath(folder) / toPath(file)); };
    const auto number = std::ranges::find(kSceneNumbers, word, [](const auto& entry) { return entry.first; });
    if (word == "set") {
        const NamedText value = splitAssignment(rest);
        settings.values.push_back({value.name, withFilesMoved(value.value, resolve)});
    } else if (word == "slot") {
        settings.slots.push_back(splitAssignment(rest));
    } else if (word == "define") {
        const NamedText macro = splitAssignment(rest);
        settings.load.macros.push_back({macro.name, macro.value});
    } else if (word == "mesh" || word == "environment") {
        (word == "mesh" ? settings.mesh : settings.environment) = resolve(rest);
    } else if (word == "method" || word == "stream") {
        (word == "method" ? settings.method : settings.stream) = rest;
    } else if (word == "srgb" && rest.empty()) {
        settings.isLinear = true;
    } else if (word == "shape") {
        const auto shape = std::ranges::find(kShapeNames, lowerCase(rest));
        if (shape == kShapeNames.end()) fail(runtime::codes::kInvalidValue, "a shape is a sphere, a cube or a quad");
        settings.scene.shape = static_cast<PreviewShape>(shape - kShapeNames.begin());
    } else if (number != kSceneNumbers.end()) {
        const std::optional<double> value = ir::scanDataNumber(rest);
        if (!value) fail(runtime::codes::kInvalidValue, "'{}' is not a number", rest);
        settings.scene.*number->second = static_cast<float>(*value);
    } else {
        fail(runtime::codes::kInvalidValue,
             "a line starts with set, slot, define, mesh, shape, environment, method, stream, srgb, yaw, pitch, "
             "distance or time");
    }
}

}  // namespace

FileList::FileList(std::string_view value) {
    for (const std::string_view prefix : {"data:", "colour:", "color:"}) {
        if (!value.starts_with(prefix)) continue;
        mips = prefix == "data:" ? Mips::Linear : Mips::Srgb;
        value.remove_prefix(prefix.size());
    }
    // Only a comma after a picture's extension ends a name, since folders and files can have commas too.
    size_t start = 0;
    for (size_t end = 0; end <= value.size(); ++end) {
        if (end < value.size() && value[end] != ',') continue;
        const std::string_view file = trimmed(value.substr(start, end - start));
        if (end < value.size() && !runtime::imageFormatOf(file)) continue;
        files.emplace_back(file);
        start = end + 1;
    }
}

std::string FileList::text() const {
    std::string value = !mips ? "" : mips == Mips::Linear ? "data:" : "colour:";
    for (const std::string& file : files) value += (&file == files.data() ? "" : ",") + file;
    return value;
}

Diagnostics readValuesFile(const std::string& path, Settings& settings) {
    std::string bytes;
    if (const std::error_code error = readFile(path, kLargestValuesFile, bytes))
        return {makeError(runtime::codes::kInvalidValue, "cannot read the values: " + error.message(), {path})};
    const std::optional<ir::DecodedText> decoded = ir::decodeText(bytes);
    if (!decoded) return {makeError(runtime::codes::kInvalidValue, "the file is not text", {path})};
    std::string_view text = decoded->text;
    for (uint32_t number = 1; !text.empty(); ++number) {
        const size_t end = std::min(text.find('\n'), text.size());
        const std::string_view line = trimmed(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
        if (line.empty() || line.starts_with('#')) continue;
        Diagnostics errors = runtime::attempt([&] { readValuesLine(line, folderOf(path), settings); });
        if (errors.empty()) continue;
        errors[0].location = {path, number, 1, static_cast<uint32_t>(line.size()), std::string(line)};
        return errors;
    }
    return {};
}

std::string toValuesFile(const Settings& settings, const std::string& path) {
    const auto relative = [&](const std::string& file) {
        std::error_code error;
        const std::filesystem::path folder = std::filesystem::absolute(toPath(path), error).parent_path();
        const std::filesystem::path whole = std::filesystem::absolute(toPath(file), error);
        const std::filesystem::path moved = std::filesystem::proximate(whole, folder, error);
        return pathText(error ? whole : moved);
    };
    std::string text = "# For 'spvmix render --values' and 'spvmix view --values'.\n";
    const auto add = [&](std::string_view word, std::string_view rest) {
        if (!rest.empty()) text += fmt::format("{} {}\n", word, rest);
    };
    for (const Composition::Macro& macro : settings.load.macros) {
        // The others carry options of the compiler.
        if (!macro.name.starts_with("__")) add("define", macro.name + "=" + macro.value);
    }
    for (const NamedText& slot : settings.slots) add("slot", slot.name + "=" + slot.value);
    for (const NamedText& value : settings.values) add("set", value.name + "=" + withFilesMoved(value.value, relative));
    if (!settings.mesh.empty()) add("mesh", relative(settings.mesh));
    if (!settings.environment.empty()) add("environment", relative(settings.environment));
    add("shape", kShapeNames[static_cast<size_t>(settings.scene.shape)]);
    add("method", settings.method);
    add("stream", settings.stream);
    if (settings.isLinear) text += "srgb\n";
    for (const auto& [word, field] : kSceneNumbers) add(word, fmt::format("{}", settings.scene.*field));
    return text;
}

}  // namespace spvmix::viewer
