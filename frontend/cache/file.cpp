#include "frontend/cache/file.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <unordered_map>

#include "frontend/dialects/blocks/mixins.h"
#include "frontend/dialects/sksl/built_in_shaders.h"
#include "ir/fragment/blocks.h"
#include "support/errors.h"
#include "support/os/files.h"

namespace spvmix::frontend {
namespace {

bool isWordLetter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
           letter == '_';
}

size_t endOf(std::string_view text, std::string_view terminator, size_t from) {
    const size_t found = text.find(terminator, from);
    return found == std::string_view::npos ? text.size() : found + terminator.size();
}

/// Takes the next word, string or other character off `text`, past blanks and comments. Empty at the end.
std::string_view takeToken(std::string_view& text) {
    while (!text.empty()) {
        size_t length = 1;
        bool isToken = static_cast<unsigned char>(text[0]) > ' ';
        if (isWordLetter(text[0])) {
            while (length < text.size() && isWordLetter(text[length])) ++length;
        } else if (text[0] == '"') {
            length = std::min(text.find_first_of("\"\n", 1), text.size() - 1) + 1;
        } else if (text.starts_with("//") || text.starts_with("/*")) {
            length = endOf(text, text[1] == '/' ? "\n" : "*/", 2);
            isToken = false;
        }
        const std::string_view token = text.substr(0, length);
        text.remove_prefix(length);
        if (isToken) return token;
    }
    return {};
}

std::optional<NameKind> kindIntroducedBy(std::string_view word, std::string_view wordBefore) {
    if (word == "shader" || word == "class") return NameKind::Shader;
    if (word == "effect") return NameKind::Effect;
    if (word == "block") return NameKind::Block;
    if (word == "template") return NameKind::Template;
    if (word == "surface") return NameKind::Surface;
    if (word == "params" && wordBefore != "using") return NameKind::Params;
    return std::nullopt;
}

}  // namespace

File::File(std::string path, std::string_view bytes)
    : path_(std::move(path)),
      content_(decodeSource(path_, bytes)),
      hash_(ir::combine(ir::hashBytes(path_), ir::hashBytes(bytes))) {}

File::File(std::string path, std::error_code readError)
    : path_(std::move(path)), hash_(ir::combine(ir::hashBytes(path_), readError.value())) {
    const std::string reason = readError == std::errc::file_too_large
                                   ? fmt::format("it is larger than the limit of {} MiB", kMaxFileBytes >> 20)
                                   : readError.message();
    content_.diagnostics.push_back(makeError(codes::kCannotRead, "cannot read the file: " + reason, {path_}));
}

File::File(std::string path, Diagnostics readErrors) : path_(std::move(path)), hash_(ir::hashBytes(path_)) {
    for (Diagnostic& error : readErrors) {
        if (error.location.file.empty()) error.location.file = path_;
        hash_ = ir::combine(hash_, ir::hashBytes(error.message), 0);
    }
    content_.diagnostics = std::move(readErrors);
}

const std::vector<std::string_view>& File::names(NameKind kind) const {
    std::call_once(scanned_, [this] {
        scan();
        sortedNames_ = names_;
        for (std::vector<std::string_view>& sorted : sortedNames_) std::sort(sorted.begin(), sorted.end());
    });
    return names_[static_cast<size_t>(kind)];
}

bool File::mayDeclare(NameKind kind, std::string_view name) const {
    const std::vector<std::string_view>& sorted = sortedNames_[static_cast<size_t>(kind)];
    return !names(kind).empty() && std::binary_search(sorted.begin(), sorted.end(), name);
}

void File::scan() const {
    if (sksl::isSkslPath(path_)) return names_[static_cast<size_t>(NameKind::Shader)].push_back(stemOf(path_));
    if (!content_) return;
    std::string_view text = (*content_)->text;
    std::string_view previous;
    std::optional<NameKind> expected;
    for (std::string_view token = takeToken(text); !token.empty(); token = takeToken(text)) {
        if (expected && isWordLetter(token[0])) names_[static_cast<size_t>(*expected)].push_back(token);
        expected = kindIntroducedBy(token, previous);
        previous = token;
    }
}

const File* builtInFile(std::string_view shader) {
    static const std::list<File> files = [] {
        std::list<File> made;
        for (const sksl::BuiltInShader& each : sksl::builtInShaders()) {
            made.emplace_back(fmt::format("{}{}.sdsl", kBuiltInFolder, each.name), each.text);
        }
        made.emplace_back(fmt::format("{}{}.sdsl", kBuiltInFolder, ir::kPassMixin), surfaces::builtInSource());
        return made;
    }();
    static const std::unordered_map<std::string_view, const File*> byShader = [] {
        std::unordered_map<std::string_view, const File*> made;
        for (const File& file : files)
            for (const std::string_view name : file.names(NameKind::Shader)) made.emplace(name, &file);
        return made;
    }();
    const auto found = byShader.find(shader);
    return found != byShader.end() ? found->second : nullptr;
}

}  // namespace spvmix::frontend
