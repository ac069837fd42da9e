#include "frontend/editor/model/composition_model.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/preprocess/lexer.h"
#include "support/ascii.h"

namespace spvmix::frontend::editor {
namespace {

bool isQuoted(const Token& token) {
    return token.text.starts_with('"');
}

std::string_view contentOf(const Token& string) {
    return string.text.substr(1, string.text.size() - (string.is(TokenKind::String) ? 2 : 1));
}

/// The name without any generic arguments.
std::string_view mixinNameOf(const Token& string) {
    const std::string_view content = contentOf(string);
    return content.substr(0, content.find_first_of("< "));
}

ir::Location insideQuotes(const Token& string, std::string_view name) {
    return {string.location.line, string.location.column + 1, static_cast<uint16_t>(name.size())};
}

}  // namespace

bool looksLikeComposition(const SourcePtr& source) {
    if (source->text.find("\"mixins\"") == std::string::npos && source->text.find("\"compose\"") == std::string::npos)
        return false;
    Arena arena;
    Lexer lexer(source->text, 0, arena);
    if (!lexer.next().is(TokenKind::LeftBrace)) return false;
    int depth = 1;
    bool isKey = true;
    for (Token token = lexer.next(); !token.is(TokenKind::End); token = lexer.next()) {
        if (token.is(TokenKind::LeftBrace) || token.is(TokenKind::LeftBracket)) ++depth;
        if (token.is(TokenKind::RightBrace) || token.is(TokenKind::RightBracket)) --depth;
        if (depth == 1 && isKey && (token.text == "\"mixins\"" || token.text == "\"compose\"")) return true;
        isKey = token.is(TokenKind::Comma);
    }
    return false;
}

CompositionModel::CompositionModel(Finder& finder, const SourcePtr& source) : finder_(finder), file_(source, 0) {
    readTokens();
}

void CompositionModel::readTokens() {
    // For each open bracket, what it expects after itself and after a comma.
    std::vector<Spot> open;
    Spot spot;
    std::string_view key;
    bool opensSlots = false;
    for (size_t i = 0; i < file_.size(); ++i) {
        const Token& token = file_[i];
        const Spot outer = open.empty() ? Spot() : open.back();
        const Spot before = std::exchange(spot, {});
        const bool followsCompose = std::exchange(opensSlots, false);
        if (token.is(TokenKind::LeftBrace)) {
            if (i == 0 || before.expected == Expected::SlotContent) {
                nodes_.push_back({i == 0 ? std::nullopt : std::optional(before.node), before.slot});
                spot = {Expected::NodeKey, nodes_.size() - 1};
            }
            if (followsCompose) spot = {Expected::SlotName, outer.node};
            open.push_back(spot);
        } else if (token.is(TokenKind::LeftBracket)) {
            if (before.expected == Expected::Mixin || before.expected == Expected::SlotContent) spot = before;
            open.push_back(spot);
        } else if (token.is(TokenKind::RightBrace) || token.is(TokenKind::RightBracket)) {
            if (!open.empty()) open.pop_back();
        } else if (token.is(TokenKind::Comma)) {
            spot = outer;
        } else if (token.is(TokenKind::Colon)) {
            opensSlots = outer.expected == Expected::NodeKey && key == "compose";
            if (outer.expected == Expected::NodeKey && key == "mixins") spot = {Expected::Mixin, outer.node};
            if (outer.expected == Expected::SlotName) spot = {Expected::SlotContent, outer.node, key};
        } else if (isQuoted(token)) {
            key = contentOf(token);
            if (before.expected == Expected::Mixin) nodes_[before.node].mixins.push_back(i);
        }
        spots_.push_back(spot);
    }
}

std::vector<Entity> CompositionModel::slotsOf(size_t node, std::string_view name) {
    std::vector<Entity> slots;
    for (const size_t mixin : nodes_[node].mixins) {
        if (const Interface* shader = finder_.declareShader(mixinNameOf(file_[mixin]), nullptr)) {
            for (const Entity& slot : membersOf(*shader, sema::kSlot, name)) slots.push_back(slot);
        }
    }
    return slots;
}

std::string_view CompositionModel::typeOfSlot(size_t node, std::string_view slot) {
    const std::vector<Entity> slots = slot.empty() ? std::vector<Entity>() : slotsOf(node, slot);
    return slots.empty() ? "" : ast::Variable{*slots.front().node}.type().text;
}

void CompositionModel::addMentions(size_t i, std::vector<Mention>& mentions) {
    const Token& token = file_[i];
    if (i == 0 || !token.is(TokenKind::String) || contentOf(token).empty()) return;
    const Spot& spot = spots_[i - 1];
    if (spot.expected == Expected::SlotName) {
        const std::string_view name = contentOf(token);
        const std::vector<Entity> slots = slotsOf(spot.node, name);
        mentions.push_back(
            {&file_, insideQuotes(token, name), slots.empty() ? Entity{SymbolKind::Slot, name} : slots.front()});
    } else if (spot.expected == Expected::Mixin || spot.expected == Expected::SlotContent) {
        const std::string_view name = mixinNameOf(token);
        if (const std::optional<Entity> mixin = finder_.findMixin(name, nullptr)) {
            mentions.push_back({&file_, insideQuotes(token, name), *mixin});
        }
        addKeyMentions(finder_, file_, token, nullptr, mentions);
        const std::string_view content = contentOf(token);
        for (size_t end = content.find('<'), position = 0; end < content.size(); ++position) {
            const size_t first = end + 1;
            end = content.find_first_of(",>", first);
            const std::string_view argument = trimmed(content.substr(first, end - first));
            const auto member =
                argument.empty() ? std::nullopt : findMemberArgument(finder_, name, position, argument, nullptr);
            ir::Location location = insideQuotes(token, argument);
            location.column += static_cast<uint32_t>(argument.data() - content.data());
            if (member) mentions.push_back({&file_, location, *member});
        }
    }
}

std::vector<Mention> CompositionModel::mentions(std::string_view name) {
    std::vector<Mention> found;
    for (size_t i = 0; i < file_.size(); ++i) {
        if (file_[i].text.find(name) != std::string_view::npos) addMentions(i, found);
    }
    std::erase_if(found, [&](const Mention& mention) { return !name.empty() && mention.entity.name != name; });
    return found;
}

std::optional<Mention> CompositionModel::mentionAt(Position at) {
    std::vector<Mention> found;
    if (const size_t i = file_.wordAt(at); i != kNoToken) addMentions(i, found);
    return pickMention(found, at);
}

Completions CompositionModel::complete(Position at, Directory& directory) {
    const size_t last = file_.before(at);
    const Token& token = file_[last];
    const bool isInString =
        isQuoted(token) && (at < endOf(token) || (at == endOf(token) && !token.is(TokenKind::String)));
    const size_t previous = isInString ? last - 1 : last;
    if (previous >= file_.size() || file_.isInComment(at)) return {};
    const uint32_t column = isInString ? token.location.column + 1 : at.column;
    const std::string_view typed = isInString ? token.text.substr(1, at.column - column) : "";
    CompletionList list({at.line, column, at.line, at.column}, typed);

    const Spot& spot = spots_[previous];
    if (spot.expected == Expected::NodeKey) {
        for (const std::string_view key : {"mixins", "compose", "macros"}) list.addWord(key, SymbolKind::Keyword, 0);
    } else if (spot.expected == Expected::SlotName) {
        for (const Entity& slot : slotsOf(spot.node, {})) list.add(slot, 0);
    } else if (spot.expected != Expected::Nothing) {
        const TreeNode& node = nodes_[spot.node];
        const bool isListed = spot.expected == Expected::Mixin;
        const std::string_view type = !isListed     ? typeOfSlot(spot.node, spot.slot)
                                      : node.parent ? typeOfSlot(*node.parent, node.slot)
                                                    : "";
        const std::vector<Symbol> fitting = type.empty() ? std::vector<Symbol>() : directory.familyOf(type);
        bool isFilled = type.empty();
        for (const Symbol& shader : fitting) {
            if (shader.kind != SymbolKind::Shader) continue;
            list.add({.label = shader.name,
                      .kind = SymbolKind::Shader,
                      .detail = shader.declaration,
                      .declaration = shader.place});
            // Once one mixin of a node fits the slot, the others may be anything.
            isFilled = isFilled || (isListed && std::any_of(node.mixins.begin(), node.mixins.end(), [&](size_t other) {
                                        return other != previous + 1 && mixinNameOf(file_[other]) == shader.name;
                                    }));
        }
        if (isFilled) list.addFromLibrary(finder_, NameKind::Shader, 1);
    }
    Completions result = list.take();
    for (Completion& item : result.items) item.insertion = isInString ? "" : fmt::format("\"{}\"", item.label);
    return result;
}

}  // namespace spvmix::frontend::editor
