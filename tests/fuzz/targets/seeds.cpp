#include "tests/fuzz/targets/seeds.h"

#include <algorithm>
#include <fstream>
#include <set>
#include <sstream>

#include "tests/fuzz/targets/mutations.h"

namespace spvmix::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargestSeed = 8 << 10;
constexpr size_t kMaxNames = 3;

/// Takes the text before `end` off the front, and `end` too.
std::string_view takeUntil(std::string_view& text, std::string_view end) {
    const std::string_view taken = text.substr(0, text.find(end));
    text.remove_prefix(std::min(text.size(), taken.size() + end.size()));
    return taken;
}

std::string takeEscaped(std::string_view& code) {
    std::string literal;
    for (; !code.empty() && code[0] != '"'; code.remove_prefix(1)) {
        const bool isEscape = code[0] == '\\' && code.size() > 1;
        if (isEscape) code.remove_prefix(1);
        literal += isEscape && code[0] == 'n' ? '\n' : code[0];
    }
    takeUntil(code, "\"");
    return literal;
}

void addLiterals(std::string_view code, std::set<std::string>& texts) {
    std::string literal;
    while (!code.empty()) {
        const std::string_view between = takeUntil(code, "\"");
        // Neighbours are one literal.
        if (between.find_first_not_of(" \nR") != std::string_view::npos) texts.insert(std::exchange(literal, {}));
        if (between.ends_with('R')) {
            const std::string delimiter(takeUntil(code, "("));
            literal += takeUntil(code, ")" + delimiter + '"');
        } else if (!between.ends_with('\'')) {
            literal += takeEscaped(code);
        }
    }
}

void addCodeBlocks(std::string_view page, std::set<std::string>& texts) {
    for (takeUntil(page, "```"); !page.empty(); takeUntil(page, "```")) {
        takeUntil(page, "\n");
        texts.emplace(takeUntil(page, "```"));
    }
}

std::set<std::string> gatherTexts() {
    std::set<std::string> texts;
    for (const char* folder : {"tests", "samples", "docs"}) {
        for (const fs::path& path : filesBelow(folder)) {
            const std::string extension = path.extension().string();
            if (extension == ".cpp" && path.parent_path().filename() != "targets") addLiterals(readBytes(path), texts);
            if (extension == ".md") addCodeBlocks(readBytes(path), texts);
            if (mentions(extension, {".sdsl", ".sdfx", ".sksl", ".hlsl", ".json"})) texts.insert(readBytes(path));
        }
    }
    return texts;
}

}  // namespace

std::vector<fs::path> filesBelow(std::string_view folder) {
    std::vector<fs::path> paths;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(fs::path(SPVMIX_SOURCE_DIR) / folder)) {
        if (entry.is_regular_file()) paths.push_back(entry.path());
    }
    std::sort(paths.begin(), paths.end());
    return paths;
}

std::string readBytes(const fs::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

Inputs textsWith(std::initializer_list<std::string_view> words) {
    static const std::set<std::string> texts = gatherTexts();
    Inputs chosen;
    for (const std::string& text : texts) {
        if (text.size() <= kLargestSeed && mentions(text, words)) chosen.push_back(text);
    }
    return chosen;
}

std::string withoutHeader(std::string_view source) {
    while (source.starts_with("//")) takeUntil(source, "\n");
    return std::string(source);
}

bool mentions(std::string_view text, std::initializer_list<std::string_view> words) {
    return std::any_of(words.begin(), words.end(),
                       [&](std::string_view word) { return text.find(word) != std::string_view::npos; });
}

Inputs namesAfter(std::string_view keyword, std::string_view source) {
    Inputs names;
    for (size_t at = source.rfind(keyword); at != std::string_view::npos && names.size() < kMaxNames;
         at = source.substr(0, at).rfind(keyword)) {
        const std::string_view rest = source.substr(at + keyword.size());
        const std::string_view name(rest.begin(), std::find_if_not(rest.begin(), rest.end(), isWordLetter));
        if (!name.empty()) names.emplace_back(name);
    }
    return names;
}

}  // namespace spvmix::fuzz
