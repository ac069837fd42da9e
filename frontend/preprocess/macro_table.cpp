#include "frontend/preprocess/macro_table.h"

#include <algorithm>

#include "frontend/preprocess/lexer.h"

namespace spvmix::frontend {
namespace {

using enum TokenKind;

constexpr size_t kMaxParameters = 256;

/// Reads from the '(' at `line[1]`. Gives the index after the ')', or 0 if the list is malformed.
size_t readParameters(const Tokens& line, MacroDefinition& macro) {
    auto isAt = [&](size_t i, TokenKind kind) { return i < line.size() && line[i].is(kind); };
    if (isAt(2, RightParen)) return 3;
    for (size_t i = 2; macro.parameters.size() < kMaxParameters; ++i) {
        bool isNamed = isAt(i, Identifier);
        macro.parameters.push_back(isNamed ? line[i++].text : "__VA_ARGS__");
        macro.isVariadic = isAt(i, Ellipsis);
        if (macro.isVariadic) ++i;
        if (!isNamed && !macro.isVariadic) return 0;
        if (isAt(i, RightParen)) return i + 1;
        if (macro.isVariadic || !isAt(i, Comma)) return 0;
    }
    return 0;
}

bool areAlike(const MacroDefinition& a, const MacroDefinition& b) {
    return a.parameters == b.parameters && std::equal(a.body.begin(), a.body.end(), b.body.begin(), b.body.end(),
                                                      [](const Token& x, const Token& y) { return x.text == y.text; });
}

}  // namespace

MacroTable::MacroTable(std::span<const Macro> outside, Arena& arena, Reporter& reporter)
    : arena_(arena), reporter_(reporter) {
    for (const Macro& macro : outside) outside_[identifierOf(macro)] = &macro;
}

void MacroTable::predefine(std::vector<Macro> macros) {
    predefined_ = std::move(macros);
    for (const Macro& macro : predefined_) predefinedByName_.emplace(macro.name, &macro);
}

MacroDefinition* MacroTable::find(const Token& name) {
    auto [entry, isNew] = byName_.try_emplace(name.text);
    if (!isNew) return entry->second;
    use_.asked.push_back(ir::hashBytes(name.text));
    auto outside = outside_.find(name.text);
    if (outside != outside_.end()) {
        use_.defined.push_back(*outside->second);
    } else if (outside = predefinedByName_.find(name.text); outside == predefinedByName_.end()) {
        return nullptr;
    }
    const Macro& macro = *outside->second;
    if (macro.value == Macro::kUndefined) return nullptr;
    entry->second = read(lexAll(macro.name + ' ' + macro.value, name.location, arena_));
    if (entry->second) entry->second->location = {};
    return entry->second;
}

void MacroTable::define(const Tokens& line) {
    MacroDefinition* macro = read(line);
    MacroDefinition*& entry = entryToChange(line[0].text);
    if (macro && entry && entry->location.line != 0 && !areAlike(*entry, *macro) &&
        reporter_.warning(syntax_codes::kMacroRedefined, line[0].location,
                          "macro " + inQuotes(line[0].text) + " is defined again, with other text")) {
        reporter_.note(entry->location, "the earlier definition is here");
    }
    entry = macro;
}

MacroDefinition*& MacroTable::entryToChange(std::string_view name) {
    auto [entry, isNew] = byName_.try_emplace(name);
    if (isSaving_) saved_.emplace(name, isNew ? std::nullopt : std::optional(entry->second));
    return entry->second;
}

void MacroTable::restore() {
    for (const auto& [name, definition] : saved_) {
        byName_.erase(name);
        if (definition) byName_.emplace(name, *definition);
    }
    saved_.clear();
    isSaving_ = false;
}

MacroDefinition* MacroTable::read(const Tokens& line) {
    auto refuse = [&](const Token& token, const std::string& fault) {
        reporter_.error(syntax_codes::kInvalidDirective, token.location, "macro " + inQuotes(line[0].text) + fault);
        return nullptr;
    };
    MacroDefinition macro{.location = line[0].location};
    macro.takesArguments = line.size() > 1 && line[1].is(LeftParen) && !line[1].followsSpace;
    size_t start = macro.takesArguments ? readParameters(line, macro) : 1;
    if (start == 0) return refuse(line[1], " has a malformed parameter list");
    macro.body.assign(line.begin() + ptrdiff_t(start), line.end());
    for (const Token& token : macro.body) {
        auto parameter = std::find(macro.parameters.begin(), macro.parameters.end(), token.text);
        macro.parameterAt.push_back(parameter == macro.parameters.end() ? -1
                                                                        : int(parameter - macro.parameters.begin()));
    }
    for (size_t i = 0; i < macro.body.size(); ++i) {
        const Token& token = macro.body[i];
        bool isLast = i + 1 == macro.body.size();
        if (token.is(Paste) && (i == 0 || isLast)) return refuse(token, " has '##' at one end");
        if (token.is(Hash) && macro.takesArguments && (isLast || macro.parameterAt[i + 1] < 0)) {
            return refuse(token, " has a '#' that no parameter follows");
        }
    }
    return &definitions_.emplace_back(std::move(macro));
}

MacroUse MacroTable::use() const {
    MacroUse use = use_;
    std::sort(use.asked.begin(), use.asked.end());
    std::sort(use.defined.begin(), use.defined.end(), [](const Macro& a, const Macro& b) { return a.name < b.name; });
    return use;
}

}  // namespace spvmix::frontend
