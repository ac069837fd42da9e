#include "frontend/preprocess/expanded_text.h"

#include <fmt/core.h>

namespace spvmix::frontend {
namespace {

constexpr uint32_t kMaxBlankLines = 8;

std::string asStringLiteral(std::string_view path) {
    std::string text = "\"";
    for (const char letter : path) {
        if (static_cast<unsigned char>(letter) < ' ') {
            text += fmt::format("\\{:03o}", static_cast<int>(letter));
            continue;
        }
        if (letter == '"' || letter == '\\') text += '\\';
        text += letter;
    }
    return text + '"';
}

/// Tokens that a macro brought together must not be read again as one.
bool needsSpace(const Token& before, const Token& token) {
    const auto standsAlone = [](const Token& each) {
        return std::string_view("()[]{},;").find(each.text) != std::string_view::npos;
    };
    const bool wereNeighbours = before.text.data() + before.text.size() == token.text.data();
    return token.followsSpace || !(wereNeighbours || standsAlone(before) || standsAlone(token));
}

}  // namespace

std::string expandedText(const Tokens& tokens, std::span<const SourcePtr> sources, bool packsRows) {
    std::string text;
    const Token* before = nullptr;
    uint32_t line = 0;
    for (const Token& token : tokens) {
        const ir::Location at = token.location;
        const bool changesPacking = token.packsRows != packsRows;
        if (!before || changesPacking || at.file != before->location.file || at.line > line + kMaxBlankLines ||
            (at.line < line && token.startsLine)) {
            if (before) text += '\n';
            packsRows = token.packsRows;
            if (changesPacking) text += fmt::format("#pragma pack_matrix({}_major)\n", packsRows ? "row" : "column");
            text += fmt::format("#line {} {}\n", at.line, asStringLiteral(sources[at.file]->path));
            line = at.line;
        } else if (at.line > line) {
            text.append(at.line - line, '\n');
            line = at.line;
        } else if (needsSpace(*before, token)) {
            text += ' ';
        }
        text += token.text;
        before = &token;
    }
    return text + '\n';
}

}  // namespace spvmix::frontend
