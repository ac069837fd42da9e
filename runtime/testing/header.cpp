// Splits a test header into cases and parameters.
#include "runtime/testing/header.h"

#include <algorithm>
#include <cctype>

#include "runtime/failure.h"
#include "support/ascii.h"

namespace spvmix::runtime {
namespace {

bool startsLikeCase(std::string_view text) {
    const auto isInWord = [](unsigned char character) { return std::isalnum(character) != 0 || character == '_'; };
    const auto* const end = std::find_if_not(text.begin(), text.end(), isInWord);
    return end != text.begin() && end != text.end() && *end == '(';
}

/// Whether a comment that could as well be prose is meant as a case: `Label(...)` that expects something.
bool statesExpectation(std::string_view text) {
    const size_t open = text.find('(');
    if (open == std::string_view::npos || text.find('=', open) == std::string_view::npos) return false;
    const std::string label(trimmed(text.substr(0, open)));
    if (!startsLikeCase(label + "(")) return false;
    return label == "Error" || label == "Warning" || lowerCase(text.substr(open)).find("expect") != std::string::npos;
}

/// Whether a block comment is open after the line.
bool endsInBlockComment(std::string_view line, bool isOpen) {
    bool isQuoted = false;
    for (size_t i = 0; i < line.size(); ++i) {
        const std::string_view two = line.substr(i, 2);
        if (!isOpen && line[i] == '"') isQuoted = !isQuoted;
        if (isQuoted) continue;
        if (!isOpen && two == "//") break;
        if (two != (isOpen ? "*/" : "/*")) continue;
        isOpen = !isOpen;
        ++i;
    }
    return isOpen;
}

}  // namespace

std::vector<HeaderLine> findHeaderLines(std::string_view source) {
    if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);
    std::vector<HeaderLine> lines;
    bool isInBlockComment = false;
    for (uint32_t number = 1; !source.empty(); ++number) {
        const size_t end = std::min(source.find('\n'), source.size());
        const std::string_view line = trimmed(source.substr(0, end));
        source.remove_prefix(std::min(end + 1, source.size()));
        if (!isInBlockComment && line.starts_with("//")) {
            const std::string_view text = trimmed(line.substr(std::min(line.find_first_not_of('/'), line.size())));
            const bool isLeading = lines.size() + 1 == number;
            if ((isLeading && startsLikeCase(text)) || statesExpectation(text)) lines.push_back({number, text});
        }
        isInBlockComment = endsInBlockComment(line, isInBlockComment);
    }
    return lines;
}

CaseHeader::CaseHeader(std::string_view text) {
    text = trimmed(text);
    if (!startsLikeCase(text) || !text.ends_with(')')) {
        fail(codes::kInvalidCase, "a case has the form 'Label(name=value, ...)'");
    }
    label_ = text.substr(0, text.find('('));
    text = text.substr(label_.size() + 1, text.size() - label_.size() - 2);
    int depth = 0;
    bool isQuoted = false;
    size_t start = 0;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '"') isQuoted = !isQuoted;
        if (isQuoted) continue;
        depth += static_cast<int>(text[i] == '(') - static_cast<int>(text[i] == ')');
        if (text[i] != ',' || depth != 0) continue;
        add(text.substr(start, i - start));
        start = i + 1;
    }
    if (depth != 0 || isQuoted) fail(codes::kInvalidCase, "the parentheses or quotes do not match");
    add(text.substr(start));
}

void CaseHeader::add(std::string_view parameter) {
    parameter = trimmed(parameter);
    if (parameter.empty()) return;
    const size_t equals = parameter.find('=');
    if (equals == std::string_view::npos) fail(codes::kInvalidCase, "the parameter '{}' has no value", parameter);
    const std::string_view name = trimmed(parameter.substr(0, equals));
    std::string_view value = trimmed(parameter.substr(equals + 1));
    if (value.size() >= 2 && value.starts_with('"') && value.ends_with('"')) value = value.substr(1, value.size() - 2);
    if (take(name)) fail(codes::kInvalidCase, "the parameter '{}' is given twice", name);
    parameters_.push_back({std::string(name), std::string(value)});
}

std::optional<std::string> CaseHeader::take(std::string_view name) {
    const auto found = std::find_if(parameters_.begin(), parameters_.end(),
                                    [&](const CaseParameter& parameter) { return parameter.name == name; });
    if (found == parameters_.end()) return std::nullopt;
    std::string value = std::move(found->value);
    parameters_.erase(found);
    return value;
}

std::vector<CaseParameter> CaseHeader::takeAll(std::string_view prefix) {
    const std::string start = std::string(prefix) + '.';
    const auto matches = [&](const CaseParameter& parameter) { return parameter.name.starts_with(start); };
    std::vector<CaseParameter> taken;
    for (const CaseParameter& parameter : parameters_) {
        if (matches(parameter)) taken.push_back({parameter.name.substr(start.size()), parameter.value});
    }
    std::erase_if(parameters_, matches);
    return taken;
}

void CaseHeader::requireAllTaken() const {
    if (parameters_.empty()) return;
    fail(codes::kInvalidCase, "the parameter '{}' is unknown, or means nothing in this case", parameters_[0].name);
}

std::optional<std::string_view> matchKey(std::string_view name, const std::vector<std::string_view>& keys) {
    if (const auto same = std::find(keys.begin(), keys.end(), name); same != keys.end()) return *same;
    for (const std::string& ending : {"." + std::string(name), std::string(name)}) {
        std::optional<std::string_view> match;
        for (const std::string_view key : keys) {
            if (!key.ends_with(ending)) continue;
            if (match && *match != key) fail(codes::kInvalidCase, "'{}' could be '{}' or '{}'", name, *match, key);
            match = key;
        }
        if (match) return match;
    }
    return std::nullopt;
}

void refuseName(std::string_view name, std::string_view what, const std::vector<std::string_view>& keys) {
    std::string list;
    for (const std::string_view key : keys) list += fmt::format("{}'{}'", list.empty() ? "" : ", ", key);
    fail(codes::kInvalidCase, "there is no {} '{}'; the program has {}", what, name, list.empty() ? "none" : list);
}

}  // namespace spvmix::runtime
