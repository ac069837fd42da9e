#include "cli/dxc/arguments.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <optional>

#include "cli/dxc/flags.h"
#include "support/os/files.h"
#include "support/text.h"

namespace spvmix::cli::dxc {
namespace {

constexpr size_t kMaxResponseBytes = size_t{16} << 20;
constexpr size_t kMaxResponseFiles = 256;

/// Quotes keep blanks in a word. A backslash escapes only a quote, so that Windows' paths need no doubling.
std::vector<std::string> splitResponse(std::string_view text) {
    std::vector<std::string> words;
    bool isInWord = false;
    bool isQuoted = false;
    for (size_t i = 0; i < text.size(); ++i) {
        if (!isQuoted && std::isspace(static_cast<unsigned char>(text[i])) != 0) {
            isInWord = false;
        } else if (!isInWord && text[i] == '#') {
            i = std::min(text.find('\n', i), text.size());
        } else {
            if (!isInWord) words.emplace_back();
            isInWord = true;
            if (text[i] == '"') {
                isQuoted = !isQuoted;
                continue;
            }
            if (text.substr(i, 2) == "\\\"") ++i;
            words.back() += text[i];
        }
    }
    return words;
}

void expandResponses(std::span<const std::string> words, size_t& filesRead, std::vector<std::string>& expanded) {
    for (const std::string& word : words) {
        if (!word.starts_with('@')) {
            expanded.push_back(word);
            continue;
        }
        if (++filesRead > kMaxResponseFiles)
            throw UsageError("there are more than 256 response files; does one name itself?");
        std::string bytes;
        if (const std::error_code error = readFile(word.substr(1), kMaxResponseBytes, bytes)) {
            throw UsageError(fmt::format("cannot read the response file '{}': {}", word.substr(1), error.message()));
        }
        const std::optional<ir::DecodedText> decoded = ir::decodeText(bytes);
        if (!decoded) throw UsageError(fmt::format("the response file '{}' is not text", word.substr(1)));
        expandResponses(splitResponse(decoded->text), filesRead, expanded);
    }
}

size_t valueCount(const Flag& flag) {
    return flag.values.empty() ? 0 : 1 + static_cast<size_t>(std::count(flag.values.begin(), flag.values.end(), ' '));
}

/// The flag with the longest name that fits `text`, which is an argument without its prefix.
const Flag* findFlag(std::string_view text) {
    std::string name(text);
    std::replace(name.begin(), name.end(), '_', '-');
    const Flag* best = nullptr;
    for (const Flag& flag : flags()) {
        const bool fits = valueCount(flag) == 1 ? name.starts_with(flag.name) : name == flag.name;
        if (fits && (!best || flag.name.size() > best->name.size())) best = &flag;
    }
    return best;
}

/// The argument without its prefix, if it is a flag. A '/' starts both DXC's flags and absolute paths.
std::optional<std::string_view> flagText(const std::string& word) {
    const std::string_view text = word;
    if (text.starts_with("--")) return text.substr(2);
    if (text.starts_with('-')) return text.substr(1);
    const bool isFlag = text.starts_with('/') && (text.starts_with("/W") || findFlag(text.substr(1)));
    return isFlag && !isFile(word) ? std::optional(text.substr(1)) : std::nullopt;
}

/// Applies the flag at the front of `rest`, and returns how many more words it took.
size_t applyFlag(std::string_view text, std::span<const std::string> rest, Arguments& arguments) {
    if (text.starts_with('W')) {
        arguments.warningFlags.emplace_back(text.substr(1));
        return 0;
    }
    const std::string_view word = rest[0];
    const Flag* flag = findFlag(text);
    if (!flag) throw UsageError(fmt::format("unknown argument '{}'", word));
    std::string_view joined = text.substr(flag->name.size());
    std::string_view spelling = word.substr(0, word.size() - joined.size());
    if (!joined.empty() || spelling.ends_with('=')) {
        if (joined.starts_with('=')) joined.remove_prefix(1);
        if (spelling.ends_with('=')) spelling.remove_suffix(1);
        const std::string value(joined);
        flag->apply(arguments, {spelling, {&value, 1}});
        return 0;
    }
    const size_t count = valueCount(*flag);
    if (rest.size() <= count) throw UsageError(fmt::format("{} must be followed by {}", word, flag->values));
    flag->apply(arguments, {spelling, rest.subspan(1, count)});
    return count;
}

void checkCombination(const Arguments& arguments) {
    const HlslOptions& hlsl = arguments.hlsl;
    if (arguments.onlyPreprocesses) return;
    if (hlsl.profile.empty()) throw UsageError("the target profile is missing; give it with -T");
    if (!arguments.asksForSpirv && !arguments.onlyListsIncludes) {
        throw UsageError("without -spirv this asks for DXIL, which spvmix cannot make");
    }
    if (hlsl.has16BitTypes && (hlsl.version < 2018 || hlsl.profile.ends_with("_0") || hlsl.profile.ends_with("_1"))) {
        throw UsageError("-enable-16bit-types needs shader model 6.2 and HLSL 2018, or later ones");
    }
    const bool hasShift = !hlsl.spaceShifts.empty() || (hlsl.shiftT | hlsl.shiftS | hlsl.shiftB | hlsl.shiftU) != 0;
    if (hasShift && !hlsl.registerBindings.empty()) throw UsageError("-fvk-bind-register cannot be used with a shift");
}

void chooseEntry(Arguments& arguments) {
    if (arguments.entry.empty()) arguments.entry = "main";
    const std::string stage = arguments.hlsl.profile.substr(0, arguments.hlsl.profile.find('_'));
    if (!stage.empty() && stage != "lib") arguments.hlsl.entries.push_back(stage + '=' + arguments.entry);
}

}  // namespace

Arguments readArguments(std::span<const std::string> given) {
    std::vector<std::string> words;
    size_t filesRead = 0;
    expandResponses(given, filesRead, words);

    Arguments arguments{
        .hlsl = {.shiftS = 0, .shiftB = 0, .shiftU = 0, .version = 2021, .spirvMinorVersion = 0, .likeDxc = true},
        .library = {.layout = BufferLayout::Dxc, .threads = 1},
        .target = {.namesBuffers = true, .spirvMinorVersion = 0}};
    std::vector<std::string> inputs;
    size_t afterPreprocess = SIZE_MAX;
    for (size_t i = 0; i < words.size(); ++i) {
        const std::optional<std::string_view> text = flagText(words[i]);
        if (!text) {
            if (!words[i].empty()) inputs.push_back(words[i]);
            continue;
        }
        if (*text == "P") afterPreprocess = inputs.size();
        i += applyFlag(*text, std::span(words).subspan(i), arguments);
    }
    if (arguments.showsHelp || arguments.showsVersion) return arguments;
    // The older form is `-P OUTPUT INPUT`.
    if (inputs.size() == 2 && afterPreprocess < 2 && arguments.preprocessedFile.empty()) {
        arguments.preprocessedFile = inputs[afterPreprocess];
        inputs.erase(inputs.begin() + static_cast<ptrdiff_t>(afterPreprocess));
    }
    if (inputs.empty()) throw UsageError("the input file is missing; -help lists the flags");
    if (inputs.size() > 1) throw UsageError(fmt::format("there are two inputs, '{}' and '{}'", inputs[0], inputs[1]));
    arguments.input = inputs[0];
    checkCombination(arguments);
    chooseEntry(arguments);
    return arguments;
}

void readCompileFlags(std::string_view text, Arguments& arguments) {
    std::vector<std::string> words;
    size_t filesRead = 0;
    expandResponses(splitResponse(text), filesRead, words);
    for (size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        const std::optional<std::string_view> name = flagText(word);
        if (name) i += applyFlag(*name, std::span(words).subspan(i), arguments);
        const Arguments& a = arguments;
        const bool namesFile = !(a.moduleFile + a.headerFile + a.headerVariable + a.listingFile + a.messageFile +
                                 a.preprocessedFile + a.depfile)
                                    .empty();
        if (!name || namesFile || a.onlyPreprocesses || a.onlyListsIncludes || a.writesDepfile || a.showsHelp ||
            a.showsVersion || !a.warningFlags.empty() || !a.library.includeFolders.empty()) {
            throw UsageError(fmt::format("'{}' is about files or messages, so only 'spvmix dxc' takes it", word));
        }
    }
    if (arguments.hlsl.profile.empty() && !arguments.entry.empty()) arguments.hlsl.entries.push_back(arguments.entry);
    chooseEntry(arguments);
}

std::string describeFlags() {
    std::string text;
    for (const Flag& flag : flags()) {
        if (flag.help.empty()) continue;
        const std::string usage = fmt::format("{}{}{}", flag.name, flag.name.ends_with('=') ? "" : " ", flag.values);
        text += fmt::format("  -{:<34} {}\n", usage, flag.help);
    }
    return text;
}

}  // namespace spvmix::cli::dxc
