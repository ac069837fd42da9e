#include "runtime/viewer/panel/slot_choices.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "support/ascii.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "support/text.h"

namespace spvmix::viewer {
namespace {

constexpr size_t kLargestSource = size_t{4} << 20;

std::vector<std::string_view> wordsOf(std::string_view text) {
    constexpr std::string_view kBreaks = " \t\n,:<>";
    std::vector<std::string_view> words;
    for (size_t start = 0; (start = text.find_first_not_of(kBreaks, start)) != std::string_view::npos;
         start += words.back().size())
        words.push_back(text.substr(start, text.find_first_of(kBreaks, start) - start));
    return words;
}

/// `Name<float A, LinkType B>` becomes `Name<4, Name.B>`.
std::string withStandIns(std::string_view heading) {
    const std::vector<std::string_view> words = wordsOf(heading);
    std::string text(words.at(0));
    for (size_t i = 1; i + 1 < words.size(); i += 2) {
        const std::string_view type = words[i];
        text += i == 1 ? "<" : ", ";
        text += type == "LinkType"     ? fmt::format("{}.{}", words[0], words[i + 1])
                : type == "Semantic"   ? "TEXCOORD0"
                : type == "MemberName" ? "rgba"
                : type == "bool"       ? "false"
                                       : "4";
    }
    return words.size() > 2 ? text + ">" : text;
}

struct Headings {
    void add(std::string_view text) {
        while (!text.empty()) {
            const std::string_view line = trimmed(text.substr(0, text.find('\n')));
            if (line.starts_with("shader ") || line.starts_with("class ")) {
                const std::string_view rest = text.substr(text.find(line) + line.find(' '), kLongestHeading);
                const std::string_view heading = rest.substr(0, rest.find('{')),
                                       own = heading.substr(0, heading.find(':'));
                const std::vector<std::string_view> names = wordsOf(own);
                if (!names.empty() && usages.emplace(names[0], withStandIns(own)).second) {
                    for (const std::string_view base : wordsOf(heading.substr(own.size())))
                        heirs.emplace(base, names[0]);
                }
            }
            text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
        }
    }

    static constexpr size_t kLongestHeading = 1024;
    std::map<std::string, std::string> usages;
    std::multimap<std::string, std::string> heirs;
};

}  // namespace

std::vector<std::string> findSlotChoices(const ShaderLibrary& library, std::string_view slotType) {
    Headings headings;
    for (const std::filesystem::path& folder : library.foldersToWatch()) {
        for (const std::string& file : listFolder(pathText(folder), false).files) {
            std::string bytes;
            if (!hasExtension(file, ".sdsl") || readFile(file, kLargestSource, bytes)) continue;
            if (const std::optional<ir::DecodedText> decoded = ir::decodeText(bytes)) headings.add(decoded->text);
        }
    }
    std::set<std::string> found;
    std::vector<std::string> pending{std::string(slotType.substr(0, slotType.find('<')))};
    while (!pending.empty()) {
        const auto [first, last] = headings.heirs.equal_range(pending.back());
        pending.pop_back();
        for (auto heir = first; heir != last; ++heir)
            if (found.insert(headings.usages[heir->second]).second) pending.push_back(heir->second);
    }
    return {found.begin(), found.end()};
}

}  // namespace spvmix::viewer
