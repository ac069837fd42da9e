#include "frontend/editor/model/file_model.h"

#include <algorithm>

#include "frontend/preprocess/lexer.h"
#include "support/ascii.h"

namespace spvmix::frontend::editor {

bool holdsLetters(std::string_view text, std::string_view letters) {
    size_t found = 0;
    for (const char letter : text) {
        if (found < letters.size() && lowerCase(letter) == lowerCase(letters[found])) ++found;
    }
    return found == letters.size();
}

CompletionList::CompletionList(SourceRange replaced, std::string_view typed) : typed_(typed), result_{replaced} {}

bool CompletionList::wants(std::string_view label) const {
    return !label.empty() && holdsLetters(label, typed_) && !labels_.contains(std::string(label));
}

void CompletionList::add(Completion item) {
    if (!wants(item.label)) return;
    labels_.insert(item.label);
    result_.items.push_back(std::move(item));
}

void CompletionList::add(const Entity& entity, uint8_t rank) {
    if (!wants(entity.name)) return;
    const bool hasDetail = entity.node || entity.kind == SymbolKind::Intrinsic;
    add({.label = std::string(entity.name),
         .kind = entity.kind,
         .detail = hasDetail ? declarationOf(entity).label : "",
         .origin = std::string(containerOf(entity)),
         .rank = rank,
         .declaration = placeOf(entity),
         .comment = entity.parse ? "" : commentOf(entity)});
}

void CompletionList::addWord(std::string_view word, SymbolKind kind, uint8_t rank) {
    if (wants(word)) add({.label = std::string(word), .kind = kind, .rank = rank});
}

void CompletionList::addFromLibrary(Finder& finder, NameKind kind, uint8_t rank) {
    constexpr size_t kMaxNames = 100;
    constexpr std::array kKinds{SymbolKind::Shader, SymbolKind::Effect,   SymbolKind::Params,
                                SymbolKind::Block,  SymbolKind::Template, SymbolKind::Surface};
    const std::vector<std::string_view> names = finder.sources().namesStartingWith(kind, typed_, kMaxNames);
    for (const std::string_view name : names) addWord(name, kKinds[static_cast<size_t>(kind)], rank);
    result_.isCutShort = result_.isCutShort || names.size() >= kMaxNames;
}

std::optional<Entity> findMemberArgument(Finder& finder, std::string_view shader, size_t position,
                                         std::string_view argument, const Parse* asker) {
    const Interface* generic = finder.declareShader(shader, asker);
    if (!generic || position >= generic->declarations.generics.size()) return std::nullopt;
    if (generic->declarations.generics[position].kind != ir::GenericKind::MemberName) return std::nullopt;
    const std::vector<Entity> found = membersOf(*generic, sema::kStream | sema::kValues | sema::kMethod, argument);
    return found.empty() ? std::nullopt : std::optional(found.front());
}

void addKeyMentions(Finder& finder, const LexedFile& file, const Token& string, const Parse* asker,
                    std::vector<Mention>& mentions) {
    const std::string text(string.text.substr(1));
    Arena arena;
    Lexer lexer(text, file.index(), arena);
    std::array<Token, 4> last;
    while (!(last[3] = lexer.next()).is(TokenKind::End)) {
        last[3].location.line = string.location.line;
        last[3].location.column += string.location.column;
        const auto& [before, owner, dot, member] = last;
        const bool isKey = !before.is(TokenKind::Dot) && owner.is(TokenKind::Identifier) && dot.is(TokenKind::Dot) &&
                           member.is(TokenKind::Identifier);
        if (const Interface* shader = isKey ? finder.declareShader(owner.text, asker) : nullptr) {
            mentions.push_back({&file, owner.location, entityOf(*shader)});
            const std::vector<Entity> found = membersOf(*shader, sema::kVariable, member.text);
            // A key names the shader that declares the member, not one that inherits it.
            if (!found.empty() && found[0].owner == shader) mentions.push_back({&file, member.location, found[0]});
        }
        std::rotate(last.begin(), last.begin() + 1, last.end());
    }
}

std::optional<Mention> pickMention(const std::vector<Mention>& mentions, Position at) {
    for (const Mention& mention : mentions) {
        if (contains(mention.place().range(), at)) return mention;
    }
    return std::nullopt;
}

}  // namespace spvmix::frontend::editor
