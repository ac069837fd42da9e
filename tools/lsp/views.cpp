// The requests that show something on or beside the text: hovers, lenses, colours and folds.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "support/os/paths.h"
#include "tools/lsp/requests.h"

namespace spvmix::tools::lsp {
namespace {

constexpr auto kTokenTypes = std::to_array<std::string_view>(
    {"class", "struct", "interface", "namespace", "event", "property", "enum", "type", "method", "function", "variable",
     "enumMember", "typeParameter", "parameter", "macro"});
constexpr auto kTokenModifiers =
    std::to_array<std::string_view>({"declaration", "readonly", "modification", "defaultLibrary"});

Json hover(const Request& request) {
    const std::optional<editor::Hover> found = request.sources().hover(request.path(), request.position());
    if (!found) return nullptr;
    const editor::Symbol& symbol = found->symbol;
    const bool isMarkdown = request.state.client.readsMarkdown;
    const LinkWriter link = [&](const std::string& text, const SourceLocation& place) {
        if (!isMarkdown || place.file.starts_with('<')) return text;
        return fmt::format("[`{}`]({}#L{})", text, uriOfPath(place.file), place.line);
    };

    std::string text = fmt::format("{}{}{}\n\n{}", isMarkdown ? "```sdsl\n" : "", symbol.declaration,
                                   isMarkdown ? "\n```" : "", namesOf(symbol.kind).word);
    const SourceLocation declared{symbol.place.file, symbol.place.start.line};
    if (!symbol.container.empty()) {
        text += " of " + link(symbol.container, declared);
    } else if (!declared.file.empty() && declared.file != request.path()) {
        text += " in " + link(std::string(fileNameOf(declared.file)), declared);
    }
    for (size_t i = 0; i < found->overridden.size(); ++i) {
        const editor::Symbol& earlier = found->overridden[i];
        text +=
            (i == 0 ? "; overrides " : ", ") + link(earlier.container, {earlier.place.file, earlier.place.start.line});
    }
    if (!symbol.comment.empty()) text += "\n\n" + symbol.comment;

    OpenProject& project = request.workspace.projectOf(request.path());
    const Material* material = request.workspace.materialOf(project);
    if (const std::optional<Remark> remark = material ? material->remarkOn(symbol, link) : std::nullopt) {
        const char* quote = isMarkdown ? "`" : "";
        text += fmt::format("\n\n---\n\nIn {1}{0}{1}: {1}{2}{1}\n", fileNameOf(project.materialPath), quote,
                            remark->summary);
        for (const std::string& detail : remark->details) text += "\n- " + detail;
    }
    return {{"contents", request.markup(std::move(text))},
            {"range", request.workspace.rangeOf(request.path(), found->place.range())}};
}

Json codeLenses(const Request& request) {
    Json lenses = Json::array();
    const Material* material = request.workspace.materialOf(request.workspace.projectOf(request.path()));
    for (const editor::Symbol& symbol :
         material ? request.sources().outline(request.path()) : std::vector<editor::Symbol>()) {
        if (const std::optional<Remark> remark = material->remarkOn(symbol)) {
            lenses.push_back({{"range", request.workspace.rangeOf(symbol.place.file, symbol.place.range())},
                              {"command", {{"title", remark->summary}, {"command", ""}}}});
        }
    }
    return lenses;
}

std::string semanticTokens(const Request& request) {
    const std::string path = request.path();
    const auto [first, last] = request.range();
    const DocumentText& text = request.workspace.textOf(path);
    std::string numbers;
    ClientPosition previous;
    for (const editor::Occurrence& name : request.sources().occurrences(path)) {
        const auto type =
            std::find(kTokenTypes.begin(), kTokenTypes.end(), namesOf(name.kind).tokenType) - kTokenTypes.begin();
        const editor::Position at = name.place.start;
        if (static_cast<size_t>(type) == kTokenTypes.size() || at.line < first.line || at.line > last.line) continue;
        const bool isReadOnly = name.kind == editor::SymbolKind::Uniform || name.kind == editor::SymbolKind::Constant;
        const int modifiers = int{name.isDeclaration} | int{isReadOnly} << 1 | int{name.isWrite} << 2 |
                              int{name.kind == editor::SymbolKind::Intrinsic} << 3;
        const ClientPosition start = text.toClient(at);
        const size_t length = text.toClient({at.line, at.column + name.place.length}).character - start.character;
        numbers += fmt::format("{}{},{},{},{},{}", numbers.empty() ? "" : ",", start.line - previous.line,
                               start.character - (start.line == previous.line ? previous.character : 0), length, type,
                               modifiers);
        previous = start;
    }
    return fmt::format(R"({{"data":[{}]}})", numbers);
}

Json foldingRanges(const Request& request) {
    // With no answer, a client folds JSON as it would without us.
    if (hasExtension(request.path(), ".json")) return nullptr;
    Json ranges = Json::array();
    for (const editor::Fold& fold : request.sources().folds(request.path())) {
        ranges.push_back({{"startLine", fold.firstLine - 1}, {"endLine", fold.lastLine - 1}});
        if (fold.kind != editor::Fold::Kind::Code)
            ranges.back()["kind"] = fold.kind == editor::Fold::Kind::Comment ? "comment" : "region";
    }
    return ranges;
}

}  // namespace

HandlerTable viewHandlers() {
    static constexpr std::pair<std::string_view, Handler> kHandlers[] = {
        {"textDocument/hover", asText<hover>},
        {"textDocument/codeLens", asText<codeLenses>},
        {"textDocument/semanticTokens/full", semanticTokens},
        {"textDocument/semanticTokens/range", semanticTokens},
        {"textDocument/foldingRange", asText<foldingRanges>},
    };
    return kHandlers;
}

void describeViews(Json& capabilities) {
    capabilities["hoverProvider"] = true;
    capabilities["codeLensProvider"] = {{"resolveProvider", false}};
    capabilities["semanticTokensProvider"] = {
        {"legend", {{"tokenTypes", kTokenTypes}, {"tokenModifiers", kTokenModifiers}}},
        {"full", true},
        {"range", true}};
    capabilities["foldingRangeProvider"] = true;
}

}  // namespace spvmix::tools::lsp
